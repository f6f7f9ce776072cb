//! Text with one token a line, in columns.

use super::numbering::Numbering;
use crate::host::prelude::*;

/// What one line of a column file is.
#[derive(Debug, PartialEq, Eq)]
pub enum Line {
    /// A token; its cells have been written out.
    Row,
    /// The end of a sentence.
    Blank,
    /// A comment, before a sentence.
    Comment,
    /// A mark or comment that starts a document.
    Document,
}

/// Splits the lines of one file into a fixed number of cells.
#[derive(Clone)]
pub struct Table {
    /// Cells in each row.
    pub width: usize,
    /// What the first column counts, if it holds no words.
    pub(super) numbering: Option<Numbering>,
    tabs: bool,
    /// Last cells of rows that do not start with `#`.
    endings: IndexSet<String>,
    in_sentence: bool,
}

/// Lines that are looked at to learn a file's layout.
pub(super) const SAMPLE_LINES: usize = 5000;

impl Table {
    /// The layout that most lines at the start of `text` have.
    pub fn new(text: &str) -> Table {
        let lines = || text.lines().take(SAMPLE_LINES).filter(|line| !line.trim().is_empty());
        let mut rows: Vec<&str> = lines().filter(|line| !line.starts_with('#')).collect();
        if rows.is_empty() {
            rows = lines().collect();
        }
        let (width, agreeing) =
            usual_width(rows.iter().map(|row| row.split_ascii_whitespace().count()));
        let cells_by_tabs =
            |row: &&str| row.split('\t').filter(|cell| !cell.trim().is_empty()).count();
        // Where tokens often hold spaces, only the tabs are regular.
        let width = match usual_width(rows.iter().map(cells_by_tabs)) {
            (by_tabs @ 2.., more) if more > agreeing => by_tabs,
            _ => width,
        };
        let endings = rows.iter().filter_map(|row| row.split_ascii_whitespace().next_back());
        let table = Table {
            width,
            numbering: None,
            tabs: 2 * rows.iter().filter(|row| row.trim_ascii().contains('\t')).count()
                > rows.len(),
            endings: endings.map(String::from).collect(),
            in_sentence: false,
        };
        let numbering = Numbering::of(table.sample(text).iter().map(|row| row[0]));
        let least_width = if numbering == Some(Numbering::Tokens) { 2 } else { 3 };
        Table { numbering: numbering.filter(|_| width >= least_width), ..table }
    }

    /// Whether the first column numbers the tokens or the sentences, and the words come second.
    pub fn is_numbered(&self) -> bool {
        self.numbering.is_some()
    }

    /// The cells of the sound rows at the start of `text`.
    pub(super) fn sample<'t>(&self, text: &'t str) -> Vec<Vec<&'t str>> {
        let mut table = self.clone();
        let rows = text.lines().take(SAMPLE_LINES).filter_map(|line| {
            let mut cells = Vec::new();
            (table.read(0, line, &mut cells) == Ok(Line::Row)).then_some(cells)
        });
        rows.collect()
    }

    /// Reads the next line of the file, which is number `number`.
    ///
    /// # Errors
    ///
    /// If it is a row of another width.
    pub fn read<'l>(
        &mut self,
        number: usize,
        line: &'l str,
        cells: &mut Vec<&'l str>,
    ) -> Result<Line> {
        let fits = self.split(line, cells);
        let kind = match line.trim_ascii() {
            // Old editors on DOS end a file with Ctrl-Z.
            text if text.trim().is_empty() || text == "\x1a" => Line::Blank,
            text if text.starts_with("-DOCSTART-") => Line::Document,
            text if text.starts_with('#')
                && !self.in_sentence
                && !(fits && self.is_token(text)) =>
            {
                if text.starts_with("# newdoc") {
                    Line::Document
                } else {
                    Line::Comment
                }
            }
            _ if fits => Line::Row,
            text => {
                let found = text.split_ascii_whitespace().count();
                let s = if found == 1 { "" } else { "s" };
                let cause =
                    format!("this row has {found} column{s}, but the others have {}", self.width);
                return Err(Error::at(number, cause));
            }
        };
        self.in_sentence = kind == Line::Row;
        Ok(kind)
    }

    /// Spaces separate cells, unless the row only has the right width with tabs alone.
    fn split<'l>(&self, line: &'l str, cells: &mut Vec<&'l str>) -> bool {
        let mut fits = |found: &mut dyn Iterator<Item = &'l str>| {
            cells.clear();
            cells.extend(found);
            cells.len() == self.width
        };
        let by_tabs = || line.trim_ascii_end().split('\t').map(str::trim_ascii);
        fits(&mut line.split_ascii_whitespace())
            || fits(&mut by_tabs().filter(|cell| !cell.is_empty()))
            || fits(&mut by_tabs())
    }

    /// Whether a line that starts with `#` is a token, such as a hashtag, and no comment.
    fn is_token(&self, line: &str) -> bool {
        let last = line.split_ascii_whitespace().next_back().unwrap_or("");
        if self.tabs {
            line.contains('\t')
        } else {
            !line.starts_with("# ") || self.endings.contains(last)
        }
    }
}

/// The commonest of `widths`, or the first of those that are as common, and how often it occurs.
fn usual_width(widths: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut counts = IndexMap::<usize, usize>::default();
    widths.for_each(|width| *counts.entry(width).or_default() += 1);
    counts.into_iter().rev().max_by_key(|(_, rows)| *rows).unwrap_or((1, 0))
}
