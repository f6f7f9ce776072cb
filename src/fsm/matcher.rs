//! Matches rules in a window that slides over one sentence.

use core::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::automaton::Automaton;
use super::section::{Action, Rules, Side};
use super::symbols::{EDGE, LOOK, Look, PATTERNS, Symbols};
use crate::lexicon::phrases::{Phrase, Spelling};
use crate::text::word::{Form, Word};
use crate::wire::table::Table;
use crate::wire::{Key, drop_front};

/// A token's part in a rule's hit. Values below 4 are in no hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable)]
#[repr(transparent)]
pub(crate) struct Hit(pub u8);

impl Hit {
    fn new(rule: u8, begins: bool, ends: bool) -> Hit {
        Hit((rule + 1) << 2 | u8::from(ends) << 1 | u8::from(begins))
    }

    #[inline(always)]
    pub fn rule(self) -> Option<u8> {
        (self.0 >> 2).checked_sub(1)
    }

    pub fn begins(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn ends(self) -> bool {
        self.0 & 2 != 0
    }
}

/// One token in the window.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(crate) struct Slot {
    /// For each spelling, the key of the words from this one on that may yet be an entry.
    keys: [Key; 3],
    /// The rules whose left contexts cannot reach this token.
    pub taken: u64,
    pub symbols: Symbols,
    /// The entity, pin or veto that it is in.
    pub verdict: Hit,
    /// The feature that it is in.
    pub feature: Hit,
    padding: u32,
}

/// How far a [`Matcher`] has come. All zeros is the start of a sentence.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Progress {
    /// For each spelling, bit n says that an entry may go on from n tokens before the newest.
    growing: [u64; 3],
    /// Slots that are taken, and those of them whose hits are final.
    pub len: u32,
    pub decided: u32,
}

/// Some tokens that rules have matched, with their contexts.
#[cfg_attr(not(feature = "host"), expect(dead_code, reason = "only explanations read it"))]
pub(crate) struct Candidate {
    pub tokens: Range<usize>,
    /// The set of those rules, filters included.
    pub matched: u64,
    /// Those that are no filter, and that no filter rejects.
    pub passed: u64,
}

pub(crate) struct Matcher<'a> {
    pub rules: &'a Rules<'a>,
    pub progress: &'a mut Progress,
    pub slots: &'a mut [Slot],
}

impl Matcher<'_> {
    /// The slots that it takes to read `batch` tokens at a time.
    pub fn capacity(rules: &Rules, batch: usize) -> usize {
        rules.side(Side::Left).1 + rules.ahead() + batch
    }

    /// Drops the slots that no match can still read, and says how many.
    pub fn slide(&mut self) -> usize {
        let Progress { len, decided, .. } = self.progress;
        let count = decided.saturating_sub(self.rules.side(Side::Left).1 as u32);
        drop_front(self.slots, count as usize, *len as usize);
        (*len, *decided) = (*len - count, *decided - count);
        count as usize
    }

    /// Adds `token`, which `word` holds. It is `glued` if no gap comes before it.
    #[inline(always)]
    pub fn push(&mut self, seed: u32, word: &Word, token: &[u8], glued: bool) -> Option<()> {
        let (rules, look) = (self.rules, Look::of(token));
        let slot = self.slots.get_mut(self.progress.len as usize)?;
        self.progress.len += 1;
        (slot.taken, slot.symbols, slot.verdict, slot.feature) = (0, EDGE, Hit(0), Hit(0));
        if look == Look::Edge {
            return Some(());
        }
        slot.symbols[LOOK] = 2 * look as u16 + u16::from(glued);
        slot.symbols[PATTERNS] = match_characters(rules, word.form(Form::Cased));
        for (spelling, key) in Spelling::ALL.into_iter().zip(&mut slot.keys) {
            if rules.table(spelling).is_some() {
                *key = spelling.key(seed, word);
            }
        }
        Some(())
    }

    /// Finds the phrases that end at the tokens from `first` on, which have just been added.
    #[inline(always)]
    pub fn find_phrases(&mut self, first: usize) -> Option<()> {
        let (rules, slots) = (self.rules, self.slots.get_mut(..self.progress.len as usize)?);
        for (spelling, growing) in Spelling::ALL.into_iter().zip(&mut self.progress.growing) {
            let (Some(&table), field) = (rules.table(spelling), spelling as usize) else {
                continue;
            };
            // No branch depends on what is found here, so these all wait for memory together.
            for slot in slots.get_mut(first..)? {
                let value = Phrase::find(&table, rules.heap, *slot.keys.get(field)?);
                let is_word = slot.symbols[LOOK] != EDGE[LOOK];
                *slot.symbols.get_mut(field)? = value.filter(|_| is_word).unwrap_or(0);
            }
            for newest in first..slots.len() {
                grow_phrases((&table, rules.heap), field, slots.get_mut(..=newest)?, growing)?;
            }
        }
        Some(())
    }

    /// Matches from every token that enough others follow, or from all once the sentence has
    /// `ended`. `observe` sees every candidate, though it be rejected or overlap another.
    #[inline(always)]
    pub fn decide(&mut self, ended: bool, mut observe: impl FnMut(Candidate)) {
        let (rules, len) = (self.rules, self.progress.len as usize);
        let end = if ended { len } else { len.saturating_sub(rules.ahead()) };
        let slots = self.slots.get_mut(..len).unwrap_or_default();
        let (captures, _) = rules.side(Side::Capture);
        for start in self.progress.decided as usize..end {
            // Most tokens start no match, and they or the next show it.
            let step = |state, at| {
                captures.step(state, slots.get(at).map_or(&EDGE, |slot: &Slot| &slot.symbols))
            };
            let state = step(Automaton::START, start);
            if state != Automaton::DEAD
                && (captures.outcome(state) != 0 || step(state, start + 1) != Automaton::DEAD)
            {
                match_from(rules, slots, start, &mut observe);
            }
        }
        self.progress.decided = self.progress.decided.max(end as u32);
    }
}

