//! Tells a maze, in which a lower bound misleads, from streets or shelves, in which it guides.

use fearless_simd::{Level, Simd};

use super::wave::Wave;
use crate::heading::{Direction, Heading};
use crate::simd::vectorized;
use crate::steps::{Bound, View};
use crate::tiling::places;
use crate::{Pos, WALL};

/// Whether the tile of a cell is all lanes one cell wide, with several turns, and no plain lattice.
pub(crate) fn is_among_lanes(view: &View<'_>, pos: Pos, level: Level) -> bool {
    const TURNS: u32 = 4;
    let [north, east, south, west] =
        vectorized!(level, simd => sides(simd, view, pos.tile_origin()));
    // The top left cells of open squares of 2×2.
    let squares = east & south & (south & west) >> 1 & (east & north) >> 8;
    let is_lattice = (north & east & south & west).count_ones() >= 2
        && dead_ends([north, east, south, west]) == 0;
    squares == 0 && !is_lattice && ((north | south) & (east | west)).count_ones() >= TURNS
}

#[inline(always)]
fn sides<S: Simd>(simd: S, view: &View<'_>, origin: Pos) -> [u64; 4] {
    let exits = view.tile_exits(simd, origin, Direction::Forward);
    Heading::SIDES.map(|heading| exits[heading.index()])
}

fn dead_ends([north, east, south, west]: [u64; 4]) -> u32 {
    ((north ^ east ^ south ^ west) & !(north & south | east & west)).count_ones()
}

/// The bound that another engine would follow, and its least value on the forward wave's front at
/// the last look.
pub(super) struct Rival {
    bound: Bound,
    tick: u64,
    estimate: f64,
}

impl Rival {
    pub(super) fn new(bound: Bound) -> Self {
        Self { bound, tick: 0, estimate: WALL }
    }

    /// Whether the wave has lately come nearer to the goals by most of a step with each tick. It does
    /// so too along the trunk of a bushy maze, but there the tiles have many dead ends.
    #[inline(never)]
    pub(super) fn proves_right<S: Simd>(&mut self, simd: S, view: &View<'_>, wave: &Wave) -> bool {
        const SAMPLE: usize = 32;
        let ticks = wave.tick - self.tick;
        if self.estimate < WALL && ticks < (self.tick / 8).max(32) {
            return false;
        }
        let cells = wave
            .front(view)
            .flat_map(|(origin, cells)| places(cells).map(move |place| origin.at_place(place)));
        let estimate = cells.map(|pos| self.bound.at(pos)).fold(WALL, f64::min);
        let gain = std::mem::replace(&mut self.estimate, estimate) - estimate;
        self.tick = wave.tick;
        // A few tiles prove nothing.
        let sample = wave.front(view).take(SAMPLE);
        (0.8 * ticks as f64 * view.costs().least..WALL).contains(&gain)
            && sample.map(|(origin, _)| dead_ends(sides(simd, view, origin))).sum::<u32>()
                < (wave.length.min(SAMPLE) as u32).saturating_sub(4)
    }
}
