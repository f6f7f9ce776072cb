//! What an entry of the cache holds besides the weights of word families.

use zerocopy::{FromBytes, IntoBytes};

use crate::crf::Crf;
use crate::crf::family::Atom;

const SET_SIZE: usize = u64::BITS as usize;

/// Two sets, as bits.
#[derive(Clone, Copy, FromBytes, IntoBytes)]
#[repr(C)]
pub(super) struct Contents {
    /// The context families that read one word only, such as its class with its shape.
    pub families: u64,
    /// The views of the word that the other families read.
    pub views: u64,
}

impl Contents {
    /// `None` for a model with more views than a set has room for, which then goes without a cache.
    pub fn new(crf: &Crf) -> Option<Self> {
        let views = Some(crf.views).filter(|views| views.len() <= SET_SIZE)?;
        let reads_word =
            |atom: &Atom| views.get(usize::from(atom.view)).is_some_and(|it| it.reads_word());
        let mut contents = Self { families: 0, views: 0 };
        for (number, family) in crf.context_families.iter().chain(crf.pair_families).enumerate() {
            let atoms = crf.atoms_of(family)?;
            let is_context = number < crf.context_families.len().min(SET_SIZE);
            if is_context
                && atoms.iter().all(|atom| atom.back == 0 && reads_word(atom))
                && family.reach == 0
            {
                contents.families |= 1u64.wrapping_shl(number as u32);
            } else {
                for atom in atoms.iter().filter(|atom| reads_word(atom)) {
                    contents.views |= 1u64.wrapping_shl(atom.view.into());
                }
            }
        }
        Some(contents)
    }
}

/// The numbers in `set`, in rising order.
#[inline(always)]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let number = set.trailing_zeros() as usize;
        set &= set.wrapping_sub(1);
        (number < SET_SIZE).then_some(number)
    })
}
