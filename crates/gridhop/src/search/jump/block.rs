//! Walls and pads as bit planes, a block at a time.
//!
//! A block is 62×62 cells inside a rim of its neighbours' cells, so that each of its lines is one
//! `u64` and a cell's neighbours are always in the same block. It is kept once for each of the four
//! straight ways, mirrored so that travel is always towards higher bits.

use fearless_simd::Level;

use super::Room;
use crate::Pos;
use crate::grid::cells::{Storage, WALL_CODE};
use crate::grid::tiling::{TILE, places};
use crate::grid::view::View;
use crate::simd::vectorized;
use crate::sparse::bytes_of;

/// The cells along a side of a block, without its rim.
pub(super) const SPAN: u32 = 62;

/// A word for each row, from the top, or for each column, from the left.
type Words = [u64; 64];
/// Words for north, east, south and west.
type Plane = [Words; 4];

/// The cells of a line that come just after a wall. A walker beside one may have to turn there.
#[inline(always)]
pub(super) fn after_walls(walls: u64) -> u64 {
    walls << 1 & !walls
}

/// A row or a column as a walker in one way sees it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line {
    pub(super) walls: u64,
    /// The cells from which the walker meets a jump point before any wall. A jump point is a pad,
    /// or a cell beside the end of a wall.
    pub(super) stopping: u64,
}

/// A block as a walker in one way sees it.
#[derive(Debug)]
pub(super) struct Outlook {
    pub(super) lines: [Line; 64],
    /// The lines that stop and that pass a walker who enters the block: in order, and mirrored.
    pub(super) entries: [(u64, u64); 2],
}

impl Outlook {
    #[inline(always)]
    fn of(walls: &Words, pads: &Words) -> Self {
        let mut stopping = [0; 64];
        let mut points = [0; 64];
        for line in 1..=SPAN as usize {
            let beside = after_walls(walls[line - 1]) | after_walls(walls[line + 1]);
            points[line] = (beside | pads[line]) & !walls[line];
        }
        for line in 0..64 {
            // Spreads each jump point back over open cells, twice as far each time.
            let (mut seen, mut open) = (points[line], !walls[line]);
            for distance in [1, 2, 4, 8, 16, 32] {
                seen |= open & seen >> distance;
                open &= open >> distance;
            }
            stopping[line] = seen >> 1;
        }
        let (mut stops, mut unwalled) = (0, 0);
        for line in 0..64 {
            stops |= (stopping[line] & 1) << line;
            unwalled |= u64::from(walls[line] < 2) << line;
        }
        let passes = unwalled & !stops;
        let entries = [(stops, passes), (stops.reverse_bits(), passes.reverse_bits())];
        let lines =
            std::array::from_fn(|line| Line { walls: walls[line], stopping: stopping[line] });
        Self { lines, entries }
    }
}

/// A plane of pads without its empty lines, which are nearly all.
#[derive(Debug)]
struct Pads {
    /// Where each line is in `words`, whose first stands for all the empty ones.
    places: [[u8; 64]; 4],
    words: Vec<u64>,
}

impl Pads {
    fn of(plane: &Plane) -> Room<Self> {
        let mut pads = Self { places: [[0; 64]; 4], words: Vec::new() };
        let filled = plane.as_flattened().iter().enumerate().filter(|(_, word)| **word != 0);
        pads.words.try_reserve_exact(1 + filled.clone().count())?;
        pads.words.push(0);
        for (line, &word) in filled {
            // The rim has no pads, so there are at most 248 such lines.
            pads.places[line / 64][line % 64] = pads.words.len() as u8;
            pads.words.push(word);
        }
        Ok(pads)
    }
}

#[derive(Debug)]
pub(super) struct Block {
    pub(super) ways: [Outlook; 4],
    pads: Option<Box<[Pads; 1]>>,
    /// It is strewn with small obstacles, among which other engines are quicker.
    pub(super) cluttered: bool,
}

impl Block {
    /// The block whose top left cell, rim apart, is `origin`.
    pub(super) fn derive(view: &View<'_>, origin: Pos) -> Room<Self> {
        let (rows, pad_rows) = (wall_rows(view, origin), pad_rows(view, origin));
        let (mut stops, mut pads) = ([[0; 64]; 4], None);
        if pad_rows != [0; 64] {
            stops = plane(&pad_rows);
            pads = Some(try_box(Pads::of(&stops)?)?);
        }
        let (ways, cluttered) =
            vectorized!(Level::new(), _simd => (outlooks(&rows, &stops), is_cluttered(&rows)));
        Ok(Self { ways, pads, cluttered })
    }

    /// The pads of a line.
    #[inline(always)]
    pub(super) fn pads(&self, way: usize, line: usize) -> u64 {
        self.pads.as_deref().map_or(0, |[pads]| pads.words[usize::from(pads.places[way][line])])
    }

    pub(super) fn memory(&self) -> usize {
        let pads = self.pads.as_deref().map(|[pads]| size_of::<Pads>() + bytes_of(&pads.words));
        size_of::<Self>() + pads.unwrap_or(0)
    }
}

/// Counts the north-west corners of walls less the nooks that face that way, which leaves one for
/// each free-standing obstacle. A maze has many corners too, but as many nooks.
#[inline(always)]
fn is_cluttered(wall_rows: &Words) -> bool {
    const GROUND_FOR_AN_OBSTACLE: i32 = 20;
    let (mut obstacles, mut ground) = (0, 0);
    for (&above, &row) in wall_rows.iter().zip(&wall_rows[1..]) {
        // One corner of the four stands for all. Walls that touch diagonally count apart.
        let (west, north_west) = (row << 1, above << 1);
        let (corners, nooks) = (row & !west & !above, row & west & above & !north_west);
        obstacles += (corners >> 1).count_ones() as i32 - nooks.count_ones() as i32;
        ground += row.count_zeros() as i32;
    }
    obstacles * GROUND_FOR_AN_OBSTACLE > ground
}

#[inline(always)]
fn outlooks(wall_rows: &Words, pads: &Plane) -> [Outlook; 4] {
    let [north, east, south, west] = &plane(wall_rows);
    [
        Outlook::of(north, &pads[0]),
        Outlook::of(east, &pads[1]),
        Outlook::of(south, &pads[2]),
        Outlook::of(west, &pads[3]),
    ]
}

pub(super) fn try_box<T>(value: T) -> Room<Box<[T; 1]>> {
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

#[inline(always)]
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
#[inline(always)]
fn transposed(mut words: [u64; 64]) -> [u64; 64] {
    #[inline(always)]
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
