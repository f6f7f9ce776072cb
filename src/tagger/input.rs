//! Where tokens come from: raw text, or a caller who has split it already.

use super::stream::{Chunk, Read, Stream};
use crate::crf::Token;
use crate::text::word::Word;
use crate::text::{MAX_TOKEN_BYTES, Pause, Piece, Settings, pieces};

pub(crate) enum Input<'i, 't> {
    Text(&'i mut Chunk<'t>),
    Tokens(&'i mut dyn TokenSource),
}

impl Input<'_, '_> {
    /// Reads some tokens into `places`.
    #[inline(always)]
    pub(super) fn read<'s>(
        &'s mut self,
        settings: &Settings,
        stream: &'s mut Stream,
        scratch: &mut Word,
        places: &mut [Token],
    ) -> Read<'s> {
        match self {
            Input::Text(chunk) => stream.read(settings, scratch, chunk, places),
            Input::Tokens(source) => source.read(settings, stream.idle_bytes(), places),
        }
    }

    /// Whether no more input follows this.
    pub fn is_last(&self) -> bool {
        !matches!(self, Input::Text(Chunk(cursor)) if !cursor.complete)
    }
}

pub(crate) trait TokenSource {
    /// Reads some tokens into `places`, and copies their bytes to `text`. The offset is the number
    /// of the caller's token that the first is from, and each one's label counts on from that.
    fn read<'s>(
        &mut self,
        settings: &Settings,
        text: &'s mut [u8],
        places: &mut [Token],
    ) -> Read<'s>;

    /// A cell of the caller's token with this number.
    fn cell(&self, row: usize, column: usize) -> &[u8];
}

/// One sentence of a caller's own tokens, being tagged.
pub struct CallerTokens<'t, T> {
    cells: &'t [T],
    columns: usize,
    /// The token being read, and how many of its bytes have been.
    row: usize,
    at: usize,
    in_sentence: bool,
}

impl<'t, T: AsRef<[u8]>> CallerTokens<'t, T> {
    pub(crate) fn new(cells: &'t [T], columns: usize) -> Self {
        Self { cells, columns, row: 0, at: 0, in_sentence: false }
    }

    /// What the model takes as the next token of `word`.
    #[inline(always)]
    fn next_piece(&self, settings: &Settings, word: &[u8]) -> Option<Piece> {
        let len = word.len().min(MAX_TOKEN_BYTES);
        let is_plain = || self.at == 0 && len > 0 && word.iter().all(u8::is_ascii_alphanumeric);
        match settings.keep_tokens() || is_plain() {
            true => Some(Piece { start: 0, len, invalid: false }),
            false => pieces(word, self.at, settings.elision()).next(),
        }
    }

    pub(crate) fn input(&mut self) -> Input<'_, 'static> {
        Input::Tokens(self)
    }
}

impl<T: AsRef<[u8]>> TokenSource for CallerTokens<'_, T> {
    fn read<'s>(
        &mut self,
        settings: &Settings,
        text: &'s mut [u8],
        places: &mut [Token],
    ) -> Read<'s> {
        let (mut first_row, mut used, mut count, mut any_marked) = (self.row, 0, 0, false);
        let pause = loop {
            let Some(word) = self.cells.get(self.row * self.columns).map(T::as_ref) else {
                let ends = core::mem::take(&mut self.in_sentence);
                break if ends { Pause::SentenceEnd } else { Pause::Starved };
            };
            let Some(piece) = self.next_piece(settings, word) else {
                (self.row, self.at) = (self.row + 1, 0);
                continue;
            };
            first_row = if count == 0 { self.row } else { first_row };
            let (Some(place), Some(room), Some(bytes), Ok(label)) = (
                places.get_mut(count),
                text.get_mut(used..used + piece.len),
                word.get(piece.start..piece.start + piece.len),
                u8::try_from(self.row - first_row),
            ) else {
                break Pause::Full;
            };
            room.copy_from_slice(bytes);
            *place =
                Token { label, ..Token::new(Piece { start: used, ..piece }, first_row as u32) };
            (used, count, any_marked) = (used + piece.len, count + 1, any_marked | piece.invalid);
            (self.at, self.in_sentence) = (piece.start + piece.len, true);
            if self.at == word.len() || settings.keep_tokens() {
                (self.row, self.at) = (self.row + 1, 0);
            }
        };
        Read { text, offset: first_row as u64, count, any_marked, pause }
    }

    fn cell(&self, row: usize, column: usize) -> &[u8] {
        self.cells.get(row.wrapping_mul(self.columns).wrapping_add(column)).map_or(&[], T::as_ref)
    }
}
