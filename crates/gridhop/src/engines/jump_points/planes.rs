//! A map's blocks, each derived when a search first reaches it.

use std::sync::{Arc, OnceLock};

use super::Room;
use super::block::{Block, SPAN};
use crate::memory::{bytes_of, check_room};
use crate::sparse::SparseMap;
use crate::steps::{PlainGround, View};
use crate::tiling::TILE;
use crate::{Pos, Result, Size};

type Slot = OnceLock<Arc<Block>>;

/// Slots come in shelves, which a job shares with its grid until an edit falls on one.
const SHELF: usize = 64;
type Shelf = Arc<[Slot; SHELF]>;

/// The blocks of a whole map that searches have needed so far, and the cost of its plain ground.
#[derive(Debug, Clone, Default)]
pub(crate) struct SharedBlocks(OnceLock<(Arc<Vec<Shelf>>, f64)>);

impl SharedBlocks {
    /// Makes room for the blocks of a map, so that copies from now on share those that any derives.
    pub(crate) fn prepare(&self, size: Size, plain: PlainGround) -> Result<()> {
        self.shelves(size, plain).map(drop)
    }

    fn shelves(&self, size: Size, plain: PlainGround) -> Result<&[Shelf]> {
        let count = || Numbering::blocks(size).unwrap_or(0).div_ceil(SHELF);
        if self.0.get().is_none() {
            check_room(2 * count() * size_of::<[Slot; SHELF]>())?;
        }
        let shelves = || (0..count()).map(|_| Arc::new([const { Slot::new() }; SHELF])).collect();
        Ok(&self.0.get_or_init(|| (Arc::new(shelves()), plain.cost)).0)
    }

    /// Drops the blocks that hold some cells of an edited map. They are derived again when needed.
    pub(crate) fn forget(&mut self, view: &View<'_>, cells: impl IntoIterator<Item = Pos>) {
        let Some((shelves, cost)) = self.0.get_mut() else { return };
        if view.plain_ground().is_none_or(|plain| plain.cost != *cost) {
            self.0.take();
            return;
        }
        let (shelves, mut last) = (Arc::make_mut(shelves), None);
        for pos in cells {
            for block in Numbering::blocks_over(view.size(), pos, 1).map(|block| block as usize) {
                if last.replace(block) != Some(block) {
                    Arc::make_mut(&mut shelves[block / SHELF])[block % SHELF].take();
                }
            }
        }
    }

    pub(crate) fn memory(&self) -> usize {
        let Some((shelves, _)) = self.0.get() else { return 0 };
        let slots = shelves.iter().flat_map(|shelf| shelf.iter());
        bytes_of(shelves)
            + slots
                .map(|slot| size_of_val(slot) + slot.get().map_or(0, |it| it.memory()))
                .sum::<usize>()
    }
}

/// The blocks that one question sees otherwise than the map has them, as its options alter cells there.
#[derive(Debug, Default)]
pub(crate) struct PrivateBlocks(OnceLock<SparseMap<Slot>>);

/// A cell as one number: its row above its column. The rows of all floors count on, and each floor
/// starts a new row of blocks.
pub(super) type PointId = u32;

/// How blocks and ids are numbered.
#[derive(Debug, Clone, Copy)]
pub(super) struct Numbering {
    across: u32,
    down: u32,
    column_bits: u32,
}

impl Numbering {
    pub(super) const CELLS_IN_BLOCK: u64 = (SPAN * SPAN) as u64;

    pub(super) fn of(size: Size) -> Self {
        let [across, down] = [size.width, size.height].map(|cells| cells.div_ceil(SPAN));
        Self { across, down, column_bits: size.width.next_power_of_two().ilog2() }
    }

    /// The number of blocks, if all ids are under 2^31.
    pub(super) fn blocks(size: Size) -> Option<usize> {
        let Self { across, down, column_bits } = Self::of(size);
        let down = u64::from(down) * u64::from(size.floors);
        (down * u64::from(SPAN) <= 1 << (31 - column_bits)).then(|| (down as u32 * across) as usize)
    }

    /// The blocks whose cells or rim overlap a square of at most 60 cells a side. Some may repeat.
    fn blocks_over(size: Size, corner: Pos, side: u32) -> [u32; 4] {
        let numbering = Self::of(size);
        let ends = |first: u32, end: u32| [first.saturating_sub(1), (first + side).min(end - 1)];
        let ([left, right], [top, bottom]) =
            (ends(corner.x, size.width), ends(corner.y, size.height));
        [(left, top), (right, top), (left, bottom), (right, bottom)]
            .map(|(x, y)| numbering.block_of_id(numbering.id(Pos { x, y, ..corner })))
    }

    #[inline]
    pub(super) fn block_of_id(self, id: PointId) -> u32 {
        let (column, row) = self.column_and_row(id);
        self.block_at(column, row)
    }

