//! `nerlet explain`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use nerlet::host::corpus::Corpus;
use nerlet::host::eval::Measures;
use nerlet::host::explain::{Explanation, Survey, explain, survey};
use serde_json::{Value, json};

use crate::corpus_options::CorpusOptions;
use crate::models::{ModelFile, ModelOption};
use crate::terminal::{print, print_json};

/// Shows why a model finds what it finds: classes, states, filters, features and weights.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    #[command(flatten)]
    model: ModelOption,
    /// The text to explain [default: standard input].
    text: Vec<String>,
    /// In place of a text, scores each union of the model's rules, and counts their contexts.
    #[arg(long, value_name = "CORPUS", conflicts_with = "text")]
    unions: Vec<PathBuf>,
    /// Prints JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: CorpusOptions,
}

const EXAMPLES: &str = "Examples:
  nerlet explain -m it 'Vado a Prato con Carlo.'
  nerlet explain -m it-paper --unions dev.tsv";

impl Explain {
    pub fn run(self) -> Result<()> {
        let file = ModelFile::read(&self.model.model)?;
        let model = file.open()?;
        if !self.unions.is_empty() {
            let survey = survey(&model, &Corpus::read(&self.reading.sources(&self.unions))?)?;
            return if self.json {
                print_json(&survey_json(&survey))
            } else {
                Ok(print(&survey_text(&survey)?)?)
            };
        }
        let text = match self.text.is_empty() {
            true => std::io::read_to_string(std::io::stdin()).context("standard input")?,
            false => self.text.join(" "),
        };
        let sentences = explain(&model, &text)?;
        if self.json {
            return print_json(&sentences);
        }
        sentences.iter().try_for_each(|sentence| Ok(print(&sentence_text(sentence)?)?))
    }
}

fn sentence_text(Explanation { tokens, candidates, score }: &Explanation) -> Result<String> {
    let (mut text, width) =
        (String::new(), tokens.iter().map(|it| it.text.chars().count()).fold(0, usize::max));
    for (number, token) in (1..).zip(tokens) {
        let facts = Vec::from_iter(token.label.iter().chain(&token.classes).map(String::as_str));
        writeln!(
            text,
            "{}",
            format!("{number:3}  {:width$}  {}", token.text, facts.join(" ")).trim_end()
        )?;
        for term in &token.weights {
            writeln!(text, "{:+15.3}  {}", term.weight, term.feature)?;
        }
    }
    for candidate in candidates {
        let words =
            Vec::from_iter(tokens[candidate.tokens.clone()].iter().map(|it| it.text)).join(" ");
        let fate = match &candidate.rejected_by[..] {
            [] if candidate.chosen => "chosen".into(),
            [] => "lost to an overlapping match".into(),
            filters => format!("rejected by {}", filters.join(", ")),
        };
        let [left, capture, right] = &candidate.states;
        writeln!(
            text,
            "{} [{words}]: {fate}; states {left:?} left, {capture:?}, {right:?} right",
            candidate.rule
        )?;
    }
    if tokens.iter().any(|token| token.label.is_some()) {
        writeln!(text, "path score {score:.3}")?;
    }
    Ok(text + "\n")
}

fn survey_json(survey: &Survey) -> Value {
    let unions =
        survey.unions.iter().map(|(name, counts)| (name.clone(), json!(counts.measures())));
    let patterns = survey
        .patterns
        .iter()
        .map(|((rule, pattern), count)| json!({"rule": rule, "pattern": pattern, "count": count}));
    json!({"unions": Value::from_iter(unions), "patterns": Value::from_iter(patterns)})
}

fn survey_text(survey: &Survey) -> Result<String> {
    let mut text = String::from("precision  recall      F1  rules\n");
    for (name, counts) in &survey.unions {
        let Measures { precision, recall, f1 } = counts.measures();
        writeln!(text, "{precision:9.2}{recall:8.2}{f1:8.2}  {name}")?;
    }
    writeln!(text, "\n    count  rule and left context")?;
    for ((rule, pattern), count) in &survey.patterns {
        writeln!(text, "{count:9}  {rule} {pattern}")?;
    }
    Ok(text)
}
