//! Tokens and sentence ends, from text that may arrive in pieces.

use zerocopy::FromZeros;

use super::class::{Char, Class};
use super::escape::Escape;
use super::scan::{LOOKAHEAD, Piece, measure, plain_word};
use super::settings::Settings;
use super::word::{Form, Part, Selector, Word};

/// A longer gap between two tokens ends a sentence.
pub const MAX_GAP_BYTES: usize = 256;

/// Why reading stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    /// There is no room for more tokens.
    Full,
    /// The sentence that the last tokens were in has ended.
    SentenceEnd,
    /// Nothing more can be said of the bytes given.
    Starved,
}

/// Some text, and how far it has been read.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'t> {
    pub text: &'t [u8],
    pub at: usize,
    /// No more text follows.
    pub complete: bool,
}

/// Whether the tokens just read can end a sentence.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Ending {
    #[default]
    No,
    /// A dot comes next that belongs to an abbreviation.
    NotThisDot,
    /// An ASCII mark, which must have a gap after it: `example.org` is no two sentences.
    IfSpaced,
    Yes,
}

/// All that is remembered from one token to the next.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tokenizer {
    gap_bytes: u16,
    /// Newlines that still have to come in this gap to end the sentence.
    newlines_wanted: u8,
    newlines_per_end: u8,
    in_sentence: bool,
    ending: Ending,
    after_return: bool,
    quotation_open: bool,
    escape: Escape,
}

impl Tokenizer {
    /// With `lines`, a single newline ends a sentence.
    pub fn new(lines: bool) -> Self {
        Self { newlines_per_end: if lines { 1 } else { 2 }, ..Self::default() }
    }

    pub fn reset(&mut self) {
        *self = Self { newlines_per_end: self.newlines_per_end, ..Self::default() };
    }

    /// Reads tokens into `places`, each through `store`, and says how many. Unless the text is
    /// complete, a token that more bytes could change is left unread; it is never longer than a
    /// token and the look-ahead together.
    #[inline(always)]
    pub fn read<T>(
        &mut self,
        settings: &Settings,
        scratch: &mut Word,
        cursor: &mut Cursor,
        places: &mut [T],
        store: impl Fn(Piece) -> T,
    ) -> (usize, Pause) {
        let (room, mut places) = (places.len(), places.iter_mut());
        loop {
            #[cfg(vectors)]
            while self.is_after_ordinary()
                && places.len() > 0
                && let Some(block) = super::block::Block::new(cursor.text, cursor.at)
            {
                let (mut at, ends_early) = (cursor.at, block.ends_early);
                for (piece, place) in block.zip(&mut places) {
                    (*place, at) = (store(piece), piece.start + piece.len);
                }
                if core::mem::replace(&mut cursor.at, at) == at || ends_early {
                    break;
                }
            }
            let Some(place) = places.next() else { return (room, Pause::Full) };
            if self.is_after_ordinary()
                && let Some(piece) = plain_word(cursor.text, cursor.at)
            {
                (*place, cursor.at) = (store(piece), piece.start + piece.len);
                continue;
            }
            #[cfg(vectors)]
            if self.is_after_ordinary()
                && let Some(piece) = super::scan::plain_ideograph(cursor.text, cursor.at)
            {
                (*place, cursor.at) = (store(piece), piece.start + piece.len);
                continue;
            }
            match self.next(settings, scratch, cursor) {
                Ok(piece) => *place = store(piece),
                Err(pause) => return (room - places.len() - 1, pause),
            }
        }
    }

    /// Whether an ordinary token would change nothing that is remembered.
    #[inline(always)]
    fn is_after_ordinary(&self) -> bool {
        self.in_sentence && self.gap_bytes == 0 && self.ending == Ending::No
    }

