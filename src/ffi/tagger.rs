//! Setting a tagger up, giving it input, and pulling entities out.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use super::model::{nerlet_model, opened};
use super::options::{nerlet_options, read_options};
use super::pointer::{output, slice, slice_mut};
use super::status::*;
use crate::tagger::{CallerTokens, Chunk, HANDLE_BYTES, Input};
use crate::{Entity, Tagger};

/// In nerlet_entity.flags: the entity had to be decided or cut to keep memory bounded, so the
/// sentence's best labelling as a whole might differ.
pub const NERLET_ENTITY_FORCED: u16 = 1;

/// In nerlet_entity.rule: the CRF found the entity.
pub const NERLET_NO_RULE: u16 = 0xffff;

/// A name in the text.
#[repr(C)]
pub struct nerlet_entity {
    /// Its first byte in the caller's text, or its first token if the caller gave tokens.
    pub start: u64,
    /// One past its last.
    pub end: u64,
    /// Its type, for nerlet_model_label().
    pub label: u16,
    /// NERLET_ENTITY_FORCED, or 0.
    pub flags: u16,
    /// The rule that found it, for nerlet_model_rule(), or NERLET_NO_RULE if the CRF did.
    pub rule: u16,
}

/// One column of one of the caller's tokens. It needs no terminating zero.
#[repr(C)]
pub struct nerlet_cell {
    /// Its bytes.
    pub text: *const c_char,
    /// How many.
    pub len: usize,
}

/// A tagger. It lies inside its workspace, so there is nothing to free.
pub struct nerlet_tagger {
    seal: u32,
    pub(super) tagger: Tagger<'static>,
    pub(super) source: Source,
}

pub(super) enum Source {
    Text(Chunk<'static>),
    /// The function is only linked into a program that tags tokens.
    Tokens(Tokens, fn(&mut Tokens) -> Input<'_, 'static>),
}

impl Source {
    #[inline(always)]
    pub(super) fn input(&mut self) -> Input<'_, 'static> {
        match self {
            Source::Text(chunk) => Input::Text(chunk),
            Source::Tokens(tokens, input) => input(tokens),
        }
    }
}

type Tokens = CallerTokens<'static, nerlet_cell>;

const _: () = assert!(size_of::<nerlet_tagger>() + align_of::<nerlet_tagger>() <= HANDLE_BYTES);

/// cbindgen:ignore
const READY: u32 = 0x7452_454e;

impl AsRef<[u8]> for nerlet_cell {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: cells come only from C, whose caller keeps their text alive.
        unsafe { slice(self.text.cast(), self.len) }.unwrap_or_default()
    }
}

impl From<Entity> for nerlet_entity {
    fn from(Entity { start, end, label, forced, rule }: Entity) -> Self {
        Self {
            start,
            end,
            label,
            flags: if forced { NERLET_ENTITY_FORCED } else { 0 },
            rule: rule.map_or(NERLET_NO_RULE, u16::from),
        }
    }
}

/// # Safety
///
/// `tagger` is null or came from `nerlet_tagger_init`, and nothing else uses it during `'a`.
pub(super) unsafe fn ready<'a>(tagger: *mut nerlet_tagger) -> Outcome<&'a mut nerlet_tagger> {
    if tagger.is_null() {
        return Err(NERLET_ERR_NULL);
    }
    // SAFETY: as the caller promises. The seal is read first, in case the workspace was wiped.
    unsafe { if (*tagger).seal == READY { Ok(&mut *tagger) } else { Err(NERLET_ERR_NOT_OPEN) } }
}

/// # Safety
///
/// The header's contract.
unsafe fn read_cells<'a>(
    cells: *const nerlet_cell,
    token_count: usize,
    columns: usize,
) -> Outcome<&'a [nerlet_cell]> {
    let count = token_count.checked_mul(columns).ok_or(NERLET_ERR_ARGUMENT)?;
    // SAFETY: as the caller promises.
    let cells = unsafe { slice(cells, count) }?;
    for cell in cells {
        // SAFETY: as the caller promises.
        unsafe { slice(cell.text, cell.len) }?;
    }
    Ok(cells)
}

/// The smallest workspace for a model. It is the same on every target and at any address, and
/// `nerlet inspect` prints it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_workspace_size(
    model: *const nerlet_model,
    options: *const nerlet_options,
    bytes: *mut usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (model, options, bytes) =
            unsafe { (opened(model)?, read_options(options)?, output(bytes)?) };
        bytes.write(Tagger::workspace_size(model, options));
        Ok(())
    })
}

