//! The hash that stands in for every string in a model.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::bytes_at;

const MULTIPLIERS: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];

/// A 64-bit hash computed with 32-bit operations. It is part of the model format.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    FromBytes,
    IntoBytes,
    Immutable,
    KnownLayout,
)]
#[repr(C)]
pub(crate) struct Key {
    pub high: u32,
    pub low: u32,
}

impl Key {
    /// The key of `len` bytes of `padded`, from `start`. It must run on for eight more.
    #[inline(always)]
    pub fn of(seed: u32, padded: &[u8], start: usize, len: usize) -> Key {
        let mut key = Key::opening(seed, len as u32);
        let (mut at, mut left) = (start, len);
        while left > 8 {
            key = key.absorb(eight_at(padded, at));
            at += 8;
            left -= 8;
        }
        key.absorb(eight_at(padded, at) & low_bytes(left))
    }

    /// [`Key::of`] for the first `N` of `items`, each of which has such a `value`.
    #[inline(always)]
    pub fn of_each<T, const N: usize>(
        seed: u32,
        items: &[T],
        value: impl Fn(&T) -> (&[u8], usize, usize),
    ) -> [Key; N] {
        // Most values are one piece, and a loop over just those goes on vectors.
        let (mut fronts, mut backs, mut lens, mut long) = ([0; N], [0; N], [0; N], 0u32);
        let halves = fronts.iter_mut().zip(&mut backs);
        for (at, ((halves, held), item)) in halves.zip(&mut lens).zip(items).enumerate() {
            let (padded, start, len) = value(item);
            let piece = eight_at(padded, start) & low_bytes(len);
            (*halves.0, *halves.1, *held) = (piece as u32, (piece >> 32) as u32, len as u32);
            long |= u32::from(len > 8) << at;
        }
        let mut keys = [Key::default(); N];
        for (((key, front), back), len) in keys.iter_mut().zip(&fronts).zip(&backs).zip(&lens) {
            *key = Key::opening(seed, *len).absorb_halves(*front, *back);
        }
        while let Some(key) = keys.get_mut(long.trailing_zeros() as usize)
            && let Some(item) = items.get(long.trailing_zeros() as usize)
        {
            let (padded, start, len) = value(item);
            (*key, long) = (Key::of(seed, padded, start, len), long & (long - 1));
        }
        keys
    }

    /// The key of the place `distance` tokens before (negative) or after a sentence.
    #[inline(always)]
    pub fn outside(distance: i32) -> Key {
        Key::opening(0, u32::MAX).absorb(u64::from(distance as u32))
    }

    /// The key of this value followed by another. Both are well mixed already.
    #[cfg(feature = "rules")]
    pub fn then(self, next: Key) -> Key {
        Key { high: Key::join(self.high, next.high), low: Key::join(self.low, next.low) }
    }

    /// [`Key::then`] for either half.
    #[inline(always)]
    pub fn join(first: u32, next: u32) -> u32 {
        first.wrapping_mul(MULTIPLIERS[0]).wrapping_add(next)
    }

    #[inline(always)]
    fn opening(seed: u32, len: u32) -> Key {
        Key { high: seed, low: len.wrapping_mul(MULTIPLIERS[0]) }
    }

    /// One to one in `eight`, so two values of one length up to eight bytes never collide.
    #[inline(always)]
    fn absorb(self, eight: u64) -> Key {
        self.absorb_halves(eight as u32, (eight >> 32) as u32)
    }

    #[inline(always)]
    fn absorb_halves(self, a: u32, b: u32) -> Key {
        let high = (self.high ^ a).wrapping_mul(MULTIPLIERS[0]);
        let high = high ^ (high >> 15);
        let low = (self.low ^ b).wrapping_add(high).wrapping_mul(MULTIPLIERS[1]);
        let low = low ^ (low >> 15);
        Key { high: high.wrapping_add(low).wrapping_mul(MULTIPLIERS[2]), low }
    }
}

#[inline(always)]
fn eight_at(padded: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes_at(padded, at).unwrap_or_default())
}

/// The mask that keeps the first `count` of eight bytes.
#[inline(always)]
fn low_bytes(count: usize) -> u64 {
    static MASKS: [u64; 9] = [
        0,
        0xff,
        0xffff,
        0xff_ffff,
        0xffff_ffff,
        0xff_ffff_ffff,
        0xffff_ffff_ffff,
        0xff_ffff_ffff_ffff,
        u64::MAX,
    ];
    MASKS.get(count.min(8)).copied().unwrap_or(0)
}
