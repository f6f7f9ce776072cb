//! Precision, recall and F1.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::host::prelude::*;

/// How many entities, or tokens, there are, were found, and were found rightly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// In the corpus.
    pub gold: usize,
    /// Predicted.
    pub found: usize,
    /// Predicted rightly.
    pub correct: usize,
}

/// Scores in percent. Where nothing was there to find or nothing was found, they are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Measures {
    /// The share of found entities that are right.
    pub precision: f64,
    /// The share of gold entities that were found.
    pub recall: f64,
    /// Their harmonic mean.
    pub f1: f64,
}

impl Measures {
    /// The mean of each measure.
    pub fn mean(all: impl Iterator<Item = Measures> + Clone) -> Measures {
        let mean = |measure: fn(Measures) -> f64| {
            all.clone().fold(0.0, |sum, one| sum + measure(one)) / all.clone().count().max(1) as f64
        };
        Measures {
            precision: mean(|m| m.precision),
            recall: mean(|m| m.recall),
            f1: mean(|m| m.f1),
        }
    }
}

impl Counts {
    pub(super) fn add_found(&mut self, correct: bool) {
        self.found += 1;
        self.correct += usize::from(correct);
    }

    /// Precision, recall and F1.
    pub fn measures(&self) -> Measures {
        let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole.max(1) as f64;
        Measures {
            precision: percent(self.correct, self.found),
            recall: percent(self.correct, self.gold),
            f1: percent(2 * self.correct, self.found + self.gold),
        }
    }
}

/// Counts by entity type.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scores {
    /// Every type that occurs or was predicted.
    pub types: BTreeMap<String, Counts>,
}

impl Scores {
    pub(super) fn new(names: &[String], counts: Vec<Counts>) -> Self {
        let occurring = names.iter().cloned().zip(counts).filter(|(_, c)| c.gold + c.found > 0);
        Self { types: occurring.collect() }
    }

    /// All types counted together.
    pub fn total(&self) -> Counts {
        self.types.values().fold(Counts::default(), |sum, counts| Counts {
            gold: sum.gold + counts.gold,
            found: sum.found + counts.found,
            correct: sum.correct + counts.correct,
        })
    }

    /// The measures of all types counted together.
    pub fn micro(&self) -> Measures {
        self.total().measures()
    }

    /// The mean of each type's measures.
    pub fn macro_mean(&self) -> Measures {
        Measures::mean(self.types.values().map(Counts::measures))
    }
}
