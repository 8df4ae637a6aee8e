//! Where a path ends when it reaches no goal.

use super::lane::Lane;
use super::tree::Tree;
use crate::grid::open_ground::OpenGround;
use crate::{Grid, Pos};

/// Distances this close, relative to their size, are equal but for rounding.
const TIE: f64 = 1e-12;

/// The reached cell that is nearest to a goal over open ground, and of those the cheapest.
pub(super) fn nearest_cell<L: Lane>(grid: &Grid, tree: &Tree<L>, goals: &[Pos]) -> Option<Pos> {
    let (ground, labels) = (OpenGround::of(grid), &tree.labels);
    let (mut least, mut best) = (f64::INFINITY, None::<(L, Pos)>);
    for tile in labels.slots().map(|slot| labels.tile(slot)) {
        let whole_tile = ground.tile(tile.origin);
        for goal in goals.iter().filter(|goal| goal.floor == tile.origin.floor) {
            let goal = ground.cell(*goal);
            if ground.distance(&whole_tile, &goal) > least * (1.0 + TIE) {
                continue;
            }
            for place in (0..64).filter(|&place| tile.at(place) < L::NEVER) {
                let candidate = (tile.at(place), tile.origin.at_place(place));
                let distance = ground.distance(&ground.cell(candidate.1), &goal);
                let ties = distance <= least * (1.0 + TIE);
                if distance < least * (1.0 - TIE)
                    || ties && best.is_none_or(|best| candidate < best)
                {
                    (least, best) = (distance, Some(candidate));
                }
            }
        }
    }
    best.map(|(_, pos)| pos)
}
