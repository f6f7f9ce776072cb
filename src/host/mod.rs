//! Everything that needs `std`: corpora, training, freezing and evaluation.
//!
//! A [`Recipe`] says what to train on and how, and [`build`] turns it into a model's bytes.
//!
//! ```
//! use nerlet::Model;
//! use nerlet::host::corpus::{Corpus, Source};
//! use nerlet::host::{Recipe, build, eval};
//!
//! let path = "tests/samples/places.conll";
//! let built = build(&Recipe::for_corpus(path), &|_progress| {})?;
//! let model = Model::open(&built.model)?;
//!
//! // A model knows its own training data.
//! let scores = eval::evaluate(&model, &Corpus::read(&[Source::new(path)])?)?;
//! assert_eq!(scores.micro().f1, 100.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To do this | Use |
//! |---|---|
//! | save a model | [`write_file`], or [`to_c_header`] for firmware |
//! | read, check or convert a corpus | [`corpus::Corpus`] |
//! | score a model | [`eval::evaluate`], [`eval::Comparison`], [`eval::cross_validate`] |
//! | sort words into classes, to train with | [`classes`] |
//! | freeze a CRF++ model | [`interop::import`] |
//! | redact by lists as well | [`Lists`] |
//!
//! Items that are hidden from these pages serve the `nerlet` command, and may change in any release.

// A slip here is a bug report on a desktop, not a hung device.
#![allow(clippy::indexing_slicing)]

pub mod classes;
pub mod corpus;
mod describe;
mod encoding;
mod error;
pub mod eval;
#[doc(hidden)]
pub mod explain;
mod export;
mod files;
pub(crate) mod freeze;
#[cfg(test)]
pub(crate) mod handmade;
pub mod interop;
mod knowledge;
mod labels;
mod lanes;
pub(crate) mod language;
mod lexicon;
mod lists;
mod notes;
pub mod recipe;
mod rules;
mod template;
mod train;

pub use crate::fsm::Action;
#[doc(hidden)]
pub use describe::{Description, describe};
pub use encoding::Encoding;
#[doc(hidden)]
pub use encoding::TextReader;
pub use error::{Error, Result};
pub use export::to_c_header;
#[doc(hidden)]
pub use files::check_writable;
pub(crate) use files::read_text;
pub use files::write_file;
pub use lexicon::LexiconSource;
pub use lists::{ListFilter, Lists};
pub(crate) use notes::Notes;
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
