//! Where one token ends.

use super::class::{Char, Class, ascii_class};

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

/// The token at `at`, or after one space there, if it is of the commonest kinds: up to sixteen
/// ASCII letters, or one ASCII sign that ends no sentence, plainly ended by the next byte.
#[inline(always)]
pub(super) fn ordinary(text: &[u8], at: usize) -> Option<Piece> {
    let ahead: &[u8; 18] = text.get(at..)?.first_chunk()?;
    let gap = usize::from(ahead[0] == b' ');
    let token: &[u8; 17] = ahead.get(gap..)?.first_chunk()?;
    let letters = ascii_letters(token.first_chunk()?);
    let (len, class) = (letters.max(1), ascii_class(token[0])?);
    let next = *token.get(len)?;
    let ended = (next == b' ') | ((next == b',') & (letters > 0));
    let plain = (class < Class::Stop) | (class == Class::Closer) | (class == Class::Symbol);
    (ended & plain).then_some(Piece { start: at + gap, len, class })
}

/// Measures the token at the start of `text`, whose first character is `first`.
///
/// With `elision`, a word takes an apostrophe that a letter follows. It takes any other only
/// when no quotation is `open`, since `po'` and `'Po'` end alike.
#[inline(never)]
pub(super) fn measure(text: &[u8], first: Char, elision: bool, open: bool) -> Extent {
    use Class::*;
    let class_at = |at| Char::at(text, at).map_or(Space, |c| c.class);
    let mut len = usize::from(first.len);
    let (mut walked, mut last) = (len, first.class);
    loop {
        if last <= Lower {
            let room = text.get(walked..MAX_TOKEN_BYTES.min(text.len())).unwrap_or_default();
            if let Some(letters @ 1..) = room.first_chunk().map(ascii_letters) {
                (len, walked) = (walked + letters, walked + letters);
            }
        }
        let Some(next) = Char::at(text, walked) else { break };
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

const ONES: u64 = u64::MAX / 255;

/// The top bit of each byte that is not from `a` to `z`.
#[inline(always)]
pub(super) fn not_small_letters(bytes: u64) -> u64 {
    let low = bytes & (ONES * 0x7f);
    let (from_a, past_z) = (low + ONES * (0x80 - 0x61), low + ONES * (0x80 - 0x7b));
    (!from_a | past_z | bytes) & (ONES * 0x80)
}

/// How many ASCII letters `text` starts with.
#[inline(always)]
fn ascii_letters(text: &[u8; 16]) -> usize {
    let in_eight = |eight| {
        not_small_letters(u64::from_le_bytes(eight) | (ONES * 0x20)).trailing_zeros() as usize / 8
    };
    let [front, back]: [[u8; 8]; 2] = zerocopy::transmute!(*text);
    let front = in_eight(front);
    // Looking at both halves is faster than a branch on the first only with 64-bit registers.
    if size_of::<usize>() < 8 && front < 8 {
        return front;
    }
    front + core::hint::select_unpredictable(front == 8, in_eight(back), 0)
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
            let len = measure(rest, first, elision, false).len;
            at += len;
            return Some(Piece { start, len, class: first.class });
        }
    })
}
