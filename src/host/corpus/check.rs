//! Finds what is doubtful in a corpus that can be read.

use std::hash::{Hash, Hasher};

use super::{Corpus, Scheme, Sentence};
use crate::host::prelude::*;

/// A type that is this many times rarer than one spelled almost alike is taken for a slip.
const RARER: usize = 20;

/// A sentence as a key: its words alone count.
#[derive(Clone, Copy)]
struct Words<'c>(&'c Sentence);

impl Hash for Words<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.words().for_each(|word| word.hash(state));
    }
}

impl PartialEq for Words<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.words().eq(other.0.words())
    }
}

impl Eq for Words<'_> {}

/// Sentences that occur more than once.
#[derive(Clone, Debug, Default)]
pub struct Duplicates {
    /// With the labels that they had the first time.
    pub copies: Vec<Error>,
    /// With other labels.
    pub conflicts: Vec<Error>,
}

impl Corpus {
    /// Each entity whose type looks like a misspelling of a more common one.
    pub fn misspelt_types(&self) -> Vec<Error> {
        let mut counts = vec![0; self.types.len()];
        self.sentences
            .iter()
            .flat_map(Sentence::spans)
            .for_each(|s| counts[usize::from(s.kind)] += 1);
        let meant = |kind: usize| {
            let name = self.types[kind].to_lowercase();
            let alike = (0..counts.len()).filter(|&other| {
                let common = self.types[other].to_lowercase();
                // Tags such as NN and NNS differ by a letter on purpose.
                let near = self.scheme != Scheme::Plain
                    && counts[other] >= RARER * counts[kind]
                    && strsim::osa_distance(&name, &common) <= 1 + name.chars().count() / 8;
                near || (name == common && (counts[other], kind) > (counts[kind], other))
            });
            alike.max_by_key(|&other| counts[other])
        };
        let meant = Vec::from_iter((0..counts.len()).map(meant));
        let doubt = |sentence, kind: usize| {
            let other = meant[kind]?;
            let [rare, common] =
                [kind, other].map(|k| format!("`{}` ({})", self.types[k], counts[k]));
            Some(self.problem(sentence, format!("the type {rare} may be a slip for {common}")))
        };
        Vec::from_iter(self.sentences.iter().flat_map(|sentence| {
            sentence.spans().into_iter().filter_map(move |span| doubt(sentence, span.kind.into()))
        }))
    }

    /// Each sentence whose words are those of an earlier one.
    pub fn duplicates(&self) -> Duplicates {
        let (mut seen, mut found) = (IndexSet::default(), Duplicates::default());
        for sentence in &self.sentences {
            let (number, false) = seen.insert_full(Words(sentence)) else { continue };
            let Words(first) = seen[number];
            let (list, labels) = match first.spans() == sentence.spans() {
                true => (&mut found.copies, "the same"),
                false => (&mut found.conflicts, "other"),
            };
            let cause =
                format!("this sentence repeats {}, with {labels} labels", self.place(first));
            list.push(self.problem(sentence, cause));
        }
        found
    }

    /// Each sentence of `test` that is in this corpus too.
    pub fn overlap(&self, test: &Corpus) -> Vec<Error> {
        let trained = IndexSet::from_iter(self.sentences.iter().map(Words));
        Vec::from_iter(test.sentences.iter().filter_map(|sentence| {
            let place = self.place(trained.get(&Words(sentence))?.0);
            Some(test.problem(sentence, format!("this test sentence is trained on, at {place}")))
        }))
    }

    /// The first sentence of `test` with each type that this corpus lacks.
    pub fn unknown_types(&self, test: &Corpus) -> Vec<Error> {
        let unknown = (0..).zip(&test.types).filter(|(_, name)| !self.types.contains(name));
        Vec::from_iter(unknown.filter_map(|(kind, name): (usize, _)| {
            let has_it =
                |s: &&Sentence| s.spans().iter().any(|span| usize::from(span.kind) == kind);
            let first = test.sentences.iter().find(has_it)?;
            Some(test.problem(first, format!("the type `{name}` is not in the training data")))
        }))
    }
}
