//! Corpora with sentences in `seq.in` and their labels in `seq.out`.

use std::path::{Path, PathBuf};

use super::builder::Builder;
use crate::host::prelude::*;
use crate::host::{Encoding, read_text};

/// The two files, if `path` is one of them or their folder.
pub(super) fn find(path: &Path) -> Option<[PathBuf; 2]> {
    let names = ["seq.in", "seq.out"];
    let folder = if names.iter().any(|name| path.ends_with(name)) { path.parent()? } else { path };
    let files = names.map(|name| folder.join(name));
    files.iter().any(|file| file.is_file()).then_some(files)
}

pub(super) fn read(
    [words, labels]: &[PathBuf; 2],
    encoding: Encoding,
    builder: &mut Builder,
) -> Result<()> {
    let (word_text, label_text) = (read_text(words, encoding)?, read_text(labels, encoding)?);
    builder.start_file(labels);
    let (mut word_lines, mut label_lines) = (word_text.lines(), label_text.lines());
    for number in 1.. {
        let lines = [word_lines.next(), label_lines.next()];
        if lines == [None, None] {
            break;
        }
        let [tokens, tags] =
            lines.map(|line| Vec::from_iter(line.unwrap_or("").split_whitespace()));
        if tokens.len() != tags.len() {
            let cause = format!("{} labels for the {} tokens in seq.in", tags.len(), tokens.len());
            return Err(Error::at(number, cause).in_file(labels));
        }
        tokens.into_iter().zip(tags).for_each(|(token, tag)| builder.push(number, [token], tag));
        builder.end_sentence();
    }
    Ok(())
}
