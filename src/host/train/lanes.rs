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
