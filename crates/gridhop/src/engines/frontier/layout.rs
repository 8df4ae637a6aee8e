//! Which 64 cells share a tile of labels.

use crate::heading::Heading;
use crate::tiling::{TILE, Tiling};
use crate::{Pos, Size};

/// A tile is a square of 8×8 cells, or on a *thin* map, whose squares would hold no more than a row, a run
/// of 64 in the order of the cells. Strips one cell wide and stacks of tiny floors are thin.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) size: Size,
    pub(crate) tiling: Tiling,
    pub(crate) is_thin: bool,
}

impl Layout {
    #[inline]
    pub(crate) fn of(size: Size) -> Self {
        let tiling = Tiling::of(size);
        let squares = u64::from(tiling.across) * u64::from(tiling.down);
        let is_thin = u64::from(size.width) * u64::from(size.height) <= squares * u64::from(TILE);
        Self { size, tiling, is_thin }
    }

    /// The number of a cell's tile, and its place there.
    #[inline(always)]
    pub(crate) fn locate(&self, pos: Pos) -> (u32, usize) {
        if self.is_thin {
            let index = self.size.index_of(pos);
            ((index / 64) as u32, index % 64)
        } else {
            (self.tiling.id(pos), pos.place())
        }
    }

    /// The first cell of a cell's tile.
    #[inline]
    pub(crate) fn origin(&self, pos: Pos) -> Pos {
        if self.is_thin {
            self.size.pos(self.size.index_of(pos) / 64 * 64)
        } else {
            pos.tile_origin()
        }
    }

    /// The cell at a place in the tile that begins at `origin`.
    #[inline(always)]
    pub(crate) fn pos(&self, origin: Pos, place: usize) -> Pos {
        match origin.x + place as u32 {
            _ if !self.is_thin => origin.at_place(place),
            x if x < self.size.width => Pos { x, ..origin },
            _ => self.size.pos(self.size.index_of(origin) + place),
        }
    }

    /// The places of a tile that lie in a straight line, from one on in one of `Heading::SIDES`.
    #[inline(always)]
    pub(crate) fn line(
        &self,
        first: usize,
        heading: Heading,
    ) -> impl Iterator<Item = usize> + use<> {
        let ((dx, dy), side) = (heading.offset(), TILE as usize);
        let (stride, at, length) = match (self.is_thin, dy == 0) {
            (false, true) => (dx as isize, first % side, side),
            (false, false) => (dy as isize * side as isize, first / side, side),
            (true, false) if self.size.width > 1 => (0, 0, 1),
            (true, _) => ((dx + dy) as isize, first, side * side),
        };
        let count = if dx + dy > 0 { length - at } else { at + 1 };
        (0..count as isize).map(move |step| first.wrapping_add_signed(step * stride))
    }

    /// A number that is the same for tiles whose rows take turns in the order of the cells.
    pub(crate) fn tile_row(&self, tile: u32) -> u32 {
        if self.is_thin { tile } else { tile / self.tiling.across }
    }

    /// How many cells a tile has.
    pub(crate) const CELLS: u64 = (TILE * TILE) as u64;
}
