//! `nerlet inspect`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use nerlet::host::{Description, describe};

use crate::models::ModelFile;
use crate::size_plot::SizePlot;
use crate::terminal::{print, print_json};

/// Shows what is in a model, and the workspace that it needs.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Inspect {
    /// A model file, or the name of a bundled model.
    #[arg(short, long)]
    model: Option<PathBuf>,
    /// The same, without the flag.
    #[arg(value_name = "MODEL", required_unless_present_any = ["model", "plot"], conflicts_with = "model")]
    file: Option<PathBuf>,
    /// Prints JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sizes: SizePlot,
}

const EXAMPLES: &str = "Examples:
  nerlet inspect -m en
  nerlet inspect --plot sizes.svg --train train.conll --dev dev.conll";

impl Inspect {
    pub fn run(self) -> Result<()> {
        let file = self.model.or(self.file).map(|path| ModelFile::read(&path)).transpose()?;
        let model = file.as_ref().map(ModelFile::open).transpose()?;
        let description = match model {
            Some(model) if self.sizes.plot.is_none() => describe(&model),
            _ => return self.sizes.run(model.as_ref()),
        };
        if self.json { print_json(&description) } else { Ok(print(&to_text(&description)?)?) }
    }
}

fn to_text(model: &Description) -> Result<String> {
    let sentence_end = if model.lines { "a newline" } else { "a blank line" };
    let facts = [
        ("description", model.notes.description.trim().replace('\n', " ")),
        ("language", model.notes.language.clone()),
        ("size", format!("{} bytes, format {}", model.bytes, model.format)),
        ("workspace", format!("{} bytes at least", model.workspace_bytes)),
        ("labels", model.labels.join(" ")),
        ("token labels", format!("{}: {}", model.token_labels.len(), model.token_labels.join(" "))),
        ("input columns", model.columns.to_string()),
        ("weights", format!("{} bits", model.weight_bits)),
        ("sentences", format!("end at a sentence mark or {sentence_end}")),
        ("undecided", format!("{} tokens at most", model.undecided_limit)),
    ];
    let mut text = String::new();
    for (name, value) in facts.iter().filter(|(_, value)| !value.is_empty()) {
        writeln!(text, "{name:14} {value}")?;
    }
    for (title, parts) in [("section", &model.sections), ("templates", &model.templates)] {
        writeln!(text, "\n    bytes  {title}")?;
        parts.iter().try_for_each(|part| writeln!(text, "{:9}  {}", part.bytes, part.name))?;
    }
    Ok(text)
}
