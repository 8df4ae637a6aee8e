//! A lower bound on the cost from any cell to the nearest goal, which holds with portals too.
//!
//! It is the cost on open ground whose cells all cost the grid's least: straight to a goal, or to
//! a pad from which jumps lead nearer to one. Past a fixed number of pads it only allows for the
//! best that any jump could do, so its cost does not grow with their number.

use super::lane::Lane;
use crate::grid::open_ground::{Extent, OpenGround};
use crate::grid::tiling::{TILE, places};
use crate::grid::view::View;
use crate::{PortalKind, Pos};

const MOST_GOALS: usize = 16;
const MOST_PADS: usize = 128;
/// How many rings of tiles round a goal a long search looks through for its nearest pad.
const RINGS: u32 = 6;

/// A place on a floor from which a goal costs at least `extra`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Target {
    pub(super) extent: Extent,
    floor: u32,
    pub(super) extra: f64,
}

#[derive(Debug, Clone)]
pub(super) struct Bound {
    pub(super) ground: OpenGround,
    /// The least cost of a cell.
    pub(super) rate: f64,
    /// The goals, and then the pads that are worth a detour.
    pub(super) targets: Vec<Target>,
    /// What a route costs at least that does not pass a target.
    cap: f64,
    /// What a route costs at least after any jump.
    pub(super) after_jump: f64,
}

impl Bound {
    /// A bound that is quick to make. Of the pads it knows only how near one comes to a goal, and
    /// it looks no further than this many rings of tiles.
    pub(super) fn rough(view: &View<'_>, goals: &[Pos], rings: u32) -> Self {
        let mut bound = Self::of_goals(view, goals);
        if let Some((cheapest_jump, _)) = view.grid.portals.cost_range() {
            if goals.len() <= MOST_GOALS {
                let costs = goals.iter().map(|&goal| bound.least_from_any_pad(view, goal, rings));
                bound.after_jump = costs.fold(f64::INFINITY, f64::least);
            }
            bound.cap = bound.cap.least(cheapest_jump + bound.after_jump);
        }
        bound
    }

    /// The best bound that is worth making for a long search.
    pub(super) fn close(view: &View<'_>, goals: &[Pos]) -> Self {
        if !(1..=MOST_PADS).contains(&view.grid.portals.pad_count()) {
            return Self::rough(view, goals, RINGS);
        }
        let mut bound = Self::of_goals(view, goals);
        bound.add_pads(view);
        bound
    }

    /// The bound at a cell, in time that grows with the number of targets.
    #[inline]
    pub(super) fn at(&self, pos: Pos) -> f64 {
        let here = self.ground.cell(pos);
        let costs = self.targets.iter().map(|target| self.through(target, pos.floor, &here));
        costs.fold(self.cap, f64::least)
    }

    /// For a tile: the target that gives the least bound, and the least through all the others.
    /// Where no target is on its floor, the second is the bound.
    pub(super) fn split_at_tile(&self, origin: Pos) -> (Option<usize>, f64) {
        if let [only] = self.targets[..] {
            return ((only.floor == origin.floor).then_some(0), self.cap);
        }
        let (here, mut nearest) = (self.ground.tile(origin), None);
        let (mut least, mut others) = (f64::INFINITY, self.cap);
        for (index, target) in self.targets.iter().enumerate() {
            let cost = self.through(target, origin.floor, &here);
            if cost < least {
                (nearest, others, least) = (Some(index), others.least(least), cost);
            } else {
                others = others.least(cost);
            }
        }
        (nearest, others)
    }

    #[inline(always)]
    pub(super) fn through(&self, target: &Target, floor: u32, from: &Extent) -> f64 {
        let cost = self.ground.distance(from, &target.extent) * self.rate + target.extra;
        if target.floor == floor { cost } else { f64::INFINITY }
    }

