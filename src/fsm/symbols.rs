//! What automata see of a token: one symbol in each of a few fields.

use crate::text::{Char, Class};

/// One field for each spelling of phrases, then [`PATTERNS`] and [`LOOK`].
pub(crate) const FIELDS: usize = 5;
/// The field for the character patterns that the token matches.
pub(crate) const PATTERNS: usize = 3;
/// The field for twice the token's [`Look`], plus 1 if it touches the token before.
pub(crate) const LOOK: usize = 4;

pub(crate) type Symbols = [u16; FIELDS];

/// What lies beyond either end of a sentence. Bytes that are not UTF-8 look the same.
pub(crate) const EDGE: Symbols = [0; FIELDS];

/// What a token's first characters are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Look {
    Edge,
    /// A capital, alone or with a small letter somewhere after it.
    Title,
    /// A capital and more, but no small letter.
    Capitals,
    Lower,
    /// A letter of a script that has no case.
    Caseless,
    Number,
    /// A mark that can end a sentence.
    Stop,
    Punctuation,
}

impl Look {
    #[inline(always)]
    pub fn of(token: &[u8]) -> Look {
        let Some(first) = Char::at(token, 0) else { return Look::Edge };
        match first.class {
            Class::Lower => Look::Lower,
            Class::Upper => Self::after_capital(token, first.len.into()),
            Class::Digit => Look::Number,
            Class::Letter | Class::Unspaced | Class::Hiragana | Class::Katakana => Look::Caseless,
            Class::Stop => Look::Stop,
            Class::Invalid => Look::Edge,
            _ => Look::Punctuation,
        }
    }

    fn after_capital(token: &[u8], mut at: usize) -> Look {
        let mut look = Look::Title;
        while let Some(next) = Char::at(token, at) {
            match next.class {
                Class::Lower => return Look::Title,
                Class::Upper | Class::Digit => look = Look::Capitals,
                _ => {}
            }
            at += usize::from(next.len);
        }
        look
    }
}
