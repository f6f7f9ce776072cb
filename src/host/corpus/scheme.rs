//! The ways in which corpora spell labels.

use serde::{Deserialize, Serialize};

use super::Span;
use crate::crf::{Label, Role};
use crate::host::prelude::*;

/// How labels are spelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Scheme {
    /// B-LOC starts an entity and I-LOC continues it.
    #[default]
    Iob2,
    /// I-LOC throughout, and B-LOC only straight after another of the same type.
    Iob1,
    /// As IOB2, with E-LOC for the last token and S-LOC for a single one.
    Bioes,
    /// As BIOES, with L and U for E and S.
    Bilou,
    /// B_LOC, M_LOC, E_LOC, S_LOC and NOR.
    Bmes,
    /// LOC on each token, so that neighbours of one type are one entity.
    Bare,
    /// A tag for each token, such as its part of speech. Every token stands alone.
    Plain,
}

/// A label's first letter and its type, if it is spelled with a prefix.
fn split_prefix(label: &str) -> Option<(u8, &str)> {
    match label.as_bytes() {
        [letter] | [letter, b'-' | b'_', _, ..] if b"BIESLUM".contains(letter) => {
            Some((*letter, label.get(2..).unwrap_or("")))
        }
        _ => None,
    }
}

fn is_outside(label: &str) -> bool {
    matches!(label, "O" | "NOR")
}

impl Scheme {
    /// The scheme of some labels, given with how often each occurs. IOB1 passes for IOB2 here,
    /// since only the order of labels tells them apart.
    pub(crate) fn detect<'a>(labels: impl Iterator<Item = (&'a str, usize)> + Clone) -> Scheme {
        let tokens = |wanted: &dyn Fn(&str) -> bool| -> usize {
            labels.clone().filter(|(label, _)| wanted(label)).map(|(_, count)| count).sum()
        };
        let (all, outside) = (tokens(&|_| true), tokens(&is_outside));
        let with = |letters: &[u8]| {
            tokens(&|label| split_prefix(label).is_some_and(|(first, _)| letters.contains(&first)))
        };
        // B, I and the like are also parts of speech, so they must be most of the labels.
        if 2 * with(b"BIESLUM") < all - outside {
            return if 5 * outside >= all { Scheme::Bare } else { Scheme::Plain };
        }
        let underscored = tokens(&|label| label.get(1..2) == Some("_") || label == "NOR");
        match (with(b"LU") > 0, with(b"ESM") > 0) {
            (true, _) => Scheme::Bilou,
            (_, true) if underscored > 0 && with(b"I") == 0 => Scheme::Bmes,
            (_, true) => Scheme::Bioes,
            _ => Scheme::Iob2,
        }
    }

    /// The scheme of a corpus joined from one in this scheme and one in `other`.
    pub(super) fn with(self, other: Scheme) -> Result<Scheme> {
        match (self, other) {
            _ if self == other => Ok(self),
            (Scheme::Plain, _) | (_, Scheme::Plain) => Err(Error::new(
                "plain tags cannot be mixed with entity labels; name the scheme with --scheme",
            )),
            _ => Ok(Scheme::Iob2),
        }
    }

    /// Whether `cell` is the outside label, or a type with a prefix.
    pub(super) fn is_label(cell: &str) -> bool {
        is_outside(cell) || split_prefix(cell).is_some_and(|(_, name)| !name.is_empty())
    }

    /// Whether labels say where in its entity a token is.
    pub fn has_prefixes(self) -> bool {
        !matches!(self, Scheme::Bare | Scheme::Plain)
    }

    /// The token at which `span` breaks the scheme's rules, and how it is read in spite of that.
    pub(crate) fn fault(self, labels: &[Label], span: Span) -> Option<(usize, &'static str)> {
        let must_begin = self == Scheme::Iob2 || self.marks_ends();
        if must_begin && labels[span.start].role() >= Role::Inside {
            return Some((span.start, "continues no entity, so it starts one"));
        }
        (self.marks_ends() && labels[span.end - 1].stays_open())
            .then_some((span.end - 1, "has no end label after it, so it ends its entity"))
    }

    /// Whether an entity's last token has a label of its own.
    pub(crate) fn marks_ends(self) -> bool {
        matches!(self, Scheme::Bioes | Scheme::Bilou | Scheme::Bmes)
    }

    /// A label's role and type.
    pub(crate) fn parse(self, label: &str) -> Option<(Role, &str)> {
        Some(match self {
            Scheme::Plain if label != "O" => (Role::Single, label),
            _ if is_outside(label) => (Role::Outside, ""),
            Scheme::Bare => (Role::Inside, label),
            _ => match split_prefix(label)? {
                (b'B', name) => (Role::Begin, name),
                (b'I' | b'M', name) => (Role::Inside, name),
                (b'E' | b'L', name) => (Role::End, name),
                (_, name) => (Role::Single, name),
            },
        })
    }

    pub(crate) fn spell(self, label: Label, types: &[impl AsRef<str>]) -> String {
        let (letters, separator) = match (self, label.role()) {
            (Scheme::Bmes, Role::Outside) => return "NOR".into(),
            (_, Role::Outside) => return "O".into(),
            (Scheme::Bare | Scheme::Plain, _) => {
                return types[usize::from(label.kind)].as_ref().into();
            }
            (Scheme::Bilou, _) => (["B", "U", "I", "L"], "-"),
            (Scheme::Bmes, _) => (["B", "S", "M", "E"], "_"),
            _ => (["B", "S", "I", "E"], "-"),
        };
        let (letter, name) =
            (letters[label.role() as usize - 1], types[usize::from(label.kind)].as_ref());
        if name.is_empty() { letter.into() } else { format!("{letter}{separator}{name}") }
    }

    /// The labels of `len` tokens that hold `spans`, which are in order and do not overlap.
    pub(crate) fn encode(self, spans: &[Span], len: usize) -> Vec<Label> {
        let mut labels = vec![Label::OUTSIDE; len];
        for &Span { start, end, kind } in spans {
            let adjoins = start > 0 && Label::new(Role::Inside, kind).continues(labels[start - 1]);
            for (token, label) in (start..).zip(&mut labels[start..end]) {
                let role = match (self, token == start, token + 1 == end && self.marks_ends()) {
                    (Scheme::Plain, ..) | (_, true, true) => Role::Single,
                    (Scheme::Bare, ..) => Role::Inside,
                    (Scheme::Iob1, true, _) if !adjoins => Role::Inside,
                    (_, true, false) => Role::Begin,
                    (_, false, true) => Role::End,
                    (_, false, false) => Role::Inside,
                };
                *label = Label::new(role, kind);
            }
        }
        labels
    }

    /// The spelled labels of `len` tokens that hold `spans`, whose kinds number `types`.
    pub fn spell_spans(self, spans: &[Span], len: usize, types: &[impl AsRef<str>]) -> Vec<String> {
        self.encode(spans, len).into_iter().map(|label| self.spell(label, types)).collect()
    }
}
