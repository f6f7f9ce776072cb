//! `nerlet tag`.

mod columns;
mod confidence;
mod style;
mod text;

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, ensure};
use nerlet::host::interop::Detail;

use self::confidence::{ConfidenceOptions, Weigher};
use self::style::{Format, Record, Style};
use crate::documents::{Change, Documents};
use crate::input::InputOptions;
use crate::models::{ModelFile, ModelOption};

/// Finds the entities in text.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Tag {
    #[command(flatten)]
    model: ModelOption,
    /// How to show entities [default: pretty on a terminal, otherwise jsonl].
    #[arg(long)]
    format: Option<Format>,
    /// Reads one token a line, and repeats each line with a tab and its label.
    #[arg(long, conflicts_with_all = ["format", "lines"])]
    columns: bool,
    /// Reads JSON Lines, tags this field of each, and adds an "entities" array.
    #[arg(long, value_name = "NAME", conflicts_with_all = ["format", "columns"])]
    field: Option<String>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    confidence: ConfidenceOptions,
    #[command(flatten)]
    detail: Detail,
}

const EXAMPLES: &str = "Examples:
  echo 'Ada Lovelace was born in London.' | nerlet tag -m en
  nerlet tag -m names.nerlet --format html report.txt > report.html
  nerlet tag -m names.nerlet --columns test.conll
  nerlet tag -m names.nerlet --columns -v1 -n 3 test.conll
  nerlet tag -m en --confidence --min-confidence 0.9 report.txt
  nerlet tag -m en --field body articles.jsonl";

impl Tag {
    pub fn run(self) -> Result<()> {
        let file = ModelFile::read(&self.model.model)?;
        let (model, options) = (file.open()?, self.input.tagging());
        let names = style::Names::of(&model);
        if self.columns {
            return self.input.run(&model, options, |_| columns::Columns::new(&model, self.detail));
        }
        let needed = model.columns();
        ensure!(
            needed == 1,
            "this model reads {needed} columns for each token, so it needs --columns"
        );
        let weigher = || Weigher::new(&model, self.confidence);
        if let Some(field) = &self.field {
            let (mut weigher, names) = (weigher(), &names);
            let documents = Documents::new(move |tagger, document| {
                let (text, mut records) = (document.text(field)?, Vec::new());
                weigher.weigh(tagger.tag(&text)?, |entity, confidence| {
                    let found = &text.as_bytes()[entity.range()];
                    records.push(Record::new(entity, confidence, names, found));
                })?;
                Ok(vec![Change::new("entities", &records)?])
            });
            return self.input.run(&model, options, |_| documents.clone());
        }

        let terminal = io::stdout().is_terminal();
        let needs_json = self.confidence.confidence;
        let usual = if terminal && !needs_json { Format::Pretty } else { Format::Jsonl };
        let format = self.format.unwrap_or(usual);
        ensure!(format == Format::Jsonl || !needs_json, "only --format jsonl shows --confidence");
        let (header, footer) = format.frame();
        io::stdout().write_all(header.as_bytes())?;
        self.input.run(&model, options, |path| {
            let file = (self.input.files.len() > 1).then(|| path.display().to_string());
            text::Text::new(&model, options, Style::new(format, &names, file), weigher())
        })?;
        Ok(io::stdout().write_all(footer.as_bytes())?)
    }
}
