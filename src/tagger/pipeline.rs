//! The stages from input to entities, laid out in a workspace.

use super::Options;
use super::advance::{Advance, Decoder, ROOMY_BYTES, Stages};
use super::entity::Entity;
use super::input::Input;
#[cfg(feature = "rules")]
use super::matching::Window;
use super::queue::Queue;
use super::stream::Stream;
use crate::Model;
use crate::crf::kernel::Processor;
use crate::crf::{MAX_BATCH, MAX_REACH, Tap};
use crate::text::word::Word;
use crate::wire::Carver;

pub(super) struct Pipeline<'a> {
    pub model: &'a Model<'a>,
    pub(super) processor: Processor,
    word: &'a mut Word,
    pub(super) stream: Stream<'a>,
    decoder: AnyDecoder<'a>,
    queue: Queue<'a>,
    #[cfg(feature = "rules")]
    window: Window<'a>,
}

enum AnyDecoder<'a> {
    Narrow(Decoder<'a, i16>),
    #[cfg(feature = "wide-scores")]
    Wide(Decoder<'a, i32>),
}

impl AnyDecoder<'_> {
    fn has_cache(&self) -> bool {
        match self {
            AnyDecoder::Narrow(decoder) => decoder.scorer.reach().is_some(),
            #[cfg(feature = "wide-scores")]
            AnyDecoder::Wide(decoder) => decoder.scorer.reach().is_some(),
        }
    }
}

impl<'a> Pipeline<'a> {
    /// The fewest tokens that go through each stage together, and the most. More are faster, take
    /// more workspace, and change no result.
    pub fn batch_range(model: &Model) -> [usize; 2] {
        [model.crf.header.least_batch.into(), MAX_BATCH]
    }

    /// Asks `carver` for every part, even when it has no room, so that it learns the whole size.
    #[inline(never)]
    pub fn new(
        model: &'a Model<'a>,
        options: Options,
        batch: usize,
        carver: &mut Carver<'a>,
    ) -> Option<Self> {
        let word = carver.take(1);
        let is_roomy = cfg!(feature = "word-cache") && carver.spare() >= ROOMY_BYTES;
        let lines = options.lines || model.text.lines();
        let mut stream = Stream::new(lines, options.gather, is_roomy, carver);
        let queue = Queue::new(&model.crf, if is_roomy { MAX_REACH } else { batch }, carver);
        #[cfg(feature = "rules")]
        let window = Window::new(model.rules.as_ref(), batch, carver);
        let decoder = match model.crf.is_wide() {
            #[cfg(feature = "wide-scores")]
            true => AnyDecoder::Wide(Decoder::new(&model.crf, options, batch, carver)),
            _ => AnyDecoder::Narrow(Decoder::new(&model.crf, options, batch, carver)),
        };
        // Rules take a sentence at a time.
        stream.reads_ahead = is_roomy && !model.has_rules() && decoder.has_cache();
        let processor = Processor::detect();
        Some(Self {
            model,
            processor,
            word: word.first_mut()?,
            stream,
            decoder,
            queue,
            #[cfg(feature = "rules")]
            window,
        })
    }

    pub fn reset(&mut self) {
        self.stream.reset();
        self.queue.reset();
        #[cfg(feature = "rules")]
        self.window.reset();
        match &mut self.decoder {
            AnyDecoder::Narrow(decoder) => decoder.reset(),
            #[cfg(feature = "wide-scores")]
            AnyDecoder::Wide(decoder) => decoder.reset(),
        }
    }

    pub fn settled(&self) -> u64 {
        let unsettled = self.queue.unsettled();
        #[cfg(feature = "rules")]
        let unsettled = unsettled.or_else(|| self.window.unsettled());
        unsettled.unwrap_or(self.stream.position())
    }

    #[inline(always)]
    pub fn next_entity(&mut self) -> Option<Entity> {
        self.queue.next_entity(self.model)
    }

    pub fn next_label(&mut self) -> Option<u8> {
        self.queue.next_label()
    }

    /// Reads on until some more tokens have labels. Says whether any input is left.
    #[inline(never)]
    pub fn advance(&mut self, input: &mut Input, mut tap: Tap) -> bool {
        let Self { model, processor, word, stream, decoder, queue, .. } = self;
        let tap = &mut tap;
        queue.set_sentence_end(false);
        #[cfg(feature = "rules")]
        let matching = &mut model.rules.as_ref().and_then(|rules| self.window.open(rules));
        #[cfg(feature = "rules")]
        if let Some(matching) = matching.as_mut().filter(|matching| matching.rules.is_alone()) {
            return matching.label(&model.text, (stream, input), word, queue, tap).unwrap_or(false);
        }
        let stages = Stages {
            model,
            word,
            stream,
            queue,
            input,
            tap,
            #[cfg(feature = "rules")]
            matching,
        };
        let more = match decoder {
            AnyDecoder::Narrow(decoder) => {
                processor.run_narrow(model.crf.grid, Advance { stages, decoder })
            }
            #[cfg(feature = "wide-scores")]
            AnyDecoder::Wide(decoder) => processor.run_wide(Advance { stages, decoder }),
        };
        debug_assert!(more.is_some(), "a model that opened has room for everything");
        more.unwrap_or(false)
    }
}
