//! The inner loops, once in plain Rust and once on vectors. Both give the same results.

#[cfg(vectors)]
mod instructions;
// build.rs sets `vectors` where the `simd` feature has something to offer.
#[cfg_attr(vectors = "avx2", path = "avx2.rs")]
#[cfg_attr(vectors = "neon", path = "neon.rs")]
#[cfg_attr(not(vectors), path = "no_vectors.rs")]
mod native;
mod scalar;
mod shortcuts;
#[cfg(vectors)]
mod steps;
#[cfg(vectors)]
mod vector;
#[cfg(all(vectors, feature = "wide-scores"))]
mod wide;

use native::Native;
pub(crate) use scalar::Scalar;
pub(super) use scalar::arrive;
pub(super) use shortcuts::Shortcut;

use super::score::{LANES, Number, Score};

/// How many terms [`Kernel::add_run`] may read from a start, however few it adds.
pub(crate) const RUN_PADDING: usize = 9 * LANES;

/// The shape of rows of scores.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub labels: usize,
    /// `labels`, rounded up to whole vectors. What the padding holds means nothing.
    pub stride: usize,
}

impl Grid {
    pub fn new(labels: usize) -> Self {
        Self { labels, stride: labels.next_multiple_of(LANES) }
    }

    /// The shape of terms that are padded too.
    #[inline(always)]
    pub fn padded(self) -> Self {
        Self { labels: self.stride, ..self }
    }

    #[inline(always)]
    pub fn row<T>(self, rows: &[T], row: usize) -> Option<&[T]> {
        rows.get(row * self.stride..)?.get(..self.stride)
    }
}

/// One way into a token: a label of the token before, its score and its transitions.
pub(crate) type Predecessor<'a, S> = (u8, S, &'a [<S as Score>::Stored]);

/// What one step of Viterbi reads and writes, besides its predecessors.
pub(crate) struct Arrival<'a, S> {
    /// Labels to compute. A kernel may also write the rest of their last vector.
    pub labels: usize,
    pub emissions: &'a [S],
    /// The best score of the token before, which is subtracted.
    pub top: i32,
    pub scores: &'a mut [S],
    pub back: &'a mut [u8],
}

/// A model's shortcuts, if it has any, and its number of open labels.
#[derive(Clone, Copy)]
#[cfg_attr(not(vectors), expect(dead_code))]
pub(crate) struct Shortcuts<'a> {
    pub all: &'a [Shortcut],
    pub open: usize,
}

/// The loops that tagging spends its time in. `None` means that a slice was too short, which a
/// validated model never causes.
pub(crate) trait Kernel<S: Score>: Copy {
    /// Whether a row costs the same as one label.
    const VECTOR: bool;
    /// Whether every row is known to be one vector.
    const SHORT_ROWS: bool;

    /// Adds to each of the first `rows` padded rows of `sums` the next `grid.labels` of `terms`,
    /// which must run on for a vector beyond the last.
    fn add(self, grid: Grid, rows: usize, sums: &mut [S], terms: &[impl Number]) -> Option<()>;

    /// [`Kernel::add`] for the terms from each of `starts`, each time one row
    /// further on in `sums`. The terms must run on for [`RUN_PADDING`] beyond the last start.
    #[inline(always)]
    fn add_run(
        self,
        grid: Grid,
        rows: usize,
        sums: &mut [S],
        terms: &[impl Number],
        starts: &[u32],
    ) -> Option<()> {
        add_one_by_one(self, grid, rows, sums, terms, starts)
    }

    /// `scores[to] = emissions[to] - top + max over from of (score[from] + transitions[from][to])`,
    /// or `UNREACHED` if that maximum is dead. The first `from` wins a tie and goes in `back[to]`.
    /// Returns the best of the new scores.
    fn relax<'a>(
        self,
        from: impl Iterator<Item = Predecessor<'a, S>> + Clone,
        to: Arrival<S>,
    ) -> Option<i32>;

    /// Whether [`Kernel::relax_all`] is faster than ruling predecessors out first.
    #[inline(always)]
    fn relaxes_all(self, _grid: Grid, _shortcuts: Shortcuts) -> bool {
        false
    }

    /// [`Kernel::relax`] from every label, once for each row of `to.emissions`, with `to.scores`
    /// holding the scores before and after. It needs [`Kernel::relaxes_all`].
    fn relax_all(
        self,
        _transitions: &[S::Stored],
        _shortcuts: Shortcuts,
        _to: Arrival<S>,
    ) -> Option<i32> {
        None
    }

    /// Says that `items[at]` will soon be wanted, if there is such an item.
    #[inline(always)]
    fn prefetch<T>(self, _items: &[T], _at: usize) {}

    /// Runs `work`, which must be `#[inline(always)]`, in a function of its own with this kernel's
    /// instructions. A small function keeps its loop's values in registers.
    fn apart<T>(self, work: impl FnOnce() -> T) -> T;

    /// Runs `work(rows)`. With short rows, `work` is compiled apart for the usual counts, so that
    /// its loops over rows are unrolled.
    #[inline(always)]
    fn unroll<T>(self, rows: usize, mut work: impl FnMut(usize) -> T) -> T {
        match rows {
            1 if Self::SHORT_ROWS => work(1),
            3 if Self::SHORT_ROWS => work(3),
            5 if Self::SHORT_ROWS => work(5),
            9 if Self::SHORT_ROWS => work(9),
            _ => work(rows),
        }
    }

    /// `grid`, with what this kernel knows of it made visible to the compiler.
    #[inline(always)]
    fn refine(self, grid: Grid) -> Grid {
        if Self::SHORT_ROWS { Grid { labels: grid.labels.min(LANES), stride: LANES } } else { grid }
    }
}

#[inline(always)]
fn add_one_by_one<S: Score>(
    kernel: impl Kernel<S>,
    grid: Grid,
    rows: usize,
    mut sums: &mut [S],
    terms: &[impl Number],
    starts: &[u32],
) -> Option<()> {
    for &start in starts {
        kernel.add(grid, rows, sums, terms.get(start as usize..)?)?;
        sums = sums.get_mut(grid.stride..)?;
    }
    Some(())
}

/// Work that is compiled once for each kernel.
pub(crate) trait Job<S: Score> {
    type Output;

    /// Must be `#[inline(always)]`, to be compiled with the kernel's instructions.
    fn run<K: Kernel<S>>(self, kernel: K) -> Self::Output;
}

/// The best kernel that this build and this processor have.
#[derive(Clone, Copy)]
pub(crate) struct Processor(Option<Native>);

impl Processor {
    /// Plain Rust only.
    #[cfg(test)]
    pub const SCALAR: Self = Self(None);

    pub fn detect() -> Self {
        Self(Native::detect())
    }

    #[inline(always)]
    pub fn run_narrow<J: Job<i16>>(self, grid: Grid, job: J) -> J::Output {
        match self.0 {
            Some(native) => native.run_narrow(grid, job),
            None => job.run(Scalar),
        }
    }

    #[cfg(feature = "wide-scores")]
    #[inline(always)]
    pub fn run_wide<J: Job<i32>>(self, job: J) -> J::Output {
        #[cfg(vectors)]
        if let Some(native) = self.0 {
            return native.run_wide(job);
        }
        job.run(Scalar)
    }
}
