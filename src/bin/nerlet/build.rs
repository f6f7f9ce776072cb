//! `nerlet build`, and what it shares with `train`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use bytesize::ByteSize;
use nerlet::Model;
use nerlet::host::{Built, Encoding, Recipe, build, write_file};

use crate::output::{check_output, report_written};
use crate::progress::Progress;
use crate::terminal::say;

/// Builds a model from a recipe: a TOML file that names corpora and options.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nerlet build models/en/recipe.toml -o en.nerlet")]
pub struct Build {
    /// The recipe.
    recipe: PathBuf,
    /// Where to write the model.
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// A size budget, such as 64KiB, in place of the recipe's.
    #[arg(long, value_name = "SIZE")]
    max_size: Option<ByteSize>,
    /// The encoding of the recipe and its files, where that is not UTF-8, such as windows-1252.
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

impl Build {
    pub fn run(self) -> Result<()> {
        let mut recipe = Recipe::read_in(&self.recipe, self.encoding.unwrap_or_default())?;
        recipe.max_size = self.max_size.or(recipe.max_size);
        build_and_save(&recipe, &[self.recipe], &self.output)
    }
}

pub fn build_and_save(recipe: &Recipe, other_inputs: &[PathBuf], output: &Path) -> Result<()> {
    check_output(output, &[&recipe.paths(), other_inputs].concat())?;
    let (started, progress) = (Instant::now(), Progress::new());
    let built = build(recipe, &|event| progress.show(event))?;
    drop(progress);
    write_file(output, &built.model)?;
    summarise(&built, output, started.elapsed().as_secs_f64())
}

fn summarise(built: &Built, output: &Path, seconds: f64) -> Result<()> {
    let Built { sentences, tokens, labels, features, iterations, stop, loss, .. } = built;
    let (bytes, model) = (built.model.len(), Model::open(&built.model)?);
    if *sentences > 0 {
        say(&format!(
            "trained on {sentences} sentences, {tokens} tokens: {labels} labels, {features} features"
        ));
        say(&format!(
            "stopped after {iterations} iterations ({stop}) in {seconds:.1} s, at a loss of {loss:.5}"
        ));
    }
    if let Some(dev) = built.dev {
        say(&format!(
            "dev F1 {:.2} unpruned ({} bytes), {:.2} frozen ({bytes} bytes)",
            dev.unpruned_f1, dev.unpruned_bytes, dev.f1
        ));
    }
    report_written(&model, output);
    Ok(())
}
