//! Probabilities of labels, paths and entities, once the sums are up to date.

use core::ops::Range;

use super::Trellis;
use super::mass::{Linear, Logarithm, Mass};
use crate::crf::{Label, Role};

/// The most labels of one type: one for each role but outside.
const ROLES: usize = 4;

/// A probability for each label of one type.
type Shares = [f32; ROLES];

impl Trellis<'_> {
    /// The probability of each label at `token`.
    pub fn marginals(&self, token: usize) -> impl Iterator<Item = f32> {
        let row = self.crf.grid.row(self.marginals, token).unwrap_or_default();
        // Over a long sentence, rounding moves a whole row a little.
        let total: f32 = row.iter().sum();
        row.iter().take(self.crf.grid.labels).map(move |marginal| marginal / total)
    }

    /// `P(path) = P(last label) * product of P(label | the next label)`
    pub fn path_probability(&self, path: &[u16]) -> Option<f64> {
        let (&last, earlier) = path.split_last()?;
        let mut probability = f64::from(self.marginals(earlier.len()).nth(last.into())?);
        for (token, (&from, &to)) in (1..).zip(earlier.iter().zip(path.get(1..)?)) {
            let [share] = self.came_from(token, [Some(from.into())], to.into())?;
            probability *= f64::from(share);
        }
        Some(probability)
    }

    /// The probability of an entity of type `kind` whose first token is one of `firsts` and whose
    /// last is one of `lasts`, however it and its neighbours are labelled.
    pub fn span_probability(
        &self,
        firsts: Range<usize>,
        lasts: Range<usize>,
        kind: u8,
    ) -> Option<f32> {
        let (mut members, mut count) = ([(0, Label::OUTSIDE); ROLES], 0);
        for (number, &label) in self.crf.labels.iter().enumerate() {
            if label.kind == kind && !label.is_outside() {
                (*members.get_mut(count)?, count) = ((number, label), count + 1);
            }
        }
        let sources = members.map(|(number, label)| label.stays_open().then_some(number));
        let members = members.get(..count)?;
        let marginals = |token| {
            let (row, mut shares) = (self.crf.grid.row(self.marginals, token)?, [0.0; ROLES]);
            for (share, &(number, _)) in shares.iter_mut().zip(members) {
                *share = *row.get(number)?;
            }
            Some(shares)
        };
        // What part of `shares`, at `token`, continues an entity from each label before it.
        let continued = |token, shares: Shares| {
            let mut before = [0.0; ROLES];
            for (&(to, label), share) in members.iter().zip(shares) {
                if label.role() >= Role::Inside && token > 0 && share > 0.0 {
                    add(&mut before, share, self.came_from(token, sources, to)?);
                }
            }
            Some(before)
        };

        // Going backwards, `inside` is the chance of each label in an entity that ends in `lasts`.
        let (mut inside, mut total) = ([0.0; ROLES], 0.0);
        for token in (firsts.start..lasts.end).rev() {
            if lasts.contains(&token) {
                add(&mut inside, 1.0, marginals(token)?);
                if token + 1 < self.len() {
                    add(&mut inside, -1.0, continued(token + 1, marginals(token + 1)?)?);
                }
            }
            let before = continued(token, inside)?;
            if firsts.contains(&token) {
                total += inside.iter().sum::<f32>() - before.iter().sum::<f32>();
            }
            inside = before;
        }
        Some(total.clamp(0.0, 1.0))
    }

    /// The probability of each label of `sources` before `token`, given that `token` has `to`.
    fn came_from<const N: usize>(
        &self,
        token: usize,
        sources: [Option<usize>; N],
        to: usize,
    ) -> Option<[f32; N]> {
        match self.state.summed_in {
            Linear::ID => self.came_from_in::<Linear, N>(token, sources, to),
            _ => self.came_from_in::<Logarithm, N>(token, sources, to),
        }
    }

    fn came_from_in<M: Mass, const N: usize>(
        &self,
        token: usize,
        sources: [Option<usize>; N],
        to: usize,
    ) -> Option<[f32; N]> {
        let (crf, grid) = (self.crf, self.crf.grid);
        let previous = grid.row(self.forward, token.checked_sub(1)?)?;
        let factors = self.factors.get(Self::matrix_at(crf, token) + to..)?;
        let via = |from: usize| match (previous.get(from), factors.get(from * grid.stride)) {
            (Some(&mass), Some(&factor)) => M::mul(mass, factor),
            _ => M::ZERO,
        };
        let total = match crf.predecessors.get(to.wrapping_sub(crf.header.open_labels.into())) {
            Some(&[a, b]) if a != b => M::add(via(a.into()), via(b.into())),
            _ => (0..grid.labels).map(via).fold(M::ZERO, M::add),
        };
        let share =
            |from| if total > M::ZERO { M::to_linear(M::div(via(from), total)) } else { 0.0 };
        Some(sources.map(|from| from.map_or(0.0, share)))
    }
}

fn add(sums: &mut Shares, factor: f32, terms: Shares) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}
