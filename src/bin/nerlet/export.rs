//! `nerlet export`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use nerlet::host::{to_c_header, write_file};

use crate::models::{ModelFile, ModelOption};
use crate::output::check_output;

/// Writes a model in a form that another program can be built with.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    #[command(flatten)]
    model: ModelOption,
    /// What to write.
    #[arg(long, default_value = "c")]
    to: Form,
    /// What the identifiers in C start with [default: the model's file name].
    #[arg(long)]
    name: Option<String>,
    /// Where to write it [default: standard output].
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const EXAMPLES: &str = "Examples:
  nerlet export -m commands.nerlet --to c -o commands.h
  nerlet export -m en --to model -o en.nerlet";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// A header with a const array, label constants and the workspace size.
    C,
    /// The model file itself, as a bundled model has none.
    Model,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let path = self.model.model;
        let file = ModelFile::read(&path)?;
        let model = file.open()?;
        let name = self
            .name
            .unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
        let bytes = match self.to {
            Form::C => to_c_header(&model, &name).into_bytes(),
            Form::Model => model.as_bytes().to_vec(),
        };
        let Some(output) = self.output else { return Ok(io::stdout().write_all(&bytes)?) };
        check_output(&output, &[path])?;
        Ok(write_file(&output, &bytes)?)
    }
}