    #[inline(never)]
    fn next(
        &mut self,
        settings: &Settings,
        scratch: &mut Word,
        cursor: &mut Cursor,
    ) -> Result<Piece, Pause> {
        let Cursor { text, ref mut at, complete } = *cursor;
        let first = loop {
            if self.in_sentence
                && (self.newlines_wanted == 0 || self.gap_bytes > MAX_GAP_BYTES as u16)
            {
                return Err(self.end_sentence());
            }
            match Char::at(text, *at) {
                Some(c) if self.escape.is_gap(c) => {
                    self.pass_gap(c);
                    *at += usize::from(c.len);
                }
                Some(c) => break c,
                None if complete && self.in_sentence => return Err(self.end_sentence()),
                None => return Err(Pause::Starved),
            }
        };

        let rest = text.get(*at..).unwrap_or_default();
        let extent = measure(rest, first, settings.elision(), self.quotation_open);
        let after = rest.get(extent.walked..).unwrap_or_default();
        if after.len() < LOOKAHEAD && !complete && !after.iter().any(u8::is_ascii_whitespace) {
            return Err(Pause::Starved);
        }
        let token = rest.get(..extent.len).unwrap_or_default();
        let before_dot = extent.walked == extent.len && after.first() == Some(&b'.');
        let plain = self.ending == Ending::No && first.class < Class::Stop && !before_dot;
        if !plain {
            if self.starts_sentence(first.class) && !settings.unpunctuated() {
                return Err(self.end_sentence());
            }
            let abbreviated = before_dot && is_abbreviation(settings, scratch, token, first);
            self.note_punctuation(first, abbreviated);
        }

        let start = *at;
        *at += extent.len;
        self.gap_bytes = 0;
        self.newlines_wanted = self.newlines_per_end;
        self.after_return = false;
        self.in_sentence = true;
        Ok(Piece { start, len: extent.len, invalid: first.class == Class::Invalid })
    }

    fn pass_gap(&mut self, c: Char) {
        let second_of_pair = self.after_return && c.code == u32::from(b'\n');
        if c.class == Class::Newline && !second_of_pair {
            self.newlines_wanted = self.newlines_wanted.saturating_sub(1);
        }
        self.after_return = c.code == u32::from(b'\r');
        self.gap_bytes = self.gap_bytes.saturating_add(c.len.into());
    }

    fn starts_sentence(&self, first: Class) -> bool {
        let spaced = self.gap_bytes > 0;
        let continues = match first {
            Class::Lower | Class::Stop => true,
            Class::Closer | Class::Apostrophe => !spaced,
            _ => false,
        };
        !continues && (self.ending == Ending::Yes || (self.ending == Ending::IfSpaced && spaced))
    }

    fn note_punctuation(&mut self, first: Char, abbreviated: bool) {
        if first.class == Class::Apostrophe {
            self.quotation_open = self.gap_bytes > 0 || !self.in_sentence;
        }
        self.ending = match first.class {
            _ if abbreviated => Ending::NotThisDot,
            Class::Stop if self.ending == Ending::NotThisDot => Ending::No,
            Class::Stop if first.len == 1 => Ending::IfSpaced,
            Class::Stop => Ending::Yes,
            Class::Closer | Class::Apostrophe => self.ending,
            _ => Ending::No,
        };
    }

    fn end_sentence(&mut self) -> Pause {
        self.in_sentence = false;
        self.quotation_open = false;
        self.ending = Ending::No;
        Pause::SentenceEnd
    }
}

/// The first sentence end in `text` that does not depend on what came before it.
pub(crate) fn find_cut(settings: &Settings, text: &[u8], lines: bool) -> Option<usize> {
    // Tokens start afresh after white space. What a tokenizer knew before then could only make it
    // end more sentences.
    let at = text.iter().position(u8::is_ascii_whitespace)?;
    let (mut cursor, mut scratch) = (Cursor { text, at, complete: false }, Word::new_zeroed());
    let mut tokenizer = Tokenizer::new(lines);
    loop {
        let places = &mut [(); usize::MAX];
        match tokenizer.read(settings, &mut scratch, &mut cursor, places, drop) {
            // What is left of a control sequence would be read as text.
            (_, Pause::SentenceEnd) if tokenizer.escape != Escape::None => {}
            (_, pause) => return (pause == Pause::SentenceEnd).then_some(cursor.at),
        }
    }
}

/// An initial, a capital with one small letter (`Mr`, `St`), or a word in the model's list.
#[inline(never)]
fn is_abbreviation(settings: &Settings, word: &mut Word, token: &[u8], first: Char) -> bool {
    // A model lists no longer ones.
    if !first.class.is_letter() || token.len() > 5 * usize::from(first.len) + 2 {
        return false;
    }
    word.load(settings, token, token.len());
    let lower = Selector::new(Form::Lower, Part::Whole);
    word.is_initial() || settings.is_abbreviation(word.key(settings.seed, lower).low)
}
