use std::fmt;
use std::ops::ControlFlow;

use crate::engines::tree::on_tree;
use crate::engines::waypoints;
use crate::grid::Walker;
use crate::heading::Direction;
use crate::memory::try_filled;
use crate::plan::Workspace;
use crate::plan::field::FieldState;
use crate::progress::{Meter, Status, Ticker, Watch, watching};
use crate::searcher::with_pooled_searcher;
use crate::{Error, Grid, Path, Pos, Result, Size, WALL};

/// The cheapest cost and route of every cell, from the nearest source or to the nearest goal.
///
/// One field steers any number of units. Bounded by [`max_cost`](crate::Query::max_cost) it is a
/// unit's range of movement, and takes time and memory only for the cells in that range.
///
/// It shares the grid's cells as they were when it was made or last updated, and so keeps them in
/// memory if the grid is dropped.
///
/// ```
/// use gridhop::{Grid, Pos, WALL};
///
/// let mut grid = Grid::filled((5, 2), 1.0)?;
/// let mut field = grid.field_to([(4, 0)])?;
/// assert_eq!(field.cost((0, 0))?, 4.0);
/// assert_eq!(field.next((0, 0))?, Some(Pos::from((1, 0))));
///
/// grid.set_cost((2, 0), WALL)?;
/// field.update(&grid)?;
/// assert_eq!(field.cost((0, 0))?, 6.0);
/// # Ok::<(), gridhop::Error>(())
/// ```
#[derive(Clone)]
pub struct Field {
    pub(crate) state: FieldState,
    pub(crate) walker: Walker,
    /// That of the grid with which the latest update in slices began.
    pub(crate) lineage: Option<u64>,
}

/// The most steps that [`Field::waypoint`] looks ahead.
const LOOK_AHEAD: usize = 16;

#[allow(clippy::missing_errors_doc, reason = "said once, below")]
/// Every method that takes a position fails if that is outside the grid.
impl Field {
    /// The size of the grid.
    pub fn size(&self) -> Size {
        self.state.size
    }

    /// The cost of a cell, which is infinity where there is no route.
    #[inline]
    pub fn cost(&self, pos: impl Into<Pos>) -> Result<f64> {
        let pos = self.state.size.check(pos)?;
        Ok(on_tree!(self.state.tree()?, tree => tree.cost(pos)))
    }

    /// The cell one step or jump nearer to the source or goal, unless this is one or has no route.
    ///
    /// In a field to goals, that is where to move next. In a field from sources, it is where the
    /// route came from.
    #[inline]
    pub fn next(&self, pos: impl Into<Pos>) -> Result<Option<Pos>> {
        let (pos, sources) = (self.size().check(pos)?, &self.state.question.sources);
        // Each unit of a crowd misses the cache. With so little to do, several wait at once.
        match on_tree!(self.state.tree()?, tree => tree.plain_step(pos, sources)) {
            Some(to) => Ok(Some(to)),
            None => self.next_of_any_sort(pos),
        }
    }

    fn next_of_any_sort(&self, pos: Pos) -> Result<Option<Pos>> {
        let (tree, roots) = self.state.tree_with_roots()?;
        Ok(on_tree!(tree, tree => tree.next_move(pos, &roots).map(|next| next.to)))
    }

    /// A cell up to 16 steps along the route, as [`next`](Self::next) gives that, to which a
    /// straight line leads by the rule of [waypoints](crate::Query::waypoints).
    ///
    /// Where the next move is a jump or a step over a wrapping edge, it is the next cell.
    pub fn waypoint(&self, pos: impl Into<Pos>) -> Result<Option<Pos>> {
        let (pos, (tree, roots)) = (self.size().check(pos)?, self.state.tree_with_roots()?);
        let (mut cells, mut steps) = ([pos; LOOK_AHEAD + 1], 0);
        while steps < LOOK_AHEAD
            && let Some(next) = on_tree!(tree, tree => tree.next_move(cells[steps], &roots))
        {
            match next.portal {
                Some(_) if steps == 0 => return Ok(Some(next.to)),
                Some(_) => break,
                None => (cells[steps + 1], steps) = (next.to, steps + 1),
            }
        }
        let waypoint =
            || waypoints::next(&roots.view, &cells[..=steps], roots.direction.reversed());
        (steps > 0).then(waypoint).transpose()
    }

