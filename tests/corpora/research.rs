//! The recipes in recipes/research.

use std::path::Path;

use nerlet::Model;
use nerlet::host::corpus::{Corpus, Source};
use nerlet::host::eval::evaluate;
use nerlet::host::{Recipe, build};

use crate::with_data;

const RECIPES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/recipes/research");

/// The mean F1 on `test` over seeds 1 to 3.
fn mean_f1(name: &str, test: &str) -> f64 {
    let mut recipe = Recipe::read(&Path::new(RECIPES).join(name)).unwrap();
    let corpus = Corpus::read(&[Source::new(with_data().path(test).canonicalize().unwrap())]);
    let corpus = corpus.unwrap();
    let of_seed = |seed| {
        recipe.training.seed = Some(seed);
        let model = build(&recipe, &|_| {}).unwrap().model;
        assert!(model.len() <= 1 << 20);
        evaluate(&Model::open(&model).unwrap(), &corpus).unwrap().micro().f1
    };
    let mean = (1..=3).map(of_seed).sum::<f64>() / 3.0;
    println!("{mean:.2} on {test} after {name}");
    mean
}

#[test]
#[ignore = "needs NERLET_DATA, and `make -C models inputs`"]
fn spanish_italian_and_commands_gain_with_classes() {
    assert!(mean_f1("spanish.toml", "data/conll2002/esp.testb") >= 81.5);
    assert!(mean_f1("italian.toml", "data/it-nermud/WN_dev.tsv") >= 79.5);
    assert!(mean_f1("commands.toml", "data/en-snips/test") >= 94.5);
}

#[test]
#[ignore = "needs NERLET_DATA, and `make -C models inputs`"]
fn urdu_gains_with_classes() {
    let report = with_data().json(&format!("cv --recipe {RECIPES}/urdu.toml --json"));
    let f1 = report["micro"]["f1"].as_f64().unwrap();
    println!("{f1:.2} on UNER after urdu.toml");
    assert!(f1 >= 85.5);
}
