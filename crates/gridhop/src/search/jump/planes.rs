//! Walls and pads as bit planes, derived block by block as searches reach them.
//!
//! A block is 62×62 cells inside a rim of its neighbours' cells, so that each of its lines is one
//! `u64` and a cell's neighbours are always in the same block. It is kept once for each of the four
//! straight ways, mirrored so that travel is always towards higher bits.

use std::sync::OnceLock;

use crate::grid::cells::{Storage, WALL_CODE};
use crate::grid::tiling::{TILE, places};
use crate::grid::view::View;
use crate::sparse::bytes_of;
use crate::{Pos, Result, Size};

/// The cells along a side of a block, without its rim.
pub(super) const SPAN: u32 = 62;

/// For north, east, south and west, a word for each line. Lines count from the top or the left.
pub(super) type Plane = [[u64; 64]; 4];

static NO_PADS: Plane = [[0; 64]; 4];

/// The number that turns a place in a line into its bit for this way, and back, by exclusive or.
#[inline(always)]
pub(super) fn mirror(way: usize) -> u32 {
    if way == 1 || way == 2 { 0 } else { 63 }
}

/// The cells of a line that come just after a wall. A walker beside one may have to turn there.
#[inline(always)]
pub(super) fn after_walls(walls: u64) -> u64 {
    walls << 1 & !walls
}

#[derive(Debug)]
pub(super) struct Block {
    pub(super) walls: Plane,
    pads: Option<Box<[Plane; 1]>>,
    /// For each way, the lines on which a walker who enters the block meets a jump point.
    pub(super) stopping: [u64; 4],
    /// For each way, the lines on which that walker meets neither a jump point nor a wall.
    pub(super) passing: [u64; 4],
}

impl Block {
    /// The block whose top left cell, rim apart, is `origin`.
    fn derive(view: &View<'_>, origin: Pos) -> Result<Self> {
        let pads = pad_rows(view, origin);
        let pads = pads.iter().any(|&row| row != 0).then(|| try_box(plane(&pads))).transpose()?;
        let walls = plane(&wall_rows(view, origin));
        let mut block = Self { walls, pads, stopping: [0; 4], passing: [0; 4] };
        for way in 0..4 {
            for line in 1..=SPAN as usize {
                let (stops, walls) = block.ahead(way, line, 0);
                block.stopping[way] |= u64::from(stops != 0) << line;
                block.passing[way] |= u64::from(stops | walls == 0) << line;
            }
        }
        Ok(block)
    }

    #[inline(always)]
    pub(super) fn pads(&self) -> &Plane {
        self.pads.as_deref().map_or(&NO_PADS, |[pads]| pads)
    }

    /// What lies beyond a bit of a line: the jump points before the first wall, and the walls.
    #[inline(always)]
    pub(super) fn ahead(&self, way: usize, line: usize, bit: u32) -> (u64, u64) {
        let words = &self.walls[way];
        let beside = after_walls(words[(line - 1) % 64]) | after_walls(words[(line + 1) % 64]);
        sight(words[line % 64], beside | self.pads()[way][line % 64], !1 << bit)
    }
}

/// Among the bits `ahead`: the stops that come before the first wall, and the walls.
#[inline(always)]
pub(super) fn sight(walls: u64, stops: u64, ahead: u64) -> (u64, u64) {
    let walls = walls & ahead;
    (stops & ahead & !walls & walls.wrapping_sub(1), walls)
}

fn try_box<T>(value: T) -> Result<Box<[T; 1]>> {
    let mut one = Vec::new();
    one.try_reserve_exact(1)?;
    one.push(value);
    Ok(one.try_into().unwrap_or_else(|_| unreachable!("there is one value")))
}

/// The walls of a block and its rim, row by row. Whatever is outside the grid is a wall.
fn wall_rows(view: &View<'_>, origin: Pos) -> [u64; 64] {
    let (size, mut rows) = (view.grid.size, [u64::MAX; 64]);
    let Storage::Coded { codes, .. } = &view.grid.cells.storage else {
        unreachable!("the engine applies to coded cells only")
    };
    let (left, skipped) = (origin.x.saturating_sub(1), usize::from(origin.x == 0));
    let count = ((origin.x + SPAN + 1).min(size.width) - left) as usize;
    for y in origin.y.saturating_sub(1)..(origin.y + SPAN + 1).min(size.height) {
        let cells = &codes[size.index_of(Pos::new(left, y, origin.floor))..][..count];
        rows[(y + 1 - origin.y) as usize] = if let Ok(whole) = cells.try_into() {
            wall_bits(whole)
        } else {
            let mut padded = [WALL_CODE; 64];
            padded[skipped..][..count].copy_from_slice(cells);
            wall_bits(&padded)
        };
    }
    rows
}

fn wall_bits(codes: &[u8; 64]) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    const _: () = assert!(WALL_CODE == 255);
    codes.as_chunks::<8>().0.iter().rev().fold(0, |bits, &eight| {
        let eight = u64::from_le_bytes(eight);
        // Only in a byte of all ones does adding 1 carry into a top bit that is also set.
        let tops = ((eight & (127 * ONES)) + ONES) & eight & (128 * ONES);
        bits << 8 | tops.wrapping_mul(0x0002_0408_1020_4081) >> 56
    })
}

