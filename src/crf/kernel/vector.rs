//! The kernel on vectors of sixteen 16-bit scores, for any processor that has them.

use super::{Arrival, Calm, Grid, Job, Kernel, Predecessor, add_one_by_one};
use crate::crf::score::{LANES, Number, Score};
use crate::wire::I16;

/// Sixteen lanes and what can be done with them. A value of the implementing type proves that
/// the processor has the instructions.
pub(super) trait Instructions: Copy {
    type Lanes: Copy;

    /// See [`Kernel::apart`].
    fn apart<T>(self, work: impl FnOnce() -> T) -> T;
    /// Starts to fetch the memory at any `address`, with no other effect.
    fn prefetch(self, _address: *const i8) {}
    fn splat(self, value: i16) -> Self::Lanes;
    /// Loads little-endian numbers of one or two bytes.
    fn load<T: Number>(self, numbers: &[T; LANES]) -> Self::Lanes;
    fn store(self, lanes: Self::Lanes, scores: &mut [i16; LANES]);
    /// Stores lanes that hold 0 to 255.
    fn store_bytes(self, lanes: Self::Lanes, bytes: &mut [u8; LANES]);
    fn wrapping_add(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn wrapping_sub(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn saturating_add(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn max(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// `if a > b { then } else { otherwise }`, lane by lane.
    fn if_greater(self, a_b: [Self::Lanes; 2], then_otherwise: [Self::Lanes; 2]) -> Self::Lanes;
    /// One lane, in every lane.
    fn spread(self, lanes: Self::Lanes, lane: u8) -> Self::Lanes;
    /// For each lane, the one of the first eight `lanes` that its number in `from` names.
    fn pick(self, lanes: Self::Lanes, from: Self::Lanes) -> Self::Lanes;
    fn any_greater(self, a: Self::Lanes, b: Self::Lanes) -> bool;
    /// The largest lane, in every lane.
    fn largest(self, lanes: Self::Lanes) -> Self::Lanes;
    fn first(self, lanes: Self::Lanes) -> i16;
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

/// The best way so far into each of sixteen labels, and the label that it comes from.
#[derive(Clone, Copy)]
struct Best<I: Instructions> {
    sums: I::Lanes,
    from: I::Lanes,
}

impl<I: Instructions> Best<I> {
    #[inline(always)]
    fn new(cpu: I, from: u8, score: I::Lanes, transitions: I::Lanes) -> Self {
        Self { sums: cpu.saturating_add(score, transitions), from: cpu.splat(from.into()) }
    }

    /// `self` wins a tie.
    #[inline(always)]
    fn or(self, cpu: I, other: Self) -> Self {
        let from = cpu.if_greater([other.sums, self.sums], [other.from, self.from]);
        Self { sums: cpu.max(self.sums, other.sums), from }
    }

    /// Writes a row of `labels` pointers to `back`, and returns the rest.
    #[inline(always)]
    fn point_back(self, cpu: I, back: &mut [u8], labels: usize) -> Option<&mut [u8]> {
        cpu.store_bytes(self.from, back.first_chunk_mut()?);
        back.get_mut(labels.min(LANES)..)
    }

    /// The new scores.
    #[inline(always)]
    fn arrive(self, cpu: I, emissions: &[i16; LANES], top: I::Lanes) -> I::Lanes {
        let gain = cpu.wrapping_sub(cpu.load(emissions), top);
        let (dead, unreached) = (cpu.splat(i16::DEAD as i16), cpu.splat(i16::UNREACHED as i16));
        cpu.if_greater([self.sums, dead], [cpu.saturating_add(self.sums, gain), unreached])
    }
}

/// [`Kernel::add_run`] for `N` rows of one vector, whose sums then stay in registers. `terms` must
/// have room for each start's rows as if they were padded.
#[inline(always)]
fn add_run<I: Instructions, const N: usize>(
    cpu: I,
    labels: usize,
    sums: &mut [i16],
    terms: &[impl Number],
    starts: &[u32],
) -> Option<()> {
    let (sums, rest) = sums.as_chunks_mut::<LANES>().0.split_at_mut_checked(starts.len())?;
    let (mut window, zero) = ([cpu.splat(0); N], cpu.splat(0));
    for (sum, &start) in sums.iter_mut().zip(starts) {
        let terms = terms.get(start as usize..start as usize + N * LANES)?;
        for row in 0..N {
            let so_far = if row == 0 {
                cpu.wrapping_add(*window.get(1)?, cpu.load(sum))
            } else {
                window.get(row + 1).copied().unwrap_or(zero)
            };
            *window.get_mut(row)? =
                cpu.wrapping_add(so_far, cpu.load(lanes_at(terms, row * labels.min(LANES))?));
        }
        cpu.store(*window.first()?, sum);
    }
    for (sum, &left) in rest.get_mut(..N - 1)?.iter_mut().zip(window.get(1..)?) {
        cpu.store(cpu.wrapping_add(cpu.load(sum), left), sum);
    }
    Some(())
}

/// [`Kernel::relax_all`] for at most `N` labels, whose transitions then stay in registers.
#[inline(always)]
fn relax_all<I: Instructions, const N: usize>(
    cpu: I,
    transitions: &[I16],
    calm: Option<&Calm>,
    to: Arrival<i16>,
) -> Option<i32> {
    let mut rows = [cpu.splat(i16::FORBIDDEN as i16); N];
    for (from, row) in rows.iter_mut().enumerate() {
        if from < to.labels {
            *row = cpu.load(lanes_at(transitions, from * LANES)?);
        }
    }
    let (held, mut back) = (to.scores.first_chunk_mut::<LANES>()?, to.back);
    let (mut scores, mut emissions) = (cpu.load(held), to.emissions.as_chunks().0.iter());
    loop {
        if let Some(Calm { handicaps, from: [first, own], transitions: [enter, stay] }) = calm {
            let (mut open, first, own) = (scores, cpu.load(first), cpu.load(own));
            while !cpu
                .any_greater(cpu.saturating_add(scores, cpu.load(handicaps)), cpu.spread(open, 0))
                && let Some(emissions) = emissions.next()
            {
                let entering = cpu.saturating_add(cpu.pick(open, first), cpu.load(enter));
                let staying = cpu.saturating_add(scores, cpu.load(stay));
                let best = Best::<I> { sums: entering, from: first };
                let best = best.or(cpu, Best { sums: staying, from: own });
                scores = best.arrive(cpu, emissions, cpu.spread(open, 0));
                open = cpu.wrapping_add(cpu.load(enter), cpu.load(emissions));
                back = best.point_back(cpu, back, to.labels)?;
            }
        }
        let Some(emissions) = emissions.next() else { break };
        // Each token waits for the one before, so the maxima form a tree and not a chain.
        let mut ways = [Best { sums: scores, from: scores }; N];
        for (from, (way, &row)) in ways.iter_mut().zip(&rows).enumerate() {
            *way = Best::new(cpu, from as u8, cpu.spread(scores, from as u8), row);
        }
        for apart in [1, 2, 4, 8] {
            for pair in 0..N.div_ceil(2 * apart) {
                if let Some(&other) = ways.get((2 * pair + 1) * apart) {
                    let way = ways.get_mut(2 * pair * apart)?;
                    *way = way.or(cpu, other);
                }
            }
        }
        let best = *ways.first()?;
        scores = best.arrive(cpu, emissions, cpu.largest(scores));
        back = best.point_back(cpu, back, to.labels)?;
    }
    cpu.store(scores, held);
    Some(cpu.first(cpu.largest(scores)).into())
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
    fn add(
        self,
        grid: Grid,
        rows: usize,
        sums: &mut [i16],
        mut terms: &[impl Number],
    ) -> Option<()> {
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
        let mut left = vectors;
        for sum in sums {
            cpu.store(cpu.wrapping_add(cpu.load(sum), cpu.load(terms.first_chunk()?)), sum);
            // A row's last vector runs into the next row's terms.
            left -= 1;
            let row_ends = left == 0;
            terms =
                terms.get(if row_ends { grid.labels + LANES - grid.stride } else { LANES }..)?;
            left = if row_ends { vectors } else { left };
        }
        Some(())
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
            3 if SHORT_ROWS => add_run::<I, 3>(self.0, grid.labels, sums, terms, starts),
            5 if SHORT_ROWS => add_run::<I, 5>(self.0, grid.labels, sums, terms, starts),
            9 if SHORT_ROWS => add_run::<I, 9>(self.0, grid.labels, sums, terms, starts),
            _ => add_one_by_one(self, grid, rows, sums, terms, starts),
        }
    }

    #[inline(always)]
    fn relax<'a>(
        self,
        from: impl Iterator<Item = Predecessor<'a, i16>> + Clone,
        to: Arrival<i16>,
    ) -> Option<i32> {
        let Self(cpu) = self;
        let unreached = cpu.splat(i16::UNREACHED as i16);
        let mut top = unreached;
        for at in (0..to.labels).step_by(LANES) {
            let mut best = Best::new(cpu, 0, unreached, unreached);
            for (label, score, transitions) in from.clone() {
                best = best.or(
                    cpu,
                    Best::new(cpu, label, cpu.splat(score), cpu.load(lanes_at(transitions, at)?)),
                );
            }
            let scores = best.arrive(cpu, lanes_at(to.emissions, at)?, cpu.splat(to.top as i16));
            cpu.store(scores, to.scores.get_mut(at..)?.first_chunk_mut()?);
            cpu.store_bytes(best.from, to.back.get_mut(at..)?.first_chunk_mut()?);
            top = cpu.max(top, scores);
        }
        Some(cpu.first(cpu.largest(top)).into())
    }

    #[inline(always)]
    fn relax_all(self, transitions: &[I16], calm: Option<&Calm>, to: Arrival<i16>) -> Option<i32> {
        // The sizes that one to four types have under IOB2, and then the rest.
        match to.labels {
            ..=3 => relax_all::<I, 3>(self.0, transitions, calm, to),
            4..=7 => relax_all::<I, 7>(self.0, transitions, calm, to),
            8..=9 => relax_all::<I, 9>(self.0, transitions, calm, to),
            _ => relax_all::<I, LANES>(self.0, transitions, calm, to),
        }
    }
}
