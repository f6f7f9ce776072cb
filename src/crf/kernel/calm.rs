//! A short cut for Viterbi on vectors, where most tokens are in no entity.
//!
//! After a calm token the first label is the best way into every open label, so their scores do
//! not wait for that token's. Each other label has two ways in, as always.

use zerocopy::{FromBytes, IntoBytes};

use crate::crf::Crf;
use crate::crf::score::{LANES, Number, Score};

/// What the step after a calm token needs, with a lane for each label.
#[derive(FromBytes, IntoBytes)]
#[repr(C)]
pub(crate) struct Calm {
    /// A token is calm if no label's score, raised by this, beats the first label's.
    pub(super) handicaps: [i16; LANES],
    /// A label's first way in is from this open label, and its second from itself.
    pub(super) from: [[i16; LANES]; 2],
    pub(super) transitions: [[i16; LANES]; 2],
}

impl Calm {
    /// Works the short cut out, if it holds for `crf`.
    pub fn prepare(&mut self, crf: &Crf) -> Option<&Self> {
        let (grid, open) = (crf.grid, usize::from(crf.header.open_labels));
        if crf.is_wide()
            || grid.stride != LANES
            || open > LANES / 2
            || !crf.pair_families.is_empty()
        {
            return None;
        }
        let weight = |from: usize, to: usize| {
            Some(Number::get(*crf.transitions::<i16>().get(from * LANES + to)?))
        };
        for label in 0..LANES {
            let (mut handicap, mut first, mut stay) = (0, 0, i16::FORBIDDEN);
            if label < grid.labels {
                for to in 0..open {
                    let usual = weight(0, to).filter(|&usual| usual != i16::FORBIDDEN)?;
                    handicap = handicap.max(weight(label, to)? - usual);
                }
            }
            if let Some(&[a, b]) = label.checked_sub(open).and_then(|at| crf.predecessors.get(at)) {
                let is_usual = usize::from(a) < open && (b == a || usize::from(b) == label);
                (first, stay) = (is_usual.then_some(a.into())?, weight(label, label)?);
            }
            *self.handicaps.get_mut(label)? = handicap as i16;
            for (way, (from, weight)) in
                [(first, weight(first, label)?), (label, stay)].into_iter().enumerate()
            {
                *self.from.get_mut(way)?.get_mut(label)? = from as i16;
                *self.transitions.get_mut(way)?.get_mut(label)? = weight as i16;
            }
        }
        Some(self)
    }
}
