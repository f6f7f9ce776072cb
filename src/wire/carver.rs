//! Typed slices out of a caller's untyped workspace.

use zerocopy::{FromBytes, IntoBytes};

/// The bytes that a processor fetches from memory at once.
pub(crate) const CACHE_LINE: usize = 64;

/// Every part is a whole number of these, and so suits every type on every target.
#[derive(FromBytes, IntoBytes)]
#[repr(C, align(8))]
struct Cell([u8; 8]);

/// Hands out typed parts of a workspace, or with no workspace, only adds up their sizes. One
/// routine then serves both to lay a workspace out and to say how large it must be.
pub(crate) struct Carver<'w> {
    rest: &'w mut [Cell],
    /// Bytes asked for so far. It does not depend on the target.
    pub taken: usize,
    /// Some part did not fit.
    pub is_short: bool,
}

impl<'w> Carver<'w> {
    pub fn new(workspace: &'w mut [u8]) -> Self {
        let skip = workspace.as_ptr().addr().wrapping_neg() % size_of::<Cell>();
        let len = workspace.len().saturating_sub(skip) & !(size_of::<Cell>() - 1);
        let aligned = workspace.get_mut(skip..skip + len).unwrap_or_default();
        let rest = <[Cell]>::mut_from_bytes(aligned).unwrap_or_default();
        Self { rest, taken: size_of::<Cell>(), is_short: false }
    }

    /// Skips to a multiple of `alignment`, a power of two, without counting the bytes.
    pub fn align(&mut self, alignment: usize) {
        let skip = self.rest.as_ptr().addr().wrapping_neg() & (alignment - 1);
        let whole = core::mem::take(&mut self.rest);
        self.rest = whole.get_mut(skip / size_of::<Cell>()..).unwrap_or_default();
    }

    /// The next `count` items, with whatever the workspace held. Empty if there is no room.
    #[inline(never)]
    pub fn take<T: FromBytes + IntoBytes>(&mut self, count: usize) -> &'w mut [T] {
        let bytes = self.take_cells(count * size_of::<T>()).as_mut_bytes();
        let len = count.min(bytes.len() / size_of::<T>()) * size_of::<T>();
        bytes.get_mut(..len).and_then(|it| <[T]>::mut_from_bytes(it).ok()).unwrap_or_default()
    }

    #[inline(never)]
    fn take_cells(&mut self, bytes: usize) -> &'w mut [Cell] {
        let count = bytes.div_ceil(size_of::<Cell>());
        self.taken += count * size_of::<Cell>();
        self.is_short |= count > self.rest.len();
        let whole = core::mem::take(&mut self.rest);
        let (part, rest) = whole.split_at_mut_checked(count).unwrap_or_default();
        self.rest = rest;
        part
    }

    /// Bytes not handed out yet.
    pub fn spare(&self) -> usize {
        size_of_val(self.rest)
    }
}