/// Goes on with the `growing` phrases of one spelling, by the last of `slots`.
#[inline(always)]
fn grow_phrases(
    (table, heap): (&Table, &[u8]),
    field: usize,
    slots: &mut [Slot],
    growing: &mut u64,
) -> Option<()> {
    let (slot, earlier) = slots.split_last_mut()?;
    let (key, value) = (*slot.keys.get(field)?, *slot.symbols.get(field)?);
    *slot.symbols.get_mut(field)? = value & !Phrase::GOES_ON;
    let mut starts = core::mem::replace(growing, (value >= Phrase::GOES_ON).into());
    while starts != 0 && slot.symbols[LOOK] != EDGE[LOOK] {
        let back = starts.trailing_zeros() + 1;
        starts &= starts - 1;
        let Some(first) = earlier.get_mut(earlier.len().wrapping_sub(back as usize)) else { break };
        let joined = first.keys.get_mut(field)?;
        *joined = joined.then(key);
        if let Some(value) = Phrase::find(table, heap, *joined) {
            *first.symbols.get_mut(field)? = value & !Phrase::GOES_ON;
            *growing |= u64::from(value >= Phrase::GOES_ON).wrapping_shl(back);
        }
    }
    Some(())
}

#[inline(always)]
fn match_characters(rules: &Rules, token: &[u8]) -> u16 {
    if rules.characters.0.is_empty() {
        return 0;
    }
    let mut state = Automaton::START;
    for &byte in token {
        let symbol = rules.header.byte_symbols.get(usize::from(byte)).copied().unwrap_or(0);
        state = rules.characters.step(state, &[symbol.into()]);
        if state == Automaton::DEAD {
            break;
        }
    }
    rules.characters.outcome(state) as u16
}

/// Finds the candidates that begin at `start`, and marks the longest verdict and the longest
/// feature, unless one that began earlier covers `start`.
#[inline(never)]
fn match_from(
    rules: &Rules,
    slots: &mut [Slot],
    start: usize,
    observe: &mut impl FnMut(Candidate),
) -> Option<()> {
    let (captures, reach) = rules.side(Side::Capture);
    let (before, rest) = slots.split_at_mut_checked(start)?;
    let (mut state, mut left, mut verdict, mut feature) = (Automaton::START, None, None, None);
    for len in 1..=reach.min(rest.len()) {
        let (captured, after) = rest.split_at_mut_checked(len)?;
        let symbols = &captured.last()?.symbols;
        state = captures.step(state, symbols);
        // Whatever the tables say, bytes that are not UTF-8 are in no hit.
        if state == Automaton::DEAD || symbols[LOOK] == EDGE[LOOK] {
            break;
        }
        let mut matched = rules.accepted(captures, state);
        if matched != 0 {
            matched &= *left.get_or_insert_with(|| context(rules, Side::Left, before.iter().rev()));
        }
        if matched == 0 {
            continue;
        }
        matched &= context(rules, Side::Right, after.iter());
        let mut passed = matched;
        for (number, rule) in rules.members(matched) {
            if rule.does(Action::Filter) {
                passed &= !(rule.affects.get() | 1u64.wrapping_shl(number.into()));
            } else {
                captured.iter_mut().for_each(|slot| slot.taken |= rule.affects.get());
            }
        }
        let first = |is_feature| {
            let found = rules.members(passed).find(|(_, r)| r.does(Action::Feature) == is_feature);
            found.map(|(number, _)| (number, len))
        };
        (verdict, feature) = (first(false).or(verdict), first(true).or(feature));
        observe(Candidate { tokens: start..start + len, matched, passed });
    }
    mark(rest, verdict, |slot| &mut slot.verdict);
    mark(rest, feature, |slot| &mut slot.feature);
    Some(())
}

/// The set of rules whose context on `side` matches some of `slots`, from the nearest on.
#[inline(always)]
fn context<'s>(rules: &Rules, side: Side, mut slots: impl Iterator<Item = &'s Slot>) -> u64 {
    let (automaton, reach) = rules.side(side);
    let (mut state, mut blocked) = (Automaton::START, 0);
    let mut matched = rules.accepted(automaton, state);
    for _ in 0..reach {
        let slot = slots.next();
        let symbols = slot.map_or(&EDGE, |slot| &slot.symbols);
        blocked |= slot.filter(|_| side == Side::Left).map_or(0, |slot| slot.taken);
        state = automaton.step(state, symbols);
        matched |= rules.accepted(automaton, state) & !blocked;
        if state == Automaton::DEAD || symbols[LOOK] == EDGE[LOOK] {
            break;
        }
    }
    matched
}

/// Marks the first `len` slots as a hit of `rule`, unless the first is in a hit already.
#[inline(always)]
fn mark(slots: &mut [Slot], hit: Option<(u8, usize)>, layer: fn(&mut Slot) -> &mut Hit) {
    if let Some((rule, len)) = hit
        && slots.first_mut().is_some_and(|first| layer(first).rule().is_none())
    {
        for (at, slot) in slots.iter_mut().take(len).enumerate() {
            *layer(slot) = Hit::new(rule, at == 0, at + 1 == len);
        }
    }
}
