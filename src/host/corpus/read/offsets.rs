//! Entities given by character offsets, which may miss the edges of tokens.

use std::ops::Range;

use super::builder::Builder;
use super::marked::{self, Mark, quote};
use crate::host::corpus::Misaligned;
use crate::host::prelude::*;

/// An entity, by the code points of its text.
pub(super) struct Offsets<'a> {
    pub chars: Range<usize>,
    pub kind: &'a str,
    /// What the record says that they hold.
    pub text: Option<&'a str>,
}

/// The spans that start or end inside a token.
#[derive(Default)]
pub(super) struct Strays {
    problems: Vec<Error>,
    /// All spans, stray or not.
    spans: usize,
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

/// Adds the text of record number `record`, which starts on `line`.
pub(super) fn push(
    line: usize,
    record: usize,
    text: &str,
    spans: &[Offsets],
    builder: &mut Builder,
) {
    let bytes = Vec::from_iter(text.char_indices().map(|(at, _)| at).chain([text.len()]));
    let tokens = Vec::from_iter(marked::tokens(text, 0..text.len()));
    let mut marks = Vec::new();
    for &Offsets { ref chars, kind, text: expected } in spans {
        let name = format!("record {record}: the span {chars:?}");
        if chars.is_empty() || chars.end >= bytes.len() {
            let len = bytes.len() - 1;
            builder.refuse(line, format!("{name} is no part of a text of {len} characters"));
            continue;
        }
        let given = bytes[chars.start]..bytes[chars.end];
        let held = &text[given.clone()];
        if let Some(expected) = expected.filter(|expected| expected.trim() != held.trim()) {
            let (held, expected) = (quote(held), quote(expected));
            let rule = "offsets count code points from 0, and end after the last";
            builder.refuse(line, format!("{name} holds {held}, not {expected}; {rule}"));
            continue;
        }
        builder.strays.spans += 1;
        let whole = widen(&given, &tokens);
        if whole != given {
            let [start, end] =
                [whole.start, whole.end].map(|at| bytes.partition_point(|&b| b < at));
            let (held, wider) = (quote(held), quote(&text[whole.clone()]));
            let cause = format!("{name}, {held}, cuts a token, unlike {start}..{end}, {wider}");
            builder.strays.problems.push(builder.problem(line, cause));
            if builder.source.misaligned == Some(Misaligned::Skip) {
                continue;
            }
        }
        marks.push(Mark { bytes: whole, kind });
    }
    marked::push(line, text, marks, builder);
}

/// `span` and the rest of any token that it cuts.
fn widen(span: &Range<usize>, tokens: &[Range<usize>]) -> Range<usize> {
    let cut_at = |at: usize| {
        tokens.get(tokens.partition_point(|token| token.end <= at)).filter(|token| token.start < at)
    };
    cut_at(span.start).unwrap_or(span).start..cut_at(span.end).unwrap_or(span).end
}
