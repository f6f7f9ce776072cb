//! All the ways to label one sentence, and how probable each is.

use core::ops::Range;

use zerocopy::FromZeros;

use super::waiting::{Waiting, WaitingRoom};
use crate::Model;
use crate::crf::{NoPath, Token, Trellis};
use crate::wire::Carver;

/// The part of a lattice's workspace that the C interface keeps the lattice in, on any target.
pub(crate) const LATTICE_HANDLE_BYTES: usize = 256;

/// The largest workspace, so that its size is the same number on every target.
const MAX_WORKSPACE_BYTES: u64 = 1 << 31;

/// What a [`Lattice`] has room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most tokens in a sentence.
    pub tokens: u32,
    /// How many of the best paths [`Lattice::path`] can give. 0 saves memory.
    pub paths: u16,
}

/// Why a [`Lattice`] has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LatticeError {
    /// The workspace is smaller than [`Lattice::workspace_size`].
    #[error("the workspace is too small: this lattice needs {needed} bytes")]
    WorkspaceTooSmall {
        /// The size that would do.
        needed: usize,
    },
    /// The limits allow no token, or would take more than 2 GiB.
    #[error("a lattice must hold at least one token, and take at most 2 GiB")]
    Limits,
    /// The model has no CRF to ask.
    #[error("a model of rules alone has no probabilities")]
    RulesAlone,
    /// The lattice and the tagger were made for different models.
    #[error("the lattice belongs to another model")]
    OtherModel,
    /// The sentence has more tokens than [`Limits::tokens`]. It has been passed over.
    #[error("this sentence has {tokens} tokens, which is more than the lattice has room for")]
    TooLong {
        /// The limit that would do.
        tokens: usize,
    },
    /// The labels that are left make no legal sequence.
    #[error("no legal path is left")]
    NoPath,
    /// There is no sentence, no such token, label or rank, or a slice has the wrong length.
    #[error("a token, label, rank or length is out of range")]
    OutOfRange,
}

impl From<NoPath> for LatticeError {
    fn from(_: NoPath) -> Self {
        Self::NoPath
    }
}

/// An entity on some path through a [`Lattice`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    /// The lattice's tokens that it covers.
    pub tokens: Range<usize>,
    /// Its type. See [`Model::label`].
    pub label: u16,
}

/// The scores of one sentence, in memory that the caller lends.
///
/// [`Entities::next_sentence`](crate::Entities::next_sentence) fills it. Its tokens are the
/// model's own, and its labels are those of [`Model::token_label`].
///
/// ```
/// use nerlet::{Lattice, Limits, Model, Options, Tagger};
///
/// let model = Model::open(include_bytes!("../../models/en/en.nerlet"))?;
/// let (mut for_tagger, mut for_lattice) = ([0; 4096], [0; 16384]);
/// let mut tagger = Tagger::new(&model, Options::default(), &mut for_tagger)?;
/// let mut lattice = Lattice::new(&model, Limits { tokens: 32, paths: 2 }, &mut for_lattice)?;
///
/// assert!(tagger.tag("We flew to London")?.next_sentence(&mut lattice)?);
/// let mut labels = [0; 4];
/// let (best, second) = (lattice.path(0, &mut labels)?, lattice.path(1, &mut labels)?);
/// assert!(best > second);
/// assert!(lattice.span_probability(3..4, model.find_label("LOC").unwrap())? > 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Lattice<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) trellis: Trellis<'a>,
    pub(super) room: &'a mut WaitingRoom,
    pub(super) waiting: &'a mut [Waiting],
}

impl<'a> Lattice<'a> {
    /// The workspace that `limits` take. It is the same on every target, at any address.
    ///
    /// # Errors
    ///
    /// If the limits are out of range, or the model has only rules.
    pub fn workspace_size(model: &Model, limits: Limits) -> Result<usize, LatticeError> {
        #[cfg(feature = "rules")]
        if model.rules.is_some_and(|rules| rules.is_alone()) {
            return Err(LatticeError::RulesAlone);
        }
        let each = Trellis::token_bytes(&model.crf) + size_of::<Waiting>();
        // What does not grow with the tokens takes less than 2 MiB.
        let bytes = each as u64 * u64::from(limits.tokens) + (1 << 21);
        if limits.tokens == 0 || bytes > MAX_WORKSPACE_BYTES {
            return Err(LatticeError::Limits);
        }
        let mut nothing = Carver::new(&mut []);
        Lattice::carve(model, limits, &mut nothing);
        Ok(LATTICE_HANDLE_BYTES + nothing.taken)
    }

    #[inline(never)]
    fn carve(model: &'a Model<'a>, limits: Limits, carver: &mut Carver<'a>) -> Option<Self> {
        let tokens = limits.tokens as usize;
        let (room, waiting) = (carver.take(1), carver.take(tokens + 1));
        let trellis = Trellis::new(&model.crf, tokens, limits.paths.into(), carver)?;
        Some(Self { model, trellis, room: room.first_mut()?, waiting })
    }

    /// Sets an empty lattice up in `workspace`, whatever that holds.
    ///
    /// # Errors
    ///
    /// If the workspace is too small, or the limits are out of range.
    pub fn new(
        model: &'a Model<'a>,
        limits: Limits,
        workspace: &'a mut [u8],
    ) -> Result<Self, LatticeError> {
        Ok(Self::with_handle(model, limits, workspace)?.1.cleared())
    }

