//! The pipeline from text or tokens to entities, in the caller's workspace.

mod advance;
#[cfg(feature = "probabilities")]
mod confidence;
mod entity;
mod input;
#[cfg(feature = "probabilities")]
pub(crate) mod lattice;
#[cfg(feature = "rules")]
mod matching;
mod options;
mod pipeline;
mod queue;
mod stream;
#[cfg(all(test, feature = "host"))]
mod tests;
#[cfg(feature = "rules")]
mod verdict;
#[cfg(feature = "probabilities")]
mod waiting;

use core::ops::Range;

pub use entity::{Entity, MAX_ENTITY_TOKENS};
pub use input::CallerTokens;
pub(crate) use input::Input;
#[cfg(feature = "probabilities")]
pub use lattice::{Lattice, LatticeError, Limits, Span};
pub use options::Options;
use pipeline::Pipeline;
pub use stream::{Chunk, GATHER_BYTES};

use crate::Model;
use crate::crf::{Label, Role, Tap};

/// The part of every workspace that the C interface keeps its tagger in, on any target.
pub(crate) const HANDLE_BYTES: usize = 592;

/// Why a [`Tagger`] could not be made or started. No text is ever refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TagError {
    /// The workspace is smaller than [`Tagger::workspace_size`].
    #[error("the workspace is too small: this model needs {needed} bytes")]
    WorkspaceTooSmall {
        /// The size that would do.
        needed: usize,
    },
    /// The model reads more columns than were given.
    #[error("the model reads {needed} columns for each token")]
    Columns {
        /// See [`Model::columns`].
        needed: usize,
    },
    /// The cells do not make whole rows, or the output has not one place for each row.
    #[error("the numbers of cells, columns and labels do not agree")]
    Shape,
    /// A [`Redactor`](crate::Redactor) has no room for the text that is not yet settled.
    #[error("the redactor's buffer is too small")]
    BufferTooSmall,
    /// A chunk was fed while entities of the one before were still unread.
    #[error("the entities of the previous chunk have not all been read")]
    Unread,
}

/// Finds entities. It serves one thread, and nothing it has tagged changes a later result.
pub struct Tagger<'a> {
    pipeline: Pipeline<'a>,
    progress: Progress,
    /// No lattice has listened to this text yet.
    #[cfg(feature = "probabilities")]
    is_new_text: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    /// The next chunk starts a text.
    Idle,
    /// The last chunk of a stream has been read to its end.
    Hungry,
    Reading,
    /// All of a chunk is in the pipeline, and its last entities are being given out.
    Draining,
}

impl<'a> Tagger<'a> {
    /// The smallest workspace for `model`. It is the same on every target, at any address.
    pub fn workspace_size(model: &Model, options: Options) -> usize {
        HANDLE_BYTES + Pipeline::least_size(model, options)
    }

    /// Sets a tagger up in `workspace`, whatever that holds.
    ///
    /// Bytes beyond [`Tagger::workspace_size`] become a cache of words. It makes tagging several
    /// times faster, up to about a megabyte, and never changes a result.
    ///
    /// # Errors
    ///
    /// If the workspace is too small.
    pub fn new(
        model: &'a Model<'a>,
        options: Options,
        workspace: &'a mut [u8],
    ) -> Result<Self, TagError> {
        let needed = Self::workspace_size(model, options);
        let too_small = TagError::WorkspaceTooSmall { needed };
        if workspace.len() < needed {
            return Err(too_small);
        }
        Self::in_place(model, options, workspace).ok_or(too_small)
    }

    /// As [`Tagger::new`], for a workspace that is large enough once the handle is taken off.
    #[inline(always)]
    pub(crate) fn in_place(
        model: &'a Model<'a>,
        options: Options,
        workspace: &'a mut [u8],
    ) -> Option<Self> {
        let pipeline = Pipeline::fitting(model, options, workspace)?;
        Some(Self {
            pipeline,
            progress: Progress::Idle,
            #[cfg(feature = "probabilities")]
            is_new_text: true,
        })
    }

    /// The model that it tags with.
    pub fn model(&self) -> &'a Model<'a> {
        self.pipeline.model
    }

