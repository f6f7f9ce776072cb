//! The `nerlet` command, as a user runs it.

mod augment;
mod classes;
mod corpus;
mod crfpp;
mod cv;
mod eval;
mod explain;
mod formats;
mod golden;
mod inspect;
mod lexicons;
mod probabilities;
mod redact;
mod rules;
mod shell;
mod small;
#[path = "../support/mod.rs"]
mod support;
mod tag;
mod train;
mod urdu;
