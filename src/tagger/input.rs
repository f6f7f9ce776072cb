//! Where tokens come from: raw text, or a caller who has split it already.

use super::stream::{Chunk, Stream};
use crate::crf::Token;
use crate::text::word::Word;
use crate::text::{MAX_TOKEN_BYTES, Pause, Piece, Settings, pieces};

/// Some tokens that have been read.
pub(crate) struct Read<'t> {
    /// The bytes that they lie in, and the offset of those.
    pub text: &'t [u8],
    pub offset: u64,
    pub count: usize,
    /// One of them has a mark: it is not UTF-8, or a rule has decided it.
    pub any_invalid: bool,
    /// `Full` means only that there may be more to read.
    pub pause: Pause,
}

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
            Input::Tokens(source) => source.read(settings, places),
        }
    }

    /// Whether no more input follows this.
    pub fn is_last(&self) -> bool {
        !matches!(self, Input::Text(Chunk(cursor)) if !cursor.complete)
    }
}

pub(crate) trait TokenSource {
    /// Reads at most one token into `places`. Its offset is the number of the caller's token.
    fn read(&mut self, settings: &Settings, places: &mut [Token]) -> Read<'_>;

    /// A cell of the token that was read last.
    fn cell(&self, column: usize) -> &[u8];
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

    pub(crate) fn input(&mut self) -> Input<'_, 'static> {
        Input::Tokens(self)
    }
}

impl<T: AsRef<[u8]>> TokenSource for CallerTokens<'_, T> {
    fn read(&mut self, settings: &Settings, places: &mut [Token]) -> Read<'_> {
        while let Some(word) = self.cells.get(self.row * self.columns).map(T::as_ref) {
            let piece = if settings.keep_tokens() {
                (self.at == 0).then_some(Piece {
                    start: 0,
                    len: word.len().min(MAX_TOKEN_BYTES),
                    invalid: false,
                })
            } else {
                pieces(word, self.at, settings.elision()).next()
            };
            if let (Some(piece), Some(place)) = (piece, places.first_mut()) {
                // Even an empty token that is kept whole must count as begun.
                (self.at, self.in_sentence) = ((piece.start + piece.len).max(1), true);
                *place = Token::new(Piece { start: 0, ..piece }, self.row as u32);
                let text = word.get(piece.start..).unwrap_or_default();
                return Read {
                    text,
                    offset: self.row as u64,
                    count: 1,
                    any_invalid: piece.invalid,
                    pause: Pause::Full,
                };
            }
            (self.row, self.at) = (self.row + 1, 0);
        }
        let pause = if core::mem::take(&mut self.in_sentence) {
            Pause::SentenceEnd
        } else {
            Pause::Starved
        };
        Read { text: &[], offset: 0, count: 0, any_invalid: false, pause }
    }

    fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(self.row * self.columns + column).map_or(&[], T::as_ref)
    }
}
