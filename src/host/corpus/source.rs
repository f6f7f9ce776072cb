//! One corpus on disk, and how to read it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::Scheme;
use crate::host::Encoding;
use crate::host::prelude::*;

/// How a corpus is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// One token a line with its label, and a blank line between sentences.
    Columns,
    /// CSV or TSV from a spreadsheet, with a token or a sentence in each row.
    #[serde(alias = "tsv")]
    #[cfg_attr(feature = "cli", value(alias = "tsv"))]
    Csv,
    /// One sentence a line, as `<PERSON>Ada</PERSON> left`.
    Inline,
    /// JSON or JSON Lines: texts with character spans, or tokens and tags.
    #[serde(alias = "jsonl")]
    #[cfg_attr(feature = "cli", value(alias = "jsonl"))]
    Json,
    /// One sentence a line, as `turn the [hall](room) light on`.
    Utterances,
    /// A folder with sentences in seq.in and their labels in seq.out.
    Parallel,
}

/// What to do with a character span that starts or ends inside a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Misaligned {
    /// Refuse the corpus.
    Fail,
    /// Take in the whole token.
    Widen,
    /// Drop the span, and keep its sentence.
    Skip,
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
    /// What the labels 0, 1, 2 and so on stand for.
    pub label_names: Vec<String>,
    /// What to do with spans that cut tokens. By default a few are widened, and many are refused.
    pub misaligned: Option<Misaligned>,
    /// New names for entity types. `O` drops a type, and `*` stands for all that are not listed.
    pub rename: BTreeMap<String, String>,
    /// How many times over its sentences count in training: above 0, at most 100, and 1 by default.
    pub weight: Option<f32>,
}

impl Source {
    /// The corpus at `path`, with everything else worked out.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}
