//! A* over jump points.

use super::Memory;
use super::fan::{ALL_QUADRANTS, Apex, Fan, Finds, Leg};
use super::metric::Metric;
use super::planes::Planes;
use crate::error::try_push;
use crate::grid::tiling::places;
use crate::grid::view::{Direction, Hop, View};
use crate::parallel::Watch;
use crate::search::bound::Bound;
use crate::search::route::Attempt;
use crate::search::{Engine, PathQuestion};
use crate::{Pos, Result, Stats, WALL};

/// The width of the queue's buckets, in straight steps.
const BUCKET: f64 = 2.0;
const VISITS_BETWEEN_REPORTS: usize = 1 << 14;
/// The labels of groups have keys above those of all cells.
const GROUP_KEYS: u32 = 1 << 31;
/// The parent of a start, and the portal of a visit on foot.
pub(super) const NONE: u32 = u32::MAX;

/// One arrival at a cell. A cheaper arrival there is a new visit, and leaves this one stale.
#[derive(Debug, Clone, Copy)]
pub(super) struct Visit {
    pub(super) pos: Pos,
    pub(super) parent: u32,
    /// The slot of the portal that led here.
    pub(super) portal: u32,
    quadrants: u8,
    label: f64,
    /// A lower bound on the label at the goal, by way of here.
    key: f64,
}

/// `PADS` says whether the grid has any portals.
pub(super) struct Search<'a, const PADS: bool> {
    view: &'a View<'a>,
    goal: Pos,
    metric: Metric,
    bound: Option<Bound>,
    memory: &'a mut Memory,
    buckets_per_label: f64,
    /// The visit being expanded, and its label.
    parent: u32,
    label: f64,
    /// Only keys under this can still lead to an answer.
    cutoff: f64,
    /// The visit from which the best route so far walks to the goal.
    last: Option<u32>,
    cells: u64,
}

impl<'a, const PADS: bool> Search<'a, PADS> {
    /// Finds the visit from which a cheapest route walks to the goal.
    pub(super) fn run(
        question: &'a PathQuestion<'a>,
        metric: Metric,
        memory: &'a mut Memory,
        stats: &mut Stats,
        watch: Watch<'_>,
    ) -> Result<Attempt<Option<u32>>> {
        let PathQuestion { view, starts, goals, limit, .. } = question;
        let least = starts.iter().map(|start| start.cost).fold(WALL, f64::min);
        let label_of = |cost: f64| (cost - least) / metric.unit;
        let mut search = Self {
            view,
            goal: goals[0],
            metric,
            bound: PADS.then(|| Bound::close(view, goals)),
            memory,
            buckets_per_label: 1.0 / (BUCKET * metric.straight),
            parent: NONE,
            label: 0.0,
            // Generous, since the planner holds the route's true cost to the limit.
            cutoff: label_of(*limit) * (1.0 + 1e-9) + metric.straight,
            last: None,
            cells: 0,
        };
        let keys = starts.iter().map(|start| label_of(start.cost) + search.remaining(start.pos));
        let first = search.bucket(keys.fold(WALL, f64::min));
        search.memory.queue.reset(first);
        search.memory.labels.reset()?;
        search.memory.visits.clear();
        for start in *starts {
            search.arrive(start.pos, label_of(start.cost), ALL_QUADRANTS, NONE)?;
        }
        let ending = search.drain(watch)?;
        stats.record(Engine::Jump.name(), search.cells);
        Ok(ending)
    }

    fn drain(&mut self, watch: Watch<'_>) -> Result<Attempt<Option<u32>>> {
        let (planes, size) = (Planes::of(self.view)?, self.view.grid.size);
        let mut next_report = VISITS_BETWEEN_REPORTS;
        while let Some((bucket, number)) = self.memory.queue.pop() {
            let visit = self.memory.visits[number as usize];
            if visit.key >= self.cutoff {
                if bucket > self.bucket(self.cutoff) {
                    break;
                }
                continue;
            }
            if visit.label > self.memory.labels.cost(size.index_of(visit.pos) as u32) {
                continue;
            }
            if self.memory.visits.len() >= next_report {
                next_report += VISITS_BETWEEN_REPORTS;
                watch(self.cells.min(size.cells()), size.cells())?;
            }
            if visit.key > self.metric.horizon || next_report >= GROUP_KEYS as usize {
                return Ok(Attempt::GaveUp);
            }
            (self.parent, self.label) = (number, visit.label);
            self.expand(&planes, visit)?;
        }
        Ok(Attempt::Answered(self.last))
    }

