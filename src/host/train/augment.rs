//! Makes more sentences from a corpus's own: with other names, and in other cases.

use std::borrow::Cow;

use fastrand::Rng;

use crate::host::corpus::{Corpus, Scheme, Sentence, Span};
use crate::host::prelude::*;
use crate::host::recipe::Names;
use crate::host::{LexiconSource, Recipe, lexicon};

/// Where one copy is asked for, this many are made, each weighing that much less. Training then
/// takes no longer, and meets more names.
const VARIETY: f32 = 3.0;
/// The share of names that a copy swaps. The rest keep some of what the sentence was about.
const SWAPPED: f32 = 0.7;

/// A name, word by word.
type Name = Vec<String>;

/// `corpus`, and after it the copies that `recipe` asks for. The templates read `columns`.
pub(super) fn apply<'c>(
    recipe: &Recipe,
    corpus: &'c Corpus,
    columns: usize,
) -> Result<Cow<'c, Corpus>> {
    let options = &recipe.augment;
    let swap = options.swap.or((!options.names.is_empty()).then_some(1.0));
    let [swap, lower, upper] =
        [swap, options.lower_case, options.upper_case].map(|it| it.unwrap_or(0.0) as f32);
    if swap + lower + upper == 0.0 {
        return Ok(Cow::Borrowed(corpus));
    }
    if columns > 1 {
        return Err(Error::new("a model that reads input columns cannot train on altered copies"));
    }
    if swap > 0.0 && corpus.scheme == Scheme::Plain {
        return Err(Error::new("this corpus has a tag on each token, and no names to swap"));
    }
    let names = names_by_type(&options.names, corpus)?;
    let mut random = Rng::with_seed(recipe.training.seed.unwrap_or(1).into());
    let swapped = copies(&corpus.sentences, swap, &mut random, |sentence, random| {
        swap_names(sentence, &names, corpus.scheme, random)
    });
    let mut whole = corpus.clone();
    whole.sentences.extend(swapped);
    let recased = [(lower, str::to_lowercase as fn(&str) -> String), (upper, str::to_uppercase)];
    let recased = recased.map(|(weight, recase)| {
        copies(&whole.sentences, weight, &mut random, |sentence, _| {
            let words = Vec::from_iter(sentence.words().map(recase));
            let differs = !sentence.words().eq(&words);
            differs.then(|| sentence.reworded(&words, sentence.labels.clone()))
        })
    });
    whole.sentences.extend(recased.into_iter().flatten());
    Ok(Cow::Owned(whole))
}

/// Copies of `sentences` that together have `weight` times the weight of those that can be altered.
fn copies(
    sentences: &[Sentence],
    weight: f32,
    random: &mut Rng,
    alter: impl Fn(&Sentence, &mut Rng) -> Option<Sentence>,
) -> Vec<Sentence> {
    let mut copies = Vec::new();
    for sentence in sentences {
        let count = (weight * sentence.weight.0 * VARIETY + random.f32()) as usize;
        copies.extend((0..count).filter_map(|_| alter(sentence, random)));
    }
    copies.iter_mut().for_each(|copy| copy.weight.0 = 1.0 / VARIETY);
    copies
}

fn names_by_type(lists: &[Names], corpus: &Corpus) -> Result<Vec<Vec<Name>>> {
    let mut names = vec![Vec::new(); corpus.types.len()];
    for Names { label, path } in lists {
        let kind = corpus.types.iter().position(|name| name == label).ok_or_else(|| {
            let types = corpus.types.join(", ");
            Error::new(format!("these names are for {label}, but the corpus has {types}"))
                .in_file(path)
        })?;
        let list = lexicon::read_all(&[LexiconSource::new("names", path)]);
        let list = list.map_err(|error| error.in_file(path))?;
        let words =
            |entry: &lexicon::Entry| entry.text.split_whitespace().map(Into::into).collect();
        names[kind].extend(list[0].entries.iter().map(words));
    }
    // Each name counts once, however often it occurs: it is the rare ones that need contexts.
    let mut own = vec![IndexSet::<Name>::default(); corpus.types.len()];
    for sentence in &corpus.sentences {
        let words = Vec::from_iter(sentence.words());
        for Span { start, end, kind } in sentence.spans() {
            own[usize::from(kind)].insert(words[start..end].iter().map(|&it| it.into()).collect());
        }
    }
    let either =
        |(listed, own): (Vec<_>, _)| if listed.is_empty() { Vec::from_iter(own) } else { listed };
    Ok(names.into_iter().zip(own).map(either).collect())
}

/// `sentence` with at least one name swapped, if it has any.
fn swap_names(
    sentence: &Sentence,
    names: &[Vec<Name>],
    scheme: Scheme,
    random: &mut Rng,
) -> Option<Sentence> {
    let (old, mut spans) = (Vec::from_iter(sentence.words()), sentence.spans());
    let surely = random.choice(0..spans.len())?;
    let (mut words, mut done) = (Vec::new(), 0);
    for (number, span) in spans.iter_mut().enumerate() {
        words.extend(&old[done..span.start]);
        let start = words.len();
        if number == surely || random.f32() < SWAPPED {
            words.extend(random.choice(&names[usize::from(span.kind)])?.iter().map(String::as_str));
        } else {
            words.extend(&old[span.start..span.end]);
        }
        (done, *span) = (span.end, Span { start, end: words.len(), ..*span });
    }
    words.extend(&old[done..]);
    Some(sentence.reworded(&words, scheme.encode(&spans, words.len())))
}
