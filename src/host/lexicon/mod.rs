//! Lists of words and phrases: reading them, and freezing the classes that the CRF reads.

mod source;
pub(crate) mod word_classes;

pub use source::LexiconSource;

use super::prelude::*;
use crate::text::{Settings, pieces};

/// The most lexicons in a recipe.
const MAX_LEXICONS: usize = 255;

pub(crate) struct Entry {
    pub text: Box<str>,
    /// Its number in [`Lexicon::classes`].
    pub class: usize,
}

/// The entries of all sources that share a name.
#[derive(Default)]
pub(crate) struct Lexicon {
    pub entries: Vec<Entry>,
    /// An entry with no class has the empty one.
    pub classes: IndexSet<String>,
    pub cased: bool,
    /// Its entries are a corpus's tokens, and no phrases.
    pub from_corpus: bool,
}

/// Lexicons by name, in the order in which they were first named.
pub(crate) type Lexicons = IndexMap<String, Lexicon>;

pub(crate) fn read_all(sources: &[LexiconSource]) -> Result<Lexicons> {
    let mut lexicons = Lexicons::default();
    for source in sources {
        let name = &source.name;
        if !name.starts_with(char::is_alphabetic) || !name.chars().all(is_in_name) {
            return Err(Error::new(format!(
                "`{name}` cannot name a lexicon: that takes a letter, then letters, digits, - or _"
            )));
        }
        let lexicon = lexicons.entry(name.clone()).or_default();
        lexicon.cased |= source.cased;
        source.read_into(lexicon)?;
    }
    if lexicons.len() > MAX_LEXICONS {
        return Err(Error::new(format!("more than {MAX_LEXICONS} lexicons")));
    }
    match lexicons.iter().find(|(_, lexicon)| lexicon.entries.is_empty()) {
        Some((name, _)) => Err(Error::new(format!("the lexicon `{name}` has no entry"))),
        None => Ok(lexicons),
    }
}

pub(crate) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

/// The tokens that a model sees in `entry`.
pub(crate) fn tokens<'e>(entry: &'e str, text: &Settings) -> Vec<&'e str> {
    if text.keep_tokens() {
        return entry.split_whitespace().collect();
    }
    pieces(entry.as_bytes(), 0, text.elision()).map(|p| &entry[p.start..][..p.len]).collect()
}
