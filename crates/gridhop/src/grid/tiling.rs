//! Cuts each floor into tiles of 8×8 cells, so that a set of a tile's cells is one `u64`.

use crate::{Pos, Size};

/// The cells along a side of a tile.
pub(crate) const TILE: u32 = 8;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tiling {
    pub(crate) across: u32,
    pub(crate) down: u32,
}

impl Tiling {
    pub(crate) fn of(size: Size) -> Self {
        Self { across: size.width.div_ceil(TILE), down: size.height.div_ceil(TILE) }
    }

    /// The number of the tile that holds a cell.
    #[inline(always)]
    pub(crate) fn id(self, pos: Pos) -> u32 {
        (pos.floor * self.down + pos.y / TILE) * self.across + pos.x / TILE
    }

    /// The top left cell of a tile.
    pub(crate) fn origin(self, id: u32) -> Pos {
        let row = id / self.across;
        Pos::new(id % self.across * TILE, row % self.down * TILE, row / self.down)
    }
}

impl Pos {
    /// This cell's place in its tile, row by row.
    #[inline(always)]
    pub(crate) fn place(self) -> usize {
        (self.y % TILE * TILE + self.x % TILE) as usize
    }

    /// This cell's bit in a set of its tile's cells.
    #[inline(always)]
    pub(crate) fn bit(self) -> u64 {
        1 << self.place()
    }

    #[inline(always)]
    pub(crate) fn tile_origin(self) -> Self {
        Self::new(self.x / TILE * TILE, self.y / TILE * TILE, self.floor)
    }

    /// For a tile's top left cell, that of the `n`th of the 3×3 tiles round it, row by row. It may
    /// lie outside the grid.
    #[inline(always)]
    pub(crate) fn tile_nearby(self, n: u32) -> Self {
        let moved = |at: u32, by: u32| (at + by * TILE).wrapping_sub(TILE);
        Self::new(moved(self.x, n % 3), moved(self.y, n / 3), self.floor)
    }

    /// The cell at a place in the tile whose top left cell this is.
    #[inline(always)]
    pub(crate) fn at_place(self, place: usize) -> Self {
        Self::new(self.x + place as u32 % TILE, self.y + place as u32 / TILE, self.floor)
    }
}

/// The places of a mask's set bits, lowest first.
#[inline(always)]
pub(crate) fn places(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        place
    })
}
