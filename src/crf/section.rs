//! The CRF section of a model, read in place.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::family::{Atom, Family};
use super::kernel::{Grid, RUN_PADDING};
use super::score::Score;
use super::{Label, View};
use crate::lexicon::WordClasses;
use crate::wire::{Reader, U16, U32};

/// The most tokens in a batch.
pub(crate) const MAX_BATCH: usize = 64;

/// Zero bytes that end the heap, so that a vector load of the last weights stays inside it.
pub(crate) const HEAP_PADDING: usize = RUN_PADDING;

#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct Header {
    /// Score units in one unit of log probability, as the bits of an `f32`.
    pub scale: U32,
    pub atom_count: U16,
    /// 1 or 2.
    pub weight_bytes: u8,
    pub label_count: u8,
    /// Labels from this one on continue an entity, and can follow two labels at most.
    pub open_labels: u8,
    /// The most tokens that may stay undecided.
    pub undecided_limit: u8,
    /// The fewest tokens in a batch, which the smallest workspace has room for.
    pub least_batch: u8,
    /// How many later tokens a token's scores depend on.
    pub ahead: u8,
    /// How many earlier ones.
    pub behind: u8,
    /// How many earlier tokens' views are remembered.
    pub history: u8,
    pub view_count: u8,
    pub word_families: u8,
    pub context_families: u8,
    pub pair_families: u8,
}

/// The rows of scores that follow the transitions, each with one score per label.
#[derive(Clone, Copy)]
pub(crate) enum Row {
    /// Whether a sentence may start with the label.
    Start,
    /// Whether it may end with it.
    Finish,
    /// What every token scores.
    Bias,
    /// The label's lowest transition to an open label.
    Lowest,
    /// Its highest.
    Highest,
    /// `behind` rows with the bias and what the sentence's start adds to its first tokens, then
    /// `ahead` rows with what its end adds to the last, the very last at the end.
    Edges,
}

/// A model's CRF section.
#[derive(Clone, Copy)]
pub(crate) struct Crf<'m> {
    pub header: Header,
    pub grid: Grid,
    pub labels: &'m [Label],
    /// The two labels that each label from `open_labels` on may follow, the lower first.
    pub predecessors: &'m [[u8; 2]],
    /// The views that atoms read.
    pub views: &'m [View],
    pub atoms: &'m [Atom],
    /// Families that read the newest word alone.
    pub word_families: &'m [Family],
    /// Families that read columns or several tokens.
    pub context_families: &'m [Family],
    /// Families that weigh pairs of labels.
    pub pair_families: &'m [Family],
    rows: &'m [u8],
    pub heap: &'m [u8],
    /// The lexicons that views read, which have a section of their own.
    pub lexicons: WordClasses<'m>,
}

impl<'m> Crf<'m> {
    /// Finds the parts of `section`. What they hold is not checked yet.
    pub fn locate(section: &'m [u8]) -> Option<Self> {
        let mut reader = Reader(section);
        let header: Header = *reader.record()?;
        let grid = Grid::new(header.label_count.into());
        let edges = usize::from(header.behind) + usize::from(header.ahead);
        let row_bytes = grid.stride * 2 * usize::from(header.weight_bytes);
        let continuing = header.label_count.checked_sub(header.open_labels)?;
        Some(Self {
            header,
            grid,
            labels: reader.records(grid.labels)?,
            predecessors: reader.records(continuing.into())?,
            views: reader.records(header.view_count.into())?,
            atoms: reader.records(header.atom_count.get().into())?,
            word_families: reader.records(header.word_families.into())?,
            context_families: reader.records(header.context_families.into())?,
            pair_families: reader.records(header.pair_families.into())?,
            rows: reader.records((grid.labels + Row::Edges as usize + edges) * row_bytes)?,
            heap: reader.0,
            lexicons: WordClasses::default(),
        })
    }

    pub fn is_wide(&self) -> bool {
        self.header.weight_bytes != 1
    }

    /// Tokens whose scores one token can touch, itself included.
    #[inline(always)]
    pub fn span(&self) -> usize {
        usize::from(self.header.ahead) + usize::from(self.header.behind) + 1
    }

    /// Input columns that each token must have.
    pub fn columns(&self) -> usize {
        1 + self.views.iter().map(|view| view.column()).max().unwrap_or(0)
    }

    pub fn families(&self) -> impl Iterator<Item = &'m Family> + use<'m> {
        [self.word_families, self.context_families, self.pair_families].into_iter().flatten()
    }

    #[inline(always)]
    pub fn atoms_of(&self, family: &Family) -> Option<&'m [Atom]> {
        let first = usize::from(family.first_atom.get());
        self.atoms.get(first..first + usize::from(family.atom_count))
    }

    /// The transitions, a row for each previous label, and then all other rows.
    #[inline(always)]
    pub fn transitions<S: Score>(&self) -> &'m [S::Stored] {
        <[S::Stored]>::ref_from_prefix(self.rows).map_or(&[], |(rows, _)| rows)
    }

    /// The rows from `row` on.
    #[cfg_attr(vectors, inline(always))]
    #[cfg_attr(not(vectors), inline(never))]
    pub fn rows<S: Score>(&self, grid: Grid, row: Row) -> &'m [S::Stored] {
        self.transitions::<S>().get((grid.labels + row as usize) * grid.stride..).unwrap_or(&[])
    }
}
