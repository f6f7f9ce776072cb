//! Eight floats at a time. Each lane is rounded as a lone float would be, with no fused
//! multiply-add, so a model comes out the same whichever instructions the compiler picks.

use std::ops::{Add, Div, Mul, Sub};

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

pub(super) const WIDTH: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(32))]
pub(super) struct Lanes(pub [f32; WIDTH]);

impl Lanes {
    pub const ZERO: Lanes = Lanes([0.0; WIDTH]);

    #[inline(always)]
    pub fn splat(value: f32) -> Lanes {
        Lanes([value; WIDTH])
    }

    #[inline(always)]
    pub fn map(mut self, f: impl Fn(f32) -> f32) -> Lanes {
        for lane in 0..WIDTH {
            self.0[lane] = f(self.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn zip(mut self, other: Lanes, f: impl Fn(f32, f32) -> f32) -> Lanes {
        for lane in 0..WIDTH {
            self.0[lane] = f(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn fold(self, f: impl Fn(f32, f32) -> f32) -> f32 {
        let [a, b, c, d, e, g, h, i] = self.0;
        f(f(f(a, e), f(c, h)), f(f(b, g), f(d, i)))
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        self.fold(|a, b| a + b)
    }

    /// e^x, with x held to -30..30 so that products of a few stay far from denormals.
    #[inline(always)]
    pub fn exp(self) -> Lanes {
        // e^x = 2^n * e^r, with n = round(x / ln 2) and |r| <= ln 2 / 2.
        // Adding ROUND leaves n in the low bits of the sum.
        const ROUND: f32 = 12_582_912.0;
        self.map(
            #[inline(always)]
            |x| {
                let x = -larger(-larger(x, -30.0), -30.0);
                let shifted = x * std::f32::consts::LOG2_E + ROUND;
                let n = shifted - ROUND;
                let r = x - n * 0.693_359_4 + n * 2.121_944_4e-4;
                let tail = 1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0)));
                let power = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
                (1.0 + r * (1.0 + r * (0.5 + r * tail))) * power
            },
        )
    }
}

/// `f32::max` without its care for NaN, so that it is one instruction.
#[inline(always)]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

macro_rules! operator {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Lanes {
            type Output = Lanes;

            #[inline(always)]
            fn $method(self, other: Lanes) -> Lanes {
                self.zip(other, f32::$method)
            }
        }
    )*};
}
operator!(Add add, Sub sub, Mul mul, Div div);

#[inline(always)]
pub(super) fn flat(lanes: &[Lanes]) -> &[f32] {
    zerocopy::transmute_ref!(lanes)
}

#[inline(always)]
pub(super) fn flat_mut(lanes: &mut [Lanes]) -> &mut [f32] {
    zerocopy::transmute_mut!(lanes)
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut [Lanes], factor: f32, terms: &[Lanes]) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum = *sum + Lanes::splat(factor) * term;
    }
}

/// Sets `sums` to the sum of some rows as long as itself, each given by its factor and by where
/// it starts in `rows`.
#[inline(always)]
pub(super) fn sum_rows(
    rows: &[Lanes],
    terms: impl Iterator<Item = (f32, usize)> + Clone,
    sums: &mut [Lanes],
) {
    /// Keeps `N` vectors at a time in registers, and returns the columns that are left.
    #[inline(always)]
    fn part<'r, 's, const N: usize>(
        (mut rows, sums): (&'r [Lanes], &'s mut [Lanes]),
        terms: impl Iterator<Item = (f32, usize)> + Clone,
    ) -> (&'r [Lanes], &'s mut [Lanes]) {
        let (chunks, rest) = sums.as_chunks_mut::<N>();
        for sums in chunks {
            let mut totals = [Lanes::ZERO; N];
            for (factor, start) in terms.clone() {
                add_scaled(&mut totals, factor, &rows[start..start + N]);
            }
            (*sums, rows) = (totals, rows.get(N..).unwrap_or_default());
        }
        (rows, rest)
    }
    let rest = part::<4>((rows, sums), terms.clone());
    let rest = part::<2>(rest, terms.clone());
    part::<1>(rest, terms);
}

/// `product = vector * matrix`, whose rows are as long as `product`.
#[inline(always)]
pub(super) fn multiply(vector: &[f32], matrix: &[Lanes], product: &mut [Lanes]) {
    let row = product.len();
    sum_rows(matrix, vector.iter().enumerate().map(|(at, &factor)| (factor, at * row)), product);
}
