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
//! # Streams
//!
//! Text may come in chunks, cut anywhere. The entities are those of the whole text.
//!
//! ```
//! # use nerlet::{Model, Options, Tagger};
//! # let model = Model::open(include_bytes!("../models/en/en.nerlet"))?;
//! // Spare workspace becomes a cache of words, which is faster and changes no result.
//! let mut workspace = vec![0; Tagger::workspace_size(&model, Options::default()) + (1 << 20)];
//! let mut tagger = Tagger::new(&model, Options::default(), &mut workspace)?;
//!
//! let mut found = Vec::new();
//! for chunk in ["Ada Love", "lace was born in Lon", "don."] {
//!     found.extend(tagger.feed(chunk)?.map(|entity| entity.range()));
//! }
//! found.extend(tagger.finish()?.map(|entity| entity.range()));
//! assert_eq!(found, [0..12, 25..31]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Redactor`] copies a stream without its names, and a `Lattice` gives confidence, marginals
//! and the n best paths.
//!
//! # Features
//!
//! With default features off the crate is `no_std`, never allocates and cannot panic. A model that
//! needs a feature that is off is refused by [`Model::open`].
//!
//! | Feature | Adds |
//! |---|---|
//! | `simd`, `word-cache` | speed: AVX2 or NEON, and the cache. Results are the same without them |
//! | `probabilities` | `Lattice`, the only use of floating point |
//! | `recall` | `Options::recall` |
//! | `rules`, `stemmer` | models with rules or phrase lists, and rules that compare stems |
//! | `wide-scores` | models with 16-bit weights, such as imported ones |
//! | `host` | all of those, and the `host` module: corpora, training and evaluation. Needs `std` |
//! | `cli`, the default | `host`, and the `nerlet` command |
//! | `capi`, `panic-handler`, `c-library` | the C interface, which `scripts/build-library` builds |
//!
#![doc = concat!("The oldest Rust that builds it is ", env!("CARGO_PKG_RUST_VERSION"), ".")]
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
