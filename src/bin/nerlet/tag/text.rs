//! Tags raw text as it streams by.

use nerlet::host::Error;
use nerlet::{Entity, Model, Options, Tagger};

use super::confidence::Weigher;
use super::style::{Format, Style};
use crate::blocks::{Block, Work};

#[derive(Clone)]
pub struct Text<'a> {
    model: &'a Model<'a>,
    options: Options,
    style: Style<'a>,
    weigher: Weigher<'a>,
    /// The input offset at which the current run starts, once it has.
    run_start: Option<u64>,
    /// Text that is not yet written, and its offset in the run.
    held: Vec<u8>,
    held_at: u64,
}

impl<'a> Text<'a> {
    pub fn new(
        model: &'a Model<'a>,
        options: Options,
        style: Style<'a>,
        weigher: Weigher<'a>,
    ) -> Self {
        Self { model, options, style, weigher, run_start: None, held: Vec::new(), held_at: 0 }
    }
}

impl Work for Text<'_> {
    fn find_cut(&self, text: &[u8]) -> Option<usize> {
        self.model.find_cut(text, self.options.lines)
    }

    fn is_styled(&self) -> bool {
        self.style.format == Format::Pretty
    }

    fn process(
        &mut self,
        tagger: &mut Tagger,
        block: Block,
        output: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let run_start = *self.run_start.get_or_insert(block.offset);
        self.held.extend_from_slice(&block.text);
        let place = |offset: u64| (offset - self.held_at) as usize;
        let mut written = 0;
        let mut write = |mut entity: Entity, confidence| {
            let (start, end) = (place(entity.start), place(entity.end));
            (entity.start, entity.end) = (run_start + entity.start, run_start + entity.end);
            self.style.plain(&self.held[written..start], output);
            self.style.entity(entity, confidence, &self.held[start..end], output);
            written = end;
        };
        self.weigher.weigh(tagger.feed(&block.text)?, &mut write)?;
        if block.ends_run {
            self.weigher.weigh(tagger.finish()?, write)?;
        }
        let settled = place(self.weigher.settled(tagger)?);
        self.style.plain(&self.held[written..settled], output);
        self.held.drain(..settled);
        self.held_at += settled as u64;
        if block.ends_run {
            (self.run_start, self.held_at) = (None, 0);
        }
        Ok(())
    }
}
