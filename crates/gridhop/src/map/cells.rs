//! The costs of the cells: a byte each up to 255 different costs, and an `f64` each beyond.

use super::commonest::Commonest;
use super::palette::{Palette, WALL_CODE};
use crate::memory::{bytes_of, large_vec};
use crate::number::Grain;
use crate::{Error, MAX_COST, Pos, Result, WALL};

/// What is true of all costs of a map, walls apart.
///
/// It is exact for coded cells. For wide ones it may also cover costs that edits have replaced.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct CostRange {
    pub(crate) least: f64,
    pub(crate) most: f64,
    pub(crate) grain: Grain,
    /// Each code below this is its own cost.
    pub(crate) own_codes: u8,
}

impl CostRange {
    #[inline]
    pub(super) fn of(palette: &Palette) -> Self {
        let mut range =
            Self { least: MAX_COST, most: 0.0, grain: Grain::WHOLE, own_codes: WALL_CODE };
        for entry in palette.entries() {
            range.cover(entry.cost);
            if entry.cost != f64::from(entry.code) {
                range.own_codes = range.own_codes.min(entry.code);
            }
        }
        range
    }

    #[inline]
    pub(super) fn cover(&mut self, cost: f64) {
        if cost < WALL {
            self.least = if cost < self.least { cost } else { self.least };
            self.most = if cost > self.most { cost } else { self.most };
            self.grain = self.grain.max(Grain::of(cost));
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Storage {
    Coded { codes: Vec<u8>, palette: Palette },
    Wide(Vec<f64>),
}

#[derive(Debug, Clone)]
pub(crate) struct Cells {
    pub(crate) storage: Storage,
    pub(crate) range: CostRange,
    /// For wide cells, as of when they became so. Edits keep its counts true.
    commonest: Option<Commonest>,
}

impl Cells {
    #[inline]
    pub(super) fn coded(codes: Vec<u8>, palette: Palette) -> Self {
        let range = CostRange::of(&palette);
        Self { storage: Storage::Coded { codes, palette }, range, commonest: None }
    }

    pub(super) fn wide(costs: Vec<f64>, range: CostRange) -> Self {
        Self { commonest: Commonest::among(&costs), storage: Storage::Wide(costs), range }
    }

    #[inline]
    pub(crate) fn commonest(&self) -> Option<Commonest> {
        match &self.storage {
            Storage::Coded { palette, .. } => Commonest::in_palette(palette),
            Storage::Wide(_) => self.commonest,
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> f64 {
        match &self.storage {
            Storage::Coded { codes, palette } => palette.costs()[usize::from(codes[index])],
            Storage::Wide(costs) => costs[index],
        }
    }

    /// Takes a cost that has been [`checked`].
    pub(super) fn set(&mut self, index: usize, cost: f64) -> Result<()> {
        match &mut self.storage {
            Storage::Wide(costs) => {
                let old = std::mem::replace(&mut costs[index], cost);
                self.commonest.iter_mut().for_each(|commonest| commonest.replace(old, cost));
                self.range.cover(cost);
            }
            Storage::Coded { codes, palette } => {
                let (old, before) =
                    (palette.costs()[usize::from(codes[index])], palette.entries().len());
                palette.remove(old);
                let between = palette.entries().len();
                let Some(code) = palette.add(cost, 1) else {
                    palette.add(old, 1);
                    let (costs, range) = widened(codes.len(), codes, palette)?;
                    let commonest = Commonest::in_palette(palette);
                    *self = Self { storage: Storage::Wide(costs), range, commonest };
                    return self.set(index, cost);
                };
                codes[index] = code;
                if before != between || between != palette.entries().len() {
                    self.range = CostRange::of(palette);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn memory(&self) -> usize {
        match &self.storage {
            Storage::Coded { codes, palette } => bytes_of(codes) + palette.memory(),
            Storage::Wide(costs) => bytes_of(costs),
        }
    }
}

/// The costs of some codes, with room for this many cells in all.
pub(super) fn widened(
    cells: usize,
    codes: &[u8],
    palette: &Palette,
) -> Result<(Vec<f64>, CostRange)> {
    let mut costs = large_vec(cells)?;
    costs.extend(codes.iter().map(|&code| palette.costs()[usize::from(code)]));
    Ok((costs, CostRange { own_codes: 0, ..CostRange::of(palette) }))
}

#[inline]
pub(super) fn checked(cost: f64, place: impl FnOnce() -> Pos) -> Result<f64> {
    if (0.0..=MAX_COST).contains(&cost) || cost == WALL {
        Ok(cost.abs()) // -0 becomes 0
    } else {
        Err(Error::BadCost { pos: place(), cost })
    }
}
