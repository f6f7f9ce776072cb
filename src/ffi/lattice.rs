//! Confidence, marginals, the n best paths and pinned labels.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use super::model::{nerlet_model, opened};
use super::pointer::{Outcome, output, slice, slice_mut};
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

/// An entity on some path through a lattice.
#[repr(C)]
pub struct nerlet_span {
    /// Its first token in the lattice.
    pub start: u32,
    /// One past its last.
    pub end: u32,
    /// Its type, for nerlet_model_label().
    pub label: u16,
}

const _: () =
    assert!(size_of::<nerlet_lattice>() + align_of::<nerlet_lattice>() <= LATTICE_HANDLE_BYTES);

/// cbindgen:ignore
const READY: u32 = 0x6c52_454e;

fn from_lattice_error(error: LatticeError) -> nerlet_status {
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
unsafe fn set_up<'a>(lattice: *mut nerlet_lattice) -> Outcome<&'a mut Lattice<'static>> {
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

/// The bytes of a token in the caller's text, or the caller's token that it is or is part of.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_lattice_token(
    lattice: *mut nerlet_lattice,
    token: usize,
    start: *mut u64,
    end: *mut u64,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (lattice, start, end) = unsafe { (set_up(lattice)?, output(start)?, output(end)?) };
        let place = lattice.token(token).ok_or(NERLET_ERR_ARGUMENT)?;
        start.write(place.start);
        end.write(place.end);
        Ok(())
    })
}

/// # Safety
///
/// The header's contract.
unsafe fn restrict(
    lattice: *mut nerlet_lattice,
    token: usize,
    (labels, count): (*const u16, usize),
    keep_listed: bool,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: as the caller promises.
        let (lattice, labels) = unsafe { (set_up(lattice)?, slice(labels, count)?) };
        if !lattice.are_labels(labels) {
            return Err(NERLET_ERR_ARGUMENT);
        }
        let allowed = |label| labels.contains(&label) == keep_listed;
        lattice.restrict(token, allowed).map_err(from_lattice_error)
    })
}

/// Until the next sentence, `token` must have one of `count` labels. Every later answer is
/// conditional on that, and is NERLET_ERR_NO_PATH if no legal path is left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_lattice_pin(
    lattice: *mut nerlet_lattice,
    token: usize,
    labels: *const u16,
    count: usize,
) -> nerlet_status {
    // SAFETY: the header's contract.
    unsafe { restrict(lattice, token, (labels, count), true) }
}

/// As nerlet_lattice_pin(), but `token` must have none of the labels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_lattice_forbid(
    lattice: *mut nerlet_lattice,
    token: usize,
    labels: *const u16,
    count: usize,
) -> nerlet_status {
    // SAFETY: the header's contract.
    unsafe { restrict(lattice, token, (labels, count), false) }
}

/// Writes the labels of the path of `rank`, from 0 for the best, and its probability. `rank` must
/// be below `max_paths`. NERLET_ERR_NO_PATH if the sentence has not that many; `labels` may then
/// have changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_lattice_path(
    lattice: *mut nerlet_lattice,
    rank: usize,
    labels: *mut u16,
    token_count: usize,
    probability: *mut f64,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract. The labels are written before they are read.
        let (lattice, labels, probability) =
            unsafe { (set_up(lattice)?, slice_mut(labels, token_count)?, output(probability)?) };
        let found = lattice.path(rank, labels).map_err(from_lattice_error)?;
        probability.write(found.ok_or(NERLET_ERR_NO_PATH)?);
        Ok(())
    })
}

/// The probability of one label for each token.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_lattice_path_probability(
    lattice: *mut nerlet_lattice,
    labels: *const u16,
    token_count: usize,
    probability: *mut f64,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (lattice, labels, probability) =
            unsafe { (set_up(lattice)?, slice(labels, token_count)?, output(probability)?) };
        probability.write(lattice.path_probability(labels).map_err(from_lattice_error)?);
        Ok(())
    })
}

/// Writes the entities on a path, and how many to `count`. `spans` has room for `token_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_lattice_spans(
    lattice: *mut nerlet_lattice,
    labels: *const u16,
    token_count: usize,
    spans: *mut nerlet_span,
    count: *mut usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (count, lattice, labels) =
            unsafe { (output(count)?.write(0), set_up(lattice)?, slice(labels, token_count)?) };
        // SAFETY: the header's contract.
        let room = unsafe { slice_mut(spans.cast::<MaybeUninit<nerlet_span>>(), token_count) }?;
        if !lattice.are_labels(labels) {
            return Err(NERLET_ERR_ARGUMENT);
        }
        for (place, span) in room.iter_mut().zip(lattice.spans(labels)) {
            let (start, end) = (span.tokens.start as u32, span.tokens.end as u32);
            place.write(nerlet_span { start, end, label: span.label });
            *count += 1;
        }
        Ok(())
    })
}

/// Writes the probability of each label at `token`. `label_count` must be the model's
/// `token_label_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_lattice_marginals(
    lattice: *mut nerlet_lattice,
    token: usize,
    marginals: *mut f32,
    label_count: usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (lattice, room) = unsafe {
            (set_up(lattice)?, slice_mut(marginals.cast::<MaybeUninit<f32>>(), label_count)?)
        };
        if label_count != lattice.label_count() {
            return Err(NERLET_ERR_ARGUMENT);
        }
        let found = lattice.marginals(token).map_err(from_lattice_error)?;
        room.iter_mut()
            .zip(found)
            .for_each(|(place, marginal)| *place = MaybeUninit::new(marginal));
        Ok(())
    })
}

/// The probability that exactly the tokens of `span` are an entity of its type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_lattice_span_probability(
    lattice: *mut nerlet_lattice,
    span: *const nerlet_span,
    probability: *mut f32,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (lattice, span, probability) =
            unsafe { (set_up(lattice)?, span.as_ref(), output(probability)?) };
        let span = span.ok_or(NERLET_ERR_NULL)?;
        let found = lattice.span_probability(span.start as usize..span.end as usize, span.label);
        probability.write(found.map_err(from_lattice_error)?);
        Ok(())
    })
}
