//! The best known cost of each cell, kept only for the tiles that a search has reached.

use std::any::Any;
use std::hint::select_unpredictable;

use super::earlier::EarlierTiles;
use super::layout::Layout;
use super::tile_queue::TileQueue;
use crate::heading::Heading;
use crate::memory::{Spares, bytes_of, large_vec, try_push};
use crate::number::Label;
use crate::simd::{prefetch, prefetch_all};
use crate::sparse::{Directory, SparseMap};
use crate::tiling::{RIM, TILE};
use crate::{Error, Pos, Result, Size, WALL, Wrap};

/// Tiles come in chunks, so that growing never copies them or doubles the memory.
const CHUNK_BITS: u32 = 6;

/// Chunks that span several huge pages, for a field over a map of many such chunks.
const LARGE_CHUNK_BITS: u32 = 15;

/// A queue entry has room for this many tiles.
pub(crate) const MOST_SLOTS: u32 = 3 << 24;

/// The slot of a tile in which nothing is reached, which stands in for all tiles not made yet.
pub(crate) const BLANK: u32 = 0;

/// The row, or else the one of a tile's `columns`, by which a straight heading enters it.
#[inline(always)]
fn entrance_lines(heading: Heading) -> (usize, usize) {
    (7 * usize::from(heading == Heading::North), usize::from(heading == Heading::West))
}

/// Where a cell's label is: the slot of its tile, and its place there.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Address {
    pub(crate) slot: u32,
    pub(crate) place: usize,
}

impl Address {
    /// One step on from a cell that [is inner](Labels::is_inner).
    #[inline(always)]
    pub(crate) fn moved(self, heading: Heading) -> Self {
        let (dx, dy) = heading.offset();
        Self { place: self.place.wrapping_add_signed((dx + dy * TILE as i32) as isize), ..self }
    }
}

#[derive(Debug, Clone)]
#[repr(C, align(64))]
pub(crate) struct Tile<L> {
    pub(crate) rows: [[L; 8]; 8],
    /// The first and the last column once more, where a vector can reach them. Until the tile's
    /// next visit these may be lower than `rows`.
    pub(crate) columns: [[L; 8]; 2],
    pub(crate) origin: Pos,
    pub(crate) id: u32,
    pub(crate) goals: u64,
    /// The cells whose moves have not been followed since their labels fell.
    pub(crate) pending: u64,
    /// The cells that the reading of a route has passed.
    traced: u64,
    /// The key under which the tile engine has it in the queue, or `NEVER`, and its seat there.
    pub(crate) key: L,
    pub(crate) seat: u32,
    /// The lower bound here is the lesser of `other_targets` and that through `nearest_target`.
    pub(crate) other_targets: L,
    pub(crate) nearest_target: u16,
    /// A repair must read the routes here again.
    pub(crate) dirty: bool,
    /// The least label came in by the left or right side, so the first sweep should run that way.
    pub(crate) entered_sideways: bool,
}

impl<L: Label> Tile<L> {
    const BLANK: Self = Self {
        rows: [[L::NEVER; 8]; 8],
        columns: [[L::NEVER; 8]; 2],
        origin: Pos::new(0, 0, 0),
        id: 0,
        goals: 0,
        pending: 0,
        traced: 0,
        key: L::NEVER,
        seat: 0,
        other_targets: L::ZERO,
        nearest_target: 0,
        dirty: false,
        entered_sideways: false,
    };

    #[inline(always)]
    pub(crate) fn at(&self, place: usize) -> L {
        self.rows[place / 8 % 8][place % 8]
    }

    #[inline(always)]
    pub(crate) fn lower(&mut self, place: usize, label: L) {
        let (x, y) = (place % 8, place / 8 % 8);
        self.rows[y][x] = label;
        if x % 7 == 0 {
            self.columns[x / 7][y] = self.columns[x / 7][y].least(label);
        }
    }

    /// The labels along the side by which a straight heading enters the tile.
    #[inline(always)]
    pub(crate) fn entrance(&self, heading: Heading) -> &[L; 8] {
        let (row, column) = entrance_lines(heading);
        select_unpredictable(heading.is_sideways(), &self.columns[column], &self.rows[row])
    }

