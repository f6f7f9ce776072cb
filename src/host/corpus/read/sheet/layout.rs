//! What separates the cells of a spreadsheet, where its header is, and which columns hold what.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::cells;
use crate::host::corpus::read::labels::resembles_label;
use crate::host::corpus::read::{inline, utterances};
use crate::host::corpus::{Scheme, Source};
use crate::host::prelude::*;

// What headers call the columns, in lower case and letters alone, in order of preference.
const WORDS: &[&str] =
    &["token", "word", "form", "tokens", "words", "text", "utterance", "sentence"];
const LABELS: &[&str] = &[
    "ner",
    "nertag",
    "nertags",
    "nerlabel",
    "bio",
    "iob",
    "biotag",
    "iobtag",
    "ne",
    "netag",
    "label",
    "labels",
    "tag",
    "tags",
    "entity",
    "entities",
    "spans",
    "nerlabels",
    "wordlabels",
    "annotations",
];
const SENTENCES: &[&str] = &[
    "sentenceid",
    "sentid",
    "sid",
    "sentenceidx",
    "sentenceindex",
    "sentenceno",
    "sentencenum",
    "sentencenumber",
    "sentno",
    "sentnum",
    "utteranceid",
    "sentence",
    "sent",
];
const DOCUMENTS: &[&str] = &["documentid", "docid", "document", "doc"];
const STARTS: &[&str] = &["start", "startoffset", "startchar", "begin"];
const ENDS: &[&str] = &["end", "endoffset", "endchar"];
const NUMBERS: &[&str] = &["", "id", "index", "tokenid", "wordid", "unnamed"];

const SEPARATORS: [u8; 4] = *b"\t,;|";
/// Rows that may hold a title, above the header.
pub const TITLE_ROWS: usize = 20;
pub(super) const SAMPLE_ROWS: usize = 200;

/// A row's line, and its cells.
pub(super) type Row = (usize, StringRecord);

/// The columns that have one of these `names`, in the order of those.
fn columns<'a>(
    header: &'a [&str],
    names: &'a [&str],
) -> impl DoubleEndedIterator<Item = usize> + 'a {
    let letters = |cell: &str| cell.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    names.iter().filter_map(move |name| header.iter().position(|cell| letters(cell) == *name))
}

fn column(header: &[&str], names: &[&str]) -> Option<usize> {
    columns(header, names).next()
}

/// Whether `cells` name a column of words and one of labels.
pub fn is_header(cells: &[&str]) -> bool {
    column(cells, WORDS).is_some()
        && column(cells, LABELS).is_some()
        && !cells.iter().any(|cell| Scheme::is_label(cell))
}

/// The rows of `text`. Tools other than spreadsheets write tabs with no quoting, and there a lone
/// `"` is a token.
pub(super) fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    trimmed_rows(text, separator, Trim::All)
}

fn trimmed_rows(text: &str, separator: u8, trim: Trim) -> impl Iterator<Item = Row> {
    let quoting = separator != b'\t' || !has_bare_quotes(text);
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .quoting(quoting)
        .has_headers(false)
        .flexible(true)
        .trim(trim)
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
        let votes = filled.take(SAMPLE_ROWS).map(|(_, row)| match row.get(1) {
            _ if label_column(&row).is_some() => 1,
            Some("") => 0,
            Some(_) if Scheme::is_label(&row[0]) => 1,
            _ => -1,
        });
        votes.sum::<i32>() > 0
    })
}

/// The last cell of `row` that holds a label, or one for each word of the first.
fn label_column(row: &StringRecord) -> Option<usize> {
    (1..row.len()).rfind(|&at| Scheme::is_label(&row[at]) || cells::are_parallel(&row[0], &row[at]))
}

