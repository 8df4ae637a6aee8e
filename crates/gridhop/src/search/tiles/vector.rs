//! A row of a tile as one vector of eight labels.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u32x8};

use crate::grid::intake::ROUNDER;
use crate::search::lane::Lane;
use crate::{MAX_COST, WALL};

pub(crate) type Row<L, S> = <L as Vectors>::Row<S>;
pub(super) type Block<L, S> = [Row<L, S>; 8];

/// What the kernels need of a kind of label.
pub(crate) trait Vectors: SimdElement {
    type Row<S: Simd>: SimdBase<S, Element = Self, Array = [Self; 8]>;

    fn from_byte(byte: u8) -> Self;
    /// The inverse of `from_byte`.
    fn to_byte(self) -> u8;
    /// A whole number, cut off at `NEVER`, with no change of unit.
    fn from_number(number: f64) -> Self;
    /// Costs as they are stored, if that is in this type.
    fn stored(costs: &[f64]) -> Option<&[Self]>;

    /// Makes costs safe to multiply, and gives `NEVER` for each wall among them or else 0.
    fn split_walls<S: Simd>(simd: S, costs: Self::Row<S>) -> (Self::Row<S>, Self::Row<S>);
    /// `from_byte` for a whole row.
    fn widen<S: Simd>(simd: S, bytes: [u8; 8]) -> Self::Row<S>;

    /// Turns rows into columns.
    #[inline(always)]
    fn transpose<S: Simd>(_: S, block: &Block<Self, S>) -> Block<Self, S> {
        shuffle(&shuffle(&shuffle(block)))
    }
}

/// Three of these perfect shuffles make a transposition.
#[inline(always)]
fn shuffle<S: Simd, V: SimdBase<S>>(rows: &[V; 8]) -> [V; 8] {
    let mut out = *rows;
    for pair in 0..4 {
        (out[2 * pair], out[2 * pair + 1]) = rows[pair].interleave(rows[pair + 4]);
    }
    out
}

impl Vectors for u32 {
    type Row<S: Simd> = u32x8<S>;

    #[inline(always)]
    fn from_byte(byte: u8) -> Self {
        byte.into()
    }

    #[inline(always)]
    fn to_byte(self) -> u8 {
        self as u8
    }

    #[inline(always)]
    fn from_number(number: f64) -> Self {
        if number < WALL { number as i32 as Self } else { Self::NEVER }
    }

    #[inline(always)]
    fn stored(_: &[f64]) -> Option<&[Self]> {
        None
    }

    #[inline(always)]
    fn split_walls<S: Simd>(simd: S, costs: u32x8<S>) -> (u32x8<S>, u32x8<S>) {
        let walls = costs.simd_eq(Self::NEVER).select(costs, u32x8::splat(simd, 0));
        (costs - walls, walls)
    }

    #[inline(always)]
    fn widen<S: Simd>(simd: S, bytes: [u8; 8]) -> u32x8<S> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = simd.level().as_avx2() {
            return u32x8::load_array(simd, x86::widen(avx2, i64::from_le_bytes(bytes)).to_array());
        }
        u32x8::load_array(simd, bytes.map(Self::from))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn transpose<S: Simd>(simd: S, block: &[u32x8<S>; 8]) -> [u32x8<S>; 8] {
        match simd.level().as_avx2() {
            Some(avx2) => rewrap(simd, &x86::transpose_u32(avx2, &rewrap(avx2, block))),
            None => shuffle(&shuffle(&shuffle(block))),
        }
    }
}

impl Vectors for f64 {
    type Row<S: Simd> = f64x8<S>;

    #[inline(always)]
    fn from_byte(byte: u8) -> Self {
        i32::from(byte).into()
    }

    #[inline(always)]
    fn to_byte(self) -> u8 {
        // Unlike a cast, this vectorises.
        (self + ROUNDER).to_bits() as u8
    }

    #[inline(always)]
    fn from_number(number: f64) -> Self {
        number
    }

    #[inline(always)]
    fn stored(costs: &[f64]) -> Option<&[Self]> {
        Some(costs)
    }

    #[inline(always)]
    fn split_walls<S: Simd>(_: S, costs: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
        (costs, (costs - MAX_COST).max(0.0))
    }

    #[inline(always)]
    fn widen<S: Simd>(simd: S, bytes: [u8; 8]) -> f64x8<S> {
        let (whole, mut costs) = (u32::widen(simd, bytes), [0.0; 8]);
        for lane in 0..8 {
            costs[lane] = f64::from(whole[lane] as i32);
        }
        f64x8::load_array(simd, costs)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn transpose<S: Simd>(simd: S, block: &[f64x8<S>; 8]) -> [f64x8<S>; 8] {
        match simd.level().as_avx2() {
            Some(avx2) => rewrap(simd, &x86::transpose_f64(avx2, &rewrap(avx2, block))),
            None => shuffle(&shuffle(&shuffle(block))),
        }
    }
}

/// The same numbers under another token, which compiles to nothing.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn rewrap<S: Simd, T: Simd, A: SimdBase<S>, B: SimdBase<T, Array = A::Array>>(
    simd: T,
    rows: &[A; 8],
) -> [B; 8] {
    let mut out = [B::load_array(simd, rows[0].to_array()); 8];
    for row in 1..8 {
        out[row] = B::load_array(simd, rows[row].to_array());
    }
    out
}

/// AVX2 shuffles cheaply only within 128-bit halves, which the portable operations cannot express.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        __m256d, __m256i, _mm_cvtsi64_si128, _mm256_cvtepu8_epi32, _mm256_permute2f128_pd,
        _mm256_permute2x128_si256, _mm256_unpackhi_epi32, _mm256_unpackhi_epi64,
        _mm256_unpackhi_pd, _mm256_unpacklo_epi32, _mm256_unpacklo_epi64, _mm256_unpacklo_pd,
    };

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx2, f64x4, f64x8, kernel, u32x8};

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
}
