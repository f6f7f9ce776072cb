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
    Lower = SHAPE_AT as isize + 8,
}

// Each form is followed by something that is written later, so that a write may run over.
const SHAPE_AT: usize = MAX_TOKEN_BYTES;
const CLASS_AT: usize = Form::Lower as usize + MAX_TOKEN_BYTES;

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
    pub const fn new(form: Form, part: Part) -> Selector {
        let part = match part {
            Part::Whole => 0,
            Part::Prefix(chars) => chars,
            Part::Suffix(chars) => chars | 8,
        };
        Selector { form: form as u8, part }
    }

    /// The longest prefix or suffix becomes one of `chars` characters. Anything else stays.
    #[inline(always)]
    pub fn cut_to(self, chars: u8) -> Selector {
        Selector { part: self.part & (chars | !MAX_AFFIX), ..self }
    }
}

/// Room for one token's forms.
#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C, align(8))]
pub(crate) struct Word {
    /// The cased form, the shape, the lower form, and a class.
    bytes: [u8; CLASS_AT + 8],
    /// In bytes: of the whole, of its prefixes, of the shape and of its suffixes.
    lengths: [u8; 16],
    /// Where each of those starts in its form.
    starts: [u8; 16],
    /// Its classes in the first lexicons, and the set of those that have been looked up.
    classes: [u8; 7],
    known_classes: u8,
}

/// A run of one symbol in a shape stops growing at this length.
const SHAPE_RUN: u32 = 2;

/// The last eight symbols of a shape, the newest in the low byte.
#[derive(Clone, Copy, Default)]
struct Shape(u64);

impl Shape {
    #[inline(always)]
    fn symbol(class: Class, code: u32) -> u8 {
        const SYMBOLS: [u8; 16] = *b"Xxdauhk_.')*?___";
        let by_class = SYMBOLS.get(class as usize).copied().unwrap_or_default();
        select_unpredictable(class >= Class::Stop && code < 0x80, code as u8, by_class)
    }

    #[inline(always)]
    fn push(&mut self, symbol: u8) {
        let run = u32::MAX >> (32 - 8 * SHAPE_RUN);
        let full = self.0 as u32 & run == u32::from(symbol) * (run / 255);
        self.0 = if full { self.0 } else { self.0 << 8 | u64::from(symbol) };
    }
}

/// A word that is being written.
#[derive(Clone, Copy, Default)]
struct Draft {
    len: usize,
    shape: Shape,
    /// The bytes that are not the first of a character, as sets that count from the second byte
    /// forwards and from the last one backwards.
    inner: [u32; 2],
}

impl Word {
    /// Takes the first `len` bytes of `text`, or [`MAX_TOKEN_BYTES`] if that is less.
    #[inline(always)]
    pub fn load(&mut self, settings: &Settings, text: &[u8], len: usize) {
        #[cfg(vectors)]
        if self.load_plain(settings, text, len).is_some() {
            return;
        }
        let token = text.get(..len.min(MAX_TOKEN_BYTES)).unwrap_or_default();
        // Cyrillic starts at U+0400, whose first byte this is.
        #[cfg(vectors)]
        if token.first() >= Some(&0xd0) && self.load_two_byte_letters(settings, token).is_some() {
            return;
        }
        self.load_any(settings, token);
    }

