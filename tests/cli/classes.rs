use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::support::Folder;

const LEVELS: &str = "--levels 2,8";

fn word(number: usize) -> String {
    format!("wé{:x}", number * 7919 % 10007)
}

/// Even words point one way and odd ones another, with some noise.
fn vector(number: usize) -> [f32; 3] {
    let noise = (number * 37 % 16) as f32 / 64.0;
    [[2.0, noise, 0.0], [noise, 0.0, 2.0]][number % 2]
}

fn vector_lines() -> String {
    let line = |n| format!("{} {} \n", word(n), vector(n).map(|it| it.to_string()).join(" "));
    (0..200).map(line).collect()
}

/// Writes the same vectors as a model whose tokenizer is `tokenizer`.
fn write_model(folder: &Folder, tokenizer: serde_json::Value, dtype: &str) {
    let skipped = if dtype == "BF16" { 2 } else { 0 };
    let numbers = (0..=200).flat_map(vector);
    let data = Vec::from_iter(numbers.flat_map(|it| it.to_le_bytes()[skipped..].to_vec()));
    let tensor = json!({ "dtype": dtype, "shape": [201, 3], "data_offsets": [0, data.len()] });
    let header = json!({ "bert.embeddings.word_embeddings.weight": tensor }).to_string();
    let len = (header.len() as u64).to_le_bytes();
    folder.write("model/model.safetensors", [&len, header.as_bytes(), &data].concat());
    folder.write("model/tokenizer.json", json!({ "model": tokenizer }).to_string());
}

#[test]
fn a_word_is_found_by_its_class_in_any_case_though_training_never_saw_it() {
    let folder = Folder::new();
    let sentence = |n: usize| format!("see\tO\n{}\t{}\nnow\tO\n\n", word(n), ["B-LOC", "O"][n % 2]);
    folder.write("corpus", String::from_iter((0..150).map(sentence)));
    folder.write("vectors", vector_lines());
    folder.run(&format!("classes --vectors vectors --corpus corpus {LEVELS} -o classes"));
    folder.run("train corpus --lexicon classes=classes -o m");
    for number in 150..200 {
        let word = if number % 3 == 0 { word(number).to_uppercase() } else { word(number) };
        let found = folder.pipe("tag -m m", format!("see {word} now")).stdout;
        assert_eq!(found.contains("LOC"), number % 2 == 0, "{word}");
    }
}

#[test]
fn capitals_tell_words_apart_only_where_both_are_listed() {
    let folder = Folder::new();
    let (towns, others) = ("Bari Pisa Rome Oslo", "Cats Dogs Hens Pigs");
    let sentences = |words: &str, label| {
        String::from_iter(words.split(' ').map(|word| format!("{word}\t{label}\n\n")))
    };
    let classes =
        |words: &str, class| words.replace(' ', "\t#\n").replace('#', class) + "\t" + class + "\n";
    folder.write("corpus", sentences(towns, "B-LOC") + &sentences(others, "O"));
    folder.write("template", "U:%lexicon[0,c.2]\n");
    folder.write(
        "c",
        classes(&format!("{towns} Bath York"), "0/1") + &classes(&format!("{others} bath"), "0/2"),
    );
    folder.run("train corpus --lexicon c=c --template template -o m");
    let found = folder.pipe("tag -m m --lines --format inline", "Bath\nbath\nBATH\nyork\n").stdout;
    assert_eq!(found, "<LOC>Bath</LOC>\nbath\nBATH\n<LOC>york</LOC>\n");
}

#[test]
fn a_file_of_classes_is_read_as_one_however_it_was_saved_or_else_refused() {
    let folder = Folder::new();
    let rows = String::from_iter((0..40).map(|n| format!("{}\t{}/{}\n", word(n), n % 2, n % 5)));
    folder.write("corpus", format!("{}\tB-LOC\n{}\tO\n", word(0), word(1)));
    let train = "train corpus --lexicon c=classes -o m";
    let model = |text: &str| {
        folder.write("classes", text).run(train);
        folder.read("m")
    };
    let expected = model(&rows);
    for saved in [
        rows.replace('\t', ","),
        rows.replace('\t', ";"),
        format!("token\tcluster\n{rows}"),
        format!("My classes\n\nword\tclass\n{rows}"),
    ] {
        assert!(model(&saved) == expected, "{saved}");
    }
    for (saved, line) in [
        (rows.replace('\t', " "), 1),
        (format!("{rows}alone\n"), 41),
        (format!("{rows}large\t1/256\n"), 41),
        (format!("{rows}deep\t1/2/3\n"), 41),
    ] {
        folder
            .write("classes", saved)
            .refuses(train, &format!("classes:{line}: each line of word"));
    }
}

