//! The fuzz targets, on their seeds after a few seeded changes, and on all that they ever found.

#[path = "../../fuzz/src/lib.rs"]
pub mod targets;

use std::path::Path;

use crate::files_in;

fn dictionary() -> Vec<Vec<u8>> {
    let words = include_str!("../../fuzz/dictionary").lines().filter(|it| it.starts_with('"'));
    Vec::from_iter(words.map(|word| {
        let mut parts = word.trim_matches('"').split("\\x");
        let mut bytes = parts.next().unwrap().as_bytes().to_vec();
        bytes.extend(parts.map(|hex| u8::from_str_radix(hex, 16).unwrap()));
        bytes
    }))
}

/// Runs `target` on its findings and on `rounds` changed seeds, of which it must accept some.
fn run(name: &str, target: fn(&[u8]) -> bool, seeds: &[&str], rounds: usize) {
    for (path, bytes) in files_in(&format!("fuzz/findings/{name}/*")) {
        println!("{}", path.display());
        target(&bytes);
    }
    let seeds = Vec::from_iter(seeds.iter().flat_map(|seeds| files_in(seeds)).map(|it| it.1));
    let (mut random, words, mut accepted) = (fastrand::Rng::with_seed(1), dictionary(), 0);
    for (round, mut bytes) in seeds.into_iter().cycle().take(rounds).enumerate() {
        for _ in 0..random.usize(1..4) {
            let (at, word) = (random.usize(..bytes.len()), random.choice(&words).unwrap());
            match random.u8(..3) {
                _ if name == "model" => bytes[at] = random.u8(..),
                0 => bytes[at] ^= 1 << random.u8(..7),
                _ => drop(bytes.splice(at..bytes.len().min(at + random.usize(..4)), word.clone())),
            }
        }
        let outcome = std::panic::catch_unwind(|| target(&bytes));
        accepted += usize::from(outcome.unwrap_or_else(|_| {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{round}"));
            std::fs::write(&path, &bytes).unwrap();
            panic!("the input is in {}", path.display())
        }));
    }
    assert!(accepted > rounds / 20, "only {accepted} of {rounds} inputs were accepted");
}

#[test]
fn models_with_a_repaired_checksum_are_refused_or_harmless() {
    run("model", targets::model, &["tests/golden/format-1/*.nerlet"], 2000);
}

#[test]
fn any_text_streams_as_it_is_tagged_whole() {
    run("stream", targets::stream, &["tests/samples/formats/*", "tests/golden/sources/*"], 1000);
}

#[test]
fn damaged_corpora_are_read_or_refused() {
    run("corpus", targets::corpus, &["tests/samples/formats/*"], 2000);
}

#[test]
fn damaged_rules_templates_and_lists_are_built_or_refused() {
    let seeds =
        ["*.rules", "*.template", "towns.txt"].map(|it| format!("tests/golden/sources/{it}"));
    run("rules", targets::rules, &seeds.each_ref().map(String::as_str), 300);
}

#[test]
fn damaged_crfpp_models_are_imported_or_refused() {
    run("import", targets::import, &["tests/samples/toy.crfpp*"], 1000);
}
