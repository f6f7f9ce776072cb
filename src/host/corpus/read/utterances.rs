//! Corpora with one example a line: `set the [hall](room) light to [40](level) percent`.

use super::builder::Builder;
use super::marked::{self, Mark};
use crate::host::prelude::*;

/// Whether `line` has a slot.
pub(super) fn recognise(line: &str) -> bool {
    line.contains("](")
}

pub(super) fn read(number: usize, line: &str, builder: &mut Builder) {
    let line = line.trim();
    if line == "#" || line.starts_with("# ") {
        return;
    }
    match parse(line) {
        Ok((text, marks)) => marked::push(number, &text, marks, builder),
        Err(cause) => builder.refuse(number, cause),
    }
}

/// The text of a line, and its slots. Brackets that look like a slip are refused, since their
/// words would otherwise be taught as no slot at all.
fn parse(line: &str) -> Result<(String, Vec<Mark<'_>>), &'static str> {
    let (mut text, mut marks, mut open) = (String::new(), Vec::new(), None);
    let mut rest = line.chars();
    while let Some(c) = rest.next() {
        match c {
            '\\' if rest.as_str().starts_with(['[', ']', '#', '\\']) => text.extend(rest.next()),
            '[' if open.is_some() => return Err("the square brackets do not pair up"),
            '[' => open = Some(text.len()),
            ']' => {
                let start = open.take().ok_or("a `]` has no `[` before it")?;
                let slot = rest.as_str().strip_prefix('(').ok_or(
                    "`[text]` must be followed at once by `(type)`; if it is text, write `\\[` and `\\]`",
                )?;
                let (kind, after) = slot.split_once(')').ok_or("a `(` is never closed")?;
                let kind = kind.trim();
                if text[start..].trim().is_empty() || kind.is_empty() || kind.contains(['[', '(']) {
                    return Err("a slot needs both text and a type, as in `[hall](room)`");
                }
                marks.push(Mark { bytes: start..text.len(), kind });
                rest = after.chars();
            }
            _ => text.push(c),
        }
    }
    if open.is_some() { Err("a `[` is never closed") } else { Ok((text, marks)) }
}