    /// The commonest words: one ASCII character and then small letters of Latin-1, in 16 bytes.
    #[cfg(vectors)]
    #[inline(always)]
    fn load_plain(&mut self, settings: &Settings, text: &[u8], len: usize) -> Option<()> {
        let (bytes, last): (&[u8; 16], _) = (text.first_chunk()?, len.checked_sub(1)?.min(16));
        let (first, later) = (*text.first()?, (2u32 << last) - 2);
        let class = ascii_class(first).filter(|&class| class != Class::Apostrophe)?;
        let (small, seconds) = super::block::small_letters(bytes);
        let inner = seconds & later;
        if later & !(small | inner | inner >> 1) != 0 || (inner != 0 && settings.folds_latin()) {
            return None;
        }
        self.write(Form::Cased as usize, *bytes);
        self.write(Form::Lower as usize, *bytes);
        self.write(Form::Lower as usize, [first.to_ascii_lowercase()]);
        let letters =
            last - usize::from(inner != 0) - usize::from(inner & inner.wrapping_sub(1) != 0);
        let run = letters.min(SHAPE_RUN as usize - usize::from(class == Class::Lower));
        let first = u64::from(Shape::symbol(class, first.into()));
        let shape = Shape(first << (8 * run) | 0x7878_7878_u64 >> (32 - 8 * run));
        let back = if inner == 0 { 0 } else { inner.reverse_bits() >> (31 - last) };
        self.finish(Draft { len, shape, inner: [inner >> 1, back] });
        Some(())
    }

    /// Most words of Arabic, Hebrew and Cyrillic: letters of two bytes, none of which changes.
    #[cfg(vectors)]
    #[inline(never)]
    fn load_two_byte_letters(&mut self, settings: &Settings, token: &[u8]) -> Option<()> {
        let ((pairs, []), first) = (token.as_chunks::<2>(), Char::at(token, 0)?) else {
            return None;
        };
        for (at, &pair) in (0..).step_by(2).zip(pairs) {
            let Char { code, len, class } = Char::at(&pair, 0)?;
            let has_no_capital = class == Class::Letter || is_small(code, class);
            // Some letters below U+0400 count as accents.
            if code < 0x400
                || len != 2
                || class != first.class
                || !has_no_capital
                || settings.fold(code, 0).is_some()
            {
                return None;
            }
            self.write(Form::Cased as usize + at, pair);
            self.write(Form::Lower as usize + at, pair);
        }
        let mut shape = Shape::default();
        for _ in pairs.iter().take(SHAPE_RUN as usize) {
            shape.push(Shape::symbol(first.class, first.code));
        }
        let every_other_byte = 0x5555_5555;
        self.finish(Draft { len: token.len(), shape, inner: [every_other_byte; 2] });
        Some(())
    }

    #[inline(never)]
    fn load_any(&mut self, settings: &Settings, token: &[u8]) {
        let mut draft = Draft::default();
        let (cased, lower) = self.bytes.split_at_mut(Form::Lower as usize);
        for ((&byte, cased), lower) in token.iter().zip(cased).zip(lower) {
            (*cased, *lower) = (byte, byte);
            if byte.is_ascii_lowercase() {
                draft.shape.push(b'x');
            } else if let Some(class) = ascii_class(byte).filter(|_| byte != b'`') {
                *lower = byte.to_ascii_lowercase();
                draft.shape.push(Shape::symbol(class, byte.into()));
            } else {
                return self.load_rest(settings, token, draft);
            }
            draft.len += 1;
        }
        self.finish(draft);
    }

    /// Goes on from `draft`, which has taken the plain ASCII at the start of `token`.
    #[inline(never)]
    fn load_rest(&mut self, settings: &Settings, token: &[u8], mut draft: Draft) {
        // The last character and the draft before it, in case a mark composes with it.
        let mut last = (Char { code: 0, len: 0, class: Class::Space }, draft);
        let mut at = draft.len;
        while let Some(mut c) = Char::at(token, at) {
            at += usize::from(c.len);
            match c.class {
                Class::Invisible if !settings.raw_bytes() => continue,
                Class::Apostrophe if !settings.raw_bytes() => c.code = b'\''.into(),
                // What it may compose with came before `last` was kept.
                Class::Mark if last.0.len == 0 && draft.len > 0 => {
                    (at, draft) = (0, Draft::default());
                    continue;
                }
                Class::Mark => {
                    if let Some([code, _]) = settings.fold(last.0.code, c.code) {
                        (c, draft) = (Char { code, ..last.0 }, last.1);
                    }
                }
                _ => {}
            }
            last = (c, draft);
            let may_fold = c.code >= 0x80 && c.class != Class::Invalid;
            match may_fold.then(|| settings.fold(c.code, 0)).flatten() {
                None => self.append(&mut draft, c.code, c.class),
                Some(codes) => self.append_folded(&mut draft, codes),
            }
        }
        self.finish(draft);
    }

