//! The lexicons section: classes of single words, which only the CRF reads.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::text::word::{Form, Part, Selector, Word};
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
    /// The class of `word` in lexicon number `lexicon`. Unknown words have class 0.
    #[inline(never)]
    pub fn class(&self, lexicon: u8, seed: u32, word: &Word) -> u8 {
        self.find(lexicon, seed, word).unwrap_or(0)
    }

    fn find(&self, lexicon: u8, seed: u32, word: &Word) -> Option<u8> {
        let (_, lists) = self.0.split_first().filter(|&(&count, _)| lexicon < count)?;
        let record = lists.get(usize::from(lexicon) * size_of::<WordList>()..)?;
        let (list, _) = WordList::ref_from_prefix(record).ok()?;
        let mut forms = list.forms;
        while forms != 0 {
            let form = if forms & WordList::CASED == 0 { Form::Lower } else { Form::Cased };
            let key = word.key(seed, Selector::new(form, Part::Whole));
            if let (slot, true) = list.table.probe(self.0, key)? {
                return self.0.get(slot + usize::from(list.column)).copied();
            }
            forms &= if form == Form::Cased { WordList::LOWER } else { 0 };
        }
        None
    }

    /// Whether the tables follow the lists and fill the section.
    pub fn is_sound(&self) -> bool {
        let check = || {
            let (&count, rest) = self.0.split_first()?;
            let lists: &[WordList] = crate::wire::Reader(rest).records(count.into())?;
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
