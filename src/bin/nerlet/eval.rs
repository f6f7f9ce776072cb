//! `nerlet eval`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use nerlet::host::corpus::Corpus;
use nerlet::host::eval::{Counts, Measures, Scores, evaluate, evaluate_predictions};
use serde_json::{Value, json};

use crate::corpus_options::CorpusOptions;
use crate::models::ModelFile;
use crate::terminal::{print, print_json};

/// Scores a model on labelled corpora.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Eval {
    /// A model file, or the name of a bundled model.
    #[arg(short, long, required_unless_present = "predictions")]
    model: Option<PathBuf>,
    /// Scores a file whose last two columns are the gold and the predicted label.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "corpora"])]
    predictions: Option<PathBuf>,
    /// Labelled sentences.
    #[arg(value_name = "CORPUS", required_unless_present = "predictions")]
    corpora: Vec<PathBuf>,
    /// Prints JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: CorpusOptions,
}

const EXAMPLES: &str = "Examples:
  nerlet eval -m names.nerlet test.conll
  nerlet eval --predictions tagged.conll --json";

impl Eval {
    pub fn run(self) -> Result<()> {
        let scores = match &self.model {
            Some(model) => {
                let corpus = Corpus::read(&self.reading.sources(&self.corpora))?;
                evaluate(&ModelFile::read(model)?.open()?, &corpus)?
            }
            None => evaluate_predictions(&self.reading.sources(self.predictions.as_slice())[0])?,
        };
        if self.json { print_json(&to_json(&scores)) } else { Ok(print(&to_table(&scores)?)?) }
    }
}

fn to_json(scores: &Scores) -> Value {
    let entry = |counts: &Counts| {
        let (Measures { precision, recall, f1 }, Counts { gold, found, correct }) =
            (counts.measures(), counts);
        json!({"precision": precision, "recall": recall, "f1": f1, "gold": gold, "found": found, "correct": correct})
    };
    let types = scores.types.iter().map(|(name, counts)| (name.clone(), entry(counts)));
    json!({"micro": entry(&scores.total()), "macro": scores.macro_mean(), "types": Value::from_iter(types)})
}

fn to_table(scores: &Scores) -> Result<String> {
    let width = scores.types.keys().map(|name| name.chars().count()).fold(11, usize::max);
    let mut table =
        format!("{:width$}  precision  recall      F1     gold    found  correct\n", "exact spans");
    let mut row = |name: &str, Measures { precision, recall, f1 }, counts: Option<Counts>| {
        let counts = counts.map(|c| format!("{:9}{:9}{:9}", c.gold, c.found, c.correct));
        writeln!(
            table,
            "{name:width$}{precision:11.2}{recall:8.2}{f1:8.2}{}",
            counts.unwrap_or_default()
        )
    };
    for (name, counts) in &scores.types {
        row(name, counts.measures(), Some(*counts))?;
    }
    row("micro", scores.micro(), Some(scores.total()))?;
    row("macro", scores.macro_mean(), None)?;
    Ok(table)
}
