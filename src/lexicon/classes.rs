//! The lexicons section: classes of single words, which only the CRF reads.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::text::word::{Form, Part, Selector, Word};
use crate::wire::Reader;
use crate::wire::table::Table;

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
        let class = word.remembered_class(lexicon).or_else(|| self.find(lexicon, seed, word));
        word.set_class(class.unwrap_or(0));
    }

    /// The lexicons that share this one's table have their classes in the same slot, so the word
    /// remembers those too.
    #[cfg_attr(vectors, inline(never))]
    fn find(&self, lexicon: u8, seed: u32, word: &mut Word) -> Option<u8> {
        let (&count, records) = self.0.split_first()?;
        let lists: &[WordList] = Reader(records).records(count.into())?;
        let (list, later) = lists.get(lexicon.into()..)?.split_first()?;
        let slot = self.slot(list, seed, word);
        let class = |list: &WordList| {
            slot.and_then(|slot| self.0.get(slot + usize::from(list.column)).copied()).unwrap_or(0)
        };
        word.remember_class(lexicon, class(list));
        let sharing = later.iter().take_while(|next| next.column != 0 && next.forms == list.forms);
        for (next, number) in sharing.zip(lexicon..u8::MAX) {
            word.remember_class(number + 1, class(next));
        }
        Some(class(list))
    }

    /// Where the slot of `word` starts, if `list` has it.
    #[inline(always)]
    fn slot(&self, list: &WordList, seed: u32, word: &Word) -> Option<usize> {
        let mut forms = list.forms;
        while forms != 0 {
            let form = if forms & WordList::CASED == 0 { Form::Lower } else { Form::Cased };
            let key = word.key(seed, Selector::new(form, Part::Whole));
            if let (slot, true) = list.table.probe(self.0, key)? {
                return Some(slot);
            }
            forms &= if form == Form::Cased { WordList::LOWER } else { 0 };
        }
        None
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
