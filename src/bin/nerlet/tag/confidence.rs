//! Gives the entities of raw text their probabilities, if they are wanted.

use std::sync::Once;

use nerlet::host::Error;
use nerlet::{Chunk, Entities, Entity, Lattice, Limits, Model, Tagger};
use serde::Serialize;

use crate::terminal::diagnose;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Confidence")]
pub struct ConfidenceOptions {
    /// Adds to each JSON record the probability of exactly that span and type.
    #[arg(long, conflicts_with = "columns")]
    pub confidence: bool,
    /// Leaves out entities whose probability is below this.
    #[arg(long, value_name = "P", conflicts_with = "columns", value_parser = probability)]
    min_confidence: Option<f32>,
    /// Entities of a longer sentence are kept, and their confidence is null.
    #[arg(long, value_name = "N", conflicts_with = "columns", default_value_t = 2048)]
    max_tokens: u32,
}

fn probability(argument: &str) -> Result<f32, &'static str> {
    argument.parse().ok().filter(|p| (0.0..=1.0).contains(p)).ok_or("it must be from 0 to 1")
}

/// What a record says of its probability.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Confidence {
    NotShown,
    Shown(Option<f32>),
}

impl Confidence {
    pub fn is_hidden(&self) -> bool {
        matches!(self, Self::NotShown)
    }
}

#[derive(Clone)]
pub struct Weigher<'a> {
    model: &'a Model<'a>,
    options: ConfidenceOptions,
    /// Where the lattice lies, once there is one.
    workspace: Vec<u8>,
}

impl<'a> Weigher<'a> {
    pub fn new(model: &'a Model<'a>, options: ConfidenceOptions) -> Self {
        Self { model, options, workspace: Vec::new() }
    }

    fn lattice(&mut self) -> Result<Option<Lattice<'_>>, Error> {
        if !self.options.confidence && self.options.min_confidence.is_none() {
            return Ok(None);
        }
        let limits = Limits { tokens: self.options.max_tokens, paths: 0 };
        if self.workspace.is_empty() {
            self.workspace = vec![0; Lattice::workspace_size(self.model, limits)?];
        }
        Ok(Some(Lattice::resume(self.model, limits, &mut self.workspace)?))
    }

    /// Gives `take` those of `entities` that are sure enough.
    pub fn weigh(
        &mut self,
        entities: Entities<Chunk>,
        mut take: impl FnMut(Entity, Confidence),
    ) -> Result<(), Error> {
        static WARNING: Once = Once::new();
        let ConfidenceOptions { confidence: is_shown, min_confidence, max_tokens } = self.options;
        let Some(mut lattice) = self.lattice()? else {
            entities.for_each(|entity| take(entity, Confidence::NotShown));
            return Ok(());
        };
        for (entity, probability) in entities.with_confidence(&mut lattice)? {
            match probability {
                Some(_) if probability < min_confidence => continue,
                Some(_) => {}
                None => WARNING.call_once(|| {
                    let cause = format!("a sentence has more than {max_tokens} tokens");
                    let effect = "its entities have no confidence; raise --max-tokens";
                    diagnose("warning", &format!("{cause}, so {effect}"));
                }),
            }
            take(
                entity,
                if is_shown { Confidence::Shown(probability) } else { Confidence::NotShown },
            );
        }
        Ok(())
    }

    /// No entity still to come starts before this byte of the stream.
    pub fn settled(&mut self, tagger: &Tagger) -> Result<u64, Error> {
        Ok(self.lattice()?.map_or(tagger.settled(), |lattice| lattice.settled(tagger)))
    }
}
