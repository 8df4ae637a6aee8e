use std::cell::{Cell, RefCell};
use std::fmt;

use crate::Stats;
use crate::plan::Workspace;

/// A thread's own searcher is dropped once it holds more than this.
const MOST_POOLED_BYTES: usize = 64 << 20;

/// Scratch memory that questions reuse, and the record of what the last one did.
///
/// Without one, each thread keeps up to 64 MiB of scratch memory for itself. Bring your own to
/// decide when that memory is freed, or to read the [`Stats`]. One searcher serves any grids.
///
/// ```
/// use gridhop::{Grid, Searcher};
///
/// let grid = Grid::filled((100, 100), 1.0)?;
/// let mut searcher = Searcher::new();
/// for y in 0..100 {
///     grid.query().searcher(&mut searcher).path([(0, 0)], [(99, y)])?;
/// }
/// println!("{}", searcher.stats());
/// # Ok::<(), gridhop::Error>(())
/// ```
#[derive(Default)]
pub struct Searcher {
    workers: Vec<Workspace>,
    stats: Stats,
}

impl Searcher {
    /// A searcher that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// What the last question did.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// About how many bytes it holds.
    pub fn memory(&self) -> usize {
        self.workers.iter().map(Workspace::memory).sum()
    }

    /// The scratch memory of this many threads, at least one.
    #[inline]
    pub(crate) fn workers(&mut self, count: usize) -> &mut [Workspace] {
        if self.workers.len() < count.max(1) {
            self.workers.resize_with(count.max(1), Workspace::default);
        }
        &mut self.workers[..count.max(1)]
    }

    /// Answers one question, and keeps its stats.
    pub(crate) fn answer<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let answer = work(self);
        self.stats.clear();
        self.workers.iter_mut().for_each(|worker| self.stats.take_from(&mut worker.stats));
        answer
    }
}

impl fmt::Debug for Searcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher").field("memory", &self.memory()).finish_non_exhaustive()
    }
}

thread_local!(static JOBS_POOL: RefCell<Vec<Workspace>> = RefCell::default());

/// A job's scratch memory, which goes back to the thread that drops it, for its later jobs.
pub(crate) struct Loan(pub(crate) Workspace);

impl Loan {
    pub(crate) fn new() -> Self {
        Self(JOBS_POOL.try_with(|pool| pool.borrow_mut().pop()).ok().flatten().unwrap_or_default())
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.0.let_go_of_index();
        self.0.stats.clear();
        let _ = JOBS_POOL.try_with(|pool| {
            let mut pool = pool.borrow_mut();
            let bytes = pool.iter().chain([&self.0]).map(Workspace::memory).sum::<usize>();
            if pool.len() < 16 && bytes <= MOST_POOLED_BYTES {
                pool.push(std::mem::take(&mut self.0));
            }
        });
    }
}

/// Answers one question with the calling thread's own searcher.
pub(crate) fn with_pooled_searcher<T>(work: impl FnOnce(&mut Searcher) -> T) -> T {
    thread_local!(static POOL: Cell<Searcher> = Cell::default());
    // It is taken out while in use, as a progress callback may ask a question of its own.
    let mut searcher = POOL.try_with(Cell::take).unwrap_or_default();
    let answer = searcher.answer(work);
    if searcher.memory() <= MOST_POOLED_BYTES {
        let _ = POOL.try_with(|pool| pool.set(searcher));
    }
    answer
}
