//! Each fast path against a slow one, on random models.

mod lattice;

use std::prelude::rust_2024::*;

use fastrand::Rng;

use crate::crf::kernel::Processor;
use crate::host::corpus::Scheme;
use crate::host::freeze::Goal;
use crate::host::handmade::{Handmade, sentences};
use crate::{Entity, MAX_ENTITY_TOKENS, Model, Options, Tagger};

/// Runs `work` with the least workspace and `spare` bytes more, filled with rubbish.
fn with_tagger<T>(
    model: &Model,
    processor: Processor,
    spare: usize,
    work: impl FnOnce(&mut Tagger) -> T,
) -> T {
    let mut workspace = vec![0xff; Tagger::workspace_size(model, Options::default()) + spare];
    let mut tagger = Tagger::new(model, Options::default(), &mut workspace).unwrap();
    tagger.pipeline.processor = processor;
    work(&mut tagger)
}

fn path(model: &Model, processor: Processor, words: &[&str]) -> Vec<usize> {
    let mut labels = vec![0; words.len()];
    with_tagger(model, processor, 0, |tagger| tagger.label_tokens(words, 1, &mut labels)).unwrap();
    labels.into_iter().map(usize::from).collect()
}

fn entities(model: &Model, processor: Processor, spare: usize, text: &[u8]) -> Vec<Entity> {
    with_tagger(model, processor, spare, |tagger| tagger.tag(text).unwrap().collect())
}

fn kept_tokens(mut made: Handmade) -> Handmade {
    made.blueprint.text.flags |= crate::text::flag::KEEP_TOKENS;
    made
}

#[test]
fn viterbi_finds_the_best_of_all_legal_paths() {
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let (types, longest) = random.choice([(1, 6), (2, 4), (9, 3)]).unwrap();
        let sentences = sentences(&mut random, 4, longest);
        let made = kept_tokens(Handmade::random(&mut random, types, &sentences[1..]));
        let bytes = made.freeze();
        let model = Model::open(&bytes).unwrap();
        for words in &sentences {
            let (score, legal) =
                (made.scorer(words), made.blueprint.labels.legal_paths(words.len()));
            let best = legal.iter().map(|path| score(path)).fold(f32::MIN, f32::max);
            for processor in [Processor::SCALAR, Processor::detect()] {
                let found = path(&model, processor, words);
                assert!(legal.contains(&found), "seed {seed}: {found:?} is not legal");
                assert_eq!(score(&found), best, "seed {seed}: {words:?}");
            }
        }
    }
}

/// A random model, and a text with long sentences, odd gaps and bytes that are not UTF-8.
fn model_and_text(random: &mut Rng) -> (Vec<u8>, Vec<u8>) {
    let sentences = sentences(random, 6, 90);
    let types = random.choice([1, 3, 4, 8, 20]).unwrap();
    let mut made = Handmade::random(random, types, &sentences[..2]);
    made.blueprint.goal = random.choice([Goal::Size, Goal::Speed]).unwrap();
    made.blueprint.text.flags = random.u8(..4);
    let odd: [&[u8]; 15] = [
        b"\x1b[1;32m",
        b"",
        b"\n",
        b"\r\n\r\n",
        b". ",
        b".",
        b"' ",
        b"'",
        b"\xff\xe2\x80",
        b"?\") ",
        &[b' '; 257],
        "\u{200d}".as_bytes(),
        "\u{301}".as_bytes(),
        "。".as_bytes(),
        "\u{2028}\u{a0}".as_bytes(),
    ];
    let mut text = Vec::new();
    for words in sentences {
        let oddness = random.u8(..100);
        for word in words {
            text.extend(word.bytes());
            text.extend(if random.u8(..) < oddness {
                odd[random.usize(..odd.len())]
            } else {
                b" "
            });
        }
    }
    (made.freeze(), text)
}

