//! The container: a header, a directory, the sections in that order, and a checksum.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::ModelError;
use crate::wire::{Reader, U16, U32};

/// The model format that this release reads and writes.
pub const FORMAT_VERSION: u16 = 1;

pub(crate) const MAGIC: [u8; 8] = *b"\x89NERLET\n";

/// Sixteen tables check a megabyte in well under a millisecond. A microcontroller spares the flash.
const CRC_TABLES: usize = if cfg!(target_os = "none") { 0 } else { 16 };
static CRC: crc::Crc<u32, crc::Table<CRC_TABLES>> =
    crc::Crc::<u32, crc::Table<CRC_TABLES>>::new(&crc::CRC_32_ISO_HDLC);

/// The four bytes that follow `body` in a file.
pub(crate) fn checksum(body: &[u8]) -> [u8; 4] {
    // In pieces of a known length, the compiler can see that no index is out of bounds.
    let (mut digest, (whole, rest)) =
        (CRC.digest(), body.as_chunks::<{ if CRC_TABLES == 0 { 1 } else { CRC_TABLES } }>());
    whole.iter().for_each(|piece| digest.update(piece));
    rest.iter().for_each(|&byte| digest.update(&[byte]));
    digest.finalize().to_le_bytes()
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct Header {
    pub magic: [u8; 8],
    pub version: U16,
    pub section_count: U16,
    /// Of the whole file, checksum included.
    pub len: U32,
}

/// An entry of the directory.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct Section {
    pub kind: U16,
    pub len: U32,
}

impl Section {
    pub const NAMES: u16 = 1;
    pub const TEXT: u16 = 2;
    pub const CRF: u16 = 3;
    pub const LEXICONS: u16 = 4;
    pub const RULES: u16 = 5;
    /// A reader may skip a section whose kind has this bit, and must know every other.
    pub const OPTIONAL: u16 = 0x8000;

    fn is_understood(&self) -> bool {
        let last = if cfg!(feature = "rules") { Self::RULES } else { Self::LEXICONS };
        (Self::NAMES..=last).contains(&self.kind.get()) || self.kind.get() >= Self::OPTIONAL
    }
}

/// A model file whose container is sound.
#[derive(Clone, Copy)]
pub(crate) struct File<'m> {
    pub bytes: &'m [u8],
    directory: &'m [Section],
}

impl<'m> File<'m> {
    pub fn open(bytes: &'m [u8]) -> Result<Self, ModelError> {
        if bytes.is_empty() || bytes.iter().zip(&MAGIC).any(|(byte, magic)| byte != magic) {
            return Err(ModelError::NotAModel);
        }
        let header: &Header = Reader(bytes).record().ok_or(ModelError::Truncated)?;
        if header.version.get() != FORMAT_VERSION {
            return Err(ModelError::Version(header.version.get()));
        }
        let bytes = bytes.get(..header.len.get() as usize).ok_or(ModelError::Truncated)?;
        let (body, stored) = bytes.split_last_chunk().ok_or(ModelError::Corrupt)?;
        if checksum(body) != *stored {
            return Err(ModelError::Checksum);
        }
        let directory = Self::directory(body).ok_or(ModelError::Corrupt)?;
        if !directory.iter().all(Section::is_understood) {
            return Err(ModelError::Unsupported);
        }
        Ok(Self { bytes, directory })
    }

    /// The directory, if it is in order of kind and its sections fill the rest of `body`.
    fn directory(body: &'m [u8]) -> Option<&'m [Section]> {
        let mut reader = Reader(body);
        let header: &Header = reader.record()?;
        let directory: &[Section] = reader.records(header.section_count.get().into())?;
        for section in directory {
            reader.records::<u8>(section.len.get() as usize)?;
        }
        let in_order = directory.is_sorted_by(|a, b| a.kind.get() < b.kind.get());
        (in_order && reader.0.is_empty()).then_some(directory)
    }

    /// Each section's kind and bytes.
    pub fn sections(&self) -> impl Iterator<Item = (u16, &'m [u8])> + use<'m> {
        let start = size_of::<Header>() + size_of_val(self.directory);
        let mut reader = Reader(self.bytes.get(start..).unwrap_or_default());
        self.directory.iter().map_while(move |section| {
            Some((section.kind.get(), reader.records(section.len.get() as usize)?))
        })
    }

    #[inline(never)]
    pub fn section(&self, kind: u16) -> Option<&'m [u8]> {
        self.sections().find(|section| section.0 == kind).map(|(_, bytes)| bytes)
    }
}
