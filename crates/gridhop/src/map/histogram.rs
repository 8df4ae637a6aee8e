//! Counts the cells that have each code.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x32};

use super::palette::WALL_CODE;
use crate::simd::vectorized;
use crate::tiling::places;

/// Calls `visit` with each code that occurs and its count, in order, until that fails.
#[inline]
pub(super) fn try_each_code<E>(
    codes: &[u8],
    mut visit: impl FnMut(u8, u32) -> Result<(), E>,
) -> Result<(), E> {
    // For so few cells, clearing and reading 256 counts would be most of the work.
    if codes.len() <= 32 && codes.iter().fold(0, |bits, code| bits | code.wrapping_add(1)) < 64 {
        let present = codes.iter().fold(0_u64, |present, code| present | 1 << (code % 64));
        for code in places(present).map(|bit| if bit == 63 { WALL_CODE } else { bit as u8 }) {
            visit(code, codes.iter().map(|&other| u32::from(other == code)).sum())?;
        }
        return Ok(());
    }
    let counts = histogram(codes);
    codes_in_use(&counts).try_for_each(|code| visit(code, counts[usize::from(code)]))
}

/// The codes whose count is not 0. Most are, so they are passed 16 at a time.
fn codes_in_use(counts: &[u32; 256]) -> impl Iterator<Item = u8> {
    let runs = counts.as_chunks::<16>().0.iter().enumerate();
    let used = runs.filter(|(_, counts)| counts.iter().fold(0, |any, count| any | count) != 0);
    used.flat_map(|(run, _)| 16 * run..16 * run + 16)
        .filter(|&code| counts[code] > 0)
        .map(|code| code as u8)
}

pub(super) fn histogram(codes: &[u8]) -> [u32; 256] {
    let mut counts = [0; 256];
    vectorized!(Level::new(), simd => count_codes(simd, codes, &mut counts));
    counts
}

#[inline(always)]
fn count_codes<S: Simd>(simd: S, codes: &[u8], counts: &mut [u32; 256]) {
    /// Up to this many codes, a vector pass for each two beats one scalar pass for all.
    const FEW: u8 = 24;
    let (vectors, rest) = codes.as_chunks::<32>();
    // A lane counts in a byte.
    for block in vectors.chunks(255) {
        // Adding 1 turns the wall into 0, so the greatest is that of the other codes.
        let (mut least, mut most) = (u8x32::splat(simd, WALL_CODE), u8x32::splat(simd, 0));
        let mut low = [u8x32::splat(simd, 0); 2];
        for codes in block {
            let codes = u8x32::load_array_ref(simd, codes);
            (least, most) = (least.min(codes), most.max(codes + 1));
            low = tally(low, codes, 1);
        }
        let (first, end) = (least.reduce_min(), most.reduce_max());
        if end.saturating_sub(first) > FEW {
            block.as_flattened().iter().for_each(|&code| counts[usize::from(code)] += 1);
            continue;
        }
        let mut walls = 32 * block.len() as u32;
        for code in (first..end).step_by(2) {
            let mut lanes = low;
            if code != 1 {
                lanes = [u8x32::splat(simd, 0); 2];
                for codes in block {
                    lanes = tally(lanes, u8x32::load_array_ref(simd, codes), code);
                }
            }
            for (code, lanes) in (code..end).zip(lanes) {
                let count = u32::from(lanes.pairwise_widening_add().reduce_sum());
                counts[usize::from(code)] += count;
                walls -= count;
            }
        }
        counts[usize::from(WALL_CODE)] += walls;
    }
    rest.iter().for_each(|&code| counts[usize::from(code)] += 1);
}

/// Counts, in each lane, one code and the next.
#[inline(always)]
fn tally<S: Simd>([this, next]: [u8x32<S>; 2], codes: u8x32<S>, code: u8) -> [u8x32<S>; 2] {
    // A true lane is -1.
    [
        this - codes.simd_eq(code).to_vector().cast_unsigned(),
        next - codes.simd_eq(code + 1).to_vector().cast_unsigned(),
    ]
}
