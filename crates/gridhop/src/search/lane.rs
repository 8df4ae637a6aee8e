//! The two kinds of number in which a search keeps costs.
//!
//! `f64` serves every grid. Where all costs are small multiples of one unit, `u32` counts those
//! units, so a vector holds twice as many and equal routes tie exactly.

use std::f64::consts::SQRT_2;
use std::fmt::Debug;
use std::ops::Add;

use super::labels::Tile;
use super::tiles::Vectors;
use crate::grid::cells::{Storage, is_whole};
use crate::memory::Spares;
use crate::{Grid, Moves, Source, Step};

/// No step or jump may cost this many units.
const MOST_MOVE: f64 = (1 << 28) as f64;

/// 47321/33461 is within 2.2e-10 of √2, and a little above it.
const ROOT_TWO_UNIT: f64 = 33461.0;

pub(crate) trait Lane:
    Vectors + PartialOrd + Add<Output = Self> + Debug + Send + Sync + 'static
{
    const ZERO: Self;
    /// The label of a cell that is not reached, and the cost of a move that does not exist. Two
    /// numbers up to it add up without overflow.
    const NEVER: Self;
    /// Lower bounds are cut off here.
    const MOST_BOUND: Self;
    /// While all labels are below this, no route was lost for want of range.
    const SAFE: Self;

    /// The chunks of tiles that dropped fields have left.
    fn spare_chunks() -> &'static Spares<Tile<Self>>;

    /// A difference of costs as a difference of labels.
    fn from_cost(cost: f64, scale: Scale) -> Self;
    fn to_cost(self, scale: Scale) -> f64;
    /// The least label that is over a limit.
    fn above(limit: f64, scale: Scale) -> Self;
    /// A number that sorts as the label does.
    fn rank(self) -> u64;
    /// The same in fewer bits, for a number that is not negative. Close numbers may tie.
    fn coarse_rank(self) -> u32;

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    /// The label of a start with this starting cost.
    #[inline(always)]
    fn starting(cost: f64, scale: Scale) -> Self {
        Self::from_cost(cost - scale.base, scale)
    }
}

impl Lane for f64 {
    const ZERO: Self = 0.0;
    const NEVER: Self = Self::INFINITY;
    const MOST_BOUND: Self = Self::INFINITY;
    const SAFE: Self = Self::INFINITY;

    fn spare_chunks() -> &'static Spares<Tile<Self>> {
        static SPARES: Spares<Tile<f64>> = Spares::new();
        &SPARES
    }

    #[inline(always)]
    fn from_cost(cost: f64, _: Scale) -> Self {
        cost
    }

    #[inline(always)]
    fn to_cost(self, _: Scale) -> f64 {
        self
    }

    fn above(limit: f64, _: Scale) -> Self {
        limit.next_up()
    }

    #[inline(always)]
    fn rank(self) -> u64 {
        let bits = self.to_bits();
        bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
    }

    #[inline(always)]
    fn coarse_rank(self) -> u32 {
        (self.to_bits() >> 31) as u32
    }
}

impl Lane for u32 {
    const ZERO: Self = 0;
    const NEVER: Self = (1 << 31) - 1;
    const MOST_BOUND: Self = 1 << 29;
    const SAFE: Self = 1 << 30;

    fn spare_chunks() -> &'static Spares<Tile<Self>> {
        static SPARES: Spares<Tile<u32>> = Spares::new();
        &SPARES
    }

    #[inline(always)]
    fn from_cost(cost: f64, scale: Scale) -> Self {
        (cost * scale.unit + 0.5).least(f64::from(Self::NEVER)) as Self
    }

    #[inline(always)]
    fn to_cost(self, scale: Scale) -> f64 {
        // Below `NEVER` a label is a valid `i32`, which converts quicker.
        let cost = f64::from(self as i32) * scale.unit.recip() + scale.base;
        if self < Self::NEVER { cost } else { f64::INFINITY }
    }

    fn above(limit: f64, scale: Scale) -> Self {
        // `base` is a whole number of units, so this rounds nowhere.
        let units = (limit * scale.unit).floor() - scale.base * scale.unit;
        (units + 1.0).least(f64::from(Self::NEVER)) as Self
    }

    #[inline(always)]
    fn rank(self) -> u64 {
        self.into()
    }

    #[inline(always)]
    fn coarse_rank(self) -> u32 {
        self
    }
}

/// How labels stand for costs: `cost = base + label / unit`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Scale {
    pub(crate) unit: f64,
    base: f64,
}

impl Scale {
    /// The scale of `f64` labels.
    pub(crate) const REAL: Self = Self { unit: 1.0, base: 0.0 };

    /// A scale in which `u32` labels are exact, if there is one.
    pub(crate) fn exact(grid: &Grid, seeds: &[Source]) -> Option<Self> {
        let diagonal = if grid.rules.moves == Moves::Eight { grid.rules.diagonal } else { 1.0 };
        let unit = [1.0, 2.0, 4.0, 8.0].into_iter().find(|unit| is_whole(unit * diagonal))?;
        Self::of_whole_costs(grid, seeds, unit)
    }

    /// A scale in which `u32` labels find a route within 2.2e-10 of the optimum, though they do
    /// not give its cost to the last digit.
    pub(crate) fn for_routes(grid: &Grid, seeds: &[Source]) -> Option<Self> {
        let root_two = grid.rules.moves == Moves::Eight && grid.rules.diagonal == SQRT_2;
        if root_two {
            Self::of_whole_costs(grid, seeds, ROOT_TWO_UNIT)
        } else {
            Self::exact(grid, seeds)
        }
    }

    fn of_whole_costs(grid: &Grid, seeds: &[Source], unit: f64) -> Option<Self> {
        let (range, rules) = (grid.cells.range, grid.rules);
        // A mean of costs, and a lower bound between hexagons, come in halves.
        let unit = if rules.step == Step::Mean || rules.moves.is_hex() { unit * 2.0 } else { unit };

        let span = 2.0 * (f64::from(grid.size.width) + f64::from(grid.size.height) + 16.0);
        let base = seeds.iter().fold(f64::MAX, |least, seed| least.least(seed.cost));
        let fits = |cost: f64| cost * unit < MOST_MOVE;
        let suits = matches!(grid.cells.storage, Storage::Coded { .. })
            && range.whole
            && grid.portals.costs_are_whole()
            && fits(dearest_move(grid))
            && span * range.least * unit < f64::from(u32::NEVER)
            && base.abs() <= 1e9
            && seeds.iter().all(|seed| is_whole(seed.cost) && fits(seed.cost - base));
        suits.then_some(Self { unit, base })
    }

    /// Whether a route through this many cells could be dear enough to overflow `u32` labels.
    pub(crate) fn may_overflow(self, grid: &Grid, cells: u64) -> bool {
        let dearest = dearest_move(grid) * self.unit;
        MOST_MOVE + dearest * cells as f64 >= f64::from(u32::SAFE)
    }

    pub(crate) fn is_exact(self) -> bool {
        self.unit < ROOT_TWO_UNIT
    }
}

fn dearest_move(grid: &Grid) -> f64 {
    let dearest_jump = grid.portals.cost_range().map_or(0.0, |(_, most)| most);
    dearest_jump.max(grid.cells.range.most * 2.0)
}
