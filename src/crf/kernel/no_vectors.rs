//! Stands in for the vector kernel where there is none.

use super::{Grid, Job};

#[derive(Clone, Copy)]
pub(super) enum Native {}

impl Native {
    pub fn detect() -> Option<Self> {
        None
    }

    pub fn run_narrow<J: Job<i16>>(self, _: Grid, _: J) -> J::Output {
        match self {}
    }
}
