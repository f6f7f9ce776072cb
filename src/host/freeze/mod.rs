//! From weights to the bytes of a model: quantise, choose what fits, and lay it out.

mod crf;
mod plan;
mod quantise;
mod select;
pub(crate) mod table;
pub(crate) mod text;

use zerocopy::IntoBytes;

use self::quantise::Quantised;
use super::Notes;
use super::labels::LabelSet;
use super::prelude::*;
use super::template::Template;
use crate::model::Names;
use crate::model::file::{Header, MAGIC, Section, checksum};
use crate::wire::Key;
use crate::{FORMAT_VERSION, Model};

/// One trained weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weight {
    pub template: u16,
    /// The label or, for a `B` template, `previous * labels + label`.
    pub cell: u16,
    pub key: Key,
    pub value: f32,
    /// What the model would lose without it, in any unit.
    pub gain: f32,
    /// The trainer's number for it.
    pub parameter: u32,
}

/// What a model's layout favours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Tables that are quicker to read, where they are not much larger.
    Speed,
    /// The fewest bytes, in the model and in the workspace.
    Size,
    /// The scores of the unfrozen weights, as nearly as can be.
    Fidelity,
}

/// All of a model but its weights.
#[derive(Clone)]
pub(crate) struct Blueprint {
    pub text: text::TextSettings,
    pub labels: LabelSet,
    pub templates: Vec<Template>,
    pub notes: Notes,
    pub goal: Goal,
    pub wide_scores: bool,
    /// Those that no weight changes, such as lexicons.
    pub sections: Vec<(u16, Vec<u8>)>,
}

/// The largest model: offsets in it are 32 bits.
pub(crate) const MAX_MODEL_BYTES: usize = 1 << 31;

impl Blueprint {
    /// The size of the model with no weights for any feature.
    pub fn least_bytes(&self) -> Result<usize> {
        Ok(self.write(&Quantised::new(self, Vec::new()))?.len())
    }

    /// The parameters of those `weights` that are worth most in a model of about `budget` bytes.
    pub fn survivors(&self, weights: Vec<Weight>, budget: usize) -> Result<Vec<u32>> {
        let mut quantised = Quantised::new(self, weights);
        select::fit(self, &mut quantised, budget.saturating_sub(self.least_bytes()?));
        Ok(quantised.parameters())
    }

    /// The model with those of `weights` that are worth most in at most `budget` bytes, which
    /// must be no less than [`Blueprint::least_bytes`].
    pub fn freeze(&self, weights: Vec<Weight>, budget: usize) -> Result<Vec<u8>> {
        let mut quantised = Quantised::new(self, weights);
        let mut room = budget.saturating_sub(self.least_bytes()?);
        loop {
            select::fit(self, &mut quantised, room);
            let model = self.write(&quantised)?;
            if model.len() <= budget {
                Model::open(&model)
                    .map_err(|error| Error::new(format!("freezing failed: {error}")))?;
                return Ok(model);
            }
            if room == 0 {
                return Err(Error::new(format!("the model needs at least {} bytes", model.len())));
            }
            // A table can come out a little larger than was reckoned.
            room = room.saturating_sub(model.len() - budget);
        }
    }

    fn write(&self, quantised: &Quantised) -> Result<Vec<u8>> {
        let joined = |names: &mut dyn Iterator<Item = String>| {
            String::from_iter(names.map(|name| name + "\0"))
        };
        let labels = joined(&mut self.labels.types.iter().cloned());
        let token_labels = joined(&mut self.labels.names());
        let names = Names { labels: labels.as_bytes(), token_labels: token_labels.as_bytes() };
        let mut sections = vec![
            (Section::NAMES, postcard::to_stdvec(&names).map_err(Error::new)?),
            (Section::TEXT, self.text.to_section()),
            (Section::CRF, crf::write(self, quantised)?),
            (Notes::SECTION, postcard::to_stdvec(&self.notes).map_err(Error::new)?),
        ];
        sections.extend_from_slice(&self.sections);
        sections.sort_by_key(|&(kind, _)| kind);
        Ok(assemble(&sections))
    }
}

/// A model file with these sections, which are in order of kind.
pub(crate) fn assemble(sections: &[(u16, Vec<u8>)]) -> Vec<u8> {
    let directory =
        Vec::from_iter(sections.iter().map(|(kind, bytes)| Section {
            kind: (*kind).into(),
            len: (bytes.len() as u32).into(),
        }));
    let contents: usize = sections.iter().map(|(_, bytes)| bytes.len()).sum();
    let len = size_of::<Header>() + directory.as_bytes().len() + contents + size_of::<u32>();
    let header = Header {
        magic: MAGIC,
        version: FORMAT_VERSION.into(),
        section_count: (sections.len() as u16).into(),
        len: (len as u32).into(),
    };
    let mut file = [header.as_bytes(), directory.as_bytes()].concat();
    sections.iter().for_each(|(_, bytes)| file.extend(bytes));
    file.extend(checksum(&file));
    file
}
