//! What a corpus shows about its language: folds, elision and abbreviations.

use std::collections::{BTreeMap, BTreeSet};

use icu_normalizer::properties::{CanonicalComposition, CanonicalDecomposition, Decomposed};
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use zerocopy::FromZeros;

use super::corpus::Corpus;
use super::freeze::text::TextSettings;
use super::prelude::*;
use crate::text::word::{Form, Part, Selector, Word};
use crate::text::{Class, class_of, flag, fold_case, pieces};

/// The most abbreviations that are learned; each costs four bytes.
const MAX_ABBREVIATIONS: usize = 64;

/// Fills in what `corpus`, and its language code if there is one, call for.
pub(crate) fn adapt(text: &mut TextSettings, corpus: &Corpus, code: Option<&str>) {
    let words = || corpus.sentences.iter().flat_map(|sentence| sentence.words());
    let code = code.map(|code| code.split(['-', '_']).next().unwrap_or(code).to_lowercase());
    let code = code.as_deref();
    if matches!(code, Some("it" | "fr" | "ca")) || (code.is_none() && elides(words())) {
        text.flags |= flag::ELISION;
    }
    if corpus.utterances && text.flags & flag::LINES != 0 && !ends_with_marks(corpus) {
        text.flags |= flag::UNPUNCTUATED;
    }
    if text.flags & flag::RAW_BYTES == 0 {
        fold_letters(text, words().chain([accents(code)]));
        if code == Some("ur") || (code.is_none() && is_urdu(words())) {
            fold_urdu(&mut text.folds);
        }
    }
    let known = usual_abbreviations(code).split_whitespace();
    let learned = learn_abbreviations(corpus);
    let section = text.to_section();
    let (settings, mut word) = (TextSettings::open(&section), Word::new_zeroed());
    text.abbreviations.extend(known.chain(learned).map(|abbreviation| {
        word.load(&settings, abbreviation.as_bytes(), abbreviation.len());
        word.key(settings.seed, Selector::new(Form::Lower, Part::Whole)).low
    }));
}

/// Makes the composed and decomposed spellings of the letters in `words` agree.
pub(crate) fn fold_letters<'a>(text: &mut TextSettings, words: impl Iterator<Item = &'a str>) {
    if text.flags & flag::RAW_BYTES == 0 {
        let letters = letters(words.filter(|word| !word.is_ascii()));
        letters.iter().for_each(|&letter| fold_spellings(letter, &mut text.folds));
    }
}

/// Whether most words are in a script without spaces, which a model reads a character at a time.
pub(crate) fn is_unspaced(corpus: &Corpus) -> bool {
    let words = corpus.sentences.iter().flat_map(|sentence| sentence.words());
    let votes = words.map(first_class).map(|class| match class {
        Class::Unspaced | Class::Hiragana | Class::Katakana => 1,
        _ => -i64::from(class.is_letter()),
    });
    votes.sum::<i64>() > 0
}

/// Whether most sentences end with a sentence mark.
fn ends_with_marks(corpus: &Corpus) -> bool {
    let last =
        corpus.sentences.iter().filter_map(|sentence| sentence.words().last()?.chars().last());
    2 * last.filter(|&c| class_of(c.into()) == Class::Stop).count() > corpus.sentences.len()
}

/// Whether words like `l'` and `dell'` are common.
fn elides<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let (mut all, mut elided) = (0, 0);
    for word in words {
        let mut classes = word.chars().rev().map(|c| class_of(c.into()));
        all += 1;
        elided += usize::from(
            classes.next() == Some(Class::Apostrophe)
                && classes.next().is_some_and(Class::is_letter),
        );
    }
    elided * 300 > all
}

/// Whether letters that Arabic and Persian lack are common.
fn is_urdu<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let votes = words.map(|word| if word.contains(['ے', 'ں', 'ہ', 'ھ']) { 20 } else { -1 });
    votes.sum::<i64>() > 0
}

fn accents(code: Option<&str>) -> &'static str {
    match code {
        Some("it") => "àèéìíòóùú",
        Some("ur") => "آأؤئۂۓۀ",
        _ => "",
    }
}

fn usual_abbreviations(code: Option<&str>) -> &'static str {
    match code {
        Some("en") => "mrs prof gen gov sen rep rev capt col sgt hon messrs mme vs",
        Some("it") => "ss sig sigg dott prof avv ing on art pag prov loc fraz tel mons gen sen",
        Some("es") => "sra srta dra prof avda sta sto excmo gral",
        _ => "",
    }
}

/// The composed characters beyond ASCII in `words`, in both cases.
fn letters<'a>(words: impl Iterator<Item = &'a str>) -> BTreeSet<char> {
    let composer = ComposingNormalizer::new_nfc();
    let mut letters = BTreeSet::new();
    for word in IndexSet::from_iter(words) {
        letters.extend(word.chars().chain(composer.normalize(word).chars()));
    }
    let folded: BTreeSet<u32> = letters.iter().map(|&c| fold_case(c.into())).collect();
    letters.extend(('\u{80}'..'\u{2000}').filter(|&c| folded.contains(&fold_case(c.into()))));
    letters
}

