//! A corpus beside another labelling of it, and what can be learned from the two.

use serde::Serialize;

use super::{Counts, Scores, predict_all, type_names};
use crate::Model;
use crate::host::corpus::{Corpus, Scheme, Sentence, Span, number_type};
use crate::host::prelude::*;

/// How label sequences that break their scheme's rules are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// A fragment such as `O I-LOC` is an entity, as in conlleval.
    #[default]
    Lenient,
    /// It is none, in the corpus and in the predictions alike.
    Strict,
}

impl Mode {
    fn spans(self, sentence: &Sentence, scheme: Scheme) -> Vec<Span> {
        let mut spans = sentence.spans();
        spans.retain(|&span| {
            self == Mode::Lenient || scheme.fault(&sentence.labels, span).is_none()
        });
        spans
    }
}

/// The gold and the predicted entities in each sentence of a corpus.
pub struct Comparison<'c> {
    /// The sentences.
    pub corpus: &'c Corpus,
    /// The corpus's types, and then those that were only predicted.
    pub types: Vec<String>,
    /// How the labels were read.
    pub mode: Mode,
    /// Each sentence's gold entities.
    pub gold: Vec<Vec<Span>>,
    /// Each sentence's predicted entities.
    pub found: Vec<Vec<Span>>,
}

/// The scores of some sentences, at both levels.
#[derive(Clone, Debug, PartialEq)]
pub struct Levels {
    /// An entity is right if its start, end and type are.
    pub spans: Scores,
    /// A token in an entity is right if its type is.
    pub tokens: Scores,
    /// The percentage of all tokens whose IOB2 label is right, those outside entities included.
    pub accuracy: f64,
}

/// How a prediction differs from the corpus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// The tokens are right, and the type is not.
    WrongType,
    /// Gold and predicted entities overlap, but start or end apart.
    WrongEdges,
    /// Nothing was predicted.
    Missed,
    /// Nothing is there.
    Spurious,
}

/// A run of tokens that was labelled wrongly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The number of its sentence.
    pub sentence: usize,
    /// Its tokens.
    pub tokens: std::ops::Range<usize>,
    /// What is wrong.
    pub fault: Fault,
}

impl<'c> Comparison<'c> {
    /// A comparison in which nothing has been predicted yet.
    pub(super) fn new(corpus: &'c Corpus, mode: Mode) -> Self {
        let gold = corpus.sentences.iter().map(|sentence| mode.spans(sentence, corpus.scheme));
        let found = vec![Vec::new(); corpus.sentences.len()];
        Self { corpus, types: corpus.types.clone(), mode, gold: gold.collect(), found }
    }

    /// Takes the entities that were found in some sentences, whose kinds number `types`.
    pub(super) fn record(
        &mut self,
        found: impl IntoIterator<Item = (usize, Vec<Span>)>,
        types: &[impl AsRef<str>],
    ) -> Result<()> {
        let kinds = types.iter().map(|name| number_type(&mut self.types, name.as_ref()));
        let kinds = kinds.collect::<Result<Vec<u8>>>()?;
        for (sentence, mut spans) in found {
            spans.iter_mut().for_each(|span| span.kind = kinds[usize::from(span.kind)]);
            self.found[sentence] = spans;
        }
        Ok(())
    }

    /// Compares `corpus` with what `model` finds among its tokens.
    ///
    /// # Errors
    ///
    /// If the model reads more columns than the corpus has.
    pub fn with_model(corpus: &'c Corpus, model: &Model, mode: Mode) -> Result<Self> {
        let (mut comparison, found) = (Self::new(corpus, mode), predict_all(model, corpus)?);
        comparison.record(found.into_iter().enumerate(), &type_names(model))?;
        Ok(comparison)
    }

