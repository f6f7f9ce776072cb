//! What an optimiser sees: one vector of parameters, and which of them each token uses.
//!
//! A common feature is dense: it has whole vectors of weights, for every label or pair of labels.
//! A rare one is sparse: it has a weight only for those it was seen with.

use std::ops::Range;

use super::examples::Examples;
use super::features::{Dictionary, NO_FEATURE};
use crate::host::freeze::Weight;
use crate::host::labels::LabelSet;
use crate::host::lanes::{Lanes, WIDTH, flat};
use crate::host::prelude::*;
use crate::host::template::Template;
use crate::wire::Key;

/// The most parameters that are trained. L-BFGS takes about 80 bytes for each.
pub const MAX_PARAMETERS: usize = 1 << 28;

/// Marks a use of a feature that tells which word the token is.
pub(super) const NAMES_THE_WORD: u32 = 1 << 31;
/// Marks a use of a feature that no new text will lack, such as a shape.
pub(super) const ALWAYS_THERE: u32 = 1 << 30;
/// Marks a use of a feature that says that a word is in a list.
pub(super) const LISTED: u32 = 1 << 29;

/// A token's uses of parameters come in these runs. A dense use is the place of a feature's first
/// vector; a sparse one is the place of a single weight.
#[derive(Clone, Copy)]
pub(super) enum Run {
    Dense,
    Sparse,
    DensePairs,
    SparsePairs,
}
pub(super) const RUNS: usize = 4;

/// The uses of some tokens.
#[derive(Clone, Copy)]
pub(super) struct Uses<'a> {
    pub places: &'a [u32],
    /// Where each run of each token starts in `places`, and where the last ends.
    pub bounds: &'a [u32],
}

impl<'a> Uses<'a> {
    #[inline(always)]
    pub fn marked(self, token: usize, run: usize) -> &'a [u32] {
        let at = token * RUNS + run;
        &self.places[self.bounds[at] as usize..self.bounds[at + 1] as usize]
    }

    #[inline(always)]
    pub fn of(self, token: usize, run: Run) -> impl Iterator<Item = usize> + Clone + 'a {
        self.marked(token, run as usize).iter().map(|place| (place & (LISTED - 1)) as usize)
    }
}

#[derive(Clone, Copy)]
struct Feature {
    key: Key,
    count: u32,
    /// Its weights. There are none if it is too rare.
    start: u32,
    len: u32,
}

/// A template's features, which of them each token has, and how their uses are marked.
type Column<'a> = (&'a [Feature], &'a [u32], u32);

struct Group {
    pairs: bool,
    templates: Vec<usize>,
    features: Vec<Feature>,
}

/// Which features get which weights.
#[derive(Clone, Copy)]
pub(super) struct Thresholds {
    pub min_count: u32,
    pub dense_count: u32,
}

pub(super) struct Problem {
    pub labels: LabelSet,
    /// Vectors in a row of labels.
    pub row: usize,
    pub sentences: Vec<Range<usize>>,
    pub sentence_weights: Vec<f32>,
    pub gold: Vec<u8>,
    /// The first vector of the transitions that do not depend on the input.
    pub transitions: Option<usize>,
    /// Whether any others do.
    pub has_pairs: bool,
    /// Whether any use is [`LISTED`].
    pub has_lists: bool,
    dense_len: usize,
    /// For each sparse weight, its place in a padded row or matrix.
    cells: Vec<u16>,
    places: Vec<u32>,
    bounds: Vec<u32>,
    groups: Vec<Group>,
}

/// How many weights the dense features of each dictionary have, before any is allocated.
pub(super) fn dense_weights(
    dictionary: &Dictionary,
    labels: usize,
    thresholds: Thresholds,
) -> usize {
    let dense = dictionary.counts.values().filter(|&&count| count >= thresholds.dense_count);
    dense.count() * if dictionary.pairs { labels * labels } else { labels }
}

impl Problem {
    pub fn new(
        examples: Examples,
        templates: &[Template],
        dictionaries: Vec<Dictionary>,
        thresholds: Thresholds,
    ) -> Result<Problem> {
        let Examples { labels, sentences, sentence_weights, gold, .. } = examples;
        let row = labels.len().div_ceil(WIDTH);
        let (cells, places, bounds, groups) = Default::default();
        let (transitions, has_pairs, dense_len) = (None, false, 0);
        let mut problem = Problem {
            labels,
            row,
            sentences,
            sentence_weights,
            gold,
            transitions,
            has_pairs,
            has_lists: dictionaries.iter().any(|dictionary| dictionary.listed),
            dense_len,
            cells,
            places,
            bounds,
            groups,
        };
        for dictionary in &dictionaries {
            problem.place_dense(dictionary, templates, thresholds)?;
        }
        for (group, dictionary) in dictionaries.iter().enumerate() {
            problem.place_sparse(group, dictionary, thresholds.min_count);
        }
        problem.list_uses(&dictionaries, templates)?;
        Ok(problem)
    }

