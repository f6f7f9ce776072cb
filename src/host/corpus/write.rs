//! Writing a corpus in any of the formats that can be read.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::{Value, json};

use super::{Corpus, Scheme, Sentence};
use crate::host::prelude::*;

/// A format to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Target {
    /// A token a line, with tabs and no comments, as CRF++ reads it.
    Columns,
    /// The same, with -DOCSTART- before each document.
    Conll,
    /// Universal NER's five columns.
    Iob2,
    /// CoNLL-U, with entities in the last column or plain tags in the fourth.
    Conllu,
    /// A token a row, under a header.
    Csv,
    /// The same, with tabs.
    Tsv,
    /// A sentence a line, as `<LOC>Bari</LOC>`.
    Inline,
    /// A sentence a line, as `[Bari](LOC)`.
    Utterances,
    /// An array of texts with character spans, as spaCy takes them.
    Json,
    /// A text with character spans on each line, as doccano takes them.
    Jsonl,
    /// Tokens and tags on each line, as Hugging Face takes them.
    Tokens,
    /// Two files: seq.in and seq.out.
    Parallel,
}

impl Target {
    /// Whether it holds a token's other columns, besides its word.
    pub fn has_columns(self) -> bool {
        matches!(self, Target::Columns | Target::Conll | Target::Csv | Target::Tsv)
    }
}

/// One sentence, with what the formats need of it.
struct Item<'c> {
    sentence: &'c Sentence,
    types: &'c [String],
    labels: Vec<String>,
    starts_document: bool,
    /// Its labels are tags that are not entities.
    plain: bool,
}

impl Corpus {
    /// The text of the corpus in another format, with labels spelled in `scheme`. There are two
    /// texts for [`Target::Parallel`], and otherwise one.
    ///
    /// # Errors
    ///
    /// If the format or the scheme cannot hold some token, type or entity as it is.
    pub fn write(&self, target: Target, scheme: Scheme) -> Result<Vec<String>> {
        let mut texts = vec![String::new(); if target == Target::Parallel { 2 } else { 1 }];
        let mut document = None;
        for (number, sentence) in (1..).zip(&self.sentences) {
            let starts_document = document.replace(sentence.document) != Some(sentence.document);
            let written = self.spell(sentence, scheme).and_then(|labels| {
                let (types, plain) = (&self.types[..], scheme == Scheme::Plain);
                Item { sentence, types, labels, starts_document, plain }.write(target, number)
            });
            let parts = written.map_err(|cause| self.problem(sentence, cause))?;
            texts.iter_mut().zip(parts).for_each(|(text, part)| *text += &part);
        }
        let text = &mut texts[0];
        match target {
            Target::Json => *text = format!("[\n{}\n]\n", text.trim_end_matches([',', '\n'])),
            Target::Csv | Target::Tsv => {
                let others = (1..self.columns()).map(|column| format!("column{column}"));
                let names = ["document", "sentence", "word"].map(String::from).into_iter();
                let names = Vec::from_iter(names.chain(others).chain(["label".into()]));
                text.insert_str(
                    0,
                    &(names.join(if target == Target::Csv { "," } else { "\t" }) + "\n"),
                );
            }
            _ => {}
        }
        Ok(texts)
    }

    fn spell(&self, sentence: &Sentence, scheme: Scheme) -> Result<Vec<String>> {
        let spans = sentence.spans();
        let labels = scheme.encode(&spans, sentence.len());
        if super::spans_of(&labels) != spans {
            return Err(Error::new("this scheme cannot show where these entities start and end"));
        }
        if sentence.columns() != self.sentences[0].columns() {
            return Err(Error::new(
                "this has other columns than the first sentence; give --words-only",
            ));
        }
        Ok(labels.into_iter().map(|label| scheme.spell(label, &self.types)).collect())
    }
}

