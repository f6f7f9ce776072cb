//! Splits a rule file into statements and their pieces.

use crate::host::lexicon::is_in_name;
use crate::host::prelude::*;

/// One piece of a statement, with its quotes or slashes.
#[derive(Clone, Copy)]
pub(super) struct Lexeme<'t> {
    pub text: &'t str,
    pub line: usize,
    pub column: usize,
}

impl Lexeme<'_> {
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(self.line, format!("column {}: {cause}", self.column))
    }

    /// What stands between its quotes or slashes. A backslash lets the closing mark in.
    pub fn inside(&self) -> String {
        let (mark, inner) = (&self.text[..1], &self.text[1..self.text.len() - 1]);
        let between = inner.split("\\\\").map(|part| part.replace(&format!("\\{mark}"), mark));
        Vec::from_iter(between).join(if mark == "/" { "\\\\" } else { "\\" })
    }
}

/// A statement goes on over indented lines. Each ends with an empty piece.
pub(super) fn statements(text: &str) -> Result<Vec<Vec<Lexeme<'_>>>> {
    let mut statements: Vec<Vec<Lexeme>> = Vec::new();
    for (line, mut rest) in (1..).zip(text.lines()) {
        let mut column = 1;
        while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
            let here = Lexeme { text: "", line, column };
            let len = match first {
                '"' | '/' => closing(rest, first)
                    .ok_or_else(|| here.error(format!("this {first} is not closed")))?,
                _ if is_in_name(first) => rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let (text, after) = rest.split_at(len);
            match statements.last_mut() {
                _ if first.is_whitespace() => {}
                Some(statement) if column > 1 => statement.push(Lexeme { text, ..here }),
                _ => statements.push(vec![Lexeme { text, ..here }]),
            }
            (rest, column) = (after, column + text.chars().count());
        }
    }
    for statement in &mut statements {
        let last = statement[statement.len() - 1];
        statement.push(Lexeme {
            text: "",
            column: last.column + last.text.chars().count(),
            ..last
        });
    }
    Ok(statements)
}

/// Where the text that opens with `mark` ends.
fn closing(text: &str, mark: char) -> Option<usize> {
    let mut escaped = false;
    let mut closes = |c| {
        let was_escaped = escaped;
        escaped = c == '\\' && !was_escaped;
        c == mark && !was_escaped
    };
    text.char_indices().skip(1).find(|&(_, c)| closes(c)).map(|(at, _)| at + 1)
}
