//! The kernel in plain Rust, for every processor.

use super::{Arrival, Grid, Kernel, Predecessor};
use crate::crf::score::{Number, Score};

#[derive(Clone, Copy)]
pub(crate) struct Scalar;

impl<S: Score> Kernel<S> for Scalar {
    const VECTOR: bool = false;
    const SHORT_ROWS: bool = false;

    #[inline(never)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn add(
        self,
        grid: Grid,
        rows: usize,
        mut sums: &mut [impl Number],
        mut terms: &[impl Number],
    ) -> Option<()> {
        for _ in 0..rows {
            let (row, row_terms);
            (row, sums) = sums.split_at_mut_checked(grid.stride)?;
            (row_terms, terms) = terms.split_at_checked(grid.labels)?;
            for (sum, &term) in row.iter_mut().zip(row_terms) {
                sum.add(term);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn relax<'a>(
        self,
        from: impl Iterator<Item = Predecessor<'a, S>> + Clone,
        to: Arrival<S>,
    ) -> Option<i32> {
        let (scores, back) = (to.scores.get_mut(..to.labels)?, to.back.get_mut(..to.labels)?);
        // The last predecessor, often the only one, is tried in the pass that finishes the scores.
        let (mut from, mut held) = (from, false);
        let (mut label, mut score, mut transitions) = from.next()?;
        for next in from {
            for ((best, back), weight) in scores.iter_mut().zip(&mut *back).zip(transitions) {
                let sum = (score.get() + weight.get()).max(S::DEAD);
                if !held || sum > best.get() {
                    (*best, *back) = (S::wrap(sum), label);
                }
            }
            ((label, score, transitions), held) = (next, true);
        }
        let mut top = S::UNREACHED;
        for (((best, back), weight), emission) in
            scores.iter_mut().zip(back).zip(transitions).zip(to.emissions)
        {
            let mut sum = score.get() + weight.get();
            if held && best.get() >= sum {
                sum = best.get();
            } else {
                *back = label;
            }
            let arrived = arrive::<S>(sum, emission.get(), to.top);
            (*best, top) = (S::wrap(arrived), top.max(arrived));
        }
        Some(top)
    }
}

/// A label's new score, from the best sum that leads to it.
#[inline(always)]
pub(in crate::crf) fn arrive<S: Score>(best: i32, emission: i32, top: i32) -> i32 {
    if best > S::DEAD { best + emission - top } else { S::UNREACHED }
}
