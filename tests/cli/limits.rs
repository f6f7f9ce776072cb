//! What `docs/limits.md` states is taken, and one more is refused by name.

use crate::support::{Folder, PLACES};

/// `count` pieces of text, each with its number for any `#`.
fn many(count: usize, piece: &str) -> String {
    String::from_iter((0..count).map(|number| piece.replace('#', &number.to_string())))
}

#[test]
fn templates_rules_and_lists_are_taken_up_to_their_limits() {
    type File = fn(usize) -> String;
    let (template, rules) = ("train c -o m --template f", "train -o m --rules f");
    let limits: [(&str, usize, File); 10] = [
        (template, 250, |n| many(n, "U#:%x[0,0]\n")),
        (template, 16, |n| format!("U:{}", many(n, "%x[0,0]"))),
        (template, 8, |n| format!("U:%x[{n},0]")),
        (template, 7, |n| format!("U:%suffix{n}[0]")),
        (rules, 63, |n| many(n, "entity r# X: \"w#\"\n")),
        (rules, 64, |n| format!("span {n}\nentity r X: word+")),
        (rules, 64, |n| format!("entity r X: \"{}\"", many(n, "w# "))),
        ("train c -o m --lexicon l=f", 255, |n| many(n, "w#\tC#\n")),
        ("redact -m it --always f", 128, |n| many(n, "w# ")),
        ("corpus stats f", 255, |n| many(n, "w B-T#\n")),
    ];
    let folder = Folder::new();
    folder.write("c", PLACES);
    for (command, limit, file) in limits {
        folder.write("f", file(limit)).run(command);
        folder.write("f", file(limit + 1)).refuses(command, &format!(" {limit}"));
    }
}

#[test]
fn what_would_fill_the_memory_is_refused_before_it_does() {
    let folder = Folder::new();
    let rows = (0..5000).map(|word| format!("w{word} T{}\n", word % 255));
    folder.write("c", String::from_iter(rows)).write("t", "B1:%x[0,0]");
    folder.refuses("train c --crfpp --template t -o m", "over 268435456 weights");

    let doubling = (1..40).map(|n| format!("let n{n} = n{0} n{0}\n", n - 1));
    for rules in [
        format!("let n0 = word\n{}entity r X: n39", String::from_iter(doubling)),
        format!("entity r X: {}word", "(".repeat(100_000)),
        "entity r X: (((word{64}){64}){64}){64}".into(),
        "entity r X: /(.{60}){1000}/".into(),
    ] {
        folder.write("r", rules).refuses("train --rules r -o m", "too large");
    }
}
