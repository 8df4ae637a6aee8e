//! WebAssembly widens and converts whole vectors, which the compiler does a lane at a time.

use std::arch::wasm32::{
    f64x2_convert_low_i32x4, i32x4_shuffle, u16x8_extend_low_u8x16, u32x4_extend_high_u16x8,
    u32x4_extend_low_u16x8, u64x2_splat, v128,
};

use fearless_simd::prelude::*;
use fearless_simd::{f64x2, f64x4, f64x8, u32x4, u32x8};

#[inline(always)]
pub(super) fn widen<S: Simd>(simd: S, bytes: [u8; 8]) -> u32x8<S> {
    let halves = u16x8_extend_low_u8x16(u64x2_splat(u64::from_le_bytes(bytes)));
    u32x4::simd_from(simd, u32x4_extend_low_u16x8(halves))
        .combine(u32x4::simd_from(simd, u32x4_extend_high_u16x8(halves)))
}

/// The numbers must be below 2^31.
#[inline(always)]
pub(super) fn to_floats<S: Simd>(simd: S, whole: u32x8<S>) -> f64x8<S> {
    #[inline(always)]
    fn four<S: Simd>(simd: S, whole: v128) -> f64x4<S> {
        let high = i32x4_shuffle::<2, 3, 2, 3>(whole, whole);
        f64x2::simd_from(simd, f64x2_convert_low_i32x4(whole))
            .combine(f64x2::simd_from(simd, f64x2_convert_low_i32x4(high)))
    }
    let (low, high) = whole.split();
    four(simd, low.into()).combine(four(simd, high.into()))
}
