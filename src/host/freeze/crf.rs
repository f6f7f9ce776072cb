//! Writes the CRF section.

use std::collections::BTreeSet;

use zerocopy::IntoBytes;

use super::plan::{self, Kind};
use super::quantise::{Entry, Quantised, row_range};
use super::table::{self, Dimensions, Values};
use super::{Blueprint, Goal};
use crate::crf::View;
use crate::crf::family::{Atom, Family};
use crate::crf::kernel::Grid;
use crate::crf::score::{LANES, Number, Score};
use crate::crf::section::{HEAP_PADDING, Header};
use crate::crf::validate::open_range;
use crate::host::labels::LabelSet;
use crate::host::prelude::*;

/// The most tokens that may stay undecided, and the fewest in a batch. Paths agreed within 13
/// tokens on every corpus tried, so a small model spends less on that, and more on its batch.
fn workspace_shape(goal: Goal, labels: usize) -> (u8, u8) {
    match (goal, labels.div_ceil(LANES)) {
        (Goal::Size, 1) => (20, 8),
        (Goal::Size, 2) => (20, 2),
        (Goal::Size, _) => (14, 2),
        (Goal::Speed, 1) => (32, 16),
        (Goal::Speed, _) => (32, 4),
        (Goal::Fidelity, 1) => (u8::MAX, 16),
        (Goal::Fidelity, _) => (u8::MAX, 4),
    }
}

pub(super) fn write(blueprint: &Blueprint, quantised: &Quantised) -> Result<Vec<u8>> {
    let (labels, plan, weight_bytes) =
        (&blueprint.labels, &quantised.plan, quantised.weight_bytes());
    let used =
        plan.families.iter().zip(&quantised.entries).filter(|(_, entries)| !entries.is_empty());
    let mut used =
        Vec::from_iter(used.map(|(family, entries)| {
            (family, entries, dimensions(blueprint, weight_bytes, entries))
        }));
    // A vector load stalls behind single stores, so the tables that scatter come last.
    used.sort_by_key(|(family, _, size)| (family.kind, matches!(size.values, Values::Packed(_))));

    let remembered = used.iter().filter(|(family, ..)| family.kind != Kind::Word);
    let remembered = Vec::from_iter(remembered.flat_map(|(family, ..)| &family.macros));
    let views = Vec::from_iter(BTreeSet::from_iter(remembered.iter().map(|m| m.view)));
    let reach = remembered.iter().map(|m| m.offset.unsigned_abs()).max().unwrap_or(0);
    let view_count = u8::try_from(views.len()).map_err(|_| Error::new("more than 255 views"))?;

    let (mut atoms, mut heap) = (Vec::new(), Vec::new());
    let families = Vec::from_iter(used.iter().map(|&(family, entries, size)| {
        let table = write_table(&mut heap, Grid::new(labels.len()), weight_bytes, size, entries);
        record(family, entries, table, &views, &mut atoms)
    }));
    heap.extend([0; HEAP_PADDING]);

    let count = |kind| used.iter().filter(|(family, ..)| family.kind == kind).count() as u8;
    let (undecided_limit, least_batch) = workspace_shape(blueprint.goal, labels.len());
    let header = Header {
        scale: quantised.scale.to_bits().into(),
        atom_count: (atoms.len() as u16).into(),
        weight_bytes: weight_bytes as u8,
        label_count: labels.len() as u8,
        open_labels: labels.open_count() as u8,
        undecided_limit,
        least_batch,
        ahead: plan.ahead as u8,
        behind: plan.behind as u8,
        history: reach as u8,
        view_count,
        word_families: count(Kind::Word),
        context_families: count(Kind::Context),
        pair_families: count(Kind::Pair),
    };
    let rows =
        if quantised.wide { fixed_rows::<i32> } else { fixed_rows::<i16> }(labels, quantised);
    Ok([
        header.as_bytes(),
        labels.labels.as_bytes(),
        predecessors(labels).as_bytes(),
        views.as_bytes(),
        atoms.as_bytes(),
        families.as_bytes(),
        &rows,
        &heap,
    ]
    .concat())
}

fn record(
    family: &plan::Family,
    entries: &[Entry],
    table: crate::wire::table::Table,
    views: &[View],
    atoms: &mut Vec<Atom>,
) -> Family {
    let (first_atom, rows) = (atoms.len(), row_range(entries));
    let view = if family.kind == Kind::Word {
        family.macros[0].view
    } else {
        atoms.extend(family.macros.iter().map(|m| Atom {
            view: views.partition_point(|&view| view < m.view) as u8,
            back: -m.offset as u8,
        }));
        View::default()
    };
    Family {
        table,
        view,
        first_atom: (first_atom as u16).into(),
        atom_count: (atoms.len() - first_atom) as u8,
        reach: atoms[first_atom..].iter().map(|atom| atom.back).max().unwrap_or(0),
        first_row: rows.start as u8,
        row_count: rows.len() as u8,
    }
}

