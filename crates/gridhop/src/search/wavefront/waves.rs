//! The search: one wave from the starts and one back from the goals, until they have met.
//!
//! A tick is one unit of cost. A wave *touches* a cell when its front is beside it, and the cell
//! joins the front as many ticks later as it costs. A cell's *label* is its cost from the starts,
//! which is the tick at which it joins the forward front, or its cost to the goals, which is the
//! tick at which the backward wave touches it. No label is stored: where the waves meet, both are
//! read from the clocks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::Simd;

use super::pads::Pads;
use super::region::{Activity, Alarms, BORDERS, Region, SPAN, Spot};
use crate::error::try_push;
use crate::grid::cells::WALL_CODE;
use crate::grid::view::View;
use crate::sparse::{Directory, SparseMap, bytes_of};
use crate::{Grid, PortalKind, Pos, Result};

pub(super) const FORWARD: usize = 0;
pub(super) const BACKWARD: usize = 1;
/// A cost that no route has, and that can be added to itself.
pub(super) const NEVER: u64 = 1 << 62;

#[derive(Debug, Clone, Default)]
struct Wave {
    tick: u64,
    /// The regions that have blocks to sweep at this tick.
    awake: Vec<u32>,
    /// Jumps under way: the label that each will give, and its portal's slot.
    jumps: BinaryHeap<Reverse<(u64, u32)>>,
    /// The blocks that the last tick swept.
    width: u32,
}

/// The memory of a search, apart from its regions.
#[derive(Debug, Clone, Default)]
pub(super) struct Books {
    waves: [Wave; 2],
    sweeping: Vec<u32>,
    /// For each region in use, its place in the pool plus 1.
    directory: Directory,
    /// For each portal, the least label with which each wave has come to it.
    entered: SparseMap<[u64; 2]>,
    alarms: Alarms,
}

impl Books {
    pub(super) fn memory(&self) -> usize {
        let wave = |wave: &Wave| bytes_of(&wave.awake) + wave.jumps.capacity() * 16;
        let lists = self.waves.iter().map(wave).sum::<usize>() + bytes_of(&self.sweeping);
        lists + self.directory.memory() + self.entered.memory()
    }
}

/// Each region has an allocation of its own, so that a growing pool copies none. It is an array
/// because only a `Vec` can be allocated without the risk of an abort.
pub(super) type Pool<const SLOW: usize> = Vec<Box<[Region<SLOW>; 1]>>;

/// The map as a question sees it.
#[derive(Clone, Copy)]
pub(super) struct Terrain<'a> {
    pub(super) view: View<'a>,
    /// Each cell's cost, or the code of a wall.
    pub(super) codes: &'a [u8],
    pub(super) pads: Pads<'a>,
}

pub(super) struct Waves<'a, S, const SLOW: usize> {
    simd: S,
    view: View<'a>,
    grid: &'a Grid,
    codes: &'a [u8],
    pads: Pads<'a>,
    books: &'a mut Books,
    pool: &'a mut Pool<SLOW>,
    regions_used: usize,
    pub(super) blocks_swept: u64,
    /// The cost of the cheapest route found so far.
    pub(super) best: u64,
}

