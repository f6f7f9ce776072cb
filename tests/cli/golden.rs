//! Models that were written once, and that every release must read alike.

use std::collections::BTreeSet;

use crate::support::Folder;

/// A copy of `tests/golden`, and the commands in it, each with what it must print.
fn golden() -> (Folder, Vec<(String, String)>) {
    let (folder, mut commands) = (Folder::new(), Vec::new());
    for part in ["sources", "format-1"] {
        let path = format!("{}/tests/golden/{part}", env!("CARGO_MANIFEST_DIR"));
        for entry in std::fs::read_dir(path).unwrap().map(Result::unwrap) {
            let bytes = std::fs::read(entry.path()).unwrap();
            folder.write(&format!("{part}/{}", entry.file_name().display()), &bytes);
            let command = str::from_utf8(&bytes).ok().and_then(|it| it.strip_prefix("$ nerlet "));
            let command = command.and_then(|it| it.split_once('\n'));
            commands.extend(command.map(|(command, output)| (command.into(), output.into())));
        }
    }
    (folder, commands)
}

/// Whether two outputs are the same, but for the last digits of probabilities.
fn agree(first: &str, second: &str) -> bool {
    let [first, second] =
        [first, second].map(|text| Vec::from_iter(text.split([':', '}', '/', ' ', '\n'])));
    let near = |(a, b): (&&str, &&str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() < 1e-4,
        _ => a == b,
    };
    first.len() == second.len() && first.iter().zip(&second).all(near)
}

#[test]
fn each_prints_what_it_did_and_together_they_have_every_section() {
    let ((folder, commands), mut sections) = (golden(), BTreeSet::new());
    for (command, expected) in &commands {
        let output = folder.run(command).stdout;
        assert!(agree(&output, expected), "{command}; see tests/golden/rebuild:\n{output}");
        let model = command.split(' ').find(|word| word.ends_with(".nerlet")).unwrap();
        let parts = folder.json(&format!("inspect -m {model} --json"))["sections"].clone();
        sections.extend(parts.as_array().unwrap().iter().map(|part| part["name"].to_string()));
    }
    let all = r#""crf" "glossary" "lexicons" "names" "notes" "rules" "text""#;
    assert_eq!((commands.len(), Vec::from_iter(sections).join(" ")), (9, all.into()));
}

#[test]
fn a_newer_format_is_refused_by_its_number() {
    let (folder, _) = golden();
    let mut model = folder.read("format-1/small.nerlet");
    model[8] = 2;
    folder.write("newer", model).refuses("tag -m newer", "the model has format 2");
}
