//! The committed C header is the one that the sources give.

const GENERATED: &str = concat!(env!("OUT_DIR"), "/nerlet.h");

#[test]
fn the_committed_header_is_current() {
    let generated = std::fs::read_to_string(GENERATED).unwrap();
    assert!(generated == include_str!("../include/nerlet.h"), "run: cp {GENERATED} include/");
}
