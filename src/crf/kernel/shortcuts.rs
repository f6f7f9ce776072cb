//! The transitions laid out again, so that Viterbi on vectors need not try every predecessor.
//!
//! A label that continues an entity has two ways in. Most tokens are calm: the first label, which
//! is outside, is the best way from them into every open label.

use zerocopy::{FromBytes, IntoBytes};

use crate::crf::Crf;
use crate::crf::score::{LANES, Number, Score};
use crate::wire::Carver;

/// What one vector of labels needs.
#[derive(FromBytes, IntoBytes)]
#[repr(C)]
pub(crate) struct Shortcut {
    /// A token is calm if no label's score, raised by this, beats the first label's.
    pub(super) handicaps: [i16; LANES],
    /// The labels that each label's ways are from. An open one has just the first label for its first.
    pub(super) first: [i16; LANES],
    pub(super) second: [i16; LANES],
    /// The transitions of those ways.
    pub(super) entering: [i16; LANES],
    pub(super) staying: [i16; LANES],
    /// No label's transition into an open label, less the first label's, is lower than this.
    pub(super) deficit: i16,
    /// Not zero if some first way is not from an open label, or some second not from the label
    /// itself. Under IOB2 none is.
    pub(super) is_crossed: i16,
}

impl Shortcut {
    /// One for each vector of a row, if they hold for `crf`.
    pub fn all<'w>(crf: &Crf, carver: &mut Carver<'w>) -> Option<&'w [Shortcut]> {
        if crf.is_wide() || !crf.pair_families.is_empty() {
            return None;
        }
        let shortcuts = carver.take::<Shortcut>(crf.grid.stride / LANES);
        shortcuts.as_mut_bytes().fill(0);
        let mut deficit = 0;
        for label in 0..crf.grid.stride {
            deficit = deficit.min(shortcuts.get_mut(label / LANES)?.set(crf, label)?);
        }
        shortcuts.iter_mut().for_each(|shortcut| shortcut.deficit = deficit as i16);
        Some(shortcuts)
    }

    /// Fills the lane of `label`, and returns its deficit.
    fn set(&mut self, crf: &Crf, label: usize) -> Option<i32> {
        let (grid, open) = (crf.grid, usize::from(crf.header.open_labels));
        let weight = |from: usize, to: usize| {
            crf.transitions::<i16>().get(from * grid.stride + to).map(|&it| Number::get(it))
        };
        let (mut handicap, mut deficit, mut first, mut second) = (i16::FORBIDDEN, 0, 0, label);
        for to in (0..open).filter(|_| label < grid.labels) {
            let usual = weight(0, to).filter(|&usual| usual != i16::FORBIDDEN)?;
            match weight(label, to)? {
                i16::FORBIDDEN => deficit = i16::FORBIDDEN,
                own => (handicap, deficit) = (handicap.max(own - usual), deficit.min(own - usual)),
            }
        }
        let mut staying = i16::FORBIDDEN;
        if let Some(&[a, b]) = label.checked_sub(open).and_then(|at| crf.predecessors.get(at)) {
            first = a.into();
            if b != a {
                (second, staying) = (b.into(), weight(b.into(), label)?);
            }
            self.is_crossed |= i16::from(first >= open || second != label);
        }
        for (lanes, value) in [
            (&mut self.handicaps, handicap),
            (&mut self.first, first as i32),
            (&mut self.second, second as i32),
            (&mut self.entering, weight(first, label)?),
            (&mut self.staying, staying),
        ] {
            *lanes.get_mut(label % LANES)? = value as i16;
        }
        Some(deficit)
    }
}
