//! Spare workspace as a cache of what recent words add to the scores.

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::Crf;
use super::score::{LANES, Score};
use crate::wire::{Carver, Key, bytes_at};

const NAME_BYTES: usize = 32;
const CACHE_LINE: usize = 64;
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

/// A word can be in either way of one set. An entry holds its rows of scores, and then the keys of
/// its remembered views.
pub(super) struct Cache<'w, S> {
    sets: &'w mut [[Name; 2]],
    /// For each set, the way that the next new word takes. A word is only spared once it has come
    /// again, so the many that never do just replace each other.
    victims: &'w mut [u8],
    entries: &'w mut [S],
    entry_cells: usize,
}

impl<'w, S: Score> Cache<'w, S> {
    /// Takes what is left of the workspace, if that is enough to help.
    pub fn new(crf: &Crf, carver: &mut Carver<'w>) -> Option<Self> {
        let key_cells = crf.views.len() * size_of::<Key>() / size_of::<S>();
        let entry_cells = (crf.span() * crf.grid.stride + key_cells).next_multiple_of(LANES);
        carver.align(CACHE_LINE);
        let set_bytes = 2 * (NAME_BYTES + entry_cells * size_of::<S>()) + 1;
        let count = (carver.spare().saturating_sub(CACHE_LINE) / set_bytes).min(MAX_SETS);
        if count < MIN_SETS {
            return None;
        }
        let (sets, entries, victims) =
            (carver.take(count), carver.take(2 * count * entry_cells), carver.take(count));
        sets.as_mut_bytes().fill(0);
        victims.fill(0);
        Some(Self { sets, victims, entries, entry_cells })
    }

    /// The same cache, in a value that a loop can keep in registers.
    #[inline(always)]
    pub fn borrow(&mut self) -> Cache<'_, S> {
        Cache {
            sets: self.sets,
            victims: self.victims,
            entries: self.entries,
            entry_cells: self.entry_cells,
        }
    }

    /// The entry of `name`, and whether it was there. If not, the caller must fill it.
    #[inline(always)]
    pub fn claim(&mut self, name: Name) -> Option<(&mut [S], bool)> {
        let set = ((name.hash() * self.sets.len() as u64) >> 32) as usize;
        let (names, victim) = (self.sets.get_mut(set)?, self.victims.get_mut(set)?);
        let (in_first, in_second) = (names[0] == name, names[1] == name);
        let (found, mut way) = (in_first | in_second, usize::from(in_second));
        if found {
            *victim = in_first.into();
        } else {
            way = usize::from(*victim & 1);
            *names.get_mut(way)? = name;
            *victim |= u8::from(names[1].0[NAME_BYTES - 1] == 0);
        }
        let at = (2 * set + way) * self.entry_cells;
        Some((self.entries.get_mut(at..)?.get_mut(..self.entry_cells)?, found))
    }
}
