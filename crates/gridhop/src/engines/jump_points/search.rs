//! A\* over jump points.

use fearless_simd::Level;

use super::Room;
use super::fan::{ALL_QUADRANTS, Apex, Fans, Finds};
use super::metric::{FRACTION_BITS, HORIZON, Metric, STRAIGHT};
use super::planes::{Numbering, Planes, PointId};
use super::queue::Queue;
use super::route;
use super::visits::{NONE, STEP, Visit, Visits};
use crate::engines::{Attempt, PathQuestion};
use crate::heading::{Direction, Heading, Headings};
use crate::progress::{Meter, Status};
use crate::simd::vectorized;
use crate::sparse::SparseMap;
use crate::steps::{Bound, Landing, Needs, View};
use crate::{Path, Pos, Result, WALL};

/// A bucket of the queue is two straight steps wide.
const BUCKET_BITS: u32 = FRACTION_BITS + 1;

/// The work that it may spend for each block in which it has found a jump point. That takes about
/// as long as the tile engine takes to cover the block.
const BUDGET_FOR_BLOCK: u64 = 6000;

/// The work before the budget is first looked at.
const GRACE: u64 = 2 * BUDGET_FOR_BLOCK;

/// What finding a jump point counts as. A line scanned is 1.
const WORK_FOR_POINT: u64 = 4;

/// A search, and the memory that the next one reuses.
#[derive(Default)]
pub(crate) struct JumpPointSearch {
    lists: Lists,
    state: Option<State>,
    /// How many visits `so_far` has looked through, and the bound and the number of the best.
    promising: (usize, Option<(u64, u32)>),
}

#[derive(Default)]
struct Lists {
    visits: Visits,
    queue: Queue,
    /// The least label with which each group was entered, by its slot.
    groups: SparseMap<u64>,
    /// The blocks of the visits that the budget has been reckoned for.
    blocks: SparseMap<()>,
    /// The column and row of each goal.
    goals: Vec<(u32, u32)>,
}

struct State {
    numbering: Numbering,
    metric: Metric,
    /// There is none where the distance to the one goal over plain ground will do.
    bound: Option<Bound>,
    first_goal: (u32, u32),
    /// Whether any cell has a move that fans do not find.
    has_stops: bool,
    /// The visit being expanded, and whether its reach has cut a fan short.
    parent: u32,
    cut_short: bool,
    /// Only keys under this can still lead to an answer.
    cutoff: u64,
    /// The visit from which the best route so far walks to a goal, and the number of that goal.
    best: Option<(u32, usize)>,
    work: u64,
    next_review: u64,
    visits_reviewed: usize,
}

/// Both, as one stretch of the search has them in hand. See [`Finds::IS_BARE`].
struct Expansion<'a, const IS_BARE: bool> {
    view: &'a View<'a>,
    lists: &'a mut Lists,
    state: State,
}

