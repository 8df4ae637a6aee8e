//! The costs of the cells: a byte each up to 255 different costs, and an `f64` each beyond.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x32};

use crate::error::try_filled;
use crate::simd::vectorized;
use crate::sparse::bytes_of;
use crate::{Error, MAX_COST, Pos, Result, Size, WALL};

pub(crate) const WALL_CODE: u8 = 255;

/// What engines need to know about all costs of a grid, walls apart.
///
/// It is exact for coded cells. For wide ones it may also cover costs that edits have replaced.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct CostRange {
    pub(crate) least: f64,
    pub(crate) most: f64,
    pub(crate) whole: bool,
    /// The cells are coded, and each code is its own cost.
    pub(crate) literal: bool,
}

impl CostRange {
    const EMPTY: Self = Self { least: MAX_COST, most: 0.0, whole: true, literal: true };

    #[inline]
    pub(super) fn cover(&mut self, cost: f64) {
        if cost < WALL {
            self.least = if cost < self.least { cost } else { self.least };
            self.most = if cost > self.most { cost } else { self.most };
            self.whole = self.whole && is_whole(cost);
        }
    }
}

#[inline]
pub(crate) fn is_whole(number: f64) -> bool {
    number as i64 as f64 == number
}

#[derive(Debug, Clone)]
pub(crate) struct Palette {
    pub(crate) costs: [f64; 256],
    /// The number of cells that have each code. A code that none has is free.
    pub(crate) counts: [u32; 256],
}

impl Palette {
    pub(super) fn new() -> Box<Self> {
        static OWN_COSTS: Palette = {
            let (mut costs, mut code) = ([WALL; 256], 0);
            while code < WALL_CODE as usize {
                costs[code] = code as f64;
                code += 1;
            }
            Palette { costs, counts: [0; 256] }
        };
        Box::new(OWN_COSTS.clone())
    }

    /// The code for a cost: its own where it can be, so that kernels need no look-up.
    pub(super) fn code_for(&mut self, cost: f64) -> Option<u8> {
        let own = cost as u8;
        let in_use = |code: &u8| self.counts[usize::from(*code)] > 0;
        let matches = |code: &u8| in_use(code) && self.costs[usize::from(*code)] == cost;
        if cost == WALL || matches(&own) {
            return Some(own);
        }
        let own_if_free =
            (own != WALL_CODE && f64::from(own) == cost && !in_use(&own)).then_some(own);
        let code = codes_in_use(&self.counts)
            .find(matches)
            .or(own_if_free)
            .or_else(|| (0..WALL_CODE).rfind(|code| !in_use(code)))?;
        self.costs[usize::from(code)] = cost;
        Some(code)
    }

    pub(super) fn range(&self) -> CostRange {
        let mut range = CostRange::EMPTY;
        for code in codes_in_use(&self.counts).filter(|&code| code != WALL_CODE).map(usize::from) {
            range.cover(self.costs[code]);
            range.literal &= self.costs[code] == code as f64;
        }
        range
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Storage {
    Coded { codes: Vec<u8>, palette: Box<Palette> },
    Wide(Vec<f64>),
}

#[derive(Debug, Clone)]
pub(crate) struct Cells {
    pub(crate) storage: Storage,
    pub(crate) range: CostRange,
}

impl Cells {
    pub(crate) fn from_codes(size: Size, mut codes: Vec<u8>, costs: &[f64]) -> Result<Self> {
        size.check_length(codes.len())?;
        let (counts, mut palette) = (histogram(&codes), Palette::new());
        let mut renamed: [u8; 256] = std::array::from_fn(|code| code as u8);
        let mut any_renamed = false;
        for code in codes_in_use(&counts) {
            let place = || size.pos(codes.iter().position(|&other| other == code).unwrap_or(0));
            let cost = costs.get(usize::from(code));
            let cost = *cost.ok_or_else(|| Error::UnknownCode { pos: place(), code })?;
            let Some(own) = palette.code_for(checked(cost, place)?) else {
                return Self::from_costs(size, codes.iter().map(|&code| costs[usize::from(code)]));
            };
            palette.counts[usize::from(own)] += counts[usize::from(code)];
            renamed[usize::from(code)] = own;
            any_renamed |= own != code;
        }
        if any_renamed {
            codes.iter_mut().for_each(|code| *code = renamed[usize::from(*code)]);
        }
        Ok(Self::coded(codes, palette))
    }

    pub(crate) fn filled(size: Size, cost: f64) -> Result<Self> {
        let mut palette = Palette::new();
        let code = palette.code_for(checked(cost, Pos::default)?).unwrap_or(WALL_CODE);
        palette.counts[usize::from(code)] = size.cells() as u32;
        Ok(Self::coded(try_filled(code, size.cells() as usize)?, palette))
    }

    pub(super) fn coded(codes: Vec<u8>, palette: Box<Palette>) -> Self {
        Self { range: palette.range(), storage: Storage::Coded { codes, palette } }
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> f64 {
        match &self.storage {
            Storage::Coded { codes, palette } => palette.costs[usize::from(codes[index])],
            Storage::Wide(costs) => costs[index],
        }
    }

    pub(crate) fn set(&mut self, size: Size, pos: Pos, cost: f64) -> Result<()> {
        let (index, cost) = (size.index_of(pos), checked(cost, || pos)?);
        match &mut self.storage {
            Storage::Wide(costs) => {
                costs[index] = cost;
                self.range.cover(cost);
            }
            Storage::Coded { codes, palette } => {
                let old = usize::from(codes[index]);
                palette.counts[old] -= 1;
                let Some(new) = palette.code_for(cost) else {
                    palette.counts[old] += 1;
                    *self = Self::widened(size, codes, palette)?;
                    return self.set(size, pos, cost);
                };
                codes[index] = new;
                palette.counts[usize::from(new)] += 1;
                if palette.counts[old] == 0 || palette.counts[usize::from(new)] == 1 {
                    self.range = palette.range();
                }
            }
        }
        Ok(())
    }

    pub(crate) fn memory(&self) -> usize {
        match &self.storage {
            Storage::Coded { codes, .. } => bytes_of(codes) + size_of::<Palette>(),
            Storage::Wide(costs) => bytes_of(costs),
        }
    }
}

#[inline]
pub(super) fn checked(cost: f64, place: impl FnOnce() -> Pos) -> Result<f64> {
    if (0.0..=MAX_COST).contains(&cost) || cost == WALL {
        Ok(cost.abs()) // -0 becomes 0
    } else {
        Err(Error::BadCost { pos: place(), cost })
    }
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
