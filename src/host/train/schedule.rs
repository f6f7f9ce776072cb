//! Runs an optimiser until it should stop, and cuts the model down to its budget on the way.

use super::adagrad::{self, AdaGrad};
use super::lbfgs::Lbfgs;
use super::likelihood::Likelihood;
use super::problem::Problem;
use super::{Built, DevReport, Event, Listener, Stop};
use crate::Model;
use crate::host::Recipe;
use crate::host::corpus::Corpus;
use crate::host::eval::evaluate;
use crate::host::freeze::{Blueprint, Goal, MAX_MODEL_BYTES, Weight};
use crate::host::lanes::Lanes;
use crate::host::prelude::*;
use crate::host::recipe::{Algorithm, Training};

/// Training stops after this many measurements on the dev corpus that beat no earlier one.
const PATIENCE: usize = 5;
/// L-BFGS is measured on the dev corpus this often.
const LBFGS_DEV_PERIOD: usize = 10;
/// A smaller weight changes too few labels to be worth its bytes.
const NEGLIGIBLE: f32 = 0.03;
/// Weights that L1 leaves for each byte of a small model's budget: about half again as many as fit.
const WEIGHTS_PER_BYTE: f32 = 0.55;
/// A small model is cut to these multiples of its budget in turn.
const CUTS: [f32; 2] = [1.5, 1.0];
const LIST_DROPOUT: f64 = 0.1;
/// In a lean model, a weight pays for the time that it takes as well as for its bytes.
const TOLL_PER_LEVEL: f32 = 1000.0;
const EPOCHS: usize = 15;
const LBFGS_ITERATIONS: usize = 1000;

pub(super) struct Schedule<'a> {
    options: &'a Training,
    blueprint: &'a Blueprint,
    problem: &'a Problem,
    budget: usize,
    dev: Option<&'a Corpus>,
    listener: Listener<'a>,
    iterations: usize,
    loss: f64,
    /// The best weights on the dev corpus so far, their F1, and the measurements since.
    best: Option<(Vec<Lanes>, f64, usize)>,
}

impl<'a> Schedule<'a> {
    pub fn new(
        recipe: &'a Recipe,
        blueprint: &'a Blueprint,
        problem: &'a Problem,
        budget: usize,
        dev: Option<&'a Corpus>,
        listener: Listener<'a>,
    ) -> Self {
        let options = &recipe.training;
        Self {
            options,
            blueprint,
            problem,
            budget,
            dev,
            listener,
            iterations: 0,
            loss: 0.0,
            best: None,
        }
    }

    pub fn run(mut self) -> Result<Built> {
        let (last, stop) = match self.options.algorithm.unwrap_or_default() {
            Algorithm::Adagrad => self.run_adagrad()?,
            Algorithm::Lbfgs => self.run_lbfgs()?,
        };
        let parameters = self.best.take().map_or(last, |(best, ..)| best);
        let model = self.freeze(&parameters)?;
        Ok(Built {
            dev: self.dev.map(|dev| self.report(dev, &parameters, &model)).transpose()?,
            model,
            sentences: self.problem.sentences.len(),
            tokens: self.problem.gold.len(),
            labels: self.problem.labels.len(),
            features: self.problem.feature_count(),
            iterations: self.iterations,
            stop,
            loss: self.loss,
        })
    }

    fn run_adagrad(&mut self) -> Result<(Vec<Lanes>, Stop)> {
        let small = self.blueprint.goal == Goal::Size;
        // Few weights for many tokens must each grow further, and cannot afford a wide margin.
        let (rate, margin) =
            if small && self.budget < self.problem.gold.len() { (0.25, 1.5) } else { (0.12, 3.0) };
        let [l1, l2] =
            [self.options.l1, self.options.l2].map(|penalty| penalty.unwrap_or(0.0) as f32);
        let miss_cost = self.options.miss_cost.unwrap_or(0.0) as f32;
        let list_dropout = match self.problem.has_lists {
            true => self.options.list_dropout.unwrap_or(LIST_DROPOUT) as f32,
            false => 0.0,
        };
        let settings = adagrad::Settings { rate, margin, miss_cost, list_dropout, l1, l2 };
        let mut trainer = AdaGrad::new(self.problem, settings, self.options.seed.unwrap_or(1));
        let limit = self.options.iterations.unwrap_or(if small { EPOCHS * 5 / 3 } else { EPOCHS });
        if small {
            self.cut_down(&mut trainer, limit)?;
        }
        // The mean over the later passes is steadier than the last alone.
        let mut mean = trainer.weights().to_vec();
        let passes = limit - self.iterations;
        for pass in 0..passes {
            let loss = trainer.epoch();
            let share = Lanes::splat(1.0 / (1 + pass.saturating_sub(passes * 3 / 10)) as f32);
            mean.iter_mut()
                .zip(trainer.weights())
                .for_each(|(mean, &now)| *mean = *mean + (now - *mean) * share);
            if !self.record(limit, loss, Some(&mean))? {
                return Ok((mean, Stop::NoGainOnDev));
            }
        }
        Ok((mean, Stop::Limit))
    }

