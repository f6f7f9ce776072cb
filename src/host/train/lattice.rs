//! Forward-backward over one sentence, and the gradient of its loss.
//!
//! Scores are exponentiated once, and each token's forward row is rescaled to sum to one, which
//! keeps logarithms out of the inner loops. Those loops use no closures that the compiler might
//! leave out of line, where they would lose the vector instructions chosen at run time.

use super::lanes::{Lanes, WIDTH, flat, flat_mut, larger};
use super::problem::{Problem, Run, Uses};
use crate::crf::Label;
use crate::host::prelude::*;

/// Takes the parts of a gradient.
pub(super) trait Gradient {
    /// `slopes` are those of the vectors from each `dense` place on. Each `sparse` place comes with
    /// the cell of `slopes` that is its own.
    fn add(
        &mut self,
        slopes: &[Lanes],
        dense: impl Iterator<Item = usize>,
        sparse: impl Iterator<Item = (usize, usize)>,
    );
}

/// How a sentence is scored while it is being trained on.
#[derive(Clone, Copy)]
pub(super) struct Handicap {
    /// Multiplies the tokens' scores, to make up for features that were dropped.
    pub scale: f32,
    /// Is added to the score of every wrong label.
    pub margin: f32,
}

pub(super) struct Lattice<'p> {
    problem: &'p Problem,
    labels: usize,
    row: usize,
    /// 1 for each transition that may be taken, then a row for the start and one for the end.
    legal: Vec<Lanes>,
    /// A row that is 1 for every label and 0 in the padding.
    real: Vec<Lanes>,
    /// For each label, how much of its slope every label takes. Empty for the true gradient.
    kinship: Vec<Lanes>,
    /// e^weight of each transition, by previous label and by next: once, or for every token.
    steps: Vec<Lanes>,
    steps_back: Vec<Lanes>,
    /// e^score of each label. The backward pass multiplies in what follows, over the scale.
    emissions: Vec<Lanes>,
    /// The backward pass turns these into marginals.
    forward: Vec<Lanes>,
    marginals: Vec<Lanes>,
    inverse_sums: Vec<f32>,
    scratch: Vec<Lanes>,
    /// For plain transitions: sums of marginals without the step itself, and gold counts.
    pair_sums: Vec<Lanes>,
    pair_counts: Vec<Lanes>,
}

