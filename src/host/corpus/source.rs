//! One corpus on disk, and how to read it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::builder::Builder;
use super::{Corpus, Scheme, columns, parallel, utterances};
use crate::host::prelude::*;
use crate::host::{Encoding, read_text};

/// How a corpus is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// One token a line with its label, and a blank line between sentences.
    Columns,
    /// One sentence a line, as `turn the [hall](room) light on`.
    Utterances,
    /// A folder with sentences in seq.in and their labels in seq.out.
    Parallel,
}

/// A corpus on disk. What is not given is worked out from the file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Source {
    /// A file, or a folder.
    pub path: PathBuf,
    /// Its layout.
    pub format: Option<Format>,
    /// How its bytes are to be read.
    pub encoding: Encoding,
    /// How its labels are spelled.
    pub scheme: Option<Scheme>,
    /// The column of words, counted from 0.
    pub token_column: Option<usize>,
    /// The column of labels, counted from 0.
    pub label_column: Option<usize>,
    /// New names for entity types. `O` drops a type, and `*` stands for all that are not listed.
    pub rename: BTreeMap<String, String>,
}

impl Source {
    /// The corpus at `path`, with everything else worked out.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    pub(super) fn read(&self) -> Result<Corpus> {
        let mut corpus = self.parse().map_err(|error| error.in_file(&self.path))?;
        let names = std::mem::take(&mut corpus.types);
        let kinds = names.iter().map(|name| {
            let new = self.rename.get(name).or(self.rename.get("*")).unwrap_or(name);
            (new != "O").then(|| corpus.number_type(new)).transpose()
        });
        let kinds = kinds.collect::<Result<Vec<_>>>()?;
        corpus.relabel(&kinds);
        Ok(corpus)
    }

    fn parse(&self) -> Result<Corpus> {
        let mut builder = Builder::default();
        let format = match (self.format, parallel::find(&self.path)) {
            (None | Some(Format::Parallel), Some(files)) => {
                parallel::read(&files, self.encoding, &mut builder)?;
                Format::Parallel
            }
            (Some(Format::Parallel), None) => return Err(Error::new("no seq.in and seq.out here")),
            (format, _) => {
                let text = read_text(&self.path, self.encoding)?;
                builder.start_file(&self.path);
                let format = format.unwrap_or_else(|| detect(&text));
                match format {
                    Format::Utterances => utterances::read(&text, &mut builder)?,
                    _ => columns::read(&text, self, &mut builder)?,
                }
                format
            }
        };
        let mut corpus = builder.finish(self.scheme)?;
        corpus.utterances = format != Format::Columns;
        Ok(corpus)
    }
}

fn detect(text: &str) -> Format {
    if utterances::recognise(text) { Format::Utterances } else { Format::Columns }
}
