//! The outcome of a path question: what is passed over, what is known already, and what is left.

use std::borrow::Cow;
use std::ops::ControlFlow::{self, Break, Continue};

use super::derived::Context;
use super::pace::{Allowance, Driver, Pace, at_once};
use super::workspace::Workspace;
use super::{closest, route};
use crate::answer::Engines;
use crate::engines::{Detail, PathQuestion, line, waypoints};
use crate::memory::try_collect;
use crate::progress::Watch;
use crate::slim::IS_SLIM;
use crate::steps::View;
use crate::{Outcome, Path, Pos, Reason, Result, Source, WALL};

#[derive(Clone, Copy)]
pub(crate) struct PathOptions {
    pub(crate) limit: f64,
    pub(crate) closest: bool,
    /// How near to a goal is enough, and the size of the unit.
    pub(crate) within: Option<(f64, u32)>,
    pub(crate) detail: Detail,
    pub(crate) waypoints: bool,
}

impl PathOptions {
    pub(super) fn cost_up_to(limit: f64) -> Self {
        Self { limit, closest: false, within: None, detail: Detail::Cost, waypoints: false }
    }
}

/// Where a route can begin and end, all on ground, and the goals as they were given.
pub(super) struct Ends<'a> {
    pub(super) starts: Cow<'a, [Source]>,
    pub(super) goals: Cow<'a, [Pos]>,
    given_goals: &'a [Pos],
}

impl<'a> Ends<'a> {
    #[inline]
    pub(super) fn of(
        view: &View<'_>,
        starts: &'a [Source],
        given_goals: &'a [Pos],
        options: PathOptions,
        watch: Watch<'_>,
    ) -> Result<Self> {
        let goals = match options.within {
            None => kept(given_goals, |&goal| view.is_ground(goal))?,
            Some(range) => {
                view.with_pads(watch)?.in_range((starts, given_goals), range, watch)?.into()
            }
        };
        Ok(Self { starts: kept(starts, |start| view.is_ground(start.pos))?, goals, given_goals })
    }

    #[inline]
    fn question<'q>(
        &'q self,
        view: View<'q>,
        PathOptions { limit, detail, .. }: PathOptions,
    ) -> PathQuestion<'q> {
        PathQuestion { view, starts: &self.starts, goals: &self.goals, limit, detail }
    }
}

/// The `starts` are sorted.
#[inline]
pub(crate) fn outcome(
    context: &Context<'_>,
    starts: &[Source],
    goals: &[Pos],
    options: PathOptions,
    workspace: &mut Workspace,
    watch: Watch<'_>,
) -> Result<Outcome> {
    if IS_SLIM {
        let pace = &mut Allowance::endless();
        return at_once(outcome_in_slices(context, (starts, goals), options, workspace, pace));
    }
    let ends = &Ends::of(&context.view, starts, goals, options, watch)?;
    let driver = &mut Driver { watch, cells: context.view.size().cells(), slice: workspace.slice };
    match with_no_search(context, (ends, options), workspace, driver)? {
        Break(outcome) => Ok(outcome),
        Continue(plan) => at_once(by_search(plan, context, (ends, options), workspace, driver)),
    }
}

/// The same at the pace of a job.
pub(crate) async fn outcome_in_slices(
    context: &Context<'_>,
    (starts, goals): (&[Source], &[Pos]),
    options: PathOptions,
    workspace: &mut Workspace,
    pace: &mut impl Pace,
) -> Result<Outcome> {
    let ends = &Ends::of(&context.view, starts, goals, options, &mut |_, _| Ok(()))?;
    match with_no_search(context, (ends, options), workspace, pace)? {
        Break(outcome) => Ok(outcome),
        Continue(plan) => by_search(plan, context, (ends, options), workspace, pace).await,
    }
}

