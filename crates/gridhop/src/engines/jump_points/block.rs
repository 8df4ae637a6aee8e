//! Walls and stops as bit planes, a block at a time. Here all that is not plain is a wall.
//!
//! A block is 62×62 cells inside a rim of its neighbours' cells, so that each of its lines is one
//! `u64` and a cell's neighbours are always in the same block. It is kept once for each of the four
//! straight headings, mirrored so that travel is always towards higher bits.
//!
//! ```text
//!   walls of the line above   0 0 1 1 0 0 0 0
//!   jump points               0 0 0 0 1 0 0 0     just after a wall beside the line
//!   stopping                  1 1 1 1 0 0 0 0     from where a walker meets one      travel →
//! ```
//!
//! That is 1.1 bytes a cell. Working `stopping` out during scans would halve it and add a quarter
//! to their time; mirroring during scans would halve it again, and double the time.

use fearless_simd::Level;

use super::Room;
use crate::Pos;
use crate::heading::{Heading, Headings};
use crate::memory::{Boxed, bytes_of};
use crate::simd::vectorized;
use crate::steps::{PlainBlock, PlainGround, View};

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

/// A row or a column as a walker in one heading sees it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line {
    pub(super) walls: u64,
    /// The cells from which the walker meets a jump point before any wall. A jump point is a stop,
    /// or a cell beside the end of a wall.
    pub(super) stopping: u64,
}

/// A block as a walker in one heading sees it.
#[derive(Debug)]
pub(super) struct Facing {
    pub(super) lines: [Line; 64],
    /// The lines that stop and that pass a walker who enters the block: in order, and mirrored.
    pub(super) entries: [(u64, u64); 2],
}

impl Facing {
    #[cfg_attr(not(gridhop_slim), inline(always))]
    fn of(walls: &Words, stops: &Words) -> Self {
        let mut stopping = [0; 64];
        let mut points = [0; 64];
        for line in 1..=SPAN as usize {
            let beside = after_walls(walls[line - 1]) | after_walls(walls[line + 1]);
            points[line] = (beside | stops[line]) & !walls[line];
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
        let (mut stopped, mut unwalled) = (0, 0);
        for line in 0..64 {
            stopped |= (stopping[line] & 1) << line;
            unwalled |= u64::from(walls[line] < 2) << line;
        }
        let passes = unwalled & !stopped;
        let entries = [(stopped, passes), (stopped.reverse_bits(), passes.reverse_bits())];
        let lines =
            std::array::from_fn(|line| Line { walls: walls[line], stopping: stopping[line] });
        Self { lines, entries }
    }
}

/// A plane of stops without its empty lines, which are nearly all.
#[derive(Debug)]
struct Stops {
    /// Where each line is in `words`, whose first stands for all the empty ones.
    places: [[u8; 64]; 4],
    words: Vec<u64>,
}

impl Stops {
    fn of(plane: &Plane) -> Room<Self> {
        let mut stops = Self { places: [[0; 64]; 4], words: Vec::new() };
        let filled = plane.as_flattened().iter().enumerate().filter(|(_, word)| **word != 0);
        stops.words.try_reserve_exact(1 + filled.clone().count())?;
        stops.words.push(0);
        for (line, &word) in filled {
            // The rim has no stops, so there are at most 248 such lines.
            stops.places[line / 64][line % 64] = stops.words.len() as u8;
            stops.words.push(word);
        }
        Ok(stops)
    }
}

#[derive(Debug)]
pub(super) struct Block {
    /// For each of `Heading::SIDES`.
    pub(super) towards: [Facing; 4],
    stops: Option<Boxed<Stops>>,
    /// It is strewn with small obstacles, among which other engines are quicker.
    pub(super) is_cluttered: bool,
}

impl Block {
    /// The block whose top left cell, rim apart, is `origin`.
    pub(super) fn derive(view: &View<'_>, plain: PlainGround, origin: Pos) -> Room<Self> {
        vectorized!(Level::new(), simd => {
            let PlainBlock { blocked, stops } = view.plain_block(simd, plain, origin);
            let has_stops = stops != [0; 64];
            let stops = if has_stops { plane(&stops) } else { [[0; 64]; 4] };
            Ok(Self {
                towards: facings(&blocked, &stops),
                stops: if has_stops { Some(Boxed::new(Stops::of(&stops)?)?) } else { None },
                is_cluttered: is_cluttered(&blocked),
            })
        })
    }

    /// The stops of a line.
    #[inline(always)]
    pub(super) fn stops(&self, heading: usize, line: usize) -> u64 {
        self.stops
            .as_deref()
            .map_or(0, |stops| stops.words[usize::from(stops.places[heading][line])])
    }

    /// These three take a column and a row that count the rim.
    #[inline(always)]
    pub(super) fn is_blocked(&self, x: u32, y: u32) -> bool {
        self.towards[Heading::East.index()].lines[y as usize % 64].walls >> (x % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn is_stop(&self, x: u32, y: u32) -> bool {
        self.stops(Heading::East.index(), y as usize % 64) >> (x % 64) & 1 == 1
    }

    /// The headings of the steps from a plain cell that fans take.
    pub(super) fn regular_steps(&self, x: u32, y: u32) -> Headings {
        let is_open = |heading: Heading| {
            let pos = heading.moved(Pos::new(x, y, 0), 1);
            !self.is_blocked(pos.x, pos.y)
        };
        let is_regular = |heading: &Heading| {
            is_open(*heading) && (heading.is_side() || heading.flanks().into_iter().all(is_open))
        };
        Heading::NEIGHBOURS
            .into_iter()
            .filter(is_regular)
            .fold(0, |set, heading| set | heading.bit())
    }

    pub(super) fn memory(&self) -> usize {
        let stops = self.stops.as_deref().map(|stops| size_of::<Stops>() + bytes_of(&stops.words));
        size_of::<Self>() + stops.unwrap_or(0)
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
fn facings(wall_rows: &Words, stops: &Plane) -> [Facing; 4] {
    let [north, east, south, west] = &plane(wall_rows);
    [
        Facing::of(north, &stops[0]),
        Facing::of(east, &stops[1]),
        Facing::of(south, &stops[2]),
        Facing::of(west, &stops[3]),
    ]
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
#[cfg_attr(not(gridhop_slim), inline(always))]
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
