//! The weights behind each token's label, read back from the frozen tables.

use serde::Serialize;
use zerocopy::FromZeros;

use super::features::{outside, show};
use crate::crf::kernel::Scalar;
use crate::crf::score::{Number, Score};
use crate::crf::section::Row;
use crate::crf::{Crf, View};
use crate::fsm::Slot;
use crate::host::Notes;
use crate::host::eval::workspace;
use crate::host::knowledge::Glossary;
use crate::host::prelude::*;
use crate::host::rules::trace::Token;
use crate::host::template::{Macro, Template};
use crate::text::word::Word;
use crate::wire::Key;
use crate::{Lattice, Limits, Model, Options, Tagger};

/// One term of a token's score.
#[derive(Debug, Serialize)]
pub struct Weight {
    /// A template with its values, the bias, a sentence's edge or a transition.
    pub feature: String,
    /// In log probability.
    pub weight: f32,
}

struct Sentence<'a> {
    model: &'a Model<'a>,
    glossary: &'a Glossary,
    tokens: &'a [Token<'a>],
    slots: &'a [Slot],
    path: Vec<u16>,
}

/// Each token's label on the CRF's best path, and its weights. Rules alone give none.
pub(super) fn of_sentence(
    model: &Model,
    glossary: &Glossary,
    tokens: &[Token],
    slots: &[Slot],
) -> Result<Vec<(String, Vec<Weight>)>> {
    if model.rules.is_some_and(|rules| rules.is_alone()) {
        return Ok(Vec::new());
    }
    let written = Notes::of(model).templates;
    let mut templates = match written.is_empty() {
        true => [
            Template::defaults_with(&glossary.learned, model.rules.is_some())?,
            Template::for_small_corpus()?,
            Template::for_unspaced_script()?,
        ]
        .concat(),
        false => Template::parse_all(&written)?,
    };
    // Templates that read the same have their weights added up when they are frozen.
    let mut seen = IndexSet::default();
    templates.retain(|it| !it.macros.is_empty() && seen.insert((it.pairs, it.macros.clone())));
    let sentence = Sentence { model, glossary, tokens, slots, path: best_path(model, tokens)? };
    let terms = if model.crf.is_wide() { Sentence::terms::<i32> } else { Sentence::terms::<i16> };
    Ok(Vec::from_iter(
        (0..tokens.len()).map(|at| (sentence.label(at).into(), terms(&sentence, &templates, at))),
    ))
}

fn best_path(model: &Model, tokens: &[Token]) -> Result<Vec<u16>> {
    let text =
        String::from_iter(tokens.iter().flat_map(|it| [if it.glued { "" } else { " " }, it.text]));
    let limits = Limits { tokens: tokens.len() as u32, paths: 1 };
    let mut for_lattice = vec![0; Lattice::workspace_size(model, limits).map_err(Error::new)?];
    let mut lattice = Lattice::new(model, limits, &mut for_lattice).map_err(Error::new)?;
    let (mut for_tagger, mut path) = (workspace(model, Options::default()), vec![0; tokens.len()]);
    let mut tagger = Tagger::new(model, Options::default(), &mut for_tagger)?;
    tagger.tag(&text)?.next_sentence(&mut lattice).map_err(Error::new)?;
    lattice.path(0, &mut path).map_err(Error::new)?;
    Ok(path)
}