#[test]
fn vectors_and_the_cache_change_nothing() {
    let (mut found, mut forced) = (0, 0);
    for seed in 0..120 {
        let (bytes, text) = model_and_text(&mut Rng::with_seed(seed));
        let model = Model::open(&bytes).unwrap();
        let plain = entities(&model, Processor::SCALAR, 0, &text);
        for spare in [0, 700, 50_000, 100_000, 600_000] {
            for processor in [Processor::SCALAR, Processor::detect()] {
                assert_eq!(
                    entities(&model, processor, spare, &text),
                    plain,
                    "seed {seed}, {spare} spare"
                );
            }
        }
        found += plain.len();
        forced += plain.iter().filter(|entity| entity.forced).count();
    }
    assert!(found > 1000 && forced > 10, "the texts are too easy: {found} found, {forced} forced");
}

#[test]
fn every_size_of_workspace_gives_one_result() {
    for (seed, types) in [(1, 2), (2, 20), (3, 60), (4, 63)] {
        let mut random = Rng::with_seed(seed);
        let sentences = sentences(&mut random, 3, 12);
        let mut made = Handmade::random(&mut random, types, &sentences[..1]);
        (made.blueprint.goal, made.blueprint.wide_scores) = (Goal::Fidelity, seed % 2 == 1);
        let (bytes, text) = (made.freeze(), sentences.concat().join(" "));
        let model = Model::open(&bytes).unwrap();
        let least = entities(&model, Processor::detect(), 0, text.as_bytes());
        assert!(!least.is_empty(), "seed {seed}");
        for spare in (0..250_000).step_by(1999) {
            let found = entities(&model, Processor::detect(), spare, text.as_bytes());
            assert_eq!(found, least, "seed {seed}, {spare} spare");
        }
    }
}

#[test]
fn any_chunking_gives_the_one_shot_result() {
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let (bytes, text) = model_and_text(&mut random);
        let model = Model::open(&bytes).unwrap();
        let whole = entities(&model, Processor::detect(), 0, &text);
        let longest = random.choice([1, 5, 90, 400]).unwrap();
        for (gather, spare) in [(false, 0), (true, 0), (false, 600_000), (true, 600_000)] {
            let options = Options { gather, ..Options::default() };
            let mut workspace = vec![0xff; Tagger::workspace_size(&model, options) + spare];
            let mut tagger = Tagger::new(&model, options, &mut workspace).unwrap();
            // A text that is abandoned leaves nothing behind.
            tagger.tag(&text).unwrap().next();
            tagger.reset();
            let (mut rest, mut found) = (&text[..], Vec::<Entity>::new());
            while !rest.is_empty() {
                let chunk = rest.split_off(..random.usize(..=longest.min(rest.len()))).unwrap();
                found.extend(tagger.feed(&chunk.to_vec()).unwrap());
                let next_start = whole.get(found.len()).map_or(u64::MAX, |next| next.start);
                let floor = found.last().map_or(0, |last| last.end);
                assert!((floor..=next_start).contains(&tagger.settled()), "seed {seed}");
            }
            found.extend(tagger.finish().unwrap());
            assert_eq!(found, whole, "seed {seed}");
            assert_eq!(tagger.settled(), text.len() as u64);
        }
    }
}

#[test]
fn tagging_both_sides_of_a_cut_gives_the_one_shot_result() {
    let mut cuts = 0;
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let (bytes, text) = model_and_text(&mut random);
        let (model, from) = (Model::open(&bytes).unwrap(), random.usize(..text.len()));
        let Some(cut) = model.find_cut(&text[from..], false).map(|cut| from + cut) else {
            continue;
        };
        let tag = |text| entities(&model, Processor::detect(), 0, text);
        let moved =
            |e: Entity| Entity { start: e.start + cut as u64, end: e.end + cut as u64, ..e };
        let joined = Vec::from_iter(
            tag(&text[..cut]).into_iter().chain(tag(&text[cut..]).into_iter().map(moved)),
        );
        assert_eq!(joined, tag(&text), "seed {seed}");
        cuts += 1;
    }
    assert!(cuts > 100);
}

