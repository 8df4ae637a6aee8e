//! A* over jump points.

use super::fan::{ALL_QUADRANTS, Apex, Fans, Finds};
use super::metric::{FRACTION_BITS, HORIZON, Metric, STRAIGHT};
use super::planes::{Layout, Planes, Spot};
use super::visits::{NONE, Visit, Visits};
use super::{Memory, Room};
use crate::grid::view::{Direction, Hop, View};
use crate::parallel::Watch;
use crate::search::bound::Bound;
use crate::search::route::Attempt;
use crate::search::{Engine, PathQuestion, Scratch};
use crate::simd::vectorized;
use crate::{Pos, Result, WALL};

/// A bucket of the queue is two straight steps wide.
const BUCKET_BITS: u32 = FRACTION_BITS + 1;
const VISITS_BETWEEN_REPORTS: u32 = 1 << 14;

pub(super) struct Search<'a> {
    view: &'a View<'a>,
    layout: Layout,
    metric: Metric,
    /// The goal's column and row.
    goal: (u32, u32),
    /// There is one if the grid has portals.
    bound: Option<Bound>,
    memory: &'a mut Memory,
    /// The visit being expanded, and whether its reach has cut a fan short.
    parent: u32,
    cut_short: bool,
    /// Only keys under this can still lead to an answer.
    cutoff: u64,
    /// The visit from which the best route so far walks to the goal.
    last: Option<u32>,
    cells: u64,
}

impl<'a> Search<'a> {
    /// Finds the visit from which a cheapest route walks to the goal.
    pub(super) fn run(
        question: &'a PathQuestion<'a>,
        metric: Metric,
        scratch: &'a mut Scratch,
        watch: Watch<'_>,
    ) -> Result<Attempt<Option<u32>>> {
        let PathQuestion { view, starts, goals, limit, .. } = question;
        let (planes, goal) = (Planes::of(view)?, goals[0]);
        let layout = planes.layout;
        let mut search = Self {
            view,
            layout,
            metric,
            goal: layout.column_and_row(layout.spot(goal)),
            bound: (view.grid.portals.pad_count() > 0).then(|| Bound::close(view, goals)),
            memory: scratch.jump.get_or_insert_default(),
            parent: NONE,
            cut_short: false,
            cutoff: metric.cutoff_for(*limit),
            last: None,
            cells: 0,
        };
        search.memory.visits.reset()?;
        search.memory.queue.reset();
        search.memory.groups.clear();
        for start in *starts {
            let Some(label) = metric.starting(start) else { return Ok(Attempt::GaveUp) };
            if start.pos.floor == goal.floor || search.bound.is_some() {
                search.land(start.pos, label, NONE)?;
            }
        }
        let fans = Fans::new(planes, &metric, layout.spot(goal));
        // There are no vectors here, but the newer instruction sets also shift and count bits better.
        let ending = vectorized!(scratch.level, _simd => search.drain(&fans, watch))?;
        scratch.stats.record(Engine::Jump.name(), search.cells);
        Ok(ending)
    }

    #[inline(always)]
    fn drain(&mut self, fans: &Fans<'_>, watch: Watch<'_>) -> Result<Attempt<Option<u32>>> {
        let mut next_report = VISITS_BETWEEN_REPORTS;
        while let Some(number) = self.memory.queue.pop() {
            let visit = self.memory.visits.list[number as usize];
            if visit.key >= self.cutoff {
                if visit.key >> BUCKET_BITS > self.cutoff >> BUCKET_BITS {
                    break;
                }
                continue;
            }
            if visit.quadrants == 0 {
                continue;
            }
            if number >= next_report || visit.key > HORIZON {
                if number >= Visits::MOST || visit.key > HORIZON {
                    return Ok(Attempt::GaveUp);
                }
                let cells = self.view.grid.size.cells();
                watch(self.cells.min(cells), cells)?;
                next_report = number + VISITS_BETWEEN_REPORTS;
            }
            self.parent = number;
            self.spread(fans, &visit)?;
            if self.bound.is_some() && !self.jump_from(&visit)? {
                return Ok(Attempt::GaveUp);
            }
        }
        Ok(Attempt::Answered(self.last))
    }

