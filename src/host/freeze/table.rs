//! Builds the perfect-hash tables that `wire::table` reads.

use crate::host::prelude::*;
use crate::wire::Key;
use crate::wire::table::{Table, bucket_of, slot_of};

/// How a table stores its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Values {
    /// Each has this many bytes, and lies in its slot.
    Inline(usize),
    /// They have this many bytes together, and follow the slots.
    Packed(usize),
}

/// The sizes of a table's parts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dimensions {
    pub values: Values,
    buckets: usize,
    slots: usize,
    slot_bytes: usize,
    fingerprint_bits: usize,
    offset_bits: usize,
}

impl Dimensions {
    /// Fingerprints get `least_bits`, and whatever else fills the slot's last byte.
    pub fn new(keys: usize, values: Values, least_bits: usize) -> Self {
        let (offset_bits, front_bits) = match values {
            Values::Inline(len) => (0, 8 * len),
            Values::Packed(len) => {
                let bits = (len | 1).ilog2() as usize + 1;
                (bits, bits)
            }
        };
        let slot_bytes = (front_bits + least_bits).div_ceil(8);
        Self {
            values,
            // Fuller buckets or fewer free slots would save little and take far longer to build.
            buckets: (keys * 2 / 9).max(2),
            slots: keys + keys / 100 + 1,
            slot_bytes,
            fingerprint_bits: (8 * slot_bytes - front_bits).min(32),
            offset_bits,
        }
    }

    pub fn bytes(&self) -> usize {
        let packed = if let Values::Packed(len) = self.values { len } else { 0 };
        2 * self.buckets + (self.slots + 1) * self.slot_bytes + packed
    }
}

/// Appends a table to `heap`. The keys of `entries` must all differ.
pub(crate) fn write(heap: &mut Vec<u8>, mut size: Dimensions, entries: &[(Key, &[u8])]) -> Table {
    let (pilots, owners) = loop {
        match place(entries, &size) {
            Some(placed) => break placed,
            None => {
                (size.buckets, size.slots) = (size.buckets + size.buckets / 16 + 1, size.slots + 1)
            }
        }
    };
    let pilots_at = heap.len();
    heap.extend(pilots.iter().flat_map(|pilot| pilot.to_le_bytes()));
    let slots_at = heap.len();
    let fingerprint_mask = u32::MAX << (32 - size.fingerprint_bits);
    let mut packed: Vec<u8> = Vec::new();
    for owner in owners.into_iter().chain([None]) {
        let (key, value) = owner.map_or((Key::default(), &[][..]), |entry| entries[entry as usize]);
        let start = heap.len();
        if size.offset_bits == 0 {
            heap.extend(value);
        } else {
            heap.extend((packed.len() as u32).to_le_bytes());
            packed.extend(value);
        }
        heap.resize(start + size.slot_bytes, 0);
        let fingerprint = (key.low & fingerprint_mask).to_be_bytes();
        heap.iter_mut().rev().zip(fingerprint).for_each(|(byte, bits)| *byte |= bits);
    }
    let values_at = heap.len();
    heap.append(&mut packed);
    Table {
        bucket_count: (size.buckets as u32).into(),
        slot_count: (size.slots as u32).into(),
        pilots_at: (pilots_at as u32).into(),
        slots_at: (slots_at as u32).into(),
        values_at: (values_at as u32).into(),
        fingerprint_mask: fingerprint_mask.into(),
        offset_mask: (((1u64 << size.offset_bits) - 1) as u32).into(),
        slot_bytes: (size.slot_bytes as u16).into(),
    }
}

/// Finds, fullest bucket first, a pilot that steers each of a bucket's keys to a free slot.
/// Returns the pilots and each slot's entry.
fn place(entries: &[(Key, &[u8])], size: &Dimensions) -> Option<(Vec<u16>, Vec<Option<u32>>)> {
    let bucket = |key| bucket_of(key, size.buckets as u32);
    let mut keys = Vec::from_iter(entries.iter().map(|entry| entry.0).zip(0u32..));
    keys.sort_unstable();
    let mut buckets = Vec::from_iter(keys.chunk_by(|a, b| bucket(a.0) == bucket(b.0)));
    buckets.sort_by_key(|members| std::cmp::Reverse(members.len()));

    let (mut pilots, mut owners) = (vec![0; size.buckets], vec![None; size.slots]);
    let mut taken = vec![false; size.slots];
    for members in buckets {
        let slots = |pilot| members.iter().map(move |m| slot_of(m.0, pilot, size.slots as u32));
        let pilot = (0..=u16::MAX).find(|&pilot| {
            slots(pilot).fold(true, |free, slot| free & !taken[slot])
                && slots(pilot)
                    .enumerate()
                    .all(|(at, slot)| slots(pilot).take(at).all(|s| s != slot))
        })?;
        pilots[bucket(members[0].0)] = pilot;
        for (slot, &(_, entry)) in slots(pilot).zip(members) {
            (taken[slot], owners[slot]) = (true, Some(entry));
        }
    }
    Some((pilots, owners))
}
