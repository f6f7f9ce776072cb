use nerlet::host::corpus::{Corpus, Source};
use nerlet::host::eval::workspace;
use nerlet::{Model, Options, Tagger};

use crate::with_data;

/// A row of the table in docs/redaction.md. Types are ignored: any that hides a name will do.
fn measure(model: &Model, corpus: &Corpus, recall: i8) -> String {
    let mut options = Options::default();
    options.recall = recall;
    let mut workspace = workspace(model, options);
    let mut tagger = Tagger::new(model, options, &mut workspace).unwrap();
    let [mut names, mut covered, mut found, mut touching] = [0; 4];
    // By whether a character is in a name, and then whether it is hidden.
    let mut characters = [[0; 2]; 2];
    for sentence in &corpus.sentences {
        let (text, tokens) = sentence.text();
        let spans = sentence.spans().into_iter();
        let gold = Vec::from_iter(spans.map(|s| tokens[s.start].start..tokens[s.end - 1].end));
        let hidden = Vec::from_iter(tagger.tag(&text).unwrap().map(|entity| entity.range()));
        let shown = Vec::from_iter(text.char_indices().filter(|(_, c)| !c.is_whitespace()));
        let states = Vec::from_iter(shown.iter().map(|(at, _)| {
            (*at, [&gold, &hidden].map(|spans| spans.iter().any(|span| span.contains(at))))
        }));
        for (_, [named, hid]) in &states {
            characters[usize::from(*named)][usize::from(*hid)] += 1;
        }
        let within =
            |span: std::ops::Range<usize>| states.iter().filter(move |s| span.contains(&s.0));
        covered += gold.iter().filter(|&span| within(span.clone()).all(|s| s.1[1])).count();
        touching += hidden.iter().filter(|&span| within(span.clone()).any(|s| s.1[0])).count();
        (names, found) = (names + gold.len(), found + hidden.len());
    }
    let [[kept, lost], [leaked, safe]] = characters;
    let shares =
        [(covered, names), (touching, found), (leaked, leaked + safe), (lost, lost + kept)];
    let cells = shares.map(|(part, whole)| format!("{:.1}%", 100.0 * part as f64 / whole as f64));
    format!("| {recall} | {} |", cells.join(" | "))
}

#[test]
#[ignore = "needs NERLET_DATA"]
fn the_table_of_the_recall_control_is_current() {
    let model = Model::open(include_bytes!("../../models/en/en.nerlet")).unwrap();
    let folder = with_data();
    let corpus = Corpus::read(&[Source::new(folder.path("data/en-uner-ewt/en_ewt-ud-test.iob2"))]);
    let corpus = corpus.unwrap();
    let table =
        [-10, 0, 10, 20, 30, 40, 60].map(|recall| measure(&model, &corpus, recall)).join("\n");
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/redaction.md"));
    assert!(page.unwrap().contains(&table), "docs/redaction.md should say:\n{table}");
}
