//! `nerlet corpus agree`.

use std::path::PathBuf;

use anyhow::Result;
use nerlet::host::eval::{Agreement, Comparison, Mode};
use serde_json::json;

use crate::corpus_options::CorpusOptions;
use crate::grid::{self, Grid};
use crate::report::{confusion_json, scores_json, tables};
use crate::terminal::print_json;

/// Measures how far two labellings of the same sentences agree, with Cohen's kappa.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nerlet corpus agree first.conll second.conll")]
pub struct Agree {
    /// One labelling.
    first: PathBuf,
    /// The other, which has the same tokens.
    second: PathBuf,
    /// Prints JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: CorpusOptions,
}

impl Agree {
    pub fn run(self) -> Result<()> {
        let (first, second) =
            (self.reading.read(&[self.first])?, self.reading.read(&[self.second])?);
        let comparison = Comparison::with_labels(&first, &second, Mode::Lenient)?;
        let (confusion, spans) = (comparison.confusion(), comparison.levels().spans);
        let (all, within) = (Agreement::of(&confusion), Agreement::within_entities(&confusion));
        if self.json {
            let mut value = json!(all);
            value["within_entities"] = json!(within);
            value["spans"] = scores_json(&spans);
            value["confusion"] = confusion_json(&comparison);
            return print_json(&value);
        }
        let mut kappas = Grid::new("types of tokens", ["tokens", "agreement", "Cohen's kappa"]);
        for (name, Agreement { tokens, observed, kappa }) in
            [("all", all), ("in an entity for either", within)]
        {
            let kappa = kappa.map_or("undefined".into(), |kappa| format!("{kappa:.3}"));
            kappas.row(name, [tokens.to_string(), format!("{observed:.2}"), kappa]);
        }
        Ok(grid::print(&[
            kappas,
            tables::by_type("exact spans, with the first as gold", &spans),
            tables::confusion("tokens: first by row, second by column", &comparison),
        ])?)
    }
}
