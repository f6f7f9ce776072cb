//! Why a model finds what it finds.

mod features;
mod unions;
mod weights;

pub use features::Templates;
use serde::Serialize;
pub use unions::{Survey, survey};
pub use weights::Weight;

use super::knowledge::Glossary;
use super::prelude::*;
use super::rules::trace::{Token, Trace};
use crate::Model;
use crate::fsm::automaton::Automaton;
use crate::fsm::section::Side;
use crate::fsm::{Action, Candidate, Rules, Slot};
use crate::text::word::Word;
use crate::text::{Cursor, Pause, Tokenizer};

/// One sentence, explained.
#[derive(Debug, Serialize)]
pub struct Explanation<'t> {
    /// Its tokens.
    pub tokens: Vec<TokenReport<'t>>,
    /// Every match of a rule, overlapping and rejected ones too.
    pub candidates: Vec<CandidateReport>,
    /// The sum of all the tokens' weights.
    pub score: f32,
}

/// What a model makes of one token.
#[derive(Debug, Serialize)]
pub struct TokenReport<'t> {
    /// The token.
    pub text: &'t str,
    /// Its first byte in the text.
    pub start: usize,
    /// The CRF's label for it, unless the model has only rules.
    pub label: Option<String>,
    /// The lists with an entry that starts here, each with its length if that is more than 1.
    pub classes: Vec<String>,
    /// What speaks for its label, or against it.
    pub weights: Vec<Weight>,
}

/// Some tokens that a rule has matched.
#[derive(Debug, Serialize)]
pub struct CandidateReport {
    /// The rule's name.
    pub rule: String,
    /// The type of its entities, unless it is a veto or a feature.
    pub label: Option<String>,
    /// Which tokens.
    pub tokens: std::ops::Range<usize>,
    /// The states walked: backward over the left context, over the capture, and onward.
    pub states: [Vec<usize>; 3],
    /// The filters that rejected it.
    pub rejected_by: Vec<String>,
    /// It has won over all that overlap it.
    pub chosen: bool,
}

/// Explains each sentence of `text`.
///
/// # Errors
///
/// If the model reads input columns.
pub fn explain<'t>(model: &Model, text: &'t str) -> Result<Vec<Explanation<'t>>> {
    let glossary = Glossary::of(model);
    let of_sentence = |tokens: Vec<Token<'t>>| {
        let trace = model.rules.map(|rules| Trace::new(&rules, &model.text, &tokens));
        let Trace { slots, candidates } = trace.unwrap_or_default();
        let mut labelled = weights::of_sentence(model, &glossary, &tokens, &slots)?.into_iter();
        let reports = Vec::from_iter(tokens.iter().enumerate().map(|(at, token)| {
            let (label, weights) = labelled.next().unzip();
            let starts = slots.get(at).into_iter().flat_map(|slot| lists_at(&glossary, slot));
            let classes = starts
                .map(|(name, len)| if len > 1 { format!("{name}/{len}") } else { name.into() });
            let classes = Vec::from_iter(IndexSet::from_iter(classes));
            let start = token.text.as_ptr().addr() - text.as_ptr().addr();
            let weights = weights.unwrap_or_default();
            TokenReport { text: token.text, start, label, classes, weights }
        }));
        let candidates = candidates.iter().flat_map(|it| report(model, &slots, it)).collect();
        let score = reports.iter().flat_map(|token| &token.weights).map(|it| it.weight).sum();
        Ok(Explanation { tokens: reports, candidates, score })
    };
    sentences(model, text).into_iter().map(of_sentence).collect()
}

fn sentences<'t>(model: &Model, text: &'t str) -> Vec<Vec<Token<'t>>> {
    let mut cursor = Cursor { text: text.as_bytes(), at: 0, complete: true };
    let (mut tokenizer, mut scratch) =
        (Tokenizer::new(model.text.lines()), <Word as zerocopy::FromZeros>::new_zeroed());
    let (mut sentences, mut tokens, mut end) = (Vec::new(), Vec::new(), 0);
    loop {
        let mut place = [(0, 0)];
        let (count, pause) =
            tokenizer
                .read(&model.text, &mut scratch, &mut cursor, &mut place, |p| (p.start, p.len));
        for &(start, len) in &place[..count] {
            let glued = std::mem::replace(&mut end, start + len) == start && !tokens.is_empty();
            tokens.push(Token { text: &text[start..end], word: tokens.len(), glued });
        }
        match pause {
            Pause::Full => {}
            Pause::SentenceEnd => sentences.push(std::mem::take(&mut tokens)),
            Pause::Starved => return sentences,
        }
    }
}

/// The lists with an entry that starts at `slot`, and the entries' lengths.
fn lists_at<'g>(glossary: &'g Glossary, slot: &Slot) -> impl Iterator<Item = (&'g str, u8)> {
    let starts =
        glossary.symbols.iter().zip(slot.symbols).filter_map(|(all, it)| all.get(usize::from(it)));
    let starts = std::collections::BTreeSet::from_iter(starts.flatten());
    starts.into_iter().filter_map(|&(list, len)| Some((&**glossary.lists.get(list)?, len)))
}

/// The states that the automaton of `side` goes through after its first, until it is dead.
fn walk<'s>(rules: &Rules, side: Side, slots: impl Iterator<Item = &'s Slot>) -> Vec<usize> {
    let (automaton, reach) = rules.side(side);
    let step = |state: &mut usize, slot: &Slot| {
        *state = automaton.step(*state, &slot.symbols);
        (*state != Automaton::DEAD).then_some(*state)
    };
    slots.take(reach).scan(Automaton::START, step).collect()
}

fn report(model: &Model, slots: &[Slot], candidate: &Candidate) -> Vec<CandidateReport> {
    let (Some(rules), tokens) = (&model.rules, &candidate.tokens) else { return Vec::new() };
    let name = |rule| model.rule(rule).unwrap_or_default().to_owned();
    let states = [
        walk(rules, Side::Left, slots[..tokens.start].iter().rev()),
        walk(rules, Side::Capture, slots[tokens.clone()].iter()),
        walk(rules, Side::Right, slots[tokens.end..].iter()),
    ];
    // A state takes two cells.
    let states = states.map(|walked| Vec::from_iter(walked.into_iter().map(|cell| cell / 2)));
    let (filters, finders): (Vec<_>, Vec<_>) =
        rules.members(candidate.matched).partition(|(_, rule)| rule.does(Action::Filter));
    Vec::from_iter(finders.into_iter().map(|(number, rule)| {
        let hit =
            |slot: &Slot| if rule.does(Action::Feature) { slot.feature } else { slot.verdict };
        let hits = Vec::from_iter(slots[tokens.clone()].iter().map(hit));
        let rejecting = filters.iter().filter(|(_, it)| it.affects.get() >> number & 1 != 0);
        CandidateReport {
            rule: name(number),
            label: (rule.does(Action::Entity) || rule.does(Action::Pin))
                .then(|| model.label(rule.kind.into()).unwrap_or_default().into()),
            tokens: tokens.clone(),
            states: states.clone(),
            rejected_by: rejecting.map(|&(filter, _)| name(filter)).collect(),
            chosen: hits[0].rule() == Some(number)
                && hits[0].begins()
                && hits.iter().position(|hit| hit.ends()) == Some(hits.len() - 1),
        }
    }))
}
