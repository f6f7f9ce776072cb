//! How much a corpus holds.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Corpus;
use crate::host::prelude::*;

/// The counts of some sentences.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Stats {
    /// Files, or the parts of files that are marked as documents.
    pub documents: usize,
    /// Sentences.
    pub sentences: usize,
    /// Runs of tokens with no space between them.
    pub words: usize,
    /// Tokens.
    pub tokens: usize,
    /// Tokens that are spelled differently.
    pub distinct_tokens: usize,
    /// Entities of all types.
    pub entities: usize,
    /// Entities of each type.
    pub types: BTreeMap<String, usize>,
    /// The tokens in them.
    pub entity_tokens: BTreeMap<String, usize>,
}

impl Corpus {
    /// The counts of the sentences with these numbers.
    pub fn stats(&self, numbers: impl IntoIterator<Item = usize>) -> Stats {
        let (mut stats, mut distinct, mut document) = (Stats::default(), IndexSet::default(), None);
        let mut by_type = vec![(0, 0); self.types.len()];
        for sentence in numbers.into_iter().map(|number| &self.sentences[number]) {
            stats.documents +=
                usize::from(document.replace(sentence.document) != Some(sentence.document));
            stats.sentences += 1;
            stats.words += sentence.spaced_words();
            stats.tokens += sentence.len();
            distinct.extend(sentence.words());
            for span in sentence.spans() {
                let (entities, tokens) = &mut by_type[usize::from(span.kind)];
                *entities += 1;
                *tokens += span.end - span.start;
            }
        }
        for (name, (entities, tokens)) in self.types.iter().zip(by_type) {
            stats.entities += entities;
            stats.types.insert(name.clone(), entities);
            stats.entity_tokens.insert(name.clone(), tokens);
        }
        Stats { distinct_tokens: distinct.len(), ..stats }
    }
}
