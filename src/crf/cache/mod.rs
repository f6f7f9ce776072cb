//! Spare workspace as a cache of recent words, so that their weights are added up only once.

mod contents;
mod index;

use zerocopy::{FromBytes, IntoBytes};

use self::contents::{Contents, members};
use self::index::{Claim, Index, Name};
use super::kernel::{Grid, Kernel, RUN_PADDING};
use super::score::{LANES, Score};
use super::words::{GROUP, Places, Tables};
use super::{Crf, Words};
use crate::text::word::Word;
use crate::wire::{CACHE_LINE, Carver, Key, bytes_at};

/// The most words that are looked up at once. They may be of several sentences.
pub(crate) const MAX_REACH: usize = u8::MAX as usize;
/// More sets than this would cost more to clear than they save.
const MAX_SETS: usize = 1 << 15;
/// Fewer would miss too often to pay.
const MIN_SETS: usize = 16;

/// A word's entry holds its rows of scores, unpadded, and then the keys that other tokens will read.
/// The index owns the entries from `reach` on. Each of those before is lent to one place of a
/// lookup, for a word that the index cannot take.
pub(super) struct Cache<'w, S> {
    index: Index<'w>,
    lookup: &'w mut Lookup,
    /// For each remembered view, the keys of a group of new words.
    keys: &'w mut [[Key; GROUP]],
    /// Padded rows for a group of new words, to add their weights up in, and then the entries.
    cells: &'w mut [S],
    entry_cells: u32,
    /// The most words in a lookup.
    pub reach: u8,
    /// The words of the last lookup, and those of them that have been added.
    len: u8,
    taken: u8,
}

#[derive(FromBytes, IntoBytes)]
#[repr(C)]
struct Lookup {
    names: [Name; MAX_REACH + 1],
    sets: [u32; MAX_REACH + 1],
    /// Where each word's entry starts.
    starts: [u32; MAX_REACH + 1],
    /// The places of the words that the index did not have.
    missed: [u8; MAX_REACH + 1],
    group: [Word; GROUP],
    contents: Contents,
}

/// The cells of a group's drafts.
#[inline(always)]
fn draft_cells(crf: &Crf) -> usize {
    GROUP * crf.span() * crf.grid.stride
}

impl<'w, S: Score> Cache<'w, S> {
    /// Takes what is left of the workspace, if that is enough to help. The reach is `batch` or more.
    pub fn new(crf: &Crf, batch: usize, carver: &mut Carver<'w>) -> Option<Self> {
        if !cfg!(feature = "word-cache") {
            return None;
        }
        let contents = Contents::new(crf)?;
        // The keys lie over the padding of the last row, which is written with the row.
        let key_cells = contents.views.count_ones() as usize * size_of::<Key>() / size_of::<S>();
        let entry_cells =
            crf.span() * crf.grid.labels + key_cells.max(crf.grid.stride - crf.grid.labels);
        let entry_bytes = entry_cells * size_of::<S>();
        let reach = (carver.spare() / 16).checked_div(entry_bytes)?.min(MAX_REACH).max(batch);
        let fixed_cells =
            draft_cells(crf) + reach * entry_cells + RUN_PADDING + (crf.span() + 1) * LANES;
        let fixed_bytes = size_of::<Lookup>()
            + crf.views.len() * size_of::<[Key; GROUP]>()
            + fixed_cells * size_of::<S>()
            + 2 * CACHE_LINE;
        let room = carver.spare().checked_sub(fixed_bytes)?;
        let sets = (room / (Index::SET_BYTES + 2 * entry_bytes)).min(MAX_SETS);
        if sets < MIN_SETS {
            return None;
        }
        let lookup: &mut Lookup = carver.take(1).first_mut()?;
        lookup.contents = contents;
        Some(Self {
            lookup,
            keys: carver.take(crf.views.len()),
            index: Index::new(sets, carver),
            cells: carver.take(fixed_cells + 2 * sets * entry_cells),
            entry_cells: entry_cells as u32,
            reach: reach as u8,
            len: 0,
            taken: 0,
        })
    }

