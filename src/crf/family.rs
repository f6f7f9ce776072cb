//! Families: templates that differ only by a shift, and so share one lookup.
//!
//! A family's table gives, for one key, the weights of all its templates. They are added to
//! consecutive rows of scores: one row per nearby token, or per previous label.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::kernel::Kernel;
use super::score::{Number, Score};
use super::{Crf, MAX_BATCH, View};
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

    /// Adds the weights of `key`, if it has any, to this family's rows of `sums`.
    #[cfg_attr(vectors, inline(always))]
    #[cfg_attr(not(vectors), inline(never))]
    pub fn add_one<S: Score, K: Kernel<S>>(
        &self,
        kernel: K,
        crf: &Crf,
        key: Key,
        sums: &mut [impl Number],
    ) -> Option<()> {
        match self.table.probe(crf.heap, key)? {
            (slot, true) => self.add_slot(kernel, crf, self.row_count.into(), slot, sums),
            _ => Some(()),
        }
    }

    /// [`Family::add_one`] for the keys of consecutive places, the first of which is row 0.
    #[inline(always)]
    pub fn add_run<S: Score, K: Kernel<S>>(
        &self,
        kernel: K,
        crf: &Crf,
        keys: &[Key],
        sums: &mut [S],
    ) -> Option<()> {
        let (grid, table) = (kernel.refine(crf.grid), self.table);
        if !table.is_inline() || size_of::<S::Weight>() > 1 {
            let uses =
                keys.iter().enumerate().map(|(place, &key)| (key, (place * grid.stride) as u32));
            return self.add_many::<S, K, MAX_BATCH>(kernel, crf, uses, sums);
        }
        let starts = &mut [0; MAX_BATCH];
        for (start, &key) in starts.iter_mut().zip(keys) {
            *start = table.inline_value(crf.heap, key)? as u32;
        }
        let sums = sums.get_mut(usize::from(self.first_row) * grid.stride..)?;
        kernel.add_run(
            grid,
            self.row_count.into(),
            sums,
            as_weights::<S>(crf.heap),
            starts.get(..keys.len())?,
        )
    }

    /// [`Family::add_one`] for at most `N` keys, each with the cell of `sums` that is its row 0.
    /// No branch depends on what a lookup finds, so they all wait for memory together.
    #[inline(always)]
    pub fn add_many<S: Score, K: Kernel<S>, const N: usize>(
        &self,
        kernel: K,
        crf: &Crf,
        uses: impl Iterator<Item = (Key, u32)> + Clone,
        sums: &mut [S],
    ) -> Option<()> {
        let (grid, heap, table, rows) =
            (kernel.refine(crf.grid), crf.heap, self.table, self.row_count.into());
        if table.is_inline() {
            let sums = sums.get_mut(usize::from(self.first_row) * grid.stride..)?;
            return unrolled!(kernel, rows, {
                for (key, start) in uses.clone() {
                    let value = as_weights::<S>(heap.get(table.inline_value(heap, key)?..)?);
                    kernel.add(grid, rows, sums.get_mut(start as usize..)?, value)?;
                }
                Some(())
            });
        }
        let (mut found, mut count) = ([[0; 2]; N], 0);
        for (key, start) in uses {
            let (slot, is_there) = table.probe(heap, key)?;
            *found.get_mut(count)? = [slot as u32, start];
            count += usize::from(is_there);
        }
        unrolled!(kernel, rows, {
            for &[slot, start] in found.get(..count)? {
                self.add_slot(kernel, crf, rows, slot as usize, sums.get_mut(start as usize..)?)?;
            }
            Some(())
        })
    }

    #[inline(always)]
    fn add_slot<S: Score, K: Kernel<S>>(
        &self,
        kernel: K,
        crf: &Crf,
        rows: usize,
        slot: usize,
        sums: &mut [impl Number],
    ) -> Option<()> {
        let (grid, heap, mut dense_at) = (kernel.refine(crf.grid), crf.heap, slot);
        let sums = sums.get_mut(usize::from(self.first_row) * grid.stride..)?;
        if !self.table.is_inline() {
            let value = self.table.value_range(heap, slot)?;
            if value.end.wrapping_sub(value.start) != self.dense_bytes::<S>(grid.labels) {
                return scatter::<S>(sums, heap.get(value)?);
            }
            dense_at = value.start;
        }
        kernel.add(grid, rows, sums, as_weights::<S>(heap.get(dense_at..)?))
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
