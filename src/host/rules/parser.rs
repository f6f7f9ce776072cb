//! The rule language.

use std::path::Path;

use super::lexer::{Lexeme, statements};
use super::pattern::{Pattern, Test, Words};
use super::{Rule, RuleSet};
use crate::fsm::Action;
use crate::fsm::section::MAX_SPAN;
use crate::fsm::symbols::Look;
use crate::host::LexiconSource;
use crate::host::prelude::*;
use crate::lexicon::phrases::Spelling;

/// The most pieces in a statement, once its names are written out, and the deepest nesting.
const MAX_PIECES: usize = 2000;
const MAX_DEPTH: usize = 32;

struct Parser<'p, 't> {
    set: &'p mut RuleSet,
    path: &'p Path,
    /// What `let` has named, and how many pieces each stands for.
    names: HashMap<&'t str, (Pattern, usize)>,
    rest: &'p [Lexeme<'t>],
    pieces: usize,
    depth: usize,
    /// The first rule of this file.
    first_rule: usize,
}

/// Adds the statements of the file at `path` to `set`.
pub(super) fn parse(set: &mut RuleSet, path: &Path, text: &str) -> Result<()> {
    let (statements, first_rule) = (statements(text)?, set.rules.len());
    let names = HashMap::default();
    let mut parser = Parser { set, path, names, rest: &[], pieces: 0, depth: 0, first_rule };
    for statement in &statements {
        (parser.rest, parser.pieces) = (statement, 0);
        parser.statement()?;
        parser.expect("")?;
    }
    if parser.set.rules.len() == first_rule {
        Err(Error::new("there is no rule here"))
    } else {
        Ok(())
    }
}