    /// The source or goal that a cell's route belongs to.
    pub fn nearest(&self, pos: impl Into<Pos>) -> Result<Option<Pos>> {
        let mut pos = pos.into();
        while let Some(next) = self.next(pos)? {
            pos = next;
        }
        Ok((self.cost(pos)? < WALL).then_some(pos))
    }

    /// For all cells, the place of the [`nearest`](Self::nearest) among the sources or goals as they
    /// were given, from 0, or -1 where there is none. Of several on one cell it is the first of the cheapest.
    ///
    /// ```
    /// let grid = gridhop::Grid::filled((4, 1), 1.0)?;
    /// assert_eq!(grid.field_from([(3, 0), (0, 0)])?.nearest_indices()?, [1, 1, 0, 0]);
    /// # Ok::<(), gridhop::Error>(())
    /// ```
    pub fn nearest_indices(&self) -> Result<Vec<i32>> {
        self.nearest_indices_with(|_, _| ControlFlow::Continue(()))
    }

    /// Like [`nearest_indices`](Self::nearest_indices), with a callback as in
    /// [`Query::progress`](crate::Query::progress).
    pub fn nearest_indices_with(
        &self,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<i32>> {
        let (mut watch, cells) = (watching(progress), self.size().cells());
        self.state.read_routes(&mut |done, _| watch(done.min(cells) / 2, cells))?;
        let ((tree, roots), watch) =
            (self.state.tree_with_roots()?, &mut |_, _| watch(cells / 2, cells));
        on_tree!(tree, tree => tree.source_places(&roots, &mut Ticker::new(watch)))
    }

    /// A cell's whole route, in the order of walking: from its source, or to its goal.
    pub fn path(&self, pos: impl Into<Pos>) -> Result<Option<Path>> {
        let (pos, (tree, roots)) = (self.size().check(pos)?, self.state.tree_with_roots()?);
        on_tree!(tree, tree => tree.path(pos, &roots))
    }

    /// Every cell that has a route, with its cost, in the order of the grid's cells.
    pub fn reached(&self) -> impl Iterator<Item = (Pos, f64)> {
        let cells: Box<dyn Iterator<Item = _> + Send> = match self.state.tree() {
            Ok(tree) => on_tree!(tree, tree => Box::new(tree.reached())),
            Err(_) => Box::new(std::iter::empty()),
        };
        cells
    }

    /// The costs of all cells, with infinity where there is no route.
    pub fn costs(&self) -> Result<Vec<f64>> {
        let mut costs = try_filled(0.0, self.state.size.cells() as usize)?;
        self.write_costs(0, &mut costs)?;
        Ok(costs)
    }

    /// Fills a buffer with whole rows of [`costs`](Self::costs), from `first_row` on. The rows of
    /// each floor follow those of the floor before.
    ///
    /// It fails if the buffer ends inside a row or after the last one.
    pub fn write_costs(&self, first_row: usize, costs: &mut [f64]) -> Result<()> {
        let width = self.state.size.width as usize;
        let rows_left = (self.state.size.cells() as usize / width).saturating_sub(first_row);
        let fitting = (costs.len() / width).min(rows_left) * width;
        if costs.len() != fitting {
            return Err(Error::WrongLength { expected: fitting as u64, found: costs.len() as u64 });
        }
        on_tree!(self.state.tree()?, tree => tree.write_rows(first_row, costs));
        Ok(())
    }

    /// Brings the field up to date with an edited grid. It then equals a fresh one with the same
    /// sources and options. The work follows the cells that the edits affect, and is never much
    /// more than that of a fresh field with its routes. After two or more large repairs in a row,
    /// up to 64 updates begin afresh.
    ///
    /// It fails if a source or an avoided cell lies outside `grid`, if that lacks its unit, or if
    /// memory runs out. A field whose update has stopped half-way reaches no cell, and its other
    /// methods fail with [`Error::UnfinishedUpdate`], until an update succeeds.
    pub fn update(&mut self, grid: &Grid) -> Result<()> {
        self.update_with(grid, |_, _| ControlFlow::Continue(()))
    }

    /// Like [`update`](Self::update), with a callback as in [`Query::progress`](crate::Query::progress).
    pub fn update_with(
        &mut self,
        grid: &Grid,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let watch = &mut watching(progress);
        with_pooled_searcher(|searcher| self.update_in(grid, &mut searcher.workers(1)[0], watch))
    }

    pub(crate) fn update_in(
        &mut self,
        grid: &Grid,
        workspace: &mut Workspace,
        watch: Watch<'_>,
    ) -> Result<()> {
        let (positions, footprint) = grid.positions_of(&self.walker, watch)?;
        self.state.update((&positions.map, footprint), workspace, watch)
    }

    /// Does a slice of an update, of about this much [work](crate::PathJob::advance). Says whether
    /// the update has ended.
    ///
    /// Until then the field gives its earlier answers. It then answers for the grid as that was at
    /// the first slice, and the next call begins another update if there have been edits since.
    ///
    /// ```
    /// let mut grid = gridhop::Grid::filled((300, 300), 1.0)?;
    /// let mut field = grid.field_to([(0, 0)])?;
    /// grid.set_cost((0, 0), 5.0)?;
    /// while !field.update_by(&grid, 20_000)? {
    ///     assert_eq!(field.cost((9, 0))?, 9.0);
    /// }
    /// assert_eq!(field.cost((9, 0))?, 13.0);
    /// # Ok::<(), gridhop::Error>(())
    /// ```
    ///
    /// It fails as [`update`](Self::update) does, but the field then keeps its answers. It fails too
    /// if an update is under way with a grid that is not this one or a clone.
    pub fn update_by(&mut self, grid: &Grid, work: u64) -> Result<bool> {
        if !self.state.is_updating() {
            self.begin_update(grid)?;
        } else if self.lineage != Some(grid.lineage()) {
            return Err(Error::OtherGrid);
        }
        self.advance(work)
    }

    pub(crate) fn begin_update(&mut self, grid: &Grid) -> Result<()> {
        let watch = &mut |_, _| Ok(());
        let (positions, footprint) = grid.positions_of(&self.walker, watch)?;
        self.lineage = Some(grid.lineage());
        self.state.begin_update((&positions.map, footprint), true, &mut Workspace::default(), watch)
    }

    pub(crate) fn advance(&mut self, work: u64) -> Result<bool> {
        let (workspace, mut meter) = (&mut Workspace::default(), Meter::default());
        meter.allow(work);
        loop {
            let is_done = self.state.advance(workspace, &mut meter)? == Status::Done;
            if is_done || meter.is_due() {
                return Ok(is_done);
            }
        }
    }

    /// Works out the routes of all cells now, with a callback as in
    /// [`Query::progress`](crate::Query::progress). Cancelling leaves the field as it was.
    ///
    /// A large field otherwise does so a little at a time, as routes are asked for. This is quicker
    /// before asking for most of them.
    pub fn read_routes(&self, progress: impl FnMut(u64, u64) -> ControlFlow<()>) -> Result<()> {
        self.state.read_routes(&mut watching(progress))
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ends =
            if self.state.question.direction == Direction::Forward { "sources" } else { "goals" };
        f.debug_struct("Field")
            .field("size", &self.state.size)
            .field(ends, &self.state.question.sources.len())
            .finish_non_exhaustive()
    }
}
