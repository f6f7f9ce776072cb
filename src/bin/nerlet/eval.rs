//! `nerlet eval`.

use std::path::PathBuf;

use anyhow::Result;
use nerlet::host::corpus::{Corpus, Source};
use nerlet::host::eval::{Comparison, label_columns};

use crate::corpus_options::{CorpusOptions, read};
use crate::models::ModelFile;
use crate::report::ReportOptions;

/// Scores a model, or predicted labels, on labelled corpora.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Eval {
    /// A model file, or the name of a bundled model.
    #[arg(short, long, required_unless_present = "predictions")]
    model: Option<PathBuf>,
    /// Scores these labels for CORPUS. With no CORPUS, the last two columns are gold and predicted.
    #[arg(long, value_name = "FILE", conflicts_with = "model")]
    predictions: Option<PathBuf>,
    /// Labelled sentences.
    #[arg(value_name = "CORPUS", required_unless_present = "predictions")]
    corpora: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    reading: CorpusOptions,
}

const EXAMPLES: &str = "Examples:
  nerlet eval -m names.nerlet test.conll
  nerlet eval -m names.nerlet news/ --details --html report.html
  nerlet eval --predictions tagged.conll --strict --json";

impl Eval {
    pub fn run(self) -> Result<()> {
        let mut gold = self.reading.sources(&self.corpora);
        let mut found = self.reading.sources(self.predictions.as_slice());
        if gold.is_empty() {
            [gold, found] = label_columns(&found[0])?.map(|source| vec![source]);
        }
        let (corpus, mode) = (read(&gold)?, self.report.mode());
        self.report
            .check(&[&corpus.files, self.model.as_slice(), self.predictions.as_slice()].concat())?;
        let comparison = match &self.model {
            Some(model) => Comparison::with_model(&corpus, &ModelFile::read(model)?.open()?, mode)?,
            None => Comparison::with_labels(&corpus, &read_predictions(&found[0], &corpus)?, mode)?,
        };
        self.report.show(&comparison, None)
    }
}

/// Predictions may be too poor to show their own scheme. Their faults are scored, not warned of.
fn read_predictions(source: &Source, gold: &Corpus) -> Result<Corpus> {
    let same_file = gold.files.contains(&source.path) && !gold.types.is_empty();
    let scheme = source.scheme.or(same_file.then_some(gold.scheme));
    Ok(Corpus::read(&[Source { scheme, ..source.clone() }])?)
}
