//! The `nerlet` command, as a user runs it.

mod augment;
mod classes;
mod corpus;
mod crfpp;
mod cv;
mod eval;
mod explain;
mod failing;
mod formats;
mod golden;
mod hostile;
mod inspect;
mod large;
mod lexicons;
mod limits;
mod probabilities;
mod redact;
mod rules;
mod saving;
mod shell;
mod small;
#[path = "../support/mod.rs"]
mod support;
mod tag;
mod train;
mod urdu;
