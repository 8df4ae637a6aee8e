//! Where a path ends when it reaches no goal.

use super::lane::Lane;
use super::tree::Tree;
use crate::grid::open_ground::OpenGround;
use crate::grid::view::View;
use crate::{Grid, Pos, Result, WALL};

/// Distances this close, relative to their size, are equal but for rounding.
const TIE: f64 = 1e-11;

/// The ground that is one unit of distance from these walls. No ground can be nearer to them.
pub(super) fn cells_beside(view: &View<'_>, walls: &[Pos]) -> Vec<Pos> {
    let ground = OpenGround::of(view.grid);
    let beside = |&wall: &Pos| {
        let around = view.headings().iter().filter_map(move |&way| view.neighbour(wall, way));
        around.filter(move |&pos| ground.distance(&ground.cell(pos), &ground.cell(wall)) <= 1.0)
    };
    walls.iter().flat_map(beside).filter(|&pos| view.is_ground(pos)).collect()
}

/// The reached cell that is nearest to a goal over open ground, and of those the cheapest.
pub(super) fn nearest_cell<L: Lane>(
    grid: &Grid,
    tree: &Tree<L>,
    goals: &[Pos],
) -> Result<Option<Pos>> {
    let (ground, labels) = (OpenGround::of(grid), &tree.labels);
    let tiles = labels.slots().map(|slot| labels.tile(slot));
    let reached = |slot: u32| {
        let tile = labels.tile(slot);
        let cells = (0..64).map(|place| (tile.at(place), tile.origin.at_place(place)));
        cells.filter(|&(label, _)| label < L::NEVER)
    };
    let mut best = Best { distance: WALL, cell: None };
    if goals.len() as u64 * labels.area() > 16 * grid.size.cells() {
        // For this many goals, one field over open ground is quicker than a distance to each.
        let open = Grid::filled(grid.size, 1.0)?.with_rules(grid.rules)?;
        let distances = open.query().threads(1).field_from(goals)?;
        for cell in labels.slots().flat_map(reached) {
            best.consider(distances.cost(cell.1)?, cell);
        }
    } else {
        for (slot, tile) in labels.slots().zip(tiles) {
            let whole_tile = ground.tile(tile.origin);
            for goal in goals.iter().filter(|goal| goal.floor == tile.origin.floor) {
                let goal = ground.cell(*goal);
                if ground.distance(&whole_tile, &goal) <= best.distance * (1.0 + TIE) {
                    for cell in reached(slot) {
                        best.consider(ground.distance(&ground.cell(cell.1), &goal), cell);
                    }
                }
            }
        }
    }
    Ok(best.cell.map(|(_, pos)| pos))
}

struct Best<L> {
    distance: f64,
    cell: Option<(L, Pos)>,
}

impl<L: Lane> Best<L> {
    fn consider(&mut self, distance: f64, cell: (L, Pos)) {
        let ties =
            distance <= self.distance * (1.0 + TIE) && self.cell.is_some_and(|best| cell < best);
        if distance < self.distance * (1.0 - TIE) || ties {
            *self = Self { distance, cell: Some(cell) };
        }
    }
}
