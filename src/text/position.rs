//! Byte offsets as other languages count them.

/// A place in a UTF-8 text, counted in three ways.
///
/// Bytes that are not UTF-8 count as the U+FFFD that [`String::from_utf8_lossy`], Python and
/// browsers put in their place.
///
/// [`String::from_utf8_lossy`]: https://doc.rust-lang.org/std/string/struct.String.html
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Position {
    /// As entities count.
    pub bytes: u64,
    /// As Python does.
    pub code_points: u64,
    /// As JavaScript, Java, C# and Windows do.
    pub utf16_units: u64,
    /// The first byte of a character that is not yet complete, and how many of its bytes are in.
    lead: u8,
    taken: u8,
}

impl Position {
    /// Moves over the next bytes of a stream, which may be cut anywhere.
    pub fn advance(&mut self, bytes: &[u8]) {
        self.bytes = self.bytes.wrapping_add(bytes.len() as u64);
        for &byte in bytes {
            let (points, units) = if self.is_continued_by(byte) {
                self.taken += 1;
                (0, u64::from(self.taken == 4))
            } else {
                (self.lead, self.taken) = (byte, 1);
                (1, 1)
            };
            self.code_points = self.code_points.wrapping_add(points);
            self.utf16_units = self.utf16_units.wrapping_add(units);
        }
    }

    /// Moves to `offset` in a whole `text`, or to its end. Going forward costs only the distance,
    /// so converting a text's entities in order is one pass.
    pub fn seek(&mut self, text: &[u8], offset: usize) {
        if self.bytes > offset as u64 {
            *self = Self::default();
        }
        self.advance(text.get(self.bytes as usize..offset.min(text.len())).unwrap_or_default());
    }

    /// The well-formed sequences of the Unicode Standard, table 3-7.
    fn is_continued_by(&self, byte: u8) -> bool {
        match (self.lead, self.taken) {
            (0xe0, 1) => matches!(byte, 0xa0..=0xbf),
            (0xed, 1) => matches!(byte, 0x80..=0x9f),
            (0xf0, 1) => matches!(byte, 0x90..=0xbf),
            (0xf4, 1) => matches!(byte, 0x80..=0x8f),
            (0xc2..=0xf4, 1) | (0xe0..=0xf4, 2) | (0xf0..=0xf4, 3) => matches!(byte, 0x80..=0xbf),
            _ => false,
        }
    }
}
