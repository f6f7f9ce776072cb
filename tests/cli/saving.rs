//! Word lists, templates, rules and recipes, as people save them.

use crate::support::Folder;

const FILES: [(&str, &str); 5] = [
    ("corpus", "Zoë B-PER\nin O\nForlì B-CITTÀ\n\nda O\nCantù B-CITTÀ\n"),
    ("list", "Forlì\tCITTÀ\nSan Donà\tCITTÀ\n"),
    ("template", "# Così\nU0:%lower[0]\n\nU1:%lexicon[0,città]\nB\n"),
    (
        "rules",
        "lexicon città = \"list\"\npin a CITTÀ: @città.CITTÀ\n\nentity b ETÀ:\n  /Noè|Zoë/\n",
    ),
    (
        "recipe",
        "# Così\ntemplate = 'template'\nrules = ['rules']\n\n[[corpus]]\npath = 'corpus'\nrename = { 'CITTÀ' = 'CITTÀ', '*' = 'O' }\n",
    ),
];
const TAGGED: &str = "<ETÀ>Noè</ETÀ> in <CITTÀ>San Donà</CITTÀ>";

fn tagged(folder: &Folder, command: &str) -> String {
    folder.run(&format!("{command} -o m"));
    folder.pipe("tag -m m --format inline", "Noè in San Donà").stdout
}

#[test]
fn marks_line_ends_blanks_and_decomposed_accents_change_nothing() {
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").replace('\n', " \t\r\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\n\n{}", text.trim_end()).into(),
        |text| text.replace('\n', "\r").into(),
        |text| icu_normalizer::DecomposingNormalizer::new_nfd().normalize(text).as_bytes().into(),
    ];
    for (way, (changed, text)) in ways.iter().flat_map(|way| FILES.map(|file| (way, file))) {
        let folder = Folder::new();
        FILES.iter().for_each(|(name, text)| _ = folder.write(name, text));
        assert_eq!(tagged(folder.write(changed, way(text)), "build recipe"), TAGGED, "{changed}");
    }
}

#[test]
fn any_one_file_in_another_encoding_is_refused_until_that_is_named() {
    for (changed, text) in FILES {
        let folder = Folder::new();
        FILES.iter().for_each(|(name, text)| _ = folder.write(name, text));
        folder.write(changed, Vec::from_iter(text.chars().map(|c| c as u8)));
        assert!(folder.refuses("build recipe -o m", "--encoding").stderr.contains(changed));
        for command in ["build recipe", "train corpus --template template --rules rules"] {
            assert_eq!(tagged(&folder, &format!("{command} --encoding latin1")), TAGGED);
        }
    }
    let folder = Folder::new();
    folder.write("list", b"Zodd\xec").refuses("redact -m it --always list", "list:1");
    let ran = folder.pipe("redact -m it --always list --encoding latin1", b"Zodd\xec");
    assert_eq!(ran.stdout, "[HIDDEN]");
}

#[test]
fn a_list_from_a_spreadsheet_may_have_any_separator_and_a_title() {
    let folder = Folder::new();
    folder.write("recipe", "lexicon = [{ name = 'X', path = 'list.csv', action = 'entity' }]");
    for list in [
        "Rossi, Ada;X\nBari;X\n",
        "sep=;\nRossi, Ada;X\n;\nBari;X\n",
        "Names,\n,\nLabel,Name\nX,\"Rossi, Ada\"\nX,Bari\n",
        "\"name\"\t\"type\"\nRossi, Ada\tX\nBari\tX\n",
        "Name\n\"Rossi, Ada\"\nBari\n",
    ] {
        folder.write("list.csv", list).run("build recipe -o m");
        let tagged = folder.pipe("tag -m m --format inline", "Names name Rossi, Ada sep= Bari");
        assert_eq!(tagged.stdout, "Names name <X>Rossi, Ada</X> sep= <X>Bari</X>", "{list}");
    }
}
