//! Word vectors as text: on each line a word and its numbers, after any line of two counts.

use std::path::Path;

use super::Vectors;
use crate::host::prelude::*;
use crate::host::{Encoding, read_text};

pub(super) fn read(
    path: &Path,
    encoding: Encoding,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vectors> {
    let text = read_text(path, encoding)?;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_ascii().is_empty());
    let mut lines = lines.peekable();
    let &(_, first) = lines.peek().ok_or_else(|| Error::new("there is no vector in this file"))?;
    let fields = Vec::from_iter(first.split_ascii_whitespace().map(str::parse::<usize>));
    let (promised, dimensions) = match fields[..] {
        [Ok(count), Ok(dimensions)] => (lines.next().and(Some(count)), dimensions),
        _ => (None, fields.len() - 1),
    };
    let (mut vectors, mut count) = (Vectors::new(dimensions)?, 0);
    for (line, row) in lines {
        let fields = Vec::from_iter(row.split_ascii_whitespace());
        // A few of GloVe's words have spaces in them.
        let is_phrase = fields.len() > dimensions + 1 && fields[1].parse::<f32>().is_err();
        if fields.len() != dimensions + 1 && !is_phrase {
            let cause = format!("this word has {} numbers, not {dimensions}", fields.len() - 1);
            return Err(Error::at(line, cause));
        }
        count += 1;
        if !is_phrase && wanted(fields[0]) {
            let number =
                |it: &&str| it.parse().map_err(|_| Error::at(line, format!("`{it}` is no number")));
            let numbers = fields[1..].iter().map(number).collect::<Result<Vec<f32>>>()?;
            vectors.push(fields[0], &numbers).map_err(|error| Error::at(line, error.cause()))?;
        }
    }
    match promised.filter(|&promised| promised != count) {
        Some(promised) => {
            let cause = format!("this line says {promised} words, but {count} follow");
            Err(Error::at(1, format!("{cause}; if the file was cut on purpose, remove the line")))
        }
        None => Ok(vectors),
    }
}
