//! Models for microcontrollers: budgets, utterances, export and the plot.

use crate::support::Folder;

const COMMANDS: &str = include_str!("../../ffi-examples/firmware/commands.txt");

#[test]
fn no_model_exceeds_its_budget_and_the_stated_minimum_is_true() {
    let folder = Folder::new();
    let refusal = folder
        .write("commands", COMMANDS)
        .refuses("train commands --max-size 1 -o m", "minimum is ");
    let least: usize = refusal.stderr.rsplit(' ').next().unwrap().trim().parse().unwrap();
    folder.refuses(&format!("train commands --max-size {} -o m", least - 1), "no model fits");
    let mut last_f1 = 0.0;
    for (budget, algorithm) in
        [(least, "adagrad"), (least + 90, "lbfgs"), (3001, "adagrad"), (32_000, "adagrad")]
    {
        folder.run(&format!("train commands --max-size {budget} --algorithm {algorithm} -o m"));
        assert!(folder.read("m").len() <= budget);
        last_f1 = folder.f1("m", "commands");
    }
    assert!(last_f1 > 99.0);
}

#[test]
fn a_lean_model_has_fewer_lookups_and_still_learns() {
    let folder = Folder::new();
    folder.write("commands", COMMANDS).refuses("train commands --lean 1 -o m", "needs max-size");
    for (option, reads_the_word) in [("", true), (" --lean 1", false)] {
        folder.run(&format!("train commands --max-size 32KiB{option} -o m"));
        assert_eq!(folder.run("inspect m").stdout.contains("%word[0]"), reads_the_word);
        assert!(folder.f1("m", "commands") > 99.0);
    }
}

#[test]
fn the_cost_of_a_budget_is_reported_on_the_dev_corpus() {
    let folder = Folder::new();
    let log = folder
        .write("commands", COMMANDS)
        .run("train commands --dev commands --max-size 1700 -o m")
        .stderr;
    let f1 = folder.f1("m", "commands");
    assert!(
        f1 < 99.0
            && log.contains("dev F1 100.00 unpruned")
            && log.contains(&format!("{f1:.2} frozen")),
        "{log}"
    );
}

#[test]
fn utterances_train_a_model_that_takes_one_a_line() {
    let folder = Folder::new();
    folder.write("commands", COMMANDS).run("train commands -o m");
    let shown = folder
        .pipe("tag -m m --format pretty", "dim the living\nroom\nturn the hall light off")
        .stdout;
    assert!(
        !shown.contains("[living\nroom]")
            && shown.ends_with("turn the [hall](room) light [off](state)"),
        "{shown}"
    );
    folder.write("slip", "dim the [hall](room)\ndim the [hall] (room)\n");
    folder.refuses("train slip -o m", "slip:2:");
}

#[test]
fn export_gives_the_bytes_and_an_identifier_for_any_label() {
    let folder = Folder::new();
    folder
        .write("corpus", "a B-a.b\nb B-a-b\nc B-*/\nd B-人\ne B-count\nf O\n")
        .run("train corpus -o 3rd-try.nerlet");
    let header = folder.run("export -m 3rd-try.nerlet --to c").stdout;
    let labels =
        header.lines().filter_map(|line| line.strip_prefix("#define MODEL_3RD_TRY_LABEL_"));
    let expected = [
        "COUNT 5",
        "A_B 0 /* a.b */",
        "A_B_1 1 /* a-b */",
        "UNNAMED 2 /* __ */",
        "U4EBA 3 /* 人 */",
        "COUNT_4 4 /* count */",
    ];
    assert_eq!(Vec::from_iter(labels), expected);

    let workspace = &folder.json("inspect 3rd-try.nerlet --json")["workspace_bytes"];
    assert!(header.contains(&format!("#define MODEL_3RD_TRY_WORKSPACE_SIZE {workspace}\n")));
    let array = header.split_once("static const unsigned char model_3rd_try_model[").unwrap().1;
    let bytes =
        array.split("0x").skip(1).map(|digits| u8::from_str_radix(&digits[..2], 16).unwrap());
    assert!(Vec::from_iter(bytes) == folder.read("3rd-try.nerlet"));
}

#[test]
fn the_plot_has_a_point_for_each_budget_that_can_be_met() {
    let folder = Folder::with_model();
    let ran = folder.run("inspect places --plot p.svg --train places.conll --dev places.conll --budgets 100,1200,4KiB");
    assert!(ran.stderr.contains("no model fits in 100 bytes"));
    let svg = String::from_utf8(folder.read("p.svg")).unwrap();
    assert!(svg.matches("<circle").count() == 2 && svg.contains("this model"), "{svg}");
}

#[test]
fn a_mark_inside_an_utterance_ends_nothing() {
    let folder = Folder::new();
    folder
        .write("commands", format!("{COMMANDS}play [Panic! At The Disco](music) now\n"))
        .run("train commands -o m");
    let shown = folder.pipe("tag -m m --format inline", "play Panic! At The Disco now").stdout;
    assert_eq!(shown, "play <music>Panic! At The Disco</music> now");
}
