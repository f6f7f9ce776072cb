//! Running text with its entities marked, as tokens and labels.
//!
//! The text is split as a model would split it. Were it split at the entities' edges alone, the
//! tokens would give those edges away to a model that is being scored.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::builder::Builder;
use crate::host::prelude::*;
use crate::text::{Class, class_of, pieces};

/// An entity, by the bytes of its text.
pub(super) struct Mark<'a> {
    pub bytes: Range<usize>,
    pub kind: &'a str,
}

/// The bytes of each token in a part of `text`.
pub(super) fn tokens(text: &str, part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    pieces(&text.as_bytes()[..part.end], part.start, false).map(|p| p.start..p.start + p.len)
}

/// Adds `text` as a sentence, or as one for each of its lines.
pub(super) fn push(line: usize, text: &str, marks: Vec<Mark>, builder: &mut Builder) {
    builder.labels.from_marks = true;
    let marks = without_overlaps(line, text, marks, builder);
    let (mut done, mut last_end) = (0, 0);
    let mut push_part = |part: Range<usize>, kind: Option<&str>| {
        let labels = ['B', 'I'].map(|role| kind.map_or("O".into(), |k| format!("{role}-{k}")));
        for (index, token) in with_elisions(text, part).into_iter().enumerate() {
            let gap = &text[last_end..token.start];
            if gap.contains('\n') && (kind.is_none() || index == 0) {
                builder.end_sentence();
            }
            last_end = token.end;
            builder.push(line, &[&text[token]], &labels[index.min(1)]);
            if !gap.contains(char::is_whitespace) {
                builder.attach();
            }
        }
    };
    for Mark { bytes, kind } in marks {
        push_part(std::mem::replace(&mut done, bytes.end)..bytes.start, None);
        push_part(bytes, Some(kind));
    }
    push_part(done..text.len(), None);
    builder.end_sentence();
}

/// The tokens of `part`, with `dell'` in one piece. A model that has no elision splits it again.
fn with_elisions(text: &str, part: Range<usize>) -> Vec<Range<usize>> {
    let is_vowel = |c: char| c.to_lowercase().any(|c| "aeiouyhàâèéêìíîòóôùúûœ".contains(c));
    let mut joined: Vec<Range<usize>> = Vec::new();
    for token in tokens(text, part) {
        let elides = text[token.clone()]
            .starts_with(|c: char| class_of(c.into()) == Class::Apostrophe)
            && text[..token.start].ends_with(|c: char| c.is_lowercase() || c.is_uppercase())
            && text[token.end..].starts_with(is_vowel);
        match joined.last_mut() {
            Some(word) if elides => word.end = token.end,
            _ => joined.push(token),
        }
    }
    joined
}

/// The marks in order. A token has one label, so of two that overlap the longer is kept.
fn without_overlaps<'a>(
    line: usize,
    text: &str,
    mut marks: Vec<Mark<'a>>,
    builder: &mut Builder,
) -> Vec<Mark<'a>> {
    marks.sort_by_key(|mark| (Reverse(mark.bytes.len()), mark.bytes.start));
    let mut kept = BTreeMap::<usize, Mark>::new();
    let describe = |mark: &Mark| format!("{} {}", mark.kind, quote(&text[mark.bytes.clone()]));
    for mark in marks {
        let before = kept.range(..mark.bytes.end).next_back().map(|(_, other)| other);
        if let Some(other) = before.filter(|other| other.bytes.end > mark.bytes.start) {
            let (dropped, other) = (describe(&mark), describe(other));
            builder.repair(line, format!("{dropped} overlaps {other}, and is dropped"));
        } else if tokens(text, mark.bytes.clone()).next().is_none() {
            builder.repair(line, format!("this {} holds no token, and is dropped", mark.kind));
        } else {
            kept.insert(mark.bytes.start, mark);
        }
    }
    kept.into_values().collect()
}

/// The start of `text`, for a message.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
