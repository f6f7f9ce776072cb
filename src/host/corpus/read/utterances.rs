//! Corpora with one example a line: `set the [hall](room) light to [40](level) percent`.

use serde::Deserialize;
use serde_json::Deserializer;

use super::builder::Builder;
use super::marked::{self, Mark};
use crate::host::prelude::*;

/// Whether `line` has a slot.
pub(super) fn recognise(line: &str) -> bool {
    line.contains("](") || line.contains("]{\"")
}

/// Reads a file. If its examples are items of lists, as Rasa's are, only those of intents count.
pub(super) fn read_all(text: &str, builder: &mut Builder) {
    let item = |line| str::trim_start(line).strip_prefix("- ");
    let lines = || (1..).zip(text.lines());
    let section = |line| {
        let heading = item(line).or(str::strip_prefix(line, "## "))?.split_once(':')?.0;
        ["intent", "synonym", "regex", "lookup"].into_iter().find(|&known| known == heading)
    };
    if !text.lines().any(|line| section(line) == Some("intent")) {
        return lines().for_each(|(number, line)| read(number, line, builder));
    }
    let mut in_intent = false;
    for (number, line) in lines() {
        match (section(line), item(line).filter(|_| in_intent)) {
            (Some(section), _) => in_intent = section == "intent",
            (_, Some(example)) => match parse(example.trim()) {
                Ok((text, mut marks)) => {
                    // After a colon comes the value that the text is a synonym of.
                    marks
                        .iter_mut()
                        .for_each(|it| it.kind = it.kind.split(':').next().unwrap_or(""));
                    marked::push(number, &text, marks, builder);
                }
                Err(cause) => builder.refuse(number, cause),
            },
            _ if recognise(line) && !line.trim_start().starts_with('#') => {
                builder.refuse(number, "an example starts with `- `, below an intent");
            }
            _ => {}
        }
    }
}

/// The type in the `(type)` or `{"entity": "type"}` that `text` starts with, and what follows that.
fn slot(text: &str) -> Result<(&str, &str), &'static str> {
    #[derive(Deserialize)]
    struct Slot<'a> {
        entity: &'a str,
    }
    if text.starts_with('{') {
        let mut values = Deserializer::from_str(text).into_iter::<Slot>();
        let slot = values.next().and_then(Result::ok).ok_or("the braces name no \"entity\"")?;
        return Ok((slot.entity, &text[values.byte_offset()..]));
    }
    let slot = text.strip_prefix('(').ok_or(
        "`[text]` must be followed at once by `(type)`; if it is text, write `\\[` and `\\]`",
    )?;
    slot.split_once(')').ok_or("a `(` is never closed")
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
                let (kind, after) = slot(rest.as_str())?;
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
