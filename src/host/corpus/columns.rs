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
    let (mut table, mut cells) = (Table::new(text), Vec::new());
    let layout = layout(text, &table, source)?;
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

fn layout(text: &str, table: &Table, source: &Source) -> Result<Layout> {
    let (width, sample) = (table.width, table.sample(text));
    if width < 2 && !sample.is_empty() {
        return Err(Error::new("the rows have one column, but each needs a token and a label"));
    }
    let numbered = table.numbered && source.token_column != Some(0);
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
    let others =
        (usize::from(numbered)..width).filter(|&column| column != token && column != label);
    Ok(Layout { inputs: std::iter::once(token).chain(others).collect(), label, numbered })
}

fn holds_entities(rows: &[Vec<&str>], column: usize) -> bool {
    Scheme::detect(rows.iter().map(|row| (row[column], 1))) != Scheme::Plain
}
