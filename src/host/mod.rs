//! Everything that needs `std`: corpora, training, freezing and evaluation.
//!
//! ```no_run
//! use nerlet::host::{Recipe, build, write_file};
//!
//! let recipe = Recipe::for_corpus("train.conll");
//! let built = build(&recipe, &|_| {})?;
//! write_file("names.nerlet".as_ref(), &built.model)?;
//! # Ok::<(), nerlet::host::Error>(())
//! ```

// A slip here is a bug report on a desktop, not a hung device.
#![allow(clippy::indexing_slicing)]

pub mod corpus;
mod describe;
mod encoding;
mod error;
pub mod eval;
pub mod explain;
mod export;
mod files;
pub(crate) mod freeze;
#[cfg(test)]
pub(crate) mod handmade;
pub mod interop;
mod knowledge;
mod labels;
pub(crate) mod language;
mod lexicon;
mod lists;
mod notes;
pub mod recipe;
mod rules;
mod template;
mod train;

pub use crate::fsm::Action;
pub use describe::{Description, describe};
pub use encoding::{Encoding, TextReader};
pub use error::{Error, Result};
pub use export::to_c_header;
pub use files::{check_writable, read_text, write_file};
pub use lexicon::LexiconSource;
pub use lists::{ListFilter, Lists};
pub use notes::Notes;
pub use recipe::Recipe;
pub use train::{Built, DevReport, Event, Listener, Stop, build};

/// What `std`'s prelude would bring, had the crate not been `no_std`.
mod prelude {
    pub use std::prelude::rust_2024::*;

    pub(crate) use super::error::{Error, Result};

    pub type HashMap<K, V> = foldhash::HashMap<K, V>;
    pub type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
    pub type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;
}
