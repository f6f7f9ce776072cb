//! Viterbi in bounded memory: labels are given out once every surviving path agrees on them.

use core::hint::select_unpredictable;

use super::kernel::{Arrival, Grid, Kernel, Shortcut, Shortcuts, arrive};
use super::score::{LANES, Number, Score};
use super::section::Row;
use super::{Crf, Token};
use crate::wire::{Carver, drop_front};

pub(crate) struct Viterbi<'w, S> {
    /// The best score of a path that gives the newest token each label.
    scores: &'w mut [S],
    next_scores: &'w mut [S],
    /// The best of `scores`.
    top: i32,
    limits: Limits,
    shortcuts: &'w [Shortcut],
    /// For each undecided token and label, the label before it on that path.
    back: &'w mut [u8],
    /// Room for one list of labels.
    list: &'w mut [u8],
    undecided: usize,
    started: bool,
}

impl<'w, S: Score> Viterbi<'w, S> {
    /// A `roomy` workspace has a little to spare for shortcuts.
    pub fn new(crf: &Crf, roomy: bool, carver: &mut Carver<'w>) -> Self {
        let Grid { labels, stride } = crf.grid;
        Self {
            scores: carver.take(stride),
            next_scores: carver.take(stride),
            top: 0,
            limits: Limits::new::<S>(crf),
            shortcuts: (cfg!(vectors) && roomy)
                .then(|| Shortcut::all(crf, carver))
                .flatten()
                .unwrap_or_default(),
            back: carver.take(usize::from(crf.header.undecided_limit) * labels + LANES),
            list: carver.take(labels),
            undecided: 0,
            started: false,
        }
    }

    pub fn undecided(&self) -> usize {
        self.undecided
    }

    pub fn reset(&mut self) {
        (self.undecided, self.started) = (0, false);
    }

    /// Extends the paths by a token for each row of `emissions`. They must all fit.
    #[cfg_attr(vectors, inline(always))]
    #[cfg_attr(not(vectors), inline(never))]
    pub fn extend<K: Kernel<S>>(
        &mut self,
        kernel: K,
        crf: &Crf,
        mut emissions: &[S],
        transitions: &[S::Stored],
    ) -> Option<()> {
        let grid = kernel.refine(crf.grid);
        let ranges = crf.rows::<S>(grid, Row::Lowest).split_at_checked(grid.stride)?;
        let shortcuts = Shortcuts { all: self.shortcuts, open: crf.header.open_labels.into() };
        while !emissions.is_empty() {
            let (back, top) = (self.back.get_mut(self.undecided * grid.labels..)?, self.top);
            if kernel.relaxes_all(grid, shortcuts) && self.started {
                let to = Arrival { labels: grid.labels, emissions, top, scores: self.scores, back };
                self.top = apart!(kernel, kernel.relax_all(transitions, shortcuts, to))?;
                self.undecided += emissions.len() / grid.stride.max(LANES);
                break;
            }
            let scores = self.scores.get(..grid.labels)?;
            // A sentence starts from one imaginary label, whose transitions are the start row.
            let (from, scores, rows, labels, top) = match self.started {
                true => (
                    contenders(scores, ranges, (top, self.limits), self.list)?,
                    scores,
                    transitions,
                    shortcuts.open,
                    top,
                ),
                false => {
                    (&[0][..], &[S::wrap(0)][..], crf.rows::<S>(grid, Row::Start), grid.labels, 0)
                }
            };
            let from = from.iter().map_while(|&from| {
                Some((
                    from,
                    *scores.get(usize::from(from))?,
                    rows.get(usize::from(from) * grid.stride..)?,
                ))
            });
            let to = Arrival { labels, emissions, top, scores: self.next_scores, back };
            self.top = kernel.relax(from, to)?;
            if self.started {
                let to = &mut Arrival { labels, emissions, top, scores: self.next_scores, back };
                self.top = self.top.max(continue_entities(crf, scores, transitions, to)?);
            }
            core::mem::swap(&mut self.scores, &mut self.next_scores);
            (self.undecided, self.started) = (self.undecided + 1, true);
            emissions = emissions.get(grid.stride..)?;
        }
        Some(())
    }

