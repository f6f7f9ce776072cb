//! The runtime's matcher on one whole sentence, keeping all that it sees.

use std::ops::Range;

use zerocopy::FromZeros;

use crate::fsm::{Candidate, Matcher, Progress, Rules, Slot};
use crate::host::prelude::*;
use crate::text::word::Word;
use crate::text::{MAX_TOKEN_BYTES, Settings, pieces};

/// A token as a model splits a caller's own.
#[derive(Clone, Copy)]
pub(crate) struct Token<'t> {
    pub text: &'t str,
    /// Which of the caller's tokens it is in.
    pub word: usize,
    pub glued: bool,
}

pub(crate) fn split<'t>(words: impl Iterator<Item = &'t str>, text: &Settings) -> Vec<Token<'t>> {
    let mut tokens = Vec::new();
    for (word, whole) in words.enumerate() {
        let parts: Vec<Range<usize>> = match text.keep_tokens() {
            true => std::iter::once(0..whole.len()).collect(),
            false => pieces(whole.as_bytes(), 0, text.elision())
                .map(|p| p.start..p.start + p.len)
                .collect(),
        };
        let token = |(at, part)| Token { text: &whole[part], word, glued: at > 0 };
        tokens.extend(parts.into_iter().enumerate().map(token));
    }
    tokens
}

#[derive(Default)]
pub(crate) struct Trace {
    pub slots: Vec<Slot>,
    pub candidates: Vec<Candidate>,
}

impl Trace {
    pub fn new(rules: &Rules, text: &Settings, tokens: &[Token]) -> Self {
        let (mut slots, mut candidates) = (vec![Slot::new_zeroed(); tokens.len()], Vec::new());
        let mut matcher =
            Matcher { rules, progress: &mut Progress::new_zeroed(), slots: &mut slots };
        let mut word = Word::new_zeroed();
        for token in tokens {
            let bytes = &token.text.as_bytes()[..token.text.len().min(MAX_TOKEN_BYTES)];
            word.load(text, bytes, bytes.len());
            matcher.push(text.seed, &word, bytes, token.glued);
        }
        matcher.find_phrases(0);
        matcher.decide(true, |candidate| candidates.push(candidate));
        Self { slots, candidates }
    }
}
