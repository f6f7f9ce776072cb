//! Works out what a corpus's labels mean, once all of them have been seen.

use icu_normalizer::ComposingNormalizer;

use crate::crf::{Label, Role};
use crate::host::corpus::{Corpus, Scheme, Source, number_type};
use crate::host::prelude::*;
use crate::text::class_of;

/// Every token's label, as it was written.
#[derive(Default)]
pub(super) struct Labels {
    /// How often each spelling occurs.
    spellings: IndexMap<String, usize>,
    /// Each token's number in `spellings`, and its line.
    tokens: Vec<(u32, u32)>,
    /// A reader made the labels up from marks in text, so they are IOB2 whatever the user says.
    pub from_marks: bool,
}

impl Labels {
    pub fn push(&mut self, label: &str, line: usize) {
        let known = self.spellings.get_index_of(label);
        let number = known.unwrap_or_else(|| self.spellings.insert_full(label.into(), 0).0);
        self.spellings[number] += 1;
        self.tokens.push((number as u32, line as u32));
    }

    /// Whether a sentence mark with `label`, which comes next, is in no entity with the last token.
    pub fn may_end_sentence(&self, label: &str) -> bool {
        let last = self.tokens.last().and_then(|it| self.spellings.get_index(it.0 as usize));
        let continues = label.starts_with("I-") || last.is_some_and(|(last, _)| last == label);
        matches!(label, "O" | "") || !continues
    }

    /// Gives `corpus` its scheme, its types and each token's label.
    pub fn resolve(
        self,
        source: &Source,
        corpus: &mut Corpus,
        errors: &mut Vec<Error>,
    ) -> Result<()> {
        let chosen = if self.from_marks { Some(Scheme::Iob2) } else { source.scheme };
        let mut written = self.written(source, chosen)?;
        if let Some((blank, _, &count)) = self.spellings.get_full("")
            && 2 * count >= self.tokens.len()
            && !self.spellings.contains_key("O")
        {
            written[blank] = "O".into();
            let cause = format!("no label is `O`, so the {count} empty ones are read as that");
            corpus.repairs.push(Error::new(cause).in_file(&source.path));
        }
        let mended = Vec::from_iter(written.iter().map(|label| mend(label)));
        corpus.scheme = chosen.unwrap_or_else(|| self.detect(&written, &mended));
        let spellings = Vec::from_iter(written.iter().zip(&mended).map(|(was, mended)| {
            let applies =
                corpus.scheme.has_prefixes() || (corpus.scheme == Scheme::Bare && was == "o");
            if applies { mended } else { was }
        }));
        let meanings = spellings.iter().map(|label| match corpus.scheme.parse(label) {
            Some((Role::Outside, _)) => Ok(Some(Label::OUTSIDE)),
            Some((role, name)) if !label.is_empty() => {
                Ok(Some(Label::new(role, number_type(&mut corpus.types, name)?)))
            }
            _ => Ok(None),
        });
        let meanings = meanings.collect::<Result<Vec<_>>>()?;

        let mut tokens = self.tokens.iter();
        for sentence in &mut corpus.sentences {
            for (label, &(number, line)) in sentence.labels.iter_mut().zip(&mut tokens) {
                let number = number as usize;
                let problem =
                    |cause| Error::at(line as usize, cause).in_file(&corpus.files[sentence.file]);
                let (was, now) = (&written[number], spellings[number]);
                match meanings[number] {
                    Some(meaning) => *label = meaning,
                    None => errors.push(problem(unknown(was))),
                }
                if was != now {
                    corpus.repairs.push(problem(format!("the label `{was}` is read as `{now}`")));
                }
            }
        }
        if chosen.is_none() && corpus.scheme == Scheme::Iob2 && mostly_starts_inside(corpus) {
            corpus.scheme = Scheme::Iob1;
        }
        self.note_illegal_sequences(corpus);
        Ok(())
    }

