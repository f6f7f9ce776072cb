//! The loop that takes each token through scoring and Viterbi to the queue.

use super::Options;
use super::entity::Entity;
use super::input::{Event, Input};
use super::queue::Queue;
use super::stream::Stream;
use crate::Model;
use crate::crf::kernel::{Job, Kernel, Processor};
use crate::crf::score::Score;
use crate::crf::{Crf, Label, Scorer, Viterbi};
use crate::text::word::Word;
use crate::wire::Carver;

pub(super) struct Pipeline<'a> {
    pub model: &'a Model<'a>,
    pub(super) processor: Processor,
    word: &'a mut Word,
    stream: Stream<'a>,
    decoder: AnyDecoder<'a>,
    queue: Queue<'a>,
}

enum AnyDecoder<'a> {
    Narrow(Decoder<'a, i16>),
    #[cfg(feature = "wide-scores")]
    Wide(Decoder<'a, i32>),
}

struct Decoder<'a, S: Score> {
    scorer: Scorer<'a, S>,
    viterbi: Viterbi<'a, S>,
    /// Places still to score before the sentence's first token is complete. `None` between
    /// sentences.
    warming_up: Option<u8>,
}

impl<'a, S: Score> Decoder<'a, S> {
    /// Takes all that is left of the workspace, so it comes last.
    fn new(crf: &Crf, carver: &mut Carver<'a>) -> Self {
        let viterbi = Viterbi::new(crf, carver);
        Self { viterbi, scorer: Scorer::new(crf, carver), warming_up: None }
    }

    fn reset(&mut self) {
        self.viterbi.reset();
        self.warming_up = None;
    }
}

impl<'a> Pipeline<'a> {
    /// Asks `carver` for every part, even when it has no room, so that it learns the whole size.
    #[inline(never)]
    pub fn new(model: &'a Model<'a>, options: Options, carver: &mut Carver<'a>) -> Option<Self> {
        let (word, carry) = (carver.take(1), carver.take(1));
        let queue = Queue::new(&model.crf, carver);
        let decoder = match model.crf.is_wide() {
            #[cfg(feature = "wide-scores")]
            true => AnyDecoder::Wide(Decoder::new(&model.crf, carver)),
            _ => AnyDecoder::Narrow(Decoder::new(&model.crf, carver)),
        };
        let stream = Stream::new(carry.first_mut()?, options.lines || model.text.lines());
        let processor = Processor::detect();
        Some(Self { model, processor, word: word.first_mut()?, stream, decoder, queue })
    }

    pub fn reset(&mut self) {
        self.stream.reset();
        self.queue.reset();
        match &mut self.decoder {
            AnyDecoder::Narrow(decoder) => decoder.reset(),
            #[cfg(feature = "wide-scores")]
            AnyDecoder::Wide(decoder) => decoder.reset(),
        }
    }

    pub fn settled(&self) -> u64 {
        self.queue.unsettled().unwrap_or(self.stream.position())
    }

    #[inline(always)]
    pub fn next_entity(&mut self) -> Option<Entity> {
        self.queue.next_entity(self.model.crf.labels)
    }

    pub fn next_label(&mut self) -> Option<u8> {
        self.queue.next_label()
    }

    /// Reads on until some more tokens have labels. Says whether any input is left.
    #[inline(never)]
    pub fn advance(&mut self, input: &mut Input) -> bool {
        let Self { model, processor, word, stream, decoder, queue } = self;
        queue.compact();
        let more = match decoder {
            AnyDecoder::Narrow(decoder) => {
                let job = Advance { model, word, stream, decoder, queue, input };
                processor.run_narrow(model.crf.grid, job)
            }
            #[cfg(feature = "wide-scores")]
            AnyDecoder::Wide(decoder) => Advance { model, word, stream, decoder, queue, input }
                .run(crate::crf::kernel::Scalar),
        };
        more.unwrap_or(false)
    }
}

struct Advance<'j, 'a, 'i, 't, S: Score> {
    model: &'j Model<'a>,
    word: &'j mut Word,
    stream: &'j mut Stream<'a>,
    decoder: &'j mut Decoder<'a, S>,
    queue: &'j mut Queue<'a>,
    input: &'j mut Input<'i, 't>,
}

impl<S: Score> Job<S> for Advance<'_, '_, '_, '_, S> {
    type Output = Option<bool>;

    #[inline(always)]
    fn run<K: Kernel<S>>(self, kernel: K) -> Option<bool> {
        let Self { model: Model { crf, text, .. }, word, stream, decoder, queue, input } = self;
        let Decoder { scorer, viterbi, warming_up } = decoder;
        // How far past the sentence's last token the window has slid.
        let mut past_end = 0;
        loop {
            let event = match input {
                _ if past_end > 0 => Event::SentenceEnd,
                Input::Text(chunk) => stream.next(text, word, chunk),
                Input::Tokens(tokens) => tokens.next(text),
            };
            match event {
                Event::Token { token, start, width, invalid } => {
                    if warming_up.is_none() {
                        scorer.start(crf, kernel.refine(crf.grid))?;
                        *warming_up = Some(crf.header.ahead);
                    }
                    queue.push(start, width, invalid)?;
                    scorer.push_word(kernel, (crf, text), word, token)?;
                    if let Input::Tokens(tokens) = input {
                        scorer.read_columns((crf, text), word, |column| tokens.cell(column))?;
                    }
                }
                Event::SentenceEnd if past_end < crf.header.ahead => {
                    past_end += 1;
                    scorer.push_outside(kernel, crf, past_end)?;
                }
                Event::SentenceEnd => {
                    queue.decide(|labels| viterbi.finish(crf, labels));
                    queue.end_sentence();
                    *warming_up = None;
                    return Some(true);
                }
                Event::Starved => {
                    settle(viterbi, crf, queue, false);
                    return Some(false);
                }
            }
            scorer.add_context(kernel, crf, past_end)?;
            if let Some(places @ 1..) = warming_up {
                *places -= 1;
                continue;
            }

            // Room is made before a step and not after it, when it is known that the sentence
            // goes on: a forced choice then always leaves a path that can end legally.
            let full = viterbi.undecided() == crf.header.undecided_limit.into();
            if full {
                settle(viterbi, crf, queue, true);
            }
            let invalid = queue.is_invalid(viterbi.undecided());
            let (emissions, transitions) = scorer.oldest(kernel, crf)?;
            viterbi.step(kernel, crf, emissions, transitions)?;
            if invalid {
                let is_outside = |label: usize| crf.labels.get(label) == Some(&Label::OUTSIDE);
                viterbi.restrict(crf.grid.labels, &is_outside);
            }
            if full && past_end == 0 {
                return Some(true);
            }
        }
    }
}

#[inline(never)]
fn settle<S: Score>(viterbi: &mut Viterbi<S>, crf: &Crf, queue: &mut Queue, must: bool) {
    queue.decide(|labels| viterbi.settle(crf, must, labels));
}
