//! The best known cost of each cell, kept only for the tiles that a search has reached.

use super::lane::Lane;
use crate::error::try_push;
use crate::grid::tiling::{TILE, Tiling};
use crate::memory::large_vec;
use crate::simd::prefetch_all;
use crate::sparse::{Directory, SparseMap, bytes_of};
use crate::{Error, Grid, Pos, Result, WALL};

/// Tiles come in chunks, so that growing never copies them or doubles the memory.
const CHUNK_BITS: u32 = 6;

/// Chunks that span several huge pages, for a field over a map of many such chunks.
const LARGE_CHUNK_BITS: u32 = 15;

/// A queue entry has room for this many tiles.
pub(super) const MOST_SLOTS: u32 = 3 << 24;

/// The slot of a tile in which nothing is reached, which stands in for all tiles not made yet.
pub(super) const BLANK: u32 = 0;

#[derive(Debug, Clone)]
#[repr(C, align(32))]
pub(crate) struct Tile<L> {
    pub(super) rows: [[L; 8]; 8],
    /// The first and the last column once more, where a vector can reach them. Until the tile's
    /// next visit these may be lower than `rows`.
    pub(super) columns: [[L; 8]; 2],
    pub(super) origin: Pos,
    pub(super) id: u32,
    pub(super) goals: u64,
    /// The cells whose moves the cell engine has followed at their present label.
    pub(super) settled: u64,
    /// The cells that the reading of a route has passed.
    pub(super) traced: u64,
    /// The key under which the tile engine has it in the queue, or `NEVER`.
    pub(super) key: L,
    /// The lower bound here is the lesser of `other_targets` and that through `nearest_target`.
    pub(super) other_targets: L,
    pub(super) nearest_target: u16,
    /// A repair must read the parents here again.
    pub(super) dirty: bool,
    /// The least label came in by the left or right side, so the first sweep should run that way.
    pub(super) entered_sideways: bool,
}

impl<L: Lane> Tile<L> {
    const BLANK: Self = Self {
        rows: [[L::NEVER; 8]; 8],
        columns: [[L::NEVER; 8]; 2],
        origin: Pos::new(0, 0, 0),
        id: 0,
        goals: 0,
        settled: 0,
        traced: 0,
        key: L::NEVER,
        other_targets: L::ZERO,
        nearest_target: 0,
        dirty: false,
        entered_sideways: false,
    };

    #[inline(always)]
    pub(super) fn at(&self, place: usize) -> L {
        self.rows[place / 8 % 8][place % 8]
    }

    #[inline(always)]
    pub(super) fn lower(&mut self, place: usize, label: L) {
        let (x, y) = (place % 8, place / 8 % 8);
        self.rows[y][x] = label;
        if x % 7 == 0 {
            self.columns[x / 7][y] = self.columns[x / 7][y].least(label);
        }
    }

    /// The labels along the side by which a straight heading enters the tile.
    #[inline(always)]
    pub(super) fn entrance(&mut self, heading: usize) -> &mut [L; 8] {
        match heading {
            0 => &mut self.rows[7],
            1 => &mut self.columns[0],
            2 => &mut self.rows[0],
            _ => &mut self.columns[1],
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch_all(self);
    }

    pub(super) fn forget(&mut self, place: usize) {
        let (x, y) = (place % 8, place / 8 % 8);
        self.rows[y][x] = L::NEVER;
        if x % 7 == 0 {
            self.columns[x / 7][y] = L::NEVER;
        }
    }
}

/// The extra node that joins the cells of a group, so that k cells need no k² jumps.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hub<L> {
    /// The label with which it offers its cells.
    pub(super) label: L,
    /// The cell from which it got that label.
    pub(super) entry: Pos,
    pub(super) waiting: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Labels<L> {
    pub(super) tiling: Tiling,
    directory: Directory,
    chunks: Vec<Vec<Tile<L>>>,
    chunk_bits: u32,
    slots: u32,
    /// By the slot of the group's portal.
    pub(super) hubs: SparseMap<Hub<L>>,
    /// The slots of the dirty tiles.
    pub(super) dirty: Vec<u32>,
}

impl<L> Default for Labels<L> {
    fn default() -> Self {
        Self {
            tiling: Tiling::default(),
            directory: Directory::default(),
            chunks: Vec::new(),
            chunk_bits: CHUNK_BITS,
            slots: 0,
            hubs: SparseMap::default(),
            dirty: Vec::new(),
        }
    }
}

impl<L: Lane> Labels<L> {
    /// No labels yet, for a field up to this limit.
    pub(super) fn for_field(grid: &Grid, limit: f64) -> Result<Self> {
        let is_large = limit == WALL && grid.size.cells() >= 64 << LARGE_CHUNK_BITS;
        let chunk_bits = if is_large { LARGE_CHUNK_BITS } else { CHUNK_BITS };
        let mut labels = Self { chunk_bits, ..Self::default() };
        labels.reset(grid.tiling)?;
        Ok(labels)
    }

    #[inline(always)]
    fn chunk(&self) -> usize {
        1 << self.chunk_bits
    }

    /// Forgets everything, in time that follows what was reached.
    pub(super) fn reset(&mut self, tiling: Tiling) -> Result<()> {
        let in_use = (self.slots as usize).div_ceil(self.chunk());
        self.chunks.iter_mut().take(in_use).for_each(Vec::clear);
        self.directory.clear();
        self.hubs.clear();
        self.dirty.clear();
        (self.tiling, self.slots) = (tiling, 0);
        self.push().map(drop)
    }

