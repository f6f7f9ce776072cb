//! Runs the command in a folder of its own.

// Each test program uses its own share of this.
#![allow(dead_code)]

use std::path::PathBuf;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

pub const PLACES: &str = include_str!("../samples/places.conll");

pub struct Folder(tempfile::TempDir);

/// What a command wrote.
pub struct Ran {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with `places.conll`, and the model `places` trained on it.
    pub fn with_model() -> Self {
        let folder = Self::new();
        folder.write("places.conll", PLACES).run("train places.conll -o places");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Runs `nerlet` with arguments that are separated by spaces. It must not panic.
    pub fn attempt(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut command = cargo_bin_cmd!("nerlet");
        command.current_dir(self.0.path()).args(arguments.split(' ')).write_stdin(input.as_ref());
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(matches!(output.status.code(), Some(0..=2)), "nerlet {arguments}: {stderr}");
        Ran { success: output.status.success(), stdout, stderr }
    }

    /// Runs a command that must succeed.
    pub fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let ran = self.attempt(arguments, input);
        assert!(ran.success, "nerlet {arguments}: {}", ran.stderr);
        ran
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.pipe(arguments, "")
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(arguments).stdout).unwrap()
    }

    /// Exact-span micro F1.
    pub fn f1(&self, model: &str, corpus: &str) -> f64 {
        self.json(&format!("eval -m {model} {corpus} --json"))["micro"]["f1"].as_f64().unwrap()
    }

    /// Runs a command that must fail and say `message`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, message: &str) -> Ran {
        let ran = self.attempt(arguments, "");
        assert!(!ran.success && ran.stderr.contains(message), "nerlet {arguments}: {}", ran.stderr);
        ran
    }
}
