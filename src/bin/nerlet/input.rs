//! The flags of every command that reads text.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result};
use nerlet::host::{Encoding, Error, TextReader};
use nerlet::{Model, Options};

use crate::blocks::{Work, stream};

/// More threads than this would wait for the one that reads.
const MAX_THREADS: usize = 12;

#[derive(clap::Args)]
pub struct InputOptions {
    /// Files to read [default: standard input, which - also names].
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// A single newline ends a sentence.
    #[arg(long)]
    pub lines: bool,
    /// Above 0, finds more names and more that are wrong; below, fewer. Try 20.
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    recall: i8,
    /// The input's encoding, such as windows-1252, or `bytes` to pass over what is not UTF-8
    /// [default: UTF-8, or UTF-16 after a byte-order mark].
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Threads to use on a large input [default: all cores].
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

impl InputOptions {
    pub fn encoding(&self) -> Encoding {
        self.encoding.unwrap_or_default()
    }

    pub fn tagging(&self) -> Options {
        let mut options = Options::default();
        (options.lines, options.recall) = (self.lines, self.recall);
        options
    }

    /// Runs the work for each input on it, and writes the results to standard output.
    pub fn run<W: Work>(
        &self,
        model: &Model,
        options: Options,
        work_for: impl Fn(&Path) -> W,
    ) -> Result<()> {
        let standard_input = [PathBuf::from("-")];
        for path in if self.files.is_empty() { &standard_input } else { &self.files[..] } {
            let (source, name): (Box<dyn Read>, &Path) = if path == &standard_input[0] {
                (Box::new(io::stdin().lock()), Path::new("standard input"))
            } else {
                (Box::new(File::open(path).with_context(|| path.display().to_string())?), path)
            };
            let reader = TextReader::new(source, self.encoding());
            let cores = thread::available_parallelism().map_or(1, usize::from);
            let threads = self.threads.map_or(cores, usize::from).min(MAX_THREADS);
            stream(reader, threads, &work_for(path), (model, options)).map_err(|error| {
                error.downcast::<Error>().map_or_else(|other| other, |e| e.in_file(name).into())
            })?;
        }
        Ok(())
    }
}
