//! How well a model, or some predicted labels, match a corpus.

mod scores;
mod speller;

pub use scores::{Counts, Measures, Scores};
pub use speller::Speller;

use super::corpus::{Corpus, Sentence, Span};
use super::prelude::*;
use crate::{Model, Options, Tagger};

/// Room for a cache that makes tagging about as fast as it gets.
const CACHE_BYTES: usize = 1 << 20;

/// A workspace that is large enough for `model` to run at full speed.
pub fn workspace(model: &Model, options: Options) -> Vec<u8> {
    vec![0; Tagger::workspace_size(model, options) + CACHE_BYTES]
}

/// The names of a model's entity types, by number.
pub fn type_names<'m>(model: &Model<'m>) -> Vec<&'m str> {
    (0..model.label_count() as u16).map(|label| model.label(label).unwrap_or("?")).collect()
}

/// The entities that `tagger` finds among `cells`.
///
/// # Errors
///
/// If the model reads more than `columns`.
pub fn predict(tagger: &mut Tagger, cells: &[&str], columns: usize) -> Result<Vec<Span>> {
    let entities = tagger.tag_tokens(cells, columns)?;
    Ok(Vec::from_iter(entities.map(|entity| Span {
        start: entity.start as usize,
        end: entity.end as usize,
        kind: entity.label as u8,
    })))
}

/// Scores `model` on `corpus` by exact spans, over the corpus's own tokens.
///
/// # Errors
///
/// If the model reads more columns than the corpus has.
pub fn evaluate(model: &Model, corpus: &Corpus) -> Result<Scores> {
    let mut workspace = workspace(model, Options::default());
    let mut tagger = Tagger::new(model, Options::default(), &mut workspace)?;
    let (types, mut scores) = (type_names(model), Scores::default());
    for sentence in &corpus.sentences {
        let found = predict(&mut tagger, &Vec::from_iter(sentence.cells()), sentence.columns())
            .map_err(|error| error.in_file(corpus.file_of(sentence)))?;
        scores.add((&Sentence::spans(sentence), &corpus.types), (&found, &types));
    }
    Ok(scores)
}

/// Scores a file whose last two columns are the gold and the predicted label, as conlleval does.
///
/// # Errors
///
/// If the file cannot be read or is malformed.
pub fn evaluate_predictions(source: &super::corpus::Source) -> Result<Scores> {
    let width =
        super::corpus::table::Table::new(&super::read_text(&source.path, source.encoding)?).width;
    if width < 3 {
        let cause = "each row needs a token, its gold label and its predicted label";
        return Err(Error::new(cause).in_file(&source.path));
    }
    let column = |label| {
        let (token_column, label_column) = (Some(0), Some(label));
        Corpus::read(&[super::corpus::Source { token_column, label_column, ..source.clone() }])
    };
    let (gold, found, mut scores) = (column(width - 2)?, column(width - 1)?, Scores::default());
    for (right, guessed) in gold.sentences.iter().zip(&found.sentences) {
        scores.add((&right.spans(), &gold.types), (&guessed.spans(), &found.types));
    }
    Ok(scores)
}
