//! Carries out the plan for a path: each engine in turn, until one answers.

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::Level;

use super::choice::{self, Guidance, NEARBY_BUDGET, Overrule};
use super::derived::Context;
use super::pace::{Allowance, Driver, Pace, at_once, pause};
use super::prepared::Prepared;
use super::seal_check::{Ending, SealCheck};
use super::workspace::Workspace;
use crate::answer::{Engine, Engines};
use crate::engines::best_first::{BestFirst, Setting};
use crate::engines::breadth::BreadthFirst;
use crate::engines::jump_points::{JumpPointSearch, Metric, Planes};
use crate::engines::landmarks::Aim;
use crate::engines::trace::Trace;
use crate::engines::wavefront::{self, Wavefront, small, word};
use crate::engines::{Attempt, Detail, Labels, Layout, PathQuestion, walk};
use crate::heading::Direction;
use crate::number::{Grain, Label, Scale};
use crate::progress::{Meter, Status, Watch};
use crate::simd::vectorized_wide;
use crate::slim::IS_SLIM;
use crate::steps::{Bound, Pricing};
use crate::tiling::TILE;
use crate::{Path, Pos, Result, Stats, WALL};

/// The cheapest route, unless that is over the limit.
pub(super) fn cheapest(
    context: &Context<'_>,
    question: &PathQuestion<'_>,
    workspace: &mut Workspace,
    watch: Watch<'_>,
) -> Result<Option<Path>> {
    let question = &PathQuestion { view: question.view.with_pads(watch)?, ..*question };
    if IS_SLIM {
        return at_once(cheapest_at(context, question, workspace, &mut Allowance::endless()));
    }
    let driver = &mut Driver { watch, cells: question.view.size().cells(), slice: workspace.slice };
    at_once(cheapest_at(context, question, workspace, driver))
}

/// The same at any pace. The view must have its pads.
pub(super) async fn cheapest_at(
    context: &Context<'_>,
    question: &PathQuestion<'_>,
    workspace: &mut Workspace,
    pace: &mut impl Pace,
) -> Result<Option<Path>> {
    match quickly(context, question, workspace, pace)? {
        Break(path) => Ok(path),
        Continue(plan) => search(plan, context, question, workspace, pace).await,
    }
}

/// The slack keeps a route whose reported cost is the limit, however an engine rounds.
#[inline]
fn with_slack<'a>(question: &PathQuestion<'a>) -> PathQuestion<'a> {
    PathQuestion { limit: question.limit + question.limit.abs().min(1e300) * 1e-9, ..*question }
}

/// The first part of that: makes the plan, and tries the engines that never pause.
#[inline]
pub(super) fn quickly(
    context: &Context<'_>,
    question: &PathQuestion<'_>,
    workspace: &mut Workspace,
    pace: &mut impl Pace,
) -> Result<ControlFlow<Option<Path>, Engines>> {
    let (limit, question) = (question.limit, &with_slack(question));
    let plan = choice::for_path(context, question, workspace.overrule);
    workspace.stats.record_plan(plan);
    for engine in plan.iter().take_while(|&engine| !IS_SLIM && engine < Engine::Walk) {
        if let Attempt::Answered(path) = without_pads(engine, context, question, workspace, pace)? {
            return Ok(Break(path.filter(|path| path.cost <= limit)));
        }
    }
    Ok(Continue(plan))
}

