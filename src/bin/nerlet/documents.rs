//! JSON Lines, with text in named fields.

use indexmap::IndexMap;
use nerlet::Tagger;
use nerlet::host::Error;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::blocks::{Block, Work};
use crate::lines::Lines;

/// A JSON object whose values stay exactly as they were written.
pub struct Document<'a> {
    fields: IndexMap<String, &'a RawValue>,
    line: usize,
}

impl Document<'_> {
    /// The text of a field. A null has none.
    pub fn text(&self, field: &str) -> Result<String, Error> {
        let missing = || Error::at(self.line, format!("there is no field `{field}`"));
        let value = self.fields.get(field).ok_or_else(missing)?;
        let text: Option<String> = serde_json::from_str(value.get())
            .map_err(|cause| Error::at(self.line, format!("`{field}` is not text: {cause}")))?;
        Ok(text.unwrap_or_default())
    }
}

/// A field that is added or replaced, and its value.
pub struct Change(String, Box<RawValue>);

impl Change {
    pub fn new(field: &str, value: &impl Serialize) -> Result<Self, Error> {
        Ok(Self(field.into(), serde_json::value::to_raw_value(value).map_err(Error::new)?))
    }
}

/// Writes each line again, with the changes that a function asks for.
#[derive(Clone)]
pub struct Documents<F> {
    edit: F,
    lines: Lines,
}

impl<F: FnMut(&mut Tagger, &Document) -> Result<Vec<Change>, Error>> Documents<F> {
    pub fn new(edit: F) -> Self {
        Self { edit, lines: Lines::default() }
    }
}

impl<F> Work for Documents<F>
where
    F: FnMut(&mut Tagger, &Document) -> Result<Vec<Change>, Error> + Clone + Send,
{
    fn find_cut(&self, text: &[u8]) -> Option<usize> {
        Lines::find_cut(text)
    }

    fn process(
        &mut self,
        tagger: &mut Tagger,
        block: Block,
        output: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let lines = self.lines.complete(&block)?;
        // Files that were joined may each have brought a byte-order mark.
        let lines = lines.lines().map(|text| text.trim_start_matches('\u{feff}').trim());
        for (line, text) in (block.line..).zip(lines).filter(|(_, text)| !text.is_empty()) {
            let fields = serde_json::from_str(text).map_err(|cause| {
                Error::at(line, format!("each line must be one JSON object: {cause}"))
            })?;
            let document = Document { fields, line };
            let changes = (self.edit)(tagger, &document)?;
            let mut fields = document.fields;
            fields.extend(changes.iter().map(|Change(field, value)| (field.clone(), &**value)));
            write_json_line(&fields, output);
        }
        Ok(())
    }
}

pub fn write_json_line(value: &impl Serialize, output: &mut Vec<u8>) {
    serde_json::to_writer(&mut *output, value).expect("these types are always JSON");
    output.push(b'\n');
}
