//! Reads routes from the final labels: for a whole tree, or again for the tiles that have changed.

use super::Roots;
use super::orphans::{Adoption, DepthQueue};
use super::routes::Routes;
use super::tight::TightTile;
use crate::engines::frontier::{Address, Labels, Layout};
use crate::engines::tiles::{Kinship, find_parents};
use crate::heading::{Direction, Heading, Headings};
use crate::memory::try_push;
use crate::number::{Label, Scale};
use crate::progress::{Meter, Status};
use crate::steps::{Pricing, View, Weights};
use crate::tiling::{RIM, places};
use crate::{Pos, Result, Source, Wrap};

/// How many tiles ahead memory is fetched.
const LOOK_AHEAD: u32 = 3;

/// What clearing the routes of a tile counts as, or passing over one.
const CELLS_IN_GLANCE: u64 = 4;

/// What reading the routes of a tile counts as. It takes about half as long as a visit.
const CELLS_IN_READING: u64 = Layout::CELLS / 2;

/// What offering an orphan a depth counts as, or passing that on.
const CELLS_IN_ADOPTION: u64 = 12;

/// A tile in which orphans may get or give a depth.
struct Involved {
    slot: u32,
    orphans: u64,
    former_orphans: u64,
}

/// Which tiles are read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Whole,
    /// Those that have pads. Where no step is free, no other has orphans.
    Pads,
    Dirty,
}

pub(super) struct RouteReading {
    pricing: Pricing,
    scope: Scope,
    /// The place in the list of dirty tiles that it has come to, or else the number of a tile. In
    /// the order of those, the tiles round each are still in the cache.
    next: u32,
    tiles_read: u64,
    involved: Vec<Involved>,
    /// The groups that have lost their passage, which dirty tiles alone would not enter again.
    pub(super) closed_groups: Vec<u32>,
    queue: DepthQueue,
}

impl RouteReading {
    pub(super) fn begin<L: Label>(
        routes: &mut Routes<L>,
        labels: &Labels<L>,
        scope: Scope,
        pricing: Pricing,
    ) -> Result<Self> {
        routes.tight.reserve(labels.slots().end as usize)?;
        let (next, tiles_read, involved, closed_groups, queue) = Default::default();
        Ok(Self { pricing, scope, next, tiles_read, involved, closed_groups, queue })
    }

    /// The slot of the next tile, and what comes after it.
    #[inline]
    fn next_tile<L: Label>(&self, labels: &Labels<L>) -> Option<(u32, u32)> {
        if self.scope == Scope::Dirty {
            let dirty = &labels.dirty[self.next as usize..];
            dirty
                .get(LOOK_AHEAD as usize)
                .into_iter()
                .for_each(|&soon| labels.tile(soon).prefetch());
            return Some((*dirty.first()?, self.next + 1));
        }
        let (id, slot) = labels.first_tile_from(self.next)?;
        if self.scope == Scope::Whole {
            labels
                .tile(labels.slot(id.wrapping_add(LOOK_AHEAD + labels.layout.tiling.across)))
                .prefetch();
        }
        Some((slot, id + 1))
    }

    pub(super) fn advance<L: Label>(
        &mut self,
        Roots { view, sources, .. }: &Roots<'_>,
        labels: &Labels<L>,
        routes: &mut Routes<L>,
        meter: &mut Meter,
    ) -> Result<Status> {
        let slots = labels.slots().end as usize;
        if routes.tight.slots() < slots {
            // Fresh memory is slow to touch.
            let more = (slots - routes.tight.slots())
                .min((meter.left() / CELLS_IN_GLANCE).max(8) as usize);
            routes.tight.grow_to(routes.tight.slots() + more);
            meter.count(more as u64 * CELLS_IN_GLANCE);
            if routes.tight.slots() < slots {
                return Ok(Status::Paused(0));
            }
        }
        let (reader, mut weights) =
            (TileReader { view, labels, sources, pricing: self.pricing }, Weights::new());
        while let Some((slot, next)) = self.next_tile(labels) {
            if meter.is_due() {
                return Ok(Status::Paused(self.tiles_read * Layout::CELLS));
            }
            (self.next, self.tiles_read) = (next, self.tiles_read + 1);
            let pads = pads_of(view, labels, slot);
            if self.scope == Scope::Pads && pads == 0 {
                meter.count(CELLS_IN_GLANCE);
                continue;
            }
            let mut tight = [[0; 64]; 2];
            let orphans = reader.read(slot, &mut weights, &mut tight);
            routes.tight.set_tile(slot, &tight)?;
            let former_orphans = routes.orphans.register(labels, slot, orphans)?;
            if orphans | former_orphans | pads != 0 {
                try_push(&mut self.involved, Involved { slot, orphans, former_orphans })?;
            }
            meter.count(CELLS_IN_READING);
        }
        self.adopt(view, labels, routes, meter)
    }

