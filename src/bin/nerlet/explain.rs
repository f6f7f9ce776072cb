//! `nerlet explain`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use nerlet::host::TextReader;
use nerlet::host::corpus::Corpus;
use nerlet::host::eval::Measures;
use nerlet::host::explain::{Explanation, Survey, Templates, explain, survey};
use serde_json::{Value, json};

use crate::corpus_options::CorpusOptions;
use crate::models::ModelFile;
use crate::terminal::{diagnose, print, print_data, print_json};

/// Shows why a model finds what it finds: classes, states, filters, features and weights.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// A model file, or the name of a bundled model.
    #[arg(short, long, value_name = "MODEL", required_unless_present = "template")]
    model: Option<PathBuf>,
    /// In place of a model, shows the features that these templates give each word. If they read
    /// more columns, each line of the text is a token.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "unions", "json"])]
    template: Option<PathBuf>,
    /// Prints each match of a rule as a line of JSON, even those that lose to an overlapping one.
    #[arg(long, conflicts_with_all = ["template", "unions", "json"])]
    all_matches: bool,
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
  nerlet explain -m it --all-matches 'Villa San Giovanni'
  nerlet explain --template features.txt a Roma
  nerlet explain -m it-paper --unions dev.tsv";

impl Explain {
    pub fn run(self) -> Result<()> {
        if let Some(path) = &self.template {
            return show_features(&Templates::read(path, self.reading.encoding())?, &self.text()?);
        }
        let file = ModelFile::read(self.model.as_ref().context("name a model with -m")?)?;
        let model = file.open()?;
        if !self.unions.is_empty() {
            let survey = survey(&model, &Corpus::read(&self.reading.sources(&self.unions))?)?;
            return if self.json {
                print_json(&survey_json(&survey))
            } else {
                Ok(print(&survey_text(&survey)?)?)
            };
        }
        let text = self.text()?;
        let sentences = explain(&model, &text)?;
        if self.all_matches {
            return sentences.iter().try_for_each(|sentence| show_matches(sentence, &text));
        }
        if self.json {
            return print_json(&sentences);
        }
        sentences.iter().try_for_each(|sentence| Ok(print(&sentence_text(sentence)?)?))
    }

    fn text(&self) -> Result<String> {
        if !self.text.is_empty() {
            return Ok(self.text.join(" "));
        }
        let reader = TextReader::new(std::io::stdin(), self.reading.encoding());
        Ok(reader.read_all().map_err(|error| error.in_file("standard input".as_ref()))?)
    }
}

fn show_features(templates: &Templates, text: &str) -> Result<()> {
    templates.notes().for_each(|note| diagnose("note", &note));
    let (needed, lines) = (templates.columns(), Vec::from_iter(text.lines()));
    for sentence in lines.split(|line| line.trim().is_empty()) {
        let cells = sentence.iter().map(|line| line.split_whitespace());
        let rows: Vec<Vec<&str>> = match needed {
            1 => cells.flatten().map(|word| vec![word]).collect(),
            _ => cells.map(Vec::from_iter).collect(),
        };
        for (at, row) in rows.iter().enumerate() {
            ensure!(row.len() >= needed, "each line needs {needed} columns, unlike `{}`", row[0]);
            let end = if at + 1 == rows.len() { "\n\n" } else { "\n" };
            print(&format!("{}\t{}{end}", row[0], templates.features(&rows, at).join("\t")))?;
        }
    }
    Ok(())
}

fn show_matches(Explanation { tokens, candidates, .. }: &Explanation, text: &str) -> Result<()> {
    for found in candidates.iter().filter(|it| it.rejected_by.is_empty()) {
        let (first, last) = (&tokens[found.tokens.start], &tokens[found.tokens.end - 1]);
        let (start, end) = (first.start, last.start + last.text.len());
        let record = json!({
            "start": start, "end": end, "label": found.label, "text": text[start..end],
            "rule": found.rule, "chosen": found.chosen,
        });
        print_data(format!("{record}\n").as_bytes())?;
    }
    Ok(())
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
