//! `nerlet corpus convert`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use nerlet::host::corpus::{Scheme, Target};
use nerlet::host::write_file;

use crate::corpus_options::CorpusOptions;
use crate::output::check_output;
use crate::terminal::print_data;

/// Writes corpora in another format.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    /// Labelled sentences.
    #[arg(required = true, value_name = "CORPUS")]
    corpora: Vec<PathBuf>,
    /// The format to write.
    #[arg(long, value_name = "FORMAT", default_value = "columns")]
    to: Target,
    /// How to spell the labels [default: as the corpus does].
    #[arg(long, value_name = "SCHEME")]
    to_scheme: Option<Scheme>,
    /// Leaves out columns other than the word and the label.
    #[arg(long)]
    words_only: bool,
    /// The file to write, or the folder for --to parallel [default: standard output].
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: CorpusOptions,
}

const EXAMPLES: &str = "Examples:
  nerlet corpus convert export.jsonl -o train.conll
  nerlet corpus convert articles/ --to-scheme bmes
  nerlet corpus convert train.conll --to utterances";

impl Convert {
    pub fn run(self) -> Result<()> {
        let mut corpus = self.reading.read(&self.corpora)?;
        if self.words_only || !self.to.has_columns() {
            corpus.keep_words_only();
        }
        let texts = corpus.write(self.to, self.to_scheme.unwrap_or(corpus.scheme))?;
        let paths = match (self.output, self.to) {
            (Some(folder), Target::Parallel) => {
                std::fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
                vec![folder.join("seq.in"), folder.join("seq.out")]
            }
            (Some(file), _) => vec![file],
            (None, Target::Parallel) => {
                bail!("this format is two files: name their folder with -o")
            }
            (None, _) => return Ok(print_data(texts[0].as_bytes())?),
        };
        paths.iter().try_for_each(|path| check_output(path, &corpus.files))?;
        Ok(paths
            .iter()
            .zip(texts)
            .try_for_each(|(path, text)| write_file(path, text.as_bytes()))?)
    }
}
