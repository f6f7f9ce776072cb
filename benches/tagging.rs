//! Times the Rust interface, and aho-corasick, for `benches/run`. It prints what `c/tagging.c` does.

use std::error::Error;
use std::fs::{read, read_to_string};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use cpu_time::ThreadTime;
use nerlet::{Model, Options, Tagger};

const USAGE: &str = "usage: tagging (nerlet MODEL TEXT | match NAMES TEXT | build NAMES)";
const PASSES: usize = 31;
const WORKSPACE_BYTES: usize = 1 << 20;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Prints the median CPU seconds of `pass`, and what it found.
fn time(mut pass: impl FnMut() -> Result<usize>) -> Result<()> {
    let mut passes = Vec::new();
    for _ in 0..PASSES {
        let start = ThreadTime::now();
        let found = pass()?;
        passes.push((start.elapsed(), found));
    }
    passes.sort();
    let (median, found) = passes[PASSES / 2];
    println!("{} {found}", median.as_secs_f64());
    Ok(())
}

/// Matches the first column of a file.
fn matcher(path: &str, kind: Option<AhoCorasickKind>) -> Result<AhoCorasick> {
    let list = read_to_string(path)?;
    let names = list.lines().filter_map(|line| line.split('\t').next());
    Ok(AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).kind(kind).build(names)?)
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["nerlet", model, text] => {
            let (bytes, text) = (read(model)?, read(text)?);
            let (model, mut workspace) = (Model::open(&bytes)?, vec![0; WORKSPACE_BYTES]);
            time(|| {
                Ok(Tagger::new(&model, Options::default(), &mut workspace)?.tag(&text)?.count())
            })
        }
        ["match", names, text] => {
            let (matcher, text) = (matcher(names, Some(AhoCorasickKind::DFA))?, read(text)?);
            time(|| Ok(matcher.find_iter(&text).count()))
        }
        ["build", names] => matcher(names, None).map(|built| println!("{}", built.patterns_len())),
        _ => Err(USAGE.into()),
    }
}
