//! A number for all that decides a map's moves, by which a saved index knows its map.
//!
//! It goes by the content and not by how that came about: the order of edits, the codes that stand
//! for costs, and the order and the names of portals do not count.

use super::view::View;
use crate::archive::Writer;
use crate::map::Map;
use crate::map::cells::Cells;
use crate::map::palette::{Palette, WALL_CODE};
use crate::map::storage::Stored;
use crate::memory::try_collect;
use crate::portal::StoredPortal;
use crate::sort::Sort;
use crate::{Lengths, Result, Rules, Size, Slope};

impl<'a> View<'a> {
    /// Every field is named here, so that a new one does not compile until it counts.
    pub(crate) fn fingerprint(&self) -> Result<u64> {
        let Map { size, tiling: _, rules, measures: _, cells, barriers, portals: _, journal: _ } =
            self.map;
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
        write_costs(cells, &mut out)?;
        write_measures(self.map, &mut out);

        out.put(barriers.tiles() as u64);
        for tile in barriers.tile_ids() {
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
        portals.arrange_by_key(|&portal| content(portal));
        Ok(portals)
    }
}

fn write_measures(map: &Map, out: &mut Writer<'_>) {
    let lengths = match map.lengths() {
        Lengths::Cells => &[][..],
        &Lengths::CellSize { width, height } => &[width, height],
        Lengths::ByRow(rows) => rows.as_flattened(),
    };
    out.put(lengths.len() as u64);
    out.put_all(lengths);
    let rule = map.relief().map(|relief| Slope::to_string(&relief.rule)).unwrap_or_default();
    out.put(rule.len() as u64);
    out.put_all(rule.as_bytes());
    map.relief().into_iter().for_each(|relief| out.put_all(&relief.heights));
}

fn write_costs(cells: &Cells, out: &mut Writer<'_>) -> Result<()> {
    let Some(entries) = cells.palette().map(Palette::entries) else {
        out.put(u64::MAX);
        return cells.try_each_run(|_, run| {
            match run {
                Stored::Costs(costs) => out.put_all(costs),
                Stored::Codes(_) => {
                    (0..run.len()).for_each(|at| out.put(run.cost(at, cells.table())));
                }
            }
            Ok(())
        });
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
    let keeps_codes = entries.iter().all(|entry| renamed[usize::from(entry.code)] == entry.code);
    let mut block = Vec::new();
    cells.try_each_run(|_, run| {
        match run {
            Stored::Codes(codes) if keeps_codes => out.put_all(codes),
            Stored::Codes(codes) => {
                block.clear();
                block.extend(codes.iter().map(|&code| renamed[usize::from(code)]));
                out.put_all(&block);
            }
            Stored::Costs(costs) => out.put_all(costs),
        }
        Ok(())
    })
}
