//! The labels that a model chooses among, and which may follow which.

use super::corpus::Scheme;
use super::prelude::*;
use crate::crf::{Label, Role};

/// The most labels in a model: a back-pointer is one byte.
pub const MAX_LABELS: usize = 255;

/// The bits of an outside label's kind, where that is its place in a word of several tokens.
pub(super) const WORD_BEGAN: u8 = 1;
pub(super) const WORD_GOES_ON: u8 = 2;

#[derive(Clone, Debug)]
pub(crate) struct LabelSet {
    pub labels: Vec<Label>,
    pub types: Vec<String>,
    /// How the labels are spelled, and what is legal.
    pub scheme: Scheme,
    /// Only legal sequences are decoded.
    pub constrained: bool,
}

impl LabelSet {
    /// Unconstrained labels are in the byte order of their names, as in CRF++. Constrained ones
    /// have those that continue an entity last, as Viterbi wants them.
    pub fn new(
        used: impl IntoIterator<Item = Label>,
        types: &[String],
        scheme: Scheme,
        constrained: bool,
    ) -> Result<Self> {
        let mut labels = Vec::from_iter(IndexSet::from_iter(used));
        if constrained && scheme != Scheme::Plain && !labels.contains(&Label::OUTSIDE) {
            labels.push(Label::OUTSIDE);
        }
        if labels.len() > MAX_LABELS {
            return Err(Error::new(format!("{} labels; the limit is {MAX_LABELS}", labels.len())));
        }
        labels.sort_by_cached_key(|&label| {
            (constrained.then_some(label.role()), scheme.spell(label, types), label.kind)
        });
        Ok(Self { labels, types: types.to_vec(), scheme, constrained })
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn number(&self, label: Label) -> Option<usize> {
        self.labels.iter().position(|&known| known == label)
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.labels.iter().map(|&label| self.scheme.spell(label, &self.types))
    }

    /// How many labels, from the first, may follow more than two others.
    pub fn open_count(&self) -> usize {
        self.labels.iter().filter(|label| !self.constrained || label.role() < Role::Inside).count()
    }

    /// Whether label `to` may follow label `from`. `None` is the edge of the sentence.
    pub fn allows(&self, from: Option<usize>, to: Option<usize>) -> bool {
        let [from, to] = [from, to].map(|label| label.map_or(Label::OUTSIDE, |at| self.labels[at]));
        let must_continue =
            to.role() >= Role::Inside || (self.scheme.marks_ends() && from.stays_open());
        let has = |label: Label, place: u8| label.is_outside() && label.kind & place != 0;
        let words_agree = has(from, WORD_GOES_ON) == has(to, WORD_BEGAN);
        !self.constrained || (words_agree && (!must_continue || to.continues(from)))
    }
}

#[cfg(test)]
impl LabelSet {
    /// Every legal way to label `len` tokens.
    pub fn legal_paths(&self, len: usize) -> Vec<Vec<usize>> {
        let mut paths = vec![Vec::new()];
        for _ in 0..len {
            paths = Vec::from_iter(paths.iter().flat_map(|path: &Vec<usize>| {
                let next =
                    (0..self.len()).filter(|&to| self.allows(path.last().copied(), Some(to)));
                next.map(|to| [&path[..], &[to]].concat())
            }));
        }
        paths.retain(|path| self.allows(path.last().copied(), None));
        paths
    }
}
