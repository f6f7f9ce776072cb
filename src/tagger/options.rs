//! What a caller chooses about tagging.

/// How a [`Tagger`](crate::Tagger) reads text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// A single newline ends a sentence. Otherwise that takes a blank line, or a model that was
    /// trained on one sentence a line.
    pub lines: bool,
    /// Small chunks wait in the workspace until [`GATHER_BYTES`](crate::GATHER_BYTES) have come, or an empty chunk
    /// does. The same entities are then found faster, but later.
    pub gather: bool,
    /// Above zero, more names are found and more of them are wrong: a word's odds of being in one
    /// grow e times for every 10.
    #[cfg(feature = "recall")]
    pub recall: i8,
}
