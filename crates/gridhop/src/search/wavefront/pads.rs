//! Finds the portals of a cell, and the pads of a region.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::region::{Region, SPAN, Spot, tiles_of};
use crate::grid::portals::TilePads;
use crate::grid::tiling::places;
use crate::sparse::SparseMap;
use crate::{Grid, Pos, Result};

/// Up to this many pads are listed anew for each question. That spares a grid which is asked only
/// once from making its table of pads, which takes longer than a search of a small map.
const FEW: usize = 64;

#[derive(Debug, Clone)]
pub(super) struct PadList {
    count: usize,
    cells: [u32; FEW],
    positions: [Pos; FEW],
    slots: [u32; FEW],
}

impl Default for PadList {
    fn default() -> Self {
        Self { count: 0, cells: [0; FEW], positions: [Pos::default(); FEW], slots: [0; FEW] }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Pads<'a> {
    Few(&'a PadList),
    Many(&'a SparseMap<TilePads>),
}

impl<'a> Pads<'a> {
    pub(super) fn of(grid: &'a Grid, list: &'a mut PadList) -> Result<Self> {
        if grid.portals.pad_count() > FEW {
            return Ok(Self::Many(grid.portals.pads(grid.size)?));
        }
        list.count = 0;
        for portal in grid.portals.iter() {
            for &cell in portal.cells.iter() {
                list.cells[list.count] = cell;
                list.positions[list.count] = grid.size.pos(cell as usize);
                list.slots[list.count] = portal.id.slot;
                list.count += 1;
            }
        }
        Ok(Self::Few(list))
    }

    #[inline(always)]
    pub(super) fn mark<const SLOW: usize>(self, grid: &Grid, region: &mut Region<SLOW>) {
        let origin = region.origin;
        match self {
            Self::Few(list) => {
                for &pos in &list.positions[..list.count] {
                    let offset = pos.x ^ origin.x | pos.y ^ origin.y;
                    let inside = offset < SPAN && pos.floor == origin.floor;
                    region.add_pads(Spot::of(pos), inside.into());
                }
            }
            Self::Many(tiles) => {
                for corner in tiles_of(origin, grid.size) {
                    let Some(tile) = tiles.get(grid.tiling.id(corner)) else { continue };
                    for (y, bits) in (corner.y..).zip(tile.all.to_le_bytes()) {
                        region.add_pads(Spot::of(Pos { y, ..corner }), bits);
                    }
                }
            }
        }
    }

    /// The slots of the portals that a cell is in.
    #[inline(always)]
    pub(super) fn slots_at<S: Simd>(
        self,
        simd: S,
        grid: &Grid,
        pos: Pos,
    ) -> impl Iterator<Item = u32> + use<'a, S> {
        let (mut listed, mut slots, mut tabled) = (0, &[][..], &[][..]);
        match self {
            Self::Few(list) => {
                let cell = grid.size.index_of(pos) as u32;
                for (part, cells) in list.cells.as_chunks().0.iter().enumerate() {
                    let equal = u32x16::load_array_ref(simd, cells).simd_eq(cell);
                    listed |= equal.to_bitmask() << (16 * part);
                }
                listed &= u64::MAX.unbounded_shr((FEW - list.count) as u32);
                slots = &list.slots;
            }
            Self::Many(tiles) => {
                tabled = tiles.get(grid.tiling.id(pos)).map_or(tabled, |tile| &tile.by_portal);
            }
        }
        let tabled = tabled.iter().filter(move |(_, cells)| cells & pos.bit() != 0);
        places(listed).map(|place| slots[place]).chain(tabled.map(|&(slot, _)| slot))
    }
}
