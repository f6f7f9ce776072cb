//! A frozen model: its file, its sections, and opening it.

mod error;
pub(crate) mod file;
mod names;

pub use error::ModelError;
pub use file::FORMAT_VERSION;
use file::{File, Section};
pub(crate) use names::Names;

use crate::crf::{Crf, View, validate};
#[cfg(feature = "rules")]
use crate::fsm::Rules;
use crate::lexicon::WordClasses;
use crate::text::Settings;

/// A model, read in place. It never changes, so any number of threads may share it.
#[derive(Clone, Copy)]
pub struct Model<'m> {
    pub(crate) file: File<'m>,
    pub(crate) names: Names<'m>,
    pub(crate) text: Settings<'m>,
    pub(crate) crf: Crf<'m>,
    #[cfg(feature = "rules")]
    pub(crate) rules: Option<Rules<'m>>,
}

impl<'m> Model<'m> {
    /// Checks `bytes` in linear time and borrows them. They need no alignment, and whatever
    /// follows the model, such as the rest of a flash partition, is ignored.
    ///
    /// # Errors
    ///
    /// If the bytes are not a whole, sound model that this build can run.
    pub fn open(bytes: &'m [u8]) -> Result<Self, ModelError> {
        let file = File::open(bytes)?;
        let section = |kind| file.section(kind).ok_or(ModelError::Corrupt);
        let text = Settings::open(section(Section::TEXT)?).ok_or(ModelError::Corrupt)?;
        let mut crf = Crf::locate(section(Section::CRF)?).ok_or(ModelError::Corrupt)?;
        crf.lexicons = WordClasses(file.section(Section::LEXICONS).unwrap_or_default());
        let names = Names::open(section(Section::NAMES)?, &crf).ok_or(ModelError::Corrupt)?;
        let checked = match crf.is_wide() {
            false => validate::check::<i16>(&crf),
            true if cfg!(feature = "wide-scores") => validate::check::<i32>(&crf),
            true => return Err(ModelError::Unsupported),
        };
        checked.filter(|()| crf.lexicons.is_sound()).ok_or(ModelError::Corrupt)?;
        let model = Self {
            file,
            names,
            text,
            crf,
            #[cfg(feature = "rules")]
            rules: open_rules(&file, &names)?,
        };
        // Nothing would write the keys of hits without rules, or of input columns with them.
        let unwritten = if model.has_rules() { View::COLUMN } else { View::HIT };
        let is_sound = crf.views.iter().all(|view| view.kind != unwritten);
        if is_sound { Ok(model) } else { Err(ModelError::Corrupt) }
    }

    pub(crate) fn has_rules(&self) -> bool {
        self.file.section(Section::RULES).is_some()
    }

    /// The name of an [`Entity::rule`](crate::Entity::rule).
    pub fn rule(&self, rule: u8) -> Option<&'m str> {
        str::from_utf8(self.rule_name(rule)?).ok()
    }

    pub(crate) fn rule_name(&self, rule: u8) -> Option<&'m [u8]> {
        #[cfg(feature = "rules")]
        let all = self.rules.as_ref()?.names;
        #[cfg(not(feature = "rules"))]
        let all = &[];
        names::nth(all, rule.into())
    }

    /// The model's own bytes.
    pub fn as_bytes(&self) -> &'m [u8] {
        self.file.bytes
    }

    /// How many kinds of entity the model finds.
    pub fn label_count(&self) -> usize {
        self.names.label_count()
    }

    /// The name of an [`Entity::label`](crate::Entity::label), such as `LOC`.
    pub fn label(&self, label: u16) -> Option<&'m str> {
        str::from_utf8(self.names.label(label.into())?).ok()
    }

    /// The [`Entity::label`](crate::Entity::label) of entities called `name`.
    pub fn find_label(&self, name: &str) -> Option<u16> {
        self.names.find_label(name.as_bytes())
    }

    /// How many labels a token can have.
    pub fn token_label_count(&self) -> usize {
        self.crf.labels.len()
    }

    /// The name of a label from [`Tagger::label_tokens`](crate::Tagger::label_tokens), such as
    /// `B-LOC`.
    pub fn token_label(&self, label: u16) -> Option<&'m str> {
        str::from_utf8(self.names.token_label(label.into())?).ok()
    }

    /// The first place in `text` where a sentence is sure to end, whatever came before `text` and
    /// comes after it. Tagging the two sides apart, on two threads say, changes no result.
    pub fn find_cut(&self, text: &[u8], lines: bool) -> Option<usize> {
        crate::text::find_cut(&self.text, text, lines || self.text.lines())
    }

    /// How many columns each token must have. A model that needs only one can tag raw text.
    pub fn columns(&self) -> usize {
        self.crf.columns()
    }
}

#[cfg(feature = "rules")]
fn open_rules<'m>(file: &File<'m>, names: &Names) -> Result<Option<Rules<'m>>, ModelError> {
    let Some(section) = file.section(Section::RULES) else { return Ok(None) };
    let rules = Rules::open(section, names.label_count()).ok_or(ModelError::Corrupt)?;
    let stems = rules.table(crate::lexicon::phrases::Spelling::Stem).is_some();
    if stems && !cfg!(feature = "stemmer") { Err(ModelError::Unsupported) } else { Ok(Some(rules)) }
}

impl core::fmt::Debug for Model<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Model").field("bytes", &self.as_bytes().len()).finish_non_exhaustive()
    }
}
