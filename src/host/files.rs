//! Reading text files, and replacing files whole or not at all.

use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use encoding_rs::{Encoding, UTF_8};

use super::prelude::*;

/// Reads a file in UTF-8, or in UTF-16 if it starts with a byte-order mark. Every line of the
/// result ends with a plain newline.
///
/// # Errors
///
/// If the file cannot be read, or is in another encoding.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(Error::new);
    bytes.and_then(|bytes| decode(&bytes)).map_err(|error| error.in_file(path))
}

fn decode(bytes: &[u8]) -> Result<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let line_of = |c| text.split('\n').position(|line| line.contains(c)).unwrap_or(0) + 1;
    if malformed {
        let cause = format!("this is not valid {}; save the file as UTF-8", encoding.name());
        return Err(Error::at(line_of(char::REPLACEMENT_CHARACTER), cause));
    }
    if text.contains('\0') {
        let cause = "a zero byte: this is not text, or is UTF-16 with no byte-order mark";
        return Err(Error::at(line_of('\0'), cause));
    }
    let text = text.trim_start_matches('\u{feff}');
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() })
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
