//! From a recipe to a frozen model.

mod adagrad;
mod augment;
mod examples;
mod features;
mod lattice;
mod lbfgs;
mod likelihood;
mod problem;
mod report;
mod schedule;
#[cfg(test)]
mod tests;

pub use report::{Built, DevReport, Event, Stop};

use self::examples::{Examples, Labelling};
use self::features::Dictionary;
use self::problem::{Problem, Thresholds};
use self::schedule::Schedule;
use super::corpus::{Corpus, Scheme, Source};
use super::freeze::text::TextSettings;
use super::freeze::{Blueprint, Goal, MAX_MODEL_BYTES};
use super::knowledge::Knowledge;
use super::labels::MAX_LABELS;
use super::prelude::*;
use super::recipe::Algorithm;
use super::template::Template;
use super::{Notes, Recipe, language, read_text};
use crate::fsm::Rules;
use crate::lexicon::WordClasses;
use crate::model::file::Section;
use crate::text::flag;

/// The size limit when a recipe gives none.
const DEFAULT_MAX_BYTES: usize = 1 << 20;
/// Below this, more templates gain a point or two; above, they mostly slow tagging down.
const SMALL_CORPUS_TOKENS: usize = 100_000;
/// A template with this many weights gets a note before they are allocated.
const MANY_WEIGHTS: usize = 2_000_000;

/// Takes news of how training is going.
pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);

/// Reads a recipe's corpora, trains and freezes. The same recipe always gives the same bytes.
///
/// # Errors
///
/// If an input cannot be read or is malformed, or a limit is exceeded. All of that is found before
/// the first iteration.
pub fn build(recipe: &Recipe, listener: Listener) -> Result<Built> {
    if recipe.corpus.is_empty() {
        return Ok(Built::untrained(Knowledge::read(recipe)?.into_model(recipe)?));
    }
    let read = |sources: &[Source]| {
        // CRF++'s templates count columns from the first, even if that only numbers the tokens.
        let first = recipe.crfpp.then_some(0);
        let as_read = |s: &Source| Source { token_column: s.token_column.or(first), ..s.clone() };
        Corpus::read(&Vec::from_iter(sources.iter().map(as_read)))
    };
    let corpus = read(&recipe.corpus)?;
    let dev = (!recipe.dev.is_empty()).then(|| read(&recipe.dev)).transpose()?;
    let warnings = std::iter::once(&corpus).chain(&dev).flat_map(Corpus::warnings);
    warnings.for_each(|warning| listener(Event::Warning(warning)));
    in_thread_pool(recipe, || train(recipe, &corpus, dev.as_ref(), listener))
}

/// Checks the training options of `recipe`, and does `work` with as many threads as they ask for.
pub(crate) fn in_thread_pool<T: Send>(
    recipe: &Recipe,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    recipe.check()?;
    let threads = rayon::ThreadPoolBuilder::new().num_threads(recipe.training.threads.unwrap_or(0));
    threads.build().map_err(Error::new)?.install(work)
}

/// As [`build`], on corpora that are in memory, in the current thread pool.
pub(crate) fn train(
    recipe: &Recipe,
    corpus: &Corpus,
    dev: Option<&Corpus>,
    listener: Listener,
) -> Result<Built> {
    let (blueprint, problem) = prepare(recipe, corpus, listener)?;
    dev.map(|dev| check_dev(dev, &blueprint)).transpose()?;
    let least = blueprint.least_bytes()?;
    let budget = match recipe.max_size {
        Some(size) => usize::try_from(size.0).unwrap_or(usize::MAX).min(MAX_MODEL_BYTES),
        None if recipe.crfpp => MAX_MODEL_BYTES,
        // Lexicons cannot be pruned, and must leave the weights some room.
        None => DEFAULT_MAX_BYTES.max(least + DEFAULT_MAX_BYTES / 2),
    };
    if budget < least {
        return Err(Error::new(format!(
            "no model fits in {budget} bytes: with these labels, templates and lexicons the minimum is {least}"
        )));
    }
    Schedule::new(recipe, &blueprint, &problem, budget, dev, listener).run()
}

