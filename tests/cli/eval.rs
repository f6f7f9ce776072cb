use serde_json::{Value, json};

use crate::support::Folder;

/// The report on some gold and predicted labels.
fn report(gold: &str, predicted: &str, options: &str) -> Value {
    let rows = gold
        .split(' ')
        .zip(predicted.split(' '))
        .map(|(gold, found)| format!("w {gold} {found}\n"));
    Folder::new()
        .write("tagged", String::from_iter(rows))
        .json(&format!("eval --predictions tagged --json{options}"))
}

fn totals(report: &Value) -> [u64; 3] {
    ["gold", "found", "correct"].map(|key| report["micro"][key].as_u64().unwrap())
}

fn counts(gold: &str, predicted: &str) -> [u64; 3] {
    totals(&report(gold, predicted, ""))
}

#[test]
fn spans_are_counted_rightly_in_every_scheme() {
    assert_eq!(counts("B-L I-L", "I-L I-L"), [1, 1, 1]);
    assert_eq!(counts("B-P I-P", "B-P I-L"), [1, 2, 0]);
    assert_eq!(counts("B-L E-L B-L E-L", "B-L I-L I-L E-L"), [2, 1, 0]);
    assert_eq!(counts("O O O B-L", "O O O O"), [1, 0, 0]);
    for labels in ["B I O B", "S-L S-L", "U-L U-L", "B_ORG M_ORG E_ORG NOR S_PER"] {
        assert_eq!(counts(labels, labels), [2, 2, 2], "{labels}");
    }
}

#[test]
fn json_has_micro_macro_and_types_in_percent() {
    let scores = Folder::new()
        .write("tagged", "a B-X B-X\nb B-X B-X\nc B-X B-X\nd B-Y O\n")
        .json("eval --predictions tagged --json");
    assert_eq!([&scores["micro"]["precision"], &scores["micro"]["recall"]], [100.0, 75.0]);
    assert_eq!(
        [&scores["macro"]["f1"], &scores["types"]["X"]["f1"], &scores["types"]["Y"]["f1"]],
        [50.0, 100.0, 0.0]
    );
}

#[test]
fn strict_mode_counts_no_fragment_and_the_report_names_its_mode() {
    for (gold, predicted, expected) in [
        ("B-L I-L", "I-L I-L", [1, 0, 0]),
        ("B-P I-P", "B-P I-L", [1, 1, 0]),
        ("B-P E-P", "B-P I-P", [1, 0, 0]),
        ("B-P I-P E-P", "B-P O E-P", [1, 0, 0]),
        ("U-L U-L", "U-L U-L", [2, 2, 2]),
        ("I-L B-L", "I-L B-L", [2, 2, 2]),
    ] {
        let options = if gold.starts_with('I') { " --strict --scheme iob1" } else { " --strict" };
        assert_eq!(totals(&report(gold, predicted, options)), expected, "{gold}");
    }
    let folder = Folder::new();
    folder.write("tagged", "a B-L I-L\nb I-L I-L\n");
    for (flag, mode) in [("", "lenient"), (" --strict", "strict")] {
        let command = format!("eval --predictions tagged{flag}");
        assert!(folder.run(&command).stdout.starts_with(&format!("exact spans, {mode}")));
        assert_eq!(folder.json(&format!("{command} --json"))["mode"], mode);
    }
    folder
        .write("odd", "a B-L Q-L\nb I-L I-L\n")
        .refuses("eval --predictions odd", "odd:1: the label `Q-L`");
    folder
        .write("all", "a B-L Q-L\nb O O\n")
        .refuses("eval --predictions all", "all:1: the label `Q-L`");
}

#[test]
fn the_outside_label_counts_in_accuracy_alone() {
    let report = report("O O O O O O O O O B-L", "O O O O O O O O O O", "");
    let tokens = &report["tokens"];
    assert_eq!(
        [&tokens["accuracy"], &tokens["micro"]["f1"], &report["micro"]["f1"]],
        [90.0, 0.0, 0.0]
    );
}

#[test]
fn tokens_confusion_and_kinds_of_mistake() {
    let report = report("B-P I-P O B-L B-L O O B-P", "B-P O O B-P O O B-L B-P", "");
    assert_eq!([totals(&report), totals(&report["tokens"])], [[4, 4, 1], [5, 4, 2]]);
    assert_eq!(
        report["confusion"],
        json!({"labels": ["P", "L", "O"], "tokens": [[2, 0, 1], [1, 0, 1], [0, 1, 2]]})
    );
    assert_eq!(
        report["mistakes"],
        json!({"wrong_type": 1, "wrong_edges": 1, "missed": 1, "spurious": 1})
    );
}

#[test]
fn groups_are_scored_apart_and_averaged() {
    let folder = Folder::new();
    folder.write("news", "<P>a</P> <P>b</P> <L>c</L>\n").write("sport", "<P>d</P>\n");
    folder.write("found", "[a](P) [b](P) c\n[d](P)\n");
    let report = folder.json("eval news sport --predictions found --json");
    assert_eq!(report["groups"]["news"]["micro"]["f1"], 80.0);
    assert_eq!(report["mean_over_groups"]["spans"]["f1"], 75.0);
    folder.refuses("eval news --predictions found", "found:2: the other labelling ends");
}

#[test]
fn text_stays_text_on_the_page_and_the_terminal() {
    let folder = Folder::new();
    folder.write("<i>", "</script> B-<b>\u{1b}[0m O\nلاہور O B-LOC\n");
    let ran = folder.run("eval --predictions <i> --details --html page");
    assert!(!ran.stdout.contains('\u{1b}'));
    let page = String::from_utf8(folder.read("page")).unwrap();
    assert!(
        page.contains("&lt;/script&gt;<small dir=\"auto\">&lt;b&gt;")
            && page.contains("&lt;i&gt;:1")
    );
    assert!(!page.contains("</script>") && !page.contains("<i>") && page.contains("spurious: 1"));
    folder.refuses("eval --predictions <i> --html <i>", "one of the inputs");
}

#[test]
fn urdu_runs_right_to_left_even_after_a_latin_word() {
    let folder = Folder::new();
    folder.write("tagged", "BBC B-ORG O\nکراچی O O\n\nBari B-LOC O\n");
    folder.run("eval --predictions tagged --html page");
    let page = String::from_utf8(folder.read("page")).unwrap();
    assert!(page.contains("<p dir=\"rtl\">BBC") && page.contains("<p dir=\"ltr\">Bari"));
}
