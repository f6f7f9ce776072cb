//! Copies a stream, with its entities left out.

use core::ops::Range;

use crate::crf::MAX_BATCH;
use crate::wire::drop_front;
use crate::{
    Entity, GATHER_BYTES, MAX_ENTITY_TOKENS, MAX_GAP_BYTES, MAX_TOKEN_BYTES, Model, TagError,
    Tagger,
};

/// The next piece of a redacted text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redacted<'t> {
    /// Bytes of the input, to be copied. They may be cut inside a character.
    Kept(&'t [u8]),
    /// The place of an entity with this label, and of any others that overlap it.
    Hidden(u16),
}

/// Redacts a stream. No byte is given out until it is known to be in no entity.
///
/// ```
/// use nerlet::{Model, Options, Redacted, Redactor, Tagger};
///
/// let model = Model::open(include_bytes!("../models/en/en.nerlet"))?;
/// let (mut workspace, mut buffer) = ([0; 4096], vec![0; Redactor::buffer_size(&model)]);
/// let mut tagger = Tagger::new(&model, Options::default(), &mut workspace)?;
/// let mut redactor = Redactor::new(&mut buffer);
///
/// let mut output = Vec::new();
/// let mut write = |piece: Redacted| match piece {
///     Redacted::Kept(bytes) => output.extend_from_slice(bytes),
///     Redacted::Hidden(_) => output.extend_from_slice(b"***"),
/// };
/// redactor.feed(&mut tagger, b"Ada Love", &mut write)?;
/// redactor.feed(&mut tagger, b"lace was born in London.", &mut write)?;
/// redactor.finish(&mut tagger, &mut write)?;
/// assert_eq!(output, b"*** was born in ***.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Redactor<B> {
    /// Its first `held` bytes are the last of the stream so far.
    buffer: B,
    held: usize,
    /// The length of the stream before the current chunk.
    fed: u64,
    /// Every byte before this one has been given out or hidden.
    done: u64,
    /// A bit for each label whose entities stay.
    spared: [u8; 32],
    /// Some text was lost, so no more may be given out.
    overflowed: bool,
}

impl Redactor<()> {
    /// A buffer of this size is enough for any text. A few hundred bytes do for ordinary prose.
    pub fn buffer_size(model: &Model) -> usize {
        let header = &model.crf.header;
        let undecided = usize::from(header.undecided_limit) + usize::from(header.ahead) + MAX_BATCH;
        #[cfg(feature = "rules")]
        let undecided = undecided + model.rules.as_ref().map_or(0, |r| r.ahead() + MAX_BATCH);
        // One more token may be half read, and a gap may end with a character of four bytes.
        let tokens = usize::from(MAX_ENTITY_TOKENS) + undecided + 1;
        tokens * (MAX_TOKEN_BYTES + MAX_GAP_BYTES + 4) + GATHER_BYTES
    }
}

impl<B: AsMut<[u8]>> Redactor<B> {
    /// Hides entities of every label. Text that is not yet settled waits in `buffer`.
    pub fn new(buffer: B) -> Self {
        Self { buffer, held: 0, fed: 0, done: 0, spared: [0; 32], overflowed: false }
    }

    /// Hides only the entities with one of these labels.
    pub fn hide_only(&mut self, labels: &[u16]) {
        self.spared = [u8::MAX; 32];
        for &label in labels {
            if let Some(bits) = self.spared.get_mut(usize::from(label / 8)) {
                *bits &= !(1 << (label % 8));
            }
        }
    }

    /// Whether [`Redactor::feed`] hides the entities with this label.
    pub fn hides(&self, label: u16) -> bool {
        self.spared.get(usize::from(label / 8)).is_none_or(|bits| bits >> (label % 8) & 1 == 0)
    }

    /// Tags the next `chunk`, which may be cut anywhere, and gives `write` all that is settled.
    /// Until the stream is finished, `tagger` must be used for nothing else.
    ///
    /// # Errors
    ///
    /// If the buffer is too small for this text, or as [`Tagger::feed`].
    pub fn feed(
        &mut self,
        tagger: &mut Tagger,
        chunk: &[u8],
        mut write: impl FnMut(Redacted),
    ) -> Result<(), TagError> {
        self.begin(tagger)?;
        self.hide_entities(chunk, tagger.feed(chunk)?, &mut write);
        self.release(chunk, tagger.settled(), &mut write)
    }

