use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use fearless_simd::Level;

use crate::error::try_filled;
use crate::grid::journal::Stamp;
use crate::grid::tiling::TILE;
use crate::grid::view::Direction;
use crate::parallel::{Progress, report};
use crate::query::with_pooled_searcher;
use crate::search::tree::{AnyTree, Way, on_tree};
use crate::search::{FieldQuestion, planner};
use crate::{Error, Grid, Path, Pos, Result, Size, WALL};

/// The cheapest cost and route of every cell, from the nearest source or to the nearest goal.
///
/// One field steers any number of units. Bounded by [`max_cost`](crate::Query::max_cost) it is a
/// unit's range of movement, and takes time and memory only for the cells in that range.
///
/// A field that covers much of a map works out its routes when the first is asked for. It shares
/// the grid's costs for that, so the next edit of a cost copies them once.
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
    pub(crate) question: FieldQuestion,
    pub(crate) size: Size,
    /// The state of the grid that it answers for. A failed update leaves none.
    pub(crate) stamp: Option<Stamp>,
    pub(crate) tree: AnyTree,
    /// If the tree's ways may not have been read yet, the grid and the threads for that.
    pub(crate) unread: Option<(Arc<Grid>, usize)>,
}

#[allow(clippy::missing_errors_doc, reason = "said once, below")]
/// Every method that takes a position fails if that is outside the grid.
impl Field {
    /// The size of the grid.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The cost of a cell, which is infinity where there is no route.
    #[inline]
    pub fn cost(&self, pos: impl Into<Pos>) -> Result<f64> {
        let pos = self.size.check(pos)?;
        Ok(on_tree!(&self.tree, tree => tree.cost(pos)))
    }

    /// The cell one step or jump nearer to the source or goal, unless this is one or has no route.
    ///
    /// In a field to goals, that is where to move next. In a field from sources, it is where the
    /// route came from.
    pub fn next(&self, pos: impl Into<Pos>) -> Result<Option<Pos>> {
        self.read_ways()?;
        Ok(self.way(self.size.check(pos)?).map(|way| way.to))
    }

    /// The source or goal that a cell's route belongs to.
    pub fn nearest(&self, pos: impl Into<Pos>) -> Result<Option<Pos>> {
        let pos = pos.into();
        self.read_ways()?;
        let chain = std::iter::successors(Some(pos), |&pos| self.way(pos).map(|way| way.to));
        Ok(if self.cost(pos)? < WALL { chain.last() } else { None })
    }

    /// A cell's whole route, in the order of walking: from its source, or to its goal.
    pub fn path(&self, pos: impl Into<Pos>) -> Result<Option<Path>> {
        let (pos, FieldQuestion { seeds, direction, .. }) = (self.size.check(pos)?, &self.question);
        self.read_ways()?;
        Ok(on_tree!(&self.tree, tree => tree.path(pos, seeds, *direction)))
    }

    /// Every cell that has a route, with its cost, in the order of the grid's cells.
    pub fn reached(&self) -> impl Iterator<Item = (Pos, f64)> {
        let cells: Box<dyn Iterator<Item = _> + Send> =
            on_tree!(&self.tree, tree => Box::new(tree.reached()));
        cells
    }

    /// The costs of all cells, with infinity where there is no route.
    pub fn costs(&self) -> Result<Vec<f64>> {
        let mut costs = try_filled(0.0, self.size.cells() as usize)?;
        self.write_costs(0, &mut costs)?;
        Ok(costs)
    }

    /// Fills a buffer with whole rows of [`costs`](Self::costs), from `first_row` on. The rows of
    /// each floor follow those of the floor before.
    ///
    /// It fails if the buffer ends inside a row or after the last one.
    pub fn write_costs(&self, first_row: usize, costs: &mut [f64]) -> Result<()> {
        let width = self.size.width as usize;
        let rows_left = (self.size.cells() as usize / width).saturating_sub(first_row);
        let fitting = (costs.len() / width).min(rows_left) * width;
        if costs.len() != fitting {
            return Err(Error::WrongLength { expected: fitting as u64, found: costs.len() as u64 });
        }
        let (mut row, mut rest) = (first_row, costs);
        while !rest.is_empty() {
            let start = self.size.pos(row * width);
            let rows = (TILE - start.y % TILE).min(self.size.height - start.y) as usize;
            let (costs, later) = rest.split_at_mut(rest.len().min(rows * width));
            on_tree!(&self.tree, tree => tree.write_rows(start, costs));
            (row, rest) = (row + rows, later);
        }
        Ok(())
    }

    /// Brings the field up to date with an edited grid. It then equals a fresh one with the same
    /// sources and options, but the work follows the cells that the edits affect. Only cells
    /// that are reached by a jump or a free step are all looked at again.
    ///
    /// It fails if a source or an avoided cell lies outside `grid`, or if memory runs out, which
    /// may leave the field empty until the next update.
    pub fn update(&mut self, grid: &Grid) -> Result<()> {
        self.update_with(grid, |_, _| ControlFlow::Continue(()))
    }

    /// Like [`update`](Self::update), with a callback as in [`Query::progress`](crate::Query::progress).
    pub fn update_with(
        &mut self,
        grid: &Grid,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut progress: Option<Progress<'_>> = Some(Box::new(progress));
        let watch = &mut |done, total| report(&mut progress, done, total);
        with_pooled_searcher(|searcher| {
            planner::update_field(self, grid, searcher.workers(1), watch)
        })
    }

    /// Works out the routes now, if that is still to do, with a callback as in
    /// [`Query::progress`](crate::Query::progress).
    pub fn read_routes(&self, progress: impl FnMut(u64, u64) -> ControlFlow<()>) -> Result<()> {
        if !on_tree!(&self.tree, tree => tree.has_ways()) {
            report(&mut Some(Box::new(progress)), 0, self.size.cells())?;
        }
        self.read_ways()
    }

    #[inline]
    pub(crate) fn read_ways(&self) -> Result<()> {
        match &self.unread {
            Some((grid, threads)) if !on_tree!(&self.tree, tree => tree.has_ways()) => {
                planner::read_ways(self, grid, *threads, Level::new())
            }
            _ => Ok(()),
        }
    }

    fn way(&self, pos: Pos) -> Option<Way<'_>> {
        on_tree!(&self.tree, tree => tree.way(pos, &self.question.seeds))
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ends = if self.question.direction == Direction::Forward { "sources" } else { "goals" };
        f.debug_struct("Field")
            .field("size", &self.size)
            .field(ends, &self.question.seeds.len())
            .finish_non_exhaustive()
    }
}
