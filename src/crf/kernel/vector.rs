//! The kernel on vectors of sixteen 16-bit scores, for any processor that has them.

use super::{Arrival, Grid, Job, Kernel, Predecessor};
use crate::crf::score::{LANES, Number, Score};

/// Sixteen lanes and what can be done with them. A value of the implementing type proves that
/// the processor has the instructions.
pub(super) trait Instructions: Copy {
    type Lanes: Copy;

    fn splat(self, value: i16) -> Self::Lanes;
    /// Loads little-endian numbers of one or two bytes.
    fn load<T: Number>(self, numbers: &[T; LANES]) -> Self::Lanes;
    /// Stores little-endian numbers of two bytes.
    fn store<T: Number>(self, lanes: Self::Lanes, numbers: &mut [T; LANES]);
    /// Stores lanes that hold 0 to 255.
    fn store_bytes(self, lanes: Self::Lanes, bytes: &mut [u8; LANES]);
    fn wrapping_add(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn saturating_add(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn max(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// `if a > b { then } else { otherwise }`, lane by lane.
    fn if_greater(self, a_b: [Self::Lanes; 2], then_otherwise: [Self::Lanes; 2]) -> Self::Lanes;
    fn largest(self, lanes: Self::Lanes) -> i16;
}

#[derive(Clone, Copy)]
struct Vector<I, const SHORT_ROWS: bool>(I);

/// Runs `job` on the kernel that suits `grid`.
#[inline(always)]
pub(super) fn run<I: Instructions, J: Job<i16>>(instructions: I, grid: Grid, job: J) -> J::Output {
    if grid.stride == LANES {
        job.run(Vector::<I, true>(instructions))
    } else {
        job.run(Vector::<I, false>(instructions))
    }
}

#[inline(always)]
fn lanes_at<T>(numbers: &[T], at: usize) -> Option<&[T; LANES]> {
    numbers.get(at..at.wrapping_add(LANES))?.try_into().ok()
}

impl<I: Instructions, const SHORT_ROWS: bool> Vector<I, SHORT_ROWS> {
    /// Where the terms for each vector of padded rows start, when their rows are not padded.
    #[inline(always)]
    fn term_starts(grid: Grid) -> impl Iterator<Item = usize> {
        let (mut row, mut column) = (0, 0);
        core::iter::repeat_with(move || {
            let at = row + column;
            column += LANES;
            if SHORT_ROWS || column == grid.stride {
                (row, column) = (row + grid.labels, 0);
            }
            at
        })
    }
}

impl<I: Instructions, const SHORT_ROWS: bool> Kernel<i16> for Vector<I, SHORT_ROWS> {
    const VECTOR: bool = true;
    const SHORT_ROWS: bool = SHORT_ROWS;

    #[inline(always)]
    fn add(self, grid: Grid, sums: &mut [impl Number], terms: &[impl Number]) -> Option<()> {
        let Self(cpu) = self;
        for (sum, at) in sums.as_chunks_mut().0.iter_mut().zip(Self::term_starts(grid)) {
            cpu.store(cpu.wrapping_add(cpu.load(sum), cpu.load(lanes_at(terms, at)?)), sum);
        }
        Some(())
    }

    #[inline(always)]
    fn slide(
        self,
        grid: Grid,
        window: &mut [i16],
        fresh: &[<i16 as Score>::Stored],
        terms: Option<&[i16]>,
    ) -> Option<()> {
        let Self(cpu) = self;
        let (cells, _) = window.as_chunks_mut::<LANES>();
        let step = grid.stride / LANES;
        for column in 0..step {
            let (mut at, mut term_at) = (column, column * LANES);
            let mut with_terms = |lanes| {
                let Some(terms) = terms else { return Some(lanes) };
                let sum = cpu.wrapping_add(lanes, cpu.load(lanes_at(terms, term_at)?));
                term_at += grid.labels;
                Some(sum)
            };
            while let Some(above) = cells.get(at + step) {
                cpu.store(with_terms(cpu.load(above))?, cells.get_mut(at)?);
                at += step;
            }
            cpu.store(with_terms(cpu.load(lanes_at(fresh, column * LANES)?))?, cells.get_mut(at)?);
        }
        Some(())
    }

    #[inline(always)]
    fn relax<'a>(
        self,
        from: impl Iterator<Item = Predecessor<'a, i16>> + Clone,
        to: Arrival<i16>,
    ) -> Option<i32> {
        let Self(cpu) = self;
        let (dead, unreached) = (cpu.splat(i16::DEAD as i16), cpu.splat(i16::UNREACHED as i16));
        let mut top = unreached;
        for at in (0..if SHORT_ROWS { 1 } else { to.labels }).step_by(LANES) {
            let (mut best, mut back) = (dead, cpu.splat(0));
            for (label, score, transitions) in from.clone() {
                let sum =
                    cpu.saturating_add(cpu.splat(score), cpu.load(lanes_at(transitions, at)?));
                back = cpu.if_greater([sum, best], [cpu.splat(label.into()), back]);
                best = cpu.max(best, sum);
            }
            let emissions = cpu.load(lanes_at(to.emissions, at)?);
            let gain = cpu.wrapping_add(emissions, cpu.splat((-to.top) as i16));
            let scores = cpu.if_greater([best, dead], [cpu.wrapping_add(best, gain), unreached]);
            cpu.store(scores, to.scores.get_mut(at..)?.first_chunk_mut()?);
            cpu.store_bytes(back, to.back.get_mut(at..)?.first_chunk_mut()?);
            top = cpu.max(top, scores);
        }
        Some(cpu.largest(top).into())
    }
}
