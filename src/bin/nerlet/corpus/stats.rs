//! `nerlet corpus stats`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::corpus_options::CorpusOptions;
use crate::grid::{self, Grid};
use crate::terminal::print_json;

/// Counts the sentences, words and entities of corpora, in all and by group.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nerlet corpus stats train.conll dev.conll test.conll")]
pub struct Stats {
    /// Labelled sentences.
    #[arg(required = true, value_name = "CORPUS")]
    corpora: Vec<PathBuf>,
    /// Prints JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: CorpusOptions,
}

impl Stats {
    pub fn run(self) -> Result<()> {
        let corpus = self.reading.read(&self.corpora)?;
        let total = corpus.stats(0..corpus.sentences.len());
        let groups =
            corpus.groups().into_iter().map(|(name, members)| (name, corpus.stats(members)));
        let mut groups = Vec::from_iter(groups);
        if self.json {
            let mut value = json!(total);
            value["scheme"] = json!(corpus.scheme);
            value["groups"] = groups.iter().map(|(name, stats)| (name, json!(stats))).collect();
            return print_json(&value);
        }
        if groups.len() == 1 {
            groups.clear();
        }
        groups.push(("total".into(), total));
        let columns = ["documents", "sentences", "words", "tokens", "distinct", "entities"];
        let mut sizes = Grid::new("size", columns);
        for (name, of) in &groups {
            sizes.row(
                name,
                [of.documents, of.sentences, of.words, of.tokens, of.distinct_tokens, of.entities],
            );
        }
        let mut types = Grid::new("entities", groups.iter().map(|(name, _)| name));
        for name in groups[0].1.types.keys() {
            types.row(name, groups.iter().map(|(_, stats)| stats.types[name]));
        }
        Ok(grid::print(&[sizes, types])?)
    }
}
