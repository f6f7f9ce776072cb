//! Forward-backward. Every sum has a fixed order, so all targets give the same bits.

use super::mass::{Linear, Logarithm, Mass, larger};
use super::{BARRED, NoPath, Trellis};
use crate::crf::Crf;
use crate::crf::kernel::{Grid, Job, Kernel, Processor, Scalar};
use crate::crf::score::LANES;

type Lanes = [f32; LANES];

impl Trellis<'_> {
    /// Brings the marginals up to date.
    #[inline(never)]
    pub fn sum(&mut self) -> Result<(), NoPath> {
        if self.state.summed_in == 0 {
            let exact = Processor::detect().run_narrow(self.crf.grid, LinearSums(self));
            if !exact.ok_or(NoPath)? {
                self.sum_in::<Logarithm>(Scalar).ok_or(NoPath)?;
            }
        }
        Ok(())
    }

    /// Says whether the result is exact, unless there is no path.
    #[inline(always)]
    fn sum_in<M: Mass>(&mut self, kernel: impl Kernel<i16>) -> Option<bool> {
        let (crf, len) = (self.crf, self.len());
        let grid = kernel.refine(crf.grid);
        if self.state.factors_in != M::ID {
            let (size, end) = (grid.labels * grid.stride, Self::matrix_at(crf, len));
            let matrices = self.transitions.get(..end.max(size))?.chunks(size.max(1));
            for (scores, factors) in matrices.zip(self.factors.chunks_mut(size.max(1))) {
                exponentiate::<M>(crf, scores, factors);
            }
            self.state.factors_in = M::ID;
        }
        let rows = self.emissions.get(..len * grid.stride)?.chunks_exact(grid.stride.max(1));
        for (scores, masses) in rows.zip(self.marginals.chunks_exact_mut(grid.stride.max(1))) {
            exponentiate::<M>(crf, scores, masses);
        }
        apart!(kernel, self.sum_forward::<M>(kernel.refine(crf.grid), len))?;
        let gain = apart!(kernel, self.sum_backward::<M>(kernel.refine(crf.grid), len))?;
        let exact = gain <= M::MOST_GAIN;
        self.state.summed_in = if exact { M::ID } else { 0 };
        Some(exact)
    }

    /// `forward[t][to] = mass[t][to] / total[t] * sum over from of forward[t-1][from] * factor[from][to]`
    #[inline(always)]
    fn sum_forward<M: Mass>(&mut self, grid: Grid, len: usize) -> Option<()> {
        let (crf, dense) = (self.crf, dense_labels(self.crf, grid));
        let (mut previous, mut rows): (&[f32], _) = (&[], &mut *self.forward);
        for token in 0..len {
            let row;
            (row, rows) = rows.split_at_mut_checked(grid.stride)?;
            if token == 0 {
                row.fill(M::ONE);
            } else {
                let factors = self.factors.get(Self::matrix_at(crf, token)..)?;
                arrive::<M>(crf, grid, dense, previous, factors, row)?;
            }
            let mut sums = [M::ZERO; LANES];
            for (row, masses) in lanes_mut(row).zip(lanes(grid.row(self.marginals, token)?)) {
                *row = zip(*row, *masses, |sum, mass| {
                    let is_reached = (sum > M::ZERO) & (mass > M::ZERO);
                    if is_reached { larger(M::mul(sum, mass), M::FLOOR) } else { M::ZERO }
                });
                sums = zip(sums, *row, M::add);
            }
            let total = Some(reduce(sums, M::add)).filter(|&total| total > M::ZERO)?;
            lanes_mut(row).for_each(|row| *row = zip(*row, [total; LANES], M::div));
            (previous, *self.totals.get_mut(token)?) = (row, total);
        }
        Some(())
    }

    /// `backward[t-1][from] = sum over to of factor[from][to] * mass[t][to] / total[t] * backward[t][to]`
    ///
    /// Replaces the masses with `forward * backward`. Returns the largest `backward / total`.
    #[inline(always)]
    fn sum_backward<M: Mass>(&mut self, grid: Grid, len: usize) -> Option<f32> {
        let (crf, dense) = (self.crf, dense_labels(self.crf, grid));
        let (backward, onward) = self.scratch.split_at_mut_checked(grid.stride)?;
        let (onward, mut most) = (onward.get_mut(..grid.stride)?, [M::ZERO; LANES]);
        backward.fill(M::ONE);
        for token in (0..len).rev() {
            let share = [M::div(M::ONE, *self.totals.get(token)?); LANES];
            let masses = self.marginals.get_mut(token * grid.stride..)?.get_mut(..grid.stride)?;
            let sums = lanes(grid.row(self.forward, token)?).zip(lanes(backward));
            for ((masses, onward), (forward, backward)) in
                lanes_mut(masses).zip(lanes_mut(onward)).zip(sums)
            {
                let gain = zip(*backward, share, M::mul);
                (most, *onward) = (zip(gain, most, larger), zip(gain, *masses, M::mul));
                *masses = zip(*forward, *backward, |a, b| M::to_linear(M::mul(a, b)));
            }
            if token > 0 {
                let factors = self.factors.get(Self::matrix_at(crf, token)..)?;
                depart::<M>(crf, grid, dense, onward, factors, backward)?;
            }
        }
        Some(reduce(most, larger))
    }
}

struct LinearSums<'t, 'w>(&'t mut Trellis<'w>);

