//! Inputs far larger than the memory that the command may take. `benches/run scale` times them.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::Folder;

/// Threads' stacks count, and take most of it.
const CAP_KIB: usize = 24 << 10;

#[test]
fn text_with_nowhere_to_cut_streams_through_less_memory_than_it_takes() {
    let (folder, len) = (Folder::with_model(), CAP_KIB << 10);
    let mut random = fastrand::Rng::with_seed(1);
    let noise = Vec::from_iter(std::iter::repeat_with(|| random.u8(..)).take(len));
    let words = String::from_iter((0..len / 32).map(|number| format!("{number:031} ")));
    let name = b" We met Ada.";
    for text in [noise, vec![b'x'; len], words.into_bytes()] {
        folder.write("text", [&text[..], name].concat());
        let command = r#""$0" redact -m places --encoding bytes --threads 1 --with '' text"#;
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("ulimit -d {CAP_KIB}; {command}"),
            env!("CARGO_BIN_EXE_nerlet"),
        ]);
        let output = shell.current_dir(folder.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert!(output.stdout.ends_with(b" met ."));
    }
}
