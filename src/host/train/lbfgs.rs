//! L-BFGS, which with an L1 penalty becomes OWL-QN (Andrew and Gao, 2007).
//!
//! It works in place on a fixed set of vectors, and adds up in stretches of a fixed length, so it
//! can use every thread without their number showing in the result.

use std::collections::VecDeque;

use rayon::prelude::*;

use crate::host::lanes::Lanes;
use crate::host::prelude::*;

/// Past steps that shape the next one.
const MEMORY: usize = 6;
const STRETCH: usize = 1024;
const MAX_HALVINGS: usize = 30;
/// The share of the promised decrease that a step must deliver.
const ARMIJO: f64 = 1e-4;

/// Sets each `target[i]` to the first result of `f(target[i], sources[..][i])`, and returns the sum
/// of the second.
fn sweep<const N: usize>(
    target: &mut [Lanes],
    sources: [&[Lanes]; N],
    f: impl Fn(Lanes, [Lanes; N]) -> (Lanes, Lanes) + Sync,
) -> f64 {
    let stretch = |(index, target): (usize, &mut [Lanes])| {
        let sources = sources.map(|source| &source[index * STRETCH..][..target.len()]);
        let mut sum = Lanes::ZERO;
        for (at, cell) in target.iter_mut().enumerate() {
            let (value, term) = f(*cell, std::array::from_fn(|source| sources[source][at]));
            (*cell, sum) = (value, sum + term);
        }
        f64::from(sum.sum())
    };
    let sums: Vec<f64> = target.par_chunks_mut(STRETCH).enumerate().map(stretch).collect();
    sums.iter().sum()
}

/// A past step, and how the gradient changed over it.
struct Past {
    step: Vec<Lanes>,
    change: Vec<Lanes>,
    step_dot_change: f64,
    change_squared: f64,
}

/// Minimises `smooth(x) + l1 * sum |x|`, where `smooth` also writes its gradient.
pub(super) struct Lbfgs<F> {
    smooth: F,
    l1: f32,
    pub point: Vec<Lanes>,
    pub loss: f64,
    gradient: Vec<Lanes>,
    direction: Vec<Lanes>,
    past: VecDeque<Past>,
}

/// The slope of the penalised loss in the direction that lowers it, or zero if none does.
#[inline(always)]
fn steepest(l1: f32, point: Lanes, gradient: Lanes) -> Lanes {
    point.zip(gradient, |x, g| g + if x == 0.0 { (-g).clamp(-l1, l1) } else { l1.copysign(x) })
}

impl<F: FnMut(&[Lanes], &mut [Lanes]) -> f64> Lbfgs<F> {
    pub fn new(vectors: usize, l1: f32, mut smooth: F) -> Self {
        let [point, mut gradient, direction] = std::array::from_fn(|_| vec![Lanes::ZERO; vectors]);
        let loss = smooth(&point, &mut gradient);
        Self { smooth, l1, point, loss, gradient, direction, past: VecDeque::new() }
    }

    /// Takes one step. Returns false, and stays where it was, if no step lowers the loss.
    pub fn iterate(&mut self) -> bool {
        let slope = self.choose_direction();
        let (mut point, mut gradient) = match self.past.len() {
            MEMORY => {
                self.past.pop_front().map(|oldest| (oldest.step, oldest.change)).unwrap_or_default()
            }
            _ => (self.point.clone(), self.gradient.clone()),
        };
        let Some(loss) = self.search(slope, &mut point, &mut gradient) else { return false };
        let mut step = std::mem::replace(&mut self.point, point);
        let mut change = std::mem::replace(&mut self.gradient, gradient);
        let change_squared = sweep(&mut change, [&self.gradient], |old, [new]| {
            (new - old, (new - old) * (new - old))
        });
        let step_dot_change =
            sweep(&mut step, [&self.point, &change], |old, [new, y]| (new - old, (new - old) * y));
        if step_dot_change > 0.0 {
            self.past.push_back(Past { step, change, step_dot_change, change_squared });
        }
        self.loss = loss;
        true
    }

    /// The two-loop recursion, each update fused with the dot product that follows it. Returns the
    /// slope of the loss along the direction.
    fn choose_direction(&mut self) -> f64 {
        let Self { l1, point, gradient, direction, past, .. } = self;
        let (l1, splat) = (*l1, |factor: f64| Lanes::splat(factor as f32));
        let newest = past.back().map_or(&*point, |past| &past.step);
        let mut dot = sweep(direction, [point, gradient, newest], |_, [x, g, next]| {
            let down = Lanes::ZERO - steepest(l1, x, g);
            (down, down * next)
        });
        let mut shares = vec![0.0; past.len()];
        for (age, Past { change, step_dot_change, .. }) in past.iter().enumerate().rev() {
            shares[age] = dot / step_dot_change;
            let newest = &past[past.len() - 1];
            let (scale, next) = match age {
                0 => (newest.step_dot_change / newest.change_squared, change),
                _ => (1.0, &past[age - 1].step),
            };
            let (share, scale) = (splat(shares[age]), splat(scale));
            dot = sweep(direction, [change, next], |d, [y, next]| {
                let d = (d - share * y) * scale;
                (d, d * next)
            });
        }
        for (age, Past { step, step_dot_change, .. }) in past.iter().enumerate() {
            let share = splat(shares[age] - dot / step_dot_change);
            let next = past.get(age + 1).map_or(step, |next| &next.change);
            dot = sweep(direction, [step, next], |d, [s, next]| {
                (d + share * s, (d + share * s) * next)
            });
        }
        // With L1, no weight may move against its own steepest descent.
        sweep(direction, [point, gradient], |d, [x, g]| {
            let slope = steepest(l1, x, g);
            let d = d.zip(slope, |d, slope| if l1 > 0.0 && d * slope >= 0.0 { 0.0 } else { d });
            (d, d * slope)
        })
    }

    /// Backtracks along the direction to a point that is low enough, and returns its loss.
    fn search(&mut self, slope: f64, point: &mut [Lanes], gradient: &mut [Lanes]) -> Option<f64> {
        let (l1, mut length) =
            (self.l1, if self.past.is_empty() { (-slope).sqrt().recip() } else { 1.0 });
        for _ in (0..MAX_HALVINGS).take_while(|_| slope < 0.0) {
            let stride = Lanes::splat(length as f32);
            // With L1, a weight that would change sign stops at zero.
            let size = sweep(point, [&self.point, &self.direction], |_, [x, d]| {
                let moved = (x + stride * d)
                    .zip(x, |new, old| if l1 > 0.0 && new * old < 0.0 { 0.0 } else { new });
                (moved, moved.map(f32::abs))
            });
            let loss = (self.smooth)(point, gradient) + f64::from(l1) * size;
            if loss < self.loss + ARMIJO * length * slope {
                return Some(loss);
            }
            length /= 2.0;
        }
        None
    }
}
