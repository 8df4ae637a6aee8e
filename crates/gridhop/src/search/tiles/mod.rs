//! The tile engine: queues tiles rather than cells, and settles each with vector instructions.
//!
//! A tile wakes a neighbour only by lowering one of its labels, keyed by the least label lowered
//! plus its lower bound. Most tiles are visited once or twice.

mod ahead;
mod barred;
mod parents;
mod sweep;
mod vector;
mod weights;

use fearless_simd::prelude::*;

use self::ahead::Ahead;
pub(super) use self::parents::find_parents;
use self::vector::Row;
pub(super) use self::vector::Vectors;
pub(super) use self::weights::Weights;
use super::frontier::{Frontier, Setting};
use super::lane::Lane;
use super::queue::Node;
use crate::grid::tiling::{TILE, places};
use crate::grid::view::Heading;
use crate::simd::{prefetch, vectorized};
use crate::{Grid, Moves, Pos, Result};

/// Up to this many cells, a search stays in the cache.
const CACHED_CELLS: u64 = 1 << 16;

/// What the engine keeps between visits.
pub(super) struct Kit<'a, L> {
    weights: Weights<L>,
    turned: Weights<L>,
    ahead: Option<Ahead<'a, L>>,
}

impl<'a, L: Lane> Kit<'a, L> {
    pub(super) fn new(setting: &Setting<'a>) -> Self {
        let ahead = setting.bound.map(|bound| Ahead::new(bound, setting.scale));
        Self { weights: Weights::new(), turned: Weights::new(), ahead }
    }
}

