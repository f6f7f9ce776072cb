//! The forms of one token that a model looks up. Offsets never see them.

use core::hint::select_unpredictable;

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::class::{Char, Class, ascii_class, class_of, fold_case};
use super::scan::MAX_TOKEN_BYTES;
use super::settings::Settings;
use crate::wire::{Key, bytes_at};

/// The most characters in a prefix or suffix.
pub(crate) const MAX_AFFIX: u8 = 7;

/// A token after the model's folds, with or without its capitals. Folding case keeps lengths, so
/// the two line up. The numbers are their places in a [`Word`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Cased = 0,
    Lower = MAX_TOKEN_BYTES as isize,
}

const SHAPE_AT: usize = 2 * MAX_TOKEN_BYTES;
const CLASS_AT: usize = SHAPE_AT + 8;

/// How much of a form is wanted, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Whole,
    Prefix(u8),
    Suffix(u8),
}

/// Picks some bytes out of a [`Word`], with no branch.
#[derive(Clone, Copy)]
pub(crate) struct Selector {
    /// Where the form starts.
    form: u8,
    /// Which of the word's starts and lengths.
    part: u8,
}

impl Selector {
    /// `Xxx` for `Bari`, `dd:dd` for `12:30`.
    pub const SHAPE: Selector = Selector { form: SHAPE_AT as u8, part: 8 };
    /// What [`Word::set_class`] was last given.
    pub const CLASS: Selector = Selector { form: CLASS_AT as u8, part: 8 };

    #[inline(always)]
    pub fn new(form: Form, part: Part) -> Selector {
        let part = match part {
            Part::Whole => 0,
            Part::Prefix(chars) => chars,
            Part::Suffix(chars) => chars | 8,
        };
        Selector { form: form as u8, part }
    }
}

/// Room for one token's forms.
#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C, align(8))]
pub(crate) struct Word {
    /// The two forms, the shape, and a class.
    bytes: [u8; CLASS_AT + 8],
    /// In bytes: of the whole, of its prefixes, of the shape and of its suffixes.
    lengths: [u8; 16],
    /// Where each of those starts in its form.
    starts: [u8; 16],
}

/// A run of one symbol in a shape stops growing at this length.
const SHAPE_RUN: u32 = 2;

/// The last eight symbols of a shape, the newest in the low byte.
#[derive(Clone, Copy)]
struct Shape(u64);

impl Shape {
    #[inline(always)]
    fn symbol(class: Class, code: u32) -> u8 {
        const SYMBOLS: [u8; 16] = *b"Xxdauhk_.')*?___";
        let by_class = SYMBOLS.get(class as usize).copied().unwrap_or_default();
        select_unpredictable(class >= Class::Stop && code < 0x80, code as u8, by_class)
    }

    #[inline(always)]
    fn push(&mut self, class: Class, code: u32) {
        let (symbol, run) = (Self::symbol(class, code), u32::MAX >> (32 - 8 * SHAPE_RUN));
        let full = self.0 as u32 & run == u32::from(symbol) * (run / 255);
        self.0 = select_unpredictable(full, self.0, self.0 << 8 | u64::from(symbol));
    }
}

/// A word that is being written.
#[derive(Clone, Copy)]
struct Draft {
    len: usize,
    shape: Shape,
    /// The set of bytes that are not the first of a character.
    inner: u64,
}

impl Word {
    /// Takes the first `len` bytes of `text`, or [`MAX_TOKEN_BYTES`] if that is less.
    #[inline(always)]
    pub fn load(&mut self, settings: &Settings, text: &[u8], len: usize) {
        // Without wide registers the short cut is no shorter.
        if !cfg!(vectors) || self.load_plain(text, len).is_none() {
            self.load_any(settings, text.get(..len.min(MAX_TOKEN_BYTES)).unwrap_or_default());
        }
    }