impl JumpPointSearch {
    pub(crate) fn begin(
        &mut self,
        question: &PathQuestion<'_>,
        metric: Metric,
        bound: Bound,
    ) -> Result<()> {
        let (PathQuestion { view, starts, goals, limit, .. }, lists) = (question, &mut self.lists);
        let numbering = Numbering::of(view.size());
        lists.visits.reset()?;
        lists.queue.reset();
        lists.groups.clear();
        lists.blocks.clear();
        lists.goals.clear();
        lists.goals.extend(goals.iter().map(|&goal| numbering.column_and_row(numbering.id(goal))));
        let is_direct = bound.is_direct() && bound.rate == metric.plain.cost;
        let irregular = Needs::VARIED_COSTS | Needs::BARRIERS | Needs::PORTALS;
        let state = State {
            numbering,
            metric,
            bound: (!is_direct).then_some(bound),
            first_goal: lists.goals[0],
            has_stops: view.needs().include_any(irregular),
            parent: NONE,
            cut_short: false,
            cutoff: metric.cutoff_for(*limit),
            best: None,
            work: 0,
            next_review: GRACE,
            visits_reviewed: 0,
        };
        let mut expansion = Expansion::<false> { view, lists, state };
        for start in *starts {
            let label = expansion.state.metric.starting(start.cost);
            expansion.land(start.pos, label, NONE)?;
        }
        (self.state, self.promising) = (Some(expansion.state), (0, None));
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn advance(
        &mut self,
        planes: Planes<'_>,
        level: Level,
        meter: &mut Meter,
    ) -> Result<Status> {
        let Some(state) = self.state.take() else { return Ok(Status::GaveUp) };
        let (before, goals) = (state.work, std::mem::take(&mut self.lists.goals));
        let fans = Fans::new(planes, &state.metric, &goals);
        let pause = before.saturating_add(meter.left());
        let (view, lists) = (planes.view, &mut self.lists);
        let is_direct = goals.len() == 1 && state.bound.is_none();
        let is_bare = is_direct && !state.has_stops && !view.is_restricted();
        let (state, status) = if is_bare {
            Expansion::<true> { view, lists, state }.run(&fans, pause, level)
        } else {
            Expansion::<false> { view, lists, state }.run(&fans, pause, level)
        };
        meter.count(state.work - before);
        (self.state, self.lists.goals) = (Some(state), goals);
        status
    }

    /// Once the search is done, the route or that there is none, unless rounding leaves it in doubt.
    pub(crate) fn answer(&self, question: &PathQuestion<'_>) -> Result<Attempt> {
        let Some(State { best: Some((last, goal)), metric, cutoff, has_stops, .. }) = self.state
        else {
            return Ok(Attempt::Answered(None));
        };
        let visits = &self.lists.visits.list;
        let path = route::unfold(question, metric.plain.cost, visits, last, question.goals[goal])?;
        let is_sure = metric.proves(cutoff, path.cost, has_stops);
        Ok(if is_sure { Attempt::Answered(Some(path)) } else { Attempt::GaveUp })
    }

    /// The route to the jump point whose lower bound is the least.
    pub(crate) fn so_far(&mut self, question: &PathQuestion<'_>) -> Result<Option<Path>> {
        let (visits, (seen, best)) = (&self.lists.visits.list, self.promising);
        let bounds = visits[seen..].iter().map(|visit| visit.key.saturating_sub(visit.label));
        self.promising = (visits.len(), bounds.zip(seen as u32..).chain(best).min());
        let (Some(state), Some((_, last))) = (&self.state, self.promising.1) else {
            return Ok(None);
        };
        let end = state.numbering.pos(visits[last as usize].at);
        route::unfold(question, state.metric.plain.cost, visits, last, end).map(Some)
    }

    pub(crate) fn memory(&self) -> usize {
        let Lists { visits, queue, groups, blocks, .. } = &self.lists;
        size_of::<Self>() + visits.memory() + queue.memory() + groups.memory() + blocks.memory()
    }
}

impl<const IS_BARE: bool> Expansion<'_, IS_BARE> {
    #[inline(always)]
    fn run(mut self, fans: &Fans<'_>, pause: u64, level: Level) -> (State, Result<Status>) {
        // There are no vectors here, but the newer instruction sets also shift and count bits better.
        let status = vectorized!(level, _simd => self.work_until(fans, pause));
        (self.state, status)
    }

    #[inline(always)]
    fn work_until(&mut self, fans: &Fans<'_>, pause: u64) -> Result<Status> {
        while self.state.work < pause {
            if self.state.work >= self.state.next_review && !self.is_within_budget()? {
                return Ok(Status::GaveUp);
            }
            let Some(number) = self.lists.queue.pop() else { return Ok(Status::Done) };
            let visit = self.lists.visits.list[number as usize];
            if visit.key >= self.state.cutoff {
                if visit.key >> BUCKET_BITS > self.state.cutoff >> BUCKET_BITS {
                    return Ok(Status::Done);
                }
                continue;
            }
            if visit.quadrants == 0 {
                continue;
            }
            if visit.key > HORIZON {
                return Ok(Status::GaveUp);
            }
            self.state.parent = number;
            if IS_BARE || !self.state.has_stops || self.leave_if_stop(fans, &visit)? {
                self.spread(fans, &visit)?;
            }
        }
        Ok(Status::Paused(self.lists.blocks.len() as u64 * Numbering::CELLS_IN_BLOCK))
    }

    #[cold]
    fn is_within_budget(&mut self) -> Result<bool> {
        let (Lists { visits, blocks, .. }, state) = (&mut *self.lists, &mut self.state);
        let mut budget = GRACE + blocks.len() as u64 * BUDGET_FOR_BLOCK;
        // Blocks are counted only until they allow as much work again.
        while let Some(visit) = visits.list.get(state.visits_reviewed)
            && budget < 2 * state.work
        {
            blocks.get_or_insert(state.numbering.block_of_id(visit.at), || ())?;
            budget = GRACE + blocks.len() as u64 * BUDGET_FOR_BLOCK;
            state.visits_reviewed += 1;
        }
        state.next_review = budget.min(state.work + (1 << 20));
        Ok(state.work < budget && visits.list.len() < Visits::MOST as usize)
    }

    #[inline(always)]
    fn spread(&mut self, fans: &Fans<'_>, visit: &Visit) -> Room<()> {
        // Fans stop where routes would cost twice the key, so that they do not grow with the map.
        // A visit whose fans were cut short comes round again, at that cost.
        let reach = ((2 * visit.key + 8 * STRAIGHT - visit.label) >> FRACTION_BITS) as u32;
        let apex = Apex { at: visit.at, label: visit.label, reach };
        let (mut quadrants, mut first) = (visit.quadrants, 0);
        if quadrants == ALL_QUADRANTS {
            // On open ground the goal's own quadrant settles the question.
            first = fans.goal_quadrant(visit.at);
        }
        loop {
            fans.scan(&apex, (first + quadrants.trailing_zeros() as usize) % 4, self)?;
            quadrants &= quadrants - 1;
            if quadrants == 0 || visit.key >= self.state.cutoff {
                break;
            }
        }
        if self.state.cut_short {
            self.state.cut_short = false;
            let (key, number) = (visit.label + u64::from(reach) * STRAIGHT, self.state.parent);
            self.lists.visits.list[number as usize].key = key;
            self.lists.queue.push((key >> BUCKET_BITS) as u32, number)?;
        }
        Ok(())
    }

