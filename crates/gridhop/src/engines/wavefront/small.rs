//! One wave over all of a small map of one cost, with no list of where it is.
//!
//! Such a map is at most 32 vectors. To move them all is quicker than to find those that matter.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::Pos;
use crate::engines::PathQuestion;
use crate::heading::Direction;
use crate::progress::{Meter, Status};
use crate::steps::{Needs, SmallCosts, View};
use crate::tiling::places;

pub(crate) const SUPPORTS: Needs =
    Needs::of(&[Needs::MANY_STARTS, Needs::PORTALS, Needs::PORTALS_OFF]);

const SIDE: u32 = 128;
const LANES: usize = 8;
const MOST_PADS: usize = 64;
/// Its budget. A route of more steps winds, so that most of each sweep is wasted.
const MOST_STEPS: u64 = 256;
/// Whether the wave has stopped is looked at once in this many steps.
const STEPS_BETWEEN_LOOKS: u64 = 16;

/// A set of cells. A row is two words, of its even and of its odd columns, and the map is cut into
/// eight bands of rows, one in each lane. So a cell's neighbours are in the same lane of the vectors
/// beside its own, and only two of them need a shift.
#[derive(Clone, PartialEq)]
#[repr(align(32))]
struct Board([[[u64; LANES]; 2]; SIDE as usize / LANES]);

/// A cell's word in a board, and its bit in that.
#[derive(Clone, Copy, Default)]
struct BoardBit {
    word: u8,
    bit: u8,
}

impl BoardBit {
    #[inline(always)]
    fn of(Pos { x, y, .. }: Pos, band: u32) -> Self {
        Self { word: ((y % band * 2 + x % 2) * LANES as u32 + y / band) as u8, bit: (x / 2) as u8 }
    }
}

impl Board {
    const EMPTY: Self = Self([[[0; LANES]; 2]; SIDE as usize / LANES]);

    #[inline(always)]
    fn get(&self, at: BoardBit) -> u64 {
        self.0.as_flattened().as_flattened()[usize::from(at.word)] >> (at.bit % 64) & 1
    }

    /// Adds a cell if it is in `ground`.
    #[inline(always)]
    fn add(&mut self, at: BoardBit, ground: &Self) {
        let word = &mut self.0.as_flattened_mut().as_flattened_mut()[usize::from(at.word)];
        *word |= ground.get(at) << (at.bit % 64);
    }

    #[inline(always)]
    fn cut<S: Simd>(&mut self, simd: S, costs: SmallCosts<'_>, height: usize, band: usize) {
        for (lane, first) in (0..height).step_by(band).enumerate() {
            for (words, y) in self.0[..band].iter_mut().zip(first..height) {
                [words[0][lane % LANES], words[1][lane % LANES]] = costs.split_row(simd, y);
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
fn load<S: Simd>(simd: S, [even, odd]: &[[u64; LANES]; 2]) -> [u64x8<S>; 2] {
    [u64x8::load_array_ref(simd, even), u64x8::load_array_ref(simd, odd)]
}

#[inline(always)]
fn grown<S: Simd>(
    [above, [even, odd], below]: [[u64x8<S>; 2]; 3],
    ground: [u64x8<S>; 2],
) -> [[u64; LANES]; 2] {
    let both = even | odd;
    [
        ((both | odd << 1 | above[0] | below[0]) & ground[0]).to_array(),
        ((both | even >> 1 | above[1] | below[1]) & ground[1]).to_array(),
    ]
}

/// The pads, so few that a set of them is a word.
struct Jumps {
    bits: [BoardBit; MOST_PADS],
    /// The pads to which each leads.
    exits: [u64; MOST_PADS],
    unreached: u64,
}

impl Jumps {
    fn of(view: &View<'_>, band: u32) -> Self {
        let (mut bits, mut exits, mut count) =
            ([BoardBit::default(); MOST_PADS], [0; MOST_PADS], 0);
        let (first, width) =
            (|pads: usize| !u64::MAX.unbounded_shl(pads as u32), view.size().width);
        for portal in view.portals() {
            // Whatever is entered leads to all of its cells, as the one entered is reached anyway.
            let members = first(count + portal.cells.len()) ^ first(count);
            for &cell in portal.cells.iter() {
                bits[count] = BoardBit::of(Pos::new(cell % width, cell / width, 0), band);
                exits[count] =
                    if portal.is_entered_by(cell, Direction::Forward) { members } else { 0 };
                count += 1;
            }
        }
        Self { bits, exits, unreached: first(count) }
    }

    /// Makes every jump from a pad that has been reached since the last call.
    #[inline(always)]
    fn make(&mut self, reached: &mut Board, ground: &Board) {
        loop {
            let found = places(self.unreached)
                .fold(0, |found, pad| found | reached.get(self.bits[pad % MOST_PADS]) << pad);
            self.unreached ^= found;
            let exits = places(found).fold(0, |exits, pad| exits | self.exits[pad % MOST_PADS]);
            if exits & self.unreached == 0 {
                return;
            }
            for pad in places(exits & self.unreached) {
                reached.add(self.bits[pad % MOST_PADS], ground);
            }
        }
    }
}

/// Whether a map that it supports is small enough.
#[inline]
pub(crate) fn fits(view: &View<'_>) -> bool {
    view.size().width.max(view.size().height) <= SIDE && view.pad_count() <= MOST_PADS
}

/// The least cost, if it is `Done`. It takes too little time to pause.
#[inline(always)]
pub(crate) fn cost<S: Simd>(
    simd: S,
    question: &PathQuestion<'_>,
    costs: SmallCosts<'_>,
    meter: &mut Meter,
) -> (Status, Option<f64>) {
    let (view, size) = (&question.view, question.view.size());
    let band = size.height.div_ceil(LANES as u32);
    let (mut ground, mut reached) = (Board::EMPTY, Board::EMPTY);
    ground.cut(simd, costs, size.height as usize, band as usize);
    for start in question.starts {
        reached.add(BoardBit::of(start.pos, band), &ground);
    }
    let (goal, mut jumps) = (BoardBit::of(question.goals[0], band), Jumps::of(view, band));
    let mut earlier = Board::EMPTY;
    for step in 0..MOST_STEPS {
        meter.count(band.into());
        jumps.make(&mut reached, &ground);
        if reached.get(goal) != 0 {
            return (Status::Done, Some(step as f64 * view.costs().least));
        }
        if step % STEPS_BETWEEN_LOOKS == STEPS_BETWEEN_LOOKS - 1 {
            if reached == earlier {
                return (Status::Done, None);
            }
            earlier.clone_from(&reached);
        }
        reached.grow(simd, &ground, band as usize);
    }
    (Status::GaveUp, None)
}
