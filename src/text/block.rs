//! Finds the ordinary tokens of 64 bytes at once, with vectors. `scan` is its scalar twin.
//!
//! Ordinary are words of Latin, Cyrillic or Arabic letters and ASCII digits, and single ASCII signs that
//! end no sentence, with nothing but spaces between them.

use wide::u8x16;

use super::scan::Piece;

/// The ordinary tokens at the start of a block, as bit sets of where they start and end.
pub(super) struct Block {
    at: usize,
    starts: u64,
    ends: u64,
    /// Something that is not ordinary follows them.
    pub ends_early: bool,
}

impl Block {
    /// The tokens from `at`, which is where one ended.
    #[inline(always)]
    pub fn new(text: &[u8], at: usize) -> Option<Block> {
        let bytes: &[u8; 64] = text.get(at..)?.first_chunk()?;
        // Text in other scripts would pay for the attempt at every token.
        if bytes[0].max(bytes[1]) > 0xdb {
            return None;
        }
        let quarters: [[u8; 16]; 4] = zerocopy::transmute!(*bytes);
        let quarters = quarters.map(u8x16::from_array);
        macro_rules! set {
            ($bytes:ident => $test:expr) => {{
                let mut set = 0;
                for (quarter, &$bytes) in quarters.iter().enumerate() {
                    set |= u64::from($test.to_bitmask()) << (16 * quarter);
                }
                set
            }};
        }
        let digits = set!(b => within(b, b'0', b'9'));
        let mut words = digits | set!(b => within(b | u8x16::splat(0x20), b'a', b'z'));
        if set!(b => b) != 0 {
            let leads = set!(b => within(b, 0xc3, 0xc5) | within(b, 0xd0, 0xd1));
            let times_or_divide =
                set!(b => is(b, 0xc3)) << 1 & set!(b => is(b | u8x16::splat(0x20), 0xb7));
            let seconds = leads << 1 & set!(b => within(b, 0x80, 0xbf)) & !times_or_divide;
            words |= seconds | seconds >> 1;
            if set!(b => within(b, 0xd8, 0xdb)) != 0 {
                let seconds = set!(b => is(b, 0xd8)) << 1 & set!(b => within(b, 0xa0, 0xbf))
                    | set!(b => is(b, 0xd9)) << 1
                        & set!(b => within(b, 0x81, 0x8a) | within(b, 0xb1, 0xbf))
                    | set!(b => is(b, 0xda)) << 1 & set!(b => within(b, 0x80, 0xbf))
                    | set!(b => is(b, 0xdb)) << 1 & set!(b => within(b, 0x80, 0x93));
                // Letters that have no case are split from digits.
                let letters = seconds | seconds >> 1;
                words = (words | letters) & !(letters << 1 & digits | digits << 1 & letters);
            }
        }
        let special =
            set!(b => is(b, b'.') | is(b, b'!') | is(b, b'?') | is(b, b'\'') | is(b, b'`'));
        // A sign after a digit may be inside a number.
        let signs = set!(b => within(b, b'!', b'~')) & !(words | special | digits | digits << 1);
        let others = !(words | signs | set!(b => is(b, b' ')));
        // What comes at the first of the others might yet continue the token before it.
        let settled = (others & others.wrapping_neg()).wrapping_sub(1);
        let (starts, ends) = (words & !(words << 1) | signs, !words & words << 1 | signs << 1);
        Some(Block { at, starts, ends: ends & settled, ends_early: others != 0 })
    }
}

/// Two sets of `bytes`: the small ASCII letters, and the second bytes of those of Latin-1.
#[inline(always)]
pub(super) fn small_letters(bytes: &[u8; 16]) -> (u32, u32) {
    let bytes = u8x16::from_array(*bytes);
    let seconds = (within(bytes, 0x9f, 0xbf) & !is(bytes, 0xb7)).to_bitmask();
    (within(bytes, b'a', b'z').to_bitmask(), is(bytes, 0xc3).to_bitmask() << 1 & seconds)
}

#[inline(always)]
fn is(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn within(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    let above = bytes - u8x16::splat(first);
    above.min(u8x16::splat(last - first)).simd_eq(above)
}

impl Iterator for Block {
    type Item = Piece;

    #[inline(always)]
    fn next(&mut self) -> Option<Piece> {
        if self.ends == 0 {
            return None;
        }
        let (start, end) =
            (self.starts.trailing_zeros() as usize, self.ends.trailing_zeros() as usize);
        self.starts &= self.starts.wrapping_sub(1);
        self.ends &= self.ends - 1;
        Some(Piece { start: self.at + start, len: end - start, invalid: false })
    }
}
