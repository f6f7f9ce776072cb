//! Rows of a spreadsheet that hold a whole sentence.

use serde_json::{Value, json};

use crate::host::corpus::Scheme;
use crate::host::corpus::read::builder::Builder;
use crate::host::corpus::read::json;
use crate::host::prelude::*;

/// Whether `cell` holds the labels or spans of a sentence, and not one label.
pub(super) fn is_list(cell: &str) -> bool {
    let after_label = cell.split_once(',').is_some_and(|(first, _)| Scheme::is_label(first));
    after_label || cell.contains(' ') || cell.starts_with(['[', '{'])
}

/// Whether `labels` are two or more, and as many as `words`.
pub(super) fn are_parallel(words: &str, labels: &str) -> bool {
    let count = words.split_whitespace().count();
    count > 1 && split_labels(labels).count() == count && split_labels(labels).all(Scheme::is_label)
}

fn split_labels(cell: &str) -> impl Iterator<Item = &str> {
    let separator = if cell.contains(' ') { ' ' } else { ',' };
    let labels = cell.split([separator, '\t', '\n']).filter(|label| !label.is_empty());
    labels.map(|label| label.strip_suffix(',').filter(|it| Scheme::is_label(it)).unwrap_or(label))
}

/// Reads words and labels that spaces separate, or lists as JSON or Python writes them.
pub(super) fn read(line: usize, number: usize, words: &str, labels: &str, builder: &mut Builder) {
    if !labels.starts_with(['[', '{']) {
        let words = Vec::from_iter(words.split_whitespace());
        return builder.push_sentence(line, &words, &Vec::from_iter(split_labels(labels)));
    }
    let record = match parse(labels) {
        Ok(holder @ Value::Object(_)) => json!([words, holder]),
        Ok(labels) => json!({"text": words, "tokens": parse(words).ok(), "labels": labels}),
        Err(cause) => return builder.refuse(line, format!("this cell holds no list: {cause}")),
    };
    read_record(line, number, &record, builder);
}

/// Gathers rows that each give one entity of a text. Sorting may have parted those of one text.
#[derive(Default)]
pub(super) struct Entities {
    /// Each text's first line, and the start, end and type of its entities.
    texts: IndexMap<String, (usize, IndexSet<[String; 3]>)>,
    last: String,
}

impl Entities {
    /// A row with no `text` has that of the row above, as merged cells do.
    pub fn add(&mut self, line: usize, text: &str, span: [&str; 3]) {
        if !text.is_empty() {
            self.last = text.replace('\u{a0}', " ");
        }
        let (_, spans) = self.texts.entry(self.last.clone()).or_insert((line, IndexSet::default()));
        spans.extend((span != [""; 3]).then(|| span.map(String::from)));
    }

    pub fn finish(self, builder: &mut Builder) {
        for (number, (text, (line, spans))) in (1..).zip(self.texts) {
            read_record(line, number, &json!({"text": text, "spans": spans}), builder);
        }
    }
}

fn read_record(line: usize, number: usize, record: &Value, builder: &mut Builder) {
    if let Err(cause) = json::read_record(line, number, record, builder) {
        builder.refuse(line, cause);
    }
}

fn parse(cell: &str) -> serde_json::Result<Value> {
    serde_json::from_str(cell).or_else(|_| serde_json::from_str(&python_to_json(cell)))
}

/// What pandas writes for a list, a tuple or an array, which has no commas.
fn python_to_json(cell: &str) -> String {
    let (mut json, mut rest, mut quote) = (String::new(), cell.chars(), None);
    let mut after_value = false;
    while let Some(c) = rest.next() {
        let continues_number = c.is_ascii_digit() && json.ends_with(|c: char| c.is_ascii_digit());
        let starts_value = !continues_number && (c.is_ascii_digit() || "[({'\"".contains(c));
        if quote.is_none() && after_value && starts_value {
            json.push(',');
        }
        match (quote, c) {
            (Some(_), '\\') => match rest.next() {
                Some('\'') => json.push('\''),
                Some('x') => json.push_str("\\u00"),
                other => json.extend([c].into_iter().chain(other)),
            },
            (Some(open), _) if c == open => (quote, _) = (None, json.push('"')),
            (Some(_), '"') => json.push_str("\\\""),
            (None, '\'' | '"') => (quote, _) = (Some(c), json.push('"')),
            (None, '(') => json.push('['),
            (None, ')') => json.push(']'),
            _ => json.push(c),
        }
        if !c.is_whitespace() {
            after_value = c.is_ascii_digit() || "])}'\"".contains(c);
        }
    }
    json
}
