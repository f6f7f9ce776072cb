//! The gradient of a sentence's loss, from the marginals that forward-backward left.

use super::Lattice;
use crate::crf::Label;
use crate::host::lanes::{Lanes, add_scaled, flat, flat_mut, multiply};
use crate::host::prelude::*;
use crate::host::train::problem::{Problem, Run, Uses};

/// Takes the parts of a gradient.
pub(crate) trait Gradient {
    /// `slopes` are those of the vectors from each `dense` place on. Each `sparse` place comes with
    /// the cell of `slopes` that is its own.
    fn add(
        &mut self,
        slopes: &[Lanes],
        dense: impl Iterator<Item = usize>,
        sparse: impl Iterator<Item = (usize, usize)>,
    );
}

impl Lattice<'_> {
    /// From now on, what a feature learns about a label also counts for those akin to it.
    pub fn share_slopes(&mut self, share: impl Fn(Label, Label) -> f32) {
        let labels = &self.problem.labels.labels;
        self.kinship = vec![Lanes::ZERO; self.labels * self.row];
        for (row, &label) in self.kinship.chunks_mut(self.row).zip(labels) {
            flat_mut(row)
                .iter_mut()
                .zip(labels)
                .for_each(|(cell, &other)| *cell = share(label, other));
        }
    }

    /// Gives `gradient` the slopes of the sentence last run, but for the plain transitions, which
    /// wait for [`Lattice::flush`]. Tokens whose gold label is `sure` or likelier are passed over.
    #[inline(always)]
    pub fn differentiate(
        &mut self,
        uses: Uses,
        gold: &[u8],
        sure: f32,
        gradient: &mut impl Gradient,
    ) {
        // slope = marginal - 1 for the gold label or pair, and marginal for every other
        let (row, mut unsure_before) = (self.row, false);
        for (token, &label) in gold.iter().enumerate() {
            let slopes = &mut self.marginals[token * row..(token + 1) * row];
            let unsure = flat(slopes)[usize::from(label)] < sure;
            if unsure {
                flat_mut(slopes)[usize::from(label)] -= 1.0;
                if !self.kinship.is_empty() {
                    let shared = &mut self.scratch[..row];
                    multiply(&flat(slopes)[..self.labels], &self.kinship, shared);
                    slopes.copy_from_slice(shared);
                }
                spread(self.problem, uses, token, [Run::Dense, Run::Sparse], slopes, gradient);
            }
            if token > 0 && (unsure || unsure_before) {
                self.differentiate_step(uses, gold, token, gradient);
            }
            unsure_before = unsure;
        }
    }

    #[inline(always)]
    fn differentiate_step(
        &mut self,
        uses: Uses,
        gold: &[u8],
        token: usize,
        gradient: &mut impl Gradient,
    ) {
        // marginal[from][to] = forward[t-1][from] * step[from][to] * (what the backward pass left in emissions)
        let (row, cell, has_pairs) =
            (self.row, self.gold_cell(gold, token), self.problem.has_pairs);
        let (before, after) =
            (&self.forward[(token - 1) * row..], &self.emissions[token * row..][..row]);
        for (sums, &before) in self.pair_sums.chunks_exact_mut(row).zip(flat(before)) {
            add_scaled(sums, before, after);
        }
        flat_mut(&mut self.pair_counts)[cell] += 1.0;
        if has_pairs {
            self.give_pairs(self.steps_at(token), gradient);
            spread(
                self.problem,
                uses,
                token,
                [Run::DensePairs, Run::SparsePairs],
                &self.scratch,
                gradient,
            );
        }
    }

    /// Gives `gradient` the slopes of the plain transitions since the last flush.
    #[inline(always)]
    pub fn flush(&mut self, gradient: &mut impl Gradient) {
        if !self.problem.has_pairs {
            self.give_pairs(0, gradient);
        }
    }

    /// Leaves the slopes in `scratch`.
    #[inline(always)]
    fn give_pairs(&mut self, steps_at: usize, gradient: &mut impl Gradient) {
        let waiting = self.pair_sums.iter_mut().zip(&mut self.pair_counts);
        for ((slope, (sum, count)), &step) in
            self.scratch.iter_mut().zip(waiting).zip(&self.steps[steps_at..])
        {
            *slope = std::mem::take(sum) * step - std::mem::take(count);
        }
        gradient.add(&self.scratch, self.problem.transitions.into_iter(), std::iter::empty());
    }
}

#[inline(always)]
fn spread(
    problem: &Problem,
    uses: Uses,
    token: usize,
    [dense, sparse]: [Run; 2],
    slopes: &[Lanes],
    gradient: &mut impl Gradient,
) {
    let sparse = uses.of(token, sparse).map(|place| (place, problem.cell(place)));
    gradient.add(slopes, uses.of(token, dense), sparse);
}