impl Item<'_> {
    fn write(&self, target: Target, number: usize) -> Result<Vec<String>> {
        let words = || Vec::from_iter(self.sentence.words());
        Ok(vec![match target {
            Target::Columns | Target::Conll => self.columns(target == Target::Conll)?,
            Target::Iob2 | Target::Conllu => self.numbered(target == Target::Conllu, number)?,
            Target::Csv => self.sheet(b',', number)?,
            Target::Tsv => self.sheet(b'\t', number)?,
            Target::Inline => self.marked(html_escape::encode_text, |text, kind| {
                let fits =
                    kind.starts_with(char::is_alphabetic) && !kind.contains([' ', '<', '>', '@']);
                fits.then(|| format!("<{kind}>{text}</{kind}>"))
            })?,
            Target::Utterances => self.marked(escape_brackets, |text, kind| {
                (!kind.is_empty() && !kind.contains(['(', ')', '[']))
                    .then(|| format!("[{text}]({kind})"))
            })?,
            Target::Json => {
                let (text, spans) = self.offsets();
                format!("{},\n", json!([text, {"entities": spans}]))
            }
            Target::Jsonl => {
                let (text, spans) = self.offsets();
                format!("{}\n", json!({"text": text, "label": spans}))
            }
            Target::Tokens => format!("{}\n", json!({"tokens": words(), "ner_tags": self.labels})),
            Target::Parallel => {
                let labels = Vec::from_iter(self.labels.iter().map(String::as_str));
                return Ok(vec![join(&words(), ' ')?, join(&labels, ' ')?]);
            }
        }])
    }

    /// Each token's columns, and then its label.
    fn rows(&self) -> Vec<Vec<&str>> {
        let cells = Vec::from_iter(self.sentence.cells());
        let rows = cells.chunks(self.sentence.columns()).zip(&self.labels);
        rows.map(|(cells, label)| [cells, &[label]].concat()).collect()
    }

    fn columns(&self, mark_documents: bool) -> Result<String> {
        let mut text = String::new();
        if mark_documents && self.starts_document {
            text = format!("-DOCSTART-{}\tO\n\n", "\t-X-".repeat(self.sentence.columns() - 1));
        }
        for row in self.rows() {
            text += &join(&row, '\t')?;
        }
        Ok(text + "\n")
    }

    fn numbered(&self, conllu: bool, number: usize) -> Result<String> {
        let (spaced, tokens) = self.sentence.text();
        let document = if self.starts_document { "# newdoc\n" } else { "" };
        let mut text = format!("{document}# sent_id = {number}\n# text = {spaced}\n");
        for (at, (word, label)) in self.sentence.words().zip(&self.labels).enumerate() {
            let index = (at + 1).to_string();
            let attached = tokens.get(at + 1).is_some_and(|next| next.start == tokens[at].end);
            let misc = [
                (!self.plain).then(|| format!("NER={label}")),
                attached.then(|| "SpaceAfter=No".into()),
            ];
            let misc = Vec::from_iter(misc.into_iter().flatten()).join("|");
            let misc = if misc.is_empty() { "_" } else { &misc };
            let tag = if self.plain { label } else { "_" };
            text += &match conllu {
                true => join(&[&index, word, "_", tag, "_", "_", "_", "_", "_", misc], '\t')?,
                false => join(&[&index, word, label, "-", "-"], '\t')?,
            };
        }
        Ok(text + "\n")
    }

    fn sheet(&self, separator: u8, number: usize) -> Result<String> {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        let [document, sentence] = [self.sentence.document + 1, number].map(|n| n.to_string());
        for row in self.rows() {
            writer.write_record([&*document, &sentence].iter().chain(&row)).map_err(Error::new)?;
        }
        String::from_utf8(writer.into_inner().map_err(Error::new)?).map_err(Error::new)
    }

    /// The text, and the bytes and type of each entity in it.
    fn entities(&self) -> (String, Vec<(Range<usize>, &str)>) {
        let (text, tokens) = self.sentence.text();
        let entities = self.sentence.spans().into_iter().map(|span| {
            (
                tokens[span.start].start..tokens[span.end - 1].end,
                &*self.types[usize::from(span.kind)],
            )
        });
        (text, entities.filter(|(bytes, _)| !bytes.is_empty()).collect())
    }

    fn marked(
        &self,
        escape: fn(&str) -> Cow<str>,
        mark: fn(&str, &str) -> Option<String>,
    ) -> Result<String> {
        let ((text, entities), mut line, mut done) = (self.entities(), String::new(), 0);
        for (bytes, kind) in entities {
            line += &escape(&text[std::mem::replace(&mut done, bytes.end)..bytes.start]);
            line += &mark(&escape(&text[bytes]), kind).ok_or_else(|| {
                Error::new(format!("this format cannot hold the type `{kind}`; give --rename"))
            })?;
        }
        Ok((line + &escape(&text[done..])).replace('\n', " ") + "\n")
    }

    fn offsets(&self) -> (String, Vec<Value>) {
        let ((text, entities), mut done, mut chars) = (self.entities(), 0, 0);
        let mut count_to = |end: usize| {
            chars += text[std::mem::replace(&mut done, end)..end].chars().count();
            chars
        };
        let spans =
            entities.iter().map(|(at, kind)| json!([count_to(at.start), count_to(at.end), kind]));
        let spans = spans.collect();
        (text, spans)
    }
}

fn escape_brackets(text: &str) -> Cow<'_, str> {
    let escaped = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    if escaped.starts_with('#') { format!("\\{escaped}") } else { escaped }.into()
}

/// One line of `cells`, none of which may hide a separator.
fn join(cells: &[&str], separator: char) -> Result<String> {
    let breaks = |cell: &&&str| match separator {
        ' ' => cell.is_empty() || cell.contains(char::is_whitespace),
        _ => cell.contains([separator, '\n', '\r']),
    };
    match cells.iter().find(breaks) {
        Some(cell) => Err(Error::new(format!("this format cannot hold {cell:?} as one token"))),
        None => Ok(cells.join(&separator.to_string()) + "\n"),
    }
}
