//! Why a model did not open.

/// Why [`Model::open`](crate::Model::open) refused some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The bytes do not start as a model does.
    #[error("not a nerlet model")]
    NotAModel,
    /// The model is in a format that this release does not know.
    #[error("unsupported version: the model has format {0}, and this release reads format 1")]
    Version(u16),
    /// The end of the model is missing.
    #[error("the model is truncated")]
    Truncated,
    /// Some bytes have changed since the model was written.
    #[error("the model is damaged: its checksum does not match")]
    Checksum,
    /// The checksum matches, but the contents break the format's rules.
    #[error("the model is corrupt")]
    Corrupt,
    /// The model needs a part that this build leaves out.
    #[error("the model needs a feature that this build of nerlet leaves out")]
    Unsupported,
}
