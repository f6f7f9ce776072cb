//! The words and phrases that rules read. Their tables hold whole keys, not fingerprints.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::text::word::{Form, Part, Selector, Word};
use crate::wire::table::Table;
use crate::wire::{Key, U16, U32};

/// What makes two words the same. A model has a table of phrases for each that it uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Spelling {
    AnyCase,
    Exact,
    Stem,
}

impl Spelling {
    pub const ALL: [Spelling; 3] = [Spelling::AnyCase, Spelling::Exact, Spelling::Stem];

    #[inline(always)]
    pub fn key(self, seed: u32, word: &Word) -> Key {
        match self {
            Spelling::Exact => word.key(seed, Selector::new(Form::Cased, Part::Whole)),
            #[cfg(feature = "stemmer")]
            Spelling::Stem => {
                let stem = super::stemmer::Stem::of(word.form(Form::Lower));
                Key::of(seed, &stem.bytes, 0, stem.len)
            }
            _ => word.key(seed, Selector::new(Form::Lower, Part::Whole)),
        }
    }
}

/// What a table holds for a phrase, and for each run of words that a phrase starts with.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct Phrase {
    /// The half of the key that the slot's fingerprint leaves out.
    pub key_high: U32,
    /// A symbol that stands for all the entries that these words start with, and `GOES_ON`.
    pub value: U16,
}

impl Phrase {
    /// Some entry starts with these words and has more.
    pub const GOES_ON: u16 = 0x8000;

    /// The value for the words whose keys, joined by [`Key::then`], make `key`.
    #[inline(always)]
    pub fn find(table: &Table, heap: &[u8], key: Key) -> Option<u16> {
        let (slot, found) = table.probe(heap, key)?;
        let (phrase, _) = Phrase::ref_from_prefix(heap.get(slot..)?).ok()?;
        (found & (phrase.key_high.get() == key.high)).then_some(phrase.value.get())
    }
}
