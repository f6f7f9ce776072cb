//! The stage before the CRF in a model with rules: tokens wait here until their hits are known.

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use super::input::Input;
use super::queue::Queue;
use super::stream::{Read, Stream};
use crate::crf::{Tap, Token};
use crate::fsm::{Matcher, Progress, Rules, Slot};
use crate::text::word::Word;
use crate::text::{MAX_TOKEN_BYTES, Pause, Settings};
use crate::wire::{Carver, drop_front};

type Text = [u8; MAX_TOKEN_BYTES];

/// All zeros is the start of a sentence.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct State {
    progress: Progress,
    /// An offset near the tokens, which only hold the low half of theirs.
    near: u64,
    /// Tokens that have gone on to the next stage.
    released: u32,
    /// Where a token that touches the newest would start.
    touching: u32,
    /// The sentence has no more tokens.
    ended: u32,
    /// The first token that is not released.
    waiting: Token,
    padding: u32,
}

/// The stage's part of a workspace. It is laid out at each use, to keep a tagger small.
pub(super) struct Window<'w>(&'w mut [u64]);

impl<'w> Window<'w> {
    pub fn new(rules: Option<&Rules>, batch: usize, carver: &mut Carver<'w>) -> Self {
        let bytes = |rules| size_of::<State>() + Matcher::capacity(rules, batch) * per_token(rules);
        Self(carver.take(rules.map_or(0, bytes) / size_of::<u64>()))
    }

    pub fn reset(&mut self) {
        self.0.iter_mut().take(size_of::<State>() / size_of::<u64>()).for_each(u64::zero);
    }

    /// Where the first token that waits here starts.
    pub fn unsettled(&self) -> Option<u64> {
        let (state, _) = State::ref_from_prefix(self.0.as_bytes()).ok()?;
        (state.released < state.progress.len).then(|| state.waiting.start_near(state.near))
    }

    #[inline(always)]
    pub fn open<'a>(&'a mut self, rules: &'a Rules<'a>) -> Option<Matching<'a>> {
        let (state, rest) = State::mut_from_prefix(self.0.as_mut_bytes()).ok()?;
        let capacity = rest.len() / per_token(rules);
        let (slots, rest) = <[Slot]>::mut_from_prefix_with_elems(rest, capacity).ok()?;
        let (tokens, rest) = <[Token]>::mut_from_prefix_with_elems(rest, capacity).ok()?;
        Some(Matching { rules, state, slots, tokens, texts: rest.as_chunks_mut().0 })
    }
}

/// A CRF reads a token's bytes after the caller may have reused them, so it needs a copy.
fn per_token(rules: &Rules) -> usize {
    size_of::<Slot>() + size_of::<Token>() + if rules.is_alone() { 0 } else { size_of::<Text>() }
}

pub(super) struct Matching<'a> {
    pub rules: &'a Rules<'a>,
    state: &'a mut State,
    slots: &'a mut [Slot],
    tokens: &'a mut [Token],
    texts: &'a mut [Text],
}