    /// Ends every path that gives the newest token a label which is not `allowed`, unless that
    /// would leave none. Says whether any was left.
    #[inline(never)]
    pub fn restrict(&mut self, labels: usize, allowed: &dyn Fn(usize) -> bool) -> bool {
        let scores = self.scores.get_mut(..labels).unwrap_or_default();
        let left = scores.iter().enumerate().filter(|&(label, _)| allowed(label));
        let top = left.fold(S::UNREACHED, |top, (_, score)| top.max(score.get()));
        if top == S::UNREACHED {
            return false;
        }
        for (label, score) in scores.iter_mut().enumerate() {
            let survives = allowed(label) && score.get() != S::UNREACHED;
            *score = S::wrap(if survives { score.get() - top } else { S::UNREACHED });
        }
        self.top = 0;
        true
    }

    /// Of the undecided `tokens`, labels those that all paths agree on. If there are none and it `must`, decides the
    /// older half along the best path, and ends the paths that differ. Returns how many.
    #[inline(never)]
    pub fn settle(&mut self, crf: &Crf, must: bool, tokens: &mut [Token]) -> usize {
        let Some(newest) = self.undecided.checked_sub(1) else { return 0 };
        let best = self.scores.iter().position(|score| score.get() == self.top).unwrap_or(0) as u8;
        let (token, agreed) = self.trace_survivors(crf, best, 0);
        if agreed {
            let label = self.list.first().copied().unwrap_or(0);
            return self.decide_through(crf, tokens, token, label, false);
        }
        if !must {
            return 0;
        }
        let (token, _) = self.trace_survivors(crf, best, newest / 2);
        let ancestors = core::mem::take(&mut self.list);
        let label = ancestors.get(usize::from(best)).copied().unwrap_or(0);
        self.restrict(crf.grid.labels, &|survivor| ancestors.get(survivor) == Some(&label));
        self.list = ancestors;
        self.decide_through(crf, tokens, token, label, true)
    }

    /// Decides every token that is left, at the end of a sentence. Returns how many.
    #[inline(never)]
    pub fn finish(&mut self, crf: &Crf, tokens: &mut [Token]) -> usize {
        self.started = false;
        let Some(token) = self.undecided.checked_sub(1) else { return 0 };
        let label = self.best_label(crf, crf.rows::<S>(crf.grid, Row::Finish));
        self.decide_through(crf, tokens, token, label, false)
    }

    /// The lowest label wins a tie, so that all targets agree.
    fn best_label(&self, crf: &Crf, finish: &[S::Stored]) -> u8 {
        let (mut best, mut top) = (0, i32::MIN);
        let scores = self.scores.get(..crf.grid.labels).unwrap_or_default();
        for (label, (score, extra)) in scores.iter().zip(finish).enumerate() {
            if score.get() + extra.get() > top && score.get() != S::UNREACHED {
                (best, top) = (label, score.get() + extra.get());
            }
        }
        best as u8
    }

    /// Follows every path back, until they meet or reach the token `oldest`. Leaves their labels
    /// there in `list`, and returns that token and whether they met.
    fn trace_survivors(&mut self, crf: &Crf, best: u8, oldest: usize) -> (usize, bool) {
        for (label, (entry, score)) in self.list.iter_mut().zip(&*self.scores).enumerate() {
            *entry = if score.get() == S::UNREACHED { best } else { label as u8 };
        }
        let mut token = self.undecided.saturating_sub(1);
        loop {
            let met = self.list.iter().all(|label| Some(label) == self.list.first());
            if met || token <= oldest {
                return (token, met);
            }
            let back = self.back.get(token * crf.grid.labels..).unwrap_or_default();
            for label in &mut *self.list {
                *label = back.get(usize::from(*label)).copied().unwrap_or(0);
            }
            token -= 1;
        }
    }

