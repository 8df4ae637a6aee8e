//! The one place that chooses an engine.
//!
//! A choice that can affect which of several equal routes comes back goes by the grid and the
//! question alone: never by timing, the processor, the threads or the questions before it.

use std::borrow::Cow;
use std::sync::Arc;

use fearless_simd::Level;

use super::bound::Bound;
use super::frontier::Setting;
use super::lane::Scale;
use super::route::{self, Attempt};
use super::tree::{AnyTree, Tree, on_tree, split};
use super::{
    Detail, Engine, FieldQuestion, PathOptions, PathQuestion, Scratch, closest, jump, line, walk,
    wavefront,
};
use crate::grid::tiling::TILE;
use crate::grid::view::{Direction, Restrictions, View};
use crate::parallel::Watch;
use crate::{Field, Grid, Outcome, Path, Pos, Reason, Result, Source, WALL};

/// Answers a path question. The `starts` are sorted. Only a question of cost alone may come
/// with a view that lacks its pads.
pub(crate) fn path(
    view: View<'_>,
    starts: &[Source],
    all_goals: &[Pos],
    PathOptions { guide, limit, closest, detail }: PathOptions<'_>,
    scratch: &mut Scratch,
    watch: Watch<'_>,
) -> Result<Outcome> {
    let starts = &*kept(starts, |start| view.is_ground(start.pos));
    let goals = &*kept(all_goals, |&goal| view.is_ground(goal));
    if starts.is_empty() {
        return Ok(Outcome::None(Reason::StartIsWall));
    }
    let finish = |mut path: Path| {
        if detail == Detail::Route {
            let starting_cost = Source::cost_at(starts, path.cells[0]).unwrap_or(0.0);
            line::straighten(&view, &mut path, starting_cost);
        }
        path
    };
    let (grid, points) = (view.grid, starts.iter().map(|start| start.pos));
    if !goals.is_empty() && !grid.areas.apart(grid, points, goals.iter().copied()) {
        let work_before = scratch.stats.cells();
        // The slack keeps a route whose reported cost is the limit, however an engine rounds.
        let question = PathQuestion {
            view,
            starts,
            goals,
            limit: limit + limit.abs().min(1e300) * 1e-9,
            detail,
        };
        let indexed = guide.and_then(|guide| guide.path(&question, scratch));
        match indexed.map_or_else(|| search(&question, scratch, watch), Ok)? {
            Some(path) if path.cost <= limit => return Ok(Outcome::Found(finish(path))),
            None if limit == WALL => {
                grid.areas.count_failed_search(scratch.stats.cells() - work_before);
                // A cost is often all that is ever asked of a grid, so that waits for a next question.
                if detail == Detail::Route {
                    grid.areas.label_if_worthwhile(grid);
                }
            }
            _ => {}
        }
    }
    if closest {
        let view = view.with_pads()?;
        if goals.is_empty() {
            // Walking up to a wall or a unit needs no flood, if any cell beside it can be reached.
            let options = PathOptions { guide, limit, closest: false, detail };
            let beside = closest::cells_beside(&view, all_goals);
            if let Outcome::Found(path) = path(view, starts, &beside, options, scratch, watch)? {
                return Ok(Outcome::Closest(path));
            }
        }
        let setting = field_setting(view, Direction::Forward, limit, scratch);
        let tree = grow(setting, starts, std::slice::from_mut(scratch), watch)?;
        let path = on_tree!(&tree, tree => {
            tree.read_ways(setting, starts, 1)?;
            closest::nearest_cell(grid, tree, all_goals)?.and_then(|end| tree.path(end, starts, Direction::Forward))
        });
        match path {
            // Within rounding of the limit, a goal may fall on either side of it.
            Some(path) if path.cells.last().is_some_and(|end| goals.contains(end)) => {
                return Ok(Outcome::Found(finish(path)));
            }
            Some(path) => return Ok(Outcome::Closest(finish(path))),
            None => {}
        }
    }
    Ok(Outcome::None(match limit {
        _ if goals.is_empty() => Reason::GoalIsWall,
        WALL => Reason::Unreachable,
        _ => Reason::OverLimit,
    }))
}