    /// Takes the moves from a visit's cell that fans do not find. Says whether the cell is plain.
    #[inline(always)]
    fn leave_if_stop(&mut self, fans: &Fans<'_>, visit: &Visit) -> Result<bool> {
        let (block, x, y) = fans.planes.block_round(visit.at)?;
        let is_plain = !block.is_blocked(x, y);
        if !is_plain || block.is_stop(x, y) {
            self.leave_stop(fans, visit, if is_plain { block.regular_steps(x, y) } else { 0 })?;
        }
        Ok(is_plain)
    }

    #[inline(never)]
    fn leave_stop(&mut self, fans: &Fans<'_>, visit: &Visit, regular: Headings) -> Result<()> {
        let (view, pos) = (self.view, self.state.numbering.pos(visit.at));
        self.state.work += 4 * WORK_FOR_POINT;
        if let Some(goal) = fans.goal_at(visit.at) {
            self.goal(visit.label, goal);
        }
        for heading in Heading::in_set(view.exits(pos, Direction::Forward) & !regular) {
            let step = view.take_exit(pos, heading, Direction::Forward);
            let label = visit.label + self.state.metric.fare(step.cost);
            self.land(step.to, label, STEP)?;
        }
        for (portal, landing) in view.jumps(pos, Direction::Forward) {
            let (label, slot) = (visit.label + self.state.metric.fare(portal.cost), portal.id.slot);
            if let Landing::At(far) = landing {
                self.land(far, label, slot)?;
                continue;
            }
            let best = self.lists.groups.get_or_insert(slot, || u64::MAX)?;
            if label < *best {
                *best = label;
                view.ground_among(&portal.cells).try_for_each(|far| self.land(far, label, slot))?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn land(&mut self, pos: Pos, label: u64, by: u32) -> Room<()> {
        self.state.work += WORK_FOR_POINT;
        // With no bound, nothing leads to the goal's floor from another.
        let goal_floor = || self.state.numbering.floor_of_row(self.state.first_goal.1);
        if self.state.bound.is_none() && pos.floor != goal_floor() {
            return Ok(());
        }
        self.arrive(self.state.numbering.id(pos), label, ALL_QUADRANTS, by)
    }

    #[inline(always)]
    fn arrive(&mut self, at: PointId, label: u64, quadrants: u8, by: u32) -> Room<()> {
        let (state, visits) = (&self.state, &mut self.lists.visits);
        let mut visit =
            Visit { at, parent: state.parent, by, quadrants, covered: quadrants, label, key: 0 };
        let Some(opening) = visits.opening(&mut visit, state.metric.has_stairs()) else {
            return Ok(());
        };
        visit.key = if let Some(bound) = state.bound.as_ref().filter(|_| !IS_BARE) {
            bound_at(bound, state, at).saturating_add(label)
        } else {
            let (column, row) = state.numbering.column_and_row(at);
            let (across, down) =
                (column.abs_diff(state.first_goal.0), row.abs_diff(state.first_goal.1));
            label + state.metric.walk(across.min(down), across.abs_diff(down))
        };
        if visit.key >= state.cutoff {
            return Ok(());
        }
        let number = visits.add(opening, visit)?;
        self.lists.queue.push((visit.key >> BUCKET_BITS) as u32, number)
    }
}

#[inline(never)]
fn bound_at(bound: &Bound, state: &State, at: PointId) -> u64 {
    match bound.at(state.numbering.pos(at)) {
        WALL => u64::MAX,
        // Rounded the other way it is as close, and leaves equal keys equal.
        cost => state.metric.at_least(cost * (1.0 + 1e-15)),
    }
}

impl<const IS_BARE: bool> Finds for Expansion<'_, IS_BARE> {
    const IS_BARE: bool = IS_BARE;

    #[inline(always)]
    fn goal(&mut self, label: u64, goal: usize) {
        if label < self.state.cutoff {
            (self.state.cutoff, self.state.best) = (label, Some((self.state.parent, goal)));
        }
    }

    #[inline(always)]
    fn jump_point(&mut self, at: PointId, label: u64, quadrants: u8) -> Room<()> {
        self.state.work += WORK_FOR_POINT;
        self.arrive(at, label, quadrants, NONE)
    }

    #[inline(always)]
    fn scanned(&mut self, lines: u32) {
        self.state.work += u64::from(lines);
    }

    #[inline(always)]
    fn cut_short(&mut self) {
        self.state.cut_short = true;
    }
}
