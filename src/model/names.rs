//! The names section: what a model's numbered labels are called.

use serde::{Deserialize, Serialize};

use crate::crf::Crf;

/// Lists of names, each name ended by a zero so that C can use it where it lies.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Names<'m> {
    /// Of the entity types.
    pub labels: &'m [u8],
    /// Of the CRF's labels.
    pub token_labels: &'m [u8],
}

impl<'m> Names<'m> {
    pub fn open(section: &'m [u8], crf: &Crf) -> Option<Self> {
        let names: Names = postcard::from_bytes(section).ok()?;
        let kinds = names.label_count();
        let named = crf.labels.iter().all(|label| label.is_outside() || kinds > label.kind.into());
        (named && count(names.token_labels) == crf.labels.len()).then_some(names)
    }

    pub fn label_count(&self) -> usize {
        count(self.labels)
    }

    pub fn label(&self, index: usize) -> Option<&'m [u8]> {
        nth(self.labels, index)
    }

    pub fn find_label(&self, name: &[u8]) -> Option<u16> {
        let mut names = self.labels.split_inclusive(|&byte| byte == 0);
        names.position(|other| other.strip_suffix(&[0]) == Some(name))?.try_into().ok()
    }

    pub fn token_label(&self, index: usize) -> Option<&'m [u8]> {
        nth(self.token_labels, index)
    }
}

#[inline(never)]
fn count(names: &[u8]) -> usize {
    names.iter().filter(|&&byte| byte == 0).count()
}

/// A name, without the zero that is sure to follow it.
pub(super) fn nth(mut names: &[u8], mut index: usize) -> Option<&[u8]> {
    loop {
        let (name, rest) = names.split_at_checked(names.iter().position(|&byte| byte == 0)?)?;
        if index == 0 {
            return Some(name);
        }
        (names, index) = (rest.get(1..)?, index - 1);
    }
}
