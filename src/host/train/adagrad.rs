//! Online training: AdaGrad in its follow-the-leader form (FTRL), in which L1 gives exact zeros.

use multiversion::multiversion;

use super::lattice::{Gradient, Handicap, Lattice};
use super::problem::{ALWAYS_THERE, LISTED, NAMES_THE_WORD, Problem, RUNS, Uses};
use crate::host::lanes::{Lanes, WIDTH, flat, flat_mut, larger};
use crate::host::prelude::*;

/// A token whose right label is this likely, margin and all, teaches nothing more.
const SURE: f32 = 0.99;
/// Keeps a weight's first step small when its slope is.
const FIRST_NORM: f32 = 0.1;

/// The share of features that are left out each time, so that none is relied on alone.
const FEATURE_DROPOUT: f32 = 0.1;
/// The share of tokens that are treated as words never seen.
const WORD_DROPOUT: f32 = 0.15;
/// How much of what a feature learns about B-LOC counts for I-LOC too, and so on.
const KINSHIP: f32 = 0.2;

#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub rate: f32,
    /// By how much the right label should win.
    pub margin: f32,
    /// By how much more it should win over the outside label.
    pub miss_cost: f32,
    /// The share of sentences that are read as if no word of theirs were in a list.
    pub list_dropout: f32,
    pub l1: f32,
    pub l2: f32,
}

/// What is kept for each weight.
struct State {
    settings: Settings,
    weights: Vec<Lanes>,
    /// The sum of its slopes, less the pull of where it has been.
    pulls: Vec<Lanes>,
    /// The root of the sum of its squared slopes.
    norms: Vec<Lanes>,
}

pub(super) struct AdaGrad<'p> {
    problem: &'p Problem,
    lattice: Lattice<'p>,
    state: State,
    least_l1: f32,
    random: fastrand::Rng,
    /// The sentences, each as often as its weight rounded up.
    order: Vec<usize>,
    /// The uses that dropout has left in the current sentence.
    places: Vec<u32>,
    bounds: Vec<u32>,
}

/// A norm this large keeps a weight at zero, as far as any rounding can tell.
const FROZEN: f32 = 1e15;

impl<'p> AdaGrad<'p> {
    pub fn new(problem: &'p Problem, settings: Settings, seed: u32) -> Self {
        let filled = |value| vec![Lanes::splat(value); problem.vectors()];
        let norms = filled(FIRST_NORM);
        let mut lattice = Lattice::new(problem);
        lattice.share_slopes(|a, b| match a.kind == b.kind && a.is_outside() == b.is_outside() {
            true if a == b => 1.0,
            true => KINSHIP,
            false => 0.0,
        });
        Self {
            problem,
            lattice,
            state: State { settings, weights: filled(0.0), pulls: filled(0.0), norms },
            least_l1: settings.l1,
            random: fastrand::Rng::with_seed(seed.into()),
            order: Vec::from_iter(
                problem.sentence_weights.iter().enumerate().flat_map(|(number, weight)| {
                    std::iter::repeat_n(number, weight.ceil() as usize)
                }),
            ),
            places: Vec::new(),
            bounds: Vec::new(),
        }
    }

    pub fn weights(&self) -> &[Lanes] {
        &self.state.weights
    }

    /// Sets the L1 penalty, but no lower than it was asked to be, so that at most `count` weights
    /// are not zero. Each weight follows from its sums, so the change takes effect at once.
    pub fn limit_weights(&mut self, count: usize) {
        let State { settings, weights, pulls, norms } = &mut self.state;
        let mut sizes = Vec::from_iter(
            flat(pulls).iter().map(|pull| pull.abs()).filter(|&size| size > self.least_l1),
        );
        let beyond = sizes.len().checked_sub(count + 1);
        settings.l1 =
            beyond.map_or(self.least_l1, |at| *sizes.select_nth_unstable_by(at, f32::total_cmp).1);
        for ((weight, &pull), &norm) in
            flat_mut(weights).iter_mut().zip(flat(pulls)).zip(flat(norms))
        {
            [*weight, _, _] = update(*settings, [0.0, pull, norm], 0.0);
        }
    }

    /// From now on only these parameters are trained, and all others are zero.
    pub fn keep_only(&mut self, parameters: &[u32]) {
        let mut kept = vec![false; self.state.weights.len() * WIDTH];
        parameters.iter().for_each(|&place| kept[place as usize] = true);
        let State { weights, pulls, norms, .. } = &mut self.state;
        for place in (0..kept.len()).filter(|&place| !kept[place]) {
            (flat_mut(weights)[place], flat_mut(pulls)[place]) = (0.0, 0.0);
            flat_mut(norms)[place] = FROZEN;
        }
    }

    /// One pass over the sentences, in a new order. Returns the sum of their losses.
    pub fn epoch(&mut self) -> f64 {
        self.random.shuffle(&mut self.order);
        run_epoch(self)
    }