/// Whether `text`, in which tabs come before labels, has what a file of columns has not: quoted
/// cells, whole sentences, or nothing in place of `O`.
fn is_tabbed_sheet(text: &str) -> bool {
    let quoted = text.starts_with('"') && text.contains("\"\t\"");
    let quoted = quoted || text.contains("\"\"\"\"\t") || text.contains("\",\"\t");
    let pairs = Vec::from_iter(text.lines().filter_map(|line| line.split_once('\t')));
    let mostly =
        |holds: fn(&&(&str, &str)) -> bool| 2 * pairs.iter().filter(holds).count() > pairs.len();
    (quoted && !has_bare_quotes(text))
        || mostly(|(words, labels)| cells::are_parallel(words, labels))
        || mostly(|(word, label)| !word.trim().is_empty() && label.trim().is_empty())
}

pub fn recognise(text: &str) -> bool {
    find_header(text).is_some()
        || separator_before_labels(text).is_some_and(|it| it != b'\t' || is_tabbed_sheet(text))
}

/// Which columns hold what.
#[derive(Default)]
pub(super) struct Layout {
    pub separator: u8,
    /// The last line above the data.
    pub header: usize,
    /// The header's cells, if there is one.
    pub names: StringRecord,
    pub width: usize,
    pub word: usize,
    /// None if the entities are marked in the text.
    label: Option<usize>,
    pub sentence: Option<usize>,
    pub document: Option<usize>,
    /// A column that numbers the rows in some way.
    pub number: Option<usize>,
    /// The columns of a span's first character, and of the one after its last.
    offsets: Option<(usize, usize)>,
    /// The word's column, and then those that templates may read.
    pub inputs: Vec<usize>,
}

fn no_header() -> Error {
    Error::new(
        "no header names the columns, as `word,label` does; \
         add one, or give --token-column and --label-column",
    )
}

impl Layout {
    pub fn of(text: &str, source: &Source) -> Result<Layout> {
        let Some((separator, (header, row))) = find_header(text) else {
            return Self::without_header(text, source);
        };
        let names = Vec::from_iter(&row);
        let below = rows(text, separator).filter(|(line, _)| *line > header);
        let sample = Vec::from_iter(below.take(SAMPLE_ROWS));
        let cells = |at: usize| sample.iter().filter_map(move |(_, row)| row.get(at));
        // Beside offsets, one column may hold the entity's own text. Beside labels, one may hold
        // parts of speech.
        let longest =
            columns(&names, WORDS).rev().max_by_key(|&at| cells(at).map(str::len).sum::<usize>());
        let usual = column(&names, STARTS).and(longest).or(column(&names, WORDS));
        let word = source.token_column.or(usual).ok_or_else(no_header)?;
        let with_labels = columns(&names, LABELS).find(|&at| cells(at).any(Scheme::is_label));
        let label = source.label_column.or(with_labels).or(column(&names, LABELS));
        let [sentence, document, number, start, end] =
            [SENTENCES, DOCUMENTS, NUMBERS, STARTS, ENDS]
                .map(|known| column(&names, known).filter(|&at| at != word));
        let others = (0..names.len()).filter(|&at| {
            ![Some(word), label, sentence, document].contains(&Some(at))
                && column(&names[at..=at], NUMBERS).is_none()
        });
        let (inputs, width) = (std::iter::once(word).chain(others).collect(), names.len());
        let (names, offsets) = (row, start.zip(end));
        Ok(Layout {
            separator,
            header,
            names,
            width,
            word,
            label,
            sentence,
            document,
            number,
            offsets,
            inputs,
        })
    }

