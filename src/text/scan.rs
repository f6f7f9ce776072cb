//! Where one token ends.

use super::class::{Char, Class};
use super::escape::Escape;

/// The longest token. A longer run of letters is cut into several tokens.
pub const MAX_TOKEN_BYTES: usize = 64;

/// How far past the bytes that it takes a scan may look: two characters.
pub(crate) const LOOKAHEAD: usize = 8;

/// A token's place in the bytes that were scanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub start: usize,
    pub len: usize,
    /// It is not UTF-8.
    pub invalid: bool,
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
/// if it [may be cut short](may_be_cut) and no quotation is `open`: `po'` and `'Po'` end alike.
#[inline(never)]
pub(super) fn measure(text: &[u8], first: Char, elision: bool, open: bool) -> Extent {
    use Class::*;
    let class_at = |at| Char::at(text, at).map_or(Space, |c| c.class);
    let mut len = usize::from(first.len);
    let (mut walked, mut last) = (len, first.class);
    let ascii_room = text.get(..MAX_TOKEN_BYTES).unwrap_or(text);
    loop {
        while last <= Lower && ascii_room.get(walked).is_some_and(u8::is_ascii_alphabetic) {
            (len, walked) = (walked + 1, walked + 1);
        }
        let Some(next) = Char::at(text, walked) else { break };
        let after = walked + usize::from(next.len);
        if after > MAX_TOKEN_BYTES {
            break;
        }
        match (last, next.class) {
            // Just two dots are an abbreviation's and the sentence's.
            (Stop, Stop) if text.get(..after) == Some(b"..") && class_at(after) != Stop => break,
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
            (Upper | Lower, Apostrophe)
                if elision
                    && (class_at(after).is_letter()
                        || (!open && may_be_cut(text.get(..len), first.class))) =>
            {
                return Extent { len: after, walked: after };
            }
            _ => break,
        }
        (len, walked) = (after, after);
    }
    Extent { len, walked }
}

/// Whether an apostrophe after `word` is likelier its own, as in `po'` and `dell'`, than the end of a
/// quotation that an earlier sentence opened, as after `Roma` and `London`.
#[inline(always)]
fn may_be_cut(word: Option<&[u8]>, first: Class) -> bool {
    let Some(word @ [_, .., before, last]) = word else { return true };
    match last | 0x20 {
        b'l' | b't' => true,
        b'u' if before | 0x20 == b'q' => true,
        b'a' | b'e' | b'i' | b'o' | b'u' | 0x80.. => false,
        _ => first != Class::Upper || word.len() <= 4,
    }
}

/// The commonest token, if it comes at `at`: a space, and ASCII letters up to a space or a comma.
#[inline(always)]
pub(super) fn plain_word(text: &[u8], at: usize) -> Option<Piece> {
    let [b' ', rest @ ..] = text.get(at..)? else { return None };
    let rest = rest.get(..MAX_TOKEN_BYTES).unwrap_or(rest);
    let mut after = rest.iter();
    let ends_plainly = matches!(after.find(|byte| !byte.is_ascii_alphabetic())?, b' ' | b',');
    let len = rest.len() - after.len() - 1;
    let is_plain = ends_plainly && len > 0;
    is_plain.then_some(Piece { start: at + 1, len, invalid: false })
}

/// A common Chinese character, if one comes at `at` and then another, so that no mark joins the first.
#[cfg(vectors)]
#[inline(always)]
pub(super) fn plain_ideograph(text: &[u8], at: usize) -> Option<Piece> {
    // U+4E00 to U+9FFF
    let is_common =
        |bytes: u32| (0xe4_b880..=0xe9_bfbf).contains(&bytes) & (bytes & 0xc0c0 == 0x8080);
    let ahead = u64::from_be_bytes(crate::wire::bytes_at(text, at)?);
    let is_plain = is_common((ahead >> 40) as u32) & is_common((ahead >> 16) as u32 & 0xff_ffff);
    is_plain.then_some(Piece { start: at, len: 3, invalid: false })
}

/// The separators in `1.250,50`, `12:30` and their Arabic forms.
fn joins_digits(code: u32) -> bool {
    matches!(code, 0x2c | 0x2e | 0x3a | 0x66b | 0x66c)
}

/// The tokens that `text` splits into, from `at` on, when it is one of a caller's tokens.
pub(crate) fn pieces(text: &[u8], mut at: usize, elision: bool) -> impl Iterator<Item = Piece> {
    let mut escape = Escape::None;
    core::iter::from_fn(move || {
        loop {
            let (start, first) = (at, Char::at(text, at)?);
            if escape.is_gap(first) {
                at += usize::from(first.len);
                continue;
            }
            let rest = text.get(at..)?;
            let len = measure(rest, first, elision, false).len;
            at += len;
            return Some(Piece { start, len, invalid: first.class == Class::Invalid });
        }
    })
}
