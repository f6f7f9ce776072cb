//! The flags that fill a recipe, which `train` and `cv` share.

use std::path::PathBuf;

use bytesize::ByteSize;
use nerlet::host::corpus::Scheme;
use nerlet::host::recipe::{Augment, Training};
use nerlet::host::{LexiconSource, Recipe};

use crate::corpus_options::{CorpusOptions, name_and_value};

#[derive(clap::Args)]
pub struct RecipeOptions {
    /// Labelled sentences.
    #[arg(required_unless_present = "rules", value_name = "CORPUS")]
    corpora: Vec<PathBuf>,
    /// A language code such as it or ur [default: what the corpus shows].
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
    /// Feature templates, as in CRF++ [default: built in, on words alone].
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// A list of words and phrases, each with any class after a tab, to learn from as well.
    #[arg(long, value_name = "NAME=FILE", value_parser = name_and_value)]
    lexicon: Vec<(String, String)>,
    /// A rule file, or `contacts` for e-mail addresses, URLs, phone numbers and dates.
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
    /// The same, but each hit is only a feature for the CRF to weigh.
    #[arg(long, value_name = "FILE")]
    feature_rules: Vec<PathBuf>,
    /// Leaves out a rule or a filter.
    #[arg(long, value_name = "RULE")]
    disable: Vec<String>,
    /// The most that the model may take, such as 64KiB [default: 1MiB].
    #[arg(long, value_name = "SIZE")]
    max_size: Option<ByteSize>,
    /// When the model tags text, a single newline ends a sentence.
    #[arg(long)]
    lines: bool,
    /// Keeps the corpus's tokens, and later the caller's, without splitting them again.
    #[arg(long)]
    keep_tokens: bool,
    /// Behaves as CRF++: tokens and labels as written, any sequence of labels, nothing pruned.
    #[arg(long)]
    crfpp: bool,
    /// Stores 16-bit weights in place of 8-bit ones.
    #[arg(long)]
    wide_scores: bool,
    /// The labels that the CRF works with: iob2, bioes, bilou or bmes. Output keeps the corpus's.
    #[arg(long, value_name = "SCHEME", hide_possible_values = true)]
    train_scheme: Option<Scheme>,
    #[command(flatten)]
    augment: Augment,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    pub reading: CorpusOptions,
}

impl RecipeOptions {
    pub fn recipe(&self) -> Recipe {
        Recipe {
            lang: self.lang.clone(),
            encoding: self.reading.encoding(),
            corpus: self.reading.sources(&self.corpora),
            template: self.template.clone(),
            lexicon: self
                .lexicon
                .iter()
                .map(|(name, path)| LexiconSource::new(name, path))
                .collect(),
            rules: self.rules.clone(),
            feature_rules: self.feature_rules.clone(),
            disable: self.disable.clone(),
            max_size: self.max_size,
            lines: self.lines.then_some(true),
            keep_tokens: self.keep_tokens,
            crfpp: self.crfpp,
            wide_scores: self.wide_scores,
            train_scheme: self.train_scheme,
            augment: self.augment.clone(),
            training: self.training.clone(),
            ..Recipe::default()
        }
    }
}