/// Tries an engine that has no use for the map's table of pads, or gets that for itself.
#[inline]
fn without_pads(
    engine: Engine,
    context: &Context<'_>,
    question: &PathQuestion<'_>,
    workspace: &mut Workspace,
    pace: &mut impl Pace,
) -> Result<Attempt> {
    let (level, mut meter) = (workspace.level, Meter::default());
    let (status, cost) = match (
        engine,
        context.index.and_then(Prepared::labels),
        wavefront::costs_of(&question.view),
    ) {
        (Engine::Index, Some(index), _) => {
            let watch = &mut |_, _| pace.report(0);
            let question = &PathQuestion { view: question.view.with_pads(watch)?, ..*question };
            let memory = workspace.index.get_or_insert_default();
            let attempt = index.path(question, memory, watch)?;
            let cells =
                if let Attempt::Answered(Some(path)) = &attempt { path.cells.len() } else { 0 };
            workspace.stats.record(engine, cells as u64 + memory.take_work());
            return Ok(attempt);
        }
        (Engine::WordWavefront, _, Some(costs)) => {
            meter.count(question.view.size().cells());
            (Status::Done, word::cost(question, costs))
        }
        (Engine::SmallWavefront, _, Some(costs)) => {
            vectorized_wide!(level, simd => small::cost(simd, question, costs, &mut meter))
        }
        _ => {
            let waves: &mut Wavefront = workspace.wavefront.get_or_insert_default();
            let question = &PathQuestion {
                view: waves.begin(question.view, &mut |_, _| pace.report(0))?,
                ..*question
            };
            (pace.finish(&mut meter, |meter| waves.advance(question, level, meter))?, waves.cost())
        }
    };
    workspace.stats.record(engine, meter.work());
    Ok(if status == Status::Done {
        Attempt::Answered(cost.map(Path::cost_only))
    } else {
        Attempt::GaveUp
    })
}

/// What the searches of one question share.
struct Searches<'a, P> {
    context: &'a Context<'a>,
    question: &'a PathQuestion<'a>,
    pace: &'a mut P,
    seal_check: SealCheck<'a>,
    stats: &'a mut Stats,
    level: Level,
    overrule: Overrule,
    aim: Option<Box<Aim>>,
}

/// The rest of the plan. The view must have its pads.
pub(super) async fn search(
    plan: Engines,
    context: &Context<'_>,
    question: &PathQuestion<'_>,
    workspace: &mut Workspace,
    pace: &mut impl Pace,
) -> Result<Option<Path>> {
    let Workspace { whole, real, jump_points, breadth, flood, stats, level, overrule, .. } =
        workspace;
    let (limit, question, level, overrule) =
        (question.limit, &with_slack(question), *level, *overrule);
    let seal_check = SealCheck::new(plan.has(Engine::Flood).then_some(flood), level);
    let mut searches =
        Searches { context, question, pace, seal_check, stats, level, overrule, aim: None };
    let mut rough_bound = None;
    for engine in plan.iter().skip_while(|&engine| engine < Engine::Walk) {
        let attempt = match engine {
            Engine::Walk => searches.walk(rough_bound.insert(searches.rough_bound())),
            Engine::Breadth => searches.breadth(breadth, plan).await?,
            Engine::JumpPoints => searches.jump_points(jump_points.get_or_insert_default()).await?,
            Engine::Landmarks => searches.landmarks((whole, real)).await?,
            Engine::Nearby => {
                let bound = rough_bound.take().unwrap_or_else(|| searches.rough_bound());
                searches.best_first(engine, bound, (whole, real)).await?
            }
            _ => {
                let bound = searches.close_bound()?;
                searches.best_first(engine, bound, (whole, real)).await?
            }
        };
        if let Attempt::Answered(path) = attempt {
            if searches.seal_check.meter.work() > 0 {
                searches.stats.record(Engine::Flood, searches.seal_check.meter.work());
            }
            return Ok(path.filter(|path| path.cost <= limit));
        }
    }
    unreachable!("every plan has the cell engine, which does not give up")
}

