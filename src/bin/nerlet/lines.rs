//! Whole lines, from blocks that are cut anywhere.

use nerlet::host::Error;

use crate::blocks::Block;

/// The longest line of a column file or of JSON Lines.
const MAX_LINE_BYTES: usize = 1 << 28;

/// Puts lines that blocks have cut together again.
#[derive(Clone, Default)]
pub struct Lines(Vec<u8>);

impl Lines {
    /// The end of the last whole line in `text`.
    pub fn find_cut(text: &[u8]) -> Option<usize> {
        memchr::memrchr(b'\n', text).map(|at| at + 1)
    }

    /// The lines that `block` completes. The first of them is number `block.line`.
    pub fn complete(&mut self, block: &Block) -> Result<String, Error> {
        let end = if block.ends_run { Some(block.text.len()) } else { Self::find_cut(&block.text) };
        let (whole, rest) = block.text.split_at(end.unwrap_or(0));
        let mut lines = if end.is_some() { std::mem::take(&mut self.0) } else { Vec::new() };
        lines.extend_from_slice(whole);
        self.0.extend_from_slice(rest);
        if self.0.len() > MAX_LINE_BYTES {
            return Err(Error::at(
                block.line,
                format!("this line is longer than {MAX_LINE_BYTES} bytes"),
            ));
        }
        if block.line == 1 && lines.starts_with("\u{feff}".as_bytes()) {
            lines.drain(..3);
        }
        String::from_utf8(lines)
            .map_err(|_| Error::at(block.line, "lines from here on are not all UTF-8"))
    }
}
