//! AVX2 shuffles cheaply only within 128-bit halves, which the portable operations cannot express.

use std::arch::x86_64::{
    __m256d, __m256i, _mm_cvtsi64_si128, _mm256_cvtepu8_epi32, _mm256_permute2f128_pd,
    _mm256_permute2x128_si256, _mm256_unpackhi_epi32, _mm256_unpackhi_epi64, _mm256_unpackhi_pd,
    _mm256_unpacklo_epi32, _mm256_unpacklo_epi64, _mm256_unpacklo_pd,
};

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, f64x4, f64x8, kernel, u32x8};

/// The same numbers under another token, which compiles to nothing.
#[inline(always)]
pub(super) fn rewrap<S: Simd, T: Simd, A: SimdBase<S>, B: SimdBase<T, Array = A::Array>>(
    simd: T,
    rows: &[A; 8],
) -> [B; 8] {
    let mut out = [B::load_array(simd, rows[0].to_array()); 8];
    for row in 1..8 {
        out[row] = B::load_array(simd, rows[row].to_array());
    }
    out
}

kernel!(
    #[inline(always)]
    pub(super) fn widen(avx2: Avx2, bytes: i64) -> u32x8<Avx2> {
        _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(bytes)).simd_into(avx2)
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn transpose_u32(avx2: Avx2, rows: &[u32x8<Avx2>; 8]) -> [u32x8<Avx2>; 8] {
        let quads = |first: usize| -> [__m256i; 4] {
            let row = |n: usize| -> __m256i { rows[first + n].into() };
            let low =
                [_mm256_unpacklo_epi32(row(0), row(1)), _mm256_unpacklo_epi32(row(2), row(3))];
            let high =
                [_mm256_unpackhi_epi32(row(0), row(1)), _mm256_unpackhi_epi32(row(2), row(3))];
            [
                _mm256_unpacklo_epi64(low[0], low[1]),
                _mm256_unpackhi_epi64(low[0], low[1]),
                _mm256_unpacklo_epi64(high[0], high[1]),
                _mm256_unpackhi_epi64(high[0], high[1]),
            ]
        };
        let (top, bottom, mut out) = (quads(0), quads(4), *rows);
        for n in 0..4 {
            out[n] = _mm256_permute2x128_si256::<0x20>(top[n], bottom[n]).simd_into(avx2);
            out[n + 4] = _mm256_permute2x128_si256::<0x31>(top[n], bottom[n]).simd_into(avx2);
        }
        out
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn transpose_f64(avx2: Avx2, rows: &[f64x8<Avx2>; 8]) -> [f64x8<Avx2>; 8] {
        let mut out = *rows;
        for (top, left) in [(0, 0), (0, 4), (4, 0), (4, 4)] {
            let row = |n: usize| -> __m256d {
                f64x4::from_slice(avx2, &rows[top + n].as_slice()[left..left + 4]).into()
            };
            let near = [
                _mm256_permute2f128_pd::<0x20>(row(0), row(2)),
                _mm256_permute2f128_pd::<0x20>(row(1), row(3)),
            ];
            let far = [
                _mm256_permute2f128_pd::<0x31>(row(0), row(2)),
                _mm256_permute2f128_pd::<0x31>(row(1), row(3)),
            ];
            let columns = [
                _mm256_unpacklo_pd(near[0], near[1]),
                _mm256_unpackhi_pd(near[0], near[1]),
                _mm256_unpacklo_pd(far[0], far[1]),
                _mm256_unpackhi_pd(far[0], far[1]),
            ];
            for n in 0..4 {
                let column: f64x4<Avx2> = columns[n].simd_into(avx2);
                column.store_slice(&mut out[left + n].as_mut_slice()[top..top + 4]);
            }
        }
        out
    }
);