/// The outcome if it is known or quick to get. Otherwise the plan, unless no goal can be reached.
#[inline]
fn with_no_search(
    context: &Context<'_>,
    (ends, options): (&Ends<'_>, PathOptions),
    workspace: &mut Workspace,
    pace: &mut impl Pace,
) -> Result<ControlFlow<Outcome, Option<Engines>>> {
    let (question @ PathQuestion { view, starts, goals, .. }, dead_ends) =
        (&ends.question(context.view, options), &context.derived.dead_ends);
    if starts.is_empty() {
        return Ok(Break(Outcome::None(Reason::StartIsWall)));
    }
    dead_ends.find_areas_if_due(view, &mut |_, _| pace.report(0))?;
    if !goals.is_empty()
        && !dead_ends.keep_apart(view, starts.iter().map(|it| it.pos), goals.iter().copied())?
    {
        let work_before = workspace.stats.cells();
        match route::quickly(context, question, workspace, pace)? {
            Continue(plan) => return Ok(Continue(Some(plan))),
            Break(Some(path)) => {
                return Ok(Break(Outcome::Found(finished(view, path, starts, options)?)));
            }
            Break(None) => dead_ends.count_failed_search(
                (&question.view, question.limit),
                workspace.stats.cells() - work_before,
            ),
        }
    }
    Ok(if options.closest { Continue(None) } else { Break(no_route(question)) })
}

async fn by_search(
    plan: Option<Engines>,
    context: &Context<'_>,
    (ends, options): (&Ends<'_>, PathOptions),
    workspace: &mut Workspace,
    pace: &mut impl Pace,
) -> Result<Outcome> {
    let view = context.view.with_pads(&mut |_, _| pace.report(0))?;
    let (question, finish) =
        (&ends.question(view, options), |path| finished(&view, path, &ends.starts, options));
    if let Some(plan) = plan {
        let work_before = workspace.stats.cells();
        if let Some(path) = route::search(plan, context, question, workspace, pace).await? {
            return finish(path).map(Outcome::Found);
        }
        context.derived.dead_ends.count_failed_search(
            (&question.view, question.limit),
            workspace.stats.cells() - work_before,
        );
    }
    if options.closest && !ends.given_goals.is_empty() {
        let question = &PathQuestion { goals: ends.given_goals, ..*question };
        // It is rare, and its state would double that of every question.
        match Box::pin(closest::path(context, question, workspace, pace)).await? {
            // Within rounding of the limit, a goal may fall on either side of it.
            Some((path, true)) => return finish(path).map(Outcome::Found),
            Some((path, false)) => return finish(path).map(Outcome::Closest),
            None => {}
        }
    }
    Ok(no_route(question))
}

fn no_route(question: &PathQuestion<'_>) -> Outcome {
    Outcome::None(match question.limit {
        _ if question.goals.is_empty() => Reason::GoalIsWall,
        WALL => Reason::Unreachable,
        _ => Reason::OverLimit,
    })
}

/// An engine's path as users get it.
#[inline]
pub(crate) fn finished(
    view: &View<'_>,
    mut path: Path,
    starts: &[Source],
    options: PathOptions,
) -> Result<Path> {
    if options.detail == Detail::Route {
        let starting_cost = Source::cost_at(starts, path.cells[0]).unwrap_or(0.0);
        if !path.is_partial {
            line::straighten(view, &mut path, starting_cost)?;
        }
        path.fares = view.fares(&path, starting_cost)?;
        if options.waypoints {
            path.waypoints = waypoints::of_route(view, &path)?;
        }
    }
    Ok(path)
}

/// The items that pass a test, without a copy if all do.
#[inline]
pub(super) fn kept<T: Clone>(items: &[T], test: impl Fn(&T) -> bool) -> Result<Cow<'_, [T]>> {
    if items.iter().all(&test) {
        return Ok(Cow::Borrowed(items));
    }
    try_collect(items.iter().filter(|item| test(item)).cloned()).map(Cow::Owned)
}
