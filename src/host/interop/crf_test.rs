//! Labels sentences with their probabilities, laid out as `crf_test` does.

use std::fmt::Write;
use std::ops::Range;

use crate::crf::{Label, Role};
use crate::host::corpus::{Scheme, Span, spans_of};
use crate::host::eval::type_names;
use crate::host::prelude::*;
use crate::host::rules::trace::{self, Trace};
use crate::host::{Action, Notes};
use crate::{Lattice, LatticeError, Limits, Model, Tagger};

/// Paths that differ only inside one of the caller's tokens look alike, and only the first is
/// shown. This many are looked at for each that is wanted.
const PATHS_TRIED: u16 = 16;

/// What to show beyond the best labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "With --columns"))]
pub struct Detail {
    /// 1 adds the probability of each path and of its labels, and 2 that of every other label.
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "LEVEL", requires = "columns"))]
    #[cfg_attr(feature = "cli", arg(value_parser = clap::value_parser!(u8).range(0..=2)))]
    pub verbose: Option<u8>,
    /// Shows the N best paths of each sentence.
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "N", requires = "columns"))]
    pub nbest: Option<u16>,
    /// The last column limits the label: A pins it, A|B allows either, !A|B neither, and * any.
    #[cfg_attr(feature = "cli", arg(long, requires = "columns"))]
    pub pins: bool,
}

/// Writes sentences in the layout of `crf_test`.
#[derive(Clone)]
pub struct CrfTest<'m> {
    model: &'m Model<'m>,
    detail: Detail,
    scheme: Scheme,
    names: Vec<&'m str>,
    workspace: Vec<u8>,
}

/// A sentence in a lattice.
struct Sentence<'s> {
    rows: &'s [&'s [&'s str]],
    /// The lattice's tokens that each row was split into.
    pieces: Vec<Range<usize>>,
    lattice: Lattice<'s>,
    /// For each of its tokens, the label that a rule gives it whatever the path.
    ruled: Vec<Option<Label>>,
}

impl<'m> CrfTest<'m> {
    /// A writer for `model`.
    pub fn new(model: &'m Model<'m>, detail: Detail) -> Self {
        let names = (0..model.token_label_count() as u16).filter_map(|n| model.token_label(n));
        let scheme = Notes::of(model).scheme;
        Self { model, detail, scheme, names: names.collect(), workspace: Vec::new() }
    }

    /// The output for a sentence that starts on `line`. The model sees the cells of `rows` from
    /// `word` on.
    ///
    /// # Errors
    ///
    /// If the model reads more columns, a pin is no label, or the pins leave no path.
    pub fn label(
        &mut self,
        tagger: &mut Tagger,
        rows: &[&[&str]],
        word: usize,
        line: usize,
    ) -> Result<String> {
        let inputs =
            word..rows.first().map_or(word, |row| row.len() - usize::from(self.detail.pins));
        if inputs.len() < self.model.columns() {
            let pins = if self.detail.pins { ", and the pins take one more" } else { "" };
            let needed = crate::TagError::Columns { needed: self.model.columns() };
            return Err(Error::at(line, format!("{needed}{pins}")));
        }
        let cells = Vec::from_iter(rows.iter().flat_map(|row| &row[inputs.clone()]));
        let wanted = self.detail.nbest.unwrap_or(0).max(1);
        let tried = if self.model.text.keep_tokens() { 1 } else { PATHS_TRIED };
        let mut limits = Limits { tokens: rows.len() as u32, paths: wanted.saturating_mul(tried) };
        let (at_line, mut workspace) =
            (|cause| Error::at(line, cause), std::mem::take(&mut self.workspace));
        let output = loop {
            let size = Lattice::workspace_size(self.model, limits).map_err(at_line)?;
            workspace.resize(size.max(workspace.len()), 0);
            let mut lattice = Lattice::new(self.model, limits, &mut workspace).map_err(at_line)?;
            match tagger.tag_tokens(&cells, inputs.len())?.next_sentence(&mut lattice) {
                Err(LatticeError::TooLong { tokens }) => limits.tokens = tokens as u32,
                read => {
                    read.map_err(at_line)?;
                    let mut sentence = Sentence::new(rows, lattice);
                    self.apply_rules(&mut sentence, word);
                    if self.detail.pins {
                        self.pin(&mut sentence, line)?;
                    }
                    break self.write(&mut sentence, wanted, limits.paths).map_err(at_line)?;
                }
            }
        };
        self.workspace = workspace;
        Ok(output)
    }

