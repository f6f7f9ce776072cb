use std::ops::Range;

use nerlet::{Model, Options, Redacted, Redactor, TagError, Tagger};

use crate::ENGLISH;

fn writer(output: &mut Vec<u8>) -> impl FnMut(Redacted) {
    |piece| match piece {
        Redacted::Kept(bytes) => output.extend(bytes),
        Redacted::Hidden(label) => output.extend(format!("[{label}]").bytes()),
    }
}

fn by_spans(text: &str, spans: &[Range<u64>]) -> String {
    let (mut output, spans) = (Vec::new(), spans.iter().cloned().zip(0..));
    Redactor::new([]).feed_spans(text.as_bytes(), spans, u64::MAX, writer(&mut output)).unwrap();
    String::from_utf8(output).unwrap()
}

#[test]
fn overlapping_spans_are_united_and_neighbours_are_not() {
    assert_eq!(by_spans("da Ugo De Blu oggi", &[3..9, 7..13]), "da [0] oggi");
    assert_eq!(by_spans("da Ugo De Blu oggi", &[3..13, 7..9, 10..13]), "da [0] oggi");
    assert_eq!(by_spans("Ugo Ada", &[0..3, 4..7]), "[0] [1]");
    assert_eq!(by_spans("UgoAda", &[0..3, 3..3, 3..6]), "[0][2]");
}

#[test]
fn any_chunking_gives_the_text_with_its_entities_replaced() {
    let (model, mut workspace) = (Model::open(ENGLISH).unwrap(), vec![0; 20_000]);
    let mut tagger = Tagger::new(&model, Options::default(), &mut workspace).unwrap();
    let mut redactor = Redactor::new(vec![0; Redactor::buffer_size(&model)]);
    let chosen = ["PER", "LOC"].map(|name| model.find_label(name).unwrap());
    redactor.hide_only(&chosen);
    let words = ["Ada Lovelace", "in", "São Paulo", "said", "Google", ".", "😀", "John"];
    let gaps: [&[u8]; 8] = [b" ", b" ", b" ", b"\r\n", b"\n\n", b" \xff ", b"\0", &[b' '; 256]];
    let (mut hidden, mut spared) = (0, 0);
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let pair = |_| [random.choice(words).unwrap().as_bytes(), random.choice(gaps).unwrap()];
        let text = Vec::from_iter((0..seed * 3).flat_map(pair)).concat();

        let mut expected = text.clone();
        for entity in Vec::from_iter(tagger.tag(&text).unwrap()).iter().rev() {
            if chosen.contains(&entity.label) {
                expected.splice(entity.range(), format!("[{}]", entity.label).bytes());
                hidden += 1;
            } else {
                spared += 1;
            }
        }
        let mut output = Vec::new();
        for chunk in text.chunks(random.choice([1, 2, 7, 64, 1000]).unwrap()) {
            redactor.feed(&mut tagger, chunk, writer(&mut output)).unwrap();
        }
        redactor.finish(&mut tagger, writer(&mut output)).unwrap();
        assert_eq!(output, expected, "seed {seed}");
    }
    assert!(hidden > 500 && spared > 50, "{hidden} hidden, {spared} spared");
}

#[test]
fn the_stated_buffer_holds_the_longest_wait_and_a_small_one_leaks_nothing() {
    let (model, mut workspace) = (Model::open(ENGLISH).unwrap(), vec![0; 20_000]);
    let mut tagger = Tagger::new(&model, Options::default(), &mut workspace).unwrap();
    let text = format!("{:<320}", format!("J{:o<59}hn", "")).repeat(600);
    let mut redactor = Redactor::new(vec![0; Redactor::buffer_size(&model)]);
    for chunk in text.as_bytes().chunks(100) {
        redactor.feed(&mut tagger, chunk, |_| {}).unwrap();
    }

    let (mut redactor, mut output) = (Redactor::new([0; 4]), Vec::new());
    for chunk in ["Ada Love", "lace was here."] {
        let outcome = redactor.feed(&mut tagger, chunk.as_bytes(), writer(&mut output));
        assert_eq!(outcome, Err(TagError::BufferTooSmall));
    }
    assert_eq!(redactor.finish(&mut tagger, writer(&mut output)), Err(TagError::BufferTooSmall));
    redactor.feed(&mut tagger, b"so", writer(&mut output)).unwrap();
    redactor.finish(&mut tagger, writer(&mut output)).unwrap();
    assert_eq!(output, b"so");
}
