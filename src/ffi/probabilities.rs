//! Questions about the sentence in a lattice: marginals, the n best paths and pinned labels.

use core::mem::MaybeUninit;

use super::lattice::{from_lattice_error, nerlet_lattice, set_up};
use super::pointer::{output, slice, slice_mut};
use super::status::*;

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
