//! A search in progress: what the cell and tile engines share.
//!
//! Both lower labels until no move can lower one that matters. They differ only in what they queue.

use fearless_simd::Level;

use super::Engine;
use super::bound::Bound;
use super::labels::{BLANK, Hub, Labels};
use super::lane::{Lane, Scale};
use super::queue::{Node, Queue};
use super::tiles::Kit;
use crate::grid::portals::StoredPortal;
use crate::grid::view::{Direction, Hop, View};
use crate::parallel::Watch;
use crate::{Pos, Result, Source};

/// The cells of work between two calls of the progress callback.
pub(super) const REPORT_EVERY: u64 = 1 << 18;

/// The tile engine gives up once it has visited each tile this often on average, so that no map
/// makes it much slower than the cell engine.
const MOST_VISITS: u64 = 24;

/// A tile's `nearest_target` where no target is on its floor.
pub(super) const NO_TARGET: u16 = u16::MAX;

/// What stays the same throughout a search.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) view: View<'a>,
    pub(super) direction: Direction,
    pub(super) scale: Scale,
    pub(super) limit: f64,
    pub(super) bound: Option<&'a Bound>,
    pub(super) engine: Engine,
    pub(super) level: Level,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Done,
    /// The work allowed ran out, and the labels are not final.
    GaveUp,
}

pub(super) struct Frontier<'a, L> {
    pub(super) setting: Setting<'a>,
    pub(super) labels: &'a mut Labels<L>,
    pub(super) queue: &'a mut Queue,
    /// Only labels and keys below this matter. It falls when a goal is reached.
    pub(super) ceiling: L,
    /// The goal that set the ceiling.
    pub(super) best_goal: Option<Pos>,
    /// The cells that `await_cells` was given and whose labels may still fall.
    awaited: Vec<Pos>,
    /// Whether to mark the tiles in which a label is lowered or matched.
    pub(super) marks_dirty: bool,
    /// The search runs until its queue is empty, so the order of the queue affects only its speed.
    pub(super) is_unordered: bool,
    /// The key of the tile in hand.
    pub(super) now: L,
    /// The cells examined so far.
    pub(super) work: u64,
}

impl<'a, L: Lane> Frontier<'a, L> {
    /// Carries on from `labels` as they are.
    pub(super) fn new(
        setting: Setting<'a>,
        labels: &'a mut Labels<L>,
        queue: &'a mut Queue,
    ) -> Self {
        queue.clear();
        let ceiling = L::above(setting.limit, setting.scale);
        Self {
            setting,
            labels,
            queue,
            ceiling,
            best_goal: None,
            awaited: Vec::new(),
            marks_dirty: false,
            is_unordered: setting.bound.is_none(),
            now: L::ZERO,
            work: 0,
        }
    }

    /// Call this before `add_seeds`.
    pub(super) fn add_goals(&mut self, goals: &[Pos]) -> Result<()> {
        for &goal in goals {
            let slot = self.slot_for(self.labels.slot_at(goal), goal)?;
            self.labels.tile_mut(slot).goals |= goal.bit();
        }
        Ok(())
    }

    /// Ends the search as soon as all these cells have their final labels.
    pub(super) fn await_cells(&mut self, cells: &[Pos]) {
        (self.awaited, self.is_unordered) = (cells.to_vec(), false);
    }

    pub(super) fn awaits_cells(&self) -> bool {
        !self.awaited.is_empty()
    }

    pub(super) fn add_seeds(&mut self, seeds: &[Source]) -> Result<()> {
        let Setting { view, scale, .. } = self.setting;
        let mut on_ground = seeds.iter().filter(|seed| view.is_ground(seed.pos));
        on_ground.try_for_each(|seed| self.offer(seed.pos, L::starting(seed.cost, scale)))
    }

    /// Works until the labels that matter are final, or `budget` cells were examined.
    pub(super) fn run(&mut self, budget: u64, watch: Watch<'_>) -> Result<Ending> {
        if self.setting.engine == Engine::Tiles {
            self.run_with(Some(&mut Kit::new(&self.setting)), budget, watch)
        } else {
            self.run_with(None, budget, watch)
        }
    }

    fn run_with(
        &mut self,
        mut kit: Option<&mut Kit<'_, L>>,
        budget: u64,
        watch: Watch<'_>,
    ) -> Result<Ending> {
        let mut pause = budget.min(REPORT_EVERY);
        while let Some((rank, node)) = self.queue.pop() {
            if rank >= self.ceiling.rank() || self.has_all_awaited(rank) {
                break;
            }
            match (node, &mut kit) {
                (Node::Hub(slot), _) => self.leave_hub(slot)?,
                (Node::Cell { slot, .. }, Some(kit)) => self.visit_tile(kit, slot, rank)?,
                (Node::Cell { slot, place }, None) => self.expand_cell(slot, place)?,
            }
            if self.work >= pause {
                if self.work >= budget || kit.is_some() && self.thrashes() {
                    return Ok(Ending::GaveUp);
                }
                let cells = self.setting.view.grid.size.cells();
                watch(self.labels.area().min(cells), cells)?;
                pause = budget.min(self.work + REPORT_EVERY);
            }
        }
        Ok(Ending::Done)
    }

