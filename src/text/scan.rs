//! Where one token ends.

use super::class::{Char, Class};
use crate::wire::bytes_at;

/// The longest token. A longer run of letters is cut into several tokens.
pub const MAX_TOKEN_BYTES: usize = 64;

/// How far past the bytes that it takes a scan may look: two characters.
pub(crate) const LOOKAHEAD: usize = 8;

/// A token's place in the bytes that were scanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub start: usize,
    pub len: usize,
    /// The class of its first character.
    pub class: Class,
}

/// How much of the text a token takes.
pub(super) struct Extent {
    pub len: usize,
    /// `len` and any invisible characters after it that the scan walked over.
    pub walked: usize,
}

/// Measures the token at the start of `text`, whose first character is `first`.
///
/// With `elision`, a word takes an apostrophe that a letter follows. It takes any other only
/// when no quotation is `open`, since `po'` and `'Po'` end alike.
#[inline(always)]
pub(super) fn measure(text: &[u8], first: Char, elision: bool, open: bool) -> Extent {
    // Most tokens are ASCII letters with a space after them.
    let letters = ascii_letters(text);
    if letters > 0 && text.get(letters) == Some(&b' ') {
        return Extent { len: letters, walked: letters };
    }
    measure_from(text, letters.max(first.len.into()), first.class, elision, open)
}

fn measure_from(text: &[u8], mut len: usize, first: Class, elision: bool, open: bool) -> Extent {
    use Class::*;
    let class_at = |at| Char::at(text, at).map_or(Space, |c| c.class);
    let (mut walked, mut last) = (len, first);
    while let Some(next) = Char::at(text, walked) {
        let after = walked + usize::from(next.len);
        if after > MAX_TOKEN_BYTES {
            break;
        }
        match (last, next.class) {
            (Upper | Lower | Letter, Upper | Lower | Letter)
            | (Upper | Lower | Digit, Upper | Lower | Digit)
            | (Stop, Stop)
            | (Invalid, Invalid) => last = next.class,
            (Invalid, _) => break,
            (_, Mark) => {}
            (Upper | Lower | Letter | Digit, Invisible) => {
                walked = after;
                continue;
            }
            (Digit, Stop | Symbol) if joins_digits(next.code) && class_at(after) == Digit => {}
            (Upper | Lower, Apostrophe) if elision && (!open || class_at(after).is_letter()) => {
                return Extent { len: after, walked: after };
            }
            _ => break,
        }
        (len, walked) = (after, after);
    }
    Extent { len, walked }
}

/// The separators in `1.250,50`, `12:30` and their Arabic forms.
fn joins_digits(code: u32) -> bool {
    matches!(code, 0x2c | 0x2e | 0x3a | 0x66b | 0x66c)
}

/// How many ASCII letters `text` starts with, up to 16. Zero near the end of the text.
#[inline(always)]
fn ascii_letters(text: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let in_eight = |eight: [u8; 8]| {
        let bytes = u64::from_le_bytes(eight);
        let lower = (bytes | (ONES * 0x20)) & (ONES * 0x7f);
        let from_a = lower + ONES * (0x80 - 0x61);
        let past_z = lower + ONES * (0x80 - 0x7b);
        ((!from_a | past_z | bytes) & (ONES * 0x80)).trailing_zeros() as usize / 8
    };
    let (Some(front), Some(back)) = (bytes_at(text, 0), bytes_at(text, 8)) else { return 0 };
    let (front, back) = (in_eight(front), in_eight(back));
    front + core::hint::select_unpredictable(front == 8, back, 0)
}

/// The tokens that `text` splits into, from `at` on, when it is one of a caller's tokens.
pub(crate) fn pieces(text: &[u8], mut at: usize, elision: bool) -> impl Iterator<Item = Piece> {
    core::iter::from_fn(move || {
        loop {
            let (start, first) = (at, Char::at(text, at)?);
            if first.class.is_gap() {
                at += usize::from(first.len);
                continue;
            }
            let rest = text.get(at..)?;
            let len = measure_from(rest, first.len.into(), first.class, elision, false).len;
            at += len;
            return Some(Piece { start, len, class: first.class });
        }
    })
}
