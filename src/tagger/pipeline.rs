//! The loop that takes each token through scoring and Viterbi to the queue.

use super::Options;
use super::entity::Entity;
use super::input::{Input, Read};
#[cfg(feature = "rules")]
use super::matching::{self, Matching, Window};
use super::queue::Queue;
use super::stream::Stream;
use crate::Model;
use crate::crf::kernel::{Job, Kernel, Processor};
use crate::crf::score::Score;
use crate::crf::{Crf, Label, MAX_BATCH, Scorer, Tap, Token, Viterbi, Words};
use crate::text::Pause;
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

struct Decoder<'a, S: Score> {
    scorer: Scorer<'a, S>,
    viterbi: Viterbi<'a, S>,
    /// Rows still to pass over before the sentence's first token. `None` between sentences.
    lead_in: Option<u8>,
    /// Some token of this sentence has a mark.
    has_invalid: bool,
    #[cfg(feature = "recall")]
    recall: i8,
    /// A rule has pinned the newest token's label.
    after_pin: bool,
}

impl<'a, S: Score> Decoder<'a, S> {
    /// Takes all that is left of the workspace, so it comes last.
    #[cfg_attr(not(feature = "recall"), expect(unused_variables))]
    fn new(crf: &Crf, options: Options, batch: usize, carver: &mut Carver<'a>) -> Self {
        let viterbi = Viterbi::new(crf, carver);
        Self {
            viterbi,
            scorer: Scorer::new(crf, batch, carver),
            lead_in: None,
            has_invalid: false,
            #[cfg(feature = "recall")]
            recall: options.recall,
            after_pin: false,
        }
    }

    fn reset(&mut self) {
        self.viterbi.reset();
        self.lead_in = None;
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
        let stream = Stream::new(options.lines || model.text.lines(), options.gather, carver);
        let queue = Queue::new(&model.crf, batch, carver);
        #[cfg(feature = "rules")]
        let window = Window::new(model.rules.as_ref(), batch, carver);
        let decoder = match model.crf.is_wide() {
            #[cfg(feature = "wide-scores")]
            true => AnyDecoder::Wide(Decoder::new(&model.crf, options, batch, carver)),
            _ => AnyDecoder::Narrow(Decoder::new(&model.crf, options, batch, carver)),
        };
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
        queue.compact();
        #[cfg(feature = "rules")]
        let matching = &mut model.rules.as_ref().and_then(|rules| self.window.open(rules));
        #[cfg(feature = "rules")]
        if let Some(matching) = matching.as_mut().filter(|matching| matching.rules.is_alone()) {
            return matching.label(&model.text, (stream, input), word, queue, tap).unwrap_or(false);
        }
        let more = match decoder {
            AnyDecoder::Narrow(decoder) => {
                let job = Advance {
                    model,
                    word,
                    stream,
                    decoder,
                    queue,
                    input,
                    tap,
                    #[cfg(feature = "rules")]
                    matching,
                };
                processor.run_narrow(model.crf.grid, job)
            }
            #[cfg(feature = "wide-scores")]
            AnyDecoder::Wide(decoder) => processor.run_wide(Advance {
                model,
                word,
                stream,
                decoder,
                queue,
                input,
                tap,
                #[cfg(feature = "rules")]
                matching,
            }),
        };
        debug_assert!(more.is_some(), "a model that opened has room for everything");
        more.unwrap_or(false)
    }
}

struct Advance<'j, 'a, 'i, 't, 'r, S: Score> {
    model: &'j Model<'a>,
    word: &'j mut Word,
    stream: &'j mut Stream<'a>,
    decoder: &'j mut Decoder<'a, S>,
    queue: &'j mut Queue<'a>,
    input: &'j mut Input<'i, 't>,
    tap: &'j mut Tap<'r>,
    #[cfg(feature = "rules")]
    matching: &'j mut Option<Matching<'j>>,
}

impl<S: Score> Job<S> for Advance<'_, '_, '_, '_, '_, S> {
    type Output = Option<bool>;

    #[inline(always)]
    fn run<K: Kernel<S>>(mut self, kernel: K) -> Option<bool> {
        let crf = &self.model.crf;
        while !self.queue.has_decided() {
            let pause = self.fill(kernel)?;
            if pause == Pause::SentenceEnd {
                self.decoder.scorer.add_outside(kernel, crf)?;
            }
            self.decode(kernel)?;
            let (viterbi, queue) = (&mut self.decoder.viterbi, &mut *self.queue);
            match pause {
                Pause::Full => self.decoder.scorer.recycle(crf)?,
                Pause::SentenceEnd => {
                    let decided = viterbi.finish(crf, queue.undecided());
                    queue.decide(decided);
                    queue.end_sentence();
                    self.tap.end_sentence();
                    self.decoder.lead_in = None;
                    break;
                }
                Pause::Starved => {
                    let decided = viterbi.settle(crf, false, queue.undecided());
                    queue.decide(decided);
                    return Some(false);
                }
            }
        }
        Some(true)
    }
}

