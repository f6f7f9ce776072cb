use crate::support::Folder;

const TEXT: &str = "\u{feff}Ada Rossi flew to Bari.\r\n\r\n\tUgo lives in San\r\nMarco.  ";

#[test]
fn names_are_replaced_and_every_other_byte_stays() {
    let folder = Folder::with_model();
    let redacted = |flags: &str| folder.pipe(&format!("redact -m places{flags}"), TEXT).stdout;
    assert_eq!(redacted(""), "\u{feff}[PER] flew to [LOC].\r\n\r\n\t[PER] lives in [LOC].  ");
    assert_eq!(
        redacted(" --types PER --with <{label}>"),
        TEXT.replace("Ada Rossi", "<PER>").replace("Ugo", "<PER>")
    );
    assert_eq!(redacted(" --recall -128"), TEXT);
    assert!(!redacted(" --recall 127").contains("flew"));
    assert_eq!(folder.run("redact -m places").stdout, "");
    folder.refuses("redact -m places --types PER,per", "no type `per`: only ");
}

#[test]
fn bytes_that_are_not_utf8_pass_only_when_asked_for() {
    let folder = Folder::with_model();
    folder.write("mixed", b"We met Ada.\n\n\xff\0");
    assert_eq!(folder.refuses("redact -m places mixed", "mixed:3").stdout, "");
    let output = folder.run("redact -m places --encoding bytes mixed").stdout;
    assert_eq!(output, "We met [PER].\n\n\u{fffd}\0");
}

#[test]
fn listed_phrases_match_in_any_case_and_unite_with_what_they_overlap() {
    let folder = Folder::with_model();
    folder
        .write("always", "\u{feff}rossi flew\r\n\r\nVilla X\tSITE\nx y\nÑandú Inc. Group \nugo\n");
    folder.write("never", "to BARI\nUgo\nMarco\n");
    let redacted =
        |text| folder.pipe("redact -m places --always always --never never", text).stdout;
    assert_eq!(redacted(TEXT), "\u{feff}[PER] to Bari.\r\n\r\n\t[HIDDEN] lives in [LOC].  ");
    assert_eq!(redacted("a villa\nx y, a villa\n\nx"), "a [SITE], a villa\n\nx");
    assert_eq!(redacted("n\u{303}andu\u{301} inc. GROUP"), "[HIDDEN]");
    folder.write("bad", "a\nb\tc\td\n").refuses("redact -m places --always bad", "bad:2: a line");
    for row in ["\"Lovelace, Ada\"", "London,LOC", "London; LOC", "Ada Rossi,Sales", "Ada Rossi;"] {
        folder
            .write("csv", row)
            .refuses("redact -m places --always csv", "csv:1: this looks like CSV");
    }
    folder.refuses("redact -m places --never missing", "missing: No such file");
}

#[test]
fn listed_phrases_match_however_hyphens_and_final_accents_are_typed() {
    let folder = Folder::new();
    folder.write("always", "Zap-Zip\nZoddì\nZarre' Zu\nZob\nZa, Zi 1,5\n");
    let text = "zap\u{2011}zip Zoddi' ZODDI’ Zarré Zu Zarrè Zu za, zi 1,5 'Ciao. Sono Zob' Zoddi";
    for model in ["it", "en"] {
        let command = format!("redact -m {model} --always always --with * --recall -128");
        assert_eq!(folder.pipe(&command, text).stdout, "* * * * * * 'Ciao. Sono *' Zoddi");
    }
}

#[test]
fn a_list_that_would_let_its_names_out_is_refused() {
    let folder = Folder::new();
    for (line, cause) in [
        ("Zork\tBlatt", "is no label"),
        ("1\tzork blatt", "is no label"),
        ("Zork Blatt  # boss", "no comments"),
    ] {
        folder.write("list", line).refuses("redact -m it --always list", cause);
    }
}

#[test]
fn listed_names_are_hidden_in_capitals_and_whatever_encoding_is_named() {
    let folder = Folder::new();
    folder.write("list", "Şahin\nYıldız\nWeiß\nΝίκος\nJosé\n");
    let command = "redact -m it --always list --with * --encoding latin1";
    assert_eq!(folder.pipe(command, "ŞAHİN YILDIZ WEISS ΝΙΚΟΣ José").stdout, "* * * * *");
    folder.write("old", b"Jos\xe9 caff\xe8");
    assert_eq!(folder.run(&format!("{command} old")).stdout, "* caffè");
}

#[test]
fn neither_threads_nor_the_edges_of_blocks_change_the_output() {
    let folder = Folder::with_model();
    let line = "Ada Rossi flew to Bari. Ugo lives in San\nMarco. ";
    folder.write("text", (line.repeat(20) + "\n\n").repeat(700)).write("always", "bari. ugo lives");
    for (flags, expected) in [
        ("", "[PER] flew to [LOC]. [PER] lives in [LOC]. "),
        (" --always always", "[PER] flew to [HIDDEN] in [LOC]. "),
    ] {
        for threads in [1, 3] {
            let output = folder.run(&format!("redact -m places --threads {threads} text{flags}"));
            assert!(output.stdout == (expected.repeat(20) + "\n\n").repeat(700), "{flags}");
        }
    }
}

#[test]
fn only_the_named_fields_of_documents_change() {
    let folder = Folder::with_model();
    let input = r#"{"n":1.10,"a":"We met \u0041da.","b":"We flew to Bari.","c":"Ugo"}
{"a":null,"b":"We met Ada.","b":""}"#;
    let expected = r#"{"n":1.10,"a":"We met \"PER\".","b":"We flew to \"LOC\".","c":"Ugo"}
{"a":null,"b":""}
"#;
    let command = r#"redact -m places --field a --field b --with "{label}""#;
    assert_eq!(folder.pipe(command, input).stdout, expected);
    folder.write("bad", r#"{"a":["Ada"]}"#).refuses("redact -m places --field a bad", "bad:1");
}
