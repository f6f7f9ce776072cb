//! The recall control: a bias against the outside label.

use super::Crf;
use super::score::{Number, Score};

/// `tenths` of a unit of log probability in the model's own units. No float is used.
fn in_score_units(crf: &Crf, tenths: i8) -> i32 {
    // scale = mantissa * 2^(exponent - 150)
    let bits = crf.header.scale.get();
    let (mantissa, exponent) = (bits & 0x7f_ffff | 0x80_0000, bits >> 23);
    let product = mantissa * u32::from(tenths.unsigned_abs()) / 10;
    let units = product.checked_shr(150u32.saturating_sub(exponent)).unwrap_or(0);
    units as i32 * i32::from(tenths.signum())
}

/// Lowers each outside label's score in each of `rows`, but never past what a model's own weights
/// may add up to, so sums stay exact and every kernel still gives one result.
#[inline(never)]
pub(super) fn bias_rows<S: Score>(crf: &Crf, recall: i8, rows: &mut [S]) {
    for (outside, _) in crf.labels.iter().enumerate().filter(|(_, label)| label.is_outside()) {
        bias_label(crf, outside, recall, rows);
    }
}

#[inline(always)]
fn bias_label<S: Score>(crf: &Crf, outside: usize, recall: i8, rows: &mut [S]) {
    let stride = crf.grid.stride.max(1);
    let arrivals =
        crf.transitions::<S>().iter().skip(outside).step_by(stride).take(crf.grid.labels);
    let arrivals = arrivals.map(|weight| weight.get()).filter(|&weight| weight != S::FORBIDDEN);
    let pairs = crf.pair_families.len() as i32 * S::MAX_WEIGHT;
    let limit = S::LIMIT - pairs - arrivals.fold(0, |most, weight| most.max(weight.abs()));
    let bias = in_score_units(crf, recall);
    for score in rows.iter_mut().skip(outside).step_by(stride) {
        *score = S::wrap((score.get() - bias).max(-limit).min(limit));
    }
}

#[cfg(all(test, feature = "host"))]
mod tests {
    use std::prelude::rust_2024::*;

    use crate::host::corpus::Scheme;
    use crate::host::handmade::{Handmade, sentences};
    use crate::{Model, Options, Tagger};

    fn path(made: &Handmade, recall: i8, words: &[&str]) -> Vec<usize> {
        let (bytes, mut workspace) = (made.freeze(), vec![0; 1 << 16]);
        let (model, mut labels) = (Model::open(&bytes).unwrap(), vec![0; words.len()]);
        let options = Options { recall, ..Options::default() };
        let mut tagger = Tagger::new(&model, options, &mut workspace).unwrap();
        tagger.label_tokens(words, 1, &mut labels).unwrap();
        labels.into_iter().map(usize::from).collect()
    }

    #[test]
    fn the_path_is_the_best_once_each_outside_label_has_paid() {
        let mut changed = 0;
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let sentences = sentences(&mut random, 2, 4);
            let (mut made, words) = (Handmade::random(&mut random, 2, &sentences), &sentences[0]);
            // With no weight in a table to set the scale, scores fill their range and cut the bias.
            let header = Model::open(&made.freeze()).unwrap().crf.header;
            if f32::from_bits(header.scale.get()) > 256f32.powi(header.weight_bytes.into()) / 8.0 {
                continue;
            }
            made.blueprint.text.flags |= crate::text::flag::KEEP_TOKENS;
            let (recall, weights) = (10 * random.i8(-6..7), made.scorer(words));
            let o = made.blueprint.labels.names().position(|name| name == "O").unwrap();
            let outside = |path: &[usize]| path.iter().filter(|&&label| label == o).count() as f32;
            let score = |path: &[usize]| weights(path) - outside(path) * f32::from(recall / 10);
            let legal = made.blueprint.labels.legal_paths(words.len());
            let best = legal.iter().map(|path| score(path)).fold(f32::MIN, f32::max);
            let found = path(&made, recall, words);
            assert_eq!(score(&found), best, "seed {seed}");
            changed += usize::from(found != path(&made, 0, words));
        }
        assert!(changed > 20, "only {changed} paths changed");
    }

    #[test]
    fn a_bias_far_above_every_weight_does_not_wrap_around() {
        for wide_scores in [false, true] {
            let mut made = Handmade::new(Scheme::Iob2, "O B-X I-X", true, "U:%x[0,0]");
            made.blueprint.wide_scores = wide_scores;
            made.set(&[("a", "O", 1e-3), ("b", "B-X", 1e-3)]);
            let words = ["a", "b"].repeat(500);
            assert!(!path(&made, i8::MAX, &words).contains(&0));
            assert_eq!(path(&made, i8::MIN, &words), [0; 1000]);
        }
    }
}
