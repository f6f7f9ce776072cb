//! Label scores for a batch of tokens.
//!
//! Each token is looked up once, and adds its weights to its own row of scores and to its
//! neighbours'. The token in place `p` of the batch touches the rows from `p` on, so row `p`,
//! which belongs to the token `ahead` before it, is then complete.

use core::ops::Range;

use zerocopy::{FromBytes, IntoBytes};

use super::cache::Cache;
use super::family::Family;
use super::kernel::Kernel;
use super::score::{Score, copy_scores, swap_order};
use super::section::Row;
use super::words::Places;
use super::{Crf, MAX_BATCH, Tables, Token, View, Words};
use crate::text::word::Word;
use crate::wire::{CACHE_LINE, Carver, Key, drop_front};

pub(crate) struct Scorer<'w, S: Score> {
    rows: &'w mut [S],
    /// For each remembered view, the keys of `history` earlier places, of the batch, and of the
    /// `ahead` places after a sentence.
    keys: &'w mut [Key],
    /// The transitions into one token, for a model in which they depend on the input.
    transitions: &'w mut [S],
    cache: Option<Cache<'w, S>>,
    /// Places in a batch.
    batch: u8,
    /// Places that are taken, and that have had their context added.
    filled: u8,
    completed: u8,
    /// The `ahead` places after the sentence have been added too.
    ended: bool,
}

impl<'w, S: Score> Scorer<'w, S> {
    /// Takes all that is left of the workspace.
    pub fn new(crf: &Crf, batch: usize, carver: &mut Carver<'w>) -> Self {
        let pair_rows = if crf.pair_families.is_empty() { 0 } else { crf.grid.labels };
        let transitions = carver.take(pair_rows * crf.grid.stride);
        let keys = carver.take(key_stride(crf, batch) * crf.views.len());
        // What places after a sentence add can land beyond the rows that tokens touch.
        let ends = crf
            .context_families
            .iter()
            .map(|f| usize::from(f.reach) + usize::from(f.first_row) + usize::from(f.row_count));
        let cells = (ends.fold(crf.span(), usize::max) - 1 + batch) * crf.grid.stride;
        if carver.spare() >= cells * size_of::<S>() + CACHE_LINE {
            carver.align(CACHE_LINE);
        }
        let (rows, cache, batch) =
            (carver.take(cells), Cache::new(crf, batch, carver), batch as u8);
        Self { rows, keys, transitions, cache, batch, filled: 0, completed: 0, ended: false }
    }

    /// Free places in the batch.
    #[inline(always)]
    pub fn room(&self) -> usize {
        usize::from(self.batch - self.filled)
    }

    /// How many words it can look up at once, if it has a cache.
    #[inline(always)]
    pub fn reach(&self) -> Option<usize> {
        self.cache.as_ref().filter(|_| cfg!(feature = "word-cache")).map(|cache| cache.reach.into())
    }

    /// The words that have been looked up and are not in a batch yet.
    #[inline(always)]
    pub fn waiting(&self) -> usize {
        self.cache.as_ref().filter(|_| cfg!(feature = "word-cache")).map_or(0, Cache::waiting)
    }

    pub fn reset(&mut self) {
        if let Some(cache) = self.cache.as_mut().filter(|_| cfg!(feature = "word-cache")) {
            cache.forget_waiting();
        }
    }

    /// The distance from one view's keys to the next one's.
    #[inline(always)]
    fn key_stride(&self, crf: &Crf) -> usize {
        key_stride(crf, self.batch.into())
    }

    /// Gives the places from `first`, counted from the oldest that is remembered, the keys of
    /// these distances from the sentence.
    #[cfg_attr(not(vectors), inline(never))]
    fn set_outside(&mut self, crf: &Crf, first: usize, distances: Range<i32>) -> Option<()> {
        let stride = self.key_stride(crf);
        for view in 0..crf.views.len() {
            for (key, distance) in
                self.keys.get_mut(view * stride + first..)?.iter_mut().zip(distances.clone())
            {
                *key = Key::outside(distance);
            }
        }
        Some(())
    }

    /// Gets ready for a new sentence. Its first `ahead` rows will belong to no token.
    #[inline(always)]
    pub fn start(&mut self, crf: &Crf) -> Option<()> {
        (self.filled, self.completed, self.ended) = (0, 0, false);
        let (header, stride) = (&crf.header, crf.grid.stride);
        let first =
            self.rows.get_mut(usize::from(header.ahead) * stride..(crf.span() - 1) * stride)?;
        copy_scores(first, crf.rows::<S>(crf.grid, Row::Edges));
        self.set_outside(crf, 0, -i32::from(header.history)..0)
    }

