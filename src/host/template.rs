//! Feature templates: CRF++'s syntax, with named views as well as columns.

use std::fmt::{self, Display};

use icu_normalizer::ComposingNormalizerBorrowed;

use super::lexicon::Nature;
use super::prelude::*;
use crate::crf::View;
use crate::text::word::MAX_AFFIX;
use crate::wire::Key;

/// The furthest that a template may look, either way.
pub const MAX_OFFSET: i32 = 8;
/// The most templates in a model.
pub const MAX_TEMPLATES: usize = 250;
/// The most macros in a template.
pub const MAX_MACROS: usize = 16;

const DEFAULT: &str = include_str!("default.template");
const HITS: &str =
    "UH0:%hit[-1]\nUH1:%hit[0]\nUH2:%hit[1]\nUH3:%hit[0]/%shape[1]\nUH4:%shape[-1]/%hit[0]\n";

/// One macro: a view of the token at some distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Macro {
    pub view: View,
    pub offset: i32,
}

/// One line of a template file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Template {
    /// A `B` line weighs pairs of labels, a `U` line single ones.
    pub pairs: bool,
    pub macros: Vec<Macro>,
    /// The text around the macros. Templates in which it is the same share their weights.
    pub literals: Vec<String>,
    pub line: usize,
}

impl Template {
    /// The templates that need nothing but words, and those that read each of these numbered
    /// lexicons, and any `hits`, around the token.
    pub fn defaults_with(lexicons: &[(usize, Nature)], hits: bool) -> Result<Vec<Template>> {
        let added = lexicons.iter().flat_map(|&(n, nature)| {
            // Finer levels of classes add nothing further off, or beside the shape.
            let is_finer = matches!(nature, Nature::Classes(1..));
            let rows = if is_finer { -1..=1 } else { -2..=2 };
            let around = rows.map(move |row| format!("UL{n}.{row}:%lexicon[{row},{n}]\n"));
            around.chain((!is_finer).then(|| format!("UL{n}.shape:%lexicon[0,{n}]/%shape[0]\n")))
        });
        Self::parse_all(
            &(DEFAULT.to_owned() + &String::from_iter(added) + if hits { HITS } else { "" }),
        )
    }

    /// What a small corpus gains from, beyond the defaults.
    pub fn for_small_corpus() -> Result<Vec<Template>> {
        Self::parse_all(include_str!("small-corpus.template"))
    }

    /// What a script without spaces needs, beyond the defaults.
    pub fn for_unspaced_script() -> Result<Vec<Template>> {
        Self::parse_all(include_str!("unspaced.template"))
    }

    pub fn parse_all(text: &str) -> Result<Vec<Template>> {
        Self::parse_naming(text, &[])
    }

    /// As [`Template::parse_all`], where `lexicons` may be given by name as well as by number.
    pub fn parse_naming(text: &str, lexicons: &[&str]) -> Result<Vec<Template>> {
        let lines = (1..).zip(text.lines().map(str::trim));
        let templates = lines
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
            .map(|(number, line)| {
                Self::parse(number, line, lexicons).map_err(|cause| Error::at(number, cause))
            })
            .collect::<Result<Vec<_>>>()?;
        match templates.len() {
            0 => Err(Error::new("there is no template in this file")),
            1..=MAX_TEMPLATES => Ok(templates),
            count => Err(Error::new(format!("{count} templates; the limit is {MAX_TEMPLATES}"))),
        }
    }

    fn parse(line: usize, text: &str, lexicons: &[&str]) -> Result<Template, String> {
        if !text.starts_with(['U', 'B']) {
            return Err(format!("a template starts with a capital U or B, unlike `{text}`"));
        }
        let mut parts = text.split('%');
        let mut literals = Vec::from_iter(parts.next().map(String::from));
        let mut macros = Vec::new();
        for part in parts {
            let split =
                part.split_once('[').and_then(|(name, rest)| Some((name, rest.split_once(']')?)));
            let (name, (arguments, literal)) = split
                .ok_or_else(|| format!("`%{part}` is no macro, such as %x[-1,0] or %lower[1]"))?;
            macros.push(Macro::parse(name, arguments, lexicons)?);
            literals.push(literal.to_owned());
        }
        if macros.is_empty() && text.contains('[') {
            return Err(format!("`{text}` has no macro; is a % missing?"));
        }
        if macros.len() > MAX_MACROS {
            return Err(format!("{} macros; the limit is {MAX_MACROS}", macros.len()));
        }
        Ok(Template { pairs: text.starts_with('B'), macros, literals, line })
    }

    /// Refuses a template that reads beyond the first `columns` of a corpus.
    pub fn check_columns(&self, columns: usize) -> Result<()> {
        let Some(column) = self.last_column().filter(|&column| column >= columns) else {
            return Ok(());
        };
        let what = if column == columns { "is the label" } else { "does not exist" };
        Err(Error::at(
            self.line,
            format!("column {column} {what}; features are 0..{}", columns - 1),
        ))
    }

    /// Refuses a template that reads a lexicon beyond the first `count`.
    pub fn check_lexicons(&self, count: usize) -> Result<()> {
        let mut views = self.macros.iter().map(|m| m.view);
        match views.find(|view| view.kind == View::LEXICON && count <= view.argument.into()) {
            Some(view) => {
                Err(Error::at(self.line, format!("there is no lexicon {}", view.argument)))
            }
            None => Ok(()),
        }
    }

