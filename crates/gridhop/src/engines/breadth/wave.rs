//! One wave: its front, and how that moves on.
//!
//! Whether a tile's front dies out or leaves it cannot be predicted. So a tick first takes all steps
//! within tiles, with no branch, and then those that it has listed as leaving.

use fearless_simd::Simd;

use super::crossing::{BEYOND, LEAVING, WITHIN, tile_beside, tiles_entered};
use super::tiles::{Steps, Tile, Tiles, takes_diagonals};
use crate::heading::Direction;
use crate::memory::{bytes_of, try_push};
use crate::simd::prefetch;
use crate::sparse::SparseMap;
use crate::steps::View;
use crate::tiling::{TILE, places};
use crate::{Path, Pos, Result};

/// Finding a tile's steps counts as this many cells, and moving the front in one as 1.
const WORK_FOR_TILE: u64 = 8;

/// The work after which the other wave may have a turn.
const TURN: u64 = if cfg!(test) { 8 } else { 256 };

/// How many entries ahead a tile is asked for.
const LOOK_AHEAD: usize = 12;

/// The last front of a tile, from which steps leave it.
#[derive(Clone, Copy, Default)]
struct Spill {
    cells: u64,
    slot: u32,
    /// The headings of the tiles that they enter, where that is known.
    tiles: u8,
}

/// Those of a spill's steps that enter one tile.
#[derive(Clone, Copy)]
struct Entry {
    from: Spill,
    heading: u8,
    id: u32,
}

#[derive(Default)]
pub(super) struct Wave {
    pub(super) tick: u64,
    pub(super) tiles: Tiles,
    /// Its work, apart from adding tiles.
    pub(super) moves: u64,
    /// The first `length` are the slots of the tiles that have a front.
    front: Vec<u32>,
    pub(super) length: usize,
    spills: Vec<Spill>,
    entries: Vec<Entry>,
    /// Alarmed cells of the front, by the number of their tile.
    pub(super) alarms: Vec<(u32, u64)>,
    /// For each cell that a jump led to, by its slot and place, the slot of the portal.
    landings: SparseMap<u32>,
}

impl Wave {
    pub(super) fn reset(&mut self, direction: Direction) {
        (self.tick, self.moves, self.length) = (0, 0, 0);
        self.tiles.reset(direction);
        self.alarms.clear();
        self.landings.clear();
    }

    pub(super) fn is_moving(&self) -> bool {
        self.length > 0
    }

    pub(super) fn work(&self) -> u64 {
        self.moves + WORK_FOR_TILE * self.tiles.all.len() as u64
    }

    pub(super) fn reached_in(&self, id: u32) -> u64 {
        self.tiles.slot_of(id).map_or(0, |slot| self.tiles.all[slot].reached())
    }

    /// The top left cell of each tile of the front, and the front's cells in it.
    pub(super) fn front(&self, view: &View<'_>) -> impl Iterator<Item = (Pos, u64)> {
        let tiles = self.front[..self.length].iter().map(|&slot| &self.tiles.all[slot as usize]);
        tiles.map(|tile| (view.tiling().origin(tile.id), tile.front))
    }

    /// How many cells its tiles cover.
    pub(super) fn area(&self) -> u64 {
        self.tiles.all.len() as u64 * u64::from(TILE * TILE)
    }

    /// Adds a start, or the end of a jump through a portal, to the front unless it has been reached.
    pub(super) fn land<S: Simd>(
        &mut self,
        simd: S,
        view: &View<'_>,
        (pos, portal): (Pos, Option<u32>),
        other: &mut Tiles,
    ) -> Result<()> {
        self.moves += 1;
        self.make_room(self.length + 1)?;
        let slot = self.tiles.slot_for(simd, view, view.tiling().id(pos), other)?;
        let tile = &mut self.tiles.all[slot];
        if tile.reached() & pos.bit() != 0 {
            return Ok(());
        }
        self.front[self.length] = slot as u32;
        self.length += usize::from(tile.widen_front(pos.bit()));
        if let Some(portal) = portal {
            self.landings.get_or_insert((slot * 64 + pos.place()) as u32, || portal)?;
        }
        try_push(&mut self.alarms, (tile.id, pos.bit()))
    }