impl Job<i16> for LinearSums<'_, '_> {
    type Output = Option<bool>;

    #[inline(always)]
    fn run<K: Kernel<i16>>(self, kernel: K) -> Option<bool> {
        self.0.sum_in::<Linear>(kernel)
    }
}

/// The labels that are summed a vector at a time. Each of the others has two predecessors.
#[inline(always)]
fn dense_labels(crf: &Crf, grid: Grid) -> usize {
    usize::from(crf.header.open_labels).next_multiple_of(LANES).clamp(LANES, grid.stride.max(LANES))
}

/// Each transition into a label from `dense` on that the scheme allows.
#[inline(always)]
fn continuations<'c>(crf: &Crf<'c>, dense: usize) -> impl Iterator<Item = (usize, &'c [u8])> {
    let skipped = dense.saturating_sub(crf.header.open_labels.into());
    let pairs = crf.predecessors.get(skipped..).unwrap_or_default().iter();
    (dense..).zip(pairs.map(|pair| if pair[0] == pair[1] { &pair[..1] } else { &pair[..] }))
}

/// `sums[to] = sum over from of previous[from] * factors[from][to]`
#[inline(always)]
fn arrive<M: Mass>(
    crf: &Crf,
    grid: Grid,
    dense: usize,
    previous: &[f32],
    factors: &[f32],
    sums: &mut [f32],
) -> Option<()> {
    let (vectors, rest) = sums.split_at_mut_checked(dense)?;
    for (at, sums) in (0..).step_by(LANES).zip(lanes_mut(vectors)) {
        // Two chains of additions run side by side.
        let (mut one, mut other) = ([M::ZERO; LANES], [M::ZERO; LANES]);
        for (&mass, row) in
            previous.get(..grid.labels)?.iter().zip(factors.chunks_exact(grid.stride.max(1)))
        {
            let terms = zip([mass; LANES], *row.get(at..)?.first_chunk()?, M::mul);
            (one, other) = (other, zip(one, terms, M::add));
        }
        *sums = zip(one, other, M::add);
    }
    if rest.is_empty() {
        return Some(());
    }
    rest.fill(M::ZERO);
    for (sum, (to, sources)) in rest.iter_mut().zip(continuations(crf, dense)) {
        for from in sources.iter().map(|&from| usize::from(from)) {
            *sum =
                M::add(*sum, M::mul(*previous.get(from)?, *factors.get(from * grid.stride + to)?));
        }
    }
    Some(())
}

/// `sums[from] = sum over to of factors[from][to] * onward[to]`
#[inline(always)]
fn depart<M: Mass>(
    crf: &Crf,
    grid: Grid,
    dense: usize,
    onward: &[f32],
    factors: &[f32],
    sums: &mut [f32],
) -> Option<()> {
    for (sum, row) in
        sums.get_mut(..grid.labels)?.iter_mut().zip(factors.chunks_exact(grid.stride.max(1)))
    {
        let mut terms =
            lanes(row.get(..dense)?).zip(lanes(onward)).map(|(a, b)| zip(*a, *b, M::mul));
        let first = terms.next()?;
        *sum = reduce(terms.fold(first, |sums, terms| zip(sums, terms, M::add)), M::add);
    }
    for (to, sources) in continuations(crf, dense) {
        for from in sources.iter().map(|&from| usize::from(from)) {
            let term = M::mul(*factors.get(from * grid.stride + to)?, *onward.get(to)?);
            *sums.get_mut(from)? = M::add(*sums.get(from)?, term);
        }
    }
    Some(())
}

/// The mass of each score, as a share of the highest's.
#[inline(always)]
fn exponentiate<M: Mass>(crf: &Crf, scores: &[i32], masses: &mut [f32]) {
    let bits = core::f32::consts::LOG2_E / f32::from_bits(crf.header.scale.get());
    let top = scores.iter().fold(BARRED, |top, &score| top.max(score));
    for (scores, masses) in scores.as_chunks::<LANES>().0.iter().zip(lanes_mut(masses)) {
        let scores = *scores;
        for (mass, score) in masses.iter_mut().zip(scores) {
            let power = M::exp2(score.wrapping_sub(top) as f32 * bits);
            *mass = if score == BARRED { M::ZERO } else { power };
        }
    }
}

#[inline(always)]
fn lanes(row: &[f32]) -> core::slice::Iter<'_, Lanes> {
    row.as_chunks().0.iter()
}

#[inline(always)]
fn lanes_mut(row: &mut [f32]) -> core::slice::IterMut<'_, Lanes> {
    row.as_chunks_mut().0.iter_mut()
}

#[inline(always)]
fn zip<const N: usize>(mut a: [f32; N], b: [f32; N], f: impl Fn(f32, f32) -> f32) -> [f32; N] {
    a.iter_mut().zip(b).for_each(|(a, b)| *a = f(*a, b));
    a
}

/// Folds the upper half of the lanes onto the lower, until one is left.
#[inline(always)]
fn reduce(lanes: Lanes, f: impl Fn(f32, f32) -> f32 + Copy) -> f32 {
    let [low, high]: [[f32; 8]; 2] = zerocopy::transmute!(lanes);
    let [low, high]: [[f32; 4]; 2] = zerocopy::transmute!(zip(low, high, f));
    let [a, b, c, d] = zip(low, high, f);
    f(f(a, c), f(b, d))
}
