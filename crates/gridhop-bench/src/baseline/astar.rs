//! The baseline of paths: the `pathfinding` crate's A*.

use anyhow::Result;
use gridhop::{Grid, Moves, Pos};
use pathfinding::directed::astar::astar;

use super::board::Board;
use super::cost::Cost;
use super::dijkstra;

/// What the lower bound needs. Open ground is a map all of the cheapest cost, with no walls.
pub(super) struct Guide<C> {
    straight: C,
    diagonal: C,
    has_pads: bool,
    /// Each cell's open-ground distance to the nearest cell of a portal.
    to_pad: Vec<C>,
}

impl<C: Cost> Guide<C> {
    pub(super) fn new(grid: &Grid, board: &Board<C>, pad_table: bool) -> Result<Self> {
        let cheapest = grid.costs().fold(f64::INFINITY, f64::min);
        let mut pads = Vec::new();
        for (_, portal) in grid.portals() {
            pads.extend(portal.cells().iter().map(|&pos| board.node(pos)));
        }
        let has_pads = !pads.is_empty();
        let to_pad = if has_pads && pad_table {
            let open_ground = Grid::filled(grid.size(), cheapest)?.with_rules(grid.rules())?;
            dijkstra::field(&Board::<C>::new(&open_ground), pads)
        } else {
            Vec::new()
        };
        let [straight, diagonal] = [0, 4].map(|i| board.lengths[i].into_cell(C::cell(cheapest)));
        Ok(Self { straight, diagonal, has_pads, to_pad })
    }

    /// The open-ground distance between two cells of one floor.
    #[inline]
    fn distance(&self, board: &Board<C>, (x, y): (u32, u32), goal: Pos) -> C {
        let short = |gap: u32, length: u32, wraps| if wraps { gap.min(length - gap) } else { gap };
        let dy = short(y.abs_diff(goal.y), board.size.height, board.wraps.1);
        if board.moves.is_hex() {
            let half_cells = (2 * x + y % 2).abs_diff(2 * goal.x + goal.y % 2);
            let half_cells = short(half_cells, 2 * board.size.width, board.wraps.0);
            return self.straight.times(dy + half_cells.saturating_sub(dy) / 2);
        }
        let dx = short(x.abs_diff(goal.x), board.size.width, board.wraps.0);
        if board.moves == Moves::Four {
            self.straight.times(dx + dy)
        } else {
            self.diagonal.times(dx.min(dy)) + self.straight.times(dx.abs_diff(dy))
        }
    }
}

/// The whole route and its cost. The lower bound is the lesser of the open-ground distance and
/// the sum of the two ends' distances to their nearest pads.
pub(super) fn path<C: Cost>(
    board: &Board<C>,
    guide: &Guide<C>,
    from: Pos,
    to: Pos,
) -> Option<(Vec<u32>, C)> {
    let (width, height, goal) = (board.size.width, board.size.height, board.node(to));
    let to_pad = |node: u32| guide.to_pad.get(node as usize).copied().unwrap_or(C::zero());
    let last_walk = to_pad(goal);
    let bound = |&node: &u32| {
        let (x, y) = (node % width, (node / width).wrapping_sub(to.floor * height));
        let on_foot = if y < height { guide.distance(board, (x, y), to) } else { C::NO_ROUTE };
        if guide.has_pads { on_foot.min(to_pad(node) + last_walk) } else { on_foot }
    };
    astar(&board.node(from), |&node| board.successors(node), bound, |&node| node == goal)
}
