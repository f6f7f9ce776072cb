use nerlet::host::corpus::{Corpus, Source, Target};

/// What the readers treat specially.
const PIECES: [&str; 24] = [
    "\n", "\t", " ", ",", ";", "\"", "[", "]", "(", ")", "<", ">", "/", "<X>", "</X>", "/<X>",
    "\\", "#", "-", "1", "é", "'", "\u{200f}", "B-",
];

#[test]
fn damaged_corpora_are_read_or_refused_without_a_panic() {
    let (mut random, folder) = (fastrand::Rng::with_seed(1), tempfile::tempdir().unwrap());
    let samples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/formats"));
    let mut samples = Vec::from_iter(samples.unwrap().map(|entry| entry.unwrap().path()));
    samples.sort();
    let (path, mut read) = (folder.path().join("corpus"), 0);
    for sample in samples.iter().cycle().take(1000) {
        let mut text = std::fs::read_to_string(sample).unwrap();
        for _ in 0..random.usize(1..4) {
            let starts = Vec::from_iter(text.char_indices().map(|(at, _)| at));
            let first = random.usize(..starts.len() - 3);
            let cut = starts[first]..starts[first + random.usize(..4)];
            text.replace_range(cut, PIECES[random.usize(..PIECES.len())]);
        }
        std::fs::write(&path, &text).unwrap();
        let Ok(corpus) = Corpus::read(&[Source::new(&path)]) else { continue };
        read += 1;
        // Whatever was read survives a format that can hold anything.
        let Ok(written) = corpus.write(Target::Tokens, corpus.scheme) else { continue };
        std::fs::write(&path, &written[0]).unwrap();
        let source = Source { scheme: Some(corpus.scheme), ..Source::new(&path) };
        let again = Corpus::read(&[source]).expect(&text);
        assert_eq!(again.token_count(), corpus.token_count(), "{text}");
        assert_eq!(
            again.stats(0..again.sentences.len()).entities,
            corpus.stats(0..corpus.sentences.len()).entities
        );
    }
    assert!((100..900).contains(&read), "{read}");
}
