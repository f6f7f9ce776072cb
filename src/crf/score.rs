//! The two widths of scores, and the ranges that keep their sums exact.

use zerocopy::{FromBytes, Immutable, IntoBytes, Unaligned};

use crate::wire::{I16, I32};

/// Rows of scores are padded to a multiple of this many labels.
pub(crate) const LANES: usize = 16;

/// An integer as a model or a workspace stores it.
pub(crate) trait Number: Copy + FromBytes + IntoBytes + Immutable + 'static {
    fn get(self) -> i32;
    /// Keeps the low bits.
    fn wrap(value: i32) -> Self;

    #[inline(always)]
    fn add(&mut self, term: impl Number) {
        *self = Self::wrap(self.get().wrapping_add(term.get()));
    }
}

macro_rules! number {
    ($($stored:ty as $native:ty),*) => {$(
        impl Number for $stored {
            #[inline(always)]
            fn get(self) -> i32 {
                <$native>::from(self).into()
            }

            #[inline(always)]
            fn wrap(value: i32) -> Self {
                (value as $native).into()
            }
        }
    )*};
}
number!(i8 as i8, i16 as i16, i32 as i32, I16 as i16, I32 as i32);

/// A sum of weights.
///
/// No token's weights add up to more than `LIMIT`, transition included, and Viterbi subtracts the
/// best score at each token. A label that can be reached then stays above `-8 * LIMIT`, and one
/// that cannot never climbs above `DEAD`.
pub(crate) trait Score: Number {
    /// A feature's weight in a model.
    type Weight: Number + Unaligned;
    /// A score in a model.
    type Stored: Number + Unaligned;

    const LIMIT: i32;
    /// The score of a label that no legal path reaches.
    const UNREACHED: i32;
    /// The weight of a transition that the scheme does not allow.
    const FORBIDDEN: i32 = Self::UNREACHED + Self::LIMIT;
    /// A sum at or below this holds `UNREACHED` or `FORBIDDEN`. It is rounded up to a number that
    /// fits in an Arm instruction.
    const DEAD: i32 = (Self::UNREACHED + 3 * Self::LIMIT + 0xff) & !0xff;
    /// The largest magnitude that a weight can have.
    const MAX_WEIGHT: i32 = 1 << (8 * size_of::<Self::Weight>() - 1);
}

impl Score for i16 {
    type Weight = i8;
    type Stored = I16;
    const LIMIT: i32 = 2900;
    const UNREACHED: i32 = i16::MIN as i32;
}

impl Score for i32 {
    type Weight = I16;
    type Stored = I32;
    const LIMIT: i32 = 1 << 26;
    const UNREACHED: i32 = -(1 << 30);
}

/// Fills `to` with whole rows out of the model.
#[cfg_attr(vectors, inline(always))]
#[cfg_attr(not(vectors), inline(never))]
pub(crate) fn copy_scores<S: Score>(to: &mut [S], from: &[S::Stored]) {
    let (bytes, from) = (to.as_mut_bytes(), from.as_bytes());
    if cfg!(vectors) {
        let pieces = bytes.as_chunks_mut::<{ 2 * LANES }>().0.iter_mut();
        pieces.zip(from.as_chunks().0).for_each(|(to, from)| *to = *from);
    } else {
        // Taken apart, a piece is copied without a call to memcpy, which may take a byte at a time.
        let pieces = bytes.as_chunks_mut().0.as_chunks_mut().0.iter_mut();
        for ([a, b], &[first, second]) in pieces.zip(from.as_chunks().0.as_chunks().0) {
            let (first, second) = (u64::from_ne_bytes(first), u64::from_ne_bytes(second));
            (*a, *b) = (first.to_ne_bytes(), second.to_ne_bytes());
        }
    }
    swap_order(to);
}

/// Turns scores from the model's byte order into the processor's, or back.
#[inline(always)]
pub(crate) fn swap_order<S: Score>(scores: &mut [S]) {
    if cfg!(target_endian = "big") {
        scores.iter_mut().for_each(|score| score.as_mut_bytes().reverse());
    }
}
