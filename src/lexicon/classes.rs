//! The lexicons section: classes of single words, which only the CRF reads.

use core::hint::select_unpredictable;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::text::word::{Form, Part, Selector, Word};
use crate::wire::table::Table;
use crate::wire::{Key, Reader};

/// One lexicon as a model stores it. Lexicons of the same words share a table, in whose slots
/// each has one byte.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct WordList {
    /// Its offsets count from the start of the section.
    pub table: Table,
    /// Which forms of a word are looked up.
    pub forms: u8,
    /// Its byte in a slot. Unless that is the first, its table is that of the lexicon before.
    pub column: u8,
}

impl WordList {
    pub const LOWER: u8 = 1;
    /// This is tried first.
    pub const CASED: u8 = 2;
}

/// A model's lexicons section: a count, that many [`WordList`]s, and their tables. Every read is
/// checked, so no contents are unsafe.
#[derive(Clone, Copy, Default)]
pub(crate) struct WordClasses<'m>(pub &'m [u8]);

impl WordClasses<'_> {
    /// Gives `word` its class in lexicon number `lexicon`. Unknown words have class 0.
    #[cfg_attr(vectors, inline(always))]
    #[cfg_attr(not(vectors), inline(never))]
    pub fn classify(&self, lexicon: u8, seed: u32, word: &mut Word) {
        let key =
            |words: &[Word], form| [words.first().map(|it| it.key(seed, form)).unwrap_or_default()];
        self.classify_each(lexicon, core::slice::from_mut(word), key);
    }

    /// [`WordClasses::classify`] for at most `N` words that have been treated alike since they were
    /// loaded, given a way to find their `keys`.
    #[inline(always)]
    pub fn classify_each<const N: usize>(
        &self,
        lexicon: u8,
        words: &mut [Word],
        keys: impl Fn(&[Word], Selector) -> [Key; N],
    ) {
        let is_known = words.first().is_some_and(|word| word.remembered_class(lexicon).is_some());
        if is_known || self.find(lexicon, words, keys).is_none() {
            for word in words {
                word.set_class(word.remembered_class(lexicon).unwrap_or(0));
            }
        }
    }

    /// The lexicons that share this one's table have their classes in the same slot, so the words
    /// remember those too.
    #[cfg_attr(vectors, inline(never))]
    fn find<const N: usize>(
        &self,
        lexicon: u8,
        words: &mut [Word],
        keys: impl Fn(&[Word], Selector) -> [Key; N],
    ) -> Option<()> {
        let (&count, records) = self.0.split_first()?;
        let lists: &[WordList] = Reader(records).records(count.into())?;
        let (list, later) = lists.get(lexicon.into()..)?.split_first()?;
        let slots = self.slots(list, words, keys)?;
        let class = |list: &WordList, slot: usize| {
            let class = self.0.get(slot + usize::from(list.column)).copied().unwrap_or(0);
            select_unpredictable(slot == 0, 0, class)
        };
        for (word, slot) in words.iter_mut().zip(slots) {
            word.set_class(class(list, slot));
            word.remember_class(lexicon, class(list, slot));
        }
        let sharing = later.iter().take_while(|next| next.column != 0 && next.forms == list.forms);
        for (next, number) in sharing.zip(lexicon..u8::MAX) {
            for (word, slot) in words.iter_mut().zip(slots) {
                word.remember_class(number + 1, class(next, slot));
            }
        }
        Some(())
    }

    /// Where the slot of each word starts, or 0 if `list` lacks it. No branch depends on what one
    /// word finds, so they all wait for memory together.
    #[inline(always)]
    fn slots<const N: usize>(
        &self,
        list: &WordList,
        words: &[Word],
        keys: impl Fn(&[Word], Selector) -> [Key; N],
    ) -> Option<[usize; N]> {
        let (mut slots, mut forms, table) = ([0; N], list.forms, list.table);
        while forms != 0 && slots.iter().take(words.len()).any(|&slot| slot == 0) {
            let form = if forms & WordList::CASED == 0 { Form::Lower } else { Form::Cased };
            let keys = keys(words, Selector::new(form, Part::Whole));
            for (slot, key) in slots.iter_mut().zip(keys).take(words.len()) {
                let (at, found) = table.probe(self.0, key)?;
                *slot = select_unpredictable(found & (*slot == 0), at, *slot);
            }
            forms &= if form == Form::Cased { WordList::LOWER } else { 0 };
        }
        Some(slots)
    }

    /// Whether the tables follow the lists and fill the section.
    pub fn is_sound(&self) -> bool {
        let check = || {
            let (&count, rest) = self.0.split_first()?;
            let lists: &[WordList] = Reader(rest).records(count.into())?;
            let (mut start, mut end) = (0, 1 + size_of_val(lists));
            for list in lists {
                start = if list.column == 0 { end } else { start };
                end = list.table.end(self.0, start).filter(|_| list.table.is_inline())?;
            }
            Some(end)
        };
        check().unwrap_or(0) == self.0.len()
    }
}
