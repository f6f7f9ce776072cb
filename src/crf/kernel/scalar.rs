//! The kernel in plain Rust, for every processor.

use super::{Arrival, Grid, Kernel, Predecessor};
use crate::crf::score::{Number, Score};

#[derive(Clone, Copy)]
pub(crate) struct Scalar;

impl<S: Score> Kernel<S> for Scalar {
    const VECTOR: bool = false;
    const SHORT_ROWS: bool = false;

    #[inline(always)]
    fn add(self, grid: Grid, mut sums: &mut [impl Number], terms: &[impl Number]) -> Option<()> {
        let mut at = 0;
        while !sums.is_empty() {
            let row;
            (row, sums) = sums.split_at_mut_checked(grid.stride)?;
            for (sum, &term) in row.iter_mut().zip(terms.get(at..at + grid.labels)?) {
                sum.add(term);
            }
            at += grid.labels;
        }
        Some(())
    }

    #[inline(always)]
    fn slide(
        self,
        grid: Grid,
        window: &mut [S],
        fresh: &[S::Stored],
        terms: Option<&[S]>,
    ) -> Option<()> {
        // Column by column, which the compiler cannot turn into memmove: a small C library's
        // moves one byte at a time.
        const WIDTH: usize = 4;
        let (cells, _) = window.as_chunks_mut::<WIDTH>();
        let (fresh, _) = fresh.as_chunks::<WIDTH>();
        let step = (grid.stride / WIDTH).max(1);
        for (column, fresh) in fresh.iter().enumerate().take(grid.labels.div_ceil(WIDTH)) {
            let mut carried = fresh.map(|score| S::wrap(score.get()));
            let mut at = (cells.len() + column).wrapping_sub(step);
            while let Some(cell) = cells.get_mut(at) {
                carried = core::mem::replace(cell, carried);
                at = at.wrapping_sub(step);
            }
        }
        terms.map_or(Some(()), |terms| Kernel::<S>::add(self, grid, window, terms))
    }

    #[inline(always)]
    fn relax<'a>(
        self,
        from: impl Iterator<Item = Predecessor<'a, S>> + Clone,
        to: Arrival<S>,
    ) -> Option<i32> {
        let (scores, back) = (to.scores.get_mut(..to.labels)?, to.back.get_mut(..to.labels)?);
        let mut first = true;
        for (label, score, transitions) in from {
            for ((best, back), weight) in scores.iter_mut().zip(&mut *back).zip(transitions) {
                let sum = (score.get() + weight.get()).max(S::DEAD);
                if first || sum > best.get() {
                    (*best, *back) = (S::wrap(sum), label);
                }
            }
            first = false;
        }
        let mut top = S::UNREACHED;
        for (score, emission) in scores.iter_mut().zip(to.emissions) {
            let arrived = arrive::<S>(score.get(), emission.get(), to.top);
            *score = S::wrap(arrived);
            top = top.max(arrived);
        }
        Some(top)
    }
}

/// A label's new score, from the best sum that leads to it.
#[inline(always)]
pub(in crate::crf) fn arrive<S: Score>(best: i32, emission: i32, top: i32) -> i32 {
    if best > S::DEAD { best + emission - top } else { S::UNREACHED }
}