    /// Gives `write` the rest of the stream. The next chunk starts a new one, even after an error.
    ///
    /// # Errors
    ///
    /// As [`Redactor::feed`].
    pub fn finish(
        &mut self,
        tagger: &mut Tagger,
        mut write: impl FnMut(Redacted),
    ) -> Result<(), TagError> {
        let outcome = self.begin(tagger).and_then(|()| {
            self.hide_entities(&[], tagger.finish()?, &mut write);
            self.release(&[], self.fed, &mut write)
        });
        self.reset();
        outcome
    }

    /// As [`Redactor::feed`], with labelled spans from anywhere, in order of their starts. No span
    /// still to come may start before `settled`. A whole text is one chunk, and needs no buffer.
    ///
    /// # Errors
    ///
    /// If the buffer cannot hold the bytes from `settled` on.
    pub fn feed_spans(
        &mut self,
        chunk: &[u8],
        spans: impl IntoIterator<Item = (Range<u64>, u16)>,
        settled: u64,
        mut write: impl FnMut(Redacted),
    ) -> Result<(), TagError> {
        self.check()?;
        for (span, label) in spans {
            self.hide(chunk, span, label, &mut write);
        }
        self.release(chunk, settled, &mut write)
    }

    /// Drops what is held, so that the next chunk starts a new stream.
    pub fn reset(&mut self) {
        (self.held, self.fed, self.done, self.overflowed) = (0, 0, 0, false);
    }

    fn check(&self) -> Result<(), TagError> {
        if self.overflowed { Err(TagError::BufferTooSmall) } else { Ok(()) }
    }

    /// Offsets mean the same to both only if they start together.
    fn begin(&self, tagger: &mut Tagger) -> Result<(), TagError> {
        if self.fed == 0 {
            tagger.reset();
        }
        self.check()
    }

    fn hide_entities(
        &mut self,
        chunk: &[u8],
        entities: impl Iterator<Item = Entity>,
        write: &mut impl FnMut(Redacted),
    ) {
        for Entity { start, end, label, .. } in entities {
            if self.hides(label) {
                self.hide(chunk, start..end, label, write);
            }
        }
    }

    fn hide(
        &mut self,
        chunk: &[u8],
        span: Range<u64>,
        label: u16,
        write: &mut impl FnMut(Redacted),
    ) {
        if span.start >= self.done && !span.is_empty() {
            self.keep(chunk, span.start, write);
            write(Redacted::Hidden(label));
        }
        if !span.is_empty() {
            self.done = self.done.max(span.end);
        }
    }

    /// Gives out the bytes up to `end`, first from the buffer and then from `chunk`.
    #[inline(always)]
    fn keep(&mut self, chunk: &[u8], end: u64, write: &mut impl FnMut(Redacted)) {
        let held = self.buffer.as_mut().get(..self.held).unwrap_or_default();
        for (bytes, offset) in [(held, self.fed - held.len() as u64), (chunk, self.fed)] {
            let place = |at: u64| at.saturating_sub(offset).min(bytes.len() as u64) as usize;
            if let Some(kept @ [_, ..]) = bytes.get(place(self.done)..place(end)) {
                write(Redacted::Kept(kept));
            }
        }
        self.done = self.done.max(end);
    }

    /// Gives out the bytes up to `settled`, and holds the others, so that `chunk` may be reused.
    fn release(
        &mut self,
        chunk: &[u8],
        settled: u64,
        write: &mut impl FnMut(Redacted),
    ) -> Result<(), TagError> {
        let end = self.fed + chunk.len() as u64;
        self.keep(chunk, settled.min(end), write);
        let (buffer, waiting) = (self.buffer.as_mut(), end.saturating_sub(self.done) as usize);
        let older = waiting.saturating_sub(chunk.len());
        drop_front(buffer, self.held - older, self.held);
        let newer = chunk.get(chunk.len().saturating_sub(waiting)..).unwrap_or_default();
        match buffer.get_mut(older..waiting) {
            Some(room) => room.iter_mut().zip(newer).for_each(|(to, &from)| *to = from),
            None => self.overflowed = true,
        }
        (self.held, self.fed) = (waiting, end);
        self.check()
    }
}
