//! Text that arrives in chunks.

use core::ffi::c_char;

use super::model::{nerlet_model, opened};
use super::options::{nerlet_options, read_options};
use super::pointer::{output, slice};
use super::status::*;
use super::tagger::{Source, nerlet_tagger, ready};

fn go_on(handle: &mut nerlet_tagger, chunk: &'static [u8], last: bool) -> Outcome {
    handle.source = Source::Text(handle.tagger.resume(chunk, last).map_err(from_tag_error)?);
    Ok(())
}

/// Starts a stream, or goes on with one. A chunk may be cut anywhere, even inside a character.
/// Call nerlet_next() until it gives fewer than `capacity`; the chunk's memory is then free to
/// reuse. The entities are those of nerlet_tag() on the whole text, with the same offsets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_feed(
    tagger: *mut nerlet_tagger,
    chunk: *const c_char,
    len: usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (handle, chunk) = unsafe { (ready(tagger)?, slice(chunk.cast(), len)?) };
        go_on(handle, chunk, false)
    })
}

/// Ends a stream. Read its last entities with nerlet_next().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_finish(tagger: *mut nerlet_tagger) -> nerlet_status {
    // SAFETY: the header's contract.
    status_of(|| go_on(unsafe { ready(tagger) }?, &[], true))
}

/// No entity that nerlet_next() has still to give starts before `offset`, so the text before it
/// need not be kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_settled(
    tagger: *const nerlet_tagger,
    offset: *mut u64,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract. A tagger lies in a workspace, which is writable.
        let (handle, offset) = unsafe { (ready(tagger.cast_mut())?, output(offset)?) };
        offset.write(handle.tagger.settled());
        Ok(())
    })
}

/// Abandons the current input, so that the next chunk starts a new stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_reset(tagger: *mut nerlet_tagger) -> nerlet_status {
    // SAFETY: the header's contract.
    status_of(|| unsafe { ready(tagger) }.map(|handle| handle.tagger.reset()))
}

/// The first place in `text` where a sentence is sure to end, whatever comes before and after
/// `text`, or 0 if there is none. Tagging the two sides apart, on two threads say, changes no result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_find_cut(
    model: *const nerlet_model,
    options: *const nerlet_options,
    text: *const c_char,
    len: usize,
    cut: *mut usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (model, options, text, cut) = unsafe {
            (opened(model)?, read_options(options)?, slice(text.cast(), len)?, output(cut)?)
        };
        cut.write(model.find_cut(text, options.lines).unwrap_or(0));
        Ok(())
    })
}
