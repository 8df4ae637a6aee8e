//! One wave over all of a small map of one cost, with no list of where it is.
//!
//! Such a map is at most 64 vectors. To move them all is quicker than to find those that matter.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x4};

use super::region::load_64;
use crate::grid::cells::WALL_CODE;
use crate::grid::tiling::places;
use crate::search::PathQuestion;
use crate::search::route::Attempt;
use crate::{PortalKind, Pos, Size};

const SIDE: u32 = 128;
const MOST_PADS: usize = 64;
/// A route of more steps winds, so that most of each sweep is wasted.
const MOST_STEPS: u64 = 256;
/// Whether the wave has stopped is looked at once in this many steps.
const STEPS_BETWEEN_LOOKS: u64 = 16;

/// A set of cells. A row is two words, of its even and of its odd columns, and the map is cut into
/// four bands of rows, one in each lane. So a cell's neighbours are in the same lane of the vectors
/// beside its own, and only two of them need a shift.
#[derive(Clone, PartialEq)]
#[repr(align(32))]
struct Board([[[u64; 4]; 2]; SIDE as usize / 4]);

/// A cell's word in a board, and its bit in that.
#[derive(Clone, Copy, Default)]
struct Place {
    word: u8,
    bit: u8,
}

impl Place {
    #[inline(always)]
    fn of(Pos { x, y, .. }: Pos, band: u32) -> Self {
        Self { word: (y % band * 8 + x % 2 * 4 + y / band) as u8, bit: (x / 2) as u8 }
    }
}

impl Board {
    const EMPTY: Self = Self([[[0; 4]; 2]; SIDE as usize / 4]);

    #[inline(always)]
    fn get(&self, place: Place) -> u64 {
        self.0.as_flattened().as_flattened()[usize::from(place.word)] >> (place.bit % 64) & 1
    }

    /// Adds a cell if it is in `ground`.
    #[inline(always)]
    fn add(&mut self, place: Place, ground: &Self) {
        let word = &mut self.0.as_flattened_mut().as_flattened_mut()[usize::from(place.word)];
        *word |= ground.get(place) << (place.bit % 64);
    }

    #[inline(always)]
    fn cut<S: Simd>(&mut self, simd: S, codes: &[u8], size: Size, band: usize) {
        let (width, height) = (size.width as usize, size.height as usize);
        let inside = [width.div_ceil(2), width / 2].map(|n| u64::MAX.unbounded_shr(64 - n as u32));
        for (lane, first) in (0..height).step_by(band).enumerate() {
            for (words, y) in self.0[..band].iter_mut().zip(first..height) {
                let row = &codes[y * width..];
                let (even, odd): (u8x64<S>, _) =
                    load_64(simd, row).deinterleave(load_64(simd, &row[row.len().min(64)..]));
                words[0][lane % 4] = !even.simd_eq(WALL_CODE).to_bitmask() & inside[0];
                words[1][lane % 4] = !odd.simd_eq(WALL_CODE).to_bitmask() & inside[1];
            }
        }
    }

