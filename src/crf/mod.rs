//! The linear-chain CRF: from tokens to label scores, and from scores to the best labels.

mod cache;
pub(crate) mod family;
pub(crate) mod kernel;
mod label;
pub(crate) mod score;
mod scorer;
pub(crate) mod section;
pub(crate) mod validate;
mod view;
mod viterbi;

pub(crate) use label::{Label, Role};
pub(crate) use scorer::{Scorer, Token};
pub(crate) use section::Crf;
pub(crate) use view::View;
pub(crate) use viterbi::{Decide, Decision, Viterbi};