    /// Each spelling, with its accents composed and a number replaced by its name.
    fn written(&self, source: &Source, scheme: Option<Scheme>) -> Result<Vec<String>> {
        let numbers = || self.spellings.keys().map(|label| label.parse::<usize>().ok());
        let names = &source.label_names;
        if names.is_empty()
            && scheme.is_none()
            && numbers().len() > 0
            && numbers().all(|n| n.is_some())
        {
            return Err(Error::new(
                "the labels are numbers; name them in order with --label-names O,B-PER,I-PER, \
                 or keep them with --scheme plain",
            ));
        }
        let is_gap = |c: char| class_of(c.into()).is_gap();
        let each = self.spellings.keys().zip(numbers()).map(|(label, number)| match number {
            Some(number) if !names.is_empty() => names.get(number).cloned().ok_or_else(|| {
                Error::new(format!("the label {number} is not among the {} names", names.len()))
            }),
            _ => Ok(ComposingNormalizer::new_nfc().normalize(label.trim_matches(is_gap)).into()),
        });
        each.collect()
    }

    /// What looks like a slip among prefixed labels may be a proper tag anywhere else.
    fn detect(&self, written: &[String], mended: &[String]) -> Scheme {
        let [as_written, as_mended] = [written, mended].map(|labels| {
            Scheme::detect(labels.iter().map(String::as_str).zip(self.spellings.values().copied()))
        });
        let outside_is_small =
            written.iter().zip(mended).all(|(was, now)| was == now || was == "o");
        if as_mended.has_prefixes() || outside_is_small { as_mended } else { as_written }
    }

    fn note_illegal_sequences(&self, corpus: &mut Corpus) {
        let (scheme, mut first) = (corpus.scheme, 0);
        for sentence in &corpus.sentences {
            for span in sentence.spans() {
                let Some((token, fault)) = scheme.fault(&sentence.labels, span) else { continue };
                let label = scheme.spell(sentence.labels[token], &corpus.types);
                let problem =
                    Error::at(self.tokens[first + token].1 as usize, format!("`{label}` {fault}"));
                corpus.repairs.push(problem.in_file(&corpus.files[sentence.file]));
            }
            first += sentence.len();
        }
    }
}

fn unknown(label: &str) -> String {
    if label.is_empty() {
        return "this token has no label".into();
    }
    format!(
        "the label `{label}` has no known prefix, unlike the others; \
         for tags that are not entities, give --scheme plain"
    )
}

/// Whether `cell` is a label with a prefix or the outside one, perhaps with a slip in it.
pub(super) fn resembles_label(cell: &str) -> bool {
    Scheme::is_label(&mend(cell))
}

/// `label` without the slips that leave no doubt, among labels with prefixes, of what was meant.
fn mend(label: &str) -> String {
    // A word processor turns hyphens into dashes.
    let label = &label.replacen(['\u{2010}', '\u{2011}', '\u{2013}'], "-", 1);
    match label.as_bytes() {
        b"o" | b"0" | b"-" | b"_" | b"*" => "O".into(),
        [b'-', first, ..] if first.is_ascii_alphabetic() => format!("B{label}"),
        [letter, b'-' | b'_', _, ..] if b"BIESLUM".contains(&letter.to_ascii_uppercase()) => {
            label[..2].to_uppercase() + label[2..].trim_start()
        }
        [name @ .., b'-' | b'_', letter] if !name.is_empty() && b"BIES".contains(letter) => {
            format!("{}-{}", char::from(*letter), &label[..name.len()])
        }
        _ => label.into(),
    }
}

fn mostly_starts_inside(corpus: &Corpus) -> bool {
    let votes = corpus.sentences.iter().flat_map(|sentence| {
        let starts = sentence.spans().into_iter().map(|span| sentence.labels[span.start].role());
        starts.map(|role| if role == Role::Inside { 1 } else { -1 })
    });
    votes.sum::<i64>() > 0
}
