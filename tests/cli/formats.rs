//! Every corpus format, as people save it.

use crate::support::Folder;

macro_rules! samples {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../samples/formats/", $name)))),*] };
}

/// The same two sentences in each format. The last file goes with the one before it.
const SAMPLES: [(&str, &str); 13] = samples!(
    "columns.conll",
    "universal.iob2",
    "misc.conllu",
    "words.csv",
    "sentences.csv",
    "words.tsv",
    "inline.txt",
    "utterances.txt",
    "spacy.json",
    "doccano.jsonl",
    "tokens.jsonl",
    "seq.in",
    "seq.out"
);
const EXPECTED: &str = "Zoë\tB-PER\nBlu\tI-PER\nleft\tO\nForlì\tB-LOC\n,\tO\nthen\tO\nBari\tB-LOC\n.\tO\n\n\
                        #\tO\n1\tO\nis\tO\n\"\tO\nUgo\tB-PER\n\"\tO\n\n";

/// The corpus in columns. Reading it must need no repair.
#[track_caller]
fn columns(folder: &Folder, arguments: &str) -> String {
    let ran = folder.run(&format!("corpus convert {arguments} --words-only"));
    assert_eq!(ran.stderr, "", "{arguments}");
    ran.stdout
}

/// What `text` is read as, in the form of utterances, and the warnings.
#[track_caller]
fn read(text: &str, options: &str) -> (String, String) {
    let ran =
        Folder::new().write("c", text).run(&format!("corpus convert c --to utterances{options}"));
    (ran.stdout.trim_end().into(), ran.stderr)
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_format_reads_alike_however_it_was_saved() {
    let ways: [fn(&str) -> Vec<u8>; 9] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', "\r\r\n").into(),
        |text| text.replace('\n', " \t\n").into(),
        |text| format!("\n\n{}\n\n", text.replace("\n\n", "\n\n\n")).into(),
        |text| text.trim_end().into(),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for way in ways {
        let folder = Folder::new();
        SAMPLES.iter().for_each(|(name, text)| _ = folder.write(name, way(text)));
        SAMPLES.iter().for_each(|(name, _)| assert_eq!(columns(&folder, name), EXPECTED, "{name}"));
    }
}

#[test]
fn another_encoding_is_refused_until_it_is_named() {
    let folder = Folder::new();
    for (name, text) in SAMPLES {
        folder.write(name, Vec::from_iter(text.chars().map(|c| c as u8)));
    }
    for (name, _) in SAMPLES {
        folder.refuses(&format!("corpus stats {name}"), "name its encoding with --encoding");
        assert_eq!(columns(&folder, &format!("{name} --encoding latin1")), EXPECTED, "{name}");
    }
}

#[test]
fn every_format_that_is_written_reads_back() {
    let folder = Folder::new();
    let awkward = "<b>\tO\n&amp;\tB-a/b\n[x]\tB-a/b\n\\\tI-a/b\n";
    folder.write("sample", SAMPLES[1].1).write("awkward", awkward);
    let text = |name: &str| folder.run(&format!("corpus convert {name} --to jsonl")).stdout;
    for format in
        "columns conll iob2 conllu csv tsv inline utterances json jsonl tokens parallel".split(' ')
    {
        folder.run(&format!("corpus convert sample --to {format} -o {format}"));
        assert_eq!(columns(&folder, format), EXPECTED, "{format}");
        folder.run(&format!("corpus convert awkward --to {format} -o {format}"));
        assert_eq!(text(format), text("awkward"), "{format}");
    }
    assert!(
        text("sample")
            .starts_with(r#"{"text":"Zoë Blu left Forlì, then Bari.","label":[[0,7,"PER"]"#)
    );
    assert!(
        columns(&folder, "sample --to-scheme bmes")
            .starts_with("Zoë\tB_PER\nBlu\tE_PER\nleft\tNOR\nForlì\tS_LOC")
    );
    folder.refuses("corpus convert awkward --to-scheme bare", "awkward:1: this scheme cannot show");
    folder.refuses("corpus convert sample -o sample", "one of the inputs");
    folder.write("spaced", "a\tO\nb\tO\nNew York\tB-LOC\n");
    folder.refuses("corpus convert spaced --to parallel -o p", "cannot hold \"New York\"");
}

#[test]
fn spreadsheets_may_have_any_separator_a_title_and_empty_rows() {
    for text in [
        "WORD;TAG\nin;O\nBari;B-LOC\n;\nUgo;B-PER\n",
        "sep=;\nMy corpus;\n;\n Word ; Label \nin;O\nBari;B-LOC\n;\n;\nUgo;B-PER\n",
        "\"label\",\"token\",\"sentence_id\"\nO,in,7\n,,\nB-LOC,Bari,7\nB-PER,Ugo,8\n",
        "in,O\nBari,B-LOC\n\nUgo,B-PER\n",
        "word tag\nin O\nBari B-LOC\n\nUgo B-PER\n",
        "id,text\n1,in <LOC>Bari</LOC>\n2,<PER>Ugo</PER>\n",
        "text\tintent\nin [Bari](LOC)\tgo\n[Ugo](PER)\tcall\n",
        "text,label\nin Bari,\"[[3,7,\"\"LOC\"\"]]\"\nUgo,\"[[0,3,\"\"PER\"\"]]\"\n",
    ] {
        assert_eq!(read(text, ""), ("in [Bari](LOC)\n[Ugo](PER)".into(), String::new()), "{text}");
    }
    assert_eq!(read("[a](X)\ntext\n[b](X)\n", "").0, "[a](X)\ntext\n[b](X)");
    assert_eq!(read("word\ttag\n\"\tO\nBari\tB-LOC\n\"\tO\n", "").0, "\" [Bari](LOC) \"");
    assert_eq!(read("\"\"\"\"\tO\n\",\"\tO\nBari\tB-LOC\n", "").0, "\" , [Bari](LOC)");
}

#[test]
fn what_other_tools_export_and_files_that_were_joined_need_no_flag() {
    for text in [
        "tokens,ner_tags\n\"['in', 'Bari']\",\"['O', 'B-LOC']\"\n['Ugo'],['B-PER']\n",
        "id,tokens,ner_tags\n0,['in' 'Bari'],['O' 'B-LOC']\n1,['Ugo'],['B-PER']\n",
        "text,annotations\nin Bari,\"{'entities': [(3, 7, 'LOC')]}\"\nUgo,\"[(0, 3, 'PER')]\"\n",
        "text;start;end;label\nin Bari;3;7;LOC\nUgo;0.0;3.0;PER\n",
        "sentence,word_labels\nin Bari,\"O,B-LOC\"\nUgo,B-PER\n",
        "id,word,tag\n1,in,O\n2,Bari,B-LOC\n1,Ugo,B-PER\n",
        "\"in\"\t\"O\"\n\"Bari\"\t\"B-LOC\"\n\n\"Ugo\"\t\"B-PER\"\n",
        "word,tag\n-DOCSTART-,O\nin,O\nBari,B-LOC\n\n\u{feff}word,tag\nUgo,B-PER\n",
        "1 in O\n2 Bari B-LOC\n1 Ugo B-PER\n",
        "in\tO\nBari\tB-LOC\u{a0}\n\u{a0}\n\u{feff}Ugo\tB-PER\n\x1a",
        "in <START:LOC> Bari <END>\n<PER>Ugo</ PER>\n",
        "nlu:\n- intent: go\n  examples: |\n    - in [Bari](LOC:bari)\n    - [Ugo]{\"entity\": \"PER\"}\n\
         - synonym: bari\n  examples: |\n    - Barium\n",
        r#"[[["in", "O"], ["Bari", "B-LOC"]], [["Ugo", "B-PER"]]]"#,
        r#"{"rasa_nlu_data": {"common_examples": [
            {"text": "in Bari", "entities": [{"start": 3, "end": 7, "entity": "LOC"}]},
            {"text": "Ugo", "entities": [{"start": "0", "end": 3.0, "labels": ["PER"]}]}]}}"#,
        r#"[{"data": {"text": "in Bari\nUgo"}, "annotations": [{"result": [
            {"value": {"start": 3, "end": 7, "labels": ["LOC"]}}, {"value": {"choices": ["a"]}},
            {"value": {"start": 8, "end": 11, "labels": ["PER"]}}]}]}]"#,
    ] {
        assert_eq!(read(text, ""), ("in [Bari](LOC)\n[Ugo](PER)".into(), String::new()), "{text}");
    }
    for text in [
        "s1 in O\ns1 old O\ns1 Bari B-LOC\ns2 Ugo B-PER\ns2 is O\n",
        "7\tin\tO\n8\told\tO\n10\tBari\tB-LOC\n\n1\tUgo\tB-PER\n2\tis\tO\n",
        "in old Bari\tO O B-LOC\nUgo is\tB-PER O\n",
    ] {
        assert_eq!(read(text, ""), ("in old [Bari](LOC)\n[Ugo](PER) is".into(), String::new()));
    }
    let sorted = "text,start,end,label\na b c,4,5,L\nd,,,\n,,,\na b c,0,1,P\n,2,3,P\n";
    assert_eq!(read(sorted, ""), ("[a](P) [b](P) [c](L)\nd".into(), String::new()));
    assert_eq!(read("O,in\nB-X,a\n", " --token-column 1 --label-column 0").0, "in [a](X)");
    let one_column = "\"[Ugo](PER), \"\"hi\"\"\"\nin [Bari](LOC)\n";
    assert_eq!(read(one_column, "").0, "[Ugo](PER), \"hi\"\nin [Bari](LOC)");
    let speech = "\"[Ugo](PER), hi\"\nin [Bari](LOC), then";
    assert_eq!(read(speech, "").0, speech);
    let quotes = "tokens,tags\n\"[\"\"l'a\"\", '\"\"', 'a\\xa0\\'b']\",\"['B-X', 'O', 'O']\"\n";
    assert_eq!(read(quotes, "").0, "[l'a](X) \" a\u{a0}'b");
}

