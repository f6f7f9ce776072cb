//! How bytes are used in place: little-endian slices, keys, keyed tables and workspaces.

mod carver;
mod key;
pub(crate) mod table;

pub(crate) use carver::{CACHE_LINE, Carver};
pub(crate) use key::Key;
pub(crate) use zerocopy::little_endian::{I16, I32, U16, U32};
use zerocopy::{FromBytes, Immutable, KnownLayout, Unaligned};

/// Takes records from the front of a section, without copying them.
pub(crate) struct Reader<'m>(pub &'m [u8]);

impl<'m> Reader<'m> {
    pub fn record<T: FromBytes + Immutable + KnownLayout + Unaligned>(&mut self) -> Option<&'m T> {
        self.records(1)?.first()
    }

    pub fn records<T: FromBytes + Immutable + Unaligned>(
        &mut self,
        count: usize,
    ) -> Option<&'m [T]> {
        let (bytes, rest) = self.0.split_at_checked(count.checked_mul(size_of::<T>())?)?;
        self.0 = rest;
        <[T]>::ref_from_bytes(bytes).ok()
    }
}

/// The `N` bytes at `at`.
#[inline(always)]
pub(crate) fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..at.wrapping_add(N))?.try_into().ok()
}

/// Moves `items[count..len]` to the front. This is no `copy_within`, because what moves is small,
/// and a small C library's memmove takes one byte at a time.
#[inline(always)]
pub(crate) fn drop_front<T: Copy>(items: &mut [T], count: usize, len: usize) {
    let items = core::cell::Cell::from_mut(items).as_slice_of_cells();
    for (to, from) in items.iter().zip(items.get(count..len).unwrap_or_default()) {
        to.set(from.get());
    }
}
