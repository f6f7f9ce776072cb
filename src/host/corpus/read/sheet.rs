//! CSV and TSV from a spreadsheet, with a token or a sentence in each row.

use csv::{ReaderBuilder, StringRecord, Trim};
use serde_json::{Value, json};

use super::builder::Builder;
use super::{inline, json, utterances};
use crate::host::corpus::Scheme;
use crate::host::prelude::*;

// What headers call the columns, in lower case and letters alone, in order of preference.
const WORDS: &[&str] =
    &["token", "word", "form", "tokens", "words", "text", "utterance", "sentence"];
const LABELS: &[&str] = &[
    "ner", "nertag", "nertags", "nerlabel", "bio", "iob", "biotag", "iobtag", "ne", "netag",
    "label", "labels", "tag", "tags", "entity", "entities", "spans",
];
const SENTENCES: &[&str] =
    &["sentenceid", "sentid", "sentenceidx", "sentenceno", "sentencenumber", "sentence", "sent"];
const DOCUMENTS: &[&str] = &["documentid", "docid", "document", "doc"];
const NUMBERS: &[&str] = &["", "id", "index", "tokenid", "wordid", "unnamed"];

const SEPARATORS: [u8; 4] = *b"\t,;|";
/// Rows that may hold a title, above the header.
const TITLE_ROWS: usize = 20;
const SAMPLE_ROWS: usize = 200;

/// A row's line, and its cells.
type Row = (usize, StringRecord);

fn column(header: &[&str], names: &[&str]) -> Option<usize> {
    let letters = |cell: &str| cell.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    names.iter().find_map(|name| header.iter().position(|cell| letters(cell) == *name))
}

/// Whether `cells` name a column of words and one of labels.
pub(super) fn is_header(cells: &[&str]) -> bool {
    column(cells, WORDS).is_some()
        && column(cells, LABELS).is_some()
        && !cells.iter().any(|cell| Scheme::is_label(cell))
}

/// The rows of `text`. Tools other than spreadsheets write tabs with no quoting, and there a lone
/// `"` is a token.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let quoting = separator != b'\t' || !has_bare_quotes(text);
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .quoting(quoting)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok).flat_map(|cells| {
        // The parser passes over empty lines, but they end sentences.
        let (line, at) =
            cells.position().map_or((1, 0), |p| (p.line() as usize, p.byte() as usize));
        let empty = text[at..].bytes().take_while(|&byte| byte == b'\n').count();
        (empty > 0).then(|| (line, StringRecord::new())).into_iter().chain([(line + empty, cells)])
    })
}

fn has_bare_quotes(text: &str) -> bool {
    let mut cells = text.split(['\t', '\n']);
    let is_odd = |cell: &str| cell.matches('"').count() % 2 == 1;
    // Where even the first cell is quoted, all are.
    cells
        .next()
        .is_some_and(|first| is_odd(first) || (!first.starts_with('"') && cells.any(is_odd)))
}

fn has_markup(cell: &str) -> bool {
    inline::recognise(cell) || utterances::recognise(cell)
}

/// The separator that gives a header, and that header's line.
fn find_header(text: &str) -> Option<(u8, Row)> {
    let headers = SEPARATORS.into_iter().filter_map(|separator| {
        let sample = Vec::from_iter(rows(text, separator).take(SAMPLE_ROWS));
        let is_data = |cell: &str| Scheme::is_label(cell) || has_markup(cell);
        let above_data = sample.iter().take_while(|(_, cells)| !cells.iter().any(is_data));
        let header = above_data.take(TITLE_ROWS).find(|(line, cells)| {
            let cells = Vec::from_iter(cells);
            let marked = |at| {
                sample
                    .iter()
                    .any(|(below, row)| below > line && row.get(at).is_some_and(has_markup))
            };
            is_header(&cells) || column(&cells, WORDS).is_some_and(marked)
        });
        Some((separator, header?.clone()))
    });
    // One column alone is cut at no tab, and is quoted as if commas could cut it.
    headers.max_by_key(|(separator, (_, cells))| (cells.len(), *separator == b','))
}

/// The separator that gives most rows a label, if it does so for most.
fn separator_before_labels(text: &str) -> Option<u8> {
    SEPARATORS.into_iter().find(|&separator| {
        let filled = rows(text, separator).filter(|(_, cells)| !cells.as_slice().is_empty());
        let votes = filled
            .take(SAMPLE_ROWS)
            .map(|(_, cells)| if cells.iter().skip(1).any(Scheme::is_label) { 1 } else { -1 });
        votes.sum::<i32>() > 0
    })
}

pub(super) fn recognise(text: &str) -> bool {
    let quoted =
        || (text.contains("\"\"\"\"\t") || text.contains("\",\"\t")) && !has_bare_quotes(text);
    find_header(text).is_some()
        || separator_before_labels(text).is_some_and(|separator| separator != b'\t' || quoted())
}

/// Which columns hold what.
struct Layout {
    separator: u8,
    /// The header's line, or zero.
    header: usize,
    width: usize,
    word: usize,
    /// None if the entities are marked in the text.
    label: Option<usize>,
    sentence: Option<usize>,
    document: Option<usize>,
    /// The word's column, and then those that templates may read.
    inputs: Vec<usize>,
}

