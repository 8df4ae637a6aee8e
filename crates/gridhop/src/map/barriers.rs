//! What keeps a walker from leaving a cell: closed sides and forced links.

use crate::shared_map::SharedMap;
use crate::tiling::{FIRST_ROW, TILE, Tiling, places, row_by_row};
use crate::{Pos, Result};

/// A cell's flag for being the first cell of a forced link. The flags below it are its sides.
pub(crate) const TRAPPED: u8 = 1 << TRAPS;
/// The plane of that flag.
pub(crate) const TRAPS: usize = 4;

/// For each tile that has any, the cells that have each flag.
#[derive(Debug, Clone, Default)]
pub(crate) struct Barriers(SharedMap<[u64; 5]>);

impl Barriers {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many tiles have any.
    pub(crate) fn tiles(&self) -> usize {
        self.0.len()
    }

    /// In rising order.
    pub(crate) fn tile_ids(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|(tile, _)| tile)
    }

    #[inline]
    pub(crate) fn flags(&self, tiling: Tiling, pos: Pos) -> u8 {
        let Some(planes) = self.0.get(tiling.id(pos)) else { return 0 };
        (0..5).map(|flag| (planes[flag] >> pos.place() & 1) << flag).sum::<u64>() as u8
    }

    /// The cells of a tile that have each flag.
    #[inline]
    pub(crate) fn planes_in(&self, tile: u32) -> [u64; 5] {
        self.planes_of(tile).copied().unwrap_or_default()
    }

    /// The same, unless it has none.
    #[inline(always)]
    pub(crate) fn planes_of(&self, tile: u32) -> Option<&[u64; 5]> {
        self.0.get(tile)
    }

    /// Whether a tile may have any, or the one on either side. That is quicker to tell than which.
    #[inline(always)]
    pub(crate) fn may_be_beside(&self, tile: u32) -> bool {
        self.0.may_have_any_of_three(tile)
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, tile: u32) {
        self.0.prefetch(tile);
    }

    /// Every cell that has a flag, in the order of the cells.
    pub(crate) fn cells(&self, tiling: Tiling) -> impl Iterator<Item = Pos> {
        let tiles = self.tile_ids().collect();
        row_by_row(tiles, move |tile| tile / tiling.across).flat_map(move |(tile, row)| {
            let flagged = self.planes_in(tile).iter().fold(0, |all, plane| all | plane);
            let origin = tiling.origin(tile);
            places(flagged & FIRST_ROW << (row * TILE)).map(move |place| origin.at_place(place))
        })
    }

    pub(crate) fn raise(&mut self, tiling: Tiling, pos: Pos, flags: u8) -> Result<()> {
        if flags != 0 {
            self.0.check_room()?;
            let planes = self.0.get_or_insert(tiling.id(pos), || [0; 5]);
            places(flags.into()).for_each(|flag| planes[flag] |= pos.bit());
        }
        Ok(())
    }

    pub(crate) fn lower(&mut self, tiling: Tiling, pos: Pos, flags: u8) {
        let Some(planes) = self.0.get_mut(tiling.id(pos)) else { return };
        places(flags.into()).for_each(|flag| planes[flag] &= !pos.bit());
        if *planes == [0; 5] {
            self.0.remove(tiling.id(pos));
        }
    }

    /// Gives a cell just these flags, and gives those that it had.
    pub(crate) fn set(&mut self, tiling: Tiling, pos: Pos, flags: u8) -> Result<u8> {
        let old = self.flags(tiling, pos);
        if flags != old {
            self.raise(tiling, pos, flags)?;
            self.lower(tiling, pos, old & !flags);
        }
        Ok(old)
    }

    pub(crate) fn memory(&self) -> usize {
        self.0.memory()
    }
}
