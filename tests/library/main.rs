//! The Rust interface, and the promises that the runtime makes about any bytes.

mod damage;
mod fuzzing;
mod lists;
mod offsets;
mod redaction;
mod tagging;

use std::path::PathBuf;

use nerlet::host::{Recipe, build};

const ENGLISH: &[u8] = include_bytes!("../../models/en/en.nerlet");

/// A model of the sample corpus.
fn small_model(change: impl FnOnce(&mut Recipe)) -> Vec<u8> {
    let mut recipe =
        Recipe::for_corpus(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/places.conll"));
    change(&mut recipe);
    build(&recipe, &|_| {}).unwrap().model
}

/// The paths and bytes of the project's files that match `pattern`, in alphabetical order.
fn files_in(pattern: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let root = glob::Pattern::escape(env!("CARGO_MANIFEST_DIR"));
    let paths = glob::glob(&format!("{root}/{pattern}")).unwrap().map(Result::unwrap);
    paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}
