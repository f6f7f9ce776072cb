//! Tokens waiting for their labels, and labelled tokens becoming entities.

use super::entity::{Entity, MAX_ENTITY_TOKENS};
use crate::Model;
use crate::crf::{Crf, Label, Token};
use crate::wire::{Carver, drop_front};

/// An entity that the next token may continue.
#[derive(Clone, Copy)]
struct Open {
    entity: Entity,
    last: Label,
    tokens: u8,
}

/// `tokens[read..decided]` have labels, and `tokens[decided..len]` wait for them.
pub(super) struct Queue<'w> {
    tokens: &'w mut [Token],
    read: u16,
    decided: u16,
    len: u16,
    /// An offset near the tokens, which only hold the low half of theirs.
    near: u64,
    /// Where the last entity ended.
    floor: u64,
    open: Option<Open>,
    sentence_ended: bool,
}

impl<'w> Queue<'w> {
    /// At most `count` tokens are read at once.
    pub fn new(crf: &Crf, count: usize, carver: &mut Carver<'w>) -> Self {
        let header = &crf.header;
        Self::empty(
            carver.take(usize::from(header.undecided_limit) + usize::from(header.ahead) + count),
        )
    }

    fn empty(tokens: &'w mut [Token]) -> Self {
        let (open, sentence_ended) = (None, false);
        Self { tokens, read: 0, decided: 0, len: 0, near: 0, floor: 0, open, sentence_ended }
    }

    pub fn reset(&mut self) {
        *self = Self::empty(core::mem::take(&mut self.tokens));
    }

    /// Room for at most `count` more tokens, which [`Queue::accept`] then takes in.
    #[inline(always)]
    pub fn room(&mut self, count: usize) -> Option<&mut [Token]> {
        if self.read > 0 {
            drop_front(self.tokens, self.read.into(), self.len.into());
            (self.len, self.decided, self.read) =
                (self.len - self.read, self.decided - self.read, 0);
        }
        let room = self.tokens.get_mut(self.len.into()..)?;
        let count = count.min(room.len());
        room.get_mut(..count)
    }

    /// The last `count` tokens that were taken in.
    #[inline(always)]
    pub fn newest(&mut self, count: usize) -> Option<&mut [Token]> {
        self.tokens.get_mut(usize::from(self.len).checked_sub(count)?..self.len.into())
    }

    /// `near` is an offset within two gigabytes of the new tokens.
    #[inline(always)]
    pub fn accept(&mut self, count: usize, near: u64) {
        if count > 0 {
            (self.len, self.near) = (self.len + count as u16, near);
        }
    }

    /// The tokens that have no label yet.
    #[inline(always)]
    pub fn undecided(&mut self) -> &mut [Token] {
        self.tokens.get_mut(self.decided.into()..).unwrap_or_default()
    }

    /// The first `count` of them now have.
    #[inline(always)]
    pub fn decide(&mut self, count: usize) {
        self.decided += count as u16;
    }

    pub fn has_decided(&self) -> bool {
        self.decided > self.read
    }

    /// Says whether the last token with a label ends its sentence.
    pub fn set_sentence_end(&mut self, ended: bool) {
        self.sentence_ended = ended;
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
    pub fn next_entity(&mut self, model: &Model) -> Option<Entity> {
        let labels = model.crf.labels;
        // This only spares a closer look at most tokens, and outside is nearly always the first.
        let outside = if labels.first() == Some(&Label::OUTSIDE) { 0 } else { usize::MAX };
        loop {
            let labelled = self.tokens.get(self.read.into()..self.decided.into())?;
            let is_outside = |token: &&Token| {
                usize::from(u16::from_le_bytes([token.mark, token.label])) == outside
            };
            let skipped = if self.open.is_some() {
                0
            } else {
                labelled.iter().take_while(is_outside).count()
            };
            self.read += skipped as u16;
            let Some(&token) = labelled.get(skipped) else { break };
            let (label, rule) = match labels.get(usize::from(token.label)) {
                Some(&label) if token.mark == 0 => (label, None),
                #[cfg(feature = "rules")]
                _ => super::verdict::label(model.rules.as_ref(), &token)
                    .unwrap_or((Label::OUTSIDE, None)),
                #[cfg(not(feature = "rules"))]
                _ => (Label::OUTSIDE, None),
            };
            if let Some(open) = &mut self.open {
                let (continues, full) = (
                    label.continues(open.last) && rule == open.entity.rule,
                    open.tokens == MAX_ENTITY_TOKENS,
                );
                if !continues || full {
                    open.entity.forced |= continues;
                    return self.close();
                }
            }
            self.read += 1;
            if !label.is_outside() {
                self.extend(token, label, rule);
                if !label.stays_open() && self.open.is_some() {
                    return self.close();
                }
            }
        }
        if self.sentence_ended { self.close() } else { None }
    }

    fn extend(&mut self, token: Token, label: Label, rule: Option<u8>) {
        let start = self.start_of(&token);
        // Pieces of one of the caller's tokens share its number. The first entity keeps it.
        if start < self.floor {
            return;
        }
        let entity = Entity { start, end: start, label: label.kind.into(), forced: false, rule };
        let open = self.open.get_or_insert(Open { entity, last: label, tokens: 0 });
        open.entity.end = start + u64::from(token.len);
        open.entity.forced |= token.forced != 0 && rule.is_none();
        open.last = label;
        open.tokens += 1;
    }

    fn close(&mut self) -> Option<Entity> {
        let entity = self.open.take()?.entity;
        self.floor = entity.end;
        Some(entity)
    }

    fn start_of(&self, token: &Token) -> u64 {
        token.start_near(self.near)
    }
}
