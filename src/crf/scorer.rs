//! Label scores for a batch of tokens.
//!
//! Each token is looked up once, and adds its weights to its own row of scores and to its
//! neighbours'. The token in place `p` of the batch touches the rows from `p` on, so row `p`,
//! which belongs to the token `ahead` before it, is then complete.

use core::ops::Range;

use zerocopy::{FromBytes, IntoBytes};

use super::cache::{CACHE_LINE, Cache};
use super::family::Family;
use super::kernel::Kernel;
use super::score::{LANES, Number, Score};
use super::section::Row;
use super::{Crf, Words, words};
use crate::text::Settings;
use crate::text::word::Word;
use crate::wire::{Carver, Key, drop_front};

/// The most places in a batch: a set of them is one 64-bit number.
pub(crate) const MAX_BATCH: usize = 64;

pub(crate) struct Scorer<'w, S: Score> {
    rows: &'w mut [S],
    /// For each remembered view, the keys of `history` earlier places and then of the batch. After
    /// them is room for one family's keys.
    keys: &'w mut [Key],
    /// Two numbers for each place of a batch.
    scratch: &'w mut [[u32; 2]],
    /// The transitions into one token, for a model in which they depend on the input.
    transitions: &'w mut [S::Stored],
    cache: Option<Cache<'w, S>>,
    /// Places in a batch.
    batch: u8,
    /// Places that are taken, and that have had their context added.
    filled: u8,
    completed: u8,
    /// How many of the latest lie after the end of the sentence.
    outside: u8,
}

impl<'w, S: Score> Scorer<'w, S> {
    /// Takes all that is left of the workspace.
    pub fn new(crf: &Crf, batch: usize, carver: &mut Carver<'w>) -> Self {
        let pair_rows = if crf.pair_families.is_empty() { 0 } else { crf.grid.labels };
        let transitions = carver.take(pair_rows * crf.grid.stride);
        let keys = carver.take((usize::from(crf.header.history) + batch) * crf.views.len() + batch);
        let (scratch, cells) = (carver.take(batch), (crf.span() - 1 + batch) * crf.grid.stride);
        if carver.spare() >= cells * size_of::<S>() + CACHE_LINE {
            carver.align(CACHE_LINE);
        }
        let (rows, cache, batch) = (carver.take(cells), Cache::new(crf, carver), batch as u8);
        Self { rows, keys, scratch, transitions, cache, batch, filled: 0, completed: 0, outside: 0 }
    }

    /// Free places in the batch.
    #[inline(always)]
    pub fn room(&self) -> usize {
        usize::from(self.batch - self.filled)
    }

    /// The distance from one view's keys to the next one's.
    #[inline(always)]
    fn key_stride(&self, crf: &Crf) -> usize {
        usize::from(crf.header.history) + usize::from(self.batch)
    }

    /// Gives place `at`, counted from the first that is remembered, one key for all its views.
    fn set_keys(&mut self, crf: &Crf, at: usize, key: Key) -> Option<()> {
        let stride = self.key_stride(crf);
        (0..crf.views.len())
            .try_for_each(|view| self.keys.get_mut(view * stride + at).map(|held| *held = key))
    }

    /// Gets ready for a new sentence. Its first `ahead` rows will belong to no token.
    #[inline(always)]
    pub fn start(&mut self, crf: &Crf) -> Option<()> {
        (self.filled, self.completed, self.outside) = (0, 0, 0);
        let (header, stride) = (&crf.header, crf.grid.stride);
        let first =
            self.rows.get_mut(usize::from(header.ahead) * stride..(crf.span() - 1) * stride)?;
        copy_rows(first, crf.rows::<S>(crf.grid, Row::Edges));
        for at in 0..header.history {
            self.set_keys(crf, at.into(), Key::outside(i32::from(at) - i32::from(header.history)))?;
        }
        Some(())
    }

    /// Adds what `words` score by themselves.
    #[inline(always)]
    pub fn add_words<K: Kernel<S>>(
        &mut self,
        kernel: K,
        (crf, settings): (&Crf, &Settings),
        word: &mut Word,
        words: Words,
    ) -> Option<()> {
        let (grid, first, key_stride) =
            (kernel.refine(crf.grid), usize::from(self.filled), self.key_stride(crf));
        let rows = self.rows.get_mut(first * grid.stride..)?;
        let bias = grid.row(crf.rows::<S>(grid, Row::Bias), 0)?;
        let fresh = rows
            .get_mut((crf.span() - 1) * grid.stride..)?
            .get_mut(..words.tokens.len() * grid.stride)?;
        for mut at in (0..grid.stride).step_by(LANES) {
            let bias = bias.get(at..)?.first_chunk::<LANES>()?.map(|score| S::wrap(score.get()));
            while let Some(cells) = fresh.get_mut(at..).and_then(<[S]>::first_chunk_mut) {
                (*cells, at) = (bias, at + grid.stride);
            }
        }
        let keys = self.keys.get_mut(usize::from(crf.header.history) + first..).unwrap_or_default();
        self.filled += words.tokens.len() as u8;
        words::Job { crf, settings, words, rows, keys, key_stride }.run(
            kernel,
            self.cache.as_mut(),
            self.scratch,
            word,
        )
    }

