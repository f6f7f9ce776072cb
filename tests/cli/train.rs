use crate::support::{Folder, PLACES};

const TOY: &str = "vado O\na O\nRoma B\n\nRoma B\ndorme O\n";
const TOY_TEMPLATE: &str = "U0:%x[0,0]\nU1:%x[-1,0]\nB\n";

fn toy() -> Folder {
    let folder = Folder::new();
    folder.write("toy", TOY).write("template", TOY_TEMPLATE);
    folder
}

fn final_loss(summary: &str) -> f64 {
    summary.split("at a loss of ").nth(1).unwrap().lines().next().unwrap().parse().unwrap()
}

#[test]
fn toy_reaches_the_objective_of_crfpp() {
    let folder = toy();
    let ran = folder.run("train toy --template template --crfpp --algorithm lbfgs -o m");
    assert!((final_loss(&ran.stderr) - 2.11284).abs() < 2e-5, "{}", ran.stderr);
    assert_eq!(folder.pipe("tag -m m --columns", "a\nRoma\n").stdout, "a\tO\nRoma\tB\n");
}

#[test]
fn toy_at_eight_bits_is_under_a_kilobyte_and_still_right() {
    let folder = toy();
    folder.run("train toy --template template --algorithm lbfgs -o m");
    assert!(folder.read("m").len() < 1000);
    assert_eq!(folder.json("inspect m --json")["weight_bits"], 8);
    assert_eq!(folder.pipe("tag -m m --columns", "a\nRoma\n").stdout, "a\tO\nRoma\tB\n");
}

#[test]
fn every_algorithm_and_width_learns_a_small_corpus() {
    let folder = Folder::with_model();
    for options in [
        "--wide-scores",
        "--l1 0.01",
        "--algorithm lbfgs --l2 0.05",
        "--algorithm lbfgs --l1 0.02",
        "--algorithm lbfgs --l1 0.02 --l2 0.02",
        "--train-scheme bioes",
    ] {
        folder.run(&format!("train places.conll -o m {options}"));
        assert_eq!(folder.f1("m", "places.conll"), 100.0, "{options}");
    }
}

#[test]
fn l1_and_the_frequency_cut_off_make_smaller_models() {
    let folder = Folder::with_model();
    let size = |options: &str| {
        folder.run(&format!("train places.conll -o m --algorithm lbfgs {options}"));
        folder.read("m").len()
    };
    assert!(2 * size("--l1 0.1") < size("--l2 0.1"));
    assert!(2 * size("--min-count 3") < size("--min-count 1"));
}

#[test]
fn threads_never_change_the_bytes_and_the_seed_does() {
    let folder = Folder::new();
    let corpus = (0..100).map(|copy| PLACES.replace("Ada", &format!("Ada{}", copy % 37)) + "\n");
    folder.write("corpus", String::from_iter(corpus));
    for algorithm in ["adagrad", "lbfgs --l1 0.1 --iterations 20"] {
        let [one, four, reseeded] = ["--threads 1", "--threads 4", "--seed 2"].map(|options| {
            folder.run(&format!("train corpus -o m --algorithm {algorithm} {options}"));
            folder.read("m")
        });
        assert!(one == four && one != reseeded, "{algorithm}");
    }
}

#[test]
fn every_scheme_comes_back_as_it_was_spelled() {
    for labels in [
        "B-PER I-PER I-PER B-PER O B-LOC",
        "I-PER I-PER I-PER B-PER O I-LOC",
        "B-PER I-PER E-PER S-PER O S-LOC",
        "B-PER I-PER L-PER U-PER O U-LOC",
        "B_PER M_PER E_PER S_PER NOR S_LOC",
        "PER PER PER O O LOC",
        "NN NN IN NNP : .",
    ] {
        let rows = ["Ugo", "De", "Blu", "U.S.", "12:30", "Bari"].iter().zip(labels.split(' '));
        let corpus =
            String::from_iter(rows.clone().map(|(word, label)| format!("{word} {label}\n")));
        let expected =
            String::from_iter(rows.map(|(word, label)| format!("{word} {label}\t{label}\n")));
        let folder = Folder::new();
        folder.write("corpus", corpus).run("train corpus -o m");
        assert_eq!(folder.run("tag -m m --columns corpus").stdout, expected);
    }
}

