//! `nerlet import`.

use std::path::PathBuf;

use anyhow::Result;
use nerlet::host::corpus::Scheme;
use nerlet::host::interop::{ImportOptions, import};
use nerlet::host::write_file;
use nerlet::{MAX_TOKEN_BYTES, Model};

use crate::output::{check_output, report_written};
use crate::terminal::{diagnose, say};

/// Freezes a CRF++ model, with no retraining.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Import {
    /// What crf_learn wrote: the binary model, or the text one from -t.
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Where to write the model.
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    options: ImportOptions,
}

const EXAMPLES: &str = "Examples:
  nerlet import model.txt -o names.nerlet
  nerlet import model -o small.nerlet --max-size 64KiB";

impl Import {
    pub fn run(self) -> Result<()> {
        check_output(&self.output, std::slice::from_ref(&self.input))?;
        let imported = import(&self.input, &self.options)?;
        write_file(&self.output, &imported.model)?;
        let model = Model::open(&imported.model)?;
        say(&format!("read {} labels, {} features", model.token_label_count(), imported.features));
        if imported.scheme == Scheme::Plain && self.options.scheme.is_none() {
            diagnose("note", "the labels fit no entity scheme, so each token stands alone");
        }
        if let long @ 1.. = imported.long_features {
            let note = format!(
                "{long} features have values of which only the first {MAX_TOKEN_BYTES} bytes count"
            );
            diagnose("note", &note);
        }
        report_written(&model, &self.output);
        Ok(())
    }
}
