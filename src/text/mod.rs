//! From UTF-8 to tokens and sentences, and from a token to the forms that a model looks up.

#[cfg(vectors)]
mod block;
mod class;
mod escape;
mod position;
mod scan;
mod settings;
#[rustfmt::skip]
mod tables;
#[cfg(all(test, feature = "host"))]
mod tests;
mod tokenizer;
pub(crate) mod word;

#[cfg(feature = "rules")]
pub(crate) use class::Char;
#[doc(hidden)]
pub use class::Class;
#[cfg(feature = "host")]
pub(crate) use class::{class_of, fold_case};
pub use position::Position;
pub use scan::MAX_TOKEN_BYTES;
pub(crate) use scan::{LOOKAHEAD, Piece, pieces};
pub(crate) use settings::Settings;
#[cfg(feature = "host")]
pub(crate) use settings::{Fold, Header, flag};
pub use tokenizer::MAX_GAP_BYTES;
pub(crate) use tokenizer::{Cursor, Pause, Tokenizer, find_cut};
