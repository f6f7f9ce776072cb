//! The linear-chain CRF: from tokens to label scores, and from scores to the best labels.

/// Evaluates `$work` in a function of its own. See [`kernel::Kernel::apart`].
macro_rules! apart {
    ($kernel:expr, $work:expr) => {
        $kernel.apart(
            #[inline(always)]
            || $work,
        )
    };
}

/// Evaluates `$work`, with `$rows` a constant if it can be. See [`kernel::Kernel::unroll`].
macro_rules! unrolled {
    ($kernel:expr, $rows:ident, $work:expr) => {
        $kernel.unroll(
            $rows,
            #[inline(always)]
            |$rows| $work,
        )
    };
}

mod cache;
pub(crate) mod family;
pub(crate) mod kernel;
mod label;
mod lookup;
#[cfg(feature = "recall")]
mod recall;
pub(crate) mod score;
mod scorer;
pub(crate) mod section;
mod tap;
mod token;
#[cfg(feature = "probabilities")]
mod trellis;
pub(crate) mod validate;
mod view;
mod viterbi;
mod words;

pub(crate) use cache::MAX_REACH;
pub(crate) use label::{Label, Role};
pub(crate) use scorer::Scorer;
pub(crate) use section::{Crf, MAX_BATCH};
pub(crate) use tap::Tap;
pub(crate) use token::{Token, Words};
#[cfg(feature = "probabilities")]
pub(crate) use trellis::{NoPath, Trellis};
pub(crate) use view::View;
pub(crate) use viterbi::Viterbi;
pub(crate) use words::Tables;