/// For one key, the cells to skip before each weight. A long skip is bridged with zero weights.
fn skips(grid: Grid, first_row: usize, row: &[Entry]) -> impl Iterator<Item = (u8, i16)> {
    let mut next = 0;
    row.iter().flat_map(move |entry| {
        let cell = (usize::from(entry.row) - first_row) * grid.stride + usize::from(entry.label);
        let skip = cell - std::mem::replace(&mut next, cell + 1);
        std::iter::repeat_n((u8::MAX, 0), skip / 256).chain([(skip as u8, entry.weight)])
    })
}

/// The size and layout of the table for `entries`.
pub(super) fn dimensions(
    blueprint: &Blueprint,
    weight_bytes: usize,
    entries: &[Entry],
) -> Dimensions {
    let (grid, rows) = (Grid::new(blueprint.labels.len()), row_range(entries));
    let dense = rows.len() * grid.labels * weight_bytes;
    let (mut keys, mut packed) = (0, 0);
    for row in entries.chunk_by(|a, b| a.key == b.key) {
        keys += 1;
        packed += dense.min(skips(grid, rows.start, row).count() * (1 + weight_bytes));
    }
    let (fingerprint_bits, inline_allowance) = match blueprint.goal {
        Goal::Speed => (12, 1.75),
        Goal::Size => (8, 1.0),
        Goal::Fidelity => (32, 1.0),
    };
    let inline = Dimensions::new(keys, Values::Inline(dense), fingerprint_bits);
    let packed = Dimensions::new(keys, Values::Packed(packed), fingerprint_bits);
    let fits_slot = dense + size_of::<u32>() <= u16::MAX.into();
    let affordable = inline.bytes() as f32 <= inline_allowance * packed.bytes() as f32;
    if fits_slot && affordable { inline } else { packed }
}

fn write_table(
    heap: &mut Vec<u8>,
    grid: Grid,
    weight_bytes: usize,
    size: Dimensions,
    entries: &[Entry],
) -> crate::wire::table::Table {
    let rows = row_range(entries);
    let dense = rows.len() * grid.labels * weight_bytes;
    let (mut bytes, mut ranges) = (Vec::new(), Vec::new());
    for row in entries.chunk_by(|a, b| a.key == b.key) {
        let start = bytes.len();
        for (skip, weight) in skips(grid, rows.start, row) {
            bytes.push(skip);
            bytes.extend(&weight.to_le_bytes()[..weight_bytes]);
        }
        if bytes.len() - start >= dense || size.values == Values::Inline(dense) {
            bytes.truncate(start);
            bytes.resize(start + dense, 0);
            for entry in row {
                let cell =
                    (usize::from(entry.row) - rows.start) * grid.labels + usize::from(entry.label);
                bytes[start + cell * weight_bytes..][..weight_bytes]
                    .copy_from_slice(&entry.weight.to_le_bytes()[..weight_bytes]);
            }
        }
        ranges.push((row[0].key, start..bytes.len()));
    }
    table::write(heap, size, &Vec::from_iter(ranges.into_iter().map(|(key, at)| (key, &bytes[at]))))
}

fn predecessors(labels: &LabelSet) -> Vec<[u8; 2]> {
    Vec::from_iter((labels.open_count()..labels.len()).map(|to| {
        let mut from = (0..labels.len()).filter(|&from| labels.allows(Some(from), Some(to)));
        let first = from.next().unwrap_or(0);
        [first as u8, from.next().unwrap_or(first) as u8]
    }))
}

/// The transitions, and then the rows that `crf::section::Row` names.
fn fixed_rows<S: Score>(labels: &LabelSet, quantised: &Quantised) -> Vec<u8> {
    let (grid, fixed) = (Grid::new(labels.len()), &quantised.fixed);
    let padded = |padding: i32, score: &dyn Fn(usize) -> i32| {
        Vec::from_iter(
            (0..grid.stride)
                .map(|to| S::Stored::wrap(if to < grid.labels { score(to) } else { padding })),
        )
    };
    let legal = |from, to, weight| if labels.allows(from, to) { weight } else { S::FORBIDDEN };
    let mut rows = Vec::from_iter((0..grid.labels).map(|from| {
        padded(S::FORBIDDEN, &|to| {
            legal(Some(from), Some(to), fixed.transitions[from * grid.labels + to])
        })
    }));
    let ranges = Vec::from_iter(rows.iter().map(|row| open_range(row, labels.open_count())));
    rows.extend([
        padded(S::FORBIDDEN, &|to| legal(None, Some(to), 0)),
        padded(S::FORBIDDEN, &|from| legal(Some(from), None, 0)),
        padded(0, &|label| fixed.bias[label]),
        padded(0, &|label| ranges[label].0),
        padded(0, &|label| ranges[label].1),
    ]);
    rows.extend(fixed.edges.chunks(grid.labels).map(|edge| padded(0, &|label| edge[label])));
    rows.concat().as_bytes().to_vec()
}
