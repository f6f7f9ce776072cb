//! Spare workspace as a cache of what recent words add to the scores.

use zerocopy::IntoBytes;

use super::Crf;
use super::kernel::Grid;
use super::score::{LANES, Score};
use crate::wire::{Carver, Key, bytes_at};

const NAME_BYTES: usize = 32;
const CACHE_LINE: usize = 64;
/// More words than this would cost more to clear than they save.
const MAX_WORDS: usize = 1 << 16;
/// Fewer would miss too often to pay.
const MIN_WORDS: usize = 64;

/// A word's own bytes, zeros, and last its length plus one. All zeros is no word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Name([u64; NAME_BYTES / 8]);

impl Name {
    /// The name of the first `len` bytes of `text`, if they are few enough.
    #[inline(always)]
    pub fn of(text: &[u8], len: usize) -> Option<Name> {
        static KEEP: [[u8; NAME_BYTES]; 2] = [[0xff; NAME_BYTES], [0; NAME_BYTES]];
        if len >= NAME_BYTES {
            return None;
        }
        let keep: [u8; NAME_BYTES] = bytes_at(KEEP.as_flattened(), NAME_BYTES - len)?;
        let bytes: [u8; NAME_BYTES] = bytes_at(text, 0).unwrap_or_else(|| {
            let mut padded = [0; NAME_BYTES];
            padded.iter_mut().zip(text).for_each(|(to, &from)| *to = from);
            padded
        });
        let ([a, b, c, d], [p, q, r, s]): ([u64; 4], [u64; 4]) =
            (zerocopy::transmute!(bytes), zerocopy::transmute!(keep));
        Some(Name([a & p, b & q, c & r, d & s | ((len as u64 + 1) << 56).to_le()]))
    }
}

/// Each entry holds a word's rows of scores, unpadded, and then the keys of its views.
pub(super) struct Cache<'w, S> {
    names: &'w mut [[u64; NAME_BYTES / 8]],
    /// One padded window to add a new word's weights up in, and then the entries.
    cells: &'w mut [S],
    window_cells: usize,
    score_cells: usize,
    entry_cells: usize,
}

impl<'w, S: Score> Cache<'w, S> {
    /// Takes what is left of the workspace, if that is enough to help.
    pub fn new(crf: &Crf, carver: &mut Carver<'w>) -> Option<Self> {
        let window_cells = crf.span() * crf.grid.stride;
        // The last row keeps its padding, so that it can be read as whole vectors.
        let score_cells = (crf.span() - 1) * crf.grid.labels + crf.grid.stride;
        let key_cells = crf.views.len() * size_of::<Key>() / size_of::<S>();
        let entry_cells = (score_cells + key_cells).next_multiple_of(LANES);
        carver.align(CACHE_LINE);
        let room = carver.spare().checked_sub(window_cells * size_of::<S>())?;
        let words =
            room.checked_div(NAME_BYTES + entry_cells * size_of::<S>())?.min(MAX_WORDS) & !1;
        if words < MIN_WORDS {
            return None;
        }
        let names = carver.take(words);
        names.as_mut_bytes().fill(0);
        let cells = carver.take(window_cells + words * entry_cells);
        Some(Self { names, cells, window_cells, score_cells, entry_cells })
    }

    /// The entry that `name` belongs in, and whether it is there.
    #[inline(always)]
    pub fn find(&self, name: Name) -> (usize, bool) {
        let [a, b, c, _] = name.0;
        let folded = a ^ b.rotate_left(21) ^ c.rotate_left(43);
        let hash = folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let entry = ((hash * self.names.len() as u64) >> 32) as usize;
        (entry, self.names.get(entry).is_some_and(|held| Name(*held) == name))
    }

    /// An entry's scores and the bytes of its keys.
    #[inline(always)]
    pub fn entry(&self, entry: usize) -> Option<(&[S], &[u8])> {
        let at = self.window_cells + entry * self.entry_cells;
        let cells = self.cells.get(at..at + self.entry_cells)?;
        Some((cells, cells.get(self.score_cells..)?.as_bytes()))
    }

    /// A window of zeros, to add a new word's weights to.
    #[inline(always)]
    pub fn blank(&mut self) -> Option<&mut [S]> {
        let window = self.cells.get_mut(..self.window_cells)?;
        window.as_mut_bytes().fill(0);
        Some(window)
    }

    /// Keeps the window that [`Cache::blank`] gave, with `keys`, as the entry of `name`.
    #[inline(always)]
    pub fn keep(&mut self, grid: Grid, entry: usize, name: Name, keys: &[Key]) -> Option<()> {
        *self.names.get_mut(entry)? = name.0;
        let (window, entries) = self.cells.split_at_mut_checked(self.window_cells)?;
        let cells = entries.get_mut(entry * self.entry_cells..)?.get_mut(..self.entry_cells)?;
        // Each row's padding is overwritten by the next row.
        let mut at = 0;
        for row in window.chunks_exact(grid.stride.max(1)) {
            cells.get_mut(at..at + row.len())?.copy_from_slice(row);
            at += grid.labels;
        }
        let (slots, _) = cells.get_mut(self.score_cells..)?.as_mut_bytes().as_chunks_mut::<8>();
        for (slot, &key) in slots.iter_mut().zip(keys) {
            *slot = zerocopy::transmute!(key);
        }
        Some(())
    }
}