    /// A chance that is certain draws no number.
    #[inline(always)]
    fn happens(&mut self, chance: f32) -> bool {
        chance >= 1.0 || (chance > 0.0 && self.random.f32() < chance)
    }

    /// Copies `uses`, but for the features that are dropped this time.
    #[inline(always)]
    fn drop_out(&mut self, uses: Uses, tokens: usize) {
        let [feature_dropout, word_dropout] =
            [FEATURE_DROPOUT, WORD_DROPOUT].map(|share| (share * 256.0) as u8);
        self.places.resize((uses.bounds[tokens * RUNS] - uses.bounds[0]) as usize, 0);
        self.bounds.clear();
        self.bounds.push(0);
        let unlisted = if self.happens(self.state.settings.list_dropout) { LISTED } else { 0 };
        let mut len = 0;
        for token in 0..tokens {
            let hidden = if self.random.u8(..) < word_dropout { NAMES_THE_WORD } else { 0 };
            for run in 0..RUNS {
                for places in uses.marked(token, run).chunks(8) {
                    for (&place, draw) in places.iter().zip(self.random.u64(..).to_le_bytes()) {
                        self.places[len] = place;
                        len += usize::from(
                            ((draw >= feature_dropout) | (place & ALWAYS_THERE != 0))
                                & (place & (hidden | unlisted) == 0),
                        );
                    }
                }
                self.bounds.push(len as u32);
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn run_epoch(trainer: &mut AdaGrad) -> f64 {
    let Settings { margin, miss_cost, .. } = trainer.state.settings;
    let handicap = Handicap { scale: 1.0 / (1.0 - FEATURE_DROPOUT), margin, miss_cost };

    // Updating the transitions costs as much as many tokens do, so their slopes are saved up.
    let batch = 2 * trainer.problem.labels.len();
    let (mut loss, mut waiting) = (0.0, 0);
    trainer.lattice.load_transitions(&trainer.state.weights);
    for turn in 0..trainer.order.len() {
        let weight = trainer.problem.sentence_weights[trainer.order[turn]];
        if !trainer.happens(weight / weight.ceil()) {
            continue;
        }
        let tokens = &trainer.problem.sentences[trainer.order[turn]];
        let gold = &trainer.problem.gold[tokens.clone()];
        trainer.drop_out(trainer.problem.uses(tokens), gold.len());
        let AdaGrad { lattice, state, places, bounds, .. } = trainer;
        let uses = Uses { places, bounds };
        loss += lattice.run(&state.weights, uses, gold, handicap);
        lattice.differentiate(uses, gold, SURE, state);
        waiting += gold.len();
        if waiting >= batch {
            lattice.flush(state);
            lattice.load_transitions(&state.weights);
            waiting = 0;
        }
    }
    loss
}

/// Returns the new weight, pull and norm.
#[inline(always)]
fn update(
    Settings { rate, l1, l2, .. }: Settings,
    [weight, pull, norm]: [f32; 3],
    slope: f32,
) -> [f32; 3] {
    // weight = -shrink(pull, l1) / (norm / rate + 2 * l2), which with no penalty moves it by
    // -rate * slope / norm
    let new_norm = (norm * norm + slope * slope).sqrt();
    let pull = pull + slope - (new_norm - norm) * (1.0 / rate) * weight;
    let shrunk = larger(pull.abs() - l1, 0.0).copysign(-pull);
    [shrunk / (new_norm * (1.0 / rate) + 2.0 * l2), pull, new_norm]
}

impl Gradient for State {
    #[inline(always)]
    fn add(
        &mut self,
        slopes: &[Lanes],
        dense: impl Iterator<Item = usize>,
        sparse: impl Iterator<Item = (usize, usize)>,
    ) {
        for place in dense {
            self.dense(place, slopes);
        }
        for (place, cell) in sparse {
            self.sparse(place, flat(slopes)[cell]);
        }
    }
}

impl State {
    #[inline(always)]
    fn dense(&mut self, place: usize, slopes: &[Lanes]) {
        let (range, settings) = (place..place + slopes.len(), self.settings);
        let weights = flat_mut(&mut self.weights[range.clone()]).iter_mut().zip(flat(slopes));
        let pulls = flat_mut(&mut self.pulls[range.clone()]);
        let kept = pulls.iter_mut().zip(flat_mut(&mut self.norms[range]));
        for ((weight, &slope), (pull, norm)) in weights.zip(kept) {
            [*weight, *pull, *norm] = update(settings, [*weight, *pull, *norm], slope);
        }
    }

    #[inline(always)]
    fn sparse(&mut self, place: usize, slope: f32) {
        let [weight, pull, norm] = [&mut self.weights, &mut self.pulls, &mut self.norms]
            .map(|all| &mut flat_mut(all)[place]);
        [*weight, *pull, *norm] = update(self.settings, [*weight, *pull, *norm], slope);
    }
}
