//! Writing for people. Whatever a file held stays text on their terminal.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

/// `text` with control characters, other than newlines and tabs, made visible and harmless.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let dangerous = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if !text.contains(dangerous) {
        return text.into();
    }
    let shown = |c: char| if dangerous(c) { c.escape_default().to_string() } else { c.into() };
    text.replace("\r\n", "\n").chars().map(shown).collect::<String>().into()
}

/// Writes a result to standard output.
pub fn print(text: &str) -> io::Result<()> {
    io::stdout().write_all(harmless(text).as_bytes())
}

/// Writes a result that a program may read. Only a terminal gets it changed.
pub fn print_data(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout();
    if stdout.is_terminal() {
        print(&String::from_utf8_lossy(bytes))
    } else {
        stdout.write_all(bytes)
    }
}

/// Writes a value to standard output as JSON.
pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(print_data((serde_json::to_string_pretty(value)? + "\n").as_bytes())?)
}

/// Writes a line to standard error. There is nowhere to report a failure to do so.
pub fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{}", harmless(line));
}

/// Writes an error, a warning or a note.
pub fn diagnose(level: &str, message: &str) {
    say(&format!("{level}: {message}"));
}
