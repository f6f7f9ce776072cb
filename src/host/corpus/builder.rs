//! Collects what a reader finds, and then works out what the labels mean.

use std::path::{Path, PathBuf};

use super::{Corpus, Scheme, Sentence};
use crate::crf::{Label, Role};
use crate::host::prelude::*;

struct Spelling {
    count: usize,
    /// Where it first occurs.
    file: usize,
    line: usize,
}

#[derive(Default)]
pub(super) struct Builder {
    files: Vec<PathBuf>,
    sentences: Vec<Sentence>,
    in_sentence: bool,
    document: usize,
    spellings: IndexMap<String, Spelling>,
    /// Each token's label, as a number in `spellings`.
    labels: Vec<u32>,
}

impl Builder {
    pub fn start_file(&mut self, path: &Path) {
        self.start_document();
        self.files.push(path.to_owned());
    }

    pub fn start_document(&mut self) {
        self.end_sentence();
        self.document = self.sentences.last().map_or(0, |last| last.document + 1);
    }

    pub fn end_sentence(&mut self) {
        self.in_sentence = false;
    }

    pub fn push<'a>(&mut self, line: usize, cells: impl IntoIterator<Item = &'a str>, label: &str) {
        let file = self.files.len() - 1;
        if !std::mem::replace(&mut self.in_sentence, true) {
            self.sentences.push(Sentence::starting_at(line, self.document));
        }
        if let Some(sentence) = self.sentences.last_mut() {
            cells.into_iter().for_each(|cell| sentence.push_cell(cell));
            sentence.labels.push(Label::OUTSIDE);
            sentence.file = file;
        }
        let number = self.spellings.get_index_of(label).unwrap_or_else(|| {
            self.spellings.insert_full(label.to_owned(), Spelling { count: 0, file, line }).0
        });
        self.spellings[number].count += 1;
        self.labels.push(number as u32);
    }

    /// Adds the words of `text`: as one entity of type `kind`, or outside any.
    pub fn push_text(&mut self, line: usize, text: &str, kind: Option<&str>) {
        for (index, word) in text.split_whitespace().enumerate() {
            let prefix = if index == 0 { 'B' } else { 'I' };
            let label = kind.map(|kind| format!("{prefix}-{kind}"));
            self.push(line, [word], label.as_deref().unwrap_or("O"));
        }
    }

    pub fn finish(self, scheme: Option<Scheme>) -> Result<Corpus> {
        if self.sentences.is_empty() {
            return Err(Error::new("the corpus is empty"));
        }
        let counts = self.spellings.iter().map(|(label, seen)| (label.as_str(), seen.count));
        let mut corpus = Corpus {
            scheme: scheme.unwrap_or_else(|| Scheme::detect(counts)),
            sentences: self.sentences,
            files: self.files,
            ..Corpus::default()
        };
        let meanings = self.spellings.iter().map(|(label, seen)| {
            meaning(&mut corpus, label)
                .map_err(|cause| Error::at(seen.line, cause).in_file(&corpus.files[seen.file]))
        });
        let meanings = meanings.collect::<Result<Vec<Label>>>()?;
        let labels = corpus.sentences.iter_mut().flat_map(|sentence| &mut sentence.labels);
        labels.zip(self.labels).for_each(|(label, number)| *label = meanings[number as usize]);
        if scheme.is_none() && corpus.scheme == Scheme::Iob2 && mostly_starts_inside(&corpus) {
            corpus.scheme = Scheme::Iob1;
        }
        Ok(corpus)
    }
}

fn meaning(corpus: &mut Corpus, label: &str) -> Result<Label> {
    match corpus.scheme.parse(label) {
        Some((Role::Outside, _)) => Ok(Label::OUTSIDE),
        Some((role, name)) => Ok(Label::new(role, corpus.number_type(name)?)),
        None => Err(Error::new(format!(
            "the label `{label}` has no known prefix, unlike the others; \
             for tags that are not entities, give --scheme plain"
        ))),
    }
}

fn mostly_starts_inside(corpus: &Corpus) -> bool {
    let votes = corpus.sentences.iter().flat_map(|sentence| {
        let starts = sentence.spans().into_iter().map(|span| sentence.labels[span.start].role());
        starts.map(|role| if role == Role::Inside { 1 } else { -1 })
    });
    votes.sum::<i64>() > 0
}
