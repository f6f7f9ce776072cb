//! What tagging gives.

use core::ops::Range;

/// A longer run of tokens is cut into several entities, so that a stream never waits for ever.
pub const MAX_ENTITY_TOKENS: u8 = 128;

/// A name in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Entity {
    /// Its first byte in the caller's text, or its first token if the caller gave tokens.
    pub start: u64,
    /// One past its last.
    pub end: u64,
    /// Its type. See [`Model::label`](crate::Model::label).
    pub label: u16,
    /// It had to be decided or cut to keep memory bounded, so the sentence's best labelling as a
    /// whole might differ.
    pub forced: bool,
    /// The rule that found it, or `None` if the CRF did. See [`Model::rule`](crate::Model::rule).
    pub rule: Option<u8>,
}

impl Entity {
    /// `start..end`, for slicing a text that is in memory.
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