    #[inline(never)]
    fn append_folded(&mut self, draft: &mut Draft, codes: [u32; 2]) {
        for code in codes.into_iter().take_while(|&code| code != 0) {
            self.append(draft, code, class_of(code));
        }
    }

    /// Adds a character to both forms, if it fits.
    #[cfg_attr(vectors, inline(always))]
    #[cfg_attr(not(vectors), inline(never))]
    fn append(&mut self, draft: &mut Draft, code: u32, class: Class) {
        let (cased, len) = if class == Class::Invalid { (code, 1) } else { encode(code) };
        if draft.len + len <= MAX_TOKEN_BYTES {
            let has_case = class <= Class::Lower && !is_small(code, class);
            let lower = if has_case { encode(fold_case(code)).0 } else { cased };
            self.write(Form::Cased as usize + draft.len, cased.to_le_bytes());
            self.write(Form::Lower as usize + draft.len, lower.to_le_bytes());
            // Accents count with their letter, so that one which the model has no fold for still
            // gives the same affixes composed or not.
            let (is_accent, later) =
                (u32::from((0x300..0x380).contains(&code)), (1 << (len - 1)) - 1);
            let [front, back] = &mut draft.inner;
            *front |= match draft.len {
                0 => later,
                at => (later << 1 | is_accent).unbounded_shl(at as u32 - 1),
            };
            *back = *back << len | is_accent << 1 | later;
            draft.len += len;
        }
        if class != Class::Mark {
            draft.shape.push(Shape::symbol(class, code));
        }
    }

    #[inline(always)]
    fn write<const N: usize>(&mut self, at: usize, bytes: [u8; N]) {
        if let Some(room) = self.bytes.get_mut(at..).and_then(<[u8]>::first_chunk_mut) {
            *room = bytes;
        }
    }

    /// Stores the shape, and where the affixes are.
    #[cfg_attr(vectors, inline(always))]
    #[cfg_attr(not(vectors), inline(never))]
    fn finish(&mut self, Draft { len, shape, inner }: Draft) {
        const ONES: u64 = u64::MAX / 255;
        // Byte n is the lesser of n and the length.
        static PLAIN: [[u8; 8]; 8] = [
            [0, 0, 0, 0, 0, 0, 0, 0],
            [0, 1, 1, 1, 1, 1, 1, 1],
            [0, 1, 2, 2, 2, 2, 2, 2],
            [0, 1, 2, 3, 3, 3, 3, 3],
            [0, 1, 2, 3, 4, 4, 4, 4],
            [0, 1, 2, 3, 4, 5, 5, 5],
            [0, 1, 2, 3, 4, 5, 6, 6],
            [0, 1, 2, 3, 4, 5, 6, 7],
        ];
        let [prefixes, suffixes] = match inner {
            [0, 0] => {
                [PLAIN.get(len.min(MAX_AFFIX.into())).map_or(0, |&it| u64::from_le_bytes(it)); 2]
            }
            [front, back] => [affix_lengths(front, len), affix_lengths(back, len)],
        };
        let suffix_starts = (len as u64 * ONES - suffixes) & !0xff;
        self.lengths =
            zerocopy::transmute!([prefixes | len as u64, suffixes | 8].map(u64::to_le_bytes));
        self.starts = zerocopy::transmute!([0, suffix_starts].map(u64::to_le_bytes));
        self.write(SHAPE_AT, shape.0.to_le_bytes());
        self.known_classes = 0;
    }

    #[cfg_attr(vectors, inline(always))]
    pub fn key(&self, seed: u32, selector: Selector) -> Key {
        self.key_inlined(seed, selector)
    }

