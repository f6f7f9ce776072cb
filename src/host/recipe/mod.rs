//! Everything that decides a model, from a TOML file or from `train`'s flags.

mod augment;

pub use augment::{Augment, Names};

use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use icu_normalizer::ComposingNormalizerBorrowed;
use serde::Deserialize;

use super::corpus::{Scheme, Source};
use super::prelude::*;
use super::{Encoding, LexiconSource, read_text};

/// What to build a model from, and how.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Recipe {
    /// Kept in the model: its purpose, sources and licence.
    pub description: String,
    /// A language code, such as `it`. Without one, the corpus shows what is needed.
    pub lang: Option<String>,
    /// That of every file which is not UTF-8, and names no encoding of its own.
    pub encoding: Encoding,
    /// The training corpora.
    pub corpus: Vec<Source>,
    /// Corpora that are not trained on, but decide when training stops.
    pub dev: Vec<Source>,
    /// A template file, in place of the default templates.
    pub template: Option<PathBuf>,
    /// Lists of words and phrases, for templates and rules to read.
    pub lexicon: Vec<LexiconSource>,
    /// Rule files, or `contacts` for the built-in rules. With rules, a model needs no corpus.
    pub rules: Vec<PathBuf>,
    /// The same, but each hit is only a feature for the CRF to weigh.
    pub feature_rules: Vec<PathBuf>,
    /// The names of rules and filters to leave out.
    pub disable: Vec<String>,
    /// The whole model never exceeds this. Without it, the limit is 1 MiB.
    pub max_size: Option<ByteSize>,
    /// A single newline ends a sentence. By default, so it does for corpora of utterances.
    pub lines: Option<bool>,
    /// Keep the corpus's tokens, and later the caller's, without splitting them again.
    pub keep_tokens: bool,
    /// Behave as CRF++ does: tokens, bytes and labels as written, any sequence of labels, a
    /// weight for every label of every feature, and nothing pruned.
    pub crfpp: bool,
    /// 16-bit weights in place of 8-bit ones.
    pub wide_scores: bool,
    /// The labels that the CRF itself works with. Output keeps the corpus's spelling.
    pub train_scheme: Option<Scheme>,
    /// More sentences to make from those of the corpora.
    pub augment: Augment,
    /// How the weights are found.
    pub training: Training,
}

/// How to find the weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Algorithm {
    /// Online, with dropout: the fastest, and usually the most accurate.
    #[default]
    Adagrad,
    /// The exact optimum of the penalised likelihood. With an L1 penalty this is OWL-QN.
    Lbfgs,
}

/// Options for the optimiser. Those left out depend on the algorithm and the corpus.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Training"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Training {
    /// How to find the weights [default: adagrad].
    #[cfg_attr(feature = "cli", arg(long))]
    pub algorithm: Option<Algorithm>,
    /// The most passes of AdaGrad, or iterations of L-BFGS.
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub iterations: Option<usize>,
    /// Adds this times the sum of absolute weights to the loss [default: 0].
    #[cfg_attr(feature = "cli", arg(long, value_name = "C1"))]
    pub l1: Option<f64>,
    /// Adds this times the sum of squared weights [default: 0.5 for L-BFGS without L1, else 0].
    #[cfg_attr(feature = "cli", arg(long, value_name = "C2"))]
    pub l2: Option<f64>,
    /// L-BFGS stops when its loss changes by less than this share three times running
    /// [default: 0.0001].
    #[cfg_attr(feature = "cli", arg(long, value_name = "SHARE"))]
    pub tolerance: Option<f64>,
    /// AdaGrad's extra margin against missing a name, which trades precision for recall
    /// [default: 0].
    #[cfg_attr(feature = "cli", arg(long, value_name = "MARGIN"))]
    pub miss_cost: Option<f64>,
    /// The share of sentences that AdaGrad reads without the word lists, so that it still finds
    /// names that are in none [default: 0.1].
    #[cfg_attr(feature = "cli", arg(long, value_name = "SHARE"))]
    pub list_dropout: Option<f64>,
    /// With --max-size, gives up a little accuracy for fewer instructions a token on a
    /// microcontroller: 1 is mild and 3 strong [default: 0].
    #[cfg_attr(feature = "cli", arg(long, value_name = "LEVEL"))]
    pub lean: Option<f64>,
    /// Drops features that occur less often than this [default: 1].
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub min_count: Option<u32>,
    /// Threads to use. They never change the model [default: all cores].
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub threads: Option<usize>,
    /// Seeds the order of examples, dropout and the model's hash [default: 1].
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u32>,
}

impl Training {
    pub(crate) fn is_lean(&self) -> bool {
        self.lean.is_some_and(|level| level > 0.0)
    }

    fn check(&self) -> Result<()> {
        for (name, value) in [("l1", self.l1), ("l2", self.l2), ("tolerance", self.tolerance)] {
            check_range(name, value, 1e9)?;
        }
        check_range("lean", self.lean, 10.0)?;
        check_range("miss-cost", self.miss_cost, 10.0)?;
        check_range("list-dropout", self.list_dropout, 1.0)?;
        if self.algorithm == Some(Algorithm::Lbfgs)
            && self.miss_cost.or(self.list_dropout).is_some()
        {
            return Err(Error::new("miss-cost and list-dropout are for adagrad, not lbfgs"));
        }
        match (self.iterations, self.threads) {
            (Some(0), _) => Err(Error::new("iterations must be at least 1")),
            (_, Some(1025..)) => Err(Error::new("threads must be at most 1024")),
            _ => Ok(()),
        }
    }
}