/// Refuses a dev corpus that could not tell one iteration from another.
fn check_dev(dev: &Corpus, blueprint: &Blueprint) -> Result<()> {
    let needed =
        1 + blueprint.templates.iter().filter_map(Template::last_column).max().unwrap_or(0);
    let cause = if dev.columns() < needed {
        format!("the templates read {needed} columns, and this dev corpus has {}", dev.columns())
    } else if !dev.types.iter().any(|name| blueprint.labels.types.contains(name)) {
        "this dev corpus has no entity of a type that is trained".into()
    } else {
        return Ok(());
    };
    Err(Error::new(cause).in_file(&dev.files[0]))
}

fn prepare(recipe: &Recipe, corpus: &Corpus, listener: Listener) -> Result<(Blueprint, Problem)> {
    let knowledge = Knowledge::read(recipe)?;
    let mut templates = read_templates(recipe, corpus.columns(), &knowledge)?;
    let unspaced = !recipe.keep_tokens && !recipe.crfpp && language::is_unspaced(corpus);
    if recipe.template.is_none() && unspaced {
        templates.extend(Template::for_unspaced_script()?);
    } else if recipe.template.is_none() && corpus.token_count() < SMALL_CORPUS_TOKENS {
        templates.extend(Template::for_small_corpus()?);
    }
    if recipe.template.is_none() && recipe.training.is_lean() {
        templates.retain(|template| !template.is_nearly_implied());
    }
    let columns = 1 + templates.iter().filter_map(Template::last_column).max().unwrap_or(0);
    let text = text_settings(recipe, corpus, columns, &knowledge);
    let section = text.to_section();
    let settings = TextSettings::open(&section);

    let corpus = &*augment::apply(recipe, corpus, columns)?;
    let labelling = labelling(recipe, corpus, unspaced && columns == 1)?;
    let mut examples = Examples::new(corpus, &settings, columns, labelling)?;
    let mut labels = examples.labels.clone();
    if labels.len() < 2 {
        return Err(Error::new("every token has the same label, so there is nothing to learn"));
    }
    let goal = match recipe.max_size {
        Some(size) if size.0 < DEFAULT_MAX_BYTES as u64 => Goal::Size,
        None if recipe.crfpp => Goal::Fidelity,
        _ => Goal::Speed,
    };
    let sections = knowledge.freeze(&templates, &mut labels.types, &settings, goal)?;
    let find = |wanted| sections.iter().find(|(kind, _)| *kind == wanted).map(|(_, it)| &it[..]);
    let lexicons = WordClasses(find(Section::LEXICONS).unwrap_or_default());
    if let Some(rules) = find(Section::RULES).and_then(|it| Rules::open(it, labels.types.len())) {
        examples.find_hits(corpus, &rules, &settings);
    }
    let drops_lists = recipe.training.algorithm != Some(Algorithm::Lbfgs);
    let lists = if drops_lists { knowledge.lists() } else { Vec::new() };
    let dictionaries = features::extract(&examples, &templates, &settings, &lexicons, &lists);
    let thresholds = thresholds(recipe, &dictionaries, labels.len());
    for dictionary in &dictionaries {
        note_surprises(dictionary, &templates, labels.len(), thresholds, listener);
    }
    let problem = Problem::new(examples, &templates, dictionaries, thresholds)?;

    let written = templates.iter().map(|template| format!("{template}\n"));
    let notes = Notes {
        scheme: corpus.scheme,
        language: recipe.lang.clone().unwrap_or_default(),
        description: recipe.description.clone(),
        templates: if recipe.template.is_some() { written.collect() } else { String::new() },
    };
    let wide_scores = recipe.wide_scores || goal == Goal::Fidelity;
    Ok((Blueprint { text, labels, templates, notes, goal, wide_scores, sections }, problem))
}

