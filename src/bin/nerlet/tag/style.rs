//! The ways in which tagged text is shown.

use std::borrow::Cow;

use anstyle::AnsiColor;
use nerlet::Entity;
use serde::Serialize;

use super::confidence::Confidence;
use crate::documents::write_json_line;
use crate::terminal::harmless;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The text, with its entities highlighted.
    Pretty,
    /// One JSON object for each entity.
    Jsonl,
    /// The text, with tags such as <LOC>Bari</LOC>.
    Inline,
    /// A web page.
    Html,
}

impl Format {
    /// What comes before all text, and after it.
    pub fn frame(self) -> (&'static str, &'static str) {
        match self {
            Format::Html => (include_str!("page.html").trim_end(), "</main>\n"),
            _ => ("", ""),
        }
    }
}

/// What a model calls its types and its rules.
pub struct Names<'a> {
    labels: Vec<&'a str>,
    rules: Vec<&'a str>,
}

impl<'a> Names<'a> {
    pub fn of(model: &nerlet::Model<'a>) -> Self {
        let rules = (0..=u8::MAX).map_while(|rule| model.rule(rule)).collect();
        Self { labels: nerlet::host::eval::type_names(model), rules }
    }
}

/// An entity as JSON.
#[derive(Serialize)]
pub struct Record<'a> {
    start: u64,
    end: u64,
    label: &'a str,
    text: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Confidence::is_hidden")]
    confidence: Confidence,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    forced: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
}

impl<'a> Record<'a> {
    pub fn new(entity: Entity, confidence: Confidence, names: &Names<'a>, text: &'a [u8]) -> Self {
        let Entity { start, end, label, forced, rule, .. } = entity;
        Self {
            start,
            end,
            label: names.labels[usize::from(label)],
            rule: rule.and_then(|rule| names.rules.get(usize::from(rule)).copied()),
            text: String::from_utf8_lossy(text),
            confidence,
            forced,
            file: None,
        }
    }
}

const COLOURS: [AnsiColor; 6] = [
    AnsiColor::Green,
    AnsiColor::Blue,
    AnsiColor::Magenta,
    AnsiColor::Yellow,
    AnsiColor::Cyan,
    AnsiColor::Red,
];

#[derive(Clone)]
pub struct Style<'a> {
    pub format: Format,
    names: &'a Names<'a>,
    /// For each label, what goes before and after its entities.
    marks: Vec<(String, String)>,
    /// Named in each record, when there are several.
    file: Option<String>,
}

impl<'a> Style<'a> {
    pub fn new(format: Format, names: &'a Names<'a>, file: Option<String>) -> Self {
        let coloured =
            anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        let marks = names.labels.iter().enumerate().map(|(number, label)| {
            let (label, colour) = (harmless(label), number % COLOURS.len());
            let (name, tag) =
                (COLOURS[colour].on_default().bold(), COLOURS[colour].on_default().invert());
            match format {
                Format::Pretty if coloured => {
                    (name.to_string(), format!("{name:#} {tag}{label}{tag:#}"))
                }
                Format::Pretty => ("[".into(), format!("]({label})")),
                Format::Inline | Format::Jsonl => (format!("<{label}>"), format!("</{label}>")),
                Format::Html => (
                    format!("<mark class=c{colour}>"),
                    format!("<small>{}</small></mark>", html_escape::encode_text(&label)),
                ),
            }
        });
        Self { format, names, marks: marks.collect(), file }
    }

    /// Writes text that is no entity.
    pub fn plain(&self, text: &[u8], output: &mut Vec<u8>) {
        match self.format {
            Format::Jsonl => {}
            Format::Inline => output.extend_from_slice(text),
            Format::Pretty => output.extend(harmless(&String::from_utf8_lossy(text)).bytes()),
            Format::Html => output.extend(
                html_escape::encode_text(&harmless(&String::from_utf8_lossy(text))).bytes(),
            ),
        }
    }

    pub fn entity(
        &self,
        entity: Entity,
        confidence: Confidence,
        text: &[u8],
        output: &mut Vec<u8>,
    ) {
        if self.format == Format::Jsonl {
            let record = Record {
                file: self.file.as_deref(),
                ..Record::new(entity, confidence, self.names, text)
            };
            return write_json_line(&record, output);
        }
        let (before, after) = &self.marks[usize::from(entity.label)];
        output.extend_from_slice(before.as_bytes());
        self.plain(text, output);
        output.extend_from_slice(after.as_bytes());
    }
}
