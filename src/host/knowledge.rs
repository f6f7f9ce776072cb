//! What a model knows besides its weights: a recipe's lexicons, from their files to their sections.

use serde::{Deserialize, Serialize};

use super::Recipe;
use super::freeze::Goal;
use super::freeze::text::TextSettings;
use super::lexicon::word_classes::{self, Classified};
use super::lexicon::{self, Lexicons};
use super::prelude::*;
use super::template::Template;
use crate::crf::View;
use crate::model::file::Section;
use crate::text::Settings;

/// The names of what other sections only number. Tagging never reads it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Glossary {
    /// Each lexicon, with the classes that templates see from 1 on.
    pub lexicons: Vec<(String, Vec<String>)>,
}

impl Glossary {
    pub const SECTION: u16 = Section::OPTIONAL | 2;
}

pub(crate) struct Knowledge {
    lexicons: Lexicons,
}

impl Knowledge {
    pub fn read(recipe: &Recipe) -> Result<Self> {
        Ok(Self { lexicons: lexicon::read_all(&recipe.lexicon)? })
    }

    pub fn lexicon_names(&self) -> Vec<&str> {
        self.lexicons.keys().map(String::as_str).collect()
    }

    pub fn default_templates(&self) -> Result<Vec<Template>> {
        Template::defaults_with(0..self.lexicons.len())
    }

    /// Makes the entries' letters fold as the corpus's do.
    pub fn adapt(&self, text: &mut TextSettings) {
        let entries = self.lexicons.values().flat_map(|lexicon| &lexicon.entries);
        super::language::fold_letters(text, entries.map(|entry| &*entry.text));
    }

    /// The sections of a model with these `templates`.
    pub fn freeze(
        &self,
        templates: &[Template],
        text: &Settings,
        goal: Goal,
    ) -> Result<Vec<(u16, Vec<u8>)>> {
        if self.lexicons.is_empty() {
            return Ok(Vec::new());
        }
        let classified = (0..=u8::MAX).zip(&self.lexicons).map(|(argument, (name, lexicon))| {
            let view = View { kind: View::LEXICON, argument };
            if !templates.iter().flat_map(|t| &t.macros).any(|m| m.view == view) {
                return Err(Error::new(format!(
                    "nothing reads the lexicon `{name}`; a template would say %lexicon[0,{name}]"
                )));
            }
            word_classes::classify(name, lexicon, text)
        });
        let classified = classified.collect::<Result<Vec<Classified>>>()?;
        let fingerprint_bits = match goal {
            Goal::Size => 8,
            Goal::Speed => 16,
            Goal::Fidelity => 32,
        };
        let section = word_classes::to_section(&classified, fingerprint_bits);
        let classes = classified.into_iter().map(|lexicon| lexicon.names);
        let glossary = Glossary { lexicons: self.lexicons.keys().cloned().zip(classes).collect() };
        Ok(vec![
            (Section::LEXICONS, section),
            (Glossary::SECTION, postcard::to_stdvec(&glossary).map_err(Error::new)?),
        ])
    }
}
