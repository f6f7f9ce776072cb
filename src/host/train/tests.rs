//! The fast lattice against enumeration, and its gradient against finite differences.

use super::likelihood::Likelihood;
use super::prepare;
use super::problem::{Problem, Run};
use crate::host::Recipe;
use crate::host::corpus::{Corpus, Source};
use crate::host::lanes::{Lanes, WIDTH, flat, flat_mut};
use crate::host::prelude::*;

const IOB: &str = "Ada B-PER\nKing I-PER\nleft O\nBari B-LOC\n\nBari B-LOC\n\nto O\nSan B-LOC\nKing I-LOC\n\nAda B-PER\nleft O\n";
const BIOES: &str =
    "Ada B-PER\nde I-PER\nKing E-PER\nBari S-LOC\n\nto O\nAda S-PER\nleft O\n\nleft O\nAda S-PER\n";
const TEMPLATES: [&str; 3] = [
    "U\nB\nU0:%x[0,0]\nU1:%x[-1,0]/%shape[0]\n",
    "U0:%x[0,0]\nU0:%x[1,0]\nB\nB1:%x[0,0]\nB2:%shape[-1]\n",
    "U0:%suffix1[0]\n",
];

/// Every mix of corpus, templates and constraints, with random weights.
fn problems() -> impl Iterator<Item = (Problem, Vec<Lanes>)> {
    let mixes =
        [IOB, BIOES].into_iter().flat_map(|text| TEMPLATES.map(|templates| (text, templates)));
    mixes.flat_map(|mix| [(mix, false), (mix, true)]).map(|((text, templates), crfpp)| {
        let folder = tempfile::tempdir().unwrap();
        let [corpus, template] = ["corpus", "template"].map(|name| folder.path().join(name));
        std::fs::write(&corpus, text).unwrap();
        std::fs::write(&template, templates).unwrap();
        let mut recipe = Recipe { template: Some(template), crfpp, ..Recipe::for_corpus(&corpus) };
        recipe.corpus.push(Source { weight: Some(0.25), ..Source::new(corpus) });
        let (_, problem) =
            prepare(&recipe, &Corpus::read(&recipe.corpus).unwrap(), &|_| {}).unwrap();
        let (mut random, mut weights) =
            (fastrand::Rng::with_seed(7), vec![Lanes::ZERO; problem.vectors()]);
        flat_mut(&mut weights).fill_with(|| 2.0 * random.f32() - 1.0);
        (problem, weights)
    })
}

fn path_score(
    problem: &Problem,
    weights: &[f32],
    tokens: &std::ops::Range<usize>,
    path: &[usize],
) -> f64 {
    let (uses, stride) = (problem.uses(tokens), problem.row * WIDTH);
    let at_cell = |token, [dense, sparse]: [Run; 2], cell: usize| -> f32 {
        let dense = uses.of(token, dense).map(|place| place * WIDTH + cell);
        let sparse = uses.of(token, sparse).filter(|&place| problem.cell(place) == cell);
        dense.chain(sparse).map(|place| weights[place]).sum()
    };
    let labels =
        (0..path.len()).map(|token| at_cell(token, [Run::Dense, Run::Sparse], path[token]));
    let pairs = (1..path.len()).map(|token| {
        let cell = path[token - 1] * stride + path[token];
        let plain = problem.transitions.map_or(0.0, |place| weights[place * WIDTH + cell]);
        plain + at_cell(token, [Run::DensePairs, Run::SparsePairs], cell)
    });
    labels.chain(pairs).map(f64::from).sum()
}

/// The negative log-likelihood, by visiting every legal path.
fn enumerated_loss(problem: &Problem, weights: &[f32]) -> f64 {
    let of_sentence = |tokens: &std::ops::Range<usize>| {
        let score = |path: &[usize]| path_score(problem, weights, tokens, path);
        let gold =
            Vec::from_iter(problem.gold[tokens.clone()].iter().map(|&label| usize::from(label)));
        let paths = problem.labels.legal_paths(tokens.len());
        paths.iter().map(|path| score(path).exp()).sum::<f64>().ln() - score(&gold)
    };
    let weighed = problem.sentences.iter().zip(&problem.sentence_weights);
    weighed.map(|(tokens, &weight)| f64::from(weight) * of_sentence(tokens)).sum()
}

#[test]
fn the_loss_is_that_of_all_legal_paths() {
    for (problem, weights) in problems() {
        let loss = Likelihood::new(&problem).evaluate(&weights, 0.0, &mut weights.clone());
        let expected = enumerated_loss(&problem, flat(&weights));
        assert!((loss - expected).abs() < 1e-4, "{loss} is not {expected}");
    }
}

#[test]
fn the_gradient_matches_finite_differences() {
    const STEP: f32 = 0.02;
    const L2: f32 = 0.3;
    for (problem, mut weights) in problems() {
        let (mut likelihood, mut gradient, mut unused) =
            (Likelihood::new(&problem), weights.clone(), weights.clone());
        likelihood.evaluate(&weights, L2, &mut gradient);
        for (place, &slope) in flat(&gradient).iter().enumerate() {
            let weight = flat(&weights)[place];
            let [above, below, _] = [STEP, -STEP, 0.0].map(|step| {
                flat_mut(&mut weights)[place] = weight + step;
                likelihood.evaluate(&weights, L2, &mut unused)
            });
            let measured = (above - below) as f32 / (2.0 * STEP);
            assert!((slope - measured).abs() < 3e-3, "weight {place}: {slope} is not {measured}");
        }
    }
}

#[test]
fn exp_is_as_good_as_a_float_allows() {
    for x in (-3000..=3000).map(|hundredths| hundredths as f32 / 100.0) {
        let ratio = Lanes::splat(x).exp().0[0] / x.exp();
        assert!((ratio - 1.0).abs() < 1e-6, "e^{x} is off by a factor of {ratio}");
    }
}