impl<'a, S: Simd, const SLOW: usize> Waves<'a, S, SLOW> {
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        Terrain { view, codes, pads }: Terrain<'a>,
        books: &'a mut Books,
        pool: &'a mut Pool<SLOW>,
    ) -> Self {
        for (lag, wave) in (0..).zip(&mut books.waves) {
            (wave.tick, wave.width) = (lag, 1);
            wave.awake.clear();
            wave.jumps.clear();
        }
        books.directory.clear();
        books.entered.clear();
        books.alarms.clear();
        let (grid, best) = (view.grid, NEVER);
        Self { simd, view, grid, codes, pads, books, pool, regions_used: 0, blocks_swept: 0, best }
    }

    /// Every route that costs less than this has been found, once [`Self::jump`] has run.
    #[inline(always)]
    pub(super) fn horizon(&self) -> u64 {
        let [forward, backward] = &self.books.waves;
        let is_over = |wave: &Wave| wave.awake.is_empty() && wave.jumps.is_empty();
        if is_over(forward) || is_over(backward) { NEVER } else { forward.tick + backward.tick }
    }

    /// Whether a wave should wait, because the other gains a tick for much less work.
    #[inline(always)]
    pub(super) fn is_wider(&self, wave: usize) -> bool {
        self.books.waves[wave].width > 2 * self.books.waves[1 - wave].width + 4
    }

    /// Moves a wave on by a tick, or to its next jump if it has nothing to do until then. It is
    /// left half-way if a route turns up at the `least` cost that is still possible.
    #[inline(always)]
    pub(super) fn advance(&mut self, wave: usize, least: u64) -> Result<()> {
        let Books { waves, sweeping, .. } = &mut *self.books;
        let own = &mut waves[wave];
        let tick = own.tick;
        own.tick = match own.jumps.peek() {
            Some(Reverse((label, _))) if own.awake.is_empty() => label + wave as u64,
            _ => tick + 1,
        };
        std::mem::swap(&mut own.awake, sweeping);
        own.awake.clear();
        let mut width = 0;
        for place in 0..self.books.sweeping.len() {
            let slot = self.books.sweeping[place] as usize;
            let [region] = &mut *self.pool[slot];
            width += region.awake[wave][tick as usize % 2].count_ones();
            let activity = region.sweep(self.simd, (wave, tick), &mut self.books.alarms);
            self.spread(wave, slot, activity)?;
            if self.books.alarms.any() {
                self.answer_alarms(wave, slot, least)?;
                if self.best <= least {
                    break;
                }
            }
        }
        self.books.waves[wave].width = width;
        self.blocks_swept += u64::from(width);
        Ok(())
    }

    #[inline(always)]
    fn answer_alarms(&mut self, wave: usize, slot: usize, least: u64) -> Result<()> {
        let origin = self.pool[slot][0].origin;
        while self.best > least
            && let Some(pos) = self.books.alarms.pop(self.simd, origin)
        {
            self.inspect(wave, slot, pos, None)?;
        }
        Ok(())
    }

    /// Ends the jumps that are due, and any that follow from them at no cost.
    #[inline(always)]
    pub(super) fn jump(&mut self, wave: usize) -> Result<()> {
        let now = self.books.waves[wave].tick - wave as u64;
        while let Some(&Reverse((label, slot))) = self.books.waves[wave].jumps.peek()
            && label <= now
        {
            self.books.waves[wave].jumps.pop();
            let Some(portal) = self.grid.portals.in_slot(slot) else { continue };
            if self
                .books
                .entered
                .get(slot)
                .is_some_and(|at| at[wave] + (portal.cost as u64) < label)
            {
                continue;
            }
            let far_ends = match portal.kind {
                PortalKind::Link | PortalKind::Forced => &portal.cells[1 - wave..][..1],
                PortalKind::Group | PortalKind::TwoWay => &portal.cells[..],
            };
            for pos in self.grid.size.positions(far_ends) {
                self.land(wave, pos, Some(slot))?;
            }
        }
        Ok(())
    }

    /// Gives a cell the least label that a wave can still give, unless it has as good a one.
    #[inline(always)]
    pub(super) fn land(&mut self, wave: usize, pos: Pos, through: Option<u32>) -> Result<()> {
        let cost = self.codes[self.grid.size.index_of(pos)];
        if cost == WALL_CODE || self.view.avoids_cells() && !self.view.is_ground(pos) {
            return Ok(());
        }
        let (slot, spot) = (self.region_at(pos)?, Spot::of(pos));
        let delay = if wave == FORWARD { 0 } else { usize::from(cost) - 1 };
        let [region] = &mut *self.pool[slot];
        if region.delay(wave, spot).is_some_and(|old| old <= delay) {
            return Ok(());
        }
        let activity = region.touch(wave, self.books.waves[wave].tick, spot, delay);
        self.spread(wave, slot, activity)?;
        self.inspect(wave, slot, pos, through)
    }

    /// Looks whether the waves meet at a cell that has just got a label, and enters its portals,
    /// save the one that it was reached `through`.
    #[inline(always)]
    fn inspect(&mut self, wave: usize, slot: usize, pos: Pos, through: Option<u32>) -> Result<()> {
        let (cell, spot) = (self.grid.size.index_of(pos), Spot::of(pos));
        let [region] = &*self.pool[slot];
        // For a cell that the front has left behind this is too high, but the waves then met
        // earlier on the same route.
        let label = |wave: usize| {
            let unpaid = wave as u64 * u64::from(self.codes[cell]);
            let joins = |delay| self.books.waves[wave].tick + delay as u64;
            region.delay(wave, spot).map_or(NEVER, |delay| joins(delay) - unpaid)
        };
        let (own, other) = (label(wave), label(1 - wave));
        self.best = self.best.min(own + other);
        if !region.is_pad(spot) {
            return Ok(());
        }
        for slot in self.pads.slots_at(self.simd, self.grid, pos) {
            if Some(slot) != through {
                self.enter(wave, slot, cell, own)?;
            }
        }
        Ok(())
    }

    fn enter(&mut self, wave: usize, slot: u32, cell: usize, label: u64) -> Result<()> {
        let Some(portal) = self.grid.portals.in_slot(slot) else { return Ok(()) };
        let one_way = matches!(portal.kind, PortalKind::Link | PortalKind::Forced);
        if one_way && portal.cells[wave] as usize != cell || !self.view.is_on(portal) {
            return Ok(());
        }
        let entered = self.books.entered.get_or_insert(slot, || [NEVER; 2])?;
        if label < entered[wave] {
            entered[wave] = label;
            let beyond = label + portal.cost as u64;
            self.best = self.best.min(beyond + entered[1 - wave]);
            let jumps = &mut self.books.waves[wave].jumps;
            jumps.try_reserve(1)?;
            jumps.push(Reverse((beyond, slot)));
        }
        Ok(())
    }

    /// Wakes for the next sweep every block that a wave's new front can change.
    #[inline(always)]
    fn spread(&mut self, wave: usize, slot: usize, activity: Activity) -> Result<()> {
        self.wake(wave, slot, activity.reach())?;
        if !activity.leaves_region() {
            return Ok(());
        }
        let (origin, tick) = (self.pool[slot][0].origin, self.books.waves[wave].tick);
        for (side, (dx, dy)) in [(0, -1), (1, 0), (0, 1), (-1, 0)].into_iter().enumerate() {
            let along = |at: u32, by: i32| at.wrapping_add_signed(by * SPAN as i32);
            let beyond = Pos::new(along(origin.x, dx), along(origin.y, dy), origin.floor);
            let blocks = activity.at_side[side] & BORDERS[side];
            if blocks == 0 || !self.grid.size.contains(beyond) {
                continue;
            }
            let other = self.region_at(beyond)?;
            if let Ok([from, to]) = self.pool.get_disjoint_mut([slot, other]) {
                let facing = from[0].hand_over(&mut to[0], (wave, tick), side, blocks);
                self.wake(wave, other, facing)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn wake(&mut self, wave: usize, slot: usize, blocks: u64) -> Result<()> {
        let own = &mut self.books.waves[wave];
        let awake = &mut self.pool[slot][0].awake[wave][own.tick as usize % 2];
        if *awake == 0 && blocks != 0 {
            try_push(&mut own.awake, slot as u32)?;
        }
        *awake |= blocks;
        Ok(())
    }

    /// The place in the pool of the region around a cell, which is cut when first needed.
    #[inline(always)]
    fn region_at(&mut self, pos: Pos) -> Result<usize> {
        let size = self.grid.size;
        let row = pos.floor * size.height.div_ceil(SPAN) + pos.y / SPAN;
        let id = row * size.width.div_ceil(SPAN) + pos.x / SPAN;
        match self.books.directory.get(id) {
            0 => self.add_region(id, Pos::new(pos.x / SPAN * SPAN, pos.y / SPAN * SPAN, pos.floor)),
            place => Ok(place as usize - 1),
        }
    }

    #[inline(never)]
    fn add_region(&mut self, id: u32, origin: Pos) -> Result<usize> {
        let slot = self.regions_used;
        if slot == self.pool.len() {
            let mut one = Vec::new();
            one.try_reserve_exact(1)?;
            one.push(Region::BLANK);
            self.pool.try_reserve(1)?;
            self.pool.extend(one.try_into().ok());
        } else {
            self.pool[slot][0] = Region::BLANK;
        }
        self.regions_used += 1;
        self.books.directory.set(id, self.regions_used as u32)?;
        let [region] = &mut *self.pool[slot];
        self.simd.vectorize(
            #[inline(always)]
            || region.cut(self.simd, self.view, self.codes, origin),
        );
        self.pads.mark(self.grid, region);
        Ok(slot)
    }
}
