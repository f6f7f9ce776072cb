//! Typed slices out of a caller's untyped workspace.

use zerocopy::{FromBytes, IntoBytes};

/// Hands out typed parts of a workspace, or with no workspace, only adds up their sizes. One
/// routine then serves both to lay a workspace out and to say how large it must be.
pub(crate) struct Carver<'w> {
    rest: &'w mut [u8],
    /// Bytes asked for so far. It does not depend on the target.
    pub taken: usize,
}

impl<'w> Carver<'w> {
    /// Every part starts on such a boundary, which suits every type on every target.
    const ALIGNMENT: usize = 8;

    pub fn new(workspace: &'w mut [u8]) -> Self {
        let mut carver = Self { rest: workspace, taken: Self::ALIGNMENT };
        carver.align(Self::ALIGNMENT);
        carver
    }

    /// Skips to a multiple of `alignment`, a power of two, without counting the bytes.
    pub fn align(&mut self, alignment: usize) {
        let skip = self.rest.as_ptr().addr().wrapping_neg() & (alignment - 1);
        self.rest = core::mem::take(&mut self.rest).get_mut(skip..).unwrap_or_default();
    }

    /// The next `count` items, with whatever the workspace held. Empty if there is no room.
    pub fn take<T: FromBytes + IntoBytes>(&mut self, count: usize) -> &'w mut [T] {
        <[T]>::mut_from_bytes(self.take_bytes(count * size_of::<T>())).unwrap_or_default()
    }

    #[inline(never)]
    fn take_bytes(&mut self, len: usize) -> &'w mut [u8] {
        let padded = len.next_multiple_of(Self::ALIGNMENT);
        self.taken += padded;
        let whole = core::mem::take(&mut self.rest);
        let (part, rest) = whole.split_at_mut_checked(padded).unwrap_or_default();
        self.rest = rest;
        part.get_mut(..len).unwrap_or_default()
    }

    /// Bytes not handed out yet.
    pub fn spare(&self) -> usize {
        self.rest.len()
    }
}
