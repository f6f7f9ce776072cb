//! Every labelled set, read as it is published.

use nerlet::host::corpus::{Corpus, Source};
use nerlet::host::eval::{type_names, workspace};
use nerlet::{Model, Options, Tagger};

use crate::support::Folder;
use crate::with_data;

/// Each set's sentences, tokens and entities, as its README gives them or as its rows count.
const SETS: [(&str, [u64; 3]); 16] = [
    ("conll2002/esp.testb", [1517, 51533, 3559]),
    ("da-uner-ddt/da_ddt-ud-train.iob2", [4383, 80378, 3028]),
    ("en-btc/h.conll", [2001, 29480, 3368]),
    ("en-conll2000/test.txt", [2012, 47377, 23852]),
    ("en-crossner/science/train.txt", [200, 7100, 1075]),
    ("en-snips/test", [700, 6354, 1790]),
    ("en-uner-ewt/en_ewt-ud-dev.iob2", [2001, 25149, 966]),
    ("en-wikigold", [1696, 39007, 3558]),
    ("en-wnut17/wnut17train.conll", [3394, 62730, 1975]),
    ("it-kind/moro_test.tsv", [2618, 82806, 1452]),
    ("it-nermud/WN_dev.tsv", [2594, 59220, 3396]),
    ("it-wikineural", [11050, 305094, 21016]),
    ("ur-ijcnlp2008", [2006, 48252, 2900]),
    ("ur-ilner/Urdu-test.txt", [1096, 24196, 661]),
    ("xsid/it.test.conll", [500, 3741, 968]),
    ("zh-uner-gsdsimp/zh_gsdsimp-ud-dev.iob2", [500, 12663, 753]),
];

#[test]
#[ignore = "needs NERLET_DATA"]
fn every_set_loads_with_its_own_counts_and_trains() {
    let folder = with_data();
    for (path, expected) in SETS {
        let stats = folder.json(&format!("corpus stats data/{path} --json"));
        assert_eq!([&stats["sentences"], &stats["tokens"], &stats["entities"]], expected, "{path}");
        folder.run(&format!("train data/{path} -o m"));
        assert!(folder.f1("m", &format!("data/{path}")) > 85.0, "{path}");
    }
}

/// Exact-span micro F1 of the model `m` on the running text of `corpus`.
fn f1_from_text(folder: &Folder, corpus: &str) -> f64 {
    let (bytes, corpus) =
        (folder.read("m"), Corpus::read(&[Source::new(folder.path(corpus))]).unwrap());
    let model = Model::open(&bytes).unwrap();
    let (mut workspace, types) = (workspace(&model, Options::default()), type_names(&model));
    let mut tagger = Tagger::new(&model, Options::default(), &mut workspace).unwrap();
    let (mut correct, mut both) = (0, 0);
    for sentence in &corpus.sentences {
        let (text, tokens) = sentence.text();
        let gold = Vec::from_iter(sentence.spans().into_iter().map(|span| {
            (
                tokens[span.start].start..tokens[span.end - 1].end,
                &*corpus.types[usize::from(span.kind)],
            )
        }));
        both += gold.len();
        for found in tagger.tag(&text).unwrap() {
            let found = (found.start as usize..found.end as usize, types[usize::from(found.label)]);
            (correct, both) = (correct + usize::from(gold.contains(&found)), both + 1);
        }
    }
    200.0 * correct as f64 / both as f64
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn chinese_and_japanese_score_alike_from_text_and_from_tokens() {
    let folder = with_data();
    let stats = folder.json("corpus stats data/ja-stockmark --json");
    assert_eq!([&stats["sentences"], &stats["entities"]], [5343, 13185]);
    let japanese = folder.run("corpus convert data/ja-stockmark/ner.json --to jsonl").stdout;
    let records = Vec::from_iter(japanese.split_inclusive('\n'));
    let (training, test) = records.split_at(records.len() * 4 / 5);
    folder.write("ja-train", training.concat()).write("ja-test", test.concat());
    let chinese =
        ["train", "test"].map(|part| format!("data/zh-uner-gsdsimp/zh_gsdsimp-ud-{part}.iob2"));
    for [training, test] in [chinese, ["ja-train", "ja-test"].map(String::from)] {
        folder.run(&format!("train {training} -o m"));
        folder.run(&format!("corpus convert {test} --to inline -o unsegmented"));
        let [own, tokens] = [&test, "unsegmented"].map(|corpus| folder.f1("m", corpus));
        let text = f1_from_text(&folder, &test);
        println!(
            "{test}: {own:.2} as published, {tokens:.2} from a model's tokens, {text:.2} from text"
        );
        assert!(text > 64.0 && (tokens - text).abs() <= 1.0);
        // The Chinese set comes in words, whose edges a model is held to and text does not show.
        assert!(own - text <= 2.0);
    }
}
