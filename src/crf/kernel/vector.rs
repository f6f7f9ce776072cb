//! The kernel on vectors of sixteen 16-bit scores, for any processor that has them.

use super::instructions::{Instructions, lanes_at};
use super::{Arrival, Grid, Job, Kernel, Predecessor, Shortcuts, add_one_by_one, steps};
use crate::crf::score::{LANES, Number};
use crate::wire::I16;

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

/// [`Kernel::add_run`] for `N` rows, a column of vectors at a time, whose sums then stay in
/// registers.
#[inline(always)]
fn add_run<I: Instructions, const N: usize>(
    cpu: I,
    grid: Grid,
    sums: &mut [i16],
    terms: &[impl Number],
    starts: &[u32],
) -> Option<()> {
    let (sums, vectors) = (sums.as_chunks_mut::<LANES>().0, (grid.stride / LANES).max(1));
    for column in 0..vectors {
        let (mut window, zero) = ([cpu.splat(0); N], cpu.splat(0));
        let (terms, mut at) = (terms.get(column * LANES..)?, column);
        for &start in starts {
            let terms = terms
                .get(start as usize..start as usize + (N - 1) * grid.labels.max(LANES) + LANES)?;
            let sum = sums.get_mut(at)?;
            for row in 0..N {
                let so_far = if row == 0 {
                    cpu.wrapping_add(*window.get(1)?, cpu.load(sum))
                } else {
                    window.get(row + 1).copied().unwrap_or(zero)
                };
                *window.get_mut(row)? =
                    cpu.wrapping_add(so_far, cpu.load(lanes_at(terms, row * grid.labels)?));
            }
            cpu.store(*window.first()?, sum);
            at += vectors;
        }
        for &left in window.get(1..)? {
            let sum = sums.get_mut(at)?;
            cpu.store(cpu.wrapping_add(cpu.load(sum), left), sum);
            at += vectors;
        }
    }
    Some(())
}

/// [`Kernel::add`] for rows of so many `vectors`. A row's last one runs into the next row's terms.
#[inline(always)]
fn add_rows(
    cpu: impl Instructions,
    vectors: usize,
    sums: &mut [[i16; LANES]],
    (mut terms, labels): (&[impl Number], usize),
) -> Option<()> {
    for row in sums.chunks_exact_mut(vectors.max(1)) {
        for (sum, terms) in row.iter_mut().zip(terms.get(..vectors * LANES)?.as_chunks().0) {
            cpu.store(cpu.wrapping_add(cpu.load(sum), cpu.load(terms)), sum);
        }
        terms = terms.get(labels..)?;
    }
    Some(())
}

impl<I: Instructions, const SHORT_ROWS: bool> Kernel<i16> for Vector<I, SHORT_ROWS> {
    const VECTOR: bool = true;
    const SHORT_ROWS: bool = SHORT_ROWS;

    #[inline(always)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.apart(work)
    }

    #[inline(always)]
    fn prefetch<T>(self, items: &[T], at: usize) {
        self.0.prefetch(items.as_ptr().wrapping_add(at).cast());
    }

    #[inline(always)]
    fn add(self, grid: Grid, rows: usize, sums: &mut [i16], terms: &[impl Number]) -> Option<()> {
        let (Self(cpu), vectors) = (self, grid.stride / LANES);
        let (sums, _) = sums.get_mut(..rows * grid.stride)?.as_chunks_mut();
        // With room for them all padded, one test of the terms' length covers every load.
        if SHORT_ROWS && let Some(terms) = terms.get(..rows * LANES) {
            for (row, sum) in sums.iter_mut().enumerate() {
                let terms = lanes_at(terms, row * grid.labels.min(LANES))?;
                cpu.store(cpu.wrapping_add(cpu.load(sum), cpu.load(terms)), sum);
            }
            return Some(());
        }
        // With a constant count, the inner loop is unrolled.
        match vectors {
            2 => add_rows(cpu, 2, sums, (terms, grid.labels)),
            3 => add_rows(cpu, 3, sums, (terms, grid.labels)),
            4 => add_rows(cpu, 4, sums, (terms, grid.labels)),
            5 => add_rows(cpu, 5, sums, (terms, grid.labels)),
            _ => add_rows(cpu, vectors, sums, (terms, grid.labels)),
        }
    }

    #[inline(always)]
    fn add_run(
        self,
        grid: Grid,
        rows: usize,
        sums: &mut [i16],
        terms: &[impl Number],
        starts: &[u32],
    ) -> Option<()> {
        match rows {
            1 if SHORT_ROWS => add_one_by_one(self, grid, 1, sums, terms, starts),
            3 => add_run::<I, 3>(self.0, grid, sums, terms, starts),
            5 => add_run::<I, 5>(self.0, grid, sums, terms, starts),
            // The default templates, with three or four types. Known offsets need no registers.
            9 if SHORT_ROWS && grid.labels == 7 => {
                add_run::<I, 9>(self.0, Grid::new(7), sums, terms, starts)
            }
            9 if SHORT_ROWS && grid.labels == 9 => {
                add_run::<I, 9>(self.0, Grid::new(9), sums, terms, starts)
            }
            9 => add_run::<I, 9>(self.0, grid, sums, terms, starts),
            _ => add_one_by_one(self, grid, rows, sums, terms, starts),
        }
    }

    #[inline(always)]
    fn relax<'a>(
        self,
        from: impl Iterator<Item = Predecessor<'a, i16>> + Clone,
        to: Arrival<i16>,
    ) -> Option<i32> {
        steps::relax(self.0, from, to)
    }

    #[inline(always)]
    fn relaxes_all(self, _: Grid, shortcuts: Shortcuts) -> bool {
        SHORT_ROWS || !shortcuts.all.is_empty()
    }

    #[inline(always)]
    fn relax_all(self, transitions: &[I16], shortcuts: Shortcuts, to: Arrival<i16>) -> Option<i32> {
        // The steps for one vector have no shortcut for crossed ways, and pay for each label.
        let is_crossed = shortcuts.all.first().is_some_and(|it| it.is_crossed != 0);
        if !SHORT_ROWS || (is_crossed && to.labels > 9) {
            return steps::relax_long(self.0, transitions, (shortcuts.all, shortcuts.open), to);
        }
        let shortcut = shortcuts.all.first().filter(|_| !is_crossed && shortcuts.open <= 8);
        // The sizes that one to four types have under IOB2, and then the rest.
        match to.labels {
            ..=3 => steps::relax_all::<I, 3>(self.0, transitions, shortcut, to),
            4..=7 => steps::relax_all::<I, 7>(self.0, transitions, shortcut, to),
            8..=9 => steps::relax_all::<I, 9>(self.0, transitions, shortcut, to),
            _ => steps::relax_all::<I, LANES>(self.0, transitions, shortcut, to),
        }
    }
}
