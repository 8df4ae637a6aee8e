//! A grid's blocks, each derived when a search first reaches it.

use std::sync::OnceLock;

use super::Room;
use super::block::{Block, SPAN, try_box};
use crate::grid::view::View;
use crate::sparse::bytes_of;
use crate::{Pos, Size};

type Slot = OnceLock<Box<[Block; 1]>>;

/// The blocks that searches have needed so far. A grid holds these.
#[derive(Debug, Default)]
pub(crate) struct LazyPlanes(OnceLock<Vec<Slot>>);

/// A copy of a grid derives its own, which costs little more than copying them would.
impl Clone for LazyPlanes {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl LazyPlanes {
    /// Drops the blocks, at most four, that hold this cell. They are derived again when needed.
    pub(crate) fn forget(&mut self, size: Size, cells: impl IntoIterator<Item = Pos>) {
        let Some(slots) = self.0.get_mut() else { return };
        let layout = Layout::of(size);
        for pos in cells {
            let beside = |at: u32, end: u32| [at.saturating_sub(1), (at + 1).min(end - 1)];
            for y in beside(pos.y, size.height) {
                for x in beside(pos.x, size.width) {
                    slots[layout.block_of(Pos { x, y, ..pos }) as usize].take();
                }
            }
        }
    }

    pub(crate) fn memory(&self) -> usize {
        let Some(slots) = self.0.get() else { return 0 };
        let blocks = slots.iter().filter_map(OnceLock::get).map(|block| block[0].memory());
        bytes_of(slots) + blocks.sum::<usize>()
    }
}

/// A cell as one number: its row above its column. The rows of all floors count on, and each floor
/// starts a new row of blocks.
pub(super) type Spot = u32;

/// How blocks and spots are numbered.
#[derive(Debug, Clone, Copy)]
pub(super) struct Layout {
    across: u32,
    down: u32,
    column_bits: u32,
}

impl Layout {
    pub(super) fn of(size: Size) -> Self {
        let [across, down] = [size.width, size.height].map(|cells| cells.div_ceil(SPAN));
        Self { across, down, column_bits: size.width.next_power_of_two().ilog2() }
    }

    /// The number of blocks, if all spots are under 2^31.
    pub(super) fn blocks(size: Size) -> Option<usize> {
        let Self { across, down, column_bits } = Self::of(size);
        let down = u64::from(down) * u64::from(size.floors);
        (down * u64::from(SPAN) <= 1 << (31 - column_bits)).then(|| (down as u32 * across) as usize)
    }

    pub(super) fn block_of(self, pos: Pos) -> u32 {
        (pos.floor * self.down + pos.y / SPAN) * self.across + pos.x / SPAN
    }

    fn origin(self, block: u32) -> Pos {
        let row = block / self.across;
        Pos::new(block % self.across * SPAN, row % self.down * SPAN, row / self.down)
    }

    #[inline(always)]
    pub(super) fn spot(self, pos: Pos) -> Spot {
        (pos.floor * self.down * SPAN + pos.y) << self.column_bits | pos.x
    }

    #[inline(always)]
    pub(super) fn column_and_row(self, spot: Spot) -> (u32, u32) {
        let row = spot >> self.column_bits;
        (spot - (row << self.column_bits), row)
    }

    #[inline]
    pub(super) fn pos(self, spot: Spot) -> Pos {
        let ((x, row), rows) = (self.column_and_row(spot), self.down * SPAN);
        if row < rows { Pos::new(x, row, 0) } else { Pos::new(x, row % rows, row / rows) }
    }

    /// The number of the block that holds a cell.
    #[inline(always)]
    pub(super) fn block_at(self, column: u32, row: u32) -> u32 {
        row / SPAN * self.across + column / SPAN
    }

    /// What a step adds to a spot, and what crossing a rim adds to the number of a block.
    #[inline(always)]
    pub(super) fn strides(self, (dx, dy): (i32, i32)) -> (u32, u32) {
        let stride = |pitch: u32| (dy as u32).wrapping_mul(pitch).wrapping_add_signed(dx);
        (stride(1 << self.column_bits), stride(self.across))
    }
}

/// A grid's blocks, as one search reads them.
#[derive(Clone, Copy)]
pub(super) struct Planes<'a> {
    view: &'a View<'a>,
    slots: &'a [Slot],
    pub(super) layout: Layout,
}

impl<'a> Planes<'a> {
    pub(super) fn of(view: &'a View<'a>) -> Room<Self> {
        let (size, table) = (view.grid.size, &view.grid.planes.0);
        let slots = if let Some(slots) = table.get() {
            slots
        } else {
            let (mut slots, count) = (Vec::new(), Layout::blocks(size).unwrap_or(0));
            slots.try_reserve_exact(count)?;
            slots.resize_with(count, OnceLock::new);
            table.get_or_init(|| slots)
        };
        Ok(Self { view, slots, layout: Layout::of(size) })
    }

    #[inline(always)]
    pub(super) fn block(&self, id: u32) -> Room<&'a Block> {
        match self.slots[id as usize].get() {
            Some(block) => Ok(&block[0]),
            None => self.derive(id),
        }
    }

    #[cold]
    fn derive(&self, id: u32) -> Room<&'a Block> {
        let block = try_box(Block::derive(self.view, self.layout.origin(id))?)?;
        Ok(&self.slots[id as usize].get_or_init(|| block)[0])
    }
}
