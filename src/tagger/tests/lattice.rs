//! Probabilities and the n best paths against enumeration.

use super::*;
use crate::{Lattice, LatticeError, Limits, Span};

/// Runs `work` with a tagger and a lattice, both in workspaces full of rubbish.
fn with_lattice<T>(
    model: &Model,
    limits: Limits,
    work: impl FnOnce(&mut Tagger, &mut Lattice) -> T,
) -> T {
    let mut workspace = vec![0xff; Lattice::workspace_size(model, limits).unwrap() + 1];
    let mut lattice = Lattice::new(model, limits, &mut workspace[1..]).unwrap();
    with_tagger(model, Processor::detect(), 0, |tagger| work(tagger, &mut lattice))
}

fn read(tagger: &mut Tagger, lattice: &mut Lattice, words: &[&str]) {
    assert_eq!(tagger.tag_tokens(words, 1).unwrap().next_sentence(lattice), Ok(true));
}

/// Every legal path that is `allowed` and its probability, the best first.
fn enumerate(
    made: &Handmade,
    words: &[&str],
    allowed: impl Fn(usize, usize) -> bool,
) -> Vec<(Vec<u16>, f64)> {
    let (score, mut legal) = (made.scorer(words), made.blueprint.labels.legal_paths(words.len()));
    legal.retain(|path| path.iter().enumerate().all(|(token, &label)| allowed(token, label)));
    let narrow = |path: &[usize]| Vec::from_iter(path.iter().map(|&label| label as u16));
    let mut paths = Vec::from_iter(legal.iter().map(|path| (narrow(path), f64::from(score(path)))));
    paths.sort_by(|a, b| b.1.total_cmp(&a.1));
    let top = paths.first().map_or(0.0, |best| best.1);
    let total: f64 = paths.iter().map(|(_, score)| (score - top).exp()).sum();
    Vec::from_iter(paths.into_iter().map(|(path, score)| (path, (score - top).exp() / total)))
}

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: f64) {
    let found = found.into();
    assert!((found - expected).abs() < 2e-4, "{found} is not {expected}");
}

fn compare(model: &Model, lattice: &mut Lattice, paths: &[(Vec<u16>, f64)], ranks: usize) {
    let (len, mut labels) = (lattice.len(), vec![0; lattice.len()]);
    if paths.is_empty() {
        assert_eq!(lattice.path(0, &mut labels), Err(LatticeError::NoPath));
        return assert!(matches!(lattice.marginals(0), Err(LatticeError::NoPath)));
    }
    let mut marginals = vec![vec![0.0; model.token_label_count()]; len];
    let mut spans = std::collections::HashMap::<Span, f64>::new();
    for (path, probability) in paths {
        marginals.iter_mut().zip(path).for_each(|(row, &at)| row[usize::from(at)] += probability);
        lattice.spans(path).for_each(|span| *spans.entry(span).or_default() += probability);
    }
    for (token, row) in marginals.iter().enumerate() {
        let found = Vec::from_iter(lattice.marginals(token).unwrap());
        assert_eq!(found.len(), row.len());
        found.iter().zip(row).for_each(|(&found, &expected)| assert_near(found, expected));
    }
    for tokens in (0..len).flat_map(|start| (start + 1..=len).map(move |end| start..end)) {
        for label in 0..model.label_count() as u16 {
            let expected = spans.get(&Span { tokens: tokens.clone(), label }).unwrap_or(&0.0);
            assert_near(lattice.span_probability(tokens.clone(), label).unwrap(), *expected);
        }
    }
    let mut seen = std::collections::HashSet::new();
    for rank in 0..ranks {
        let found = lattice.path(rank, &mut labels).unwrap();
        assert_eq!(found.is_some(), rank < paths.len());
        let Some(found) = found else { break };
        let exact = paths.iter().find(|(path, _)| *path == labels).unwrap().1;
        assert!(exact == paths[rank].1 && seen.insert(labels.clone()), "rank {rank}");
        assert_near(found, exact);
    }
}