    /// The entities of a whole text, in order. Bytes that are not UTF-8 are never part of one.
    ///
    /// # Errors
    ///
    /// If the model reads input columns, which raw text lacks.
    pub fn tag<'t>(
        &'t mut self,
        text: &'t (impl AsRef<[u8]> + ?Sized),
    ) -> Result<Entities<'t, 'a, Chunk<'t>>, TagError> {
        self.start(1)?;
        Ok(Entities { tagger: self, source: Chunk::new(text.as_ref(), true) })
    }

    /// The entities that are settled once a stream has gone on by `chunk`, which may be cut
    /// anywhere. Offsets count from the start of the stream.
    ///
    /// # Errors
    ///
    /// If the previous chunk's entities were not read to their end, or as [`Tagger::tag`].
    pub fn feed<'t>(
        &'t mut self,
        chunk: &'t (impl AsRef<[u8]> + ?Sized),
    ) -> Result<Entities<'t, 'a, Chunk<'t>>, TagError> {
        let source = self.resume(chunk.as_ref(), false)?;
        Ok(Entities { tagger: self, source })
    }

    /// Ends a stream, and gives its last entities.
    ///
    /// # Errors
    ///
    /// As [`Tagger::feed`].
    pub fn finish(&mut self) -> Result<Entities<'_, 'a, Chunk<'_>>, TagError> {
        let source = self.resume(&[], true)?;
        Ok(Entities { tagger: self, source })
    }

    /// No entity still to come starts before this byte of the stream.
    pub fn settled(&self) -> u64 {
        self.pipeline.settled()
    }

    /// Abandons the current stream, so that the next chunk starts a new one.
    pub fn reset(&mut self) {
        self.progress = Progress::Idle;
    }

    /// The entities of one sentence that the caller has split. `cells` holds each token's
    /// `columns` in turn, the word first. Entities then count tokens, not bytes.
    ///
    /// # Errors
    ///
    /// If the model reads more columns, or the cells do not make whole rows.
    pub fn tag_tokens<'t, T: AsRef<[u8]>>(
        &'t mut self,
        cells: &'t [T],
        columns: usize,
    ) -> Result<Entities<'t, 'a, CallerTokens<'t, T>>, TagError> {
        let source = self.start_tokens(cells, columns)?;
        Ok(Entities { tagger: self, source })
    }

    /// As [`Tagger::tag_tokens`], but gives each token a label. See [`Model::token_label`].
    ///
    /// # Errors
    ///
    /// Also if `labels` has not one place for each token.
    pub fn label_tokens<T: AsRef<[u8]>>(
        &mut self,
        cells: &[T],
        columns: usize,
        labels: &mut [u16],
    ) -> Result<(), TagError> {
        let mut tokens = self.start_tokens(cells, columns)?;
        if labels.len().checked_mul(columns) != Some(cells.len()) {
            self.reset();
            return Err(TagError::Shape);
        }
        let model = self.pipeline.model;
        if model.text.keep_tokens() && !model.has_rules() {
            for label in labels {
                *label = self.pull(tokens.input(), Pipeline::next_label).unwrap_or(0).into();
            }
            self.reset();
        } else {
            labels.fill(find_label(model, &[Role::Outside], 0));
            while let Some(entity) = self.next_entity(tokens.input()) {
                spell(model, entity.label as u8, entity.range(), labels);
            }
        }
        Ok(())
    }

    pub(crate) fn start(&mut self, columns: usize) -> Result<(), TagError> {
        let needed = self.pipeline.model.columns();
        if columns < needed {
            return Err(TagError::Columns { needed });
        }
        self.pipeline.reset();
        #[cfg(feature = "probabilities")]
        {
            self.is_new_text = true;
        }
        self.progress = Progress::Reading;
        Ok(())
    }

    pub(crate) fn resume<'t>(
        &mut self,
        chunk: &'t [u8],
        last: bool,
    ) -> Result<Chunk<'t>, TagError> {
        match self.progress {
            Progress::Idle => self.start(1)?,
            Progress::Hungry => self.progress = Progress::Reading,
            Progress::Reading | Progress::Draining => return Err(TagError::Unread),
        }
        if self.pipeline.stream.gather(chunk) {
            self.progress = Progress::Hungry;
        }
        Ok(Chunk::new(chunk, last))
    }

    pub(crate) fn start_tokens<'t, T: AsRef<[u8]>>(
        &mut self,
        cells: &'t [T],
        columns: usize,
    ) -> Result<CallerTokens<'t, T>, TagError> {
        if cells.len().checked_rem(columns) != Some(0) {
            return Err(TagError::Shape);
        }
        self.start(columns)?;
        Ok(CallerTokens::new(cells, columns))
    }

    #[inline(never)]
    pub(crate) fn next_entity(&mut self, input: Input) -> Option<Entity> {
        self.pull(input, Pipeline::next_entity)
    }

    /// Runs the pipeline on `input` until `take` gets something out of it, or never will.
    #[inline(always)]
    fn pull<T>(
        &mut self,
        mut input: Input,
        take: impl Fn(&mut Pipeline<'a>) -> Option<T>,
    ) -> Option<T> {
        while matches!(self.progress, Progress::Reading | Progress::Draining) {
            if let Some(item) = take(&mut self.pipeline) {
                return Some(item);
            }
            self.step(&mut input, Tap::default());
        }
        None
    }

    /// Moves on, once the pipeline has nothing to give.
    #[inline(always)]
    fn step(&mut self, input: &mut Input, tap: Tap) {
        if self.progress == Progress::Draining {
            self.progress = if input.is_last() { Progress::Idle } else { Progress::Hungry };
        } else if !self.pipeline.advance(input, tap) {
            self.progress = Progress::Draining;
        }
    }
}

/// The model's label of type `kind` with the first of `roles` that it has.
fn find_label(model: &Model, roles: &[Role], kind: u8) -> u16 {
    let find = |&role| model.crf.labels.iter().position(|&label| label == Label::new(role, kind));
    roles.iter().find_map(find).unwrap_or(0) as u16
}

/// Writes one entity in the model's own labels.
fn spell(model: &Model, kind: u8, tokens: Range<usize>, labels: &mut [u16]) {
    use Role::*;
    match labels.get_mut(tokens) {
        Some([only]) => *only = find_label(model, &[Single, Begin], kind),
        Some([first, middle @ .., last]) => {
            *first = find_label(model, &[Begin], kind);
            middle.fill(find_label(model, &[Inside], kind));
            *last = find_label(model, &[End, Inside], kind);
        }
        _ => {}
    }
}

/// The entities of some input. They are found as they are asked for.
#[must_use = "nothing is tagged until the entities are read"]
pub struct Entities<'t, 'a, Source> {
    tagger: &'t mut Tagger<'a>,
    source: Source,
}

impl Iterator for Entities<'_, '_, Chunk<'_>> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        self.tagger.next_entity(Input::Text(&mut self.source))
    }
}

impl<T: AsRef<[u8]>> Iterator for Entities<'_, '_, CallerTokens<'_, T>> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        self.tagger.next_entity(self.source.input())
    }
}
