//! Families: templates that differ only by a shift, and so share one lookup.
//!
//! A family's table gives, for one key, the weights of all its templates. They are added to
//! consecutive rows of scores: one row per nearby token, or per previous label.

use core::hint::select_unpredictable;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::View;
use super::kernel::{Grid, Kernel};
use super::score::{Number, Score};
use crate::wire::table::Table;
use crate::wire::{Key, U16};

/// One value in the key of a family that looks at more than the newest word.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned,
)]
#[repr(C)]
pub(crate) struct Atom {
    /// Which of the remembered views.
    pub view: u8,
    /// How many tokens before the newest.
    pub back: u8,
}

/// A family as a model stores it.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct Family {
    pub table: Table,
    /// What a word family reads. The others read atoms.
    pub view: View,
    pub first_atom: U16,
    pub atom_count: u8,
    /// The largest `back` among the atoms.
    pub reach: u8,
    pub first_row: u8,
    pub row_count: u8,
}

/// The bytes as weights, with any odd byte left off.
#[inline(always)]
pub(super) fn as_weights<S: Score>(bytes: &[u8]) -> &[S::Weight] {
    <[S::Weight]>::ref_from_prefix(bytes).map_or(&[], |(weights, _)| weights)
}

/// A sparse value: each entry is a count of cells to skip, then a weight.
#[inline(always)]
pub(super) fn as_entries<S: Score>(bytes: &[u8]) -> impl Iterator<Item = (usize, S::Weight)> {
    bytes.chunks_exact(1 + size_of::<S::Weight>()).filter_map(|entry| {
        let (&skip, weight) = entry.split_first()?;
        Some((skip.into(), S::Weight::read_from_bytes(weight).ok()?))
    })
}

impl Family {
    /// The length of a value that has a weight for every row and label.
    #[inline(always)]
    pub fn dense_bytes<S: Score>(&self, labels: usize) -> usize {
        usize::from(self.row_count) * labels * size_of::<S::Weight>()
    }

    /// Where in `heap` the weights of `key` lie. The range is empty if it has none.
    ///
    /// There is no branch on what is found, so many lookups can wait for memory together.
    #[inline(always)]
    pub fn find<S: Score, K: Kernel<S>>(&self, grid: Grid, heap: &[u8], key: Key) -> Option<Found> {
        let (slot, found) = self.table.probe(heap, key)?;
        if !(found || K::VECTOR) {
            return Some(Found::NOTHING);
        }
        let (start, len) = if self.table.is_inline() {
            // A vector adds zeros in less time than a mispredicted branch takes.
            let start = select_unpredictable(found, slot, self.table.spare_slot_at());
            (start, self.dense_bytes::<S>(grid.labels))
        } else {
            let value = self.table.value_range(heap, slot)?;
            (value.start, select_unpredictable(found, value.end.wrapping_sub(value.start), 0))
        };
        Some(Found { start: start as u32, len: len as u32 })
    }

    /// Adds what was `found` to this family's rows of `sums`.
    #[inline(always)]
    pub fn add<S: Score, K: Kernel<S>>(
        &self,
        kernel: K,
        grid: Grid,
        heap: &[u8],
        found: Found,
        sums: &mut [impl Number],
    ) -> Option<()> {
        let (start, len) = (found.start as usize, found.len as usize);
        let sums = sums.get_mut(usize::from(self.first_row) * grid.stride..)?;
        if len == self.dense_bytes::<S>(grid.labels) {
            kernel.add(grid, self.row_count.into(), sums, as_weights::<S>(heap.get(start..)?))
        } else {
            scatter::<S>(sums, heap.get(start..start + len)?)
        }
    }
}

/// Where a key's weights lie in the heap.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(crate) struct Found {
    start: u32,
    pub len: u32,
}

impl Found {
    pub const NOTHING: Found = Found { start: 0, len: 0 };
}

#[inline(always)]
fn scatter<S: Score>(sums: &mut [impl Number], value: &[u8]) -> Option<()> {
    let mut at = 0;
    for (skip, weight) in as_entries::<S>(value) {
        at += skip;
        sums.get_mut(at)?.add(weight);
        at += 1;
    }
    Some(())
}