    /// The commonest words: one ASCII character and then up to fifteen small ASCII letters.
    #[inline(always)]
    fn load_plain(&mut self, text: &[u8], len: usize) -> Option<()> {
        let bytes: [u8; 16] = *text.first_chunk()?;
        let class = ascii_class(bytes[0]).filter(|&class| class != Class::Apostrophe)?;
        let others = not_small_letters(u128::from_le_bytes(bytes)) & !0xff;
        if len.wrapping_sub(1) >= (others.trailing_zeros() / 8) as usize {
            return None;
        }
        let lower = u128::from_le_bytes(bytes) | u128::from(class == Class::Upper) << 5;
        self.write(Form::Cased as usize, bytes);
        self.write(Form::Lower as usize, lower.to_le_bytes());
        let first = u64::from(Shape::symbol(class, bytes[0].into()));
        let run = (len - 1).min(SHAPE_RUN as usize - usize::from(class == Class::Lower));
        let shape = Shape(first << (8 * run) | 0x7878_7878_u64 >> (32 - 8 * run));
        self.finish(Draft { len, shape, inner: 0 });
        Some(())
    }

    #[inline(never)]
    fn load_any(&mut self, settings: &Settings, token: &[u8]) {
        let mut draft = Draft { len: 0, shape: Shape(0), inner: 0 };
        // ASCII needs no thought, unless a mark follows that may compose with it.
        let plain = token.iter().position(|&byte| byte >= 0x80 || byte == b'`');
        let (plain, rest) = token
            .split_at_checked(plain.map_or(token.len(), |at| at.saturating_sub(1)))
            .unwrap_or_default();
        let (cased, lower) = self.bytes.split_at_mut(Form::Lower as usize);
        for ((&byte, cased), lower) in plain.iter().zip(cased).zip(lower) {
            let class = ascii_class(byte & 0x7f).unwrap_or(Class::Symbol);
            (*cased, *lower) = (byte, byte | u8::from(class == Class::Upper) << 5);
            draft.shape.push(class, byte.into());
        }
        draft.len = plain.len();
        if !rest.is_empty() {
            self.append_text(settings, &mut draft, rest);
        }
        self.finish(draft);
    }

    #[inline(never)]
    fn append_text(&mut self, settings: &Settings, draft: &mut Draft, text: &[u8]) {
        // The last character and the draft before it, in case a mark composes with it.
        let mut last = (Char { code: 0, len: 0, class: Class::Space }, *draft);
        let mut at = 0;
        while let Some(mut c) = Char::at(text, at) {
            at += usize::from(c.len);
            match c.class {
                Class::Invisible if !settings.raw_bytes() => continue,
                Class::Apostrophe if !settings.raw_bytes() => c.code = b'\''.into(),
                Class::Mark => {
                    if let Some([code, _]) = settings.fold(last.0.code, c.code) {
                        (c, *draft) = (Char { code, ..last.0 }, last.1);
                    }
                }
                _ => {}
            }
            last = (c, *draft);
            let folded = if c.code < 0x80 || c.class == Class::Invalid {
                None
            } else {
                settings.fold(c.code, 0)
            };
            let count = folded
                .map_or(1, |[first, second]| usize::from(first != 0) + usize::from(second != 0));
            for &code in folded.unwrap_or([c.code, 0]).iter().take(count) {
                self.append(draft, code, if folded.is_some() { class_of(code) } else { c.class });
            }
        }
    }

    /// Adds a character to both forms, if it fits.
    #[inline(always)]
    fn append(&mut self, draft: &mut Draft, code: u32, class: Class) {
        // Some small letters fold too, such as the final sigma, but none in Latin-1.
        let has_case = class == Class::Upper || (class == Class::Lower && code > 0xff);
        let small = if has_case { fold_case(code) } else { code };
        let (len, lead) = match code {
            _ if class == Class::Invalid => (1, 0),
            ..0x80 => (1, 0),
            0x80..0x800 => (2, 0xc0),
            0x800..0x1_0000 => (3, 0xe0),
            _ => (4, 0xf0),
        };
        if draft.len + len <= MAX_TOKEN_BYTES {
            for at in 0..len {
                let (marker, bits) = if at == 0 { (lead, 0xff) } else { (0x80, 0x3f) };
                let byte = |code: u32| [marker | (code >> (6 * (len - 1 - at))) as u8 & bits];
                self.write(Form::Cased as usize + draft.len + at, byte(code));
                self.write(Form::Lower as usize + draft.len + at, byte(small));
            }
            // Accents count with their letter, so that one which the model has no fold for still
            // gives the same affixes composed or not.
            let is_accent = (0x300..0x380).contains(&code);
            draft.inner |= u64::from(((1u8 << len) - 2) | u8::from(is_accent)) << draft.len;
            draft.len += len;
        }
        if class != Class::Mark {
            draft.shape.push(class, code);
        }
    }

