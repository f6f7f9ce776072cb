//! Tags one field of each line of JSON Lines.

use nerlet::Tagger;
use nerlet::host::Error;
use serde_json::value::to_raw_value;

use super::confidence::Weigher;
use super::style::{Names, Record, write_json_line};
use crate::blocks::{Block, Work};
use crate::documents::Document;
use crate::lines::Lines;

#[derive(Clone)]
pub struct Documents<'a> {
    field: &'a str,
    names: &'a Names<'a>,
    weigher: Weigher<'a>,
    lines: Lines,
}

impl<'a> Documents<'a> {
    pub fn new(field: &'a str, names: &'a Names<'a>, weigher: Weigher<'a>) -> Self {
        Self { field, names, weigher, lines: Lines::default() }
    }
}

impl Work for Documents<'_> {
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
        for document in Document::read_all(&lines, block.line) {
            let mut document = document?;
            let text = document.text(self.field)?;
            let mut records = Vec::new();
            self.weigher.weigh(tagger.tag(&text)?, |entity, confidence| {
                let found = &text.as_bytes()[entity.range()];
                records.push(Record::new(entity, confidence, self.names, found));
            })?;
            let entities = to_raw_value(&records).map_err(Error::new)?;
            document.fields.insert("entities".into(), &entities);
            write_json_line(&document.fields, output);
        }
        Ok(())
    }
}
