//! The scores of one whole sentence, and what follows from them: probabilities and the n best paths.

mod mass;
mod paths;
mod posterior;
mod sums;

use core::marker::PhantomData;

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes};

use self::paths::Detour;
use super::kernel::{Job, Kernel, Processor};
use super::score::{LANES, Number, Score};
use super::section::Row;
use super::tap::Recorder;
use super::{Crf, Token};
use crate::wire::Carver;

/// The score of a label or transition that no path may take.
const BARRED: i32 = i32::MIN;

/// What a trellis knows besides its rows. It lies in the workspace with them.
#[derive(FromBytes, IntoBytes)]
#[repr(C)]
struct State {
    /// Tokens in the sentence, which may be more than there is room for.
    len: u32,
    /// How many detours are known, and how many of those have had their own detours added.
    detours: u32,
    expanded: u32,
    /// More tokens may come.
    is_open: u8,
    /// A sentence has ended, and nobody has asked yet.
    has_ended: u8,
    /// The `Mass::ID` that `forward` is in, or 0 if it is out of date.
    summed_in: u8,
    /// The same for `factors`.
    factors_in: u8,
}

/// No labelling of the sentence is both legal and allowed.
pub(crate) struct NoPath;

pub(crate) struct Trellis<'w> {
    crf: &'w Crf<'w>,
    state: &'w mut State,
    tokens: &'w mut [Token],
    /// A padded row for each token, with what the sentence's start and end add.
    emissions: &'w mut [i32],
    /// One matrix or, if they depend on the input, one into each token.
    transitions: &'w mut [i32],
    /// The transitions as masses, and the same again in the order that going backwards reads.
    factors: &'w mut [f32],
    inverted: &'w mut [f32],
    /// For each token, the masses of the paths up to each label, and what they were divided by.
    forward: &'w mut [f32],
    totals: &'w mut [f32],
    /// For each token, each label's probability.
    marginals: &'w mut [f32],
    /// Two rows.
    scratch: &'w mut [f32],
    /// For each token and label, the best score of a path up to it.
    best: &'w mut [i64],
    detours: &'w mut [Detour],
}

impl<'w> Trellis<'w> {
    /// More than the bytes that a trellis takes for each token.
    pub fn token_bytes(crf: &Crf) -> usize {
        let rows = if crf.pair_families.is_empty() { 0 } else { crf.grid.labels };
        (20 + 12 * rows) * crf.grid.stride + 12
    }

    /// Lays a trellis over whatever the workspace holds. Asks `carver` for every part in any case.
    pub fn new(
        crf: &'w Crf<'w>,
        tokens: usize,
        paths: usize,
        carver: &mut Carver<'w>,
    ) -> Option<Self> {
        let matrices = if crf.pair_families.is_empty() { 1 } else { tokens };
        let (cells, pairs) =
            (tokens * crf.grid.stride, matrices * crf.grid.labels * crf.grid.stride);
        Some(Self {
            crf,
            emissions: carver.take(cells),
            transitions: carver.take(pairs),
            factors: carver.take(pairs),
            inverted: carver.take(pairs),
            forward: carver.take(cells),
            marginals: carver.take(cells),
            scratch: carver.take(2 * crf.grid.stride),
            totals: carver.take(tokens),
            tokens: carver.take(tokens),
            best: carver.take(paths.min(1) * tokens * crf.grid.labels),
            detours: carver.take(paths),
            state: carver.take(1).first_mut()?,
        })
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.state.zero();
    }

    /// Forgets the sentence.
    pub fn abandon(&mut self) {
        *self.state = State { factors_in: self.state.factors_in, ..State::new_zeroed() };
    }

    /// How many tokens the sentence has so far, whether or not they fit.
    pub fn seen(&self) -> usize {
        self.state.len as usize
    }

    pub fn overflows(&self) -> bool {
        self.seen() > self.tokens.len()
    }

    /// The tokens of the sentence, if it has ended and fits.
    pub fn tokens(&self) -> &[Token] {
        self.tokens.get(..self.seen()).filter(|_| self.state.is_open == 0).unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.tokens().len()
    }

    /// Whether a sentence has ended since this was last asked.
    pub fn take_ending(&mut self) -> bool {
        core::mem::take(&mut self.state.has_ended) != 0
    }

    /// Bars the labels of `token` that are not `allowed`.
    pub fn restrict(&mut self, token: usize, allowed: &dyn Fn(usize) -> bool) {
        (self.state.summed_in, self.state.detours, self.state.expanded) = (0, 0, 0);
        let row = self.emission_row(token).iter_mut().enumerate();
        row.filter(|&(label, _)| !allowed(label)).for_each(|(_, score)| *score = BARRED);
    }

