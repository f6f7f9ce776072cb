//! Freezes a CRF++ model as it is.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use bytesize::ByteSize;
use zerocopy::FromZeros;

use super::{Foreign, binary_model, text_model, weight_count};
use crate::crf::{Label, Role, View};
use crate::host::corpus::Scheme;
use crate::host::freeze::text::TextSettings;
use crate::host::freeze::{Blueprint, Goal, MAX_MODEL_BYTES, Weight};
use crate::host::labels::{LabelSet, MAX_LABELS};
use crate::host::prelude::*;
use crate::host::template::Template;
use crate::host::{Encoding, Notes, read_text};
use crate::text::word::Word;
use crate::text::{MAX_TOKEN_BYTES, Settings, flag};
use crate::wire::Key;

/// The most steps spent on finding the values in one feature.
const MAX_SPLIT_STEPS: usize = 100_000;
/// Larger weights would overflow the sums that set their scale.
const MAX_WEIGHT: f32 = 1e20;

/// How to import a model.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct ImportOptions {
    /// The most that the model may take, such as 64KiB. Weights then have 8 bits, and the smallest
    /// are dropped [default: all are kept, with 16 bits].
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIZE"))]
    pub max_size: Option<ByteSize>,
    /// Multiplies every score, as `crf_test -c` does [default: the model's own factor].
    #[cfg_attr(feature = "cli", arg(long, value_name = "FACTOR"))]
    pub cost_factor: Option<f32>,
    /// How the labels make entities [default: worked out from them].
    #[cfg_attr(feature = "cli", arg(long))]
    pub scheme: Option<Scheme>,
    /// The encoding of the data that it was trained on, such as euc-jp [default: UTF-8].
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub encoding: Option<Encoding>,
}

/// A model that has been imported.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// Its bytes.
    pub model: Vec<u8>,
    /// How its labels were read.
    pub scheme: Scheme,
    /// The features that it had.
    pub features: usize,
    /// Those with a value of more than [`MAX_TOKEN_BYTES`], which is known by its start alone.
    pub long_features: usize,
}

/// Freezes the CRF++ model in `path`, a text one or a binary one.
///
/// # Errors
///
/// If it cannot be read, is malformed, or exceeds a limit.
pub fn import(path: &Path, options: &ImportOptions) -> Result<Imported> {
    let convert = || freeze(&read(path, options.encoding.unwrap_or_default())?, options);
    convert().map_err(|error| error.in_file(path))
}

fn read(path: &Path, encoding: Encoding) -> Result<Foreign> {
    let (file, mut start) = (std::fs::File::open(path).map_err(Error::new)?, Vec::new());
    file.take(4).read_to_end(&mut start).map_err(Error::new)?;
    match binary_model::is_one(&start) {
        true => binary_model::read(&std::fs::read(path).map_err(Error::new)?, encoding),
        false => text_model::read(&read_text(path, encoding)?),
    }
}

fn freeze(foreign: &Foreign, options: &ImportOptions) -> Result<Imported> {
    let factor = options.cost_factor.unwrap_or(foreign.cost_factor);
    if !(factor > 0.0 && foreign.weights.iter().all(|weight| weight.abs() * factor < MAX_WEIGHT)) {
        let cause =
            format!("the cost factor must be above 0, and each weight below {MAX_WEIGHT:e}");
        return Err(Error::new(cause));
    }
    let is_column = |view: View| matches!(view.kind, View::WORD | View::COLUMN);
    if let Some(odd) =
        foreign.templates.iter().find(|t| !t.macros.iter().all(|m| is_column(m.view)))
    {
        return Err(Error::at(odd.line, "CRF++ has no macro but %x"));
    }
    let labels = read_labels(&foreign.labels, options.scheme)?;
    let (scheme, templates) = (labels.scheme, foreign.templates.clone());
    let notes = Notes {
        scheme,
        description: "Imported from CRF++.".into(),
        templates: templates.iter().map(|template| format!("{template}\n")).collect(),
        ..Notes::default()
    };
    let flags = flag::KEEP_TOKENS | flag::RAW_BYTES;
    let text = TextSettings { seed: 1, flags, ..TextSettings::default() };
    let goal = if options.max_size.is_some() { Goal::Size } else { Goal::Fidelity };
    let blueprint = Blueprint {
        text,
        labels,
        templates,
        notes,
        goal,
        wide_scores: goal == Goal::Fidelity,
        sections: Vec::new(),
    };
    let budget = options.max_size.map_or(u64::MAX, |size| size.0).min(MAX_MODEL_BYTES as u64);
    let (weights, long_features) = weights(foreign, &blueprint, factor)?;
    let model = blueprint.freeze(weights, budget as usize)?;
    Ok(Imported { model, scheme, features: foreign.features.len(), long_features })
}