    pub(super) fn thrashes(&self) -> bool {
        self.work > MOST_VISITS * self.labels.area()
    }

    #[inline(always)]
    fn has_all_awaited(&mut self, rank: u64) -> bool {
        while let Some(&pos) = self.awaited.last() {
            if self.labels.get(pos).rank() > rank {
                break;
            }
            self.awaited.pop();
            if self.awaited.is_empty() {
                return true;
            }
        }
        false
    }

    /// Lowers the label of a ground cell, if this one is lower and can still matter.
    #[inline(always)]
    pub(super) fn offer(&mut self, pos: Pos, label: L) -> Result<()> {
        let slot = self.labels.slot_at(pos);
        let held = self.labels.tile(slot).at(pos.place());
        if label < held && label < self.ceiling {
            self.accept(slot, pos, label)?;
        } else if self.marks_dirty && label == held {
            self.labels.mark_dirty(slot);
        }
        Ok(())
    }

    fn accept(&mut self, slot: u32, pos: Pos, label: L) -> Result<()> {
        let slot = self.slot_for(slot, pos)?;
        let ahead = self.bound_at(slot, pos);
        if label + ahead >= self.ceiling {
            return Ok(());
        }
        let tile = self.labels.tile_mut(slot);
        tile.lower(pos.place(), label);
        if tile.goals & pos.bit() != 0 {
            (self.ceiling, self.best_goal) = (label, Some(pos));
            return Ok(());
        }
        if self.setting.engine == Engine::Tiles {
            self.wake_tile(slot, label + ahead, ahead)
        } else {
            self.queue_cell(slot, pos.place(), label, ahead)
        }
    }

    /// `slot`, or if that is blank, the slot of a new tile for `pos`.
    #[inline(always)]
    pub(super) fn slot_for(&mut self, slot: u32, pos: Pos) -> Result<u32> {
        if slot == BLANK { self.add_tile(pos) } else { Ok(slot) }
    }

    fn add_tile(&mut self, pos: Pos) -> Result<u32> {
        let slot = self.labels.add(pos)?;
        if let Some(bound) = self.setting.bound {
            let (nearest, others) = bound.split_at_tile(pos.tile_origin());
            let tile = self.labels.tile_mut(slot);
            tile.nearest_target = nearest.map_or(NO_TARGET, |index| index as u16);
            tile.other_targets = L::from_cost(others, self.setting.scale).least(L::MOST_BOUND);
        }
        Ok(slot)
    }

    #[inline(always)]
    fn bound_at(&self, slot: u32, pos: Pos) -> L {
        let Some(bound) = self.setting.bound else { return L::ZERO };
        let tile = self.labels.tile(slot);
        let Some(target) = bound.targets.get(usize::from(tile.nearest_target)) else {
            return tile.other_targets;
        };
        let cost = bound.through(target, pos.floor, &bound.ground.cell(pos));
        L::from_cost(cost, self.setting.scale).least(tile.other_targets)
    }

    /// Follows a portal from a cell with this label.
    pub(super) fn jump(
        &mut self,
        portal: &StoredPortal,
        hop: &Hop,
        from: Pos,
        label: L,
    ) -> Result<()> {
        let Setting { scale, bound, .. } = self.setting;
        let label = label + L::from_cost(portal.cost, scale);
        if let Hop::To(landing) = *hop {
            return self.offer(landing, label);
        }
        let reached = Hub { label, entry: from, waiting: true };
        let hub = self
            .labels
            .hubs
            .get_or_insert(portal.id.slot, || Hub { label: L::NEVER, ..reached })?;
        if label < hub.label {
            *hub = reached;
            let ahead = L::from_cost(bound.map_or(0.0, |bound| bound.after_jump), scale);
            let key = label + ahead.least(L::MOST_BOUND);
            self.queue.push(key.rank(), 0, Node::Hub(portal.id.slot))?;
        }
        Ok(())
    }

    pub(super) fn leave_hub(&mut self, slot: u32) -> Result<()> {
        let view = self.setting.view;
        let hub = self.labels.hubs.get_mut(slot).filter(|hub| hub.waiting);
        let (Some(hub), Some(group)) = (hub, view.grid.portals.in_slot(slot)) else {
            return Ok(());
        };
        hub.waiting = false;
        let label = hub.label;
        self.work += group.cells.len() as u64;
        view.members(group).try_for_each(|member| self.offer(member, label))
    }
}
