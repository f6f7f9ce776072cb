//! Corpora with one example a line: `set the [hall](room) light to [40](level) percent`.

use super::builder::Builder;
use crate::host::prelude::*;

/// Whether `text` looks like utterances. A column file can hold `](` too, in a token.
pub(super) fn recognise(text: &str) -> bool {
    let lines = || text.lines().filter(|line| !line.trim().is_empty()).take(2000);
    20 * lines().filter(|line| line.contains("](")).count() > lines().count()
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<()> {
    for (number, line) in (1..).zip(text.lines()) {
        let mut rest = line.trim();
        if rest == "#" || rest.starts_with("# ") {
            continue;
        }
        while !rest.is_empty() {
            let (before, slot) = next_slot(rest).map_err(|cause| Error::at(number, cause))?;
            builder.push_text(number, before, None);
            let Some(Slot { text, kind, after }) = slot else { break };
            builder.push_text(number, text, Some(kind));
            rest = after;
        }
        builder.end_sentence();
    }
    Ok(())
}

struct Slot<'a> {
    text: &'a str,
    kind: &'a str,
    after: &'a str,
}

/// The text before the first slot, and that slot. Brackets that look like a slip are refused,
/// since their words would otherwise be taught as no slot at all.
fn next_slot(line: &str) -> Result<(&str, Option<Slot<'_>>), &'static str> {
    let Some((before, rest)) = line.split_once('[') else {
        return if line.contains(']') {
            Err("a `]` has no `[` before it")
        } else {
            Ok((line, None))
        };
    };
    let (text, rest) = rest.split_once(']').ok_or("a `[` is never closed")?;
    if before.contains(']') || text.contains('[') {
        return Err("the square brackets do not pair up");
    }
    let rest = rest.strip_prefix('(').ok_or("`[text]` must be followed at once by `(type)`")?;
    let (kind, after) = rest.split_once(')').ok_or("a `(` is never closed")?;
    if text.trim().is_empty() || kind.trim().is_empty() || kind.contains(['[', '(']) {
        return Err("a slot needs both text and a type, as in `[hall](room)`");
    }
    Ok((before, Some(Slot { text, kind: kind.trim(), after })))
}
