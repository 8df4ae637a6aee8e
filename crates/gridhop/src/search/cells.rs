//! The general engine: best-first search over single cells. It answers every question.

use super::frontier::{Frontier, Setting};
use super::lane::Lane;
use super::queue::Node;
use crate::{Pos, Result};

impl<L: Lane> Frontier<'_, L> {
    #[inline(always)]
    pub(super) fn queue_cell(&mut self, slot: u32, place: usize, label: L, ahead: L) -> Result<()> {
        self.labels.tile_mut(slot).settled &= !(1 << place);
        // Among equal keys, the cell nearest to a goal goes first.
        self.queue.push((label + ahead).rank(), ahead.coarse_rank(), Node::Cell { slot, place })
    }

    /// Follows every step from a cell with this label.
    #[inline(always)]
    pub(super) fn step_from(&mut self, pos: Pos, label: L) -> Result<()> {
        let Setting { view, direction, scale, .. } = self.setting;
        for (_, next, cost) in view.steps(pos, direction) {
            self.offer(next, label + L::from_cost(cost, scale))?;
        }
        Ok(())
    }

    pub(super) fn expand_cell(&mut self, slot: u32, place: usize) -> Result<()> {
        let tile = self.labels.tile_mut(slot);
        if tile.settled >> place & 1 == 1 {
            return Ok(());
        }
        tile.settled |= 1 << place;
        self.work += 1;
        let (pos, label) = (tile.origin.at_place(place), tile.at(place));
        let Setting { view, direction, .. } = self.setting;
        self.step_from(pos, label)?;
        if view.is_pad(pos) {
            for (portal, hop) in view.hops(pos, direction) {
                self.jump(portal, &hop, pos, label)?;
            }
        }
        Ok(())
    }
}
