//! JSON and JSON Lines: texts with character spans, or lists of tokens and tags.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::builder::Builder;
use super::offsets::{self, Offsets};
use crate::host::prelude::*;

// What spaCy, doccano, Prodigy, Label Studio, Rasa and Hugging Face call things, in order of preference.
const TEXT: &[&str] = &["text", "data", "sentence", "content"];
const SPANS: &[&str] = &["entities", "ents", "spans", "labels", "label", "annotations"];
const TOKENS: &[&str] = &["tokens", "words"];
const TAGS: &[&str] = &["ner_tags", "ner", "tags", "labels", "label"];
const START: &[&str] = &["start", "start_offset", "start_char", "begin"];
const END: &[&str] = &["end", "end_offset", "end_char"];
const KIND: &[&str] = &["label", "type", "entity", "tag", "labels"];

/// An object that only holds the list of records.
#[derive(Deserialize)]
struct Wrapper<'a> {
    #[serde(borrow, alias = "annotations", alias = "data", alias = "examples")]
    #[serde(alias = "common_examples")]
    records: Vec<&'a RawValue>,
    text: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Rasa<'a> {
    #[serde(borrow)]
    rasa_nlu_data: Wrapper<'a>,
}

/// Whether `text` starts as JSON does, and not with a token or a slot that is a bracket.
pub(super) fn recognise(text: &str) -> bool {
    let start = String::from_iter(text.chars().filter(|c| !c.is_whitespace()).take(4));
    ["{\"", "[{\"", "[[\"", "[[[\""].iter().any(|sign| start.starts_with(sign))
        || (start.starts_with("[\"") && text.trim_end().ends_with("}]"))
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let (mut number, mut line, mut counted, mut labelled) = (0, 1, 0, false);
    for value in Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|error| Error::at(error.line(), format!("bad JSON: {error}")))?;
        for record in records(value) {
            let start = record.get().as_ptr().addr() - text.as_ptr().addr();
            line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
            number += 1;
            builder.start_document();
            let parsed = serde_json::from_str(record.get()).map_err(Error::new);
            match parsed.and_then(|record| read_record(line, number, &record, builder)) {
                Ok(has_labels) => labelled |= has_labels,
                Err(cause) => builder.refuse(line, format!("record {number}: {cause}")),
            }
        }
    }
    if number > 0 && !labelled && builder.errors.is_empty() {
        return Err(Error::new(format!("no record has any of the keys {}", SPANS.join(", "))));
    }
    Ok(())
}

/// The records in one value at the top of a file.
fn records(value: &RawValue) -> Vec<&RawValue> {
    let found = match serde_json::from_str::<Vec<&RawValue>>(value.get()) {
        // spaCy's `["text", {"entities": []}]` is one record.
        Ok(list) if list.first().is_some_and(|first| first.get().starts_with('"')) => None,
        // So is `[["in", "O"], ["Bari", "B-LOC"]]`.
        Ok(_)
            if serde_json::from_str::<Vec<[String; 2]>>(value.get())
                .is_ok_and(|it| !it.is_empty()) =>
        {
            None
        }
        Ok(list) => Some(list),
        Err(_) => match serde_json::from_str(value.get()) {
            Ok(Wrapper { records, text: None }) => Some(records),
            _ => serde_json::from_str(value.get()).ok().map(|it: Rasa| it.rasa_nlu_data.records),
        },
    };
    found.unwrap_or_else(|| vec![value])
}

/// The values that `object` has for `names`, in any letter case.
fn fields<'v>(object: &'v Value, names: &[&str]) -> impl Iterator<Item = &'v Value> {
    names.iter().filter_map(|name| {
        object.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|f| f.1)
    })
}

/// Returns whether the record has a list of labels or spans, even an empty one.
pub(super) fn read_record(
    line: usize,
    number: usize,
    record: &Value,
    builder: &mut Builder,
) -> Result<bool> {
    let list = |of, names| fields(of, names).find_map(Value::as_array);
    if let (Some(tokens), Some(tags)) = (list(record, TOKENS), list(record, TAGS))
        && let (Some(tokens), Some(tags)) = (strings(tokens), strings(tags))
    {
        let [tokens, tags] =
            [&tokens, &tags].map(|all| Vec::from_iter(all.iter().map(|s| s.trim())));
        builder.push_sentence(line, &tokens, &tags);
        return Ok(true);
    }
    if let Ok(pairs) = Vec::<[&str; 2]>::deserialize(record) {
        let [tokens, tags] = [0, 1].map(|at| Vec::from_iter(pairs.iter().map(|it| it[at].trim())));
        builder.push_sentence(line, &tokens, &tags);
        return Ok(true);
    }
    if let (Some(text), Some(annotations)) =
        (fields(&record["data"], TEXT).next(), record["annotations"].as_array())
    {
        if annotations.len() > 1 {
            builder.repair(
                line,
                format!("record {number} has several annotations; the first is read"),
            );
        }
        // Label Studio lists choices and relations among its spans.
        let results = record["annotations"][0]["result"].as_array().into_iter().flatten();
        let spans = results.map(|result| &result["value"]).filter(|it| !it["start"].is_null());
        let record = serde_json::json!({"text": text, "spans": Vec::from_iter(spans)});
        return read_record(line, number, &record, builder);
    }
    if record["answer"] == "reject" || record["answer"] == "ignore" {
        builder.repair(line, format!("record {number} was not accepted, and is dropped"));
        return Ok(true);
    }
    let (text, holder) = match record.as_array().map(Vec::as_slice) {
        Some([text, holder]) => (text.as_str(), holder),
        _ => (fields(record, TEXT).find_map(Value::as_str), record),
    };
    let text = text.ok_or(Error::new("it needs `text` and `entities`, or `tokens` and `tags`"))?;
    let lists = || fields(holder, SPANS).chain([holder]).filter_map(Value::as_array);
    let spans = lists().find(|list| !list.is_empty()).into_iter().flatten().map(span);
    let spans = spans.collect::<Option<Vec<_>>>().ok_or(Error::new(
        "a span must be [start, end, type], or have `start`, `end` and `label`",
    ))?;
    let holds_spans = |(_, value): &(&String, &Value)| span(&value[0]).is_some();
    let stray = holder.as_object().into_iter().flatten().find(holds_spans);
    if let Some((key, _)) = stray.filter(|_| lists().next().is_none()) {
        return Err(Error::new(format!("spans go under one of {}, not `{key}`", SPANS.join(", "))));
    }
    offsets::push(line, number, text, &spans, builder);
    Ok(lists().next().is_some())
}

fn strings(values: &[Value]) -> Option<Vec<String>> {
    let string = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    values.iter().map(string).collect()
}

fn span(value: &Value) -> Option<Offsets<'_>> {
    let field = |names| fields(value, names).next();
    let [start, end, kind] = match value.as_array().map(Vec::as_slice) {
        Some([start, end, kind, ..]) => [start, end, kind],
        _ => [
            field(START).unwrap_or(&value["span"][0]),
            field(END).unwrap_or(&value["span"][1]),
            field(KIND)?,
        ],
    };
    // Spreadsheets and pandas turn 7 into "7" or 7.0.
    let offset = |value: &Value| {
        let number: f64 = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
        (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
    };
    let kind = match kind.as_array().map(Vec::as_slice) {
        Some([only]) => only,
        _ => kind,
    };
    Some(Offsets {
        chars: offset(start)?..offset(end)?,
        kind: kind.as_str().map(str::trim).filter(|kind| !kind.is_empty())?,
        text: field(&["text", "name"]).and_then(Value::as_str),
    })
}
