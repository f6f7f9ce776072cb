//! One lexicon on disk, and how to read it.

use std::path::PathBuf;

use icu_normalizer::ComposingNormalizerBorrowed;
use serde::Deserialize;

use super::{Entry, Lexicon, Nature, level_count};
use crate::host::corpus::{Corpus, Source};
use crate::host::prelude::*;
use crate::host::{Action, Encoding, read_text};

const ENTRY_TITLES: &[&str] = &["entry", "name", "word", "phrase", "term", "text", "pattern"];
const CLASS_TITLES: &[&str] = &["class", "label", "type", "tag", "category", "kind"];
/// The header is one of this many first rows.
const TITLE_ROWS: usize = 6;

/// A list of words and phrases, each with a class or all with none. Sources that share a name are
/// joined.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct LexiconSource {
    /// What templates and rules call it.
    pub name: String,
    /// One entry a line, with any class after a tab, or a comma or semicolon in a `.csv` file.
    pub path: Option<PathBuf>,
    /// In place of a path, a tagged corpus. Each word takes its commonest tag.
    pub corpus: Option<Source>,
    /// In place of a path, the entries themselves.
    pub entries: Vec<String>,
    /// How the file's bytes are to be read.
    pub encoding: Encoding,
    /// The ASCII character between columns, which may then be quoted as in CSV.
    pub delimiter: Option<char>,
    /// The first row names the columns. Usual titles, such as `name` and `label`, show it too.
    pub header: bool,
    /// The column of entries, counted from 0. By default a header shows it, or it is the first.
    pub entry_column: Option<usize>,
    /// The column of classes. By default it is the second, if the entries are in the first.
    pub class_column: Option<usize>,
    /// Capitals tell entries apart.
    pub cased: bool,
    /// Makes a rule of the lexicon, which matches whole entries.
    pub action: Option<Action>,
    /// The type of that rule's entities. By default it is the entry's class, or else the name.
    pub label: Option<String>,
    /// That rule's priority.
    pub priority: i32,
}

impl LexiconSource {
    /// The list at `path`.
    pub fn new(name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), path: Some(path.into()), ..Self::default() }
    }

    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.path.iter_mut().chain(self.corpus.iter_mut().map(|corpus| &mut corpus.path))
    }

    pub(super) fn read_into(&self, lexicon: &mut Lexicon) -> Result<()> {
        match (&self.path, &self.corpus, &self.entries[..]) {
            (Some(path), None, []) => {
                let is_csv = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv"));
                let text = read_text(path, self.encoding)?;
                self.read_rows(&text, is_csv || has_commas_before_labels(&text), lexicon)
                    .map_err(|error| error.in_file(path))
            }
            (None, Some(corpus), []) => read_tags(corpus, lexicon),
            (None, None, [_, ..]) => {
                self.entries.iter().for_each(|entry| lexicon.add(entry, ""));
                Ok(())
            }
            _ => Err(Error::new(format!(
                "the lexicon `{}` needs exactly one of path, corpus and entries",
                self.name
            ))),
        }
    }

    /// Of the entries and their classes: as given, or else as `titled`, or else the first two.
    fn columns(&self, titled: Option<(usize, Option<usize>)>) -> (usize, Option<usize>) {
        let entry = self.entry_column.or(titled.map(|(entry, _)| entry)).unwrap_or(0);
        let usual = titled.map_or((entry == 0).then_some(1), |(_, class)| class);
        (entry, self.class_column.or(usual))
    }

    fn read_rows(&self, text: &str, is_csv: bool, lexicon: &mut Lexicon) -> Result<()> {
        let delimiter = match self.delimiter {
            Some(given) if given.is_ascii() => Some(given as u8),
            Some(_) => return Err(Error::new("the delimiter must be an ASCII character")),
            None => is_csv.then(|| usual_delimiter(text)),
        };
        let above_header = title_rows(text, delimiter.unwrap_or(b'\t'));
        let mut rows = csv::ReaderBuilder::new()
            .delimiter(delimiter.unwrap_or(b'\t'))
            .quoting(delimiter.is_some() || (text.starts_with('"') && text.contains("\"\t\"")))
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let is_given = self.entry_column.or(self.class_column).is_some();
        let (levels, mut columns) = (usual_levels(text).filter(|_| !is_given), None);
        let mut row = csv::StringRecord::new();
        while rows.read_record(&mut row).map_err(Error::new)? {
            // A row's own position lies before any blank lines that precede it.
            let ends_line = text.as_bytes()[..rows.position().byte() as usize].ends_with(b"\n");
            let breaks = row.as_slice().matches('\n').count();
            let line = rows.position().line() as usize - usize::from(ends_line) - breaks;
            if row.iter().all(|cell| cell.trim().is_empty()) || row[0].starts_with("# ") {
                continue;
            }
            if line <= above_header || (is_csv && line == 1 && row[0].starts_with("sep=")) {
                continue;
            }
            let is_first = columns.is_none();
            if let Some(count) = levels
                && row.get(1).and_then(|class| level_count(class.trim())) != Some(count)
            {
                // Above the first word, a row with no class in it is a title or a header.
                if is_first && line <= TITLE_ROWS && !row.as_slice().contains('/') {
                    continue;
                }
                let wanted = format!("a word, a tab, and {count} numbers below 256 with / between");
                return Err(Error::at(line, format!("each line of word classes needs {wanted}")));
            }
            let titles = is_first
                .then(|| titled_columns(&row))
                .flatten()
                .map(|(entry, class)| (entry, Some(class)));
            // In CSV, one usual title makes a header, and no other column is then taken for classes.
            let entry_title = row.iter().position(|cell| is_among(cell, ENTRY_TITLES));
            let titles = titles
                .or(entry_title.filter(|_| is_first && is_csv && !self.header).zip(Some(None)))
                .filter(|_| levels.is_none());
            let (entry_column, class_column) = *columns.get_or_insert_with(|| self.columns(titles));
            if is_first && (titles.is_some() || (self.header && levels.is_none())) {
                continue;
            }
            let cell = |column: usize| row.get(column).map(str::trim).filter(|c| !c.is_empty());
            let missing = |column| Error::at(line, format!("column {column} is missing or empty"));
            let entry = cell(entry_column).ok_or_else(|| missing(entry_column))?;
            let class = class_column.and_then(cell);
            if let (Some(column), None) = (self.class_column, class) {
                return Err(missing(column));
            }
            if entry.contains('\n') || class.is_some_and(|class| class.contains('\n')) {
                return Err(Error::at(line, "a quotation mark is not closed on its line"));
            }
            lexicon.add(entry, class.unwrap_or_default());
        }
        Ok(())
    }
}

