//! `nerlet tag`.

mod columns;
mod documents;
mod style;
mod text;

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, ensure};
use nerlet::host::eval::type_names;

use self::style::{Format, Style};
use crate::blocks::InputOptions;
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
}

const EXAMPLES: &str = "Examples:
  echo 'Ada Lovelace was born in London.' | nerlet tag -m en
  nerlet tag -m names.nerlet --format html report.txt > report.html
  nerlet tag -m names.nerlet --columns test.conll
  nerlet tag -m en --field body articles.jsonl";

impl Tag {
    pub fn run(self) -> Result<()> {
        let file = ModelFile::read(&self.model.model)?;
        let (model, options) = (file.open()?, self.input.tagging());
        let labels = type_names(&model);
        if self.columns {
            return self.input.run(&model, options, |_| columns::Columns::new(&model));
        }
        let needed = model.columns();
        ensure!(
            needed == 1,
            "this model reads {needed} columns for each token, so it needs --columns"
        );
        if let Some(field) = &self.field {
            return self.input.run(&model, options, |_| documents::Documents::new(field, &labels));
        }

        let terminal = io::stdout().is_terminal();
        let format = self.format.unwrap_or(if terminal { Format::Pretty } else { Format::Jsonl });
        let (header, footer) = format.frame();
        io::stdout().write_all(header.as_bytes())?;
        self.input.run(&model, options, |path| {
            let file = (self.input.files.len() > 1).then(|| path.display().to_string());
            text::Text::new(&model, options, Style::new(format, &labels, file, terminal))
        })?;
        Ok(io::stdout().write_all(footer.as_bytes())?)
    }
}
