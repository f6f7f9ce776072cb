//! Spare workspace as a cache of recent words, so that their weights are added up only once.

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::Crf;
use super::score::{LANES, Score};
use crate::wire::{Carver, Key, bytes_at};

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
        static FILL: [[u8; NAME_BYTES]; 2] = [[0; NAME_BYTES], [0xff; NAME_BYTES]];
        if len >= NAME_BYTES || *text.get(len.wrapping_sub(1))? == 0xff {
            return None;
        }
        let fill: [u8; NAME_BYTES] = bytes_at(FILL.as_flattened(), NAME_BYTES - len)?;
        let mut name = bytes_at(text, 0).unwrap_or_else(|| padded(text));
        for (byte, fill) in name.iter_mut().zip(fill) {
            *byte |= fill;
        }
        Some(Name(name))
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        let [front, back, ..]: [u64; 4] = zerocopy::transmute!(self);
        (front ^ back.rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
    }
}

#[inline(never)]
fn padded(text: &[u8]) -> [u8; NAME_BYTES] {
    let mut padded = [0; NAME_BYTES];
    padded.iter_mut().zip(text).for_each(|(to, &from)| *to = from);
    padded
}

/// A word can be in either way of one set. Its entry holds its rows of scores and then the keys of
/// its remembered views. The first entry is no word's, and holds zeros.
pub(super) struct Cache<'w, S> {
    index: Index<'w>,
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

/// Where a word's entry starts.
pub(super) enum Place {
    Held(u32),
    /// The entry is the word's from now on, and must be filled.
    New(u32),
    Refused,
}

impl<'w, S: Score> Cache<'w, S> {
    /// Takes what is left of the workspace, if that is enough to help.
    pub fn new(crf: &Crf, carver: &mut Carver<'w>) -> Option<Self> {
        let key_cells = crf.views.len() * size_of::<Key>() / size_of::<S>();
        let entry_cells = crf.span() * crf.grid.stride + key_cells.next_multiple_of(LANES);
        let entry_bytes = entry_cells * size_of::<S>();
        let room = carver.spare().checked_sub(entry_bytes + 2 * CACHE_LINE)?;
        let count = (room / (2 * (NAME_BYTES + entry_bytes) + 1)).min(MAX_SETS);
        if count < MIN_SETS {
            return None;
        }
        let marks = carver.take(count);
        carver.align(CACHE_LINE);
        let (sets, entries) = (carver.take(count), carver.take::<S>((2 * count + 1) * entry_cells));
        sets.as_mut_bytes().fill(0);
        marks.fill(0);
        entries.get_mut(..entry_cells)?.as_mut_bytes().fill(0);
        Some(Self {
            index: Index { sets, marks, batch: 0, entry_cells: entry_cells as u32 },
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
    #[inline(always)]
    pub fn claim(&mut self, name: Name) -> Option<Place> {
        let set = ((name.hash() * self.sets.len() as u64) >> 32) as usize;
        let (names, mark) = (self.sets.get_mut(set)?, self.marks.get_mut(set)?);
        let entry = |way: u8| (2 * set as u32 + 1 + u32::from(way)) * self.entry_cells;
        let way = u8::from(names[1] == name);
        if *names.get(usize::from(way))? == name {
            *mark = self.batch | (way ^ 1);
            return Some(Place::Held(entry(way)));
        }
        if *mark & !1 == self.batch {
            return Some(Place::Refused);
        }
        let way = *mark & 1;
        *names.get_mut(usize::from(way))? = name;
        *mark = self.batch | way | u8::from(names[1].0[NAME_BYTES - 1] == 0);
        Some(Place::New(entry(way)))
    }
}
