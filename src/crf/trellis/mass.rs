//! Two ways to hold the mass of some paths in an `f32`: as it is, and as its logarithm.

/// Arithmetic on masses.
pub(super) trait Mass {
    const ID: u8;
    const ZERO: f32;
    const ONE: f32;
    /// A mass that is not zero is raised to this, so that no legal path is ever lost.
    const FLOOR: f32;
    /// If later tokens favour a label by more than this, what the floor added to it might show.
    const MOST_GAIN: f32;

    /// The mass 2 to the power `exponent`, which is not positive.
    fn exp2(exponent: f32) -> f32;
    fn add(a: f32, b: f32) -> f32;
    fn mul(a: f32, b: f32) -> f32;
    fn div(a: f32, b: f32) -> f32;
    fn to_linear(mass: f32) -> f32;
}

/// Fast, and exact unless scores lie very far apart.
pub(super) struct Linear;

/// Two floors multiply to a normal number.
const LEAST_EXPONENT: f32 = -54.0;

impl Mass for Linear {
    const ID: u8 = 1;
    const ZERO: f32 = 0.0;
    const ONE: f32 = 1.0;
    const FLOOR: f32 = 1.0 / (1u64 << -LEAST_EXPONENT as u32) as f32;
    const MOST_GAIN: f32 = 1e-7 / Self::FLOOR;

    /// With no branch and no table, so that it works on vectors.
    #[inline(always)]
    fn exp2(exponent: f32) -> f32 {
        // Adding this leaves the nearest integer in the low bits.
        const ROUNDER: f32 = (3 << 22) as f32;
        // ln(2)^k / k!, from k = 6 down.
        const SERIES: [f32; 6] = [
            1.540_353e-4,
            1.333_355_8e-3,
            9.618_129e-3,
            5.550_411e-2,
            0.240_226_5,
            core::f32::consts::LN_2,
        ];
        let exponent = larger(exponent, LEAST_EXPONENT);
        let rounded = exponent + ROUNDER;
        let fraction = exponent - (rounded - ROUNDER);
        let [highest, rest @ ..] = SERIES;
        let power = rest.iter().fold(highest, |sum, term| sum * fraction + term) * fraction + 1.0;
        f32::from_bits(power.to_bits().wrapping_add(rounded.to_bits() << 23))
    }

    #[inline(always)]
    fn add(a: f32, b: f32) -> f32 {
        a + b
    }

    #[inline(always)]
    fn mul(a: f32, b: f32) -> f32 {
        a * b
    }

    #[inline(always)]
    fn div(a: f32, b: f32) -> f32 {
        a / b
    }

    #[inline(always)]
    fn to_linear(mass: f32) -> f32 {
        mass
    }
}

/// Slow, and right for any scores.
pub(super) struct Logarithm;

impl Mass for Logarithm {
    const ID: u8 = 2;
    const ZERO: f32 = f32::NEG_INFINITY;
    const ONE: f32 = 0.0;
    const FLOOR: f32 = f32::MIN;
    const MOST_GAIN: f32 = f32::INFINITY;

    fn exp2(exponent: f32) -> f32 {
        exponent
    }

    #[inline(never)]
    fn add(a: f32, b: f32) -> f32 {
        let (low, high) = if a < b { (a, b) } else { (b, a) };
        if low > high - 30.0 { high + libm::log2f(1.0 + Linear::exp2(low - high)) } else { high }
    }

    fn mul(a: f32, b: f32) -> f32 {
        a + b
    }

    fn div(a: f32, b: f32) -> f32 {
        a - b
    }

    #[inline(never)]
    fn to_linear(mass: f32) -> f32 {
        libm::exp2f(mass)
    }
}

/// Unlike `f32::max`, this is one instruction.
#[inline(always)]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
