//! Runs the cell or tile engine for a path, or for the costs from one point to many.

use super::bound::Bound;
use super::frontier::{Ending, Frontier, Setting};
use super::labels::Labels;
use super::lane::{Lane, Scale};
use super::queue::Queue;
use super::trace::Tracer;
use super::{Detail, Engine, PathQuestion, Scratch};
use crate::grid::view::Direction;
use crate::parallel::Watch;
use crate::{Path, Pos, Result, Source, Stats};

/// What came of one try with one engine and one kind of label.
pub(super) enum Attempt<T> {
    Answered(T),
    GaveUp,
    Overflowed,
}

/// The parts of a `Scratch` that one kind of label needs.
pub(super) struct Tools<'a, L> {
    pub(super) labels: &'a mut Labels<L>,
    pub(super) queue: &'a mut Queue,
    pub(super) stats: &'a mut Stats,
}

impl Scratch {
    pub(super) fn whole_tools(&mut self) -> Tools<'_, u32> {
        Tools { labels: &mut self.whole, queue: &mut self.queue, stats: &mut self.stats }
    }

    pub(super) fn real_tools(&mut self) -> Tools<'_, f64> {
        Tools { labels: &mut self.real, queue: &mut self.queue, stats: &mut self.stats }
    }
}

/// The cheapest route by one engine, unless that gives up after `budget` cells.
pub(super) fn path(
    question: &PathQuestion<'_>,
    bound: &Bound,
    (engine, budget): (Engine, u64),
    scratch: &mut Scratch,
    watch: Watch<'_>,
) -> Result<Attempt<Option<Path>>> {
    let setting = Setting {
        view: question.view,
        direction: Direction::Forward,
        scale: Scale::REAL,
        limit: question.limit,
        bound: Some(bound),
        engine,
        level: scratch.level,
    };
    if let Some(scale) = Scale::for_routes(question.view.grid, question.starts) {
        match path_in(question, Setting { scale, ..setting }, budget, scratch.whole_tools(), watch)?
        {
            Attempt::Overflowed => {}
            attempt => return Ok(attempt),
        }
    }
    path_in(question, setting, budget, scratch.real_tools(), watch)
}

fn path_in<L: Lane>(
    question: &PathQuestion<'_>,
    setting: Setting<'_>,
    budget: u64,
    Tools { labels, queue, stats }: Tools<'_, L>,
    watch: Watch<'_>,
) -> Result<Attempt<Option<Path>>> {
    let Setting { view, scale, .. } = setting;
    labels.reset(view.grid.tiling)?;
    let mut frontier = Frontier::new(setting, labels, queue);
    frontier.add_goals(question.goals)?;
    frontier.add_seeds(question.starts)?;
    let ending = frontier.run(budget, watch)?;
    stats.record(setting.engine.name(), frontier.work);
    let best_goal = frontier.best_goal;
    let path = match best_goal {
        _ if ending == Ending::GaveUp => return Ok(Attempt::GaveUp),
        None if labels.near_overflow(labels.slots()) => return Ok(Attempt::Overflowed),
        None => return Ok(Attempt::Answered(None)),
        Some(goal) if question.detail == Detail::Cost && scale.is_exact() => {
            Path::cost_only(labels.get(goal).to_cost(scale))
        }
        Some(goal) => Tracer { view, labels, scale, starts: question.starts }.route_to(goal)?,
    };
    Ok(Attempt::Answered(Some(path)))
}

/// Writes the cost between `point` and each of `others`, searching until `awaited` are all final.
pub(super) fn costs_in<L: Lane>(
    setting: Setting<'_>,
    (point, awaited): (Pos, &[Pos]),
    (others, costs): (&[Pos], &mut [f64]),
    Tools { labels, queue, stats }: Tools<'_, L>,
    watch: Watch<'_>,
) -> Result<Attempt<()>> {
    labels.reset(setting.view.grid.tiling)?;
    let mut frontier = Frontier::new(setting, labels, queue);
    frontier.await_cells(awaited);
    frontier.add_seeds(&[Source::from(point)])?;
    let ending = frontier.run(u64::MAX, watch)?;
    stats.record(setting.engine.name(), frontier.work);
    if ending == Ending::GaveUp {
        return Ok(Attempt::GaveUp);
    }
    if frontier.awaits_cells() && labels.near_overflow(labels.slots()) {
        return Ok(Attempt::Overflowed);
    }
    for (cost, &other) in costs.iter_mut().zip(others) {
        *cost = labels.get(other).to_cost(setting.scale);
    }
    Ok(Attempt::Answered(()))
}

impl<T> Attempt<T> {
    pub(super) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Attempt<U> {
        match self {
            Self::Answered(answer) => Attempt::Answered(convert(answer)),
            Self::GaveUp => Attempt::GaveUp,
            Self::Overflowed => Attempt::Overflowed,
        }
    }
}
