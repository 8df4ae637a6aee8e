//! Brings a tree up to date after edits.
//!
//! First every cell that has lost all its ways forgets its label, and so in turn may the cells
//! that hung from it. Then the search carries on from the edges of those holes and from the edits.

use super::Tree;
use super::ways::{Ways, parents_at};
use crate::error::try_push;
use crate::grid::journal::Change;
use crate::grid::view::Hop;
use crate::search::frontier::{Ending, Frontier, Setting};
use crate::search::lane::Lane;
use crate::search::{Engine, Scratch};
use crate::sparse::SparseMap;
use crate::{Pos, Result, Source};

impl<L: Lane> Tree<L> {
    /// Returns whether that worked. If not, the tree is of no more use.
    pub(in crate::search) fn repair<'a>(
        &mut self,
        setting: Setting<'_>,
        seeds: &[Source],
        changes: impl Iterator<Item = &'a Change>,
        scratch: &mut Scratch,
    ) -> Result<bool> {
        // Only the tile engine marks all the tiles that it changes.
        let setting = Setting { scale: self.scale, engine: Engine::Tiles, ..setting };
        let mut unsettled = edited_cells(&setting, changes)?;
        if unsettled.is_empty() {
            return Ok(true);
        }
        let Some(mut ways) = self.ways.take() else { return Ok(false) };
        self.labels.clear_dirty();
        let lost = self.cut_loose(&mut ways, &setting, &unsettled)?;
        unsettled.extend(lost);
        for &pos in &unsettled {
            self.labels.mark_dirty(self.labels.slot_at(pos));
        }
        self.labels.hubs.clear();
        let mut frontier = Frontier::new(setting, &mut self.labels, &mut scratch.queue);
        frontier.marks_dirty = true;
        let mut groups_seen = SparseMap::default();
        for pos in unsettled.into_iter().filter(|&pos| setting.view.is_ground(pos)) {
            pull(&mut frontier, pos, seeds, &mut groups_seen)?;
        }
        let ending = frontier.run(u64::MAX, &mut |_, _| Ok(()))?;
        scratch.stats.record(setting.engine.name(), frontier.work);
        if ending == Ending::GaveUp || self.labels.near_overflow(self.labels.dirty.iter().copied())
        {
            return Ok(false);
        }

        ways.reread(&setting, &self.labels, seeds)?;
        self.ways = ways.into();
        Ok(true)
    }

    /// Forgets the labels that nothing bears out any more, and returns their cells.
    fn cut_loose(
        &mut self,
        ways: &mut Ways,
        setting: &Setting<'_>,
        edited: &[Pos],
    ) -> Result<Vec<Pos>> {
        let (view, mut lost) = (setting.view, Vec::new());
        for &pos in edited {
            let (slot, label) = (self.labels.slot_at(pos), self.labels.get(pos));
            let had_way = ways.parents_of(&self.labels, pos) != 0 || ways.orphans.contains(pos);
            let parents =
                if view.is_ground(pos) { parents_at(setting, &self.labels, pos, label) } else { 0 };
            ways.parents[slot as usize][pos.place()] = parents;
            if label < L::NEVER && parents == 0 && (had_way || !view.is_ground(pos)) {
                try_push(&mut lost, pos)?;
            }
        }
        lost.iter().for_each(|&pos| self.forget(pos));
        let mut adoptions: Vec<_> =
            if lost.is_empty() { Vec::new() } else { ways.orphans.pairs().collect() };
        adoptions.sort_unstable();
        let mut next = 0;
        while let Some(&pos) = lost.get(next) {
            next += 1;
            for &heading in view.headings() {
                let Some(other) = view.neighbour(pos, heading) else { continue };
                let parents = &mut ways.parents[self.labels.slot_at(other) as usize][other.place()];
                let bit = 1 << heading.opposite().index();
                let was_last = *parents == bit;
                *parents &= !bit;
                if was_last && self.labels.get(other) < L::NEVER {
                    self.forget(other);
                    try_push(&mut lost, other)?;
                }
            }
            let first = adoptions.partition_point(|&(by, _)| by < pos);
            for &(_, orphan) in adoptions[first..].iter().take_while(|&&(by, _)| by == pos) {
                if self.labels.get(orphan) < L::NEVER {
                    self.forget(orphan);
                    try_push(&mut lost, orphan)?;
                }
            }
        }
        Ok(lost)
    }

    fn forget(&mut self, pos: Pos) {
        self.labels.tile_mut(self.labels.slot_at(pos)).forget(pos.place());
    }
}

/// The cells at either end of every move that the changes touch.
fn edited_cells<'a>(
    setting: &Setting<'_>,
    changes: impl Iterator<Item = &'a Change>,
) -> Result<Vec<Pos>> {
    let (view, mut cells) = (setting.view, Vec::new());
    for change in changes {
        match change {
            &Change::Cell(pos) => {
                let around =
                    view.headings().iter().filter_map(|&heading| view.neighbour(pos, heading));
                cells.extend(around.chain([pos]));
            }
            Change::Portal(portal) => {
                cells.try_reserve(portal.cells.len())?;
                cells.extend(portal.positions(view.grid.size));
            }
        }
    }
    cells.sort_unstable();
    cells.dedup();
    Ok(cells)
}

/// Offers a ground cell the best label that any move or its own starting cost gives it.
fn pull<L: Lane>(
    frontier: &mut Frontier<'_, L>,
    pos: Pos,
    seeds: &[Source],
    groups_seen: &mut SparseMap<()>,
) -> Result<()> {
    let Setting { view, scale, direction, .. } = frontier.setting;
    let mut best = Source::cost_at(seeds, pos).map_or(L::NEVER, |cost| L::starting(cost, scale));
    for &heading in view.headings() {
        // Most neighbours are lost too, which is quicker to see than whether a step joins them.
        let earlier =
            view.neighbour(pos, heading).map_or(L::NEVER, |other| frontier.labels.get(other));
        if earlier < best
            && let Some((_, cost)) = view.step(pos, heading, direction.reversed())
        {
            best = best.least(earlier + L::from_cost(cost, scale));
        }
    }
    for (portal, hop) in view.hops(pos, direction.reversed()) {
        match hop {
            Hop::To(other) => {
                best = best.least(frontier.labels.get(other) + L::from_cost(portal.cost, scale));
            }
            Hop::Group if groups_seen.get(portal.id.slot).is_some() => {}
            Hop::Group => {
                groups_seen.get_or_insert(portal.id.slot, || ())?;
                for member in view.members(portal) {
                    frontier.jump(portal, &hop, member, frontier.labels.get(member))?;
                }
            }
        }
    }
    frontier.offer(pos, best)
}
