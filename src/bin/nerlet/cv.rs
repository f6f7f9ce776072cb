//! `nerlet cv`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use indicatif::{ProgressBar, ProgressFinish};
use nerlet::host::Recipe;
use nerlet::host::eval::{Folds, Unit, Validation, cross_validate};
use serde_json::json;

use crate::corpus_options::read;
use crate::grid::Grid;
use crate::recipe_options::RecipeOptions;
use crate::report::{Extra, ReportOptions};
use crate::terminal::diagnose;

/// Cross-validates: trains on all folds but one and scores that one, for each fold.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("corpora", |arg| arg.required(false).required_unless_present("recipe")))]
pub struct Cv {
    /// How many folds.
    #[arg(long, value_name = "K", default_value_t = 10)]
    folds: usize,
    /// What is dealt out to the folds in turn.
    #[arg(long, value_name = "UNIT", default_value = "sentence")]
    by: Unit,
    /// Cross-validates each group by itself: each CORPUS, or each folder of one.
    #[arg(long)]
    within_groups: bool,
    /// Takes the options from a recipe, and its corpora unless a CORPUS is named.
    #[arg(long, value_name = "FILE", conflicts_with_all = recipe_flags())]
    recipe: Option<PathBuf>,
    #[command(flatten)]
    options: RecipeOptions,
    #[command(flatten)]
    report: ReportOptions,
}

const EXAMPLES: &str = "Examples:
  nerlet cv train.conll
  nerlet cv articles/ --by document --html report.html
  nerlet cv --recipe recipe.toml --folds 5 --json";

/// The flags for what a recipe says itself.
fn recipe_flags() -> Vec<clap::Id> {
    let command = RecipeOptions::augment_args(clap::Command::new(""));
    let ids = command.get_arguments().map(|argument| argument.get_id().clone());
    ids.filter(|id| id != "corpora" && id != "threads").collect()
}

impl Cv {
    pub fn run(self) -> Result<()> {
        let recipe = self.recipe()?;
        if !recipe.dev.is_empty() {
            diagnose("note", "cross-validation does not use the recipe's dev corpus");
        }
        let corpus = read(&recipe.corpus)?;
        self.report.check(&[&corpus.files, &recipe.paths(), self.recipe.as_slice()].concat())?;
        let folds = Folds { count: self.folds, by: self.by, within_groups: self.within_groups };
        let bar = ProgressBar::new(self.folds as u64).with_finish(ProgressFinish::AndClear);
        bar.tick();
        let validation = cross_validate(&recipe, &corpus, folds, self.report.mode(), &|models| {
            bar.set_length(models as u64);
            bar.inc(1);
        })?;
        drop(bar);
        self.report.show(&validation.comparison, Some(spread(folds, &validation)))
    }

    fn recipe(&self) -> Result<Recipe> {
        let flags = self.options.recipe();
        let Some(path) = &self.recipe else { return Ok(flags) };
        let mut recipe = Recipe::read_in(path, flags.encoding)?;
        recipe.training.threads = flags.training.threads.or(recipe.training.threads);
        Ok(if flags.corpus.is_empty() { recipe } else { Recipe { corpus: flags.corpus, ..recipe } })
    }
}

fn spread(folds: Folds, validation: &Validation) -> Extra {
    let ((mean, deviation), f1) = (validation.spread(), &validation.f1);
    let [lowest, highest] = [f64::min, f64::max].map(|pick| f1.iter().copied().fold(mean, pick));
    let unit = if folds.by == Unit::Document { "document" } else { "sentence" };
    let scope = if folds.within_groups { ", within groups" } else { "" };
    let title = format!("{} folds by {unit}{scope}", folds.count);
    let mut grid = Grid::new(&title, ["mean", "deviation", "lowest", "highest"]);
    grid.row("micro F1 of a fold", [mean, deviation, lowest, highest].map(|f1| format!("{f1:.2}")));
    let mut value = json!(folds);
    (value["f1"], value["mean"], value["deviation"]) = (json!(f1), json!(mean), json!(deviation));
    Extra { grid, key: "folds", value }
}
