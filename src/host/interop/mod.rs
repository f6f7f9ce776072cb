//! For those who come from CRF++: its models, and the output of its tagger.

mod binary_model;
mod crf_test;
mod import;
mod text_model;

#[doc(hidden)]
pub use crf_test::{CrfTest, Detail};
pub use import::{ImportOptions, Imported, import};

use super::prelude::*;
use super::template::Template;

/// A CRF++ model, from either kind of file.
#[derive(Debug, PartialEq)]
struct Foreign {
    labels: Vec<String>,
    templates: Vec<Template>,
    /// Each feature's text, and where its weights start.
    features: Vec<(String, usize)>,
    weights: Vec<f32>,
    /// What every score is multiplied by.
    cost_factor: f32,
}

/// The only version of its formats that CRF++ has written.
const VERSION: u32 = 100;

/// How many weights the feature `text` has.
fn weight_count(text: &str, labels: usize) -> usize {
    if text.starts_with('B') { labels * labels } else { labels }
}
