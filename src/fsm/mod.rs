//! The matcher: rules over tokens, from fixed tables.
//!
//! Each token becomes a few symbols. From each token, one automaton walks forward over what rules
//! capture. Where it accepts, two more walk outward over their contexts.

pub(crate) mod automaton;
mod matcher;
pub(crate) mod section;
pub(crate) mod symbols;

#[cfg(feature = "host")]
pub(crate) use matcher::Candidate;
pub(crate) use matcher::{Hit, Matcher, Progress, Slot};
pub use section::Action;
pub(crate) use section::Rules;
