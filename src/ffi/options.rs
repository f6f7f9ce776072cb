//! A struct of options that later releases can add to.

use zerocopy::{FromBytes, FromZeros, IntoBytes};

use super::pointer::slice;
use super::status::{NERLET_ERR_ARGUMENT, Outcome};
use crate::Options;

/// For nerlet_options.flags: a single newline ends a sentence.
pub const NERLET_LINES: u32 = 1;

/// For nerlet_options.flags: small chunks wait in the workspace until 2 KiB have come, or an empty
/// chunk does. The same entities are then found faster, but later.
pub const NERLET_GATHER: u32 = 2;

/// How a tagger reads text. Zero is every field's default, and NULL means all defaults. Later
/// releases add fields at the end; a library refuses only those that it lacks and that are not zero.
#[derive(FromBytes, IntoBytes)]
#[repr(C)]
pub struct nerlet_options {
    /// sizeof(nerlet_options).
    pub size: u32,
    /// Any of NERLET_LINES and NERLET_GATHER.
    pub flags: u32,
    /// From -128 to 127. Above zero, more names are found and more of them are wrong: a word's odds
    /// of being in one grow e times for every 10. Needs a build with the `recall` feature.
    pub recall: i32,
}

/// No release will have a larger struct, so a larger `size` was never set.
/// cbindgen:ignore
const MAX_SIZE: u32 = 256;

/// # Safety
///
/// `options` is null, or points at as many bytes as its `size` says.
#[inline(never)]
pub(super) unsafe fn read_options(options: *const nerlet_options) -> Outcome<Options> {
    // SAFETY: `size` comes first in every version of the struct.
    let Some(&size) = (unsafe { options.cast::<u32>().as_ref() }) else {
        return Ok(Options::default());
    };
    if !(8..=MAX_SIZE).contains(&size) || size % 4 != 0 {
        return Err(NERLET_ERR_ARGUMENT);
    }
    // SAFETY: as the caller promises.
    let mut given = unsafe { slice(options.cast::<u8>(), size as usize) }?.iter();
    let mut known = nerlet_options::new_zeroed();
    known.as_mut_bytes().iter_mut().zip(&mut given).for_each(|(to, &from)| *to = from);
    let recall_fits = known.recall == 0 || cfg!(feature = "recall");
    if given.any(|&byte| byte != 0)
        || known.flags & !(NERLET_LINES | NERLET_GATHER) != 0
        || !recall_fits
    {
        return Err(NERLET_ERR_ARGUMENT);
    }
    Ok(Options {
        lines: known.flags & NERLET_LINES != 0,
        gather: known.flags & NERLET_GATHER != 0,
        #[cfg(feature = "recall")]
        recall: known.recall.try_into().map_err(|_| NERLET_ERR_ARGUMENT)?,
    })
}
