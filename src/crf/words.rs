//! What words score by themselves, from their families' tables.

use zerocopy::FromZeros;

use super::kernel::Kernel;
use super::lookup::Probe;
use super::score::Score;
use super::{Crf, View, Words};
use crate::text::Settings;
use crate::text::word::Word;
use crate::wire::Key;

/// Words that are looked up together.
pub(super) const GROUP: usize = 16;
/// Families whose lookups are under way together.
const FAMILIES_AT_ONCE: usize = 8;

/// The parts of a model that give words their scores.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    pub crf: &'a Crf<'a>,
    pub settings: &'a Settings<'a>,
}

/// Where the scores and keys of consecutive words go.
pub(super) struct Places<'a, S> {
    /// From the first row that the first word touches.
    pub rows: &'a mut [S],
    /// From the first word's key for the first view.
    pub keys: &'a mut [Key],
    pub key_stride: usize,
}

impl Tables<'_> {
    /// Adds what `words` score to their `places`.
    #[inline(always)]
    pub(super) fn add<S: Score, K: Kernel<S>>(
        self,
        kernel: K,
        words: Words,
        scratch: &mut Word,
        places: Places<S>,
    ) -> Option<()> {
        if K::VECTOR && words.tokens.len() > 1 {
            apart!(
                kernel,
                self.add_in_groups(kernel, words, &mut <[_; GROUP]>::new_zeroed(), places)
            )
        } else {
            apart!(
                kernel,
                self.add_in_groups(kernel, words, core::array::from_mut(scratch), places)
            )
        }
    }

    #[inline(always)]
    fn add_in_groups<S: Score, K: Kernel<S>, const N: usize>(
        self,
        kernel: K,
        words: Words,
        scratch: &mut [Word; N],
        Places { mut rows, keys, key_stride }: Places<S>,
    ) -> Option<()> {
        let (stride, mut tokens, mut place) =
            (kernel.refine(self.crf.grid).stride, words.tokens, 0);
        while !tokens.is_empty() {
            let group = scratch.get_mut(..tokens.len().min(N))?;
            for word in group.iter_mut() {
                let (text, len) = words.bytes(tokens.split_off_first()?)?;
                word.load(self.settings, text, len);
            }
            self.add_group(kernel, group, rows, stride)?;
            rows = rows.get_mut(group.len() * stride..)?;
            for word in group {
                for (index, view) in self.crf.views.iter().enumerate() {
                    *keys.get_mut(index * key_stride + place)? = self.key(*view, word);
                }
                place += 1;
            }
        }
        Some(())
    }

    /// The key of one view of `word`.
    #[inline(always)]
    fn key(self, view: View, word: &mut Word) -> Key {
        view.prepare(&self.crf.lexicons, self.settings.seed, word);
        word.key(self.settings.seed, view.selector())
    }

    /// [`Tables::key`] for each of at most [`GROUP`] `words`.
    #[inline(always)]
    pub(super) fn keys<S: Score>(
        self,
        kernel: impl Kernel<S>,
        view: View,
        words: &mut [Word],
    ) -> [Key; GROUP] {
        let seed = self.settings.seed;
        let keys = |words: &[Word], selector| apart!(kernel, Word::keys(words, seed, selector));
        if view.kind == View::LEXICON {
            self.crf.lexicons.classify_each(view.argument, words, keys);
        }
        keys(words, view.selector())
    }

    /// Adds what each of at most [`GROUP`] `words` scores to `sums`, each `step` cells further on.
    #[inline(always)]
    pub(super) fn add_group<S: Score, K: Kernel<S>>(
        self,
        kernel: K,
        words: &mut [Word],
        sums: &mut [S],
        step: usize,
    ) -> Option<()> {
        if K::VECTOR && words.len() > 1 {
            return apart!(kernel, self.add_together(kernel, words, sums, step));
        }
        for (at, word) in words.iter_mut().enumerate() {
            let sums = sums.get_mut(at * step..)?;
            for family in self.crf.word_families {
                family.view.prepare(&self.crf.lexicons, self.settings.seed, word);
                let key = word.key_inlined(self.settings.seed, family.view.selector());
                family.add_one(kernel, self.crf, key, sums)?;
            }
        }
        Some(())
    }

    /// Every lookup is begun before any is finished, so they all wait for memory together.
    #[inline(always)]
    fn add_together<S: Score, K: Kernel<S>>(
        self,
        kernel: K,
        words: &mut [Word],
        sums: &mut [S],
        step: usize,
    ) -> Option<()> {
        let (crf, count) = (self.crf, words.len());
        let mut probes = [[Probe::default(); GROUP]; FAMILIES_AT_ONCE];
        for families in crf.word_families.chunks(FAMILIES_AT_ONCE) {
            for (family, probes) in families.iter().zip(&mut probes) {
                let keys = self.keys(kernel, family.view, words);
                apart!(kernel, family.aim(kernel, crf, keys.get(..count)?, probes))?;
            }
            for (family, probes) in families.iter().zip(&probes) {
                let probes = probes.get(..count)?;
                apart!(kernel, family.add_aimed::<S, K, GROUP>(kernel, crf, probes, sums, step))?;
            }
        }
        Some(())
    }
}