#[test]
fn marginals_spans_and_the_best_paths_agree_with_enumeration() {
    let mut dead_ends = 0;
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let (types, longest) = random.choice([(1, 5), (2, 4), (5, 3), (9, 2)]).unwrap();
        let sentences = sentences(&mut random, 4, longest);
        let mut made = kept_tokens(Handmade::random(&mut random, types, &sentences[1..]));
        // The largest is far beyond what plain floats can hold.
        let bytes = made.freeze_exactly(random.choice([0.125, 0.5, 4.0, 32.0]).unwrap());
        let model = Model::open(&bytes).unwrap();
        with_lattice(&model, Limits { tokens: longest as u32, paths: 30 }, |tagger, lattice| {
            for words in &sentences {
                read(tagger, lattice, words);
                compare(&model, lattice, &enumerate(&made, words, |_, _| true), 30);
                let mut best = vec![0; words.len()];
                lattice.path(0, &mut best).unwrap();
                let decoded = path(&model, Processor::SCALAR, words);
                assert!(best.iter().map(|&label| usize::from(label)).eq(decoded), "seed {seed}");

                let masks = Vec::from_iter(words.iter().map(|_| random.u64(..)));
                let allowed = |token: usize, label: usize| masks[token] >> label & 1 == 1;
                for token in 0..words.len() {
                    lattice.restrict(token, |label| allowed(token, label.into())).unwrap();
                }
                let paths = enumerate(&made, words, allowed);
                dead_ends += usize::from(paths.is_empty());
                compare(&model, lattice, &paths, 30);
            }
        });
    }
    assert!((10..300).contains(&dead_ends), "{dead_ends}");
}

#[test]
fn confidence_changes_no_entity_however_the_text_is_cut() {
    let (mut known, mut unknown) = (0, 0);
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let (bytes, text) = model_and_text(&mut random);
        let model = Model::open(&bytes).unwrap();
        with_lattice(&model, Limits { tokens: 40, paths: 0 }, |tagger, lattice| {
            let whole =
                Vec::from_iter(tagger.tag(&text).unwrap().with_confidence(lattice).unwrap());
            let plain = entities(&model, Processor::SCALAR, 0, &text);
            assert!(whole.iter().map(|(entity, _)| entity).eq(&plain), "seed {seed}");
            known += whole.iter().filter(|(_, p)| p.is_some_and(|p| p > 0.5 && p <= 1.0)).count();
            unknown += whole.iter().filter(|(_, p)| p.is_none()).count();

            // An abandoned text leaves nothing behind.
            tagger.tag(&text).unwrap().with_confidence(lattice).unwrap().next();
            tagger.reset();
            let (mut streamed, mut settled) = (Vec::new(), 0);
            for chunk in text.chunks(random.usize(1..60)) {
                let found = tagger.feed(chunk).unwrap().with_confidence(lattice).unwrap();
                streamed.extend(found.inspect(|(entity, _)| assert!(entity.start >= settled)));
                settled = lattice.settled(tagger);
            }
            streamed.extend(tagger.finish().unwrap().with_confidence(lattice).unwrap());
            assert_eq!(streamed, whole, "seed {seed}");
        });
    }
    assert!(known > 300 && unknown > 300, "{known} {unknown}");
}

fn one_type(weights: &[(&str, &str, f32)]) -> Vec<u8> {
    let mut made = Handmade::new(Scheme::Iob2, "O B-X I-X", true, "U:%x[0,0]");
    made.set(weights);
    made.freeze()
}

#[test]
fn a_span_is_as_probable_as_the_paths_that_have_it() {
    let bytes = one_type(&[]);
    with_lattice(
        &Model::open(&bytes).unwrap(),
        Limits { tokens: 2, paths: 0 },
        |tagger, lattice| {
            read(tagger, lattice, &["a", "b"]);
            assert_near(lattice.span_probability(0..2, 0).unwrap(), 0.2);
            assert_near(lattice.span_probability(0..1, 0).unwrap(), 0.4);
            assert_eq!(lattice.path_probability(&[0, 2]), Ok(0.0));
        },
    );
}

