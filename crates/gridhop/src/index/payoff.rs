//! Whether an index is worth building, and worth asking.
//!
//! All times are rough nanoseconds on one core, reckoned from the grid and the question alone. Only
//! their ratios matter. Those of searches err low, so that in doubt a question searches. The
//! `index-maps` workload of `gridhop-bench` shows how good the choices are.

use super::prepared::{Budget, Index};
use super::scale::{Lanes, Scale};
use super::tree::Tree;
use crate::search::{Detail, PathQuestion};
use crate::{Grid, Moves, Pos, WALL};

/// The most memory for an index that nobody asked for.
const MOST_UNASKED_BYTES: u64 = 2 << 30;

/// Such an index must promise to save this many times what it costs, as the estimates are rough.
const MARGIN: f64 = 1.25;

/// From this roughness on, jump point search gains nothing on a map of one cost.
const CLUTTERED: f64 = 0.3;

/// The estimates of long lists look at about this many of their entries.
const SAMPLES: usize = 256;

/// What one call asks for.
#[derive(Clone, Copy)]
pub(crate) enum Demand<'a> {
    Path,
    Batch { pairs: &'a [(Pos, Pos)], limit: f64, detail: Detail },
    Matrix { from: &'a [Pos], to: &'a [Pos], limit: f64 },
}

impl Demand<'_> {
    pub(super) fn answers(self) -> u64 {
        match self {
            Self::Path => 1,
            Self::Batch { pairs, .. } => pairs.len() as u64,
            Self::Matrix { from, to, .. } => from.len() as u64 * to.len() as u64,
        }
    }
}

/// What a pass over a grid's cells tells.
#[derive(Debug, Clone, Copy)]
pub(super) struct Survey {
    /// The cells that are not walls.
    pub(super) ground: u64,
    /// About how many sides of walls there are to each of them.
    roughness: f64,
}

impl Survey {
    pub(super) fn of(grid: &Grid) -> Self {
        let (mut ground, mut changes, mut was_ground) = (0, 0_u64, true);
        for is_ground in grid.costs().map(|cost| cost < WALL) {
            ground += u64::from(is_ground);
            changes += u64::from(is_ground != was_ground);
            was_ground = is_ground;
        }
        Self { ground, roughness: 2.0 * changes as f64 / ground.max(1) as f64 }
    }
}

/// The times of searches, and of an index, on one grid.
#[derive(Clone, Copy)]
struct Times<'a> {
    grid: &'a Grid,
    survey: Survey,
    /// The bytes of the longest cut, as a share of those of 512 cells in the narrowest lanes.
    bulk: f64,
    /// The most steps that a search looks ahead before a limit or a portal cuts it short.
    horizon: f64,
    /// The same for the limit alone.
    reach: f64,
}

impl<'a> Times<'a> {
    fn new(grid: &'a Grid, survey: Survey, lanes: Lanes, limit: f64) -> Self {
        let (least, ground) = (grid.cells.range.least, survey.ground as f64);
        let reach = if least > 0.0 { limit.max(0.0) / least } else { f64::INFINITY };
        let floor = f64::from(grid.size.width) * f64::from(grid.size.height);
        let cut = floor.sqrt() * ground / grid.size.cells() as f64;
        let between_pads = (ground / grid.portals.pad_count() as f64).sqrt();
        let horizon = reach.min(2.5 * between_pads);
        Self { grid, survey, bulk: cut * lanes.bytes() as f64 / 1024.0, horizon, reach }
    }

    fn of(index: &Index, grid: &'a Grid, limit: f64) -> Self {
        Self::new(grid, index.survey, index.scale().lanes, limit)
    }

    fn gap(self, from: Pos, to: Pos) -> f64 {
        let size = self.grid.size;
        let across = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
        f64::from(if from.floor == to.floor { across } else { size.width.max(size.height) })
    }

    /// A search that covers this many cells, if there are as many.
    fn flood(self, cells: f64) -> f64 {
        let each = if self.grid.rules.moves == Moves::Four { 6.0 } else { 8.0 };
        each * cells.min(self.survey.ground as f64)
    }

    fn search_path(self, gap: f64) -> f64 {
        let (grid, gap) = (self.grid, gap.min(self.horizon));
        let range = grid.cells.range;
        let roughness = self.survey.roughness;
        if range.least != range.most {
            2000.0 + 600.0 * gap + self.flood(1.3 * gap * gap)
        } else if roughness < CLUTTERED && !grid.rules.moves.is_hex() {
            // Jump point search stops only at the corners of walls.
            1000.0 + gap * (20.0 + 600.0 * roughness)
        } else {
            2000.0 + 100.0 * gap + self.flood(0.6 * gap * gap)
        }
    }