impl<S: Score> Advance<'_, '_, '_, '_, '_, S> {
    /// Reads tokens, and scores their words, until the batch is full or something else stops it.
    #[inline(always)]
    fn fill<K: Kernel<S>>(&mut self, kernel: K) -> Option<Pause> {
        let Self {
            model: Model { crf, text: settings, .. },
            word,
            stream,
            decoder,
            queue,
            input,
            ..
        } = self;
        if decoder.lead_in.is_none() {
            decoder.scorer.start(crf)?;
            (decoder.lead_in, decoder.has_invalid) = (Some(crf.header.ahead), false);
            decoder.after_pin = false;
        }
        loop {
            let places = queue.room(decoder.scorer.room())?;
            #[cfg(feature = "rules")]
            let read = match self.matching {
                Some(matching) => matching.read(settings, (stream, input), word, places)?,
                None => input.read(settings, stream, word, places),
            };
            #[cfg(not(feature = "rules"))]
            let read = input.read(settings, stream, word, places);
            let Read { text, offset, count, any_invalid, pause } = read;
            let tokens = places.get_mut(..count)?;
            decoder.scorer.add_words(
                kernel,
                (crf, settings),
                word,
                Words { text, offset: offset as u32, tokens },
            )?;
            decoder.has_invalid |= any_invalid;
            #[cfg(feature = "rules")]
            let offset = match self.matching {
                Some(matching) => {
                    decoder.scorer.read_hits(crf, settings.seed, word, tokens)?;
                    matching.restore(input, tokens)?
                }
                None => offset,
            };
            if let (Input::Tokens(source), [token]) = (&*input, tokens) {
                decoder.scorer.read_columns((crf, settings), word, |column| source.cell(column))?;
                // From here on it is measured in the caller's tokens.
                token.len = 1;
            }
            queue.accept(count, offset);
            if pause != Pause::Full || decoder.scorer.room() == 0 {
                return Some(pause);
            }
        }
    }

    /// Completes the scores of the batch, and takes them through Viterbi.
    #[inline(always)]
    fn decode<K: Kernel<S>>(&mut self, kernel: K) -> Option<()> {
        let (crf, queue) = (&self.model.crf, &mut *self.queue);
        let Decoder { scorer, viterbi, lead_in, has_invalid, .. } = self.decoder;
        let (mut rows, lead_in) = (scorer.complete(kernel, crf)?, lead_in.as_mut()?);
        let passed = rows.len().min((*lead_in).into());
        (rows.start, *lead_in) = (rows.start + passed, *lead_in - passed as u8);
        #[cfg(feature = "recall")]
        if self.decoder.recall != 0 {
            scorer.bias(crf, self.decoder.recall, &rows);
        }

        let limit = usize::from(crf.header.undecided_limit);
        let one_by_one = *has_invalid || !crf.pair_families.is_empty();
        while !rows.is_empty() {
            // Room is made before a step and not after it, when it is known that the sentence
            // goes on: a forced choice then always leaves a path that can end legally.
            if viterbi.undecided() == limit {
                let decided = viterbi.settle(crf, true, queue.undecided());
                queue.decide(decided);
            }
            let count = if one_by_one { 1 } else { rows.len().min(limit - viterbi.undecided()) };
            let tokens = queue.undecided().get(viterbi.undecided()..)?;
            let token = *tokens.first()?;
            let (emissions, transitions) =
                scorer.scores(kernel, crf, rows.start..rows.start + count)?;
            viterbi.extend(kernel, crf, emissions, transitions)?;
            self.tap.record(tokens.get(..count).unwrap_or_default(), emissions, transitions);
            let is_outside = |label| crf.labels.get(label) == Some(&Label::OUTSIDE);
            if token.mark == Token::INVALID && viterbi.restrict(crf.grid.labels, &is_outside) {
                self.tap.restrict_newest(&is_outside);
            }
            #[cfg(feature = "rules")]
            if *has_invalid {
                let pin = matching::pin(self.model.rules.as_ref(), &token);
                let allowed =
                    |label| crf.labels.get(label).is_some_and(|&it| matching::allows(pin, it));
                let after_pin = core::mem::replace(&mut self.decoder.after_pin, pin.is_some());
                if (after_pin || pin.is_some()) && viterbi.restrict(crf.grid.labels, &allowed) {
                    self.tap.restrict_newest(&allowed);
                }
            }
            rows.start += count;
        }
        Some(())
    }
}