impl<'p> Lattice<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        let (labels, row) = (problem.labels.len(), problem.row);
        let mask = |holds: &dyn Fn(usize) -> bool| {
            let mut lanes = vec![Lanes::ZERO; row];
            (0..labels)
                .for_each(|label| flat_mut(&mut lanes)[label] = f32::from(u8::from(holds(label))));
            lanes
        };
        let rows = (0..labels).map(Some).chain([None]);
        let mut legal =
            Vec::from_iter(rows.flat_map(|from| mask(&|to| problem.labels.allows(from, Some(to)))));
        legal.extend(mask(&|from| problem.labels.allows(Some(from), None)));
        let matrix = || vec![Lanes::ZERO; labels * row];
        Self {
            problem,
            labels,
            row,
            legal,
            real: mask(&|_| true),
            kinship: Vec::new(),
            steps: matrix(),
            steps_back: matrix(),
            emissions: Vec::new(),
            forward: Vec::new(),
            marginals: Vec::new(),
            inverse_sums: Vec::new(),
            scratch: matrix(),
            pair_sums: matrix(),
            pair_counts: matrix(),
        }
    }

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

    /// Must be called whenever the plain transitions have changed.
    #[inline(always)]
    pub fn load_transitions(&mut self, weights: &[Lanes]) {
        if !self.problem.has_pairs {
            self.plain_transitions(weights);
            self.exponentiate_steps(0);
        }
    }

    /// Computes every marginal, and returns the negative log-likelihood of `gold`.
    #[inline(always)]
    pub fn run(&mut self, weights: &[Lanes], uses: Uses, gold: &[u8], handicap: Handicap) -> f64 {
        for rows in [&mut self.emissions, &mut self.forward, &mut self.marginals] {
            rows.resize(rows.len().max(gold.len() * self.row), Lanes::ZERO);
        }
        self.inverse_sums.resize(gold.len() + 1, 0.0);
        let gold_score = self.score_tokens(weights, uses, gold, handicap)
            + self.score_steps(weights, uses, gold);
        let log_partition = self.run_forward(gold.len());
        self.run_backward(gold.len());
        log_partition - gold_score
    }

    /// Returns the score of the gold labels, each less its token's best.
    #[inline(always)]
    fn score_tokens(
        &mut self,
        weights: &[Lanes],
        uses: Uses,
        gold: &[u8],
        handicap: Handicap,
    ) -> f64 {
        let mut gold_score = 0.0;
        for (token, scores) in
            self.emissions.chunks_exact_mut(self.row).take(gold.len()).enumerate()
        {
            let rest = gather::<4>(weights, uses, token, self.row, scores);
            let rest = gather::<2>(weights, uses, token, self.row, rest);
            gather::<1>(weights, uses, token, self.row, rest);
            for place in uses.of(token, Run::Sparse) {
                flat_mut(scores)[self.problem.cell(place)] += flat(weights)[place];
            }
            flat_mut(scores)[usize::from(gold[token])] -= handicap.margin / handicap.scale;
            let mut tops = Lanes::splat(f32::MIN);
            for (score, &real) in scores.iter_mut().zip(&self.real) {
                *score = *score * Lanes::splat(handicap.scale);
                tops = tops
                    .zip(score.zip(real, |s, real| if real > 0.0 { s } else { f32::MIN }), larger);
            }
            let top = tops.fold(larger);
            gold_score += f64::from(flat(scores)[usize::from(gold[token])] - top);
            for score in scores {
                *score = (*score - Lanes::splat(top)).exp();
            }
        }
        gold_score
    }

    /// Returns the score of the gold transitions.
    #[inline(always)]
    fn score_steps(&mut self, weights: &[Lanes], uses: Uses, gold: &[u8]) -> f64 {
        let (size, mut gold_score) = (self.labels * self.row, 0.0);
        for token in 1..gold.len() {
            let cell = self.gold_cell(gold, token);
            if !self.problem.has_pairs {
                let plain = self.problem.transitions.map(|place| flat(&weights[place..])[cell]);
                gold_score += f64::from(plain.unwrap_or(0.0));
                continue;
            }
            self.plain_transitions(weights);
            for place in uses.of(token, Run::DensePairs) {
                add_scaled(&mut self.scratch, 1.0, &weights[place..]);
            }
            for place in uses.of(token, Run::SparsePairs) {
                flat_mut(&mut self.scratch)[self.problem.cell(place)] += flat(weights)[place];
            }
            gold_score += f64::from(flat(&self.scratch)[cell]);
            for matrices in [&mut self.steps, &mut self.steps_back] {
                matrices.resize(matrices.len().max((token + 1) * size), Lanes::ZERO);
            }
            self.exponentiate_steps(token * size);
        }
        gold_score
    }

    #[inline(always)]
    fn plain_transitions(&mut self, weights: &[Lanes]) {
        match self.problem.transitions {
            Some(place) => {
                self.scratch.copy_from_slice(&weights[place..place + self.labels * self.row])
            }
            None => self.scratch.fill(Lanes::ZERO),
        }
    }

    #[inline(always)]
    fn exponentiate_steps(&mut self, at: usize) {
        let steps = &mut self.steps[at..at + self.scratch.len()];
        for ((step, weight), &legal) in steps.iter_mut().zip(&self.scratch).zip(&self.legal) {
            *step = weight.exp() * legal;
        }
        let (stride, back) = (self.row * WIDTH, flat_mut(&mut self.steps_back[at..]));
        for (from, steps) in flat(steps).chunks_exact(stride).enumerate() {
            back.chunks_exact_mut(stride)
                .zip(&steps[..self.labels])
                .for_each(|(to, &step)| to[from] = step);
        }
    }

    /// Where the transitions into `token` start in `steps`.
    #[inline(always)]
    fn steps_at(&self, token: usize) -> usize {
        if self.problem.has_pairs { token * self.labels * self.row } else { 0 }
    }

    #[inline(always)]
    fn gold_cell(&self, gold: &[u8], token: usize) -> usize {
        usize::from(gold[token - 1]) * self.row * WIDTH + usize::from(gold[token])
    }

    /// Returns log Z, less each token's best score.
    #[inline(always)]
    fn run_forward(&mut self, len: usize) -> f64 {
        // forward[t][to] = emission[t][to] * (sum over from of forward[t-1][from] * step[from][to]) / sum[t]
        let (row, mut log_partition, mut product) = (self.row, 0.0, 1.0f64);
        let (start, end) = self.legal[self.labels * row..].split_at(row);
        for token in 0..=len {
            let steps = &self.steps[if token < len { self.steps_at(token) } else { 0 }..];
            let (before, now) = self.forward.split_at_mut(token * row);
            let previous = &before[before.len().saturating_sub(row)..];
            let sum = if token == len {
                previous.iter().zip(end).fold(Lanes::ZERO, |sum, (&a, &b)| sum + a * b).sum()
            } else {
                let now = &mut now[..row];
                if token == 0 {
                    now.copy_from_slice(start);
                } else {
                    multiply(&flat(previous)[..self.labels], steps, now);
                }
                let mut sums = Lanes::ZERO;
                for (now, &emission) in now.iter_mut().zip(&self.emissions[token * row..]) {
                    *now = *now * emission;
                    sums = sums + *now;
                }
                let sum = sums.sum();
                for now in now {
                    *now = *now * Lanes::splat(1.0 / sum);
                }
                sum
            };
            self.inverse_sums[token] = 1.0 / sum;
            product *= f64::from(sum);
            if !(1e-200..1e200).contains(&product) {
                log_partition += std::mem::replace(&mut product, 1.0).ln();
            }
        }
        log_partition + product.ln()
    }

    #[inline(always)]
    fn run_backward(&mut self, len: usize) {
        // backward[t-1][from] = sum over to of step[from][to] * emission[t][to] * backward[t][to] / sum[t]
        let row = self.row;
        let end = &self.legal[(self.labels + 1) * row..];
        let last = Lanes::splat(self.inverse_sums[len]);
        self.scratch.iter_mut().zip(end).for_each(|(backward, &legal)| *backward = legal * last);
        for token in (0..len).rev() {
            let steps = &self.steps_back[self.steps_at(token)..];
            let (here, backward) = (token * row..(token + 1) * row, &mut self.scratch[..row]);
            let inverse = Lanes::splat(self.inverse_sums[token]);
            for (at, &backward) in here.clone().zip(&*backward) {
                self.marginals[at] = self.forward[at] * backward;
                self.emissions[at] = self.emissions[at] * backward * inverse;
            }
            if token > 0 {
                multiply(&flat(&self.emissions[here])[..self.labels], steps, backward);
            }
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

/// Sums the token's dense features into the last `rest` of a `row` of vectors, `N` at a time in
/// registers, and returns what is left over.
#[inline(always)]
fn gather<'a, const N: usize>(
    weights: &[Lanes],
    uses: Uses,
    token: usize,
    row: usize,
    rest: &'a mut [Lanes],
) -> &'a mut [Lanes] {
    let done = row - rest.len();
    let (chunks, rest) = rest.as_chunks_mut::<N>();
    for (chunk, sums) in chunks.iter_mut().enumerate() {
        let (mut totals, weights) = ([Lanes::ZERO; N], &weights[done + chunk * N..]);
        for place in uses.of(token, Run::Dense) {
            add_scaled(&mut totals, 1.0, &weights[place..place + N]);
        }
        *sums = totals;
    }
    rest
}

