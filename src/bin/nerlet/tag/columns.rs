//! Labels a file that has one token a line.

use nerlet::host::Error;
use nerlet::host::corpus::table::{Line, Table};
use nerlet::host::eval::Speller;
use nerlet::host::interop::{CrfTest, Detail};
use nerlet::{Model, Tagger};

use crate::blocks::{Block, Work};
use crate::lines::Lines;

/// A file that has only sentences of one row for this long is taken to be all of that kind.
const MAX_WAITING_BYTES: usize = 1 << 14;

#[derive(Clone)]
pub struct Columns<'a> {
    speller: Speller<'a>,
    /// Writes the sentences, if more than their best labels is wanted.
    detailed: Option<CrfTest<'a>>,
    lines: Lines,
    /// The lines of a sentence that has not ended yet, and the number of the first.
    open: String,
    open_line: usize,
    table: Option<Table>,
}

impl<'a> Columns<'a> {
    pub fn new(model: &'a Model<'a>, detail: Detail) -> Self {
        Self {
            speller: Speller::new(model),
            detailed: (detail != Detail::default()).then(|| CrfTest::new(model, detail)),
            lines: Lines::default(),
            open: String::new(),
            open_line: 0,
            table: None,
        }
    }
}

/// The end of the last blank line that follows another line of `text`.
fn last_sentence_end(text: &[u8]) -> Option<usize> {
    let mut newlines = memchr::memrchr_iter(b'\n', text).peekable();
    loop {
        let (end, &start) = (newlines.next()?, newlines.peek()?);
        if text[start..end].trim_ascii().is_empty() {
            return Some(end + 1);
        }
    }
}

impl Work for Columns<'_> {
    fn find_cut(&self, text: &[u8]) -> Option<usize> {
        last_sentence_end(text)
    }

    fn process(
        &mut self,
        tagger: &mut Tagger,
        block: Block,
        output: &mut Vec<u8>,
    ) -> Result<(), Error> {
        if self.open.is_empty() {
            self.open_line = block.line;
        }
        let searched = self.open.len().saturating_sub(1);
        self.open += &self.lines.complete(&block)?.replace("\r\n", "\n").replace('\r', "\n");
        let last_end =
            last_sentence_end(&self.open.as_bytes()[searched..]).map(|end| searched + end);
        let whole =
            &self.open[..if block.ends_run { self.open.len() } else { last_end.unwrap_or(0) }];
        let is_literal = self.speller.is_literal();
        if self.table.is_none() && !whole.trim().is_empty() {
            // Only a sentence of two rows or more shows whether the rows are numbered.
            let is_row = |line: &str| !line.trim().is_empty() && !line.starts_with('#');
            if !block.ends_run
                && !whole.lines().zip(whole.lines().skip(1)).any(|(a, b)| is_row(a) && is_row(b))
                && whole.len() < MAX_WAITING_BYTES
            {
                return Ok(());
            }
            let is_csv = |line: &&str| line.ends_with(",O") || line.ends_with(";O");
            if 2 * whole.lines().filter(is_csv).count() > whole.lines().count() {
                let remedy = "`nerlet corpus convert` makes columns of it";
                return Err(Error::at(self.open_line, format!("this looks like CSV; {remedy}")));
            }
            self.table = Some(Table::new(whole));
        }
        let (width, word) = match &self.table {
            Some(table) => (table.width, usize::from(table.is_numbered() && !is_literal)),
            None => (1, 0),
        };

        let (mut rows, mut cells, mut row) = (Vec::new(), Vec::new(), Vec::new());
        for line in whole.lines().map(Some).chain([None]) {
            let text = line.unwrap_or_default().trim_ascii_end();
            let kind = match &mut self.table {
                Some(table) => table.read(self.open_line, line.unwrap_or_default(), &mut row)?,
                None => Line::Blank,
            };
            if kind == Line::Row || (is_literal && kind != Line::Blank && row.len() == width) {
                rows.push(text);
                cells.extend(&row[if self.detailed.is_some() { 0 } else { word }..]);
            } else {
                let first_line = self.open_line - rows.len();
                if let Some(detailed) = self.detailed.as_mut().filter(|_| !rows.is_empty()) {
                    let rows = Vec::from_iter(cells.chunks(width));
                    output.extend(detailed.label(tagger, &rows, word, first_line)?.bytes());
                } else {
                    let labels = self.speller.label(tagger, &cells, rows.len());
                    let labels = labels.map_err(|cause| Error::at(first_line, cause))?;
                    for (row, label) in rows.iter().zip(labels) {
                        append(output, [row, "\t", label, "\n"]);
                    }
                }
                rows.clear();
                cells.clear();
                // A sentence in detail brings its own blank lines.
                if line.is_some() && (kind != Line::Blank || self.detailed.is_none()) {
                    append(output, [text, "\n"]);
                }
            }
            self.open_line += usize::from(line.is_some());
        }
        self.open.drain(..whole.len());
        Ok(())
    }
}

fn append<const N: usize>(output: &mut Vec<u8>, parts: [&str; N]) {
    parts.iter().for_each(|part| output.extend_from_slice(part.as_bytes()));
}
