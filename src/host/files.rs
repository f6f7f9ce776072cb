//! Reading text files, and replacing files whole or not at all.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::encoding::{Encoding, TextReader};
use super::prelude::*;

/// Reads a text file whole. Every line loses any byte-order mark, which files that were joined have
/// in the middle, and ends with a plain newline.
///
/// One `encoding` serves all the files of a command, so a file that is plainly UTF-8 is read as that.
///
/// # Errors
///
/// If the file cannot be read, or is in another encoding.
pub fn read_text(path: &Path, encoding: Encoding) -> Result<String> {
    let file = File::open(path).map_err(Error::new);
    let text = file.and_then(|file| TextReader::new(file, encoding).read_all());
    let text = text.map_err(|error| error.in_file(path))?;
    if !text.contains(['\r', '\u{feff}']) {
        return Ok(text);
    }
    // A program that writes CRLF to a text file on Windows gets two CRs.
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    Ok(text.trim_start_matches('\u{feff}').split_inclusive('\n').map(without_mark).collect())
}

/// A mark that is a whole cell is a token of a corpus, though an invisible one.
fn without_mark(line: &str) -> &str {
    let rest = line.trim_start_matches('\u{feff}');
    if rest.starts_with(['\t', ' ']) && !rest.trim().is_empty() { line } else { rest }
}

fn open(path: &Path) -> std::io::Result<AtomicWriteFile> {
    // Renaming over a folder would only fail at the very end, and over a device would succeed.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    AtomicWriteFile::open(path)
}

fn cannot_write(path: &Path, cause: std::io::Error) -> Error {
    Error::new(format!("cannot write this file: {cause}")).in_file(path)
}

/// Finds out, without touching it, whether [`write_file`] could replace `path`.
///
/// # Errors
///
/// If it could not.
pub fn check_writable(path: &Path) -> Result<()> {
    open(path).and_then(AtomicWriteFile::discard).map_err(|cause| cannot_write(path, cause))
}

/// Replaces `path` with `bytes`. After any failure, the file that was there is still whole.
///
/// # Errors
///
/// If the file cannot be written.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = |mut file: AtomicWriteFile| file.write_all(bytes).and_then(|()| file.commit());
    open(path).and_then(write).map_err(|cause| cannot_write(path, cause))
}
