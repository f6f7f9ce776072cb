//! The samples are what CRF++ 0.59 wrote for the toy corpus, and the figures what it then printed.

use crate::support::Folder;

const TEXT: &str = include_str!("../samples/toy.crfpp.txt");
const BINARY: &[u8] = include_bytes!("../samples/toy.crfpp");

fn toy() -> Folder {
    let folder = Folder::new();
    folder.write("text", TEXT).run("import text -o m");
    folder
}

/// The layout must be the same, and each number nearly so.
#[track_caller]
fn assert_like(found: &str, expected: &str) {
    let parts =
        |text: &str| Vec::from_iter(text.split_inclusive(['\t', '\n', ' ', '/']).map(String::from));
    let near = |(a, b): (&String, &String)| match [a, b].map(|part| part.trim().parse::<f64>()) {
        [Ok(x), Ok(y)] => {
            (x - y).abs() < 1e-3
                && a.len() == b.len()
                && a[a.trim_end().len()..] == b[b.trim_end().len()..]
        }
        _ => a == b,
    };
    let (ours, theirs) = (parts(found), parts(expected));
    assert!(ours.len() == theirs.len() && ours.iter().zip(&theirs).all(near), "{found}");
}

#[test]
fn imported_and_retrained_models_print_what_crf_test_prints() {
    let folder = toy();
    folder
        .write("toy", "vado O\na O\nRoma B\n\nRoma B\ndorme O\n")
        .write("t", "U0:%x[0,0]\nU1:%x[-1,0]\nB\n");
    folder.run("train toy --template t --crfpp --algorithm lbfgs -o trained");
    for (flags, expected) in [
        ("-v0", "a\tx\tO\nRoma\ty\tB\n\n"),
        ("-v1", "# 0.560128\na\tx\tO/0.693360\nRoma\ty\tB/0.782585\n\n"),
        (
            "-v2",
            "# 0.560128\na\tx\tO/0.693360\tB/0.306640\tO/0.693360\nRoma\ty\tB/0.782585\tB/0.782585\tO/0.217415\n\n",
        ),
        (
            "-n 9",
            "# 0 0.560128\na\tx\tO\nRoma\ty\tB\n\n# 1 0.222457\na\tx\tB\nRoma\ty\tB\n\n\
                  # 2 0.133232\na\tx\tO\nRoma\ty\tO\n\n# 3 0.084183\na\tx\tB\nRoma\ty\tO\n\n",
        ),
        (
            "-n 2 -v1",
            "# 0 0.560128\na\tx\tO/0.693360\nRoma\ty\tB/0.782585\n\n\
                      # 1 0.222457\na\tx\tB/0.306640\nRoma\ty\tB/0.782585\n\n",
        ),
    ] {
        for model in ["m", "trained"] {
            let ran =
                folder.pipe(&format!("tag -m {model} --columns {flags}"), "a  x\nRoma y\n\n\n");
            assert_like(&ran.stdout, expected);
        }
    }
}

#[test]
fn binary_and_text_models_give_the_same_bytes() {
    let folder = toy();
    folder
        .write("binary", BINARY)
        .write("windows", format!("\u{feff}{}", TEXT.replace('\n', "\r\n")));
    for input in ["binary", "windows"] {
        folder.run(&format!("import {input} -o other"));
        assert!(folder.read("other") == folder.read("m"), "{input}");
    }
}

#[test]
fn the_cost_factor_multiplies_scores_and_a_budget_gives_eight_bits() {
    let folder = toy();
    folder.run("import text -o doubled --cost-factor 2");
    let output = folder.pipe("tag -m doubled --columns -v1", "a\nRoma\n").stdout;
    assert_like(output.lines().next().unwrap(), "# 0.808475");
    folder.run("import text -o small --max-size 1KiB");
    assert_eq!(folder.json("inspect small --json")["weight_bits"], 8);
    assert_eq!(folder.pipe("tag -m small --columns", "a\nRoma\n").stdout, "a\tO\nRoma\tB\n");
}

