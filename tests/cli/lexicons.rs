use crate::support::Folder;

/// A folder with a corpus in which nothing but `towns.txt` tells a town from another word.
fn with_towns() -> Folder {
    let word = |number: usize| format!("w{:x}", number * 7919 % 10007);
    let sentences = (0..200).map(|number| {
        format!("see\tO\n{}\t{}\nnow\tO\n\n", word(number), ["B-LOC", "O"][number % 2])
    });
    let towns: String = (0..200).step_by(2).map(|number| word(number) + "\n").collect();
    let folder = Folder::new();
    folder.write("corpus", sentences.collect::<String>());
    folder.write("towns.txt", towns + "Forlì\n");
    folder
}

fn inline(folder: &Folder, text: &str) -> String {
    folder.pipe("tag -m m --lines --format inline", text).stdout
}

#[test]
fn a_listed_word_is_found_though_training_never_saw_it() {
    let folder = with_towns();
    folder.run("train corpus --lexicon towns=towns.txt -o m");
    assert_eq!(
        inline(&folder, "see forli\u{300} now\nsee FORLÌ now\nsee forla now\n"),
        "see <LOC>forli\u{300}</LOC> now\nsee <LOC>FORLÌ</LOC> now\nsee forla now\n"
    );
}

#[test]
fn lists_as_people_save_them_give_one_model() {
    let folder = with_towns();
    let clean = String::from_utf8(folder.read("towns.txt")).unwrap();
    let quoted: String = clean.lines().map(|town| format!("\"{town}\",\r\n")).collect();
    let wide =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    folder.write("a.txt", format!("\u{feff}# Towns\n\n{}", clean.replace('\n', " \r\n")));
    folder.write("b.csv", quoted).write("c.txt", wide);
    folder.run("train corpus --lexicon towns=towns.txt -o clean");
    for file in ["a.txt", "b.csv", "c.txt"] {
        folder.run(&format!("train corpus --lexicon towns={file} -o m"));
        assert!(folder.read("m") == folder.read("clean"), "{file}");
    }
}

#[test]
fn a_tagged_corpus_gives_each_word_its_commonest_tag() {
    let folder = with_towns();
    let towns = String::from_utf8(folder.read("towns.txt")).unwrap().replace('\n', "\tPROPN\n");
    folder.write("tagged", towns + "nice\tADJ\nnice\tPROPN\nnice\tPROPN\nbath\tPROPN\nbath\tNOUN\nbath\tNOUN\nsee\tNOUN\n");
    folder.write("template", "U:%lexicon[0,pos]\nB:%lexicon[0,pos]\n");
    folder.write(
        "recipe",
        "template = 'template'\ncorpus = [{ path = 'corpus' }]\n\
         lexicon = [{ name = 'pos', corpus = { path = 'tagged' } }]",
    );
    folder.run("build recipe -o m");
    assert_eq!(inline(&folder, "see nice bath\n"), "see <LOC>nice</LOC> bath\n");
}

#[test]
fn mistakes_are_named() {
    let folder = with_towns();
    folder
        .write("a.csv", "Bari;LOC\n")
        .write("b.csv", "Bari\n\n\"Roma\nPisa\n")
        .write("empty", "\n");
    folder.write("other", "U:%lexicon[0,cities]\n").write("none", "U:%word[0]\n");
    for (flags, message) in [
        ("t=a.csv", "a.csv:1: the columns are not parted by commas"),
        ("t=b.csv", "a quotation mark is not closed"),
        ("t=empty", "`t` has no entry"),
        ("t=towns.txt --template other", "other:1: there is no lexicon called `cities`"),
        ("t=towns.txt --template none", "nothing reads the lexicon `t`"),
    ] {
        folder.refuses(&format!("train corpus -o m --lexicon {flags}"), message);
    }
}