impl<L: Lane> Frontier<'_, L> {
    #[inline(always)]
    pub(super) fn wake_tile(&mut self, slot: u32, key: L, ahead: L) -> Result<()> {
        let tile = self.labels.tile_mut(slot);
        // A field needs no strict order, so there a tile moves up only if that halves its wait.
        let gains_little = || key > self.now && tile.key - key < key - self.now;
        if key >= tile.key || self.is_unordered && tile.key < L::NEVER && gains_little() {
            return Ok(());
        }
        tile.key = key;
        // Among equal keys, the tile nearest to a goal goes first.
        self.queue.push(key.rank(), ahead.coarse_rank(), Node::Cell { slot, place: 0 })
    }

    /// Visits a tile that was queued with this rank, unless it has been visited since.
    #[inline]
    pub(super) fn visit_tile(&mut self, kit: &mut Kit<'_, L>, slot: u32, rank: u64) -> Result<()> {
        let tile = self.labels.tile_mut(slot);
        if tile.key.rank() != rank {
            return Ok(());
        }
        self.now = std::mem::replace(&mut tile.key, L::NEVER);
        let (origin, id, goals) = (tile.origin, tile.id, tile.goals);
        self.work += u64::from(TILE * TILE);
        if self.marks_dirty {
            self.labels.mark_dirty(slot);
        }
        kit.weights.load(&self.setting, self.setting.direction, origin);
        let grid = self.setting.view.grid;
        if self.labels.area() > CACHED_CELLS {
            self.prefetch_next();
        }
        if grid.rules.moves == Moves::Four {
            vectorized!(self.setting.level, simd => self.settle::<_, false>(simd, kit, slot))?;
        } else {
            vectorized!(self.setting.level, simd => self.settle::<_, true>(simd, kit, slot))?;
            self.cross_corners(&kit.weights, slot)?;
        }
        for place in places(goals) {
            let label = self.labels.tile(slot).at(place);
            if label < self.ceiling {
                (self.ceiling, self.best_goal) = (label, Some(origin.at_place(place)));
            }
        }
        if let Some(pads) = self.setting.view.pads_in(id) {
            self.jump_from(slot, &pads.by_portal)?;
        }
        match seam_cells(grid, origin) {
            0 => Ok(()),
            cells => self.cross_seams(slot, cells),
        }
    }

    /// A wide front takes its tiles from all over the map, and would wait for each one's memory.
    fn prefetch_next(&mut self) {
        let tile = loop {
            let Some((rank, Node::Cell { slot, .. })) = self.queue.peek() else { return };
            if self.labels.tile(slot).key.rank() == rank {
                break self.labels.tile(slot);
            }
            self.queue.pop();
        };
        let across = self.labels.tiling.across;
        tile.prefetch();
        weights::prefetch_window(self.setting.view.grid, tile.origin);
        for (heading, id) in neighbour_ids(tile.id, across).into_iter().enumerate() {
            let next = self.labels.tile(self.labels.slot(id));
            prefetch([&next.rows[7], &next.columns[0], &next.rows[0], &next.columns[1]][heading]);
            prefetch(&next.key);
        }
    }

    #[inline(always)]
    fn settle<S: Simd, const DIAGONALS: bool>(
        &mut self,
        simd: S,
        kit: &mut Kit<'_, L>,
        slot: u32,
    ) -> Result<()> {
        // A path only reads the labels on its route, but a field reads them all.
        let cut_off = (kit.ahead.is_none() && self.ceiling < L::NEVER).then_some(self.ceiling);
        let (across, tile) = (self.labels.tiling.across, self.labels.tile_mut(slot));
        let offers =
            sweep::settle::<S, L, DIAGONALS>(simd, tile, &kit.weights, &mut kit.turned, cut_off);
        let (origin, id) = (tile.origin, tile.id);
        let ids = neighbour_ids(id, across);
        let (ceiling, never) =
            (Row::<L, S>::splat(simd, self.ceiling), Row::<L, S>::splat(simd, L::NEVER));
        for (heading, offer) in offers.into_iter().enumerate() {
            let next = self.labels.slot(ids[heading]);
            let held = Row::<L, S>::load_array(simd, *self.labels.tile_mut(next).entrance(heading));
            let lower = offer.simd_lt(held.min(ceiling));
            if self.marks_dirty && (offer.simd_eq(held) & offer.simd_lt(ceiling)).any_true() {
                self.labels.mark_dirty(next);
            }
            if !lower.any_true() {
                continue;
            }
            let (dx, dy) = Heading::ALL[heading].offset();
            let moved = |at: u32, by: i32| at.wrapping_add_signed(by * TILE as i32);
            let next = self
                .slot_for(next, Pos::new(moved(origin.x, dx), moved(origin.y, dy), origin.floor))?;
            let tile = self.labels.tile_mut(next);
            let (key, ahead) = match &kit.ahead {
                Some(ahead) => {
                    let ahead = ahead.along(simd, tile, heading);
                    (lower.select(offer + ahead, never).reduce_min(), ahead.reduce_min())
                }
                None => (lower.select(offer, never).reduce_min(), L::ZERO),
            };
            if key < self.ceiling {
                lower.select(offer, held).store_array(tile.entrance(heading));
                if key < tile.key {
                    tile.entered_sideways = heading % 2 == 1;
                }
                self.wake_tile(next, key, ahead)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn cross_corners(&mut self, weights: &Weights<L>, slot: u32) -> Result<()> {
        for (heading, place) in [(4, 7), (5, 63), (6, 56), (7, 0)] {
            let tile = self.labels.tile(slot);
            let label = tile.at(place) + weights.0[heading][place / 8][place % 8];
            if label < self.ceiling {
                let (from, (dx, dy)) =
                    (tile.origin.at_place(place), Heading::ALL[heading].offset());
                self.offer(
                    Pos::new(
                        from.x.wrapping_add_signed(dx),
                        from.y.wrapping_add_signed(dy),
                        from.floor,
                    ),
                    label,
                )?;
            }
        }
        Ok(())
    }

    fn jump_from(&mut self, slot: u32, pads: &[(u32, u64)]) -> Result<()> {
        let Setting { view, direction, .. } = self.setting;
        for &(portal, cells) in pads {
            // Of a group's cells, or the two ends of a two-way link, only the cheapest can help.
            let tile = self.labels.tile(slot);
            let reached = places(cells).map(|place| (tile.at(place), tile.origin.at_place(place)));
            let hops = reached.filter(|&(label, _)| label < self.ceiling);
            let best = hops
                .filter_map(|(label, pos)| Some((label, pos, view.hop(portal, pos, direction)?)))
                .min_by_key(|&(label, ..)| label.rank());
            if let Some((label, pos, (portal, hop))) = best {
                self.jump(portal, &hop, pos, label)?;
            }
        }
        Ok(())
    }

    fn cross_seams(&mut self, slot: u32, cells: u64) -> Result<()> {
        for place in places(cells) {
            let tile = self.labels.tile(slot);
            if tile.at(place) < self.ceiling {
                self.step_from(tile.origin.at_place(place), tile.at(place))?;
            }
        }
        Ok(())
    }
}

/// The tile in each straight heading. Beyond an edge of the map, where nothing is offered, any
/// tile may stand in.
#[inline(always)]
fn neighbour_ids(id: u32, across: u32) -> [u32; 4] {
    [id.wrapping_sub(across), id + 1, id.wrapping_add(across), id.wrapping_sub(1)]
}

/// The cells of a tile that lie on an edge that wraps.
#[inline(always)]
pub(super) fn seam_cells(grid: &Grid, origin: Pos) -> u64 {
    let edges = |joined: bool, first: u32, count: u32, line: u64, stride: u32| {
        if !joined {
            return 0;
        }
        let last = count - 1 - first;
        (if first == 0 { line } else { 0 })
            | (if last < TILE { line << (last * stride) } else { 0 })
    };
    edges(grid.rules.wrap.joins_x(), origin.x, grid.size.width, 0x0101_0101_0101_0101, 1)
        | edges(grid.rules.wrap.joins_y(), origin.y, grid.size.height, 0xFF, TILE)
}