    #[inline(always)]
    fn write<const N: usize>(&mut self, at: usize, bytes: [u8; N]) {
        if let Some(room) = self.bytes.get_mut(at..).and_then(<[u8]>::first_chunk_mut) {
            *room = bytes;
        }
    }

    /// Stores the shape, and where the affixes are.
    #[inline(always)]
    fn finish(&mut self, Draft { len, shape, inner }: Draft) {
        const ONES: u64 = u64::MAX / 255;
        let (prefixes, suffixes) = if inner == 0 {
            // Byte n is the lesser of n and `len`.
            let short = len.min(MAX_AFFIX.into());
            let from_short = u64::MAX << (8 * short);
            let affixes = 0x0706_0504_0302_0100 & !from_short | (short as u64 * ONES) & from_short;
            (affixes & !0xff, affixes & !0xff)
        } else {
            (
                affix_lengths(inner, len),
                affix_lengths((inner >> 1).reverse_bits() >> (64 - len), len),
            )
        };
        let suffix_starts = (len as u64 * ONES - suffixes) & !0xff;
        self.lengths =
            zerocopy::transmute!([prefixes | len as u64, suffixes | 8].map(u64::to_le_bytes));
        self.starts = zerocopy::transmute!([0, suffix_starts].map(u64::to_le_bytes));
        self.write(SHAPE_AT, shape.0.to_le_bytes());
    }

    #[cfg_attr(vectors, inline(always))]
    pub fn key(&self, seed: u32, Selector { form, part }: Selector) -> Key {
        let of_part = |table: &[u8; 16]| table.get(usize::from(part & 15)).copied().unwrap_or(0);
        let start = usize::from(form) + usize::from(of_part(&self.starts));
        Key::of(seed, &self.bytes, start, of_part(&self.lengths).into())
    }

    #[cfg(feature = "rules")]
    #[inline(always)]
    pub fn form(&self, form: Form) -> &[u8] {
        self.bytes
            .get(form as usize..form as usize + usize::from(self.lengths[0]))
            .unwrap_or_default()
    }

    /// The bytes that [`Word::key`] hashes.
    #[cfg(feature = "host")]
    pub fn select(&self, Selector { form, part }: Selector) -> &[u8] {
        let of_part = |table: &[u8; 16]| table.get(usize::from(part)).map_or(0, |&it| it.into());
        let rest = self.bytes.get(usize::from(form) + of_part(&self.starts)..);
        rest.and_then(|rest| rest.get(..of_part(&self.lengths))).unwrap_or_default()
    }

    /// Keeps the word's class in some lexicon.
    #[inline(always)]
    pub fn set_class(&mut self, class: u8) {
        self.write(CLASS_AT, u64::from(class).to_le_bytes());
    }

    /// Whether this is one letter with case, or a capital and a small letter.
    pub fn is_initial(&self) -> bool {
        let at_most_two = self.lengths[2] == self.lengths[0];
        at_most_two
            && matches!(bytes_at(&self.bytes, SHAPE_AT), Some([b'X' | b'x', 0] | [b'x', b'X']))
    }
}

/// The top bit of each byte that is not from `a` to `z`.
#[inline(always)]
fn not_small_letters(bytes: u128) -> u128 {
    const ONES: u64 = u64::MAX / 255;
    let of_half = |bytes: u64| {
        let low = bytes & (ONES * 0x7f);
        let (from_a, past_z) = (low + ONES * (0x80 - 0x61), low + ONES * (0x80 - 0x7b));
        u128::from((!from_a | past_z | bytes) & (ONES * 0x80))
    };
    of_half((bytes >> 64) as u64) << 64 | of_half(bytes as u64)
}

/// In byte n from 1, how many of `len` bytes the first n characters take. `inner` is the set of
/// bytes that continue a character.
#[inline(never)]
fn affix_lengths(inner: u64, len: usize) -> u64 {
    let (mut later_starts, mut lengths) = (!inner & !1, 0);
    for chars in 1..=MAX_AFFIX {
        lengths |= u64::from(later_starts.trailing_zeros().min(len as u32)) << (8 * chars);
        later_starts &= later_starts.wrapping_sub(1);
    }
    lengths
}
