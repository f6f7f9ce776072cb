//! Corpora with one token a line: CoNLL, CRF++, Universal NER and CoNLL-U.

use super::builder::Builder;
use super::labels::resembles_label;
use super::sheet::{TITLE_ROWS, is_header};
use crate::host::corpus::Scheme;
use crate::host::corpus::numbering::Numbering;
use crate::host::corpus::table::{Line, SAMPLE_LINES, Table};
use crate::host::prelude::*;

/// Which columns of a file hold what.
struct Layout {
    /// The word's, and then those that templates may read.
    inputs: Vec<usize>,
    label: usize,
    /// What the first column counts.
    numbering: Option<Numbering>,
    /// The label is one of the `KEY=VALUE` pairs in CoNLL-U's last column.
    in_misc: bool,
}

const CONLLU_WIDTH: usize = 10;
const CONLLU_UPOS: usize = 3;
const CONLLU_MISC: usize = 9;

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let (title, text) = text.split_at(title_len(text));
    for (number, line) in (1..).zip(title.lines()).filter(|(_, line)| is_row(line)) {
        if !is_header(&Vec::from_iter(line.split_whitespace())) {
            builder.drop_title(number);
        }
    }
    let (mut table, mut cells, mut inputs) = (Table::new(text), Vec::new(), Vec::new());
    let layout = layout(text, &table, builder)?;
    if layout.numbering.is_none() && !text.trim().lines().any(|line| line.trim().is_empty()) {
        builder.expect_no_breaks(text.lines().count());
    }
    // What is left of the sentence's `# text =` comment, which shows where its spaces are.
    let (mut spaced, mut first_row, mut last_number) = (None::<&str>, None, "");
    for (number, line) in (1 + title.lines().count()..).zip(text.lines()) {
        match table.read(number, line, &mut cells) {
            // Files that were joined repeat their header.
            Ok(Line::Row) if *first_row.get_or_insert(line) == line && is_header(&cells) => {}
            Ok(Line::Row) if layout.numbering.is_some() && Numbering::is_extra_row(cells[0]) => {}
            Ok(Line::Row) => {
                let last = std::mem::replace(&mut last_number, cells[0]);
                if layout.numbering.is_some_and(|it| it.starts_sentence(last, cells[0])) {
                    builder.end_sentence();
                }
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

fn is_row(line: &str) -> bool {
    !line.trim().is_empty() && !line.starts_with('#') && !line.starts_with("-DOCSTART-")
}

/// The bytes of any lines with no label that stand above rows with prefixed ones: a title, which a
/// blank line follows, or a header in some other language.
fn title_len(text: &str) -> usize {
    let lines = Vec::from_iter(text.split_inclusive('\n').take(10 * TITLE_ROWS));
    let cells = |at: usize| lines[at].split_whitespace();
    let rows = Vec::from_iter((0..lines.len()).filter(|&at| is_row(lines[at])));
    let above = rows.iter().take_while(|&&at| !cells(at).any(resembles_label)).count();
    let (above, data) = rows.split_at(above);
    let labelled =
        Vec::from_iter(data.iter().filter_map(|&at| cells(at).rfind(|c| resembles_label(c))));
    if above.len() > TITLE_ROWS
        || 10 * labelled.len() < 9 * data.len()
        || !labelled.iter().any(|label| label.starts_with("B-"))
    {
        return 0;
    }
    let is_title = |&&at: &&usize| {
        let is_alone = at == 0 || !is_row(lines[at - 1]);
        let names_columns = cells(at).count() == cells(data[0]).count()
            && cells(at).all(|cell| cell.contains(char::is_lowercase));
        lines[at + 1].trim().is_empty() || (is_alone && names_columns && at + 1 == data[0])
    };
    above.iter().rfind(is_title).map_or(0, |&at| lines[..=at].iter().map(|line| line.len()).sum())
}

fn layout(text: &str, table: &Table, builder: &mut Builder) -> Result<Layout> {
    let (width, sample, source) = (table.width, table.sample(text), builder.source);
    let rows = text.lines().take(SAMPLE_LINES).filter(|line| is_row(line)).count();
    let has_label = sample.iter().flatten().any(|cell| Scheme::is_label(cell));
    let is_prose = rows > 2 && rows >= 2 * sample.len() && !has_label;
    if is_prose || (width < 2 && !sample.is_empty()) {
        return Err(Error::new(
            "no labels were found: the lines are not each a token and its label, and no entity is \
             marked in them; if this is a corpus, name its format with --corpus-format",
        ));
    }
    let numbering = table.numbering.filter(|_| width > 2 && source.token_column != Some(0));
    let numbered = numbering.is_some();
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
    let rival = (token + 1..label).rfind(|&column| share_types(&sample, column, label));
    let label = match rival.filter(|_| source.label_column.is_none()) {
        // After a numbered token, later columns hold nested entities or an earlier annotation.
        Some(rival) => {
            let chosen = if numbered { rival } else { label };
            let cause = format!("columns {rival} and {label} both hold entity labels");
            builder.repair(1, format!("{cause}; {chosen} is read, unless --label-column differs"));
            chosen
        }
        None => label,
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
    let wordy = |column: usize| {
        4 * sample.iter().filter(|row| row[column].contains(char::is_alphabetic)).count()
            > sample.len()
    };
    if source.token_column.is_none()
        && sample.len() > 1
        && !wordy(token)
        && let Some(other) = (token + 1..label).find(|&column| wordy(column) && !conllu)
    {
        return Err(Error::new(format!(
            "column {token} holds numbers and column {other} words; \
             say which to read with --token-column"
        )));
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
    Ok(Layout { inputs: std::iter::once(token).chain(others).collect(), label, numbering, in_misc })
}

fn scheme_of(rows: &[Vec<&str>], column: usize) -> Scheme {
    Scheme::detect(rows.iter().map(|row| (row[column], 1)))
}

fn holds_prefixes(rows: &[Vec<&str>], column: usize) -> bool {
    scheme_of(rows, column).has_prefixes() && rows.iter().any(|row| row[column].starts_with("B-"))
}

/// Whether two columns of prefixed labels have a type in common, as chunks and entities have not.
fn share_types(rows: &[Vec<&str>], first: usize, second: usize) -> bool {
    let starts = |column: usize| {
        IndexSet::from_iter(rows.iter().map(|row| row[column]).filter(|it| it.starts_with("B-")))
    };
    !starts(first).is_disjoint(&starts(second))
}

/// The last of `columns` that holds entity labels.
fn entity_column(rows: &[Vec<&str>], columns: std::ops::Range<usize>) -> Option<usize> {
    let has_entities = |column: usize| rows.iter().any(|row| row[column] != "O");
    let mut labelled = columns.rev().filter(|&column| scheme_of(rows, column) != Scheme::Plain);
    labelled.clone().find(|&column| has_entities(column)).or(labelled.next())
}

fn label_in_misc(cell: &str) -> Option<&str> {
    let mut pairs = cell.split('|').filter_map(|pair| pair.split_once('='));
    pairs.find(|(key, _)| matches!(*key, "NER" | "NE" | "ner" | "name")).map(|(_, label)| label)
}
