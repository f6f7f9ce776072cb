//! The Rust interface, and the promises that the runtime makes about any bytes.

mod corpora;
mod damage;
mod lists;
mod offsets;
mod redaction;
mod tagging;

use nerlet::host::{Recipe, build};

const ENGLISH: &[u8] = include_bytes!("../../models/en/en.nerlet");

/// A model of the sample corpus.
fn small_model(change: impl FnOnce(&mut Recipe)) -> Vec<u8> {
    let mut recipe =
        Recipe::for_corpus(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/places.conll"));
    change(&mut recipe);
    build(&recipe, &|_| {}).unwrap().model
}
