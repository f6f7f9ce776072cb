//! Views: the functions of one token that templates read.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::text::word::{Form, Part, Word};
use crate::wire::Key;

/// A view as a model stores it.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    FromBytes,
    IntoBytes,
    Immutable,
    KnownLayout,
    Unaligned,
)]
#[repr(C)]
pub(crate) struct View {
    pub kind: u8,
    /// Characters of an affix, or the number of a column.
    pub argument: u8,
}

impl View {
    pub const WORD: u8 = 0;
    pub const PREFIX: u8 = 2;
    pub const SUFFIX: u8 = 4;
    /// Added to one of the three kinds above, to read the lower-case form.
    pub const LOWER: u8 = 1;
    pub const SHAPE: u8 = 6;
    pub const COLUMN: u8 = 7;

    /// Whether the word alone decides this view.
    pub fn reads_word(self) -> bool {
        self.kind < Self::COLUMN
    }

    /// The input column that this view reads.
    pub fn column(self) -> usize {
        if self.kind == Self::COLUMN { self.argument.into() } else { 0 }
    }

    /// The key of this view's value, once `word` holds the cell of its column.
    #[inline(always)]
    pub fn key(self, seed: u32, word: &Word) -> Key {
        let (form, part) = match self.kind {
            Self::SHAPE => return word.shape_key(seed),
            Self::COLUMN => (Form::Cased, Part::Whole),
            kind => (
                if kind & Self::LOWER == 0 { Form::Cased } else { Form::Lower },
                match kind & !Self::LOWER {
                    Self::PREFIX => Part::Prefix(self.argument),
                    Self::SUFFIX => Part::Suffix(self.argument),
                    _ => Part::Whole,
                },
            ),
        };
        word.key(seed, form, part)
    }
}