    /// Adds the ground beside each cell.
    #[inline(always)]
    fn grow<S: Simd>(&mut self, simd: S, ground: &Self, band: usize) {
        let (rows, ground) = (&mut self.0[..band], &ground.0[..band]);
        let (mut here, last) = (load(simd, &rows[0]), load(simd, &rows[band - 1]));
        let mut above =
            [last[0].shift_elements_right::<1>(0), last[1].shift_elements_right::<1>(0)];
        let below_last = [here[0].shift_elements_left::<1>(0), here[1].shift_elements_left::<1>(0)];
        for y in 1..band {
            let below = load(simd, &rows[y]);
            rows[y - 1] = grown([above, here, below], load(simd, &ground[y - 1]));
            (above, here) = (here, below);
        }
        rows[band - 1] = grown([above, here, below_last], load(simd, &ground[band - 1]));
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [even, odd]: &[[u64; 4]; 2]) -> [u64x4<S>; 2] {
    [u64x4::load_array_ref(simd, even), u64x4::load_array_ref(simd, odd)]
}

#[inline(always)]
fn grown<S: Simd>(
    [above, [even, odd], below]: [[u64x4<S>; 2]; 3],
    ground: [u64x4<S>; 2],
) -> [[u64; 4]; 2] {
    let both = even | odd;
    [
        ((both | odd << 1 | above[0] | below[0]) & ground[0]).to_array(),
        ((both | even >> 1 | above[1] | below[1]) & ground[1]).to_array(),
    ]
}

/// The pads, so few that a set of them is a word.
struct Jumps {
    places: [Place; MOST_PADS],
    /// The pads to which each leads.
    exits: [u64; MOST_PADS],
    unreached: u64,
}

impl Jumps {
    fn of(question: &PathQuestion<'_>, band: u32) -> Self {
        let (view, width) = (question.view, question.view.grid.size.width);
        let (mut places, mut exits, mut count) = ([Place::default(); MOST_PADS], [0; MOST_PADS], 0);
        let first = |pads: usize| u64::MAX.unbounded_shr((MOST_PADS - pads) as u32);
        for portal in view.grid.portals.iter().filter(|portal| view.is_on(portal)) {
            let members = first(count + portal.cells.len()) ^ first(count);
            for &cell in portal.cells.iter() {
                places[count] = Place::of(Pos::new(cell % width, cell / width, 0), band);
                exits[count] = members;
                count += 1;
            }
            if matches!(portal.kind, PortalKind::Link | PortalKind::Forced) {
                exits[count - 1] = 0;
            }
        }
        Self { places, exits, unreached: first(count) }
    }

    /// Makes every jump from a pad that has been reached since the last call.
    #[inline(always)]
    fn make(&mut self, reached: &mut Board, ground: &Board) {
        loop {
            let found = places(self.unreached)
                .fold(0, |found, pad| found | reached.get(self.places[pad % MOST_PADS]) << pad);
            self.unreached ^= found;
            let exits = places(found).fold(0, |exits, pad| exits | self.exits[pad % MOST_PADS]);
            if exits & self.unreached == 0 {
                return;
            }
            for pad in places(exits & self.unreached) {
                reached.add(self.places[pad % MOST_PADS], ground);
            }
        }
    }
}

/// For a question to which the bit wavefront applies, whether this form of it does.
pub(super) fn applies(question: &PathQuestion<'_>) -> bool {
    let grid = question.view.grid;
    grid.size.width.max(grid.size.height) <= SIDE
        && grid.size.floors == 1
        && grid.cells.range.least == grid.cells.range.most
        && grid.portals.pad_count() <= MOST_PADS
        && grid.portals.cost_range().is_none_or(|(_, most)| most == 0.0)
        && question.goals.len() == 1
        && !question.view.avoids_cells()
}

/// The fewest steps to the goal, unless they are many.
#[inline(always)]
pub(super) fn steps<S: Simd>(
    simd: S,
    question: &PathQuestion<'_>,
    codes: &[u8],
) -> Attempt<Option<u64>> {
    let size = question.view.grid.size;
    let band = size.height.div_ceil(4);
    let (mut ground, mut reached) = (Board::EMPTY, Board::EMPTY);
    ground.cut(simd, codes, size, band as usize);
    for start in question.starts {
        reached.add(Place::of(start.pos, band), &ground);
    }
    let (goal, mut jumps) = (Place::of(question.goals[0], band), Jumps::of(question, band));
    let mut earlier = Board::EMPTY;
    for step in 0..MOST_STEPS {
        jumps.make(&mut reached, &ground);
        if reached.get(goal) != 0 {
            return Attempt::Answered(Some(step));
        }
        if step % STEPS_BETWEEN_LOOKS == STEPS_BETWEEN_LOOKS - 1 {
            if reached == earlier {
                return Attempt::Answered(None);
            }
            earlier.clone_from(&reached);
        }
        reached.grow(simd, &ground, band as usize);
    }
    Attempt::GaveUp
}
