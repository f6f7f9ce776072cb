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
        key.absorb(eight_at(padded, at) & low_bytes(left as u32))
    }

    /// [`Key::of`] for the first `N` of `items`, each of which has such a `value`.
    #[inline(always)]
    pub fn of_each<T, const N: usize>(
        seed: u32,
        items: &[T],
        value: impl Fn(&T) -> (&[u8], usize, usize),
    ) -> [Key; N] {
        // Most values are one piece, and a loop over just those goes on vectors.
        let (mut pieces, mut lens) = ([0; N], [0; N]);
        for ((piece, piece_len), item) in pieces.iter_mut().zip(&mut lens).zip(items) {
            let (padded, start, len) = value(item);
            (*piece, *piece_len) = (eight_at(padded, start), len as u32);
        }
        let (mut keys, mut long) = ([Key::default(); N], 0u32);
        for ((key, &piece), &len) in keys.iter_mut().zip(&pieces).zip(&lens) {
            *key = Key::opening(seed, len).absorb(piece & low_bytes(len));
        }
        for (at, &len) in lens.iter().enumerate() {
            long |= u32::from(len > 8) << at;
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
        let (a, b) = (eight as u32, (eight >> 32) as u32);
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
fn low_bytes(count: u32) -> u64 {
    let of_half = |count: u32| !u32::MAX.unbounded_shl(8 * count);
    u64::from(of_half(count)) | u64::from(of_half(count.saturating_sub(4))) << 32
}
