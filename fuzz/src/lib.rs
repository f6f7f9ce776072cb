//! What must hold for any bytes at all. The fuzz targets and `tests/library/fuzzing.rs` both call
//! these. Each panics if a promise is broken, and says whether the bytes were accepted.

mod parsers;
mod promises;
mod runtime;

pub use parsers::{corpus, import, rules};
pub use runtime::{model, stream};