    /// Joins the tiles that each share owns, by its number and their ids. Full chunks are not copied.
    pub(super) fn merged(shares: Vec<Self>, owns: impl Fn(usize, u32) -> bool) -> Result<Self> {
        let (mut all, mut rest) = (Self::default(), Vec::new());
        for (member, share) in shares.into_iter().enumerate() {
            (all.tiling, all.chunk_bits) = (share.tiling, share.chunk_bits);
            for (number, mut chunk) in share.chunks.into_iter().enumerate() {
                // Each share begins with its blank tile, so the first chunk kept here does too.
                let (first, is_full) = (usize::from(number == 0), chunk.len() == all.chunk());
                for (place, tile) in chunk.iter_mut().enumerate().skip(first) {
                    match (owns(member, tile.id), is_full) {
                        (true, true) => all.directory.set(tile.id, all.slots + place as u32)?,
                        (true, false) => try_push(&mut rest, tile.clone())?,
                        (false, _) => *tile = Tile::BLANK,
                    }
                }
                if is_full {
                    all.slots += chunk.len() as u32;
                    all.chunks.push(chunk);
                }
            }
        }
        if all.slots == 0 {
            all.push()?;
        }
        for tile in rest {
            let slot = all.add(tile.origin)?;
            *all.tile_mut(slot) = tile;
        }
        if all.slots > MOST_SLOTS { Err(Error::OutOfMemory) } else { Ok(all) }
    }

    /// The slots of all tiles that were made.
    pub(super) fn slots(&self) -> std::ops::Range<u32> {
        BLANK + 1..self.slots
    }

    /// How many cells those tiles cover.
    pub(super) fn area(&self) -> u64 {
        self.slots().len() as u64 * u64::from(TILE * TILE)
    }

    #[inline(always)]
    pub(super) fn slot(&self, id: u32) -> u32 {
        self.directory.get(id)
    }

    #[inline(always)]
    pub(super) fn slot_at(&self, pos: Pos) -> u32 {
        self.slot(self.tiling.id(pos))
    }

    #[inline(always)]
    pub(super) fn tile(&self, slot: u32) -> &Tile<L> {
        &self.chunks[slot as usize >> self.chunk_bits][slot as usize & (self.chunk() - 1)]
    }

    #[inline(always)]
    pub(super) fn tile_mut(&mut self, slot: u32) -> &mut Tile<L> {
        let place = slot as usize & (self.chunk() - 1);
        &mut self.chunks[slot as usize >> self.chunk_bits][place]
    }

    #[inline(always)]
    pub(super) fn get(&self, pos: Pos) -> L {
        self.tile(self.slot_at(pos)).at(pos.place())
    }

    /// Makes the tile of a cell, which has none yet.
    #[inline]
    pub(super) fn add(&mut self, pos: Pos) -> Result<u32> {
        let (slot, id) = (self.push()?, self.tiling.id(pos));
        self.directory.set(id, slot)?;
        let tile = self.tile_mut(slot);
        (tile.origin, tile.id) = (pos.tile_origin(), id);
        Ok(slot)
    }

    #[inline]
    fn push(&mut self) -> Result<u32> {
        let (slot, chunk) = (self.slots, self.slots as usize >> self.chunk_bits);
        if chunk == self.chunks.len() {
            if slot >= MOST_SLOTS {
                return Err(Error::OutOfMemory);
            }
            let spare = (self.chunk_bits == CHUNK_BITS).then(|| L::spare_chunks().take()).flatten();
            self.chunks.push(spare.map_or_else(|| large_vec(self.chunk()), Ok)?);
        }
        let tiles = &mut self.chunks[chunk];
        tiles.push(Tile::BLANK);
        tiles.spare_capacity_mut().get(1).into_iter().for_each(prefetch_all);
        self.slots += 1;
        Ok(slot)
    }

    #[inline]
    pub(super) fn mark_dirty(&mut self, slot: u32) {
        if slot != BLANK && !std::mem::replace(&mut self.tile_mut(slot).dirty, true) {
            self.dirty.push(slot);
        }
    }

    pub(super) fn clear_dirty(&mut self) {
        while let Some(slot) = self.dirty.pop() {
            self.tile_mut(slot).dirty = false;
        }
    }

    /// Whether a label of one of these tiles is so high that a route may have been lost beyond it.
    pub(super) fn near_overflow(&self, mut slots: impl Iterator<Item = u32>) -> bool {
        let risky = |label: L| label >= L::SAFE && label < L::NEVER;
        L::SAFE < L::NEVER
            && slots.any(|slot| {
                self.tile(slot)
                    .rows
                    .as_flattened()
                    .iter()
                    .fold(false, |any, &label| any | risky(label))
            })
    }

    /// Leaves the memory to later searches.
    pub(super) fn recycle(&mut self) {
        L::spare_chunks().keep(&mut self.chunks, 1 << CHUNK_BITS);
        self.slots = 0;
    }

    pub(super) fn memory(&self) -> usize {
        self.chunks.len() * self.chunk() * size_of::<Tile<L>>()
            + self.directory.memory()
            + self.hubs.memory()
            + bytes_of(&self.dirty)
    }
}
