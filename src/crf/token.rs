//! A token on its way through the CRF.

use zerocopy::{FromBytes, Immutable, IntoBytes};

use crate::text::Piece;

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C, align(4))]
pub(crate) struct Token {
    /// The low half of its offset: the tokens of one sentence are never far apart.
    pub start: u32,
    pub len: u8,
    /// [`Token::INVALID`], its part in a rule's entity or veto, or else 0.
    pub mark: u8,
    /// Until the token is in a batch, its source may keep a note here: a rule's hit, or which of
    /// the caller's tokens it is from.
    pub label: u8,
    /// The paths still disagreed on its label, and the best so far was taken. Until the token is in
    /// a batch, this holds [`Token::to_sentence_end`].
    pub forced: u8,
}

impl Token {
    /// The mark of a token that is not UTF-8, and so no name.
    pub const INVALID: u8 = 1;

    /// `piece`, of a text that starts at `offset`.
    #[inline(always)]
    pub fn new(piece: Piece, offset: u32) -> Token {
        Token {
            start: offset.wrapping_add(piece.start as u32),
            len: piece.len as u8,
            mark: piece.invalid.into(),
            label: 0,
            forced: 0,
        }
    }

    /// For the first token that waits for a batch, the tokens from it to its sentence's end, or 0 if
    /// that has not been read.
    #[inline(always)]
    pub fn to_sentence_end(self) -> usize {
        self.forced.into()
    }

    #[inline(always)]
    pub fn set_to_sentence_end(&mut self, tokens: usize) {
        self.forced = tokens as u8;
    }

    /// Its whole offset, which is within two gigabytes of `near`.
    #[inline(always)]
    pub fn start_near(&self, near: u64) -> u64 {
        near.wrapping_add_signed((self.start.wrapping_sub(near as u32) as i32).into())
    }
}

/// Some tokens, and the text that their offsets count from `offset`.
#[derive(Clone, Copy)]
pub(crate) struct Words<'t> {
    pub text: &'t [u8],
    pub offset: u32,
    pub tokens: &'t [Token],
}

impl<'t> Words<'t> {
    /// The text from `token` on, and how much of it is the token.
    #[inline(always)]
    pub fn bytes(&self, token: &Token) -> Option<(&'t [u8], usize)> {
        Some((self.text.get(token.start.wrapping_sub(self.offset) as usize..)?, token.len.into()))
    }
}