impl Sentence<'_> {
    fn label(&self, at: usize) -> &str {
        self.model.token_label(self.path[at]).unwrap_or_default()
    }

    fn terms<S: Score>(&self, templates: &[Template], at: usize) -> Vec<Weight> {
        let (crf, len, label) = (&self.model.crf, self.tokens.len(), usize::from(self.path[at]));
        let previous = at.checked_sub(1).map(|before| usize::from(self.path[before]));
        let (ahead, behind) = (usize::from(crf.header.ahead), usize::from(crf.header.behind));
        let cell = |rows: &[S::Stored], row: usize| rows[row * crf.grid.stride + label].get();
        let (bias, edges) =
            (cell(crf.rows::<S>(crf.grid, Row::Bias), 0), crf.rows::<S>(crf.grid, Row::Edges));
        let mut terms = vec![("bias".to_owned(), bias)];
        terms.extend((at < behind).then(|| ("near the start".into(), cell(edges, at) - bias)));
        terms.extend(
            (at + ahead >= len)
                .then(|| ("near the end".into(), cell(edges, behind + at + ahead - len))),
        );
        terms.extend(previous.map(|from| {
            (
                format!("{} -> {}", self.label(at - 1), self.label(at)),
                cell(crf.transitions::<S>(), from),
            )
        }));
        for template in templates {
            let place = |m: &Macro| at.checked_add_signed(m.offset as isize).filter(|&it| it < len);
            let applies = match template.pairs {
                true => at > 0,
                false => template.macros.iter().any(|m| place(m).is_some()),
            };
            let key = template
                .key(at, len, |index, token| self.value(template.macros[index].view, token).0);
            let feature = template.fill(|m| {
                place(m).map_or_else(|| outside(m, at, len), |token| self.value(m.view, token).1)
            });
            terms.extend(applies.then(|| {
                (feature, look_up::<S>(crf, template, key, previous, label).unwrap_or(0))
            }));
        }
        let scale = f32::from_bits(crf.header.scale.get());
        terms
            .into_iter()
            .map(|(feature, weight)| Weight { feature, weight: weight as f32 / scale })
            .collect()
    }

    /// The key of one view of a token, and the same for people.
    fn value(&self, view: View, token: usize) -> (Key, String) {
        let (text, bytes) = (&self.model.text, self.tokens[token].text.as_bytes());
        let (mut word, hit) = (
            Word::new_zeroed(),
            self.slots.get(token).map(|slot| slot.feature).unwrap_or_default(),
        );
        word.load(text, bytes, bytes.len());
        word.set_class(hit.0);
        view.prepare(&self.model.crf.lexicons, text.seed, &mut word);
        let selected = word.select(view.selector());
        let shown = match view.kind {
            View::HIT => hit.rule().and_then(|rule| self.model.rule(rule)).unwrap_or("-").into(),
            View::LEXICON => self.glossary.lexicons.get(usize::from(view.argument)).map_or(
                "?".into(),
                |(name, classes)| {
                    let class = usize::from(selected[0])
                        .checked_sub(1)
                        .and_then(|class| classes.get(class));
                    format!("{name}={}", class.map_or("OOV", String::as_str))
                },
            ),
            _ => show(view, &word),
        };
        (word.key(text.seed, view.selector()), shown)
    }
}

/// The weight of `key` in the family that holds `template`, if any does.
fn look_up<S: Score>(
    crf: &Crf,
    template: &Template,
    key: Key,
    previous: Option<usize>,
    label: usize,
) -> Option<i32> {
    let (ahead, last) =
        (i32::from(crf.header.ahead), template.macros.iter().map(|m| m.offset).max()?);
    let row = usize::try_from(ahead - last).ok();
    let (families, newest, row) = match template.macros[..] {
        _ if template.pairs => (crf.pair_families, ahead, previous?),
        [only] if only.view.reads_word() => (crf.word_families, last, row?),
        _ => (crf.context_families, last, row?),
    };
    let family = families.iter().find(|family| match crf.atoms_of(family).unwrap_or_default() {
        [] => family.view == template.macros[0].view,
        atoms => {
            let read = atoms.iter().map(|it| Macro {
                view: crf.views[usize::from(it.view)],
                offset: newest - i32::from(it.back),
            });
            read.eq(template.macros.iter().copied())
        }
    })?;
    let mut sums = vec![S::wrap(0); (crf.span() + crf.grid.labels) * crf.grid.stride];
    family.add_one::<S, _>(Scalar, crf, key, &mut sums)?;
    sums.get(row * crf.grid.stride + label).map(|weight| weight.get())
}
