//! Phrases that redaction always hides or never hides, whatever the model says.
//!
//! A model's own rules choose among matches that overlap. Here every match counts, so that no
//! part of a listed phrase is left over.

use std::ops::Range;
use std::path::Path;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use zerocopy::FromZeros;

use super::eval::type_names;
use super::prelude::*;
use super::{Encoding, read_text};
use crate::text::word::{Form, Part, Selector, Word};
use crate::text::{Class, Cursor, Pause, Tokenizer, class_of};
use crate::wire::Key;
use crate::{Entity, MAX_ENTITY_TOKENS, MAX_GAP_BYTES, Model};

/// The label of a listed phrase that names none.
const DEFAULT_LABEL: &str = "HIDDEN";

/// What word processors put in place of `-`.
const DASHES: [char; 5] = ['\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2212}'];
const GRAVE: char = '\u{300}';
const ACUTE: char = '\u{301}';

/// At one place in the text, they are applied in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Never,
    Always(u16),
    Found(u16),
}

/// Lists of phrases, split and normalised as a model does it to text, and matched in any case.
pub struct Lists<'m> {
    model: &'m Model<'m>,
    labels: IndexSet<String>,
    /// A trie: from a node, by a token, to the next node. The root is 0.
    edges: HashMap<(usize, Key), usize>,
    verdicts: HashMap<usize, Verdict>,
}

impl<'m> Lists<'m> {
    /// Reads files with a phrase on each line. In `always`, a tab and a label may follow it.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or has a line that could never match.
    pub fn read(
        model: &'m Model<'m>,
        always: &[impl AsRef<Path>],
        never: &[impl AsRef<Path>],
        encoding: Encoding,
    ) -> Result<Self> {
        let labels = type_names(model).into_iter().map(String::from).collect();
        let mut lists =
            Self { model, labels, edges: HashMap::default(), verdicts: HashMap::default() };
        // A phrase that is on both lists is hidden.
        let never = never.iter().map(|path| (path.as_ref(), false));
        for (path, hides) in never.chain(always.iter().map(|path| (path.as_ref(), true))) {
            for (number, line) in (1..).zip(read_text(path, encoding)?.lines()) {
                lists.add(line.trim(), hides).map_err(|e| Error::at(number, e).in_file(path))?;
            }
        }
        Ok(lists)
    }

    /// The model's labels, and then those that only the lists use.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.labels.iter().map(String::as_str)
    }

    /// The first place in `text` that no sentence and no phrase goes over.
    pub fn find_cut(text: &[u8]) -> Option<usize> {
        let after = |blank: &[u8]| memchr::memmem::find(text, blank).map(|at| at + blank.len());
        after(b"\n\n").or_else(|| after(b"\n\r\n"))
    }

    fn add(&mut self, line: &str, hides: bool) -> Result<(), String> {
        let (phrase, label) = line.split_once('\t').unwrap_or((line, DEFAULT_LABEL));
        if label.contains('\t') {
            return Err("a line holds one phrase, then at most a tab and a label".into());
        }
        // Taken for a label, a surname in a second column would be printed in place of the name.
        let is_code = !label.trim().contains(' ')
            && (!label.contains(char::is_uppercase) || !label.contains(char::is_lowercase));
        if !is_code && !self.labels.contains(label.trim()) {
            return Err(format!(
                "`{}` follows a tab, but is no label: that is the model's, or one word in one case",
                label.trim()
            ));
        }
        if phrase.contains(" #") {
            return Err("a list has no comments, and this line would not match the name".into());
        }
        // Read as a phrase, a row of CSV would match nothing, and its name would get out.
        let is_label = |text: &str| text == DEFAULT_LABEL || self.labels.contains(text.trim());
        let parts_cells = |(at, _)| {
            let (before, after) = (&phrase[..at], &phrase[at + 1..]);
            let in_number =
                before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
            is_label(after) || !(in_number || after.starts_with(' '))
        };
        if phrase.match_indices([',', ';']).any(parts_cells) || phrase.starts_with('"') {
            return Err("this looks like CSV: leave out the quotes, put a tab before a label, \
                        and a space after any comma of the phrase"
                .into());
        }
        let verdict = match hides {
            true => {
                let (number, _) = self.labels.insert_full(label.trim().into());
                Verdict::Always(number.try_into().map_err(|_| "there are too many labels")?)
            }
            false => Verdict::Never,
        };
        let cases = std::iter::once(phrase.to_owned()).chain(capitals(phrase));
        let all = IndexSet::from_iter(cases.flat_map(|phrase| spellings(&phrase)));
        all.iter().try_for_each(|spelling| self.insert(spelling, verdict))
    }

    fn insert(&mut self, phrase: &str, verdict: Verdict) -> Result<(), String> {
        let (mut node, mut tokens) = (0, 0);
        let cursor = &mut Cursor { text: phrase.as_bytes(), at: 0, complete: true };
        read_tokens(self.model, &mut Tokenizer::new(false), cursor, |_, key| {
            let fresh = self.edges.len() + 1;
            (node, tokens) = (*self.edges.entry((node, key)).or_insert(fresh), tokens + 1);
        });
        if tokens > usize::from(MAX_ENTITY_TOKENS) {
            return Err(format!("a phrase has at most {MAX_ENTITY_TOKENS} tokens"));
        }
        self.verdicts.insert(node, verdict);
        Ok(())
    }
}

