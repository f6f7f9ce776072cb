//! The loop that takes each batch of tokens through scoring and Viterbi to the queue.

use super::Options;
use super::input::Input;
use super::queue::Queue;
use super::stream::{Read, Stream};
#[cfg(feature = "rules")]
use super::{matching::Matching, verdict};
use crate::Model;
use crate::crf::kernel::{Job, Kernel};
use crate::crf::score::Score;
use crate::crf::{Crf, Label, Scorer, Tables, Tap, Token, Viterbi, Words};
use crate::text::Pause;
use crate::text::word::Word;
use crate::wire::Carver;

/// How much of a workspace the stages take. No choice changes a result.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The tokens that go through each stage together.
    pub batch: usize,
    /// There is room to read several sentences ahead, and for Viterbi's shortcuts.
    pub is_roomy: bool,
}

/// The stages that depend on the width of scores.
pub(super) struct Decoder<'a, S: Score> {
    pub scorer: Scorer<'a, S>,
    viterbi: Viterbi<'a, S>,
    /// Rows still to pass over before the sentence's first token. `None` between sentences.
    lead_in: Option<u8>,
    /// Some token of this sentence has a mark.
    has_mark: bool,
    /// Some token of the last read has.
    read_has_mark: bool,
    #[cfg(feature = "recall")]
    recall: i8,
    /// A rule has pinned the newest token's label.
    after_pin: bool,
}

impl<'a, S: Score> Decoder<'a, S> {
    /// Takes all that is left of the workspace, so it comes last.
    #[cfg_attr(not(feature = "recall"), expect(unused_variables))]
    pub fn new(crf: &Crf, options: Options, layout: Layout, carver: &mut Carver<'a>) -> Self {
        let viterbi = Viterbi::new(crf, layout.is_roomy, carver);
        Self {
            viterbi,
            scorer: Scorer::new(crf, layout.batch, carver),
            lead_in: None,
            has_mark: false,
            read_has_mark: false,
            #[cfg(feature = "recall")]
            recall: options.recall,
            after_pin: false,
        }
    }

    pub fn reset(&mut self) {
        self.scorer.reset();
        self.viterbi.reset();
        self.lead_in = None;
    }
}

/// The other stages, and what goes into them.
pub(super) struct Stages<'j, 'a, 'i, 't, 'r> {
    pub model: &'j Model<'a>,
    pub word: &'j mut Word,
    pub stream: &'j mut Stream<'a>,
    pub queue: &'j mut Queue<'a>,
    pub input: &'j mut Input<'i, 't>,
    pub tap: &'j mut Tap<'r>,
    #[cfg(feature = "rules")]
    pub matching: &'j mut Option<Matching<'j>>,
}

/// Reads on until some more tokens have labels. Says whether any input is left.
pub(super) struct Advance<'j, 'a, 'i, 't, 'r, S: Score> {
    pub stages: Stages<'j, 'a, 'i, 't, 'r>,
    pub decoder: &'j mut Decoder<'a, S>,
}