fn check_range(name: &str, value: Option<f64>, most: f64) -> Result<()> {
    if value.is_some_and(|value| !(0.0..=most).contains(&value)) {
        let most = if most < 1e6 { format!("{most}") } else { format!("{most:e}") };
        return Err(Error::new(format!("{name} must be a number from 0 to {most}")));
    }
    Ok(())
}

impl Recipe {
    /// The default recipe for one corpus.
    pub fn for_corpus(path: impl Into<PathBuf>) -> Self {
        Self { corpus: vec![Source::new(path)], ..Self::default() }
    }

    /// Reads a TOML file. Its paths may hold `${VARIABLES}`, and start from its own folder. Those
    /// of corpora may also hold `*`.
    ///
    /// # Errors
    ///
    /// If it cannot be read, has an unknown or ill-typed key, or names a variable that is not set.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_in(path, Encoding::default())
    }

    /// As [`Recipe::read`], where the recipe or its files may be in another `encoding`.
    ///
    /// # Errors
    ///
    /// As [`Recipe::read`].
    pub fn read_in(path: &Path, encoding: Encoding) -> Result<Self> {
        let text = read_text(path, encoding)?;
        let mut recipe: Recipe = toml::from_str(&text).map_err(|error| {
            let before = &text[..error.span().map_or(0, |span| span.start)];
            Error::at(before.matches('\n').count() + 1, error.message()).in_file(path)
        })?;
        for named in recipe.paths_mut() {
            let written = named.to_string_lossy();
            let expanded = shellexpand::env(&written).map_err(|missing| {
                Error::new(format!("the variable {} is not set", missing.var_name)).in_file(path)
            })?;
            *named = path.with_file_name("").join(&*expanded);
        }
        recipe.encoding = recipe.encoding.or(encoding);
        recipe.compose_names();
        for sources in [&mut recipe.corpus, &mut recipe.dev] {
            sources.iter_mut().for_each(|it| it.encoding = it.encoding.or(recipe.encoding));
            let each = sources.iter().map(matching).collect::<Result<Vec<_>>>();
            *sources = each.map_err(|error| error.in_file(path))?.concat();
        }
        Ok(recipe)
    }

    /// Names are compared with those in other files, which are composed when they are read.
    fn compose_names(&mut self) {
        let compose = |name: &String| ComposingNormalizerBorrowed::new_nfc().normalize(name).into();
        let lexicons =
            self.lexicon.iter_mut().flat_map(|it| it.label.iter_mut().chain([&mut it.name]));
        lexicons.chain(&mut self.disable).for_each(|name| *name = compose(name));
        for source in self.corpus.iter_mut().chain(&mut self.dev) {
            source.rename =
                source.rename.iter().map(|(old, new)| (compose(old), compose(new))).collect();
        }
    }

    /// Refuses options that cannot be meant.
    pub(crate) fn check(&self) -> Result<()> {
        let is_code = |lang: &&String| matches!(lang.find(['-', '_']).unwrap_or(lang.len()), 2 | 3);
        match self.lang.as_ref().filter(|lang| !is_code(lang)) {
            Some(lang) => {
                Err(Error::new(format!("`{lang}` is no language code, such as it or ur")))
            }
            None if self.training.is_lean() && self.max_size.is_none() => {
                Err(Error::new("lean chooses among the weights that fit, so it needs max-size"))
            }
            None => self.augment.check().and(self.training.check()),
        }
    }

    /// Every file and folder that the recipe reads.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.clone().paths_mut().map(|path| path.clone()).collect()
    }

    fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let corpora = self.corpus.iter_mut().chain(&mut self.dev).map(|source| &mut source.path);
        let rules = self.rules.iter_mut().chain(&mut self.feature_rules);
        corpora
            .chain(rules.filter(|path| built_in_rules(path).is_none()))
            .chain(&mut self.template)
            .chain(self.augment.names.iter_mut().map(|names| &mut names.path))
            .chain(self.lexicon.iter_mut().flat_map(LexiconSource::paths_mut))
    }
}

/// The rules that a name stands for in place of a path.
pub(crate) fn built_in_rules(name: &Path) -> Option<&'static str> {
    (name.as_os_str() == "contacts").then_some(include_str!("../rules/contacts.rules"))
}

/// One source for each file that the `*`s in the path of `source` match, in alphabetical order.
fn matching(source: &Source) -> Result<Vec<Source>> {
    let written = source.path.to_string_lossy();
    if !written.contains('*') {
        return Ok(vec![source.clone()]);
    }
    let pattern = Vec::from_iter(written.split('*').map(glob::Pattern::escape)).join("*");
    let paths = glob::glob(&pattern).map_err(Error::new)?;
    let sources =
        paths.map(|path| Ok(Source { path: path.map_err(Error::new)?, ..source.clone() }));
    let sources = sources.collect::<Result<Vec<_>>>()?;
    if sources.is_empty() {
        Err(Error::new(format!("no file matches {written}")))
    } else {
        Ok(sources)
    }
}
