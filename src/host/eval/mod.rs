//! How well a model, or some predicted labels, match a corpus.

mod agreement;
mod comparison;
mod cross;
mod scores;
mod speller;

pub use agreement::Agreement;
pub use comparison::{Comparison, Fault, Levels, Mistake, Mode};
pub use cross::{Folds, Unit, Validation, cross_validate};
pub use scores::{Counts, Measures, Scores};
#[doc(hidden)]
pub use speller::Speller;

use super::corpus::table::Table;
use super::corpus::{Corpus, Format, Sentence, Source, Span};
use super::prelude::*;
use super::read_text;
use crate::{Model, Options, Tagger};

/// Room for a cache that makes tagging about as fast as it gets.
const CACHE_BYTES: usize = 1 << 20;

/// A workspace that is large enough for `model` to run at full speed.
#[doc(hidden)]
pub fn workspace(model: &Model, options: Options) -> Vec<u8> {
    vec![0; Tagger::workspace_size(model, options) + CACHE_BYTES]
}

/// The names of a model's entity types, by number.
#[doc(hidden)]
pub fn type_names<'m>(model: &Model<'m>) -> Vec<&'m str> {
    (0..model.label_count() as u16).map(|label| model.label(label).unwrap_or("?")).collect()
}

/// The entities that `tagger` finds among `cells`.
fn predict(tagger: &mut Tagger, cells: &[&str], columns: usize) -> Result<Vec<Span>> {
    let entities = tagger.tag_tokens(cells, columns)?;
    Ok(Vec::from_iter(entities.map(|entity| Span {
        start: entity.start as usize,
        end: entity.end as usize,
        kind: entity.label as u8,
    })))
}

/// The entities that `model` finds in each sentence of `corpus`.
fn predict_all(model: &Model, corpus: &Corpus) -> Result<Vec<Vec<Span>>> {
    let mut workspace = workspace(model, Options::default());
    let mut tagger = Tagger::new(model, Options::default(), &mut workspace)?;
    let found = |sentence: &Sentence| {
        predict(&mut tagger, &Vec::from_iter(sentence.cells()), sentence.columns())
            .map_err(|error| error.in_file(corpus.file_of(sentence)))
    };
    corpus.sentences.iter().map(found).collect()
}

/// Scores `model` on `corpus` by exact spans, over the corpus's own tokens.
///
/// # Errors
///
/// If the model reads more columns than the corpus has.
pub fn evaluate(model: &Model, corpus: &Corpus) -> Result<Scores> {
    Ok(Comparison::with_model(corpus, model, Mode::Lenient)?.levels().spans)
}

/// The gold and the predicted labels in a file whose last two columns hold them, as for conlleval.
///
/// # Errors
///
/// If the file cannot be read, or has too few columns.
#[doc(hidden)]
pub fn label_columns(source: &Source) -> Result<[Source; 2]> {
    let width = Table::new(&read_text(&source.path, source.encoding)?).width;
    if width < 3 {
        let cause = "each row needs a token, its gold label and its predicted label";
        return Err(Error::new(cause).in_file(&source.path));
    }
    // `tag --columns` adds its label to whatever columns there were.
    Ok([source.label_column.unwrap_or(width - 2), width - 1].map(|label| Source {
        format: Some(Format::Columns),
        token_column: source.token_column.or(Some(0)),
        label_column: Some(label),
        ..source.clone()
    }))
}
