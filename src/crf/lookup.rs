//! Looks keys up in a family's table, and adds their weights to rows of scores.

use core::ops::Range;

use super::family::{Entry, Family, as_entries, as_weights};
use super::kernel::Kernel;
use super::score::Score;
use super::{Crf, MAX_BATCH};
use crate::wire::Key;

/// A lookup that is under way.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    /// Where the only slot that may hold its key starts.
    slot: u32,
    key_low: u32,
}

impl Family {
    /// Makes `keys`, which are zero, those of this family at the places from `newest` on. `views`
    /// has the keys of each remembered view in turn, `stride` apart.
    #[inline(always)]
    pub fn combine(
        &self,
        crf: &Crf,
        (views, stride): (&[Key], usize),
        newest: usize,
        keys: &mut [Key],
    ) -> Option<()> {
        let halves: &mut [u32] = zerocopy::transmute_mut!(keys);
        for atom in crf.atoms_of(self)? {
            let first = (usize::from(atom.view) * stride + newest).wrapping_sub(atom.back.into());
            let values: &[u32] = zerocopy::transmute_ref!(views.get(first..)?);
            let values = values.get(..halves.len())?;
            for (half, &value) in halves.iter_mut().zip(values) {
                *half = Key::join(*half, value);
            }
        }
        Some(())
    }

    /// Adds the weights of `key`, if it has any, to this family's rows of `sums`.
    #[cfg_attr(vectors, inline(always))]
    #[cfg_attr(not(vectors), inline(never))]
    pub fn add_one<S: Score, K: Kernel<S>>(
        &self,
        kernel: K,
        crf: &Crf,
        key: Key,
        sums: &mut [S],
    ) -> Option<()> {
        let (grid, table) = (kernel.refine(crf.grid), &self.table);
        let (slot, true) = table.probe(crf.heap, key)? else { return Some(()) };
        let value = match table.is_inline() {
            true => slot..slot.wrapping_add(self.dense_bytes::<S>(grid.labels)),
            false => table.value_range(crf.heap, slot)?,
        };
        let sums = sums.get_mut(usize::from(self.first_row) * grid.stride..)?;
        self.add_value(kernel, crf, self.row_count.into(), value, sums)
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
            let probes = &mut [Probe::default(); MAX_BATCH];
            self.aim(kernel, crf, keys, probes)?;
            let probes = probes.get(..keys.len())?;
            return self.add_aimed::<S, K, MAX_BATCH>(kernel, crf, probes, sums, grid.stride);
        }
        let starts = &mut [0; MAX_BATCH];
        for (start, &key) in starts.iter_mut().zip(keys) {
            *start = table.inline_value(crf.heap, table.locate(crf.heap, key)?, key.low)? as u32;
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

    /// [`Family::add_one`] for `count` words, each `step` cells further on in `sums`, given the keys
    /// of their `views`. The family must read no other token.
    #[inline(always)]
    pub fn add_for_words<S: Score, K: Kernel<S>, const N: usize>(
        &self,
        kernel: K,
        crf: &Crf,
        (views, count): (&[[Key; N]], usize),
        sums: &mut [S],
        step: usize,
    ) -> Option<()> {
        let (keys, probes) = (&mut [Key::default(); N], &mut [Probe::default(); N]);
        self.combine(crf, (views.as_flattened(), N), 0, keys)?;
        self.aim(kernel, crf, keys.get(..count)?, probes)?;
        self.add_aimed::<S, K, N>(kernel, crf, probes.get(..count)?, sums, step)
    }

    /// Begins to look `keys` up, and asks for the memory that [`Family::add_aimed`] will read.
    #[inline(always)]
    pub fn aim<S: Score, K: Kernel<S>>(
        &self,
        kernel: K,
        crf: &Crf,
        keys: &[Key],
        probes: &mut [Probe],
    ) -> Option<()> {
        let (heap, table) = (crf.heap, self.table);
        for (probe, &key) in probes.iter_mut().zip(keys) {
            let slot = table.locate(heap, key)?;
            kernel.prefetch(heap, slot);
            kernel.prefetch(heap, slot + usize::from(table.slot_bytes.get()));
            *probe = Probe { slot: slot as u32, key_low: key.low };
        }
        Some(())
    }

    /// [`Family::add_one`] for at most `N` probes, each `step` cells further on in `sums`. No branch
    /// depends on whether a key is there.
    #[inline(always)]
    pub fn add_aimed<S: Score, K: Kernel<S>, const N: usize>(
        &self,
        kernel: K,
        crf: &Crf,
        probes: &[Probe],
        sums: &mut [S],
        step: usize,
    ) -> Option<()> {
        let (grid, heap, table, rows) =
            (kernel.refine(crf.grid), crf.heap, self.table, self.row_count.into());
        let sums = sums.get_mut(usize::from(self.first_row) * grid.stride..)?;
        if table.is_inline() {
            return unrolled!(kernel, rows, {
                for (at, &Probe { slot, key_low }) in probes.iter().enumerate() {
                    let start = table.inline_value(heap, slot as usize, key_low)?;
                    let value = as_weights::<S>(heap.get(start..)?);
                    kernel.add(grid, rows, sums.get_mut(at * step..)?, value)?;
                }
                Some(())
            });
        }
        let (mut found, mut count) = ([[0; 3]; N], 0);
        for (at, &Probe { slot, key_low }) in probes.iter().enumerate() {
            let value = table.value_range(heap, slot as usize)?;
            kernel.prefetch(heap, value.start);
            kernel.prefetch(heap, value.start.midpoint(value.end));
            kernel.prefetch(heap, value.end);
            *found.get_mut(count)? = [value.start as u32, value.end as u32, (at * step) as u32];
            count += usize::from(table.holds(heap, slot as usize, key_low)?);
        }
        unrolled!(kernel, rows, {
            for &[start, end, cell] in found.get(..count)? {
                let sums = sums.get_mut(cell as usize..)?;
                self.add_value(kernel, crf, rows, start as usize..end as usize, sums)?;
            }
            Some(())
        })
    }

    /// Adds the value that lies in this part of the heap, whether dense or sparse.
    #[inline(always)]
    fn add_value<S: Score, K: Kernel<S>>(
        &self,
        kernel: K,
        crf: &Crf,
        rows: usize,
        value: Range<usize>,
        sums: &mut [S],
    ) -> Option<()> {
        let grid = kernel.refine(crf.grid);
        let (bytes, len) = (crf.heap.get(value.start..)?, value.end.wrapping_sub(value.start));
        if len == self.dense_bytes::<S>(grid.labels) {
            return kernel.add(grid, rows, sums, as_weights::<S>(bytes));
        }
        let mut at = usize::MAX;
        for &Entry { skip, weight } in as_entries::<S>(bytes.get(..len)?) {
            at = at.wrapping_add(1 + usize::from(skip));
            sums.get_mut(at)?.add(weight);
        }
        Some(())
    }
}
