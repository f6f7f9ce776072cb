//! Rules: from their files to the section that the matcher reads.

mod alphabet;
mod automaton;
mod feasible;
mod lexer;
mod parser;
mod pattern;
#[cfg(test)]
mod tests;
pub(crate) mod trace;
mod write;

use std::path::{Path, PathBuf};

use icu_normalizer::ComposingNormalizerBorrowed;

use self::pattern::{Pattern, Words};
use super::lexicon::Lexicons;
use super::prelude::*;
use super::recipe::built_in_rules;
use super::{Encoding, LexiconSource, Recipe, read_text};
use crate::fsm::Action;
use crate::fsm::section::MAX_RULES;

/// The most tokens in a capture or a context, unless a file or a longer entry asks for more.
const DEFAULT_SPAN: u8 = 16;

/// A file, a line and a column.
type Place = (PathBuf, usize, usize);

fn error_at((path, line, column): &Place, cause: impl std::fmt::Display) -> Error {
    Error::at(*line, format!("column {column}: {cause}")).in_file(path)
}

pub(crate) struct Rule {
    name: String,
    action: Action,
    label: String,
    priority: i32,
    /// The names of the rules that a filter rejects, or that restart after this one.
    affects: Vec<String>,
    /// The left context, the capture and the right context.
    sides: [Pattern; 3],
    place: Option<Place>,
}

impl Rule {
    fn new(name: String, action: Action) -> Self {
        let (label, affects, sides) = (String::new(), Vec::new(), [Pattern::EMPTY; 3]);
        Self { name, action, label, priority: 0, affects, sides, place: None }
    }

    fn error(&self, cause: impl std::fmt::Display) -> Error {
        let cause = format!("rule `{}`: {cause}", self.name);
        self.place.as_ref().map_or_else(|| Error::new(&cause), |place| error_at(place, &cause))
    }
}

/// All the rules of a recipe.
#[derive(Default)]
pub(crate) struct RuleSet {
    rules: Vec<Rule>,
    regexes: IndexSet<String>,
    span: u8,
    /// Those that the files declare.
    pub lexicons: Vec<LexiconSource>,
    /// How many of them, from the first, files of features declare.
    pub feature_lexicons: usize,
    /// Each use of a lexicon.
    mentions: Vec<(Words, Place)>,
}

impl RuleSet {
    pub fn read(recipe: &Recipe) -> Result<Self> {
        let mut set = Self { span: DEFAULT_SPAN, ..Self::default() };
        recipe.feature_rules.iter().try_for_each(|path| set.read_file(path, recipe.encoding))?;
        for rule in set.rules.iter_mut().filter(|rule| rule.action != Action::Filter) {
            rule.action = Action::Feature;
        }
        set.feature_lexicons = set.lexicons.len();
        recipe.rules.iter().try_for_each(|path| set.read_file(path, recipe.encoding))?;
        Ok(set)
    }

    fn read_file(&mut self, path: &Path, encoding: Encoding) -> Result<()> {
        let text = match built_in_rules(path) {
            Some(text) => text.to_owned(),
            None => read_text(path, encoding)?,
        };
        // Names, labels and character patterns are compared with composed text.
        let text = ComposingNormalizerBorrowed::new_nfc().normalize(&text);
        parser::parse(self, path, &text).map_err(|error| error.in_file(path))
    }

    /// Adds the rules that lexicons stand for, checks all names, and puts the winners first.
    pub fn complete(&mut self, recipe: &Recipe, lexicons: &Lexicons) -> Result<()> {
        let acting = recipe.lexicon.iter().filter_map(|s| Some((&s.name, (s.action?, s))));
        let lists = IndexMap::from_iter(acting).into_values();
        self.rules.splice(..0, lists.flat_map(|(action, s)| list_rules(action, s, lexicons)));
        for (words, place) in &self.mentions {
            let Words::Lexicon(name, class) = words else { continue };
            let Some(lexicon) = lexicons.get(name) else {
                return Err(error_at(place, format!("there is no lexicon called `{name}`")));
            };
            if let Some(class) = class.as_ref().filter(|&class| !lexicon.classes.contains(class)) {
                return Err(error_at(place, format!("`{name}` has no class `{class}`")));
            }
        }
        if let Some(name) = recipe.disable.iter().find(|&n| self.rules.iter().all(|r| r.name != *n))
        {
            return Err(Error::new(format!("there is no rule called `{name}` to disable")));
        }
        self.rules.retain(|rule| !recipe.disable.contains(&rule.name));
        self.rules.sort_by_key(|rule| -rule.priority);
        match self.rules.get(MAX_RULES) {
            Some(rule) => {
                Err(rule.error(format!("the limit is {MAX_RULES} rules; join some with |")))
            }
            None => Ok(()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub fn has_features(&self) -> bool {
        self.rules.iter().any(|rule| rule.action == Action::Feature)
    }

    /// Whether a rule, even a disabled one, reads the lexicon called `name`.
    pub fn mentions(&self, name: &str) -> bool {
        let written =
            |(words, _): &(Words, _)| matches!(words, Words::Lexicon(it, _) if it == name);
        self.mentions.iter().any(written)
            || self.rules.iter().any(|rule| rule.place.is_none() && rule.name == name)
    }

    /// The words that the rules spell out.
    pub fn literals(&self) -> Vec<String> {
        let mut all = Vec::from_iter(self.regexes.iter().cloned());
        for pattern in self.rules.iter().flat_map(|rule| &rule.sides) {
            pattern.each_words(&mut |_, words| {
                if let Words::Literals(literals) = words {
                    all.extend_from_slice(literals);
                }
            });
        }
        all
    }

    /// The types of the entities that the rules find.
    pub fn labels(&self) -> impl Iterator<Item = &String> {
        let finds = |rule: &&Rule| matches!(rule.action, Action::Entity | Action::Pin);
        self.rules.iter().filter(finds).map(|rule| &rule.label)
    }
}

/// A rule for all of a lexicon or, where its classes are the labels, one for each class.
fn list_rules(action: Action, source: &LexiconSource, lexicons: &Lexicons) -> Vec<Rule> {
    let (name, by_class) = (&source.name, source.label.is_none() && action != Action::Veto);
    let classes = lexicons[name].classes.iter().take(MAX_RULES + 1).map(Some);
    let classes = if by_class { classes.collect() } else { vec![None] };
    Vec::from_iter(classes.into_iter().map(|class| {
        let label = source.label.as_ref().or(class.filter(|class| !class.is_empty()));
        let capture = Pattern::entry(Words::Lexicon(name.clone(), class.cloned()));
        Rule {
            label: label.unwrap_or(name).clone(),
            priority: source.priority,
            sides: [Pattern::EMPTY, capture, Pattern::EMPTY],
            ..Rule::new(name.clone(), action)
        }
    }))
}
