//! `nerlet corpus`.

mod agree;
mod check;
mod convert;
mod stats;

use anyhow::Result;

/// Checks, counts, converts and compares labelled corpora.
#[derive(clap::Subcommand)]
pub enum Command {
    Check(check::Check),
    Stats(stats::Stats),
    Convert(convert::Convert),
    Agree(agree::Agree),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Command::Check(command) => command.run(),
            Command::Stats(command) => command.run(),
            Command::Convert(command) => command.run(),
            Command::Agree(command) => command.run(),
        }
    }
}
