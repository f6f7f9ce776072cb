//! What words score by themselves: from the cache, or else from their families' tables.

use zerocopy::{FromZeros, IntoBytes};

use super::cache::{Cache, DRAFTS, Name};
use super::kernel::{Grid, Kernel};
use super::score::{LANES, Score};
use super::{Crf, MAX_BATCH, Words};
use crate::text::Settings;
use crate::text::word::Word;
use crate::wire::{Key, bytes_at};

/// Some new words of a batch, and where their scores and keys go.
pub(super) struct Job<'a, S> {
    pub crf: &'a Crf<'a>,
    pub settings: &'a Settings<'a>,
    pub words: Words<'a>,
    /// From the first row that the first word touches.
    pub rows: &'a mut [S],
    /// From the first word's key for the first view.
    pub keys: &'a mut [Key],
    pub key_stride: usize,
}

/// Where looked-up words go: into these entries of the cache, or else straight into the batch.
type Target<'a, 'w, S> = Option<(&'a mut Cache<'w, S>, &'a [u32])>;

impl<S: Score> Job<'_, S> {
    #[inline(always)]
    pub fn run<K: Kernel<S>>(
        mut self,
        kernel: K,
        cache: Option<&mut Cache<S>>,
        scratch: &mut Word,
    ) -> Option<()> {
        let count = self.words.tokens.len();
        let mut uncached = u64::MAX.checked_shr(u64::BITS - count as u32).unwrap_or(0);
        if cfg!(feature = "word-cache")
            && let Some(cache) = cache
        {
            let entries = &mut [0; MAX_BATCH];
            let (entries, new) = (entries.get_mut(..count)?, &mut 0);
            uncached = apart!(kernel, self.find(cache, entries, new))?;
            self.look_up(kernel, *new, Some((cache, entries)), scratch)?;
            apart!(kernel, self.add_entries(kernel, cache.entries, entries))?;
        }
        self.look_up(kernel, uncached, None, scratch)
    }

    /// Gives each word an entry. Notes the set of those whose entries are `new`, and returns the
    /// set that the cache cannot take, whose entry is one of zeros.
    #[inline(always)]
    fn find(&self, cache: &mut Cache<S>, entries: &mut [u32], new: &mut u64) -> Option<u64> {
        let (mut index, words, mut missed) = (cache.next_batch(), self.words, 0u64);
        for (entry, token) in entries.iter_mut().zip(words.tokens).rev() {
            let (text, len) = words.bytes(token)?;
            *entry = match Name::of(text, len) {
                Some(name) => index.find(name)?,
                None => 0,
            };
            missed = 2 * missed + u64::from(*entry == 0);
        }
        let (mut left, mut refused) = (missed, 0);
        while left != 0 {
            let place = left.trailing_zeros() as usize;
            let (text, len) = words.bytes(words.tokens.get(place)?)?;
            match Name::of(text, len).and_then(
                #[inline(always)]
                |name| index.claim(name),
            ) {
                Some(entry) => *entries.get_mut(place)? = entry,
                None => refused |= 1 << place,
            }
            left &= left - 1;
        }
        *new = missed ^ refused;
        Some(refused)
    }

    #[inline(always)]
    fn add_entries<K: Kernel<S>>(&mut self, kernel: K, cells: &[S], entries: &[u32]) -> Option<()> {
        let (grid, span) = (kernel.refine(self.crf.grid), self.crf.span());
        kernel.add_run(grid, span, self.rows, cells, entries)?;
        let held = cells.get(span * grid.labels..)?.as_bytes();
        for view in 0..self.crf.views.len() {
            let held = held.get(view * size_of::<Key>()..)?;
            for (key, &start) in
                self.keys.get_mut(view * self.key_stride..)?.iter_mut().zip(entries)
            {
                let bytes: [u8; 8] = bytes_at(held, start as usize * size_of::<S>())?;
                *key = zerocopy::transmute!(bytes);
            }
        }
        Some(())
    }

    /// Looks up a set of the words.
    #[inline(always)]
    fn look_up<K: Kernel<S>>(
        &mut self,
        kernel: K,
        places: u64,
        target: Target<S>,
        scratch: &mut Word,
    ) -> Option<()> {
        if places == 0 {
            Some(())
        } else if K::VECTOR && !places.is_power_of_two() {
            let scratch = &mut <[Word; DRAFTS]>::new_zeroed();
            apart!(kernel, self.look_up_in_groups(kernel, places, target, scratch))
        } else {
            self.look_up_singly(kernel, places, target, scratch)
        }
    }

    /// Compiled once for both targets.
    #[inline]
    fn look_up_singly<K: Kernel<S>>(
        &mut self,
        kernel: K,
        places: u64,
        target: Target<S>,
        scratch: &mut Word,
    ) -> Option<()> {
        apart!(
            kernel,
            self.look_up_in_groups(kernel, places, target, core::array::from_mut(scratch))
        )
    }

    #[inline(always)]
    fn look_up_in_groups<K: Kernel<S>, const N: usize>(
        &mut self,
        kernel: K,
        mut places: u64,
        mut target: Target<S>,
        scratch: &mut [Word; N],
    ) -> Option<()> {
        let (crf, seed, grid) = (self.crf, self.settings.seed, kernel.refine(self.crf.grid));
        let draft_cells = crf.span() * grid.stride;
        while places != 0 {
            let (mut starts, mut count, mut taken) = ([0; N], 0, places);
            while places != 0 && count < N {
                let (place, word) = (places.trailing_zeros() as usize, scratch.get_mut(count)?);
                let (text, len) = self.words.bytes(self.words.tokens.get(place)?)?;
                word.load(self.settings, text, len);
                *starts.get_mut(count)? =
                    if target.is_some() { count * draft_cells } else { place * grid.stride } as u32;
                (places, count) = (places & (places - 1), count + 1);
            }
            let sums = match &mut target {
                Some((cache, _)) => {
                    let drafts = cache.drafts.get_mut(..count * draft_cells)?;
                    drafts.as_mut_bytes().fill(0);
                    drafts
                }
                None => &mut *self.rows,
            };
            let words = scratch.get_mut(..count)?;
            for family in crf.word_families {
                words.iter_mut().for_each(|word| family.view.prepare(&crf.lexicons, seed, word));
                let selector = family.view.selector();
                let mut uses = words.iter().zip(&starts).map(
                    #[inline(always)]
                    move |(word, &start)| (word.key(seed, selector), start),
                );
                if N > 1 {
                    apart!(kernel, family.add_many::<S, K, N>(kernel, crf, uses, sums))?;
                } else {
                    let (key, start) = uses.next()?;
                    family.add_one(kernel, crf, key, sums.get_mut(start as usize..)?)?;
                }
            }
            for (word, &start) in words.iter_mut().zip(&starts) {
                self.store(
                    kernel,
                    word,
                    start as usize,
                    taken.trailing_zeros() as usize,
                    &mut target,
                )?;
                taken &= taken.wrapping_sub(1);
            }
        }
        Some(())
    }

    /// Stores the keys of `word`'s remembered views and, in the cache, its `draft`.
    #[inline(always)]
    fn store<K: Kernel<S>>(
        &mut self,
        kernel: K,
        word: &mut Word,
        draft: usize,
        place: usize,
        target: &mut Target<S>,
    ) -> Option<()> {
        let (grid, span) = (kernel.refine(self.crf.grid), self.crf.span());
        let mut held = None;
        if let Some((cache, entries)) = target {
            let entry = cache.entries.get_mut(*entries.get(place)? as usize..)?;
            let rows = cache.drafts.get(draft..)?;
            unrolled!(kernel, span, pack(grid, span, rows, entry))?;
            held = Some(entry.get_mut(span * grid.labels..)?.as_mut_bytes().as_chunks_mut::<8>().0);
        }
        for (index, view) in self.crf.views.iter().enumerate() {
            view.prepare(&self.crf.lexicons, self.settings.seed, word);
            let key = word.key(self.settings.seed, view.selector());
            match &mut held {
                Some(held) => *held.get_mut(index)? = zerocopy::transmute!(key),
                None => *self.keys.get_mut(index * self.key_stride + place)? = key,
            }
        }
        Some(())
    }
}

/// Copies some `padded` rows to the start of `entry`, without their padding.
#[inline(always)]
fn pack<S: Score>(grid: Grid, rows: usize, padded: &[S], entry: &mut [S]) -> Option<()> {
    // Whole vectors are copied, each over the last one's padding. What the very last one covers of
    // the next entry is put back.
    let (padded, entry) =
        (padded.get(..rows * grid.stride)?, entry.get_mut(..rows * grid.stride + LANES)?);
    let beyond: [S; LANES] = *entry.get(rows * grid.labels..)?.first_chunk()?;
    for row in 0..rows {
        for at in (0..grid.stride).step_by(LANES) {
            let vector: &[S; LANES] = padded.get(row * grid.stride + at..)?.first_chunk()?;
            *entry.get_mut(row * grid.labels + at..)?.first_chunk_mut()? = *vector;
        }
    }
    *entry.get_mut(rows * grid.labels..)?.first_chunk_mut()? = beyond;
    Some(())
}
