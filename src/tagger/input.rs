//! Where tokens come from: raw text, or a caller who has split it already.

use super::stream::Chunk;
use crate::crf::Token;
use crate::text::{Class, Settings, pieces};

/// What the pipeline reads next.
pub(crate) enum Event<'t> {
    Token {
        token: Token<'t>,
        /// Its place in the caller's input, and how much of that it takes up.
        start: u64,
        width: u8,
        /// It is not UTF-8, and so no name.
        invalid: bool,
    },
    SentenceEnd,
    /// The input is used up.
    Starved,
}

pub(crate) enum Input<'i, 't> {
    Text(&'i mut Chunk<'t>),
    Tokens(&'i mut dyn TokenSource),
}

impl Input<'_, '_> {
    /// Whether no more input follows this.
    pub fn is_last(&self) -> bool {
        !matches!(self, Input::Text(chunk) if !chunk.last)
    }
}

pub(crate) trait TokenSource {
    fn next(&mut self, settings: &Settings) -> Event<'_>;

    /// A cell of the token that `next` last gave.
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
    fn next(&mut self, settings: &Settings) -> Event<'_> {
        while let Some(word) = self.cells.get(self.row * self.columns).map(T::as_ref) {
            // `at` is past the end once a token is used up, even an empty one.
            let piece = if settings.keep_tokens() {
                (self.at == 0).then_some((0, word.len(), false, usize::MAX))
            } else {
                let piece = pieces(word, self.at, settings.elision()).next();
                piece.map(|p| (p.start, p.len, p.class == Class::Invalid, p.start + p.len))
            };
            if let Some((start, len, invalid, end)) = piece {
                (self.at, self.in_sentence) = (end, true);
                let token = Token { text: word.get(start..).unwrap_or_default(), len };
                return Event::Token { token, start: self.row as u64, width: 1, invalid };
            }
            (self.row, self.at) = (self.row + 1, 0);
        }
        if core::mem::take(&mut self.in_sentence) { Event::SentenceEnd } else { Event::Starved }
    }

    fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(self.row * self.columns + column).map_or(&[], T::as_ref)
    }
}
