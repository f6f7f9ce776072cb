//! Offsets as other languages count them.

use core::ffi::c_char;

use super::pointer::slice;
use super::status::*;
use crate::Position;

/// A place in a UTF-8 text, counted in three ways. A zeroed one is the start. Bytes that are not
/// UTF-8 count as the U+FFFD that Python and browsers put in their place.
#[repr(C)]
pub struct nerlet_position {
    /// As entities count.
    pub bytes: u64,
    /// As Python does.
    pub code_points: u64,
    /// As JavaScript, Java, C# and Windows do.
    pub utf16_units: u64,
    private_: u64,
}

const _: () = assert!(size_of::<Position>() <= size_of::<nerlet_position>());

/// # Safety
///
/// The header's contract.
unsafe fn position_in<'a>(
    position: *mut nerlet_position,
    text: *const c_char,
    len: usize,
) -> Outcome<(&'a mut Position, &'a [u8])> {
    // SAFETY: as the caller promises. Both structs start alike, and any bytes are a `Position`.
    unsafe {
        Ok((position.cast::<Position>().as_mut().ok_or(NERLET_ERR_NULL)?, slice(text.cast(), len)?))
    }
}

/// Moves `position` over the next bytes of a stream, which may be cut anywhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_position_advance(
    position: *mut nerlet_position,
    bytes: *const c_char,
    len: usize,
) -> nerlet_status {
    // SAFETY: the header's contract.
    status_of(|| unsafe { position_in(position, bytes, len) }.map(|(at, bytes)| at.advance(bytes)))
}

/// Moves `position` to the byte `offset` of a whole text. Going forward costs only the distance,
/// so converting a text's entities in order is one pass. NERLET_ERR_ARGUMENT if it is past the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_position_seek(
    position: *mut nerlet_position,
    text: *const c_char,
    len: usize,
    offset: u64,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (position, text) = unsafe { position_in(position, text, len) }?;
        if offset > len as u64 {
            return Err(NERLET_ERR_ARGUMENT);
        }
        position.seek(text, offset as usize);
        Ok(())
    })
}
