//! The symbols of tokens: which words, phrases and character patterns the rules can tell apart.

use regex_syntax::hir::{Class, ClassBytes, ClassBytesRange, Hir, Repetition};
use zerocopy::{FromZeros, IntoBytes};

use super::RuleSet;
use super::automaton::{self, Compiled};
use super::pattern::{Pattern, Test, Words};
use crate::fsm::section::{MAX_SPAN, Side};
use crate::fsm::symbols::{FIELDS, LOOK, PATTERNS};
use crate::host::freeze::table::{self, Dimensions, Values};
use crate::host::lexicon::Lexicons;
use crate::host::prelude::*;
use crate::lexicon::phrases::{Phrase, Spelling};
use crate::text::word::Word;
use crate::text::{Settings, pieces};
use crate::wire::Key;
use crate::wire::table::Table;

/// The entries that start at a token: for each, the number of its list and its length.
pub(crate) type Starts = Vec<(usize, u8)>;

/// A phrase, or the first words of one.
#[derive(Default)]
struct Prefix {
    /// The same without its last word.
    shorter: Option<usize>,
    ends: Starts,
    goes_on: bool,
}

pub(super) struct Alphabet {
    /// Each list that a rule reads, with its field and the set of its entries' lengths less one.
    pub lists: IndexMap<(Spelling, Words), (usize, u64)>,
    /// For each spelling, what each symbol stands for, and each phrase's value.
    pub symbols: [IndexSet<Starts>; 3],
    phrases: [Vec<(Key, u16)>; 3],
    pub characters: Compiled,
    pub byte_symbols: [u8; 256],
    /// The character patterns that each symbol of their field matches.
    pub matches: IndexSet<Vec<usize>>,
}

impl Alphabet {
    pub fn new(set: &RuleSet, lexicons: &Lexicons, text: &Settings) -> Result<Self> {
        let mut lists = IndexMap::default();
        for pattern in set.rules.iter().flat_map(|rule| &rule.sides) {
            pattern.each_words(&mut |spelling, words| {
                lists.insert((spelling, words.clone()), (0, 0));
            });
        }
        let mut prefixes: [IndexMap<Key, Prefix>; 3] = Default::default();
        for (list, ((spelling, words), (field, lengths))) in lists.iter_mut().enumerate() {
            let (entries, cased) = entries_of(words, lexicons);
            let is_exact = cased && *spelling == Spelling::AnyCase;
            let spelling = if is_exact { Spelling::Exact } else { *spelling };
            *field = spelling as usize;
            for entry in entries {
                *lengths |= 1 << (insert(&mut prefixes[*field], list, entry, spelling, text)? - 1);
            }
        }
        let mut symbols: [IndexSet<Starts>; 3] = Default::default();
        let phrases = [0, 1, 2].map(|field| number(&prefixes[field], &mut symbols[field]));
        if symbols.iter().any(|symbols| symbols.len() > Phrase::GOES_ON.into()) {
            return Err(automaton::too_large());
        }
        let mut matches = IndexSet::from_iter([Vec::new()]);
        let (characters, byte_symbols) = automaton::of_characters(&set.regexes, &mut matches)?;
        Ok(Self { lists, symbols, phrases, characters, byte_symbols, matches })
    }

    pub fn longest_entry(&self) -> u8 {
        self.lists.values().map(|(_, lengths)| 64 - lengths.leading_zeros()).fold(1, u32::max) as u8
    }

    pub fn write_tables(&self, heap: &mut Vec<u8>) -> [Table; 3] {
        self.phrases.each_ref().map(|phrases| {
            let record = |&(key, value): &(Key, u16)| {
                (key, Phrase { key_high: key.high.into(), value: value.into() })
            };
            let records = Vec::from_iter(phrases.iter().map(record));
            let entries = Vec::from_iter(records.iter().map(|(key, it)| (*key, it.as_bytes())));
            let size = Dimensions::new(entries.len(), Values::Inline(size_of::<Phrase>()), 32);
            if entries.is_empty() {
                Table::new_zeroed()
            } else {
                table::write(heap, size, &entries)
            }
        })
    }