/// The cheapest route, by the quickest engine that applies.
fn search(
    question: &PathQuestion<'_>,
    scratch: &mut Scratch,
    watch: Watch<'_>,
) -> Result<Option<Path>> {
    if wavefront::applies(question)
        && scratch
            .insist
            .map_or_else(|| wavefront::pays(question), |engine| engine == Engine::Wavefront)
        && let Attempt::Answered(path) = wavefront::cost(question, scratch, watch)?
    {
        return Ok(path);
    }
    let question = &PathQuestion { view: question.view.with_pads()?, ..*question };
    if scratch.insist.is_none()
        && let Attempt::Answered(path) = search_nearby(question, scratch, watch)?
    {
        return Ok(path);
    }
    if let Attempt::Answered(path) = jump::path(question, scratch, watch)? {
        return Ok(path);
    }
    let bound = Bound::close(&question.view, question.goals);
    if question.starts.iter().all(|start| bound.at(start.pos) == WALL) {
        return Ok(None);
    }
    let mut engine = first_engine(scratch);
    loop {
        match route::path(question, &bound, (engine, u64::MAX), scratch, watch)? {
            Attempt::Answered(path) => return Ok(path),
            Attempt::GaveUp | Attempt::Overflowed => engine = Engine::Cells,
        }
    }
}

/// A short try at a goal that is close by, for which the setting-up of a long search would cost
/// more than the search.
fn search_nearby(
    question: &PathQuestion<'_>,
    scratch: &mut Scratch,
    watch: Watch<'_>,
) -> Result<Attempt<Option<Path>>> {
    const MOST_STEPS: u32 = 32;
    const BUDGET: u64 = 1 << 12;
    let (view, &[start], &[goal]) = (&question.view, question.starts, question.goals) else {
        return Ok(Attempt::GaveUp);
    };
    let steps = start.pos.x.abs_diff(goal.x).saturating_add(start.pos.y.abs_diff(goal.y));
    if start.pos.floor != goal.floor || steps > MOST_STEPS {
        return Ok(Attempt::GaveUp);
    }
    let bound = Bound::rough(view, question.goals, steps / TILE + 1);
    if let Some(path) = walk::path(view, &bound, start, goal) {
        scratch.stats.record("direct walk", path.cells.len() as u64);
        return Ok(Attempt::Answered(Some(path)));
    }
    route::path(question, &bound, (Engine::Tiles, BUDGET), scratch, watch)
}

/// Tiles are quicker than cells even for a few steps, so cells are only the last resort.
fn first_engine(scratch: &Scratch) -> Engine {
    if scratch.insist == Some(Engine::Cells) { Engine::Cells } else { Engine::Tiles }
}

/// Writes the cost from `point` to each of `others`, or going backward, from each of them.
pub(super) fn costs(
    view: View<'_>,
    (point, direction): (Pos, Direction),
    limit: f64,
    (others, costs): (&[Pos], &mut [f64]),
    scratch: &mut Scratch,
    watch: Watch<'_>,
) -> Result<()> {
    let grid = view.grid;
    let may_join = |&other: &Pos| {
        view.is_ground(other) && !grid.areas.apart(grid, [point].into_iter(), [other].into_iter())
    };
    let awaited = if view.is_ground(point) { kept(others, may_join) } else { Cow::default() };
    if awaited.is_empty() {
        return Ok(());
    }
    let work_before = scratch.stats.cells();
    let setting = field_setting(view, direction, limit, scratch);
    first_answer(setting, &[point.into()], |setting, whole| {
        let (from, to) = ((point, &*awaited), (others, &mut *costs));
        if whole {
            route::costs_in(setting, from, to, scratch.whole_tools(), watch)
        } else {
            route::costs_in(setting, from, to, scratch.real_tools(), watch)
        }
    })?;
    if limit == WALL && costs.iter().filter(|&&cost| cost < WALL).count() < awaited.len() {
        grid.areas.count_failed_search(scratch.stats.cells() - work_before);
    }
    Ok(())
}

pub(crate) fn field(
    grid: &Grid,
    question: FieldQuestion,
    workers: &mut [Scratch],
    watch: Watch<'_>,
) -> Result<Field> {
    let view = View::restricted(grid, &question.restrictions)?;
    let setting = field_setting(view, question.direction, question.limit, &workers[0]);
    let threads = field_threads(grid, question.limit, workers);
    let tree = grow(setting, &question.seeds, &mut workers[..threads], watch)?;
    let mut field =
        Field { question, size: grid.size, stamp: Some(grid.journal.stamp()), tree, unread: None };
    // Many large fields are wanted for their costs alone, so their ways wait until one is asked for.
    if on_tree!(&field.tree, tree => tree.labels.area()) >= (grid.size.cells() / 4).max(1 << 12) {
        field.unread = Some((Arc::new(grid.snapshot()), threads));
    } else {
        read_ways(&field, grid, threads, workers[0].level)?;
    }
    Ok(field)
}

