//! Collects what the readers find, and what they find wrong.

use std::fmt::Display;
use std::path::Path;

use super::labels::Labels;
use super::strays::Strays;
use crate::crf::Label;
use crate::host::corpus::{Corpus, Sentence, Source};
use crate::host::prelude::*;
use crate::text::{Class, class_of, pieces};

/// A file of more rows than this, with nothing to part them, is not meant as one sentence.
const MAX_UNBROKEN_ROWS: usize = 200;

pub(super) struct Builder<'s> {
    pub source: &'s Source,
    /// What could not be read.
    pub errors: Vec<Error>,
    pub strays: Strays,
    pub labels: Labels,
    corpus: Corpus,
    in_sentence: bool,
    document: usize,
    /// The file shows no ends of sentences, so its marks must. If so, whether one came last.
    after_mark: Option<bool>,
}

impl<'s> Builder<'s> {
    pub fn new(source: &'s Source) -> Self {
        Self {
            source,
            errors: Vec::new(),
            strays: Strays::default(),
            labels: Labels::default(),
            corpus: Corpus::default(),
            in_sentence: false,
            document: 0,
            after_mark: None,
        }
    }

    pub fn start_file(&mut self, path: &Path, group: &Path) {
        self.start_document();
        self.after_mark = None;
        self.corpus.files.push(path.to_owned());
        self.corpus.groups.push(group.to_owned());
    }

    pub fn start_document(&mut self) {
        self.end_sentence();
        self.document = self.corpus.sentences.last().map_or(0, |last| last.document + 1);
    }

    pub fn end_sentence(&mut self) {
        self.in_sentence = false;
    }

    /// Learns that nothing in this file of so many `rows` ends a sentence.
    pub fn expect_no_breaks(&mut self, rows: usize) {
        if rows > MAX_UNBROKEN_ROWS {
            self.after_mark = Some(false);
            self.repair(
                1,
                "no blank line or column parts the sentences, so each full stop ends one",
            );
        }
    }

    pub fn drop_title(&mut self, line: usize) {
        self.repair(
            line,
            "this row stands above the header or the labels, so it is taken for a title",
        );
    }

    /// A problem on `line` of the file that is being read.
    pub fn problem(&self, line: usize, cause: impl Display) -> Error {
        Error::at(line, cause).in_file(&self.corpus.files[self.corpus.files.len() - 1])
    }

    /// Notes something that cannot be read, so that reading can go on and find the rest.
    pub fn refuse(&mut self, line: usize, cause: impl Display) {
        self.errors.push(self.problem(line, cause));
    }

    /// Notes something that is not taken as it was written.
    pub fn repair(&mut self, line: usize, cause: impl Display) {
        self.corpus.repairs.push(self.problem(line, cause));
    }

    /// Adds a token, given as its word and any other columns.
    pub fn push(&mut self, line: usize, cells: &[&str], label: &str) {
        let file = self.corpus.files.len() - 1;
        if let Some(after_mark) = &mut self.after_mark {
            let is_mark = cells[0].chars().all(|c| class_of(c.into()) == Class::Stop);
            // One inside an entity, as in `St . Louis`, ends nothing.
            let ends = is_mark && self.labels.may_end_sentence(label);
            self.in_sentence &= !std::mem::replace(after_mark, ends) || is_mark;
        }
        if !std::mem::replace(&mut self.in_sentence, true) {
            self.corpus.sentences.push(Sentence::starting_at(file, line, self.document));
        }
        if let Some(sentence) = self.corpus.sentences.last_mut() {
            cells.iter().for_each(|cell| sentence.push_cell(cell));
            sentence.labels.push(Label::OUTSIDE);
        }
        self.labels.push(label, line);
        if pieces(cells[0].as_bytes(), 0, false).next().is_none() {
            self.repair(line, "this token is empty or invisible, so a model sees nothing of it");
        }
    }

    /// Records that no space stood before the last token.
    pub fn attach(&mut self) {
        if let Some(sentence) = self.corpus.sentences.last_mut() {
            sentence.attach_last();
        }
    }

    /// Adds a whole sentence whose words and labels come apart.
    pub fn push_sentence(&mut self, line: usize, words: &[&str], labels: &[&str]) {
        if words.len() != labels.len() {
            return self
                .refuse(line, format!("{} labels for {} tokens", labels.len(), words.len()));
        }
        words.iter().zip(labels).for_each(|(word, label)| self.push(line, &[word], label));
        self.end_sentence();
    }

    pub fn finish(mut self) -> Result<(Corpus, Vec<Error>)> {
        if self.corpus.sentences.is_empty() && self.errors.is_empty() {
            return Err(Error::new("the corpus is empty"));
        }
        self.strays.report(self.source.misaligned, &mut self.corpus.repairs, &mut self.errors);
        self.labels.resolve(self.source, &mut self.corpus, &mut self.errors)?;
        self.corpus.repairs.sort();
        self.errors.sort();
        Ok((self.corpus, self.errors))
    }
}
