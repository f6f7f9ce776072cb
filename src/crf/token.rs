//! A token on its way through the CRF.

use zerocopy::{FromBytes, IntoBytes};

use crate::text::{Class, Piece};

#[derive(Clone, Copy, FromBytes, IntoBytes)]
#[repr(C, align(4))]
pub(crate) struct Token {
    /// The low half of its offset: the tokens of one sentence are never far apart.
    pub start: u32,
    pub len: u8,
    /// It is not UTF-8, and so no name.
    pub invalid: u8,
    pub label: u8,
    /// The paths still disagreed on its label, and the best so far was taken.
    pub forced: u8,
}

impl Token {
    /// `piece`, of a text that starts at `offset`.
    #[inline(always)]
    pub fn new(piece: Piece, offset: u32) -> Token {
        Token {
            start: offset.wrapping_add(piece.start as u32),
            len: piece.len as u8,
            invalid: (piece.class == Class::Invalid).into(),
            label: 0,
            forced: 0,
        }
    }
}
