//! Which sentences a recipe wants made from those that it has.

use std::path::PathBuf;
use std::str::FromStr;

use serde::Deserialize;

use super::check_range;
use crate::host::prelude::*;

/// Altered copies of the training sentences. Each number is what the copies weigh against the
/// originals.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "More data"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Augment {
    /// Also trains on copies of the sentences with other names of the same types
    /// [default: 1 with names, else 0].
    #[cfg_attr(feature = "cli", arg(long, value_name = "WEIGHT"))]
    pub swap: Option<f64>,
    /// Names to swap in, one a line. A type with no list takes the corpus's own.
    #[cfg_attr(feature = "cli", arg(long, value_name = "TYPE=FILE"))]
    pub names: Vec<Names>,
    /// Also trains on copies in lower case, as speech recognisers write [default: 0].
    #[cfg_attr(feature = "cli", arg(long, value_name = "WEIGHT"))]
    pub lower_case: Option<f64>,
    /// Also trains on copies in capitals, as headlines have [default: 0].
    #[cfg_attr(feature = "cli", arg(long, value_name = "WEIGHT"))]
    pub upper_case: Option<f64>,
}

/// A list of names to swap in.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Names {
    /// Their entity type.
    pub label: String,
    /// One name a line. A name that is there twice is drawn twice as often.
    pub path: PathBuf,
}

impl FromStr for Names {
    type Err = &'static str;

    fn from_str(argument: &str) -> Result<Self, Self::Err> {
        let (label, path) = argument.split_once('=').ok_or("it needs an = between two names")?;
        Ok(Self { label: label.into(), path: path.into() })
    }
}

impl Augment {
    pub(super) fn check(&self) -> Result<()> {
        check_range("swap", self.swap, 10.0)?;
        check_range("lower-case", self.lower_case, 1.0)?;
        check_range("upper-case", self.upper_case, 1.0)
    }
}
