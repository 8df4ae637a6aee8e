//! The prepared index: exact distances between the cells on a hierarchy of cuts.
//!
//! `docs/index.md` tells how it works. In the order in which they build on each other:
//!
//! | Module | Job |
//! |---|---|
//! | `graph`, `region`, `tree` | the shape: which cuts there are, and which vertices lie on them |
//! | `lane`, `scale`, `kernel` | arithmetic on rows of distances |
//! | `leaf`, `eliminate`, `label`, `tables` | the distances, and mending them after edits |
//! | `lookup`, `route`, `matrix` | reading costs and routes from them |
//! | `prepared`, `guide`, `payoff` | one grid's index, one question's use of it, and when that pays |

mod crew;
mod eliminate;
mod graph;
mod guide;
mod kernel;
mod label;
mod lane;
mod leaf;
mod lookup;
mod matrix;
mod payoff;
mod prepared;
mod region;
mod route;
mod scale;
mod tables;
#[cfg(test)]
mod tests;
mod tree;

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use guide::{Guide, IndexScratch};
pub(crate) use payoff::Demand;
pub(crate) use prepared::Index;

use self::crew::Crew;
use self::prepared::Budget;
use crate::grid::rules::worded;
use crate::grid::view::View;
use crate::parallel::{Progress, report};
use crate::{Error, Grid, Result};

worded! {
    /// Whether a question goes through an index. See [`Query::index`](crate::Query::index).
    IndexUse, "index" {
        /// Wherever the grid and the question show that it is quicker than searching.
        Auto = "auto",
        /// Wherever an index can give the answer.
        Always = "always",
        /// Search, even if the grid has an index.
        Never = "never",
    }
}

worded! {
    /// What [`Grid::index_state`] tells.
    IndexState, "index state" {
        /// The grid has no index.
        Absent = "absent",
        /// The grid was edited, and questions search until [`Grid::build_index`] is called again.
        Stale = "stale",
        /// The index is in use.
        Fresh = "fresh",
    }
}

/// The index.
impl Grid {
    /// Prepares an index on all cores, after which paths, matrices and batches are much quicker.
    ///
    /// No answer is ever out of date. After an edit, questions search until this is called again,
    /// and it then does only the work that the edits caused. Fields always search, and so do
    /// questions that avoid cells or turn portals off.
    ///
    /// The index takes one kilobyte or so for each cell of ground. Clones of the grid share it.
    ///
    /// ```
    /// use gridhop::{Grid, IndexState, WALL};
    ///
    /// let mut grid = Grid::filled((100, 100), 2.0)?;
    /// grid.build_index()?;
    /// assert_eq!(grid.path_cost((0, 0), (99, 0))?, Some(198.0));
    ///
    /// grid.set_cost((50, 0), WALL)?;
    /// assert_eq!(grid.index_state(), IndexState::Stale);
    /// assert_eq!(grid.path_cost((0, 0), (99, 0))?, Some(202.0));
    /// grid.build_index()?;
    /// assert_eq!(grid.index_state(), IndexState::Fresh);
    /// # Ok::<(), gridhop::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the index does not fit in memory. The grid then has none, and answers by searching.
    pub fn build_index(&mut self) -> Result<()> {
        self.build_index_with(0, |_, _| ControlFlow::Continue(()))
    }

    /// Like [`build_index`](Self::build_index), on at most `threads` threads; 0 is all cores.
    ///
    /// `progress` is called often, on the calling thread, with the work done and the work in all.
    ///
    /// # Errors
    /// If the index does not fit in memory, or `progress` returns `Break`. The grid then has no
    /// index, and answers by searching.
    pub fn build_index_with(
        &mut self,
        threads: usize,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        self.refresh_index(threads, Some(Box::new(progress)))
    }

    fn refresh_index(&mut self, threads: usize, mut progress: Option<Progress<'_>>) -> Result<()> {
        if self.index_state() == IndexState::Fresh {
            return Ok(());
        }
        let old = self.index.take();
        let mut watch = |done, total| report(&mut progress, done, total);
        let (view, mut crew) = (View::whole(self)?, Crew::new(threads, &mut watch));
        let index = match old {
            Some(old) => Index::refresh(old, &view, &mut crew)?,
            None => Index::build(&view, Budget::ANY, &mut crew)?,
        };
        crew.finish()?;
        self.index = Some(Arc::new(index));
        Ok(())
    }

    /// Frees the index, if there is one.
    pub fn drop_index(&mut self) {
        self.index = None;
    }

    /// Whether the grid has an index, and whether that has seen every edit.
    pub fn index_state(&self) -> IndexState {
        match &self.index {
            None => IndexState::Absent,
            Some(index) if index.is_fresh(self) => IndexState::Fresh,
            Some(_) => IndexState::Stale,
        }
    }

    /// About how many bytes the index holds. [`memory`](Self::memory) includes them.
    pub fn index_memory(&self) -> usize {
        self.index.as_deref().map_or(0, Index::memory)
    }
}