    #[inline(always)]
    fn make_room(&mut self, tiles: usize) -> Result<()> {
        if self.front.len() < tiles {
            self.front.try_reserve(tiles - self.front.len())?;
            self.spills.try_reserve(tiles - self.spills.len())?;
            self.front.resize(tiles, 0);
            self.spills.resize(tiles, Spill::default());
        }
        Ok(())
    }

    /// Moves on for a turn: to the `last` tick at most, and no further than the first alarm.
    #[inline(always)]
    pub(super) fn roll<S: Simd>(
        &mut self,
        simd: S,
        view: &View<'_>,
        last: u64,
        other: &mut Tiles,
    ) -> Result<()> {
        let (enough, diagonals) = (self.moves + TURN, takes_diagonals(view));
        while self.is_moving() && self.tick < last && self.moves < enough {
            (self.tick, self.moves) = (self.tick + 1, self.moves + 1 + self.length as u64);
            // A tile can touch itself and eight more, and one place past the last is written to.
            self.make_room(9 * self.length + 1)?;
            let alarmed = if diagonals {
                self.step_eight(simd, view, other)?
            } else {
                self.step_four(simd, view, other)?
            };
            if alarmed != 0 {
                return self.raise_alarms();
            }
        }
        Ok(())
    }

    /// The tick's steps, where all are to the sides. A front in a maze is a few cells, so this keeps
    /// to plain words, which pass from tick to tick sooner than vectors. Gives the alarmed cells.
    #[inline(always)]
    fn step_four<S: Simd>(&mut self, simd: S, view: &View<'_>, other: &mut Tiles) -> Result<u64> {
        let (tiles, front, spills) = (&mut self.tiles, &mut self.front[..], &mut self.spills[..]);
        let (mut length, mut spilt, mut alarmed) = (0, 0, 0);
        let all = &mut tiles.all[..];
        for place in 0..self.length {
            let slot = front[place];
            let tile = &mut all[slot as usize];
            let (cells, mut leaving) = (std::mem::take(&mut tile.front), 0);
            tile.ahead &= !cells;
            for side in 0..4 {
                let going = cells & tile.sides.exits[side];
                let new = WITHIN[0].landing(going, side) & tile.ahead;
                tile.sides.came_by[side] |= new;
                tile.front |= new;
                leaving |= going & LEAVING[side];
            }
            alarmed |= tile.front & tile.alarmed;
            front[length] = slot;
            length += usize::from(tile.front != 0);
            spills[spilt] = Spill { cells, slot, tiles: 0 };
            spilt += usize::from(leaving != 0);
        }
        for &Spill { cells, slot, .. } in &spills[..spilt] {
            let Tile { id, sides: Steps { exits, .. }, .. } = tiles.all[slot as usize];
            let leaves = |side: usize| cells & exits[side] & LEAVING[side] != 0;
            for side in places((0..4).fold(0, |set, side| set | u64::from(leaves(side)) << side)) {
                let side = side % 4;
                let landing = BEYOND[side][0].landing(cells & exits[side], side);
                let slot =
                    tiles.slot_for(simd, view, tile_beside(view.tiling(), id, side), other)?;
                let tile = &mut tiles.all[slot];
                let new = landing & tile.ahead;
                tile.sides.came_by[side] |= new;
                // The steps back lead to cells that have been reached.
                tile.sides.exits[side ^ 2] &= !landing;
                alarmed |= new & tile.alarmed;
                front[length] = slot as u32;
                length += usize::from(tile.widen_front(new));
            }
        }
        self.length = length;
        Ok(alarmed)
    }

