//! A terminal's control sequences, such as the colour code `ESC [ 3 2 m`, which count as gaps.

use super::class::Char;

/// How far a gap is into a control sequence.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Escape {
    #[default]
    None,
    Begun,
    Parameters,
}

impl Escape {
    /// Moves on by `c`, and says whether that lies between tokens. The letter that ends a
    /// sequence does, or it would join the next word.
    #[inline(always)]
    pub fn is_gap(&mut self, c: Char) -> bool {
        let is_part;
        (*self, is_part) = match (*self, c.code) {
            (_, 0x1b) => (Escape::Begun, true),
            (Escape::Begun, 0x5b) | (Escape::Parameters, 0x30..=0x3f) => (Escape::Parameters, true),
            (Escape::Parameters, 0x40..=0x7e) => (Escape::None, true),
            _ => (Escape::None, false),
        };
        is_part || c.class.is_gap()
    }
}
