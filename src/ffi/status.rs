//! What a call can answer.

use core::ffi::c_char;

use crate::{ModelError, TagError};

/// NERLET_OK, or why a call failed. Numbers are never reused, and an unknown one is a failure.
pub type nerlet_status = i32;

pub(super) type Outcome<T = ()> = Result<T, nerlet_status>;

/// Success.
pub const NERLET_OK: nerlet_status = 0;
/// A pointer that may not be NULL was.
pub const NERLET_ERR_NULL: nerlet_status = 1;
/// An unknown flag or label, a wrong `size` field, or counts that do not agree.
pub const NERLET_ERR_ARGUMENT: nerlet_status = 2;
/// The model is zeroed or failed to open, or a tagger or redactor was never set up.
pub const NERLET_ERR_NOT_OPEN: nerlet_status = 3;
/// The bytes do not start as a model does.
pub const NERLET_ERR_NOT_A_MODEL: nerlet_status = 10;
/// The model is in a format that this release does not know.
pub const NERLET_ERR_MODEL_VERSION: nerlet_status = 11;
/// The end of the model is missing.
pub const NERLET_ERR_MODEL_TRUNCATED: nerlet_status = 12;
/// Some bytes have changed since the model was written.
pub const NERLET_ERR_MODEL_CHECKSUM: nerlet_status = 13;
/// The checksum matches, but the contents break the format's rules.
pub const NERLET_ERR_MODEL_CORRUPT: nerlet_status = 14;
/// The model needs a part that this build leaves out.
pub const NERLET_ERR_MODEL_UNSUPPORTED: nerlet_status = 15;
/// The workspace is smaller than nerlet_workspace_size() says.
pub const NERLET_ERR_WORKSPACE_SMALL: nerlet_status = 20;
/// The model reads more input columns than were given. Raw text has one.
pub const NERLET_ERR_COLUMNS: nerlet_status = 21;
/// A chunk was fed before nerlet_next() had given all entities of the one before.
pub const NERLET_ERR_UNREAD: nerlet_status = 22;
/// A redactor's buffer cannot hold the text that is not yet settled. None of that was written.
pub const NERLET_ERR_BUFFER_SMALL: nerlet_status = 30;
#[cfg_attr(not(feature = "probabilities"), allow(dead_code))]
/// The sentence has more tokens than the lattice has room for.
pub const NERLET_ERR_TOO_LONG: nerlet_status = 40;
#[cfg_attr(not(feature = "probabilities"), allow(dead_code))]
/// The labels that are left make no legal path, or fewer paths than were asked for.
pub const NERLET_ERR_NO_PATH: nerlet_status = 41;

/// A sentence in English for any status. Never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn nerlet_status_message(status: nerlet_status) -> *const c_char {
    match status {
        NERLET_OK => c"success",
        NERLET_ERR_NULL => c"a required pointer is null",
        NERLET_ERR_ARGUMENT => c"an argument is out of range",
        NERLET_ERR_NOT_OPEN => c"the model or tagger is not open",
        NERLET_ERR_NOT_A_MODEL => c"not a nerlet model",
        NERLET_ERR_MODEL_VERSION => c"unsupported version of the model format",
        NERLET_ERR_MODEL_TRUNCATED => c"the model is truncated",
        NERLET_ERR_MODEL_CHECKSUM => c"the model's checksum does not match",
        NERLET_ERR_MODEL_CORRUPT => c"the model is corrupt",
        NERLET_ERR_MODEL_UNSUPPORTED => c"the model needs a feature that this build leaves out",
        NERLET_ERR_WORKSPACE_SMALL => c"the workspace is too small",
        NERLET_ERR_COLUMNS => c"the model reads more input columns",
        NERLET_ERR_UNREAD => c"the previous chunk's entities have not all been read",
        NERLET_ERR_BUFFER_SMALL => c"the redactor's buffer is too small",
        #[cfg(feature = "probabilities")]
        NERLET_ERR_TOO_LONG => c"the sentence is too long for the lattice",
        #[cfg(feature = "probabilities")]
        NERLET_ERR_NO_PATH => c"no legal path is left",
        _ => c"unknown status",
    }
    .as_ptr()
}

/// Runs the body of an exported function.
#[inline(always)]
pub(super) fn status_of(body: impl FnOnce() -> Outcome) -> nerlet_status {
    body().err().unwrap_or(NERLET_OK)
}

pub(super) fn from_model_error(error: ModelError) -> nerlet_status {
    match error {
        ModelError::NotAModel => NERLET_ERR_NOT_A_MODEL,
        ModelError::Version(_) => NERLET_ERR_MODEL_VERSION,
        ModelError::Truncated => NERLET_ERR_MODEL_TRUNCATED,
        ModelError::Checksum => NERLET_ERR_MODEL_CHECKSUM,
        ModelError::Corrupt => NERLET_ERR_MODEL_CORRUPT,
        ModelError::Unsupported => NERLET_ERR_MODEL_UNSUPPORTED,
    }
}

pub(super) fn from_tag_error(error: TagError) -> nerlet_status {
    match error {
        TagError::WorkspaceTooSmall { .. } => NERLET_ERR_WORKSPACE_SMALL,
        TagError::Columns { .. } => NERLET_ERR_COLUMNS,
        TagError::Shape => NERLET_ERR_ARGUMENT,
        TagError::BufferTooSmall => NERLET_ERR_BUFFER_SMALL,
        TagError::Unread => NERLET_ERR_UNREAD,
    }
}