#[test]
fn an_entity_has_the_probability_of_its_span_even_in_part_of_a_token() {
    let bytes = one_type(&[("Ada", "B-X", 3.0), (",", "O", 3.0), ("a", "O", 1.0)]);
    with_lattice(
        &Model::open(&bytes).unwrap(),
        Limits { tokens: 3, paths: 0 },
        |tagger, lattice| {
            read(tagger, lattice, &["a", "Ada", ","]);
            let [alone, with_comma] =
                [1..2, 1..3].map(|at| lattice.span_probability(at, 0).unwrap());
            let found = tagger.tag("a Ada,").unwrap().with_confidence(lattice).unwrap();
            assert_eq!(Vec::from_iter(found.map(|(e, p)| (e.range(), p))), [(2..5, Some(alone))]);
            let comma = lattice.span_probability(2..3, 0).unwrap();
            let found =
                tagger.tag_tokens(&["a", "Ada,"], 1).unwrap().with_confidence(lattice).unwrap();
            assert_near(found.last().unwrap().1.unwrap(), (alone + with_comma + comma).into());
        },
    );
}

#[test]
fn huge_weights_over_a_long_sentence_give_sound_marginals() {
    let bytes = one_type(&[
        ("a", "O", 800.0),
        ("a", "B-X", -800.0),
        ("b", "I-X", 800.0),
        ("b", "B-X", -800.0),
    ]);
    let words = Vec::from_iter(["a", "b", "b", "c", "a"].into_iter().cycle().take(5000));
    let model = Model::open(&bytes).unwrap();
    with_lattice(&model, Limits { tokens: 5000, paths: 1 }, |tagger, lattice| {
        read(tagger, lattice, &words);
        for token in 0..words.len() {
            let row = Vec::from_iter(lattice.marginals(token).unwrap());
            assert!(row.iter().all(|marginal| (0.0..=1.0).contains(marginal)), "{row:?}");
            assert_near(row.iter().sum::<f32>(), 1.0);
        }
        let mut best = vec![0; words.len()];
        assert!((0.0..=1.0).contains(&lattice.path(0, &mut best).unwrap().unwrap()));
        assert!(best.into_iter().map(usize::from).eq(path(&model, Processor::detect(), &words)));
    });
}

#[test]
fn a_long_sentence_and_a_wrong_question_are_refused() {
    use LatticeError::{OtherModel, OutOfRange, TooLong, WorkspaceTooSmall};
    let (bytes, other) = (one_type(&[]), one_type(&[]));
    let (model, limits) = (Model::open(&bytes).unwrap(), Limits { tokens: 2, paths: 1 });
    let needed = Lattice::workspace_size(&model, limits).unwrap();
    let refusal = Lattice::new(&model, limits, &mut vec![0; needed - 1]).err();
    assert_eq!(refusal, Some(WorkspaceTooSmall { needed }));
    for tokens in [0, u32::MAX] {
        let limits = Limits { tokens, paths: 0 };
        assert_eq!(Lattice::workspace_size(&model, limits), Err(LatticeError::Limits));
    }
    with_lattice(&model, limits, |tagger, lattice| {
        assert_eq!(lattice.path(0, &mut []), Err(OutOfRange));
        let mut text = tagger.tag("a b c\n\nd e").unwrap();
        assert_eq!(text.next_sentence(lattice), Err(TooLong { tokens: 3 }));
        assert!(lattice.is_empty());
        assert_eq!(text.next_sentence(lattice), Ok(true));
        assert_eq!([lattice.token(1), lattice.token(2)], [Some(9..10), None]);
        assert_eq!(lattice.path(1, &mut [0; 2]), Err(OutOfRange));
        assert_eq!(lattice.path_probability(&[0, 3]), Err(OutOfRange));
        assert_eq!(lattice.span_probability(1..3, 0), Err(OutOfRange));
        assert_eq!(text.next_sentence(lattice), Ok(false));
        with_tagger(&Model::open(&other).unwrap(), Processor::SCALAR, 0, |tagger| {
            assert_eq!(tagger.tag("a").unwrap().next_sentence(lattice), Err(OtherModel));
        });
    });
}
