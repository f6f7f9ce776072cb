//! The bundled Italian model beside aho-corasick matching its gazetteer alone, on one core.
//!
//! Needs NERLET_DATA, and the lists that models/it/make_lists.py writes.

use std::error::Error;
use std::fs::read_to_string;
use std::hint::black_box;
use std::time::Instant;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use nerlet::{Model, Options, Tagger};

const ROUNDS: usize = 30;

fn main() -> Result<(), Box<dyn Error>> {
    let corpus = read_to_string(std::env::var("NERLET_DATA")? + "/it-nermud/WN_train.tsv")?;
    let words = corpus.lines().map(|line| line.split_once('\t').map_or("\n", |(word, _)| word));
    let text = Vec::from_iter(words).join(" ");
    let places =
        read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/models/it/lists/places.tsv"))?;
    let names = Vec::from_iter(places.lines().filter_map(|line| line.split('\t').next()));
    let report = |name: &str, count: &mut dyn FnMut() -> usize| {
        let time = |_| (Instant::now(), black_box(count())).0.elapsed();
        let best = (0..ROUNDS).map(time).min().unwrap_or_default();
        println!("| {name} | {:.0} | {} |", text.len() as f64 / 1e6 / best.as_secs_f64(), count());
    };

    println!("| matcher | MB/s | matches |\n|---|--:|--:|");
    let model = Model::open(include_bytes!("../models/it/it.nerlet"))?;
    let mut workspace = vec![0; 1 << 16];
    let mut tagger = Tagger::new(&model, Options::default(), &mut workspace)?;
    report("nerlet, `it`", &mut || tagger.tag(&text).map_or(0, Iterator::count));
    for (name, kind) in [("aho-corasick", None), ("aho-corasick, DFA", Some(AhoCorasickKind::DFA))]
    {
        let matcher = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(kind)
            .build(&names)?;
        report(name, &mut || matcher.find_iter(&text).count());
    }
    Ok(())
}
