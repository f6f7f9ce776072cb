//! `nerlet corpus`.

mod convert;

use anyhow::Result;

/// Checks, counts, converts and compares labelled corpora.
#[derive(clap::Subcommand)]
pub enum Command {
    Convert(convert::Convert),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Command::Convert(command) => command.run(),
        }
    }
}
