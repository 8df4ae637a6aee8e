//! Computes a tree afresh.

use super::Tree;
use crate::error::try_push;
use crate::grid::tiling::places;
use crate::parallel::Watch;
use crate::search::Scratch;
use crate::search::frontier::{Ending, Frontier, Setting};
use crate::search::labels::Labels;
use crate::search::lane::Lane;
use crate::search::route::Attempt;
use crate::search::tiles::{Weights, find_parents, seam_cells};
use crate::{Pos, Result, Source};

impl<L: Lane> Tree<L> {
    pub(in crate::search) fn grow(
        setting: Setting<'_>,
        seeds: &[Source],
        workers: &mut [Scratch],
        watch: Watch<'_>,
    ) -> Result<Attempt<Self>> {
        let mut tree = Self { scale: setting.scale, ..Self::empty(setting.view.grid)? };
        let scratch = &mut workers[0];
        let mut frontier = Frontier::new(setting, &mut tree.labels, &mut scratch.queue);
        frontier.add_seeds(seeds)?;
        let ending = frontier.run(u64::MAX, watch)?;
        scratch.stats.record(setting.engine.name(), frontier.work);
        if ending == Ending::GaveUp {
            return Ok(Attempt::GaveUp);
        }
        if tree.labels.near_overflow(tree.labels.slots()) {
            return Ok(Attempt::Overflowed);
        }
        tree.read_ways(setting, seeds)?;
        Ok(Attempt::Answered(tree))
    }

    /// Finds the parents in all dirty tiles, and then the ways of the cells that have none.
    pub(super) fn read_ways(&mut self, setting: Setting<'_>, seeds: &[Source]) -> Result<()> {
        let labels = &mut self.labels;
        let slots = labels.slots().end as usize;
        self.parents.try_reserve(slots - self.parents.len())?;
        self.parents.resize(slots, [0; 64]);
        let (mut orphans, mut weights) = (self.orphans.take_cells(), Weights::new());
        orphans.retain(|&pos| !labels.tile(labels.slot_at(pos)).dirty);
        for slot in std::mem::take(&mut labels.dirty) {
            labels.tile_mut(slot).dirty = false;
            let (tile, parents) = (labels.tile(slot), &mut self.parents[slot as usize]);
            let mut parentless = find_parents(&setting, labels, slot, &mut weights, parents);
            for place in places(seam_cells(setting.view.grid, tile.origin)) {
                parents[place] =
                    parents_at(&setting, labels, tile.origin.at_place(place), tile.at(place));
                parentless &= !(u64::from(parents[place] != 0) << place);
            }
            for place in places(parentless) {
                let pos = tile.origin.at_place(place);
                let own = Source::cost_at(seeds, pos).map(|cost| L::starting(cost, self.scale));
                if own != Some(tile.at(place)) {
                    try_push(&mut orphans, pos)?;
                }
            }
        }
        self.orphans.adopt(orphans, &setting, labels)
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
