//! Models with chosen or random weights for tests, and a slow, obvious way to score with them.

use zerocopy::FromZeros;

use super::Notes;
use super::corpus::Scheme;
use super::freeze::text::TextSettings;
use super::freeze::{Blueprint, Goal, MAX_MODEL_BYTES, Weight};
use super::labels::LabelSet;
use super::prelude::*;
use super::template::Template;
use crate::crf::Label;
use crate::text::word::Word;
use crate::wire::Key;

pub(crate) struct Handmade {
    pub blueprint: Blueprint,
    weights: IndexMap<(usize, Key, usize), f32>,
}

/// Words that differ in case, shape, length and script.
pub(crate) const WORDS: [&str; 12] = [
    "a",
    "Roma",
    "roma",
    "ROMA",
    "12:30",
    ",",
    "città",
    "لاہور",
    "北",
    "Ada",
    "x9",
    "Llanfairpwllgwyngyllgogerychwyrndrobwll",
];

impl Handmade {
    /// A model with no weights. `labels` are separated by spaces.
    pub fn new(scheme: Scheme, labels: &str, constrained: bool, templates: &str) -> Self {
        let mut types = IndexSet::default();
        let labels =
            Vec::from_iter(labels.split(' ').map(|name| match scheme.parse(name).unwrap() {
                (role, "") => Label::new(role, 0),
                (role, kind) => Label::new(role, types.insert_full(kind.to_owned()).0 as u8),
            }));
        let blueprint = Blueprint {
            text: TextSettings::default(),
            labels: LabelSet::new(labels, &Vec::from_iter(types), scheme, constrained).unwrap(),
            templates: Template::parse_all(templates).unwrap(),
            notes: Notes { scheme, ..Notes::default() },
            goal: Goal::Fidelity,
            wide_scores: false,
            sections: Vec::new(),
        };
        Self { blueprint, weights: IndexMap::default() }
    }

    /// A model of `types` types with random weights for what occurs in `sentences`.
    pub fn random(random: &mut fastrand::Rng, types: usize, sentences: &[Vec<&str>]) -> Self {
        let (scheme, prefixes) =
            random.choice([(Scheme::Iob2, "BI"), (Scheme::Bioes, "BIES")]).unwrap();
        let names = (0..types)
            .flat_map(|kind| prefixes.chars().map(move |first| format!(" {first}-T{kind}")));
        let views = ["word", "lower", "shape", "prefix2", "lower_suffix3"];
        let templates = (0..random.usize(1..7)).map(|number| {
            // The cache treats templates that read one token in their own way.
            let only_row = (random.u8(..4) == 0).then(|| random.i32(-3..4));
            let macros = (0..random.usize(..3)).map(|_| {
                format!("%{}[{}]/", views[random.usize(..5)], only_row.unwrap_or(random.i32(-3..4)))
            });
            let macros = String::from_iter(macros);
            format!("{}{number}:{macros}\n", if random.u8(..5) == 0 { 'B' } else { 'U' })
        });
        let templates = format!("B\n{}", String::from_iter(templates));
        let mut model = Self::new(
            scheme,
            &format!("O{}", String::from_iter(names)),
            random.u8(..4) > 0,
            &templates,
        );
        model.blueprint.wide_scores = random.u8(..4) == 0;
        let labels = model.blueprint.labels.len();
        for (template, words) in
            (0..model.blueprint.templates.len()).flat_map(|t| sentences.iter().map(move |s| (t, s)))
        {
            let cells =
                if model.blueprint.templates[template].pairs { labels * labels } else { labels };
            for at in 0..words.len() {
                let key = model.key(template, words, at);
                for _ in 0..random.choice([1, 3, 2 * cells.min(100)]).unwrap() {
                    // Few distinct values, so that ties are common.
                    model
                        .weights
                        .insert((template, key, random.usize(..cells)), random.i8(-4..5).into());
                }
            }
        }
        model
    }

    /// Gives the first template weights, each for a word that is a whole sentence and a label.
    pub fn set(&mut self, weights: &[(&str, &str, f32)]) {
        for &(word, label, value) in weights {
            let cell = self.blueprint.labels.names().position(|name| name == label).unwrap();
            self.weights.insert((0, self.key(0, &[word], 0), cell), value);
        }
    }

    pub fn freeze(&self) -> Vec<u8> {
        let weights = self.weights.iter().map(|(&(template, key, cell), &value)| Weight {
            template: template as u16,
            cell: cell as u16,
            key,
            value,
            gain: 1.0,
            parameter: 0,
        });
        self.blueprint.freeze(weights.collect(), MAX_MODEL_BYTES).unwrap()
    }

    /// Freezes a model from [`Handmade::random`] with nothing lost to rounding, after multiplying
    /// its weights by `factor`, a power of two.
    pub fn freeze_exactly(&mut self, factor: f32) -> Vec<u8> {
        // The largest weight sets the step. This one is for no word.
        let largest = if self.blueprint.wide_scores { 32767.0 / 256.0 } else { 127.0 / 4.0 };
        self.weights.insert((self.blueprint.templates.len(), Key::default(), 0), largest);
        self.blueprint.templates.extend(Template::parse_all("U:%suffix7[0]").unwrap());
        self.weights.values_mut().for_each(|value| *value *= factor);
        self.freeze()
    }

    fn key(&self, template: usize, words: &[&str], at: usize) -> Key {
        let (section, template) =
            (self.blueprint.text.to_section(), &self.blueprint.templates[template]);
        let (text, mut word) = (TextSettings::open(&section), Word::new_zeroed());
        template.key(at, words.len(), |index, token| {
            word.load(&text, words[token].as_bytes(), words[token].len());
            word.key(text.seed, template.macros[index].view.selector())
        })
    }

    /// Scores paths over `words` one template at a time, from the weights before they were frozen.
    pub fn scorer<'a>(&'a self, words: &[&str]) -> impl Fn(&[usize]) -> f32 + use<'a> {
        let (templates, labels) = (&self.blueprint.templates, self.blueprint.labels.len());
        let uses = (0..templates.len())
            .flat_map(|t| (usize::from(templates[t].pairs)..words.len()).map(move |at| (t, at)));
        let uses = Vec::from_iter(
            uses.map(|(template, at)| (template, at, self.key(template, words, at))),
        );
        move |path| {
            let weights = uses.iter().filter_map(|&(template, at, key)| {
                let previous = if templates[template].pairs { path[at - 1] } else { 0 };
                self.weights.get(&(template, key, previous * labels + path[at]))
            });
            weights.sum()
        }
    }
}

/// `count` sentences of up to `longest` of [`WORDS`].
pub(crate) fn sentences(
    random: &mut fastrand::Rng,
    count: usize,
    longest: usize,
) -> Vec<Vec<&'static str>> {
    let sentence =
        |_| (0..random.usize(1..=longest)).map(|_| WORDS[random.usize(..WORDS.len())]).collect();
    (0..count).map(sentence).collect()
}
