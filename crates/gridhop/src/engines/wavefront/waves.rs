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

use super::sector::{Activity, Alarms, BORDERS, SPAN, Sector, SectorCell};
use crate::heading::{Direction, Heading};
use crate::memory::{Boxed, bytes_of, try_push};
use crate::sparse::{Directory, SparseMap};
use crate::steps::{PadFinder, SmallCosts, View};
use crate::{Pos, Result};

/// The waves are numbered as in `Direction::BOTH`.
pub(super) const FORWARD: usize = 0;
pub(super) const BACKWARD: usize = 1;
/// A cost that no route has, and that can be added to itself.
pub(super) const NEVER: u64 = 1 << 62;

#[derive(Debug, Clone, Default)]
struct Wave {
    tick: u64,
    /// The sectors that have squares to sweep at this tick.
    awake: Vec<u32>,
    /// Jumps under way: the label that each will give, and its portal's slot.
    jumps: BinaryHeap<Reverse<(u64, u32)>>,
    /// The squares that the last tick swept.
    width: u32,
}

/// The state of a search, apart from its sectors.
#[derive(Debug, Clone, Default)]
pub(super) struct WaveState {
    waves: [Wave; 2],
    sweeping: Vec<u32>,
    /// For each sector in use, its place in the pool plus 1.
    directory: Directory,
    /// For each portal, the least label with which each wave has come to it.
    entered: SparseMap<[u64; 2]>,
    alarms: Alarms,
    sectors_used: usize,
    /// The cost of the cheapest route found so far.
    pub(super) best: u64,
}

impl WaveState {
    pub(super) fn reset(&mut self) {
        for (lag, wave) in (0..).zip(&mut self.waves) {
            (wave.tick, wave.width) = (lag, 1);
            wave.awake.clear();
            wave.jumps.clear();
        }
        self.directory.clear();
        self.entered.clear();
        self.alarms.clear();
        (self.sectors_used, self.best) = (0, NEVER);
    }

    pub(super) fn memory(&self) -> usize {
        let wave = |wave: &Wave| bytes_of(&wave.awake) + wave.jumps.capacity() * 16;
        let lists = self.waves.iter().map(wave).sum::<usize>() + bytes_of(&self.sweeping);
        lists + self.directory.memory() + self.entered.memory()
    }
}

/// Each sector has an allocation of its own, so that a growing pool copies none.
pub(super) type Pool<const DEAR: usize> = Vec<Boxed<Sector<DEAR>>>;

/// A search, as one stretch of it has it in hand.
pub(super) struct Waves<'a, S, const DEAR: usize> {
    simd: S,
    view: &'a View<'a>,
    costs: SmallCosts<'a>,
    pads: PadFinder<'a>,
    pub(super) state: &'a mut WaveState,
    pool: &'a mut Pool<DEAR>,
}