impl Matching<'_> {
    /// Reads tokens whose hits are known into `places`. Each has its feature for a label, and lies
    /// in a copy of its text until [`Matching::restore`].
    #[inline(never)]
    pub fn read(
        &mut self,
        settings: &Settings,
        (stream, input): (&mut Stream, &mut Input),
        word: &mut Word,
        places: &mut [Token],
    ) -> Option<Read<'_>> {
        let mut pause = Pause::Full;
        while self.state.released == self.state.progress.decided
            && self.state.ended == 0
            && pause != Pause::Starved
        {
            pause = self.take_in(settings, (stream, input), word)?;
        }
        let state = &mut *self.state;
        let ready = state.released as usize..state.progress.decided as usize;
        let (count, mut any_marked) = (ready.len().min(places.len()), false);
        let found = self.tokens.get(ready.clone())?.iter().zip(self.slots.get(ready.clone())?);
        for ((place, (token, slot)), at) in places.iter_mut().zip(found).zip(ready.start..) {
            let (start, mark) = ((at * size_of::<Text>()) as u32, token.mark | slot.verdict.0);
            *place = Token { start, mark, label: slot.feature.0, ..*token };
            any_marked |= mark != 0;
        }
        state.released += count as u32;
        state.waiting = self.tokens.get(state.released as usize).copied().unwrap_or(state.waiting);
        if count < ready.len() || (count > 0 && state.ended == 0) {
            pause = Pause::Full;
        } else if state.ended != 0 {
            (pause, *state) =
                (Pause::SentenceEnd, State { near: state.near, ..State::new_zeroed() });
        }
        Some(Read { text: self.texts.as_flattened(), offset: 0, count, any_marked, pause })
    }

    /// Gives the tokens that were just read their places in the input, and returns an offset near
    /// them.
    #[inline(always)]
    pub fn restore(&self, input: &Input, tokens: &mut [Token]) -> Option<u64> {
        for token in tokens {
            let original = self.tokens.get(token.start as usize / size_of::<Text>())?;
            (token.start, token.label) = (original.start, 0);
            // From here on it is measured in the caller's tokens.
            token.len = if matches!(input, Input::Text(_)) { token.len } else { 1 };
        }
        Some(self.state.near)
    }

    /// With no CRF to ask, takes some tokens straight to `queue`. Says whether any input is left.
    #[inline(always)]
    pub fn label(
        &mut self,
        settings: &Settings,
        (stream, input): (&mut Stream, &mut Input),
        word: &mut Word,
        queue: &mut Queue,
        tap: &mut Tap,
    ) -> Option<bool> {
        let places = queue.room(usize::MAX)?;
        let Read { count, pause, .. } = self.read(settings, (stream, input), word, places)?;
        let near = self.restore(input, places.get_mut(..count)?)?;
        queue.accept(count, near);
        queue.decide(count);
        if pause == Pause::SentenceEnd {
            queue.set_sentence_end(true);
            tap.end_sentence();
        }
        Some(pause != Pause::Starved)
    }

    /// Reads some of the input into the window, and matches as far as that allows.
    #[inline(always)]
    fn take_in(
        &mut self,
        settings: &Settings,
        (stream, input): (&mut Stream, &mut Input),
        word: &mut Word,
    ) -> Option<Pause> {
        let Self { rules, state, slots, tokens, texts } = self;
        let mut matcher = Matcher { rules, progress: &mut state.progress, slots };
        if matcher.progress.len as usize == tokens.len() {
            let (dropped, len) = (matcher.slide(), tokens.len());
            drop_front(tokens, dropped, len);
            drop_front(texts, dropped, len);
            state.released -= dropped as u32;
        }
        let (first, is_text) = (matcher.progress.len as usize, matches!(input, Input::Text(_)));
        // One at a time, a caller's token has its number for an offset.
        let places = if is_text { tokens.get_mut(first..) } else { tokens.get_mut(first..=first) }?;
        let Read { text, offset, count, pause, .. } = input.read(settings, stream, word, places);
        for (token, at) in places.get(..count)?.iter().zip(first..) {
            let (rest, len) =
                (text.get(token.start.wrapping_sub(offset as u32) as usize..)?, token.len.into());
            let bytes = rest.get(..len)?;
            word.load(settings, rest, len);
            matcher.push(settings.seed, word, bytes, at > 0 && token.start == state.touching)?;
            match (texts.get_mut(at), rest.first_chunk()) {
                // On vectors, a known length is copied sooner than a short one.
                (Some(copy), Some(whole)) if cfg!(vectors) => *copy = *whole,
                (Some(copy), _) => copy.get_mut(..len)?.copy_from_slice(bytes),
                (None, _) => {}
            }
            // Pieces of one of the caller's tokens share its number.
            state.touching = token.start.wrapping_add(if is_text { len as u32 } else { 0 });
            state.near = offset;
        }
        matcher.find_phrases(first)?;
        state.ended = (pause == Pause::SentenceEnd).into();
        matcher.decide(pause == Pause::SentenceEnd, drop);
        Some(pause)
    }
}
