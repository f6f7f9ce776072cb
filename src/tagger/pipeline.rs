//! The stages from input to entities, laid out in a workspace.

use super::Options;
use super::advance::{Advance, Decoder, Layout, Stages};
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

/// A layout is only roomy if it leaves this much for the word cache.
const LEAST_CACHE_BYTES: usize = 48 << 10;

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
    /// The least workspace that a pipeline takes.
    pub fn least_size(model: &Model, options: Options) -> usize {
        let batch = model.crf.header.least_batch.into();
        Pipeline::size(model, options, Layout { batch, is_roomy: false })
    }

    /// The fastest pipeline that fits in `workspace`.
    #[inline(always)]
    pub fn fitting(
        model: &'a Model<'a>,
        options: Options,
        workspace: &'a mut [u8],
    ) -> Option<Self> {
        let size = |layout| Pipeline::size(model, options, layout);
        let mut layout = Layout { batch: MAX_BATCH, is_roomy: true };
        layout.is_roomy =
            cfg!(feature = "word-cache") && size(layout) + LEAST_CACHE_BYTES <= workspace.len();
        while layout.batch > model.crf.header.least_batch.into() && size(layout) > workspace.len() {
            layout.batch /= 2;
        }
        Self::new(model, options, layout, &mut Carver::new(workspace))
    }

    #[inline(never)]
    fn size(model: &Model, options: Options, layout: Layout) -> usize {
        let mut nothing = Carver::new(&mut []);
        Pipeline::new(model, options, layout, &mut nothing);
        nothing.taken
    }

    /// Asks `carver` for every part, even when it has no room, so that it learns the whole size.
    #[inline(never)]
    fn new(
        model: &'a Model<'a>,
        options: Options,
        layout: Layout,
        carver: &mut Carver<'a>,
    ) -> Option<Self> {
        let word = carver.take(1);
        let Layout { batch, is_roomy } = layout;
        let lines = options.lines || model.text.lines();
        let mut stream = Stream::new(lines, options.gather, is_roomy, carver);
        let queue = Queue::new(&model.crf, if is_roomy { MAX_REACH } else { batch }, carver);
        #[cfg(feature = "rules")]
        let window = Window::new(model.rules.as_ref(), batch, carver);
        let decoder = match model.crf.is_wide() {
            #[cfg(feature = "wide-scores")]
            true => AnyDecoder::Wide(Decoder::new(&model.crf, options, layout, carver)),
            _ => AnyDecoder::Narrow(Decoder::new(&model.crf, options, layout, carver)),
        };
        // Rules take a sentence at a time.
        stream.reads_ahead = is_roomy && !model.has_rules() && decoder.has_cache();
        let processor = Processor::detect();
        Some(Self {
            model,
            processor,
            word: word.first_mut().filter(|_| !carver.is_short)?,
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
