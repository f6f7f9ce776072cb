//! Labels a file that has one token a line.

use nerlet::host::Error;
use nerlet::host::corpus::table::{Line, Table};
use nerlet::host::eval::Speller;
use nerlet::{Model, Tagger};

use crate::blocks::{Block, Lines, Work};

#[derive(Clone)]
pub struct Columns<'a> {
    speller: Speller<'a>,
    lines: Lines,
    /// The lines of a sentence that has not ended yet, and the number of the first.
    open: String,
    open_line: usize,
    table: Option<Table>,
}

impl<'a> Columns<'a> {
    pub fn new(model: &'a Model<'a>) -> Self {
        Self {
            speller: Speller::new(model),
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
        self.open += &self.lines.complete(&block)?;
        let last_end =
            last_sentence_end(&self.open.as_bytes()[searched..]).map(|end| searched + end);
        let whole =
            &self.open[..if block.ends_run { self.open.len() } else { last_end.unwrap_or(0) }];
        if self.table.is_none() && !whole.trim().is_empty() {
            self.table = Some(Table::new(whole));
        }

        let (mut rows, mut cells, mut row) = (Vec::new(), Vec::new(), Vec::new());
        for line in whole.lines().map(Some).chain([None]) {
            let kind = match (&mut self.table, line) {
                (Some(table), Some(line)) => table.read(self.open_line, line, &mut row)?,
                (Some(table), None) => table.read(self.open_line, "", &mut row)?,
                (None, _) => Line::Blank,
            };
            if let (Line::Row, Some(line), Some(table)) = (&kind, line, &self.table) {
                rows.push(line.trim_ascii_end());
                cells.extend(&row[usize::from(table.numbered)..]);
            } else {
                let labels = self.speller.label(tagger, &cells, rows.len());
                let labels =
                    labels.map_err(|cause| Error::at(self.open_line - rows.len(), cause))?;
                for (row, label) in rows.drain(..).zip(labels) {
                    [row, "\t", label, "\n"]
                        .iter()
                        .for_each(|part| output.extend_from_slice(part.as_bytes()));
                }
                cells.clear();
                output.extend(
                    line.iter().flat_map(|line| line.trim_ascii_end().bytes().chain(*b"\n")),
                );
            }
            self.open_line += usize::from(line.is_some());
        }
        self.open.drain(..whole.len());
        Ok(())
    }
}
