//! From expressions to the minimal tables that `fsm::automaton` walks.

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::primitives::StateID;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::Hir;

use crate::fsm::symbols::FIELDS;
use crate::host::prelude::*;
use crate::wire::U16;

/// Determinising stops at this much memory, which takes it well under a second to fill.
const MAX_BYTES: usize = 16 << 20;
/// A cell holds the number of another.
const MAX_CELLS: usize = 1 << 16;

pub(super) type Compiled = Vec<U16>;
type Dfa = dense::DFA<Vec<u32>>;

pub(super) fn too_large() -> Error {
    Error::new("the tables would be too large; repeat less, or tell fewer words apart")
}

/// The bytes that stand for `symbol`, in a field that has `width`.
pub(super) fn encode(symbol: usize, width: usize) -> Vec<u8> {
    let len = usize::from(width > 1) + usize::from(width > 256);
    (symbol as u16).to_be_bytes()[2 - len..].to_vec()
}

/// The automaton for `patterns` over tokens. Its outcomes are places in `sets`.
pub(super) fn of_tokens(
    patterns: &[Hir],
    widths: [usize; FIELDS],
    sets: &mut IndexSet<Vec<usize>>,
) -> Result<Compiled> {
    let fields = widths.map(|width| (0..width).map(|symbol| encode(symbol, width)).collect());
    Graph::new(&determinise(patterns)?, &fields, sets)?.minimal_cells()
}

/// The automaton for `regexes` over bytes, and each byte's symbol.
pub(super) fn of_characters(
    regexes: &IndexSet<String>,
    sets: &mut IndexSet<Vec<usize>>,
) -> Result<(Compiled, [u8; 256])> {
    if regexes.is_empty() {
        return Ok((Vec::new(), [0; 256]));
    }
    let patterns = regexes.iter().map(|regex| regex_syntax::parse(regex).map_err(Error::new));
    let dfa = determinise(&patterns.collect::<Result<Vec<_>>>()?)?;
    let symbols = std::array::from_fn(|byte| dfa.byte_classes().get(byte as u8));
    let examples = dfa.byte_classes().representatives(..=u8::MAX).filter_map(|unit| unit.as_u8());
    let field = Vec::from_iter(examples.map(|byte| vec![byte]));
    Ok((Graph::new(&dfa, &[field], sets)?.minimal_cells()?, symbols))
}