    /// Finds the hits of entity rules and vetoes, but for those on a row that the caller has pinned.
    fn apply_rules(&self, sentence: &mut Sentence, word: usize) {
        let (Some(rules), rows) = (&self.model.rules, sentence.rows) else { return };
        let tokens = trace::split(rows.iter().map(|row| row[word]), &self.model.text);
        let slots = Trace::new(rules, &self.model.text, &tokens).slots;
        let is_pinned = |at: usize| self.detail.pins && rows[tokens[at].word].last() != Some(&"*");
        let mut start = 0;
        for hit in slots.chunk_by(|_, next| !next.verdict.begins() && next.verdict.0 != 0) {
            let places = start..start + hit.len();
            start = places.end;
            let rule = hit[0].verdict.rule().map(|number| &rules.rules[usize::from(number)]);
            if let Some(rule) = rule.filter(|_| !places.clone().any(is_pinned)) {
                let whole = match rule.does(Action::Veto) {
                    true => Label::OUTSIDE,
                    false => Label::new(Role::Single, rule.kind),
                };
                for at in places.clone() {
                    sentence.ruled[at] = Some(part_of(whole, at == places.start, at + 1 == start));
                }
            }
        }
    }

    fn pin(&self, sentence: &mut Sentence, line: usize) -> Result<()> {
        let labels = self.model.crf.labels;
        for (line, (row, pieces)) in (line..).zip(sentence.rows.iter().zip(&sentence.pieces)) {
            let allowed =
                self.allowed(row[row.len() - 1]).map_err(|cause| Error::at(line, cause))?;
            for token in allowed.iter().flat_map(|_| pieces.clone()) {
                let of_piece = |&label: &Label| {
                    let part = part_of(label, token == pieces.start, token + 1 == pieces.end);
                    if labels.contains(&part) { part } else { label }
                };
                let parts = Vec::from_iter(allowed.iter().flatten().map(of_piece));
                sentence.lattice.restrict(token, |n| parts.contains(&labels[usize::from(n)]))?;
            }
        }
        Ok(())
    }

    /// The labels that `pin` allows, unless it allows all.
    fn allowed(&self, pin: &str) -> Result<Option<Vec<Label>>, String> {
        let (listed, is_wanted) = match pin.strip_prefix('!') {
            _ if pin == "*" => return Ok(None),
            _ if self.names.contains(&pin) => (vec![pin], true),
            rest => (rest.unwrap_or(pin).split('|').collect(), rest.is_none()),
        };
        if let Some(unknown) = listed.iter().find(|name| !self.names.contains(name)) {
            return Err(format!("`{unknown}` is no label; there are {}", self.names.join(" ")));
        }
        let labels = self.model.crf.labels.iter().zip(&self.names);
        let allowed = labels.filter(|(_, name)| listed.contains(name) == is_wanted);
        Ok(Some(allowed.map(|(&label, _)| label).collect()))
    }

