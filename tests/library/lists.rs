use std::ops::Range;

use nerlet::host::{Encoding, ListFilter, Lists};
use nerlet::{Model, Options, Redacted, Redactor, Tagger};

use crate::ENGLISH;

fn always<'m>(model: &'m Model<'m>, phrases: &[String]) -> Lists<'m> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, phrases.join("\n")).unwrap();
    Lists::read(model, &[file], &[""; 0], Encoding::default()).unwrap()
}

#[test]
fn in_any_chunks_every_occurrence_of_every_phrase_is_found() {
    let (model, mut found) = (Model::open(ENGLISH).unwrap(), 0);
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        // Words of one length, none inside another, so that a plain search is the oracle.
        let mut words = |counts: Range<usize>| {
            let word = |_| ["abc", "xyz", "Ugo", "!"][random.usize(..4)];
            let count = counts.start + seed as usize % counts.len();
            Vec::from_iter((0..count).map(word)).join(" ")
        };
        let (phrases, text) = ([1..3, 2..5, 3..6].map(&mut words), words(50..90));
        let occurrences = phrases.iter().flat_map(|phrase| {
            let starts = (0..text.len()).filter(|&at| text[at..].starts_with(phrase.as_str()));
            starts.map(|at| (at as u64, (at + phrase.len()) as u64))
        });
        let expected = Vec::from_iter(std::collections::BTreeSet::from_iter(occurrences));

        let (lists, mut spans) = (always(&model, &phrases), Vec::new());
        let (mut filter, mut floor) = (ListFilter::new(&lists), 0);
        for chunk in text.as_bytes().chunks(random.usize(1..20)).chain([&[][..]]) {
            let (more, settled) = filter.feed(chunk, u64::MAX, chunk.is_empty());
            assert!(more.iter().all(|(span, _)| span.start >= floor), "seed {seed}");
            spans.extend(more.into_iter().map(|(span, _)| (span.start, span.end)));
            floor = settled;
        }
        assert_eq!((spans, floor), (expected.clone(), text.len() as u64), "seed {seed}");
        found += expected.len();
    }
    assert!(found > 2000);
}

#[test]
fn a_sentence_with_no_end_passes_through_fixed_memory_and_loses_no_listed_name() {
    let (model, mut workspace) = (Model::open(ENGLISH).unwrap(), [0; 8192]);
    let mut tagger = Tagger::new(&model, Options::default(), &mut workspace).unwrap();
    let lists = always(&model, &["villa verde".into()]);
    let (mut filter, mut redactor) = (ListFilter::new(&lists), Redactor::new([0; 1024]));
    let word = |n| if n % 31 == 0 { "villa verde ".into() } else { format!("w{n} ") };
    let (text, mut output) = (String::from_iter((0..100_000).map(word)), Vec::new());
    for chunk in text.as_bytes().chunks(61).chain([&[][..]]) {
        let last = chunk.is_empty();
        if last { tagger.finish() } else { tagger.feed(chunk) }.unwrap().for_each(drop);
        let (spans, settled) = filter.feed(chunk, tagger.settled(), last);
        let write = |piece: Redacted| match piece {
            Redacted::Kept(bytes) => output.extend_from_slice(bytes),
            Redacted::Hidden(_) => output.push(b'*'),
        };
        redactor.feed_spans(chunk, spans, settled, write).unwrap();
    }
    assert!(output == text.replace("villa verde", "*").as_bytes());
}