/// Reads the ways of a field, unless that is done, from the grid that it answers for.
pub(crate) fn read_ways(field: &Field, grid: &Grid, threads: usize, level: Level) -> Result<()> {
    let FieldQuestion { seeds, direction, limit, restrictions, .. } = &field.question;
    let (view, direction, limit) = (View::restricted(grid, restrictions)?, *direction, *limit);
    let setting = Setting {
        view,
        direction,
        scale: Scale::REAL,
        limit,
        bound: None,
        engine: Engine::Tiles,
        level,
    };
    on_tree!(&field.tree, tree => tree.read_ways(setting, seeds, threads))
}

/// Repairs a field where the grid knows its edits since, and otherwise computes it afresh.
pub(crate) fn update_field(
    field: &mut Field,
    grid: &Grid,
    workers: &mut [Scratch],
    watch: Watch<'_>,
) -> Result<()> {
    if field.stamp == Some(grid.journal.stamp()) {
        return Ok(());
    }
    field.read_ways()?;
    field.unread = None;
    let question = &mut field.question;
    if grid.size != field.size {
        question.seeds.iter().try_for_each(|seed| grid.size.check(seed.pos).map(drop))?;
        let without = question.restrictions.without.clone();
        question.restrictions = Restrictions::new(grid, &question.avoid, &question.seeds, without)?;
    }
    let (view, seeds) = (View::restricted(grid, &question.restrictions)?, &question.seeds);
    let setting = field_setting(view, question.direction, question.limit, &workers[0]);
    let changes = field.stamp.take().and_then(|stamp| grid.journal.since(stamp));
    let repaired = match (&mut field.tree, changes) {
        (AnyTree::Whole(tree), Some(changes)) if Scale::exact(grid, seeds) == Some(tree.scale) => {
            tree.repair(setting, seeds, changes, &mut workers[0])
        }
        (AnyTree::Real(tree), Some(changes)) => {
            tree.repair(setting, seeds, changes, &mut workers[0])
        }
        _ => Ok(false),
    };
    if repaired != Ok(true) {
        // Half a repair is no field at all, so nothing of it may outlast a failure.
        (field.tree, field.size) = (AnyTree::Real(Tree::empty(grid, 0.0)?), grid.size);
        let tree = grow(setting, seeds, workers, watch)?;
        on_tree!(&tree, tree => tree.read_ways(setting, seeds, 1))?;
        field.tree = tree;
    }
    field.stamp = Some(grid.journal.stamp());
    Ok(())
}

fn grow(
    setting: Setting<'_>,
    seeds: &[Source],
    workers: &mut [Scratch],
    watch: Watch<'_>,
) -> Result<AnyTree> {
    first_answer(setting, seeds, |setting, whole| {
        Ok(if whole {
            Tree::grow(setting, seeds, workers, watch)?.map(AnyTree::Whole)
        } else {
            Tree::grow(setting, seeds, workers, watch)?.map(AnyTree::Real)
        })
    })
}

/// Threads pay only where a field may cover a large map.
fn field_threads(grid: &Grid, limit: f64, workers: &[Scratch]) -> usize {
    const LARGE: f64 = (1 << 19) as f64;
    let radius = limit / grid.cells.range.most;
    let pays = (grid.size.cells() as f64).min(radius * radius) >= LARGE
        || workers[0].insist == Some(Engine::Tiles);
    if pays {
        workers.len().min(split::most_threads(grid.tiling, grid.size.floors)).max(1)
    } else {
        1
    }
}

/// The setting of a search that spreads evenly, with no goal to head for.
fn field_setting<'a>(
    view: View<'a>,
    direction: Direction,
    limit: f64,
    scratch: &Scratch,
) -> Setting<'a> {
    let engine = first_engine(scratch);
    Setting {
        view,
        direction,
        scale: Scale::REAL,
        limit,
        bound: None,
        engine,
        level: scratch.level,
    }
}

/// Tries whole labels where they are exact, and falls back on what always works.
fn first_answer<'a, T>(
    mut setting: Setting<'a>,
    seeds: &[Source],
    mut attempt: impl FnMut(Setting<'a>, bool) -> Result<Attempt<T>>,
) -> Result<T> {
    let mut whole = Scale::exact(setting.view.grid, seeds);
    loop {
        setting.scale = whole.unwrap_or(Scale::REAL);
        match attempt(setting, whole.is_some())? {
            Attempt::Answered(answer) => return Ok(answer),
            Attempt::GaveUp => setting.engine = Engine::Cells,
            Attempt::Overflowed => whole = None,
        }
    }
}

/// The items that pass a test, without a copy if all do.
fn kept<T: Clone>(items: &[T], test: impl Fn(&T) -> bool) -> Cow<'_, [T]> {
    if items.iter().all(&test) {
        Cow::Borrowed(items)
    } else {
        items.iter().filter(|item| test(item)).cloned().collect()
    }
}
