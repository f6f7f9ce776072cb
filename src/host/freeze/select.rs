//! Keeps the weights that gain most per byte.
//!
//! At a price per byte, a weight is worth keeping if its gain pays for its own bytes, and a key
//! if what its weights have left over pays for its slot. The price is raised until the rest fits.

use super::Blueprint;
use super::crf::dimensions;
use super::quantise::{Entry, Quantised};
use crate::host::prelude::*;

/// About what a key costs in a table: its slot and its share of a pilot.
const KEY_BYTES: f32 = 3.5;

/// Drops entries until the families take at most `room` bytes.
pub(super) fn fit(blueprint: &Blueprint, quantised: &mut Quantised, room: usize) {
    let weight_bytes = quantised.weight_bytes();
    let size = |families: &[Vec<Entry>]| -> usize {
        let tables = families.iter().zip(&quantised.plan.families).filter(|(e, _)| !e.is_empty());
        tables
            .map(|(e, family)| {
                family.record_bytes() + dimensions(blueprint, weight_bytes, e).bytes()
            })
            .sum()
    };
    if size(&quantised.entries) <= room {
        return;
    }
    // Positive floats are in the order of their bits. What one price drops, a higher one does too.
    let (mut too_low, mut enough) = (0, f32::INFINITY.to_bits());
    let mut fitting = vec![Vec::new(); quantised.entries.len()];
    let mut candidates = std::mem::take(&mut quantised.entries);
    while enough - too_low > 1 << 8 {
        let price = too_low.midpoint(enough);
        let kept =
            candidates.iter().map(|family| worth(family, f32::from_bits(price), weight_bytes));
        let kept = Vec::from_iter(kept);
        if size(&kept) <= room {
            (enough, fitting) = (price, kept);
        } else {
            (too_low, candidates) = (price, kept);
        }
    }
    quantised.entries = fitting;
}

fn worth(family: &[Entry], price: f32, weight_bytes: usize) -> Vec<Entry> {
    let cost = price * (1 + weight_bytes) as f32;
    let surplus = |row: &[Entry]| row.iter().map(|entry| (entry.gain - cost).max(0.0)).sum::<f32>();
    let rows =
        family.chunk_by(|a, b| a.key == b.key).filter(|row| surplus(row) > price * KEY_BYTES);
    rows.flatten().filter(|entry| entry.gain > cost).copied().collect()
}
