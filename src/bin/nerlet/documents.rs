//! JSON Lines, with text in a named field.

use indexmap::IndexMap;
use nerlet::host::Error;
use serde_json::value::RawValue;

/// A JSON object whose values stay exactly as they were written.
pub struct Document<'a> {
    pub fields: IndexMap<String, &'a RawValue>,
    line: usize,
}

impl<'a> Document<'a> {
    /// The object on each of `lines` that is not blank. The first line has the number `first`.
    pub fn read_all(lines: &'a str, first: usize) -> impl Iterator<Item = Result<Self, Error>> {
        (first..).zip(lines.lines()).filter(|(_, text)| !text.trim().is_empty()).map(
            |(line, text)| match serde_json::from_str(text) {
                Ok(fields) => Ok(Self { fields, line }),
                Err(cause) => Err(Error::at(line, format!("this is no JSON object: {cause}"))),
            },
        )
    }

    /// The text of a field. A null has none.
    pub fn text(&self, field: &str) -> Result<String, Error> {
        let missing = || Error::at(self.line, format!("there is no field `{field}`"));
        let value = self.fields.get(field).ok_or_else(missing)?;
        let text: Option<String> = serde_json::from_str(value.get())
            .map_err(|cause| Error::at(self.line, format!("`{field}` is not text: {cause}")))?;
        Ok(text.unwrap_or_default())
    }
}
