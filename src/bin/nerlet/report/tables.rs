//! A report as tables. Each one's title says what it counts.

use nerlet::host::eval::{Comparison, Counts, Measures, Mode, Scores};

use super::Report;
use crate::grid::Grid;

const COLUMNS: [&str; 6] = ["precision", "recall", "F1", "gold", "found", "correct"];

fn cells(measures: Measures, counts: Option<Counts>) -> impl Iterator<Item = String> {
    let measures = [measures.precision, measures.recall, measures.f1].map(|m| format!("{m:.2}"));
    let counts = counts.into_iter().flat_map(|counts| [counts.gold, counts.found, counts.correct]);
    measures.into_iter().chain(counts.map(|count| count.to_string()))
}

fn spans_title(report: &Report) -> &'static str {
    match report.comparison.mode {
        Mode::Lenient => "exact spans, lenient",
        Mode::Strict => "exact spans, strict",
    }
}

pub fn by_type(title: &str, scores: &Scores) -> Grid {
    let mut grid = Grid::new(title, COLUMNS);
    for (name, counts) in &scores.types {
        grid.row(name, cells(counts.measures(), Some(*counts)));
    }
    grid.row("micro", cells(scores.micro(), Some(scores.total())));
    grid.row("macro", cells(scores.macro_mean(), None));
    grid
}

fn by_group<'a>(
    title: &str,
    groups: impl Iterator<Item = (&'a String, &'a Scores)>,
    mean: Measures,
) -> Grid {
    let mut grid = Grid::new(&format!("{title}, by group"), COLUMNS);
    for (name, scores) in groups {
        grid.row(&format!("{name}, micro"), cells(scores.micro(), Some(scores.total())));
        grid.row(&format!("{name}, macro"), cells(scores.macro_mean(), None));
    }
    grid.row("mean over types and groups", cells(mean, None));
    grid
}

pub fn confusion(title: &str, comparison: &Comparison) -> Grid {
    let names = || comparison.types.iter().map(String::as_str).chain(["O"]);
    let mut grid = Grid::new(title, names());
    names().zip(comparison.confusion()).for_each(|(name, row)| grid.row(name, row));
    grid
}

pub(super) fn summary(report: &Report) -> Vec<Grid> {
    let (title, [mean, _]) = (spans_title(report), report.mean_over_groups());
    let groups = report.groups.iter().map(|(name, levels)| (name, &levels.spans));
    let groups = (!report.groups.is_empty()).then(|| by_group(title, groups, mean));
    [by_type(title, &report.whole.spans)].into_iter().chain(groups).collect()
}

pub(super) fn details(report: &Report) -> Vec<Grid> {
    let mut tokens = by_type("tokens", &report.whole.tokens);
    tokens.row("accuracy, with O", [format!("{:.2}", report.whole.accuracy)]);
    let mut grids = vec![tokens];
    if !report.groups.is_empty() {
        let groups = report.groups.iter().map(|(name, levels)| (name, &levels.tokens));
        grids.push(by_group("tokens", groups, report.mean_over_groups()[1]));
    }
    for (name, levels) in &report.groups {
        grids.push(by_type(&format!("{name}: {}", spans_title(report)), &levels.spans));
    }
    grids.push(confusion("tokens: gold by row, found by column", report.comparison));
    grids
}
