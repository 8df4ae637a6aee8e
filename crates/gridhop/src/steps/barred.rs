//! Which steps of a tile closed sides and forced links bar.

use super::view::View;
use crate::heading::{Direction, Heading};
use crate::map::barriers::TRAPS;
use crate::tiling::{FIRST_COLUMN, places};
use crate::{Corners, Moves, Pos};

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

impl View<'_> {
    /// The top left cell of each tile that has a closed side or a trap.
    pub(crate) fn tiles_with_barriers(&self) -> impl Iterator<Item = Pos> {
        self.map.barriers.tile_ids().map(|id| self.tiling().origin(id))
    }

    /// For each heading, the cells of a tile whose step is barred, unless no barrier is near.
    pub(super) fn barred_steps(&self, origin: Pos, direction: Direction) -> Option<[u64; 8]> {
        let (moves, mut around) = (self.map.rules.moves, Around([[0; 5]; 9]));
        // A step forward along a row or column meets only the barriers of its own cell.
        let own_only = direction == Direction::Forward && moves != Moves::Eight;
        for n in if own_only { 4..5 } else { 0..9 } {
            let tile = origin.tile_nearby(n);
            if self.size().contains(tile) {
                around.0[n as usize] = self.map.barriers.planes_in(self.tiling().id(tile));
            }
        }
        if around.0 == [[0; 5]; 9] {
            return None;
        }
        let mut barred = [0; 8];
        for &heading in self.headings() {
            // Backward, the step comes from the cell in this heading, and goes the opposite way.
            let (from, step) = match direction {
                Direction::Forward => ((0, 0), heading),
                Direction::Backward => (heading.offset(), heading.opposite()),
            };
            let walk = |first: Heading, second: Heading| {
                let flank = (from.0 + first.offset().0, from.1 + first.offset().1);
                (around.flagged(first.index(), from) | around.flagged(second.index(), flank), flank)
            };
            let sides = match step.flanks() {
                _ if moves.is_hex() => 0,
                _ if !step.is_diagonal() => around.flagged(step.index(), from),
                [one, other] => self.barred_diagonals(origin, [walk(one, other), walk(other, one)]),
            };
            barred[heading.index()] = sides | around.flagged(TRAPS, from);
        }
        Some(barred)
    }

    /// Each walk round the diagonal is given as the cells for which a side bars it, and the offset
    /// of the cell that it passes.
    #[inline(always)]
    fn barred_diagonals(&self, origin: Pos, walks: [(u64, (i32, i32)); 2]) -> u64 {
        let [(one, one_flank), (other, other_flank)] = walks;
        let walled = |cells: u64, (dx, dy): (i32, i32)| {
            let is_wall = |&place: &usize| {
                let Pos { x, y, floor } = origin.at_place(place);
                let flank = Pos::new(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy), floor);
                !(self.size().contains(flank) && self.is_ground(flank))
            };
            places(cells).filter(is_wall).fold(0, |cells, place| cells | 1 << place)
        };
        match self.map.rules.corners {
            Corners::Never => one | other,
            Corners::One => {
                one & other | walled(one & !other, other_flank) | walled(other & !one, one_flank)
            }
            Corners::Always => one & other,
        }
    }
}
