//! Takes a stream of costs into the narrowest storage that holds them, a block at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f64x4};

use super::cells::{Cells, CostRange, Palette, Storage, WALL_CODE, checked, histogram};
use crate::memory::large_vec;
use crate::simd::vectorized;
use crate::{MAX_COST, Result, Size, WALL};

const BLOCK: usize = 512;
const CACHE_BITS: u32 = 12;

/// Adding this rounds a cost to a whole number, and leaves that in the lowest bits.
pub(crate) const ROUNDER: f64 = (1u64 << 52) as f64;

enum Intake {
    /// Every cost so far is its own code.
    Literal(Vec<u8>),
    /// With the code last seen for each hash of a cost.
    Coded(Vec<u8>, Box<Palette>, Box<[u8; 1 << CACHE_BITS]>),
    Wide(Vec<f64>, CostRange),
}

impl Cells {
    pub(crate) fn from_costs(size: Size, mut costs: impl Iterator<Item = f64>) -> Result<Self> {
        let count = size.cells() as usize;
        let (mut intake, mut block) = (Intake::Literal(large_vec(count)?), [0.0; BLOCK]);
        for first in (0..count).step_by(BLOCK) {
            let block = &mut block[..BLOCK.min(count - first)];
            for (place, slot) in block.iter_mut().enumerate() {
                match costs.next() {
                    Some(cost) => *slot = cost,
                    None => size.check_length(first + place)?,
                }
            }
            intake = intake.take(size, block)?;
        }
        size.check_length(count + usize::from(costs.next().is_some()))?;
        Ok(intake.finish())
    }

    /// The same costs, with room for any others.
    pub(super) fn widened(size: Size, codes: &[u8], palette: &Palette) -> Result<Self> {
        Ok(Intake::widened(size, codes, palette)?.finish())
    }
}

impl Intake {
    fn take(self, size: Size, block: &[f64]) -> Result<Self> {
        match self {
            Self::Literal(mut codes) => {
                let first = codes.len();
                codes.resize(first + block.len(), 0);
                if vectorized!(Level::new(), _simd => narrow(block, &mut codes[first..])) {
                    return Ok(Self::Literal(codes));
                }
                codes.truncate(first);
                let mut palette = Palette::new();
                palette.counts = histogram(&codes);
                Self::Coded(codes, palette, Box::new([WALL_CODE; 1 << CACHE_BITS]))
                    .take(size, block)
            }
            Self::Coded(mut codes, mut palette, mut cache) => {
                for (place, &cost) in block.iter().enumerate() {
                    let hash = cost.to_bits().rotate_left(32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                    let cached = &mut cache[(hash >> (64 - CACHE_BITS)) as usize];
                    if palette.costs[usize::from(*cached)] != cost {
                        let Some(code) = palette.code_for(checked(cost, || size.pos(codes.len()))?)
                        else {
                            return Self::widened(size, &codes, &palette)?
                                .take(size, &block[place..]);
                        };
                        // Until the end it only matters which codes are in use.
                        palette.counts[usize::from(code)] = 1;
                        *cached = code;
                    }
                    codes.push(*cached);
                }
                Ok(Self::Coded(codes, palette, cache))
            }
            Self::Wide(mut costs, mut range) => {
                let (quads, rest) = block.as_chunks::<4>();
                let valid = vectorized!(Level::new(), simd => cover(simd, quads, &mut range));
                let (sure, unsure) =
                    block.split_at(if valid { block.len() - rest.len() } else { 0 });
                costs.extend(sure.iter().map(|cost| cost.abs()));
                for &cost in unsure {
                    let cost = checked(cost, || size.pos(costs.len()))?;
                    range.cover(cost);
                    costs.push(cost);
                }
                Ok(Self::Wide(costs, range))
            }
        }
    }

    fn widened(size: Size, codes: &[u8], palette: &Palette) -> Result<Self> {
        let mut costs = large_vec(size.cells() as usize)?;
        costs.extend(codes.iter().map(|&code| palette.costs[usize::from(code)]));
        Ok(Self::Wide(costs, CostRange { literal: false, ..palette.range() }))
    }

    fn finish(self) -> Cells {
        let (codes, mut palette) = match self {
            Self::Literal(codes) => (codes, Palette::new()),
            Self::Coded(codes, palette, _) => (codes, palette),
            Self::Wide(costs, range) => return Cells { storage: Storage::Wide(costs), range },
        };
        palette.counts = histogram(&codes);
        Cells::coded(codes, palette)
    }
}

/// Writes each cost as its own code, and returns whether all have one.
#[inline(always)]
fn narrow(costs: &[f64], codes: &mut [u8]) -> bool {
    let (mut misfits, wall) = (0, f64::from(WALL_CODE));
    for (code, &cost) in codes.iter_mut().zip(costs) {
        let own = if cost == WALL { wall } else { cost };
        let bits = (own + ROUNDER).to_bits();
        let rounded = f64::from_bits(ROUNDER.to_bits() | bits & 0xFF) - ROUNDER;
        misfits += u64::from(rounded != own) + u64::from(cost == wall);
        *code = bits as u8;
    }
    misfits == 0
}

/// Widens the range to these costs, and returns whether all are valid.
#[inline(always)]
fn cover<S: Simd>(simd: S, costs: &[[f64; 4]], range: &mut CostRange) -> bool {
    let (mut least, mut most) = (f64x4::splat(simd, range.least), f64x4::splat(simd, range.most));
    let (zero, always) = (f64x4::splat(simd, 0.0), least.simd_eq(least));
    let (mut valid, mut whole) = (always, always);
    for &costs in costs {
        let costs = f64x4::load_array(simd, costs);
        let ground = costs.simd_eq(WALL).select(zero, costs);
        valid &= zero.simd_le(ground) & ground.simd_le(MAX_COST);
        whole &= (ground + ROUNDER - ROUNDER).simd_eq(ground);
        (least, most) = (least.min(costs), most.max(ground));
    }
    (range.least, range.most) = (least.reduce_min().abs(), most.reduce_max().abs());
    range.whole &= whole.all_true();
    valid.all_true()
}
