//! `nerlet redact`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use nerlet::host::eval::type_names;
use nerlet::host::{Error, ListFilter, Lists};
use nerlet::{Entity, Model, Redacted, Redactor, TagError, Tagger};

use crate::blocks::{Block, Work};
use crate::documents::{Change, Documents};
use crate::input::InputOptions;
use crate::models::{ModelFile, ModelOption};

/// Replaces the names in text, and leaves every other byte as it was.
///
/// A statistical model misses some names. Check the result before you rely on it.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Redact {
    #[command(flatten)]
    model: ModelOption,
    /// The types to hide, separated by commas [default: all].
    #[arg(long, value_name = "LABELS", value_delimiter = ',')]
    types: Vec<String>,
    /// What takes a name's place. {label} stands for its type.
    #[arg(long, value_name = "TEXT", default_value = "[{label}]")]
    with: String,
    /// A file of phrases to hide wherever they occur, one a line. May be repeated.
    #[arg(long, value_name = "FILE")]
    always: Vec<PathBuf>,
    /// A file of phrases to leave alone, one a line. May be repeated.
    #[arg(long, value_name = "FILE")]
    never: Vec<PathBuf>,
    /// Reads JSON Lines, and redacts this field of each. May be repeated.
    #[arg(long, value_name = "NAME")]
    field: Vec<String>,
    #[command(flatten)]
    input: InputOptions,
}

const EXAMPLES: &str = "Examples:
  echo 'Ada Lovelace was born in London.' | nerlet redact -m en
  nerlet redact -m en --types PER --recall 30 --with '***' letters.txt
  nerlet redact -m en --always staff.txt --never products.txt tickets.txt
  nerlet redact -m en --field subject --field body mail.jsonl";

impl Redact {
    pub fn run(self) -> Result<()> {
        let file = ModelFile::read(&self.model.model)?;
        let (model, options) = (file.open()?, self.input.tagging());
        let needed = model.columns();
        ensure!(needed == 1, "this model reads {needed} columns for each token, so not raw text");
        let lists = Lists::read(&model, &self.always, &self.never, self.input.encoding())?;
        let replacements = Vec::from_iter(lists.labels().map(|l| self.with.replace("{label}", l)));

        let mut redactor = Redactor::new(vec![0; Redactor::buffer_size(&model)]);
        if !self.types.is_empty() {
            let find = |name: &String| {
                model.find_label(name.trim()).with_context(|| {
                    format!(
                        "the model has no type `{name}`: only {}",
                        type_names(&model).join(", ")
                    )
                })
            };
            redactor.hide_only(&self.types.iter().map(find).collect::<Result<Vec<_>>>()?);
        }
        let has_lists = !(self.always.is_empty() && self.never.is_empty());
        let filter = has_lists.then(|| ListFilter::new(&lists));
        let mut text = Text {
            model: &model,
            lines: options.lines,
            redactor,
            filter,
            replacements: &replacements,
        };
        if self.field.is_empty() {
            return self.input.run(&model, options, |_| text.clone());
        }
        let fields = &self.field;
        let documents = Documents::new(move |tagger, document| {
            let mut changes = Vec::new();
            for field in fields {
                let (value, mut redacted) = (document.text(field)?, Vec::new());
                text.redact(tagger, (value.as_bytes(), true), &mut redacted)?;
                if redacted != value.as_bytes() {
                    changes.push(Change::new(field, &String::from_utf8_lossy(&redacted))?);
                }
            }
            Ok(changes)
        });
        self.input.run(&model, options, |_| documents.clone())
    }
}

#[derive(Clone)]
struct Text<'a> {
    model: &'a Model<'a>,
    lines: bool,
    redactor: Redactor<Vec<u8>>,
    filter: Option<ListFilter<'a>>,
    /// For each label.
    replacements: &'a [String],
}

impl Text<'_> {
    fn redact(
        &mut self,
        tagger: &mut Tagger,
        (chunk, last): (&[u8], bool),
        output: &mut Vec<u8>,
    ) -> Result<(), TagError> {
        let Self { redactor, filter, replacements, .. } = self;
        let mut write = |piece: Redacted| match piece {
            Redacted::Kept(bytes) => output.extend_from_slice(bytes),
            Redacted::Hidden(label) => output.extend(replacements[usize::from(label)].as_bytes()),
        };
        let Some(filter) = filter else {
            redactor.feed(tagger, chunk, &mut write)?;
            return if last { redactor.finish(tagger, write) } else { Ok(()) };
        };
        let is_hidden = |entity: &Entity| redactor.hides(entity.label);
        tagger.feed(chunk)?.filter(is_hidden).for_each(|entity| filter.add(entity));
        if last {
            tagger.finish()?.filter(is_hidden).for_each(|entity| filter.add(entity));
        }
        let (spans, settled) = filter.feed(chunk, tagger.settled(), last);
        redactor.feed_spans(chunk, spans, settled, write)?;
        if last {
            redactor.reset();
        }
        Ok(())
    }
}

impl Work for Text<'_> {
    fn find_cut(&self, text: &[u8]) -> Option<usize> {
        match self.filter {
            Some(_) => Lists::find_cut(text),
            None => self.model.find_cut(text, self.lines),
        }
    }

    fn process(
        &mut self,
        tagger: &mut Tagger,
        block: Block,
        output: &mut Vec<u8>,
    ) -> Result<(), Error> {
        Ok(self.redact(tagger, (&block.text, block.ends_run), output)?)
    }
}
