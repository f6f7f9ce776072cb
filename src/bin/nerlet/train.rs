//! `nerlet train`.

use std::path::PathBuf;

use anyhow::Result;
use nerlet::host::Recipe;

use crate::build::build_and_save;
use crate::recipe_options::RecipeOptions;

/// Trains a model on labelled corpora.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Train {
    /// Where to write the model.
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// A corpus that is not trained on, but decides when to stop.
    #[arg(long, value_name = "CORPUS")]
    dev: Vec<PathBuf>,
    #[command(flatten)]
    options: RecipeOptions,
}

const EXAMPLES: &str = "Examples:
  nerlet train train.conll -o names.nerlet
  nerlet train commands.txt -o slots.nerlet --max-size 32KiB
  nerlet train train.conll --dev dev.conll --template features.txt --algorithm lbfgs -o names.nerlet";

impl Train {
    pub fn run(self) -> Result<()> {
        let dev = self.options.reading.sources(&self.dev);
        build_and_save(&Recipe { dev, ..self.options.recipe() }, &[], &self.output)
    }
}
