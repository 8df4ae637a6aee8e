//! A square of 128×128 cells as bit planes, and the kernel that moves a wave one tick through it.
//!
//! A region is 8×8 blocks, so that a set of its blocks is a `u64`. A block is 16×16 cells, so that
//! a set of its cells is one 256-bit vector.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64, u16x16};

use crate::grid::cells::WALL_CODE;
use crate::grid::tiling::{TILE, places};
use crate::grid::view::View;
use crate::{Pos, Size};

/// The cells along a side of a region.
pub(super) const SPAN: u32 = 128;
/// The cells along a side of a block.
const BLOCK: usize = 16;
/// The blocks along a side of a region with a rim of its neighbours' blocks.
const RIMMED: usize = 10;

/// The blocks along each side of a region, in the order of `Side`.
pub(super) const BORDERS: [u64; 4] =
    [0xFF, 0x8080_8080_8080_8080, 0xFF << 56, 0x0101_0101_0101_0101];

/// A set of a block's cells: a word for each row, with the west end in the lowest bit.
#[derive(Debug, Clone, Copy)]
#[repr(align(32))]
pub(super) struct Plane([u16; BLOCK]);

impl Plane {
    const EMPTY: Self = Self([0; BLOCK]);

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u16x16<S> {
        u16x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    fn has(&self, spot: Spot) -> bool {
        self.0[spot.row()] & spot.bit() != 0
    }

    #[inline(always)]
    fn add(&mut self, spot: Spot) {
        self.0[spot.row()] |= spot.bit();
    }

    #[inline(always)]
    fn remove(&mut self, spot: Spot) {
        self.0[spot.row()] &= !spot.bit();
    }
}

/// A cell of a region.
#[derive(Debug, Clone, Copy)]
pub(super) struct Spot {
    x: usize,
    y: usize,
}

impl Spot {
    #[inline(always)]
    pub(super) fn of(pos: Pos) -> Self {
        Self { x: (pos.x % SPAN) as usize, y: (pos.y % SPAN) as usize }
    }

    #[inline(always)]
    fn block(self) -> usize {
        (self.y / BLOCK * 8 + self.x / BLOCK) % 64
    }

    #[inline(always)]
    fn row(self) -> usize {
        self.y % BLOCK
    }

    #[inline(always)]
    fn bit(self) -> u16 {
        1 << (self.x % BLOCK)
    }
}

/// The blocks in which a wave is under way.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Activity {
    pub(super) anywhere: u64,
    /// Those whose front lies along each of their sides, in the order of `Side`.
    pub(super) at_side: [u64; 4],
}

impl Activity {
    /// The blocks of the same region that the next tick can change.
    #[inline(always)]
    pub(super) fn reach(self) -> u64 {
        let [north, east, south, west] = self.at_side;
        let across = (east & !BORDERS[1]) << 1 | (west & !BORDERS[3]) >> 1;
        self.anywhere | north >> 8 | south << 8 | across
    }

    #[inline(always)]
    pub(super) fn leaves_region(self) -> bool {
        (0..4).fold(0, |all, side| all | self.at_side[side] & BORDERS[side]) != 0
    }
}

/// `SLOW` is the number of costs above 1. Arrays of two have an entry for each wave.
#[derive(Debug, Clone, Copy)]
struct Block<const SLOW: usize> {
    pads: Plane,
    /// Plane `k` has the cells that cost `k + 2`.
    dear: [Plane; SLOW],
    /// The ground that the wave has not touched.
    fresh: [Plane; 2],
    /// Plane `k` has the touched cells that join the front in `k + 1` ticks.
    due: [[Plane; SLOW]; 2],
}

/// Cells that the kernel has just touched and that need a closer look.
#[derive(Debug, Clone)]
pub(super) struct Alarms {
    blocks: u64,
    cells: [Plane; 64],
}

impl Default for Alarms {
    fn default() -> Self {
        Self { blocks: 0, cells: [Plane::EMPTY; 64] }
    }
}

impl Alarms {
    #[inline(always)]
    pub(super) fn any(&self) -> bool {
        self.blocks != 0
    }

    pub(super) fn clear(&mut self) {
        self.blocks = 0;
    }

    /// Takes out one cell, and gives its position in the region with this top left cell.
    #[inline(always)]
    pub(super) fn pop<S: Simd>(&mut self, simd: S, origin: Pos) -> Option<Pos> {
        let block = places(self.blocks).next()?;
        let plane = &mut self.cells[block];
        let rows = plane.load(simd).simd_ne(0).to_bitmask();
        let row = rows.trailing_zeros() as usize % BLOCK;
        let column = plane.0[row].trailing_zeros();
        plane.0[row] &= plane.0[row] - 1;
        self.blocks ^= u64::from(rows.is_power_of_two() && plane.0[row] == 0) << block;
        let (x, y) = ((block % 8 * BLOCK) as u32 + column, (block / 8 * BLOCK + row) as u32);
        Some(Pos::new(origin.x + x, origin.y + y, origin.floor))
    }
}

