//! Labelled sentences, and the files that they come from.

mod builder;
mod columns;
mod parallel;
mod scheme;
mod sentence;
mod source;
pub mod table;
mod utterances;

use std::path::{Path, PathBuf};

pub use scheme::Scheme;
pub(crate) use sentence::spans_of;
pub use sentence::{Sentence, Span};
pub use source::{Format, Source};

use super::prelude::*;
use crate::crf::Label;

/// The most entity types that a corpus can have.
pub const MAX_TYPES: usize = 255;

/// Labelled sentences.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    /// In the order they were read.
    pub sentences: Vec<Sentence>,
    /// The names of the entity types, which [`Span::kind`] numbers.
    pub types: Vec<String>,
    /// How the labels were spelled.
    pub scheme: Scheme,
    /// The files that were read, which [`Sentence::file`] numbers.
    pub files: Vec<PathBuf>,
    /// Every file was in a format that has one utterance on each line.
    pub utterances: bool,
}

impl Corpus {
    /// Reads and joins some corpora.
    ///
    /// # Errors
    ///
    /// If one cannot be read, is malformed or is empty.
    pub fn read(sources: &[Source]) -> Result<Corpus> {
        let mut whole = Corpus::default();
        for source in sources {
            whole.append(source.read()?).map_err(|error| error.in_file(&source.path))?;
        }
        Ok(whole)
    }

    /// How many tokens there are.
    pub fn token_count(&self) -> usize {
        self.sentences.iter().map(Sentence::len).sum()
    }

    /// The columns that every token has, not counting its label.
    pub fn columns(&self) -> usize {
        self.sentences.iter().map(Sentence::columns).min().unwrap_or(1)
    }

    /// The file that `sentence` came from.
    pub fn file_of(&self, sentence: &Sentence) -> &Path {
        &self.files[sentence.file]
    }

    fn append(&mut self, mut other: Corpus) -> Result<()> {
        self.scheme = match (self.types.is_empty(), other.types.is_empty()) {
            (true, _) => other.scheme,
            (_, true) => self.scheme,
            _ => self.scheme.with(other.scheme)?,
        };
        self.utterances = other.utterances && (self.utterances || self.sentences.is_empty());
        let names = std::mem::take(&mut other.types);
        let kinds = names.iter().map(|name| self.number_type(name).map(Some));
        other.relabel(&kinds.collect::<Result<Vec<_>>>()?);
        let documents = self.sentences.last().map_or(0, |last| last.document + 1);
        for sentence in &mut other.sentences {
            sentence.file += self.files.len();
            sentence.document += documents;
        }
        self.sentences.append(&mut other.sentences);
        self.files.append(&mut other.files);
        Ok(())
    }

    fn number_type(&mut self, name: &str) -> Result<u8> {
        let kind = self.types.iter().position(|known| known == name).unwrap_or_else(|| {
            self.types.push(name.to_owned());
            self.types.len() - 1
        });
        if kind >= MAX_TYPES {
            let cause = format!("more than {MAX_TYPES} types; is the label in the right column?");
            return Err(Error::new(cause));
        }
        Ok(kind as u8)
    }

    /// Gives each type the number in `kinds`, or drops it.
    fn relabel(&mut self, kinds: &[Option<u8>]) {
        for sentence in &mut self.sentences {
            let (mut was, mut now) = (Label::OUTSIDE, Label::OUTSIDE);
            for label in &mut sentence.labels {
                let kind = if label.is_outside() { None } else { kinds[usize::from(label.kind)] };
                let mut new = kind.map_or(Label::OUTSIDE, |kind| Label::new(label.role(), kind));
                // Neighbours whose types are merged stay two entities.
                if new.continues(now) && !label.continues(was) {
                    new = Label::new(crate::crf::Role::Begin, new.kind);
                }
                (was, now, *label) = (*label, new, new);
            }
        }
    }
}
