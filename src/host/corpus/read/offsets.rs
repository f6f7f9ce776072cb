//! Entities given by character offsets, which may miss the edges of tokens.

use std::ops::Range;

use icu_normalizer::ComposingNormalizerBorrowed;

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

impl Offsets<'_> {
    /// Whether it holds whole tokens, and any text that it claims, if its units start at `bytes`.
    fn fits(&self, text: &str, bytes: &[usize], tokens: &[Range<usize>]) -> bool {
        let (Some(&start), Some(&end)) = (bytes.get(self.chars.start), bytes.get(self.chars.end))
        else {
            return false;
        };
        start < end
            && tokens.binary_search_by_key(&start, |token| token.start).is_ok()
            && tokens.binary_search_by_key(&end, |token| token.end).is_ok()
            && self.text.is_none_or(|expected| expected.trim() == &text[start..end])
    }
}

/// How many units a character counts for, given the one before it.
type Units = fn(char, char) -> usize;

/// What offsets count when an editor has since decomposed the text, in JavaScript, and in C.
const OTHER_UNITS: [(&str, Units); 3] = [
    ("composed characters", |before, c| {
        ComposingNormalizerBorrowed::new_nfc().normalize_iter([before, c].into_iter()).count() - 1
    }),
    ("UTF-16 units", |_, c| c.len_utf16()),
    ("bytes", |_, c| c.len_utf8()),
];

/// For each unit of `text`, the byte that its character starts at, and then the end.
fn starts(text: &str, units: Units) -> Vec<usize> {
    let each = text.char_indices().zip(std::iter::once(' ').chain(text.chars()));
    let each = each.flat_map(|((at, c), before)| std::iter::repeat_n(at, units(before, c)));
    each.chain([text.len()]).collect()
}

/// Adds the text of record number `record`, which starts on `line`.
pub(super) fn push(
    line: usize,
    record: usize,
    text: &str,
    spans: &[Offsets],
    builder: &mut Builder,
) {
    let tokens = Vec::from_iter(marked::tokens(text, 0..text.len()));
    let mut bytes = starts(text, |_, _| 1);
    let fits = |bytes: &[usize]| spans.iter().all(|span| span.fits(text, bytes, &tokens));
    if !fits(&bytes) {
        let mut others = OTHER_UNITS.iter().map(|&(name, units)| (name, starts(text, units)));
        if let Some((name, other)) = others.find(|(_, bytes)| fits(bytes)) {
            let cause = format!("record {record}: the spans only fit as {name}, and are read so");
            (bytes, _) = (other, builder.repair(line, cause));
        }
    }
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
