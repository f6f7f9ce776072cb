//! Columns that number tokens or sentences.

use crate::host::prelude::*;

/// What a column of numbers counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Numbering {
    /// From 0 or 1 in each sentence, as in CoNLL-U, or through the whole file.
    Tokens,
    /// All tokens of a sentence have one number, or one name with a number in it.
    Sentences,
}

impl Numbering {
    /// What `cells` count, if anything. A few slips, such as a row that was deleted, do not matter.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Numbering> {
        let cells = Vec::from_iter(cells.filter(|cell| !Self::is_extra_row(cell)));
        let steps = cells.len().checked_sub(1).filter(|&steps| steps > 0)?;
        let count = |holds: fn(&[&str]) -> bool| cells.windows(2).filter(|it| holds(it)).count();
        let repeats = count(|pair| pair[0] == pair[1] && pair[0].contains(char::is_numeric));
        let counts = count(|pair| match [pair[0], pair[1]].map(str::parse::<u32>) {
            [Ok(last), Ok(now)] => now < 2 || now - 1 == last,
            _ => false,
        });
        if 2 * repeats > steps {
            Some(Numbering::Sentences)
        } else {
            (4 * counts >= 3 * steps).then_some(Numbering::Tokens)
        }
    }

    /// CoNLL-U's `3-4` and `3.1` repeat or add to the words around them.
    pub fn is_extra_row(cell: &str) -> bool {
        cell.split_once(['-', '.']).is_some_and(|(word, _)| word.parse::<u32>().is_ok())
    }

    /// Whether the row numbered `now` starts a sentence, after the one numbered `last`.
    pub fn starts_sentence(self, last: &str, now: &str) -> bool {
        match (self, last.parse::<u32>(), now.parse::<u32>()) {
            (Numbering::Tokens, Ok(last), Ok(now)) => now < 2 && now <= last,
            (Numbering::Tokens, ..) => false,
            (Numbering::Sentences, ..) => last != now,
        }
    }
}