/// If most of the first lines are a word and its classes, like `Bari 12/85/201`, their levels.
fn usual_levels(text: &str) -> Option<usize> {
    let (lines, separators) = (first_lines(text), ['\t', ',', ';', ' ']);
    let cells = lines.iter().filter_map(|line| line.trim().split_once(separators));
    let mut counts = Vec::from_iter(cells.filter_map(|(_, class)| level_count(class)));
    counts.sort_unstable();
    (2 * counts.len() > lines.len()).then(|| counts[counts.len() / 2])
}

fn first_lines(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.trim().is_empty()).take(100).collect()
}

/// Whether most of the first lines are like `Bari,LOC` or `Bari,12/85`, which no phrase is.
fn has_commas_before_labels(text: &str) -> bool {
    let is_label = |cell: &str| cell.len() > 1 && cell.bytes().all(|it| it.is_ascii_uppercase());
    let is_label = |cell| is_label(cell) || level_count(cell).is_some();
    let lines = first_lines(text);
    let ends = lines.iter().filter_map(|line| line.trim_end().rsplit_once([',', ';']));
    !text.contains('\t') && 2 * ends.filter(|(_, end)| is_label(end)).count() > lines.len()
}

/// The separator that the most of the first lines have. A comma may also be part of an entry.
fn usual_delimiter(text: &str) -> u8 {
    let lines = |&separator: &u8| {
        text.lines().take(100).filter(|line| line.contains(char::from(separator))).count()
    };
    b",;\t"
        .iter()
        .copied()
        .max_by_key(|it| (lines(it), lines(it) > 0 && *it != b',', *it == b','))
        .unwrap_or(b',')
}

/// How many lines stand above a header that is near the top.
fn title_rows(text: &str, delimiter: u8) -> usize {
    let cells =
        |line: &str| line.split(char::from(delimiter)).map(|cell| cell.trim_matches('"')).collect();
    let mut rows = text.lines().take(TITLE_ROWS).map(cells);
    rows.position(|row| titled_columns(&row).is_some()).unwrap_or(0)
}

fn is_among(cell: &str, titles: &[&str]) -> bool {
    titles.iter().any(|title| title.eq_ignore_ascii_case(cell.trim()))
}

/// The columns of entries and of classes, if `row` has a usual title for each.
fn titled_columns(row: &csv::StringRecord) -> Option<(usize, usize)> {
    let find = |titles| row.iter().position(|cell| is_among(cell, titles));
    find(ENTRY_TITLES).zip(find(CLASS_TITLES))
}

fn read_tags(source: &Source, lexicon: &mut Lexicon) -> Result<()> {
    let corpus = Corpus::read(std::slice::from_ref(source))?;
    for sentence in &corpus.sentences {
        for (word, label) in sentence.words().zip(&sentence.labels) {
            let tag = if label.is_outside() { "O" } else { &corpus.types[usize::from(label.kind)] };
            lexicon.add(word, tag);
        }
    }
    lexicon.nature = Nature::Tags;
    Ok(())
}

impl Lexicon {
    pub(super) fn add(&mut self, text: &str, class: &str) {
        let class = &*ComposingNormalizerBorrowed::new_nfc().normalize(class);
        let known = self.classes.get_index_of(class);
        let class = known.unwrap_or_else(|| self.classes.insert_full(class.to_owned()).0);
        self.entries.push(Entry { text: text.into(), class });
    }
}
