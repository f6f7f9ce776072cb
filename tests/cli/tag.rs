use serde_json::{Value, json};

use crate::support::Folder;

fn records(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_bundled_model_tags_a_sentence() {
    let output = Folder::new().pipe("tag -m en", "Ada Lovelace was born in London.").stdout;
    assert_eq!(
        output.lines().next(),
        Some(r#"{"start":0,"end":12,"label":"PER","text":"Ada Lovelace"}"#)
    );
    assert_eq!(
        records(&output)[1],
        json!({"start": 25, "end": 31, "label": "LOC", "text": "London"})
    );
}

#[test]
fn offsets_are_bytes_of_the_input_whatever_comes_before() {
    let (folder, text) =
        (Folder::with_model(), "\u{feff}😀 ,\r\n\r\nWe met Ada in Forli\u{300} at 12:30.");
    let found = records(&folder.pipe("tag -m places", text).stdout);
    let range = |record: &Value| ["start", "end"].map(|key| record[key].as_u64().unwrap() as usize);
    assert_eq!(
        Vec::from_iter(found.iter().map(range).map(|[start, end]| &text[start..end])),
        ["Ada", "Forli\u{300}"]
    );
}

#[test]
fn text_stays_text_in_every_format() {
    let (folder, text) = (Folder::with_model(), "Ugo lives in San Marco.\n\n</main>\u{1b}[2J");
    let shown =
        |format: &str| folder.pipe(&format!("tag -m places --format {format}"), text).stdout;
    assert!(shown("inline").starts_with("<PER>Ugo</PER> lives in <LOC>San Marco</LOC>.\n\n"));
    assert!(shown("pretty").starts_with("[Ugo](PER) lives in [San Marco](LOC)."));
    assert!(!shown("pretty").contains('\u{1b}'));
    assert!(shown("html").contains("San Marco<small>LOC</small></mark>"));
    assert_eq!(shown("html").matches("</main>").count(), 1);
}

#[test]
fn a_newline_ends_a_sentence_only_with_lines() {
    let (folder, text) = (Folder::with_model(), "Ugo lives in San\nMarco.");
    assert!(folder.pipe("tag -m places", text).stdout.contains(r#""San\nMarco""#));
    assert!(!folder.pipe("tag -m places --lines", text).stdout.contains(r"\n"));
}

#[test]
fn threads_change_no_output() {
    let folder = Folder::with_model();
    folder.write(
        "text",
        "Ada Rossi flew to Bari. Ugo lives in San\nMarco, far from Forlì. ".repeat(12_000),
    );
    folder.write("columns", (crate::support::PLACES.to_owned() + "\n").repeat(2500));
    folder
        .write("documents", "{\"id\":1.10,\"text\":\"Ada Rossi flew to Bari.\"}\n".repeat(12_000));
    for (input, lines) in
        [("text", 48_000), ("--columns columns", 90_000), ("--field text documents", 12_000)]
    {
        let [one, three] =
            [1, 3].map(|n| folder.run(&format!("tag -m places --threads {n} {input}")).stdout);
        assert!(one == three && one.lines().count() >= lines, "{input}");
    }
    let inline = folder.run("tag -m places --threads 3 --format inline text").stdout;
    let untagged = ["<PER>", "</PER>", "<LOC>", "</LOC>"]
        .iter()
        .fold(inline, |text, tag| text.replace(tag, ""));
    assert!(untagged.as_bytes() == folder.read("text"));
}

#[test]
fn documents_keep_their_fields_and_gain_entities() {
    let folder = Folder::with_model();
    let output = folder
        .pipe("tag -m places --field t", "{\"n\":1.10,\"t\":\"We flew to Bari.\"}\n\n{\"t\":null}")
        .stdout;
    let first = r#"{"n":1.10,"t":"We flew to Bari.","entities":[{"start":11,"end":15,"label":"LOC","text":"Bari"}]}"#;
    assert_eq!(output, format!("{first}\n{{\"t\":null,\"entities\":[]}}\n"));
    folder
        .write("bad", "{\"t\":\"\"}\n{\"u\":1}\n")
        .refuses("tag -m places --field t bad", "bad:2: there is no field `t`");
}

#[test]
fn several_files_are_told_apart() {
    let folder = Folder::with_model();
    let found = records(
        &folder
            .write("a", "We flew to Bari.")
            .write("b", "We met Ada.")
            .run("tag -m places a b")
            .stdout,
    );
    assert_eq!(
        Vec::from_iter(found.iter().map(|r| json!([r["file"], r["start"]]))),
        [json!(["a", 11]), json!(["b", 7])]
    );
}

#[test]
fn text_in_another_encoding_is_read_or_refused_but_never_passed_over() {
    let (folder, text) = (Folder::with_model(), "\nWe met Ada in Forlì at 12:30.");
    let expected = folder.pipe("tag -m places", text).stdout;
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    folder.write("latin1", Vec::from_iter(text.chars().map(|c| c as u8)));
    folder.write("marked", [&[0xff, 0xfe], &utf16[..]].concat()).write("unmarked", utf16);
    folder.refuses("tag -m places latin1", "latin1:2: this is not valid UTF-8");
    folder.refuses("tag -m places unmarked", "UTF-16 with no byte-order mark");
    for input in ["marked", "--encoding latin1 latin1", "--encoding utf-16le unmarked"] {
        assert_eq!(folder.run(&format!("tag -m places {input}")).stdout, expected);
    }
    assert!(folder.run("tag -m places --encoding bytes latin1").stdout.contains("Ada"));
}

#[test]
fn each_fault_of_a_model_file_has_its_own_message() {
    let folder = Folder::with_model();
    let model = folder.read("places");
    let changed = |at: usize| [&model[..at], &[model[at] + 1], &model[at + 1..]].concat();
    folder
        .write("cut", &model[..model.len() - 1])
        .write("newer", changed(8))
        .write("damaged", changed(30));
    folder.refuses("tag -m cut", "cut: the model is truncated");
    folder.refuses("tag -m newer", "newer: unsupported version: the model has format 2");
    folder.refuses("tag -m damaged", "checksum");
    folder.refuses("tag -m places.conll", "not a nerlet model");
    folder.refuses("tag -m xx", "neither a model file nor a bundled model");
    folder.refuses("tag -m places missing", "missing: No such file");
}

#[test]
fn columns_are_found_however_the_file_is_numbered_or_its_lines_end() {
    let (folder, words) = (Folder::with_model(), ["Ada", "Rossi", "flew", "to", "Bari"]);
    let numbered =
        |end: &str| String::from_iter((1..).zip(words).map(|(n, w)| format!("{n}\t{w}{end}")));
    for input in [format!("1\tto\t_\n\n{}", numbered("\t_\n")), numbered("\n"), words.join("\r")] {
        let output = folder.pipe("tag -m places --columns", &input).stdout;
        let labels = Vec::from_iter(output.lines().filter_map(|line| line.rsplit('\t').next()));
        assert!(labels.ends_with(&["B-PER", "I-PER", "O", "O", "B-LOC"]), "{output}");
    }
}

#[test]
fn csv_is_not_taken_for_one_column() {
    let folder = Folder::new();
    folder
        .write("c", "We,O\nmet,O\nAda,B-PER\n")
        .refuses("tag -m en --columns c", "c:1: this looks like CSV");
}
