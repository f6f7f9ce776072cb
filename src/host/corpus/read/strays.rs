//! What becomes of spans that miss the boundaries of tokens.

use crate::host::corpus::Misaligned;
use crate::host::prelude::*;

/// The spans that start or end inside a token.
#[derive(Default)]
pub(super) struct Strays {
    pub problems: Vec<Error>,
    /// All spans, stray or not.
    pub spans: usize,
}

impl Strays {
    /// A few strays are slips. More than one span in twenty suggests offsets that were counted in
    /// another way, and then it is for the user to decide.
    pub fn report(
        self,
        policy: Option<Misaligned>,
        repairs: &mut Vec<Error>,
        errors: &mut Vec<Error>,
    ) {
        let few = 20 * self.problems.len() <= self.spans;
        let (list, outcome) = match policy {
            Some(Misaligned::Skip) => (repairs, "it is dropped"),
            Some(Misaligned::Widen) => (repairs, "it is widened"),
            None if few => (repairs, "it is widened"),
            _ => (errors, "mend it, or give --misaligned widen or --misaligned skip"),
        };
        list.extend(self.problems.into_iter().map(|problem| problem.and(outcome)));
    }
}
