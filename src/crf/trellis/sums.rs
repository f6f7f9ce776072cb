//! Forward-backward. Every sum has a fixed order, so all targets give the same bits.

use core::hint::{black_box, select_unpredictable};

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
            let rooms =
                self.factors.chunks_mut(size.max(1)).zip(self.inverted.chunks_mut(size.max(1)));
            for (scores, (factors, inverted)) in matrices.zip(rooms) {
                exponentiate::<M>(crf, scores, factors);
                invert::<M>(crf, grid, factors, inverted)?;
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
        let crf = self.crf;
        let (mut previous, mut rows): (&mut [f32], _) = (&mut [], &mut *self.forward);
        let mut share = M::ONE;
        for token in 0..len {
            let row;
            (row, rows) = rows.split_at_mut_checked(grid.stride)?;
            if token == 0 {
                row.fill(M::ONE);
            } else {
                let at = Self::matrix_at(crf, token);
                let factors = (self.factors.get(at..)?, self.inverted.get(at..)?);
                arrive::<M>(crf, grid, previous, factors, row)?;
            }
            // A row is only divided by its total now, so that the next need not wait for that.
            scale::<M>(previous, share);
            let mut sums = [M::ZERO; LANES];
            for (row, masses) in lanes_mut(row).zip(lanes(grid.row(self.marginals, token)?)) {
                *row = zip(zip(*row, [share; LANES], M::mul), *masses, |sum, mass| {
                    let is_reached = (sum > M::ZERO) & (mass > M::ZERO);
                    larger(M::mul(sum, mass), select_unpredictable(is_reached, M::FLOOR, M::ZERO))
                });
                sums = zip(sums, *row, M::add);
            }
            // Seeing the reduction, the compiler would put the loop above on vectors of two.
            let total = Some(reduce(black_box(sums), M::add)).filter(|&total| total > M::ZERO)?;
            (previous, share, *self.totals.get_mut(token)?) = (row, M::div(M::ONE, total), total);
        }
        scale::<M>(previous, share);
        Some(())
    }

    /// `backward[t-1][from] = sum over to of factor[from][to] * mass[t][to] / total[t] * backward[t][to]`
    ///
    /// Replaces the masses with `forward * backward`. Returns the largest `backward / total`.
    #[inline(always)]
    fn sum_backward<M: Mass>(&mut self, grid: Grid, len: usize) -> Option<f32> {
        let crf = self.crf;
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
                let inverted = self.inverted.get(Self::matrix_at(crf, token)..)?;
                depart::<M>(crf, grid, onward, inverted, backward)?;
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

/// The labels that every label may lead to. Each of the others has two predecessors.
#[inline(always)]
fn dense_labels(crf: &Crf, grid: Grid) -> usize {
    if grid.stride == LANES { grid.labels } else { crf.header.open_labels.into() }
}

/// The two predecessors of each label that is not dense, and their factors in `inverted`.
#[inline(always)]
fn continuations<'a>(
    crf: &Crf<'a>,
    grid: Grid,
    inverted: &'a [f32],
) -> Option<impl Iterator<Item = ([usize; 2], &'a [f32; 2])>> {
    let dense = dense_labels(crf, grid);
    let pairs = crf.predecessors.get(..grid.labels.checked_sub(dense)?)?;
    let factors = inverted.get(dense * grid.stride..)?.as_chunks().0;
    Some(pairs.iter().map(|pair| pair.map(usize::from)).zip(factors))
}

/// Writes a row of the `factors` into each dense label, and then the two into each other label.
#[inline(always)]
fn invert<M: Mass>(crf: &Crf, grid: Grid, factors: &[f32], inverted: &mut [f32]) -> Option<()> {
    let dense = dense_labels(crf, grid);
    let (rows, pairs) = inverted.split_at_mut_checked(dense * grid.stride)?;
    let factor = |from: usize, to| factors.get(from * grid.stride + to).copied().unwrap_or(M::ZERO);
    for (to, row) in rows.chunks_exact_mut(grid.stride.max(1)).enumerate() {
        row.iter_mut().enumerate().for_each(|(from, cell)| *cell = factor(from, to));
    }
    for ((to, &[a, b]), pair) in
        (dense..grid.labels).zip(crf.predecessors).zip(pairs.as_chunks_mut().0)
    {
        *pair = [factor(a.into(), to), if a == b { M::ZERO } else { factor(b.into(), to) }];
    }
    Some(())
}

/// `sums[to] = sum over from of previous[from] * factors[from][to]`
#[inline(always)]
fn arrive<M: Mass>(
    crf: &Crf,
    grid: Grid,
    previous: &[f32],
    (factors, inverted): (&[f32], &[f32]),
    sums: &mut [f32],
) -> Option<()> {
    let (dense, previous) = (dense_labels(crf, grid), previous.get(..grid.labels)?);
    let (vectors, rest) =
        sums.split_at_mut_checked(dense.next_multiple_of(LANES).min(grid.stride))?;
    sum_rows::<M>(grid, previous, factors, vectors)?;
    if let Some(last) = rest.last_chunk_mut() {
        *last = [M::ZERO; LANES];
    }
    for (sum, ([a, b], factors)) in
        sums.get_mut(dense..)?.iter_mut().zip(continuations(crf, grid, inverted)?)
    {
        *sum = M::add(M::mul(*previous.get(a)?, factors[0]), M::mul(*previous.get(b)?, factors[1]));
    }
    Some(())
}

/// `sums[from] = sum over to of factors[from][to] * onward[to]`
#[inline(always)]
fn depart<M: Mass>(
    crf: &Crf,
    grid: Grid,
    onward: &[f32],
    inverted: &[f32],
    sums: &mut [f32],
) -> Option<()> {
    let (dense, continuing) = onward.split_at_checked(dense_labels(crf, grid))?;
    sum_rows::<M>(grid, dense, inverted, sums)?;
    for (&mass, (sources, factors)) in continuing.iter().zip(continuations(crf, grid, inverted)?) {
        for (from, &factor) in sources.into_iter().zip(factors) {
            *sums.get_mut(from)? = M::add(*sums.get(from)?, M::mul(factor, mass));
        }
    }
    Some(())
}

/// `sums[column] = sum over row of masses[row] * matrix[row][column]`
#[inline(always)]
fn sum_rows<M: Mass>(grid: Grid, masses: &[f32], matrix: &[f32], sums: &mut [f32]) -> Option<()> {
    let (matrix, vectors) = (matrix.as_chunks::<LANES>().0, (grid.stride / LANES).max(1));
    for (column, sums) in lanes_mut(sums).enumerate() {
        // Two chains of additions run side by side.
        let (mut even, mut odd) = ([M::ZERO; LANES], [M::ZERO; LANES]);
        let ((pairs, last), mut rest) = (masses.as_chunks(), matrix);
        for &[first, second] in pairs {
            let rows = rest.split_off(..2 * vectors)?;
            even = zip(even, zip([first; LANES], *rows.get(column)?, M::mul), M::add);
            odd = zip(odd, zip([second; LANES], *rows.get(vectors + column)?, M::mul), M::add);
        }
        if let [last] = *last {
            even = zip(even, zip([last; LANES], *rest.get(column)?, M::mul), M::add);
        }
        *sums = zip(even, odd, M::add);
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
fn scale<M: Mass>(row: &mut [f32], share: f32) {
    lanes_mut(row).for_each(|lanes| *lanes = zip(*lanes, [share; LANES], M::mul));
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
