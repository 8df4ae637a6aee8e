//! Strikes the steps that closed sides and forced links bar out of a tile's weights.

use fearless_simd::prelude::*;

use super::vector::Row;
use super::weights::Weights;
use crate::grid::tiling::places;
use crate::grid::view::{Direction, Heading};
use crate::search::frontier::Setting;
use crate::search::lane::Lane;
use crate::simd::vectorized;
use crate::{Corners, Moves, Pos};

const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const TRAPS: usize = 4;

/// For the 3×3 tiles round one, the cells that have each flag.
struct Around([[u64; 5]; 9]);

impl Around {
    /// The cells of the middle tile from which the cell at an offset has a flag.
    #[inline(always)]
    fn flagged(&self, flag: usize, (dx, dy): (i32, i32)) -> u64 {
        let row = |first: usize| {
            let tile = |n: usize| self.0[first + n][flag];
            match dx {
                0 => tile(1),
                1 => (tile(1) & !FIRST_COLUMN) >> 1 | (tile(2) & FIRST_COLUMN) << 7,
                _ => tile(1) << 1 & !FIRST_COLUMN | tile(0) >> 7 & FIRST_COLUMN,
            }
        };
        match dy {
            0 => row(3),
            1 => row(3) >> 8 | row(6) << 56,
            _ => row(3) << 8 | row(0) >> 56,
        }
    }
}

/// What `View::allows` says of barriers, for all cells of the tile at once.
pub(super) fn strike<L: Lane>(
    weights: &mut Weights<L>,
    setting: &Setting<'_>,
    direction: Direction,
    origin: Pos,
) {
    let (view, grid) = (&setting.view, setting.view.grid);
    let mut around = Around([[0; 5]; 9]);
    // A step forward along a row or column meets only the barriers of its own cell.
    let own_only = direction == Direction::Forward && grid.rules.moves != Moves::Eight;
    for n in if own_only { 4..5 } else { 0..9 } {
        let tile = origin.tile_nearby(n);
        if grid.size.contains(tile) {
            around.0[n as usize] = grid.barriers.planes_in(grid.tiling.id(tile));
        }
    }
    if around.0 == [[0; 5]; 9] {
        return;
    }
    let mut barred = [0; 8];
    for &heading in view.headings() {
        // Backward, the step comes from the cell in this heading, and goes the opposite way.
        let (from, step) = match direction {
            Direction::Forward => ((0, 0), heading),
            Direction::Backward => (heading.offset(), heading.opposite()),
        };
        let sides = if grid.rules.moves.is_hex() {
            0
        } else if let Some((across, along)) = step.sides() {
            let walks = [(across, along), (along, across)].map(|(first, second)| {
                let corner = (from.0 + first.offset().0, from.1 + first.offset().1);
                (
                    around.flagged(first.index(), from) | around.flagged(second.index(), corner),
                    corner,
                )
            });
            barred_diagonals(setting, origin, walks)
        } else {
            around.flagged(step.index(), from)
        };
        barred[heading.index()] = sides | around.flagged(TRAPS, from);
    }
    vectorized!(setting.level, simd => apply(simd, weights, &barred));
}

/// Each walk round the diagonal is given as the cells for which a side bars it, and its corner.
#[inline(always)]
fn barred_diagonals(setting: &Setting<'_>, origin: Pos, walks: [(u64, (i32, i32)); 2]) -> u64 {
    let [(one, one_corner), (other, other_corner)] = walks;
    let walled = |cells: u64, (dx, dy): (i32, i32)| {
        let is_wall = |&place: &usize| {
            let pos = origin.at_place(place);
            let corner =
                Pos { x: pos.x.wrapping_add_signed(dx), y: pos.y.wrapping_add_signed(dy), ..pos };
            !(setting.view.grid.size.contains(corner) && setting.view.is_ground(corner))
        };
        places(cells).filter(is_wall).fold(0, |cells, place| cells | 1 << place)
    };
    match setting.view.grid.rules.corners {
        Corners::Never => one | other,
        Corners::One => {
            one & other | walled(one & !other, other_corner) | walled(other & !one, one_corner)
        }
        Corners::Always => one & other,
    }
}

#[inline(always)]
fn apply<S: Simd, L: Lane>(simd: S, weights: &mut Weights<L>, barred: &[u64; Heading::ALL.len()]) {
    let never = Row::<L, S>::splat(simd, L::NEVER);
    for (rows, cells) in weights.0.iter_mut().zip(barred).filter(|(_, cells)| **cells != 0) {
        for (row, cells) in rows.iter_mut().zip(cells.to_le_bytes()) {
            let struck = <Row<L, S> as SimdBase<S>>::Mask::from_bitmask(simd, cells.into());
            struck.select(never, Row::<L, S>::load_array(simd, *row)).store_array(row);
        }
    }
}