#[test]
fn words_with_the_same_neighbours_share_a_class() {
    let folder = Folder::new();
    let line =
        |n: usize| format!("{} {} {}\n", ["in", "to eat"][n % 2], word(n % 60), [".", "up"][n % 2]);
    folder.write("text", String::from_iter((0..300).map(line)));
    folder.run("classes text --levels 2,12 -o classes");
    let mut members = BTreeMap::<String, BTreeSet<usize>>::new();
    for line in String::from_utf8(folder.read("classes")).unwrap().lines() {
        let (found, class) = line.split_once('\t').unwrap();
        members.entry(class.into()).or_default().extend((0..60).find(|&n| word(n) == found));
    }
    assert_eq!(members.values().map(BTreeSet::len).sum::<usize>(), 60);
    let is_pure = |set: &BTreeSet<usize>| BTreeSet::from_iter(set.iter().map(|n| n % 2)).len() < 2;
    assert!(members.values().all(is_pure), "{members:?}");
}

#[test]
fn the_same_vectors_in_any_format_give_the_same_classes() {
    let folder = Folder::new();
    let classes = |vectors: &str| {
        folder.run(&format!("classes --vectors {vectors} {LEVELS} -o classes"));
        String::from_utf8(folder.read("classes")).unwrap()
    };
    folder.write("glove", vector_lines());
    folder.write("word2vec", format!("\u{feff}200 3\n{}", vector_lines()).replace('\n', "\r\n"));
    let expected = classes("glove");
    assert_eq!(expected.lines().count(), 200);
    assert_eq!(classes("word2vec"), expected);

    // Piece 200 only goes on with a word.
    let pieces = |spell: fn(String) -> String, last: &'static str| {
        (0..200).map(word).map(spell).chain([last.into()])
    };
    let word_piece = BTreeMap::from_iter(pieces(|it| it, "##ing").zip(0..));
    let bytes =
        BTreeMap::from_iter(pieces(|it| format!("Ġ{}", it.replace('é', "Ã©")), "ing").zip(0..));
    let unigram = Vec::from_iter(pieces(|it| format!("▁{it}"), "ing").map(|it| (it, -1.0)));
    for (tokenizer, dtype) in [
        (json!({ "vocab": word_piece, "continuing_subword_prefix": "##" }), "F32"),
        (json!({ "vocab": bytes, "continuing_subword_prefix": "" }), "F32"),
        (json!({ "vocab": unigram }), "BF16"),
    ] {
        write_model(&folder, tokenizer, dtype);
        assert_eq!(classes("model"), expected);
    }
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::new();
    for (vectors, message) in [
        ("a 1 2\nb 1\n", "v:2: this word has 1 numbers, not 2"),
        ("a 1 2\nb 1 2,5\n", "v:2: `2,5` is no number"),
        ("a 1 2\nb 1 NaN\n", "v:2: the vector of `b` has a number out of range"),
        ("3 2\na 1 2\nb 1 2\n", "v:1: this line says 3 words, but 2 follow"),
        ("a 1 2\nb 1 2\n", "8 classes need as many known words, and there are 2"),
        ("\n", "v: there is no vector"),
    ] {
        folder.write("v", vectors).refuses(&format!("classes --vectors v {LEVELS} -o c"), message);
    }
    write_model(&folder, json!({ "vocab": [["▁a", 0.0]] }), "F32");
    folder.write("model/model.safetensors", &folder.read("model/model.safetensors")[..115]);
    folder.refuses("classes --vectors model -o c", "no whole safetensors file");
    folder.refuses("classes v --levels 8 -o c", "2 to 16 levels");
    folder.refuses("classes v -o v", "would be lost");
    assert!(!folder.path("c").exists());
}