#[derive(Debug, Clone)]
pub(super) struct Region<const SLOW: usize> {
    pub(super) origin: Pos,
    /// For each wave, the blocks to sweep at even and at odd ticks.
    pub(super) awake: [[u64; 2]; 2],
    blocks: [Block<SLOW>; 64],
    /// For each wave, its front at even and at odd ticks. A sleeping block keeps an old front,
    /// which does no harm, as all cells beside that have been touched.
    fronts: [[[Plane; RIMMED * RIMMED]; 2]; 2],
}

/// A block's place among the fronts.
#[inline(always)]
fn rimmed(block: usize) -> usize {
    block % 64 + block % 64 / 8 * 2 + RIMMED + 1
}

impl<const SLOW: usize> Region<SLOW> {
    const BLANK_BLOCK: Block<SLOW> = Block {
        pads: Plane::EMPTY,
        dear: [Plane::EMPTY; SLOW],
        fresh: [Plane::EMPTY; 2],
        due: [[Plane::EMPTY; SLOW]; 2],
    };

    pub(super) const BLANK: Self = Self {
        origin: Pos::new(0, 0, 0),
        awake: [[0; 2]; 2],
        blocks: [Self::BLANK_BLOCK; 64],
        fronts: [[[Plane::EMPTY; RIMMED * RIMMED]; 2]; 2],
    };

    /// Fills a blank region from a grid's cells, each of which is its cost or the wall's code.
    #[inline(always)]
    pub(super) fn cut<S: Simd>(&mut self, simd: S, view: View<'_>, codes: &[u8], origin: Pos) {
        self.origin = origin;
        let size = view.grid.size;
        let width = (size.width - origin.x).min(SPAN) as usize;
        let height = (size.height - origin.y).min(SPAN) as usize;
        for left in (0..width).step_by(64) {
            let inside = u64::MAX >> 64usize.saturating_sub(width - left);
            let mut first = size.index_of(origin) + left;
            for y in 0..height {
                let cells = load_64(simd, &codes[first..]);
                first += size.width as usize;
                let ground = !cells.simd_eq(WALL_CODE).to_bitmask() & inside;
                let mut dear = [0; SLOW];
                for (k, dear) in dear.iter_mut().enumerate() {
                    *dear = cells.simd_eq(k as u8 + 2).to_bitmask();
                }
                let blocks = &mut self.blocks[Spot { x: left, y }.block() & !3..][..4];
                for (part, block) in blocks.iter_mut().enumerate() {
                    block.fresh[0].0[y % BLOCK] = (ground >> (part * BLOCK)) as u16;
                    for (plane, cells) in block.dear.iter_mut().zip(dear) {
                        plane.0[y % BLOCK] = (cells >> (part * BLOCK)) as u16;
                    }
                }
            }
        }
        if view.avoids_cells() {
            for corner in tiles_of(origin, size) {
                let avoided = places(view.avoided_in(view.grid.tiling.id(corner)));
                for spot in avoided.map(|place| Spot::of(corner.at_place(place))) {
                    self.blocks[spot.block()].fresh[0].remove(spot);
                }
            }
        }
        for block in &mut self.blocks {
            block.fresh[1] = block.fresh[0];
        }
    }

    /// Marks as pads the cells of one row of bits that starts at `first` and stays in its block.
    #[inline(always)]
    pub(super) fn add_pads(&mut self, first: Spot, bits: u8) {
        self.blocks[first.block()].pads.0[first.row()] |= u16::from(bits) << (first.x % BLOCK);
    }

    #[inline(always)]
    pub(super) fn is_pad(&self, spot: Spot) -> bool {
        self.blocks[spot.block()].pads.has(spot)
    }

    /// In how many ticks a ground cell joins a wave's front: 0 if it has, `None` if it is untouched.
    #[inline(always)]
    pub(super) fn delay(&self, wave: usize, spot: Spot) -> Option<usize> {
        let block = &self.blocks[spot.block()];
        let due = block.due[wave].iter().zip(1..);
        let delay = due.map(|(plane, delay)| delay * usize::from(plane.has(spot))).sum();
        (!block.fresh[wave].has(spot)).then_some(delay)
    }

    /// Makes a ground cell join a wave's front `delay` ticks after `tick`.
    #[inline(always)]
    pub(super) fn touch(&mut self, wave: usize, tick: u64, spot: Spot, delay: usize) -> Activity {
        let (block, here) = (&mut self.blocks[spot.block()], 1 << spot.block());
        block.fresh[wave].remove(spot);
        for plane in &mut block.due[wave] {
            plane.remove(spot);
        }
        if delay > 0 {
            block.due[wave][delay - 1].add(spot);
            return Activity { anywhere: here, at_side: [0; 4] };
        }
        self.fronts[wave][tick as usize % 2][rimmed(spot.block())].add(spot);
        let (x, y, last) = (spot.x % BLOCK, spot.row(), BLOCK - 1);
        let at = |side: bool| here * u64::from(side);
        Activity { anywhere: here, at_side: [at(y == 0), at(x == last), at(y == last), at(x == 0)] }
    }

