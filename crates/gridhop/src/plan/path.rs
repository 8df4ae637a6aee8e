//! The outcome of a path question: what is passed over, what is known already, and what is left.

use std::borrow::Cow;

use super::derived::Context;
use super::workspace::Workspace;
use super::{closest, route};
use crate::engines::{Detail, PathQuestion, line};
use crate::memory::try_collect;
use crate::progress::Watch;
use crate::{Outcome, Path, Pos, Reason, Result, Source, WALL};

#[derive(Clone, Copy)]
pub(crate) struct PathOptions {
    pub(crate) limit: f64,
    pub(crate) closest: bool,
    pub(crate) detail: Detail,
}

/// The `starts` are sorted.
#[inline]
pub(crate) fn outcome(
    context: &Context<'_>,
    starts: &[Source],
    all_goals: &[Pos],
    PathOptions { limit, closest, detail }: PathOptions,
    workspace: &mut Workspace,
    watch: Watch<'_>,
) -> Result<Outcome> {
    let view = context.view;
    let starts = &*kept(starts, |start| view.is_ground(start.pos))?;
    let goals = &*kept(all_goals, |&goal| view.is_ground(goal))?;
    if starts.is_empty() {
        return Ok(Outcome::None(Reason::StartIsWall));
    }
    let finish = |mut path: Path| -> Result<Path> {
        if detail == Detail::Route {
            let starting_cost = Source::cost_at(starts, path.cells[0]).unwrap_or(0.0);
            line::straighten(&view, &mut path, starting_cost)?;
        }
        Ok(path)
    };
    let question = PathQuestion { view, starts, goals, limit, detail };
    if !goals.is_empty()
        && let Some(path) = within_limit(context, &question, workspace, watch)?
    {
        return finish(path).map(Outcome::Found);
    }
    if closest && !all_goals.is_empty() {
        let question = PathQuestion { view: view.with_pads(watch)?, goals: all_goals, ..question };
        match closest::path(context, &question, workspace, watch)? {
            // Within rounding of the limit, a goal may fall on either side of it.
            Some((path, true)) => return finish(path).map(Outcome::Found),
            Some((path, false)) => return finish(path).map(Outcome::Closest),
            None => {}
        }
    }
    Ok(Outcome::None(match limit {
        _ if goals.is_empty() => Reason::GoalIsWall,
        WALL => Reason::Unreachable,
        _ => Reason::OverLimit,
    }))
}

/// The cheapest route, unless it is known or found that there is none.
#[inline]
fn within_limit(
    context: &Context<'_>,
    question @ PathQuestion { view, starts, goals, limit, .. }: &PathQuestion<'_>,
    workspace: &mut Workspace,
    watch: Watch<'_>,
) -> Result<Option<Path>> {
    let dead_ends = &context.derived.dead_ends;
    dead_ends.find_areas_if_due(view, watch)?;
    if dead_ends.keep_apart(view, starts.iter().map(|start| start.pos), goals.iter().copied())? {
        return Ok(None);
    }
    let work_before = workspace.stats.cells();
    let path = route::within_limit(context, question, workspace, watch)?;
    if path.is_none() && *limit == WALL && !view.is_restricted() {
        dead_ends.count_failed_search(workspace.stats.cells() - work_before);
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
