//! Tokens from chunks of text, with the few bytes at a chunk's edge carried over to the next.

use core::cell::Cell;

use zerocopy::{FromBytes, IntoBytes};

use super::input::Read;
use crate::crf::Token;
use crate::text::word::Word;
use crate::text::{Cursor, LOOKAHEAD, MAX_TOKEN_BYTES, Pause, Piece, Settings, Tokenizer};
use crate::wire::drop_front;

/// The most bytes that one read looks at, so that 32-bit offsets can tell its tokens apart.
const MAX_READ_BYTES: usize = 1 << 30;

/// A piece of text that is being tagged.
pub struct Chunk<'t>(pub(super) Cursor<'t>);

impl<'t> Chunk<'t> {
    pub(crate) fn new(text: &'t [u8], last: bool) -> Self {
        Self(Cursor { text, at: 0, complete: last })
    }
}

/// Room for the longest token and all that its scan may look at.
#[derive(FromBytes, IntoBytes)]
#[repr(C)]
pub(super) struct Carry([u8; MAX_TOKEN_BYTES + LOOKAHEAD]);

pub(super) struct Stream<'w> {
    tokenizer: Tokenizer,
    /// The offset of the current chunk.
    offset: u64,
    /// `carry[carry_at..carry_len]` are unread bytes from just before the current chunk.
    carry: &'w mut Carry,
    carry_at: u8,
    carry_len: u8,
}

impl<'w> Stream<'w> {
    pub fn new(carry: &'w mut Carry, lines: bool) -> Self {
        Self { tokenizer: Tokenizer::new(lines), offset: 0, carry, carry_at: 0, carry_len: 0 }
    }

    pub fn reset(&mut self) {
        self.tokenizer.reset();
        (self.offset, self.carry_at, self.carry_len) = (0, 0, 0);
    }

    /// The offset before which every byte of earlier chunks has been read.
    pub fn position(&self) -> u64 {
        self.offset - u64::from(self.carry_len - self.carry_at)
    }

    /// Reads some tokens into `places`.
    #[inline(always)]
    pub fn read<'s>(
        &'s mut self,
        settings: &Settings,
        scratch: &mut Word,
        Chunk(chunk): &'s mut Chunk,
        places: &mut [Token],
    ) -> Read<'s> {
        let borrowed = (self.carry_len > 0).then(|| self.top_up(chunk));
        let (carried, rest) =
            (usize::from(self.carry_len), chunk.text.get(chunk.at..).unwrap_or_default());
        let (text, places) = match borrowed {
            Some(borrowed) => (self.carry.0.get(..carried + borrowed), places.get_mut(..1)),
            None => (rest.get(..MAX_READ_BYTES).or(Some(rest)), Some(places)),
        };
        let (text, places) = (text.unwrap_or_default(), places.unwrap_or_default());
        let (offset, all_seen) =
            (self.offset + chunk.at as u64 - carried as u64, text.len() == carried + rest.len());

        let mut cursor = Cursor { text, at: 0, complete: chunk.complete && all_seen };
        let any_invalid = Cell::new(false);
        let store = |piece: Piece| {
            any_invalid.set(any_invalid.get() | piece.invalid);
            Token::new(piece, offset as u32)
        };
        let (count, mut pause) = self.tokenizer.read(settings, scratch, &mut cursor, places, store);
        match cursor.at.checked_sub(carried) {
            Some(taken) => (chunk.at, self.carry_len) = (chunk.at + taken, 0),
            None => self.carry_at = cursor.at as u8,
        }
        if pause == Pause::Starved {
            // The carry may only be written once the tokens just read are done with their bytes.
            if all_seen && count == 0 {
                self.carry_rest(chunk);
            } else {
                pause = Pause::Full;
            }
        }
        let text = if borrowed.is_some() { &self.carry.0[..] } else { rest };
        Read { text, offset, count, any_invalid: any_invalid.get(), pause }
    }

    /// Puts the rest of `chunk` after the carried bytes, and says how much fitted.
    #[inline(never)]
    fn top_up(&mut self, chunk: &Cursor) -> usize {
        drop_front(&mut self.carry.0, self.carry_at.into(), self.carry_len.into());
        (self.carry_len, self.carry_at) = (self.carry_len - self.carry_at, 0);
        let room = self.carry.0.get_mut(self.carry_len.into()..).unwrap_or_default();
        let rest = chunk.text.get(chunk.at..).unwrap_or_default();
        room.iter_mut().zip(rest).map(|(to, &from)| *to = from).count()
    }

    /// Keeps what is unread of `chunk`, which the caller may then reuse.
    fn carry_rest(&mut self, chunk: &mut Cursor) {
        self.carry_len += self.top_up(chunk) as u8;
        self.offset += chunk.text.len() as u64;
        (chunk.text, chunk.at) = (&[], 0);
    }
}
