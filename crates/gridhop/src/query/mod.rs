//! What is asked: checks a question and hands it to the planner.

mod plain;
mod searcher;
mod source;

use std::fmt;
use std::ops::ControlFlow;

pub use searcher::Searcher;
pub(crate) use searcher::with_pooled_searcher;
pub use source::Source;

use crate::grid::view::{Direction, Restrictions, View};
use crate::index::{Demand, Guide};
use crate::parallel::{Progress, Watch, report, thread_count};
use crate::search::{Detail, FieldQuestion, PathOptions, Scratch, many, planner};
use crate::{Error, Field, Grid, IndexUse, Matrix, Outcome, Pos, Result, WALL};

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
    avoid: Vec<Pos>,
    without: Vec<String>,
    closest: bool,
    threads: usize,
    index: IndexUse,
    searcher: Option<&'a mut Searcher>,
    progress: Option<Progress<'a>>,
}

/// The options.
impl<'a> Query<'a> {
    fn new(grid: &'a Grid) -> Self {
        Self {
            grid,
            max_cost: f64::INFINITY,
            avoid: Vec::new(),
            without: Vec::new(),
            closest: false,
            threads: 0,
            index: IndexUse::Auto,
            searcher: None,
            progress: None,
        }
    }

    /// Returns nothing dearer than this. The search ends there, so a low limit is quick.
    pub fn max_cost(self, max_cost: f64) -> Self {
        Self { max_cost, ..self }
    }

    /// Makes cells walls for this question alone. Calls add up.
    ///
    /// The starts of a path, and the sources or goals of a field, are spared, so that a unit can
    /// avoid all units. A matrix or a batch spares none.
    pub fn avoid(mut self, cells: impl IntoIterator<Item = impl Into<Pos>>) -> Self {
        self.avoid.extend(cells.into_iter().map(Into::into));
        self
    }