/// A model with labels `z` and `y`, in which each of `features` speaks for `z`.
fn model_of(templates: &str, features: &[&str]) -> Folder {
    let lines = features.iter().enumerate().map(|(at, text)| format!("{} {text}\n", 2 * at));
    let (count, lines, weights) =
        (2 * features.len(), String::from_iter(lines), "1\n0\n".repeat(features.len()));
    let header = format!("version: 100\ncost-factor: 1\nmaxid: {count}\nxsize: 2\n");
    let folder = Folder::new();
    folder
        .write("text", format!("{header}\nz\ny\n\n{templates}\n\n{lines}\n{weights}"))
        .run("import text -o m");
    folder
}

fn labels(folder: &Folder, input: &str) -> String {
    let output = folder.pipe("tag -m m --columns", input).stdout;
    output.lines().filter_map(|line| Some(line.rsplit_once('\t')?.1)).collect()
}

#[test]
fn a_feature_counts_however_it_splits_and_whichever_template_gives_it() {
    let folder =
        model_of("U:%x[0,0]/%x[0,1]\nU1:%x[-2,0]\nU1:%x[1,1]", &["U:a/b/c", "U1:_B-1", "U1:q"]);
    assert_eq!(labels(&folder, "a/b c\n\na b/c\n\na c\n"), "zzy");
    assert_eq!(labels(&folder, "x x\nx x\nq x\nx x\nx x\nx x\nx x\nx q\n"), "yzyyzyzy");
}

#[test]
fn numbers_and_hashes_are_columns_like_any_other() {
    let folder = model_of("U:%x[0,1]", &["U:b"]);
    assert_eq!(labels(&folder, "1 a c\n2 b c\n\n1 b c\n"), "yzz");
    assert_eq!(labels(&folder, "# b k\na a c\n\n-DOCSTART- b c\n"), "zyz");
    folder.write("corpus", "1 a y\n2 b z\n\n1 b z\n2 a y\n").write("t", "U:%x[0,1]\n");
    folder.run("train corpus --template t --crfpp --algorithm lbfgs -o m");
    assert_eq!(labels(&folder, "1 a c\n2 b c\n"), "yz");
}

#[test]
fn a_bad_model_is_named_and_the_old_file_stays() {
    let folder = toy();
    let before = folder.read("m");
    for (from, to, message) in [
        ("version: 100", "hello", "bad: this is no CRF++ model"),
        ("version: 100", "version: 200", "bad:1: only version 100"),
        ("maxid: 20", "maxid: 22", "bad:42: there are 20 weights, but `maxid` is 22"),
        ("cost-factor: 1", "cost-factor: NaN", "the cost factor must be above 0"),
        ("B\nO\n", "B\nB\n", "the label `B` is listed twice"),
        ("[-1,0]", "[-9,0]", "bad:10: `-9` is not a row"),
        ("%x[-1,0]", "%lower[0]", "bad:10: CRF++ has no macro but %x"),
        ("18 U1", "19 U1", "bad:18: this feature runs past"),
        ("18 U1", "U1", "bad:18: a feature is a number"),
        ("-0.31757", "-0,31757", "bad:23: `-0,31757"),
    ] {
        folder.write("bad", TEXT.replace(from, to)).refuses("import bad -o m", message);
    }
    folder.write("cut", &BINARY[..BINARY.len() - 1]).refuses("import cut -o m", "cut short");
    folder.refuses("import text -o m --max-size 100", "needs at least");
    folder.refuses("import text -o text", "one of the inputs");
    assert!(folder.read("m") == before);
}

#[test]
fn a_pin_changes_the_path_and_its_probability() {
    let folder = toy();
    for pin in ["O", "!B"] {
        let ran = folder.pipe("tag -m m --columns --pins -v1", format!("a B|O\nRoma {pin}\n"));
        assert_like(
            &ran.stdout,
            &format!("# 0.612800\na\tB|O\tO/0.612800\nRoma\t{pin}\tO/1.000000\n\n"),
        );
    }
    folder
        .write("none", "a *\n\na *\nRoma !B|O\n")
        .write("typo", "a *\nRoma b\n")
        .write("bare", "a\n");
    folder.refuses("tag -m m --columns --pins none", "none:3: no legal path");
    folder.refuses("tag -m m --columns --pins typo", "typo:2: `b` is no label; there are B O");
    folder.refuses("tag -m m --columns --pins bare", "the pins take one more");
}
