//! Label scores for a batch of tokens.
//!
//! Each token is looked up once, and adds its weights to its own row of scores and to its
//! neighbours'. The token in place `p` of the batch touches the rows from `p` on, so row `p`,
//! which belongs to the token `ahead` before it, is then complete.

use core::ops::Range;

use zerocopy::{FromBytes, FromZeros, IntoBytes};

use super::cache::{CACHE_LINE, Cache, Name};
use super::family::Family;
use super::kernel::Kernel;
use super::score::{LANES, Number, Score};
use super::section::Row;
use super::{Crf, Words};
use crate::text::Settings;
use crate::text::word::Word;
use crate::wire::{Carver, Key, drop_front};

/// The most places in a batch.
pub(crate) const MAX_BATCH: usize = 64;
/// With vectors, this many new words are looked up together.
const WORDS_AT_ONCE: usize = 8;

pub(crate) struct Scorer<'w, S: Score> {
    /// The rows, and then the cache's entries. Each of those holds a word's rows and its keys.
    cells: &'w mut [S],
    /// For each remembered view, the keys of `history` earlier places and then of the batch. After
    /// them is room for one family's keys.
    keys: &'w mut [Key],
    /// Room for where in `cells` each key's weights go.
    starts: &'w mut [u32],
    /// The transitions into one token, for a model in which they depend on the input.
    transitions: &'w mut [S::Stored],
    cache: Option<Cache<'w>>,
    /// Places in a batch.
    batch: u8,
    /// Places that are taken, and that have had their context added.
    filled: u8,
    completed: u8,
    /// How many of the latest lie after the end of the sentence.
    outside: u8,
}

fn row_cells(crf: &Crf, batch: usize) -> usize {
    (crf.span() - 1 + batch) * crf.grid.stride
}

fn entry_cells<S>(crf: &Crf) -> usize {
    let key_cells = crf.views.len() * size_of::<Key>() / size_of::<S>();
    crf.span() * crf.grid.stride + key_cells.next_multiple_of(LANES)
}

