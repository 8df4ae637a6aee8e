//! Which steps all cells of a tile have, as bits, for engines that need no costs.

use fearless_simd::prelude::*;

use super::view::View;
use crate::heading::{Direction, Heading};
use crate::tiling::{FIRST_COLUMN, FIRST_ROW};
use crate::{Corners, Moves, Pos};

/// The cells of a tile in its even columns, and those in its even rows.
const EVEN_COLUMNS: u64 = 0x55 * FIRST_COLUMN;
const EVEN_ROWS: u64 = 0x0001_0001_0001_0001 * FIRST_ROW;

impl View<'_> {
    /// For the heading of each neighbour, the cells of the tile with this top left cell that have a step in it,
    /// other than over a [wrapping edge](Self::wrapping_edge).
    #[cfg_attr(not(gridhop_slim), inline(always))]
    pub(crate) fn tile_exits<S: Simd>(
        &self,
        simd: S,
        origin: Pos,
        direction: Direction,
    ) -> [u64; 8] {
        // For each of three columns, a byte for each row of the window.
        let mut bands = [0_u128; 3];
        for (y, row) in self.ground_in_window(simd, origin).into_iter().enumerate() {
            for (x, band) in bands.iter_mut().enumerate() {
                *band |= u128::from((row >> x) as u8) << (8 * y);
            }
        }
        let ground = |(dx, dy): (i32, i32)| (bands[(dx + 1) as usize] >> (8 * (dy + 1))) as u64;
        let (rules, mut exits) = (&self.map.rules, [0; 8]);
        for heading in Heading::SIDES {
            exits[heading.index()] = ground((0, 0)) & ground(heading.offset());
        }
        if self.has_diagonals() {
            for heading in Heading::CORNERS {
                let [one, other] = heading.flanks();
                let (one, other) = (exits[one.index()], exits[other.index()]);
                let allowed = match (rules.moves, rules.corners) {
                    (Moves::Eight | Moves::Sixteen, Corners::Never) => one & other,
                    (Moves::Eight | Moves::Sixteen, Corners::One) => one | other,
                    (Moves::Eight | Moves::Sixteen, Corners::Always) => u64::MAX,
                    (moves, _) => hexagons_touching(moves, heading),
                };
                exits[heading.index()] = ground((0, 0)) & ground(heading.offset()) & allowed;
            }
        }
        if !self.map.barriers.is_empty()
            && let Some(barred) = self.barred_steps(origin, direction)
        {
            exits.iter_mut().zip(barred).for_each(|(cells, barred)| *cells &= !barred);
        }
        if let Some(measures) = self.measures().filter(|measures| measures.relief.is_some()) {
            let steep = self.too_steep(measures, origin, direction);
            exits.iter_mut().zip(steep).for_each(|(cells, steep)| *cells &= !steep);
        }
        exits
    }

    /// Asks for what a tile's exits and pads are read from.
    #[inline(never)]
    pub(crate) fn prefetch_exits(&self, id: u32) {
        let across = self.tiling().across;
        self.prefetch_tile(self.tiling().origin(id));
        self.pads.into_iter().for_each(|pads| pads.prefetch(id));
        for row in [id.wrapping_sub(across), id, id + across] {
            self.map.barriers.prefetch(row);
        }
    }
}

/// The hexagons of a tile that have a neighbour in one of `Heading::CORNERS`. A tile begins at even
/// x and y, and only their parity counts.
pub(super) fn hexagons_touching(moves: Moves, heading: Heading) -> u64 {
    let parities = [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter();
    parities
        .filter(|&(x, y)| moves.hexagon_corners(x, y) & heading.bit() != 0)
        .fold(0, |cells, (x, y)| cells | EVEN_COLUMNS << x & EVEN_ROWS << (8 * y))
}
