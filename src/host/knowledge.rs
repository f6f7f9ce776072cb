//! What a model knows besides its weights: a recipe's lexicons and rules, from files to sections.

use serde::{Deserialize, Serialize};

use super::corpus::{Corpus, MAX_TYPES, Scheme};
use super::freeze::text::TextSettings;
use super::freeze::{Blueprint, Goal, MAX_MODEL_BYTES};
use super::labels::LabelSet;
use super::lexicon::word_classes::{self, Classified};
use super::lexicon::{self, Lexicons, Nature, source_name};
use super::prelude::*;
use super::rules::RuleSet;
use super::template::Template;
use super::{Notes, Recipe, language};
use crate::Model;
use crate::crf::{Label, Role, View};
use crate::fsm::Action;
use crate::model::file::Section;
use crate::text::{Settings, flag};

/// The names of what other sections only number. Tagging never reads it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Glossary {
    /// Each lexicon, with the classes that templates see from 1 on.
    pub lexicons: Vec<(String, Vec<String>)>,
    /// The lexicons that get default templates.
    pub learned: Vec<(usize, Nature)>,
    /// The lists of words that rules read.
    pub lists: Vec<String>,
    /// For each spelling and symbol, the entries that start at a token: their lists and lengths.
    pub symbols: Vec<Vec<Vec<(usize, u8)>>>,
}

impl Glossary {
    pub const SECTION: u16 = Section::OPTIONAL | 2;

    /// The glossary of `model`, which is empty if it has none.
    pub fn of(model: &Model) -> Glossary {
        let section = model.file.section(Self::SECTION);
        section.and_then(|bytes| postcard::from_bytes(bytes).ok()).unwrap_or_default()
    }
}

pub(crate) struct Knowledge {
    lexicons: Lexicons,
    /// Those that the CRF learns from, unless a template file says otherwise.
    learned: Vec<(usize, Nature)>,
    rules: RuleSet,
}

impl Knowledge {
    pub fn read(recipe: &Recipe) -> Result<Self> {
        Self::with_rules(recipe, RuleSet::read(recipe)?)
    }

    pub fn with_rules(recipe: &Recipe, mut rules: RuleSet) -> Result<Self> {
        let mut sources = [&recipe.lexicon[..], &rules.lexicons].concat();
        sources.iter_mut().for_each(|it| it.encoding = it.encoding.or(recipe.encoding));
        let lexicons = lexicon::read_all(&sources)?;
        rules.complete(recipe, &lexicons)?;
        let given = recipe.lexicon.iter().chain(&rules.lexicons[..rules.feature_lexicons]);
        let learned = given.filter(|source| source.action.is_none_or(|it| it == Action::Feature));
        let learned = learned.flat_map(|source| {
            let named = lexicons.iter().enumerate();
            named
                .filter(|(_, (name, _))| source_name(name) == source.name)
                .map(|(number, (_, it))| (number, it.nature))
        });
        Ok(Self { learned: Vec::from_iter(IndexSet::from_iter(learned)), lexicons, rules })
    }

    pub fn lexicon_names(&self) -> Vec<&str> {
        self.lexicons.keys().map(String::as_str).collect()
    }

    pub fn default_templates(&self) -> Result<Vec<Template>> {
        Template::defaults_with(&self.learned, self.rules.has_features())
    }

    /// The views of the lexicons that are lists.
    pub fn lists(&self) -> Vec<View> {
        let lists = (0..).zip(self.lexicons.values()).filter(|(_, it)| it.nature == Nature::List);
        lists.map(|(number, _)| View { kind: View::LEXICON, argument: number as u8 }).collect()
    }

    /// Makes the entries' letters fold as the corpus's do.
    pub fn adapt(&self, text: &mut TextSettings) {
        let entries = self.lexicons.values().flat_map(|lexicon| &lexicon.entries);
        let literals = self.rules.literals();
        let words = entries.map(|entry| &*entry.text).chain(literals.iter().map(String::as_str));
        language::fold_letters(text, words);
    }