/// `phrase` in capitals that folding case does not undo: `WEISS`, Turkish `ŞAHİN`, and Greek
/// without its accents.
fn capitals(phrase: &str) -> [String; 3] {
    let upper = phrase.to_uppercase();
    let is_greek = upper.contains(|c| ('Α'..='Ω').contains(&c));
    let apart = DecomposingNormalizerBorrowed::new_nfd().normalize(&upper);
    let unaccented = apart.chars().filter(|&c| !(is_greek && c == ACUTE)).collect();
    [phrase.replace('i', "İ").to_uppercase(), unaccented, upper]
}

/// `phrase`, and the same with an apostrophe for each accent that ends a word, or the reverse. That
/// is how `Forlì` is typed without the key for it.
fn spellings(phrase: &str) -> IndexSet<String> {
    let chars = Vec::from_iter(DecomposingNormalizerBorrowed::new_nfd().normalize(phrase).chars());
    let is_accent = |c: char| c == GRAVE || c == ACUTE;
    let is_apostrophe = |c: char| class_of(c.into()) == Class::Apostrophe;
    let swap = |from: &dyn Fn(char) -> bool, to: char| {
        String::from_iter(chars.iter().enumerate().map(|(at, &c)| {
            let after_vowel = at > 0 && "aeiouAEIOU".contains(chars[at - 1]);
            let ends_word = !chars.get(at + 1).is_some_and(|next| next.is_alphabetic());
            if from(c) && after_vowel && ends_word { to } else { c }
        }))
    };
    let others = [swap(&is_accent, '\''), swap(&is_apostrophe, GRAVE), swap(&is_apostrophe, ACUTE)];
    IndexSet::from_iter(std::iter::once(phrase.to_owned()).chain(others))
}

/// Gives `each` the place and key of every token that more text could not change.
fn read_tokens(
    model: &Model,
    tokenizer: &mut Tokenizer,
    cursor: &mut Cursor,
    mut each: impl FnMut(Range<usize>, Key),
) {
    let (mut word, mut places) = (Word::new_zeroed(), [(0, 0); 64]);
    let (lower, composer) =
        (Selector::new(Form::Lower, Part::Whole), ComposingNormalizerBorrowed::new_nfc());
    // A listed name ends before an apostrophe, whatever that stands for.
    let settings = model.text.without_elision();
    loop {
        let (count, pause) = tokenizer.read(&settings, &mut word, cursor, &mut places, |piece| {
            (piece.start, piece.start + piece.len)
        });
        for &(start, end) in &places[..count] {
            // A model only knows how to compose the letters of its own language.
            let token = &cursor.text[start..end];
            let composed = (!token.is_ascii()).then(|| composer.normalize_utf8(token));
            let token = match composed.as_deref() {
                Some(text) if text.starts_with(DASHES) => b"-",
                text => text.map_or(token, str::as_bytes),
            };
            word.load(&model.text, token, token.len());
            each(start..end, word.key(model.text.seed, lower));
        }
        if pause == Pause::Starved {
            return;
        }
    }
}