    /// Gives the newest token the keys of its other input columns.
    pub fn read_columns<'t>(
        &mut self,
        (crf, settings): (&Crf, &Settings),
        word: &mut Word,
        cell: impl Fn(usize) -> &'t [u8],
    ) -> Option<()> {
        let newest = (usize::from(crf.header.history) + usize::from(self.filled)).checked_sub(1)?;
        for (index, view) in crf.views.iter().enumerate().filter(|(_, view)| !view.reads_word()) {
            let (text, at) = (cell(view.column()), index * self.key_stride(crf) + newest);
            word.load(settings, text, text.len());
            *self.keys.get_mut(at)? = word.key(settings.seed, view.selector());
        }
        Some(())
    }

    /// Fills the batch with places after the sentence's end. Says whether all `ahead` are in.
    #[inline(always)]
    pub fn add_outside<K: Kernel<S>>(&mut self, kernel: K, crf: &Crf) -> Option<bool> {
        let (grid, header) = (kernel.refine(crf.grid), &crf.header);
        let count = (header.ahead - self.outside).min(self.room() as u8);
        let edge = usize::from(header.behind) + usize::from(self.outside);
        let edges = crf.rows::<S>(grid, Row::Edges).get(edge * grid.stride..)?;
        let rows = self.rows.get_mut(usize::from(self.filled) * grid.stride..)?;
        kernel.add(grid.padded(), count.into(), rows, edges)?;
        for _ in 0..count {
            let at = usize::from(header.history) + usize::from(self.filled);
            (self.filled, self.outside) = (self.filled + 1, self.outside + 1);
            self.set_keys(crf, at, Key::outside(self.outside.into()))?;
        }
        Some(self.outside == header.ahead)
    }

    /// Adds what the new places score together with those before them, and returns their numbers.
    #[inline(always)]
    pub fn complete<K: Kernel<S>>(&mut self, kernel: K, crf: &Crf) -> Option<Range<usize>> {
        let (grid, stride) = (kernel.refine(crf.grid), self.key_stride(crf));
        let (first, filled) = (usize::from(self.completed), usize::from(self.filled));
        for family in crf.context_families {
            // What reads only places outside the sentence is in the edge rows already.
            let end = filled.saturating_sub(self.outside.saturating_sub(family.reach).into());
            let keys = combine(self.keys, stride, crf, family, first..end.max(first))?;
            let rows = self.rows.get_mut(first * grid.stride..)?;
            apart!(kernel, family.add_run(kernel, crf, keys, self.scratch, rows))?;
        }
        self.completed = self.filled;
        Some(first..filled)
    }

    /// Some complete rows, and the transitions into the first of their tokens.
    #[inline(always)]
    pub fn scores<'a, K: Kernel<S>>(
        &'a mut self,
        kernel: K,
        crf: &Crf<'a>,
        rows: Range<usize>,
    ) -> Option<(&'a [S], &'a [S::Stored])> {
        let (grid, stride) = (kernel.refine(crf.grid), self.key_stride(crf));
        let mut transitions = crf.transitions::<S>();
        if !crf.pair_families.is_empty() {
            copy_rows(self.transitions, transitions);
            for family in crf.pair_families {
                let key = combine(self.keys, stride, crf, family, rows.start..rows.start + 1)?;
                family.add(
                    kernel,
                    crf,
                    key.iter().map(|&key| (key, 0)),
                    self.scratch,
                    self.transitions,
                )?;
            }
            transitions = self.transitions;
        }
        Some((self.rows.get(rows.start * grid.stride..rows.end * grid.stride)?, transitions))
    }

    /// Empties the batch if it is full, keeping what the next one adds to.
    #[inline(always)]
    pub fn recycle(&mut self, crf: &Crf) -> Option<()> {
        if self.room() > 0 {
            return Some(());
        }
        let (batch, stride) = (usize::from(self.batch), self.key_stride(crf));
        let words = <[[u64; 4]]>::mut_from_bytes(self.rows.as_mut_bytes()).ok()?;
        drop_front(
            words,
            batch * crf.grid.stride * size_of::<S>() / size_of::<[u64; 4]>(),
            words.len(),
        );
        for view in 0..crf.views.len() {
            drop_front(self.keys.get_mut(view * stride..)?, batch, stride);
        }
        (self.filled, self.completed) = (0, 0);
        Some(())
    }
}

/// The keys of `family` at `places`, which are written after the views' own in `keys`.
#[inline(always)]
fn combine<'k>(
    keys: &'k mut [Key],
    stride: usize,
    crf: &Crf,
    family: &Family,
    places: Range<usize>,
) -> Option<&'k mut [Key]> {
    let (views, room) = keys.split_at_mut_checked(crf.views.len() * stride)?;
    let combined = room.get_mut(..places.len())?;
    for (index, atom) in crf.atoms_of(family)?.iter().enumerate() {
        let back = usize::from(crf.header.history - atom.back);
        let values = views.get(usize::from(atom.view) * stride + back + places.start..)?;
        if index == 0 {
            combined.copy_from_slice(values.get(..combined.len())?);
            continue;
        }
        let halves: &mut [u32] = zerocopy::transmute_mut!(&mut *combined);
        let values: &[u32] = zerocopy::transmute_ref!(values);
        for (half, &value) in halves.iter_mut().zip(values) {
            *half = Key::join(*half, value);
        }
    }
    Some(combined)
}

#[inline(always)]
fn copy_rows<T: Number, F: Number>(to: &mut [T], from: &[F]) {
    for (to, from) in to.as_chunks_mut::<LANES>().0.iter_mut().zip(from.as_chunks::<LANES>().0) {
        *to = from.map(|score| T::wrap(score.get()));
    }
}
