//! The n best paths, in order, with integers only.
//!
//! Read from its end, each path follows a better one, leaves it at one token, and from there takes
//! the best way back to the start. So a path is a few numbers, and only the n best are kept.

use zerocopy::{FromBytes, IntoBytes};

use super::{BARRED, NoPath, Trellis};

/// The best score of a label that no path reaches.
const UNREACHED: i64 = i64::MIN;
/// In a path that is being written, a token that has no label yet.
const UNSET: u16 = u16::MAX;

#[derive(Clone, Copy, FromBytes, IntoBytes)]
#[repr(C, align(8))]
pub(super) struct Detour {
    /// How far its score is below the best path's.
    loss: i64,
    /// Where it leaves the path of rank `parent`, and for which label.
    token: u32,
    parent: u16,
    label: u16,
}

impl Trellis<'_> {
    pub fn max_paths(&self) -> usize {
        self.detours.len()
    }

    /// Writes the path of `rank`, and says whether there are that many.
    pub fn path(&mut self, rank: usize, path: &mut [u16]) -> Result<bool, NoPath> {
        if self.state.detours == 0 {
            self.find_best().ok_or(NoPath)?;
        }
        while (self.state.expanded as usize) < rank.min(self.state.detours as usize) {
            self.add_detours(path).ok_or(NoPath)?;
        }
        Ok(rank < self.state.detours as usize && self.trace(rank, path).is_some())
    }

    /// `best[t][to] = emission[t][to] + max over from of (best[t-1][from] + transition[from][to])`
    fn find_best(&mut self) -> Option<()> {
        let (grid, len) = (self.crf.grid, self.len());
        for token in 0..len {
            for label in 0..grid.labels {
                let emission = *self.emissions.get(token * grid.stride + label)?;
                let way_in = match token.checked_sub(1) {
                    _ if emission == BARRED => None,
                    Some(before) => self.best_way(before, Some(label)).map(|(_, score)| score),
                    None => Some(0),
                };
                let score = way_in.map_or(UNREACHED, |score| score + i64::from(emission));
                *self.best.get_mut(token * grid.labels + label)? = score;
            }
        }
        self.best_way(len.checked_sub(1)?, None)?;
        *self.detours.first_mut()? = Detour { loss: 0, token: len as u32, parent: 0, label: 0 };
        self.state.detours = 1;
        Some(())
    }

    /// The best score of a path that has `label` at `token`, and goes on to `next` or ends.
    #[inline(always)]
    fn way(&self, token: usize, label: usize, next: Option<usize>) -> Option<i64> {
        let grid = self.crf.grid;
        let score = *self.best.get(token * grid.labels + label)?;
        let row = Self::matrix_at(self.crf, token + 1) + label * grid.stride;
        let weight = next.map_or(Some(&0), |next| self.transitions.get(row + next))?;
        (score != UNREACHED && *weight != BARRED).then(|| score + i64::from(*weight))
    }

    /// The label whose way is best, and its score. The lowest wins a tie, as in Viterbi.
    fn best_way(&self, token: usize, next: Option<usize>) -> Option<(usize, i64)> {
        let labels = 0..self.crf.grid.labels;
        let ways = labels.filter_map(|label| Some((label, self.way(token, label, next)?)));
        ways.reduce(|best, way| if way.1 > best.1 { way } else { best })
    }

    fn trace(&self, mut rank: usize, path: &mut [u16]) -> Option<()> {
        path.fill(UNSET);
        while rank > 0 {
            let detour = self.detours.get(rank)?;
            *path.get_mut(detour.token as usize)? = detour.label;
            rank = usize::from(detour.parent).min(rank - 1);
        }
        let mut next = None;
        for (token, label) in path.iter_mut().enumerate().rev() {
            if *label == UNSET {
                *label = self.best_way(token, next)?.0 as u16;
            }
            next = Some((*label).into());
        }
        Some(())
    }

    /// Offers every detour from the best path that has not had its turn. `path` is scratch.
    fn add_detours(&mut self, path: &mut [u16]) -> Option<()> {
        let parent = self.state.expanded as u16;
        self.trace(parent.into(), path)?;
        self.state.expanded += 1;
        let Detour { loss, token: end, .. } = *self.detours.get(usize::from(parent))?;
        for (token, &taken) in path.get(..end as usize)?.iter().enumerate() {
            let next = path.get(token + 1).map(|&label| label.into());
            let score = self.way(token, taken.into(), next)?;
            for label in (0..self.crf.grid.labels as u16).filter(|&label| label != taken) {
                if let Some(other) = self.way(token, label.into(), next) {
                    self.offer(Detour {
                        loss: loss + score - other,
                        token: token as u32,
                        parent,
                        label,
                    });
                }
            }
        }
        Some(())
    }

    /// Puts `detour` in its place, after any that tie with it. The worst may drop out.
    fn offer(&mut self, mut detour: Detour) {
        let known = self.detours.get(..self.state.detours as usize).unwrap_or_default();
        let place = known.partition_point(|known| known.loss <= detour.loss);
        let count = self.detours.len().min(known.len() + 1);
        for later in self.detours.get_mut(place..count).unwrap_or_default() {
            core::mem::swap(later, &mut detour);
        }
        self.state.detours = count as u32;
    }
}