impl<'a, S: Simd, const DEAR: usize> Waves<'a, S, DEAR> {
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        costs: SmallCosts<'a>,
        pads: PadFinder<'a>,
        state: &'a mut WaveState,
        pool: &'a mut Pool<DEAR>,
    ) -> Self {
        Self { simd, view: pads.view, costs, pads, state, pool }
    }

    /// Every route that costs less than this has been found, once [`Self::jump`] has run.
    #[inline(always)]
    pub(super) fn horizon(&self) -> u64 {
        let [forward, backward] = &self.state.waves;
        let is_over = |wave: &Wave| wave.awake.is_empty() && wave.jumps.is_empty();
        if is_over(forward) || is_over(backward) { NEVER } else { forward.tick + backward.tick }
    }

    /// Whether a wave should wait, because the other gains a tick for much less work.
    #[inline(always)]
    pub(super) fn is_wider(&self, wave: usize) -> bool {
        self.state.waves[wave].width > 2 * self.state.waves[1 - wave].width + 4
    }

    /// Moves a wave on by a tick, or to its next jump if it has nothing to do until then. It is
    /// left half-way if a route turns up at the `least` cost that is still possible. Gives the
    /// squares swept.
    #[inline(always)]
    pub(super) fn advance(&mut self, wave: usize, least: u64) -> Result<u64> {
        let WaveState { waves, sweeping, .. } = &mut *self.state;
        let own = &mut waves[wave];
        let tick = own.tick;
        own.tick = match own.jumps.peek() {
            Some(Reverse((label, _))) if own.awake.is_empty() => label + wave as u64,
            _ => tick + 1,
        };
        std::mem::swap(&mut own.awake, sweeping);
        own.awake.clear();
        let mut width = 0;
        for place in 0..self.state.sweeping.len() {
            let slot = self.state.sweeping[place] as usize;
            let sector = &mut *self.pool[slot];
            width += sector.awake[wave][tick as usize % 2].count_ones();
            let activity = sector.sweep(self.simd, (wave, tick), &mut self.state.alarms);
            self.spread(wave, slot, activity)?;
            if self.state.alarms.any() {
                self.answer_alarms(wave, slot, least)?;
                if self.state.best <= least {
                    break;
                }
            }
        }
        self.state.waves[wave].width = width;
        Ok(width.into())
    }

    #[inline(always)]
    fn answer_alarms(&mut self, wave: usize, slot: usize, least: u64) -> Result<()> {
        let origin = self.pool[slot].origin;
        while self.state.best > least
            && let Some(pos) = self.state.alarms.pop(self.simd, origin)
        {
            self.inspect(wave, slot, pos, None)?;
        }
        Ok(())
    }

    /// Ends the jumps that are due, and any that follow from them at no cost. Gives the landings.
    #[inline(always)]
    pub(super) fn jump(&mut self, wave: usize) -> Result<u64> {
        let (now, mut landings) = (self.state.waves[wave].tick - wave as u64, 0);
        while let Some(&Reverse((label, slot))) = self.state.waves[wave].jumps.peek()
            && label <= now
        {
            self.state.waves[wave].jumps.pop();
            let Some(portal) = self.view.portal(slot) else { continue };
            if self
                .state
                .entered
                .get(slot)
                .is_some_and(|at| at[wave] + (portal.cost as u64) < label)
            {
                continue;
            }
            let far_ends = portal.entrances(Direction::BOTH[wave].reversed());
            landings += far_ends.len() as u64;
            for pos in self.view.size().positions(far_ends) {
                self.land(wave, pos, Some(slot))?;
            }
        }
        Ok(landings)
    }

    /// Gives a cell the least label that a wave can still give, unless it has as good a one.
    #[inline(always)]
    pub(super) fn land(&mut self, wave: usize, pos: Pos, through: Option<u32>) -> Result<()> {
        let Some(cost) = self.costs.at(pos) else { return Ok(()) };
        let (slot, cell) = (self.sector_at(pos)?, SectorCell::of(pos));
        let delay = if wave == FORWARD { 0 } else { usize::from(cost) - 1 };
        let sector = &mut *self.pool[slot];
        if sector.delay(wave, cell).is_some_and(|old| old <= delay) {
            return Ok(());
        }
        let activity = sector.touch(wave, self.state.waves[wave].tick, cell, delay);
        self.spread(wave, slot, activity)?;
        self.inspect(wave, slot, pos, through)
    }

    /// Looks whether the waves meet at a cell that has just got a label, and enters its portals,
    /// save the one that it was reached `through`.
    #[inline(always)]
    fn inspect(&mut self, wave: usize, slot: usize, pos: Pos, through: Option<u32>) -> Result<()> {
        let (cost, cell) = (self.costs.at(pos).unwrap_or(0), SectorCell::of(pos));
        let sector = &*self.pool[slot];
        // For a cell that the front has left behind this is too high, but the waves then met
        // earlier on the same route.
        let label = |wave: usize| {
            let unpaid = wave as u64 * u64::from(cost);
            let joins = |delay| self.state.waves[wave].tick + delay as u64;
            sector.delay(wave, cell).map_or(NEVER, |delay| joins(delay) - unpaid)
        };
        let (own, other) = (label(wave), label(1 - wave));
        self.state.best = self.state.best.min(own + other);
        if !sector.is_pad(cell) {
            return Ok(());
        }
        for slot in self.pads.slots_at(self.simd, pos) {
            if Some(slot) != through {
                self.enter(wave, slot, pos, own)?;
            }
        }
        Ok(())
    }

    fn enter(&mut self, wave: usize, slot: u32, pos: Pos, label: u64) -> Result<()> {
        let Some(portal) = self.view.entered(slot, pos, Direction::BOTH[wave]) else {
            return Ok(());
        };
        let entered = self.state.entered.get_or_insert(slot, || [NEVER; 2])?;
        if label < entered[wave] {
            entered[wave] = label;
            let beyond = label + portal.cost as u64;
            self.state.best = self.state.best.min(beyond + entered[1 - wave]);
            let jumps = &mut self.state.waves[wave].jumps;
            jumps.try_reserve(1)?;
            jumps.push(Reverse((beyond, slot)));
        }
        Ok(())
    }

    /// Wakes for the next sweep every square that a wave's new front can change.
    #[inline(always)]
    fn spread(&mut self, wave: usize, slot: usize, activity: Activity) -> Result<()> {
        self.wake(wave, slot, activity.reach())?;
        if !activity.leaves_sector() {
            return Ok(());
        }
        let (origin, tick) = (self.pool[slot].origin, self.state.waves[wave].tick);
        for side in Heading::SIDES {
            let beyond = side.moved(origin, SPAN);
            let squares = activity.at_side[side.index()] & BORDERS[side.index()];
            if squares == 0 || !self.view.size().contains(beyond) {
                continue;
            }
            let other = self.sector_at(beyond)?;
            if let Ok([from, to]) = self.pool.get_disjoint_mut([slot, other]) {
                let facing = from.hand_over(to, (wave, tick), side, squares);
                self.wake(wave, other, facing)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn wake(&mut self, wave: usize, slot: usize, squares: u64) -> Result<()> {
        let own = &mut self.state.waves[wave];
        let awake = &mut self.pool[slot].awake[wave][own.tick as usize % 2];
        if *awake == 0 && squares != 0 {
            try_push(&mut own.awake, slot as u32)?;
        }
        *awake |= squares;
        Ok(())
    }

    /// The place in the pool of the sector around a cell, which is cut when first needed.
    #[inline(always)]
    fn sector_at(&mut self, pos: Pos) -> Result<usize> {
        let size = self.view.size();
        let row = pos.floor * size.height.div_ceil(SPAN) + pos.y / SPAN;
        let id = row * size.width.div_ceil(SPAN) + pos.x / SPAN;
        match self.state.directory.get(id) {
            0 => self.add_sector(id, Pos::new(pos.x / SPAN * SPAN, pos.y / SPAN * SPAN, pos.floor)),
            place => Ok(place as usize - 1),
        }
    }

    #[inline(never)]
    fn add_sector(&mut self, id: u32, origin: Pos) -> Result<usize> {
        let slot = self.state.sectors_used;
        if slot == self.pool.len() {
            try_push(self.pool, Boxed::new(Sector::BLANK)?)?;
        } else {
            *self.pool[slot] = Sector::BLANK;
        }
        self.state.sectors_used += 1;
        self.state.directory.set(id, self.state.sectors_used as u32)?;
        let (sector, size) = (&mut *self.pool[slot], self.view.size());
        let inside = ((size.width - origin.x).min(SPAN), (size.height - origin.y).min(SPAN));
        self.simd.vectorize(
            #[inline(always)]
            || sector.cut(self.simd, self.costs, origin, inside),
        );
        self.pads
            .each_in_square(origin, SPAN, |pos, bits| sector.add_pads(SectorCell::of(pos), bits));
        Ok(slot)
    }
}
