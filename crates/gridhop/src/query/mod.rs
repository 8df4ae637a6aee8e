//! What is asked: checks a question and hands it to the plan.

pub mod chunks;
mod games;
mod plain;

use std::fmt;
use std::ops::ControlFlow;

use crate::engines::Detail;
use crate::engines::jump_points::PrivateBlocks;
use crate::grid::Walker;
use crate::heading::Direction;
use crate::memory::{try_collect, try_extend};
use crate::number::forgiving;
use crate::parallel::thread_count;
use crate::plan::field::{FieldQuestion, FieldState};
use crate::plan::path::{self, PathOptions};
use crate::plan::{Context, Demand, Workspace, index, many};
use crate::progress::{Watch, watching};
use crate::searcher::with_pooled_searcher;
use crate::slim::IS_SLIM;
use crate::steps::{Obstacles, Restrictions, Spared, View};
use crate::{Error, Field, Grid, IndexUse, Matrix, Outcome, Pos, Result, Searcher, Source, WALL};

type Progress<'a> = Box<dyn FnMut(u64, u64) -> ControlFlow<()> + 'a>;
type Work<'a> = &'a mut dyn FnMut(Context<'_>, &mut [Workspace], Watch<'_>) -> Result<()>;

/// A question with options: set any of them, then ask.
///
/// ```
/// use gridhop::{Grid, Outcome, Reason};
///
/// let grid = Grid::filled((8, 8), 1.0)?;
/// let guards = [(1, 0), (1, 1)];
/// let outcome = grid.query().avoid(guards).max_cost(6.0).path([(0, 0)], [(3, 0), (7, 7)])?;
/// assert_eq!(outcome, Outcome::None(Reason::OverLimit));
/// # Ok::<(), gridhop::Error>(())
/// ```
#[must_use = "a query does nothing until a question is asked"]
pub struct Query<'a> {
    grid: &'a Grid,
    max_cost: f64,
    walker: Walker,
    obstacles: Obstacles,
    within: Option<f64>,
    waypoints: bool,
    closest: bool,
    threads: usize,
    index: IndexUse,
    searcher: Option<&'a mut Searcher>,
    progress: Option<Progress<'a>>,
    /// An option could not be stored, which the question will report.
    lacks_memory: bool,
}

/// The options.
impl<'a> Query<'a> {
    #[inline]
    fn new(grid: &'a Grid) -> Self {
        Self {
            grid,
            max_cost: f64::INFINITY,
            walker: Walker::default(),
            obstacles: Obstacles::default(),
            within: None,
            waypoints: false,
            closest: false,
            threads: 0,
            index: IndexUse::Auto,
            searcher: None,
            progress: None,
            lacks_memory: false,
        }
    }

    /// Returns nothing dearer than this. The search ends there, so a low limit is quick.
    ///
    /// A fractional cost that is over it by rounding alone, one part in 10¹², counts as equal.
    pub fn max_cost(self, max_cost: f64) -> Self {
        Self { max_cost, ..self }
    }

    /// Makes cells walls for this question alone. Calls add up.
    ///
    /// The starts of a path, and the sources or goals of a field, are spared, so that a unit can
    /// avoid all units. So is every cell that a large unit covers there. A matrix or a batch spares none.
    pub fn avoid(mut self, cells: impl IntoIterator<Item = impl Into<Pos>>) -> Self {
        self.lacks_memory |=
            try_extend(&mut self.obstacles.avoid, cells.into_iter().map(Into::into)).is_err();
        self
    }

    /// Turns off the portals of this name or tag for this question alone. Calls add up.
    pub fn without(mut self, name: impl Into<String>) -> Self {
        self.obstacles.without.push(name.into());
        self
    }

    /// Where a path reaches no goal, ends it as near to one as it can get.
    ///
    /// It ends on a goal's floor, at the cell with the least distance to a goal over open ground,
    /// and among those at the cheapest to reach. Goals on walls count. The answer is then
    /// [`Outcome::Closest`]. Fields and matrices ignore this option.
    pub fn closest(self, closest: bool) -> Self {
        Self { closest, ..self }
    }

