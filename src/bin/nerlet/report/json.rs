//! A report as JSON. Scores are in percent, and of exact spans unless they are under `tokens`.

use nerlet::host::eval::{Comparison, Counts, Levels, Measures, Scores};
use serde_json::{Value, json};

use super::{FAULTS, Report};

pub fn scores(scores: &Scores) -> Value {
    let entry = |counts: &Counts| {
        let (Measures { precision, recall, f1 }, Counts { gold, found, correct }) =
            (counts.measures(), counts);
        json!({
            "precision": precision, "recall": recall, "f1": f1,
            "gold": gold, "found": found, "correct": correct,
        })
    };
    let types = Value::from_iter(scores.types.iter().map(|(name, counts)| (name, entry(counts))));
    json!({"micro": entry(&scores.total()), "macro": scores.macro_mean(), "types": types})
}

fn levels(levels: &Levels) -> Value {
    let mut value = scores(&levels.spans);
    value["tokens"] = scores(&levels.tokens);
    value["tokens"]["accuracy"] = levels.accuracy.into();
    value
}

pub fn confusion(comparison: &Comparison) -> Value {
    let labels = Vec::from_iter(comparison.types.iter().map(String::as_str).chain(["O"]));
    json!({"labels": labels, "tokens": comparison.confusion()})
}

pub(super) fn report(report: &Report) -> Value {
    let mut value = levels(&report.whole);
    value["mode"] = json!(report.comparison.mode);
    if !report.groups.is_empty() {
        value["groups"] = report.groups.iter().map(|(name, group)| (name, levels(group))).collect();
        let [spans, tokens] = report.mean_over_groups();
        value["mean_over_groups"] = json!({"spans": spans, "tokens": tokens});
    }
    value["confusion"] = confusion(report.comparison);
    let mistakes = report.comparison.mistakes();
    value["mistakes"] = Value::from_iter(FAULTS.map(|(fault, name)| {
        (name.replace(' ', "_"), mistakes.iter().filter(|mistake| mistake.fault == fault).count())
    }));
    value
}