    /// How many symbols each field has.
    pub fn widths(&self) -> [usize; FIELDS] {
        let [any_case, exact, stem] = self.symbols.each_ref().map(IndexSet::len);
        [any_case, exact, stem, self.matches.len(), 16]
    }

    /// `pattern` as an expression over the bytes that [`automaton::encode`] spells tokens with, and
    /// the most tokens that it matches.
    pub fn express(&self, pattern: &Pattern, side: Side) -> (Hir, usize) {
        let in_order = |mut parts: Vec<Hir>| {
            if side == Side::Left {
                parts.reverse();
            }
            Hir::concat(parts)
        };
        let any = || self.token(&Test::EDGE.not(), 0);
        match pattern {
            Pattern::Token(test) if side == Side::Capture => {
                (self.token(&test.clone().and(Test::EDGE.not()), 0), 1)
            }
            Pattern::Token(test) => (self.token(test, 0), 1),
            Pattern::Entry(spelling, words, first) => {
                let (_, lengths) = self.lists[&(*spelling, words.clone())];
                let of_length = |len: u8| {
                    let starts = Test::Starts(*spelling, words.clone(), Some(len));
                    let first = self.token(&starts.and(first.clone()), 0);
                    in_order([first].into_iter().chain((1..len).map(|_| any())).collect())
                };
                let all = (1..=MAX_SPAN).filter(|len| lengths >> (len - 1) & 1 != 0).map(of_length);
                (Hir::alternation(all.collect()), 64 - lengths.leading_zeros() as usize)
            }
            Pattern::Sequence(parts) => {
                let (parts, lens): (_, Vec<_>) =
                    parts.iter().map(|p| self.express(p, side)).unzip();
                (in_order(parts), lens.into_iter().fold(0, usize::saturating_add))
            }
            Pattern::Choice(parts) => {
                let (parts, lens): (_, Vec<_>) =
                    parts.iter().map(|p| self.express(p, side)).unzip();
                (Hir::alternation(parts), lens.into_iter().fold(0, usize::max))
            }
            &Pattern::Repeat(ref part, min, max) => {
                let (part, len) = self.express(part, side);
                let repetition = Repetition { min, max, greedy: true, sub: part.into() };
                (
                    Hir::repetition(repetition),
                    max.map_or(usize::MAX, |n| len.saturating_mul(n as usize)),
                )
            }
        }
    }

    /// The tokens that pass `test`, from `field` on. Symbols that leave the same to ask go together.
    fn token(&self, test: &Test, field: usize) -> Hir {
        let Some(&width) = self.widths().get(field).filter(|_| *test != Test::Always(false)) else {
            return if *test == Test::Always(true) { Hir::empty() } else { Hir::fail() };
        };
        let mut groups = IndexMap::<Test, Vec<Vec<u8>>>::default();
        for symbol in 0..width {
            let rest = test.given(&mut |simple| self.answer(simple, field, symbol));
            groups.entry(rest).or_default().push(automaton::encode(symbol, width));
        }
        groups.shift_remove(&Test::Always(false));
        let options = groups
            .iter()
            .map(|(rest, all)| Hir::concat(vec![one_of(all), self.token(rest, field + 1)]));
        Hir::alternation(options.collect())
    }

    /// Whether some symbols, from `field` on, pass `test`.
    pub fn some_token_passes(&self, test: &Test, field: usize) -> bool {
        let Some(&width) = self.widths().get(field).filter(|_| !matches!(test, Test::Always(_)))
        else {
            return *test == Test::Always(true);
        };
        let rests = (0..width).map(|symbol| test.given(&mut |it| self.answer(it, field, symbol)));
        IndexSet::from_iter(rests).iter().any(|rest| self.some_token_passes(rest, field + 1))
    }

