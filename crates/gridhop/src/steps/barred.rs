//! Which steps of a tile closed sides and forced links bar.

use super::view::View;
use crate::heading::{Direction, Heading};
use crate::map::barriers::TRAPS;
use crate::tiling::{FIRST_COLUMN, places};
use crate::{Corners, Pos};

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

    /// The cells for which a side bars a walk of two steps from the cell at an offset, and the
    /// offset of the cell that it passes.
    #[inline(always)]
    fn walk(&self, from: (i32, i32), first: Heading, second: Heading) -> (u64, (i32, i32)) {
        let flank = (from.0 + first.offset().0, from.1 + first.offset().1);
        (self.flagged(first.index(), from) | self.flagged(second.index(), flank), flank)
    }
}

impl View<'_> {
    /// The top left cell of each tile that has a closed side or a trap.
    pub(crate) fn tiles_with_barriers(&self) -> impl Iterator<Item = Pos> {
        self.map.barriers.tile_ids().map(|id| self.tiling().origin(id))
    }

    /// For each heading, the cells of a tile whose step is barred, unless no barrier is near.
    #[inline]
    pub(super) fn barred_steps(&self, origin: Pos, direction: Direction) -> Option<[u64; 8]> {
        let (across, id) = (self.tiling().across, self.tiling().id(origin));
        let column = [id.wrapping_sub(across), id, id.wrapping_add(across)];
        (column.into_iter().any(|tile| self.map.barriers.may_be_beside(tile)))
            .then(|| self.barred_by_those_near(origin, direction))?
    }

    fn barred_by_those_near(&self, origin: Pos, direction: Direction) -> Option<[u64; 8]> {
        let (moves, mut around) = (self.map.rules.moves, Around([[0; 5]; 9]));
        let (size, across, id) = (self.size(), self.tiling().across, self.tiling().id(origin));
        let mut is_near = false;
        // A step forward along a row or column meets only the barriers of its own cell.
        let own_only = direction == Direction::Forward && !moves.has_corners();
        for n in if own_only { 4..5 } else { 0..9 } {
            let other = (id + n / 3 * across + n % 3).wrapping_sub(across + 1);
            if let Some(planes) = self.map.barriers.planes_of(other)
                && size.contains(origin.tile_nearby(n))
            {
                (around.0[n as usize], is_near) = (*planes, true);
            }
        }
        match direction {
            _ if !is_near => None,
            Direction::Forward => Some(self.barred_among::<true>(origin, &around)),
            Direction::Backward => Some(self.barred_among::<false>(origin, &around)),
        }
    }

    fn barred_among<const FORWARD: bool>(&self, origin: Pos, around: &Around) -> [u64; 8] {
        let mut barred = [0; 8];
        // Written out, so that each offset is known when compiling.
        macro_rules! bar {
            ($($heading:ident)*) => {$(
                let heading = Heading::$heading;
                // Backward, the step comes from the cell in this heading, and goes the opposite way.
                let (from, step) = if FORWARD { ((0, 0), heading) } else { (heading.offset(), heading.opposite()) };
                barred[heading.index()] = self.barred_from(origin, around, from, step);
            )*};
        }
        bar!(North East South West);
        if self.has_diagonals() {
            bar!(NorthEast SouthEast SouthWest NorthWest);
        }
        barred
    }

    /// The cells for which a step from the cell at an offset is barred.
    #[inline(always)]
    fn barred_from(&self, origin: Pos, around: &Around, from: (i32, i32), step: Heading) -> u64 {
        let [one, other] = step.flanks();
        let sides = if self.map.rules.moves.is_hex() {
            0
        } else if step.is_side() {
            around.flagged(step.index(), from)
        } else {
            self.barred_diagonals(
                origin,
                [around.walk(from, one, other), around.walk(from, other, one)],
            )
        };
        sides | around.flagged(TRAPS, from)
    }

    /// The cells whose diagonal is barred, given the two walks round it.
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
