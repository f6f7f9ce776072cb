//! Vectors on little-endian AArch64, where NEON is part of the target.

#![allow(unsafe_code)]

use core::arch::aarch64::*;

use super::instructions::Instructions;
use super::{Grid, Job, vector};
use crate::crf::score::{LANES, Number};

/// This file is only compiled for targets that have NEON.
#[derive(Clone, Copy)]
pub(super) struct Native;

impl Native {
    pub fn detect() -> Option<Self> {
        Some(Self)
    }

    pub fn run_narrow<J: Job<i16>>(self, grid: Grid, job: J) -> J::Output {
        vector::run(self, grid, job)
    }
}

type Lanes = int16x8x2_t;

impl Instructions for Native {
    type Lanes = Lanes;

    #[inline(never)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn splat(self, value: i16) -> Lanes {
        // SAFETY: the target has NEON.
        unsafe { int16x8x2_t(vdupq_n_s16(value), vdupq_n_s16(value)) }
    }

    #[inline(always)]
    fn load<T: Number>(self, numbers: &[T; LANES]) -> Lanes {
        // SAFETY: the target has NEON. Both loads are of bytes, so they need no alignment, and
        // neither reads more than the array holds.
        unsafe {
            if size_of::<T>() == 1 {
                let bytes = vld1q_s8(numbers.as_ptr().cast());
                int16x8x2_t(vmovl_s8(vget_low_s8(bytes)), vmovl_high_s8(bytes))
            } else {
                let bytes = vld1q_s8_x2(numbers.as_ptr().cast());
                int16x8x2_t(vreinterpretq_s16_s8(bytes.0), vreinterpretq_s16_s8(bytes.1))
            }
        }
    }

    #[inline(always)]
    fn store(self, lanes: Lanes, scores: &mut [i16; LANES]) {
        // SAFETY: the target has NEON, and the array is 32 bytes.
        unsafe { vst1q_s16_x2(scores.as_mut_ptr(), lanes) }
    }

    #[inline(always)]
    fn store_bytes(self, lanes: Lanes, bytes: &mut [u8; LANES]) {
        // SAFETY: the target has NEON, and the array is 16 bytes.
        unsafe { vst1q_u8(bytes.as_mut_ptr(), vqmovun_high_s16(vqmovun_s16(lanes.0), lanes.1)) }
    }

    #[inline(always)]
    fn wrapping_add(self, a: Lanes, b: Lanes) -> Lanes {
        // SAFETY: the target has NEON.
        unsafe { int16x8x2_t(vaddq_s16(a.0, b.0), vaddq_s16(a.1, b.1)) }
    }

    #[inline(always)]
    fn wrapping_sub(self, a: Lanes, b: Lanes) -> Lanes {
        // SAFETY: the target has NEON.
        unsafe { int16x8x2_t(vsubq_s16(a.0, b.0), vsubq_s16(a.1, b.1)) }
    }

    #[inline(always)]
    fn saturating_add(self, a: Lanes, b: Lanes) -> Lanes {
        // SAFETY: the target has NEON.
        unsafe { int16x8x2_t(vqaddq_s16(a.0, b.0), vqaddq_s16(a.1, b.1)) }
    }

    #[inline(always)]
    fn max(self, a: Lanes, b: Lanes) -> Lanes {
        // SAFETY: the target has NEON.
        unsafe { int16x8x2_t(vmaxq_s16(a.0, b.0), vmaxq_s16(a.1, b.1)) }
    }

    #[inline(always)]
    fn if_greater(self, [a, b]: [Lanes; 2], [then, otherwise]: [Lanes; 2]) -> Lanes {
        // SAFETY: the target has NEON.
        unsafe {
            int16x8x2_t(
                vbslq_s16(vcgtq_s16(a.0, b.0), then.0, otherwise.0),
                vbslq_s16(vcgtq_s16(a.1, b.1), then.1, otherwise.1),
            )
        }
    }

    #[inline(always)]
    fn spread(self, lanes: Lanes, lane: u8) -> Lanes {
        let (half, bytes) =
            (if lane < 8 { lanes.0 } else { lanes.1 }, 0x0100 + 0x0202 * u16::from(lane % 8));
        // SAFETY: the target has NEON.
        unsafe {
            let picked =
                vqtbl1q_s8(vreinterpretq_s8_s16(half), vreinterpretq_u8_u16(vdupq_n_u16(bytes)));
            int16x8x2_t(vreinterpretq_s16_s8(picked), vreinterpretq_s16_s8(picked))
        }
    }

    #[inline(always)]
    fn pick(self, lanes: Lanes, from: Lanes) -> Lanes {
        // SAFETY: the target has NEON.
        let pick = |from| unsafe {
            let from = vandq_s16(from, vdupq_n_s16(7));
            let bytes = vreinterpretq_u8_s16(vmlaq_n_s16(vdupq_n_s16(0x0100), from, 0x0202));
            vreinterpretq_s16_s8(vqtbl1q_s8(vreinterpretq_s8_s16(lanes.0), bytes))
        };
        int16x8x2_t(pick(from.0), pick(from.1))
    }

    #[inline(always)]
    fn load_eight(self, scores: &[i16; 8]) -> Lanes {
        // SAFETY: the target has NEON, and the array is 16 bytes.
        let eight = unsafe { vld1q_s16(scores.as_ptr()) };
        int16x8x2_t(eight, eight)
    }

    #[inline(always)]
    fn greater(self, a: Lanes, b: Lanes) -> u32 {
        static BITS: [u16; 8] = [3, 3 << 2, 3 << 4, 3 << 6, 3 << 8, 3 << 10, 3 << 12, 3 << 14];
        // SAFETY: the target has NEON, and the array is 16 bytes.
        let of_half =
            |a, b| unsafe { vaddvq_u16(vandq_u16(vcgtq_s16(a, b), vld1q_u16(BITS.as_ptr()))) };
        u32::from(of_half(a.0, b.0)) | u32::from(of_half(a.1, b.1)) << 16
    }

    #[inline(always)]
    fn largest(self, lanes: Lanes) -> Lanes {
        // SAFETY: the target has NEON.
        self.splat(unsafe { vmaxvq_s16(vmaxq_s16(lanes.0, lanes.1)) })
    }

    #[inline(always)]
    fn first(self, lanes: Lanes) -> i16 {
        // SAFETY: the target has NEON.
        unsafe { vgetq_lane_s16(lanes.0, 0) }
    }
}
