//! `nerlet classes`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use nerlet::host::classes::Clustering;
use nerlet::host::corpus::Source;
use nerlet::host::{Encoding, write_file};

use crate::output::check_output;
use crate::terminal::say;

/// Sorts words into classes, from text or word vectors, as a lexicon to train with.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Classes {
    /// Plain text. With --vectors it only shows which words matter.
    #[arg(value_name = "TEXT", required_unless_present_any = ["corpus", "vectors"])]
    texts: Vec<PathBuf>,
    /// A labelled corpus, whose words are read as more text.
    #[arg(long, value_name = "CORPUS", num_args = 1..)]
    corpus: Vec<PathBuf>,
    /// A word2vec, fastText or GloVe text file, or the folder of a Hugging Face model.
    #[arg(long, value_name = "PATH")]
    vectors: Option<PathBuf>,
    /// Where to write the lexicon.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How many classes each level has. Each level takes a byte a word in the model.
    #[arg(long, value_name = "COUNTS", value_delimiter = ',', default_value = "64,255,255")]
    levels: Vec<u8>,
    /// The most words to keep.
    #[arg(long, value_name = "N", default_value = "80000")]
    max_words: NonZeroUsize,
    /// The encoding of the text and the corpora [default: UTF-8, or UTF-16 after a byte-order mark].
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Seeds the clustering.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
}

const EXAMPLES: &str = "Examples:
  nerlet classes archive/*.txt -o classes.tsv
  nerlet classes --vectors LaBSE/ --corpus train.conll -o classes.tsv
  nerlet train train.conll --lexicon classes=classes.tsv -o names.nerlet";

impl Classes {
    pub fn run(self) -> Result<()> {
        check_output(&self.output, &[&self.texts, &self.corpus, self.vectors.as_slice()].concat())?;
        let encoding = self.encoding.unwrap_or_default();
        let corpora = self.corpus.iter().map(|path| Source { encoding, ..Source::new(path) });
        let clustering = Clustering {
            texts: self.texts,
            encoding,
            corpora: corpora.collect(),
            vectors: self.vectors,
            levels: self.levels,
            max_words: self.max_words.get(),
            seed: self.seed,
        };
        let lexicon = clustering.run()?;
        write_file(&self.output, lexicon.as_bytes())?;
        say(&format!("wrote {}: {} words", self.output.display(), lexicon.lines().count()));
        Ok(())
    }
}