    pub fn answer(&self, test: &Test, field: usize, symbol: usize) -> Option<bool> {
        match test {
            Test::Look(set) => (field == LOOK).then(|| set >> symbol & 1 != 0),
            Test::Characters(number) => {
                (field == PATTERNS).then(|| self.matches[symbol].contains(number))
            }
            Test::Starts(spelling, words, wanted) => {
                let (list, _, &(home, _)) = self.lists.get_full(&(*spelling, words.clone()))?;
                let fits = |&(of, len): &(usize, u8)| of == list && wanted.is_none_or(|w| w == len);
                (home == field).then(|| self.symbols[field][symbol].iter().any(fits))
            }
            _ => None,
        }
    }
}

/// Any of some sorted symbols, each spelled with no byte, one or two.
fn one_of(symbols: &[Vec<u8>]) -> Hir {
    let Some(last) = symbols[0].len().checked_sub(1) else { return Hir::empty() };
    let options = symbols.chunk_by(|a, b| a[..last] == b[..last]).map(|run| {
        let bytes = run.iter().map(|symbol| ClassBytesRange::new(symbol[last], symbol[last]));
        let bytes = Hir::class(Class::Bytes(ClassBytes::new(bytes)));
        Hir::concat(vec![Hir::literal(&run[0][..last]), bytes])
    });
    Hir::alternation(options.collect())
}

/// The entries of `words`, and whether capitals tell them apart.
fn entries_of<'a>(words: &'a Words, lexicons: &'a Lexicons) -> (Vec<&'a str>, bool) {
    match words {
        Words::Literals(all) => (all.iter().map(String::as_str).collect(), false),
        Words::Lexicon(name, class) => {
            let lexicon = &lexicons[name];
            let class = class.as_ref().and_then(|class| lexicon.classes.get_index_of(class));
            let entries = lexicon.entries.iter().filter(|e| class.is_none_or(|c| c == e.class));
            (entries.map(|entry| &*entry.text).collect(), lexicon.cased)
        }
    }
}

/// Adds `entry` and all that it starts with, and says how many tokens it has.
fn insert(
    prefixes: &mut IndexMap<Key, Prefix>,
    list: usize,
    entry: &str,
    spelling: Spelling,
    text: &Settings,
) -> Result<u8> {
    let (mut word, mut last, mut len) = (Word::new_zeroed(), None::<(usize, Key)>, 0);
    for piece in pieces(entry.as_bytes(), 0, text.elision()).take(usize::from(MAX_SPAN) + 1) {
        word.load(text, &entry.as_bytes()[piece.start..], piece.len);
        let mut key = spelling.key(text.seed, &word);
        if let Some((shorter, before)) = last {
            (prefixes[shorter].goes_on, key) = (true, before.then(key));
        }
        let (place, shorter) = (prefixes.entry(key), last.map(|(shorter, _)| shorter));
        (last, len) = (Some((place.index(), key)), len + 1);
        place.or_insert(Prefix { shorter, ..Prefix::default() });
    }
    let Some((at, _)) = last.filter(|_| len <= MAX_SPAN) else {
        let start = String::from_iter(entry.chars().take(60));
        return Err(Error::new(format!("an entry has 1 to {MAX_SPAN} tokens, unlike {start:?}")));
    };
    if !prefixes[at].ends.contains(&(list, len)) {
        prefixes[at].ends.push((list, len));
    }
    Ok(len)
}

/// Gives each prefix the symbol of all entries that it starts with.
fn number(prefixes: &IndexMap<Key, Prefix>, symbols: &mut IndexSet<Starts>) -> Vec<(Key, u16)> {
    let mut numbers = Vec::new();
    symbols.insert(Vec::new());
    Vec::from_iter(prefixes.iter().map(|(&key, prefix)| {
        let inherited = &symbols[prefix.shorter.map_or(0, |shorter| numbers[shorter])];
        let (symbol, _) = symbols.insert_full([&inherited[..], &prefix.ends].concat());
        numbers.push(symbol);
        (key, symbol as u16 | if prefix.goes_on { Phrase::GOES_ON } else { 0 })
    }))
}