impl<'t> Parser<'_, 't> {
    fn next(&mut self) -> Lexeme<'t> {
        let next = self.rest[0];
        self.rest = &self.rest[usize::from(self.rest.len() > 1)..];
        next
    }

    fn accept(&mut self, text: &str) -> bool {
        (self.rest[0].text == text).then(|| self.next()).is_some()
    }

    fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        Err(self.rest[0].error(match self.rest[0].text {
            "" => format!("expected {wanted}, but the statement ends"),
            found => format!("expected {wanted}, not `{found}`"),
        }))
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        match text {
            _ if self.accept(text) => Ok(()),
            "" => self.unexpected("the end of the statement"),
            _ => self.unexpected(&format!("`{text}`")),
        }
    }

    fn name(&mut self, what: &str) -> Result<String> {
        match self.rest[0].text {
            text if text.starts_with('"') => Ok(self.next().inside()),
            text if text.starts_with(char::is_alphanumeric) => Ok(self.next().text.into()),
            _ => self.unexpected(what),
        }
    }

    fn number(&mut self, least: i32, most: i32) -> Result<i32> {
        match self.rest[0].text.parse().ok().filter(|number| (least..=most).contains(number)) {
            Some(number) => Ok((self.next(), number).1),
            None => self.unexpected(&format!("a number from {least} to {most}")),
        }
    }

    fn statement(&mut self) -> Result<()> {
        let keyword = self.next();
        match keyword.text {
            "span" => self.set.span = self.set.span.max(self.number(1, MAX_SPAN.into())? as u8),
            "lexicon" => {
                let (name, _) = (self.name("a name")?, self.expect("=")?);
                let path = self.path.with_file_name(self.name("a file")?);
                self.set.lexicons.push(LexiconSource::new(name, path));
            }
            "let" => {
                let (name, _, _) = (self.rest[0], self.name("a name")?, self.expect("=")?);
                let pattern = self.choice()?;
                if built_in(name.text).is_some() || self.names.contains_key(name.text) {
                    return Err(name.error(format!("`{}` has a meaning already", name.text)));
                }
                self.names.insert(name.text, (pattern, self.pieces));
            }
            "entity" => self.rule(Action::Entity)?,
            "pin" => self.rule(Action::Pin)?,
            "veto" => self.rule(Action::Veto)?,
            "feature" => self.rule(Action::Feature)?,
            "filter" => self.rule(Action::Filter)?,
            _ => {
                return Err(keyword.error(
                    "a statement starts with lexicon, let, span, entity, pin, veto, feature or \
                     filter, and its further lines are indented",
                ));
            }
        }
        Ok(())
    }

    fn rule(&mut self, action: Action) -> Result<()> {
        let (place, mut rule) = (self.rest[0], Rule::new(self.name("a name")?, action));
        if matches!(action, Action::Entity | Action::Pin) {
            rule.label = self.name("a label")?;
        }
        if action == Action::Filter {
            rule.affects = self.filtered()?;
        } else {
            rule.priority = if self.accept("priority") { self.number(-1000, 1000)? } else { 0 };
            rule.affects.extend(self.accept("restart").then(|| rule.name.clone()));
        }
        self.expect(":")?;
        rule.sides = if self.rest.iter().any(|piece| piece.text == "[") {
            let (left, _) = (self.sequence()?, self.expect("[")?);
            let (capture, _) = (self.choice()?, self.expect("]")?);
            [left, capture, self.sequence()?]
        } else {
            [Pattern::EMPTY, self.choice()?, Pattern::EMPTY]
        };
        rule.place = Some((self.path.into(), place.line, place.column));
        self.set.rules.push(rule);
        Ok(())
    }

    /// The rules that a filter names, or else all above it in its file.
    fn filtered(&mut self) -> Result<Vec<String>> {
        let mut named = Vec::new();
        let has_list = self.accept("of");
        while has_list && (named.is_empty() || self.rest[0].text != ":") {
            if !self.set.rules.iter().any(|rule| rule.name == self.rest[0].text) {
                return self.unexpected("the name of a rule above");
            }
            named.push(self.name("a name")?);
        }
        let above = self.set.rules[self.first_rule..].iter().map(|rule| rule.name.clone());
        Ok(if has_list { named } else { above.collect() })
    }

    fn choice(&mut self) -> Result<Pattern> {
        let mut options = Vec::new();
        while options.is_empty() || self.accept("|") {
            match self.sequence()? {
                Pattern::Sequence(parts) if parts.is_empty() => {
                    return self.unexpected("a pattern");
                }
                option => options.push(option),
            }
        }
        Ok(Pattern::choice(options))
    }

    fn sequence(&mut self) -> Result<Pattern> {
        let mut parts = Vec::new();
        while !matches!(self.rest[0].text, "" | "|" | ")" | "[" | "]") {
            parts.push(self.repetition()?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Pattern::Sequence(parts) })
    }

    fn repetition(&mut self) -> Result<Pattern> {
        let mut pattern = self.primary()?;
        while let (sign, true) = (self.rest[0], self.accept("&")) {
            let test = self.test()?;
            pattern.guard(&test).ok_or_else(|| sign.error("& cannot follow a repetition"))?;
        }
        let (least, most) = if self.accept("{") {
            let least = self.number(0, MAX_SPAN.into())?;
            let most = if self.accept(",") { self.number(least, MAX_SPAN.into())? } else { least };
            self.expect("}")?;
            (least as u32, Some(most as u32))
        } else {
            let signs = [("?", (0, Some(1))), ("*", (0, None)), ("+", (1, None))];
            let Some((_, counts)) = signs.into_iter().find(|(sign, _)| self.accept(sign)) else {
                return Ok(pattern);
            };
            counts
        };
        Ok(Pattern::Repeat(pattern.into(), least, most))
    }

    fn test(&mut self) -> Result<Test> {
        let (place, pattern) = (self.rest[0], self.primary()?);
        pattern.as_test().ok_or_else(|| place.error("after ! or & comes a test of one token"))
    }

    fn primary(&mut self) -> Result<Pattern> {
        let place = self.rest[0];
        self.pieces += self.names.get(place.text).map_or(1, |(_, pieces)| *pieces);
        if self.pieces > MAX_PIECES || self.depth > MAX_DEPTH {
            return Err(place.error("this pattern is too large or too deep; use a lexicon"));
        }
        self.depth += 1;
        let pattern = self.unnested(place);
        self.depth -= 1;
        pattern
    }

    fn unnested(&mut self, place: Lexeme<'t>) -> Result<Pattern> {
        let named = self.names.get(place.text).map(|(pattern, _)| pattern.clone());
        if let Some(pattern) = named.or(built_in(place.text).map(Pattern::Token)) {
            self.next();
            return Ok(pattern);
        }
        Ok(match self.next().text {
            "(" => (self.choice()?, self.expect(")")?).0,
            "!" => Pattern::Token(self.test()?.not()),
            "@" => {
                let name = self.name("a lexicon")?;
                let class = self.accept(".").then(|| self.name("a class")).transpose()?;
                let words = Words::Lexicon(name, class);
                self.set
                    .mentions
                    .push((words.clone(), (self.path.into(), place.line, place.column)));
                Pattern::entry(words)
            }
            keyword @ ("stem" | "exact") => {
                let spelling = if keyword == "stem" { Spelling::Stem } else { Spelling::Exact };
                let Pattern::Entry(_, words, first) = self.primary()? else {
                    return Err(place.error(format!("{keyword} takes literals or one lexicon")));
                };
                Pattern::Entry(spelling, words, first)
            }
            text if text.starts_with('"') && !place.inside().trim().is_empty() => {
                Pattern::entry(Words::Literals(vec![place.inside()]))
            }
            text if text.starts_with('/') => {
                regex_syntax::parse(&place.inside()).map_err(|cause| place.error(cause))?;
                Pattern::Token(Test::Characters(self.set.regexes.insert_full(place.inside()).0))
            }
            "" => return self.unexpected("a pattern"),
            text => return Err(place.error(format!("`{text}` is no pattern, and no let names it"))),
        })
    }
}

fn built_in(name: &str) -> Option<Test> {
    use Look::*;
    let looks: &[Look] = match name {
        "any" => return Some(Test::EDGE.not()),
        "glued" => return Some(Test::Look(0xaaa8)),
        "edge" => &[Edge],
        "word" => &[Title, Capitals, Lower, Caseless],
        "upper" => &[Title, Capitals],
        "title" => &[Title],
        "capitals" => &[Capitals],
        "lower" => &[Lower],
        "number" => &[Number],
        "stop" => &[Stop],
        "punctuation" => &[Stop, Punctuation],
        _ => return None,
    };
    Some(Test::Look(looks.iter().map(|&look| 0b11 << (2 * look as u16)).sum()))
}
