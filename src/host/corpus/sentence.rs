//! One labelled sentence.

use std::ops::Range;

use crate::crf::Label;
use crate::host::prelude::*;

/// An entity in a sentence, in tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// Its first token.
    pub start: usize,
    /// One past its last.
    pub end: usize,
    /// The number of its type.
    pub kind: u8,
}

/// How many times over a sentence counts in training. It is never NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Importance(pub f32);

impl Eq for Importance {}

impl Default for Importance {
    fn default() -> Self {
        Self(1.0)
    }
}

/// Tokens, each with one or more columns and a label.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence {
    /// All cells, token after token, and where each ends.
    text: String,
    ends: Vec<u32>,
    /// The tokens that have no space before them, in order.
    attached: Vec<u32>,
    pub(crate) labels: Vec<Label>,
    pub(crate) weight: Importance,
    /// Which of [`Corpus::files`](super::Corpus::files) it is in.
    pub file: usize,
    /// The line it starts on.
    pub line: usize,
    /// Sentences of one document share this number.
    pub document: usize,
}

impl Sentence {
    pub(super) fn starting_at(file: usize, line: usize, document: usize) -> Self {
        Self { file, line, document, ..Self::default() }
    }

    /// A sentence from the same place, with other `words`, one for each of `labels`.
    pub(crate) fn reworded(&self, words: &[impl AsRef<str>], labels: Vec<Label>) -> Self {
        let place = Self::starting_at(self.file, self.line, self.document);
        let mut sentence = Self { labels, weight: self.weight, ..place };
        words.iter().for_each(|word| sentence.push_cell(word.as_ref()));
        sentence
    }

    pub(super) fn push_cell(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len() as u32);
    }

    pub(super) fn attach_last(&mut self) {
        self.attached.extend((self.len() > 1).then(|| self.len() as u32 - 1));
    }

    pub(super) fn keep_words_only(&mut self) {
        let mut words = Sentence::default();
        self.words().for_each(|word| words.push_cell(word));
        (self.text, self.ends) = (words.text, words.ends);
    }

    /// Its words with a space between them, except where the corpus showed none, and the bytes of
    /// each.
    pub fn text(&self) -> (String, Vec<Range<usize>>) {
        let (mut text, mut tokens) = (String::new(), Vec::new());
        for (number, word) in (0..).zip(self.words()) {
            if number > 0 && self.attached.binary_search(&number).is_err() {
                text.push(' ');
            }
            tokens.push(text.len()..text.len() + word.len());
            text.push_str(word);
        }
        (text, tokens)
    }

    /// How many runs of tokens with no space between them it has.
    pub(super) fn spaced_words(&self) -> usize {
        self.len() - self.attached.len()
    }

    /// How many tokens it has.
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    /// How many columns each token has, not counting its label.
    pub fn columns(&self) -> usize {
        self.ends.len() / self.len().max(1)
    }

    /// Each token's columns in turn, the word first.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.text[start as usize..end as usize])
    }

    /// Each token's first column.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.cells().step_by(self.columns().max(1))
    }

    /// Its entities. A label that continues nothing starts one, as in conlleval.
    pub fn spans(&self) -> Vec<Span> {
        spans_of(&self.labels)
    }
}

pub(crate) fn spans_of(labels: &[Label]) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for (token, label) in labels.iter().enumerate().filter(|(_, label)| !label.is_outside()) {
        match spans.last_mut() {
            Some(span) if label.continues(labels[token - 1]) => span.end = token + 1,
            _ => spans.push(Span { start: token, end: token + 1, kind: label.kind }),
        }
    }
    spans
}
