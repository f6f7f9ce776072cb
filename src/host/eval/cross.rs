//! Cross-validation: each sentence is labelled by a model that never saw it.

use rayon::prelude::*;
use serde::Serialize;

use super::{Comparison, Mode, predict_all, type_names};
use crate::Model;
use crate::host::corpus::{Corpus, Span};
use crate::host::prelude::*;
use crate::host::{Recipe, train};

/// What is never split between folds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// Sentence n is in fold n mod k.
    #[default]
    Sentence,
    /// Document n is. Names recur within a document, so this is the better guide to new text.
    Document,
}

/// How to cut a corpus into folds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Folds {
    /// How many.
    pub count: usize,
    /// What is dealt out to them in turn.
    pub by: Unit,
    /// Each group has folds and models of its own.
    pub within_groups: bool,
}

/// The outcome of a cross-validation.
pub struct Validation<'c> {
    /// The predictions of all folds together.
    pub comparison: Comparison<'c>,
    /// Each fold's exact-span micro F1.
    pub f1: Vec<f64>,
}

impl Validation<'_> {
    /// The mean of the folds' F1, and their sample standard deviation.
    pub fn spread(&self) -> (f64, f64) {
        let count = self.f1.len() as f64;
        let mean = self.f1.iter().sum::<f64>() / count;
        (mean, (self.f1.iter().map(|f1| (f1 - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt())
    }
}

impl Folds {
    /// The sentences among `members` that each fold holds.
    fn deal(&self, corpus: &Corpus, members: &[usize]) -> Result<Vec<Vec<usize>>> {
        let document = |&number: &usize| corpus.sentences[number].document;
        let together =
            |a: &usize, b: &usize| self.by == Unit::Document && document(a) == document(b);
        let (units, count) = (Vec::from_iter(members.chunk_by(together)), self.count);
        if units.len() < count {
            let unit = if self.by == Unit::Document { "documents" } else { "sentences" };
            let found = units.len();
            return Err(Error::new(format!("{count} folds need as many {unit}, not {found}")));
        }
        let fold =
            |first| units[first..].iter().step_by(count).copied().flatten().copied().collect();
        Ok((0..count).map(fold).collect())
    }
}

/// Trains `recipe` on all of `corpus` but one fold, and labels that fold, for each fold in
/// parallel. The recipe's own corpora are not read. `progress` hears how many models there are to
/// train, as each is done.
///
/// # Errors
///
/// If there is too little to cut into that many folds, or training fails.
pub fn cross_validate<'c>(
    recipe: &Recipe,
    corpus: &'c Corpus,
    folds: Folds,
    mode: Mode,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Validation<'c>> {
    if folds.count < 2 {
        return Err(Error::new("there must be at least 2 folds"));
    }
    let whole = || vec![("the corpus".into(), (0..corpus.sentences.len()).collect())];
    let groups = if folds.within_groups { corpus.groups() } else { whole() };
    let mut jobs = Vec::new();
    for (name, members) in &groups {
        let dealt = folds.deal(corpus, members).map_err(|e| Error::new(format!("{name}: {e}")))?;
        jobs.extend(dealt.into_iter().enumerate().map(|(fold, held)| (fold, held, members)));
    }
    let outcomes: Vec<_> = train::in_thread_pool(recipe, || {
        let each = jobs.par_iter().map(|(_, held, members)| {
            label_held_out(recipe, corpus, held, members).inspect(|_| progress(jobs.len()))
        });
        Ok(each.collect())
    })?;

    let mut comparison = Comparison::new(corpus, mode);
    let mut by_fold = vec![Vec::new(); folds.count];
    for ((fold, held, _), outcome) in jobs.iter().zip(outcomes) {
        let (found, types) = outcome?;
        comparison.record(held.iter().copied().zip(found), &types)?;
        by_fold[*fold].extend(held);
    }
    let f1 = by_fold.into_iter().map(|held| comparison.levels_of(held).spans.micro().f1).collect();
    Ok(Validation { comparison, f1 })
}

/// The entities in the sentences `held`, after training on the other `members`, and their types.
fn label_held_out(
    recipe: &Recipe,
    corpus: &Corpus,
    held: &[usize],
    members: &[usize],
) -> Result<(Vec<Vec<Span>>, Vec<String>)> {
    let others = members.iter().filter(|number| held.binary_search(number).is_err());
    let built = train::train(recipe, &corpus.select(others), None, &|_| {})?;
    let model = Model::open(&built.model)?;
    let types = type_names(&model).into_iter().map(String::from).collect();
    Ok((predict_all(&model, &corpus.select(held))?, types))
}
