//! The tables against a naive matcher, through the whole tagger.

use std::collections::BTreeSet;
use std::path::Path;

use super::pattern::{Pattern, Test, Words};
use super::{RuleSet, parser};
use crate::fsm::Action;
use crate::host::prelude::*;
use crate::host::{Recipe, knowledge::Knowledge};
use crate::{Model, Options, Tagger};

const WORDS: [&str; 6] = ["a", "A", "bb", "Bb", "7", ","];
const SPAN: usize = 4;

fn passes(test: &Test, words: &[&str], at: Option<usize>) -> bool {
    let word = at.and_then(|at| words.get(at));
    match test {
        Test::Always(truth) => *truth,
        Test::Look(set) => {
            let looks =
                word.map(|word| [3, 1, 3, 1, 5, 7][WORDS.iter().position(|w| w == word).unwrap()]);
            set >> (2 * looks.unwrap_or(0)) & 1 != 0
        }
        Test::Characters(_) => word.is_some_and(|word| word.ends_with('b')),
        Test::Starts(_, list, _) => at.is_some_and(|at| !entry_ends(list, words, at).is_empty()),
        Test::Not(test) => !passes(test, words, at),
        Test::Both(tests) => tests.iter().all(|test| passes(test, words, at)),
    }
}

fn entry_ends(list: &Words, words: &[&str], at: usize) -> BTreeSet<usize> {
    let Words::Literals(entries) = list else { unreachable!() };
    let is_entry = |&end: &usize| entries.contains(&words[at..end].join(" ").to_lowercase());
    (at + 1..=words.len()).filter(is_entry).collect()
}

/// Where `pattern` can end, if it starts at `at`. An empty word is a sentence's edge.
fn ends(pattern: &Pattern, words: &[&str], at: usize) -> BTreeSet<usize> {
    let after = |starts: &BTreeSet<usize>, part| {
        starts.iter().flat_map(|&at| ends(part, words, at)).collect()
    };
    let real = |at: usize| Some(at).filter(|&at| !words[at].is_empty());
    match pattern {
        Pattern::Token(test) if at < words.len() && passes(test, words, real(at)) => {
            [at + 1].into()
        }
        Pattern::Entry(_, list, first) if at < words.len() && passes(first, words, real(at)) => {
            entry_ends(list, words, at)
        }
        Pattern::Token(_) | Pattern::Entry(..) => BTreeSet::new(),
        Pattern::Sequence(parts) => {
            parts.iter().fold([at].into(), |starts, part| after(&starts, part))
        }
        Pattern::Choice(options) => options.iter().flat_map(|o| ends(o, words, at)).collect(),
        Pattern::Repeat(part, least, most) => {
            let rounds =
                std::iter::successors(Some([at].into()), |starts| Some(after(starts, part)));
            rounds
                .take(most.map_or(SPAN + 2, |most| most as usize + 1))
                .skip(*least as usize)
                .flatten()
                .collect()
        }
    }
}

/// Each entity's first token, its end and its rule.
fn naive(set: &RuleSet, sentence: &[&str]) -> Vec<(u64, u64, u8)> {
    let words = [&[""], sentence, &[""]].concat();
    let matches = |[left, capture, right]: &[Pattern; 3], start: usize, end: usize| {
        ends(capture, &words, start).contains(&end)
            && (start.saturating_sub(SPAN)..=start)
                .any(|from| ends(left, &words, from).contains(&start))
            && ends(right, &words, end).iter().any(|&last| last <= end + SPAN)
    };
    let (mut found, mut start) = (Vec::new(), 1);
    while start <= sentence.len() {
        let best = (start + 1..=(start + SPAN).min(sentence.len() + 1)).rev().find_map(|end| {
            let hits = Vec::from_iter(
                (0..).zip(&set.rules).filter(|(_, r)| matches(&r.sides, start, end)),
            );
            let rejected = hits.iter().any(|(_, rule)| rule.action == Action::Filter);
            hits.first().filter(|_| !rejected).map(|&(rule, _)| (end, rule))
        });
        found.extend(best.map(|(end, rule)| (start as u64 - 1, end as u64 - 1, rule)));
        start = best.map_or(start + 1, |(end, _)| end);
    }
    found
}

fn random_pattern(random: &mut fastrand::Rng, depth: usize) -> String {
    let simple = [
        "\"a\"",
        "\"bb a\"",
        "(\"a a\"|\"a a 7\")",
        "upper",
        "!lower",
        "/.*b/",
        "any",
        "!\"a a\"",
        "\"bb\" & lower",
    ];
    match random.usize(..if depth == 0 { 1 } else { 5 }) {
        1 => format!("{} {}", random_pattern(random, depth - 1), random_pattern(random, depth - 1)),
        2 => {
            format!("({}|{})", random_pattern(random, depth - 1), random_pattern(random, depth - 1))
        }
        3 => format!(
            "({}){}",
            random_pattern(random, depth - 1),
            ["?", "*", "+", "{2}"][random.usize(..4)]
        ),
        _ => simple[random.usize(..simple.len())].into(),
    }
}

#[test]
fn the_tables_agree_with_a_naive_matcher_however_the_text_is_cut() {
    let mut entities = 0;
    for seed in 0..150 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let source = String::from_iter(["entity a X", "entity b Y", "filter c"].map(|head| {
            let context = |random: &mut fastrand::Rng| {
                if random.bool() { random_pattern(random, 2) } else { String::new() }
            };
            format!(
                "{head}: {} [{}] {}\n",
                context(random),
                random_pattern(random, 2),
                context(random)
            )
        }));
        let parsed = || {
            let mut set = RuleSet { span: SPAN as u8, ..RuleSet::default() };
            parser::parse(&mut set, Path::new(""), &source).map(|()| set).unwrap()
        };
        let recipe = Recipe::default();
        let bytes = match Knowledge::with_rules(&recipe, parsed()).unwrap().into_model(&recipe) {
            Err(error) if error.cause().contains("the span is") => continue,
            built => built.unwrap(),
        };
        let model = Model::open(&bytes).unwrap();
        let mut workspace = vec![0xff; Tagger::workspace_size(&model, Options::default())];
        let mut tagger = Tagger::new(&model, Options::default(), &mut workspace).unwrap();
        for len in [1, 7, 60] {
            let words = Vec::from_iter((0..len).map(|_| WORDS[random.usize(..WORDS.len())]));
            let expected = naive(&parsed(), &words);
            let found =
                tagger.tag_tokens(&words, 1).unwrap().map(|e| (e.start, e.end, e.rule.unwrap()));
            assert_eq!(Vec::from_iter(found), expected, "{source}{words:?}");
            // Each word takes three bytes.
            let (text, mut found) =
                (String::from_iter(words.iter().map(|w| format!("{w:3}"))), Vec::new());
            for chunk in text.as_bytes().chunks(random.usize(1..40)) {
                found.extend(tagger.feed(chunk).unwrap());
            }
            found.extend(tagger.finish().unwrap());
            let found = found.iter().map(|e| (e.start / 3, e.end.div_ceil(3), e.rule.unwrap()));
            assert_eq!(Vec::from_iter(found), expected, "{source}{text}");
            entities += expected.len();
        }
    }
    assert!(entities > 1000);
}