/// Applies [`Lists`] to the entities of a stream.
#[derive(Clone)]
pub struct ListFilter<'l> {
    lists: &'l Lists<'l>,
    tokenizer: Tokenizer,
    /// The text after the last token, and its offset.
    text: Vec<u8>,
    offset: u64,
    /// How much of that the tokenizer has passed.
    read: usize,
    /// Where each phrase that may yet match starts, oldest first, and its node.
    partial: Vec<(u64, usize)>,
    /// Starts, verdicts and ends that something earlier may still come before.
    waiting: Vec<(u64, Verdict, u64)>,
    /// The furthest end of a phrase that is never hidden.
    spared_to: u64,
}

impl<'l> ListFilter<'l> {
    /// A filter at the start of a stream.
    pub fn new(lists: &'l Lists<'l>) -> Self {
        let (tokenizer, text, partial, waiting) = (Tokenizer::new(false), vec![], vec![], vec![]);
        Self { lists, tokenizer, text, offset: 0, read: 0, partial, waiting, spared_to: 0 }
    }

    /// Takes an entity that is to be hidden, unless it lies within a phrase that never is.
    pub fn add(&mut self, entity: Entity) {
        self.waiting.push((entity.start, Verdict::Found(entity.label), entity.end));
    }

    /// Takes the next chunk, once all entities that start before `settled` are in. Returns the
    /// spans and the offset for [`Redactor::feed_spans`](crate::Redactor::feed_spans). After the
    /// `last` chunk, the next starts a new stream.
    pub fn feed(
        &mut self,
        chunk: &[u8],
        settled: u64,
        last: bool,
    ) -> (Vec<(Range<u64>, u16)>, u64) {
        let settled = settled.min(self.find_phrases(chunk, last));
        self.waiting.sort();
        let ready = self.waiting.partition_point(|&(start, ..)| start < settled);
        let mut spans = Vec::new();
        for (start, verdict, end) in self.waiting.drain(..ready) {
            match verdict {
                Verdict::Never => self.spared_to = self.spared_to.max(end),
                Verdict::Found(_) if end <= self.spared_to => {}
                Verdict::Found(label) | Verdict::Always(label) => spans.push((start..end, label)),
            }
        }
        if last {
            *self = Self::new(self.lists);
        }
        (spans, settled)
    }

    /// Returns the offset before which no more phrases will start.
    fn find_phrases(&mut self, chunk: &[u8], last: bool) -> u64 {
        let Self { lists, tokenizer, text, offset, read, partial, waiting, .. } = self;
        let breaks = |gap: &[u8]| {
            gap.len() > MAX_GAP_BYTES || gap.iter().filter(|&&byte| byte == b'\n').count() > 1
        };
        text.extend_from_slice(chunk);
        let (mut cursor, mut gap_start) = (Cursor { text, at: *read, complete: last }, 0);
        read_tokens(lists.model, tokenizer, &mut cursor, |token, key| {
            if !partial.is_empty() && breaks(&text[gap_start..token.start]) {
                partial.clear();
            }
            partial.push((*offset + token.start as u64, 0));
            partial.retain_mut(|(start, node)| {
                let Some(&next) = lists.edges.get(&(*node, key)) else { return false };
                let found = lists.verdicts.get(&next);
                waiting.extend(found.map(|&verdict| (*start, verdict, *offset + token.end as u64)));
                *node = next;
                true
            });
            gap_start = token.end;
        });
        let at = cursor.at;
        if last || breaks(&text[gap_start..at]) {
            (*partial, gap_start) = (Vec::new(), at);
        }
        let settled = partial.first().map_or(*offset + at as u64, |&(start, _)| start);
        text.drain(..gap_start);
        (*offset, *read) = (*offset + gap_start as u64, at - gap_start);
        settled
    }
}
