use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Folder;
use crate::with_data;

/// Where it starts and ends in the raw text, and its type.
type Name = (usize, usize, String);

/// The `# text` lines of a Universal NER file, with a blank line after each, and their names.
fn read_raw(corpus: &str) -> (String, BTreeSet<Name>) {
    let (mut text, mut names, mut at) = (String::new(), Vec::<Name>::new(), 0);
    for line in corpus.lines() {
        if let Some(sentence) = line.strip_prefix("# text = ") {
            at = text.len();
            text += &format!("{sentence}\n\n");
        } else if let [_, word, label, ..] = Vec::from_iter(line.split('\t'))[..] {
            let start = at + text[at..].find(word).expect(word);
            at = start + word.len();
            match label.split_once('-') {
                Some(("B", kind)) => names.push((start, at, kind.into())),
                Some(_) => names.last_mut().unwrap().1 = at,
                None => {}
            }
        }
    }
    (text, names.into_iter().collect())
}

/// How much lower F1 is from raw sentences than from the corpus's own tokens.
fn loss(folder: &Folder, model: &str, corpus: &str) -> f64 {
    let (text, gold) = read_raw(&String::from_utf8(folder.read(corpus)).unwrap());
    let output = folder.pipe(&format!("tag -m {model}"), text).stdout;
    let found = BTreeSet::from_iter(output.lines().map(|line| {
        let name: Value = serde_json::from_str(line).unwrap();
        let [start, end] = ["start", "end"].map(|key| name[key].as_u64().unwrap() as usize);
        (start, end, name["label"].as_str().unwrap().to_owned())
    }));
    let raw = 200.0 * gold.intersection(&found).count() as f64 / (gold.len() + found.len()) as f64;
    let from_tokens = folder.f1(model, corpus);
    println!("{raw:.2} from raw text and {from_tokens:.2} from tokens, on {corpus}");
    from_tokens - raw
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn raw_sentences_lose_at_most_a_point_against_the_corpuss_tokens() {
    let folder = with_data();
    let of_seed = |seed| {
        folder.run(&format!("train data/da-uner-ddt/da_ddt-ud-train.iob2 --seed {seed} -o danish"));
        loss(&folder, "danish", "data/da-uner-ddt/da_ddt-ud-test.iob2")
    };
    assert!((1..=3).map(of_seed).sum::<f64>() / 3.0 <= 1.0);
    assert!(loss(&folder, "en", "data/en-uner-ewt/en_ewt-ud-test.iob2") <= 1.0);
}
