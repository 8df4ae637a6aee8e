//! The lower bound for a whole side of a tile at once.

use fearless_simd::prelude::*;

use super::vector::Row;
use crate::Pos;
use crate::search::bound::Bound;
use crate::search::labels::Tile;
use crate::search::lane::{Lane, Scale};

pub(super) struct Ahead<'a, L> {
    bound: &'a Bound,
    scale: Scale,
    /// For the side by which each heading enters a tile, its cells' plane coordinates in the tile.
    sides: [[[L; 8]; 2]; 4],
    weights: [[L; 2]; 2],
    period: [L; 2],
}

impl<'a, L: Lane> Ahead<'a, L> {
    pub(super) fn new(bound: &'a Bound, scale: Scale) -> Self {
        let ground = &bound.ground;
        let side = |(first, stride): (usize, usize)| {
            // Only parity sets a cell off from the pattern of the first two.
            let cell = |n: usize| ground.cell(Pos::default().at_place(first + n * stride)).low;
            let (even, odd, next) = (cell(0), cell(1), cell(2));
            let mut side = [[L::ZERO; 8]; 2];
            for (axis, lanes) in side.iter_mut().enumerate() {
                let mut pair = [L::from_number(even[axis]), L::from_number(odd[axis])];
                let step = L::from_number(next[axis] - even[axis]);
                for lanes in lanes.as_chunks_mut::<2>().0 {
                    (*lanes, pair) = (pair, [pair[0] + step, pair[1] + step]);
                }
            }
            side
        };
        Self {
            bound,
            scale,
            sides: [(56, 1), (0, 8), (0, 1), (7, 8)].map(side),
            weights: ground
                .weights
                .map(|sum| sum.map(|weight| L::from_cost(weight * bound.rate, scale))),
            period: ground.period.map(L::from_number),
        }
    }

    /// What `OpenGround::distance` and `Frontier::bound_at` give for each cell of a side.
    #[inline(always)]
    pub(super) fn along<S: Simd>(&self, simd: S, tile: &Tile<L>, heading: usize) -> Row<L, S> {
        let others = Row::<L, S>::splat(simd, tile.other_targets);
        let Some(target) = self.bound.targets.get(usize::from(tile.nearest_target)) else {
            return others;
        };
        let corner = self.bound.ground.tile(tile.origin).low;
        let mut gaps = [others; 2];
        for (axis, gap) in gaps.iter_mut().enumerate() {
            let here = Row::<L, S>::load_array(simd, self.sides[heading][axis])
                + L::from_number(corner[axis]);
            let low = Row::<L, S>::splat(simd, L::from_number(target.extent.low[axis]));
            let high = Row::<L, S>::splat(simd, L::from_number(target.extent.high[axis]));
            let span = here.max(high) - here.min(low);
            *gap = (span - (high - low)).min(Row::<L, S>::splat(simd, self.period[axis]) - span);
        }
        let [first, second] = self.weights;
        let cost = (gaps[0] * first[0] + gaps[1] * first[1])
            .max(gaps[0] * second[0] + gaps[1] * second[1]);
        (cost + L::from_cost(target.extra, self.scale).least(L::MOST_BOUND)).min(others)
    }
}