fn determinise(patterns: &[Hir]) -> Result<Dfa> {
    let nfa = thompson::Config::new().utf8(false).nfa_size_limit(Some(MAX_BYTES));
    let nfa = nfa.which_captures(thompson::WhichCaptures::None);
    let nfa = thompson::Compiler::new().configure(nfa).build_many_from_hir(patterns);
    let config = dense::Config::new()
        .match_kind(MatchKind::All)
        .start_kind(StartKind::Anchored)
        .accelerate(false)
        .dfa_size_limit(Some(MAX_BYTES))
        .determinize_size_limit(Some(MAX_BYTES));
    let dfa =
        dense::Builder::new().configure(config).build_from_nfa(&nfa.map_err(|_| too_large())?);
    dfa.map_err(
        |cause| if cause.is_size_limit_exceeded() { too_large() } else { Error::new(cause) },
    )
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Link {
    State(usize),
    Branch(usize),
}

/// An automaton over whole tokens. State 0 is dead, and state 1 starts.
#[derive(Default)]
struct Graph {
    /// The library's state for each of ours after the dead one.
    origins: IndexSet<StateID>,
    /// Each state's outcome, and where it goes.
    states: Vec<(usize, Link)>,
    /// Each branch's field, and where each symbol goes. It follows those that it goes to.
    branches: IndexMap<(StateID, usize), Vec<Link>>,
}

impl Graph {
    fn new(dfa: &Dfa, fields: &[Vec<Vec<u8>>], sets: &mut IndexSet<Vec<usize>>) -> Result<Self> {
        let start = dfa.start_state(&start::Config::new().anchored(Anchored::Yes));
        let mut graph = Graph { states: vec![(0, Link::State(0))], ..Graph::default() };
        graph.origins.insert(start.map_err(Error::new)?);
        while let Some(&origin) = graph.origins.get_index(graph.states.len() - 1) {
            let end = dfa.next_eoi_state(origin);
            let count = if dfa.is_match_state(end) { dfa.match_len(end) } else { 0 };
            let mut set =
                Vec::from_iter((0..count).map(|at| dfa.match_pattern(end, at).as_usize()));
            set.sort_unstable();
            let link = graph.link(dfa, fields, origin, 0);
            graph.states.push((sets.insert_full(set).0, link));
        }
        Ok(graph)
    }

    fn link(&mut self, dfa: &Dfa, fields: &[Vec<Vec<u8>>], from: StateID, field: usize) -> Link {
        if dfa.is_dead_state(from) {
            return Link::State(0);
        }
        let Some(symbols) = fields.get(field) else {
            return Link::State(1 + self.origins.insert_full(from).0);
        };
        let known = self.branches.get_index_of(&(from, field));
        Link::Branch(known.unwrap_or_else(|| {
            let after = |bytes: &Vec<u8>| bytes.iter().fold(from, |at, &b| dfa.next_state(at, b));
            let links = symbols.iter().map(|bytes| self.link(dfa, fields, after(bytes), field + 1));
            let links = links.collect();
            self.branches.insert_full((from, field), links).0
        }))
    }

    /// Splits classes of states until all in a class behave alike, as Moore does, and drops the
    /// branches that decide nothing. The library's own minimiser cannot see whole tokens.
    fn minimal_cells(&self) -> Result<Compiled> {
        let (mut classes, mut count) = (vec![0; self.states.len()], 0);
        loop {
            let (mut branches, mut merged) = (IndexSet::default(), Vec::new());
            let resolve = |link: &Link, merged: &[Link]| match *link {
                Link::State(state) => Link::State(classes[state]),
                Link::Branch(branch) => merged[branch],
            };
            for (&(_, field), links) in &self.branches {
                let links = Vec::from_iter(links.iter().map(|link| resolve(link, &merged)));
                merged.push(match links.iter().all(|&link| link == links[0]) {
                    true => links[0],
                    false => Link::Branch(branches.insert_full((field, links)).0),
                });
            }
            let mut states = IndexSet::default();
            let behaviours =
                self.states.iter().map(|(outcome, to)| (*outcome, resolve(to, &merged)));
            classes = behaviours.map(|behaviour| states.insert_full(behaviour).0).collect();
            if 2 * states.len() + branches.iter().map(|b| b.1.len()).sum::<usize>() > MAX_CELLS {
                return Err(too_large());
            }
            if std::mem::replace(&mut count, states.len()) == count {
                return lay_out(Vec::from_iter(states), &branches);
            }
        }
    }
}

fn lay_out(
    mut states: Vec<(usize, Link)>,
    branches: &IndexSet<(usize, Vec<Link>)>,
) -> Result<Compiled> {
    // Even an automaton that accepts nothing has a state to start in.
    states.resize(states.len().max(2), states[0]);
    let mut end = 2 * states.len();
    let starts = Vec::from_iter(branches.iter().map(|(_, links)| {
        end += 1 + links.len();
        end - 1 - links.len()
    }));
    let place = |link: &Link| match *link {
        Link::State(state) => 2 * state,
        Link::Branch(branch) => starts[branch],
    };
    let states = states.iter().flat_map(|(outcome, link)| [FIELDS + outcome, place(link)]);
    let branches = branches
        .iter()
        .flat_map(|(field, links)| [*field].into_iter().chain(links.iter().map(place)));
    states
        .chain(branches)
        .map(|cell| u16::try_from(cell).map(U16::new).map_err(|_| too_large()))
        .collect()
}