    #[inline(always)]
    pub(crate) fn entrance_mut(&mut self, heading: Heading) -> &mut [L; 8] {
        let (row, column) = entrance_lines(heading);
        let (row, column) = (&mut self.rows[row], &mut self.columns[column]);
        select_unpredictable(heading.is_sideways(), column, row)
    }

    /// The label of a pending cell, once `rows` has learnt what `columns` was offered.
    #[inline(always)]
    pub(crate) fn take_in(&mut self, place: usize) -> L {
        let (x, y) = (place % 8, place / 8 % 8);
        if x % 7 == 0 {
            self.lower(place, self.rows[y][x].least(self.columns[x / 7][y]));
        }
        self.rows[y][x]
    }

    /// Puts the tile in this slot into the queue, or moves it up there, given a key that is not
    /// `NEVER` and the lower bound that is part of it.
    #[inline(always)]
    pub(crate) fn wake(
        &mut self,
        slot: u32,
        (key, ahead): (L, L),
        queue: &mut TileQueue,
    ) -> Result<()> {
        self.seat = queue.push(slot, (self.key < L::NEVER, self.seat), (key, ahead))?;
        self.key = self.key.least(key);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        prefetch_all(self);
    }

    /// Asks for the labels of a cell's row and of those next to it.
    #[inline(always)]
    pub(crate) fn prefetch_round(&self, place: usize) {
        [7, 0, 1].into_iter().for_each(|down| prefetch(&self.rows[(place / 8 + down) % 8]));
    }

    pub(crate) fn forget(&mut self, place: usize) {
        let (x, y) = (place % 8, place / 8 % 8);
        self.rows[y][x] = L::NEVER;
        if x % 7 == 0 {
            self.columns[x / 7][y] = L::NEVER;
        }
    }
}

/// The extra node that joins the cells of a group, so that k cells need no k² jumps.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hub<L> {
    /// The label with which it offers its cells.
    pub(crate) label: L,
    /// The cell from which it got that label.
    pub(crate) entry: Pos,
    pub(crate) waiting: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Labels<L> {
    pub(crate) layout: Layout,
    directory: Directory,
    chunks: Vec<Vec<Tile<L>>>,
    chunk_bits: u32,
    slots: u32,
    /// By the slot of the group's portal.
    pub(crate) hubs: SparseMap<Hub<L>>,
    /// The slots of the dirty tiles.
    pub(crate) dirty: Vec<u32>,
    /// The labels that the dirty tiles had.
    earlier: EarlierTiles<[[L; 8]; 8]>,
}

impl<L> Default for Labels<L> {
    fn default() -> Self {
        Self {
            layout: Layout::of(Size::new(1, 1, 1)),
            directory: Directory::default(),
            chunks: Vec::new(),
            chunk_bits: CHUNK_BITS,
            slots: 0,
            hubs: SparseMap::default(),
            dirty: Vec::new(),
            earlier: EarlierTiles::default(),
        }
    }
}

impl<L: Label> Labels<L> {
    /// No labels yet, for a field up to this limit.
    pub(crate) fn for_field(size: Size, limit: f64) -> Result<Self> {
        let is_large = limit == WALL && size.cells() >= 64 << LARGE_CHUNK_BITS;
        let chunk_bits = if is_large { LARGE_CHUNK_BITS } else { CHUNK_BITS };
        let mut labels = Self { chunk_bits, ..Self::default() };
        labels.reset(Layout::of(size))?;
        Ok(labels)
    }

    #[inline(always)]
    fn chunk(&self) -> usize {
        1 << self.chunk_bits
    }

    /// Forgets everything, in time that follows what was reached.
    pub(crate) fn reset(&mut self, layout: Layout) -> Result<()> {
        let in_use = (self.slots as usize).div_ceil(self.chunk());
        self.chunks.iter_mut().take(in_use).for_each(Vec::clear);
        self.directory.clear();
        self.hubs.clear();
        self.dirty.clear();
        self.drop_earlier();
        (self.layout, self.slots) = (layout, 0);
        self.push().map(drop)
    }

    /// The slots of all tiles that were made.
    pub(crate) fn slots(&self) -> std::ops::Range<u32> {
        BLANK + 1..self.slots
    }

