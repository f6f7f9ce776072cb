//! A deterministic automaton whose input is a few symbols at a time.

use super::symbols::FIELDS;
use crate::wire::U16;

/// Cells that point at each other. A state is its outcome plus [`FIELDS`], and then where to go.
/// A branch is a field's number, and then where to go for each of its symbols. Every read is
/// checked, so no contents are unsafe.
#[derive(Clone, Copy)]
pub(crate) struct Automaton<'m>(pub &'m [U16]);

impl Automaton<'_> {
    /// The state that accepts nothing, now or later.
    pub const DEAD: usize = 0;
    pub const START: usize = 2;

    #[inline(always)]
    fn cell(self, at: usize) -> usize {
        self.0.get(at).map_or(0, |cell| cell.get().into())
    }

    /// The state after `state` has read one token, or one byte.
    #[inline(always)]
    pub fn step<const N: usize>(self, state: usize, symbols: &[u16; N]) -> usize {
        let mut at = self.cell(state + 1);
        for _ in 0..N {
            let Some(&symbol) = symbols.get(self.cell(at)) else { break };
            at = self.cell(at + 1 + usize::from(symbol));
        }
        at
    }

    /// The number of the set of patterns that `state` accepts. Set 0 is empty.
    #[inline(always)]
    pub fn outcome(self, state: usize) -> usize {
        self.cell(state).saturating_sub(FIELDS)
    }
}
