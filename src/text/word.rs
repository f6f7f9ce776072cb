//! The forms of one token that a model looks up. Offsets never see them.

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::class::{Char, Class, ascii_class, class_of, fold_case};
use super::scan::MAX_TOKEN_BYTES;
use super::settings::Settings;
use crate::wire::Key;

/// A token after the model's folds, with or without its capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Cased,
    Lower,
}

/// How much of a form is wanted, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Whole,
    Prefix(u8),
    Suffix(u8),
}

type Buffer = [u8; MAX_TOKEN_BYTES + Key::PADDING];

/// Room for one token's forms. Folding case keeps lengths, so the two forms line up.
#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(crate) struct Word {
    cased: Buffer,
    lower: Buffer,
    shape: [u8; 8],
    len: u8,
    beyond_ascii: u8,
}

/// A run of one symbol in a shape stops growing at this length.
const SHAPE_RUN: u32 = 2;

/// The last eight symbols of a shape, the newest in the low byte.
#[derive(Clone, Copy)]
struct Shape(u64);

impl Shape {
    #[inline(always)]
    fn push(self, class: Class, code: u32) -> Shape {
        const SYMBOLS: [u8; 16] = *b"Xxdauhk_.')*?___";
        let by_class = SYMBOLS.get(class as usize).copied().unwrap_or_default();
        let symbol = if class >= Class::Stop && code < 0x80 { code as u8 } else { by_class };
        let run = u32::MAX >> (32 - 8 * SHAPE_RUN);
        let full = self.0 as u32 & run == u32::from(symbol) * (run / 255);
        core::hint::select_unpredictable(full, self, Shape(self.0 << 8 | u64::from(symbol)))
    }
}

impl Word {
    /// Takes the first [`MAX_TOKEN_BYTES`] of `token`.
    #[inline(always)]
    pub fn load(&mut self, settings: &Settings, token: &[u8]) {
        let token = token.get(..MAX_TOKEN_BYTES).unwrap_or(token);
        let mut shape = Shape(0);
        for ((&byte, cased), lower) in token.iter().zip(&mut self.cased).zip(&mut self.lower) {
            let Some(class) = ascii_class(byte).filter(|_| byte != b'`') else {
                return self.load_with_folds(settings, token);
            };
            (*cased, *lower) = (byte, byte | u8::from(class == Class::Upper) << 5);
            shape = shape.push(class, byte.into());
        }
        (self.len, self.beyond_ascii, self.shape) = (token.len() as u8, 0, shape.0.to_le_bytes());
    }

    #[inline(never)]
    fn load_with_folds(&mut self, settings: &Settings, token: &[u8]) {
        (self.len, self.beyond_ascii, self.shape) = (0, 1, [0; 8]);
        let raw = settings.raw_bytes();
        // A character waits for the next, with which it may compose.
        let mut waiting: Option<Char> = None;
        let mut at = 0;
        while let Some(c) = Char::at(token, at) {
            at += usize::from(c.len);
            waiting = match (waiting, c.class) {
                (_, Class::Invisible) if !raw => waiting,
                (None, _) => Some(c),
                (Some(base), class) => {
                    let composed = (class == Class::Mark).then(|| settings.fold(base.code, c.code));
                    if let Some(Some([code, _])) = composed {
                        Some(Char { code, ..base })
                    } else {
                        self.push_folded(settings, base);
                        Some(c)
                    }
                }
            };
        }
        if let Some(last) = waiting {
            self.push_folded(settings, last);
        }
    }

    #[inline(never)]
    fn push_folded(&mut self, settings: &Settings, c: Char) {
        if c.class == Class::Apostrophe && !settings.raw_bytes() {
            return self.push(b'\''.into(), c.class);
        }
        let foldable = c.code >= 0x80 && c.class != Class::Invalid;
        match foldable.then(|| settings.fold(c.code, 0)) {
            Some(Some(codes)) => {
                for code in codes.into_iter().filter(|&code| code != 0) {
                    self.push(code, class_of(code));
                }
            }
            _ => self.push(c.code, c.class),
        }
    }

    fn push(&mut self, code: u32, class: Class) {
        let folded = match code {
            0x41..=0x5a => code | 0x20,
            0xb5.. if class <= Class::Lower => fold_case(code),
            _ => code,
        };
        let at = usize::from(self.len);
        let write = |form: &mut Buffer, code: u32| {
            let room = form.get_mut(at..)?.first_chunk_mut::<4>()?;
            if class == Class::Invalid {
                room[0] = code as u8;
                return Some(1);
            }
            Some(char::from_u32(code)?.encode_utf8(room).len())
        };
        write(&mut self.lower, folded);
        let end = at + write(&mut self.cased, code).unwrap_or(0);
        if end <= MAX_TOKEN_BYTES {
            self.len = end as u8;
        }
        if class != Class::Mark {
            self.shape = Shape(u64::from_le_bytes(self.shape)).push(class, code).0.to_le_bytes();
        }
    }

    /// The key of a part of a form.
    #[inline(always)]
    pub fn key(&self, seed: u32, form: Form, part: Part) -> Key {
        let (start, len) = self.range(part);
        Key::of(seed, self.buffer(form), start, len)
    }

    /// The key of the shape: `Xxx` for `Bari`, `dd:dd` for `12:30`.
    #[inline(always)]
    pub fn shape_key(&self, seed: u32) -> Key {
        Key::of_number(seed, u64::from_le_bytes(self.shape))
    }

    /// The shape's symbols, after as many zeros as make eight bytes.
    pub fn shape_bytes(&self) -> [u8; 8] {
        u64::from_le_bytes(self.shape).to_be_bytes()
    }

    pub fn char_count(&self) -> usize {
        self.bytes().iter().filter(|&&byte| starts_char(byte)).count()
    }

    fn bytes(&self) -> &[u8] {
        self.cased.get(..self.len.into()).unwrap_or_default()
    }

    #[inline(always)]
    fn buffer(&self, form: Form) -> &Buffer {
        match form {
            Form::Cased => &self.cased,
            Form::Lower => &self.lower,
        }
    }

    /// The start and length of `part`, in bytes.
    #[inline(always)]
    fn range(&self, part: Part) -> (usize, usize) {
        let len = usize::from(self.len);
        match part {
            Part::Whole => (0, len),
            _ if self.beyond_ascii != 0 => self.range_beyond_ascii(part),
            Part::Prefix(chars) => (0, len.min(chars.into())),
            Part::Suffix(chars) => (len.saturating_sub(chars.into()), len.min(chars.into())),
        }
    }

    #[inline(never)]
    fn range_beyond_ascii(&self, part: Part) -> (usize, usize) {
        let bytes = self.bytes();
        let mut starts = bytes.iter().enumerate().filter(|(_, byte)| starts_char(**byte));
        match part {
            Part::Whole => (0, bytes.len()),
            Part::Prefix(chars) => (0, starts.nth(chars.into()).map_or(bytes.len(), |(at, _)| at)),
            Part::Suffix(chars) => {
                let start = starts.nth_back(usize::from(chars).saturating_sub(1));
                let start = start.map_or(0, |(at, _)| at);
                (start, bytes.len() - start)
            }
        }
    }
}

/// Accents (U+0300 to U+037F) count with their letter, so that one which the model has no fold
/// for still gives the same affixes composed or not.
fn starts_char(byte: u8) -> bool {
    !matches!(byte, 0x80..=0xbf | 0xcc | 0xcd)
}
