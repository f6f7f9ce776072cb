//! C pointers as Rust references.

use super::status::{NERLET_ERR_ARGUMENT, NERLET_ERR_NULL, Outcome};

/// `pointer`, or a stand-in if there are no items to point at.
fn checked<T>(pointer: *const T, len: usize) -> Outcome<*const T> {
    match len {
        0 => Ok(core::ptr::dangling()),
        _ if pointer.is_null() => Err(NERLET_ERR_NULL),
        _ if len > isize::MAX as usize / size_of::<T>() => Err(NERLET_ERR_ARGUMENT),
        _ => Ok(pointer),
    }
}

/// # Safety
///
/// `pointer` is null, or points at `len` items that do not change during `'a`.
pub(super) unsafe fn slice<'a, T>(pointer: *const T, len: usize) -> Outcome<&'a [T]> {
    // SAFETY: not null, not too long, and otherwise as the caller promises.
    Ok(unsafe { core::slice::from_raw_parts(checked(pointer, len)?, len) })
}

/// # Safety
///
/// `pointer` is null, or points at room for `len` items that nothing else uses during `'a`.
pub(super) unsafe fn slice_mut<'a, T>(pointer: *mut T, len: usize) -> Outcome<&'a mut [T]> {
    // SAFETY: not null, not too long, and otherwise as the caller promises.
    Ok(unsafe { core::slice::from_raw_parts_mut(checked(pointer, len)?.cast_mut(), len) })
}

/// Room for one result.
///
/// # Safety
///
/// As [`slice_mut`].
pub(super) unsafe fn output<'a, T>(pointer: *mut T) -> Outcome<&'a mut core::mem::MaybeUninit<T>> {
    // SAFETY: as the caller promises; the room need not be initialised.
    unsafe { pointer.cast::<core::mem::MaybeUninit<T>>().as_mut() }.ok_or(NERLET_ERR_NULL)
}
