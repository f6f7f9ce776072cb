//! The rules section of a model, read in place.

use zerocopy::little_endian::U64;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::automaton::Automaton;
use crate::lexicon::phrases::Spelling;
use crate::wire::table::Table;
use crate::wire::{Reader, U32};

/// A set of rules is one 64-bit number, and a token's hit is one byte.
pub(crate) const MAX_RULES: usize = 63;
/// The most tokens in an entry, a capture or a context.
pub(crate) const MAX_SPAN: u8 = 64;

/// What a rule's hit does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// It is an entity, whatever the CRF says of its tokens.
    Entity,
    /// It is an entity, and the CRF labels the tokens around it knowing so.
    Pin,
    /// Its tokens are in no entity.
    Veto,
    /// The CRF weighs it.
    Feature,
    /// It rejects other rules' candidates for the same tokens.
    #[serde(skip)]
    Filter,
}

/// A rule as a model stores it. Of two with equal hits, the earlier wins.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct Rule {
    pub action: u8,
    /// The type of its entities.
    pub kind: u8,
    /// The rules that a filter rejects, or whose left contexts cannot reach this rule's candidates.
    pub affects: U64,
}

impl Rule {
    #[inline(always)]
    pub fn does(&self, action: Action) -> bool {
        self.action == action as u8
    }
}

/// The parts of a rule. Each has an automaton, and so have character patterns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    /// Its automaton reads backward.
    Left,
    Capture,
    Right,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct Header {
    pub rule_count: u8,
    /// The model's CRF has no weights, and need not run.
    pub alone: u8,
    /// The most tokens in an entry.
    pub longest_entry: u8,
    /// The most tokens that each [`Side`] reads.
    pub reach: [u8; 3],
    pub set_count: U32,
    /// Of the automata for each side, and then for characters.
    pub cell_counts: [U32; 4],
    pub name_bytes: U32,
    /// For each [`Spelling`]. One with no slots is not used.
    pub tables: [Table; 3],
    /// The symbol of each byte, for character patterns.
    pub byte_symbols: [u8; 256],
}

/// A model's rules section.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'m> {
    pub header: &'m Header,
    pub rules: &'m [Rule],
    /// The sets of rules that states accept.
    sets: &'m [U64],
    sides: [Automaton<'m>; 3],
    pub characters: Automaton<'m>,
    /// Each ended by a zero.
    pub names: &'m [u8],
    pub heap: &'m [u8],
}

impl<'m> Rules<'m> {
    /// `kinds` is how many types of entity the model names.
    pub fn open(section: &'m [u8], kinds: usize) -> Option<Self> {
        let mut reader = Reader(section);
        let header: &Header = reader.record()?;
        let rules: &[Rule] = reader.records(header.rule_count.into())?;
        let sets = reader.records(header.set_count.get() as usize)?;
        let mut automata = [Automaton(&[]); 4];
        for (automaton, count) in automata.iter_mut().zip(&header.cell_counts) {
            automaton.0 = reader.records(count.get() as usize)?;
        }
        let [sides @ .., characters] = automata;
        let (names, heap) = (reader.records(header.name_bytes.get() as usize)?, reader.0);
        let mut tables = header.tables.iter().filter(|table| table.slot_count.get() > 0);
        let is_sound = |rule: &Rule| {
            let has_kind = rule.does(Action::Entity) || rule.does(Action::Pin);
            rule.action <= Action::Filter as u8 && (!has_kind || kinds > rule.kind.into())
        };
        let valid = rules.len() <= MAX_RULES
            && rules.iter().all(is_sound)
            && (1..=MAX_SPAN).contains(&header.longest_entry)
            && header.reach.iter().all(|&reach| reach <= MAX_SPAN)
            && tables.try_fold(0, |at, table| table.end(heap, at))? == heap.len();
        valid.then_some(Self { header, rules, sets, sides, characters, names, heap })
    }

    pub fn is_alone(&self) -> bool {
        self.header.alone != 0
    }

    #[inline(always)]
    pub fn table(&self, spelling: Spelling) -> Option<&'m Table> {
        self.header.tables.get(spelling as usize).filter(|table| table.slot_count.get() > 0)
    }

    /// The automaton of `side`, and the most tokens that it reads.
    #[inline(always)]
    pub fn side(&self, side: Side) -> (Automaton<'m>, usize) {
        let automaton = self.sides.get(side as usize).copied().unwrap_or(Automaton(&[]));
        (automaton, self.header.reach.get(side as usize).map_or(0, |&reach| reach.into()))
    }

    /// The set of rules that `state` accepts.
    #[inline(always)]
    pub fn accepted(&self, automaton: Automaton, state: usize) -> u64 {
        self.sets.get(automaton.outcome(state)).map_or(0, |set| set.get())
    }

    /// How many tokens, from one on, must be known to match there.
    pub fn ahead(&self) -> usize {
        self.side(Side::Capture).1
            + self.side(Side::Right).1
            + usize::from(self.header.longest_entry)
    }

    /// The rules of `set` with their numbers, the one that wins first.
    #[inline(always)]
    pub fn members(&self, mut set: u64) -> impl Iterator<Item = (u8, &'m Rule)> + use<'m> {
        let rules = self.rules;
        core::iter::from_fn(move || {
            let number = set.trailing_zeros();
            set &= set.wrapping_sub(1);
            Some((number as u8, rules.get(number as usize)?))
        })
    }
}
