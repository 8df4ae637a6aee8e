//! What gridhop is measured against, set up as a skilled user would.
//!
//! Each cell's open exits and the table of distances to pads are made beforehand and not timed.
//! Costs are the narrowest integers that are exact, and floats only where the map's costs are.
//! No code is shared with gridhop's engines, so the baselines also check their answers.

mod astar;
mod board;
mod cost;
mod dijkstra;
mod hierarchy;

use anyhow::{Result, ensure};
use gridhop::{Corners, Grid, Moves, Pos, Step};

pub use self::hierarchy::Hierarchy;

use self::astar::Guide;
use self::board::Board;
use self::cost::{Cost, Float};
use crate::race::thread_time;

/// The textbook searches over one map.
pub trait Baseline {
    /// The cost of the route that the `pathfinding` crate's A* returns; infinity if there is none.
    fn path(&self, from: Pos, to: Pos) -> f64;

    /// Every cell's cost from the nearest source by a flat-array binary-heap Dijkstra, and the seconds that
    /// the search took, apart from turning its integers into floats.
    fn field(&self, sources: &[Pos]) -> Result<(Vec<f64>, f64)>;

    /// Changes a cell to a wall, or to a cost within the range of those on the map.
    fn set_cost(&mut self, pos: Pos, cost: f64);
}

/// The baselines for this map.
pub fn of(grid: &Grid) -> Result<Box<dyn Baseline>> {
    with_pad_table(grid, true)
}

/// The baselines with no table of distances to pads: quicker to make, and good for checking only.
pub fn unguided(grid: &Grid) -> Result<Box<dyn Baseline>> {
    with_pad_table(grid, false)
}

fn with_pad_table(grid: &Grid, table: bool) -> Result<Box<dyn Baseline>> {
    let rules = grid.rules();
    ensure!(
        rules.step == Step::Enter && rules.corners == Corners::Never,
        "the baselines know only the default rules for steps and corners"
    );
    let small_whole = |cost: f64| cost.fract() == 0.0 && cost < 255.0;
    let whole = grid.costs().filter(|cost| cost.is_finite()).all(small_whole)
        && grid.portals().all(|(_, portal)| small_whole(portal.cost()));
    Ok(if !whole {
        Box::new(Searches::<Float>::new(grid, table)?)
    } else if rules.moves == Moves::Eight && rules.diagonal.fract() != 0.0 {
        Box::new(Searches::<u64>::new(grid, table)?)
    } else {
        Box::new(Searches::<u32>::new(grid, table)?)
    })
}

struct Searches<C: Cost> {
    board: Board<C>,
    guide: Guide<C>,
}

impl<C: Cost> Searches<C> {
    fn new(grid: &Grid, pad_table: bool) -> Result<Self> {
        let board = Board::new(grid);
        let guide = Guide::new(grid, &board, pad_table)?;
        Ok(Self { board, guide })
    }
}

impl<C: Cost> Baseline for Searches<C> {
    fn path(&self, from: Pos, to: Pos) -> f64 {
        let found = astar::path(&self.board, &self.guide, from, to);
        std::hint::black_box(found).map_or(f64::INFINITY, |(_, cost)| cost.to_f64())
    }

    fn field(&self, sources: &[Pos]) -> Result<(Vec<f64>, f64)> {
        let sources = sources.iter().map(|&source| self.board.node(source));
        let (costs, seconds) = thread_time(|| Ok(dijkstra::field(&self.board, sources)))?;
        Ok((costs.into_iter().take(self.board.cells()).map(C::to_f64).collect(), seconds))
    }

    fn set_cost(&mut self, pos: Pos, cost: f64) {
        self.board.set_cost(pos, cost);
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use gridhop::{Portal, Rules, Side, WALL, Wrap};

    use super::*;
    use crate::maps;
    use crate::race::check_costs;

    #[test]
    fn both_baselines_agree_with_gridhop_on_every_kind_of_map() -> Result<()> {
        let mut rng = Rng::with_seed(1);
        for round in 0..120 {
            let moves = [Moves::Four, Moves::Eight, Moves::HexOddR][round % 3];
            let wrap = [Wrap::None, Wrap::X, Wrap::Y, Wrap::Both][round % 4];
            let scale = if round % 5 == 0 { 0.37 } else { 1.0 };
            let mut grid = maps::from_fn(12, Rules::new(moves).with_wrap(wrap), |_, _| {
                if rng.u8(..5) == 0 { WALL } else { f64::from(rng.u8(1..4)) * scale }
            })?;
            let spots = [(); 7].map(|()| maps::random_ground(&grid, &mut rng));
            if round % 7 < 4 {
                grid.add_portal(Portal::group(spots[..3].to_vec()).with_cost(1.0))?;
                grid.add_portal(Portal::link(spots[3], spots[4]))?;
            }
            if !moves.is_hex() {
                grid.set_closed(spots[5], Side::East, true)?;
                grid.set_closed(spots[6], Side::North, true)?;
            }
            let mut baseline = of(&grid)?;
            grid.set_cost(spots[1], WALL)?;
            baseline.set_cost(spots[1], WALL);

            let source = maps::random_ground(&grid, &mut rng);
            let expected = grid.field_from([source])?.costs()?;
            check_costs("Dijkstra", &baseline.field(&[source])?.0, &expected)?;
            let goals = (0..expected.len()).map(|i| grid.size().pos(i));
            let paths: Vec<f64> = goals.map(|goal| baseline.path(source, goal)).collect();
            check_costs("A*", &paths, &expected)?;
        }
        Ok(())
    }
}
