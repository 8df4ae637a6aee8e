//! The landmarks' lower bound for one question.

use std::sync::Arc;

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::table::{BEYOND, Landmarks, MOST_LANDMARKS, NO_ROUTE, SATURATED, column};
use crate::Result;
use crate::heading::{Direction, Heading};
use crate::memory::try_push;
use crate::number::{Label, Row, Scale};
use crate::simd::{prefetch, vectorized};
use crate::tiling::places;

/// So high a goal that a potential gives no bound.
const UNUSED: i32 = 2 * BEYOND;

/// What the landmarks know of a question's goals.
#[derive(Clone)]
pub(crate) struct Aim {
    landmarks: Arc<Landmarks>,
    /// For each potential, the most that it is at any goal.
    goals: [i32; 2 * MOST_LANDMARKS],
}

impl Aim {
    /// Gives `None` if the landmarks show that no start reaches a goal. Each end is a tile and a
    /// place in it.
    pub(crate) fn new(
        landmarks: &Arc<Landmarks>,
        mut starts: impl Iterator<Item = (u32, usize)> + Clone,
        goals: impl Iterator<Item = (u32, usize)> + Clone,
    ) -> Option<Self> {
        let [is_reached, leads_there] = Direction::BOTH.map(|direction| {
            move |(tile, place): (u32, usize)| {
                landmarks.cells[landmarks.first_of(tile) + column(0, direction)].0[place]
                    != NO_ROUTE
            }
        });
        let starts_are_reached = starts.clone().all(is_reached);
        if starts_are_reached && !goals.clone().any(is_reached)
            || goals.clone().all(leads_there) && !starts.any(leads_there)
        {
            return None;
        }
        // One quantum is lost in rounding down, and the other covers what sums of floats lose.
        let slack = if landmarks.quantum.is_exact { 0 } else { 2 };
        let mut highest = [-UNUSED; 2 * MOST_LANDMARKS];
        for (tile, place) in goals {
            for (highest, at) in
                highest[..landmarks.columns].iter_mut().zip(landmarks.first_of(tile)..)
            {
                let byte = landmarks.cells[at].0[place];
                let potential = landmarks.least[at] + i32::from(byte) + slack;
                *highest = if byte < SATURATED { potential.max(*highest) } else { UNUSED };
            }
        }
        // The bytes say nothing of cells that a landmark does not reach, so the search must meet none.
        if !starts_are_reached {
            (0..MOST_LANDMARKS).for_each(|each| highest[column(each, Direction::Forward)] = UNUSED);
        }
        Some(Self { landmarks: Arc::clone(landmarks), goals: highest })
    }

    /// The bound over a tile in quanta: its least, and what each cell has more.
    #[inline(always)]
    fn over(&self, tile: u32) -> (i32, [u8; 64]) {
        let Landmarks { columns, least, spreads, cells, .. } = &*self.landmarks;
        let (first, columns) = (self.landmarks.first_of(tile), *columns);
        let (least, spreads) = (&least[first..][..columns], &spreads[first..][..columns]);
        let goals = &self.goals[..columns];
        prefetch(&spreads[0]);
        let floor = least.iter().zip(goals).fold(0, |floor, (least, goal)| floor.max(least - goal));
        // Most potentials lie below the floor throughout the tile, and their bytes are not read.
        let mut telling = 0;
        for column in 0..columns {
            let most = least[column] - goals[column] + i32::from(spreads[column]);
            telling |= u64::from(most >= floor) << column;
        }
        places(telling).for_each(|column| prefetch(&cells[first + column]));
        let mut more = [0_u8; 64];
        for column in places(telling) {
            let below = (floor - (least[column] - goals[column])) as u8;
            for (more, byte) in more.iter_mut().zip(&cells[first + column].0) {
                *more = byte.saturating_sub(below).max(*more);
            }
        }
        (floor, more)
    }
}

/// The bound over each tile that a search has made.
pub(crate) struct Guide<L> {
    aim: Aim,
    scale: Scale,
    level: Level,
    /// A quantum as a label, rounded down.
    quantum: L,
    /// By slot: the least bound, and the quanta that each cell has more.
    tiles: Vec<(L, [u8; 64])>,
}

impl<L: Label> Guide<L> {
    /// For a search that has only its blank tile.
    pub(crate) fn new(aim: Aim, scale: Scale, level: Level) -> Self {
        let units = (aim.landmarks.quantum.cost * scale.unit()).min(L::MOST_BOUND.widen() / 512.0);
        let quantum = L::capped(if scale == Scale::REAL { units } else { units.floor() });
        Self { aim, scale, level, quantum, tiles: vec![(L::ZERO, [0; 64])] }
    }

    /// Works out the bound over the tile that takes the next slot.
    #[inline(never)]
    pub(crate) fn add_tile(&mut self, tile: u32) -> Result<()> {
        let (floor, more) = vectorized!(self.level, _simd => self.aim.over(tile));
        let least = L::from_cost(f64::from(floor) * self.aim.landmarks.quantum.cost, self.scale);
        try_push(&mut self.tiles, (least.least(L::capped(L::MOST_BOUND.widen() / 2.0)), more))
    }

    /// The greater of `known` and the bound at a cell.
    #[inline(never)]
    pub(crate) fn raise(&self, known: L, slot: u32, place: usize) -> L {
        let (least, more) = &self.tiles[slot as usize];
        let bound = *least + L::capped(self.quantum.widen() * f64::from(more[place]));
        if bound > known { bound } else { known }
    }

    /// The bound along the side by which one of `Heading::SIDES` enters a tile.
    #[inline(always)]
    pub(crate) fn along<S: Simd>(&self, simd: S, slot: u32, heading: Heading) -> Row<L, S> {
        let (least, more) = &self.tiles[slot as usize];
        let (first, stride) = [(56, 1), (0, 8), (0, 1), (7, 8)][heading.index() % 4];
        let side = std::array::from_fn(|lane| more[(first + lane * stride) % 64]);
        L::row_of_bytes(simd, side) * self.quantum + *least
    }
}