    fn place_dense(
        &mut self,
        dictionary: &Dictionary,
        templates: &[Template],
        thresholds: Thresholds,
    ) -> Result<()> {
        let (pairs, first) = (dictionary.pairs, &templates[dictionary.templates[0].0]);
        let width = self.row * WIDTH * if pairs { self.labels.len() } else { 1 };
        let mut features = Vec::with_capacity(dictionary.counts.len());
        for (&key, &count) in &dictionary.counts {
            let dense = count >= thresholds.dense_count || first.macros.is_empty();
            let len = if dense { width } else { 0 };
            features.push(Feature { key, count, start: self.dense_len as u32, len: len as u32 });
            self.dense_len += len;
            if self.dense_len > MAX_PARAMETERS {
                let cause = format!(
                    "over {MAX_PARAMETERS} weights to train; raise --min-count, or drop `{first}`"
                );
                return Err(Error::new(cause));
            }
        }
        let templates = dictionary.templates.iter().map(|(number, _)| *number).collect();
        self.groups.push(Group { pairs, templates, features });
        Ok(())
    }

    fn place_sparse(&mut self, group: usize, dictionary: &Dictionary, min_count: u32) {
        let (stride, features) = (self.row * WIDTH, &mut self.groups[group].features);
        let mut seen: Vec<(u32, u16)> = Vec::new();
        for (_, numbers) in &dictionary.templates {
            for (token, &number) in numbers.iter().enumerate() {
                if features.get(number as usize).is_some_and(|f| f.len == 0 && f.count >= min_count)
                {
                    let previous = if dictionary.pairs { self.gold[token - 1].into() } else { 0 };
                    seen.push((number, (previous * stride + usize::from(self.gold[token])) as u16));
                }
            }
        }
        seen.sort_unstable();
        seen.dedup();
        for cells in seen.chunk_by(|a, b| a.0 == b.0) {
            let feature = &mut features[cells[0].0 as usize];
            (feature.start, feature.len) =
                ((self.dense_len + self.cells.len()) as u32, cells.len() as u32);
            self.cells.extend(cells.iter().map(|(_, cell)| cell));
        }
    }

    fn list_uses(&mut self, dictionaries: &[Dictionary], templates: &[Template]) -> Result<()> {
        let mut columns: [Vec<Column>; 2] = Default::default();
        for (group, dictionary) in self.groups.iter().zip(dictionaries) {
            for (number, features) in &dictionary.templates {
                let template = &templates[*number];
                if template.pairs && template.macros.is_empty() && self.transitions.is_none() {
                    self.transitions =
                        group.features.first().map(|bare| bare.start as usize / WIDTH);
                } else {
                    let mark = if dictionary.listed {
                        LISTED
                    } else if template.names_the_word() {
                        NAMES_THE_WORD
                    } else if template.is_universal() {
                        ALWAYS_THERE
                    } else {
                        0
                    };
                    columns[usize::from(template.pairs)].push((&group.features, features, mark));
                }
            }
        }
        self.has_pairs = !columns[1].is_empty();
        self.bounds.push(0);
        let mut sparse = Vec::new();
        for token in 0..self.gold.len() {
            for templates in &columns {
                for &(features, numbers, mark) in
                    templates.iter().filter(|t| t.1[token] != NO_FEATURE)
                {
                    let Feature { start, len, .. } = features[numbers[token] as usize];
                    if len > 0 && (start as usize) < self.dense_len {
                        self.places.push((start / WIDTH as u32) | mark);
                    } else {
                        sparse.extend((start..start + len).map(|place| place | mark));
                    }
                }
                self.bounds.push(self.places.len() as u32);
                self.places.append(&mut sparse);
                let end = u32::try_from(self.places.len());
                self.bounds.push(end.map_err(|_| Error::new("the corpus has too many features"))?);
            }
        }
        Ok(())
    }

    /// How many vectors hold all the parameters.
    pub fn vectors(&self) -> usize {
        (self.dense_len + self.cells.len()).div_ceil(WIDTH)
    }

    pub fn feature_count(&self) -> usize {
        self.groups.iter().flat_map(|group| &group.features).filter(|f| f.len > 0).count()
    }

    /// Where in a row, or in a matrix for pairs, the sparse weight at `place` counts.
    #[inline(always)]
    pub fn cell(&self, place: usize) -> usize {
        self.cells[place - self.dense_len].into()
    }

    pub fn uses(&self, tokens: &Range<usize>) -> Uses<'_> {
        Uses { places: &self.places, bounds: &self.bounds[tokens.start * RUNS..=tokens.end * RUNS] }
    }

    /// The `parameters` that are not too small to survive rounding, for freezing. A weight
    /// that every token adds must gain `toll` times more than a rare one.
    pub fn weights(&self, parameters: &[Lanes], resolution: f32, toll: f32) -> Vec<Weight> {
        let (values, stride) = (flat(parameters), self.row * WIDTH);
        let mut weights = Vec::new();
        for group in &self.groups {
            for &Feature { key, count, start, len } in &group.features {
                let places = start as usize..(start + len) as usize;
                for place in places.filter(|&place| values[place].abs() > resolution) {
                    let cell = if place < self.dense_len {
                        place - start as usize
                    } else {
                        self.cell(place)
                    };
                    let cell = if group.pairs {
                        cell / stride * self.labels.len() + cell % stride
                    } else {
                        cell
                    };
                    let value = values[place];
                    // Others make up for much of a common feature, hence the low power.
                    let gain = value * value * (count as f32).sqrt().sqrt()
                        / (1.0 + toll * count as f32 / self.gold.len() as f32);
                    weights.extend(group.templates.iter().map(|&template| Weight {
                        template: template as u16,
                        cell: cell as u16,
                        key,
                        value,
                        gain,
                        parameter: place as u32,
                    }));
                }
            }
        }
        weights
    }
}
