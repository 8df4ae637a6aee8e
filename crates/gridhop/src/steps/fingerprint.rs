//! A number for all that decides a map's moves, by which a saved index knows its map.
//!
//! It goes by the content and not by how that came about: the order of edits, the codes that stand
//! for costs, and the order and the names of portals do not count.

use super::view::View;
use crate::archive::Writer;
use crate::map::Map;
use crate::map::cells::Storage;
use crate::map::palette::WALL_CODE;
use crate::memory::try_collect;
use crate::portal::StoredPortal;
use crate::{Result, Rules, Size};

impl<'a> View<'a> {
    /// Every field is named here, so that a new one does not compile until it counts.
    pub(crate) fn fingerprint(&self) -> Result<u64> {
        let Map { size, tiling: _, rules, cells, barriers, portals: _, journal: _ } = self.map;
        let Size { width, height, floors } = *size;
        let Rules { moves, diagonal, step, corners, wrap } = *rules;
        let sink = &mut std::io::sink();
        let mut out = Writer::new(sink);
        out.put_all(&[
            width,
            height,
            floors,
            moves as u32,
            step as u32,
            corners as u32,
            wrap as u32,
        ]);
        out.put(diagonal);
        write_costs(&cells.storage, &mut out);

        let mut tiles = try_collect(barriers.tile_ids())?;
        tiles.sort_unstable();
        out.put(tiles.len() as u64);
        for tile in tiles {
            out.put(tile);
            out.put_all(&barriers.planes_in(tile));
        }
        for portal in self.portals_by_content()? {
            out.put_all(&[portal.kind as u64, portal.cost.to_bits(), portal.cells.len() as u64]);
            out.put_all(&portal.cells);
        }
        Ok(out.checksum())
    }

    /// The portals that are on, in an order that is the same for all maps of one fingerprint.
    pub(crate) fn portals_by_content(&self) -> Result<Vec<&'a StoredPortal>> {
        let mut portals = try_collect(self.portals())?;
        let content =
            |it: &'a StoredPortal| (&it.cells[..], it.kind as u8, it.cost.to_bits(), it.id);
        portals.sort_unstable_by_key(|&portal| content(portal));
        Ok(portals)
    }
}

fn write_costs(storage: &Storage, out: &mut Writer<'_>) {
    let (codes, entries) = match storage {
        Storage::Coded { codes, palette } => (codes, palette.entries()),
        Storage::Wide(costs) => {
            out.put(u64::MAX);
            return out.put_all(costs);
        }
    };
    out.put(entries.len() as u64);
    entries.iter().for_each(|entry| out.put(entry.cost));
    // Small whole costs are mostly their own codes already. Others count by their rank.
    let is_small = |cost: f64| f64::from(cost as u8) == cost && cost < WALL_CODE.into();
    let are_small = entries.iter().all(|entry| is_small(entry.cost));
    let mut renamed = [WALL_CODE; 256];
    for (rank, entry) in entries.iter().enumerate() {
        renamed[usize::from(entry.code)] = if are_small { entry.cost as u8 } else { rank as u8 };
    }
    if entries.iter().all(|entry| renamed[usize::from(entry.code)] == entry.code) {
        return out.put_all(codes);
    }
    let mut block = [0; 1 << 12];
    for codes in codes.chunks(block.len()) {
        block.iter_mut().zip(codes).for_each(|(new, &old)| *new = renamed[usize::from(old)]);
        out.put_all(&block[..codes.len()]);
    }
}