    /// The most threads for a batch, a matrix or an index that they build. The default, 0, is all cores.
    /// The answer is the same for any number.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Whether to answer through an index. Costs are the same either way; equal routes may differ.
    ///
    /// Under [`IndexUse::Auto`], the default, the grid's own index serves wherever it is quicker. If
    /// the grid has none that is fresh, a large matrix or batch builds one for itself, within
    /// [the grid's budget](Grid::set_index_budget). Under [`IndexUse::Always`] any path, matrix or
    /// batch does so. To keep an index between questions, call [`Grid::build_index`].
    pub fn index(self, index: IndexUse) -> Self {
        Self { index, ..self }
    }

    /// Uses this scratch memory, and leaves the question's stats in it.
    pub fn searcher(self, searcher: &'a mut Searcher) -> Self {
        Self { searcher: Some(searcher), ..self }
    }

    /// Has long work call back often, on the calling thread, with the work done and the most that
    /// there can be. Returning `Break` ends the question with [`Error::Cancelled`].
    pub fn progress(self, progress: impl FnMut(u64, u64) -> ControlFlow<()> + 'a) -> Self {
        Self { progress: Some(Box::new(progress)), ..self }
    }
}

#[allow(clippy::missing_errors_doc, reason = "said once, below")]
/// The questions. Each fails if a position is outside the grid, a number or a name is not
/// valid, memory runs out, or it is cancelled.
impl Query<'_> {
    /// The cheapest route from any start to any goal. Those on walls are passed over.
    pub fn path(
        self,
        starts: impl IntoIterator<Item = impl Into<Source>>,
        goals: impl IntoIterator<Item = impl Into<Pos>>,
    ) -> Result<Outcome> {
        self.one_path(starts, goals, Detail::Route)
    }

    /// Like [`path`](Self::path), but only the cost of its route.
    pub fn path_cost(
        self,
        starts: impl IntoIterator<Item = impl Into<Source>>,
        goals: impl IntoIterator<Item = impl Into<Pos>>,
    ) -> Result<Option<f64>> {
        Ok(self.one_path(starts, goals, Detail::Cost)?.path().map(|path| path.cost))
    }

    /// The cheapest route to every cell from its nearest source.
    pub fn field_from(self, sources: impl IntoIterator<Item = impl Into<Source>>) -> Result<Field> {
        self.field(sources, Direction::Forward)
    }

    /// The cheapest route from every cell to its nearest goal.
    pub fn field_to(self, goals: impl IntoIterator<Item = impl Into<Source>>) -> Result<Field> {
        self.field(goals, Direction::Backward)
    }

    /// The cheapest cost from each of some points to each of some others.
    pub fn matrix(self, from: &[Pos], to: &[Pos]) -> Result<Matrix> {
        self.check(from.iter().chain(to))?;
        let (limit, threads) = (forgiving(self.max_cost), self.threads);
        let workers = thread_count(threads).min(from.len().min(to.len()));
        self.ask(&[], Demand::Matrix { from, to, limit }, workers, |context, workers, watch| {
            let context = &Context { view: context.view.with_pads(watch)?, ..context };
            many::matrix(context, (from, to), limit, (workers, threads), watch)
        })
    }

    /// The path for each pair of a start and a goal, in order.
    pub fn batch(self, pairs: &[(Pos, Pos)]) -> Result<Vec<Outcome>> {
        self.many_paths(pairs, Detail::Route, |outcome| outcome)
    }

    /// Like [`batch`](Self::batch), but only the costs, with infinity for no route.
    pub fn batch_costs(self, pairs: &[(Pos, Pos)]) -> Result<Vec<f64>> {
        self.many_paths(pairs, Detail::Cost, |outcome| {
            outcome.path().map_or(WALL, |path| path.cost)
        })
    }

    #[inline]
    fn one_path(
        self,
        starts: impl IntoIterator<Item = impl Into<Source>>,
        goals: impl IntoIterator<Item = impl Into<Pos>>,
        detail: Detail,
    ) -> Result<Outcome> {
        let (mut starts, mut goals) = (List::of(starts)?, List::of(goals)?);
        let starts = Source::sort(self.grid.size(), starts.items())?;
        self.sorted_path(starts, goals.items(), detail)
    }

    fn sorted_path(self, starts: &[Source], goals: &[Pos], detail: Detail) -> Result<Outcome> {
        self.check(goals)?;
        let options = self.path_options(detail)?;
        self.ask(starts, Demand::Path, 1, |context, workers, watch| {
            let is_first_question = detail == Detail::Cost && context.derived.note_question();
            let context = &Context { is_first_question, ..context };
            path::outcome(context, starts, goals, options, &mut workers[0], watch)
        })
    }

    fn many_paths<T: Clone + Send>(
        self,
        pairs: &[(Pos, Pos)],
        detail: Detail,
        keep: fn(Outcome) -> T,
    ) -> Result<Vec<T>> {
        self.check(pairs.iter().flat_map(|(from, to)| [from, to]))?;
        let options = self.path_options(detail)?;
        let (demand, workers) =
            (Demand::Batch { pairs, limit: options.limit, detail }, thread_count(self.threads));
        self.ask(&[], demand, workers.min(pairs.len()), |context, workers, watch| {
            let context = &Context { view: context.view.with_pads(watch)?, ..context };
            many::batch(context, pairs, options, keep, workers, watch)
        })
    }

    fn field(
        mut self,
        sources: impl IntoIterator<Item = impl Into<Source>>,
        direction: Direction,
    ) -> Result<Field> {
        let (grid, mut field) = (self.grid, self.unanswered_field(sources, direction)?);
        run((self.searcher, self.progress), 1, |workers, watch| {
            field.update_in(grid, &mut workers[0], watch)
        })?;
        Ok(field)
    }

    fn unanswered_field(
        &mut self,
        sources: impl IntoIterator<Item = impl Into<Source>>,
        direction: Direction,
    ) -> Result<Field> {
        let mut sources = try_collect(sources.into_iter().map(Into::into))?;
        let distinct = Source::sort(self.grid.size(), &mut sources)?.len();
        sources.truncate(distinct);
        self.check_options()?;
        let (obstacles, limit) = (std::mem::take(&mut self.obstacles), forgiving(self.max_cost));
        let state = FieldState::new(
            FieldQuestion { sources, direction, limit, obstacles },
            self.grid.size(),
        );
        Ok(Field { state, walker: std::mem::take(&mut self.walker), lineage: None })
    }

    #[inline]
    fn path_options(&self, detail: Detail) -> Result<PathOptions> {
        let within =
            self.within.map(|radius| self.grid.size_of(&self.walker).map(|size| (radius, size)));
        let (limit, closest, waypoints) = (forgiving(self.max_cost), self.closest, self.waypoints);
        Ok(PathOptions { limit, closest, within: within.transpose()?, detail, waypoints })
    }

    fn check<'p>(&self, cells: impl IntoIterator<Item = &'p Pos>) -> Result<()> {
        cells.into_iter().try_for_each(|pos| self.grid.size().check(pos).map(drop))
    }

    #[inline]
    fn check_options(&self) -> Result<()> {
        match self.within {
            _ if self.lacks_memory => Err(Error::OutOfMemory),
            _ if self.max_cost.is_nan() => Err(Error::BadMaxCost),
            Some(radius) if radius.is_nan() || radius < 0.0 => Err(Error::BadRadius { radius }),
            _ => self
                .obstacles
                .without
                .iter()
                .try_for_each(|word| self.grid.map.portals.check_word(word)),
        }
    }

    /// Does work that an index may serve: the grid's own, or one built for this demand alone.
    #[inline]
    fn ask<T>(
        self,
        spared: &[Source],
        demand: Demand<'_>,
        workers: usize,
        work: impl FnOnce(Context<'_>, &mut [Workspace], Watch<'_>) -> Result<T>,
    ) -> Result<T> {
        if !IS_SLIM {
            return self.ask_in_place(spared, demand, workers, work);
        }
        // Behind `dyn`, all questions share one copy of the rest.
        let (mut work, mut answer) = (Some(work), None);
        let once: Work<'_> = &mut |context, workers, watch| {
            answer = work.take().map(|work| work(context, workers, watch)).transpose()?;
            Ok(())
        };
        self.ask_in_place(spared, demand, workers, once)?;
        Ok(answer.expect("the work was done"))
    }

    #[inline]
    fn ask_in_place<T>(
        self,
        spared: &[Source],
        demand: Demand<'_>,
        workers: usize,
        work: impl FnOnce(Context<'_>, &mut [Workspace], Watch<'_>) -> Result<T>,
    ) -> Result<T> {
        self.check_options()?;
        let (usage, threads, private_blocks) = (self.index, self.threads, PrivateBlocks::default());
        let (grid, asked) = (self.grid, (&self.walker, &self.obstacles));
        run((self.searcher, self.progress), workers, |workers, watch| {
            let (Grid { map, derived, .. }, restrictions) = restricted(grid, asked, spared, watch)?;
            let view =
                restrictions.as_ref().map_or(View::bare(map), |it| View::without_pads(map, it));
            let (own, stats) = (index::fresh(&view, derived, usage), &mut workers[0].stats);
            let built =
                index::for_demand(&view, (derived, own), (usage, threads), demand, stats, watch)?;
            let (index, insists_on_index) = (built.as_deref().or(own), usage == IndexUse::Always);
            let plain = Context::plain(view, derived, &private_blocks);
            let mut after_building;
            let watch: Watch<'_> = if built.is_some() {
                after_building = index::in_half(1, demand, watch);
                &mut after_building
            } else {
                watch
            };
            work(Context { index, insists_on_index, ..plain }, workers, watch)
        })
    }
}

