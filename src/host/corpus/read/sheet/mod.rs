//! CSV and TSV from a spreadsheet, with a token, a sentence or an entity in each row.

mod cells;
mod layout;

use std::borrow::Cow;

use self::layout::{Content, Layout, SAMPLE_ROWS, rows};
pub(super) use self::layout::{TITLE_ROWS, is_header, recognise};
use super::builder::Builder;
use super::{inline, utterances};
use crate::host::corpus::numbering::Numbering;
use crate::host::prelude::*;

/// `text` without the quotes that a spreadsheet of one column has put around its lines. That shows in
/// all lines with a comma or a quotation mark having them, and no others.
pub(super) fn unquote_lines(text: &str) -> Cow<'_, str> {
    fn unquote(line: &str) -> Option<String> {
        let Some(inside) = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
            return (!line.contains([',', '"'])).then(|| line.into());
        };
        let is_cell = inside.contains([',', '"']) && !inside.replace("\"\"", "").contains('"');
        is_cell.then(|| inside.replace("\"\"", "\""))
    }
    let lines = text.lines().map(|line| Some(unquote(line)? + "\n"));
    lines.collect::<Option<String>>().map_or(text.into(), Cow::from)
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let layout = Layout::of(text, builder.source)?;
    let Layout { header, ref names, width, word, .. } = layout;
    for (line, row) in rows(text, layout.separator).take_while(|(line, _)| *line <= header) {
        let filled = row.iter().filter(|cell| !cell.is_empty()).count();
        if row != *names && filled >= if names.is_empty() { 1 } else { width } {
            builder.drop_title(line);
        }
    }
    let content = layout.content(text)?;
    let top = Vec::from_iter(layout.data(text).take(SAMPLE_ROWS));
    let numbering = layout.number.filter(|_| layout.sentence.is_none()).and_then(|at| {
        let numbers = top.iter().filter_map(|(_, row)| row.get(at).filter(|it| !it.is_empty()));
        // pandas numbers all the rows of a file.
        let numbering = Numbering::of(numbers.clone())?;
        let mut pairs = numbers.clone().zip(numbers.skip(1));
        pairs.any(|(last, now)| numbering.starts_sentence(last, now)).then_some((at, numbering))
    });
    if matches!(content, Content::Token(_))
        && (layout.sentence, numbering) == (None, None)
        && !layout.data(text).any(|(_, row)| row.as_slice().is_empty())
    {
        builder.expect_no_breaks(layout.data(text).count());
    }

    let mut entities = cells::Entities::default();
    let has_offsets = matches!(content, Content::Span(_));
    let untrimmed = if has_offsets { layout.untrimmed_texts(text) } else { HashMap::default() };
    let [mut sentence, mut document, mut number] = <[String; 3]>::default();
    for (record, (line, row)) in (1..).zip(layout.data(text)) {
        let cell = |at: usize| row.get(at).unwrap_or("");
        // A sentence's or document's name may stand in its first row alone.
        let changes = |column: Option<usize>, name: &mut String| {
            let now = column.map_or("", cell);
            !now.is_empty() && std::mem::replace(name, now.into()) != now
        };
        let (words, is_empty) = (cell(word), row.as_slice().is_empty());
        if changes(layout.document, &mut document) || words == "-DOCSTART-" {
            builder.start_document();
        }
        let restarts = numbering.is_some_and(|(at, numbering)| {
            numbering.starts_sentence(&std::mem::replace(&mut number, cell(at).into()), cell(at))
        });
        if changes(layout.sentence, &mut sentence)
            || restarts
            || (is_empty && layout.sentence.is_none())
        {
            builder.end_sentence();
        }
        match content {
            _ if is_empty || words == "-DOCSTART-" => {}
            _ if row.iter().skip(width).any(|cell| !cell.is_empty()) => {
                let cause =
                    format!("this row has {} cells, not {width}; is a quote missing?", row.len());
                builder.refuse(line, cause);
            }
            Content::Tags => inline::read(line, words, builder),
            Content::Slots => utterances::read(line, words, builder),
            Content::Sentence(label) => cells::read(line, record, words, cell(label), builder),
            Content::Span(columns) => {
                entities.add(line, untrimmed.get(&line).map_or(words, |it| it), columns.map(cell));
            }
            Content::Token(_) if words.contains('\n') => {
                builder.refuse(line, "a quote is not closed")
            }
            Content::Token(label) => {
                let inputs = Vec::from_iter(layout.inputs.iter().map(|&at| cell(at)));
                builder.push(line, &inputs, cell(label));
            }
        }
    }
    entities.finish(builder);
    Ok(())
}
