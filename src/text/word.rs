//! The forms of one token that a model looks up. Offsets never see them.

use core::hint::select_unpredictable;

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::class::{Char, Class, ascii_class, class_of, fold_case};
use super::scan::{MAX_TOKEN_BYTES, not_small_letters};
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
        select_unpredictable(full, self, Shape(self.0 << 8 | u64::from(symbol)))
    }
}

impl Word {
    /// Takes the first `len` bytes of `text`, or [`MAX_TOKEN_BYTES`] if that is less.
    #[inline(always)]
    pub fn load(&mut self, settings: &Settings, text: &[u8], len: usize) {
        if self.load_plain(text, len).is_none() {
            self.load_any(settings, text.get(..len.min(MAX_TOKEN_BYTES)).unwrap_or_default());
        }
    }

    /// The commonest words: one ASCII character and then up to fifteen small ASCII letters.
    #[inline(always)]
    fn load_plain(&mut self, text: &[u8], len: usize) -> Option<()> {
        let bytes: [u8; 16] = *text.first_chunk()?;
        let class = ascii_class(bytes[0]).filter(|&class| class != Class::Apostrophe)?;
        let [front, back] = zerocopy::transmute!(bytes);
        let (front, back) = (u64::from_le_bytes(front), u64::from_le_bytes(back));
        let others = u128::from(not_small_letters(back)) << 64
            | u128::from(not_small_letters(front) & !0xff);
        if len.wrapping_sub(1) >= (others.trailing_zeros() / 8) as usize {
            return None;
        }
        let small_front = front | u64::from(class == Class::Upper) << 5;
        *self.cased.first_chunk_mut()? = bytes;
        *self.lower.first_chunk_mut::<16>()? =
            (u128::from(back) << 64 | u128::from(small_front)).to_le_bytes();
        let mut shape = Shape(0).push(class, bytes[0].into());
        for before in 1..=SHAPE_RUN as usize {
            shape = select_unpredictable(len > before, shape.push(Class::Lower, 0), shape);
        }
        (self.len, self.beyond_ascii, self.shape) = (len as u8, 0, shape.0.to_le_bytes());
        Some(())
    }

    #[inline(never)]
    fn load_any(&mut self, settings: &Settings, token: &[u8]) {
        (self.len, self.beyond_ascii, self.shape) = (0, 0, [0; 8]);
        let raw = settings.raw_bytes();
        // The last character, and the length and shape before it, in case a mark composes with it.
        let mut last = (Char { code: 0, len: 0, class: Class::Space }, 0, [0; 8]);
        let mut at = 0;
        while let Some(mut c) = Char::at(token, at) {
            at += usize::from(c.len);
            match c.class {
                Class::Invisible if !raw => continue,
                Class::Apostrophe if !raw => c.code = b'\''.into(),
                Class::Mark => {
                    if let Some([code, _]) = settings.fold(last.0.code, c.code) {
                        (c, self.len, self.shape) = (Char { code, ..last.0 }, last.1, last.2);
                    }
                }
                _ => {}
            }
            last = (c, self.len, self.shape);
            match u8::try_from(c.code) {
                Ok(byte) if byte.is_ascii() || c.class == Class::Invalid => {
                    self.push_byte(byte, c.class)
                }
                _ => self.push_folded(settings, c),
            }
        }
    }

    #[inline(always)]
    fn push_byte(&mut self, byte: u8, class: Class) {
        let at = usize::from(self.len);
        if let (Some(cased), Some(lower), ..MAX_TOKEN_BYTES) =
            (self.cased.get_mut(at), self.lower.get_mut(at), at)
        {
            (*cased, *lower) = (byte, byte | u8::from(class == Class::Upper) << 5);
            self.len += 1;
        }
        self.push_shape(class, byte.into());
    }

    #[inline(never)]
    fn push_folded(&mut self, settings: &Settings, c: Char) {
        let folded = settings.fold(c.code, 0);
        for code in folded.unwrap_or([c.code, 0]).into_iter().filter(|&code| code != 0) {
            let class = if folded.is_some() { class_of(code) } else { c.class };
            let small = match code {
                0x41..=0x5a => code | 0x20,
                // Some small letters fold too, such as the final sigma, but none in Latin-1.
                0x80.. if class == Class::Upper || (class == Class::Lower && code > 0xff) => {
                    fold_case(code)
                }
                _ => code,
            };
            let at = usize::from(self.len);
            let write = |form: &mut Buffer, code: u32| {
                Some(
                    char::from_u32(code)?
                        .encode_utf8(form.get_mut(at..)?.first_chunk_mut::<4>()?)
                        .len(),
                )
            };
            write(&mut self.lower, small);
            let end = at + write(&mut self.cased, code).unwrap_or(0);
            if end <= MAX_TOKEN_BYTES {
                (self.len, self.beyond_ascii) = (end as u8, 1);
            }
            if class != Class::Mark {
                self.push_shape(class, code);
            }
        }
    }

    #[inline(always)]
    fn push_shape(&mut self, class: Class, code: u32) {
        self.shape = Shape(u64::from_le_bytes(self.shape)).push(class, code).0.to_le_bytes();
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
