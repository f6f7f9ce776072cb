//! What words score by themselves: from the cache, or else from their families' tables.

use zerocopy::{FromZeros, IntoBytes};

use super::cache::{Cache, Name, Place};
use super::kernel::Kernel;
use super::score::Score;
use super::{Crf, Words};
use crate::text::Settings;
use crate::text::word::Word;
use crate::wire::Key;

/// With vectors, this many words are looked up together, one family after another.
const WORDS_AT_ONCE: usize = 8;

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

/// Where looked-up words go.
enum Target<'a, S> {
    /// Straight into the batch.
    Batch,
    /// Into the cache entries that start at these cells.
    Entries(&'a mut [S], &'a [[u32; 2]]),
}

impl<S: Score> Job<'_, S> {
    /// `entries` is scratch, with room for each word.
    #[inline(always)]
    pub fn run<K: Kernel<S>>(
        mut self,
        kernel: K,
        cache: Option<&mut Cache<S>>,
        entries: &mut [[u32; 2]],
        scratch: &mut Word,
    ) -> Option<()> {
        let count = self.words.tokens.len();
        let mut uncached = u64::MAX.checked_shr(u64::BITS - count as u32).unwrap_or(0);
        if let Some(cache) = cache {
            let (entries, new) = (entries.get_mut(..count)?, &mut 0);
            uncached = apart!(kernel, self.find(cache, entries, new))?;
            self.look_up(kernel, *new, Target::Entries(cache.entries, entries), scratch)?;
            apart!(kernel, self.add_entries(kernel, cache.entries, entries))?;
        }
        self.look_up(kernel, uncached, Target::Batch, scratch)
    }

    /// Gives each word an entry. Notes the set of those whose entries are `new`, and returns the
    /// set that the cache cannot take, whose entry is one of zeros.
    #[inline(always)]
    fn find(&self, cache: &mut Cache<S>, entries: &mut [[u32; 2]], new: &mut u64) -> Option<u64> {
        let (mut index, words) = (cache.next_batch(), self.words);
        let (mut missed, mut refused) = (0, 0);
        for ((place, token), [entry, _]) in (0u32..).zip(words.tokens).zip(entries) {
            let (text, len) = words.bytes(token)?;
            let found = match Name::of(text, len) {
                Some(name) => index.claim(name)?,
                None => Place::Refused,
            };
            *entry = match found {
                Place::Held(entry) => entry,
                Place::New(entry) => {
                    missed |= 1u64.wrapping_shl(place);
                    entry
                }
                Place::Refused => {
                    refused |= 1u64.wrapping_shl(place);
                    0
                }
            };
        }
        *new = missed;
        Some(refused)
    }

    #[inline(always)]
    fn add_entries<K: Kernel<S>>(
        &mut self,
        kernel: K,
        cells: &[S],
        entries: &[[u32; 2]],
    ) -> Option<()> {
        let (grid, span) = (kernel.refine(self.crf.grid).padded(), self.crf.span());
        let starts = entries.iter().map(|&[entry, _]| entry as usize);
        kernel.add_run(grid, span, self.rows, cells, starts.clone())?;
        let held = cells.get(span * grid.stride..)?.as_bytes();
        for view in 0..self.crf.views.len() {
            let held = held.get(view * size_of::<Key>()..)?;
            for (key, start) in
                self.keys.get_mut(view * self.key_stride..)?.iter_mut().zip(starts.clone())
            {
                let bytes: [u8; 8] = crate::wire::bytes_at(held, start * size_of::<S>())?;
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
            let scratch = &mut <[Word; WORDS_AT_ONCE]>::new_zeroed();
            apart!(kernel, self.look_up_in_groups(kernel, places, target, scratch))
        } else {
            self.look_up_singly(kernel, places, target, scratch)
        }
    }

    /// Compiled once for both targets, which a microcontroller's flash notices.
    #[inline(never)]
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
        let (crf, seed) = (self.crf, self.settings.seed);
        while places != 0 {
            let (mut starts, mut count) = ([0; N], 0);
            while places != 0 && count < N {
                let (place, word) = (places.trailing_zeros() as usize, scratch.get_mut(count)?);
                let (text, len) = self.words.bytes(self.words.tokens.get(place)?)?;
                word.load(self.settings, text, len);
                *starts.get_mut(count)? = self.prepare(kernel, word, place, &mut target)?;
                (places, count) = (places & (places - 1), count + 1);
            }
            let sums = match &mut target {
                Target::Batch => &mut *self.rows,
                Target::Entries(cells, _) => cells,
            };
            let (words, found) = (scratch.get(..count)?, &mut [[0; 2]; N]);
            for family in crf.word_families {
                let selector = family.view.selector();
                let uses = words.iter().zip(&starts).map(
                    #[inline(always)]
                    |(word, &start)| (word.key(seed, selector), start),
                );
                if N > 1 {
                    apart!(kernel, family.add(kernel, crf, uses, found, sums))?;
                } else {
                    family.add(kernel, crf, uses, found, sums)?;
                }
            }
        }
        Some(())
    }

    /// Stores the keys of `word`'s remembered views, and says where its weights are to be added.
    #[inline(always)]
    fn prepare<K: Kernel<S>>(
        &mut self,
        kernel: K,
        word: &Word,
        place: usize,
        target: &mut Target<S>,
    ) -> Option<u32> {
        let (grid, span) = (kernel.refine(self.crf.grid), self.crf.span());
        let (start, mut held) = match target {
            Target::Batch => ((place * grid.stride) as u32, None),
            Target::Entries(cells, entries) => {
                let [start, _] = *entries.get(place)?;
                let (rows, keys) =
                    cells.get_mut(start as usize..)?.split_at_mut_checked(span * grid.stride)?;
                rows.as_mut_bytes().fill(0);
                (start, Some(keys.as_mut_bytes().as_chunks_mut::<8>().0))
            }
        };
        for (index, view) in self.crf.views.iter().enumerate() {
            let key = word.key(self.settings.seed, view.selector());
            match &mut held {
                Some(held) => *held.get_mut(index)? = zerocopy::transmute!(key),
                None => *self.keys.get_mut(index * self.key_stride + place)? = key,
            }
        }
        Some(start)
    }
}
