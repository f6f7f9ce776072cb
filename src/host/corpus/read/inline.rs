//! Corpora with one sentence a line: `<PERSON>Ada</PERSON> left <LOCATION>Bari</LOCATION>`.

use html_escape::decode_html_entities_to_string;

use super::builder::Builder;
use super::marked::{self, Mark};
use crate::host::prelude::*;

/// More tags than this, open at once, are no annotation.
const MAX_DEPTH: usize = 16;

struct Tag<'a> {
    name: &'a str,
    /// The name, or the type in MUC's `<ENAMEX TYPE="PERSON">`.
    kind: &'a str,
    closes: bool,
    len: usize,
}

/// The tag at the start of `text`. Any other `<` is text.
fn tag(text: &str) -> Option<Tag<'_>> {
    let rest = text.strip_prefix('<')?;
    let inside = &rest[..rest.find(['<', '>']).filter(|&end| rest[end..].starts_with('>'))?];
    let body = inside.strip_prefix('/').map_or(inside, str::trim_start).trim_end();
    let (name, kind) = match body.split_once(' ') {
        // OpenNLP's `<START:person> Ada <END>`.
        None => body.strip_prefix("START:").map_or((body, body), |kind| ("END", kind)),
        Some((name, attributes)) => {
            let at = attributes.to_ascii_lowercase().find("type=")?;
            (
                name,
                attributes[at + "type=".len()..].split(['"', '\'', ' ']).find(|v| !v.is_empty())?,
            )
        }
    };
    let is_name =
        name.starts_with(char::is_alphabetic) && !name.contains('@') && !name.contains("://");
    let closes = inside.starts_with('/') || inside == "END";
    is_name.then_some(Tag { name, kind, closes, len: inside.len() + 2 })
}

/// Whether `line` has a tag, and after it one that closes.
pub(super) fn recognise(line: &str) -> bool {
    let mut tags = line.match_indices('<').filter_map(|(at, _)| tag(&line[at..]));
    tags.any(|tag| !tag.closes) && (tags.any(|tag| tag.closes) || line.contains("/<"))
}

pub(super) fn read_all(text: &str, builder: &mut Builder) {
    (1..).zip(text.lines()).for_each(|(number, line)| read(number, line, builder));
}

pub(super) fn read(number: usize, line: &str, builder: &mut Builder) {
    let (mut text, mut marks, mut done) = (String::new(), Vec::new(), 0);
    let mut open: Vec<(Tag, usize)> = Vec::new();
    for (at, _) in line.match_indices('<') {
        let Some(tag) = tag(&line[at..]) else { continue };
        let (name, before) = (tag.name, &line[std::mem::replace(&mut done, at + tag.len)..at]);
        let opener = open.iter().rposition(|(opener, _)| opener.name.eq_ignore_ascii_case(name));
        let mistyped = before.strip_suffix('/').filter(|_| !tag.closes && opener.is_some());
        decode_html_entities_to_string(mistyped.unwrap_or(before), &mut text);
        if mistyped.is_some() {
            builder.repair(number, format!("`/<{name}>` is read as `</{name}>`"));
        }
        match opener {
            Some(opener) if tag.closes || mistyped.is_some() => {
                let (Tag { kind, .. }, start) = open.remove(opener);
                marks.push(Mark { bytes: start..text.len(), kind });
            }
            _ if tag.closes => {
                builder.repair(number, format!("`</{name}>` closes nothing, and is dropped"));
            }
            _ if open.len() == MAX_DEPTH => break,
            _ => open.push((tag, text.len())),
        }
    }
    if let Some((Tag { name, .. }, _)) = open.first() {
        let cause = format!("`<{name}>` is not closed on its line; if it is text, write `&lt;`");
        return builder.refuse(number, cause);
    }
    decode_html_entities_to_string(&line[done..], &mut text);
    marked::push(number, &text, marks, builder);
}