    /// The lattice that was left in `workspace`, with the same model and limits and at the same
    /// address, or an empty one if it holds zeros. This lets one struct own both.
    ///
    /// # Errors
    ///
    /// As [`Lattice::new`].
    pub fn resume(
        model: &'a Model<'a>,
        limits: Limits,
        workspace: &'a mut [u8],
    ) -> Result<Self, LatticeError> {
        Ok(Self::with_handle(model, limits, workspace)?.1)
    }

    /// The room for a handle, and the lattice after it.
    pub(crate) fn with_handle(
        model: &'a Model<'a>,
        limits: Limits,
        workspace: &'a mut [u8],
    ) -> Result<(&'a mut [u8], Self), LatticeError> {
        let needed = Self::workspace_size(model, limits)?;
        let parts = workspace.get_mut(..needed).and_then(|workspace| {
            let (handle, rest) = workspace.split_at_mut_checked(LATTICE_HANDLE_BYTES)?;
            Some((handle, Self::carve(model, limits, &mut Carver::new(rest))?))
        });
        parts.ok_or(LatticeError::WorkspaceTooSmall { needed })
    }

    pub(crate) fn cleared(mut self) -> Self {
        self.trellis.clear();
        self.room.zero();
        self
    }

    /// How many tokens the sentence has.
    pub fn len(&self) -> usize {
        self.trellis.len()
    }

    /// Whether it holds no sentence.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes of a token in the caller's text, or the caller's token that it is or is part of.
    pub fn token(&self, token: usize) -> Option<Range<u64>> {
        self.trellis.tokens().get(token).map(|token| self.place(token))
    }

    pub(super) fn place(&self, token: &Token) -> Range<u64> {
        let start = token.start_near(self.room.near);
        start..start.wrapping_add(token.len.into())
    }

    /// Takes from `token` the labels that are not `allowed`, until the next sentence. Every later
    /// answer is conditional on that.
    ///
    /// # Errors
    ///
    /// If there is no such token.
    pub fn restrict(
        &mut self,
        token: usize,
        allowed: impl Fn(u16) -> bool,
    ) -> Result<(), LatticeError> {
        in_range(token < self.len())?;
        self.trellis.restrict(token, &|label| allowed(label as u16));
        Ok(())
    }

    /// Writes the path of `rank`, from 0 for the best, and returns its probability. `None` means
    /// that the sentence has no more paths.
    ///
    /// # Errors
    ///
    /// If it has none at all, `rank` is not below [`Limits::paths`], or `labels` has not one place
    /// for each token.
    pub fn path(&mut self, rank: usize, labels: &mut [u16]) -> Result<Option<f64>, LatticeError> {
        in_range(
            rank < self.trellis.max_paths() && labels.len() == self.len() && !self.is_empty(),
        )?;
        self.trellis.path(rank, labels)?.then(|| self.path_probability(labels)).transpose()
    }

    /// The probability of one label for each token.
    ///
    /// # Errors
    ///
    /// If no path is left, or `labels` are not that.
    pub fn path_probability(&mut self, labels: &[u16]) -> Result<f64, LatticeError> {
        in_range(self.are_labels(labels) && labels.len() == self.len() && !self.is_empty())?;
        self.trellis.sum()?;
        self.trellis.path_probability(labels).ok_or(LatticeError::OutOfRange)
    }

    /// The probability of each label at `token`, in order.
    ///
    /// # Errors
    ///
    /// If no path is left, or there is no such token.
    pub fn marginals(&mut self, token: usize) -> Result<impl Iterator<Item = f32>, LatticeError> {
        in_range(token < self.len())?;
        self.trellis.sum()?;
        Ok(self.trellis.marginals(token))
    }

    /// The probability that exactly `tokens` are an entity of type `label`.
    ///
    /// # Errors
    ///
    /// If no path is left, or there are no such tokens or no such type.
    pub fn span_probability(
        &mut self,
        tokens: Range<usize>,
        label: u16,
    ) -> Result<f32, LatticeError> {
        let Range { start, end } = tokens;
        in_range(
            start < end && end <= self.len() && usize::from(label) < self.model.label_count(),
        )?;
        self.trellis.sum()?;
        let probability =
            self.trellis.span_probability(start..start + 1, end - 1..end, label as u8);
        probability.ok_or(LatticeError::OutOfRange)
    }

    /// The entities on a path.
    pub fn spans<'p>(&self, path: &'p [u16]) -> impl Iterator<Item = Span> + use<'p, 'a> {
        let labels = self.model.crf.labels;
        let of_token = path.iter().map_while(|&label| labels.get(usize::from(label)).copied());
        let mut tokens = of_token.enumerate().peekable();
        core::iter::from_fn(move || {
            let (start, mut last) = tokens.find(|(_, label)| !label.is_outside())?;
            let mut end = start + 1;
            while let Some((_, label)) = tokens.next_if(|(_, label)| label.continues(last)) {
                (end, last) = (end + 1, label);
            }
            Some(Span { tokens: start..end, label: last.kind.into() })
        })
    }

    pub(crate) fn are_labels(&self, labels: &[u16]) -> bool {
        labels.iter().all(|&label| usize::from(label) < self.label_count())
    }

    pub(crate) fn label_count(&self) -> usize {
        self.model.token_label_count()
    }
}

fn in_range(holds: bool) -> Result<(), LatticeError> {
    holds.then_some(()).ok_or(LatticeError::OutOfRange)
}
