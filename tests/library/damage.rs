use nerlet::{Model, ModelError};

use crate::files_in;
use crate::fuzzing::targets;

fn golden(name: &str) -> Vec<u8> {
    files_in(&format!("tests/golden/format-1/{name}.nerlet")).remove(0).1
}

#[test]
fn every_truncation_is_refused() {
    assert_eq!(Model::open(&[]).unwrap_err(), ModelError::NotAModel);
    for (_, model) in files_in("tests/golden/format-1/*.nerlet") {
        for len in 1..model.len() {
            assert_eq!(Model::open(&model[..len]).unwrap_err(), ModelError::Truncated);
        }
    }
}

#[test]
fn every_other_value_of_every_byte_is_refused() {
    let mut model = golden("imported");
    for at in 0..model.len() {
        for _ in 1..=u8::MAX {
            model[at] = model[at].wrapping_add(1);
            assert!(Model::open(&model).is_err(), "byte {at}");
        }
        model[at] = model[at].wrapping_add(1);
    }
    assert!(Model::open(&model).is_ok());
}

#[test]
fn every_changed_byte_is_refused_or_harmless_even_with_the_checksum_repaired() {
    for name in ["imported", "small", "knowledge"] {
        let (model, mut opened) = (golden(name), 0);
        for at in 0..model.len() {
            let mut changed = model.clone();
            for flip in [1 << (at % 8), 0xff] {
                changed[at] = model[at] ^ flip;
                opened += usize::from(targets::model(&changed));
            }
        }
        assert!(opened > model.len() / 4, "{name}");
    }
}
