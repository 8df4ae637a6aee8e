//! The routes of orphans: reached cells that are no sources and have no parent.
//!
//! An orphan got its label by a jump or by a free step. Among cells of one label any might lead to
//! another, so each gets a *depth*, the fewest tight moves back to a lower label or to a cell that
//! is no orphan, and its route goes to a lesser depth. A group counts as one more cell on the way.
//!
//! ```text
//!   costs    1 1 0 0 0 1       labels   0 1 1 1 1 2       depths   · · 1 2 3 ·
//! ```
//!
//! Depths depend on the labels alone, and an edit changes them only where it changes routes.

use std::collections::VecDeque;

use super::tight::Tight;
use crate::engines::frontier::{Address, Labels};
use crate::heading::{Direction, Heading, Headings};
use crate::memory::try_push;
use crate::number::Label;
use crate::portal::StoredPortal;
use crate::shared_map::SharedMap;
use crate::simd::prefetch_all;
use crate::sort::Sort;
use crate::sparse::SparseMap;
use crate::steps::{Landing, Pricing, View};
use crate::tiling::{RIM, places};
use crate::{Pos, Result, Size};

/// No depth yet, or no portal.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
pub(super) struct Orphan<L> {
    /// The label that the rest was found for. It is `NEVER` for a cell that is no orphan.
    label: L,
    depth: u32,
    /// The least slot of a portal that leads back to the next lesser depth.
    pub(super) portal: u32,
    /// The headings of the steps that do. Any of them goes before the portal.
    pub(super) steps: Headings,
    /// Its depth has fallen, and has yet to be passed on.
    is_queued: bool,
}

impl<L: Label> Orphan<L> {
    const ABSENT: Self =
        Self { label: L::NEVER, depth: NONE, portal: NONE, steps: 0, is_queued: false };
}

/// How routes pass through a group.
#[derive(Debug, Clone, Copy)]
pub(super) struct Passage<L> {
    label: L,
    depth: u32,
    /// Of the cells by which it gets that depth, the first.
    pub(super) entry: Pos,
    is_queued: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Orphans<L> {
    /// By the slot of the tile.
    tiles: SparseMap<[Orphan<L>; 64]>,
    /// These two are by the slot of the portal.
    pub(super) passages: SharedMap<Passage<L>>,
    /// The portals that routes use, as they were at the time.
    pub(super) portals: SharedMap<StoredPortal>,
    earlier: Option<Earlier<L>>,
}

/// All that as it was when a repair began that keeps the earlier answers.
#[derive(Debug, Clone)]
struct Earlier<L> {
    /// Only those that have changed since.
    tiles: SharedMap<Box<[Orphan<L>; 64]>>,
    passages: SharedMap<Passage<L>>,
    portals: SharedMap<StoredPortal>,
}

impl<L: Label> Orphans<L> {
    pub(super) fn new() -> Self {
        Self {
            tiles: SparseMap::default(),
            passages: SharedMap::default(),
            portals: SharedMap::default(),
            earlier: None,
        }
    }

    pub(super) fn keep_earlier(&mut self) {
        let (passages, portals) = (self.passages.clone(), self.portals.clone());
        self.earlier = Some(Earlier { tiles: SharedMap::default(), passages, portals });
    }

    pub(super) fn drop_earlier(&mut self) {
        self.earlier = None;
    }

    /// The orphans of a tile that has had some, which are about to change.
    #[inline(always)]
    fn tile_mut(&mut self, slot: u32) -> Option<&mut [Orphan<L>; 64]> {
        let tile = self.tiles.get_mut(slot)?;
        if let Some(earlier) = self.earlier.as_mut().filter(|it| it.tiles.get(slot).is_none()) {
            earlier.tiles.get_or_insert(slot, || Box::new(*tile));
        }
        Some(tile)
    }

