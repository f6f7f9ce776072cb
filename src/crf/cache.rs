//! Spare workspace as a cache of recent words, so that their weights are added up only once.

use core::hint::select_unpredictable;

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::Crf;
use super::kernel::RUN_PADDING;
use super::score::{LANES, Score};
use crate::wire::{Carver, Key, bytes_at};

/// New words that are looked up together.
pub(super) const DRAFTS: usize = 12;
const NAME_BYTES: usize = 32;
pub(super) const CACHE_LINE: usize = 64;
/// More sets than this would cost more to clear than they save.
const MAX_SETS: usize = 1 << 15;
/// Fewer would miss too often to pay.
const MIN_SETS: usize = 16;

/// A word's own bytes, and then bytes of all ones. No word has the name of all zeros.
#[derive(Clone, Copy, PartialEq, Eq, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Name([u8; NAME_BYTES]);

impl Name {
    /// The name of the first `len` bytes of `text`, if they are few enough and the last is not all
    /// ones, which UTF-8 never is.
    #[inline(always)]
    pub fn of(text: &[u8], len: usize) -> Option<Name> {
        match text.first_chunk() {
            Some(bytes) => Self::of_padded(bytes, len),
            None => Self::of_padded(&padded(text), len),
        }
    }

    #[inline(always)]
    fn of_padded(bytes: &[u8; NAME_BYTES], len: usize) -> Option<Name> {
        static FILL: [[u8; NAME_BYTES]; 2] = [[0; NAME_BYTES], [0xff; NAME_BYTES]];
        let last = len.wrapping_sub(1);
        if last >= NAME_BYTES - 1 || *bytes.get(last)? == 0xff {
            return None;
        }
        let mut name: [u8; NAME_BYTES] = bytes_at(FILL.as_flattened(), NAME_BYTES - len)?;
        for (byte, own) in name.iter_mut().zip(bytes) {
            *byte |= own;
        }
        Some(Name(name))
    }

    #[inline(always)]
    fn set(self, sets: usize) -> usize {
        let [front, back, ..]: [u64; 4] = zerocopy::transmute!(self);
        let hash = (front ^ back.rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        ((hash * sets as u64) >> 32) as usize
    }
}

#[inline(never)]
fn padded(text: &[u8]) -> [u8; NAME_BYTES] {
    let mut padded = [0; NAME_BYTES];
    padded.iter_mut().zip(text).for_each(|(to, &from)| *to = from);
    padded
}

/// A word can be in either way of one set. Its entry holds its rows of scores, unpadded, and then the keys of
/// its remembered views. The first entry is no word's, and holds zeros.
pub(super) struct Cache<'w, S> {
    index: Index<'w>,
    /// Padded rows for a few new words, to add their weights up in.
    pub drafts: &'w mut [S],
    pub entries: &'w mut [S],
}

/// Which word has which entry.
pub(super) struct Index<'w> {
    sets: &'w mut [[Name; 2]],
    /// For each set, the last batch that used it, and in the low bit the way that the next new
    /// word takes. A word is only spared once it has come again, so the many that never do just
    /// replace each other.
    marks: &'w mut [u8],
    batch: u8,
    entry_cells: u32,
}

impl<'w, S: Score> Cache<'w, S> {
    /// Takes what is left of the workspace, if that is enough to help.
    pub fn new(crf: &Crf, carver: &mut Carver<'w>) -> Option<Self> {
        let entry_cells =
            crf.span() * crf.grid.labels + crf.views.len() * size_of::<Key>() / size_of::<S>();
        let (draft_cells, padding) = (
            DRAFTS * crf.span() * crf.grid.stride,
            entry_cells + RUN_PADDING + (crf.span() + 1) * LANES,
        );
        let room = carver
            .spare()
            .checked_sub((draft_cells + padding) * size_of::<S>() + 2 * CACHE_LINE)?;
        let count = (room / (2 * (NAME_BYTES + entry_cells * size_of::<S>()) + 1)).min(MAX_SETS);
        if count < MIN_SETS || !cfg!(feature = "word-cache") {
            return None;
        }
        let marks = carver.take(count);
        carver.align(CACHE_LINE);
        let (sets, drafts) = (carver.take(count), carver.take(draft_cells));
        let entries = carver.take::<S>(2 * count * entry_cells + padding);
        sets.as_mut_bytes().fill(0);
        marks.fill(0);
        entries.get_mut(..entry_cells)?.as_mut_bytes().fill(0);
        Some(Self {
            index: Index { sets, marks, batch: 0, entry_cells: entry_cells as u32 },
            drafts,
            entries,
        })
    }

    /// The index, in a value that a loop can keep in registers. No entry that it gives out is
    /// given to another word until this is called again.
    #[inline(always)]
    pub fn next_batch(&mut self) -> Index<'_> {
        self.index.batch = self.index.batch.wrapping_add(2);
        Index { sets: self.index.sets, marks: self.index.marks, ..self.index }
    }
}

impl Index<'_> {
    /// Where the entry of `name` starts, or zero if it has none. There is no branch on which, so
    /// the lookups of a batch wait for memory together.
    #[inline(always)]
    pub fn find(&mut self, name: Name) -> Option<u32> {
        let set = name.set(self.sets.len());
        let ([first, second], mark) = (self.sets.get(set)?, self.marks.get_mut(set)?);
        let (in_first, in_second) = (*first == name, *second == name);
        let held = in_first | in_second;
        *mark = select_unpredictable(held, self.batch | u8::from(in_first), *mark);
        Some(select_unpredictable(held, self.entry(set, in_second.into()), 0))
    }

    /// Gives `name` an entry, which must then be filled, unless this batch has used its set.
    #[inline(always)]
    pub fn claim(&mut self, name: Name) -> Option<u32> {
        let set = name.set(self.sets.len());
        let (names, mark) = (self.sets.get_mut(set)?, self.marks.get_mut(set)?);
        if *mark & !1 == self.batch {
            return None;
        }
        let (way, second_is_free) = (*mark & 1, names[1].0[NAME_BYTES - 1] == 0);
        *names.get_mut(usize::from(way))? = name;
        *mark = self.batch | way | u8::from(second_is_free);
        Some(self.entry(set, way))
    }

    #[inline(always)]
    fn entry(&self, set: usize, way: u8) -> u32 {
        (2 * set as u32 + 1 + u32::from(way)) * self.entry_cells
    }
}
