//! Runs that are interrupted, or find the disk full.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};

use crate::support::{Folder, PLACES};

const NERLET: &str = env!("CARGO_BIN_EXE_nerlet");

/// Runs a script in which `$0` is the command.
fn shell(folder: &Folder, script: &str) -> Output {
    Command::new("sh").args(["-c", script, NERLET]).current_dir(folder.path("")).output().unwrap()
}

fn names(folder: &Folder) -> Vec<std::ffi::OsString> {
    let entries = std::fs::read_dir(folder.path("")).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name()));
    names.sort();
    names
}

#[test]
fn training_that_is_stopped_leaves_the_old_model_and_nothing_else() {
    let folder = Folder::with_model();
    let before = (folder.read("places"), names(&folder));
    let mut child = Command::new(NERLET);
    child.args("train places.conll -o places --iterations 1000000000".split(' '));
    let mut child = child.current_dir(folder.path("")).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().starts_with("iteration")));
    // A shell makes its background jobs ignore Ctrl-C, and tests may be one.
    shell(&folder, &format!("kill -INT {0}; kill -TERM {0}", child.id()));
    assert!(child.wait().unwrap().signal().is_some());
    assert_eq!((folder.read("places"), names(&folder)), before);
}

#[test]
fn a_write_that_fails_or_is_killed_halfway_leaves_the_old_file_whole() {
    let folder = Folder::with_model();
    folder.write("old", "the old file").write("big", format!("{PLACES}\n").repeat(20));
    folder.write("toy", include_str!("../samples/toy.crfpp.txt"));
    let commands = [
        "train places.conll -o old",
        "import toy -o old",
        "export -m places -o old",
        "corpus convert big -o old",
        "eval -m en big --html old",
    ];
    // No file may grow beyond a block of 512 bytes. With the signal ignored, the write fails.
    let before = names(&folder);
    for command in commands {
        let failed = shell(&folder, &format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {command}"));
        let said = String::from_utf8_lossy(&failed.stderr);
        assert!(said.contains("old: cannot write this file"), "{command}: {said}");
        assert_eq!((failed.status.code(), &names(&folder)), (Some(1), &before), "{command}");
    }
    for command in commands {
        let script = format!("ulimit -c 0; ulimit -f 1; exec \"$0\" {command}");
        assert!(!shell(&folder, &script).status.success(), "{command}");
    }
    assert_eq!(folder.read("old"), b"the old file");
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_finds_the_disk_full_is_a_failure() {
    let folder = Folder::with_model();
    folder.write("text", "We met Ada");
    for command in [
        "tag -m places text",
        "tag -m places --format html text",
        "tag -m places --columns places.conll",
        "redact -m places text",
        "eval -m places places.conll --json",
        "corpus convert places.conll",
        "corpus stats places.conll",
        "explain -m places Ada",
        "inspect places",
        "export -m places",
        "completions bash",
    ] {
        let failed = shell(&folder, &format!("\"$0\" {command} >/dev/full"));
        let said = String::from_utf8_lossy(&failed.stderr);
        assert!(failed.status.code() == Some(1) && said.contains("No space"), "{command}: {said}");
    }
}

#[test]
fn the_locale_changes_no_model_and_no_output() {
    let folder = Folder::new();
    folder.write("c", PLACES).write("text", "We met Ada in FORLÌ at 1.250,50");
    let [plain, italian] = ["C", "it_IT.UTF-8"].map(|locale| {
        let commands = r#""$0" train c --l2 0.5 -o m && "$0" tag -m m --confidence text"#;
        (shell(&folder, &format!("export LC_ALL={locale}; {commands}")).stdout, folder.read("m"))
    });
    assert!(plain == italian && plain.0.starts_with(b"{"));
}
