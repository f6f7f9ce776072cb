//! Lists of words and phrases: reading them, and freezing the classes that the CRF reads.

mod source;
pub(crate) mod word_classes;

pub use source::LexiconSource;

use serde::{Deserialize, Serialize};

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
    pub nature: Nature,
}

/// What a lexicon's entries are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Nature {
    /// Words and phrases of some kind, such as towns. It never has them all.
    #[default]
    List,
    /// The tokens of a corpus, with their tags.
    Tags,
    /// Words with their classes at this level, from 0, of those that `nerlet classes` made.
    Classes(usize),
}

impl Lexicon {
    /// One lexicon for each level, if every class is as many numbers, such as `12/85/201`.
    fn levels(&self) -> Option<Vec<Lexicon>> {
        let paths = Vec::from_iter(self.classes.iter().map(|it| Vec::from_iter(it.split('/'))));
        let count = paths.first()?.len();
        let level = |level: usize| {
            let mut lexicon = Lexicon { nature: Nature::Classes(level), ..Lexicon::default() };
            self.entries.iter().for_each(|it| lexicon.add(&it.text, paths[it.class][level]));
            lexicon
        };
        let is_all = self.classes.iter().all(|class| level_count(class) == Some(count));
        is_all.then(|| (0..count).map(level).collect())
    }
}

/// The levels of a word class, such as `12/85/201`, if `class` is one.
fn level_count(class: &str) -> Option<usize> {
    let count = class.split('/').count();
    (count > 1 && class.split('/').all(|part| part.parse::<u8>().is_ok())).then_some(count)
}

/// The name that the recipe gives a lexicon, which for `classes.2` is `classes`.
pub(crate) fn source_name(name: &str) -> &str {
    name.split_once('.').map_or(name, |(source, _)| source)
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
    let lexicons =
        Lexicons::from_iter(lexicons.into_iter().flat_map(
            |(name, lexicon)| match lexicon.levels() {
                Some(levels) => {
                    Vec::from_iter((1..).map(|level| format!("{name}.{level}")).zip(levels))
                }
                None => vec![(name, lexicon)],
            },
        ));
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
