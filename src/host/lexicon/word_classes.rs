//! Writes the lexicons section: one class for each word of each lexicon that a template reads.

use zerocopy::{FromZeros, IntoBytes};

use super::{Lexicon, tokens};
use crate::host::freeze::table::{self, Dimensions, Values};
use crate::host::prelude::*;
use crate::lexicon::WordList;
use crate::text::Settings;
use crate::text::word::{Form, Part, Selector, Word};
use crate::wire::Key;

/// A class is one byte, and 0 is for unknown words.
const MAX_CLASSES: usize = 255;
/// The places that a word can have in an entry: alone, first, inside and last.
const PLACES: [char; 4] = ['S', 'B', 'I', 'E'];

/// One lexicon, word by word.
#[derive(Default)]
pub(crate) struct Classified {
    words: Vec<(Key, u8)>,
    cased: bool,
    /// Of the classes from 1 on.
    pub names: Vec<String>,
}

/// What the entries say of one word.
#[derive(Default)]
struct Votes {
    /// The set of its [`PLACES`].
    places: u8,
    /// For each class, how often the word is a whole entry, and how often part of one.
    classes: Vec<(usize, [u32; 2])>,
}

impl Votes {
    fn add(&mut self, class: usize, place: usize) {
        let at = self.classes.iter().position(|&(known, _)| known == class).unwrap_or_else(|| {
            self.classes.push((class, [0; 2]));
            self.classes.len() - 1
        });
        self.classes[at].1[usize::from(place > 0)] += 1;
        self.places |= 1 << place;
    }

    /// The commonest class, and of equals the first.
    fn class(&self) -> usize {
        self.classes.iter().rev().max_by_key(|(_, counts)| counts).map_or(0, |&(class, _)| class)
    }
}

/// Gives each word its commonest class. In a list of phrases the class also tells which places
/// the word takes in them, if a byte has room for that.
pub(crate) fn classify(name: &str, lexicon: &Lexicon, text: &Settings) -> Result<Classified> {
    if lexicon.classes.len() > MAX_CLASSES {
        return Err(Error::new(format!(
            "the lexicon `{name}` has {} classes, and a template can read {MAX_CLASSES}; \
             is the class in the right column?",
            lexicon.classes.len()
        )));
    }
    let form = if lexicon.cased { Form::Cased } else { Form::Lower };
    let (mut votes, mut word) = (IndexMap::<Key, Votes>::default(), Word::new_zeroed());
    for entry in &lexicon.entries {
        let tokens = tokens(&entry.text, text);
        for (at, token) in tokens.iter().enumerate() {
            let place = match (at == 0, at + 1 == tokens.len()) {
                (true, true) => 0,
                (true, false) => 1,
                (false, last) => 2 + usize::from(last),
            };
            word.load(text, token.as_bytes(), token.len());
            let key = word.key(text.seed, Selector::new(form, Part::Whole));
            votes.entry(key).or_default().add(entry.class, place);
        }
    }
    let number = |with_places: bool| {
        let mut kinds = IndexSet::default();
        let words = Vec::from_iter(votes.iter().map(|(&key, votes)| {
            let places = if with_places { votes.places } else { 0 };
            (key, (kinds.insert_full((votes.class(), places)).0 + 1) as u8)
        }));
        (words, kinds)
    };
    let has_phrases = !lexicon.from_corpus && votes.values().any(|votes| votes.places > 1);
    let placed = Some(number(has_phrases)).filter(|(_, kinds)| kinds.len() <= MAX_CLASSES);
    let (words, kinds) = placed.unwrap_or_else(|| number(false));
    let names = kinds.into_iter().map(|(class, places)| {
        let class = Some(&*lexicon.classes[class]).filter(|class| !class.is_empty());
        let taken = (0..PLACES.len()).filter(|place| places >> place & 1 != 0);
        let dash = (places != 0).then_some('-');
        String::from_iter(taken.map(|place| PLACES[place]).chain(dash)) + class.unwrap_or(name)
    });
    Ok(Classified { words, cased: lexicon.cased, names: names.collect() })
}

/// One unknown word in 2 to the power of `fingerprint_bits` is taken for some known one.
pub(crate) fn to_section(lexicons: &[Classified], fingerprint_bits: usize) -> Vec<u8> {
    let mut section = vec![0; 1 + lexicons.len() * size_of::<WordList>()];
    let lists = Vec::from_iter(lexicons.iter().map(|Classified { words, cased, .. }| {
        let entries = Vec::from_iter(words.iter().map(|(key, class)| (*key, class.as_bytes())));
        let size = Dimensions::new(words.len(), Values::Inline(1), fingerprint_bits);
        WordList { table: table::write(&mut section, size, &entries), cased: (*cased).into() }
    }));
    section[0] = lists.len() as u8;
    section[1..][..size_of_val(&lists[..])].copy_from_slice(lists.as_bytes());
    section
}
