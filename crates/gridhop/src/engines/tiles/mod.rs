//! The tile engine: queues tiles rather than cells, and settles each with vector instructions.
//!
//! It is a label-correcting search whose nodes are tiles, in the manner of Chacon and Vladimirsky's
//! heap-cell method (2012), with fast sweeping inside each tile. A tile wakes a neighbour only by
//! lowering one of its labels. Most tiles are visited once or twice.
//!
//! ```text
//!             ↑ ↑ ↑ ↑
//!           ┌─────────┐     1. load what each step in the tile costs
//!   woken → │ ↓↑ ↓↑ ↓↑│ →   2. sweep the rows, then the columns, until no label falls
//!         → │ ⇄ ⇄ ⇄ ⇄ │ →   3. offer labels beyond each side and corner, and through portals
//!           └─────────┘
//!             ↓ ↓ ↓ ↓
//! ```
//!
//! A long corridor gains nothing from vectors, and is left to the cell engine's way of following it.

mod ahead;
mod knights;
mod parents;
mod sweep;

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use self::ahead::Ahead;
pub(super) use self::parents::{Kinship, find_parents};
use self::sweep::Turned;
use super::frontier::{Address, BLANK, Frontier, Layout, Tile};
use crate::Result;
use crate::heading::Heading::{self, East, North, South, West};
use crate::number::{Label, Row, Scale};
use crate::simd::{prefetch, vectorized_wide};
use crate::slim::IS_SLIM;
use crate::steps::{Bound, Needs, View, Weights};
use crate::tiling::{FIRST_COLUMN, TILE, places};

/// What the seam gives as the steps of each cell of a tile, or as jumps. The engines that
/// build on tiles or on their weights support the same.
pub(crate) const SUPPORTS: Needs = Needs::of(&[
    Needs::ROUTE,
    Needs::MANY_STARTS,
    Needs::MANY_GOALS,
    Needs::STARTING_COSTS,
    Needs::VARIED_COSTS,
    Needs::MEAN_COSTS,
    Needs::DIAGONALS,
    Needs::CUT_CORNERS,
    Needs::HEXAGONS,
    Needs::WRAPPING,
    Needs::FLOORS,
    Needs::BARRIERS,
    Needs::PORTALS,
    Needs::JUMP_COSTS,
    Needs::PORTALS_OFF,
    Needs::AVOIDED_CELLS,
    Needs::HALTING_PADS,
    Needs::KNIGHTS,
    Needs::LENGTHS,
    Needs::SLOPES,
]);

/// Up to this many cells a search stays in the cache, and up to that many its front does.
const CACHED_CELLS: u64 = 1 << 16;
const CACHED_FRONT: u64 = 1 << 20;

/// A corridor of this many steps is followed rather than swept.
const LONG_CORRIDOR: usize = 7;

/// For each of `Heading::NEIGHBOURS`, the heading by whose entrance an offer comes to the tile beyond.
const ENTRY: [Heading; 8] = [North, East, South, West, North, South, South, North];

/// What the engine keeps between visits.
pub(super) struct TileEngine<L> {
    weights: Weights<L>,
    turned: Turned<L>,
    ahead: Option<Ahead<L>>,
}

impl<L: Label> TileEngine<L> {
    pub(super) fn new() -> Self {
        Self { weights: Weights::new(), turned: Turned::new(), ahead: None }
    }

    pub(super) fn set_bound(&mut self, bound: Option<&Bound>, scale: Scale) {
        self.ahead = bound.map(|bound| Ahead::new(bound, scale));
    }