    #[inline(always)]
    fn expand(&mut self, planes: &Planes<'_>, visit: Visit) -> Result<()> {
        // Scans stop where routes would cost twice the key, so that they do not grow with the map.
        // A visit whose scans were cut short comes round again, at that cost.
        let steps = (2.0 * visit.key - visit.label) * self.buckets_per_label * BUCKET;
        let reach = (steps as u32).saturating_add(8);
        let fan = Fan { planes, apex: Apex::at(planes, visit.pos)?, goal: self.goal, reach };
        let mut cut_short = false;
        if visit.quadrants == ALL_QUADRANTS {
            // On open ground the goal's own quadrant settles the question.
            let towards = fan.goal_quadrant();
            for turn in 0..4 {
                if visit.key < self.cutoff {
                    cut_short |= self.sweep_apart(&fan, (towards + turn) % 4)?;
                }
            }
        } else {
            for quadrant in places(visit.quadrants.into()) {
                cut_short |= fan.sweep::<PADS>(quadrant, self)?;
            }
        }
        if PADS && fan.apex.is_pad() {
            self.jump_from(visit.pos)?;
        }
        if cut_short {
            self.enqueue(Visit { key: visit.label + self.metric.walk(0, reach), ..visit })?;
        }
        Ok(())
    }

    /// Keeps a second copy of the sweep out of the main loop.
    #[inline(never)]
    fn sweep_apart(&mut self, fan: &Fan<'_, '_>, quadrant: usize) -> Result<bool> {
        fan.sweep::<PADS>(quadrant, self)
    }

    #[inline(never)]
    fn jump_from(&mut self, pad: Pos) -> Result<()> {
        for (portal, hop) in self.view.hops(pad, Direction::Forward) {
            let (label, slot) = (self.label + portal.cost / self.metric.unit, portal.id.slot);
            match hop {
                Hop::To(landing) => self.arrive(landing, label, ALL_QUADRANTS, slot)?,
                Hop::Group if self.memory.labels.lower(GROUP_KEYS | slot, label)? => {
                    for landing in self.view.members(portal) {
                        self.arrive(landing, label, ALL_QUADRANTS, slot)?;
                    }
                }
                Hop::Group => {}
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn arrive(&mut self, pos: Pos, label: f64, quadrants: u8, portal: u32) -> Result<()> {
        if self.memory.labels.lower(self.view.grid.size.index_of(pos) as u32, label)? {
            let (parent, key) = (self.parent, label + self.remaining(pos));
            self.enqueue(Visit { pos, parent, portal, quadrants, label, key })?;
        }
        Ok(())
    }

    #[inline(always)]
    fn enqueue(&mut self, visit: Visit) -> Result<()> {
        if visit.key < self.cutoff {
            try_push(&mut self.memory.visits, visit)?;
            self.memory.queue.push(self.bucket(visit.key))?;
        }
        Ok(())
    }

    /// A lower bound on what the way from a cell to the goal adds to a label.
    #[inline(always)]
    fn remaining(&self, pos: Pos) -> f64 {
        match &self.bound {
            Some(bound) if PADS => bound.at(pos) / self.metric.unit,
            _ if pos.floor == self.goal.floor => self.metric.between(pos, self.goal),
            _ => WALL,
        }
    }

    #[inline(always)]
    fn bucket(&self, key: f64) -> u64 {
        (key * self.buckets_per_label) as i64 as u64
    }
}

impl<const PADS: bool> Finds for Search<'_, PADS> {
    #[inline(always)]
    fn goal(&mut self, leg: Leg) {
        let label = self.label + self.metric.walk(leg.diagonals, leg.straights);
        if label < self.cutoff {
            (self.cutoff, self.last) = (self.metric.cutoff_after(label), Some(self.parent));
        }
    }

    #[inline(always)]
    fn jump_point(&mut self, leg: Leg, quadrants: u8) -> Result<()> {
        let label = self.label + self.metric.walk(leg.diagonals, leg.straights);
        self.arrive(leg.end, label, quadrants, NONE)
    }

    #[inline(always)]
    fn passed(&mut self, cells: u32) {
        self.cells += u64::from(cells);
    }
}
