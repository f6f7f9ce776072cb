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
    /// A sum at or below this holds `UNREACHED` or `FORBIDDEN`.
    const DEAD: i32 = Self::UNREACHED + 3 * Self::LIMIT;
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

/// Copies whole rows. Either side may be in the model's byte order.
#[cfg_attr(vectors, inline(always))]
pub(crate) fn copy_scores<T: Number, F: Number>(to: &mut [T], from: &[F]) {
    // As many as can be copied without a call to memcpy.
    const AT_ONCE: usize = if cfg!(vectors) { LANES } else { 2 };
    for (to, from) in to.as_chunks_mut::<AT_ONCE>().0.iter_mut().zip(from.as_chunks::<AT_ONCE>().0)
    {
        for (to, from) in to.iter_mut().zip(*from) {
            *to = T::wrap(from.get());
        }
    }
}
