//! The negative log-likelihood of a whole corpus and its gradient, on any number of threads.
//!
//! Each slope is rounded to a multiple of 2^-23 and added to a double. Such sums are exact, so it
//! cannot matter which thread took which sentences.

use std::sync::atomic::{AtomicUsize, Ordering};

use multiversion::multiversion;
use rayon::prelude::*;

use super::lattice::{Gradient, Handicap, Lattice};
use super::problem::Problem;
use crate::host::lanes::{Lanes, WIDTH, flat, flat_mut};
use crate::host::prelude::*;

/// Sentences that a thread takes at a time.
const BATCH: usize = 32;
/// Vectors that a thread adds up at a time.
const STRETCH: usize = 2048;

/// A part of the gradient, and the same part of each worker's sums.
type Stretch<'a> = (&'a mut [Lanes], Vec<&'a mut [f64]>);

struct Sums {
    sums: Vec<f64>,
    rounded: Vec<f64>,
    /// Of the sentences that are being added.
    weight: f32,
}

impl Gradient for Sums {
    #[inline(always)]
    fn add(
        &mut self,
        slopes: &[Lanes],
        dense: impl Iterator<Item = usize>,
        sparse: impl Iterator<Item = (usize, usize)>,
    ) {
        let (sums, rounded) = (&mut self.sums[..], &mut self.rounded[..slopes.len() * WIDTH]);
        for (rounded, &slope) in rounded.iter_mut().zip(flat(slopes)) {
            *rounded = f64::from((self.weight * slope + 3.0) - 3.0);
        }
        for place in dense {
            add_all(&mut sums[place * WIDTH..][..rounded.len()], rounded);
        }
        for (place, cell) in sparse {
            sums[place] += rounded[cell];
        }
    }
}

#[inline(always)]
fn add_all(sums: &mut [f64], terms: &[f64]) {
    for (sums, terms) in
        sums.as_chunks_mut::<WIDTH>().0.iter_mut().zip(terms.as_chunks::<WIDTH>().0)
    {
        let (old, terms) = (*sums, *terms);
        *sums = std::array::from_fn(|lane| old[lane] + terms[lane]);
    }
}

pub(super) struct Likelihood<'p> {
    problem: &'p Problem,
    workers: Vec<(Lattice<'p>, Sums)>,
}

impl<'p> Likelihood<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        let threads = rayon::current_num_threads().min(problem.sentences.len().div_ceil(BATCH));
        let worker = |_| {
            (
                Lattice::new(problem),
                Sums {
                    sums: vec![0.0; problem.vectors() * WIDTH],
                    rounded: vec![0.0; problem.labels.len() * problem.row * WIDTH],
                    weight: 1.0,
                },
            )
        };
        Self { problem, workers: (0..threads).map(worker).collect() }
    }

    /// Returns the loss at `weights`, with `l2` times their squares, and writes its gradient.
    pub fn evaluate(&mut self, weights: &[Lanes], l2: f32, gradient: &mut [Lanes]) -> f64 {
        let (problem, next) = (self.problem, AtomicUsize::new(0));
        let work = |(lattice, sums): &mut (Lattice, Sums)| {
            let claim = || {
                let batch = next.fetch_add(1, Ordering::Relaxed);
                (batch * BATCH < problem.sentences.len()).then_some(batch)
            };
            lattice.load_transitions(weights);
            let run = |batch| (batch, run_batch(problem, lattice, weights, batch, sums));
            Vec::from_iter(std::iter::from_fn(claim).map(run))
        };
        let mut losses: Vec<(usize, f64)> =
            self.workers.par_iter_mut().flat_map_iter(work).collect();
        losses.sort_unstable_by_key(|(batch, _)| *batch);
        losses.iter().map(|(_, loss)| loss).sum::<f64>() + self.gather(weights, l2, gradient)
    }

    /// Moves the workers' sums into `gradient`, adds the penalty's, and returns the penalty.
    fn gather(&mut self, weights: &[Lanes], l2: f32, gradient: &mut [Lanes]) -> f64 {
        let mut stretches =
            Vec::from_iter(gradient.chunks_mut(STRETCH).map(|part| (part, Vec::new())));
        for (_, Sums { sums, .. }) in &mut self.workers {
            stretches
                .iter_mut()
                .zip(sums.chunks_mut(STRETCH * WIDTH))
                .for_each(|(s, part)| s.1.push(part));
        }
        let add_up = |((gradient, mut parts), weights): (Stretch, &[Lanes])| {
            let total = parts.swap_remove(0);
            for part in parts {
                total.iter_mut().zip(part).for_each(|(total, sum)| *total += std::mem::take(sum));
            }
            for ((slope, total), weight) in
                flat_mut(gradient).iter_mut().zip(total).zip(flat(weights))
            {
                *slope = std::mem::take(total) as f32 + 2.0 * l2 * weight;
            }
            f64::from(weights.iter().fold(Lanes::ZERO, |sum, &w| sum + w * w).sum())
        };
        let squares: Vec<f64> =
            stretches.into_par_iter().zip(weights.par_chunks(STRETCH)).map(add_up).collect();
        f64::from(l2) * squares.iter().sum::<f64>()
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn run_batch(
    problem: &Problem,
    lattice: &mut Lattice,
    weights: &[Lanes],
    batch: usize,
    sums: &mut Sums,
) -> f64 {
    let mut loss = 0.0;
    let sentences = problem.sentences.iter().zip(&problem.sentence_weights);
    for (tokens, &weight) in sentences.skip(batch * BATCH).take(BATCH) {
        if weight != sums.weight {
            lattice.flush(sums);
            sums.weight = weight;
        }
        let (uses, gold) = (problem.uses(tokens), &problem.gold[tokens.clone()]);
        loss += f64::from(weight) * lattice.run(weights, uses, gold, Handicap::NONE);
        lattice.differentiate(uses, gold, f32::INFINITY, sums);
    }
    lattice.flush(sums);
    loss
}