impl Layout {
    fn of(text: &str, builder: &Builder) -> Result<Layout> {
        let (word, label) = (builder.source.token_column, builder.source.label_column);
        let unknown = || {
            Error::new(
                "no header names the columns, as `word,label` does; \
                 add one, or give --token-column and --label-column",
            )
        };
        let Some((separator, (header, names))) = find_header(text) else {
            let widest =
                || SEPARATORS.into_iter().max_by_key(|&s| text.matches(char::from(s)).count());
            let separator =
                separator_before_labels(text).or(label.and(widest())).ok_or_else(unknown)?;
            let mut data = rows(text, separator).map(|(_, cells)| cells);
            let first =
                data.find(|cells| label.is_some() || cells.iter().skip(1).any(Scheme::is_label));
            let first = Vec::from_iter(first.iter().flatten());
            let label = label.or(first.iter().rposition(|cell| Scheme::is_label(cell)));
            // With more columns, a sentence's number could be taken for the word.
            let word = word.or((label == Some(1)).then_some(0)).ok_or_else(unknown)?;
            let (width, inputs) = (first.len(), vec![word]);
            return Ok(Layout {
                separator,
                header: 0,
                width,
                word,
                label,
                sentence: None,
                document: None,
                inputs,
            });
        };
        let names = Vec::from_iter(&names);
        let word = word.or(column(&names, WORDS)).ok_or_else(unknown)?;
        let label = label.or(column(&names, LABELS));
        let [sentence, document] =
            [SENTENCES, DOCUMENTS].map(|known| column(&names, known).filter(|&at| at != word));
        let others = (0..names.len()).filter(|&at| {
            ![Some(word), label, sentence, document].contains(&Some(at))
                && column(&names[at..=at], NUMBERS).is_none()
        });
        let inputs = std::iter::once(word).chain(others).collect();
        Ok(Layout {
            separator,
            header,
            width: names.len(),
            word,
            label,
            sentence,
            document,
            inputs,
        })
    }
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let layout = Layout::of(text, builder)?;
    let data = || rows(text, layout.separator).filter(|(line, _)| *line > layout.header);
    let marked = data().any(|(_, row)| {
        row.get(layout.word).is_some_and(has_markup) && !row.iter().any(Scheme::is_label)
    });
    let tagged = data().any(|(_, row)| row.get(layout.word).is_some_and(inline::recognise));
    let label = layout.label.filter(|_| !marked);
    let is_list = |cell: &str| cell.contains(' ') || cell.starts_with('[');
    let labels =
        data().filter_map(|(_, row)| row.get(label?).filter(|c| !c.is_empty()).map(is_list));
    let by_sentence = labels.map(|is_list| if is_list { 1 } else { -1 }).sum::<i64>() >= 0;

    for (line, row) in rows(text, layout.separator).take_while(|(line, _)| *line < layout.header) {
        if row.iter().filter(|cell| !cell.is_empty()).count() >= layout.width {
            builder.repair(line, "this row stands above the header, so it is taken for a title");
        }
    }

    let (mut sentence, mut document) = (String::new(), String::new());
    for (record, (line, row)) in (1..).zip(data()) {
        let cell = |at: usize| row.get(at).unwrap_or("");
        // A sentence's or document's name may stand in its first row alone.
        let changes = |column: Option<usize>, name: &mut String| {
            let now = column.map_or("", cell);
            !now.is_empty() && std::mem::replace(name, now.into()) != now
        };
        if changes(layout.document, &mut document) {
            builder.start_document();
        }
        let is_empty = row.as_slice().is_empty();
        if changes(layout.sentence, &mut sentence) || (is_empty && layout.sentence.is_none()) {
            builder.end_sentence();
        }
        let (words, width) = (cell(layout.word), layout.width);
        match label.map(cell) {
            _ if is_empty => {}
            _ if row.iter().skip(width).any(|cell| !cell.is_empty()) => {
                let cause =
                    format!("this row has {} cells, not {width}; is a quote missing?", row.len());
                builder.refuse(line, cause);
            }
            None if tagged => inline::read(line, words, builder),
            None => utterances::read(line, words, builder),
            Some(labels) if by_sentence => read_sentence(line, record, words, labels, builder),
            Some(_) if words.contains('\n') => builder.refuse(line, "a quote is not closed"),
            Some(label) => {
                builder.push(
                    line,
                    &Vec::from_iter(layout.inputs.iter().map(|&at| cell(at))),
                    label,
                );
            }
        }
    }
    Ok(())
}

/// A row with words and labels that spaces separate, or with JSON lists.
fn read_sentence(line: usize, number: usize, words: &str, labels: &str, builder: &mut Builder) {
    if !labels.starts_with('[') {
        let [words, labels] = [words, labels].map(|cell| Vec::from_iter(cell.split_whitespace()));
        return builder.push_sentence(line, &words, &labels);
    }
    let read = serde_json::from_str::<Value>(labels).map_err(Error::new).and_then(|labels| {
        let tokens = serde_json::from_str::<Value>(words).ok();
        let record = json!({"text": words, "tokens": tokens, "labels": labels});
        json::read_record(line, number, &record, builder)
    });
    if let Err(cause) = read {
        builder.refuse(line, format!("a list in a cell must be JSON: {cause}"));
    }
}
