//! Sorts weights into their families, and rounds them to integers whose sums cannot overflow.

use rayon::prelude::*;

use super::plan::{Kind, Plan, Target};
use super::{Blueprint, Weight};
use crate::crf::score::Score;
use crate::host::prelude::*;
use crate::wire::Key;

/// With fewer steps than this for the largest weight, 8 bits would cost accuracy.
const LEAST_STEPS: f32 = 24.0;

/// One weight in a family's table.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub key: Key,
    pub row: u8,
    pub label: u8,
    pub weight: i16,
    pub gain: f32,
    parameter: u32,
    value: f32,
}

/// Rows that are stored whole, with a weight for each label.
pub(super) struct Fixed<T> {
    pub transitions: Vec<T>,
    pub bias: Vec<T>,
    /// Those for the start of a sentence include the bias.
    pub edges: Vec<T>,
}

pub(super) struct Quantised {
    pub plan: Plan,
    pub wide: bool,
    /// Integer steps in a weight of 1.
    pub scale: f32,
    pub fixed: Fixed<i32>,
    /// For each family, in order of key, row and label. None is zero.
    pub entries: Vec<Vec<Entry>>,
    fixed_parameters: Vec<u32>,
}

impl Quantised {
    pub fn new(blueprint: &Blueprint, weights: Vec<Weight>) -> Self {
        let (plan, labels) = (Plan::new(&blueprint.templates), blueprint.labels.len());
        let (fixed, mut entries, fixed_parameters) = distribute(&plan, labels, weights);
        entries.par_iter_mut().for_each(merge);

        let (largest, sum) = magnitudes(&plan, labels, &fixed, &entries);
        let narrow_scale = scale_for::<i16>(&plan, largest, sum);
        let wide = blueprint.wide_scores || narrow_scale * largest < LEAST_STEPS;
        let scale = if wide { scale_for::<i32>(&plan, largest, sum) } else { narrow_scale };
        for family in &mut entries {
            family.iter_mut().for_each(|entry| entry.weight = (entry.value * scale).round() as i16);
            family.retain(|entry| entry.weight != 0);
        }
        let round = |row: &[f32]| row.iter().map(|value| (value * scale).round() as i32).collect();
        let fixed = Fixed {
            transitions: round(&fixed.transitions),
            bias: round(&fixed.bias),
            edges: round(&fixed.edges),
        };
        Self { plan, wide, scale, fixed, entries, fixed_parameters }
    }

    pub fn weight_bytes(&self) -> usize {
        1 + usize::from(self.wide)
    }

    /// The trainer's numbers for the weights that are left.
    pub fn parameters(&self) -> Vec<u32> {
        let in_tables = self.entries.iter().flatten().map(|entry| entry.parameter);
        in_tables.chain(self.fixed_parameters.iter().copied()).collect()
    }
}

fn distribute(
    plan: &Plan,
    labels: usize,
    weights: Vec<Weight>,
) -> (Fixed<f32>, Vec<Vec<Entry>>, Vec<u32>) {
    let mut fixed = Fixed {
        transitions: vec![0.0; labels * labels],
        bias: vec![0.0; labels],
        edges: vec![0.0; (plan.behind + plan.ahead) * labels],
    };
    let (mut entries, mut parameters) = (vec![Vec::new(); plan.families.len()], Vec::new());
    for Weight { template, cell, key, value, gain, parameter } in weights {
        let cell = usize::from(cell);
        *match &plan.targets[usize::from(template)] {
            Target::Bias => &mut fixed.bias[cell],
            Target::Transitions => &mut fixed.transitions[cell],
            Target::Family { family, row, edges } => {
                match edges.iter().find(|edge| edge.0 == key) {
                    Some((_, row)) => &mut fixed.edges[row * labels + cell],
                    None => {
                        let (row, label) = ((row + cell / labels) as u8, (cell % labels) as u8);
                        entries[*family].push(Entry {
                            key,
                            row,
                            label,
                            weight: 0,
                            gain,
                            parameter,
                            value,
                        });
                        continue;
                    }
                }
            }
        } += value;
        parameters.push(parameter);
    }
    let starts = &mut fixed.edges[..plan.behind * labels];
    starts.iter_mut().zip(fixed.bias.iter().cycle()).for_each(|(edge, bias)| *edge += bias);
    (fixed, entries, parameters)
}

/// Sorts a family's entries. Templates that read the same things add up.
fn merge(entries: &mut Vec<Entry>) {
    // As one number, which compares with no branch.
    entries.sort_unstable_by_key(|&Entry { key, row, label, parameter, .. }| {
        let place = u64::from(row) << 40 | u64::from(label) << 32 | u64::from(parameter);
        u128::from(key.high) << 96 | u128::from(key.low) << 64 | u128::from(place)
    });
    entries.dedup_by(|next, kept| {
        let same = (next.key, next.row, next.label) == (kept.key, kept.row, kept.label);
        if same {
            kept.value += next.value;
            kept.gain += next.gain;
        }
        same
    });
}

/// The rows that some entries touch.
pub(super) fn row_range(entries: &[Entry]) -> std::ops::Range<usize> {
    let rows = || entries.iter().map(|entry| usize::from(entry.row));
    rows().min().unwrap_or(0)..rows().max().map_or(0, |last| last + 1)
}

/// The largest weight in any table, and the bound on one token's sum that `Model::open` will find.
fn magnitudes(
    plan: &Plan,
    labels: usize,
    fixed: &Fixed<f32>,
    entries: &[Vec<Entry>],
) -> (f32, f32) {
    let most = |values: &[f32]| values.iter().fold(0.0, |most, value| value.abs().max(most));
    let (starts, ends) = fixed.edges.split_at(plan.behind * labels);
    let mut sum = most(&fixed.transitions) + most(&fixed.bias).max(most(starts)) + most(ends);
    let mut largest = f32::MIN_POSITIVE.sqrt();
    for (family, entries) in plan.families.iter().zip(entries) {
        let weight = entries.iter().fold(0.0, |most, entry| entry.value.abs().max(most));
        largest = largest.max(weight);
        if family.kind != Kind::Pair {
            sum += weight * row_range(entries).len() as f32;
        }
    }
    (largest.max(sum / 64.0), sum)
}

fn scale_for<S: Score>(plan: &Plan, largest: f32, sum: f32) -> f32 {
    let pairs = plan.families.iter().filter(|family| family.kind == Kind::Pair).count();
    // Rounding can add half a step to each term of the sum.
    let terms = 3 + plan.families.len() * (plan.ahead + plan.behind + 1);
    let room = S::LIMIT as f32 - (pairs as i32 * S::MAX_WEIGHT) as f32 - terms as f32 / 2.0 - 1.0;
    ((S::MAX_WEIGHT - 1) as f32 / largest).min(0.999 * room / sum.max(largest))
}
