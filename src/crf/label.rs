//! What a token's label means for entities, whichever scheme spells it.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

/// A token's place in an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub(crate) enum Role {
    Outside,
    Begin,
    Single,
    Inside,
    End,
}

/// A token's label: a role, and the number of an entity type.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    FromBytes,
    IntoBytes,
    Immutable,
    KnownLayout,
    Unaligned,
)]
#[repr(C)]
pub(crate) struct Label {
    role: u8,
    pub kind: u8,
}

impl Label {
    pub const OUTSIDE: Label = Label::new(Role::Outside, 0);

    pub const fn new(role: Role, kind: u8) -> Label {
        Label { role: role as u8, kind }
    }

    #[inline(always)]
    pub fn role(self) -> Role {
        match self.role {
            1 => Role::Begin,
            2 => Role::Single,
            3 => Role::Inside,
            4 => Role::End,
            _ => Role::Outside,
        }
    }

    #[inline(always)]
    pub fn is_outside(self) -> bool {
        self.role() == Role::Outside
    }

    /// Whether the entity may go on after this token.
    #[inline(always)]
    pub fn stays_open(self) -> bool {
        matches!(self.role(), Role::Begin | Role::Inside)
    }

    /// Whether this token is in the same entity as the one before. Any other label that is not
    /// outside starts an entity, so illegal sequences are read as conlleval reads them.
    #[inline(always)]
    pub fn continues(self, previous: Label) -> bool {
        self.role() >= Role::Inside && previous.stays_open() && previous.kind == self.kind
    }
}
