//! Finds names in text with a compact frozen model and no heap.
//!
//! A [`Model`] is read where it lies. A [`Tagger`] works in memory that the caller lends it, and
//! gives each [`Entity`] as a range of bytes in the caller's own text.
//!
//! ```
//! use nerlet::{Model, Options, Tagger};
//!
//! let model = Model::open(include_bytes!("../models/en/en.nerlet"))?;
//! let mut workspace = [0; 4096];
//! let mut tagger = Tagger::new(&model, Options::default(), &mut workspace)?;
//!
//! let text = "Ada Lovelace was born in London.";
//! let found: Vec<_> = tagger.tag(text)?.map(|e| (&text[e.range()], model.label(e.label))).collect();
//! assert_eq!(found, [("Ada Lovelace", Some("PER")), ("London", Some("LOC"))]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With default features off the crate is `no_std` and never allocates. The `host` feature adds
//! corpora, training and evaluation.

#![no_std]
// No panic may be reachable in the runtime. The firmware link proves it; these catch it earlier.
#![cfg_attr(not(test), deny(clippy::indexing_slicing, clippy::unwrap_used, clippy::panic))]

#[cfg(any(feature = "host", test))]
#[macro_use]
extern crate std;

mod crf;
#[cfg(feature = "capi")]
mod ffi;
#[cfg(feature = "rules")]
mod fsm;
#[cfg(feature = "host")]
pub mod host;
mod lexicon;
mod model;
mod redactor;
mod tagger;
mod text;
mod wire;

pub use model::{FORMAT_VERSION, Model, ModelError};
pub use redactor::{Redacted, Redactor};
pub use tagger::{
    CallerTokens, Chunk, Entities, Entity, GATHER_BYTES, MAX_ENTITY_TOKENS, Options, TagError,
    Tagger,
};
#[cfg(feature = "probabilities")]
pub use tagger::{Lattice, LatticeError, Limits, Span};
#[doc(hidden)]
pub use text::Class;
pub use text::{MAX_GAP_BYTES, MAX_TOKEN_BYTES, Position};