#[test]
fn two_hundred_and_fifty_five_labels_work_and_one_more_is_refused() {
    let folder = Folder::new();
    let corpus =
        |types| String::from_iter((0..types).map(|kind| format!("x O\nw{kind} B-T{kind}\n\n")));
    folder.write("most", corpus(254)).write("more", corpus(255));
    folder.run("train most -o m");
    assert_eq!(folder.f1("m", "most"), 100.0);
    folder.refuses("train more -o m", "256 labels; the limit is 255");
}

#[test]
fn a_model_that_reads_columns_keeps_the_tokens_and_asks_for_its_columns() {
    let folder = Folder::new();
    folder
        .write("corpus", "a.b N B-X\na.b V O\n\na.b V O\na.b N B-X\n")
        .write("template", "U:%x[0,1]\nB1:%x[0,1]\n");
    folder.run("train corpus --template template -o m");
    assert_eq!(
        folder.pipe("tag -m m --columns", "q-r V\nq-r N\n").stdout,
        "q-r V\tO\nq-r N\tB-X\n"
    );
    folder.refuses("tag -m m", "reads 2 columns");
    folder
        .write("words", "q\n")
        .refuses("tag -m m --columns words", "words:1: the model reads 2 columns");
}

#[test]
fn progress_and_the_reason_for_stopping_are_reported() {
    let folder = Folder::with_model();
    for algorithm in ["adagrad", "lbfgs"] {
        let log = folder
            .run(&format!("train places.conll -o m --iterations 3 --algorithm {algorithm}"))
            .stderr;
        assert_eq!(log.lines().filter(|line| line.starts_with("iteration ")).count(), 3);
        assert!(log.contains("reached the iteration limit"), "{log}");
    }
    let log = folder.run("train places.conll -o m --dev places.conll --iterations 500").stderr;
    assert!(
        log.contains("no more gain on the dev corpus") && log.contains("100.00 frozen"),
        "{log}"
    );
}

#[test]
fn shared_identifiers_and_huge_templates_get_a_note() {
    let folder = toy();
    folder.write("bag", "U:%x[-1,0]\nU:%x[1,0]\n");
    assert!(
        folder
            .run("train toy --template bag -o m")
            .stderr
            .contains("lines 1 and 2 have one identifier")
    );
    let corpus = (0..3000).map(|word| format!("first T0\nw{word} T{}\n\n", word % 29));
    folder.write("many", String::from_iter(corpus)).write("pairs", "B1:%x[0,0]\n");
    let log = folder.run("train many --template pairs --crfpp --iterations 1 -o m").stderr;
    assert!(log.starts_with("note: `B1:%word[0]` has 2523000 dense weights"), "{log}");
}

