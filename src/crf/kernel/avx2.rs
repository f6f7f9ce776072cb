//! Vectors on x86-64 processors that have AVX2, found out at run time.

#![allow(unsafe_code)]

use core::arch::x86_64::*;

use super::instructions::Instructions;
use super::{Grid, Job, vector};
use crate::crf::score::{LANES, Number};

cpufeatures::new!(cpu_has_avx2, "avx2", "bmi1", "bmi2");

/// Exists only on a processor with AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy)]
pub(super) struct Native(());

impl Native {
    pub fn detect() -> Option<Self> {
        cpu_has_avx2::get().then_some(Self(()))
    }

    pub fn run_narrow<J: Job<i16>>(self, grid: Grid, job: J) -> J::Output {
        self.apart(
            #[inline(always)]
            || vector::run(self, grid, job),
        )
    }
}

impl Instructions for Native {
    type Lanes = __m256i;

    #[inline(always)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // `#[inline(never)]` has no effect between functions with the same features.
        let opaque = core::hint::black_box(with_avx2 as unsafe fn(_) -> T);
        // SAFETY: `self` proves that the processor has these features.
        unsafe { opaque(work) }
    }

    #[inline(always)]
    fn prefetch(self, address: *const i8) {
        // SAFETY: every x86-64 has the instruction, and no address makes it fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
    }

    #[inline(always)]
    fn splat(self, value: i16) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_set1_epi16(value) }
    }

    #[inline(always)]
    fn load<T: Number>(self, numbers: &[T; LANES]) -> __m256i {
        // SAFETY: `self` proves AVX2, and neither load reads more than the array holds.
        unsafe {
            match size_of::<T>() {
                1 => _mm256_cvtepi8_epi16(_mm_loadu_si128(numbers.as_ptr().cast())),
                _ => _mm256_loadu_si256(numbers.as_ptr().cast()),
            }
        }
    }

    #[inline(always)]
    fn store(self, lanes: __m256i, scores: &mut [i16; LANES]) {
        // SAFETY: `self` proves AVX2, and the array is 32 bytes.
        unsafe { _mm256_storeu_si256(scores.as_mut_ptr().cast(), lanes) }
    }

    #[inline(always)]
    fn store_bytes(self, lanes: __m256i, bytes: &mut [u8; LANES]) {
        // SAFETY: `self` proves AVX2, and the array is 16 bytes.
        unsafe {
            let (low, high) = (_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
            _mm_storeu_si128(bytes.as_mut_ptr().cast(), _mm_packus_epi16(low, high));
        }
    }

    #[inline(always)]
    fn wrapping_add(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_add_epi16(a, b) }
    }

    #[inline(always)]
    fn wrapping_sub(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_sub_epi16(a, b) }
    }

    #[inline(always)]
    fn saturating_add(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_adds_epi16(a, b) }
    }

    #[inline(always)]
    fn max(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_max_epi16(a, b) }
    }

    #[inline(always)]
    fn if_greater(self, [a, b]: [__m256i; 2], [then, otherwise]: [__m256i; 2]) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_blendv_epi8(otherwise, then, _mm256_cmpgt_epi16(a, b)) }
    }

    #[inline(always)]
    fn spread(self, lanes: __m256i, lane: u8) -> __m256i {
        let bytes = self.splat(0x0100 + 0x0202 * i16::from(lane % 8));
        // SAFETY: `self` proves AVX2.
        unsafe {
            let half = if lane < 8 {
                _mm256_permute4x64_epi64(lanes, 0x44)
            } else {
                _mm256_permute4x64_epi64(lanes, 0xee)
            };
            _mm256_shuffle_epi8(half, bytes)
        }
    }

    #[inline(always)]
    fn pick(self, lanes: __m256i, from: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let bytes =
                _mm256_mullo_epi16(_mm256_and_si256(from, self.splat(7)), self.splat(0x0202));
            let bytes = self.wrapping_add(bytes, self.splat(0x0100));
            _mm256_shuffle_epi8(_mm256_permute4x64_epi64(lanes, 0x44), bytes)
        }
    }

    #[inline(always)]
    fn load_eight(self, scores: &[i16; 8]) -> __m256i {
        // SAFETY: `self` proves AVX2, and the array is 16 bytes.
        unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(scores.as_ptr().cast())) }
    }

    #[inline(always)]
    fn greater(self, a: __m256i, b: __m256i) -> u32 {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_movemask_epi8(_mm256_cmpgt_epi16(a, b)) as u32 }
    }

    #[inline(always)]
    fn largest(self, lanes: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let (low, high) = (_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
            // Flipping all but the sign bit makes the signed maximum the unsigned minimum.
            let flipped = _mm_xor_si128(_mm_max_epi16(low, high), _mm_set1_epi16(i16::MAX));
            _mm256_xor_si256(
                _mm256_broadcastw_epi16(_mm_minpos_epu16(flipped)),
                self.splat(i16::MAX),
            )
        }
    }

    #[inline(always)]
    fn first(self, lanes: __m256i) -> i16 {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_cvtsi256_si32(lanes) as i16 }
    }
}
