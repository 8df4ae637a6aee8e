//! Each cell's way back to a seed, read from the final labels.

use super::orphans::Orphans;
use crate::error::{try_filled, try_push};
use crate::grid::tiling::places;
use crate::parallel::for_each;
use crate::search::frontier::Setting;
use crate::search::labels::Labels;
use crate::search::lane::Lane;
use crate::search::tiles::{Weights, find_parents, seam_cells};
use crate::{Pos, Result, Source};

/// The tiles that a thread takes at a time.
const SHARE: usize = 1024;

/// How many tiles ahead memory is fetched.
const LOOK_AHEAD: usize = 3;

#[derive(Clone)]
pub(super) struct Ways {
    /// By slot and place, a bit for each heading in which a parent lies: a neighbour with a lower
    /// label, from which one step gives the cell its own.
    pub(super) parents: Vec<[u8; 64]>,
    pub(super) orphans: Orphans,
}

impl Ways {
    pub(super) fn read<L: Lane>(
        setting: &Setting<'_>,
        labels: &Labels<L>,
        seeds: &[Source],
        threads: usize,
    ) -> Result<Self> {
        let mut parents = try_filled([0; 64], labels.slots().end as usize)?;
        let mut tiles = Vec::new();
        tiles.try_reserve_exact(parents.len())?;
        tiles.extend(
            labels
                .slots()
                .zip(&mut parents[1..])
                .map(|(slot, parents)| (labels.tile(slot).id, slot, parents)),
        );
        // Joining the threads' labels leaves blank tiles that stand for no part of the map.
        tiles.retain(|&(id, slot, _)| labels.slot(id) == slot);
        // In the order of the map, the tiles round each one are still in the cache.
        tiles.sort_unstable_by_key(|&(id, ..)| id);
        let mut readers: Vec<_> =
            (0..threads.min(tiles.len().div_ceil(SHARE))).map(|_| Reader::new()).collect();
        for_each(
            &mut readers,
            tiles.chunks_mut(SHARE),
            0,
            &mut |_, _| Ok(()),
            |reader, tiles, _| {
                for place in 0..tiles.len() {
                    if let Some(&(id, ..)) = tiles.get(place + LOOK_AHEAD) {
                        labels.tile(labels.slot(id.wrapping_add(labels.tiling.across))).prefetch();
                    }
                    let (_, slot, parents) = &mut tiles[place];
                    reader.read(setting, labels, seeds, *slot, parents)?;
                }
                Ok(0)
            },
        )?;
        let (mut cells, mut orphans) = (Vec::new(), Orphans::default());
        for reader in readers {
            cells.try_reserve(reader.orphans.len())?;
            cells.extend(reader.orphans);
        }
        orphans.adopt(cells, setting, labels)?;
        Ok(Self { parents, orphans })
    }

    /// Reads the parents in the dirty tiles again, and the ways of all orphans.
    pub(super) fn reread<L: Lane>(
        &mut self,
        setting: &Setting<'_>,
        labels: &Labels<L>,
        seeds: &[Source],
    ) -> Result<()> {
        let slots = labels.slots().end as usize;
        self.parents.try_reserve(slots - self.parents.len())?;
        self.parents.resize(slots, [0; 64]);
        let mut reader = Reader { orphans: self.orphans.take_cells(), ..Reader::new() };
        reader.orphans.retain(|&pos| !labels.tile(labels.slot_at(pos)).dirty);
        for &slot in &labels.dirty {
            reader.read(setting, labels, seeds, slot, &mut self.parents[slot as usize])?;
        }
        self.orphans.adopt(reader.orphans, setting, labels)
    }

    #[inline]
    pub(super) fn parents_of<L: Lane>(&self, labels: &Labels<L>, pos: Pos) -> u8 {
        self.parents[labels.slot_at(pos) as usize][pos.place()]
    }
}

struct Reader<L> {
    weights: Weights<L>,
    orphans: Vec<Pos>,
}

impl<L: Lane> Reader<L> {
    fn new() -> Self {
        Self { weights: Weights::new(), orphans: Vec::new() }
    }

    fn read(
        &mut self,
        setting: &Setting<'_>,
        labels: &Labels<L>,
        seeds: &[Source],
        slot: u32,
        parents: &mut [u8; 64],
    ) -> Result<()> {
        let tile = labels.tile(slot);
        let mut parentless = find_parents(setting, labels, slot, &mut self.weights, parents);
        for place in places(seam_cells(setting.view.grid, tile.origin)) {
            parents[place] =
                parents_at(setting, labels, tile.origin.at_place(place), tile.at(place));
            parentless &= !(u64::from(parents[place] != 0) << place);
        }
        for place in places(parentless) {
            let pos = tile.origin.at_place(place);
            let own = Source::cost_at(seeds, pos).map(|cost| L::starting(cost, setting.scale));
            if own != Some(tile.at(place)) {
                try_push(&mut self.orphans, pos)?;
            }
        }
        Ok(())
    }
}

/// A bit for each heading in which a neighbour with a lower label gives `pos` at most `label`.
pub(super) fn parents_at<L: Lane>(
    setting: &Setting<'_>,
    labels: &Labels<L>,
    pos: Pos,
    label: L,
) -> u8 {
    if label == L::NEVER {
        return 0;
    }
    setting.view.steps(pos, setting.direction.reversed()).fold(
        0,
        |parents, (heading, other, cost)| {
            let earlier = labels.get(other);
            let is_parent = earlier < label && earlier + L::from_cost(cost, setting.scale) <= label;
            parents | u8::from(is_parent) << heading.index()
        },
    )
}
