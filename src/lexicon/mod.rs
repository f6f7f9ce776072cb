//! Words and phrases to classes.

mod classes;

pub(crate) use classes::WordClasses;
#[cfg(feature = "host")]
pub(crate) use classes::WordList;
