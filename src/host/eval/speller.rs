//! A label for each of a caller's tokens, spelled as the training corpus spelled them.

use super::{predict, type_names};
use crate::crf::{Label, Role};
use crate::host::Notes;
use crate::host::corpus::Scheme;
use crate::host::prelude::*;
use crate::{Model, Tagger};

const ROLES: [Role; 5] = [Role::Outside, Role::Begin, Role::Single, Role::Inside, Role::End];

/// Labels tokens in the scheme of a model's training corpus, which need not be the CRF's own.
#[derive(Clone)]
pub struct Speller<'m> {
    model: &'m Model<'m>,
    scheme: Scheme,
    /// Every label that the scheme could give, by type and role.
    names: Vec<[String; 5]>,
    /// The CRF's labels are the corpus's own, and may come in any order.
    as_decoded: bool,
}

impl<'m> Speller<'m> {
    /// A speller for `model`.
    pub fn new(model: &'m Model<'m>) -> Self {
        let (scheme, mut types) = (Notes::of(model).scheme, type_names(model));
        types.push("");
        let kinds = (0..=u8::MAX).take(types.len());
        let names =
            kinds.map(|kind| ROLES.map(|role| scheme.spell(Label::new(role, kind), &types)));
        Self { model, scheme, names: names.collect(), as_decoded: model.text.raw_bytes() }
    }

    /// Whether the model takes files as CRF++ does: every line that fits is a token, and every
    /// column counts.
    pub fn is_literal(&self) -> bool {
        self.as_decoded
    }

    /// The labels of `tokens` tokens, whose columns are `cells`.
    ///
    /// # Errors
    ///
    /// If the model reads more columns.
    pub fn label(&self, tagger: &mut Tagger, cells: &[&str], tokens: usize) -> Result<Vec<&str>> {
        let Some(columns) = cells.len().checked_div(tokens) else { return Ok(Vec::new()) };
        let labels = if self.as_decoded && !self.model.has_rules() {
            let mut numbers = vec![0; tokens];
            tagger.label_tokens(cells, columns, &mut numbers)?;
            Vec::from_iter(numbers.iter().map(|&n| self.model.crf.labels[usize::from(n)]))
        } else {
            self.scheme.encode(&predict(tagger, cells, columns)?, tokens)
        };
        let name = |label: Label| match label.role() {
            Role::Outside => &*self.names[0][0],
            role => &*self.names[usize::from(label.kind)][role as usize],
        };
        Ok(labels.into_iter().map(name).collect())
    }
}
