//! Entities that wait in a lattice for their sentence to end.

use zerocopy::{FromBytes, IntoBytes};

use super::Entity;

/// An entity that waits for its sentence to end.
#[derive(Clone, Copy, FromBytes, IntoBytes)]
#[repr(C, align(8))]
pub(super) struct Waiting {
    pub start: u64,
    end: u64,
    label: u16,
    forced: u16,
    /// One more than the number of its rule, or 0.
    rule: u32,
}

impl From<Entity> for Waiting {
    fn from(Entity { start, end, label, forced, rule }: Entity) -> Self {
        Self {
            start,
            end,
            label,
            forced: forced.into(),
            rule: rule.map_or(0, |rule| u32::from(rule) + 1),
        }
    }
}

impl From<Waiting> for Entity {
    fn from(Waiting { start, end, label, forced, rule }: Waiting) -> Self {
        Self { start, end, label, forced: forced != 0, rule: (rule as u8).checked_sub(1) }
    }
}

/// `waiting[given..released]` may be given out, and `waiting[released..len]` not yet.
#[derive(FromBytes, IntoBytes)]
#[repr(C, align(8))]
pub(super) struct WaitingRoom {
    /// An offset near the lattice's tokens, which only hold the low half of theirs.
    pub near: u64,
    pub given: u32,
    pub released: u32,
    pub len: u32,
    /// No entity still to be given out starts before this token.
    pub token: u32,
}
