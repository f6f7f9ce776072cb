//! Corpora with one token a line: CoNLL, CRF++, Universal NER and CoNLL-U.

use super::builder::Builder;
use super::table::{Line, Table};
use super::{Scheme, Source};
use crate::host::prelude::*;

/// Which columns of a file hold what.
struct Layout {
    /// The word's, and then those that templates may read.
    inputs: Vec<usize>,
    label: usize,
    /// The first column numbers the tokens.
    numbered: bool,
}

const CONLLU_WIDTH: usize = 10;
const CONLLU_UPOS: usize = 3;

pub(super) fn read(text: &str, source: &Source, builder: &mut Builder) -> Result<()> {
    let layout = layout(text, source)?;
    let (mut table, mut cells) = (Table::new(text), Vec::new());
    for (number, line) in (1..).zip(text.lines()) {
        match table.read(number, line, &mut cells)? {
            // CoNLL-U's `3-4` and `3.1` repeat or add to the words around them.
            Line::Row if layout.numbered && cells[0].contains(['-', '.']) => {}
            Line::Row => {
                let inputs = layout.inputs.iter().map(|&column| cells[column]);
                builder.push(number, inputs, cells[layout.label]);
            }
            Line::Blank => builder.end_sentence(),
            Line::Document => builder.start_document(),
            Line::Comment => {}
        }
    }
    Ok(())
}

fn layout(text: &str, source: &Source) -> Result<Layout> {
    let (mut table, mut cells) = (Table::new(text), Vec::new());
    let mut sample: Vec<Vec<&str>> = Vec::new();
    for (number, line) in (1..).zip(text.lines()).take(2000) {
        if table.read(number, line, &mut cells)? == Line::Row {
            sample.push(cells.clone());
        }
    }
    let width = table.width;
    if width < 2 && !sample.is_empty() {
        return Err(Error::new("the rows have one column, but each needs a token and a label"));
    }
    let numbered = width > 2 && source.token_column != Some(0) && is_numbered(&sample);
    let token = source.token_column.unwrap_or(numbered.into());
    let label = source.label_column.unwrap_or(match width {
        CONLLU_WIDTH if numbered => CONLLU_UPOS,
        _ if numbered => (2..width).rfind(|&at| holds_entities(&sample, at)).unwrap_or(width - 1),
        _ => width.max(2) - 1,
    });
    if !sample.is_empty() && (token.max(label) >= width || token == label) {
        return Err(Error::new(format!(
            "the token and the label must be in different columns from 0 to {}, \
             not {token} and {label}",
            width - 1
        )));
    }
    let others = (usize::from(numbered)..width).filter(|&column| column != token && column != label);
    Ok(Layout { inputs: std::iter::once(token).chain(others).collect(), label, numbered })
}

/// Whether the first column counts up from 0 or 1, again and again.
fn is_numbered(rows: &[Vec<&str>]) -> bool {
    let mut last = 0;
    let mut plain = rows.iter().map(|row| row[0]).filter(|cell| {
        !cell.split_once(['-', '.']).is_some_and(|(word, _)| word.parse::<usize>().is_ok())
    });
    plain.all(|cell| {
        cell.parse().is_ok_and(|now: usize| std::mem::replace(&mut last, now) + 1 == now || now < 2)
    })
}

fn holds_entities(rows: &[Vec<&str>], column: usize) -> bool {
    Scheme::detect(rows.iter().map(|row| (row[column], 1))) != Scheme::Plain
}
