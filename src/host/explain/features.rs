//! What a template file makes of a sentence, before any training.

use std::path::Path;

use zerocopy::FromZeros;

use crate::crf::View;
use crate::host::freeze::text::TextSettings;
use crate::host::prelude::*;
use crate::host::template::{Macro, Template};
use crate::host::{Encoding, read_text};
use crate::text::word::Word;

/// The templates of one file.
pub struct Templates(Vec<Template>);

impl Templates {
    /// Reads a template file.
    ///
    /// # Errors
    ///
    /// If it cannot be read or is malformed, or reads what only a model has.
    pub fn read(path: &Path, encoding: Encoding) -> Result<Self> {
        let templates = Template::parse_all(&read_text(path, encoding)?);
        let templates = templates.map_err(|error| error.in_file(path))?;
        let is_learned = |m: &Macro| matches!(m.view.kind, View::LEXICON | View::HIT);
        match templates.iter().find(|template| template.macros.iter().any(is_learned)) {
            Some(template) => Err(Error::at(
                template.line,
                "lexicons and hits are in a model; train it, and explain that",
            )
            .in_file(path)),
            None => Ok(Self(templates)),
        }
    }

    /// The most columns that they read.
    pub fn columns(&self) -> usize {
        1 + self.0.iter().filter_map(Template::last_column).max().unwrap_or(0)
    }

    /// A remark on each template that shares its weights with an earlier one.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|template| {
            let first = self.0.iter().find(|other| other.literals == template.literals)?;
            (first.line != template.line).then(|| first.note_sharing(template))
        })
    }

    /// The features of token `at` among `rows`, spelled as CRF++ spells them.
    pub fn features(&self, rows: &[Vec<&str>], at: usize) -> Vec<String> {
        let section = TextSettings::default().to_section();
        let (text, mut word) = (TextSettings::open(&section), Word::new_zeroed());
        let mut value = |m: &Macro| match at.checked_add_signed(m.offset as isize) {
            Some(row) if row < rows.len() => {
                let cell = rows[row].get(m.view.column()).unwrap_or(&"").as_bytes();
                word.load(&text, cell, cell.len());
                show(m.view, &word)
            }
            _ => outside(m, at, rows.len()),
        };
        let applying = self.0.iter().filter(|template| !template.pairs || at > 0);
        applying.map(|template| template.fill(&mut value)).collect()
    }
}

/// What `place` reads from token `at` of `len`, when it reaches beyond the sentence.
pub(super) fn outside(place: &Macro, at: usize, len: usize) -> String {
    let row = at as i64 + i64::from(place.offset);
    format!("_B{:+}", if row < 0 { row } else { row + 1 - len as i64 })
}

/// A view of the text of `word`, for people.
pub(super) fn show(view: View, word: &Word) -> String {
    let mut selected = word.select(view.selector()).to_vec();
    if view.kind == View::SHAPE {
        selected.retain(|&symbol| symbol != 0);
        selected.reverse();
    }
    String::from_utf8_lossy(&selected).into()
}
