//! A best-first search in progress: what the cell and tile engines share.
//!
//! Both lower labels until no move can lower one that matters. A cell is *pending* from when its
//! label falls until its moves have been followed. A queue holds pending cells, or tiles that
//! have some, each under a *key*: its least label plus the lower bound on the rest of the route.

mod earlier;
mod known;
mod labels;
mod layout;
mod queue;
mod tile_queue;

use fearless_simd::Level;

pub(crate) use self::earlier::EarlierTiles;
pub(crate) use self::labels::Labels;
pub(super) use self::labels::{Address, BLANK, Hub, Tile};
pub(crate) use self::layout::Layout;
pub(super) use self::queue::{Node, Queue};
use self::tile_queue::TileQueue;
use super::landmarks::Guide;
use crate::heading::Direction;
use crate::memory::try_push;
use crate::number::{Label, Scale};
use crate::portal::StoredPortal;
use crate::steps::{Bound, Landing, Pricing};
use crate::tiling::places;
use crate::{Pos, Result};

/// A tile's `nearest_target` where it has none.
const NO_TARGET: u16 = u16::MAX;

pub(super) struct Frontier<L> {
    pub(super) pricing: Pricing,
    pub(super) bound: Option<Bound>,
    /// A further lower bound. It may fall by more than a step costs from one cell to the next.
    pub(super) guide: Option<Box<Guide<L>>>,
    pub(super) labels: Labels<L>,
    /// The cost of each cell before the search began, or none. The scale must be `REAL` for that.
    pub(super) known: Vec<f64>,
    /// It has the hubs, and unless the search `queues_tiles`, the cells.
    pub(super) queue: Queue,
    pub(super) tile_queue: TileQueue,
    pub(super) queues_tiles: bool,
    /// Only labels and keys below this matter. It falls when a goal is reached.
    pub(super) ceiling: L,
    /// The goal that set the ceiling.
    pub(super) best_goal: Option<Pos>,
    /// Whether to mark the tiles in which a label is lowered or matched.
    pub(super) marks_dirty: bool,
    /// The cells examined so far.
    pub(super) work: u64,
}

impl<L: Label> Frontier<L> {
    pub(super) fn new() -> Self {
        Self {
            pricing: Pricing {
                direction: Direction::Forward,
                scale: Scale::REAL,
                level: Level::new(),
            },
            bound: None,
            guide: None,
            labels: Labels::default(),
            known: Vec::new(),
            queue: Queue::default(),
            tile_queue: TileQueue::new(),
            queues_tiles: false,
            ceiling: L::NEVER,
            best_goal: None,
            marks_dirty: false,
            work: 0,
        }
    }

    #[inline(always)]
    pub(super) fn label_of(&self, cost: f64) -> L {
        L::from_cost(cost, self.pricing.scale)
    }

    /// Lowers the label of a ground cell, if this one is lower and can still matter.
    #[cfg_attr(not(gridhop_slim), inline(always))]
    pub(super) fn offer(&mut self, pos: Pos, label: L) -> Result<()> {
        let at = self.labels.find(pos);
        let held = self.labels.at(at);
        if label < held && label < self.ceiling {
            self.accept(at, pos, label)?;
        } else if self.marks_dirty && label == held {
            self.labels.mark_dirty(at.slot)?;
        }
        Ok(())
    }

    fn accept(&mut self, Address { slot, place }: Address, pos: Pos, label: L) -> Result<()> {
        let (is_new, slot) = (slot == BLANK, self.slot_for(slot, pos)?);
        let ahead = self.bound_at(slot, pos);
        // A new tile may have come with known costs.
        if label + ahead >= self.ceiling || is_new && label >= self.labels.tile(slot).at(place) {
            return Ok(());
        }
        if self.marks_dirty {
            self.labels.mark_dirty(slot)?;
        }
        let tile = self.labels.tile_mut(slot);
        tile.lower(place, label);
        if tile.goals >> place & 1 == 1 {
            (self.ceiling, self.best_goal) = (label, Some(pos));
            return Ok(());
        }
        tile.pending |= 1 << place;
        self.enqueue(Address { slot, place }, label + ahead, ahead)
    }

    /// Among equal keys, what is nearest to a goal goes first.
    #[inline(always)]
    fn enqueue(&mut self, at: Address, key: L, ahead: L) -> Result<()> {
        if self.queues_tiles {
            self.labels.tile_mut(at.slot).wake(at.slot, (key, ahead), &mut self.tile_queue)
        } else {
            self.queue.push(key.rank(), ahead.coarse_rank(), Node::Cell(at))
        }
    }

