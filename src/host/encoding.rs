//! Bytes to UTF-8, a block at a time. Text in an unexpected encoding is refused, never guessed at.

use std::io::{ErrorKind, Read};
use std::str::FromStr;

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use serde::Deserialize;

use super::prelude::*;

const BLOCK_BYTES: usize = 1 << 17;

/// How the bytes of a file are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

impl Encoding {
    /// Bytes are passed on as they are, whether or not they are UTF-8.
    pub const BYTES: Encoding = Encoding(None);

    /// This one, or `other` if this is the default.
    pub(crate) fn or(self, other: Encoding) -> Encoding {
        if self == Self::default() { other } else { self }
    }
}

/// UTF-8, or UTF-16 after a byte-order mark.
impl Default for Encoding {
    fn default() -> Self {
        Self(Some(UTF_8))
    }
}

impl FromStr for Encoding {
    type Err = Error;

    /// Takes the names that web browsers know, such as `latin1` or `shift_jis`, and `bytes`.
    fn from_str(name: &str) -> Result<Self> {
        let spellings = [name.to_owned(), name.replace(['-', '_'], "")];
        let known =
            |name: &String| encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        match spellings.iter().find_map(known) {
            None if name != "bytes" => Err(Error::new(format!(
                "`{name}` is no encoding; try utf-8, utf-16le, windows-1252 or another name from the web"
            ))),
            found => Ok(Self(found)),
        }
    }
}

impl TryFrom<String> for Encoding {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

/// Whether `block` is UTF-8 and not just ASCII. Its last character may be cut short.
fn is_plainly_utf8(block: &[u8]) -> bool {
    let valid = match str::from_utf8(block) {
        Ok(_) => block,
        Err(error) if error.error_len().is_none() => &block[..error.valid_up_to()],
        Err(_) => return false,
    };
    !valid.is_ascii() && !valid.contains(&0)
}

/// Reads text as UTF-8, in blocks.
pub struct TextReader<R> {
    source: R,
    encoding: Encoding,
    /// Made once the first bytes have shown whether there is a byte-order mark.
    decoder: Option<Decoder>,
    /// Nothing so far tells the named encoding from UTF-8.
    may_be_utf8: bool,
    raw: Vec<u8>,
    line: usize,
}

impl<R: Read> TextReader<R> {
    /// A byte-order mark overrides `encoding`. One in UTF-8 is passed on, so offsets stay true. So
    /// does text that is plainly UTF-8, since one encoding is often named for several files.
    pub fn new(source: R, encoding: Encoding) -> Self {
        Self {
            source,
            encoding,
            decoder: None,
            may_be_utf8: true,
            raw: vec![0; BLOCK_BYTES],
            line: 1,
        }
    }

    /// The line that the next block starts on.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Appends as much text as has arrived. Returns false at the end of the input.
    ///
    /// # Errors
    ///
    /// If the source fails, or holds bytes that are not text in its encoding.
    pub fn read(&mut self, text: &mut Vec<u8>) -> Result<bool> {
        let (len, start) = (self.fill()?, text.len());
        let raw = &self.raw[..len];
        let Encoding(Some(named)) = self.encoding else {
            text.extend_from_slice(raw);
            return Ok(len > 0);
        };
        let decoder =
            self.decoder.get_or_insert_with(|| match encoding_rs::Encoding::for_bom(raw) {
                Some((marked, _)) if marked == UTF_8 => UTF_8.new_decoder_without_bom_handling(),
                _ => named.new_decoder(),
            });
        if self.may_be_utf8 && decoder.encoding() != UTF_8 && is_plainly_utf8(raw) {
            *decoder = UTF_8.new_decoder_without_bom_handling();
        }
        self.may_be_utf8 &= raw.is_ascii() && named.is_ascii_compatible();
        // A character that was cut by the last block's end adds up to three bytes.
        let room = decoder.max_utf8_buffer_length_without_replacement(len).unwrap_or(3 * len + 3);
        text.resize(start + room, 0);
        let (result, _, written) =
            decoder.decode_to_utf8_without_replacement(raw, &mut text[start..], len == 0);
        let zero = memchr::memchr(0, &text[start..start + written]);
        text.truncate(start + zero.unwrap_or(written));
        self.line += memchr::memchr_iter(b'\n', &text[start..]).count();
        let cause = match result {
            _ if zero.is_some() => {
                "a zero byte: this is UTF-16 with no byte-order mark, or no plain text at all, \
                 like a workbook or an archive"
                    .into()
            }
            DecoderResult::Malformed(..) => {
                format!("this is not valid {}", decoder.encoding().name())
            }
            _ => return Ok(len > 0),
        };
        Err(Error::at(
            self.line,
            format!("{cause}; save it as UTF-8, or name its encoding with --encoding"),
        ))
    }

    /// Reads all that is left.
    ///
    /// # Errors
    ///
    /// As [`TextReader::read`], or if bytes that were passed on as they are make no UTF-8.
    pub fn read_all(mut self) -> Result<String> {
        let mut text = Vec::new();
        while self.read(&mut text)? {}
        String::from_utf8(text).map_err(Error::new)
    }

    /// Reads once, or until there is enough to look for a byte-order mark.
    fn fill(&mut self) -> Result<usize> {
        let mut len = 0;
        loop {
            match self.source.read(&mut self.raw[len..]) {
                Ok(more) if more == 0 || self.decoder.is_some() || len + more >= 3 => {
                    return Ok(len + more);
                }
                Ok(more) => len += more,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(Error::new(error)),
            }
        }
    }
}
