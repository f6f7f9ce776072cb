use crate::support::{Folder, PLACES};

#[test]
fn check_lists_every_problem_at_once() {
    let folder = Folder::new();
    let sound = String::from_iter((0..20).map(|number| format!("w{number} B-PERSON\n\n")));
    let faults =
        "a O\nb c O\nd Q-X\n\ne I-PERSON\n\nf B-PERSNO\n\ng B-Person\n\nw1 O\n\nw2 B-PERSON\n";
    folder.write("train", sound + faults).write("test", "x B-LOC\n\nw3 B-PERSON\n");
    let ran = folder.refuses("corpus check train --test test", "2 errors, 6 warnings, 1 note");
    let expected = [
        "warning: test:1: the type `LOC` is not in the training data",
        "warning: test:3: this test sentence is trained on, at train:7",
        "error: train:42: this row has 3 columns, but the others have 2",
        "error: train:43: the label `Q-X` has no known prefix",
        "warning: train:45: `I-PERSON` continues no entity",
        "warning: train:47: the type `PERSNO` (1) may be a slip for `PERSON` (22)",
        "warning: train:49: the type `Person` (1) may be a slip for `PERSON` (22)",
        "warning: train:51: this sentence repeats train:3, with other labels",
        "note: train:53: this sentence repeats train:5, with the same labels",
    ];
    assert_eq!(ran.stdout.lines().count(), expected.len(), "{}", ran.stdout);
    ran.stdout
        .lines()
        .zip(expected)
        .for_each(|(line, start)| assert!(line.starts_with(start), "{line}"));
    assert_eq!(folder.write("clean", PLACES).run("corpus check clean").stdout, "");
}

#[test]
fn other_commands_list_ten_problems_and_count_the_rest() {
    let folder = Folder::new();
    folder.write("c", "a B-X\nb O\n".repeat(20) + &"c\n".repeat(25));
    assert_eq!(folder.refuses("train c -o m", "and 15 more").stderr.lines().count(), 11);
    assert_eq!(folder.refuses("corpus check c", "25 errors").stdout.lines().count(), 25);
}

#[test]
fn kappa_discounts_chance() {
    let folder = Folder::new();
    // 70% agree where 50% would by chance.
    let cells = [("B-X", "B-X", 20), ("B-X", "O", 5), ("O", "B-X", 10), ("O", "O", 15)];
    folder.write(
        "first",
        String::from_iter(cells.map(|(label, _, n)| format!("w {label}\n").repeat(n))),
    );
    folder.write(
        "second",
        String::from_iter(cells.map(|(_, label, n)| format!("w {label}\n").repeat(n))),
    );
    let agreement = folder.json("corpus agree first second --json");
    assert!((agreement["kappa"].as_f64().unwrap() - 0.4).abs() < 1e-9);
    assert_eq!([&agreement["tokens"], &agreement["within_entities"]["tokens"]], [50, 35]);
    assert!(folder.run("corpus agree first first").stdout.contains("1.000"));
    folder
        .write("none", "w O\n")
        .refuses("corpus agree first none", "none:1: the tokens are not those of first:1");
    assert!(folder.json("corpus agree none none --json")["kappa"].is_null());
}
