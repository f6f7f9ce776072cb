//! How each union of a model's rules does on a corpus, and which contexts set the rules off.

use std::collections::{BTreeMap, BTreeSet};

use super::{lists_at, walk};
use crate::Model;
use crate::fsm::section::Side;
use crate::fsm::{Action, Rules, Slot};
use crate::host::corpus::Corpus;
use crate::host::eval::Counts;
use crate::host::knowledge::Glossary;
use crate::host::prelude::*;
use crate::host::rules::trace::{self, Trace};

/// With more rules than this, only each alone and all together are scored.
const MAX_COMBINED: usize = 4;

/// What a model's rules do on a corpus.
#[derive(Debug, Default)]
pub struct Survey {
    /// Each union of rules. A candidate that passes the filters is right if it lies in a gold
    /// entity of its type, and all that lie in one count once.
    pub unions: Vec<(String, Counts)>,
    /// For each rule and left context, how many candidates it gave before any filter. A context is
    /// spelled with the initials of its tokens' lexicons, as `VPA`.
    pub patterns: BTreeMap<(String, String), usize>,
}

/// Surveys the rules of `model` that find entities.
///
/// # Errors
///
/// If it has none.
pub fn survey(model: &Model, corpus: &Corpus) -> Result<Survey> {
    let rules = model.rules.as_ref().ok_or_else(|| Error::new("this model has no rule"))?;
    let finders =
        rules.members(u64::MAX).filter(|(_, it)| it.does(Action::Entity) || it.does(Action::Pin));
    let (mut named, mut labels) = (IndexMap::<&str, u64>::default(), BTreeSet::new());
    for (number, rule) in finders {
        *named.entry(model.rule(number).unwrap_or_default()).or_default() |= 1 << number;
        labels.extend(model.label(rule.kind.into()));
    }
    let (unions, finders) = (unions_of(&named), named.values().sum::<u64>());
    let (mut counts, mut survey) = (vec![Counts::default(); unions.len()], Survey::default());
    let glossary = Glossary::of(model);
    for sentence in &corpus.sentences {
        let tokens = trace::split(sentence.words(), &model.text);
        let Trace { slots, candidates } = Trace::new(rules, &model.text, &tokens);
        let type_of = |kind: u8| &*corpus.types[usize::from(kind)];
        let mut gold = sentence.spans();
        gold.retain(|span| labels.contains(type_of(span.kind)));
        for ((_, union), counts) in unions.iter().zip(&mut counts) {
            let (mut right, mut wrong) = (BTreeSet::new(), 0);
            for candidate in &candidates {
                let Some((_, rule)) = rules.members(candidate.passed & union).next() else {
                    continue;
                };
                let (first, last) =
                    (tokens[candidate.tokens.start].word, tokens[candidate.tokens.end - 1].word);
                let around = gold.iter().find(|span| span.start <= first && last < span.end);
                match around
                    .filter(|span| model.label(rule.kind.into()) == Some(type_of(span.kind)))
                {
                    Some(span) => drop(right.insert(span)),
                    None => wrong += 1,
                }
            }
            counts.gold += gold.len();
            counts.found += right.len() + wrong;
            counts.correct += right.len();
        }
        for candidate in &candidates {
            for (rule, _) in rules.members(candidate.matched & finders) {
                let context = initials(rules, &glossary, rule, &slots[..candidate.tokens.start]);
                let name = model.rule(rule).unwrap_or_default().to_owned();
                *survey.patterns.entry((name, context)).or_default() += 1;
            }
        }
    }
    survey.unions = unions.into_iter().map(|(name, _)| name).zip(counts).collect();
    Ok(survey)
}

fn unions_of(named: &IndexMap<&str, u64>) -> Vec<(String, u64)> {
    let all = (1u64 << named.len()) - 1;
    let mut choices = match named.len() {
        ..=MAX_COMBINED => Vec::from_iter(1..=all),
        count => (0..count).map(|at| 1 << at).chain([all]).collect(),
    };
    choices.sort_by_key(|choice| choice.count_ones());
    Vec::from_iter(choices.into_iter().map(|choice| {
        let chosen = named.iter().enumerate().filter(|(at, _)| choice >> at & 1 != 0);
        let (names, sets): (Vec<&str>, Vec<u64>) =
            chosen.map(|(_, (name, set))| (*name, *set)).unzip();
        (names.join(" + "), sets.into_iter().sum())
    }))
}

/// The longest left context of `rule` at the end of `before`.
fn initials(rules: &Rules, glossary: &Glossary, rule: u8, before: &[Slot]) -> String {
    let free = before.iter().rev().take_while(|slot| slot.taken >> rule & 1 == 0);
    let accepts = |&state: &usize| rules.accepted(rules.side(Side::Left).0, state) >> rule & 1 != 0;
    let len = walk(rules, Side::Left, free).iter().rposition(accepts).map_or(0, |at| at + 1);
    let initial = |slot| {
        lists_at(glossary, slot).find_map(|(name, _)| name.strip_prefix('@')?.chars().next())
    };
    String::from_iter(before[before.len() - len..].iter().filter_map(initial)).to_uppercase()
}