#[test]
fn bad_input_is_named_before_training_and_the_old_model_stays() {
    let folder = toy();
    folder.write("old", "precious").write("empty", "\n\n").write("ragged", "a X O\nb X O\nc O\n");
    folder
        .write("one", "a\nb\n")
        .write("flat", "a O\nb O\n")
        .write("latin1", b"a O\nForl\xec B-LOC\n");
    folder.write("typo", "a B-X\nb I-X\nc Q-X\n").write("label", "U0:%x[0,0]\nU1:%x[0,1]\n");
    folder
        .write("small", "U0:%x[0,0]\nb\n")
        .write("far", "\nU:%x[9,0]\n")
        .write("view", "U:%low[0]\n");
    folder.write("bare", "U1:x[0,0]\n");
    folder.write("percent", "U:100%\n").write("recipe", "lang = 'it'\ncorpora = []\n");
    for (arguments, message) in [
        ("train missing -o old", "missing: No such file"),
        ("train empty -o old", "empty: the corpus is empty"),
        ("train ragged -o old", "ragged:3: this row has 2 columns, but the others have 3"),
        ("train one -o old", "not each a token and its label"),
        ("train flat -o old", "nothing to learn"),
        ("train latin1 -o old", "latin1:2: this is not valid UTF-8"),
        ("train typo -o old", "typo:3: the label `Q-X`"),
        ("train toy --template label -o old", "label:2: column 1 is the label; features are 0..0"),
        ("train toy --template small -o old", "small:2: a template starts with a capital U or B"),
        ("train toy --template far -o old", "far:2: `9` is not a row from -8 to 8"),
        ("train toy --template view -o old", "view:1: `%low` is no view"),
        ("train toy --template percent -o old", "percent:1: `%` is no macro"),
        ("train toy --template bare -o old", "bare:1: `U1:x[0,0]` has no macro"),
        ("train toy --lang italian -o old", "no language code"),
        ("train toy --dev flat -o old", "flat: this dev corpus has no entity"),
        ("train toy -o -", "must be a file"),
        ("train toy --l2 NaN -o old", "l2 must be a number"),
        ("train toy --max-size 100 -o old", "the minimum is"),
        ("train toy -o nowhere/m", "nowhere/m: cannot write this file"),
        ("train toy -o .", "not a regular file"),
        ("train toy -o ./toy", "one of the inputs"),
        ("build recipe -o old", "recipe:2: unknown field `corpora`"),
    ] {
        assert!(!folder.refuses(arguments, message).stderr.contains("iteration"));
        assert_eq!(folder.read("old"), b"precious");
    }
}

#[test]
fn a_recipe_gives_the_same_model_as_flags() {
    let folder = Folder::with_model();
    let recipe = "max-size = '8KiB'\n[[corpus]]\npath = '../*.conll'\nrename = { PER = 'O' }\n[training]\nseed = 5\n";
    folder.write("models/recipe.toml", recipe).run("build models/recipe.toml -o built");
    folder.run("train places.conll -o trained --max-size 8KiB --rename PER=O --seed 5");
    assert!(folder.read("built") == folder.read("trained"));
    assert_eq!(folder.json("inspect built --json")["labels"], serde_json::json!(["LOC"]));
}

#[test]
fn tabs_decide_the_columns_when_most_tokens_hold_spaces() {
    let folder = Folder::new();
    folder.write("corpus", "New York\tB-LOC\nis\tO\nSan Marco\tB-LOC\n").run("train corpus -o m");
    assert_eq!(folder.f1("m", "corpus"), 100.0);
}

#[test]
fn a_corpus_in_words_of_a_script_without_spaces_teaches_their_edges() {
    let folder = Folder::new();
    let rows = "我们 O\n住在 O\n北京 B-LOC\n\n北京烤鸭 O\n很 O\n好吃 O\n\n";
    folder.write("c", rows.repeat(5)).run("train c -o m");
    let labels = folder.json("inspect m --json")["token_labels"].to_string();
    assert_eq!(labels, r#"["O","O","O","O","B-LOC","E-LOC"]"#);
    let tagged = folder.pipe("tag -m m --format inline", "我们住在北京\n\n北京烤鸭很好吃").stdout;
    assert_eq!(tagged, "我们住在<LOC>北京</LOC>\n\n北京烤鸭很好吃");
    assert_eq!(folder.pipe("redact -m m --recall 127", "我们住在").stdout, "[LOC][LOC]");
    let detailed = folder.pipe("tag -m m --columns -v2", "我们\n").stdout;
    assert!(detailed.contains("我们\tO/0.9") && detailed.matches("O/").count() == 2, "{detailed}");
}
