//! Coarse character classes and simple case folding, the same with every compiler.

use super::tables::{ASCII, BLOCKS, CASE_EXTENTS, CASES, PAGES, PLANE};

/// What a character is, as far as tokens and sentences care.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Class {
    /// A capital letter.
    Upper,
    /// A small letter.
    Lower,
    /// A decimal digit of any script.
    Digit,
    /// A letter of a script that has spaces but no case.
    Letter,
    /// A letter of a script that is written without spaces, such as Han or Thai.
    Unspaced,
    /// A letter of hiragana.
    Hiragana,
    /// A letter of katakana.
    Katakana,
    /// A combining mark.
    Mark,
    /// A mark that can end a sentence.
    Stop,
    /// An apostrophe, or what people type for one.
    Apostrophe,
    /// A closing bracket or quotation mark.
    Closer,
    /// Any other punctuation or symbol.
    Symbol,
    /// A byte that is not UTF-8.
    Invalid,
    /// A joiner, direction mark or byte-order mark.
    Invisible,
    /// White space or a control character.
    Space,
    /// The end of a line.
    Newline,
}

impl Class {
    #[inline(always)]
    const fn from_nibble(nibble: u8) -> Class {
        use Class::*;
        match nibble & 15 {
            0 => Upper,
            1 => Lower,
            2 => Digit,
            3 => Letter,
            4 => Unspaced,
            5 => Hiragana,
            6 => Katakana,
            7 => Mark,
            8 => Stop,
            9 => Apostrophe,
            10 => Closer,
            11 => Symbol,
            12 => Invalid,
            13 => Invisible,
            14 => Space,
            _ => Newline,
        }
    }

    /// Whether this is a letter of a script with spaces.
    #[inline(always)]
    pub(crate) fn is_letter(self) -> bool {
        matches!(self, Class::Upper | Class::Lower | Class::Letter)
    }

    /// Whether this lies between tokens.
    #[inline(always)]
    pub(crate) fn is_gap(self) -> bool {
        self >= Class::Invisible
    }
}

/// One decoded character. A byte that is not UTF-8 is an `Invalid` character of its own.
#[derive(Clone, Copy)]
pub(crate) struct Char {
    pub code: u32,
    pub len: u8,
    pub class: Class,
}

impl Char {
    /// The character at `at`, unless the text ends before it.
    #[inline(always)]
    pub fn at(text: &[u8], at: usize) -> Option<Char> {
        let byte = *text.get(at)?;
        Some(match ascii_class(byte) {
            Some(class) => Char { code: byte.into(), len: 1, class },
            None => match *text.get(at..)? {
                #[cfg(vectors)]
                [lead @ 0xc2..=0xdf, second @ 0x80..=0xbf, ..] => {
                    let code = u32::from(lead & 0x1f) << 6 | u32::from(second & 0x3f);
                    Char { code, len: 2, class: *OF_TWO_BYTES.get(code as usize)? }
                }
                ref rest => Char::beyond_ascii(rest),
            },
        })
    }

    #[inline(never)]
    fn beyond_ascii(text: &[u8]) -> Char {
        let bits = |byte: u8| u32::from(byte & 0x3f);
        let (code, len, least) = match *text {
            [a @ 0xc2..=0xdf, b @ 0x80..=0xbf, ..] => (bits(a) << 6 | bits(b), 2, 0x80),
            [a @ 0xe0..=0xef, b @ 0x80..=0xbf, c @ 0x80..=0xbf, ..] => {
                (bits(a & 0xf) << 12 | bits(b) << 6 | bits(c), 3, 0x800)
            }
            [a @ 0xf0..=0xf4, b @ 0x80..=0xbf, c @ 0x80..=0xbf, d @ 0x80..=0xbf, ..] => {
                (bits(a & 7) << 18 | bits(b) << 12 | bits(c) << 6 | bits(d), 4, 0x1_0000)
            }
            _ => (0, 1, 1),
        };
        if code < least || char::from_u32(code).is_none() {
            let code = text.first().map_or(0, |&byte| byte.into());
            return Char { code, len: 1, class: Class::Invalid };
        }
        Char { code, len, class: class_of(code) }
    }
}

/// The classes below U+0800 at one step, where there is memory to spare.
#[cfg(vectors)]
#[expect(clippy::indexing_slicing, reason = "this runs when the library is compiled")]
static OF_TWO_BYTES: [Class; 0x800] = {
    let (mut classes, mut code) = ([Class::Space; 0x800], 0);
    while code < classes.len() {
        let block = PAGES[PLANE[code >> 8] as usize][code >> 4 & 15] as usize;
        classes[code] = Class::from_nibble(BLOCKS[block][code >> 1 & 7] >> (code % 2 * 4));
        code += 1;
    }
    classes
};

#[inline(always)]
pub(crate) fn ascii_class(byte: u8) -> Option<Class> {
    ASCII.get(usize::from(byte)).map(|&class| Class::from_nibble(class))
}

/// The class of a code point. Above U+FFFF it is known by block only.
#[cfg_attr(vectors, inline)]
#[cfg_attr(not(vectors), inline(never))]
pub(crate) fn class_of(code: u32) -> Class {
    let in_tables = |code: usize| {
        let page = PAGES.get(usize::from(*PLANE.get(code >> 8)?))?;
        let block = BLOCKS.get(usize::from(*page.get(code >> 4 & 15)?))?;
        Some(Class::from_nibble(block.get(code >> 1 & 7)? >> ((code & 1) * 4)))
    };
    in_tables(code as usize).unwrap_or(match code {
        0x1_f3fb..=0x1_f3ff | 0xe_0000..=0xe_0fff => Class::Mark,
        0x1_d000..=0x1_d3ff | 0x1_f000..=0x1_ffff | 0xf_0000.. => Class::Symbol,
        0x2_0000.. => Class::Unspaced,
        _ => Class::Letter,
    })
}

/// The simple case fold of a code point. It never changes the UTF-8 length.
pub(crate) fn fold_case(code: u32) -> u32 {
    if let 0x41..=0x5a = code {
        return code | 0x20;
    }
    let Some(run) = CASES.partition_point(|&[first, _]| u32::from(first) <= code).checked_sub(1)
    else {
        return code;
    };
    let (Some(&[first, delta]), Some(&extent)) = (CASES.get(run), CASE_EXTENTS.get(run)) else {
        return code;
    };
    // With every other letter folding, an odd distance is rotated out of reach.
    let steps = (code - u32::from(first)).rotate_right((extent & 1).into());
    if steps <= (extent >> 1).into() { (code as u16).wrapping_add(delta).into() } else { code }
}
