//! Setting a lattice up, and reading sentences into it.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use super::model::{nerlet_model, opened};
use super::pointer::{output, slice_mut};
use super::status::*;
use super::tagger::{nerlet_entity, nerlet_tagger, ready};
use crate::tagger::lattice::LATTICE_HANDLE_BYTES;
use crate::{Lattice, LatticeError, Limits};

/// All the ways to label one sentence. It lies inside its workspace, so there is nothing to free.
/// Its tokens are the model's own, and its labels are those of nerlet_model_token_label(). The
/// functions that take one are only in a library built with the `probabilities` feature.
pub struct nerlet_lattice {
    seal: u32,
    lattice: Lattice<'static>,
}

const _: () =
    assert!(size_of::<nerlet_lattice>() + align_of::<nerlet_lattice>() <= LATTICE_HANDLE_BYTES);

/// cbindgen:ignore
const READY: u32 = 0x6c52_454e;

pub(super) fn from_lattice_error(error: LatticeError) -> nerlet_status {
    match error {
        LatticeError::WorkspaceTooSmall { .. } => NERLET_ERR_WORKSPACE_SMALL,
        LatticeError::TooLong { .. } => NERLET_ERR_TOO_LONG,
        LatticeError::NoPath => NERLET_ERR_NO_PATH,
        LatticeError::Limits
        | LatticeError::OtherModel
        | LatticeError::RulesAlone
        | LatticeError::OutOfRange => NERLET_ERR_ARGUMENT,
    }
}

/// # Safety
///
/// `lattice` is null or came from `nerlet_lattice_init`, and nothing else uses it during `'a`.
pub(super) unsafe fn set_up<'a>(lattice: *mut nerlet_lattice) -> Outcome<&'a mut Lattice<'static>> {
    if lattice.is_null() {
        return Err(NERLET_ERR_NULL);
    }
    // SAFETY: as the caller promises. The seal is read first, in case the workspace was wiped.
    unsafe {
        if (*lattice).seal == READY {
            Ok(&mut (*lattice).lattice)
        } else {
            Err(NERLET_ERR_NOT_OPEN)
        }
    }
}

/// The workspace for a lattice that holds sentences of up to `max_tokens` tokens and gives their
/// `max_paths` best paths, which may be 0. It is the same on every target and at any address.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_lattice_size(
    model: *const nerlet_model,
    max_tokens: u32,
    max_paths: u16,
    bytes: *mut usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (model, bytes) = unsafe { (opened(model)?, output(bytes)?) };
        let limits = Limits { tokens: max_tokens, paths: max_paths };
        bytes.write(Lattice::workspace_size(model, limits).map_err(from_lattice_error)?);
        Ok(())
    })
}

/// Sets an empty lattice up in `workspace`, whatever that holds. The model and the workspace must
/// outlive it, and it serves one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_lattice_init(
    model: *const nerlet_model,
    max_tokens: u32,
    max_paths: u16,
    workspace: *mut c_void,
    bytes: usize,
    lattice: *mut *mut nerlet_lattice,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract. No byte of a workspace is used before it is written.
        let (model, workspace, result) =
            unsafe { (opened(model)?, slice_mut(workspace.cast(), bytes)?, output(lattice)?) };
        let limits = Limits { tokens: max_tokens, paths: max_paths };
        let (front, lattice) =
            Lattice::with_handle(model, limits, workspace).map_err(from_lattice_error)?;
        let skip = front.as_ptr().addr().wrapping_neg() % align_of::<nerlet_lattice>();
        let handle = front.as_mut_ptr().wrapping_add(skip).cast::<nerlet_lattice>();
        // SAFETY: `handle` is aligned, and LATTICE_HANDLE_BYTES leaves room for it after any skip.
        unsafe { handle.write(nerlet_lattice { seal: READY, lattice: lattice.cleared() }) };
        result.write(handle);
        Ok(())
    })
}

/// As nerlet_next(), and writes to `confidences` the probability of exactly each entity's span
/// and type, or -1 if its sentence is too long for `lattice`. Entities come when their sentence
/// ends, so all of one input needs the same lattice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_next_with_confidence(
    tagger: *mut nerlet_tagger,
    lattice: *mut nerlet_lattice,
    entities: *mut nerlet_entity,
    confidences: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (count, handle, lattice, entities, confidences) = unsafe {
            (
                output(count)?.write(0),
                ready(tagger)?,
                set_up(lattice)?,
                slice_mut(entities.cast::<MaybeUninit<nerlet_entity>>(), capacity)?,
                slice_mut(confidences.cast::<MaybeUninit<f32>>(), capacity)?,
            )
        };
        if capacity == 0 {
            return Err(NERLET_ERR_ARGUMENT);
        }
        handle.tagger.attach(lattice).map_err(from_lattice_error)?;
        for (entity, confidence) in entities.iter_mut().zip(confidences) {
            let next = handle.tagger.next_with_confidence(handle.source.input(), lattice);
            let Some((found, probability)) = next else { break };
            entity.write(found.into());
            confidence.write(probability.unwrap_or(-1.0));
            *count += 1;
        }
        Ok(())
    })
}

/// As nerlet_settled(), for a stream whose entities wait in `lattice` for their confidence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_lattice_settled(
    tagger: *mut nerlet_tagger,
    lattice: *mut nerlet_lattice,
    offset: *mut u64,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (handle, lattice, offset) =
            unsafe { (ready(tagger)?, set_up(lattice)?, output(offset)?) };
        offset.write(lattice.settled(&handle.tagger));
        Ok(())
    })
}

/// Reads the next sentence of the tagger's input into `lattice`, passing over its entities, and
/// writes its length to `token_count`: 0 once the input is used up. After NERLET_ERR_TOO_LONG,
/// `token_count` is the `max_tokens` that would do, and the next sentence can be read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_next_sentence(
    tagger: *mut nerlet_tagger,
    lattice: *mut nerlet_lattice,
    token_count: *mut usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (count, handle, lattice) =
            unsafe { (output(token_count)?.write(0), ready(tagger)?, set_up(lattice)?) };
        let found = handle.tagger.next_sentence(handle.source.input(), lattice);
        *count = match found {
            Ok(true) => lattice.len(),
            Err(LatticeError::TooLong { tokens }) => tokens,
            _ => 0,
        };
        found.map(drop).map_err(from_lattice_error)
    })
}
