//! Word classes: words that are used alike, found from unlabelled text or from word vectors.
//!
//! Each word's vector is scaled to length 1 and projected on the few directions in which the
//! language's words differ most. Those points are then clustered, once for each level.

mod cluster;
mod matrix;
mod text;
mod transformer;
mod word2vec;

use std::fmt::Write;
use std::path::PathBuf;

use rayon::prelude::*;

use self::matrix::Matrix;
use self::text::Text;
use super::Encoding;
use super::corpus::Source;
use super::lanes::Lanes;
use super::prelude::*;
use crate::text::{class_of, pieces};

/// The most words that place the classes. The others only join them.
const MAX_GUIDES: usize = 25_000;
/// The most levels.
const MAX_LEVELS: usize = 16;
/// The most numbers in a word's vector.
const MAX_DIMENSIONS: usize = 8192;

/// What to make word classes from, and how many.
#[derive(Clone, Debug)]
pub struct Clustering {
    /// Files of plain text. With `vectors`, they only show which words matter.
    pub texts: Vec<PathBuf>,
    /// How those are to be read.
    pub encoding: Encoding,
    /// Corpora whose words are read as more text.
    pub corpora: Vec<Source>,
    /// A text file as word2vec, fastText and GloVe write, or the folder of a Hugging Face model.
    pub vectors: Option<PathBuf>,
    /// How many classes each level has.
    pub levels: Vec<u8>,
    /// The most words to keep.
    pub max_words: usize,
    /// Seeds the clustering.
    pub seed: u32,
}

/// Words, the commonest first, and a row of length 1 for each.
struct Vectors {
    words: Vec<String>,
    rows: Matrix,
}

impl Vectors {
    fn new(dimensions: usize) -> Result<Self> {
        if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
            let cause = format!("a vector needs 1 to {MAX_DIMENSIONS} numbers, not {dimensions}");
            return Err(Error::new(cause));
        }
        Ok(Self { words: Vec::new(), rows: Matrix::zeros(0, dimensions) })
    }

    fn push(&mut self, word: &str, numbers: &[f32]) -> Result<()> {
        if !numbers.iter().all(|number| number.abs() < 1e15) {
            return Err(Error::new(format!("the vector of `{word}` has a number out of range")));
        }
        self.words.push(word.into());
        matrix::normalise(self.rows.push(numbers));
        Ok(())
    }
}

impl Clustering {
    /// A lexicon, with lines such as `Bari<TAB>12/85/201`. The same inputs give the same text on
    /// any machine.
    ///
    /// # Errors
    ///
    /// If an input cannot be read or is malformed, or has too few words for that many classes.
    pub fn run(&self) -> Result<String> {
        if !(2..=MAX_LEVELS).contains(&self.levels.len()) || self.levels.iter().any(|&n| n < 2) {
            let cause = format!("there must be 2 to {MAX_LEVELS} levels, of 2 to 255 classes each");
            return Err(Error::new(cause));
        }
        let text = Text::read(&self.texts, self.encoding, &self.corpora)?;
        let wanted = |word: &str| is_word(word) && text.has_letters_of(word);
        let vectors = match &self.vectors {
            Some(folder) if folder.is_dir() => transformer::read(folder, wanted)?,
            Some(file) => {
                word2vec::read(file, self.encoding, wanted).map_err(|error| error.in_file(file))?
            }
            None => text.contexts(self.max_words)?,
        };
        let mut guides = text.commonest_first(&vectors.words);
        guides.truncate(MAX_GUIDES);
        let (found, needed) = (guides.len(), self.levels.iter().copied().max().unwrap_or(0));
        if found < needed.into() {
            let cause = format!(
                "{needed} classes need as many known words, and there are {found}; give more text or lower --levels"
            );
            return Err(Error::new(cause));
        }
        let kept = self.most_useful(&vectors, &guides, text.is_empty());
        let project = cluster::projection(vectors.rows.select(&guides), self.seed);
        let [guides, points] = [&guides, &kept].map(|rows| project(&vectors.rows, rows));
        let levels = self.levels.par_iter().enumerate().map(|(level, &count)| {
            let seed = u64::from(self.seed) << 8 | level as u64;
            cluster::nearest(&points, &cluster::centres(&guides, count.into(), seed))
        });
        let levels: Vec<_> = levels.collect();
        let mut lexicon = String::new();
        for (at, &row) in kept.iter().enumerate() {
            let classes = Vec::from_iter(levels.iter().map(|level| level[at].to_string()));
            writeln!(lexicon, "{}\t{}", vectors.words[row], classes.join("/"))
                .map_err(Error::new)?;
        }
        Ok(lexicon)
    }

    /// The rows to keep, in order: the `guides`, and the words most like them, which from a
    /// multilingual model are those of their language. With no text, the commonest are kept.
    fn most_useful(&self, vectors: &Vectors, guides: &[usize], no_text: bool) -> Vec<usize> {
        let mut rows = Vec::from_iter(0..vectors.words.len());
        if !no_text && self.vectors.is_some() {
            let [ours, all] = [guides, &rows].map(|rows| vectors.rows.mean(rows));
            let towards = Vec::from_iter(ours.iter().zip(all).map(|(&ours, all)| ours - all));
            let likeness = |row: &[Lanes]| matrix::dot(row, &towards);
            let mut scores = Vec::from_iter(vectors.rows.iter().map(likeness));
            guides.iter().for_each(|&row| scores[row] = f32::INFINITY);
            rows.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        }
        rows.truncate(self.max_words);
        rows.sort_unstable();
        rows
    }
}

/// Whether `text` is one token, and has letters. A lexicon is never asked for anything longer.
fn is_word(text: &str) -> bool {
    text.chars().any(|c| class_of(c.into()).is_letter())
        && pieces(text.as_bytes(), 0, true).next().is_some_and(|piece| piece.len == text.len())
}
