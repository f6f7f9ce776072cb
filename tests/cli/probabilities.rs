use serde_json::Value;

use crate::support::{Folder, PLACES};

const TEXT: &str = "Ada Rossi flew to Bari. We met Xyz in Qqq at 12:30.";

fn confidences(output: &str) -> Vec<Value> {
    let records = output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    records.map(|record| record.get("confidence").unwrap().clone()).collect()
}

#[test]
fn entities_gain_a_confidence_and_unsure_ones_can_be_left_out() {
    let folder = Folder::with_model();
    let output = folder.pipe("tag -m places --confidence", TEXT).stdout;
    let all = Vec::from_iter(confidences(&output).iter().map(|value| value.as_f64().unwrap()));
    let least = all.iter().copied().fold(1.0, f64::min);
    assert!(all.len() >= 3 && least > 0.0 && least < all[0] && all[0] <= 1.0, "{output}");

    let sure =
        folder.pipe(&format!("tag -m places --min-confidence {}", least + 1e-5), TEXT).stdout;
    assert!(sure.lines().count() == all.len() - 1 && !sure.contains("confidence"), "{sure}");
    let document =
        folder.pipe("tag -m places --field t --confidence", format!("{{\"t\":\"{TEXT}\"}}"));
    assert_eq!(document.stdout.matches("\"confidence\":0.").count(), all.len());
    folder.refuses("tag -m places --confidence --format html", "only --format jsonl");
    folder.refuses("tag -m places --min-confidence 90", "from 0 to 1");
}

#[test]
fn a_sentence_that_is_too_long_keeps_its_entities_and_says_so() {
    let text = "Ada Rossi flew to Bari. We met Ada in Bari at 12:30.";
    let ran = Folder::with_model().pipe("tag -m places --confidence --max-tokens 6", text);
    let unknown = Vec::from_iter(confidences(&ran.stdout).iter().map(Value::is_null));
    assert_eq!(unknown, [false, false, true, true]);
    assert!(ran.stderr.contains("more than 6 tokens"), "{}", ran.stderr);
}

#[test]
fn blocks_and_threads_change_no_confidence_and_lose_no_text() {
    let (folder, text) = (Folder::with_model(), format!("{TEXT} ").repeat(8000));
    let first = confidences(&folder.pipe("tag -m places --confidence", TEXT).stdout);
    for threads in [1, 3] {
        let all = folder.pipe(&format!("tag -m places --confidence --threads {threads}"), &text);
        let all = confidences(&all.stdout);
        assert!(
            all.len() == 8000 * first.len() && all.chunks(first.len()).all(|next| next == first)
        );
    }
    assert!(folder.pipe("tag -m places --min-confidence 1 --format inline", &text).stdout == text);
}

#[test]
fn tokens_that_the_model_splits_keep_their_labels_and_take_pins() {
    let folder = Folder::with_model();
    let input = format!("{PLACES}\nAda, O\n\u{200b} O\nU.S.-Bari/Ugo O\n\n\u{200b} O\n");
    for scheme in ["iob2", "bioes"] {
        folder.run(&format!("train places.conll -o m --train-scheme {scheme}"));
        let [plain, detailed] = ["", " -v0"].map(|flag| {
            let output = folder.pipe(&format!("tag -m m --columns{flag}"), &input).stdout;
            Vec::from_iter(output.split_whitespace().map(String::from))
        });
        assert_eq!(plain, detailed);
        let pin = if scheme == "iob2" { "B-PER" } else { "S-PER" };
        let pinned =
            folder.pipe("tag -m m --columns --pins", format!("to O\nBari,Bari {pin}\n")).stdout;
        assert_eq!(pinned, format!("to\tO\tO\nBari,Bari\t{pin}\tB-PER\n\n"));
    }
    let best = folder.pipe("tag -m places --columns -n 3", "Bari,Bari\n").stdout;
    let mut labels = Vec::from_iter(best.lines().filter_map(|line| Some(line.split_once('\t')?.1)));
    labels.sort_unstable();
    assert_eq!(labels, ["B-LOC", "B-PER", "O"]);
}

#[test]
fn a_sentence_scores_the_same_whatever_came_before() {
    let (first, second) = ("Prato\ndista\npoco\n\n", "il\nprato\nfiorisce\n\n");
    let tagged = |rows: &str| Folder::new().pipe("tag -m en --columns -v2", rows).stdout;
    let apart = [first, second, first].map(tagged).concat();
    assert_eq!(tagged(&[first, second, first].concat()), apart);
}
