//! Copying a stream, with its entities left out.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use super::model::{nerlet_model, opened};
use super::pointer::{output, slice, slice_mut};
use super::status::*;
use super::tagger::{nerlet_entity, nerlet_tagger, ready};
use crate::{Redacted, Redactor, TagError, Tagger};

/// Redacts a stream. The caller provides the room; the contents are private. A zeroed one is closed.
#[repr(C)]
pub struct nerlet_redactor {
    private_: [u64; 16],
}

/// Where redacted text goes. Neither function may be NULL, throw, or use the same tagger.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct nerlet_writer {
    /// The first argument of both.
    pub context: *mut c_void,
    /// Takes bytes of the input that stay. They may be cut inside a character.
    pub keep: Option<unsafe extern "C" fn(context: *mut c_void, bytes: *const c_char, len: usize)>,
    /// Takes the place of an entity, and of any others that overlap it.
    pub hide: Option<unsafe extern "C" fn(context: *mut c_void, label: u16)>,
}

/// What a `nerlet_redactor` holds.
#[repr(C)]
struct Redacting {
    seal: u32,
    tagger: *mut nerlet_tagger,
    redactor: MaybeUninit<Redactor<&'static mut [u8]>>,
}

const _: () = assert!(size_of::<Redacting>() <= size_of::<nerlet_redactor>());
const _: () = assert!(align_of::<Redacting>() <= align_of::<nerlet_redactor>());

/// cbindgen:ignore
const REDACTING: u32 = 0x7252_454e;

/// # Safety
///
/// `writer` is null, or its functions may be called with its context.
unsafe fn write_to(writer: *const nerlet_writer) -> Outcome<impl FnMut(Redacted)> {
    // SAFETY: as the caller promises.
    let Some(&nerlet_writer { context, keep: Some(keep), hide: Some(hide) }) =
        (unsafe { writer.as_ref() })
    else {
        return Err(NERLET_ERR_NULL);
    };
    // SAFETY: as the caller promises.
    Ok(move |piece: Redacted| unsafe {
        match piece {
            Redacted::Kept(bytes) => keep(context, bytes.as_ptr().cast(), bytes.len()),
            Redacted::Hidden(label) => hide(context, label),
        }
    })
}

/// # Safety
///
/// The header's contract.
unsafe fn with_redactor(
    redactor: *mut nerlet_redactor,
    work: impl FnOnce(&mut Redactor<&'static mut [u8]>, &mut Tagger) -> Result<(), TagError>,
) -> Outcome {
    // SAFETY: as the caller promises, and `Redacting` fits in a `nerlet_redactor`.
    let state = unsafe { redactor.cast::<Redacting>().as_mut() }.ok_or(NERLET_ERR_NULL)?;
    if state.seal != REDACTING {
        return Err(NERLET_ERR_NOT_OPEN);
    }
    // SAFETY: the seal is only set once the rest has been written.
    let (redactor, handle) = unsafe { (state.redactor.assume_init_mut(), ready(state.tagger)?) };
    work(redactor, &mut handle.tagger).map_err(from_tag_error)
}

/// A redactor's buffer of this size is enough for any text. A few hundred bytes do for ordinary
/// prose, if NERLET_ERR_BUFFER_SMALL is an acceptable answer to the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_redactor_buffer_size(
    model: *const nerlet_model,
    bytes: *mut usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (model, bytes) = unsafe { (opened(model)?, output(bytes)?) };
        bytes.write(Redactor::buffer_size(model));
        Ok(())
    })
}

/// Sets a redactor up to hide the entities that have one of `labels`, or all if `label_count` is
/// zero. Text that is not yet settled waits in `buffer`. The tagger and the buffer must outlive
/// the redactor, and serve nothing else during a stream. After a failure the redactor is closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_redactor_init(
    redactor: *mut nerlet_redactor,
    tagger: *mut nerlet_tagger,
    labels: *const u16,
    label_count: usize,
    buffer: *mut c_void,
    bytes: usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the caller gives room for a `nerlet_redactor`, in which a `Redacting` fits.
        let room = unsafe { output(redactor.cast::<Redacting>()) }?;
        let state = room.write(Redacting { seal: 0, tagger, redactor: MaybeUninit::uninit() });
        // SAFETY: the header's contract. No byte of the buffer is used before it is written.
        let (handle, labels, buffer) = unsafe {
            (ready(tagger)?, slice(labels, label_count)?, slice_mut(buffer.cast(), bytes)?)
        };
        if labels.iter().any(|&label| usize::from(label) >= handle.tagger.model().label_count()) {
            return Err(NERLET_ERR_ARGUMENT);
        }
        let redactor = state.redactor.write(Redactor::new(buffer));
        if !labels.is_empty() {
            redactor.hide_only(labels);
        }
        state.seal = REDACTING;
        Ok(())
    })
}

/// Tags the next chunk, which may be cut anywhere, and writes all that is settled. No byte is
/// written until it is known to be in no hidden entity. The chunk is free to reuse on return.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_redact(
    redactor: *mut nerlet_redactor,
    chunk: *const c_char,
    len: usize,
    writer: *const nerlet_writer,
) -> nerlet_status {
    // SAFETY: the header's contract.
    status_of(|| unsafe {
        let (chunk, write) = (slice(chunk.cast(), len)?, write_to(writer)?);
        with_redactor(redactor, |redactor, tagger| redactor.feed(tagger, chunk, write))
    })
}

/// Writes the rest of the stream. The next chunk starts a new one, even after
/// NERLET_ERR_BUFFER_SMALL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_redact_finish(
    redactor: *mut nerlet_redactor,
    writer: *const nerlet_writer,
) -> nerlet_status {
    // SAFETY: the header's contract.
    status_of(|| unsafe {
        let write = write_to(writer)?;
        with_redactor(redactor, |redactor, tagger| redactor.finish(tagger, write))
    })
}

/// Redacts a whole text by spans from anywhere, such as two models and a search of your own. They
/// may overlap. NERLET_ERR_ARGUMENT unless they lie in the text, in order of their starts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_redact_spans(
    text: *const c_char,
    len: usize,
    spans: *const nerlet_entity,
    span_count: usize,
    writer: *const nerlet_writer,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (text, spans, write) =
            unsafe { (slice(text.cast(), len)?, slice(spans, span_count)?, write_to(writer)?) };
        let inside = spans.iter().all(|span| span.start <= span.end && span.end <= len as u64);
        if !inside || !spans.is_sorted_by_key(|span| span.start) {
            return Err(NERLET_ERR_ARGUMENT);
        }
        let spans = spans.iter().map(|span| (span.start..span.end, span.label));
        Redactor::new([]).feed_spans(text, spans, len as u64, write).map_err(from_tag_error)
    })
}