    /// Goes over from queueing tiles to queueing cells, or back. No label is lost.
    pub(super) fn switch_engine(&mut self) -> Result<()> {
        self.queues_tiles = !self.queues_tiles;
        let mut slots = self.queue.take_cells()?;
        while let Some((slot, _)) = self.tile_queue.peek() {
            self.tile_queue.pop();
            try_push(&mut slots, slot)?;
        }
        for slot in slots {
            if self.marks_dirty {
                self.labels.mark_dirty(slot)?;
            }
            let tile = self.labels.tile_mut(slot);
            tile.key = L::NEVER;
            for place in places(tile.pending) {
                let at = Address { slot, place };
                let label = self.labels.tile_mut(slot).take_in(place);
                let pos = self.labels.pos(at);
                self.reach_goal(at, label);
                let ahead = self.bound_at(slot, pos);
                self.enqueue(at, label + ahead, ahead)?;
            }
        }
        Ok(())
    }

    /// Notes the label of a cell, in case that is a goal.
    #[inline(always)]
    pub(super) fn reach_goal(&mut self, at: Address, label: L) {
        if self.labels.tile(at.slot).goals >> at.place & 1 == 1 && label < self.ceiling {
            (self.ceiling, self.best_goal) = (label, Some(self.labels.pos(at)));
        }
    }

    /// `slot`, or if that is blank, the slot of a new tile for `pos`.
    #[inline(always)]
    pub(super) fn slot_for(&mut self, slot: u32, pos: Pos) -> Result<u32> {
        if slot == BLANK { self.add_tile(pos) } else { Ok(slot) }
    }

    pub(super) fn add_tile(&mut self, pos: Pos) -> Result<u32> {
        let slot = self.labels.add(pos)?;
        if !self.known.is_empty() {
            self.recall(slot);
        }
        if let Some(guide) = &mut self.guide {
            guide.add_tile(self.labels.tile(slot).id)?;
        }
        if let Some(bound) = self.bound.as_ref().filter(|_| !self.labels.layout.is_thin) {
            let (nearest, others) = bound.split_at_tile(pos.tile_origin());
            let tile = self.labels.tile_mut(slot);
            tile.nearest_target = nearest.map_or(NO_TARGET, |index| index as u16);
            tile.other_targets = L::from_cost(others, self.pricing.scale).least(L::MOST_BOUND);
        }
        Ok(slot)
    }

    #[cfg_attr(not(gridhop_slim), inline(always))]
    pub(super) fn bound_at(&self, slot: u32, pos: Pos) -> L {
        let known = self.open_ground_bound_at(slot, pos);
        let Some(guide) = &self.guide else { return known };
        guide.raise(known, slot, self.labels.layout.locate(pos).1)
    }

    #[inline(always)]
    fn open_ground_bound_at(&self, slot: u32, pos: Pos) -> L {
        let Some(bound) = &self.bound else { return L::ZERO };
        if self.labels.layout.is_thin {
            return self.label_of(bound.at(pos)).least(L::MOST_BOUND);
        }
        let tile = self.labels.tile(slot);
        let Some(target) = bound.target(tile.nearest_target.into()) else {
            return tile.other_targets;
        };
        let cost = bound.through(&target, pos.floor, &bound.ground.cell(pos));
        self.label_of(cost).least(tile.other_targets)
    }

    /// Follows a portal from a cell with this label.
    pub(super) fn jump(
        &mut self,
        (portal, landing): (&StoredPortal, Landing),
        from: Pos,
        label: L,
    ) -> Result<()> {
        let label = label + self.label_of(portal.cost);
        if let Landing::At(pos) = landing {
            return self.offer(pos, label);
        }
        let reached = Hub { label, entry: from, waiting: true };
        let unreached = || Hub { label: L::NEVER, waiting: false, ..reached };
        let hub = self.labels.hubs.get_or_insert(portal.id.slot, unreached)?;
        if label < hub.label {
            *hub = reached;
            let ahead = self.label_of(self.bound.as_ref().map_or(0.0, |bound| bound.after_jump));
            let key = label + ahead.least(L::MOST_BOUND);
            self.queue.push(key.rank(), 0, Node::Hub(portal.id.slot))?;
        }
        Ok(())
    }
}
