//! Finds the features of every token, with the runtime's own views and keys.

use std::collections::BTreeSet;

use rayon::prelude::*;
use zerocopy::FromZeros;

use super::examples::Examples;
use crate::crf::View;
use crate::host::prelude::*;
use crate::host::template::Template;
use crate::lexicon::WordClasses;
use crate::text::Settings;
use crate::text::word::{Selector, Word};
use crate::wire::Key;

/// A `B` template has no feature at the first token of a sentence, and one that reads lists has
/// none where the words are in none.
pub(super) const NO_FEATURE: u32 = u32::MAX;

/// The features of templates that share their weights, which is usually one template.
pub(super) struct Dictionary {
    pub pairs: bool,
    /// Its templates read lists that training should not rely on.
    pub listed: bool,
    /// How often each key occurs. Its place here is its number.
    pub counts: IndexMap<Key, u32>,
    /// Each template's number, and its feature at every token.
    pub templates: Vec<(usize, Vec<u32>)>,
}

pub(super) fn extract(
    examples: &Examples,
    templates: &[Template],
    text: &Settings,
    lexicons: &WordClasses,
    lists: &[View],
) -> Vec<Dictionary> {
    let views = BTreeSet::from_iter(templates.iter().flat_map(|t| &t.macros).map(|m| m.view));
    let mut keys: HashMap<View, Vec<Key>> =
        views.into_iter().map(|view| (view, Vec::new())).collect();
    let mut word = Word::new_zeroed();
    for value in &examples.values {
        word.load(text, value.as_bytes(), value.len());
        for (view, keys) in &mut keys {
            view.prepare(lexicons, text.seed, &mut word);
            keys.push(word.key(text.seed, view.selector()));
        }
    }
    for (view, keys) in keys.iter_mut().filter(|(view, _)| view.kind == View::HIT) {
        *keys = Vec::from_iter((0..=u8::MAX).map(|hit| {
            word.set_class(hit);
            word.key(text.seed, view.selector())
        }));
    }

    word.set_class(0);
    let unlisted = (lists, word.key(text.seed, Selector::CLASS));

    let mut sharing = IndexMap::<&[String], Vec<usize>>::default();
    for (number, template) in templates.iter().enumerate() {
        sharing.entry(&template.literals).or_default().push(number);
    }
    let groups = Vec::from_iter(sharing.into_values());
    let dictionary = |numbers: Vec<usize>| {
        let (first, mut counts) = (numbers[0], IndexMap::default());
        let found = numbers
            .into_iter()
            .map(|n| (n, look_up(examples, &templates[n], &keys, unlisted, &mut counts)));
        let listed = templates[first].macros.iter().any(|m| lists.contains(&m.view));
        Dictionary { templates: found.collect(), pairs: templates[first].pairs, listed, counts }
    };
    groups.into_par_iter().map(dictionary).collect()
}

fn look_up(
    examples: &Examples,
    template: &Template,
    keys: &HashMap<View, Vec<Key>>,
    (lists, unlisted): (&[View], Key),
    counts: &mut IndexMap<Key, u32>,
) -> Vec<u32> {
    let column = |view: View| {
        if view.kind == View::HIT { &examples.hits } else { &examples.columns[view.column()] }
    };
    let sources =
        template.macros.iter().map(|m| (&keys[&m.view], column(m.view), lists.contains(&m.view)));
    let sources = Vec::from_iter(sources);
    let reads_list = sources.iter().any(|&(.., is_list)| is_list);
    let mut features = vec![NO_FEATURE; examples.gold.len()];
    for sentence in &examples.sentences {
        for at in usize::from(template.pairs)..sentence.len() {
            let mut has_feature = !reads_list;
            let key = template.key(at, sentence.len(), |index, token| {
                let (keys, column, is_list) = sources[index];
                let key = keys[column[sentence.start + token] as usize];
                has_feature |= is_list && key != unlisted;
                key
            });
            if !has_feature {
                continue;
            }
            let entry = counts.entry(key);
            features[sentence.start + at] = entry.index() as u32;
            *entry.or_default() += 1;
        }
    }
    features
}
