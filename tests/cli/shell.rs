//! The command among others in a shell.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::support::Folder;

#[test]
fn results_come_before_the_input_ends_and_a_closed_pipe_is_no_error() {
    for (command, expected) in [("tag", "Ada Lovelace"), ("redact", "[PER] was born in [LOC].")] {
        let mut child = Command::new(env!("CARGO_BIN_EXE_nerlet"));
        child.args([command, "-m", "en"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = child.stderr(Stdio::piped()).spawn().unwrap();
        let (mut input, mut line) = (child.stdin.take().unwrap(), String::new());
        let paragraph = "Ada Lovelace was born in London.\n\n";
        input.write_all(paragraph.as_bytes()).unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        assert!(line.contains(expected), "{line}");

        while input.write_all(paragraph.repeat(1000).as_bytes()).is_ok() {}
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
    }
}

#[test]
fn each_shell_learns_the_commands_and_flags() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = folder.run(&format!("completions {shell}")).stdout;
        assert!(script.contains("redact") && script.contains("recall"), "{shell}");
    }
}
