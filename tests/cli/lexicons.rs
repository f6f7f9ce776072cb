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
    folder.run("train corpus --lexicon towns=towns.txt --list-dropout 0 -o m");
    assert_eq!(
        inline(&folder, "see forli\u{300} now\nsee FORLÌ now\nsee forla now\n"),
        "see <LOC>forli\u{300}</LOC> now\nsee <LOC>FORLÌ</LOC> now\nsee forla now\n"
    );
}

#[test]
fn a_name_in_no_list_is_found_though_the_list_had_all_those_of_training() {
    let folder = with_towns();
    let towns = String::from_utf8(folder.read("towns.txt")).unwrap();
    let cued = towns.lines().map(|town| format!("in <LOC>{town}</LOC> now\n"));
    let others = (0..10).map(|number| format!("in wx{number} now\n"));
    folder.write("cued", String::from_iter(cued.chain(others)));
    folder.write("template", "U\nU1:%lexicon[0,towns]\nU2:%word[-1]\n");
    for (flag, found) in [(" --list-dropout 0.25", true), (" --list-dropout 0", false)] {
        folder.run(&format!("train cued --template template --lexicon towns=towns.txt{flag} -o m"));
        assert_eq!(inline(&folder, "in forla now\n").contains("<LOC>forla"), found);
    }
}

#[test]
fn lists_as_other_tools_write_them_still_match() {
    for (file, list, label) in [
        ("ids.csv", "id,name\n1,Bari\n", "towns"),
        ("sizes.csv", "name,population\nBari,3\n", "towns"),
        ("quoted.tsv", "\"Bari\"\t\"LOC\"\n", "LOC"),
        ("commas.txt", "Bari,LOC\n", "LOC"),
    ] {
        let folder = Folder::new();
        let recipe = format!("[[lexicon]]\nname = 'towns'\npath = '{file}'\naction = 'entity'\n");
        folder.write(file, list).write("recipe", recipe).run("build recipe -o m");
        assert_eq!(inline(&folder, "name 1 Bari\n"), format!("name 1 <{label}>Bari</{label}>\n"));
    }
}

#[test]
fn a_header_shows_which_column_is_which() {
    let folder = with_towns();
    let towns = String::from_utf8(folder.read("towns.txt")).unwrap();
    let swapped = String::from_iter(towns.lines().map(|town| format!("LOC,7,{town}\n")));
    folder
        .write("a.csv", towns.replace('\n', ",LOC\n"))
        .write("b.csv", format!("Label,id,Name\n{swapped}"));
    folder.run("train corpus --lexicon towns=a.csv -o a");
    folder.run("train corpus --lexicon towns=b.csv -o b");
    assert!(folder.read("a") == folder.read("b"));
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
    folder.write("b.csv", "Bari\n\n\"Roma\nPisa\n").write("empty", "\n");
    folder.write("other", "U:%lexicon[0,cities]\n").write("none", "U:%word[0]\n");
    for (flags, message) in [
        ("t=b.csv", "a quotation mark is not closed"),
        ("t=empty", "`t` has no entry"),
        ("t=towns.txt --template other", "other:1: there is no lexicon called `cities`"),
        ("t=towns.txt --template none", "nothing reads the lexicon `t`"),
    ] {
        folder.refuses(&format!("train corpus -o m --lexicon {flags}"), message);
    }
}
