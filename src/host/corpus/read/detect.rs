//! Which format a file is in, from what it holds.

use super::{inline, json, sheet, utterances};
use crate::host::corpus::{Format, Scheme};
use crate::host::prelude::*;

/// How much of a file is looked at.
const SAMPLE_BYTES: usize = 1 << 16;
/// The tabs in a row of CoNLL-U, which need hold no entity label.
const CONLLU_TABS: usize = 9;

/// The format that `text` shows the signs of, if any.
pub(super) fn format(text: &str) -> Result<Option<Format>> {
    if json::recognise(text) {
        return Ok(Some(Format::Json));
    }
    let end = (0..=SAMPLE_BYTES).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    let text = &text[..end];
    if sheet::recognise(text) {
        return Ok(Some(Format::Csv));
    }
    let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("# "));
    let lines = Vec::from_iter(lines);
    let count = |sign: fn(&str) -> bool| lines.iter().filter(|line| sign(line)).count();
    // A token in a column file can hold `](` or `<b>` too.
    let labelled = count(|line| {
        line.split_ascii_whitespace().skip(1).any(Scheme::is_label)
            || line.trim().matches('\t').count() == CONLLU_TABS
    });
    let [tagged, slotted] = [inline::recognise, utterances::recognise].map(count);
    if 5 * labelled > 4 * lines.len() && labelled > tagged + slotted {
        return Ok(Some(Format::Columns));
    }
    match (50 * tagged > lines.len(), 50 * slotted > lines.len()) {
        (true, true) => Err(Error::new(
            "this has both <TYPE> tags and [text](type) slots; \
             say which to read with --corpus-format inline or --corpus-format utterances",
        )),
        (true, _) => Ok(Some(Format::Inline)),
        (_, true) => Ok(Some(Format::Utterances)),
        _ => Ok(None),
    }
}