impl<'w, S: Score> Scorer<'w, S> {
    /// Takes all that is left of the workspace.
    pub fn new(crf: &Crf, batch: usize, carver: &mut Carver<'w>) -> Self {
        let pair_rows = if crf.pair_families.is_empty() { 0 } else { crf.grid.labels };
        let transitions = carver.take(pair_rows * crf.grid.stride);
        let keys = carver.take((usize::from(crf.header.history) + batch) * crf.views.len() + batch);
        let starts = carver.take(batch);
        let (rows, entry) = (row_cells(crf, batch), entry_cells::<S>(crf));
        let cache = Cache::new(carver, rows * size_of::<S>(), entry * size_of::<S>());
        if carver.spare() >= rows * size_of::<S>() + CACHE_LINE {
            carver.align(CACHE_LINE);
        }
        let cells = carver.take(rows + entry * cache.as_ref().map_or(0, Cache::entry_count));
        Self {
            cells,
            keys,
            starts,
            transitions,
            cache,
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
            self.cells.get_mut(usize::from(header.ahead) * stride..(crf.span() - 1) * stride)?;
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
        model: (&Crf, &Settings),
        scratch: &mut Word,
        words: Words,
    ) -> Option<()> {
        let (crf, grid, count) = (model.0, kernel.refine(model.0.grid), words.tokens.len());
        let first_fresh = usize::from(self.filled) + crf.span() - 1;
        let (mut fresh, bias) =
            (self.cells.get_mut(first_fresh * grid.stride..)?, crf.rows::<S>(grid, Row::Bias));
        for _ in 0..count {
            copy_rows(fresh.split_off_mut(..grid.stride)?, bias.get(..grid.stride)?);
        }
        let every = u64::MAX.checked_shr((MAX_BATCH - count) as u32).unwrap_or(0);
        let mut new = match self.cache {
            Some(_) => {
                every
                    ^ kernel.apart(
                        #[inline(always)]
                        || self.add_cached(kernel, crf, words),
                    )?
            }
            None => every,
        };
        if new != 0 && K::VECTOR && count > 1 {
            kernel.apart(
                #[inline(always)]
                || {
                    let mut scratch = <[Word; WORDS_AT_ONCE]>::new_zeroed();
                    while new != 0 {
                        self.add_new(kernel, model, &mut scratch, words, &mut new)?;
                    }
                    Some(())
                },
            )?;
        }
        while new != 0 {
            kernel.apart(
                #[inline(always)]
                || self.add_new(kernel, model, core::array::from_mut(scratch), words, &mut new),
            )?;
        }
        self.filled += count as u8;
        Some(())
    }

    /// Adds the words that the cache holds, and returns the set of them.
    #[inline(always)]
    fn add_cached<K: Kernel<S>>(&mut self, kernel: K, crf: &Crf, words: Words) -> Option<u64> {
        let (mut cache, mut held) = (self.cache.as_mut()?.borrow(), 0);
        for ((index, token), start) in words.tokens.iter().enumerate().zip(&mut *self.starts) {
            let (text, len) = words.bytes(token)?;
            if let Some(name) = Name::of(text, len) {
                let (entry, found) = cache.find(name)?;
                *start = entry as u32;
                held |= u64::from(found) << (index % MAX_BATCH);
            }
        }
        self.add_entries(kernel, crf, held)?;
        Some(held)
    }

    /// Adds to each of a set of the newest places the entry that `starts` names for it.
    #[inline(always)]
    fn add_entries<K: Kernel<S>>(&mut self, kernel: K, crf: &Crf, mut places: u64) -> Option<()> {
        let (grid, span, key_stride) = (kernel.refine(crf.grid), crf.span(), self.key_stride(crf));
        let (entry_cells, first) = (entry_cells::<S>(crf), usize::from(self.filled));
        let (rows, entries) = self.cells.split_at_mut_checked(row_cells(crf, self.batch.into()))?;
        let rows = rows.get_mut(first * grid.stride..)?;
        let keys = self.keys.get_mut(usize::from(crf.header.history) + first..)?;
        while let Some(place) = take_lowest(&mut places) {
            let entry = entries.get(*self.starts.get(place)? as usize * entry_cells..)?;
            kernel.add(grid.padded(), span, rows.get_mut(place * grid.stride..)?, entry)?;
            let (held, _) = entry.get(span * grid.stride..)?.as_bytes().as_chunks::<8>();
            for view in 0..crf.views.len() {
                *keys.get_mut(view * key_stride + place)? = zerocopy::transmute!(*held.get(view)?);
            }
        }
        Some(())
    }

    /// Looks up as many of the set of `new` words as `scratch` holds, and takes them out of it.
    #[inline(always)]
    fn add_new<K: Kernel<S>, const N: usize>(
        &mut self,
        kernel: K,
        (crf, settings): (&Crf, &Settings),
        scratch: &mut [Word; N],
        words: Words,
        new: &mut u64,
    ) -> Option<()> {
        let (grid, key_stride, first) =
            (kernel.refine(crf.grid), self.key_stride(crf), usize::from(self.filled));
        let (row_cells, entry_cells) = (row_cells(crf, self.batch.into()), entry_cells::<S>(crf));
        let (mut starts, mut count, mut cached) = ([0; N], 0, 0);
        while let Some(word) = scratch.get_mut(count)
            && let Some(place) = take_lowest(new)
        {
            let (text, len) = words.bytes(words.tokens.get(place)?)?;
            word.load(settings, text, len);
            let keys = crf.views.iter().map(|view| word.key(settings.seed, view.selector()));
            // The weights go to a cache entry, unless one of these words has just taken it.
            let start = if let Some(cache) = &mut self.cache
                && let Some(name) = Name::of(text, len)
                && let entry = *self.starts.get(place)? as usize
                && let start = row_cells + entry * entry_cells
                && !starts.contains(&(start as u32))
            {
                cache.insert(entry, name)?;
                cached |= 1 << place;
                let entry = self.cells.get_mut(start..)?.get_mut(..entry_cells)?;
                let (rows, held) = entry.split_at_mut_checked(crf.span() * grid.stride)?;
                rows.as_mut_bytes().fill(0);
                for (held, key) in held.as_mut_bytes().as_chunks_mut::<8>().0.iter_mut().zip(keys) {
                    *held = zerocopy::transmute!(key);
                }
                start
            } else {
                for (view, key) in keys.enumerate() {
                    *self.keys.get_mut(
                        view * key_stride + usize::from(crf.header.history) + first + place,
                    )? = key;
                }
                (first + place) * grid.stride
            };
            *starts.get_mut(count)? = start as u32;
            count += 1;
        }
        let mut keys = [Key::default(); N];
        let (keys, cells) = (keys.get_mut(..count)?, &mut *self.cells);
        for family in crf.word_families {
            let selector = family.view.selector();
            for (key, word) in keys.iter_mut().zip(&*scratch) {
                *key = word.key(settings.seed, selector);
            }
            if N > 1 {
                kernel.apart(
                    #[inline(always)]
                    || family.add(kernel, crf, keys, &starts, cells),
                )?;
            } else {
                family.add(kernel, crf, keys, &starts, cells)?;
            }
        }
        if cached != 0 {
            self.add_entries(kernel, crf, cached)?;
        }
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
        let rows = self.cells.get_mut(usize::from(self.filled) * grid.stride..)?;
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
        for (place, start) in (first..filled).zip(&mut *self.starts) {
            *start = (place * grid.stride) as u32;
        }
        for family in crf.context_families {
            // What reads only places outside the sentence is in the edge rows already.
            let end = filled.saturating_sub(self.outside.saturating_sub(family.reach).into());
            let keys = combine(self.keys, stride, crf, family, first..end.max(first))?;
            let (starts, cells) = (&*self.starts, &mut *self.cells);
            kernel.apart(
                #[inline(always)]
                || family.add(kernel, crf, keys, starts, cells),
            )?;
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
                family.add(kernel, crf, key, &[0], self.transitions)?;
            }
            transitions = self.transitions;
        }
        Some((self.cells.get(rows.start * grid.stride..rows.end * grid.stride)?, transitions))
    }

    /// Empties the batch if it is full, keeping what the next one adds to.
    #[inline(always)]
    pub fn recycle(&mut self, crf: &Crf) -> Option<()> {
        if self.room() > 0 {
            return Some(());
        }
        let (batch, stride) = (usize::from(self.batch), self.key_stride(crf));
        let words = <[[u64; 4]]>::mut_from_bytes(
            self.cells.get_mut(..row_cells(crf, batch))?.as_mut_bytes(),
        )
        .ok()?;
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

/// Takes the lowest member out of a set.
#[inline(always)]
fn take_lowest(set: &mut u64) -> Option<usize> {
    let lowest = (*set != 0).then_some(set.trailing_zeros() as usize)?;
    *set &= *set - 1;
    Some(lowest)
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
        for (key, &value) in combined.iter_mut().zip(values) {
            *key = key.then(value);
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