    fn adopt<L: Label>(
        &mut self,
        view: &View<'_>,
        labels: &Labels<L>,
        routes: &mut Routes<L>,
        meter: &mut Meter,
    ) -> Result<Status> {
        let Routes { tight, orphans, .. } = routes;
        let (pricing, queue) = (self.pricing, &mut self.queue);
        let mut adoption = Adoption { view, pricing, labels, tight, orphans, queue };
        let paused = Ok(Status::Paused(self.tiles_read * Layout::CELLS));
        while !self.involved.is_empty() {
            if meter.is_due() {
                return paused;
            }
            let Some(Involved { slot, orphans, former_orphans }) = self.involved.pop() else {
                break;
            };
            let (pads, pos) =
                (pads_of(view, labels, slot), |place| labels.pos(Address { slot, place }));
            meter.count(u64::from((orphans | pads).count_ones()) * CELLS_IN_ADOPTION);
            // In a whole tree every jump is offered from its other end.
            let is_whole = self.scope != Scope::Dirty;
            // There, too, an orphan among orphans has nothing to take yet.
            let is_full = is_whole && orphans == u64::MAX && !labels.layout.is_thin;
            let only_rim = is_full && !view.has_knights();
            adoption.pull(slot, if only_rim { RIM } else { orphans }, !is_whole)?;
            places(former_orphans).try_for_each(|place| adoption.push_steps(pos(place), 0))?;
            places(pads).try_for_each(|place| adoption.push_jumps(pos(place)))?;
        }
        for group in self.closed_groups.drain(..).filter_map(|slot| view.portal(slot)) {
            meter.count(group.cells.len() as u64);
            view.entrances_among(&group.cells, pricing.direction)
                .try_for_each(|pos| adoption.enter_group(pos, group))?;
        }
        while !meter.is_due() {
            let Some(work) = adoption.pass_on_next()? else { return Ok(Status::Done) };
            meter.count(work * CELLS_IN_ADOPTION);
        }
        paused
    }
}

/// The reached pads of a tile.
fn pads_of<L: Label>(view: &View<'_>, labels: &Labels<L>, slot: u32) -> u64 {
    if view.pad_count() == 0 {
        return 0;
    }
    let is_pad = |place| !labels.layout.is_thin || view.is_pad(labels.pos(Address { slot, place }));
    let tile = labels.tile(slot);
    let candidates = if labels.layout.is_thin { u64::MAX } else { view.pads_in(tile.id) };
    let pads = places(candidates).filter(|&place| tile.at(place) < L::NEVER && is_pad(place));
    pads.fold(0, |pads, place| pads | 1 << place)
}

#[derive(Clone, Copy)]
struct TileReader<'a, L> {
    view: &'a View<'a>,
    labels: &'a Labels<L>,
    sources: &'a [Source],
    pricing: Pricing,
}

