//! Writes the text section.

use std::collections::{BTreeMap, BTreeSet};

use zerocopy::IntoBytes;

use crate::host::prelude::*;
use crate::text::{Fold, Header, Settings};
use crate::wire::U16;

/// The text section, while it can still be changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct TextSettings {
    pub seed: u32,
    pub flags: u8,
    /// One or two characters to none, one or two; `\0` is no character.
    pub folds: BTreeMap<[char; 2], [char; 2]>,
    /// The low halves of their lower-case keys.
    pub abbreviations: BTreeSet<u32>,
}

impl TextSettings {
    pub fn to_section(&self) -> Vec<u8> {
        let narrow =
            |[a, b]: [char; 2]| Some([U16::new(a.try_into().ok()?), U16::new(b.try_into().ok()?)]);
        let folds = self
            .folds
            .iter()
            .filter_map(|(&from, &to)| Some(Fold { from: narrow(from)?, to: narrow(to)? }));
        let folds = Vec::from_iter(folds);
        let header = Header {
            seed: self.seed.into(),
            flags: self.flags,
            fold_count: (folds.len() as u16).into(),
            abbreviation_count: (self.abbreviations.len() as u16).into(),
        };
        let mut section = [header.as_bytes(), folds.as_bytes()].concat();
        section.extend(self.abbreviations.iter().flat_map(|key| key.to_le_bytes()));
        section
    }

    /// The runtime's reading of what [`TextSettings::to_section`] wrote.
    pub fn open(section: &[u8]) -> Settings<'_> {
        Settings::open(section).expect("a text section that was just written is sound")
    }
}