    /// Spends all but a fifth of `limit` passes on choosing the weights that fit the budget: three
    /// fifths with as much L1 as leaves a few too many, and then a fifth after each cut.
    fn cut_down(&mut self, trainer: &mut AdaGrad, limit: usize) -> Result<()> {
        let retraining = limit / 5;
        for (later_cuts, slack) in (0..CUTS.len()).rev().zip(CUTS) {
            while self.iterations < limit - (later_cuts + 1) * retraining {
                let loss = trainer.epoch();
                if slack == CUTS[0] {
                    trainer.limit_weights((self.budget as f32 * WEIGHTS_PER_BYTE) as usize);
                }
                self.record(limit, loss, None)?;
            }
            let budget = (self.budget as f32 * slack) as usize;
            trainer.keep_only(&self.blueprint.survivors(self.weights(trainer.weights()), budget)?);
        }
        Ok(())
    }

    fn run_lbfgs(&mut self) -> Result<(Vec<Lanes>, Stop)> {
        let l1 = self.options.l1.unwrap_or(0.0) as f32;
        let l2 = self.options.l2.unwrap_or(if l1 > 0.0 { 0.0 } else { 0.5 }) as f32;
        let limit = self.options.iterations.unwrap_or(LBFGS_ITERATIONS);
        let tolerance = self.options.tolerance.unwrap_or(1e-4);
        let mut likelihood = Likelihood::new(self.problem);
        let smooth =
            |weights: &[Lanes], gradient: &mut [Lanes]| likelihood.evaluate(weights, l2, gradient);
        let mut optimiser = Lbfgs::new(self.problem.vectors(), l1, smooth);
        let mut small_changes = 0;
        let stop = loop {
            let before = optimiser.loss;
            let moved = optimiser.iterate();
            small_changes =
                if before - optimiser.loss < tolerance * before { small_changes + 1 } else { 0 };
            let converged = !moved || small_changes == 3;
            let number = self.iterations + 1;
            let measured = converged || number == limit || number.is_multiple_of(LBFGS_DEV_PERIOD);
            match self.record(limit, optimiser.loss, measured.then_some(&optimiser.point))? {
                _ if converged => break Stop::Converged,
                false => break Stop::NoGainOnDev,
                true if number == limit => break Stop::Limit,
                true => {}
            }
        };
        Ok((optimiser.point, stop))
    }

    /// Reports an iteration, measures `parameters` on the dev corpus, and says whether to go on.
    fn record(&mut self, limit: usize, loss: f64, parameters: Option<&[Lanes]>) -> Result<bool> {
        (self.iterations, self.loss) = (self.iterations + 1, loss);
        let mut dev_f1 = None;
        if let (Some(dev), Some(parameters)) = (self.dev, parameters) {
            let f1 = *dev_f1.insert(f1_of(&self.freeze(parameters)?, dev)?);
            match &mut self.best {
                Some((_, best, since)) if f1 < *best => *since += 1,
                // On a small dev corpus ties are common, and the later weights are the surer.
                Some((best, tied, since)) if f1 == *tied => {
                    (*best, *since) = (parameters.to_vec(), *since + 1)
                }
                _ => self.best = Some((parameters.to_vec(), f1, 0)),
            }
        }
        (self.listener)(Event::Iteration { number: self.iterations, limit, loss, dev_f1 });
        Ok(self.best.as_ref().is_none_or(|(.., since)| *since < PATIENCE))
    }

    fn weights(&self, parameters: &[Lanes]) -> Vec<Weight> {
        let resolution = if self.blueprint.goal == Goal::Fidelity { 1e-9 } else { NEGLIGIBLE };
        let toll = self.options.lean.unwrap_or(0.0) as f32 * TOLL_PER_LEVEL;
        self.problem.weights(parameters, resolution, toll)
    }

    fn freeze(&self, parameters: &[Lanes]) -> Result<Vec<u8>> {
        self.blueprint.freeze(self.weights(parameters), self.budget)
    }

    fn report(&self, dev: &Corpus, parameters: &[Lanes], model: &[u8]) -> Result<DevReport> {
        let faithful =
            Blueprint { goal: Goal::Fidelity, wide_scores: true, ..self.blueprint.clone() };
        let mut whole = Schedule {
            blueprint: &faithful,
            budget: MAX_MODEL_BYTES,
            dev: None,
            listener: &|_| {},
            iterations: 0,
            best: None,
            ..*self
        };
        // Training for a small budget prunes as it goes, so the comparison needs a run of its own.
        let was_cut =
            self.blueprint.goal == Goal::Size && self.options.algorithm != Some(Algorithm::Lbfgs);
        let uncut = was_cut.then(|| whole.run_adagrad()).transpose()?;
        let unpruned =
            whole.freeze(uncut.as_ref().map_or(parameters, |(parameters, _)| parameters))?;
        Ok(DevReport {
            unpruned_f1: f1_of(&unpruned, dev)?,
            unpruned_bytes: unpruned.len(),
            f1: f1_of(model, dev)?,
        })
    }
}

fn f1_of(model: &[u8], corpus: &Corpus) -> Result<f64> {
    Ok(evaluate(&Model::open(model)?, corpus)?.micro().f1)
}
