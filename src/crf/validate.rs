//! Checks a CRF section, so that its sums cannot overflow and every kernel gives one result.

use super::family::{Entry, Family, as_entries, as_weights};
use super::score::{Number, Score};
use super::section::{HEAP_PADDING, Row};
use super::{Crf, MAX_BATCH};

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Checks all of `crf`, whose scores are `S`, in linear time.
pub(crate) fn check<S: Score>(crf: &Crf) -> Option<()> {
    check_layout::<S>(crf)?;
    check_transitions::<S>(crf)?;
    require(token_bound::<S>(crf)? <= S::LIMIT)
}

fn check_layout<S: Score>(crf: &Crf) -> Option<()> {
    let header = &crf.header;
    require(usize::from(header.weight_bytes) == size_of::<S::Weight>())?;
    require(header.open_labels > 0 && header.undecided_limit >= 2)?;
    require(header.least_batch.is_power_of_two() && usize::from(header.least_batch) <= MAX_BATCH)?;
    // Positive and finite.
    require((1..0x7f80_0000).contains(&header.scale.get()))?;
    require(crf.views.is_sorted_by(|a, b| a < b) && crf.views.iter().all(|view| view.is_valid()))?;
    require(crf.atoms.iter().all(|at| at.view < header.view_count && at.back <= header.history))?;
    let (mut end, mut index) = (0, 0);
    for family in crf.families() {
        let weighs_tokens = index < crf.word_families.len() + crf.context_families.len();
        let rows = if weighs_tokens { crf.span() } else { crf.grid.labels };
        require(usize::from(family.first_row) + usize::from(family.row_count) <= rows)?;
        require(family.view.is_valid() && family.view.reads_word())?;
        require(crf.atoms_of(family)?.is_empty() == (index < crf.word_families.len()))?;
        let dense_bytes = family.dense_bytes::<S>(crf.grid.labels);
        require(!family.table.is_inline() || dense_bytes <= family.table.slot_bytes.get().into())?;
        end = family.table.end(crf.heap, end)?;
        index += 1;
    }
    require(end + HEAP_PADDING == crf.heap.len())
}

/// The lowest and highest of a label's transitions to the open labels.
pub(crate) fn open_range(transitions: &[impl Number], open_labels: usize) -> (i32, i32) {
    let open = transitions.iter().take(open_labels).map(|weight| weight.get());
    open.fold((i32::MAX, i32::MIN), |(low, high), weight| (low.min(weight), high.max(weight)))
}

/// What Viterbi's shortcuts rely on must hold, and the padding must be forbidden.
fn check_transitions<S: Score>(crf: &Crf) -> Option<()> {
    let (grid, open_labels) = (crf.grid, usize::from(crf.header.open_labels));
    let (lowest, highest) = (crf.rows::<S>(grid, Row::Lowest), crf.rows::<S>(grid, Row::Highest));
    for from in 0..grid.labels + Row::Bias as usize {
        let row = grid.row(crf.transitions::<S>(), from)?;
        let is_label = from < grid.labels;
        require(row.iter().any(|weight| weight.get() != S::FORBIDDEN))?;
        for (to, weight) in row.iter().enumerate().filter(|(_, w)| w.get() != S::FORBIDDEN) {
            require(to < grid.labels && (is_label || weight.get() == 0))?;
            if is_label && to >= open_labels {
                let [first, second] = *crf.predecessors.get(to - open_labels)?;
                require([first, second].contains(&(from as u8)))?;
            }
        }
        if is_label {
            let range = (lowest.get(from)?.get(), highest.get(from)?.get());
            require(open_range(row, open_labels) == range)?;
        }
    }
    require(crf.predecessors.iter().all(|&[a, b]| a <= b && b < crf.header.label_count))
}

/// No token's weights, with its transition, add up to more than this.
fn token_bound<S: Score>(crf: &Crf) -> Option<i32> {
    let (grid, header) = (crf.grid, &crf.header);
    let transitions = crf.transitions::<S>().get(..grid.labels * grid.stride)?;
    let edges = crf.rows::<S>(grid, Row::Edges);
    let (begin, end) = edges.split_at_checked(usize::from(header.behind) * grid.stride)?;
    let bias = grid.row(crf.rows::<S>(grid, Row::Bias), 0)?;
    let mut bound = largest(transitions, S::FORBIDDEN)
        .saturating_add(largest(bias, 0).max(largest(begin, 0)))
        .saturating_add(largest(end, 0))
        .saturating_add(crf.pair_families.len() as i32 * S::MAX_WEIGHT);
    for (index, family) in crf.families().enumerate() {
        // This also checks that each weight has a cell. Those of pairs are counted above.
        let weight = largest_weight::<S>(crf, family)?;
        if index < crf.word_families.len() + crf.context_families.len() {
            bound = bound.saturating_add(weight * i32::from(family.row_count));
        }
    }
    Some(bound)
}

#[inline(never)]
fn largest(scores: &[impl Number], except: i32) -> i32 {
    let counted = scores.iter().map(|score| score.get()).filter(|&score| score != except);
    counted.fold(0, |largest, score| largest.max(score.saturating_abs()))
}

fn largest_weight<S: Score>(crf: &Crf, family: &Family) -> Option<i32> {
    let cells = usize::from(family.row_count) * crf.grid.stride;
    let (table, dense_bytes) = (&family.table, family.dense_bytes::<S>(crf.grid.labels));
    let mut most = 0;
    for slot in 0..table.slot_count.get() as usize {
        let at = table.slot_at(slot);
        let range = if table.is_inline() {
            at..at + dense_bytes
        } else {
            table.value_range(crf.heap, at)?
        };
        let value = crf.heap.get(range)?;
        most = if value.len() == dense_bytes {
            most.max(largest(as_weights::<S>(value), 0))
        } else {
            let widen = |(end, most): (usize, i32), &Entry { skip, weight }: &Entry<S::Weight>| {
                (end.saturating_add(1 + usize::from(skip)), most.max(weight.get().abs()))
            };
            let (end, most) = as_entries::<S>(value).iter().fold((0, most), widen);
            (end <= cells).then_some(most)?
        };
    }
    Some(most)
}