fn read_templates(recipe: &Recipe, columns: usize, knowledge: &Knowledge) -> Result<Vec<Template>> {
    let Some(path) = &recipe.template else { return knowledge.default_templates() };
    let lexicons = knowledge.lexicon_names();
    let checked = Template::parse_naming(&read_text(path, recipe.encoding)?, &lexicons).and_then(
        |templates| {
            templates.iter().try_for_each(|template| template.check_columns(columns))?;
            templates.iter().try_for_each(|template| template.check_lexicons(lexicons.len()))?;
            Ok(templates)
        },
    );
    checked.map_err(|error| error.in_file(path))
}

fn text_settings(
    recipe: &Recipe,
    corpus: &Corpus,
    columns: usize,
    knowledge: &Knowledge,
) -> TextSettings {
    let flags = [
        (flag::LINES, recipe.lines.unwrap_or(corpus.utterances)),
        (flag::KEEP_TOKENS, recipe.keep_tokens || recipe.crfpp || columns > 1),
        (flag::RAW_BYTES, recipe.crfpp),
    ];
    let mut text = TextSettings {
        seed: fastrand::Rng::with_seed(recipe.training.seed.unwrap_or(1).into()).u32(..),
        flags: flags.iter().filter(|(_, set)| *set).map(|(flag, _)| flag).sum(),
        ..TextSettings::default()
    };
    knowledge.adapt(&mut text);
    language::adapt(&mut text, corpus, recipe.lang.as_deref());
    text
}

fn labelling(recipe: &Recipe, corpus: &Corpus, unspaced: bool) -> Result<Labelling> {
    Ok(Labelling::In(match (recipe.train_scheme, corpus.scheme) {
        (None, _) if recipe.crfpp => return Ok(Labelling::AsWritten),
        (Some(_), _) if recipe.crfpp => {
            return Err(Error::new("crfpp keeps labels as written, so it takes no train-scheme"));
        }
        (Some(Scheme::Iob1 | Scheme::Bare | Scheme::Plain), _) => {
            return Err(Error::new("train-scheme must be iob2, bioes, bilou or bmes"));
        }
        (_, Scheme::Plain) => Scheme::Plain,
        (Some(chosen), _) => chosen,
        (None, _) if unspaced && 4 * (corpus.types.len() + 1) <= MAX_LABELS => {
            return Ok(Labelling::WithWordEdges);
        }
        (None, Scheme::Iob1 | Scheme::Bare) => Scheme::Iob2,
        (None, written) => written,
    }))
}

fn thresholds(recipe: &Recipe, dictionaries: &[Dictionary], labels: usize) -> Thresholds {
    // Dense features are more accurate. They cost memory, and L-BFGS sweeps over all of it.
    let affordable = match recipe.training.algorithm.unwrap_or_default() {
        _ if recipe.crfpp => usize::MAX,
        Algorithm::Adagrad => 8_000_000,
        Algorithm::Lbfgs => 300_000,
    };
    let min_count = recipe.training.min_count.unwrap_or(1);
    let mut thresholds = Thresholds { min_count, dense_count: min_count.max(1) };
    let weights = |thresholds| {
        dictionaries.iter().map(move |d| problem::dense_weights(d, labels, thresholds))
    };
    while weights(thresholds).sum::<usize>() > affordable {
        thresholds.dense_count += thresholds.dense_count.div_ceil(4);
    }
    thresholds
}

fn note_surprises(
    dictionary: &Dictionary,
    templates: &[Template],
    labels: usize,
    thresholds: Thresholds,
    listener: Listener,
) {
    let members =
        Vec::from_iter(dictionary.templates.iter().map(|(number, _)| &templates[*number]));
    if let [first, second, ..] = members[..] {
        listener(Event::Note(first.note_sharing(second)));
    }
    let weights = problem::dense_weights(dictionary, labels, thresholds);
    if weights >= MANY_WEIGHTS {
        listener(Event::Note(format!(
            "`{}` has {weights} dense weights, which take {} a copy; AdaGrad keeps 4 copies and L-BFGS about 20",
            members[0],
            bytesize::ByteSize(4 * weights as u64),
        )));
    }
}
