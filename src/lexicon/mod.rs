//! Words and phrases to classes, and words to stems.

mod classes;
#[cfg(feature = "rules")]
pub(crate) mod phrases;
#[cfg(feature = "stemmer")]
pub(crate) mod stemmer;

pub(crate) use classes::WordClasses;
#[cfg(feature = "host")]
pub(crate) use classes::WordList;
