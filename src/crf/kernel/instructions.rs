//! What the vector kernel needs of a processor.

use crate::crf::score::{LANES, Number};

/// Sixteen lanes and what can be done with them. A value of the implementing type proves that
/// the processor has the instructions.
pub(super) trait Instructions: Copy {
    type Lanes: Copy;

    /// See [`Kernel::apart`](super::Kernel::apart).
    fn apart<T>(self, work: impl FnOnce() -> T) -> T;
    /// Starts to fetch the memory at any `address`, with no other effect.
    fn prefetch(self, _address: *const i8) {}
    fn splat(self, value: i16) -> Self::Lanes;
    /// Loads little-endian numbers of one or two bytes.
    fn load<T: Number>(self, numbers: &[T; LANES]) -> Self::Lanes;
    fn store(self, lanes: Self::Lanes, scores: &mut [i16; LANES]);
    /// Stores lanes that hold 0 to 255.
    fn store_bytes(self, lanes: Self::Lanes, bytes: &mut [u8; LANES]);
    fn wrapping_add(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn wrapping_sub(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn saturating_add(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn max(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// `if a > b { then } else { otherwise }`, lane by lane.
    fn if_greater(self, a_b: [Self::Lanes; 2], then_otherwise: [Self::Lanes; 2]) -> Self::Lanes;
    /// One lane, in every lane.
    fn spread(self, lanes: Self::Lanes, lane: u8) -> Self::Lanes;
    /// For each lane, the one of the first eight `lanes` that its number in `from`, modulo 8, names.
    fn pick(self, lanes: Self::Lanes, from: Self::Lanes) -> Self::Lanes;
    /// Loads the first eight lanes.
    fn load_eight(self, scores: &[i16; 8]) -> Self::Lanes;
    /// Two set bits for each lane in which `a > b`.
    fn greater(self, a: Self::Lanes, b: Self::Lanes) -> u32;
    /// The largest lane, in every lane.
    fn largest(self, lanes: Self::Lanes) -> Self::Lanes;
    fn first(self, lanes: Self::Lanes) -> i16;
}

#[inline(always)]
pub(super) fn lanes_at<T>(numbers: &[T], at: usize) -> Option<&[T; LANES]> {
    numbers.get(at..at.wrapping_add(LANES))?.try_into().ok()
}