    fn write(
        &self,
        sentence: &mut Sentence,
        wanted: u16,
        tried: u16,
    ) -> Result<String, LatticeError> {
        let level = self.detail.verbose.unwrap_or(0);
        let (mut output, mut shown) = (String::new(), IndexSet::default());
        let mut path = vec![0; sentence.lattice.len()];
        for rank in 0..tried {
            let found = if path.is_empty() {
                Some(1.0)
            } else {
                sentence.lattice.path(rank.into(), &mut path)?
            };
            let Some(probability) = found.filter(|_| shown.len() < wanted.into()) else { break };
            let (rank, true) = shown.insert_full(self.spell(sentence, &path)) else { continue };
            let mut add = |text: std::fmt::Arguments| output.write_fmt(text).unwrap_or_default();
            match self.detail.nbest {
                Some(1..) => add(format_args!("# {rank} {probability:.6}\n")),
                _ if level > 0 => add(format_args!("# {probability:.6}\n")),
                _ => {}
            }
            for ((row, pieces), label) in
                sentence.rows.iter().zip(&sentence.pieces).zip(&shown[rank])
            {
                add(format_args!("{}\t{label}", row.join("\t")));
                let seen = pieces.clone().next().filter(|_| level > 0);
                let (own, all) = match seen.filter(|&first| sentence.ruled[first].is_none()) {
                    Some(first) => {
                        let all = Vec::from_iter(sentence.lattice.marginals(first)?);
                        let all = self.by_name(|number| all[number]);
                        (all[self.names[usize::from(path[first])]], all)
                    }
                    // A rule's label is sure, and so is that of a token that cannot be seen.
                    None => (1.0, self.by_name(|number| (self.names[number] == label).into())),
                };
                if level > 0 {
                    add(format_args!("/{own:.6}"));
                }
                for (name, marginal) in all.iter().filter(|_| level > 1) {
                    add(format_args!("\t{name}/{marginal:.6}"));
                }
                add(format_args!("\n"));
            }
            add(format_args!("\n"));
        }
        Ok(output)
    }

    /// The sum of `probability` over the labels of each name. Several may be called `O`.
    fn by_name(&self, probability: impl Fn(usize) -> f32) -> IndexMap<&str, f32> {
        let mut sums = IndexMap::default();
        for (number, &name) in self.names.iter().enumerate() {
            let sum = sums.entry(name).or_default();
            *sum = f32::min(*sum + probability(number), 1.0);
        }
        sums
    }

    /// A label for each row, in the scheme of the training corpus.
    fn spell(&self, sentence: &Sentence, path: &[u16]) -> Vec<String> {
        if self.model.text.raw_bytes() && !self.model.has_rules() {
            return path.iter().map(|&label| self.names[usize::from(label)].to_owned()).collect();
        }
        let decoded = path.iter().map(|&label| self.model.crf.labels[usize::from(label)]);
        let labels =
            Vec::from_iter(sentence.ruled.iter().zip(decoded).map(|(r, d)| r.unwrap_or(d)));
        let row_of = |token| sentence.pieces.partition_point(|pieces| pieces.end <= token);
        let mut taken = 0;
        // The first entity in a row keeps it.
        let spans = spans_of(&labels).into_iter().filter_map(|span| {
            let end = row_of(span.end - 1) + 1;
            let start = row_of(span.start).max(std::mem::replace(&mut taken, end));
            (start < end).then_some(Span { start, end, ..span })
        });
        self.scheme.spell_spans(
            &Vec::from_iter(spans),
            sentence.rows.len(),
            &type_names(self.model),
        )
    }
}

impl<'s> Sentence<'s> {
    fn new(rows: &'s [&'s [&'s str]], lattice: Lattice<'s>) -> Self {
        let mut end = 0;
        let pieces = (0..rows.len() as u64).map(|row| {
            let start = end;
            while lattice.token(end).is_some_and(|place| place.start == row) {
                end += 1;
            }
            start..end
        });
        Self { rows, pieces: pieces.collect(), ruled: vec![None; lattice.len()], lattice }
    }
}

/// The label of one piece of a token that has `label` as a whole.
fn part_of(label: Label, is_first: bool, is_last: bool) -> Label {
    let opens = is_first && matches!(label.role(), Role::Begin | Role::Single);
    let role = match (opens, is_last && !label.stays_open()) {
        _ if label.is_outside() => return label,
        (true, true) => Role::Single,
        (true, false) => Role::Begin,
        (false, true) => Role::End,
        (false, false) => Role::Inside,
    };
    Label::new(role, label.kind)
}
