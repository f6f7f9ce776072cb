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

    #[inline(never)]
    fn add(
        self,
        grid: Grid,
        rows: usize,
        mut sums: &mut [S],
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
        let (emissions, mut top) = (to.emissions.get(..to.labels)?, S::UNREACHED);
        for (turn, (label, score, transitions)) in from.enumerate() {
            let way = Way { label, base: score.get() - to.top, dead: S::DEAD - to.top };
            let terms = (transitions.get(..to.labels)?, emissions);
            top = match turn {
                0 => way.offer::<S, true>(terms, scores, back, top),
                _ => way.offer::<S, false>(terms, scores, back, top),
            };
        }
        Some(top)
    }
}

/// One predecessor. Its score, and the sum that is dead, are less the best score of its token.
#[derive(Clone, Copy)]
struct Way {
    label: u8,
    base: i32,
    dead: i32,
}

impl Way {
    /// Takes each label that it is the `FIRST` or the best way into so far. Returns the best of
    /// `top` and the new scores. By itself, the loop fits a small processor's registers.
    #[inline(always)]
    fn offer<S: Score, const FIRST: bool>(
        self,
        (transitions, emissions): (&[S::Stored], &[S]),
        scores: &mut [S],
        back: &mut [u8],
        mut top: i32,
    ) -> i32 {
        for (((weight, emission), score), back) in
            transitions.iter().zip(emissions).zip(scores).zip(back)
        {
            let sum = self.base + weight.get();
            let arrived = sum + emission.get();
            if (FIRST || arrived > score.get()) && sum > self.dead {
                (*score, *back, top) = (S::wrap(arrived), self.label, top.max(arrived));
            } else if FIRST {
                *score = S::wrap(S::UNREACHED);
            }
        }
        top
    }
}

/// A label's new score, from the best sum that leads to it.
#[inline(always)]
pub(in crate::crf) fn arrive<S: Score>(best: i32, emission: i32, top: i32) -> i32 {
    if best > S::DEAD { best + emission - top } else { S::UNREACHED }
}