    /// An orphan as users see it.
    #[inline(always)]
    pub(super) fn shown(&self, at: Address) -> Option<&Orphan<L>> {
        match self.earlier.as_ref().and_then(|earlier| earlier.tiles.get(at.slot)) {
            Some(tile) => Some(&tile[at.place % 64]).filter(|orphan| orphan.label < L::NEVER),
            None => self.get(at),
        }
    }

    #[inline(always)]
    pub(super) fn are_none(&self) -> bool {
        self.tiles.is_empty()
    }

    #[inline(always)]
    pub(super) fn has_had_any(&self, slot: u32) -> bool {
        !self.are_none() && self.tiles.get(slot).is_some()
    }

    #[inline(always)]
    pub(super) fn get(&self, at: Address) -> Option<&Orphan<L>> {
        Some(&self.tiles.get(at.slot)?[at.place % 64]).filter(|orphan| orphan.label < L::NEVER)
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, at: Address) -> Option<&mut Orphan<L>> {
        Some(&mut self.tile_mut(at.slot)?[at.place % 64]).filter(|orphan| orphan.label < L::NEVER)
    }

    #[inline]
    pub(super) fn forget(&mut self, at: Address) {
        self.get_mut(at).into_iter().for_each(|orphan| *orphan = Orphan::ABSENT);
    }

    /// Makes these the orphans of a tile. One keeps its route if it has kept its label. Gives the
    /// cells that are no longer orphans.
    pub(super) fn register(&mut self, labels: &Labels<L>, slot: u32, cells: u64) -> Result<u64> {
        if cells == 0 && self.tiles.get(slot).is_none() {
            return Ok(0);
        }
        let (tile, mut former) = (labels.tile(slot), 0);
        self.tiles.get_or_insert(slot, || [Orphan::ABSENT; 64])?;
        for (place, orphan) in self.tile_mut(slot).into_iter().flatten().enumerate() {
            let label = if cells >> place & 1 == 1 { tile.at(place) } else { L::NEVER };
            if orphan.label != label {
                former |= u64::from(label == L::NEVER) << place;
                *orphan = Orphan { label, ..Orphan::ABSENT };
            }
        }
        Ok(former)
    }

    /// Where the route from an orphan that is shown leads through the portal in a slot.
    pub(super) fn jump_back(
        &self,
        slot: u32,
        pos: Pos,
        size: Size,
    ) -> Option<(Pos, &StoredPortal)> {
        let (portals, passages) = match &self.earlier {
            Some(earlier) => (&earlier.portals, &earlier.passages),
            None => (&self.portals, &self.passages),
        };
        let portal = portals.get(slot)?;
        if portal.is_group() {
            return Some((passages.get(slot)?.entry, portal));
        }
        Some((size.pos(portal.other_end(size.index_of(pos) as u32) as usize), portal))
    }
}

#[derive(Clone, Copy)]
enum Queued {
    Cell(Pos),
    /// A portal's slot, and how many of its cells have had its depth.
    Group(u32, u32),
}

/// The queue of a breadth-first search that begins at several depths.
#[derive(Default)]
pub(super) struct DepthQueue {
    /// What was queued before the search began. It is then sorted, the least depth last.
    initial: Vec<(u32, Queued)>,
    later: VecDeque<(u32, Queued)>,
    /// The rest of a large group, which goes before all else.
    unfinished: Option<Queued>,
    has_begun: bool,
}

impl DepthQueue {
    #[inline(always)]
    fn push(&mut self, depth: u32, item: Queued) -> Result<()> {
        if !self.has_begun {
            return try_push(&mut self.initial, (depth, item));
        }
        self.later.try_reserve(1)?;
        self.later.push_back((depth, item));
        Ok(())
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Queued> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.initial.arrange_by_key(|&(depth, _)| std::cmp::Reverse(depth));
        }
        if self.unfinished.is_some() {
            return self.unfinished.take();
        }
        let later = self.later.front().map_or(NONE, |&(depth, _)| depth);
        let next = self.initial.pop_if(|(depth, _)| *depth <= later);
        Some(next.or_else(|| self.later.pop_front())?.1)
    }
}

