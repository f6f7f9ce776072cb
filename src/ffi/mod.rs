//! The C interface. `include/nerlet.h` is generated from this folder, comments included.

#![allow(unsafe_code, non_camel_case_types)]
// The contracts that every function shares are stated once, at the top of the header.
#![allow(clippy::missing_safety_doc)]

#[cfg(all(feature = "panic-handler", not(feature = "host"), not(test)))]
mod panic;
mod pointer;
mod status;

// The header declares functions in the order of their modules, so the first things come first.
mod model;
mod options;
mod tagger;

mod position;
mod redactor;
mod stream;

#[cfg(feature = "probabilities")]
mod lattice;
#[cfg(feature = "probabilities")]
mod probabilities;

use core::ffi::c_char;

/// The major version of this interface in the high half, and the minor in the low half.
pub const NERLET_ABI_VERSION: u32 = 0x0001_0000;

/// The NERLET_ABI_VERSION that the library was built with. A program works with any library of
/// the same major version whose minor version is no lower.
#[unsafe(no_mangle)]
pub extern "C" fn nerlet_abi_version() -> u32 {
    NERLET_ABI_VERSION
}

/// The library's release, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn nerlet_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