#[test]
fn forced_choices_stay_legal() {
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let words = vec!["a"; random.usize(30..200)];
        let mut made = kept_tokens(Handmade::random(&mut random, 3, &[words[..9].to_vec()]));
        made.blueprint.goal = Goal::Speed;
        let bytes = made.freeze();
        let found = path(&Model::open(&bytes).unwrap(), Processor::detect(), &words);
        let edged =
            Vec::from_iter([None].into_iter().chain(found.into_iter().map(Some)).chain([None]));
        assert!(
            edged.windows(2).all(|pair| made.blueprint.labels.allows(pair[0], pair[1])),
            "seed {seed}"
        );
    }
}

fn names(made: &Handmade, words: &[&str]) -> String {
    let bytes = made.freeze();
    let model = Model::open(&bytes).unwrap();
    let labels = path(&model, Processor::detect(), words).into_iter();
    Vec::from_iter(labels.map(|label| model.token_label(label as u16).unwrap())).join(" ")
}

#[test]
fn impossible_sequences_are_decoded_only_when_asked_for() {
    let made = |constrained| {
        let mut made = kept_tokens(Handmade::new(
            Scheme::Iob2,
            "O B-PER I-PER B-LOC I-LOC",
            constrained,
            "U:%x[0,0]",
        ));
        made.set(&[("Ada", "B-PER", 5.0), ("Bari", "I-LOC", 5.0), ("Bari", "B-LOC", 4.0)]);
        made
    };
    assert_eq!(names(&made(true), &["Ada", "Bari"]), "B-PER B-LOC");
    assert_eq!(names(&made(true), &["Bari"]), "B-LOC");
    assert_eq!(names(&made(false), &["Ada", "Bari"]), "B-PER I-LOC");

    let mut bmes = Handmade::new(Scheme::Bmes, "NOR B_X M_X E_X S_X", true, "U:%x[0,0]");
    bmes.set(&[("a", "B_X", 9.0), ("a", "M_X", 9.0), ("a", "S_X", 1.0)]);
    assert_eq!(names(&bmes, &["a"]), "S_X");
    assert_eq!(names(&bmes, &["a", "a", "a"]), "B_X M_X E_X");
}

#[test]
fn huge_weights_on_a_long_sentence_do_not_wrap_around() {
    for wide_scores in [false, true] {
        let mut made = kept_tokens(Handmade::new(Scheme::Iob2, "O B-X I-X", true, "U:%x[0,0]"));
        made.blueprint.wide_scores = wide_scores;
        made.set(&[
            ("a", "B-X", 800.0),
            ("a", "O", -800.0),
            ("b", "O", 800.0),
            ("b", "I-X", -800.0),
        ]);
        assert_eq!(names(&made, &["a", "b"].repeat(2500)), ["B-X O"; 2500].join(" "));
    }
}

#[test]
fn an_endless_entity_is_cut_and_flagged_and_invalid_bytes_are_in_none() {
    let mut made = Handmade::new(Scheme::Iob2, "O B-X I-X", true, "U\n");
    made.set(&[("", "B-X", 1.0), ("", "I-X", 2.0)]);
    let bytes = made.freeze();
    let tag = |text: &[u8]| entities(&Model::open(&bytes).unwrap(), Processor::detect(), 0, text);
    let limit = usize::from(MAX_ENTITY_TOKENS);
    let found = Vec::from_iter(tag(&b"a ".repeat(limit + 1)).iter().map(|e| (e.range(), e.forced)));
    assert_eq!(found, [(0..2 * limit - 1, true), (2 * limit..2 * limit + 1, false)]);
    assert_eq!(Vec::from_iter(tag(b"a b\xff\xfe c d").iter().map(Entity::range)), [0..3, 6..9]);
}
