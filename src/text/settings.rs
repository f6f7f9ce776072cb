//! The text section of a model: what its language needs beyond the fixed tables.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::wire::{Reader, U16, U32};

/// The bits of [`Header::flags`].
pub(crate) mod flag {
    /// A single newline ends a sentence.
    pub const LINES: u8 = 1;
    /// An apostrophe after a letter ends that word, as in `all'|Aquila`.
    pub const ELISION: u8 = 2;
    /// Tokens that a caller supplies are not split again.
    pub const KEEP_TOKENS: u8 = 4;
    /// Keys are made from a token's own bytes, with nothing folded or dropped.
    pub const RAW_BYTES: u8 = 8;
    /// No mark ends a sentence, as in `play Panic! At The Disco`.
    pub const UNPUNCTUATED: u8 = 16;
    pub const KNOWN: u8 = LINES | ELISION | KEEP_TOKENS | RAW_BYTES | UNPUNCTUATED;
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct Header {
    pub seed: U32,
    pub flags: u8,
    pub fold_count: U16,
    pub abbreviation_count: U16,
}

/// One or two characters, and the none, one or two that replace them. Zero is no character.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct Fold {
    pub from: [U16; 2],
    pub to: [U16; 2],
}

impl Fold {
    fn order(&self) -> u32 {
        u32::from(self.from[0].get()) << 16 | u32::from(self.from[1].get())
    }
}

/// Presentation forms start here. They are rare in text, and hundreds of them may fold.
const RARE: u16 = 0xfb00;

/// A model's text section.
#[derive(Clone, Copy)]
pub(crate) struct Settings<'m> {
    pub seed: u32,
    flags: u8,
    folds: &'m [Fold],
    /// The set of remainders by 256 of the characters below [`RARE`] that fold alone.
    lone_folds: [u32; 8],
    abbreviations: &'m [U32],
}

impl<'m> Settings<'m> {
    pub fn open(section: &'m [u8]) -> Option<Self> {
        let mut reader = Reader(section);
        let header: &Header = reader.record()?;
        let folds: &[Fold] = reader.records(header.fold_count.get().into())?;
        let abbreviations: &[U32] = reader.records(header.abbreviation_count.get().into())?;
        let valid = header.flags & !flag::KNOWN == 0
            && reader.0.is_empty()
            && folds.is_sorted_by(|a, b| a.order() < b.order())
            && abbreviations.iter().is_sorted();
        let mut lone_folds = [0; 8];
        for fold in folds.iter().filter(|fold| fold.from[1] == 0 && fold.from[0] < RARE) {
            let low = fold.from[0].get() as u8;
            *lone_folds.get_mut(usize::from(low / 32))? |= 1 << (low % 32);
        }
        valid.then_some(Self {
            seed: header.seed.get(),
            flags: header.flags,
            folds,
            lone_folds,
            abbreviations,
        })
    }

    pub fn lines(&self) -> bool {
        self.flags & flag::LINES != 0
    }

    pub fn elision(&self) -> bool {
        self.flags & flag::ELISION != 0
    }

    #[cfg(feature = "host")]
    pub fn without_elision(self) -> Self {
        Self { flags: self.flags & !flag::ELISION, ..self }
    }

    pub fn keep_tokens(&self) -> bool {
        self.flags & flag::KEEP_TOKENS != 0
    }

    pub fn unpunctuated(&self) -> bool {
        self.flags & flag::UNPUNCTUATED != 0
    }

    pub fn raw_bytes(&self) -> bool {
        self.flags & flag::RAW_BYTES != 0
    }

    /// Whether any of the small letters from U+00DF to U+00FF may fold.
    #[cfg(vectors)]
    #[inline(always)]
    pub(super) fn folds_latin(&self) -> bool {
        self.lone_folds[6] >> 31 | self.lone_folds[7] != 0
    }

    /// What replaces `first` and `second` (zero for none), if the model folds them.
    #[inline(always)]
    pub(super) fn fold(&self, first: u32, second: u32) -> Option<[u32; 2]> {
        let may_fold = second != 0
            || first >= RARE.into()
            || self.lone_folds.get(first as usize / 32 % 8)? >> (first % 32) & 1 != 0;
        if may_fold && first | second <= 0xffff { self.search(first, second) } else { None }
    }

    #[inline(never)]
    fn search(&self, first: u32, second: u32) -> Option<[u32; 2]> {
        let at = self.folds.binary_search_by_key(&(first << 16 | second), Fold::order).ok()?;
        self.folds.get(at).map(|fold| [fold.to[0].get().into(), fold.to[1].get().into()])
    }

    /// Whether the word whose lower-case key has this low half is an abbreviation.
    pub(super) fn is_abbreviation(&self, key_low: u32) -> bool {
        self.abbreviations.binary_search_by_key(&key_low, |key| key.get()).is_ok()
    }
}