impl<L: Label> TileReader<'_, L> {
    /// Writes a tile's part of `Routes::tight`, and gives its orphans.
    fn read(&self, slot: u32, weights: &mut Weights<L>, tight: &mut TightTile) -> u64 {
        let Self { view, labels, sources, pricing } = *self;
        let (tile, is_thin) = (labels.tile(slot), labels.layout.is_thin);
        let backward = Pricing { direction: pricing.direction.reversed(), ..pricing };
        let (mut parentless, mut by_cell) = (0, u64::MAX);
        if !is_thin {
            weights.load(view, &backward, tile.origin);
            by_cell = view.wrapping_edge(tile.origin);
            parentless =
                find_parents(view, labels, slot, weights, Kinship::Lower, pricing.level, tight);
        }
        let pos = |place| labels.layout.pos(tile.origin, place);
        let by_steps = |place, kinship| {
            tight_steps(view, labels, (pricing.direction, pricing.scale), pos(place), kinship)
                .to_le_bytes()
        };
        if is_thin && view.wrap() == Wrap::None {
            by_cell = self.read_evident(slot, &mut tight[0]);
        }
        for place in places(by_cell).filter(|&place| tile.at(place) < L::NEVER) {
            let bytes = by_steps(place, Kinship::Lower);
            [tight[0][place], tight[1][place]] = bytes;
            parentless = parentless & !(1 << place) | u64::from(bytes == [0; 2]) << place;
        }
        let is_source = |place| {
            let cost = Source::cost_at(sources, pos(place));
            cost.is_some_and(|cost| L::starting(cost, pricing.scale) == tile.at(place))
        };
        let orphans = places(parentless).filter(|&place| !is_source(place));
        let orphans = orphans.fold(0, |orphans, place| orphans | 1 << place);
        if orphans != 0 {
            let mut level = [[0; 64]; 2];
            if !is_thin {
                find_parents(view, labels, slot, weights, Kinship::Any, pricing.level, &mut level);
            }
            for place in places(orphans) {
                [tight[0][place], tight[1][place]] = match by_cell >> place & 1 {
                    1 => by_steps(place, Kinship::Any),
                    _ => [level[0][place], level[1][place]],
                };
            }
        }
        orphans
    }

    /// Every label came from somewhere. So on a line of cells, one that is no source and no pad has
    /// its lower neighbour for a parent if the other is higher. Gives the cells that are left.
    fn read_evident(&self, slot: u32, tight: &mut [u8; 64]) -> u64 {
        let Self { view, labels, sources, .. } = *self;
        let (size, tile) = (view.size(), labels.tile(slot));
        let [before, after] = match (size.width, size.height) {
            (_, 1) => [Heading::West, Heading::East],
            (1, _) => [Heading::North, Heading::South],
            _ => return u64::MAX,
        };
        let mut line = [L::NEVER; 66];
        line[1..65].copy_from_slice(tile.rows.as_flattened());
        line[0] = labels.tile(labels.slot(tile.id.wrapping_sub(1))).at(63);
        line[65] = labels.tile(labels.slot(tile.id + 1)).at(0);
        let mut left = pads_of(view, labels, slot);
        for (place, tight) in tight.iter_mut().enumerate() {
            let (earlier, own, later) = (line[place], line[place + 1], line[place + 2]);
            let (from_before, from_after) =
                ((earlier < own) & (own < later), (earlier > own) & (own > later));
            *tight = u8::from(from_before) * before.flag() + u8::from(from_after) * after.flag();
            left |= u64::from(*tight == 0) << place;
        }
        let first = sources.partition_point(|source| source.pos.order() < tile.origin.order());
        let here = sources[first..].iter().map(|source| labels.layout.locate(source.pos));
        here.take_while(|&(id, _)| id == tile.id).fold(left, |left, (_, place)| left | 1 << place)
    }
}

/// The headings in which a step to a reached cell gives it its label, or a lower one.
#[cfg_attr(not(gridhop_slim), inline(always))]
pub(super) fn tight_steps<L: Label>(
    view: &View<'_>,
    labels: &Labels<L>,
    (direction, scale): (Direction, Scale),
    pos: Pos,
    kinship: Kinship,
) -> Headings {
    let label = labels.get(pos);
    view.steps(pos, direction.reversed()).fold(0, |tight, step| {
        let earlier = labels.get(step.to);
        let is_tight = earlier + L::from_cost(step.cost, scale) <= label;
        let counts = is_tight & (earlier < label || kinship == Kinship::Any);
        tight | u16::from(counts) << step.heading.index()
    })
}