/// The pads of a block, row by row. Those of its rim are left to the blocks that own them.
fn pad_rows(view: &View<'_>, origin: Pos) -> [u64; 64] {
    let (grid, mut rows) = (view.grid, [0; 64]);
    if grid.portals.pad_count() == 0 {
        return rows;
    }
    let tiles = |from: u32, end: u32| from / TILE..(from + SPAN).min(end).div_ceil(TILE);
    for down in tiles(origin.y, grid.size.height) {
        for across in tiles(origin.x, grid.size.width) {
            let tile = Pos::new(across * TILE, down * TILE, origin.floor);
            let pads = view.pads_in(grid.tiling.id(tile)).map_or(0, |pads| pads.all);
            for pad in places(pads).map(|place| tile.at_place(place)) {
                let (x, y) = (pad.x.wrapping_sub(origin.x), pad.y.wrapping_sub(origin.y));
                if x < SPAN && y < SPAN {
                    rows[y as usize + 1] |= 2 << x;
                }
            }
        }
    }
    rows
}

fn plane(rows: &[u64; 64]) -> Plane {
    let (mut north, mut west) = (*rows, *rows);
    // Mirroring a word is slow, and turning the order of the words round before is not.
    north.reverse();
    let south = transposed(*rows);
    west.copy_from_slice(&south);
    west.reverse();
    [transposed(north), *rows, south, transposed(west)]
}

/// Swaps ever smaller squares across the main diagonal.
fn transposed(mut words: [u64; 64]) -> [u64; 64] {
    fn swap<const SIDE: usize>(words: &mut [u64; 64]) {
        let low_halves = u64::MAX / ((1 << SIDE) + 1);
        for pair in words.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = pair.split_at_mut(SIDE);
            for (a, b) in upper.iter_mut().zip(lower) {
                let difference = (*a >> SIDE ^ *b) & low_halves;
                *a ^= difference << SIDE;
                *b ^= difference;
            }
        }
    }
    swap::<32>(&mut words);
    swap::<16>(&mut words);
    swap::<8>(&mut words);
    swap::<4>(&mut words);
    swap::<2>(&mut words);
    swap::<1>(&mut words);
    words
}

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
        for pos in cells {
            let beside = |at: u32, end: u32| [at.saturating_sub(1), (at + 1).min(end - 1)];
            for y in beside(pos.y, size.height) {
                for x in beside(pos.x, size.width) {
                    slots[Layout::of(size).id(Pos { x, y, ..pos })].take();
                }
            }
        }
    }

    pub(crate) fn memory(&self) -> usize {
        let Some(slots) = self.0.get() else { return 0 };
        let blocks = slots.iter().filter_map(OnceLock::get).map(|block| {
            size_of::<Block>() + block[0].pads.as_ref().map_or(0, |_| size_of::<Plane>())
        });
        bytes_of(slots) + blocks.sum::<usize>()
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Layout {
    across: usize,
    down: usize,
}

impl Layout {
    pub(super) fn of(size: Size) -> Self {
        let [across, down] = [size.width, size.height].map(|cells| cells.div_ceil(SPAN) as usize);
        Self { across, down }
    }

    pub(super) fn blocks(size: Size) -> usize {
        let Self { across, down } = Self::of(size);
        across * down * size.floors as usize
    }

    /// The number of the block that holds a cell.
    #[inline(always)]
    pub(super) fn id(self, pos: Pos) -> usize {
        (pos.floor as usize * self.down + (pos.y / SPAN) as usize) * self.across
            + (pos.x / SPAN) as usize
    }

    fn origin(self, id: usize) -> Pos {
        let row = id / self.across;
        let [x, y, floor] = [id % self.across, row % self.down, row / self.down].map(|n| n as u32);
        Pos::new(x * SPAN, y * SPAN, floor)
    }
}

/// A grid's blocks, as one search reads them.
#[derive(Clone, Copy)]
pub(super) struct Planes<'a> {
    view: &'a View<'a>,
    slots: &'a [Slot],
    pub(super) layout: Layout,
    /// What each way adds to a block's number.
    strides: [isize; 4],
}

impl<'a> Planes<'a> {
    pub(super) fn of(view: &'a View<'a>) -> Result<Self> {
        let (size, table) = (view.grid.size, &view.grid.planes.0);
        let slots = if let Some(slots) = table.get() {
            slots
        } else {
            let mut slots = Vec::new();
            slots.try_reserve_exact(Layout::blocks(size))?;
            slots.resize_with(Layout::blocks(size), OnceLock::new);
            table.get_or_init(|| slots)
        };
        let layout = Layout::of(size);
        let across = layout.across as isize;
        Ok(Self { view, slots, layout, strides: [-across, 1, across, -1] })
    }

    #[inline(always)]
    pub(super) fn block(&self, id: usize) -> Result<&'a Block> {
        self.slots[id].get().map_or_else(|| self.derive(id), |block| Ok(&block[0]))
    }

    /// The number of the next block. There is one if any line of this one passes that way.
    #[inline(always)]
    pub(super) fn next(&self, id: usize, way: usize) -> usize {
        id.wrapping_add_signed(self.strides[way % 4])
    }

    #[cold]
    fn derive(&self, id: usize) -> Result<&'a Block> {
        let block = try_box(Block::derive(self.view, self.layout.origin(id))?)?;
        Ok(&self.slots[id].get_or_init(|| block)[0])
    }
}