    /// About how many cells have a label, from a sample of the tiles.
    pub(crate) fn estimate_reached(&self) -> u64 {
        let stride = (self.slots().len() / 128) | 1;
        let sample = self.slots().step_by(stride).map(|slot| self.tile(slot).rows.as_flattened());
        (sample.flatten().filter(|&&label| label < L::NEVER).count() * stride) as u64
    }

    /// How many cells the tiles cover.
    pub(crate) fn area(&self) -> u64 {
        self.slots().len() as u64 * Layout::CELLS
    }

    #[inline(always)]
    pub(crate) fn slot(&self, id: u32) -> u32 {
        self.directory.get(id)
    }

    /// The slots of the tiles beyond each of `Heading::NEIGHBOURS`, or without `CORNERS`, beyond the sides.
    /// Beyond an edge of the map any tile may stand in.
    #[inline(always)]
    pub(crate) fn slots_around<const CORNERS: bool>(&self, id: u32) -> [u32; 8] {
        let across = self.layout.tiling.across;
        let row = |id: u32| {
            if CORNERS { self.directory.get_three(id) } else { [BLANK, self.slot(id), BLANK] }
        };
        let (above, below) = (row(id.wrapping_sub(across)), row(id.wrapping_add(across)));
        let [left, _, right] = self.directory.get_three(id);
        [above[1], right, below[1], left, above[2], below[2], below[0], above[0]]
    }

    #[cfg_attr(not(gridhop_slim), inline(always))]
    pub(crate) fn find(&self, pos: Pos) -> Address {
        let (id, place) = self.layout.locate(pos);
        Address { slot: self.slot(id), place }
    }

    /// Whether the eight places round a cell's are in its own tile.
    #[inline(always)]
    pub(crate) fn is_inner(&self, at: Address) -> bool {
        RIM >> at.place & 1 == 0 && !self.layout.is_thin
    }

    /// The neighbour of a cell that is `at` an address. It may lie beyond an edge of the map, where
    /// nothing has a label.
    #[inline(always)]
    pub(crate) fn beside(
        &self,
        (pos, at): (Pos, Address),
        heading: Heading,
        wrap: Wrap,
    ) -> Option<(Pos, Address)> {
        if self.is_inner(at) && wrap == Wrap::None && !heading.is_knights() {
            return Some((heading.moved(pos, 1), at.moved(heading)));
        }
        let other = heading.neighbour(pos, self.layout.size, wrap)?;
        Some((other, self.find(other)))
    }

    #[inline(always)]
    pub(crate) fn pos(&self, at: Address) -> Pos {
        self.layout.pos(self.tile(at.slot).origin, at.place)
    }

    #[inline(always)]
    pub(crate) fn at(&self, at: Address) -> L {
        self.tile(at.slot).at(at.place)
    }

    #[inline(always)]
    pub(crate) fn tile(&self, slot: u32) -> &Tile<L> {
        &self.chunks[slot as usize >> self.chunk_bits][slot as usize & (self.chunk() - 1)]
    }

    #[inline(always)]
    pub(crate) fn tile_mut(&mut self, slot: u32) -> &mut Tile<L> {
        let place = slot as usize & (self.chunk() - 1);
        &mut self.chunks[slot as usize >> self.chunk_bits][place]
    }

    #[inline(always)]
    pub(crate) fn get(&self, pos: Pos) -> L {
        self.at(self.find(pos))
    }

    /// Makes the tile of a cell, which has none yet.
    #[inline]
    pub(crate) fn add(&mut self, pos: Pos) -> Result<u32> {
        let (slot, id, origin) = (self.push()?, self.layout.locate(pos).0, self.layout.origin(pos));
        self.directory.set(id, slot)?;
        let tile = self.tile_mut(slot);
        (tile.origin, tile.id) = (origin, id);
        Ok(slot)
    }

    #[inline]
    fn push(&mut self) -> Result<u32> {
        let (slot, chunk) = (self.slots, self.slots as usize >> self.chunk_bits);
        if chunk == self.chunks.len() {
            if slot >= MOST_SLOTS {
                return Err(Error::OutOfMemory);
            }
            let spare = (self.chunk_bits == CHUNK_BITS).then(|| Self::spares()?.take()).flatten();
            let chunk = spare.map_or_else(|| large_vec(self.chunk()), Ok)?;
            try_push(&mut self.chunks, chunk)?;
        }
        let tiles = &mut self.chunks[chunk];
        tiles.push(Tile::BLANK);
        tiles.spare_capacity_mut().get(1).into_iter().for_each(prefetch_all);
        self.slots += 1;
        Ok(slot)
    }