    /// Copies the fronts of some blocks along one side into the rim of the region beyond it.
    /// Returns the blocks of that region which face them.
    #[inline(always)]
    pub(super) fn hand_over(
        &self,
        beyond: &mut Self,
        (wave, tick): (usize, u64),
        side: usize,
        blocks: u64,
    ) -> u64 {
        const ROW: isize = RIMMED as isize;
        let (parity, shift) = (tick as usize % 2, [8 * ROW, -8, -8 * ROW, 8][side]);
        for place in places(blocks).map(rimmed) {
            beyond.fronts[wave][parity][place.wrapping_add_signed(shift)] =
                self.fronts[wave][parity][place];
        }
        blocks.rotate_left([56, 57, 8, 7][side])
    }

    /// Moves a wave on from `tick` to the next, and raises an alarm for each cell that it touches
    /// which is a pad or has been touched by the other wave.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(
        &mut self,
        simd: S,
        (wave, tick): (usize, u64),
        alarms: &mut Alarms,
    ) -> Activity {
        let (wave, parity) = (wave % 2, tick as usize % 2);
        let [even, odd] = &mut self.fronts[wave];
        let (fronts, next_fronts) = if parity == 0 { (&*even, odd) } else { (&*odd, even) };
        let mut activity = Activity::default();
        let mut awake = std::mem::take(&mut self.awake[wave][parity]);
        while awake != 0 {
            let (index, here) =
                (awake.trailing_zeros() as usize % 64, awake & awake.wrapping_neg());
            awake ^= here;
            let (block, place) = (&mut self.blocks[index], rimmed(index));
            let front = fronts[place].load(simd);
            let beside = fronts[place - RIMMED].load(simd).slide::<15>(front)
                | front.slide::<1>(fronts[place + RIMMED].load(simd))
                | (front << 1 | fronts[place - 1].load(simd) >> 15)
                | (front >> 1 | fronts[place + 1].load(simd) << 15);
            let fresh = block.fresh[wave].load(simd);
            let touched = beside & fresh;
            block.fresh[wave].0 = (fresh ^ touched).to_array();

            // Each plane of due cells moves up one place, and the first becomes the front.
            let none = u16x16::splat(simd, 0);
            let (mut cheap, mut moved_up, mut waiting) = (touched, none, none);
            for (due, dear) in block.due[wave].iter_mut().zip(&block.dear).rev() {
                let delayed = touched & dear.load(simd);
                let now_due = moved_up | delayed;
                moved_up = due.load(simd);
                due.0 = now_due.to_array();
                cheap ^= delayed;
                waiting |= now_due;
            }
            let front = cheap | moved_up;
            next_fronts[place].0 = front.to_array();

            let alarm = touched & (block.pads.load(simd) | !block.fresh[1 - wave].load(simd));
            if alarm.simd_eq(0).any_false() {
                alarms.cells[index].0 = alarm.to_array();
                alarms.blocks |= here;
            }

            // Waking a neighbour for cells that are only due is early, but saves a test.
            let empty_rows = top_bits((front | waiting).simd_eq(0).to_vector().bitcast());
            let flag = |set: bool| std::hint::select_unpredictable(set, here, 0);
            activity.anywhere |= flag(empty_rows != u32::MAX);
            activity.at_side[0] |= flag(empty_rows & 1 == 0);
            activity.at_side[1] |= flag(top_bits(front.bitcast()) & 0xAAAA_AAAA != 0);
            activity.at_side[2] |= flag(empty_rows >> 31 == 0);
            activity.at_side[3] |= flag(top_bits((front << 15).bitcast()) != 0);
        }
        activity
    }
}

/// The top left cell of each of the grid's tiles in the region with this top left cell.
pub(super) fn tiles_of(origin: Pos, size: Size) -> impl Iterator<Item = Pos> {
    let along = |first: u32, end: u32| (first..end.min(first + SPAN)).step_by(TILE as usize);
    along(origin.y, size.height)
        .flat_map(move |y| along(origin.x, size.width).map(move |x| Pos { x, y, ..origin }))
}

/// The highest bit of each byte.
#[inline(always)]
fn top_bits<S: Simd>(bytes: u8x32<S>) -> u32 {
    bytes.cast_signed().simd_lt(0).to_bitmask() as u32
}

/// The first 64 codes, with walls in place of any that are missing.
#[inline(always)]
pub(super) fn load_64<S: Simd>(simd: S, codes: &[u8]) -> u8x64<S> {
    if let Some(whole) = codes.first_chunk() {
        return u8x64::load_array_ref(simd, whole);
    }
    let mut padded = [WALL_CODE; 64];
    padded[..codes.len()].copy_from_slice(codes);
    u8x64::load_array(simd, padded)
}