/// Sets a tagger up in `workspace`, whatever that holds. Bytes beyond nerlet_workspace_size()
/// become a cache of words, in a build with the `word-cache` feature. That makes tagging faster,
/// up to about a megabyte, and never changes a result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_tagger_init(
    model: *const nerlet_model,
    options: *const nerlet_options,
    workspace: *mut c_void,
    bytes: usize,
    tagger: *mut *mut nerlet_tagger,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (model, options, result) =
            unsafe { (opened(model)?, read_options(options)?, output(tagger)?) };
        // SAFETY: the header's contract. The bytes need not be initialised.
        let room = unsafe { slice_mut(workspace.cast::<MaybeUninit<u8>>(), bytes) }?;
        if room.len() < Tagger::workspace_size(model, options) {
            return Err(NERLET_ERR_WORKSPACE_SMALL);
        }
        // Vectors read padding that no one has written. Its value never matters, but it needs one.
        room.fill(MaybeUninit::new(0));
        // SAFETY: every byte has just been written.
        let workspace: &mut [u8] = unsafe { slice_mut(room.as_mut_ptr().cast(), bytes) }?;
        let (front, rest) = workspace.split_at_mut_checked(HANDLE_BYTES).unwrap_or_default();
        let tagger = Tagger::in_place(model, options, rest).ok_or(NERLET_ERR_WORKSPACE_SMALL)?;
        let skip = front.as_ptr().addr().wrapping_neg() % align_of::<nerlet_tagger>();
        let handle = front.as_mut_ptr().wrapping_add(skip).cast::<nerlet_tagger>();
        let source = Source::Text(Chunk::new(&[], true));
        // SAFETY: `handle` is aligned, and HANDLE_BYTES leaves room for it after any skip.
        unsafe { handle.write(nerlet_tagger { seal: READY, tagger, source }) };
        result.write(handle);
        Ok(())
    })
}

/// Starts on a whole text, abandoning any other input. Read its entities with nerlet_next().
/// Any bytes will do; those that are not UTF-8 are never part of an entity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_tag(
    tagger: *mut nerlet_tagger,
    text: *const c_char,
    len: usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (handle, text) = unsafe { (ready(tagger)?, slice(text.cast(), len)?) };
        handle.tagger.start(1).map_err(from_tag_error)?;
        handle.source = Source::Text(Chunk::new(text, true));
        Ok(())
    })
}

/// Starts on one sentence that the caller has split. `cells` holds each token's `columns` in
/// turn, the word first. The entities from nerlet_next() then count tokens, not bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_tag_tokens(
    tagger: *mut nerlet_tagger,
    cells: *const nerlet_cell,
    token_count: usize,
    columns: usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (handle, cells) = unsafe { (ready(tagger)?, read_cells(cells, token_count, columns)?) };
        let tokens = handle.tagger.start_tokens(cells, columns).map_err(from_tag_error)?;
        handle.source = Source::Tokens(tokens, Tokens::input);
        Ok(())
    })
}

/// As nerlet_tag_tokens(), but at once writes a label for each token, which
/// nerlet_model_token_label() names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_label_tokens(
    tagger: *mut nerlet_tagger,
    cells: *const nerlet_cell,
    token_count: usize,
    columns: usize,
    labels: *mut u16,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (handle, cells) = unsafe { (ready(tagger)?, read_cells(cells, token_count, columns)?) };
        // SAFETY: the header's contract. The labels are written and never read.
        let labels = unsafe { slice_mut(labels, token_count) }?;
        handle.tagger.label_tokens(cells, columns, labels).map_err(from_tag_error)
    })
}

/// Writes up to `capacity` more entities, in order, and how many to `count`. Fewer than
/// `capacity` means that the input is used up. `capacity` must be at least 1. After a failure
/// `count` is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_next(
    tagger: *mut nerlet_tagger,
    entities: *mut nerlet_entity,
    capacity: usize,
    count: *mut usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (count, handle) = unsafe { (output(count)?.write(0), ready(tagger)?) };
        // SAFETY: the header's contract.
        let room = unsafe { slice_mut(entities.cast::<MaybeUninit<nerlet_entity>>(), capacity) }?;
        if room.is_empty() {
            return Err(NERLET_ERR_ARGUMENT);
        }
        for place in room {
            let input = handle.source.input();
            let Some(entity) = handle.tagger.next_entity(input) else { break };
            place.write(entity.into());
            *count += 1;
        }
        Ok(())
    })
}
