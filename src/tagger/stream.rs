//! Tokens from chunks of text, with the few bytes at a chunk's edge carried over to the next.

use zerocopy::{FromBytes, IntoBytes};

use super::input::Event;
use crate::crf::Token;
use crate::text::word::Word;
use crate::text::{Class, LOOKAHEAD, MAX_TOKEN_BYTES, Settings, Step, Tokenizer};
use crate::wire::drop_front;

/// A piece of text that is being tagged.
pub struct Chunk<'t> {
    text: &'t [u8],
    at: usize,
    pub(super) last: bool,
}

impl<'t> Chunk<'t> {
    pub(crate) fn new(text: &'t [u8], last: bool) -> Self {
        Self { text, at: 0, last }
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

    #[inline(always)]
    pub fn next<'s>(
        &'s mut self,
        settings: &Settings,
        scratch: &mut Word,
        chunk: &'s mut Chunk,
    ) -> Event<'s> {
        loop {
            let carrying = self.carry_len != 0;
            let borrowed = if carrying { self.top_up(chunk) } else { 0 };
            let carried = usize::from(self.carry_len);
            let whole_chunk = !carrying || borrowed == chunk.text.len();
            let (text, mut at) = match carrying {
                true => (self.carry.0.get(..carried + borrowed).unwrap_or_default(), 0),
                false => (chunk.text, chunk.at),
            };
            let step =
                self.tokenizer.step(settings, scratch, text, &mut at, chunk.last && whole_chunk);
            if !carrying {
                chunk.at = at;
            } else if at >= carried {
                (chunk.at, self.carry_len) = (at - carried, 0);
            } else {
                self.carry_at = at as u8;
            }
            match step {
                Step::Token(piece) => {
                    let text = if carrying { &self.carry.0[..] } else { chunk.text };
                    return Event::Token {
                        token: Token {
                            text: text.get(piece.start..).unwrap_or(&[]),
                            len: piece.len,
                        },
                        start: self.offset - carried as u64 + piece.start as u64,
                        width: piece.len as u8,
                        invalid: piece.class == Class::Invalid,
                    };
                }
                Step::SentenceEnd => return Event::SentenceEnd,
                Step::Starved if whole_chunk => {
                    self.carry_rest(chunk);
                    return Event::Starved;
                }
                Step::Starved => {}
            }
        }
    }

    /// Puts the start of `chunk` after the carried bytes, and says how much fitted.
    #[cold]
    fn top_up(&mut self, chunk: &Chunk) -> usize {
        drop_front(&mut self.carry.0, self.carry_at.into(), self.carry_len.into());
        (self.carry_len, self.carry_at) = (self.carry_len - self.carry_at, 0);
        let room = self.carry.0.get_mut(self.carry_len.into()..).unwrap_or_default();
        let rest = chunk.text.get(chunk.at..).unwrap_or_default();
        room.iter_mut().zip(rest).map(|(to, &from)| *to = from).count()
    }

    /// Keeps what is unread of `chunk`, which the caller may then reuse.
    #[cold]
    fn carry_rest(&mut self, chunk: &mut Chunk) {
        self.carry_len += self.top_up(chunk) as u8;
        self.offset += chunk.text.len() as u64;
        *chunk = Chunk::new(&[], chunk.last);
    }
}