    /// The words that have been looked up and not yet added.
    #[inline(always)]
    pub fn waiting(&self) -> usize {
        usize::from(self.len - self.taken)
    }

    /// Whether entries have the weights of the context family with this number.
    #[inline(always)]
    pub fn holds_family(&self, number: usize) -> bool {
        self.lookup.contents.families.unbounded_shr(number as u32) & 1 != 0
    }

    pub fn forget_waiting(&mut self) {
        self.taken = self.len;
    }

    /// Gives each of at most `reach` words a complete entry. They then wait to be added.
    #[inline(always)]
    pub fn look_up<K: Kernel<S>>(&mut self, kernel: K, tables: Tables, words: Words) -> Option<()> {
        (self.len, self.taken) = (words.tokens.len() as u8, 0);
        self.index.next_lookup();
        apart!(kernel, self.name(kernel, words))?;
        let (missed, mut next) = (apart!(kernel, self.find(kernel, tables.crf))?, 0);
        while next < missed {
            let starts = &mut [0; GROUP];
            let count =
                apart!(kernel, self.claim(kernel, tables, words, (&mut next, missed), starts))?;
            // No words would have no drafts for a family to find its rows in.
            if count > 0 {
                apart!(kernel, self.fill(kernel, tables, starts.get(..count)?))?;
            }
        }
        Some(())
    }

    /// Notes the name and the set of each word.
    #[inline(always)]
    fn name<K: Kernel<S>>(&mut self, kernel: K, words: Words) -> Option<()> {
        let (Lookup { names, sets, .. }, index) = (&mut *self.lookup, self.index.borrow()?);
        for ((name, set), token) in names.iter_mut().zip(sets).zip(words.tokens) {
            let (text, len) = words.bytes(token)?;
            *name = Name::of(text, len).unwrap_or(Name::NONE);
            *set = index.set_of(kernel, *name);
        }
        Some(())
    }

    /// Notes the entries of the words that have one, and lists the others. Returns how many.
    #[inline(always)]
    fn find<K: Kernel<S>>(&mut self, kernel: K, crf: &Crf) -> Option<usize> {
        let (Lookup { names, sets, starts, missed, .. }, mut index) =
            (&mut *self.lookup, self.index.borrow()?);
        let (cells, first, mut count) = (self.entry_cells, u32::from(self.reach), 0u8);
        let entries = self.cells.get(draft_cells(crf)..)?.as_bytes();
        for (place, ((name, &set), start)) in
            (0..self.len).zip(names.iter().zip(&*sets).zip(starts))
        {
            let (way, held) = index.find(name, set)?;
            (*start, *missed.get_mut(usize::from(count))?) = ((first + way) * cells, place);
            count = count.wrapping_add((!held).into());
            prefetch_entry(kernel, entries, *start);
        }
        Some(count.into())
    }

    /// Goes on through the `missed` words until a group of them has been loaded, and notes the
    /// `starts` of their entries. Returns how many there are.
    #[inline(always)]
    fn claim<K: Kernel<S>>(
        &mut self,
        kernel: K,
        tables: Tables,
        words: Words,
        (next, missed): (&mut usize, usize),
        starts: &mut [u32; GROUP],
    ) -> Option<usize> {
        let (entries, mut count) = (self.cells.get(draft_cells(tables.crf)..)?.as_bytes(), 0);
        let mut index = self.index.borrow()?;
        while count < GROUP && *next < missed {
            let place = usize::from(*self.lookup.missed.get(*next)?);
            let claim =
                index.claim(self.lookup.names.get(place)?, *self.lookup.sets.get(place)?)?;
            let start = self.entry_cells
                * match claim {
                    Claim::Held(way) | Claim::New(way) => u32::from(self.reach) + way,
                    Claim::Refused => place as u32,
                };
            (*self.lookup.starts.get_mut(place)?, *next) = (start, *next + 1);
            if !matches!(claim, Claim::Held(_)) {
                prefetch_entry(kernel, entries, start);
                let (text, len) = words.bytes(words.tokens.get(place)?)?;
                self.lookup.group.get_mut(count)?.load(tables.settings, text, len);
                (*starts.get_mut(count)?, count) = (start, count + 1);
            }
        }
        Some(count)
    }