#[test]
fn a_spreadsheet_with_rival_columns_is_read_by_what_they_hold() {
    for (sheet, expected) in [
        ("word,tag,entity\nAda,NNP,B-PER\nran,VBD,O\n", "[Ada](PER) ran"),
        (
            "sentence,text,label,start,end\nAda went to Bari,Bari,LOC,12,16\n",
            "Ada went to [Bari](LOC)",
        ),
        ("text,label,start,end\n    Ada met Bob,PER,4,7\n", "[Ada](PER) met Bob"),
        ("label, text, start, end\nPER, Ada met Bob, 8, 11\n", "Ada met [Bob](PER)"),
        ("sid,word,label\n1,Ada,B-PER\n2,Go,O\n", "[Ada](PER)\nGo"),
    ] {
        assert_eq!(read(sheet, ""), (expected.into(), String::new()), "{sheet}");
    }
}

#[test]
fn a_long_file_that_parts_no_sentences_is_parted_at_its_full_stops() {
    let rows = "St B-LOC\n. I-LOC\nJohn I-LOC\n! O\n! O\n".repeat(50);
    for text in [rows.replace(' ', ","), rows] {
        let (read, warning) = read(&text, "");
        assert_eq!(read, ["[St . John](LOC) ! !"; 50].join("\n"));
        assert!(warning.contains("each full stop ends one"));
    }
}

