//! Steps of Viterbi on vectors.

use super::instructions::{Instructions, lanes_at};
use super::{Arrival, Predecessor, Shortcut};
use crate::crf::score::{LANES, Score};
use crate::wire::I16;

/// The vectors in the longest row.
const MAX_VECTORS: usize = 256 / LANES;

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

    /// The better of the two ways of `shortcut`, given the scores that they come from.
    #[inline(always)]
    fn by_shortcut(cpu: I, shortcut: &Shortcut, first: I::Lanes, second: I::Lanes) -> Self {
        let entering = cpu.saturating_add(first, cpu.load(&shortcut.entering));
        let staying = cpu.saturating_add(second, cpu.load(&shortcut.staying));
        let entering = Self { sums: entering, from: cpu.load(&shortcut.first) };
        entering.or(cpu, Self { sums: staying, from: cpu.load(&shortcut.second) })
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

/// See [`Kernel::relax`](super::Kernel::relax).
#[inline(always)]
pub(super) fn relax<'a>(
    cpu: impl Instructions,
    from: impl Iterator<Item = Predecessor<'a, i16>> + Clone,
    to: Arrival<i16>,
) -> Option<i32> {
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

/// [`Kernel::relax_all`](super::Kernel::relax_all) for at most `N` labels, whose transitions then stay in registers.
#[inline(always)]
pub(super) fn relax_all<I: Instructions, const N: usize>(
    cpu: I,
    transitions: &[I16],
    shortcut: Option<&Shortcut>,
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
        if let Some(shortcut) = shortcut {
            // After a calm token, the scores of open labels do not wait for those before.
            // With no handicap below zero, a calm token's first label is also its best.
            let (mut open, handicaps) =
                (scores, cpu.max(cpu.load(&shortcut.handicaps), cpu.splat(0)));
            while cpu.greater(cpu.saturating_add(scores, handicaps), cpu.spread(open, 0)) == 0
                && let Some(emissions) = emissions.next()
            {
                let before = cpu.pick(open, cpu.load(&shortcut.first));
                let best = Best::by_shortcut(cpu, shortcut, before, scores);
                scores = best.arrive(cpu, emissions, cpu.spread(open, 0));
                open = cpu.wrapping_add(cpu.load(&shortcut.entering), cpu.load(emissions));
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

/// For each lane, the one of `scores` that its number in `from` names.
#[inline(always)]
fn gather<I: Instructions>(cpu: I, scores: &[i16], from: I::Lanes) -> I::Lanes {
    let (mut gathered, mut last) = (from, cpu.splat(-1));
    for eight in scores.as_chunks().0 {
        gathered = cpu.if_greater([from, last], [cpu.pick(cpu.load_eight(eight), from), gathered]);
        last = cpu.wrapping_add(last, cpu.splat(8));
    }
    gathered
}

/// [`Kernel::relax_all`](super::Kernel::relax_all) for rows of several vectors. Besides the ways of
/// its shortcut, a label is only tried from those that make a token not calm.
#[inline(always)]
pub(super) fn relax_long<I: Instructions>(
    cpu: I,
    transitions: &[I16],
    (shortcuts, open): (&[Shortcut], usize),
    to: Arrival<i16>,
) -> Option<i32> {
    let (stride, mut back) = (shortcuts.len() * LANES, to.back);
    let (mut top, scores) = (cpu.splat(to.top as i16), to.scores.get_mut(..stride)?);
    let (mut ways, mut rivals) = ([[cpu.splat(0); 2]; MAX_VECTORS], [(0, 0); MAX_VECTORS * LANES]);
    let deficit = cpu.splat(shortcuts.first()?.deficit - 1);
    for emissions in to.emissions.chunks_exact(stride.max(1)) {
        // A label whose score and handicap do not beat the first label's is no better a way than
        // that into any open label. Nor is one that they leave far below the best.
        let (held, first, mut count) = (scores.as_chunks().0, cpu.splat(*scores.first()?), 0);
        let bar = cpu.max(first, cpu.saturating_add(top, deficit));
        for (at, ((shortcut, held), way)) in shortcuts.iter().zip(held).zip(&mut ways).enumerate() {
            let raised = cpu.saturating_add(cpu.load(held), cpu.load(&shortcut.handicaps));
            let mut beating = cpu.greater(raised, bar);
            while let Some(&score) = held.get(beating.trailing_zeros() as usize / 2) {
                let label = at * LANES + beating.trailing_zeros() as usize / 2;
                (*rivals.get_mut(count)?, count) = ((label as u8, score), count + 1);
                beating &= !(3 << beating.trailing_zeros());
            }
            let (mut before, mut own) = (first, cpu.load(held));
            if shortcut.is_crossed != 0 {
                before = gather(cpu, scores, cpu.load(&shortcut.first));
                own = gather(cpu, scores, cpu.load(&shortcut.second));
            } else if at >= open / LANES {
                before =
                    gather(cpu, scores.get(..open.next_multiple_of(8))?, cpu.load(&shortcut.first));
            }
            let best = Best::by_shortcut(cpu, shortcut, before, own);
            *way = [best.sums, best.from];
        }
        let mut most = cpu.splat(i16::UNREACHED as i16);
        for (at, (&[sums, from], new)) in ways.iter().zip(scores.as_chunks_mut().0).enumerate() {
            let (mut best, at) = (Best::<I> { sums, from }, at * LANES);
            for &(label, score) in rivals.get(..if at < open { count } else { 0 })? {
                let row = cpu.load(lanes_at(transitions, usize::from(label) * stride + at)?);
                best = best.or(cpu, Best::new(cpu, label, cpu.splat(score), row));
            }
            let arrived = best.arrive(cpu, lanes_at(emissions, at)?, top);
            cpu.store(arrived, new);
            cpu.store_bytes(best.from, back.get_mut(at..)?.first_chunk_mut()?);
            most = cpu.max(most, arrived);
        }
        (top, back) = (cpu.largest(most), back.get_mut(to.labels..)?);
    }
    Some(cpu.first(top).into())
}