    /// The same with diagonal steps. Such a front may be too long for the cache, so the tiles that
    /// it enters are all asked for before the first is used.
    #[inline(always)]
    fn step_eight<S: Simd>(&mut self, simd: S, view: &View<'_>, other: &mut Tiles) -> Result<u64> {
        let (tiles, front, spills) = (&mut self.tiles, &mut self.front[..], &mut self.spills[..]);
        let (mut length, mut spilt, mut alarmed) = (0, 0, 0);
        for place in 0..self.length {
            let slot = front[place];
            let tile = &mut tiles.all[slot as usize];
            let cells = tile.front;
            tile.ahead &= !cells;
            let steps = tiles.onward_from(simd, slot as usize, cells);
            let (tile, new) = tiles.arrive(slot as usize, steps, &WITHIN);
            tile.front = new;
            alarmed |= new & tile.alarmed;
            front[length] = slot;
            length += usize::from(new != 0);
            spills[spilt] = Spill { cells, slot, tiles: tiles_entered(steps) };
            spilt += usize::from(spills[spilt].tiles != 0);
        }
        self.entries.clear();
        self.entries.try_reserve(8 * spilt)?;
        for &from in &spills[..spilt] {
            for heading in places(from.tiles.into()).map(|index| index % 8) {
                let id = tile_beside(view.tiling(), tiles.all[from.slot as usize].id, heading);
                tiles.prefetch_slot(id);
                self.entries.push(Entry { from, heading: heading as u8, id });
            }
        }
        for entry in self.entries.iter().take(LOOK_AHEAD) {
            tiles.prefetch(view, entry.id, other);
        }
        for (place, &Entry { from, heading, id }) in self.entries.iter().enumerate() {
            if let Some(later) = self.entries.get(place + LOOK_AHEAD) {
                tiles.prefetch(view, later.id, other);
            }
            let slot = tiles.slot_for(simd, view, id, other)?;
            let steps = tiles.onward_from(simd, from.slot as usize, from.cells);
            let (tile, new) = tiles.arrive(slot, steps, &BEYOND[usize::from(heading) % 8]);
            alarmed |= new & tile.alarmed;
            front[length] = slot as u32;
            length += usize::from(tile.widen_front(new));
        }
        self.length = length;
        Ok(alarmed)
    }

    fn raise_alarms(&mut self) -> Result<()> {
        for &slot in &self.front[..self.length] {
            let Tile { front, alarmed, id, .. } = self.tiles.all[slot as usize];
            if front & alarmed != 0 {
                try_push(&mut self.alarms, (id, front & alarmed))?;
            }
        }
        Ok(())
    }

    /// Adds the steps back from a reached cell to the path, up to a cell that no step led to. Gives
    /// the slot of the portal that did, unless that is a start.
    pub(super) fn walk_back(
        &self,
        view: &View<'_>,
        pos: &mut Pos,
        path: &mut Path,
    ) -> Result<Option<u32>> {
        let mut fetched = usize::MAX;
        while let Some(slot) = self.tiles.slot_of(view.tiling().id(*pos)) {
            fetched = fetched.min(slot);
            // Tiles lie in the order in which the wave came to them.
            while fetched > slot.saturating_sub(16) {
                fetched -= 1;
                prefetch(&self.tiles.all[fetched].sides.came_by);
            }
            let origin = pos.tile_origin();
            while pos.tile_origin() == origin {
                let Some(heading) = self.tiles.step_to(slot, pos.place()) else {
                    return Ok(self.landings.get((slot * 64 + pos.place()) as u32).copied());
                };
                *pos = heading.opposite().moved(*pos, 1);
                path.push(*pos, None)?;
            }
        }
        Ok(None)
    }

    pub(super) fn memory(&self) -> usize {
        let lists = bytes_of(&self.front) + bytes_of(&self.spills) + bytes_of(&self.entries);
        self.tiles.memory() + lists + bytes_of(&self.alarms) + self.landings.memory()
    }
}
