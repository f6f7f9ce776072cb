//! Text that would be markup, code or a terminal's escape stays text.

use serde_json::Value;

use crate::support::Folder;

const HOSTILE: &str = "</script>*/\u{1b}]0;\"x\\";

/// A corpus `c` with that for a word and for a type, and the model `m` of it.
fn hostile() -> Folder {
    let folder = Folder::new();
    let row = |word: &str, label: &str| format!("{word}\t{label}\n");
    let rows = [row("see", "O"), row(&format!("a{HOSTILE}a"), &format!("B-{HOSTILE}"))].concat();
    folder.write("c", format!("{rows}\n").repeat(10)).run("train c -o m");
    folder.write("text", format!("see a{HOSTILE}a"));
    folder
}

#[test]
fn reports_and_messages_hold_no_escape() {
    let folder = hostile();
    folder.write("bad", format!("a\tB-X\nb\tB-X\nc\t{HOSTILE}\n"));
    for command in [
        "tag -m m --format pretty text",
        "eval -m m c --details",
        "cv c --folds 2",
        "corpus stats c",
        "corpus check bad",
        "train bad -o n",
        "inspect m",
        "explain -m m see a",
        "redact -m m --types none",
    ] {
        let ran = folder.attempt(command, "");
        let said = ran.stdout + &ran.stderr;
        assert!(said.contains("\\u{1b}") && !said.contains('\u{1b}'), "{command}: {said}");
    }
}

#[test]
fn pages_and_headers_hold_no_markup_or_code() {
    let folder = hostile();
    folder.write("other", "see\tO\n</script>\tB-</script>\n").run("eval -m m c other --html page");
    let report = String::from_utf8(folder.read("page")).unwrap();
    for page in [folder.run("tag -m m --format html text").stdout, report] {
        assert!(page.contains("&lt;/script&gt;") && !page.contains("</script>"), "{page}");
    }
    let header = folder.run("export -m m --name */a").stdout;
    assert_eq!(header.matches("/*").count(), header.matches("*/").count());
    assert!(header.contains("static const unsigned char a_model["));
    assert!(!header.contains(['"', '\\', '<', '\u{1b}']));
}

#[test]
fn json_gives_it_back_as_it_was() {
    let folder = hostile();
    let entity = folder.json("tag -m m text");
    assert_eq!([&entity["label"], &entity["text"]], [HOSTILE, &format!("a{HOSTILE}a")]);
    assert_eq!(folder.json("inspect m --json")["labels"][0], HOSTILE);
    assert_eq!(folder.json("eval -m m c --json")["types"][HOSTILE]["f1"], 100.0);
    let document = serde_json::json!({"body": format!("see a{HOSTILE}a")}).to_string();
    let redacted = folder.pipe("redact -m m --field body", document).stdout;
    assert_eq!(
        serde_json::from_str::<Value>(&redacted).unwrap()["body"],
        format!("see [{HOSTILE}]")
    );
}
