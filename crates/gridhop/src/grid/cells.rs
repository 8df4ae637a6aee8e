//! The costs of the cells: a byte each up to 255 different costs, and an `f64` each beyond.

use fearless_simd::{Level, dispatch};

use crate::error::try_filled;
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
        let costs = std::array::from_fn(|code| if code == 255 { WALL } else { code as f64 });
        Box::new(Self { costs, counts: [0; 256] })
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
        let code = (0..WALL_CODE)
            .find(matches)
            .or(own_if_free)
            .or_else(|| (0..WALL_CODE).rfind(|code| !in_use(code)))?;
        self.costs[usize::from(code)] = cost;
        Some(code)
    }

    pub(super) fn range(&self) -> CostRange {
        let mut range = CostRange::EMPTY;
        for code in (0..usize::from(WALL_CODE)).filter(|&code| self.counts[code] > 0) {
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
        for code in (0..=255u8).filter(|&code| counts[usize::from(code)] > 0) {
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

pub(super) fn histogram(codes: &[u8]) -> [u32; 256] {
    dispatch!(Level::new(), _ => count_codes(codes))
}

#[inline(always)]
fn count_codes(codes: &[u8]) -> [u32; 256] {
    /// Up to this many codes, a vector pass for each beats one scalar pass for all.
    const FEW: u8 = 12;
    let mut counts = [0; 256];
    // Adding 1 turns the wall into 0, so the greatest is that of the other codes.
    let (first, end) = codes.iter().fold((WALL_CODE, 0), |(least, most), &code| {
        (least.min(code), most.max(code.wrapping_add(1)))
    });
    if end.saturating_sub(first) <= FEW {
        for code in first..end {
            counts[usize::from(code)] = count_one(codes, code);
        }
        counts[usize::from(WALL_CODE)] = codes.len() as u32 - counts.iter().sum::<u32>();
    } else {
        codes.iter().for_each(|&code| counts[usize::from(code)] += 1);
    }
    counts
}

#[inline(always)]
fn count_one(codes: &[u8], wanted: u8) -> u32 {
    let (rows, rest) = codes.as_chunks::<64>();
    let mut count = rest.iter().map(|&code| u32::from(code == wanted)).sum();
    for block in rows.chunks(255) {
        let mut columns = [0u8; 64];
        for row in block {
            for (column, &code) in columns.iter_mut().zip(row) {
                *column = column.wrapping_add(u8::from(code == wanted));
            }
        }
        count += columns.iter().map(|&column| u32::from(column)).sum::<u32>();
    }
    count
}
