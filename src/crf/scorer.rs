//! Label scores for a batch of tokens.
//!
//! Each token is looked up once, and adds its weights to its own row of scores and to its
//! neighbours'. The token in place `p` of the batch touches the rows from `p` on, so row `p`,
//! which belongs to the token `ahead` before it, is then complete.

use core::ops::Range;

use zerocopy::{FromBytes, IntoBytes};

use super::cache::{Cache, Name};
use super::family::{Family, Found};
use super::kernel::Kernel;
use super::score::{LANES, Number, Score};
use super::section::Row;
use super::{Crf, Token};
use crate::text::Settings;
use crate::text::word::Word;
use crate::wire::{Carver, Key, drop_front};

/// Lookups of one word that are started before the first is waited for.
const LOOKUPS_AT_ONCE: usize = 8;

pub(crate) struct Scorer<'w, S: Score> {
    rows: &'w mut [S],
    /// For each remembered view, the keys of `history` earlier places and then of the batch. After
    /// them is room for one family's keys.
    keys: &'w mut [Key],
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
        Self {
            rows: carver.take((crf.span() - 1 + batch) * crf.grid.stride),
            transitions: carver.take(pair_rows * crf.grid.stride),
            keys: carver.take((usize::from(crf.header.history) + batch) * crf.views.len() + batch),
            cache: Cache::new(crf, carver),
            batch: batch as u8,
            filled: 0,
            completed: 0,
            outside: 0,
        }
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

    /// Adds what `tokens` score by their words alone. Their offsets count `text` from `offset`.
    #[inline(always)]
    pub fn add_words<K: Kernel<S>>(
        &mut self,
        kernel: K,
        (crf, settings): (&Crf, &Settings),
        word: &mut Word,
        (text, offset): (&[u8], u32),
        tokens: &[Token],
    ) -> Option<()> {
        let (grid, span, key_stride) = (kernel.refine(crf.grid), crf.span(), self.key_stride(crf));
        let first = usize::from(self.filled);
        let mut rows = self.rows.get_mut(first * grid.stride..)?;
        let bias = grid.row(crf.rows::<S>(grid, Row::Bias), 0)?;
        for fresh in span - 1..span - 1 + tokens.len() {
            copy_rows(rows.get_mut(fresh * grid.stride..)?.get_mut(..grid.stride)?, bias);
        }
        let (mut cache, views) = (self.cache.as_mut().map(Cache::borrow), crf.views);
        let keys = self.keys.get_mut(usize::from(crf.header.history) + first..)?;
        for (place, token) in tokens.iter().enumerate() {
            let (text, len) =
                (text.get(token.start.wrapping_sub(offset) as usize..)?, token.len.into());
            let entry = match &mut cache {
                Some(cache) => match Name::of(text, len) {
                    Some(name) => cache.claim(name),
                    None => None,
                },
                _ => None,
            };
            let (mut entry, found) = entry.unzip();
            if found != Some(true) {
                word.load(settings, text, len);
                let sums = match &mut entry {
                    Some(entry) => clear(entry),
                    None => &mut *rows,
                };
                add_word(kernel, crf, settings.seed, word, sums)?;
                for (index, view) in views.iter().enumerate() {
                    let key = view.key(settings.seed, word);
                    match &mut entry {
                        Some(entry) => {
                            *keys_of(entry, span * grid.stride)?.get_mut(index)? =
                                zerocopy::transmute!(key)
                        }
                        None => *keys.get_mut(index * key_stride + place)? = key,
                    }
                }
            }
            if let Some(entry) = entry {
                kernel.add(grid.padded(), span, rows, entry)?;
                let mut at = place;
                for &key in keys_of(entry, span * grid.stride)?.get(..views.len())? {
                    *keys.get_mut(at)? = zerocopy::transmute!(key);
                    at += key_stride;
                }
            }
            rows = rows.get_mut(grid.stride..)?;
        }
        self.filled += tokens.len() as u8;
        Some(())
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
            *self.keys.get_mut(at)? = view.key(settings.seed, word);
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
        let (grid, heap, stride) = (kernel.refine(crf.grid), crf.heap, self.key_stride(crf));
        let (first, filled) = (usize::from(self.completed), usize::from(self.filled));
        for family in crf.context_families {
            // What reads only places outside the sentence is in the edge rows already.
            let end = filled.saturating_sub(self.outside.saturating_sub(family.reach).into());
            let keys = combine(self.keys, stride, crf, family, first..end.max(first))?;
            let family = *family;
            for key in &mut *keys {
                *key = zerocopy::transmute!(family.find::<S, K>(grid, heap, *key)?);
            }
            let mut rows = self.rows.get_mut(first * grid.stride..)?;
            for &key in &*keys {
                let found: Found = zerocopy::transmute!(key);
                if found.len > 0 {
                    family.add(kernel, grid, heap, found, rows)?;
                }
                rows = rows.get_mut(grid.stride..)?;
            }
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
                let key = *combine(self.keys, stride, crf, family, rows.start..rows.start + 1)?
                    .first()?;
                let found = family.find::<S, K>(grid, crf.heap, key)?;
                family.add(kernel, grid, crf.heap, found, self.transitions)?;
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

/// Adds the weights of the word's own families to `sums`.
#[inline(always)]
fn add_word<S: Score, K: Kernel<S>>(
    kernel: K,
    crf: &Crf,
    seed: u32,
    word: &Word,
    sums: &mut [S],
) -> Option<()> {
    let (grid, heap) = (kernel.refine(crf.grid), crf.heap);
    for families in crf.word_families.chunks(if K::VECTOR { LOOKUPS_AT_ONCE } else { 1 }) {
        let mut found = [Found::NOTHING; LOOKUPS_AT_ONCE];
        for (found, family) in found.iter_mut().zip(families) {
            *found = family.find::<S, K>(grid, heap, family.view.key(seed, word))?;
        }
        for (&found, family) in found.iter().zip(families) {
            if found.len > 0 {
                family.add(kernel, grid, heap, found, sums)?;
            }
        }
    }
    Some(())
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
        for (key, &value) in combined.iter_mut().zip(values) {
            *key = if index == 0 { Key::default() } else { *key }.then(value);
        }
    }
    Some(combined)
}

#[inline(always)]
fn keys_of<S: Score>(entry: &mut [S], score_cells: usize) -> Option<&mut [[u8; size_of::<Key>()]]> {
    Some(entry.get_mut(score_cells..)?.as_mut_bytes().as_chunks_mut().0)
}

#[inline(always)]
fn clear<S: Score>(cells: &mut [S]) -> &mut [S] {
    cells.as_mut_bytes().fill(0);
    cells
}

#[inline(always)]
fn copy_rows<T: Number, F: Number>(to: &mut [T], from: &[F]) {
    for (to, from) in to.as_chunks_mut::<LANES>().0.iter_mut().zip(from.as_chunks::<LANES>().0) {
        *to = from.map(|score| T::wrap(score.get()));
    }
}
