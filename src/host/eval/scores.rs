//! Precision, recall and F1 over exact spans.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::host::corpus::Span;
use crate::host::prelude::*;

/// How many entities there are, were found, and were found rightly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// In the corpus.
    pub gold: usize,
    /// Predicted.
    pub found: usize,
    /// Predicted with the right start, end and type.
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

impl Counts {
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
    /// Adds one sentence. Each side has its spans, in order, and the names of their types.
    pub fn add(
        &mut self,
        (gold, gold_types): (&[Span], &[impl AsRef<str>]),
        (found, found_types): (&[Span], &[impl AsRef<str>]),
    ) {
        let gold_type = |span: &Span| gold_types[usize::from(span.kind)].as_ref();
        for span in gold {
            self.of_type(gold_type(span)).gold += 1;
        }
        for span in found {
            let name = found_types[usize::from(span.kind)].as_ref();
            let twin = gold.binary_search_by_key(&(span.start, span.end), |g| (g.start, g.end));
            let counts = self.of_type(name);
            counts.found += 1;
            counts.correct += usize::from(twin.is_ok_and(|at| gold_type(&gold[at]) == name));
        }
    }

    fn of_type(&mut self, name: &str) -> &mut Counts {
        self.types.entry(name.to_owned()).or_default()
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
        let mean = |measure: fn(Measures) -> f64| {
            let each = self.types.values().map(|counts| measure(counts.measures()));
            each.fold(0.0, |sum, value| sum + value) / self.types.len().max(1) as f64
        };
        Measures {
            precision: mean(|m| m.precision),
            recall: mean(|m| m.recall),
            f1: mean(|m| m.f1),
        }
    }
}
