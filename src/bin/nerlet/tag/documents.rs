//! Tags one field of each line of JSON Lines.

use indexmap::IndexMap;
use nerlet::Tagger;
use nerlet::host::Error;
use serde_json::value::{RawValue, to_raw_value};

use super::confidence::Weigher;
use super::style::{Record, write_json_line};
use crate::blocks::{Block, Lines, Work};

/// A JSON object whose values stay exactly as they were written.
pub type Document<'a> = IndexMap<String, &'a RawValue>;

/// The object on `line`, and the text of its `field`. A null has no text.
pub fn read_document<'a>(line: &'a str, field: &str) -> Result<(Document<'a>, String), String> {
    let document: Document =
        serde_json::from_str(line).map_err(|cause| format!("this is no JSON object: {cause}"))?;
    let value = document.get(field).ok_or_else(|| format!("there is no field `{field}`"))?;
    let text: Option<String> = serde_json::from_str(value.get())
        .map_err(|cause| format!("`{field}` is not text: {cause}"))?;
    Ok((document, text.unwrap_or_default()))
}

#[derive(Clone)]
pub struct Documents<'a> {
    field: &'a str,
    labels: &'a [&'a str],
    weigher: Weigher<'a>,
    lines: Lines,
}

impl<'a> Documents<'a> {
    pub fn new(field: &'a str, labels: &'a [&'a str], weigher: Weigher<'a>) -> Self {
        Self { field, labels, weigher, lines: Lines::default() }
    }
}

impl Work for Documents<'_> {
    fn find_cut(&self, text: &[u8]) -> Option<usize> {
        memchr::memrchr(b'\n', text).map(|at| at + 1)
    }

    fn process(
        &mut self,
        tagger: &mut Tagger,
        block: Block,
        output: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let lines = self.lines.complete(&block)?;
        for (number, line) in
            (block.line..).zip(lines.lines()).filter(|(_, line)| !line.trim().is_empty())
        {
            let (mut document, text) =
                read_document(line, self.field).map_err(|cause| Error::at(number, cause))?;
            let mut records = Vec::new();
            self.weigher.weigh(tagger.tag(&text)?, |entity, confidence| {
                let found = &text.as_bytes()[entity.range()];
                records.push(Record::new(entity, confidence, self.labels, found));
            })?;
            let entities = to_raw_value(&records).map_err(Error::new)?;
            document.insert("entities".into(), &entities);
            write_json_line(&document, output);
        }
        Ok(())
    }
}
