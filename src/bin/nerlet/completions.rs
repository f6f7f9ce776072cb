//! `nerlet completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;

/// Writes a script that makes a shell complete commands and flags.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell to write it for.
    shell: clap_complete::Shell,
}

const EXAMPLES: &str = "Examples:
  source <(nerlet completions bash)
  nerlet completions zsh > ~/.zfunc/_nerlet
  nerlet completions fish > ~/.config/fish/completions/nerlet.fish";

impl Completions {
    pub fn run(self) -> Result<()> {
        // The generator panics if a write fails, as on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Command::command(), "nerlet", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