    fn without_header(text: &str, source: &Source) -> Result<Layout> {
        let given = source.label_column;
        let widest = || SEPARATORS.into_iter().max_by_key(|&s| text.matches(char::from(s)).count());
        let separator =
            separator_before_labels(text).or(given.and(widest())).ok_or_else(no_header)?;
        let sample = Vec::from_iter(rows(text, separator).take(SAMPLE_ROWS));
        let labelled = sample.iter().find(|(_, row)| label_column(row).is_some());
        let first = labelled.or(sample.iter().find(|(_, row)| !row.is_empty()));
        let (_, first) = first.ok_or_else(no_header)?;
        let label = given.or(label_column(first)).ok_or_else(no_header)?;
        // With more columns, a sentence's number could be taken for the word.
        let word = source.token_column.or((label == 1).then_some(0)).ok_or_else(no_header)?;
        // Only among labels with prefixes is it clear that a row above them has none.
        let labels = || sample.iter().filter_map(|(line, row)| Some((line, row.get(label)?)));
        let is_clear =
            ["O", "B-"].iter().all(|it| labels().any(|(_, label)| label.starts_with(it)));
        let data = labels().find(|(_, cell)| cell.split([' ', ',']).any(resembles_label));
        let header = data.map(|(line, _)| line - 1).filter(|&rows| is_clear && rows <= TITLE_ROWS);
        Ok(Layout {
            separator,
            header: header.unwrap_or(0),
            width: first.len(),
            word,
            label: Some(label),
            inputs: vec![word],
            ..Layout::default()
        })
    }

    /// The rows below the header. Files that were joined repeat that.
    pub fn data<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Row> + 'a {
        let is_header = |row: &StringRecord| !row.is_empty() && *row == self.names;
        rows(text, self.separator).filter(move |(line, row)| *line > self.header && !is_header(row))
    }

    /// The text of each line with the spaces before it, which offsets count. If the header has
    /// such spaces too, they only follow the separator, and there is none.
    pub fn untrimmed_texts(&self, text: &str) -> HashMap<usize, String> {
        let rows = trimmed_rows(text, self.separator, Trim::None);
        let texts = rows.filter_map(|(line, row)| Some((line, row.get(self.word)?.to_owned())));
        let texts = HashMap::from_iter(
            texts.filter(|(_, it)| it.starts_with(' ') && !it.trim().is_empty()),
        );
        if texts.contains_key(&self.header) { HashMap::default() } else { texts }
    }

    /// Whether most cells of `column` that are not empty pass `test`.
    fn mostly(&self, text: &str, column: usize, test: fn(&str) -> bool) -> bool {
        let passed = self.data(text).filter_map(|(_, row)| {
            row.get(column)
                .filter(|cell| !cell.is_empty())
                .map(|cell| if test(cell) { 1 } else { -1 })
        });
        passed.sum::<i64>() >= 0
    }

    pub fn content(&self, text: &str) -> Result<Content> {
        let any_word = |test: fn(&str) -> bool| {
            self.data(text).any(|(_, row)| {
                row.get(self.word).is_some_and(test) && !row.iter().any(Scheme::is_label)
            })
        };
        let Some(label) = self.label.filter(|_| !any_word(has_markup)) else {
            return Ok(if any_word(inline::recognise) { Content::Tags } else { Content::Slots });
        };
        if self.mostly(text, label, cells::is_list) && self.offsets.is_none() {
            return Ok(Content::Sentence(label));
        }
        let is_text = self.mostly(text, self.word, |cell| cell.contains(' '));
        match self.offsets {
            _ if self.data(text).any(|(_, row)| row.get(label) == Some("O")) => {
                Ok(Content::Token(label))
            }
            Some((start, end)) if is_text => Ok(Content::Span([start, end, label])),
            _ if is_text && !self.mostly(text, label, Scheme::is_label) => Err(Error::new(
                "each row has several words and one label, which does not say where an entity is; \
                 give a label for each word, or add `start` and `end` columns",
            )),
            _ => Ok(Content::Token(label)),
        }
    }
}

/// What each row holds, with the columns of its labels.
#[derive(Clone, Copy)]
pub(super) enum Content {
    Token(usize),
    Sentence(usize),
    /// A text, and the start, end and type of one of its entities.
    Span([usize; 3]),
    Tags,
    Slots,
}
