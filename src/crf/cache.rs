//! Spare workspace as a cache of recent words, so that their weights are added up only once.

use core::hint::select_unpredictable;

use zerocopy::{FromBytes, Immutable, IntoBytes};

use crate::wire::{Carver, bytes_at};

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

/// Which word is in which entry. A word can be in either way of one set.
pub(super) struct Cache<'w> {
    sets: &'w mut [[Name; 2]],
    /// For each set, the way that the next new word takes. A word is only spared once it has come
    /// again, so the many that never do just replace each other.
    victims: &'w mut [u8],
}

impl<'w> Cache<'w> {
    /// Takes as much as leaves `reserved` bytes, and `entry_bytes` for each word, if that helps.
    pub fn new(carver: &mut Carver<'w>, reserved: usize, entry_bytes: usize) -> Option<Self> {
        let room = carver.spare().checked_sub(reserved + 3 * CACHE_LINE)?;
        let count = (room / (2 * (NAME_BYTES + entry_bytes) + 1)).min(MAX_SETS);
        if count < MIN_SETS {
            return None;
        }
        let victims = carver.take(count);
        carver.align(CACHE_LINE);
        let sets = carver.take(count);
        sets.as_mut_bytes().fill(0);
        victims.fill(0);
        Some(Self { sets, victims })
    }

    pub fn entry_count(&self) -> usize {
        2 * self.sets.len()
    }

    /// The same cache, in a value that a loop can keep in registers.
    #[inline(always)]
    pub fn borrow(&mut self) -> Cache<'_> {
        Cache { sets: self.sets, victims: self.victims }
    }

    /// The entry that holds `name` or else is to take it, and whether it holds it.
    #[inline(always)]
    pub fn find(&mut self, name: Name) -> Option<(usize, bool)> {
        let set = ((name.hash() * self.sets.len() as u64) >> 32) as usize;
        let (names, victim) = (self.sets.get(set)?, self.victims.get_mut(set)?);
        let (in_first, in_second) = (names[0] == name, names[1] == name);
        let found = in_first | in_second;
        let way = select_unpredictable(found, u8::from(in_second), *victim);
        *victim = way ^ u8::from(found);
        Some((2 * set + usize::from(way), found))
    }

    /// Gives `name` the entry that [`Cache::find`] offered.
    #[inline(always)]
    pub fn insert(&mut self, entry: usize, name: Name) -> Option<()> {
        let names = self.sets.get_mut(entry / 2)?;
        *names.get_mut(entry % 2)? = name;
        *self.victims.get_mut(entry / 2)? |= u8::from(names[1].0[NAME_BYTES - 1] == 0);
        Some(())
    }
}
