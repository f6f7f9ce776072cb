//! Errors that say where and why.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::prelude::rust_2024::*;

/// A result with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What is wrong and, where they are known, the file and the line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Error {
    path: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
}

impl Error {
    /// An error that belongs to no file.
    pub fn new(cause: impl Display) -> Self {
        Self { path: None, line: None, cause: cause.to_string() }
    }

    /// An error on `line`, counted from 1, of a file that [`Error::in_file`] will name.
    pub fn at(line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// What is wrong, without where.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// Adds a clause to the cause.
    pub(crate) fn and(self, clause: &str) -> Self {
        Self { cause: format!("{}; {clause}", self.cause), ..self }
    }

    /// Names the file, unless the error names one already.
    #[must_use]
    pub fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}

impl From<crate::ModelError> for Error {
    fn from(error: crate::ModelError) -> Self {
        Self::new(error)
    }
}

impl From<crate::LatticeError> for Error {
    fn from(error: crate::LatticeError) -> Self {
        Self::new(error)
    }
}

impl From<crate::TagError> for Error {
    fn from(error: crate::TagError) -> Self {
        Self::new(error)
    }
}