#[test]
fn stray_whitespace_hashes_and_colons_in_columns_are_read_rightly() {
    assert_eq!(read("\u{feff}Bari\t\tLOC\r\n\r\n", "").0, "[Bari](LOC)");
    assert_eq!(read("# a comment\n#tag\tB-X\n#\tO\n\n#\tO\n", "").0, "[\\#tag](X) #\n\\#");
    assert_eq!(read("12:30 :\n", "").0, "[12:30](:)");
    assert_eq!(
        read("B-LOC x Bari\nO y in\n", " --token-column 2 --label-column 0").0,
        "[Bari](LOC) in"
    );
}

#[test]
fn every_repair_is_reported_with_its_line() {
    for (text, expected, warning) in [
        ("\n<N>25/<N> men", "[25](N) men", "c:2: `/<N>` is read as `</N>`"),
        ("Ugo</P> in <L>Bari</L>", "Ugo in [Bari](L)", "c:1: `</P>` closes nothing"),
        ("<O2>Bank of <L>Bari</L></O2>", "[Bank of Bari](O2)", "c:1: L `Bari` overlaps O2"),
        ("<L> </L>in <L>Bari</L>", "in [Bari](L)", "c:1: this L holds no token"),
        ("a,b\nword,tag\nin,B-X\n", "[in](X)", "c:1: this row stands above the header"),
        ("[a](X)\tgo\nb\tstop\n", "[a](X) go\nb stop", "c:1: the tab on every line"),
        ("My corpus\nof 2024\n\na B-X\n", "[a](X)", "c:2: this row stands above"),
        ("Parola\tEtichetta\na\tB-X\n", "[a](X)", "c:1: this row stands above"),
        ("Parola;Etichetta\na;B-X\nb;O\n", "[a](X) b", "c:1: this row stands above"),
        ("a\t\nb\tB-X\nc\t\n", "a [b](X) c", "c: no label is `O`, so the 2 empty ones"),
        ("1 a B-X O\n2 b I-X B-X\n", "[a b](X)", "c:1: columns 2 and 3 both hold"),
        ("a\tB–X\nb\tI- X\nc\tB-X\n", "[a b](X) [c](X)", "c:2: the label `I- X` is read as `I-X`"),
        ("a B-X\nb B-x\nc B-X\n", "[a](X) [b](x) [c](X)", "c:1: the type `x` (1) may be a slip"),
        (r#"{"text": "😀 ab c", "label": [[3, 5, "X"]]}"#, "😀 [ab](X) c", "only fit as UTF-16"),
        (r#"{"text": "é ab c", "label": [[3, 5, "X"]]}"#, "é [ab](X) c", "only fit as bytes"),
        (r#"{"text": "e\u0301 ab", "label": [[2, 4, "X"]]}"#, "e\u{301} [ab](X)", "as composed"),
        ("a B-X\nb O\nc I-X\n", "[a](X) b [c](X)", "c:3: `I-X` continues no entity"),
        ("a S-X\nb B-X\nc O\n", "[a](X) [b](X) c", "c:2: `B-X` has no end label"),
        ("a B-X\nb -\nc -X\n", "[a](X) b [c](X)", "c:3: the label `-X` is read as `B-X`"),
        ("a b-X\nb i-X\nc o\n", "[a b](X) c", "c:3: the label `o` is read as `O`"),
        ("a X-B\nb X-I\nc O\n", "[a b](X) c", "c:1: the label `X-B` is read as `B-X`"),
        ("a X\nb X\nc o\n", "[a b](X) c", "c:3: the label `o` is read as `O`"),
    ] {
        let (read, warnings) = read(text, "");
        assert!(read == expected && warnings.contains(warning), "{text}: {read}\n{warnings}");
    }
    let folder = Folder::new();
    folder.write("c", "a B-X\nb O\nc I-X\n");
    for command in ["train c -o m", "eval -m m c", "corpus stats c"] {
        assert!(folder.run(command).stderr.contains("warning: c:3: `I-X`"), "{command}");
    }
}

#[test]
fn spans_that_cut_tokens_are_all_listed_and_the_policy_is_explicit() {
    let stray = "{\"text\": \"vivo a Lecce\", \"label\": [[7, 11, \"LOC\"]]}\n";
    let folder = Folder::new();
    let message = "record 2: the span 7..11, `Lecc`, cuts a token, unlike 7..12, `Lecce`";
    let ran =
        folder.write("c", stray.repeat(2)).refuses("train c -o m", &format!("c:2: {message}"));
    assert!(ran.stderr.contains("c:1: record 1") && ran.stderr.contains("--misaligned"));
    assert_eq!(read(stray, " --misaligned widen").0, "vivo a [Lecce](LOC)");
    assert_eq!(read(stray, " --misaligned skip").0, "vivo a Lecce");
    let few = format!("{}{stray}", stray.replace("11", "12").repeat(20));
    assert!(
        read(&few, "").1.contains("c:21: record 21") && read(&few, "").1.ends_with("widened\n")
    );
    folder.write("c", few).refuses("corpus stats c --misaligned fail", "c:21");
}

#[test]
fn json_comes_in_many_dialects() {
    for text in [
        r#"{"text": "😀 Bari", "ents": [{"start": 2, "end": 6, "label": "LOC"}]}"#,
        r#"[{"Text": "😀 Bari", "entities": [{"name": "Bari", "span": [2, 6], "type": "LOC"}]}]"#,
        r#"{"classes": ["LOC"], "annotations": [["😀 Bari", {"entities": [[2, 6, "LOC"]]}]]}"#,
        r#"["😀 Bari", {"entities": [[2, 6, "LOC"]]}]"#,
        r#"{"text": "😀 Bari", "tokens": [{"id": 0}], "spans": [{"start": 2, "end": 6, "label": "LOC"}]}"#,
        r#"{"tokens": ["😀", "Bari"], "ner_tags": [0, 1]}"#,
    ] {
        assert_eq!(read(text, " --label-names O,B-LOC").0, "😀 [Bari](LOC)", "{text}");
    }
}

#[test]
fn text_is_split_as_a_model_splits_it_and_never_by_its_entities_alone() {
    let folder = Folder::new();
    folder.write("c", "<ENAMEX TYPE=\"L\">東京</ENAMEX>都に all'<L>Aquila</L>, Ada's 1 < 2\n");
    let read = columns(&folder, "c");
    let words = Vec::from_iter(read.lines().filter_map(|row| Some(row.split_once('\t')?.0)));
    assert_eq!(words.join("|"), "東|京|都|に|all'|Aquila|,|Ada|'|s|1|<|2");
}

#[test]
fn what_is_ambiguous_or_broken_is_refused_with_its_cause() {
    for (text, message) in [
        ("<P>Ugo</P>\n[Bari](L)\n", "--corpus-format inline"),
        ("<P>Ugo</P>\n<P>Ada in <L>Bari</L>\n", "c:2: `<P>` is not closed"),
        ("[a](b)\nin [Bari] (L)\n", "c:2: `[text]` must be followed"),
        ("B-X a\nO b\n", "--label-column"),
        ("B-X,a\nO,b\n", "--label-column"),
        ("a B-X NN\nb O VB\n", "--label-column"),
        ("1,in,O\n1,Bari,B-LOC\n", "--token-column"),
        ("word,tag\n,,O\nBari,B-LOC\n", "c:2: this row has 3 cells"),
        ("word,tag\nin,\nBari,B-LOC\n.,O\n", "c:2: this token has no label"),
        ("word,tag\nin,O\n\",O\nBari,B-LOC\n", "c:3: a quote is not closed"),
        (r#"{"tokens": ["a"], "ner_tags": [0]}"#, "--label-names"),
        (r#"{"tokens": ["a", "b"], "tags": ["O"]}"#, "c:1: 1 labels for 2 tokens"),
        (r#"{"text": "a", "names": []}"#, "no record has any of the keys"),
        (r#"{"text": "a", "entites": [[0, 1, "X"]]}"#, "not `entites`"),
        ("text,label\nwe fly to Bari,travel\n", "does not say where an entity is"),
        ("Ada went to Bari.\nShe liked it.\nIt was all very fine.\n", "no labels were found"),
        ("1-1\t0-2\tin\tO\n1-2\t3-7\tBari\tB-LOC\n", "column 2 words; say which"),
        (r#"{"text": "a", "label": [[0, 2, "X"]]}"#, "no part of a text of 1 characters"),
        (
            r#"{"text": "😀 a b", "ents": [{"start": 4, "end": 5, "label": "X", "text": "a"}]}"#,
            "not `a`",
        ),
        ("{\"text\": \"a\", \"label\": []}\n{\"text\": }\n", "c:2: bad JSON"),
    ] {
        Folder::new().write("c", text).refuses("corpus stats c", message);
    }
}

#[test]
fn a_folder_gives_documents_and_groups() {
    let folder = Folder::new();
    folder
        .write(
            "d/all/news/1.txt",
            utf16("\u{feff}<L>لاہور</L>، <L>کراچی</L>۔\r\n", u16::to_le_bytes),
        )
        .write("d/all/news/2.txt", "no names at all\n")
        .write("d/all/sport/3.txt", "<P>Ugo</P> won\n")
        .write("d/all/sport/4.txt", "<P>Ada</P> lost\n")
        .write("d/all/sport/empty.txt", "")
        .write("d/README.md", "Not data.")
        .write("d/.DS_Store", [0, 255]);
    let stats = folder.json("corpus stats d --json");
    assert_eq!([&stats["documents"], &stats["words"], &stats["tokens"]], [4, 10, 12]);
    assert_eq!(
        [&stats["groups"]["news"]["types"]["L"], &stats["groups"]["sport"]["entities"]],
        [2, 2]
    );
}

#[test]
fn limits_are_stated() {
    let folder = Folder::new();
    folder.write("types", String::from_iter((0..256).map(|kind| format!("w B-T{kind}\n"))));
    folder.refuses("corpus stats types", "more than 255 types");
    folder
        .write("long", format!("w B-{}", "T".repeat(256)))
        .refuses("corpus stats long", "255 bytes");
    std::fs::File::create(folder.path("huge")).unwrap().set_len((1 << 30) + 1).unwrap();
    folder.refuses("corpus stats huge", "the limit is 1.0 GiB");
}
