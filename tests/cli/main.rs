//! The `nerlet` command, as a user runs it.

mod corpus;
mod cv;
mod eval;
mod formats;
mod inspect;
mod lexicons;
#[path = "../support/mod.rs"]
mod support;
mod tag;
mod train;
mod urdu;