#[inline(always)]
fn add_scaled(sums: &mut [Lanes], factor: f32, terms: &[Lanes]) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum = *sum + Lanes::splat(factor) * term;
    }
}

/// `product = vector * matrix`, whose rows are as long as `product`.
#[inline(always)]
fn multiply(vector: &[f32], matrix: &[Lanes], product: &mut [Lanes]) {
    /// Keeps `N` vectors of the product in registers, and returns the rest.
    #[inline(always)]
    fn part<'a, const N: usize>(
        vector: &[f32],
        matrix: &[Lanes],
        row: usize,
        rest: &'a mut [Lanes],
    ) -> &'a mut [Lanes] {
        let done = row - rest.len();
        let (chunks, rest) = rest.as_chunks_mut::<N>();
        for (chunk, sums) in chunks.iter_mut().enumerate() {
            let mut totals = [Lanes::ZERO; N];
            for (from, &factor) in vector.iter().enumerate() {
                let terms = &matrix[from * row + done + chunk * N..][..N];
                add_scaled(&mut totals, factor, terms);
            }
            *sums = totals;
        }
        rest
    }
    let row = product.len();
    let rest = part::<4>(vector, matrix, row, product);
    let rest = part::<2>(vector, matrix, row, rest);
    part::<1>(vector, matrix, row, rest);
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
