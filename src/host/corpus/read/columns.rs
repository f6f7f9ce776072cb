//! Corpora with one token a line: CoNLL, CRF++, Universal NER and CoNLL-U.

use super::builder::Builder;
use super::sheet::is_header;
use crate::host::corpus::table::{Line, Table};
use crate::host::corpus::{Scheme, Source};
use crate::host::prelude::*;

/// Which columns of a file hold what.
struct Layout {
    /// The word's, and then those that templates may read.
    inputs: Vec<usize>,
    label: usize,
    /// The first column numbers the tokens.
    numbered: bool,
    /// The label is one of the `KEY=VALUE` pairs in CoNLL-U's last column.
    in_misc: bool,
}

const CONLLU_WIDTH: usize = 10;
const CONLLU_UPOS: usize = 3;
const CONLLU_MISC: usize = 9;

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let (mut table, mut cells, mut inputs) = (Table::new(text), Vec::new(), Vec::new());
    let layout = layout(text, &table, builder.source)?;
    // What is left of the sentence's `# text =` comment, which shows where its spaces are.
    let (mut spaced, mut at_top) = (None::<&str>, true);
    for (number, line) in (1..).zip(text.lines()) {
        match table.read(number, line, &mut cells) {
            Ok(Line::Row) if std::mem::take(&mut at_top) && is_header(&cells) => {}
            // CoNLL-U's `3-4` and `3.1` repeat or add to the words around them.
            Ok(Line::Row) if layout.numbered && cells[0].contains(['-', '.']) => {}
            Ok(Line::Row) => {
                inputs.clear();
                inputs.extend(layout.inputs.iter().map(|&column| cells[column]));
                let cell = cells[layout.label];
                let label = if layout.in_misc { label_in_misc(cell).unwrap_or("O") } else { cell };
                builder.push(number, &inputs, label);
                if spaced.is_some_and(|rest| rest.starts_with(inputs[0])) {
                    builder.attach();
                }
                spaced = spaced.and_then(|rest| rest.trim_start().strip_prefix(inputs[0]));
            }
            Ok(Line::Blank) => {
                builder.end_sentence();
                spaced = None;
            }
            Ok(Line::Document) => builder.start_document(),
            Ok(Line::Comment) => spaced = line.strip_prefix("# text =").or(spaced),
            Err(error) => builder.refuse(number, error.cause()),
        }
    }
    Ok(())
}

fn layout(text: &str, table: &Table, source: &Source) -> Result<Layout> {
    let (width, sample) = (table.width, table.sample(text));
    if width < 2 && !sample.is_empty() {
        return Err(Error::new(
            "the rows have one column, but each needs a token and a label; \
             if this is another format, name it with --corpus-format",
        ));
    }
    let numbered = table.numbered && width > 2 && source.token_column != Some(0);
    let token = source.token_column.unwrap_or(numbered.into());
    let conllu = numbered && width == CONLLU_WIDTH;
    let in_misc = conllu
        && source.label_column.is_none_or(|column| column == CONLLU_MISC)
        && text
            .lines()
            .filter_map(|row| row.trim_end().rsplit_once('\t'))
            .any(|(_, misc)| label_in_misc(misc).is_some());
    let label = match source.label_column {
        Some(column) => column,
        None if in_misc => CONLLU_MISC,
        None if conllu => CONLLU_UPOS,
        None if numbered => entity_column(&sample, 2..width).unwrap_or(width - 1),
        None => width.max(2) - 1,
    };
    if !sample.is_empty() && (token.max(label) >= width || token == label) {
        return Err(Error::new(format!(
            "the token and the label must be in different columns from 0 to {}, \
             not {token} and {label}",
            width - 1
        )));
    }
    if source.token_column.is_none() && sample.len() > 1 && holds_prefixes(&sample, token) {
        let cause = format!(
            "column {token} holds labels, not words; give --token-column and --label-column"
        );
        return Err(Error::new(cause));
    }
    if source.label_column.is_none()
        && source.scheme.is_none()
        && scheme_of(&sample, label) == Scheme::Plain
        && let Some(other) = (0..width).find(|&column| holds_prefixes(&sample, column))
    {
        return Err(Error::new(format!(
            "column {other} holds entity labels and column {label} other tags; \
             say which to read with --label-column"
        )));
    }
    let others =
        (usize::from(numbered)..width).filter(|&column| column != token && column != label);
    Ok(Layout { inputs: std::iter::once(token).chain(others).collect(), label, numbered, in_misc })
}

fn scheme_of(rows: &[Vec<&str>], column: usize) -> Scheme {
    Scheme::detect(rows.iter().map(|row| (row[column], 1)))
}

fn holds_prefixes(rows: &[Vec<&str>], column: usize) -> bool {
    scheme_of(rows, column).has_prefixes() && rows.iter().any(|row| row[column].starts_with("B-"))
}

/// The last of `columns` that holds entity labels.
fn entity_column(
    rows: &[Vec<&str>],
    mut columns: impl DoubleEndedIterator<Item = usize>,
) -> Option<usize> {
    columns.rfind(|&column| scheme_of(rows, column) != Scheme::Plain)
}

fn label_in_misc(cell: &str) -> Option<&str> {
    let mut pairs = cell.split('|').filter_map(|pair| pair.split_once('='));
    pairs.find(|(key, _)| matches!(*key, "NER" | "NE" | "ner" | "name")).map(|(_, label)| label)
}