    /// For the one loop in which even a small processor cannot afford a call.
    #[inline(always)]
    pub fn key_inlined(&self, seed: u32, selector: Selector) -> Key {
        let (start, len) = self.place(selector);
        Key::of(seed, &self.bytes, start, len)
    }

    /// The [`Word::key`] of each of the first `N` `words`.
    #[inline(always)]
    pub fn keys<const N: usize>(words: &[Word], seed: u32, selector: Selector) -> [Key; N] {
        Key::of_each(
            seed,
            words,
            #[inline(always)]
            |word| {
                let (start, len) = word.place(selector);
                (&word.bytes, start, len)
            },
        )
    }

    /// Where the bytes that `selector` picks start, and their length.
    #[inline(always)]
    fn place(&self, Selector { form, part }: Selector) -> (usize, usize) {
        let of_part =
            |table: &[u8; 16]| table.get(usize::from(part & 15)).map_or(0, |&it| usize::from(it));
        (usize::from(form) + of_part(&self.starts), of_part(&self.lengths))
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
    pub fn select(&self, selector: Selector) -> &[u8] {
        let (start, len) = self.place(selector);
        self.bytes.get(start..start + len).unwrap_or_default()
    }

    /// Keeps the word's class in some lexicon.
    #[inline(always)]
    pub fn set_class(&mut self, class: u8) {
        self.write(CLASS_AT, u64::from(class).to_le_bytes());
    }

    /// Notes the word's class in a `lexicon`, if there is room, to spare a second lookup. A small
    /// processor spares the flash instead.
    #[inline(always)]
    pub fn remember_class(&mut self, lexicon: u8, class: u8) {
        if cfg!(vectors)
            && let Some(held) = self.classes.get_mut(usize::from(lexicon))
        {
            (*held, self.known_classes) = (class, self.known_classes | 1 << lexicon);
        }
    }

    #[inline(always)]
    pub fn remembered_class(&self, lexicon: u8) -> Option<u8> {
        self.classes
            .get(usize::from(lexicon))
            .copied()
            .filter(|_| cfg!(vectors) && self.known_classes >> lexicon & 1 != 0)
    }

    /// Whether this is one letter with case, or a capital and a small letter.
    pub fn is_initial(&self) -> bool {
        let at_most_two = self.lengths[2] == self.lengths[0];
        at_most_two
            && matches!(bytes_at(&self.bytes, SHAPE_AT), Some([b'X' | b'x', 0] | [b'x', b'X']))
    }
}

/// Some small letters fold their case, such as the final sigma. These never do, not even µ.
#[inline(always)]
fn is_small(code: u32, class: Class) -> bool {
    class == Class::Lower && matches!(code, 0..=0xff | 0x430..=0x45f)
}

/// A character's UTF-8, with the first byte lowest, and its length.
#[cfg_attr(vectors, inline(always))]
#[cfg_attr(not(vectors), inline(never))]
fn encode(code: u32) -> (u32, usize) {
    let (len, lead) = match code {
        ..0x80 => return (code, 1),
        0x80..0x800 => (2, 0xc0),
        0x800..0x1_0000 => (3, 0xe0),
        _ => (4, 0xf0),
    };
    let (bytes, top) =
        (1..len).fold((0, code), |(bytes, top), _| ((bytes | 0x80 | top & 0x3f) << 8, top >> 6));
    (bytes | lead | top, len)
}

/// In byte n from 1, how many of `len` bytes the first n characters take. Bit k of `inner` says
/// that k + 1 bytes end inside a character.
#[inline(never)]
fn affix_lengths(inner: u32, len: usize) -> u64 {
    let (mut cuts, mut lengths) = (!inner, [0; 8]);
    for length in &mut lengths[1..] {
        *length = (cuts.trailing_zeros() as u8 + 1).min(len as u8);
        cuts &= cuts.wrapping_sub(1);
    }
    u64::from_le_bytes(lengths)
}