    /// Labels `tokens[..=last]` along the path that gives the last of them `label`.
    fn decide_through(
        &mut self,
        crf: &Crf,
        tokens: &mut [Token],
        last: usize,
        mut label: u8,
        forced: bool,
    ) -> usize {
        let (labels, decided) = (crf.grid.labels, last + 1);
        let mut back = self.back.get(..decided * labels).unwrap_or_default();
        for token in tokens.get_mut(..decided).unwrap_or_default().iter_mut().rev() {
            (token.label, token.forced) = (label, forced.into());
            let Some((earlier, row)) = back.split_at_checked(back.len().wrapping_sub(labels))
            else {
                break;
            };
            let Some(&from) = row.get(usize::from(label)) else { break };
            (back, label) = (earlier, from);
        }
        drop_front(self.back, decided * labels, self.undecided * labels);
        self.undecided = self.undecided.saturating_sub(decided);
        decided
    }
}

/// What rules a label out as the best predecessor of any open label.
#[derive(Clone, Copy)]
struct Limits {
    /// The highest transition into an open label.
    highest: i32,
    /// How far pair weights can move one transition against another.
    slack: i32,
}

impl Limits {
    fn new<S: Score>(crf: &Crf) -> Self {
        let slack = 2 * crf.pair_families.len() as i32 * S::MAX_WEIGHT;
        let highest = crf.rows::<S>(crf.grid, Row::Highest).get(..crf.grid.labels).unwrap_or(&[]);
        Self { highest: highest.iter().fold(0, |most, it| most.max(it.get())), slack }
    }
}

/// The labels that might be the best predecessor of some open label, in order.
#[cfg_attr(vectors, inline(never))]
#[cfg_attr(not(vectors), inline(always))]
fn contenders<'l, S: Score>(
    scores: &[S],
    (lowest, highest): (&[S::Stored], &[S::Stored]),
    (top, limits): (i32, Limits),
    list: &'l mut [u8],
) -> Option<&'l [u8]> {
    // Every open label gets at least floor = score[leader] + lowest[leader], so a label with
    // score + highest < floor wins nowhere.
    let leader = scores.iter().position(|score| score.get() == top)?;
    let floor = top + lowest.get(leader)?.get() - limits.slack;
    let (least, mut count, mut rest) = (floor - limits.highest, 0, scores.iter());
    while let Some(score) = rest.find(|score| score.get() >= least) {
        let label = scores.len() - rest.len() - 1;
        if score.get() + highest.get(label)?.get() >= floor {
            (*list.get_mut(count)?, count) = (label as u8, count + 1);
        }
    }
    list.get(..count)
}

/// The step for the labels from `to.labels` on, each of which has two predecessors.
#[cfg_attr(vectors, inline(never))]
#[cfg_attr(not(vectors), inline(always))]
fn continue_entities<S: Score>(
    crf: &Crf,
    scores: &[S],
    transitions: &[S::Stored],
    to: &mut Arrival<S>,
) -> Option<i32> {
    let (open, stride, mut top) = (to.labels, crf.grid.stride, S::UNREACHED);
    let (labels, shift) = (open..crf.grid.labels, to.top);
    let (new, back) = (to.scores.get_mut(labels.clone())?, to.back.get_mut(labels.clone())?);
    let (emissions, pairs) = (to.emissions.get(labels)?, crf.predecessors.get(..new.len())?);
    for (at, &[a, b]) in pairs.iter().enumerate() {
        let via = |from: u8| {
            let from = usize::from(from);
            Some(scores.get(from)?.get() + transitions.get(from * stride + open + at)?.get())
        };
        let (via_a, via_b) = (via(a)?, via(b)?);
        *back.get_mut(at)? = select_unpredictable(via_b > via_a, b, a);
        let arrived = arrive::<S>(via_a.max(via_b), emissions.get(at)?.get(), shift);
        (*new.get_mut(at)?, top) = (S::wrap(arrived), top.max(arrived));
    }
    Some(top)
}
