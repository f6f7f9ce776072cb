//! Groups templates into families, and finds where each template's weights go.

use crate::host::prelude::*;
use crate::host::template::{Macro, Template};
use crate::wire::Key;

/// In the order in which a model lists its families.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    Word,
    Context,
    Pair,
}

pub(super) struct Family {
    pub kind: Kind,
    /// Offsets count from the newest token, so none is positive.
    pub macros: Vec<Macro>,
}

/// Where one template's weights go.
pub(super) enum Target {
    Bias,
    Transitions,
    /// To this row of a family, or on from it for pairs. But keys that are made only of places
    /// outside the sentence go to an edge row, to spare their lookups.
    Family {
        family: usize,
        row: usize,
        edges: Vec<(Key, usize)>,
    },
}

pub(super) struct Plan {
    pub ahead: usize,
    pub behind: usize,
    pub families: Vec<Family>,
    /// One for each template.
    pub targets: Vec<Target>,
}

/// The offset of the last token that a template reads.
fn last_offset(template: &Template) -> i32 {
    template.macros.iter().map(|m| m.offset).max().unwrap_or(0)
}

impl Plan {
    pub fn new(templates: &[Template]) -> Plan {
        let ahead = templates.iter().map(last_offset).fold(0, i32::max);
        let behind = -templates.iter().filter(|t| !t.pairs).map(last_offset).fold(0, i32::min);
        let mut families = IndexSet::default();
        let targets = templates.iter().map(|template| {
            let (kind, newest) = match template.macros[..] {
                [] => return if template.pairs { Target::Transitions } else { Target::Bias },
                _ if template.pairs => (Kind::Pair, ahead),
                [only] if only.view.reads_word() => (Kind::Word, only.offset),
                _ => (Kind::Context, last_offset(template)),
            };
            let shifted = template.macros.iter().map(|&m| Macro { offset: m.offset - newest, ..m });
            let (family, _) = families.insert_full((kind, Vec::from_iter(shifted)));
            let edges =
                if template.pairs { Vec::new() } else { edge_keys(template, ahead, behind) };
            Target::Family { family, row: (ahead - newest) as usize, edges }
        });
        Plan {
            targets: targets.collect(),
            ahead: ahead as usize,
            behind: behind as usize,
            families: families.into_iter().map(|(kind, macros)| Family { kind, macros }).collect(),
        }
    }
}

/// The keys of a template near the ends of a sentence, where it reads no token, with their rows.
fn edge_keys(template: &Template, ahead: i32, behind: i32) -> Vec<(Key, usize)> {
    let len = 4 * crate::host::template::MAX_OFFSET as usize;
    let tokens = (0..behind as usize).chain(len - ahead as usize..len);
    let keys = tokens.enumerate().filter_map(|(row, token)| {
        let mut all_outside = true;
        let key = template.key(token, len, |_, _| {
            all_outside = false;
            Key::default()
        });
        all_outside.then_some((key, row))
    });
    keys.collect()
}

impl Family {
    /// At most what this family adds to a model, besides its table.
    pub fn record_bytes(&self) -> usize {
        use crate::crf::family::{Atom, Family};
        let atoms = if self.kind == Kind::Word { 0 } else { self.macros.len() };
        size_of::<Family>() + atoms * (size_of::<Atom>() + size_of::<crate::crf::View>())
    }
}
