//! The lexicons section: classes of single words, which only the CRF reads.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::text::word::{Form, Part, Selector, Word};
use crate::wire::table::Table;

/// One lexicon as a model stores it. Each slot of its table starts with a class.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct WordList {
    /// Its offsets count from the start of the section.
    pub table: Table,
    /// Capitals tell words apart.
    pub cased: u8,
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
        let form = if list.cased == 0 { Form::Lower } else { Form::Cased };
        let key = word.key(seed, Selector::new(form, Part::Whole));
        let (slot, found) = list.table.probe(self.0, key)?;
        self.0.get(slot).copied().filter(|_| found)
    }

    /// Whether the tables follow the lists and fill the section.
    pub fn is_sound(&self) -> bool {
        let check = || {
            let (&count, rest) = self.0.split_first()?;
            let lists: &[WordList] = crate::wire::Reader(rest).records(count.into())?;
            lists.iter().try_fold(1 + size_of_val(lists), |at, list| list.table.end(self.0, at))
        };
        check().unwrap_or(0) == self.0.len()
    }
}
