//! A grid's own index.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Grid;
use crate::engines::index::Budget;
use crate::plan::index;
use crate::progress::{Watch, watching};
use crate::steps::View;
use crate::{IndexState, Result};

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
        self.refresh_index(threads, &mut watching(progress))
    }

    fn refresh_index(&mut self, threads: usize, watch: Watch<'_>) -> Result<()> {
        if self.index_state() == IndexState::Fresh {
            return Ok(());
        }
        let stale = self.derived.index.take();
        let view = View::whole(&self.map, watch)?;
        let prepared = index::prepare(&view, &self.derived, (stale, Budget::ANY), threads, watch)?;
        self.derived.index = Some(Arc::new(prepared));
        Ok(())
    }

    /// Frees the index, if there is one.
    pub fn drop_index(&mut self) {
        self.derived.index = None;
    }

    /// Whether the grid has an index, and whether that has seen every edit.
    pub fn index_state(&self) -> IndexState {
        match &self.derived.index {
            None => IndexState::Absent,
            Some(prepared) if prepared.index.is_fresh(&View::bare(&self.map)) => IndexState::Fresh,
            Some(_) => IndexState::Stale,
        }
    }

    /// About how many bytes the index holds. [`memory`](Self::memory) includes them.
    pub fn index_memory(&self) -> usize {
        self.derived.index.as_deref().map_or(0, |prepared| prepared.index.memory())
    }
}
