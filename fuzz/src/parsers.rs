//! Any bytes as a corpus, as templates, rules or a word list, and as a CRF++ model.

use std::path::PathBuf;

use nerlet::Model;
use nerlet::host::corpus::{Corpus, Source, Target};
use nerlet::host::interop::{self, ImportOptions};
use nerlet::host::{Action, LexiconSource, Recipe, build};

use super::promises::check_model;

const TARGETS: [Target; 11] = {
    use Target::*;
    [Columns, Conll, Iob2, Conllu, Csv, Tsv, Inline, Utterances, Json, Jsonl, Tokens]
};

thread_local!(static FOLDER: tempfile::TempDir = tempfile::tempdir().unwrap());

fn file(name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = FOLDER.with(|folder| folder.path().join(name));
    std::fs::write(&path, bytes).unwrap();
    path
}

/// The words of each sentence, and its entities by name.
fn content(corpus: &Corpus) -> Vec<String> {
    let each = corpus.sentences.iter().map(|sentence| {
        let named = sentence.spans().into_iter();
        let named = named.map(|it| (it.start..it.end, &corpus.types[usize::from(it.kind)]));
        format!("{:?} {:?}", Vec::from_iter(sentence.words().map(str::trim)), Vec::from_iter(named))
    });
    each.collect()
}

/// Reads, checks and writes a corpus. What was read survives a format that can hold anything.
pub fn corpus(bytes: &[u8]) -> bool {
    let Ok(corpus) = Corpus::read(&[Source::new(file("corpus", bytes))]) else { return false };
    for sentence in &corpus.sentences {
        assert_eq!(sentence.words().count(), sentence.len());
        assert!(sentence.spans().iter().all(|span| usize::from(span.kind) < corpus.types.len()));
    }
    _ = (corpus.misspelt_types(), corpus.duplicates(), corpus.stats(0..corpus.sentences.len()));
    let [.., tokens] = TARGETS.map(|target| corpus.write(target, corpus.scheme));
    if let Ok(written) = tokens {
        let source = Source::new(file("corpus", &written[0]));
        let again = Corpus::read(&[Source { scheme: Some(corpus.scheme), ..source }]).unwrap();
        assert_eq!(content(&again), content(&corpus));
    }
    true
}

/// Builds a model with `bytes` as its templates, its word list or its rules, whichever they
/// resemble, and uses it.
pub fn rules(bytes: &[u8]) -> bool {
    let (path, text) = (file("input", bytes), String::from_utf8_lossy(bytes));
    let mut recipe = Recipe::default();
    (recipe.training.iterations, recipe.training.threads) = (Some(1), Some(1));
    let corpus = || vec![Source::new(file("corpus", "Ada N B-PER\nto P O\nBari N B-LOC\n"))];
    if text.lines().any(|line| line.starts_with(['U', 'B']) && line.contains('%')) {
        (recipe.corpus, recipe.template) = (corpus(), Some(path));
    } else if !text.contains(':') {
        let list = LexiconSource::new("list", path);
        recipe.lexicon = vec![LexiconSource { action: Some(Action::Entity), ..list }];
    } else if text.contains("lexicon") && (text.contains("\"/") || text.contains("..")) {
        // A rule file may name others, and the fuzzer is to stay in its folder.
        return false;
    } else {
        file("towns.txt", "Bari\tPuglia\nSan Marco\n");
        recipe.corpus = if text.contains("feature") { corpus() } else { Vec::new() };
        recipe.rules = vec![path];
    }
    build(&recipe, &|_| {}).map(|built| check_model(&Model::open(&built.model).unwrap())).is_ok()
}

/// Imports a CRF++ model, whole or within a budget, and uses it.
pub fn import(bytes: &[u8]) -> bool {
    let max_size = (bytes.len() % 2 == 1).then(|| "1KiB".parse().unwrap());
    let options = ImportOptions { max_size, ..ImportOptions::default() };
    let imported = interop::import(&file("model", bytes), &options);
    imported.map(|imported| check_model(&Model::open(&imported.model).unwrap())).is_ok()
}
