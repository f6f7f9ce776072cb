//! The `nerlet` command: arguments and printing. The work is done by the library.

mod blocks;
mod build;
mod classes;
mod completions;
mod corpus;
mod corpus_options;
mod cv;
mod documents;
mod eval;
mod explain;
mod export;
mod grid;
mod import;
mod input;
mod inspect;
mod lines;
mod models;
mod output;
mod progress;
mod recipe_options;
mod redact;
mod report;
mod size_plot;
mod tag;
mod terminal;
mod train;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// Finds names in text with small, fast models that also run without a heap.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
enum Command {
    Tag(tag::Tag),
    Redact(redact::Redact),
    Train(train::Train),
    Build(build::Build),
    Classes(classes::Classes),
    Eval(eval::Eval),
    Cv(cv::Cv),
    Explain(explain::Explain),
    Inspect(inspect::Inspect),
    Import(import::Import),
    Export(export::Export),
    #[command(subcommand)]
    Corpus(corpus::Command),
    Completions(completions::Completions),
}

const EXAMPLES: &str = "Examples:
  echo 'Ada Lovelace was born in London.' | nerlet tag -m en
  nerlet train train.conll -o names.nerlet
  nerlet eval -m names.nerlet test.conll";

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Tag(command) => command.run(),
        Command::Redact(command) => command.run(),
        Command::Train(command) => command.run(),
        Command::Build(command) => command.run(),
        Command::Classes(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Cv(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Inspect(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Corpus(command) => command.run(),
        Command::Completions(command) => command.run(),
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            terminal::diagnose("error", &format!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// A reader such as `head` has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}
