//! The cost that most ground has.

use super::palette::Palette;
use crate::WALL;
use crate::sort::Sort;

/// The cells that are looked at to see whether counting is worth a pass over the map.
const SAMPLE: usize = 256;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Commonest {
    pub(crate) cost: f64,
    /// How many cells have it, and how many are ground.
    pub(crate) cells: u64,
    pub(crate) ground: u64,
}

impl Commonest {
    #[inline]
    pub(super) fn in_palette(palette: &Palette) -> Option<Self> {
        let commonest = palette.entries().iter().max_by_key(|entry| entry.cells)?;
        let ground = palette.entries().iter().map(|entry| u64::from(entry.cells)).sum();
        Some(Self { cost: commonest.cost, cells: commonest.cells.into(), ground })
    }

    /// There is none unless one cost has over half of a sample's ground.
    pub(super) fn among(costs: &[f64]) -> Option<Self> {
        let mut ground: Vec<f64> =
            sample(costs.len()).map(|index| costs[index]).filter(|&cost| cost < WALL).collect();
        ground.arrange_by(f64::total_cmp);
        let cost = *ground.get(ground.len() / 2)?;
        let count = |costs: &[f64], wanted| costs.iter().filter(|&&it| it == wanted).count() as u64;
        (2 * count(&ground, cost) > ground.len() as u64).then(|| Self {
            cost,
            cells: count(costs, cost),
            ground: costs.len() as u64 - count(costs, WALL),
        })
    }

    /// Follows the edit of one cell.
    pub(super) fn replace(&mut self, old: f64, new: f64) {
        self.cells = self.cells + u64::from(new == self.cost) - u64::from(old == self.cost);
        self.ground = self.ground + u64::from(new < WALL) - u64::from(old < WALL);
    }
}

/// The indices of some of this many cells: from all over a map, and always the same.
pub(crate) fn sample(cells: usize) -> impl Iterator<Item = usize> {
    let fractions = (1..=SAMPLE as u32).map(|n| u64::from(n.wrapping_mul(0x9E37_79B9)));
    fractions.map(move |fraction| ((fraction * cells as u64) >> 32) as usize)
}