    /// Visits the first tile in the queue, which is in this slot.
    #[inline]
    pub(super) fn visit(
        &mut self,
        frontier: &mut Frontier<L>,
        view: &View<'_>,
        slot: u32,
    ) -> Result<()> {
        let tile = frontier.labels.tile_mut(slot);
        let (origin, id, goals) = (tile.origin, tile.id, tile.goals);
        let pending = std::mem::take(&mut tile.pending);
        tile.key = L::NEVER;
        if frontier.marks_dirty {
            frontier.labels.mark_dirty(slot)?;
        }
        let first = Address { slot, place: pending.trailing_zeros() as usize };
        if pending.is_power_of_two() && leads_to_corridor(frontier, view, first) {
            frontier.tile_queue.pop();
            frontier.reach_goal(first, frontier.labels.at(first));
            return frontier.follow(view, first);
        }
        frontier.work += Layout::CELLS;
        self.weights.load(view, &frontier.pricing, origin);
        let level = frontier.pricing.level;
        if view.has_knights() {
            let tile = frontier.labels.tile_mut(slot);
            knights::settle(tile, (&self.weights, &mut self.turned), &frontier.pricing);
        }
        if view.has_diagonals() && self.weights.have_diagonals() {
            vectorized_wide!(level, simd => self.settle::<_, true>(simd, frontier, view, slot))?;
        } else {
            vectorized_wide!(level, simd => self.settle::<_, false>(simd, frontier, view, slot))?;
        }
        for at in places(goals).map(|place| Address { slot, place }) {
            frontier.reach_goal(at, frontier.labels.at(at));
        }
        if view.has_knights() {
            knights::step_out(frontier, slot, &self.weights)?;
        }
        for &(portal, pads) in view.portals_in(id) {
            jump_from(frontier, view, slot, (portal, pads))?;
        }
        match view.wrapping_edge(origin) {
            0 => Ok(()),
            cells => step_from_each(frontier, view, slot, cells),
        }
    }

    #[inline(always)]
    fn settle<S: Simd, const DIAGONALS: bool>(
        &mut self,
        simd: S,
        frontier: &mut Frontier<L>,
        view: &View<'_>,
        slot: u32,
    ) -> Result<()> {
        frontier.tile_queue.pop();
        if !IS_SLIM && frontier.labels.area() > CACHED_CELLS {
            prefetch_next(frontier, view);
        }
        // A path only reads the labels on its route, but a field reads them all.
        let cut_off =
            (self.ahead.is_none() && frontier.ceiling < L::NEVER).then_some(frontier.ceiling);
        let (ceiling, never) =
            (Row::<L, S>::splat(simd, frontier.ceiling), Row::<L, S>::splat(simd, L::NEVER));
        let Tile { origin, id, .. } = *frontier.labels.tile(slot);
        let slots = frontier.labels.slots_around::<DIAGONALS>(id);
        // Each sweep waits for the last, which leaves time to fetch what the neighbours hold.
        let mut beyond = [never; 8];
        for way in 0..if DIAGONALS { 8 } else { 4 } {
            let entrance = frontier.labels.tile(slots[way]).entrance(ENTRY[way]);
            beyond[way] = Row::<L, S>::load_array(simd, *entrance);
        }
        let tile = frontier.labels.tile_mut(slot);
        let offers =
            sweep::settle::<S, L, DIAGONALS>(simd, tile, &self.weights, &mut self.turned, cut_off);
        // All offers are compared before any is acted on, which saves branches that cannot be predicted.
        let (mut lowered, mut matched) = (0, 0);
        // Written out, so that each entrance is known when compiling.
        macro_rules! compare {
            ($($way:literal)*) => {$(
                let (held, offer) = (beyond[$way], offers[$way]);
                lowered |= u8::from(offer.simd_lt(held.min(ceiling)).any_true()) << $way;
                if frontier.marks_dirty {
                    matched |= u8::from((offer.simd_eq(held) & offer.simd_lt(ceiling)).any_true()) << $way;
                }
            )*};
        }
        compare!(0 1 2 3);
        if DIAGONALS {
            compare!(4 5 6 7);
        }
        places(matched.into()).try_for_each(|way| frontier.labels.mark_dirty(slots[way % 8]))?;
        for way in places(lowered.into()).map(|way| way % 8) {
            let (heading, offer) = (ENTRY[way], offers[way]);
            let next = match slots[way] {
                BLANK => frontier.add_tile(Heading::NEIGHBOURS[way].moved(origin, TILE))?,
                slot => slot,
            };
            if frontier.marks_dirty {
                frontier.labels.mark_dirty(next)?;
            }
            let tile = frontier.labels.tile_mut(next);
            let held = Row::<L, S>::load_array(simd, *tile.entrance(heading));
            let lower = offer.simd_lt(held.min(ceiling));
            let (key, ahead) = match &self.ahead {
                Some(ahead) => {
                    let mut ahead = ahead.along(simd, tile, heading);
                    if let Some(guide) = &frontier.guide {
                        ahead = ahead.max(guide.along(simd, next, heading));
                    }
                    (lower.select(offer + ahead, never).reduce_min(), ahead.reduce_min())
                }
                None => (lower.select(offer, never).reduce_min(), L::ZERO),
            };
            if key < frontier.ceiling {
                lower.select(offer, held).store_array(tile.entrance_mut(heading));
                tile.pending |= along_entrance(lower.to_bitmask(), heading);
                tile.entered_sideways = select_unpredictable(
                    key < tile.key,
                    heading.is_sideways(),
                    tile.entered_sideways,
                );
                tile.wake(next, (key, ahead), &mut frontier.tile_queue)?;
            }
        }
        Ok(())
    }
}

