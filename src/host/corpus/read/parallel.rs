//! Corpora with sentences in `seq.in` and their labels in `seq.out`.

use std::path::{Path, PathBuf};

use super::builder::Builder;
use crate::host::prelude::*;
use crate::host::read_text;

const WORDS: &str = "seq.in";
const LABELS: &str = "seq.out";

/// The file of words, if `path` is one of the pair.
pub(super) fn words(path: &Path) -> Option<PathBuf> {
    (path.ends_with(WORDS) || path.ends_with(LABELS)).then(|| path.with_file_name(WORDS))
}

/// The file of labels beside `path`.
pub(super) fn labels(path: &Path) -> PathBuf {
    path.with_file_name(LABELS)
}

/// Whether `path` lies beside a `seq.in`, as its labels and its intents do.
pub(super) fn is_companion(path: &Path) -> bool {
    !path.ends_with(WORDS) && path.with_file_name(WORDS).is_file()
}

pub(super) fn read(words: &str, path: &Path, builder: &mut Builder) -> Result<()> {
    let labels = read_text(&labels(path), builder.source.encoding)?;
    // An editor may have left blank lines in one file and not in the other.
    let mut files = [words, &labels]
        .map(|text| (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()));
    let [sentences, rows] = files.clone().map(Iterator::count);
    if sentences != rows {
        return Err(Error::new(format!("{rows} lines of labels for {sentences} lines in {WORDS}")));
    }
    while let [Some((_, words)), Some((number, labels))] = files.each_mut().map(Iterator::next) {
        let [words, labels] = [words, labels].map(|line| Vec::from_iter(line.split_whitespace()));
        builder.push_sentence(number, &words, &labels);
    }
    Ok(())
}
