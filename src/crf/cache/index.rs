//! Which word has which entry of the cache. A word can be in either way of one set.

use core::hint::select_unpredictable;

use zerocopy::{FromBytes, Immutable, IntoBytes};

use crate::crf::kernel::Kernel;
use crate::crf::score::Score;
use crate::wire::{CACHE_LINE, Carver, bytes_at};

const NAME_BYTES: usize = 32;

/// A word's own bytes, and then bytes of all ones. No word has the name of all zeros.
#[derive(Clone, Copy, PartialEq, Eq, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Name([u64; NAME_BYTES / 8]);

impl Name {
    /// Stands in for a word that can have no name. The index never holds it.
    pub const NONE: Name = Name([u64::MAX; NAME_BYTES / 8]);

    /// The name of the first `len` bytes of `text`, if they are few enough and the last is not all
    /// ones, which UTF-8 never is.
    #[inline(always)]
    pub fn of(text: &[u8], len: usize) -> Option<Name> {
        static FILL: [[u8; NAME_BYTES]; 2] = [[0; NAME_BYTES], [0xff; NAME_BYTES]];
        let copy;
        let bytes: &[u8; NAME_BYTES] = match text.first_chunk() {
            Some(bytes) => bytes,
            None => {
                copy = padded(text);
                &copy
            }
        };
        let last = len.wrapping_sub(1);
        if last >= NAME_BYTES - 1 || *bytes.get(last)? == 0xff {
            return None;
        }
        let fill: [u8; NAME_BYTES] = bytes_at(FILL.as_flattened(), NAME_BYTES - len)?;
        let (Name(mut name), Name(fill)) =
            (zerocopy::transmute!(*bytes), zerocopy::transmute!(fill));
        name.iter_mut().zip(fill).for_each(|(eight, fill)| *eight |= fill);
        Some(Name(name))
    }

    #[inline(always)]
    fn set(self, sets: usize) -> usize {
        let [front, back, ..] = self.0;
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

/// What the index has for a word that it lacked when a lookup began. Ways count through all sets.
#[derive(Clone, Copy)]
pub(super) enum Claim {
    /// The word came earlier in this lookup.
    Held(u32),
    /// Its entry must now be filled.
    New(u32),
    /// This lookup has used its set already.
    Refused,
}

pub(super) struct Index<'w> {
    sets: &'w mut [[Name; 2]],
    /// For each set, the last lookup that used it, and in the low bit the way that the next new
    /// word takes. A word is only spared once it has come again, so the many that never do just
    /// replace each other.
    marks: &'w mut [u8],
    lookup: u8,
}

impl<'w> Index<'w> {
    pub const SET_BYTES: usize = 2 * NAME_BYTES + 1;

    pub fn new(count: usize, carver: &mut Carver<'w>) -> Self {
        let marks = carver.take(count);
        carver.align(CACHE_LINE);
        let sets = carver.take::<[Name; 2]>(count);
        sets.as_mut_bytes().fill(0);
        marks.fill(0);
        Self { sets, marks, lookup: 0 }
    }

    /// Until this is called again, no way that is given out goes to another word.
    #[inline(always)]
    pub fn next_lookup(&mut self) {
        self.lookup = self.lookup.wrapping_add(2);
    }

    /// The index, in a value that a loop can keep in registers.
    #[inline(always)]
    pub fn borrow(&mut self) -> Option<Index<'_>> {
        let marks = self.marks.get_mut(..self.sets.len())?;
        Some(Index { sets: self.sets, marks, lookup: self.lookup })
    }

    /// The set of `name`, whose memory is asked for.
    #[inline(always)]
    pub fn set_of<S: Score>(&self, kernel: impl Kernel<S>, name: Name) -> u32 {
        let set = name.set(self.sets.len());
        kernel.prefetch(self.sets, set);
        set as u32
    }

    /// The way of `name`, and whether it has one. No branch depends on which.
    #[inline(always)]
    pub fn find(&mut self, name: &Name, set: u32) -> Option<(u32, bool)> {
        let set = set as usize;
        let ([first, second], mark) = (self.sets.get(set)?, self.marks.get_mut(set)?);
        let (in_first, in_second) = (first == name, second == name);
        let held = in_first | in_second;
        *mark = select_unpredictable(held, self.lookup | u8::from(in_first), *mark);
        Some((2 * set as u32 + u32::from(in_second), held))
    }

    #[inline(always)]
    pub fn claim(&mut self, name: &Name, set: u32) -> Option<Claim> {
        if *name == Name::NONE {
            return Some(Claim::Refused);
        }
        let (names, mark) = (self.sets.get_mut(set as usize)?, self.marks.get_mut(set as usize)?);
        if *mark & !1 == self.lookup {
            let (way, held) = self.find(name, set)?;
            return Some(if held { Claim::Held(way) } else { Claim::Refused });
        }
        let (way, second_is_free) = (*mark & 1, names[1].0[3] == 0);
        *names.get_mut(usize::from(way))? = *name;
        *mark = self.lookup | way | u8::from(second_is_free);
        Some(Claim::New(2 * set + u32::from(way)))
    }
}