/// Makes the canonically equivalent spellings of `letter` agree.
fn fold_spellings(letter: char, folds: &mut BTreeMap<[char; 2], [char; 2]>) {
    const HANGUL: std::ops::RangeInclusive<char> = '\u{ac00}'..='\u{d7a3}';
    match CanonicalDecomposition::new().decompose(letter) {
        _ if HANGUL.contains(&letter) => {}
        Decomposed::Default => {}
        Decomposed::Singleton(other) => drop(folds.insert([letter, '\0'], [other, '\0'])),
        Decomposed::Expansion(base, mark) => {
            // The runtime only tries to compose when it meets a mark.
            let composes = CanonicalComposition::new().compose(base, mark) == Some(letter);
            if composes && class_of(mark.into()) == Class::Mark {
                folds.insert([base, mark], [letter, '\0']);
                fold_spellings(base, folds);
            } else {
                folds.insert([letter, '\0'], [base, mark]);
            }
        }
    }
}

fn fold_urdu(folds: &mut BTreeMap<[char; 2], [char; 2]>) {
    accents(Some("ur")).chars().for_each(|letter| fold_spellings(letter, folds));
    // Urdu's own yeh and heh take a hamza too, though Unicode does not compose them.
    folds.insert(['\u{6cc}', '\u{654}'], ['\u{626}', '\0']);
    folds.insert(['\u{649}', '\u{654}'], ['\u{626}', '\0']);
    folds.insert(['\u{647}', '\u{654}'], ['\u{6c2}', '\0']);
    let variants = [
        ('\u{64a}', '\u{6cc}'),
        ('\u{649}', '\u{6cc}'),
        ('\u{643}', '\u{6a9}'),
        ('\u{647}', '\u{6c1}'),
        ('\u{629}', '\u{6c3}'),
        ('\u{6c0}', '\u{6c2}'),
        ('\u{66b}', '.'),
        ('\u{66c}', ','),
        ('\u{66a}', '%'),
    ];
    let digits = ['\u{660}', '\u{6f0}'].into_iter().flat_map(|zero| (zero..).zip('0'..='9'));
    let optional =
        ('\u{610}'..='\u{614}').chain('\u{64b}'..='\u{652}').chain('\u{656}'..='\u{658}');
    let dropped = optional.chain(['\u{670}', '\u{640}']).map(|mark| (mark, '\0'));
    let singles = BTreeMap::from_iter(variants.into_iter().chain(digits).chain(dropped));
    folds.extend(singles.iter().map(|(&from, &to)| ([from, '\0'], [to, '\0'])));

    // Presentation forms decompose to Arabic's letters, which then fold as typed ones do.
    for form in ('\u{fb50}'..='\u{fbff}').chain('\u{fe70}'..='\u{fefc}') {
        let plain: String =
            DecomposingNormalizer::new_nfkd().normalize_iter([form].into_iter()).collect();
        let plain = ComposingNormalizer::new_nfc().normalize(plain.trim_start());
        let folded = plain.chars().map(|c| *singles.get(&c).unwrap_or(&c)).filter(|&c| c != '\0');
        let to = match Vec::from_iter(folded)[..] {
            [] => ['\0'; 2],
            [only] if only != form => [only, '\0'],
            [first, second] => [first, second],
            _ => continue,
        };
        folds.insert([form, '\0'], to);
    }
}

/// Words that more often have a dot and then a capital inside a sentence than end one.
fn learn_abbreviations(corpus: &Corpus) -> Vec<&str> {
    let mut votes = IndexMap::<&str, i32>::default();
    for sentence in &corpus.sentences {
        let tokens = Vec::from_iter(sentence.words().flat_map(|word| {
            pieces(word.as_bytes(), 0, false)
                .map(|p| &word[p.start..p.start + p.len])
                .map(|piece| (piece, first_class(piece)))
        }));
        for (at, pair) in tokens.windows(2).enumerate() {
            let (word, class) = pair[0];
            if pair[1].0 == "." && class.is_letter() && (2..=5).contains(&word.chars().count()) {
                *votes.entry(word).or_default() += match tokens.get(at + 2) {
                    Some((_, Class::Upper | Class::Letter | Class::Digit)) => 1,
                    Some((_, Class::Lower | Class::Symbol)) => 0,
                    _ => -2,
                };
            }
        }
    }
    votes.retain(|_, votes| *votes >= 2);
    votes.sort_by(|_, a, _, b| b.cmp(a));
    votes.into_keys().take(MAX_ABBREVIATIONS).collect()
}

fn first_class(word: &str) -> Class {
    word.chars().next().map_or(Class::Space, |c| class_of(c.into()))
}
