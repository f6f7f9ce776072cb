//! The files that commands write.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use nerlet::host::check_writable;
use nerlet::{Model, Options, Tagger};

use crate::terminal::say;

/// Refuses an `output` that cannot be written, or would replace one of the `inputs`.
pub fn check_output(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    ensure!(output != Path::new("-"), "the output must be a file; write ./- for one of that name");
    let existing = output.canonicalize().ok();
    let is_input =
        existing.is_some() && inputs.iter().any(|input| input.canonicalize().ok() == existing);
    ensure!(!is_input, "{}: this is one of the inputs, and would be lost", output.display());
    Ok(check_writable(output)?)
}

/// Says what a new model takes in flash and in RAM.
pub fn report_written(model: &Model, output: &Path) {
    let (bytes, workspace) =
        (model.as_bytes().len(), Tagger::workspace_size(model, Options::default()));
    say(&format!("wrote {}: {bytes} bytes, needing a workspace of {workspace}", output.display()));
}
