//! What is in a model, for people to read.

use serde::Serialize;

use super::Notes;
use super::eval::type_names;
use super::knowledge::Glossary;
use super::prelude::*;
use super::template::Macro;
use crate::crf::Crf;
use crate::crf::family::Family;
use crate::model::file::Section;
use crate::{FORMAT_VERSION, Model, Options, Tagger};

/// What is in a model.
#[derive(Clone, Debug, Serialize)]
pub struct Description {
    /// The version of its format.
    pub format: u16,
    /// Its length.
    pub bytes: usize,
    /// The smallest workspace that it runs in.
    pub workspace_bytes: usize,
    /// The kinds of entity that it finds.
    pub labels: Vec<String>,
    /// The labels that its CRF gives tokens.
    pub token_labels: Vec<String>,
    /// Columns that each token must have.
    pub columns: usize,
    /// 8 or 16.
    pub weight_bits: usize,
    /// A single newline ends a sentence.
    pub lines: bool,
    /// The most tokens that stay undecided.
    pub undecided_limit: usize,
    /// What it says about itself.
    pub notes: Notes,
    /// Its sections.
    pub sections: Vec<Part>,
    /// The tables in its CRF section, each with the templates that share it.
    pub templates: Vec<Part>,
}

/// A part of a model.
#[derive(Clone, Debug, Serialize)]
pub struct Part {
    /// What it is.
    pub name: String,
    /// How large.
    pub bytes: usize,
}

/// Describes `model`.
pub fn describe(model: &Model) -> Description {
    let (crf, token_labels) = (&model.crf, 0..model.token_label_count() as u16);
    let sections = model
        .file
        .sections()
        .map(|(kind, bytes)| Part { name: section_name(kind), bytes: bytes.len() });
    Description {
        format: FORMAT_VERSION,
        bytes: model.as_bytes().len(),
        workspace_bytes: Tagger::workspace_size(model, Options::default()),
        labels: type_names(model).into_iter().map(String::from).collect(),
        token_labels: token_labels
            .filter_map(|label| model.token_label(label))
            .map(String::from)
            .collect(),
        columns: model.columns(),
        weight_bits: 8 * usize::from(crf.header.weight_bytes),
        lines: model.text.lines(),
        undecided_limit: crf.header.undecided_limit.into(),
        notes: Notes::of(model),
        sections: sections.collect(),
        templates: crf
            .families()
            .enumerate()
            .map(|(index, family)| family_part(crf, index, family))
            .collect(),
    }
}

fn section_name(kind: u16) -> String {
    match kind {
        Section::NAMES => "names".into(),
        Section::TEXT => "text".into(),
        Section::CRF => "crf".into(),
        Section::LEXICONS => "lexicons".into(),
        Section::RULES => "rules".into(),
        Glossary::SECTION => "glossary".into(),
        Notes::SECTION => "notes".into(),
        _ => format!("kind {kind:#x}"),
    }
}

fn family_part(crf: &Crf, index: usize, family: &Family) -> Part {
    let atoms = crf.atoms_of(family).unwrap_or_default();
    let at_row = |row: u8| {
        let newest = i32::from(crf.header.ahead) - i32::from(row);
        let macros = atoms.iter().map(|atom| Macro {
            view: crf.views[usize::from(atom.view)],
            offset: newest - i32::from(atom.back),
        });
        let word = atoms.is_empty().then_some(Macro { view: family.view, offset: newest });
        Vec::from_iter(macros.chain(word).map(|m| m.to_string())).join("/")
    };
    let last_row = family.first_row + family.row_count.saturating_sub(1);
    let name = match family.row_count {
        _ if index >= crf.word_families.len() + crf.context_families.len() => {
            format!("B {}", at_row(0))
        }
        0 | 1 => format!("U {}", at_row(last_row)),
        _ => format!("U {} to {}", at_row(last_row), at_row(family.first_row)),
    };
    let start = family.table.pilots_at.get() as usize;
    Part { name, bytes: family.table.end(crf.heap, start).map_or(0, |end| end - start) }
}
