//! Runs a tagger a sentence at a time, with a lattice listening.

use zerocopy::FromZeros;

use super::lattice::{Lattice, LatticeError};
use super::{CallerTokens, Chunk, Entities, Entity, Input, Progress, Tagger};
use crate::crf::Tap;

/// Why [`Tagger::gather`] stopped.
#[derive(PartialEq, Eq)]
enum Gathered {
    Sentence,
    /// Some entities of a sentence that is too long to wait for.
    Overflow,
}

impl Tagger<'_> {
    /// Makes sure that `lattice` holds nothing of an earlier text.
    pub(crate) fn attach(&mut self, lattice: &mut Lattice) -> Result<(), LatticeError> {
        if !core::ptr::eq(self.pipeline.model.as_bytes(), lattice.model.as_bytes()) {
            return Err(LatticeError::OtherModel);
        }
        if core::mem::take(&mut self.is_new_text) {
            lattice.trellis.abandon();
            lattice.room.zero();
        }
        Ok(())
    }

    /// Runs the pipeline until the entities that wait in `lattice` can be released.
    #[inline(never)]
    fn gather(&mut self, input: &mut Input, lattice: &mut Lattice) -> Option<Gathered> {
        let Lattice { trellis, room, waiting, .. } = lattice;
        if room.released > 0 {
            room.zero();
        }
        while matches!(self.progress, Progress::Reading | Progress::Draining) {
            while let Some(place) = waiting.get_mut(room.len as usize)
                && let Some(entity) = self.pipeline.next_entity()
            {
                (*place, room.len) = (entity.into(), room.len + 1);
            }
            let is_full = room.len as usize >= waiting.len();
            let gathered = match is_full || (trellis.overflows() && room.len > 0) {
                true => Some(Gathered::Overflow),
                false => trellis.take_ending().then_some(Gathered::Sentence),
            };
            if gathered.is_some() {
                (room.released, room.near) = (room.len, self.pipeline.settled());
                return gathered;
            }
            self.step(input, Tap { recorder: Some(trellis) });
        }
        None
    }

    pub(crate) fn next_sentence(
        &mut self,
        mut input: Input,
        lattice: &mut Lattice,
    ) -> Result<bool, LatticeError> {
        self.attach(lattice)?;
        loop {
            let gathered = self.gather(&mut input, lattice);
            lattice.room.given = lattice.room.released;
            match gathered {
                Some(Gathered::Overflow) => {}
                Some(_) if lattice.trellis.overflows() => {
                    return Err(LatticeError::TooLong { tokens: lattice.trellis.seen() });
                }
                _ => return Ok(gathered.is_some()),
            }
        }
    }

    /// The next entity and its confidence, for a lattice that is attached.
    pub(crate) fn next_with_confidence(
        &mut self,
        mut input: Input,
        lattice: &mut Lattice,
    ) -> Option<(Entity, Option<f32>)> {
        while lattice.room.given >= lattice.room.released {
            self.gather(&mut input, lattice)?;
        }
        let entity = Entity::from(*lattice.waiting.get(lattice.room.given as usize)?);
        lattice.room.given += 1;
        Some((entity, lattice.confidence(entity)))
    }
}

impl Lattice<'_> {
    /// As [`Tagger::settled`], for a stream whose entities wait here for their confidence.
    pub fn settled(&self, tagger: &Tagger) -> u64 {
        let waiting = self.waiting.get(self.room.given as usize..self.room.len as usize);
        let first = waiting.and_then(<[_]>::first).filter(|_| !tagger.is_new_text);
        first.map_or(tagger.settled(), |entity| entity.start)
    }

    fn confidence(&mut self, entity: Entity) -> Option<f32> {
        if entity.rule.is_some() {
            return Some(1.0);
        }
        let (tokens, from) = (self.trellis.tokens(), self.room.token as usize);
        let skip = |from: usize, is_before: &dyn Fn(u64) -> bool| {
            let rest = tokens.get(from..).unwrap_or_default().iter();
            from + rest.take_while(|token| is_before(self.place(token).start)).count()
        };
        // The pieces of one of the caller's tokens share its place.
        let first = skip(from, &|start| start < entity.start);
        let end = skip(first, &|start| start < entity.end);
        let last_start = self.token(end.checked_sub(1)?)?.start;
        let firsts = first..skip(first, &|start| start == entity.start);
        let lasts = skip(first, &|start| start < last_start)..end;
        self.room.token = first as u32;
        self.trellis.sum().ok()?;
        self.trellis.span_probability(firsts, lasts, entity.label as u8)
    }
}

macro_rules! with_lattice {
    (<$($parameter:ident)?> $source:ty, $input:path) => {
        impl<$($parameter: AsRef<[u8]>)?> Entities<'_, '_, $source> {
            /// Reads the next sentence into `lattice`, passing over its entities, and says whether
            /// there was one. A sentence that the next chunk must complete is kept for it.
            ///
            /// # Errors
            ///
            /// If the sentence is too long, after which the next can be read, or the lattice
            /// belongs to another model.
            pub fn next_sentence(&mut self, lattice: &mut Lattice) -> Result<bool, LatticeError> {
                self.tagger.next_sentence($input(&mut self.source), lattice)
            }

            /// The same entities, each with the probability of exactly that span and type, or with
            /// `None` if its sentence is too long for `lattice`. They come when their sentence
            /// ends, so all chunks of a stream need the same lattice.
            ///
            /// # Errors
            ///
            /// If the lattice belongs to another model.
            pub fn with_confidence(
                mut self,
                lattice: &mut Lattice,
            ) -> Result<impl Iterator<Item = (Entity, Option<f32>)>, LatticeError> {
                self.tagger.attach(lattice)?;
                Ok(core::iter::from_fn(move || {
                    self.tagger.next_with_confidence($input(&mut self.source), lattice)
                }))
            }
        }
    };
}
with_lattice!(<> Chunk<'_>, Input::Text);
with_lattice!(<T> CallerTokens<'_, T>, CallerTokens::input);