impl<P: Pace> Searches<'_, P> {
    fn rough_bound(&self) -> Bound {
        let rings = choice::steps_apart(self.question) / TILE + 1;
        Bound::rough(&self.question.view, self.question.goals, rings)
    }

    fn close_bound(&mut self) -> Result<Bound> {
        let view = &self.question.view;
        let cheap = self.context.derived.cheap.get(view, &mut |_, _| self.pace.report(0))?;
        Ok(Bound::close(view, self.question.goals, cheap))
    }

    fn walk(&mut self, bound: &Bound) -> Attempt {
        let PathQuestion { view, starts, goals, .. } = self.question;
        let Some(path) = walk::path(view, bound, starts[0], goals[0]) else {
            return Attempt::GaveUp;
        };
        self.stats.record(Engine::Walk, path.cells.len() as u64);
        Attempt::Answered(Some(path))
    }

    async fn jump_points(&mut self, search: &mut JumpPointSearch) -> Result<Attempt> {
        let Self { context, question, level, .. } = *self;
        let Some((metric, planes)) = jump_point_planes(context, question)? else {
            return Ok(Attempt::GaveUp);
        };
        if choice::is_too_cluttered(&planes, question, self.overrule)? {
            return Ok(Attempt::GaveUp);
        }
        search.begin(question, metric, self.close_bound()?)?;
        let (engine, mut meter) = (Engine::JumpPoints, Meter::default());
        let ending = loop {
            while self.pace.waits(|| search.so_far(question)) {
                pause().await;
            }
            let advance = |meter: &mut Meter| search.advance(planes, level, meter);
            if let Some(ending) =
                self.seal_check.take_turns(question, engine, self.pace, &mut meter, advance)?
            {
                break ending;
            }
        };
        self.stats.record(engine, meter.work());
        Ok(match ending {
            Ending::Done => search.answer(question)?,
            Ending::GaveUp => Attempt::GaveUp,
            Ending::Sealed => self.sealed(),
        })
    }

    async fn breadth(
        &mut self,
        search: &mut Option<Box<BreadthFirst>>,
        plan: Engines,
    ) -> Result<Attempt> {
        let (question, level, mut meter) = (self.question, self.level, Meter::default());
        let is_cluttered = || {
            let planes = jump_point_planes(self.context, question)?;
            planes.map_or(Ok(true), |(_, planes)| {
                choice::is_too_cluttered(&planes, question, self.overrule)
            })
        };
        let rival = match choice::guidance(question, (plan, self.overrule), level, is_cluttered)? {
            Guidance::Good => return Ok(Attempt::GaveUp),
            Guidance::Doubtful => Some(self.close_bound()?),
            Guidance::None => None,
        };
        let search = search.get_or_insert_default();
        search.begin(rival);
        let status = loop {
            while self.pace.waits(|| search.so_far(question)) {
                pause().await;
            }
            if let Some(status) =
                self.pace.give_turn(&mut meter, |meter| search.advance(question, level, meter))?
            {
                break status;
            }
        };
        self.stats.record(Engine::Breadth, meter.work());
        Ok(match (status, question.detail) {
            (Status::Done, Detail::Route) => Attempt::Answered(search.route(&question.view)?),
            (Status::Done, _) => {
                Attempt::Answered(search.cost(&question.view).map(Path::cost_only))
            }
            _ => Attempt::GaveUp,
        })
    }

    #[allow(clippy::type_complexity, reason = "these are two fields of a workspace")]
    async fn landmarks(
        &mut self,
        (whole, real): (&mut Option<Box<BestFirst<u32>>>, &mut Option<Box<BestFirst<f64>>>),
    ) -> Result<Attempt> {
        self.aim = self.context.index.and_then(|index| index.aim(self.question)).map(Box::new);
        if self.aim.is_none() {
            self.stats.record(Engine::Landmarks, 0);
            return Ok(Attempt::Answered(None));
        }
        let bound = self.close_bound()?;
        let attempt = self.best_first(Engine::Landmarks, bound, (whole, real)).await;
        // A thread's scratch memory must not keep a dropped index alive.
        whole.iter_mut().for_each(|search| search.set_aim(None));
        real.iter_mut().for_each(|search| search.set_aim(None));
        attempt
    }

    fn sealed(&self) -> Attempt {
        if let Some(flood) = self.seal_check.flood().filter(|_| !self.question.view.is_restricted())
        {
            self.context.derived.dead_ends.remember(flood);
        }
        Attempt::Answered(None)
    }

    /// Tries whole labels where they suit, and falls back on what always works.
    #[allow(clippy::type_complexity, reason = "these are two fields of a workspace")]
    async fn best_first(
        &mut self,
        engine: Engine,
        mut bound: Bound,
        (whole, real): (&mut Option<Box<BestFirst<u32>>>, &mut Option<Box<BestFirst<f64>>>),
    ) -> Result<Attempt> {
        let PathQuestion { view, starts, .. } = self.question;
        if starts.iter().all(|start| bound.at(start.pos) == WALL) {
            return Ok(Attempt::Answered(None));
        }
        if let Some(scale) = view.label_scale(starts, Grain::WHOLE, bound.rate) {
            let search = whole.get_or_insert_default();
            match self.best_first_in(engine, search, scale, bound).await? {
                Attempt::Overflowed => bound = self.close_bound()?,
                attempt => return Ok(attempt),
            }
        }
        self.best_first_in(engine, real.get_or_insert_default(), Scale::REAL, bound).await
    }

    async fn best_first_in<L: Label>(
        &mut self,
        engine: Engine,
        search: &mut BestFirst<L>,
        scale: Scale,
        bound: Bound,
    ) -> Result<Attempt> {
        let (question @ PathQuestion { view, starts, goals, limit, .. }, mut meter) =
            (self.question, Meter::default());
        let pricing = Pricing { direction: Direction::Forward, scale, level: self.level };
        let uses_tiles = engine != Engine::Cells && !Layout::of(view.size()).is_thin;
        search.begin(view, Setting { pricing, limit: *limit, bound: Some(bound), uses_tiles })?;
        search.set_aim(self.aim.as_deref());
        search.add_goals(goals)?;
        let ending = loop {
            while self.pace.waits(|| search.so_far(question)) {
                pause().await;
            }
            let mut advance = |meter: &mut Meter| search.advance(view, starts, meter);
            if engine == Engine::Nearby {
                let is_done = advance(meter.allow(NEARBY_BUDGET))? == Status::Done;
                self.pace.count(meter.work());
                break if is_done { Ending::Done } else { Ending::GaveUp };
            }
            if let Some(ending) =
                self.seal_check.take_turns(question, engine, self.pace, &mut meter, advance)?
            {
                break ending;
            }
        };
        search.record(engine, self.stats);
        let (goal, labels) = (search.best_goal(), search.labels_mut());
        Ok(match (ending, goal) {
            (Ending::GaveUp, _) => Attempt::GaveUp,
            (Ending::Sealed, _) => self.sealed(),
            (Ending::Done, None) if labels.near_overflow(labels.slots()) => Attempt::Overflowed,
            (Ending::Done, None) => Attempt::Answered(None),
            (Ending::Done, Some(goal)) => {
                Attempt::Answered(Some(path_to(goal, question, (labels, scale), self.pace).await?))
            }
        })
    }
}

#[inline]
fn jump_point_planes<'a>(
    context: &'a Context<'a>,
    question: &'a PathQuestion<'a>,
) -> Result<Option<(Metric, Planes<'a>)>> {
    let Some(metric) = choice::jump_point_metric(question) else { return Ok(None) };
    let (shared, private) = (&context.derived.blocks, context.private_blocks);
    Ok(Some((metric, Planes::of(&question.view, metric.plain, shared, private)?)))
}

/// The path to a cell that a search from the question's starts has reached.
pub(super) async fn path_to<L: Label>(
    end: Pos,
    question: &PathQuestion<'_>,
    (labels, scale): (&mut Labels<L>, Scale),
    pace: &mut impl Pace,
) -> Result<Path> {
    if question.detail == Detail::Cost && scale.is_exact() {
        return Ok(Path::cost_only(labels.get(end).to_cost(scale)));
    }
    let (mut trace, mut meter) = (Trace::from(end, labels, scale), Meter::default());
    while pace.give_turn(&mut meter, |meter| trace.advance(question, labels, meter))?.is_none() {
        while pace.waits(|| Ok(None)) {
            pause().await;
        }
    }
    Ok(trace.into_path())
}
