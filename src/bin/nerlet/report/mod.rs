//! What `eval` and `cv` say of a comparison: as tables, as JSON or as a page.

mod json;
mod page;
pub mod tables;

use std::path::PathBuf;

use anyhow::Result;
use nerlet::host::eval::{Comparison, Fault, Levels, Measures, Mode};
use nerlet::host::write_file;
use serde_json::Value;

pub use self::json::{confusion as confusion_json, scores as scores_json};
use crate::grid::{self, Grid};
use crate::output::check_output;
use crate::terminal::print_json;

#[derive(clap::Args)]
#[command(next_help_heading = "Reporting")]
pub struct ReportOptions {
    /// Counts only entities whose labels obey their scheme, so that `O I-LOC` holds none.
    #[arg(long)]
    strict: bool,
    /// Adds scores by token, each group's scores by type, and the confusion matrix.
    #[arg(long, conflicts_with = "json")]
    details: bool,
    /// Prints JSON, with all details.
    #[arg(long)]
    json: bool,
    /// Also writes a page with all details and the mistakes in context.
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// What a command has to add to a report.
pub struct Extra {
    pub grid: Grid,
    pub key: &'static str,
    pub value: Value,
}

const FAULTS: [(Fault, &str); 4] = [
    (Fault::WrongType, "wrong type"),
    (Fault::WrongEdges, "wrong edges"),
    (Fault::Missed, "missed"),
    (Fault::Spurious, "spurious"),
];

struct Report<'a> {
    comparison: &'a Comparison<'a>,
    whole: Levels,
    /// None, unless there are several.
    groups: Vec<(String, Levels)>,
}

impl Report<'_> {
    /// The mean over groups of the mean over types: by span, and by token.
    fn mean_over_groups(&self) -> [Measures; 2] {
        let levels = || self.groups.iter().map(|(_, levels)| levels);
        [
            Measures::mean(levels().map(|levels| levels.spans.macro_mean())),
            Measures::mean(levels().map(|levels| levels.tokens.macro_mean())),
        ]
    }
}

impl ReportOptions {
    pub fn mode(&self) -> Mode {
        if self.strict { Mode::Strict } else { Mode::Lenient }
    }

    /// Refuses a page that could not be written, before any work is done.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        self.html.iter().try_for_each(|path| check_output(path, inputs))
    }

    pub fn show(&self, comparison: &Comparison, extra: Option<Extra>) -> Result<()> {
        let groups = Some(comparison.corpus.groups()).filter(|groups| groups.len() > 1);
        let groups = groups.into_iter().flatten();
        let groups = groups.map(|(name, members)| (name, comparison.levels_of(members))).collect();
        let report = Report { comparison, whole: comparison.levels(), groups };
        let (grid, entry) = extra.map(|extra| (extra.grid, (extra.key, extra.value))).unzip();
        let mut grids = Vec::from_iter(tables::summary(&report).into_iter().chain(grid));
        let brief = grids.len();
        grids.extend(tables::details(&report));
        if let Some(path) = &self.html {
            write_file(
                path,
                page::render(comparison, &grids[..brief], &grids[brief..]).as_bytes(),
            )?;
        }
        if self.json {
            let mut value = json::report(&report);
            entry.into_iter().for_each(|(key, more)| value[key] = more);
            return print_json(&value);
        }
        Ok(grid::print(if self.details { &grids } else { &grids[..brief] })?)
    }
}
