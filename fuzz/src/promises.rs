//! What every model that opens promises, on any text.

use nerlet::host::eval::Speller;
use nerlet::host::{describe, explain};
use nerlet::{Entity, Lattice, Limits, Model, Options, Redacted, Redactor, Tagger};

/// A little of everything that the golden models know.
const TEXT: &str = "Ada Rossi flew to Bari, all'Aquila and the U.S. at 12:30. \
                    Vado a San Marco: ada@example.org\n\nلاہور، 東京";
const WORDS: [&str; 7] = ["Ada", "", "to", "San Marco", "U.S.", "\u{200f}", "Forlì"];
/// Enough for each golden model to read ahead, with a cache so small that words drive each other out.
const SPARE_BYTES: usize = 80 << 10;

pub fn workspace(model: &Model, options: Options, spare: usize) -> Vec<u8> {
    vec![0xff; Tagger::workspace_size(model, options) + spare]
}

/// Entities are in order, in range, of a known type, and whole characters.
pub fn check_spans(model: &Model, text: &[u8], entities: &[Entity]) {
    let mut floor = 0;
    for entity in entities {
        assert!(floor <= entity.start && entity.start < entity.end, "{entity:?}");
        assert!(str::from_utf8(&text[entity.range()]).is_ok(), "{entity:?}");
        assert!(usize::from(entity.label) < model.label_count(), "{entity:?}");
        floor = entity.end;
    }
}

/// Redacting `chunks` hides exactly `entities`, and keeps every other byte.
pub fn check_redaction(tagger: &mut Tagger, chunks: &[&[u8]], entities: &[Entity]) {
    let (mut redactor, mut output) =
        (Redactor::new(vec![0; Redactor::buffer_size(tagger.model())]), Vec::new());
    let mut write = |piece: Redacted| match piece {
        Redacted::Kept(bytes) => output.extend_from_slice(bytes),
        Redacted::Hidden(label) => output.push(label as u8),
    };
    chunks.iter().for_each(|chunk| redactor.feed(tagger, chunk, &mut write).unwrap());
    redactor.finish(tagger, write).unwrap();
    let mut expected = chunks.concat();
    for entity in entities.iter().rev() {
        expected.splice(entity.range(), [entity.label as u8]);
    }
    assert_eq!(output, expected);
}

/// Asking for confidence changes no entity.
pub fn check_confidence(tagger: &mut Tagger, text: &[u8], entities: &[Entity]) {
    let (model, limits) = (tagger.model(), Limits { tokens: 16, paths: 2 });
    let Ok(size) = Lattice::workspace_size(model, limits) else { return };
    let mut workspace = vec![0xff; size];
    let mut lattice = Lattice::new(model, limits, &mut workspace).unwrap();
    let weighed = tagger.tag(text).unwrap().with_confidence(&mut lattice).unwrap();
    assert_eq!(Vec::from_iter(weighed.map(|(entity, _)| entity)), entities);
    if tagger.tag(text).unwrap().next_sentence(&mut lattice) == Ok(true) {
        let mut path = vec![0; lattice.len()];
        (0..2).for_each(|rank| _ = lattice.path(rank, &mut path));
        assert!(lattice.spans(&path).all(|span| span.tokens.end <= path.len()));
    }
}

/// Puts a model to every use.
pub fn check_model(model: &Model) {
    let options = Options::default();
    let [mut least, mut more] = [0, SPARE_BYTES].map(|spare| workspace(model, options, spare));
    let mut tagger = Tagger::new(model, options, &mut least).unwrap();

    let cells = Vec::from_iter(WORDS.iter().flat_map(|&word| vec![word; model.columns()]));
    let mut floor = 0;
    for entity in tagger.tag_tokens(&cells, model.columns()).unwrap() {
        assert!(floor <= entity.start && entity.start < entity.end);
        floor = entity.end;
    }
    assert!(floor <= WORDS.len() as u64);
    assert_eq!(Speller::new(model).label(&mut tagger, &cells, WORDS.len()).unwrap().len(), 7);
    assert_eq!(describe(model).bytes, model.as_bytes().len());
    if model.columns() > 1 {
        return;
    }

    let text = [TEXT.as_bytes(), b" \xff", &b" Ugo De".repeat(20)].concat();
    let entities = Vec::from_iter(tagger.tag(&text).unwrap());
    assert_eq!(tagger.settled(), text.len() as u64, "some text was not examined");
    check_spans(model, &text, &entities);
    check_confidence(&mut tagger, &text, &entities);
    let mut roomy = Tagger::new(model, options, &mut more).unwrap();
    check_redaction(&mut roomy, &Vec::from_iter(text.chunks(50)), &entities);
    _ = explain::explain(model, "Ada a San Marco");
}