    #[inline]
    pub(super) fn floor_of_row(self, row: u32) -> u32 {
        if row < self.down * SPAN { 0 } else { row / (self.down * SPAN) }
    }

    fn origin(self, block: u32) -> Pos {
        let row = block / self.across;
        Pos::new(block % self.across * SPAN, row % self.down * SPAN, row / self.down)
    }

    #[inline(always)]
    pub(super) fn id(self, pos: Pos) -> PointId {
        (pos.floor * self.down * SPAN + pos.y) << self.column_bits | pos.x
    }

    #[inline(always)]
    pub(super) fn column_and_row(self, id: PointId) -> (u32, u32) {
        let row = id >> self.column_bits;
        (id - (row << self.column_bits), row)
    }

    #[inline]
    pub(super) fn pos(self, id: PointId) -> Pos {
        let ((x, row), rows) = (self.column_and_row(id), self.down * SPAN);
        if row < rows { Pos::new(x, row, 0) } else { Pos::new(x, row % rows, row / rows) }
    }

    /// The number of the block that holds a cell.
    #[inline(always)]
    pub(super) fn block_at(self, column: u32, row: u32) -> u32 {
        row / SPAN * self.across + column / SPAN
    }

    /// What a step adds to a `PointId`, and what crossing a rim adds to the number of a block.
    #[inline(always)]
    pub(super) fn strides(self, (dx, dy): (i32, i32)) -> (u32, u32) {
        let stride = |pitch: u32| (dy as u32).wrapping_mul(pitch).wrapping_add_signed(dx);
        (stride(1 << self.column_bits), stride(self.across))
    }
}

/// A map's blocks, as one question sees them.
#[derive(Clone, Copy)]
pub(crate) struct Planes<'a> {
    pub(super) view: &'a View<'a>,
    plain: PlainGround,
    shared: &'a [Shelf],
    private: Option<&'a SparseMap<Slot>>,
    pub(super) numbering: Numbering,
}

impl<'a> Planes<'a> {
    /// The bytes of all blocks of a map of this size, unless its cells cannot be numbered.
    pub(crate) fn most_bytes(size: Size) -> Option<usize> {
        Some(Numbering::blocks(size)? * size_of::<Block>())
    }

    /// Most of the map's ground must be `plain`.
    pub(crate) fn of(
        view: &'a View<'a>,
        plain: PlainGround,
        shared: &'a SharedBlocks,
        PrivateBlocks(private): &'a PrivateBlocks,
    ) -> Result<Self> {
        let size = view.size();
        let shared = shared.shelves(size, plain)?;
        if private.get().is_none() && view.is_restricted() {
            let mut slots = SparseMap::default();
            for block in
                view.altered_tiles().flat_map(|tile| Numbering::blocks_over(size, tile, TILE))
            {
                slots.get_or_insert(block, Slot::new)?;
            }
            private.get_or_init(|| slots);
        }
        let private = private.get().filter(|slots| !slots.is_empty());
        Ok(Self { view, plain, shared, private, numbering: Numbering::of(size) })
    }

    /// Whether small obstacles are strewn round a cell.
    pub(crate) fn is_cluttered(&self, pos: Pos) -> Result<bool> {
        Ok(self.block_round(self.numbering.id(pos))?.0.is_cluttered)
    }

    /// The block of a cell, with the cell's column and row there.
    #[inline(always)]
    pub(super) fn block_round(&self, id: PointId) -> Room<(&'a Block, u32, u32)> {
        let (column, row) = self.numbering.column_and_row(id);
        Ok((self.block(self.numbering.block_at(column, row))?, column % SPAN + 1, row % SPAN + 1))
    }

    #[inline(always)]
    pub(super) fn block(&self, id: u32) -> Room<&'a Block> {
        match self.private.and_then(|slots| slots.get(id)) {
            Some(slot) => slot.get().map_or_else(|| self.derive(id, slot, true), |it| Ok(it)),
            None => self.shared_block(id),
        }
    }

    #[inline(always)]
    pub(super) fn shared_block(&self, id: u32) -> Room<&'a Block> {
        let slot = &self.shared[id as usize / SHELF][id as usize % SHELF];
        slot.get().map_or_else(|| self.derive(id, slot, false), |block| Ok(block))
    }

    #[cold]
    fn derive(&self, id: u32, slot: &'a Slot, is_private: bool) -> Room<&'a Block> {
        let view = if is_private { *self.view } else { self.view.unrestricted() };
        let block = Block::derive(&view, self.plain, self.numbering.origin(id))?;
        // A lack of memory for the `Arc` would abort.
        std::hint::black_box(&mut Vec::<Block>::new()).try_reserve_exact(2)?;
        Ok(slot.get_or_init(|| block.into()))
    }
}
