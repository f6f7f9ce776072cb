//! A corpus as the model will see it: split by the runtime's tokenizer, with numbered labels.

use std::ops::Range;

use crate::crf::{Label, Role};
use crate::fsm::Rules;
use crate::host::corpus::{Corpus, Scheme, Sentence, Span};
use crate::host::labels::{LabelSet, WORD_BEGAN, WORD_GOES_ON};
use crate::host::prelude::*;
use crate::host::rules::trace::{self, Trace};
use crate::text::{Settings, pieces};

/// The labels that the CRF works with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Labelling {
    /// The corpus's own, of which any may follow any.
    AsWritten,
    In(Scheme),
    /// BIOES, and an outside label for each place in one of the corpus's words. A model that learns
    /// where words end seldom ends an entity inside one, though its text shows no spaces.
    WithWordEdges,
}

pub(super) struct Examples<'c> {
    /// Every distinct cell.
    pub values: IndexSet<&'c str>,
    /// For each column, each token's number in `values`.
    pub columns: Vec<Vec<u32>>,
    pub sentences: Vec<Range<usize>>,
    pub sentence_weights: Vec<f32>,
    /// Each token's label.
    pub gold: Vec<u8>,
    pub labels: LabelSet,
    /// Each token's part in a feature rule's hit, if there are rules.
    pub hits: Vec<u32>,
}

impl<'c> Examples<'c> {
    pub fn new(
        corpus: &'c Corpus,
        text: &Settings,
        columns: usize,
        labelling: Labelling,
    ) -> Result<Self> {
        let scheme = match labelling {
            Labelling::AsWritten => None,
            Labelling::In(scheme) => Some(scheme),
            Labelling::WithWordEdges => Some(Scheme::Bioes),
        };
        let (mut values, mut sentences) = (IndexSet::default(), Vec::new());
        let (mut cells, mut labels) = (vec![Vec::new(); columns], Vec::<Label>::new());
        let mut sentence_weights = Vec::new();
        for sentence in &corpus.sentences {
            let start = labels.len();
            let mut push =
                |column: usize, cell| cells[column].push(values.insert_full(cell).0 as u32);
            let (spans, len) = if text.keep_tokens() {
                let numbered = (0..sentence.columns()).cycle().zip(sentence.cells());
                numbered
                    .filter(|(column, _)| *column < columns)
                    .for_each(|(column, cell)| push(column, cell));
                (sentence.spans(), sentence.len())
            } else {
                split(sentence, text, |piece| push(0, piece))
            };
            labels
                .extend(scheme.map_or_else(|| sentence.labels.clone(), |s| s.encode(&spans, len)));
            if labelling == Labelling::WithWordEdges {
                mark_word_edges(sentence, text, &mut labels[start..]);
            }
            sentences.extend((len > 0).then_some(start..labels.len()));
            sentence_weights.extend((len > 0).then_some(sentence.weight.0));
        }
        if sentences.is_empty() {
            return Err(Error::new("the corpus has no token that can be seen"));
        }
        let spelling = scheme.unwrap_or(corpus.scheme);
        let set = LabelSet::new(labels.iter().copied(), &corpus.types, spelling, scheme.is_some())?;
        let gold = labels.iter().map(|&label| set.number(label).unwrap_or(0) as u8).collect();
        Ok(Self {
            values,
            columns: cells,
            sentences,
            sentence_weights,
            gold,
            labels: set,
            hits: Vec::new(),
        })
    }

    pub fn find_hits(&mut self, corpus: &Corpus, rules: &Rules, text: &Settings) {
        for sentence in &corpus.sentences {
            let trace = Trace::new(rules, text, &trace::split(sentence.words(), text));
            self.hits.extend(trace.slots.iter().map(|slot| u32::from(slot.feature.0)));
        }
    }
}

/// Gives each piece of each word to `push`. Returns the entities in pieces, and how many there are.
fn split<'c>(
    sentence: &'c Sentence,
    text: &Settings,
    mut push: impl FnMut(&'c str),
) -> (Vec<Span>, usize) {
    let (mut starts, mut count) = (vec![0], 0);
    for word in sentence.words() {
        for piece in pieces(word.as_bytes(), 0, text.elision()) {
            push(&word[piece.start..piece.start + piece.len]);
            count += 1;
        }
        starts.push(count);
    }
    let moved = |span: Span| Span { start: starts[span.start], end: starts[span.end], ..span };
    (sentence.spans().into_iter().map(moved).filter(|span| span.start < span.end).collect(), count)
}

fn mark_word_edges(sentence: &Sentence, text: &Settings, labels: &mut [Label]) {
    let places = sentence.words().flat_map(|word| {
        let len = pieces(word.as_bytes(), 0, text.elision()).count();
        (0..len)
            .map(move |at| u8::from(at > 0) * WORD_BEGAN + u8::from(at + 1 < len) * WORD_GOES_ON)
    });
    for (label, place) in labels.iter_mut().zip(places).filter(|(label, _)| label.is_outside()) {
        *label = Label::new(Role::Outside, place);
    }
}
