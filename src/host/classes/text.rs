//! Unlabelled text: how often each word occurs, and between which others.

use std::cmp::Reverse;
use std::path::PathBuf;

use super::{Vectors, is_word};
use crate::host::corpus::{Corpus, Source};
use crate::host::prelude::*;
use crate::host::{Encoding, read_text};
use crate::text::{class_of, fold_case, pieces};

/// How many of the commonest tokens are told apart as neighbours. The rest go by their first
/// character's class.
const NEIGHBOURS: usize = 240;
const CONTEXTS: usize = NEIGHBOURS + 16;
const OFFSETS: [isize; 4] = [-2, -1, 1, 2];
/// One occurrence says too little about a word.
const MIN_COUNT: u32 = 2;
/// Stands between sentences, as a token.
const BREAK: &str = "\n";

#[derive(Default)]
pub(super) struct Text {
    counts: IndexMap<String, u32>,
    /// Each token's place in `counts`.
    tokens: Vec<u32>,
    /// With their case folded.
    letters: IndexSet<u32>,
}

impl Text {
    pub fn read(files: &[PathBuf], encoding: Encoding, corpora: &[Source]) -> Result<Text> {
        let mut text = Text::default();
        for file in files {
            let before = text.tokens.len();
            read_text(file, encoding)?.lines().for_each(|line| text.add_line(line));
            if text.tokens.len() == before {
                return Err(Error::new("there is no text in this file").in_file(file));
            }
        }
        Corpus::read(corpora)?.sentences.iter().for_each(|it| text.add_line(&it.text().0));
        text.letters = text.counts.keys().flat_map(|word| folded(word)).collect();
        Ok(text)
    }

    fn add_line(&mut self, line: &str) {
        let tokens = pieces(line.as_bytes(), 0, false).map(|it| &line[it.start..][..it.len]);
        for token in tokens.chain((!line.trim().is_empty()).then_some(BREAK)) {
            let known = self.counts.get_index_of(token);
            let number = known.unwrap_or_else(|| self.counts.insert_full(token.into(), 0).0);
            self.counts[number] = self.counts[number].saturating_add(1);
            self.tokens.push(number as u32);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    /// Whether `word` could be in a text like this, as any could if this is empty.
    pub fn has_letters_of(&self, word: &str) -> bool {
        self.is_empty() || folded(word).all(|letter| self.letters.contains(&letter))
    }

    /// The places of those `words` that occur here, or of all if this is empty.
    pub fn commonest_first(&self, words: &[String]) -> Vec<usize> {
        let count = |&at: &usize| self.counts.get(&words[at]);
        let found = (0..words.len()).filter(|at| self.is_empty() || count(at).is_some());
        let mut found = Vec::from_iter(found);
        found.sort_by_cached_key(|at| Reverse(count(at)));
        found
    }

    /// A vector for each of the commonest words, from its neighbours.
    pub fn contexts(&self, max_words: usize) -> Result<Vectors> {
        let mut ranked = Vec::from_iter(self.counts.iter().enumerate());
        ranked.sort_by_key(|(_, (_, count))| Reverse(**count));
        let (mut context_of, mut totals) = (vec![0; ranked.len()], [0.0f32; CONTEXTS]);
        let (mut row_of, mut words) = (vec![None; ranked.len()], Vec::new());
        for (rank, &(number, (token, &count))) in ranked.iter().enumerate() {
            let class = token.chars().next().map_or(0, |c| class_of(c.into()) as usize);
            context_of[number] = if rank < NEIGHBOURS { rank } else { NEIGHBOURS + class };
            totals[context_of[number]] += count as f32;
            if count >= MIN_COUNT && words.len() < max_words && is_word(token) {
                row_of[number] = Some(words.len());
                words.push(token);
            }
        }
        let mut counts = vec![[[0u32; CONTEXTS]; OFFSETS.len()]; words.len()];
        for (at, &token) in self.tokens.iter().enumerate() {
            let Some(row) = row_of[token as usize] else { continue };
            for (counts, offset) in counts[row].iter_mut().zip(OFFSETS) {
                if let Some(&near) = self.tokens.get(at.wrapping_add_signed(offset)) {
                    counts[context_of[near as usize]] += 1;
                }
            }
        }
        // cell = sqrt(count / sqrt(the context's total)) / distance, so that neither the commonest
        // contexts nor the far ones drown the rest
        let mut vectors = Vectors::new(OFFSETS.len() * CONTEXTS)?;
        for (word, counts) in words.into_iter().zip(counts) {
            let cells = counts.iter().zip(OFFSETS).flat_map(|(counts, offset)| {
                counts.iter().zip(&totals).map(move |(&count, total)| {
                    (count as f32 / total.max(1.0).sqrt()).sqrt() / offset.abs() as f32
                })
            });
            vectors.push(word, &Vec::from_iter(cells))?;
        }
        Ok(vectors)
    }
}

fn folded(word: &str) -> impl Iterator<Item = u32> {
    word.chars().map(|c| fold_case(c.into()))
}
