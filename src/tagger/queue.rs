//! Tokens waiting for their labels, and labelled tokens becoming entities.

use zerocopy::{FromBytes, IntoBytes};

use super::entity::{Entity, MAX_ENTITY_TOKENS};
use crate::crf::{Crf, Decide, Decision, Label};
use crate::wire::{Carver, drop_front};

#[derive(Clone, Copy, FromBytes, IntoBytes)]
#[repr(C)]
struct Waiting {
    /// The low half of its offset: the tokens of one sentence are never far apart.
    start: u32,
    width: u8,
    label: u8,
    forced: u8,
    invalid: u8,
}

/// An entity that the next token may continue.
#[derive(Clone, Copy)]
struct Open {
    entity: Entity,
    last: Label,
    tokens: u8,
}

/// `tokens[read..decided]` have labels, and `tokens[decided..len]` wait for them.
pub(super) struct Queue<'w> {
    tokens: &'w mut [Waiting],
    read: u16,
    decided: u16,
    len: u16,
    /// Where the newest token starts.
    newest: u64,
    /// Where the last entity ended.
    floor: u64,
    open: Option<Open>,
    sentence_ended: bool,
}

impl<'w> Queue<'w> {
    pub fn new(crf: &Crf, carver: &mut Carver<'w>) -> Self {
        let header = &crf.header;
        Self::empty(
            carver.take(usize::from(header.undecided_limit) + usize::from(header.ahead) + 1),
        )
    }

    fn empty(tokens: &'w mut [Waiting]) -> Self {
        let (open, sentence_ended) = (None, false);
        Self { tokens, read: 0, decided: 0, len: 0, newest: 0, floor: 0, open, sentence_ended }
    }

    pub fn reset(&mut self) {
        *self = Self::empty(core::mem::take(&mut self.tokens));
    }

    /// Drops the tokens that have been read, to make room.
    #[inline(always)]
    pub fn compact(&mut self) {
        drop_front(self.tokens, self.read.into(), self.len.into());
        self.len -= self.read;
        self.decided -= self.read;
        self.read = 0;
        self.sentence_ended = false;
    }

    #[inline(always)]
    pub fn push(&mut self, start: u64, width: u8, invalid: bool) -> Option<()> {
        *self.tokens.get_mut(usize::from(self.len))? =
            Waiting { start: start as u32, width, label: 0, forced: 0, invalid: invalid.into() };
        self.len += 1;
        self.newest = start;
        Some(())
    }

    /// Whether the undecided token number `token` is not UTF-8.
    #[inline(always)]
    pub fn is_invalid(&self, token: usize) -> bool {
        self.tokens.get(usize::from(self.decided) + token).is_some_and(|token| token.invalid != 0)
    }

    /// Lets `decode` label some of the waiting tokens and say how many.
    #[inline(always)]
    pub fn decide(&mut self, decode: impl FnOnce(&mut Labeller) -> usize) {
        let waiting = self.tokens.get_mut(self.decided.into()..).unwrap_or_default();
        self.decided += decode(&mut Labeller(waiting)) as u16;
    }

    pub fn end_sentence(&mut self) {
        self.sentence_ended = true;
    }

    /// Where the first entity or token that is not yet given out starts.
    pub fn unsettled(&self) -> Option<u64> {
        let waiting = self.tokens.get(self.read.into()..self.len.into()).and_then(<[_]>::first);
        self.open.map(|open| open.entity.start).or(waiting.map(|token| self.start_of(token)))
    }

    pub fn next_label(&mut self) -> Option<u8> {
        let token = self.tokens.get(self.read.into()..self.decided.into())?.first()?;
        self.read += 1;
        Some(token.label)
    }

    /// The next entity that is known to be complete.
    #[inline(always)]
    pub fn next_entity(&mut self, labels: &[Label]) -> Option<Entity> {
        while let Some(&token) = self.tokens.get(..self.decided.into())?.get(usize::from(self.read))
        {
            let label = match labels.get(usize::from(token.label)) {
                Some(&label) if token.invalid == 0 => label,
                _ => Label::OUTSIDE,
            };
            if let Some(open) = &mut self.open {
                let (continues, full) =
                    (label.continues(open.last), open.tokens == MAX_ENTITY_TOKENS);
                if !continues || full {
                    open.entity.forced |= continues;
                    return self.close();
                }
            }
            self.read += 1;
            if !label.is_outside() {
                self.extend(token, label);
                if !label.stays_open() && self.open.is_some() {
                    return self.close();
                }
            }
        }
        if self.sentence_ended { self.close() } else { None }
    }

    fn extend(&mut self, token: Waiting, label: Label) {
        let start = self.start_of(&token);
        // Pieces of one of the caller's tokens share its number. The first entity keeps it.
        if start < self.floor {
            return;
        }
        let entity = Entity { start, end: start, label: label.kind.into(), forced: false };
        let open = self.open.get_or_insert(Open { entity, last: label, tokens: 0 });
        open.entity.end = start + u64::from(token.width);
        open.entity.forced |= token.forced != 0;
        open.last = label;
        open.tokens += 1;
    }

    fn close(&mut self) -> Option<Entity> {
        let entity = self.open.take()?.entity;
        self.floor = entity.end;
        Some(entity)
    }

    fn start_of(&self, token: &Waiting) -> u64 {
        self.newest.wrapping_sub((self.newest as u32).wrapping_sub(token.start).into())
    }
}

/// Writes decisions into the tokens that wait for them.
pub(super) struct Labeller<'q>(&'q mut [Waiting]);

impl Decide for Labeller<'_> {
    #[inline(always)]
    fn decide(&mut self, decision: Decision) {
        if let Some(token) = self.0.get_mut(decision.token) {
            (token.label, token.forced) = (decision.label, decision.forced.into());
        }
    }
}
