//! Shows training as it goes: a bar on a terminal, and otherwise a line for each iteration.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use nerlet::host::Event;

use crate::terminal::{diagnose, say};

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {msg}");
        let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    pub fn show(&self, event: Event) {
        match event {
            Event::Note(note) => self.0.suspend(|| diagnose("note", &note)),
            Event::Warning(warning) => self.0.suspend(|| diagnose("warning", &warning)),
            Event::Iteration { number, limit, loss, dev_f1 } => {
                let dev = dev_f1.map(|f1| format!(", dev F1 {f1:.2}")).unwrap_or_default();
                let state = format!("loss {loss:.5}{dev}");
                if self.0.is_hidden() {
                    say(&format!("iteration {number}: {state}"));
                }
                self.0.set_length(limit as u64);
                self.0.set_message(state);
                self.0.set_position(number as u64);
            }
            _ => {}
        }
    }
}
