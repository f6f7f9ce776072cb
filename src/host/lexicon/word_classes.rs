//! Writes the lexicons section: one class for each word of each lexicon that a template reads.

use zerocopy::{FromZeros, IntoBytes};

use super::{Lexicon, Nature, tokens};
use crate::host::freeze::table::{self, Dimensions, Values};
use crate::host::prelude::*;
use crate::lexicon::WordList;
use crate::text::Settings;
use crate::text::word::{Form, Part, Selector, Word};
use crate::wire::Key;

/// A class is one byte, and 0 is for unknown words.
const MAX_CLASSES: usize = 255;
/// A wrong class for a rare word misleads less than a wrong claim that it is in a list.
const CLASS_FINGERPRINT_BITS: usize = 8;
/// The places that a word can have in an entry: alone, first, inside and last.
const PLACES: [char; 4] = ['S', 'B', 'I', 'E'];

/// One lexicon, word by word.
#[derive(Default)]
pub(crate) struct Classified {
    words: Vec<(Key, u8)>,
    /// As in [`WordList::forms`].
    forms: u8,
    nature: Nature,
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
    if let Nature::Classes(_) = lexicon.nature {
        return Ok(classify_level(lexicon, text));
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
    let has_phrases =
        lexicon.nature == Nature::List && votes.values().any(|votes| votes.places > 1);
    let placed = Some(number(has_phrases)).filter(|(_, kinds)| kinds.len() <= MAX_CLASSES);
    let (words, kinds) = placed.unwrap_or_else(|| number(false));
    let names = kinds.into_iter().map(|(class, places)| {
        let class = Some(&*lexicon.classes[class]).filter(|class| !class.is_empty());
        let taken = (0..PLACES.len()).filter(|place| places >> place & 1 != 0);
        let dash = (places != 0).then_some('-');
        String::from_iter(taken.map(|place| PLACES[place]).chain(dash)) + class.unwrap_or(name)
    });
    let forms = if lexicon.cased { WordList::CASED } else { WordList::LOWER };
    Ok(Classified { words, forms, nature: lexicon.nature, names: names.collect() })
}

/// `Apple` and `apple` each keep their class, and one spelling of each word stands in for those
/// that are not listed: the one in lower case, or else the first.
fn classify_level(lexicon: &Lexicon, text: &Settings) -> Classified {
    let mut word = Word::new_zeroed();
    let mut spellings = Vec::from_iter(lexicon.entries.iter().map(|entry| {
        word.load(text, entry.text.as_bytes(), entry.text.len());
        let key = |form| word.key(text.seed, Selector::new(form, Part::Whole));
        (key(Form::Cased), key(Form::Lower), entry.class as u8 + 1)
    }));
    spellings.sort_by_key(|(cased, lower, _)| cased != lower);
    let mut classes = IndexMap::default();
    for (cased, lower, class) in spellings {
        classes.entry(if classes.contains_key(&lower) { cased } else { lower }).or_insert(class);
    }
    Classified {
        words: classes.into_iter().collect(),
        forms: WordList::CASED | WordList::LOWER,
        nature: lexicon.nature,
        names: lexicon.classes.iter().cloned().collect(),
    }
}

/// One unknown word in 2 to the power of `fingerprint_bits` is taken for some known one.
pub(crate) fn to_section(lexicons: &[Classified], fingerprint_bits: usize) -> Vec<u8> {
    let (mut section, mut lists) =
        (vec![0; 1 + lexicons.len() * size_of::<WordList>()], Vec::new());
    let keys = |lexicon: &Classified| Vec::from_iter(lexicon.words.iter().map(|&(key, _)| key));
    for sharing in lexicons.chunk_by(|a, b| a.nature != Nature::List && keys(a) == keys(b)) {
        let (keys, width) = (keys(&sharing[0]), sharing.len());
        let slots = (0..keys.len()).flat_map(|at| sharing.iter().map(move |it| it.words[at].1));
        let slots = Vec::from_iter(slots);
        let entries = Vec::from_iter(keys.into_iter().zip(slots.chunks(width)));
        let bits = match sharing[0].nature {
            Nature::Classes(_) => CLASS_FINGERPRINT_BITS,
            _ => fingerprint_bits,
        };
        let size = Dimensions::new(entries.len(), Values::Inline(width), bits);
        let table = table::write(&mut section, size, &entries);
        lists.extend(sharing.iter().zip(0..).map(|(it, column)| WordList {
            table,
            forms: it.forms,
            column,
        }));
    }
    section[0] = lists.len() as u8;
    section[1..][..size_of_val(&lists[..])].copy_from_slice(lists.as_bytes());
    section
}