    /// The scores of the labels of `token`, without padding.
    fn emission_row(&mut self, token: usize) -> &mut [i32] {
        let grid = self.crf.grid;
        let row = self.emissions.get_mut(token.saturating_mul(grid.stride)..);
        row.and_then(|row| row.get_mut(..grid.labels)).unwrap_or_default()
    }

    /// Where the matrix into `token` starts.
    #[inline(always)]
    fn matrix_at(crf: &Crf, token: usize) -> usize {
        if crf.pair_families.is_empty() { 0 } else { token * crf.grid.labels * crf.grid.stride }
    }

    fn record_as<S: Score>(
        &mut self,
        tokens: &[Token],
        emissions: &[u8],
        transitions: &[u8],
    ) -> Option<()> {
        let (crf, first) = (self.crf, self.seen());
        self.state.len = self.state.len.saturating_add(tokens.len() as u32);
        self.tokens.get_mut(first..)?.get_mut(..tokens.len())?.copy_from_slice(tokens);
        let rows = self.emissions.get_mut(first * crf.grid.stride..)?;
        Processor::detect().run_narrow(crf.grid, Widen::<S>(crf, emissions, rows, PhantomData))?;
        if self.state.factors_in == 0 || !crf.pair_families.is_empty() {
            let matrix = self.transitions.get_mut(Self::matrix_at(crf, first)..)?;
            widen::<S, S::Stored>(
                crf,
                transitions,
                matrix.get_mut(..crf.grid.labels * crf.grid.stride)?,
            )?;
            self.state.factors_in = 0;
        }
        Some(())
    }

    /// Adds the scores for starting and finishing to the first token and the last.
    fn add_edges<S: Score>(&mut self) {
        let crf = self.crf;
        for (token, edge) in [(0, Row::Start), (self.seen().saturating_sub(1), Row::Finish)] {
            let weights = crf.rows::<S>(crf.grid, edge);
            for (score, weight) in self.emission_row(token).iter_mut().zip(weights) {
                let is_barred = *score == BARRED || weight.get() < -S::LIMIT;
                *score = if is_barred { BARRED } else { score.wrapping_add(weight.get()) };
            }
        }
    }
}

/// [`widen`] for emissions, with the best instructions that the processor has.
struct Widen<'a, S>(&'a Crf<'a>, &'a [u8], &'a mut [i32], PhantomData<S>);

impl<S: Score> Job<i16> for Widen<'_, S> {
    type Output = Option<()>;

    #[inline(always)]
    fn run<K: Kernel<i16>>(self, _: K) -> Option<()> {
        widen::<S, S>(self.0, self.1, self.2)
    }
}

/// Copies rows of scores, and bars their padding and whatever is forbidden.
#[inline(always)]
fn widen<S: Score, T: Number + Immutable>(crf: &Crf, bytes: &[u8], rows: &mut [i32]) -> Option<()> {
    let (scores, _) = <[[T; LANES]]>::ref_from_prefix(bytes).ok()?;
    let mut first = 0;
    for (to, &from) in rows.as_chunks_mut::<LANES>().0.iter_mut().zip(scores) {
        let left = crf.grid.labels as i32 - first;
        let mut wide = [0; LANES];
        for ((to, from), lane) in wide.iter_mut().zip(from).zip(0..) {
            let is_allowed = (from.get() >= -S::LIMIT) & (lane < left);
            *to = if is_allowed { from.get() } else { BARRED };
        }
        *to = wide;
        first = if left > LANES as i32 { first + LANES as i32 } else { 0 };
    }
    Some(())
}

impl Recorder for Trellis<'_> {
    fn record(&mut self, tokens: &[Token], emissions: &[u8], transitions: &[u8]) {
        if self.state.is_open == 0 {
            self.abandon();
            self.state.is_open = 1;
        }
        match self.crf.is_wide() {
            true => self.record_as::<i32>(tokens, emissions, transitions),
            false => self.record_as::<i16>(tokens, emissions, transitions),
        };
    }

    fn restrict_newest(&mut self, allowed: &dyn Fn(usize) -> bool) {
        self.restrict(self.seen().saturating_sub(1), allowed);
    }

    fn end_sentence(&mut self) {
        if core::mem::take(&mut self.state.is_open) == 0 {
            return;
        }
        self.state.has_ended = 1;
        if self.crf.is_wide() { self.add_edges::<i32>() } else { self.add_edges::<i16>() }
    }
}