    /// Writes the entries of the group, which are at `starts`.
    #[inline(always)]
    fn fill<K: Kernel<S>>(&mut self, kernel: K, tables: Tables, starts: &[u32]) -> Option<()> {
        let (Lookup { group, contents, .. }, keys) = (&mut *self.lookup, &mut *self.keys);
        let (crf, group) = (tables.crf, group.get_mut(..starts.len())?);
        let (grid, span) = (kernel.refine(crf.grid), crf.span());
        let (drafts, entries) = self.cells.split_at_mut_checked(draft_cells(crf))?;
        let drafts = drafts.get_mut(..group.len() * span * grid.stride)?;
        drafts.as_mut_bytes().fill(0);
        tables.add_group(kernel, group, drafts, span * grid.stride)?;
        for (&view, keys) in crf.views.iter().zip(&mut *keys).filter(|(view, _)| view.reads_word())
        {
            *keys = tables.keys(kernel, view, group);
        }
        for number in members(contents.families) {
            let (family, step) = (crf.context_families.get(number)?, span * grid.stride);
            apart!(kernel, family.add_for_words(kernel, crf, (keys, starts.len()), drafts, step))?;
        }
        unrolled!(kernel, span, {
            for (at, &start) in starts.iter().enumerate() {
                let draft = drafts.get(at * span * grid.stride..)?;
                pack(grid, span, draft, entries.get_mut(start as usize..)?)?;
            }
            Some(())
        })?;
        for (number, view) in members(contents.views).enumerate() {
            let held = entries.get_mut(span * grid.labels..)?.as_mut_bytes();
            let held = held.get_mut(number * size_of::<Key>()..)?;
            for (&key, &start) in keys.get(view)?.iter().zip(starts) {
                let room =
                    held.get_mut(start as usize * size_of::<S>()..)?.first_chunk_mut::<8>()?;
                *room = zerocopy::transmute!(key);
            }
        }
        Some(())
    }

    /// Adds the next `count` waiting words to their `places`.
    #[inline(always)]
    pub fn add<K: Kernel<S>>(
        &mut self,
        kernel: K,
        crf: &Crf,
        count: usize,
        Places { rows, keys, key_stride }: Places<S>,
    ) -> Option<()> {
        let (grid, span) = (kernel.refine(crf.grid), crf.span());
        let starts = self.lookup.starts.get(self.taken.into()..)?.get(..count)?;
        let entries = self.cells.get(draft_cells(crf)..)?;
        self.taken += count as u8;
        kernel.add_run(grid, span, rows, entries, starts)?;
        for (number, view) in members(self.lookup.contents.views).enumerate() {
            let held =
                entries.get(span * grid.labels..)?.as_bytes().get(number * size_of::<Key>()..)?;
            for (key, &start) in keys.get_mut(view * key_stride..)?.iter_mut().zip(starts) {
                let bytes: [u8; 8] = bytes_at(held, start as usize * size_of::<S>())?;
                *key = zerocopy::transmute!(bytes);
            }
        }
        Some(())
    }
}

/// Asks for as much of the entry at `start` as a usual one takes.
#[inline(always)]
fn prefetch_entry<S: Score>(kernel: impl Kernel<S>, entries: &[u8], start: u32) {
    for line in 0..4 {
        kernel.prefetch(entries, start as usize * size_of::<S>() + line * CACHE_LINE);
    }
}

/// Copies some `padded` rows to the start of `entry`, each over the last one's padding.
#[inline(always)]
fn pack<S: Score>(grid: Grid, rows: usize, padded: &[S], entry: &mut [S]) -> Option<()> {
    let (padded, entry) =
        (padded.get(..rows * grid.stride)?, entry.get_mut(..rows * grid.stride + LANES)?);
    for (row, vectors) in padded.chunks_exact(grid.stride.max(1)).enumerate() {
        let room = entry.get_mut(row * grid.labels..)?.get_mut(..grid.stride)?;
        let pairs = room.as_chunks_mut::<LANES>().0.iter_mut().zip(vectors.as_chunks().0);
        pairs.for_each(|(to, from)| *to = *from);
    }
    Some(())
}