    /// One search from each point of the shorter list, as far as the farthest of the other.
    fn search_matrix(self, from: &[Pos], to: &[Pos]) -> f64 {
        let (points, others) = if from.len() <= to.len() { (from, to) } else { (to, from) };
        total(points, |&point| {
            let spread =
                sample(others, 16).map(|&other| self.gap(point, other)).fold(0.0, f64::max);
            2000.0 + self.flood(3.0 * spread.min(self.reach).powi(2)) + 5.0 * others.len() as f64
        })
    }

    fn read_cost(self) -> f64 {
        4000.0 + 10_000.0 * self.bulk * self.bulk.sqrt()
    }

    fn read_path(self, gap: f64, detail: Detail) -> f64 {
        let within_leaf = if gap < 20.0 { 12_000.0 } else { 0.0 };
        let walk = 5000.0 + 300.0 * gap.min(self.horizon) * self.bulk.max(0.7);
        self.read_cost() + within_leaf + if detail == Detail::Route { walk } else { 0.0 }
    }

    fn read_matrix(self, from: &[Pos], to: &[Pos]) -> f64 {
        let (rows, columns) = (from.len() as f64, to.len() as f64);
        (rows + columns) * 2.0 * self.read_cost() + rows * columns * (5.0 + 10.0 * self.bulk)
    }

    fn build(self) -> f64 {
        self.survey.ground as f64 * (1000.0 + 2500.0 * self.bulk)
    }

    /// What an index that is at hand saves.
    fn saving(self, demand: Demand<'_>) -> f64 {
        match demand {
            Demand::Path => 0.0,
            Demand::Batch { pairs, detail, .. } => total(pairs, |&(from, to)| {
                let gap = self.gap(from, to);
                (self.search_path(gap) - self.read_path(gap, detail)).max(0.0)
            }),
            Demand::Matrix { from, to, .. } => {
                self.search_matrix(from, to) - self.read_matrix(from, to)
            }
        }
    }
}

fn sample<T>(items: &[T], count: usize) -> impl ExactSizeIterator<Item = &T> {
    // An odd stride does not fall in step with lists that alternate.
    items.iter().step_by((items.len() / count) | 1)
}

/// About the sum of `time` over all the items.
fn total<T>(items: &[T], time: impl Fn(&T) -> f64) -> f64 {
    let sample = sample(items, SAMPLES);
    let weight = items.len() as f64 / sample.len().max(1) as f64;
    sample.map(time).sum::<f64>() * weight
}

/// The time of the dense part of a build, which portals can make as long as they like.
pub(super) fn elimination(tree: &Tree, lane_bytes: usize) -> f64 {
    let branches = (0..).zip(&tree.nodes).filter(|&(id, _)| !tree.is_leaf(id));
    let lanes = branches.map(|(_, node)| {
        node.members.len() as f64 * ((node.members.len() + node.border.len()) as f64).powi(2)
    });
    lanes.sum::<f64>() * lane_bytes as f64 / 100.0
}

pub(super) fn serves_path(index: &Index, question: &PathQuestion<'_>) -> bool {
    let PathQuestion { view, starts, goals, limit, detail } = *question;
    let pairs = starts.len().saturating_mul(goals.len());
    if pairs > SAMPLES {
        return false;
    }
    let times = Times::of(
        index,
        view.grid,
        limit - starts.iter().map(|start| start.cost).fold(WALL, f64::min),
    );
    let gaps = starts.iter().flat_map(|start| goals.iter().map(|&goal| times.gap(start.pos, goal)));
    let gap = gaps.fold(WALL, f64::min);
    times.read_path(gap, detail) + (pairs - 1) as f64 * times.read_cost() < times.search_path(gap)
}

pub(super) fn serves_matrix(
    index: &Index,
    grid: &Grid,
    from: &[Pos],
    to: &[Pos],
    limit: f64,
) -> bool {
    Times::of(index, grid, limit).saving(Demand::Matrix { from, to, limit }) > 0.0
}

/// What an index for `demand` alone may take, if one is likely to pay.
pub(super) fn budget(grid: &Grid, demand: Demand<'_>) -> Option<Budget> {
    let (Demand::Batch { limit, .. } | Demand::Matrix { limit, .. }) = demand else { return None };
    // A survey takes a pass over the grid, which a demand that is small at best must not pay for.
    let at_best = Survey { ground: grid.size.cells(), roughness: 1.0 };
    if Times::new(grid, at_best, Lanes::U16, limit).saving(demand) < 500.0 * at_best.ground as f64 {
        return None;
    }
    let times = Times::new(grid, Survey::of(grid), Scale::of(grid, Lanes::U16).lanes, limit);
    let nanoseconds = times.saving(demand) / MARGIN;
    (times.build() < nanoseconds).then_some(Budget {
        bytes: MOST_UNASKED_BYTES,
        nanoseconds,
        ..Budget::ANY
    })
}
