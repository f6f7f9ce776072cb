//! What training tells its caller, on the way and at the end.

use std::fmt::{self, Display};

use crate::host::prelude::*;

/// Something that has happened during training.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Something that the user should know, though it is no error.
    Note(String),
    /// Part of a corpus was dropped, or not taken as it was written.
    Warning(String),
    /// One more pass or iteration is done.
    Iteration {
        /// From 1.
        number: usize,
        /// How many there will be at most.
        limit: usize,
        /// The loss over the whole corpus, with its penalties for L-BFGS.
        loss: f64,
        /// The frozen model's F1 on the dev corpus, when it was measured.
        dev_f1: Option<f64>,
    },
}

/// Why training stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It had done all its iterations.
    Limit,
    /// The loss had stopped falling.
    Converged,
    /// F1 on the dev corpus had stopped rising.
    NoGainOnDev,
}

impl Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stop::Limit => "reached the iteration limit",
            Stop::Converged => "converged",
            Stop::NoGainOnDev => "no more gain on the dev corpus",
        })
    }
}

/// A frozen model, and how it came about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The model's bytes.
    pub model: Vec<u8>,
    /// Sentences trained on.
    pub sentences: usize,
    /// Their tokens, as the model splits them.
    pub tokens: usize,
    /// Labels that the CRF chooses among.
    pub labels: usize,
    /// Distinct features that were given weights.
    pub features: usize,
    /// Passes or iterations done.
    pub iterations: usize,
    /// Why no more were.
    pub stop: Stop,
    /// The loss at the last.
    pub loss: f64,
    /// What freezing and pruning cost, if there was a dev corpus.
    pub dev: Option<DevReport>,
}

impl Built {
    /// A model of rules alone.
    pub(super) fn untrained(model: Vec<u8>) -> Self {
        let (stop, loss, dev) = (Stop::Converged, 0.0, None);
        Self {
            model,
            sentences: 0,
            tokens: 0,
            labels: 0,
            features: 0,
            iterations: 0,
            stop,
            loss,
            dev,
        }
    }
}

/// Exact-span F1 on the dev corpus, in percent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DevReport {
    /// With all weights, at 16 bits.
    pub unpruned_f1: f64,
    /// How large that model would be.
    pub unpruned_bytes: usize,
    /// Of the frozen model.
    pub f1: f64,
}
