use crate::{mean_f1, with_data};

const SPANISH: [&str; 2] = ["data/conll2002/esp.train", "data/conll2002/esp.testb"];
const ITALIAN: [&str; 2] = ["data/it-nermud/WN_train.tsv", "data/it-nermud/WN_dev.tsv"];
const SNIPS: [&str; 2] = ["data/en-snips/train", "data/en-snips/test"];

#[test]
#[ignore = "needs NERLET_DATA"]
fn the_defaults_beat_crfsuite() {
    for ([train, test], least) in [(SPANISH, 81.0), (ITALIAN, 77.0), (SNIPS, 93.5)] {
        assert!(mean_f1(&with_data(), train, test, 1 << 20) >= least);
    }
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn the_scorer_reproduces_conlleval() {
    let folder = with_data();
    let scores = folder.json("eval --predictions data/conlleval/output.txt --json");
    let report = String::from_utf8(folder.read("data/conlleval/result.txt")).unwrap();
    let report = report.split_whitespace().collect::<Vec<_>>().join(" ");
    let measures = |of: &serde_json::Value| {
        let [precision, recall, f1] =
            ["precision", "recall", "f1"].map(|key| of[key].as_f64().unwrap());
        format!("precision: {precision:.2}%; recall: {recall:.2}%; FB1: {f1:.2}")
    };
    let [gold, found, correct] = ["gold", "found", "correct"].map(|key| &scores["micro"][key]);
    assert!(
        report
            .contains(&format!("with {gold} phrases; found: {found} phrases; correct: {correct}."))
    );
    assert!(report.contains(&measures(&scores["micro"])));
    let types = scores["types"].as_object().unwrap();
    assert_eq!(types.len() + 1, report.matches("FB1").count());
    for (name, of) in types {
        assert!(report.contains(&format!("{name}: {} {}", measures(of), of["found"])), "{name}");
    }
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn small_models_keep_their_accuracy() {
    for ([train, test], kib, least) in
        [(ITALIAN, 64, 75.3), (SPANISH, 144, 79.6), (SPANISH, 16, 73.0), (SNIPS, 96, 92.8)]
    {
        assert!(
            mean_f1(&with_data(), &format!("{train} --max-size {kib}KiB"), test, kib << 10)
                >= least
        );
    }
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn the_lean_models_of_the_boards_keep_their_accuracy() {
    for ([train, test], kib, level, least) in
        [(SPANISH, 144, 1.0, 79.6), (SPANISH, 144, 2.5, 78.0), (SNIPS, 96, 1.0, 92.8)]
    {
        let train = format!("{train} --max-size {kib}KiB --lean {level}");
        assert!(mean_f1(&with_data(), &train, test, kib << 10) >= least);
    }
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn three_hundred_commands_are_enough_to_beat_crfsuite() {
    /// Reference CRFsuite, trained on the same lines.
    const CRFSUITE: f64 = 67.40;
    let folder = with_data();
    for file in ["seq.in", "seq.out"] {
        let all = String::from_utf8(folder.read(&format!("{}/{file}", SNIPS[0]))).unwrap();
        folder.write(
            &format!("few/{file}"),
            String::from_iter(all.split_inclusive('\n').step_by(43).take(300)),
        );
    }
    assert!(mean_f1(&folder, "few", SNIPS[1], 1 << 20) >= CRFSUITE + 2.0);
}