    fn of_goals(view: &View<'_>, goals: &[Pos]) -> Self {
        let ground = OpenGround::of(view.grid);
        let (mut targets, mut cap) = (Vec::<Target>::new(), f64::INFINITY);
        for &goal in goals {
            let (extent, floor) = (ground.cell(goal), goal.floor);
            // Many goals merge into one rectangle a floor.
            let shared = targets.iter().position(|t| goals.len() > MOST_GOALS && t.floor == floor);
            match shared {
                Some(place) => targets[place].extent = targets[place].extent.union(extent),
                None if targets.len() == MOST_GOALS => cap = 0.0,
                None => targets.push(Target { extent, floor, extra: 0.0 }),
            }
        }
        Self { ground, rate: view.grid.cells.range.least, targets, cap, after_jump: 0.0 }
    }

    /// A lower bound on the cost from any pad to one goal.
    fn least_from_any_pad(&self, view: &View<'_>, goal: Pos, rings: u32) -> f64 {
        let (tiling, wrap) = (view.grid.tiling, view.grid.rules.wrap);
        let (column, row, end) = (goal.x / TILE, goal.y / TILE, self.ground.cell(goal));
        let mut least = f64::from(rings * TILE) * self.rate;
        for ring in 0..=rings {
            // Every cell of this ring is at least this far away.
            let nearest = f64::from(ring.saturating_sub(1) * TILE) * self.rate;
            let (columns, rows) = (column + ring + 1, row + ring + 1);
            let crosses_seam = wrap.joins_x() && (ring > column || columns >= tiling.across)
                || wrap.joins_y() && (ring > row || rows >= tiling.down);
            if crosses_seam || nearest >= least {
                return least.least(nearest);
            }
            for y in row.saturating_sub(ring)..rows.min(tiling.down) {
                for x in column.saturating_sub(ring)..columns.min(tiling.across) {
                    let origin = Pos::new(x * TILE, y * TILE, goal.floor);
                    let on_ring = x.abs_diff(column).max(y.abs_diff(row)) == ring;
                    let pads = if on_ring { view.pads_in(tiling.id(origin)) } else { None };
                    for place in places(pads.map_or(0, |pads| pads.all)) {
                        let pad = self.ground.cell(origin.at_place(place));
                        least = least.least(self.ground.distance(&pad, &end) * self.rate);
                    }
                }
            }
        }
        least
    }

    /// Searches the portals backward from the goals, as if all ground between them were open.
    fn add_pads(&mut self, view: &View<'_>) {
        struct Exit {
            at: Target,
            portal: usize,
        }
        // A portal here is one way of jumping: its cost, and the cells from which it leads.
        let (mut portals, mut exits) = (Vec::<Option<(f64, Vec<Pos>)>>::new(), Vec::new());
        for portal in view.grid.portals.iter().filter(|portal| view.is_on(portal)) {
            let cells: Vec<_> = view.members(portal).collect();
            let (entries, landings) = match (portal.kind, &cells[..]) {
                (_, [] | [_]) => continue,
                (PortalKind::Link | PortalKind::Forced, _) => cells.split_at(1),
                (PortalKind::Group | PortalKind::TwoWay, all) => (all, all),
            };
            exits.extend(landings.iter().map(|&pos| Exit {
                at: Target { extent: self.ground.cell(pos), floor: pos.floor, extra: self.at(pos) },
                portal: portals.len(),
            }));
            portals.push(Some((portal.cost, entries.to_vec())));
        }
        self.after_jump = exits.iter().map(|exit| exit.at.extra).fold(f64::INFINITY, f64::least);
        let total = |exit: &Exit, portals: &[Option<(f64, _)>]| {
            portals[exit.portal].as_ref().map_or(f64::INFINITY, |(cost, _)| cost + exit.at.extra)
        };
        while let Some((extra, portal)) = (exits.iter())
            .map(|exit| (total(exit, &portals), exit.portal))
            .reduce(|best, other| if other.0 < best.0 { other } else { best })
        {
            exits.retain(|exit| exit.portal != portal);
            for pos in portals[portal].take().into_iter().flat_map(|(_, entries)| entries) {
                if extra < self.at(pos) {
                    let target = Target { extent: self.ground.cell(pos), floor: pos.floor, extra };
                    for Exit { at, .. } in &mut exits {
                        at.extra = at.extra.least(self.through(&target, at.floor, &at.extent));
                    }
                    self.targets.push(target);
                }
            }
        }
    }
}
