//! Finds rules that no text can match.

use zerocopy::FromZeros;

use super::alphabet::Alphabet;
use super::pattern::{Pattern, Test};
use crate::fsm::automaton::Automaton;
use crate::fsm::section::Side;
use crate::fsm::symbols::{Look, PATTERNS};
use crate::host::prelude::*;
use crate::text::word::{Form, Word};
use crate::text::{Settings, class_of, pieces};

/// After this many steps the search for tokens gives up, and every character pattern passes.
const MAX_STEPS: usize = 2_000_000;
/// The characters after this are classed as some before it are.
const LAST_DISTINCT: char = '\u{200ff}';

/// The fewest tokens in a match that stays inside the sentence, and in one that reaches its edge.
type Shortest = [Option<usize>; 2];

pub(super) struct Feasibility<'a> {
    alphabet: &'a Alphabet,
    /// For each symbol of the character patterns, the set of looks that a token with it can have.
    looks: Vec<u16>,
}

impl<'a> Feasibility<'a> {
    pub fn new(alphabet: &'a Alphabet, text: &Settings) -> Self {
        let splits = !text.keep_tokens() && !alphabet.characters.is_empty();
        let found = splits.then(|| looks_of_tokens(alphabet, text)).flatten();
        let mut looks = found.unwrap_or_else(|| vec![!0b11; alphabet.matches.len()]);
        looks[0] = u16::MAX;
        Self { alphabet, looks }
    }

    /// Refuses the character pattern with this number, if it matches no token.
    pub fn check_regex(&self, number: usize, regex: &str) -> Result<(), String> {
        self.can_pass(&Test::Characters(number)).then_some(()).ok_or_else(|| {
            format!(
                "/{regex}/ matches no single token; `nerlet explain` shows how text is split, \
                 and `glued` joins the pieces"
            )
        })
    }

    /// Refuses `pattern` if it has no match of at most `span` tokens.
    pub fn check(&self, pattern: &Pattern, side: Side, span: u8) -> Result<(), String> {
        let [inside, at_edge] = self.shortest(pattern, side);
        let len = if side == Side::Capture { inside } else { least(inside, at_edge) };
        match len {
            Some(0) if side == Side::Capture && self.alphabet.express(pattern, side).1 == 0 => {
                Err("it captures no token".into())
            }
            Some(len) if len > span.into() => {
                Err(format!("it needs {len} tokens, and the span is {span}; say `span {len}`"))
            }
            Some(_) => Ok(()),
            None => Err("no text can match it".into()),
        }
    }

    fn shortest(&self, pattern: &Pattern, side: Side) -> Shortest {
        const EMPTY: Shortest = [Some(0), None];
        match pattern {
            Pattern::Token(test) => [Test::EDGE.not(), Test::EDGE]
                .map(|place| self.can_pass(&test.clone().and(place)).then_some(1)),
            Pattern::Entry(spelling, words, first) => {
                let (_, lengths) = self.alphabet.lists[&(*spelling, words.clone())];
                let starts = Test::Starts(*spelling, words.clone(), None).and(Test::EDGE.not());
                let fits = self.can_pass(&starts.and(first.clone()));
                [fits.then_some(1 + lengths.trailing_zeros() as usize), None]
            }
            Pattern::Sequence(parts) => {
                let each = parts.iter().map(|part| self.shortest(part, side));
                if side == Side::Left {
                    each.rev().fold(EMPTY, then)
                } else {
                    each.fold(EMPTY, then)
                }
            }
            Pattern::Choice(parts) => {
                let each = parts.iter().map(|part| self.shortest(part, side));
                each.fold([None; 2], |a, b| [least(a[0], b[0]), least(a[1], b[1])])
            }
            Pattern::Repeat(part, count, _) => {
                std::iter::repeat_n(self.shortest(part, side), *count as usize).fold(EMPTY, then)
            }
        }
    }

    fn can_pass(&self, test: &Test) -> bool {
        self.looks.iter().enumerate().any(|(symbol, &looks)| {
            let rest = test.given(&mut |simple| self.alphabet.answer(simple, PATTERNS, symbol));
            self.alphabet.some_token_passes(&rest.and(Test::Look(looks)), 0)
        })
    }
}

fn least(a: Option<usize>, b: Option<usize>) -> Option<usize> {
    a.into_iter().chain(b).min()
}

/// One match after another. Nothing lies beyond the edge.
fn then(first: Shortest, second: Shortest) -> Shortest {
    let sum = |a: Option<usize>, b: Option<usize>| Some(a?.saturating_add(b?));
    let ended = first[1].filter(|_| second[0] == Some(0));
    [sum(first[0], second[0]), least(sum(first[0], second[1]), ended)]
}

/// Spells out tokens a character at a time, keeping one of all those that the automaton and the
/// tokenizer cannot tell apart.
fn looks_of_tokens(alphabet: &Alphabet, text: &Settings) -> Option<Vec<u16>> {
    let (automaton, letters) = (Automaton(&alphabet.characters), distinct_letters(alphabet, text));
    let is_token = |token: &str| {
        let first = pieces(token.as_bytes(), 0, text.elision()).next();
        first.is_some_and(|piece| piece.len == token.len())
    };
    let (mut looks, mut prefixes) = (vec![0; alphabet.matches.len()], IndexMap::default());
    prefixes.insert((Automaton::START, None), String::new());
    let mut done = 0;
    while let Some((&(from, _), prefix)) = prefixes.get_index(done) {
        let prefix = prefix.clone();
        done += 1;
        (done * letters.len() < MAX_STEPS).then_some(())?;
        for (&letter, symbols) in &letters {
            let state =
                symbols.iter().fold(from, |state, &symbol| automaton.step(state, &[symbol]));
            if state == Automaton::DEAD {
                continue;
            }
            let token = format!("{prefix}{letter}");
            let (look, is_whole) = (Look::of(token.as_bytes()) as u16, is_token(&token));
            looks[automaton.outcome(state)] |= (u16::from(is_whole) * 0b11) << (2 * look);
            // The separator in `12:30` is only part of the token once a digit follows.
            if is_whole || is_token(&format!("{token}0")) {
                let ending = (look, class_of(letter.into()) as u8, is_whole);
                prefixes.entry((state, Some(ending))).or_insert(token);
            }
        }
    }
    Some(looks)
}

/// One of each kind of character that can be in a token once it is folded, and its bytes' symbols.
fn distinct_letters(alphabet: &Alphabet, text: &Settings) -> IndexMap<char, Vec<u16>> {
    let (mut kinds, mut word) = (IndexMap::default(), Word::new_zeroed());
    let mut last = None;
    for letter in '\0'..=LAST_DISTINCT {
        let (class, room) = (class_of(letter.into()), &mut [0; 4]);
        let bytes = letter.encode_utf8(room).as_bytes();
        let symbols: [_; 4] =
            std::array::from_fn(|at| Some(alphabet.byte_symbols[usize::from(*bytes.get(at)?)]));
        // Which marks join digits is for the tokenizer to know.
        let kind =
            (class as u8, symbols, (letter < '\u{700}' && !class.is_letter()).then_some(letter));
        if last != Some(kind) && !class.is_gap() {
            word.load(text, bytes, bytes.len());
            if word.form(Form::Cased) == bytes {
                kinds.entry(*last.insert(kind)).or_insert(letter);
            }
        }
    }
    let each = kinds.into_iter();
    each.map(|((_, symbols, _), it)| (it, symbols.into_iter().flatten().map(u16::from).collect()))
        .collect()
}