/// The grid of a walker's positions, and what the options take away there, if there are any.
#[inline]
fn restricted<'a>(
    grid: &'a Grid,
    (walker, obstacles): (&Walker, &Obstacles),
    spared: &[Source],
    watch: Watch<'_>,
) -> Result<(&'a Grid, Option<Restrictions>)> {
    let (positions, footprint) = grid.positions_of(walker, watch)?;
    if obstacles.are_none() {
        return Ok((positions, None));
    }
    let spared = Spared { by_avoid: spared, by_stop_at: spared };
    Ok((positions, Some(Restrictions::new((&positions.map, footprint), obstacles, spared, watch)?)))
}

#[inline]
fn run<T>(
    (searcher, mut progress): (Option<&mut Searcher>, Option<Progress<'_>>),
    workers: usize,
    work: impl FnOnce(&mut [Workspace], Watch<'_>) -> Result<T>,
) -> Result<T> {
    let watch = &mut watching(|done, total| {
        progress.as_mut().map_or(ControlFlow::Continue(()), |progress| progress(done, total))
    });
    let work = |searcher: &mut Searcher| work(searcher.workers(workers), watch);
    match searcher {
        Some(searcher) => searcher.answer(work),
        None => with_pooled_searcher(work),
    }
}

/// Starts or goals. Mostly there is one, which needs no allocation.
enum List<T> {
    One([T; 1]),
    Any(Vec<T>),
}

impl<T> List<T> {
    #[inline]
    fn of(items: impl IntoIterator<Item = impl Into<T>>) -> Result<Self> {
        let mut items = items.into_iter().map(Into::into).fuse();
        Ok(match (items.next(), items.next()) {
            (Some(only), None) => Self::One([only]),
            (first, second) => {
                Self::Any(try_collect(first.into_iter().chain(second).chain(items))?)
            }
        })
    }

    #[inline]
    fn items(&mut self) -> &mut [T] {
        match self {
            Self::One(one) => one,
            Self::Any(items) => items,
        }
    }
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query")
            .field("max_cost", &self.max_cost)
            .field("unit", &self.walker.unit)
            .field("avoid", &self.obstacles.avoid)
            .field("without", &self.obstacles.without)
            .field("closest", &self.closest)
            .field("threads", &self.threads)
            .field("index", &self.index)
            .finish_non_exhaustive()
    }
}
