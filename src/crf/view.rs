//! Views: the functions of one token that templates read.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::lexicon::WordClasses;
use crate::text::word::{Form, MAX_AFFIX, Part, Selector, Word};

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
    /// Characters of an affix, or the number of a column or lexicon.
    pub argument: u8,
}

impl View {
    pub const WORD: u8 = 0;
    pub const PREFIX: u8 = 2;
    pub const SUFFIX: u8 = 4;
    /// Added to one of the three kinds above, to read the lower-case form.
    pub const LOWER: u8 = 1;
    #[cfg(feature = "host")]
    pub const SHAPE: u8 = 6;
    pub const COLUMN: u8 = 7;
    pub const LEXICON: u8 = 8;
    /// The feature rule that the token is in, and its place there.
    pub const HIT: u8 = 9;

    pub fn is_valid(self) -> bool {
        match self.kind & !Self::LOWER {
            Self::PREFIX | Self::SUFFIX => (1..=MAX_AFFIX).contains(&self.argument),
            Self::WORD => self.argument == 0,
            _ if self.kind == Self::COLUMN => self.argument > 0,
            _ if self.kind == Self::HIT => self.argument == 0,
            _ => self.kind < Self::HIT,
        }
    }

    /// Whether the word alone decides this view.
    pub fn reads_word(self) -> bool {
        self.kind < Self::COLUMN || self.kind == Self::LEXICON
    }

    /// The input column that this view reads.
    pub fn column(self) -> usize {
        if self.kind == Self::COLUMN { self.argument.into() } else { 0 }
    }

    /// Adds to `word` whatever this view's selector needs beyond the word's own forms.
    #[inline(always)]
    pub fn prepare(self, lexicons: &WordClasses, seed: u32, word: &mut Word) {
        if self.kind == Self::LEXICON {
            lexicons.classify(self.argument, seed, word);
        }
    }

    /// What this view reads of the cell in its column.
    #[inline(always)]
    pub fn selector(self) -> Selector {
        use {Form::*, Part::*};
        static OF_KIND: [Selector; 9] = [
            Selector::new(Cased, Whole),
            Selector::new(Lower, Whole),
            Selector::new(Cased, Prefix(MAX_AFFIX)),
            Selector::new(Lower, Prefix(MAX_AFFIX)),
            Selector::new(Cased, Suffix(MAX_AFFIX)),
            Selector::new(Lower, Suffix(MAX_AFFIX)),
            Selector::SHAPE,
            Selector::new(Cased, Whole),
            Selector::CLASS,
        ];
        OF_KIND
            .get(usize::from(self.kind.min(Self::LEXICON)))
            .unwrap_or(&Selector::CLASS)
            .cut_to(self.argument)
    }
}
