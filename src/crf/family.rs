//! Families: templates that differ only by a shift, and so share one lookup.
//!
//! A family's table gives, for one key, the weights of all its templates. They are added to
//! consecutive rows of scores: one row per nearby token, or per previous label.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::View;
use super::score::Score;
use crate::wire::U16;
use crate::wire::table::Table;

/// One value in the key of a family that looks at more than the newest word.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned,
)]
#[repr(C)]
pub(crate) struct Atom {
    /// Which of the remembered views.
    pub view: u8,
    /// How many tokens before the newest.
    pub back: u8,
}

/// A family as a model stores it.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct Family {
    pub table: Table,
    /// What a word family reads. The others read atoms.
    pub view: View,
    pub first_atom: U16,
    pub atom_count: u8,
    /// The largest `back` among the atoms.
    pub reach: u8,
    pub first_row: u8,
    pub row_count: u8,
}

/// The bytes as weights, with any odd byte left off.
#[inline(always)]
pub(super) fn as_weights<S: Score>(bytes: &[u8]) -> &[S::Weight] {
    <[S::Weight]>::ref_from_prefix(bytes).map_or(&[], |(weights, _)| weights)
}

/// One weight of a sparse value.
#[derive(Clone, Copy, FromBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(super) struct Entry<Weight> {
    /// The cells since the last weight's.
    pub skip: u8,
    pub weight: Weight,
}

#[inline(always)]
pub(super) fn as_entries<S: Score>(bytes: &[u8]) -> &[Entry<S::Weight>] {
    <[Entry<S::Weight>]>::ref_from_prefix(bytes).map_or(&[], |(entries, _)| entries)
}

impl Family {
    /// The length of a value that has a weight for every row and label.
    #[inline(always)]
    pub fn dense_bytes<S: Score>(&self, labels: usize) -> usize {
        usize::from(self.row_count) * labels * size_of::<S::Weight>()
    }
}