    /// Turns off the portals of this name for this question alone. Calls add up.
    pub fn without(mut self, name: impl Into<String>) -> Self {
        self.without.push(name.into());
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

    /// The most threads for a batch, a matrix or a large field. The default, 0, is all cores.
    /// The answer is the same for any number.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Whether to answer through an index. Costs are the same either way; equal routes may differ.
    ///
    /// Under [`IndexUse::Auto`], the default, the grid's own index serves wherever it is quicker. If
    /// the grid has none that is fresh, a large matrix or batch builds one for itself, of at most
    /// 2 GiB. Under [`IndexUse::Always`] any path, matrix or batch does so, or fails with
    /// [`Error::IndexTooLarge`]. To keep an index between questions, call [`Grid::build_index`].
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
/// The questions. Each fails if a position is outside the grid, a number or a portal's name is not
/// valid, memory runs out, or it is cancelled.
impl Query<'_> {
    /// The cheapest route from any start to any goal. Those on walls are passed over.
    pub fn path(
        self,
        starts: impl IntoIterator<Item = impl Into<Source>>,
        goals: impl IntoIterator<Item = impl Into<Pos>>,
    ) -> Result<Outcome> {
        let starts = Source::sorted(self.grid.size, starts)?;
        self.one_path(
            &starts,
            &goals.into_iter().map(Into::into).collect::<Vec<_>>(),
            Detail::Route,
        )
    }

    /// Like [`path`](Self::path), but only the cost of its route.
    pub fn path_cost(
        self,
        starts: impl IntoIterator<Item = impl Into<Source>>,
        goals: impl IntoIterator<Item = impl Into<Pos>>,
    ) -> Result<Option<f64>> {
        let starts = Source::sorted(self.grid.size, starts)?;
        let goals: Vec<_> = goals.into_iter().map(Into::into).collect();
        Ok(self.one_path(&starts, &goals, Detail::Cost)?.path().map(|path| path.cost))
    }

    /// The cheapest route to every cell from its nearest source.
    pub fn field_from(self, sources: impl IntoIterator<Item = impl Into<Source>>) -> Result<Field> {
        let seeds = Source::sorted(self.grid.size, sources)?;
        self.field(seeds, Direction::Forward)
    }

    /// The cheapest route from every cell to its nearest goal.
    pub fn field_to(self, goals: impl IntoIterator<Item = impl Into<Source>>) -> Result<Field> {
        let seeds = Source::sorted(self.grid.size, goals)?;
        self.field(seeds, Direction::Backward)
    }

    /// The cheapest cost from each of some points to each of some others.
    pub fn matrix(mut self, from: &[Pos], to: &[Pos]) -> Result<Matrix> {
        self.check(from.iter().chain(to))?;
        let (restrictions, limit) = (self.restrictions(&[])?, self.max_cost);
        let view = View::restricted(self.grid, &restrictions)?;
        let threads = thread_count(self.threads).min(from.len().min(to.len()));
        let wish = (self.index, self.threads);
        self.run(threads, |workers, watch| {
            let stats = &mut workers[0].stats;
            if let Some(guide) =
                Guide::find(view, wish, Demand::Matrix { from, to, limit }, stats, watch)?
                && let Some(matrix) = guide.matrix(from, to, limit, wish.1, stats, watch)?
            {
                return Ok(matrix);
            }
            many::matrix(view, from, to, limit, workers, watch)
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

    fn one_path(mut self, starts: &[Source], goals: &[Pos], detail: Detail) -> Result<Outcome> {
        self.check(goals)?;
        let (restrictions, options) = (self.restrictions(starts)?, self.path_options(detail));
        let view = View::without_pads(self.grid, &restrictions);
        let view = if detail == Detail::Cost { view } else { view.with_pads()? };
        let wish = (self.index, self.threads);
        self.run(1, |workers, watch| {
            let guide = Guide::find(view, wish, Demand::Path, &mut workers[0].stats, watch)?;
            let options = PathOptions { guide: guide.as_ref(), ..options };
            planner::path(view, starts, goals, options, &mut workers[0], watch)
        })
    }

    fn many_paths<T: Clone + Send>(
        mut self,
        pairs: &[(Pos, Pos)],
        detail: Detail,
        keep: fn(Outcome) -> T,
    ) -> Result<Vec<T>> {
        self.check(pairs.iter().flat_map(|(from, to)| [from, to]))?;
        let (restrictions, options) = (self.restrictions(&[])?, self.path_options(detail));
        let view = View::restricted(self.grid, &restrictions)?;
        let threads = thread_count(self.threads).min(pairs.len());
        let (wish, demand) =
            ((self.index, self.threads), Demand::Batch { pairs, limit: options.limit, detail });
        self.run(threads, |workers, watch| {
            let guide = Guide::find(view, wish, demand, &mut workers[0].stats, watch)?;
            let options = PathOptions { guide: guide.as_ref(), ..options };
            many::batch(view, pairs, options, keep, workers, watch)
        })
    }

    fn field(mut self, seeds: Vec<Source>, direction: Direction) -> Result<Field> {
        let (grid, restrictions) = (self.grid, self.restrictions(&seeds)?);
        let avoid = std::mem::take(&mut self.avoid);
        let question =
            FieldQuestion { seeds, direction, limit: self.max_cost, avoid, restrictions };
        let threads = thread_count(self.threads);
        self.run(threads, |workers, watch| planner::field(grid, question, workers, watch))
    }

    fn path_options(&self, detail: Detail) -> PathOptions<'static> {
        PathOptions { guide: None, limit: self.max_cost, closest: self.closest, detail }
    }

    fn check<'p>(&self, cells: impl IntoIterator<Item = &'p Pos>) -> Result<()> {
        cells.into_iter().try_for_each(|pos| self.grid.size.check(pos).map(drop))
    }

    fn restrictions(&mut self, spared: &[Source]) -> Result<Restrictions> {
        if self.max_cost.is_nan() {
            return Err(Error::BadMaxCost);
        }
        self.without.iter().try_for_each(|name| self.grid.portals.check_name(name))?;
        Restrictions::new(self.grid, &self.avoid, spared, std::mem::take(&mut self.without))
    }

    fn run<T>(
        self,
        threads: usize,
        work: impl FnOnce(&mut [Scratch], Watch<'_>) -> Result<T>,
    ) -> Result<T> {
        let Self { searcher, mut progress, .. } = self;
        let work = |searcher: &mut Searcher| {
            work(searcher.workers(threads), &mut |done, total| report(&mut progress, done, total))
        };
        match searcher {
            Some(searcher) => searcher.answer(work),
            None => with_pooled_searcher(work),
        }
    }
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query")
            .field("max_cost", &self.max_cost)
            .field("avoid", &self.avoid)
            .field("without", &self.without)
            .field("closest", &self.closest)
            .field("threads", &self.threads)
            .field("index", &self.index)
            .finish_non_exhaustive()
    }
}