/// The labels in the scheme that is `chosen`, or else in one that spells them all as they are.
fn read_labels(names: &[String], chosen: Option<Scheme>) -> Result<LabelSet> {
    if !(1..=MAX_LABELS).contains(&names.len()) {
        return Err(Error::new(format!("{} labels; there must be 1 to {MAX_LABELS}", names.len())));
    }
    let in_scheme = |scheme: Scheme| {
        let (mut types, mut labels) = (Vec::new(), Vec::new());
        for name in names {
            let misfit = || Error::new(format!("the label `{name}` does not fit the scheme"));
            let (role, kind) = scheme.parse(name).ok_or_else(misfit)?;
            if role != Role::Outside && !types.iter().any(|known| known == kind) {
                types.push(kind.to_owned());
            }
            let number = types.iter().position(|known| known == kind).unwrap_or(0);
            let label =
                if role == Role::Outside { Label::OUTSIDE } else { Label::new(role, number as u8) };
            if scheme.spell(label, &types) != *name || name.contains('\0') {
                return Err(misfit());
            }
            if labels.contains(&label) {
                return Err(Error::new(format!("the label `{name}` is listed twice")));
            }
            labels.push(label);
        }
        LabelSet::new(labels, &types, scheme, false)
    };
    // Wherever there is an outside label, most tokens have it.
    let counts = names.iter().map(|name| (&**name, if name == "O" { names.len() } else { 1 }));
    match chosen {
        Some(scheme) => in_scheme(scheme),
        None => in_scheme(Scheme::detect(counts)).or_else(|_| in_scheme(Scheme::Plain)),
    }
}

/// The weights under every key that stands for their feature, and how many features are too long.
fn weights(foreign: &Foreign, blueprint: &Blueprint, factor: f32) -> Result<(Vec<Weight>, usize)> {
    let names = Vec::from_iter(blueprint.labels.names());
    let number = |name| names.iter().position(|known| known == name).unwrap_or(0);
    let (numbers, labels) = (Vec::from_iter(foreign.labels.iter().map(number)), names.len());
    let section = blueprint.text.to_section();
    let (settings, mut word) = (TextSettings::open(&section), Word::new_zeroed());

    // A feature starts as its template does, so most templates need not be tried.
    let mut by_start = HashMap::<&str, Vec<_>>::default();
    for (number, template) in (0..).zip(&foreign.templates) {
        by_start.entry(&template.literals[0]).or_default().push((number, template));
    }
    let lengths = BTreeSet::from_iter(by_start.keys().map(|start| start.len()));

    let (mut weights, mut seen, mut long_features) = (Vec::new(), IndexSet::default(), 0);
    for (text, id) in &foreign.features {
        let (values, mut is_long) = (&foreign.weights[*id..][..weight_count(text, labels)], false);
        let starts = lengths.iter().filter_map(|&len| by_start.get(text.get(..len)?));
        for &(number, template) in starts.flatten() {
            for reading in readings(template, text)? {
                is_long |= reading.iter().any(|value| value.len() > MAX_TOKEN_BYTES);
                let key = key_of(template, &reading, &settings, &mut word);
                // Of long values with one start, the first stands for all.
                if !seen.insert((number, key)) {
                    continue;
                }
                for (cell, value) in values.iter().enumerate().filter(|(_, value)| **value != 0.0) {
                    let previous = if template.pairs { numbers[cell / labels] } else { 0 };
                    let (cell, value) =
                        (previous * labels + numbers[cell % labels], value * factor);
                    let (cell, gain) = (cell as u16, value.abs());
                    weights.push(Weight { template: number, cell, key, value, gain, parameter: 0 });
                }
            }
        }
        long_features += usize::from(is_long);
    }
    Ok((weights, long_features))
}

/// Every way to fill the macros of `template` that gives `feature`. CRF++ escapes nothing, so
/// `a/b/c` is both `a/b` before `c` and `a` before `b/c`.
fn readings<'f>(template: &Template, feature: &'f str) -> Result<Vec<Vec<&'f str>>> {
    let mut found = Vec::new();
    let mut open =
        Vec::from_iter(feature.strip_prefix(&template.literals[0]).map(|rest| (vec![], rest)));
    let mut steps = 0;
    while let Some((values, rest)) = open.pop() {
        let Some(literal) = template.literals.get(values.len() + 1) else {
            found.extend(rest.is_empty().then_some(values));
            continue;
        };
        let is_last = values.len() + 1 == template.macros.len();
        let shortest = if is_last { rest.len().saturating_sub(literal.len()) } else { 0 };
        for (value, after) in
            (shortest.max(1)..=rest.len()).filter_map(|len| rest.split_at_checked(len))
        {
            open.extend(
                after.strip_prefix(literal).map(|rest| ([&values[..], &[value]].concat(), rest)),
            );
            steps += 1;
        }
        if steps > MAX_SPLIT_STEPS {
            return Err(Error::new(format!(
                "`{feature}` can be split into the values of `{template}` in too many ways"
            )));
        }
    }
    Ok(found)
}

fn key_of(template: &Template, values: &[&str], settings: &Settings, word: &mut Word) -> Key {
    let keys = template.macros.iter().zip(values).map(|(place, value)| {
        // `_B-1` is the place before the sentence, and `_B+1` the one after it.
        let distance = value.strip_prefix("_B").filter(|rest| rest.starts_with(['-', '+']));
        let reach = place.offset.min(0)..=place.offset.max(0);
        match distance.and_then(|distance| distance.parse().ok()) {
            Some(distance) if distance != 0 && reach.contains(&distance) => Key::outside(distance),
            _ => {
                word.load(settings, value.as_bytes(), value.len());
                word.key(settings.seed, place.view.selector())
            }
        }
    });
    keys.reduce(Key::then).unwrap_or_default()
}
