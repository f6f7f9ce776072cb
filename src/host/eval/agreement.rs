//! How far two labellings of the same tokens agree, beyond what chance would give.

use serde::Serialize;

use crate::host::prelude::*;

/// Agreement on the types of tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Agreement {
    /// The tokens that were compared.
    pub tokens: usize,
    /// The percentage that got the same type from both.
    pub observed: f64,
    /// Cohen's kappa. There is none if both gave every token one and the same type.
    pub kappa: Option<f64>,
}

impl Agreement {
    /// The agreement in a [confusion matrix](super::Comparison::confusion).
    pub fn of(confusion: &[Vec<usize>]) -> Self {
        let rows = Vec::from_iter(confusion.iter().map(|row| row.iter().sum::<usize>()));
        let tokens = rows.iter().sum::<usize>();
        let share = |count: usize| count as f64 / tokens.max(1) as f64;
        // kappa = (observed - chance) / (1 - chance), with chance = sum over k of row_k * column_k
        let observed = share((0..rows.len()).map(|kind| confusion[kind][kind]).sum());
        let column = |kind: usize| confusion.iter().map(|row| row[kind]).sum();
        let chance: f64 = (0..rows.len()).map(|kind| share(rows[kind]) * share(column(kind))).sum();
        let kappa = (tokens > 0 && chance < 1.0).then(|| (observed - chance) / (1.0 - chance));
        Self { tokens, observed: 100.0 * observed, kappa }
    }

    /// The same, without the many tokens that both left outside any entity.
    pub fn within_entities(confusion: &[Vec<usize>]) -> Self {
        let mut confusion = confusion.to_vec();
        if let Some(both_outside) = confusion.last_mut().and_then(|row| row.last_mut()) {
            *both_outside = 0;
        }
        Self::of(&confusion)
    }
}
