//! The `nerlet` command, as a user runs it.

mod eval;
mod inspect;
#[path = "../support/mod.rs"]
mod support;
mod tag;
mod train;
