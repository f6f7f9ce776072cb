//! Forward-backward over one sentence.
//!
//! Scores are exponentiated once, and each token's forward row is rescaled to sum to one, which
//! keeps logarithms out of the inner loops. Those loops use no closures that the compiler might
//! leave out of line, where they would lose the vector instructions chosen at run time.

mod slopes;

pub(super) use slopes::Gradient;

use super::problem::{Problem, Run, Uses};
use crate::host::lanes::{Lanes, WIDTH, add_scaled, flat, flat_mut, larger, multiply, sum_rows};
use crate::host::prelude::*;

/// How a sentence is scored while it is being trained on.
#[derive(Clone, Copy)]
pub(super) struct Handicap {
    /// Multiplies the tokens' scores, to make up for features that were dropped.
    pub scale: f32,
    /// Is added to the score of every wrong label.
    pub margin: f32,
    /// Is added, as well, to the score of the outside label where that is wrong.
    pub miss_cost: f32,
}

impl Handicap {
    pub const NONE: Handicap = Handicap { scale: 1.0, margin: 0.0, miss_cost: 0.0 };
}

pub(super) struct Lattice<'p> {
    problem: &'p Problem,
    labels: usize,
    row: usize,
    outside: Option<usize>,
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
            outside: problem.labels.labels.iter().position(|label| label.is_outside()),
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
            sum_rows(weights, uses.of(token, Run::Dense).map(|place| (1.0, place)), scores);
            for place in uses.of(token, Run::Sparse) {
                flat_mut(scores)[self.problem.cell(place)] += flat(weights)[place];
            }
            flat_mut(scores)[usize::from(gold[token])] -= handicap.margin / handicap.scale;
            if let Some(outside) = self.outside.filter(|&it| it != usize::from(gold[token])) {
                flat_mut(scores)[outside] += handicap.miss_cost / handicap.scale;
            }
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
}
