//! The kernel for 32-bit scores. Its loops cover whole vectors, so the compiler can do the rest.

use core::hint::select_unpredictable;

use super::instructions::Instructions;
use super::native::Native;
use super::{Arrival, Grid, Job, Kernel, Predecessor, Shortcuts, arrive};
use crate::crf::score::{LANES, Number, Score};
use crate::wire::I32;

#[derive(Clone, Copy)]
struct Wide(Native);

impl Native {
    pub(super) fn run_wide<J: Job<i32>>(self, job: J) -> J::Output {
        apart!(self, job.run(Wide(self)))
    }
}

#[inline(always)]
fn load<T: Number>(numbers: &[T], at: usize) -> Option<[i32; LANES]> {
    let mut lanes = [0; LANES];
    let numbers: &[T; LANES] = numbers.get(at..)?.first_chunk()?;
    lanes.iter_mut().zip(numbers).for_each(|(lane, number)| *lane = number.get());
    Some(lanes)
}

/// A row's last vector runs into the next row's terms.
#[inline(always)]
fn add_rows(sums: &mut [i32], vectors: usize, terms: &[impl Number], labels: usize) -> Option<()> {
    for (row, sums) in sums.as_chunks_mut::<LANES>().0.chunks_exact_mut(vectors.max(1)).enumerate()
    {
        let (terms, _) = terms.get(row * labels..)?.get(..vectors * LANES)?.as_chunks::<LANES>();
        for (sums, terms) in sums.iter_mut().zip(terms) {
            sums.iter_mut().zip(load(terms, 0)?).for_each(|(sum, term)| sum.add(term));
        }
    }
    Some(())
}

/// The best way so far into each of sixteen labels, and the label that it comes from.
#[derive(Clone, Copy)]
struct Best {
    sums: [i32; LANES],
    /// As floats, which the compiler cannot narrow to bytes and then shuffle at every step.
    from: [f32; LANES],
}

impl Best {
    const NONE: Best = Best { sums: [i32::DEAD; LANES], from: [0.0; LANES] };

    /// An earlier way wins a tie.
    #[inline(always)]
    fn offer(&mut self, label: f32, score: i32, weights: [i32; LANES]) {
        for ((best, from), weight) in self.sums.iter_mut().zip(&mut self.from).zip(weights) {
            let sum = score.wrapping_add(weight);
            (*from, *best) = (select_unpredictable(sum > *best, label, *from), sum.max(*best));
        }
    }

    /// Writes the labels from `at` on, and returns their best score.
    #[inline(always)]
    fn arrive(mut self, at: usize, to: &mut Arrival<i32>) -> Option<i32> {
        // Adding this leaves a small whole number in the low bits.
        const SHIFTER: f32 = (1 << 23) as f32;
        for (best, emission) in self.sums.iter_mut().zip(load(to.emissions, at)?) {
            *best = arrive::<i32>(*best, emission, to.top);
        }
        *to.scores.get_mut(at..)?.first_chunk_mut()? = self.sums;
        let back: &mut [u8; LANES] = to.back.get_mut(at..)?.first_chunk_mut()?;
        back.iter_mut()
            .zip(self.from)
            .for_each(|(byte, from)| *byte = (from + SHIFTER).to_bits() as u8);
        Some(self.sums.iter().fold(i32::UNREACHED, |top, &score| top.max(score)))
    }
}

/// [`Kernel::relax_all`] for rows of `N` vectors, whose best ways then stay in registers.
#[inline(always)]
fn relax_all<const N: usize>(transitions: &[I32], mut to: Arrival<i32>) -> Option<i32> {
    while !to.emissions.is_empty() {
        let (mut best, mut label) = ([Best::NONE; N], 0.0);
        for (&score, row) in
            to.scores.get(..to.labels)?.iter().zip(transitions.chunks_exact(N * LANES))
        {
            for (vector, best) in best.iter_mut().enumerate() {
                best.offer(label, score, load(row, vector * LANES)?);
            }
            label += 1.0;
        }
        let mut top = i32::UNREACHED;
        for (vector, best) in best.iter().enumerate() {
            top = top.max(best.arrive(vector * LANES, &mut to)?);
        }
        let (emissions, back) = (to.emissions.get(N * LANES..)?, to.back.get_mut(to.labels..)?);
        to = Arrival { emissions, top, back, ..to };
    }
    Some(to.top)
}

impl Kernel<i32> for Wide {
    const VECTOR: bool = true;
    const SHORT_ROWS: bool = false;

    #[inline(always)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.apart(work)
    }

    #[inline(always)]
    fn prefetch<T>(self, items: &[T], at: usize) {
        self.0.prefetch(items.as_ptr().wrapping_add(at).cast());
    }

    #[inline(always)]
    fn add(self, grid: Grid, rows: usize, sums: &mut [i32], terms: &[impl Number]) -> Option<()> {
        let sums = sums.get_mut(..rows * grid.stride)?;
        match grid.stride / LANES {
            1 => add_rows(sums, 1, terms, grid.labels),
            2 => add_rows(sums, 2, terms, grid.labels),
            vectors => add_rows(sums, vectors, terms, grid.labels),
        }
    }

    #[inline(always)]
    fn relax<'a>(
        self,
        from: impl Iterator<Item = Predecessor<'a, i32>> + Clone,
        mut to: Arrival<i32>,
    ) -> Option<i32> {
        let mut top = i32::UNREACHED;
        for at in (0..to.labels).step_by(LANES) {
            let mut best = Best::NONE;
            for (label, score, transitions) in from.clone() {
                best.offer(label.into(), score, load(transitions, at)?);
            }
            top = top.max(best.arrive(at, &mut to)?);
        }
        Some(top)
    }

    #[inline(always)]
    fn relaxes_all(self, grid: Grid, _: Shortcuts) -> bool {
        grid.stride <= 2 * LANES
    }

    #[inline(always)]
    fn relax_all(self, transitions: &[I32], _: Shortcuts, to: Arrival<i32>) -> Option<i32> {
        if to.labels <= LANES {
            relax_all::<1>(transitions, to)
        } else {
            relax_all::<2>(transitions, to)
        }
    }
}