    /// Finds what `words` score by themselves. With a cache they then wait for
    /// [`Scorer::add_waiting`]. Without one they go straight into the batch.
    #[inline(always)]
    pub fn look_up<K: Kernel<S>>(
        &mut self,
        kernel: K,
        tables: Tables,
        scratch: &mut Word,
        words: Words,
    ) -> Option<()> {
        match &mut self.cache {
            Some(cache) if cfg!(feature = "word-cache") => cache.look_up(kernel, tables, words),
            _ => {
                let (places, _) = self.open_places(kernel, tables.crf, words.tokens.len())?;
                tables.add(kernel, words, scratch, places)
            }
        }
    }

    /// Takes the next `count` waiting words into the batch.
    #[inline(always)]
    pub fn add_waiting<K: Kernel<S>>(&mut self, kernel: K, crf: &Crf, count: usize) -> Option<()> {
        apart!(kernel, {
            let (places, cache) = self.open_places(kernel, crf, count)?;
            cache?.add(kernel, crf, count, places)
        })
    }

    /// Takes the next `count` places of the batch, and starts the rows that they first touch.
    #[inline(always)]
    fn open_places<K: Kernel<S>>(
        &mut self,
        kernel: K,
        crf: &Crf,
        count: usize,
    ) -> Option<(Places<'_, S>, Option<&mut Cache<'w, S>>)> {
        let (grid, first, key_stride) =
            (kernel.refine(crf.grid), usize::from(self.filled), self.key_stride(crf));
        let rows = self.rows.get_mut(first * grid.stride..)?;
        let bias = grid.row(crf.rows::<S>(grid, Row::Bias), 0)?;
        let mut fresh =
            rows.get_mut((crf.span() - 1) * grid.stride..)?.get_mut(..count * grid.stride)?;
        while let Some(row @ [_, ..]) = fresh.split_off_mut(..grid.stride) {
            copy_scores(row, bias);
        }
        let keys = self.keys.get_mut(usize::from(crf.header.history) + first..).unwrap_or_default();
        self.filled += count as u8;
        Some((Places { rows, keys, key_stride }, self.cache.as_mut()))
    }

