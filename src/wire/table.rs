//! A perfect-hash table from keys to short byte strings. It stores fingerprints, not keys.

use core::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::{Key, U16, U32, bytes_at};

/// Where one table lies in its section's heap of bytes.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct Table {
    pub bucket_count: U32,
    pub slot_count: U32,
    pub pilots_at: U32,
    pub slots_at: U32,
    pub values_at: U32,
    /// The bits of a slot's last four bytes that hold the fingerprint.
    pub fingerprint_mask: U32,
    /// The bits of a slot's first four bytes that say where its value starts. Zero means that
    /// all values have one length and lie at the start of their slots.
    pub offset_mask: U32,
    pub slot_bytes: U16,
}

/// The place in `0..count` that `hash` falls on.
#[inline(always)]
fn scale(hash: u32, count: u32) -> usize {
    ((u64::from(hash) * u64::from(count)) >> 32) as usize
}

/// The bucket whose pilot steers `key`.
#[inline(always)]
pub(crate) fn bucket_of(key: Key, bucket_count: u32) -> usize {
    scale(key.high, bucket_count)
}

/// The slot that `pilot` steers `key` to.
#[inline(always)]
pub(crate) fn slot_of(key: Key, pilot: u16, slot_count: u32) -> usize {
    scale((key.low ^ u32::from(pilot)).wrapping_mul(0x9e37_79b1), slot_count)
}

impl Table {
    /// Whether each value lies in its slot.
    #[inline(always)]
    pub fn is_inline(&self) -> bool {
        self.offset_mask.get() == 0
    }

    /// Where in `heap` the only slot that may hold `key` starts, and whether it does.
    #[inline(always)]
    pub fn probe(&self, heap: &[u8], key: Key) -> Option<(usize, bool)> {
        let slot = self.locate(heap, key)?;
        Some((slot, self.holds(heap, slot, key.low)?))
    }

    /// The first half of [`Table::probe`], which does not read the slot.
    #[inline(always)]
    pub fn locate(&self, heap: &[u8], key: Key) -> Option<usize> {
        let pilot_at = self.pilots_at.get() as usize + 2 * bucket_of(key, self.bucket_count.get());
        let pilot = u16::from_le_bytes(bytes_at(heap, pilot_at)?);
        Some(self.slot_at(slot_of(key, pilot, self.slot_count.get())))
    }

    /// Whether the slot at `at` holds the key with this low half.
    #[inline(always)]
    pub fn holds(&self, heap: &[u8], at: usize, key_low: u32) -> Option<bool> {
        // Wrapping in 32 bits spares a 64-bit target the test for overflow.
        let tail_at = (at as u32).wrapping_add(self.slot_bytes.get().into()).wrapping_sub(4);
        let tail = u32::from_le_bytes(bytes_at(heap, tail_at as usize)?);
        Some((tail ^ key_low) & self.fingerprint_mask.get() == 0)
    }

    /// In an inline table, `at` if that slot holds the key, or else where a value of zeros starts.
    #[inline(always)]
    pub fn inline_value(&self, heap: &[u8], at: usize, key_low: u32) -> Option<usize> {
        let found = self.holds(heap, at, key_low)?;
        Some(core::hint::select_unpredictable(found, at, self.spare_slot_at()))
    }

    /// Where slot number `slot` starts.
    #[inline(always)]
    pub fn slot_at(&self, slot: usize) -> usize {
        self.slots_at.get() as usize + slot * usize::from(self.slot_bytes.get())
    }

    /// Where the slot after the last starts. It marks the end of the last value or, in an inline
    /// table, holds zeros to stand in for a missing one.
    #[inline(always)]
    pub fn spare_slot_at(&self) -> usize {
        self.values_at.get().wrapping_sub(self.slot_bytes.get().into()) as usize
    }

    /// Where the value of the slot at `at` lies, in a table that is not inline.
    #[inline(always)]
    pub fn value_range(&self, heap: &[u8], at: usize) -> Option<Range<usize>> {
        let start_of = |at| {
            let offset = u32::from_le_bytes(bytes_at(heap, at)?) & self.offset_mask.get();
            Some(self.values_at.get().wrapping_add(offset) as usize)
        };
        Some(start_of(at)?..start_of(at + usize::from(self.slot_bytes.get()))?)
    }

    /// Where the table ends, if its parts follow each other from `start` and lie in `heap`.
    /// Tables that overlap are refused, so that walking all of them takes linear time.
    pub fn end(&self, heap: &[u8], start: usize) -> Option<usize> {
        let (buckets, slots) = (self.bucket_count.get(), self.slot_count.get());
        let slot_bytes = u32::from(self.slot_bytes.get());
        let slots_at = self.pilots_at.get().checked_add(buckets.checked_mul(2)?)?;
        let values_at = slots_at.checked_add(slots.checked_add(1)?.checked_mul(slot_bytes)?)?;
        let in_order = self.pilots_at.get() as usize == start
            && self.slots_at.get() == slots_at
            && self.values_at.get() == values_at
            && values_at as usize <= heap.len();
        if !in_order || buckets < 2 || slots == 0 || slot_bytes == 0 {
            return None;
        }
        if self.is_inline() {
            let spare = heap.get(self.spare_slot_at()..values_at as usize)?;
            return spare.iter().all(|&byte| byte == 0).then_some(values_at as usize);
        }
        let mut end = values_at as usize;
        for slot in 0..slots as usize {
            let value = self.value_range(heap, self.slot_at(slot))?;
            if value.start != end || value.end < end {
                return None;
            }
            end = value.end;
        }
        (end <= heap.len()).then_some(end)
    }
}
