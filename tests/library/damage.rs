use nerlet::host::{Action, LexiconSource};
use nerlet::{Model, ModelError, Options, Tagger};

use crate::small_model;

fn models() -> [Vec<u8>; 3] {
    let [narrow, wide] = [false, true].map(|wide| {
        small_model(|recipe| {
            (recipe.wide_scores, recipe.max_size) = (wide, Some("2200".parse().unwrap()))
        })
    });
    let with_rules = small_model(|recipe| {
        let (name, entries) = ("LOC".into(), vec!["Bari".into(), "Ada Rossi".into()]);
        let list = LexiconSource { name, entries, ..LexiconSource::default() };
        recipe.lexicon = vec![LexiconSource { action: Some(Action::Pin), ..list.clone() }, list];
        recipe.max_size = Some("2400".parse().unwrap());
    });
    [narrow, wide, with_rules]
}

/// Repairs the checksum, so that the checks behind it are reached.
fn reseal(model: &mut [u8]) {
    let (body, stored) = model.split_last_chunk_mut::<4>().unwrap();
    *stored = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(body).to_le_bytes();
}

#[test]
fn every_truncation_is_refused() {
    for model in models() {
        assert_eq!(Model::open(&[]).unwrap_err(), ModelError::NotAModel);
        assert!(
            (1..model.len())
                .all(|len| Model::open(&model[..len]).unwrap_err() == ModelError::Truncated)
        );
    }
}

#[test]
fn every_changed_byte_is_refused_or_harmless() {
    let text = "Ada Rossi flew to Bari, far from Forlì and the U.S. at 12:30 and ".repeat(4);
    let (mut opened, mut workspace) = (0, vec![0; 1 << 19]);
    for model in models() {
        for (at, flip) in
            (0..model.len()).flat_map(|at| [1, 0x10, 0x80, 0xff].map(|flip| (at, flip)))
        {
            let mut changed = model.clone();
            changed[at] ^= flip;
            assert!(Model::open(&changed).is_err(), "the checksum missed byte {at}");
            reseal(&mut changed);
            let Ok(model) = Model::open(&changed) else { continue };
            let size = Tagger::workspace_size(&model, Options::default());
            let mut tagger =
                Tagger::new(&model, Options::default(), &mut workspace[..size]).unwrap();
            let Ok(entities) = tagger.tag(&text) else { continue };
            let mut floor = 0;
            for entity in entities {
                assert!(
                    floor <= entity.start
                        && text.get(entity.range()).is_some_and(|name| !name.is_empty())
                );
                assert!(usize::from(entity.label) < model.label_count());
                floor = entity.end;
            }
            assert_eq!(
                tagger.settled(),
                text.len() as u64,
                "byte {at}: some text was not examined"
            );
            opened += 1;
        }
    }
    assert!(opened > 1000);
}