impl<S: Score> Job<S> for Advance<'_, '_, '_, '_, '_, S> {
    type Output = Option<bool>;

    #[inline(always)]
    fn run<K: Kernel<S>>(mut self, kernel: K) -> Option<bool> {
        let crf = &self.stages.model.crf;
        while !self.stages.queue.has_decided() {
            let pause = self.fill(kernel)?;
            if pause == Pause::SentenceEnd {
                self.decoder.scorer.add_outside(kernel, crf)?;
            }
            self.decode(kernel)?;
            let (viterbi, queue) = (&mut self.decoder.viterbi, &mut *self.stages.queue);
            match pause {
                Pause::Full => self.decoder.scorer.recycle(crf)?,
                Pause::SentenceEnd => {
                    let decided = viterbi.finish(crf, queue.undecided());
                    queue.decide(decided);
                    queue.set_sentence_end(true);
                    self.stages.tap.end_sentence();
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
    /// Takes tokens into the batch, until it is full or something else stops it.
    #[inline(always)]
    fn fill<K: Kernel<S>>(&mut self, kernel: K) -> Option<Pause> {
        let (crf, decoder) = (&self.stages.model.crf, &mut *self.decoder);
        if decoder.lead_in.is_none() {
            decoder.scorer.start(crf)?;
            (decoder.lead_in, decoder.has_mark) = (Some(crf.header.ahead), false);
            decoder.after_pin = false;
        }
        loop {
            let mut pause = Pause::Full;
            if self.decoder.scorer.waiting() == 0 {
                pause = self.read(kernel)?;
            }
            if self.decoder.scorer.waiting() > 0 {
                pause = self.take_waiting(kernel)?;
            }
            self.decoder.has_mark |= self.decoder.read_has_mark;
            if pause != Pause::Full || self.decoder.scorer.room() == 0 {
                return Some(pause);
            }
        }
    }

    /// Reads some tokens and looks their words up. If the stream reads ahead, they are left waiting.
    #[inline(always)]
    fn read<K: Kernel<S>>(&mut self, kernel: K) -> Option<Pause> {
        let Stages { model, ref mut word, ref mut stream, ref mut queue, ref mut input, .. } =
            self.stages;
        let (tables, scorer) =
            (Tables { crf: &model.crf, settings: &model.text }, &mut self.decoder.scorer);
        let reach =
            scorer.reach().filter(|_| stream.reads_ahead && matches!(input, Input::Text(_)));
        let places = queue.room(reach.unwrap_or(scorer.room()))?;
        #[cfg(feature = "rules")]
        let read = match self.stages.matching {
            Some(matching) => matching.read(&model.text, (stream, input), word, places)?,
            None => input.read(&model.text, stream, word, places),
        };
        #[cfg(not(feature = "rules"))]
        let read = input.read(&model.text, stream, word, places);
        let Read { text, offset, count, any_marked, pause } = read;
        let tokens = places.get_mut(..count)?;
        self.decoder.read_has_mark = any_marked;
        scorer.look_up(kernel, tables, word, Words { text, offset: offset as u32, tokens })?;
        if reach.is_none() && scorer.waiting() > 0 {
            scorer.add_waiting(kernel, tables.crf, count)?;
        }
        #[cfg(feature = "rules")]
        if let Some(matching) = self.stages.matching {
            scorer.read_hits(tables.crf, model.text.seed, word, tokens)?;
            let near = matching.restore(input, tokens)?;
            queue.accept(count, near);
            return Some(pause);
        }
        if let Input::Tokens(source) = &*input {
            let row = |token: &Token| offset as usize + usize::from(token.label);
            scorer.read_columns(tables, word, tokens, |token, column| {
                source.cell(row(token), column)
            })?;
            // From here on they are measured in the caller's tokens.
            tokens.iter_mut().for_each(|token| (token.start, token.len) = (row(token) as u32, 1));
        }
        queue.accept(count, offset);
        Some(pause)
    }

    /// Takes as many waiting tokens of this sentence into the batch as it has room for.
    #[inline(always)]
    fn take_waiting<K: Kernel<S>>(&mut self, kernel: K) -> Option<Pause> {
        let scorer = &mut self.decoder.scorer;
        let waiting = self.stages.queue.newest(scorer.waiting())?;
        let to_end = waiting.first()?.to_sentence_end();
        let count = scorer.room().min(if to_end == 0 { waiting.len() } else { to_end });
        if count < to_end {
            waiting.get_mut(count)?.set_to_sentence_end(to_end - count);
        }
        scorer.add_waiting(kernel, &self.stages.model.crf, count)?;
        Some(if count == to_end { Pause::SentenceEnd } else { Pause::Full })
    }

    /// Completes the scores of the batch, and takes them through Viterbi.
    #[inline(always)]
    fn decode<K: Kernel<S>>(&mut self, kernel: K) -> Option<()> {
        let (crf, queue) = (&self.stages.model.crf, &mut *self.stages.queue);
        let Decoder { scorer, viterbi, lead_in, has_mark, .. } = self.decoder;
        let (mut rows, lead_in) = (scorer.complete(kernel, crf)?, lead_in.as_mut()?);
        let passed = rows.len().min((*lead_in).into());
        (rows.start, *lead_in) = (rows.start + passed, *lead_in - passed as u8);
        #[cfg(feature = "recall")]
        if self.decoder.recall != 0 {
            scorer.bias(crf, self.decoder.recall, &rows);
        }

        let limit = usize::from(crf.header.undecided_limit);
        let one_by_one = *has_mark || !crf.pair_families.is_empty();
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
            self.stages.tap.record(tokens.get(..count).unwrap_or_default(), emissions, transitions);
            let is_outside = |label| crf.labels.get(label) == Some(&Label::OUTSIDE);
            if token.mark == Token::INVALID && viterbi.restrict(crf.grid.labels, &is_outside) {
                self.stages.tap.restrict_newest(&is_outside);
            }
            #[cfg(feature = "rules")]
            if *has_mark {
                let pin = verdict::pin(self.stages.model.rules.as_ref(), &token);
                let allowed =
                    |label| crf.labels.get(label).is_some_and(|&it| verdict::allows(pin, it));
                let after_pin = core::mem::replace(&mut self.decoder.after_pin, pin.is_some());
                if (after_pin || pin.is_some()) && viterbi.restrict(crf.grid.labels, &allowed) {
                    self.stages.tap.restrict_newest(&allowed);
                }
            }
            rows.start += count;
        }
        Some(())
    }
}
