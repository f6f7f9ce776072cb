//! Tokens from chunks of text, with the few bytes at a chunk's edge carried over to the next.

use core::cell::Cell;

use crate::crf::Token;
use crate::text::word::Word;
use crate::text::{Cursor, LOOKAHEAD, MAX_TOKEN_BYTES, Pause, Piece, Settings, Tokenizer};
use crate::wire::{Carver, drop_front};

/// The most bytes that one read looks at, so that 32-bit offsets can tell its tokens apart.
const MAX_READ_BYTES: usize = 1 << 30;

/// A piece of text that is being tagged.
pub struct Chunk<'t>(pub(super) Cursor<'t>);

impl<'t> Chunk<'t> {
    pub(crate) fn new(text: &'t [u8], last: bool) -> Self {
        Self(Cursor { text, at: 0, complete: last })
    }
}

/// Some tokens that have been read.
pub(crate) struct Read<'t> {
    /// The bytes that they lie in, and the offset of those.
    pub text: &'t [u8],
    pub offset: u64,
    pub count: usize,
    /// One of them has a mark: it is not UTF-8, or a rule has decided it.
    pub any_marked: bool,
    /// `Full` means only that there may be more to read.
    pub pause: Pause,
}

/// Room for the longest token and all that its scan may look at.
const EDGE_BYTES: usize = MAX_TOKEN_BYTES + LOOKAHEAD;

/// The most bytes that wait with [`Options::gather`](super::Options::gather).
pub const GATHER_BYTES: usize = 2048;

pub(super) struct Stream<'w> {
    tokenizer: Tokenizer,
    /// The offset of the current chunk.
    offset: u64,
    /// `carry[carry_at..carry_len]` are unread bytes from just before the current chunk.
    carry: &'w mut [u8],
    carry_at: u16,
    carry_len: u16,
    gathers: bool,
    /// A read goes on past the ends of sentences, and notes them in [`Token::to_sentence_end`].
    pub reads_ahead: bool,
}

impl<'w> Stream<'w> {
    /// In a `roomy` workspace it keeps more bytes than text needs, for a caller's tokens.
    pub fn new(lines: bool, gathers: bool, roomy: bool, carver: &mut Carver<'w>) -> Self {
        let carry = carver.take(if gathers || roomy { GATHER_BYTES } else { EDGE_BYTES });
        let tokenizer = Tokenizer::new(lines);
        Self { tokenizer, offset: 0, carry, carry_at: 0, carry_len: 0, gathers, reads_ahead: false }
    }

    /// Room for the longest token or more, while no text is being read.
    pub fn idle_bytes(&mut self) -> &mut [u8] {
        self.carry
    }

    pub fn reset(&mut self) {
        self.tokenizer.reset();
        (self.offset, self.carry_at, self.carry_len) = (0, 0, 0);
    }

    /// The offset before which every byte of earlier chunks has been read.
    pub fn position(&self) -> u64 {
        self.offset - u64::from(self.carry_len - self.carry_at)
    }

    /// Keeps all of `chunk` for later, if there is room to gather it. An empty one is not kept.
    #[inline(always)]
    pub fn gather(&mut self, chunk: &[u8]) -> bool {
        let (gathers, len) = (self.gathers, usize::from(self.carry_len));
        let Some(room @ [_, ..]) = self.carry.get_mut(len..len + chunk.len()).filter(|_| gathers)
        else {
            return false;
        };
        room.copy_from_slice(chunk);
        self.carry_len += chunk.len() as u16;
        self.offset += chunk.len() as u64;
        true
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
        // What was gathered is read where it lies, and the rest joins the chunk a token at a time.
        let carried = usize::from(self.carry_len - self.carry_at);
        let borrowed = if (1..=EDGE_BYTES).contains(&carried) { self.top_up(chunk) } else { 0 };
        let (first, rest) =
            (usize::from(self.carry_at), chunk.text.get(chunk.at..).unwrap_or_default());
        let (text, places) = match carried {
            0 => (rest.get(..MAX_READ_BYTES).or(Some(rest)), Some(places)),
            _ => (
                self.carry.get(first..first + carried + borrowed),
                if borrowed > 0 { places.get_mut(..1) } else { Some(places) },
            ),
        };
        let (text, places) = (text.unwrap_or_default(), places.unwrap_or_default());
        let (offset, all_seen) =
            (self.offset + chunk.at as u64 - carried as u64, text.len() == carried + rest.len());

        let mut cursor = Cursor { text, at: 0, complete: chunk.complete && all_seen };
        let any_marked = Cell::new(false);
        let store = |piece: Piece| {
            any_marked.set(any_marked.get() | piece.invalid);
            Token::new(piece, offset as u32)
        };
        let mut count = 0;
        let mut pause = loop {
            let places = places.get_mut(count..).unwrap_or_default();
            let (read, pause) = self.tokenizer.read(settings, scratch, &mut cursor, places, store);
            count += read;
            let reads_ahead = cfg!(feature = "word-cache") && self.reads_ahead;
            match places.first_mut() {
                Some(first) if reads_ahead && pause == Pause::SentenceEnd && read > 0 => {
                    first.set_to_sentence_end(read);
                }
                _ => break pause,
            }
        };
        match cursor.at.checked_sub(carried) {
            Some(taken) => (chunk.at, self.carry_at, self.carry_len) = (chunk.at + taken, 0, 0),
            None => self.carry_at += cursor.at as u16,
        }
        if pause == Pause::Starved {
            // The carry may only be written once the tokens just read are done with their bytes.
            if all_seen && count == 0 {
                self.carry_rest(chunk);
            } else {
                pause = Pause::Full;
            }
        }
        let text = if carried > 0 { self.carry.get(first..).unwrap_or_default() } else { rest };
        Read { text, offset, count, any_marked: any_marked.get(), pause }
    }

    /// Puts the rest of `chunk` after the carried bytes, and says how much fitted.
    #[inline(never)]
    fn top_up(&mut self, chunk: &Cursor) -> usize {
        drop_front(self.carry, self.carry_at.into(), self.carry_len.into());
        (self.carry_len, self.carry_at) = (self.carry_len - self.carry_at, 0);
        let room = self.carry.get_mut(self.carry_len.into()..EDGE_BYTES).unwrap_or_default();
        let rest = chunk.text.get(chunk.at..).unwrap_or_default();
        room.iter_mut().zip(rest).map(|(to, &from)| *to = from).count()
    }

    /// Keeps what is unread of `chunk`, which the caller may then reuse.
    fn carry_rest(&mut self, chunk: &mut Cursor) {
        self.carry_len += self.top_up(chunk) as u16;
        self.offset += chunk.text.len() as u64;
        (chunk.text, chunk.at) = (&[], 0);
    }
}