    #[inline]
    pub(crate) fn mark_dirty(&mut self, slot: u32) -> Result<()> {
        if slot != BLANK && !std::mem::replace(&mut self.tile_mut(slot).dirty, true) {
            try_push(&mut self.dirty, slot)?;
            if self.keeps_earlier() {
                self.note_earlier(slot)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn note_earlier(&mut self, slot: u32) -> Result<()> {
        let rows = self.tile(slot).rows;
        self.earlier.note(slot, &rows)
    }

    /// From now on the labels that are [shown](Self::shown) stay as they are. No tile may be dirty,
    /// and each must be marked before it changes.
    pub(crate) fn keep_earlier(&mut self) -> Result<()> {
        self.earlier.keep(self.slots as usize)
    }

    #[inline]
    pub(crate) fn keeps_earlier(&self) -> bool {
        self.earlier.are_kept()
    }

    pub(crate) fn drop_earlier(&mut self) {
        self.earlier.clear();
    }

    /// The labels of a tile as users see them.
    #[inline(always)]
    pub(crate) fn shown(&self, slot: u32) -> &[[L; 8]; 8] {
        self.earlier.get(slot).unwrap_or(&self.tile(slot).rows)
    }

    /// The number and the slot of the first tile from this number on.
    #[inline]
    pub(crate) fn first_tile_from(&self, id: u32) -> Option<(u32, u32)> {
        self.directory.first_from(id)
    }

    /// Marks a reached cell as passed by the reading of a route, and says whether that is new.
    #[inline]
    pub(crate) fn mark_traced(&mut self, at: Address) -> bool {
        let traced = &mut self.tile_mut(at.slot).traced;
        std::mem::replace(traced, *traced | 1 << at.place) >> at.place & 1 == 0
    }

    pub(crate) fn clear_traced(&mut self) {
        self.slots().for_each(|slot| self.tile_mut(slot).traced = 0);
    }

    /// Makes one tile no longer dirty, and says whether there was one.
    pub(crate) fn clean_one(&mut self) -> bool {
        self.dirty.pop().map(|slot| self.tile_mut(slot).dirty = false).is_some()
    }

    /// The greatest label of a reached cell.
    pub(crate) fn highest(&self) -> L {
        let higher =
            |most: L, &label: &L| if label > most && label < L::NEVER { label } else { most };
        let in_tile = |slot| self.tile(slot).rows.as_flattened().iter().fold(L::ZERO, higher);
        self.slots().fold(L::ZERO, |most, slot| higher(most, &in_tile(slot)))
    }

    /// Whether labels could come near overflow at all, if no move costs more than this.
    pub(crate) fn might_overflow(&self, dearest_move: f64) -> bool {
        L::MOST_MOVE.widen() + dearest_move * self.area() as f64 >= L::SAFE.widen()
    }

    /// Whether a label of one of these tiles is so high that a route may have been lost beyond it.
    pub(crate) fn near_overflow(&self, mut slots: impl Iterator<Item = u32>) -> bool {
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

    /// The chunks of tiles that dropped fields have left.
    fn spares() -> Option<&'static Spares<Tile<L>>> {
        static WHOLE: Spares<Tile<u32>> = Spares::new();
        static REAL: Spares<Tile<f64>> = Spares::new();
        [&WHOLE as &dyn Any, &REAL].into_iter().find_map(<dyn Any>::downcast_ref)
    }

    /// Leaves the memory to later searches.
    pub(crate) fn recycle(&mut self) {
        if let Some(spares) = Self::spares() {
            spares.keep(&mut self.chunks, 1 << CHUNK_BITS);
        }
        self.slots = 0;
    }

    pub(crate) fn memory(&self) -> usize {
        self.chunks.len() * self.chunk() * size_of::<Tile<L>>()
            + self.directory.memory()
            + self.hubs.memory()
            + bytes_of(&self.dirty)
            + self.earlier.memory()
    }
}