    /// Says that this and a `later` template have the same text around their macros.
    pub fn note_sharing(&self, later: &Template) -> String {
        let (a, b) = (self.line, later.line);
        format!(
            "the templates on lines {a} and {b} have one identifier, so they share their weights"
        )
    }

    pub fn last_column(&self) -> Option<usize> {
        self.macros.iter().map(|m| m.view.column()).max()
    }

    /// Whether this tells which word the token itself is.
    pub fn names_the_word(&self) -> bool {
        self.macros.iter().any(|m| m.offset == 0 && m.view.kind & !View::LOWER == View::WORD)
    }

    /// Whether this reads just a shape or a cased word, of which the other defaults tell most.
    pub fn is_nearly_implied(&self) -> bool {
        matches!(self.macros[..], [only] if matches!(only.view.kind, View::SHAPE | View::WORD))
    }

    /// Whether this reads only what every text has in common, and so is never missed in new text.
    pub fn is_universal(&self) -> bool {
        self.macros.iter().all(|m| m.view.kind == View::SHAPE) && self.macros.len() <= 1
    }

    /// The key at token `at` of `len`, given the key of each macro that lies in the sentence.
    pub fn key(&self, at: usize, len: usize, mut inside: impl FnMut(usize, usize) -> Key) -> Key {
        let keys = self.macros.iter().enumerate().map(|(index, m)| {
            match at as i64 + i64::from(m.offset) {
                token if token < 0 => Key::outside(token as i32),
                token if token >= len as i64 => Key::outside((token - len as i64 + 1) as i32),
                token => inside(index, token as usize),
            }
        });
        keys.reduce(Key::then).unwrap_or_default()
    }

    /// The template with each macro replaced.
    pub fn fill(&self, mut value: impl FnMut(&Macro) -> String) -> String {
        let rest = self.macros.iter().zip(&self.literals[1..]);
        rest.fold(self.literals[0].clone(), |text, (m, literal)| text + &value(m) + literal)
    }
}

impl Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.fill(Macro::to_string))
    }
}

/// Views by name. Those that end in `fix` take a count of characters.
const NAMES: [(&str, u8); 8] = [
    ("word", View::WORD),
    ("lower", View::WORD | View::LOWER),
    ("shape", View::SHAPE),
    ("hit", View::HIT),
    ("prefix", View::PREFIX),
    ("suffix", View::SUFFIX),
    ("lower_prefix", View::PREFIX | View::LOWER),
    ("lower_suffix", View::SUFFIX | View::LOWER),
];

impl Macro {
    fn parse(name: &str, arguments: &str, lexicons: &[&str]) -> Result<Macro, String> {
        let (row, view) = if name == "x" {
            let (row, column) = arguments.split_once(',').ok_or("%x takes a row and a column")?;
            let argument = column.trim().parse().map_err(|_| format!("`{column}` is no column"))?;
            (row, View { kind: if argument == 0 { View::WORD } else { View::COLUMN }, argument })
        } else if name == "lexicon" {
            let (row, which) =
                arguments.split_once(',').ok_or("%lexicon takes a row and a name")?;
            let composed = ComposingNormalizerBorrowed::new_nfc().normalize(which.trim());
            let named = lexicons.iter().position(|&known| known == composed);
            let number = named.map(|number| number as u8).or(which.trim().parse().ok());
            let argument = number.ok_or_else(|| format!("there is no lexicon called `{which}`"))?;
            (row, View { kind: View::LEXICON, argument })
        } else {
            (arguments, named_view(name)?)
        };
        match row.trim().parse::<i32>() {
            Ok(offset) if (-MAX_OFFSET..=MAX_OFFSET).contains(&offset) => {
                Ok(Macro { view, offset })
            }
            _ => Err(format!("`{row}` is not a row from -{MAX_OFFSET} to {MAX_OFFSET}")),
        }
    }
}

fn named_view(name: &str) -> Result<View, String> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let Some(&(_, kind)) = NAMES.iter().find(|(known, _)| *known == stem) else {
        let known = NAMES.map(|(known, _)| known).join(", ");
        return Err(format!("`%{name}` is no view; there are x, lexicon, {known}"));
    };
    match (stem.ends_with("fix"), name[stem.len()..].parse()) {
        (true, Ok(argument @ 1..=MAX_AFFIX)) => Ok(View { kind, argument }),
        (true, _) => Err(format!(
            "%{stem} needs a count of characters from 1 to {MAX_AFFIX}, as in %{stem}3"
        )),
        (false, _) if stem == name => Ok(View { kind, argument: 0 }),
        (false, _) => Err(format!("%{stem} takes no number")),
    }
}

impl Display for Macro {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Macro { view: View { kind, argument }, offset } = *self;
        match NAMES.iter().find(|(_, known)| *known == kind) {
            Some((name, _)) if name.ends_with("fix") => write!(f, "%{name}{argument}[{offset}]"),
            Some((name, _)) => write!(f, "%{name}[{offset}]"),
            None if kind == View::LEXICON => write!(f, "%lexicon[{offset},{argument}]"),
            None => write!(f, "%x[{offset},{argument}]"),
        }
    }
}
