//! Labelled sentences, and the files that they come from.

mod check;
mod numbering;
mod read;
mod scheme;
mod sentence;
mod source;
mod stats;
#[doc(hidden)]
pub mod table;
mod write;

use std::fmt::Display;
use std::path::{Path, PathBuf};

pub use check::Duplicates;
pub use scheme::Scheme;
pub(crate) use sentence::spans_of;
pub use sentence::{Sentence, Span};
pub use source::{Format, Misaligned, Source};
pub use stats::Stats;
pub use write::Target;

use super::prelude::*;
use crate::crf::Label;

/// The most entity types that a corpus can have.
pub const MAX_TYPES: usize = 255;
/// The longest name of a type, in bytes.
const MAX_TYPE_BYTES: usize = 255;
/// The most bytes in one file or folder.
pub const MAX_CORPUS_BYTES: u64 = 1 << 30;
/// Problems that a message lists before it counts the rest.
const LISTED_PROBLEMS: usize = 10;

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
    /// What was dropped, or not taken as it was written. Tell the user: see [`Corpus::warnings`].
    pub repairs: Vec<Error>,
    /// For each file, its folder if it was found in one, and otherwise the file itself.
    groups: Vec<PathBuf>,
}

impl Corpus {
    /// Reads and joins some corpora.
    ///
    /// # Errors
    ///
    /// If one cannot be read, is malformed or is empty.
    pub fn read(sources: &[Source]) -> Result<Corpus> {
        match Corpus::salvage(sources) {
            (corpus, errors) if errors.is_empty() => Ok(corpus),
            (_, errors) => Err(Error::new(abridge(&errors).join("\n  "))),
        }
    }

    /// All that can be read of some corpora, and everything that is wrong with the rest.
    pub fn salvage(sources: &[Source]) -> (Corpus, Vec<Error>) {
        let (mut whole, mut errors) = (Corpus::default(), Vec::new());
        for source in sources {
            let joined = read_source(source).and_then(|(corpus, more)| {
                errors.extend(more);
                whole.append(corpus)
            });
            errors.extend(joined.err().map(|error| error.in_file(&source.path)));
        }
        (whole, errors)
    }

    /// The first few repairs and types that look misspelt, and how many more there are.
    pub fn warnings(&self) -> Vec<String> {
        abridge(&[&self.repairs[..], &self.misspelt_types()].concat())
    }

    /// The numbers of the sentences in each group, by the group's name. A group is one of the
    /// files that were named, or a folder in which files were found.
    pub fn groups(&self) -> Vec<(String, Vec<usize>)> {
        let mut members = IndexMap::<&Path, Vec<usize>>::default();
        for (number, sentence) in self.sentences.iter().enumerate() {
            members.entry(&self.groups[sentence.file]).or_default().push(number);
        }
        let holds_all = |top: &&Path| members.keys().all(|at| at.starts_with(top) && at != top);
        let top = members.keys().next().and_then(|first| first.ancestors().find(holds_all));
        let name = |path: &Path| {
            top.and_then(|top| path.strip_prefix(top).ok()).unwrap_or(path).display().to_string()
        };
        members.into_iter().map(|(path, numbers)| (name(path), numbers)).collect()
    }

    /// Drops every column but the words.
    pub fn keep_words_only(&mut self) {
        self.sentences.iter_mut().for_each(Sentence::keep_words_only);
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

    /// Where `sentence` starts, as `file:line`.
    pub fn place(&self, sentence: &Sentence) -> String {
        format!("{}:{}", self.file_of(sentence).display(), sentence.line)
    }

    /// The sentences with these numbers, as a corpus of their own.
    pub(crate) fn select<'a>(&self, numbers: impl IntoIterator<Item = &'a usize>) -> Corpus {
        Corpus {
            sentences: numbers.into_iter().map(|&number| self.sentences[number].clone()).collect(),
            types: self.types.clone(),
            files: self.files.clone(),
            groups: self.groups.clone(),
            repairs: Vec::new(),
            ..*self
        }
    }

    /// A problem with `sentence`, at its file and line.
    pub fn problem(&self, sentence: &Sentence, cause: impl Display) -> Error {
        Error::at(sentence.line, cause).in_file(self.file_of(sentence))
    }

    fn append(&mut self, mut other: Corpus) -> Result<()> {
        let scheme = match (self.types.is_empty(), other.types.is_empty()) {
            (true, _) => other.scheme,
            (_, true) => self.scheme,
            _ => self.scheme.with(other.scheme)?,
        };
        self.respell(scheme);
        other.respell(scheme);
        self.utterances = other.utterances && (self.utterances || self.sentences.is_empty());
        let names = std::mem::take(&mut other.types);
        let kinds = names.iter().map(|name| number_type(&mut self.types, name).map(Some));
        other.relabel(&kinds.collect::<Result<Vec<_>>>()?);
        let documents = self.sentences.last().map_or(0, |last| last.document + 1);
        for sentence in &mut other.sentences {
            sentence.file += self.files.len();
            sentence.document += documents;
        }
        self.sentences.append(&mut other.sentences);
        self.files.append(&mut other.files);
        self.groups.append(&mut other.groups);
        self.repairs.append(&mut other.repairs);
        Ok(())
    }

    fn respell(&mut self, scheme: Scheme) {
        if std::mem::replace(&mut self.scheme, scheme) != scheme {
            for sentence in &mut self.sentences {
                sentence.labels = scheme.encode(&sentence.spans(), sentence.len());
            }
        }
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

/// All that can be read, weighted and renamed, and what is wrong with the rest.
fn read_source(source: &Source) -> Result<(Corpus, Vec<Error>)> {
    let weight = source.weight.unwrap_or(1.0);
    if !(f32::MIN_POSITIVE..=100.0).contains(&weight) {
        return Err(Error::new("the weight must be above 0 and at most 100"));
    }
    let (mut corpus, errors) = read::read(source)?;
    corpus.sentences.iter_mut().for_each(|sentence| sentence.weight.0 = weight);
    let names = std::mem::take(&mut corpus.types);
    let kinds = names.iter().map(|name| {
        let new = source.rename.get(name).or(source.rename.get("*")).unwrap_or(name);
        (new != "O").then(|| number_type(&mut corpus.types, new)).transpose()
    });
    let kinds = kinds.collect::<Result<Vec<_>>>()?;
    corpus.relabel(&kinds);
    Ok((corpus, errors))
}

/// The number of the type called `name`, which is added to `types` if it is new.
pub(crate) fn number_type(types: &mut Vec<String>, name: &str) -> Result<u8> {
    let kind = types.iter().position(|known| known == name).unwrap_or(types.len());
    if kind >= MAX_TYPES {
        let cause = format!("more than {MAX_TYPES} types; is the label in the right column?");
        return Err(Error::new(cause));
    }
    if name.len() > MAX_TYPE_BYTES || name.contains('\0') {
        return Err(Error::new(format!(
            "a type's name may have {MAX_TYPE_BYTES} bytes, none of them zero"
        )));
    }
    types.extend((kind == types.len()).then(|| name.to_owned()));
    Ok(kind as u8)
}

fn abridge(problems: &[Error]) -> Vec<String> {
    let (listed, rest) = problems.split_at(problems.len().min(LISTED_PROBLEMS));
    let more = format!("and {} more, which `nerlet corpus check` lists", rest.len());
    listed.iter().map(Error::to_string).chain((!rest.is_empty()).then_some(more)).collect()
}