    /// Compares `corpus` with `other`, which labels the same tokens.
    ///
    /// # Errors
    ///
    /// If the tokens are not the same.
    pub fn with_labels(corpus: &'c Corpus, other: &Corpus, mode: Mode) -> Result<Self> {
        let mut pairs = corpus.sentences.iter().zip(&other.sentences);
        if let Some((ours, theirs)) = pairs.find(|(ours, theirs)| !ours.words().eq(theirs.words()))
        {
            let place = corpus.place(ours);
            return Err(other.problem(theirs, format!("the tokens are not those of {place}")));
        }
        for (longer, shorter) in [(corpus, other), (other, corpus)] {
            if let Some(extra) = longer.sentences.get(shorter.sentences.len()) {
                return Err(longer.problem(extra, "the other labelling ends before this sentence"));
            }
        }
        // Predictions that break the corpus's scheme can look like another one.
        let scheme = if other.scheme.has_prefixes() { corpus.scheme } else { other.scheme };
        let found = other.sentences.iter().map(|sentence| mode.spans(sentence, scheme));
        let mut comparison = Self::new(corpus, mode);
        comparison.record(found.enumerate(), &other.types)?;
        Ok(comparison)
    }

    /// The scores of all sentences.
    pub fn levels(&self) -> Levels {
        self.levels_of(0..self.gold.len())
    }

    /// The scores of some sentences.
    pub fn levels_of(&self, sentences: impl IntoIterator<Item = usize>) -> Levels {
        let mut spans = vec![Counts::default(); self.types.len()];
        let (mut tokens, mut labels) = (spans.clone(), Counts::default());
        for sentence in sentences {
            let (gold, found) = (&self.gold[sentence], &self.found[sentence]);
            gold.iter().for_each(|span| spans[usize::from(span.kind)].gold += 1);
            for span in found {
                spans[usize::from(span.kind)].add_found(gold.binary_search(span).is_ok());
            }
            for [right, guess] in self.token_labels(sentence) {
                labels.add_found(right == guess);
                if let Some((kind, _)) = right {
                    tokens[kind].gold += 1;
                }
                if let Some((kind, _)) = guess {
                    tokens[kind].add_found(right.is_some_and(|(right, _)| right == kind));
                }
            }
        }
        let [spans, tokens] = [spans, tokens].map(|counts| Scores::new(&self.types, counts));
        Levels { spans, tokens, accuracy: labels.measures().precision }
    }

    /// Each token's gold and predicted label: a type, and whether an entity starts there.
    fn token_labels(&self, sentence: usize) -> Vec<[Option<(usize, bool)>; 2]> {
        let mut labels = vec![[None; 2]; self.corpus.sentences[sentence].len()];
        for (side, spans) in [&self.gold, &self.found].into_iter().enumerate() {
            for span in &spans[sentence] {
                for (token, label) in (span.start..).zip(&mut labels[span.start..span.end]) {
                    label[side] = Some((span.kind.into(), token == span.start));
                }
            }
        }
        labels
    }

    /// How many tokens of each gold type, by row, were given each type, by column. The last row
    /// and column are for tokens outside any entity.
    pub fn confusion(&self) -> Vec<Vec<usize>> {
        let outside = self.types.len();
        let mut matrix = vec![vec![0; outside + 1]; outside + 1];
        for labels in (0..self.gold.len()).flat_map(|sentence| self.token_labels(sentence)) {
            let [row, column] = labels.map(|label| label.map_or(outside, |(kind, _)| kind));
            matrix[row][column] += 1;
        }
        matrix
    }

    /// Every mistake, in order. Wrong entities that overlap make one mistake together.
    pub fn mistakes(&self) -> Vec<Mistake> {
        let mut mistakes: Vec<Mistake> = Vec::new();
        for (sentence, (gold, found)) in self.gold.iter().zip(&self.found).enumerate() {
            let sides = [(gold, found, Fault::Missed), (found, gold, Fault::Spurious)];
            let mut wrong = Vec::from_iter(sides.into_iter().flat_map(|(ours, theirs, fault)| {
                let unmatched = ours.iter().filter(|span| theirs.binary_search(span).is_err());
                unmatched.map(move |span| (span.start..span.end, fault))
            }));
            wrong.sort_by_key(|(tokens, _)| tokens.start);
            for (tokens, fault) in wrong {
                match mistakes.last_mut() {
                    Some(last) if last.sentence == sentence && tokens.start < last.tokens.end => {
                        last.fault = if tokens == last.tokens {
                            Fault::WrongType
                        } else {
                            Fault::WrongEdges
                        };
                        last.tokens.end = last.tokens.end.max(tokens.end);
                    }
                    _ => mistakes.push(Mistake { sentence, tokens, fault }),
                }
            }
        }
        mistakes
    }
}