    #[inline(always)]
    fn spread(&mut self, fans: &Fans<'_>, visit: &Visit) -> Room<()> {
        // Fans stop where routes would cost twice the key, so that they do not grow with the map.
        // A visit whose fans were cut short comes round again, at that cost.
        let reach = ((2 * visit.key + 8 * STRAIGHT - visit.label) >> FRACTION_BITS) as u32;
        let apex = Apex { spot: visit.spot, label: visit.label, reach };
        let (mut quadrants, mut first) = (visit.quadrants, 0);
        if quadrants == ALL_QUADRANTS {
            // On open ground the goal's own quadrant settles the question.
            first = fans.goal_quadrant(visit.spot);
        }
        loop {
            fans.sweep(&apex, (first + quadrants.trailing_zeros() as usize) % 4, self)?;
            quadrants &= quadrants - 1;
            if quadrants == 0 || visit.key >= self.cutoff {
                break;
            }
        }
        if self.cut_short {
            self.cut_short = false;
            let key = visit.label + u64::from(reach) * STRAIGHT;
            self.memory.visits.list[self.parent as usize].key = key;
            self.memory.queue.push((key >> BUCKET_BITS) as u32, self.parent)?;
        }
        Ok(())
    }

    /// Takes every portal from a visit's cell. Says whether labels could hold all their costs.
    #[inline(never)]
    fn jump_from(&mut self, visit: &Visit) -> Result<bool> {
        for (portal, hop) in self.view.hops(self.layout.pos(visit.spot), Direction::Forward) {
            let Some(fare) = self.metric.fare(portal.cost) else { return Ok(false) };
            let (label, slot) = (visit.label + fare, portal.id.slot);
            match hop {
                Hop::To(landing) => self.land(landing, label, slot)?,
                Hop::Group => {
                    let best = self.memory.groups.get_or_insert(slot, || u64::MAX)?;
                    if label < *best {
                        *best = label;
                        for landing in self.view.members(portal) {
                            self.land(landing, label, slot)?;
                        }
                    }
                }
            }
        }
        Ok(true)
    }

    #[inline(never)]
    fn land(&mut self, pos: Pos, label: u64, portal: u32) -> Room<()> {
        self.arrive(self.layout.spot(pos), label, ALL_QUADRANTS, portal)
    }

    #[inline(always)]
    fn arrive(&mut self, spot: Spot, label: u64, quadrants: u8, portal: u32) -> Room<()> {
        let Some(opening) = self.memory.visits.opening(spot, label) else { return Ok(()) };
        let key = if self.bound.is_none() {
            let (column, row) = self.layout.column_and_row(spot);
            let (across, down) = (column.abs_diff(self.goal.0), row.abs_diff(self.goal.1));
            label + self.metric.walk(across.min(down), across.abs_diff(down))
        } else {
            self.bound_at(spot).saturating_add(label)
        };
        if key >= self.cutoff {
            return Ok(());
        }
        let visit = Visit { spot, parent: self.parent, portal, quadrants, label, key };
        let number = self.memory.visits.add(opening, visit)?;
        self.memory.queue.push((key >> BUCKET_BITS) as u32, number)
    }

    #[inline(never)]
    fn bound_at(&self, spot: Spot) -> u64 {
        match self.bound.as_ref().map_or(0.0, |bound| bound.at(self.layout.pos(spot))) {
            WALL => u64::MAX,
            cost => self.metric.at_least(cost),
        }
    }
}

impl Finds for Search<'_> {
    #[inline(always)]
    fn goal(&mut self, label: u64) {
        if label < self.cutoff {
            (self.cutoff, self.last) = (self.metric.cutoff_after(label), Some(self.parent));
        }
    }

    #[inline(always)]
    fn jump_point(&mut self, spot: Spot, label: u64, quadrants: u8) -> Room<()> {
        self.arrive(spot, label, quadrants, NONE)
    }

    #[inline(always)]
    fn passed(&mut self, cells: u32) {
        self.cells += u64::from(cells);
    }

    #[inline(always)]
    fn cut_short(&mut self) {
        self.cut_short = true;
    }
}
