//! The flags of every command that reads corpora.

use std::path::PathBuf;

use nerlet::host::Encoding;
use nerlet::host::corpus::{Corpus, Format, Misaligned, Scheme, Source};

use crate::terminal::diagnose;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading corpora")]
pub struct CorpusOptions {
    /// The layout of the corpora [default: worked out from each file].
    #[arg(long, value_name = "FORMAT")]
    corpus_format: Option<Format>,
    /// The encoding of any file that is not UTF-8 or marked UTF-16, such as windows-1252.
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// How the labels are spelled [default: worked out from them].
    #[arg(long)]
    scheme: Option<Scheme>,
    /// The column of words, counted from 0 [default: the first, after any numbering].
    #[arg(long, value_name = "N")]
    token_column: Option<usize>,
    /// The column of labels, counted from 0 [default: the last that holds labels].
    #[arg(long, value_name = "N")]
    label_column: Option<usize>,
    /// What the labels 0, 1, 2 and so on stand for, such as O,B-PER,I-PER.
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    label_names: Vec<String>,
    /// What to do with character spans that cut a token [default: widen a few, refuse many].
    #[arg(long, value_name = "POLICY")]
    misaligned: Option<Misaligned>,
    /// Gives a type another name. NEW may be O, to drop it; OLD may be *, for all others.
    #[arg(long, value_name = "OLD=NEW", value_parser = name_and_value)]
    rename: Vec<(String, String)>,
}

pub fn name_and_value(argument: &str) -> Result<(String, String), &'static str> {
    match argument.split_once('=') {
        Some((name, value)) if !value.is_empty() => Ok((name.into(), value.into())),
        _ => Err("it needs an = between two names"),
    }
}

/// Reads corpora, and says what was repaired.
pub fn read(sources: &[Source]) -> anyhow::Result<Corpus> {
    let corpus = Corpus::read(sources)?;
    corpus.warnings().iter().for_each(|warning| diagnose("warning", warning));
    Ok(corpus)
}

impl CorpusOptions {
    pub fn read(&self, paths: &[PathBuf]) -> anyhow::Result<Corpus> {
        read(&self.sources(paths))
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding.unwrap_or_default()
    }

    pub fn sources(&self, paths: &[PathBuf]) -> Vec<Source> {
        Vec::from_iter(paths.iter().map(|path| Source {
            path: path.clone(),
            format: self.corpus_format,
            encoding: self.encoding(),
            scheme: self.scheme,
            token_column: self.token_column,
            label_column: self.label_column,
            label_names: self.label_names.clone(),
            misaligned: self.misaligned,
            rename: self.rename.iter().cloned().collect(),
            weight: None,
        }))
    }
}
