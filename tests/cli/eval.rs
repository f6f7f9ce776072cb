use crate::support::Folder;

/// The gold, found and correct counts for some gold and predicted labels.
fn counts(gold: &str, predicted: &str) -> [u64; 3] {
    let rows = gold
        .split(' ')
        .zip(predicted.split(' '))
        .map(|(gold, found)| format!("w {gold} {found}\n"));
    let scores = Folder::new()
        .write("tagged", String::from_iter(rows))
        .json("eval --predictions tagged --json");
    ["gold", "found", "correct"].map(|key| scores["micro"][key].as_u64().unwrap())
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