/// Whether a long corridor leads on from a pending cell.
#[inline(never)]
fn leads_to_corridor<L: Label>(frontier: &mut Frontier<L>, view: &View<'_>, at: Address) -> bool {
    let label = frontier.labels.tile_mut(at.slot).take_in(at.place);
    let (pos, direction) = (frontier.labels.pos(at), frontier.pricing.direction);
    frontier.way_on(view, pos, label, view.exits(pos, direction)).is_some_and(
        |(straights, heading)| {
            straights.corridor(pos, heading, direction, &mut [0.0; LONG_CORRIDOR]) == LONG_CORRIDOR
        },
    )
}

/// A wide front takes its tiles from all over the map, and would wait for each one's memory.
#[inline(always)]
fn prefetch_next<L: Label>(frontier: &Frontier<L>, view: &View<'_>) {
    let (labels, Some((slot, _))) = (&frontier.labels, frontier.tile_queue.peek()) else { return };
    let tile = labels.tile(slot);
    tile.prefetch();
    view.prefetch_tile(tile.origin);
    if labels.area() > CACHED_FRONT {
        for (heading, slot) in Heading::SIDES.into_iter().zip(labels.slots_around::<false>(tile.id))
        {
            prefetch(labels.tile(slot).entrance(heading));
            prefetch(&labels.tile(slot).key);
        }
    }
}

/// Follows a portal from some of a tile's cells.
fn jump_from<L: Label>(
    frontier: &mut Frontier<L>,
    view: &View<'_>,
    slot: u32,
    (portal, pads): (u32, u64),
) -> Result<()> {
    // Of a group's cells, or the two ends of a two-way link, only the cheapest can help.
    let (tile, direction) = (frontier.labels.tile(slot), frontier.pricing.direction);
    let reached = places(pads).map(|place| (tile.at(place), tile.origin.at_place(place)));
    let best = (reached.filter(|&(label, _)| label < frontier.ceiling))
        .filter_map(|(label, pos)| Some((label, pos, view.jump(portal, pos, direction)?)))
        .min_by_key(|&(label, ..)| label.rank());
    best.map_or(Ok(()), |(label, pos, jump)| frontier.jump(jump, pos, label))
}

fn step_from_each<L: Label>(
    frontier: &mut Frontier<L>,
    view: &View<'_>,
    slot: u32,
    cells: u64,
) -> Result<()> {
    for place in places(cells) {
        let tile = frontier.labels.tile(slot);
        let (pos, label) = (tile.origin.at_place(place), tile.at(place));
        if label < frontier.ceiling {
            frontier.step_from(view, pos, label, view.exits(pos, frontier.pricing.direction))?;
        }
    }
    Ok(())
}

/// Some lanes of the side by which a heading enters a tile, as a set of the tile's cells.
#[inline(always)]
fn along_entrance(lanes: u64, heading: Heading) -> u64 {
    // Each byte gets a copy of the lanes and keeps its own, which the sum carries to its top bit.
    let column = (((lanes * FIRST_COLUMN) & 0x8040_2010_0804_0201) + 127 * FIRST_COLUMN) >> 7;
    let first = select_unpredictable(heading.is_sideways(), column & FIRST_COLUMN, lanes);
    first << [56, 0, 0, 7][heading.index() % 4]
}
