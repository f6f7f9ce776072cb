//! What a model says about itself to people and tools. Tagging never reads it.

use serde::{Deserialize, Serialize};

use super::corpus::Scheme;
use super::prelude::*;
use crate::Model;
use crate::model::file::Section;

/// The notes section of a model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    /// How the training corpus spelled its labels.
    pub scheme: Scheme,
    /// The language code that it was trained with, if any.
    pub language: String,
    /// What its recipe said about it: purpose, sources, licence.
    pub description: String,
    /// The templates, unless they were the default ones.
    pub templates: String,
}

impl Notes {
    pub(crate) const SECTION: u16 = Section::OPTIONAL | 1;

    /// The notes of `model`, which are empty if it has none.
    pub fn of(model: &Model) -> Notes {
        let section = model.file.section(Self::SECTION);
        section.and_then(|bytes| postcard::from_bytes(bytes).ok()).unwrap_or_default()
    }
}