    /// The sections of a model with these `templates`, of which one without a CRF has none. The
    /// rules' own labels are added to `types`.
    pub fn freeze(
        &self,
        templates: &[Template],
        types: &mut Vec<String>,
        text: &Settings,
        goal: Goal,
    ) -> Result<Vec<(u16, Vec<u8>)>> {
        let views = Vec::from_iter(templates.iter().flat_map(|t| &t.macros).map(|m| m.view));
        if views.iter().any(|view| view.kind == View::HIT) != self.rules.has_features()
            && !templates.is_empty()
        {
            return Err(Error::new(
                "feature rules need a template with %hit[0], and it needs them",
            ));
        }
        if !self.rules.is_empty() && views.iter().any(|view| view.column() > 0) {
            return Err(Error::new("a model with rules cannot read input columns"));
        }
        let (mut sections, mut glossary) = (Vec::new(), Glossary::default());
        let classified = self.classify(&views, text)?;
        if views.iter().any(|view| view.kind == View::LEXICON) {
            let fingerprint_bits = match goal {
                Goal::Size => 8,
                Goal::Speed => 16,
                Goal::Fidelity => 32,
            };
            sections
                .push((Section::LEXICONS, word_classes::to_section(&classified, fingerprint_bits)));
            let classes = classified.into_iter().map(|lexicon| lexicon.names);
            glossary.lexicons = self.lexicons.keys().cloned().zip(classes).collect();
            glossary.learned = self.learned.clone();
        }
        if !self.rules.is_empty() {
            let learned = if templates.is_empty() { 0 } else { types.len() };
            *types = Vec::from_iter(IndexSet::from_iter(
                types.iter().chain(self.rules.labels()).cloned(),
            ));
            if types.len() > MAX_TYPES {
                return Err(Error::new(format!("more than {MAX_TYPES} types")));
            }
            let rules =
                self.rules.to_section(&self.lexicons, text, (types, learned), &mut glossary);
            sections.push((Section::RULES, rules?));
        }
        if !sections.is_empty() {
            sections.push((Glossary::SECTION, postcard::to_stdvec(&glossary).map_err(Error::new)?));
        }
        Ok(sections)
    }

    fn classify(&self, views: &[View], text: &Settings) -> Result<Vec<Classified>> {
        let read = views.iter().filter(|view| view.kind == View::LEXICON);
        let read = read.filter_map(|view| self.lexicons.get_index(view.argument.into()));
        let is_read = |source| read.clone().any(|(name, _)| source_name(name) == source);
        let each = (0..=u8::MAX).zip(&self.lexicons).map(|(argument, (name, lexicon))| match views
            .contains(&View { kind: View::LEXICON, argument })
        {
            true => word_classes::classify(name, lexicon, text),
            false if self.rules.mentions(name) || is_read(source_name(name)) => {
                Ok(Classified::default())
            }
            false => Err(Error::new(format!(
                "nothing reads the lexicon `{name}`: a rule would say @{name}, and a template \
                     %lexicon[0,{name}]"
            ))),
        });
        each.collect()
    }

    /// A model of rules alone. Its CRF has labels to spell entities with, and no weights.
    pub fn into_model(self, recipe: &Recipe) -> Result<Vec<u8>> {
        if self.rules.is_empty() {
            return Err(Error::new("the recipe names no corpus, and no rule"));
        }
        let flags = if recipe.lines == Some(true) { flag::LINES } else { 0 };
        let (mut text, mut types) = (TextSettings { flags, ..TextSettings::default() }, Vec::new());
        self.adapt(&mut text);
        language::adapt(&mut text, &Corpus::default(), recipe.lang.as_deref());
        let sections =
            self.freeze(&[], &mut types, &TextSettings::open(&text.to_section()), Goal::Size)?;
        let labels = (0..types.len() as u8)
            .flat_map(|kind| [Role::Begin, Role::Inside].map(|role| Label::new(role, kind)));
        let (scheme, description) = (Scheme::Iob2, recipe.description.clone());
        let language = recipe.lang.clone().unwrap_or_default();
        let blueprint = Blueprint {
            text,
            labels: LabelSet::new(labels, &types, scheme, true)?,
            templates: Vec::new(),
            notes: Notes { scheme, language, description, ..Notes::default() },
            goal: Goal::Size,
            wide_scores: false,
            sections,
        };
        let budget = recipe.max_size.map_or(u64::MAX, |size| size.0).min(MAX_MODEL_BYTES as u64);
        blueprint.freeze(Vec::new(), budget as usize)
    }
}
