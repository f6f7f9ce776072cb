//! What a rule says about tokens.

use crate::host::prelude::*;
use crate::lexicon::phrases::Spelling;

/// Some words and phrases.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Words {
    Literals(Vec<String>),
    /// A lexicon, or one class of it.
    Lexicon(String, Option<String>),
}

/// A question about one token.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Test {
    Always(bool),
    /// Its symbol in the field of looks is in this set.
    Look(u16),
    /// It matches the character pattern with this number.
    Characters(usize),
    /// One of these entries starts at it, which has any length or so many tokens.
    Starts(Spelling, Words, Option<u8>),
    Not(Box<Test>),
    Both(Box<[Test; 2]>),
}

impl Test {
    pub const EDGE: Test = Test::Look(0b11);

    pub fn not(self) -> Test {
        match self {
            Test::Always(truth) => Test::Always(!truth),
            Test::Not(test) => *test,
            test => Test::Not(test.into()),
        }
    }

    pub fn and(self, other: Test) -> Test {
        match (self, other) {
            (Test::Always(false), _) | (_, Test::Always(false)) => Test::Always(false),
            (Test::Always(true), test) | (test, Test::Always(true)) => test,
            (first, second) => Test::Both([first, second].into()),
        }
    }

    /// What is left to ask once `known` has answered all that it can.
    pub fn given(&self, known: &mut dyn FnMut(&Test) -> Option<bool>) -> Test {
        match self {
            Test::Not(test) => test.given(known).not(),
            Test::Both(tests) => tests[0].given(known).and(tests[1].given(known)),
            simple => known(simple).map_or_else(|| simple.clone(), Test::Always),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Pattern {
    Token(Test),
    /// A whole entry, whose first token passes the test.
    Entry(Spelling, Words, Test),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Repeat(Box<Pattern>, u32, Option<u32>),
}

impl Pattern {
    pub const EMPTY: Pattern = Pattern::Sequence(Vec::new());

    pub fn entry(words: Words) -> Pattern {
        Pattern::Entry(Spelling::AnyCase, words, Test::Always(true))
    }

    /// Literals side by side become one list, so that the tables need not tell them apart.
    pub fn choice(options: Vec<Pattern>) -> Pattern {
        let mut merged = Vec::new();
        for option in options {
            match (merged.last_mut(), option) {
                (
                    Some(Pattern::Entry(spelling, Words::Literals(all), Test::Always(true))),
                    Pattern::Entry(same, Words::Literals(more), Test::Always(true)),
                ) if *spelling == same => all.extend(more),
                (_, option) => merged.push(option),
            }
        }
        if merged.len() == 1 { merged.remove(0) } else { Pattern::Choice(merged) }
    }

    /// Whether this matches from a token on, if that token's symbols alone can tell.
    pub fn as_test(&self) -> Option<Test> {
        match self {
            Pattern::Token(test) => Some(test.clone()),
            Pattern::Entry(spelling, words, first) => {
                Some(Test::Starts(*spelling, words.clone(), None).and(first.clone()))
            }
            Pattern::Choice(options) => {
                let mut none = options.iter().map(|option| option.as_test().map(Test::not));
                Some(none.try_fold(Test::Always(true), |all, test| Some(all.and(test?)))?.not())
            }
            _ => None,
        }
    }

    /// Makes the first token pass `test` too, if it is clear which that is.
    pub fn guard(&mut self, test: &Test) -> Option<()> {
        match self {
            Pattern::Token(first) | Pattern::Entry(_, _, first) => {
                *first = first.clone().and(test.clone());
                Some(())
            }
            Pattern::Sequence(parts) => parts.first_mut()?.guard(test),
            Pattern::Choice(options) => options.iter_mut().try_for_each(|o| o.guard(test)),
            Pattern::Repeat(..) => None,
        }
    }

    /// Calls `visit` with every list of words in this pattern.
    pub fn each_words(&self, visit: &mut dyn FnMut(Spelling, &Words)) {
        self.each_question(&mut |test| {
            if let Test::Starts(spelling, words, _) = test {
                visit(*spelling, words);
            }
        });
    }

    /// Calls `visit` with every test in this pattern that is not made of others.
    pub fn each_question(&self, visit: &mut dyn FnMut(&Test)) {
        match self {
            Pattern::Token(test) => drop(test.given(&mut |simple| {
                visit(simple);
                None
            })),
            Pattern::Entry(spelling, words, first) => {
                visit(&Test::Starts(*spelling, words.clone(), None));
                Pattern::Token(first.clone()).each_question(visit);
            }
            Pattern::Sequence(parts) | Pattern::Choice(parts) => {
                parts.iter().for_each(|part| part.each_question(visit))
            }
            Pattern::Repeat(part, ..) => part.each_question(visit),
        }
    }
}