    /// Gives the newest `tokens` the keys of their other input columns.
    pub fn read_columns<'t>(
        &mut self,
        Tables { crf, settings }: Tables,
        word: &mut Word,
        tokens: &[Token],
        cell: impl Fn(&Token, usize) -> &'t [u8],
    ) -> Option<()> {
        for (index, view) in crf.views.iter().enumerate().filter(|(_, it)| it.kind == View::COLUMN)
        {
            for (key, token) in self.newest_keys(crf, index, tokens.len())?.iter_mut().zip(tokens) {
                let text = cell(token, view.column());
                word.load(settings, text, text.len());
                *key = word.key(settings.seed, view.selector());
            }
        }
        Some(())
    }

    /// The keys of one remembered view, from the `count` newest places on.
    #[inline(always)]
    fn newest_keys(&mut self, crf: &Crf, view: usize, count: usize) -> Option<&mut [Key]> {
        let first =
            (usize::from(crf.header.history) + usize::from(self.filled)).checked_sub(count)?;
        self.keys.get_mut(view * key_stride(crf, self.batch.into()) + first..)
    }

    /// Gives the newest `tokens` the keys of their hits, which they hold in place of labels.
    #[cfg(feature = "rules")]
    #[inline(never)]
    pub fn read_hits(
        &mut self,
        crf: &Crf,
        seed: u32,
        word: &mut Word,
        tokens: &[Token],
    ) -> Option<()> {
        let Some(hit) = crf.views.last().filter(|view| view.kind == View::HIT) else {
            return Some(());
        };
        let keys = self.newest_keys(crf, crf.views.len() - 1, tokens.len())?;
        let mut key_of = |class| {
            word.set_class(class);
            word.key(seed, hit.selector())
        };
        let no_hit = key_of(0);
        for (key, token) in keys.iter_mut().zip(tokens) {
            *key = if token.label == 0 { no_hit } else { key_of(token.label) };
        }
        Some(())
    }

    /// Adds the `ahead` places after the sentence's end, which complete its last tokens.
    #[inline(always)]
    pub fn add_outside<K: Kernel<S>>(&mut self, kernel: K, crf: &Crf) -> Option<()> {
        let (grid, header, first) =
            (kernel.refine(crf.grid), &crf.header, usize::from(self.filled));
        let edges =
            crf.rows::<S>(grid, Row::Edges).get(usize::from(header.behind) * grid.stride..)?;
        kernel.add(
            grid.padded(),
            header.ahead.into(),
            self.rows.get_mut(first * grid.stride..)?,
            edges,
        )?;
        self.ended = true;
        self.set_outside(crf, usize::from(header.history) + first, 1..i32::from(header.ahead) + 1)
    }

    /// Adds what the new places score together with those before them, and returns their numbers.
    #[inline(always)]
    pub fn complete<K: Kernel<S>>(&mut self, kernel: K, crf: &Crf) -> Option<Range<usize>> {
        let (grid, stride) = (kernel.refine(crf.grid), self.key_stride(crf));
        let (first, filled) = (usize::from(self.completed), usize::from(self.filled));
        let outside = if self.ended { crf.header.ahead } else { 0 };
        let cache = self.cache.as_ref().filter(|_| cfg!(feature = "word-cache"));
        for (number, family) in crf.context_families.iter().enumerate() {
            if cache.is_some_and(|cache| cache.holds_family(number)) {
                continue;
            }
            // What reads only places outside the sentence is in the edge rows already.
            let mut places = first..filled + usize::from(outside.min(family.reach));
            while !places.is_empty() {
                let (start, rows) =
                    (places.start, self.rows.get_mut(places.start * grid.stride..)?);
                places.start += if K::VECTOR {
                    let (mut keys, count) =
                        ([Key::default(); MAX_BATCH], places.len().min(MAX_BATCH));
                    let keys = keys.get_mut(..count)?;
                    apart!(kernel, {
                        let newest = usize::from(crf.header.history) + start;
                        family.combine(crf, (self.keys, stride), newest, keys)?;
                        family.add_run(kernel, crf, keys, rows)
                    })?;
                    count
                } else {
                    family.add_one(
                        kernel,
                        crf,
                        key_at(self.keys, stride, crf, family, start)?,
                        rows,
                    )?;
                    1
                };
            }
        }
        self.completed = self.filled;
        Some(first..filled + usize::from(outside))
    }

    /// Applies the recall control to some complete rows.
    #[cfg(feature = "recall")]
    pub fn bias(&mut self, crf: &Crf, recall: i8, rows: &Range<usize>) {
        let cells = self.rows.get_mut(rows.start * crf.grid.stride..rows.end * crf.grid.stride);
        super::recall::bias_rows(crf, recall, cells.unwrap_or_default());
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
            copy_scores(self.transitions, transitions);
            for family in crf.pair_families {
                let key = key_at(self.keys, stride, crf, family, rows.start)?;
                family.add_one(kernel, crf, key, self.transitions)?;
            }
            swap_order(self.transitions);
            transitions = <[S::Stored]>::ref_from_bytes(self.transitions.as_bytes()).ok()?;
        }
        Some((self.rows.get(rows.start * grid.stride..rows.end * grid.stride)?, transitions))
    }

    /// Empties the batch, which is full, keeping what the next one adds to.
    #[cfg_attr(vectors, inline(always))]
    #[cfg_attr(not(vectors), inline(never))]
    pub fn recycle(&mut self, crf: &Crf) -> Option<()> {
        let (batch, stride) = (usize::from(self.batch), self.key_stride(crf));
        let pieces = <[[u64; 4]]>::mut_from_bytes(self.rows.as_mut_bytes()).ok()?;
        let row = crf.grid.stride * size_of::<S>() / size_of::<[u64; 4]>();
        for to in 0..(crf.span() - 1) * row {
            // Taken apart, a piece is moved without a call to memmove.
            let [a, b, c, d] = *pieces.get(to + batch * row)?;
            *pieces.get_mut(to)? = [a, b, c, d];
        }
        for view in 0..crf.views.len() {
            drop_front(
                self.keys.get_mut(view * stride..)?,
                batch,
                batch + usize::from(crf.header.history),
            );
        }
        (self.filled, self.completed) = (0, 0);
        Some(())
    }
}

fn key_stride(crf: &Crf, batch: usize) -> usize {
    usize::from(crf.header.history) + batch + usize::from(crf.header.ahead)
}

#[inline(always)]
fn key_at(views: &[Key], stride: usize, crf: &Crf, family: &Family, place: usize) -> Option<Key> {
    let (mut key, newest) = (Key::default(), usize::from(crf.header.history) + place);
    family.combine(crf, (views, stride), newest, core::slice::from_mut(&mut key)).map(|()| key)
}
