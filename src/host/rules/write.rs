//! Writes the rules section.

use zerocopy::IntoBytes;
use zerocopy::little_endian::U64;

use super::alphabet::Alphabet;
use super::automaton::{self, Compiled};
use super::feasible::Feasibility;
use super::pattern::{Test, Words};
use super::{Rule, RuleSet};
use crate::fsm::Action;
use crate::fsm::section::{self, Header, Side};
use crate::host::knowledge::Glossary;
use crate::host::lexicon::Lexicons;
use crate::host::prelude::*;
use crate::text::Settings;

impl RuleSet {
    /// `types` are all of the model's, and its CRF knows the first `learned`.
    pub fn to_section(
        &self,
        lexicons: &Lexicons,
        text: &Settings,
        (types, learned): (&[String], usize),
        glossary: &mut Glossary,
    ) -> Result<Vec<u8>> {
        let alphabet = Alphabet::new(self, lexicons, text)?;
        let (mut sets, mut cells) = (IndexSet::from_iter([Vec::new()]), Vec::new());
        let (mut reach, span) = ([0; 3], self.span.max(alphabet.longest_entry()));
        for side in [Side::Left, Side::Capture, Side::Right] {
            let (automaton, longest) = self.compile(side, &alphabet, &mut sets)?;
            reach[side as usize] = longest.min(span.into()) as u8;
            cells.push(automaton);
        }
        let feasibility = Feasibility::new(&alphabet, text);
        for rule in &self.rules {
            self.check(rule, &feasibility, span).map_err(|cause| rule.error(cause))?;
        }
        cells.push(alphabet.characters.clone());
        let rules = self.rules.iter().map(|rule| self.record(rule, types, learned));
        let rules = rules.collect::<Result<Vec<_>>>()?;
        let sets = Vec::from_iter(sets.iter().map(|set| as_bits(set.iter().copied())));
        let names = String::from_iter(self.rules.iter().map(|rule| rule.name.clone() + "\0"));
        let mut heap = Vec::new();
        let header = Header {
            rule_count: rules.len() as u8,
            alone: (learned == 0).into(),
            longest_entry: alphabet.longest_entry(),
            reach,
            set_count: (sets.len() as u32).into(),
            cell_counts: std::array::from_fn(|at| (cells[at].len() as u32).into()),
            name_bytes: (names.len() as u32).into(),
            tables: alphabet.write_tables(&mut heap),
            byte_symbols: alphabet.byte_symbols,
        };
        glossary.lists = alphabet.lists.keys().map(|(_, words)| name_of(words)).collect();
        glossary.symbols = alphabet.symbols.map(Vec::from_iter).into();
        let (cells, names) = (cells.concat(), names.as_bytes());
        Ok([header.as_bytes(), rules.as_bytes(), sets.as_bytes(), cells.as_bytes(), names, &heap]
            .concat())
    }

    /// The automaton for one side of all rules, and the most tokens that it accepts.
    fn compile(
        &self,
        side: Side,
        alphabet: &Alphabet,
        sets: &mut IndexSet<Vec<usize>>,
    ) -> Result<(Compiled, usize)> {
        let each = self.rules.iter().map(|rule| alphabet.express(&rule.sides[side as usize], side));
        let (patterns, lens): (Vec<_>, Vec<_>) = each.unzip();
        let widths = alphabet.widths();
        let cells = automaton::of_tokens(&patterns, widths, sets).map_err(|together| {
            let alone = |at| automaton::of_tokens(&patterns[at..=at], widths, sets).err();
            let culprit =
                (0..patterns.len()).map(alone).enumerate().find_map(|(at, e)| Some((at, e?)));
            culprit.map_or(together, |(at, error)| self.rules[at].error(error))
        })?;
        Ok((cells, lens.into_iter().fold(0, usize::max)))
    }

    fn check(&self, rule: &Rule, feasibility: &Feasibility, span: u8) -> Result<(), String> {
        for side in [Side::Left, Side::Capture, Side::Right] {
            let (pattern, mut regexes) = (&rule.sides[side as usize], Vec::new());
            pattern.each_question(&mut |test| {
                if let Test::Characters(number) = test {
                    regexes.push(*number);
                }
            });
            regexes
                .into_iter()
                .try_for_each(|it| feasibility.check_regex(it, &self.regexes[it]))?;
            feasibility.check(pattern, side, span)?;
        }
        Ok(())
    }

    fn record(&self, rule: &Rule, types: &[String], learned: usize) -> Result<section::Rule> {
        let kind = types.iter().position(|name| *name == rule.label).unwrap_or(0);
        if rule.action == Action::Pin && learned > 0 && kind >= learned {
            return Err(rule.error(format!("the corpus has no {} to pin", rule.label)));
        }
        if rule.action == Action::Feature && learned == 0 {
            return Err(rule.error("a feature needs a corpus to learn its weight from"));
        }
        if [&rule.name, &rule.label].iter().any(|name| name.contains(char::is_control)) {
            return Err(rule.error("a name or label cannot hold a control character"));
        }
        let affected =
            (0..self.rules.len()).filter(|&at| rule.affects.contains(&self.rules[at].name));
        Ok(section::Rule {
            action: rule.action as u8,
            kind: kind as u8,
            affects: as_bits(affected),
        })
    }
}

fn as_bits(rules: impl Iterator<Item = usize>) -> U64 {
    rules.fold(0, |set, rule| set | 1 << rule).into()
}

fn name_of(words: &Words) -> String {
    match words {
        Words::Literals(all) => format!("{:?}{}", all[0], if all.len() > 1 { "|..." } else { "" }),
        Words::Lexicon(name, None) => format!("@{name}"),
        Words::Lexicon(name, Some(class)) => format!("@{name}.{class}"),
    }
}
