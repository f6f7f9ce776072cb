use nerlet::{Entity, Model, Options, TagError, Tagger};

use crate::{ENGLISH, small_model};

const TEXT: &str =
    "Ada Lovelace was born in London. Charles Babbage founded the Analytical Society.";

fn tag(model: &Model, workspace: &mut [u8], text: &str) -> Vec<Entity> {
    Tagger::new(model, Options::default(), workspace).unwrap().tag(text).unwrap().collect()
}

#[test]
fn the_reported_workspace_suffices_at_any_address_and_less_is_refused() {
    let expected = tag(&Model::open(ENGLISH).unwrap(), &mut [0; 50_000], TEXT);
    assert!(expected.len() >= 3);
    for shift in 0..8 {
        let moved = [&[0; 8][..shift], ENGLISH, b"the rest of a flash partition"].concat();
        let model = Model::open(&moved[shift..]).unwrap();
        let needed = Tagger::workspace_size(&model, Options::default());
        let workspace = &mut vec![0xff; shift + needed][shift..];
        assert_eq!(tag(&model, workspace, TEXT), expected);
        let refused = Tagger::new(&model, Options::default(), &mut workspace[1..]).err();
        assert_eq!(refused, Some(TagError::WorkspaceTooSmall { needed }));
    }
}

#[test]
fn the_cache_changes_nothing_for_a_model_with_lists_and_word_classes() {
    let (model, text) =
        (Model::open(ENGLISH).unwrap(), include_str!("../../models/en/letters.txt"));
    let least = Tagger::workspace_size(&model, Options::default());
    let expected = tag(&model, &mut vec![0xff; least], text);
    assert!(expected.len() > 100 && model.as_bytes().len() > 500_000);
    for spare in [100_000, 1 << 20] {
        assert_eq!(tag(&model, &mut vec![0xff; least + spare], text), expected);
    }
}

#[test]
fn earlier_input_changes_nothing_even_if_it_was_abandoned() {
    let (model, mut workspace) = (Model::open(ENGLISH).unwrap(), vec![0xff; 100_000]);
    let expected = tag(&model, &mut workspace, TEXT);
    let mut tagger = Tagger::new(&model, Options::default(), &mut workspace).unwrap();
    assert!(tagger.feed(&format!("{TEXT} We saw Babbage in New")).unwrap().next().is_some());
    assert_eq!(tagger.feed("York").err(), Some(TagError::Unread));
    assert_eq!(Vec::from_iter(tagger.tag(TEXT).unwrap()), expected);
    assert_eq!(tagger.tag("").unwrap().count(), 0);
}

#[test]
fn gathered_chunks_wait_until_there_are_enough_or_an_empty_one_comes() {
    let (model, mut options) = (Model::open(ENGLISH).unwrap(), Options::default());
    options.gather = true;
    let mut workspace = vec![0; 50_000];
    let mut tagger = Tagger::new(&model, options, &mut workspace).unwrap();
    assert_eq!((tagger.feed(TEXT).unwrap().count(), tagger.settled()), (0, 0));
    assert!(tagger.feed("").unwrap().count() >= 2);
    for fed in 2..100 {
        tagger.feed(TEXT).unwrap().for_each(drop);
        assert!(fed * TEXT.len() - tagger.settled() as usize <= nerlet::GATHER_BYTES);
    }
}

#[test]
fn eight_threads_share_one_model() {
    let (model, text) = (Model::open(ENGLISH).unwrap(), format!("{TEXT} ").repeat(500));
    let run = || tag(&model, &mut vec![0; 40_000], &text);
    let results = std::thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(run)).map(|thread| thread.join().unwrap())
    });
    assert_eq!(results, [(); 8].map(|()| run()));
}

#[test]
fn a_caller_s_tokens_are_split_and_their_labels_mapped_back() {
    let bytes = small_model(|_| {});
    let (model, mut workspace) = (Model::open(&bytes).unwrap(), [0; 4096]);
    let mut tagger = Tagger::new(&model, Options::default(), &mut workspace).unwrap();
    let tokens = ["Bari", "and", "the", "U.S.", "are", "", "far", "from", "Ugo De", "Blu", "."];
    let found =
        tagger.tag_tokens(&tokens, 1).unwrap().map(|e| (e.range(), model.label(e.label).unwrap()));
    assert_eq!(Vec::from_iter(found), [(0..1, "LOC"), (3..4, "LOC"), (8..10, "PER")]);
    let mut labels = [0; 11];
    tagger.label_tokens(&tokens, 1, &mut labels).unwrap();
    assert_eq!(
        labels.map(|label| model.token_label(label).unwrap()).join(" "),
        "B-LOC O O B-LOC O O O O B-PER I-PER O"
    );
    assert_eq!(tagger.label_tokens(&tokens, 1, &mut labels[1..]), Err(TagError::Shape));
    assert_eq!(tagger.tag_tokens(&tokens, 2).err(), Some(TagError::Shape));
}

#[test]
fn a_model_reads_alike_at_any_address() {
    let (text, bytes) = ("We met Ada in Forlì at 12:30.", small_model(|_| {}));
    let found = Vec::from_iter((0..8).map(|shift| {
        let moved = [&vec![0; shift], &bytes[..]].concat();
        let (model, mut workspace) = (Model::open(&moved[shift..]).unwrap(), [0; 8192]);
        let mut tagger = Tagger::new(&model, Options::default(), &mut workspace).unwrap();
        Vec::from_iter(tagger.tag(text).unwrap())
    }));
    assert!(found.iter().all(|entities| entities.len() == 2 && *entities == found[0]));
}
