//! Any bytes as a model, and any bytes as text.

use std::sync::LazyLock;

use nerlet::{Entity, Model, Options, Tagger};

use super::promises::{check_confidence, check_model, check_redaction, check_spans, workspace};

/// Where a file's header gives its length.
const LENGTH: std::ops::Range<usize> = 12..16;

macro_rules! golden {
    ($($name:literal),*) => {
        [$(Model::open(include_bytes!(concat!("../../tests/golden/format-1/", $name, ".nerlet")))),*]
    };
}

static MODELS: LazyLock<[Model; 7]> = LazyLock::new(|| {
    golden!("default", "small", "slots", "urdu", "chinese", "knowledge", "rules")
        .map(Result::unwrap)
});

/// Opens `bytes` with their length and checksum repaired, so that the checks behind are reached.
pub fn model(bytes: &[u8]) -> bool {
    static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    let mut file = bytes.to_vec();
    if let Some((body, checksum)) = file.split_last_chunk_mut()
        && let Some(length) = body.get_mut(LENGTH)
    {
        length.copy_from_slice(&(bytes.len() as u32).to_le_bytes());
        *checksum = CRC.checksum(body).to_le_bytes();
    }
    Model::open(&file).map(|model| check_model(&model)).is_ok()
}

/// Tags text whole, in chunks, and on both sides of a cut. The first three bytes choose the model,
/// the options and the chunks. Accepted means that some entity was found.
pub fn stream(bytes: &[u8]) -> bool {
    let Some((&[which, flags, size], text)) = bytes.split_first_chunk() else { return false };
    let (model, mut options) = (&MODELS[usize::from(which) % MODELS.len()], Options::default());
    (options.lines, options.gather) = (flags & 1 != 0, flags & 2 != 0);
    options.recall = if flags & 4 != 0 { flags as i8 } else { 0 };
    let [mut least, mut more] = [0, 384 * usize::from(which)].map(|n| workspace(model, options, n));
    let mut tagger = Tagger::new(model, options, &mut least).unwrap();
    let entities = Vec::from_iter(tagger.tag(text).unwrap());
    check_spans(model, text, &entities);

    let mut tagger = Tagger::new(model, options, &mut more).unwrap();
    let chunks = Vec::from_iter(text.chunks(1 + usize::from(size)));
    let (mut streamed, mut settled) = (Vec::new(), 0);
    for chunk in &chunks {
        streamed.extend(tagger.feed(chunk).unwrap().inspect(|it| assert!(it.start >= settled)));
        settled = tagger.settled();
    }
    streamed.extend(tagger.finish().unwrap());
    assert_eq!((&streamed, tagger.settled()), (&entities, text.len() as u64));
    check_redaction(&mut tagger, &chunks, &entities);
    check_confidence(&mut tagger, text, &entities);

    let from = usize::from(size).min(text.len());
    if let Some(cut) = model.find_cut(&text[from..], options.lines).map(|cut| from + cut) {
        let mut halves = Vec::from_iter(tagger.tag(&text[..cut]).unwrap());
        halves.extend(tagger.tag(&text[cut..]).unwrap().map(|mut entity: Entity| {
            (entity.start, entity.end) = (entity.start + cut as u64, entity.end + cut as u64);
            entity
        }));
        assert_eq!(halves, entities, "cut at {cut}");
    }
    !entities.is_empty()
}
