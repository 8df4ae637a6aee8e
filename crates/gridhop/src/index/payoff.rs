//! Whether an index is worth building, and worth asking.
//!
//! All times are rough nanoseconds on one core, reckoned from the grid and the question alone. Only
//! their ratios matter. They were fitted to the index workloads of `gridhop-bench`.

use super::prepared::{Budget, Index};
use super::scale::{Lanes, Scale};
use super::tree::Tree;
use crate::grid::cells::Storage;
use crate::search::{Detail, PathQuestion};
use crate::{Grid, Moves, Pos, WALL};

/// The most memory for an index that nobody asked for.
const MOST_UNASKED_BYTES: u64 = 2 << 30;

/// Such an index must promise to save this many times what it costs, as the estimates are rough.
const MARGIN: f64 = 1.5;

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

/// The number of cells that are not walls.
pub(super) fn ground(grid: &Grid) -> u64 {
    match &grid.cells.storage {
        Storage::Coded { palette, .. } => grid.size.cells() - u64::from(palette.counts[255]),
        Storage::Wide(costs) => costs.iter().filter(|&&cost| cost < WALL).count() as u64,
    }
}

/// The times of searches on one grid.
struct Searching<'a> {
    grid: &'a Grid,
    /// The most steps that the limit allows.
    reach: f64,
}

impl<'a> Searching<'a> {
    fn new(grid: &'a Grid, limit: f64) -> Self {
        let least = grid.cells.range.least;
        Self { grid, reach: if least > 0.0 { limit.max(0.0) / least } else { f64::INFINITY } }
    }

    /// How many steps a search must look ahead to join two cells.
    fn gap(&self, from: Pos, to: Pos) -> f64 {
        let size = self.grid.size;
        let steps = if from.floor == to.floor {
            from.x.abs_diff(to.x).max(from.y.abs_diff(to.y))
        } else {
            size.width.max(size.height)
        };
        f64::from(steps).min(self.reach)
    }

    fn flood(&self, cells: f64) -> f64 {
        let each = if self.grid.rules.moves == Moves::Four { 5.0 } else { 12.0 };
        1000.0 + each * cells.min(self.grid.size.cells() as f64)
    }

    fn path(&self, gap: f64) -> f64 {
        let range = self.grid.cells.range;
        if range.least == range.most && self.grid.rules.moves == Moves::Eight {
            // Jump point search, which skips open ground.
            return 1000.0 + 300.0 * gap;
        }
        self.flood(gap * gap + 16.0 * gap)
    }

    /// One search from each point of the shorter list, as far as the farthest of the other.
    fn matrix(&self, from: &[Pos], to: &[Pos]) -> f64 {
        let (points, others) = if from.len() <= to.len() { (from, to) } else { (to, from) };
        let spread =
            |point| sample(others, 16).map(|&other| self.gap(point, other)).fold(0.0, f64::max);
        let each =
            |&point: &Pos| self.flood(3.0 * spread(point).powi(2)) + 5.0 * others.len() as f64;
        total(points, each)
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

/// The times of an index on one grid.
#[derive(Clone, Copy)]
struct Reading {
    /// The bytes of the longest cut, as a share of those of 512 cells in the narrowest lanes.
    bulk: f64,
}

impl Reading {
    fn new(grid: &Grid, lanes: Lanes) -> Self {
        let side = (f64::from(grid.size.width) * f64::from(grid.size.height)).sqrt();
        Self { bulk: side * lanes.bytes() as f64 / 1024.0 }
    }

    fn cost(self) -> f64 {
        3000.0 + 3000.0 * self.bulk
    }

    fn path(self, gap: f64, detail: Detail) -> f64 {
        self.cost()
            + if detail == Detail::Route {
                self.cost() + gap * 100.0 * self.bulk.max(1.0)
            } else {
                0.0
            }
    }

    fn matrix(self, rows: usize, columns: usize) -> f64 {
        (rows + columns) as f64 * self.cost()
            + rows as f64 * columns as f64 * (10.0 + 20.0 * self.bulk)
    }

    fn build(self, ground: u64) -> f64 {
        ground as f64 * (800.0 + 700.0 * self.bulk)
    }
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
    let reading = Reading::new(view.grid, index.scale().lanes);
    let pairs = starts.len().saturating_mul(goals.len());
    if pairs > SAMPLES {
        return false;
    }
    let searching = Searching::new(
        view.grid,
        limit - starts.iter().map(|start| start.cost).fold(WALL, f64::min),
    );
    let gaps =
        starts.iter().flat_map(|start| goals.iter().map(|&goal| searching.gap(start.pos, goal)));
    let gap = gaps.fold(WALL, f64::min);
    reading.path(gap, detail) + (pairs - 1) as f64 * reading.cost() < searching.path(gap)
}

pub(super) fn serves_matrix(
    index: &Index,
    grid: &Grid,
    from: &[Pos],
    to: &[Pos],
    limit: f64,
) -> bool {
    Reading::new(grid, index.scale().lanes).matrix(from.len(), to.len())
        < Searching::new(grid, limit).matrix(from, to)
}

/// What an index for `demand` alone may take, if one is likely to pay.
pub(super) fn budget(grid: &Grid, demand: Demand<'_>) -> Option<Budget> {
    let saving = |lanes| {
        let reading = Reading::new(grid, lanes);
        match demand {
            Demand::Path => 0.0,
            Demand::Batch { pairs, limit, detail } => total(pairs, |&(from, to)| {
                let searching = Searching::new(grid, limit);
                let gap = searching.gap(from, to);
                (searching.path(gap) - reading.path(gap, detail)).max(0.0)
            }),
            Demand::Matrix { from, to, limit } => {
                Searching::new(grid, limit).matrix(from, to) - reading.matrix(from.len(), to.len())
            }
        }
    };
    // Learning more takes passes over the grid, which a small demand must not pay for.
    if demand.answers() < 2 || saving(Lanes::U16) < 200.0 * grid.size.cells() as f64 {
        return None;
    }
    let lanes = Scale::of(grid, Lanes::U16).lanes;
    let nanoseconds = saving(lanes) / MARGIN;
    (Reading::new(grid, lanes).build(ground(grid)) < nanoseconds).then_some(Budget {
        bytes: MOST_UNASKED_BYTES,
        nanoseconds,
        ..Budget::ANY
    })
}
