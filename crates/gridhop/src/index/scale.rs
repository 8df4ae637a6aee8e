//! Turns costs into whole numbers where that loses nothing, since narrow lanes are small and quick.

use std::f64::consts::SQRT_2;

use super::lane::Lane;
use crate::grid::cells::is_whole;
use crate::{Grid, MAX_COST, Moves, Step, WALL};

/// A straight step and a diagonal one, whose ratio is within 2.2e-10 of √2.
const STRAIGHT: u64 = 33_461;
const DIAGONAL: u64 = 47_321;
/// Multiplying by this undoes multiplying by [`DIAGONAL`], modulo [`STRAIGHT`].
const UNDO_DIAGONAL: u64 = 13_860;
const _: () = assert!(DIAGONAL * UNDO_DIAGONAL % STRAIGHT == STRAIGHT - 1);

/// Costs are tried as halves, quarters and so on, down to this many parts.
const FINEST: f64 = 16.0;

/// Two sums of floats along routes of one cost may differ by this share.
const ROUNDING: f64 = 1e-13;

/// The type of the lanes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lanes {
    U16,
    U32,
    F64,
}

impl Lanes {
    pub(super) fn wider(self) -> Self {
        if self == Self::U16 { Self::U32 } else { Self::F64 }
    }

    pub(super) fn bytes(self) -> usize {
        2 << self as usize
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Scale {
    pub(super) lanes: Lanes,
    /// What a cost of 1 comes to in a lane.
    factor: f64,
    /// `factor` includes [`STRAIGHT`].
    root_two: bool,
    /// The costs of cells and portals are whole when multiplied by this. 0 allows any.
    parts: f64,
    dearest: f64,
    /// Sums in lanes are exact below this.
    exact_below: f64,
}

/// The least power of two that makes all the numbers whole.
fn parts_of(mut numbers: impl Iterator<Item = f64>) -> Option<f64> {
    numbers.try_fold(1.0, |mut parts, number| {
        while !is_whole(number * parts) {
            parts = Some(parts * 2.0).filter(|&parts| parts <= FINEST)?;
        }
        Some(parts)
    })
}

impl Scale {
    /// The narrowest scale, from `narrowest` on, that the grid's distances are likely to fit.
    pub(super) fn of(grid: &Grid, narrowest: Lanes) -> Self {
        let ground = || grid.costs().filter(|&cost| cost < WALL);
        let costs = || ground().chain(grid.portals.iter().map(|portal| portal.cost));
        let any = Self {
            lanes: Lanes::F64,
            factor: 1.0,
            root_two: false,
            parts: 0.0,
            dearest: MAX_COST,
            exact_below: 0.0,
        };
        let diagonal = if grid.rules.moves == Moves::Eight { grid.rules.diagonal } else { 1.0 };
        let root_two = diagonal == SQRT_2;
        let slant = if root_two { Some(STRAIGHT as f64) } else { parts_of([diagonal].into_iter()) };
        let Some((slant, parts)) = slant.and_then(|slant| Some((slant, parts_of(costs())?))) else {
            return any;
        };
        let factor = parts * slant * if grid.rules.step == Step::Mean { 2.0 } else { 1.0 };

        let (count, sum) =
            ground().fold((1.0, 0.0), |(count, sum), cost| (count + 1.0, sum + cost));
        let across = sum / count * (f64::from(grid.size.width) + f64::from(grid.size.height));
        let most = costs().fold(0.0, f64::max);
        for (lanes, room) in [(Lanes::U16, u16::ROOM), (Lanes::U32, u32::ROOM)] {
            let dearest = room / factor / 4.0;
            if lanes >= narrowest
                && most <= dearest
                && across * factor <= room
                && !(root_two && lanes == Lanes::U16)
            {
                return Self {
                    lanes,
                    factor,
                    root_two,
                    parts,
                    dearest,
                    exact_below: f64::INFINITY,
                };
            }
        }
        if root_two {
            any
        } else {
            Self { parts, exact_below: (1_u64 << 53) as f64 / factor, ..any }
        }
    }

    /// Whether a cell or a portal may be given this cost.
    pub(super) fn admits(self, cost: f64) -> bool {
        cost == WALL || (cost <= self.dearest && is_whole(cost * self.parts))
    }

    #[inline(always)]
    pub(super) fn encode<T: Lane>(self, cost: f64) -> T {
        T::nearest(cost * self.factor)
    }

    #[inline(always)]
    pub(super) fn decode<T: Lane>(self, distance: T) -> f64 {
        if distance == T::NONE {
            return f64::INFINITY;
        }
        if !self.root_two {
            return distance.widen() / self.factor;
        }
        // Parting the straight steps from the diagonal ones gives the digits that the ratio lacks.
        let whole = distance.widen() as u64;
        let diagonal = whole * (STRAIGHT - UNDO_DIAGONAL) % STRAIGHT;
        let straight = (whole - diagonal * DIAGONAL) / STRAIGHT;
        (straight as f64 + diagonal as f64 * SQRT_2) / (self.factor / STRAIGHT as f64)
    }

    /// The most that another sum along a route as cheap as `distance` can come to.
    #[inline(always)]
    pub(super) fn with_slack<T: Lane>(self, distance: T) -> T {
        let distance_now = distance.widen();
        if distance_now < self.exact_below {
            distance
        } else {
            T::nearest(distance_now * (1.0 + ROUNDING))
        }
    }
}
