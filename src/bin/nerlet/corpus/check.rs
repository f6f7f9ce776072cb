//! `nerlet corpus check`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use nerlet::host::corpus::Corpus;

use crate::corpus_options::CorpusOptions;
use crate::terminal::{print, say};

/// Lists every problem in corpora, with its file and line. Fails on any error or warning.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nerlet corpus check train.conll --test test.conll")]
pub struct Check {
    /// Labelled sentences.
    #[arg(required = true, value_name = "CORPUS")]
    corpora: Vec<PathBuf>,
    /// Test data, which is checked too, and must share no sentence with CORPUS.
    #[arg(long, value_name = "CORPUS")]
    test: Vec<PathBuf>,
    #[command(flatten)]
    reading: CorpusOptions,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let sources = self.reading.sources(&[&self.corpora[..], &self.test].concat());
        let (training, test) = sources.split_at(self.corpora.len());
        let [(training, errors), (test, test_errors)] = [training, test].map(Corpus::salvage);
        let errors = [errors, test_errors].concat();
        let (mut warnings, mut notes) = (training.overlap(&test), Vec::new());
        for corpus in [&training, &test] {
            let duplicates = corpus.duplicates();
            warnings.extend(
                [corpus.repairs.clone(), corpus.misspelt_types(), duplicates.conflicts].concat(),
            );
            notes.extend(duplicates.copies);
        }
        warnings.extend(training.unknown_types(&test));
        let levels = [("error", &errors), ("warning", &warnings), ("note", &notes)];
        let problems =
            levels.iter().flat_map(|&(level, list)| list.iter().map(move |p| (p, level)));
        let mut problems = Vec::from_iter(problems);
        problems.sort();
        let lines = problems.iter().map(|(problem, level)| format!("{level}: {problem}\n"));
        print(&String::from_iter(lines))?;

        let counts = levels.map(|(level, list)| {
            format!("{} {level}{}", list.len(), if list.len() == 1 { "" } else { "s" })
        });
        let sentences = training.sentences.len() + test.sentences.len();
        let summary = format!("{} in {sentences} sentences", counts.join(", "));
        ensure!(errors.is_empty() && warnings.is_empty(), summary);
        say(&summary);
        Ok(())
    }
}
