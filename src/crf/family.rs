//! Families: templates that differ only by a shift, and so share one lookup.
//!
//! A family's table gives, for one key, the weights of all its templates. They are added to
//! consecutive rows of scores: one row per nearby token, or per previous label.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::kernel::Kernel;
use super::score::{Number, Score};
use super::{Crf, View};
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

    /// [`Family::add`] for the keys of consecutive places, the first of which is row 0 of `sums`.
    #[inline(always)]
    pub fn add_run<S: Score, K: Kernel<S>>(
        &self,
        kernel: K,
        crf: &Crf,
        keys: &[Key],
        found: &mut [[u32; 2]],
        sums: &mut [S],
    ) -> Option<()> {
        let (grid, table) = (kernel.refine(crf.grid), self.table);
        if !(K::VECTOR && table.is_inline() && size_of::<S::Weight>() == 1) {
            let uses =
                keys.iter().enumerate().map(|(place, &key)| (key, (place * grid.stride) as u32));
            return self.add(kernel, crf, uses, found, sums);
        }
        let found = found.get_mut(..keys.len())?;
        for ([start, _], &key) in found.iter_mut().zip(keys) {
            *start = table.inline_value(crf.heap, key)? as u32;
        }
        let sums = sums.get_mut(usize::from(self.first_row) * grid.stride..)?;
        kernel.add_run(grid, self.row_count.into(), sums, as_weights::<S>(crf.heap), found)
    }

    /// Adds the weights of each key to this family's rows of `sums`, counted from the cell that
    /// comes with the key. `found` is scratch, with room for each.
    #[inline(always)]
    pub fn add<S: Score, K: Kernel<S>>(
        &self,
        kernel: K,
        crf: &Crf,
        uses: impl Iterator<Item = (Key, u32)> + Clone,
        found: &mut [[u32; 2]],
        sums: &mut [impl Number],
    ) -> Option<()> {
        let (grid, heap, table) = (kernel.refine(crf.grid), crf.heap, self.table);
        let (rows, dense_bytes) = (self.row_count.into(), self.dense_bytes::<S>(grid.labels));
        let sums = sums.get_mut(usize::from(self.first_row) * grid.stride..)?;
        if K::VECTOR && table.is_inline() {
            // Adding zeros takes a vector less time than a mispredicted branch.
            return kernel.unroll(
                rows,
                #[inline(always)]
                |rows| {
                    for (key, start) in uses.clone() {
                        let value = heap.get(table.inline_value(heap, key)?..)?;
                        kernel.add(
                            grid,
                            rows,
                            sums.get_mut(start as usize..)?,
                            as_weights::<S>(value),
                        )?;
                    }
                    Some(())
                },
            );
        }
        // With no branch on what is found, all the lookups wait for memory together.
        let mut count = 0;
        for (key, start) in uses {
            let (slot, is_there) = table.probe(heap, key)?;
            *found.get_mut(count)? = [slot as u32, start];
            count += usize::from(is_there);
        }
        kernel.unroll(
            rows,
            #[inline(always)]
            |rows| {
                for &[slot, start] in found.get(..count)? {
                    let (slot, sums) = (slot as usize, sums.get_mut(start as usize..)?);
                    let value = if table.is_inline() {
                        slot..slot + dense_bytes
                    } else {
                        table.value_range(heap, slot)?
                    };
                    if value.end.wrapping_sub(value.start) == dense_bytes {
                        kernel.add(grid, rows, sums, as_weights::<S>(heap.get(value.start..)?))?;
                    } else {
                        scatter::<S>(sums, heap.get(value)?)?;
                    }
                }
                Some(())
            },
        )
    }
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