/// Lowers depths until no tight move can lower one further.
pub(super) struct Adoption<'a, L> {
    pub(super) view: &'a View<'a>,
    pub(super) pricing: Pricing,
    pub(super) labels: &'a Labels<L>,
    pub(super) tight: &'a Tight,
    pub(super) orphans: &'a mut Orphans<L>,
    pub(super) queue: &'a mut DepthQueue,
}

impl<L: Label> Adoption<'_, L> {
    /// Has some orphans of a tile take what depths the moves to them give.
    pub(super) fn pull(&mut self, slot: u32, cells: u64, by_jumps: bool) -> Result<()> {
        for at in places(cells).map(|place| Address { slot, place }) {
            let pos = self.labels.pos(at);
            for heading in Heading::in_set(self.tight.get(at)) {
                let other = self.view.neighbour(pos, heading).unwrap_or(pos);
                if let Some(depth) = self.settled_depth(self.labels.find(other)) {
                    self.offer(at, pos, depth + 1, heading.bit(), None)?;
                }
            }
            if by_jumps {
                self.pull_by_jumps(at, pos)?;
            }
        }
        Ok(())
    }

    fn pull_by_jumps(&mut self, at: Address, pos: Pos) -> Result<()> {
        for (portal, landing) in self.view.jumps(pos, self.pricing.direction.reversed()) {
            let depth = match landing {
                Landing::At(from) => self.depth_by_jump(from, portal, self.labels.at(at)),
                Landing::Group => (self.orphans.passages.get(portal.id.slot))
                    .filter(|passage| passage.label == self.labels.at(at) && !passage.is_queued)
                    .filter(|passage| Some(passage.label) == self.hub_label(portal))
                    .map(|passage| passage.depth + 1),
            };
            depth.map_or(Ok(()), |depth| self.offer(at, pos, depth, 0, Some(portal)))?;
        }
        Ok(())
    }

    /// Passes on the depth of the next cell or group in the queue. Gives the cells looked at, or `None` at the end.
    #[inline(always)]
    pub(super) fn pass_on_next(&mut self) -> Result<Option<u64>> {
        match self.queue.pop() {
            None => return Ok(None),
            Some(Queued::Group(slot, done)) => return self.leave_group(slot, done).map(Some),
            Some(Queued::Cell(pos)) => {
                let orphan = self.orphans.get_mut(self.labels.find(pos));
                if let Some(orphan) = orphan.filter(|orphan| orphan.is_queued) {
                    orphan.is_queued = false;
                    let depth = orphan.depth;
                    self.push_steps(pos, depth)?;
                    if self.view.is_pad(pos) {
                        self.push_jumps(pos)?;
                    }
                }
            }
        }
        Ok(Some(1))
    }

    /// Offers the orphans beside a cell the depth after this one.
    #[inline(always)]
    pub(super) fn push_steps(&mut self, pos: Pos, depth: u32) -> Result<()> {
        let (here, wrap) = ((pos, self.labels.find(pos)), self.view.wrap());
        for &heading in self.view.headings() {
            let Some((other, at)) = self.labels.beside(here, heading, wrap) else { continue };
            let back = heading.opposite().bit();
            if self.tight.get(at) & back != 0 {
                self.offer(at, other, depth + 1, back, None)?;
            }
        }
        Ok(())
    }

    /// Offers a depth to all that a tight jump from a reached cell leads to.
    pub(super) fn push_jumps(&mut self, from: Pos) -> Result<()> {
        for (portal, landing) in self.view.jumps(from, self.pricing.direction) {
            let Landing::At(pos) = landing else {
                self.enter_group(from, portal)?;
                continue;
            };
            let at = self.labels.find(pos);
            if let Some(depth) = self.depth_by_jump(from, portal, self.labels.at(at)) {
                self.offer(at, pos, depth, 0, Some(portal))?;
            }
        }
        Ok(())
    }

    pub(super) fn enter_group(&mut self, entry: Pos, group: &StoredPortal) -> Result<()> {
        let Some(label) = self.hub_label(group) else { return Ok(()) };
        let Some(depth) = self.depth_by_jump(entry, group, label) else { return Ok(()) };
        let new = Passage { label, depth, entry, is_queued: true };
        self.orphans.passages.check_room()?;
        let passage =
            self.orphans.passages.get_or_insert(group.id.slot, || Passage { depth: NONE, ..new });
        if passage.label != label || depth < passage.depth {
            *passage = new;
            self.queue.push(depth, Queued::Group(group.id.slot, 0))?;
        } else if depth == passage.depth && entry.order() < passage.entry.order() {
            passage.entry = entry;
        }
        Ok(())
    }

    fn leave_group(&mut self, slot: u32, done: u32) -> Result<u64> {
        const AT_ONCE: usize = if cfg!(test) { 2 } else { 256 };
        let passage = self.orphans.passages.get_mut(slot);
        let passage = passage.filter(|passage| passage.is_queued || done > 0);
        let (Some(passage), Some(group)) = (passage, self.view.portal(slot)) else { return Ok(1) };
        passage.is_queued = false;
        let Passage { label, depth, .. } = *passage;
        let mut cells = &group.entrances(Direction::Backward)[done as usize..];
        if cells.len() > AT_ONCE {
            cells = &cells[..AT_ONCE];
            self.queue.unfinished = Some(Queued::Group(slot, done + AT_ONCE as u32));
        }
        for pos in self.view.size().positions(cells) {
            let at = self.labels.find(pos);
            if self.labels.at(at) == label {
                self.offer(at, pos, depth + 1, 0, Some(group))?;
            }
        }
        Ok(cells.len() as u64)
    }

    fn hub_label(&self, group: &StoredPortal) -> Option<L> {
        self.labels.hubs.get(group.id.slot).map(|hub| hub.label)
    }

    /// The depth of a reached cell, unless it has none yet or will pass it on in its turn.
    #[inline(always)]
    fn settled_depth(&self, at: Address) -> Option<u32> {
        let Some(orphan) = self.orphans.get(at) else { return Some(0) };
        (orphan.depth != NONE && !orphan.is_queued).then_some(orphan.depth)
    }

    /// The depth that a jump gives to something with this label, if it is tight.
    fn depth_by_jump(&self, from: Pos, portal: &StoredPortal, label: L) -> Option<u32> {
        let at = self.labels.find(from);
        let earlier = self.labels.at(at);
        if label >= L::NEVER || earlier + L::from_cost(portal.cost, self.pricing.scale) != label {
            return None;
        }
        Some(if earlier < label { 1 } else { self.settled_depth(at)? + 1 })
    }

    /// Offers a cell a depth by some steps or by a portal, in case it is an orphan.
    #[inline(always)]
    fn offer(
        &mut self,
        at: Address,
        pos: Pos,
        depth: u32,
        steps: Headings,
        portal: Option<&StoredPortal>,
    ) -> Result<()> {
        let Some(orphan) = self.orphans.get_mut(at).filter(|orphan| depth <= orphan.depth) else {
            return Ok(());
        };
        let is_new = depth < orphan.depth;
        if is_new {
            *orphan = Orphan { label: orphan.label, depth, is_queued: true, ..Orphan::ABSENT };
            self.queue.push(depth, Queued::Cell(pos))?;
        }
        orphan.steps |= steps;
        if let Some(portal) = portal {
            orphan.portal = orphan.portal.min(portal.id.slot);
            if self.orphans.portals.get(portal.id.slot).is_none() {
                self.orphans.portals.check_room()?;
                self.orphans.portals.get_or_insert(portal.id.slot, || portal.clone());
            }
        }
        if is_new && RIM >> at.place & 1 == 1 {
            // The search may just have entered this tile, and would wait for each of its rows.
            self.orphans.tiles.get(at.slot).into_iter().for_each(prefetch_all);
        }
        Ok(())
    }
}
