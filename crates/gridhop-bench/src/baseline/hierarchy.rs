//! The contraction hierarchy of the `fast_paths` crate.

use anyhow::{Result, ensure};
use fast_paths::{FastGraph, InputGraph, PathCalculator};
use gridhop::{Grid, Moves, Pos};

use super::board::Board;
use crate::race::thread_time;

/// `fast_paths` drops edges that weigh nothing. So costs are multiplied by this, and a free jump
/// weighs 1, which a division at the end takes off again.
const UNIT: usize = 1024;

/// A four-way map of small whole costs, prepared by `fast_paths`.
pub struct Hierarchy {
    board: Board<u32>,
    graph: FastGraph,
    calculator: PathCalculator,
}

impl Hierarchy {
    /// Prepares a map, and gives the seconds that took, apart from listing its edges.
    pub fn build(grid: &Grid) -> Result<(Self, f64)> {
        ensure!(grid.rules().moves == Moves::Four, "the hierarchy is set up for four-way maps");
        let board = Board::<u32>::new(grid);
        let mut input = InputGraph::new();
        for from in 0..board.nodes() {
            for (to, cost) in board.successors(from as u32) {
                input.add_edge(from, to as usize, (cost as usize * UNIT).max(1));
            }
        }
        input.freeze();
        let (graph, seconds) = thread_time(|| Ok(fast_paths::prepare(&input)))?;
        Ok((Self { board, calculator: fast_paths::create_calculator(&graph), graph }, seconds))
    }

    /// The cost of the route that it returns; infinity if there is none. It has no cost-only form.
    pub fn path(&mut self, from: Pos, to: Pos) -> f64 {
        let [from, to] = [from, to].map(|pos| self.board.node(pos) as usize);
        let path = std::hint::black_box(self.calculator.calc_path(&self.graph, from, to));
        path.map_or(f64::INFINITY, |path| (path.get_weight() / UNIT) as f64)
    }
}
