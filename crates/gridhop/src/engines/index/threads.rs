//! The threads of one build, and its progress.

use crate::Result;
use crate::memory::try_filled;
use crate::parallel;
use crate::progress::{Ticker, Watch};

/// Progress is told in this many parts, as the real total is not known at the start.
const PARTS: u64 = 1000;

/// Jobs that cover fewer cells than this in all are done before a thread has started.
const WORTH_A_THREAD: u64 = 1 << 14;

pub(crate) struct BuildThreads<'a> {
    threads: usize,
    watch: Watch<'a>,
    /// The cells that jobs have covered, and that they would in a whole build.
    done: u64,
    total: u64,
    /// The progress told so far, which does not go back when a build starts again in wider numbers.
    told: u64,
}

impl<'a> BuildThreads<'a> {
    pub(crate) fn new(threads: usize, watch: Watch<'a>) -> Self {
        Self { threads: parallel::thread_count(threads), watch, done: 0, total: 1, told: 0 }
    }

    pub(super) fn expect(&mut self, cells: u64) {
        (self.done, self.total) = (0, cells.max(1));
    }

    /// Tells the progress so far again, so that the build can be cancelled.
    pub(crate) fn report(&mut self) -> Result<()> {
        (self.watch)(self.told, PARTS)
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        (self.watch)(PARTS, PARTS)
    }

    /// Does one job on the calling thread.
    pub(super) fn alone<R>(&mut self, job: impl FnOnce(&mut Ticker) -> Result<R>) -> Result<R> {
        self.report()?;
        job(&mut Ticker::new(&mut |_, _| self.report()))
    }

    /// Does jobs side by side, each of which covers `area` cells, and gives their results in order.
    pub(super) fn map<J: Copy + Sync, R: Clone + Default + Send>(
        &mut self,
        jobs: &[J],
        area: impl Fn(J) -> u64 + Sync,
        work: impl Fn(J, &mut Ticker) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let cells: u64 = jobs.iter().map(|&job| area(job)).sum();
        let threads = if cells < WORTH_A_THREAD { 1 } else { self.threads.min(jobs.len()) };
        let mut results = try_filled(R::default(), jobs.len())?;
        let mut watch = |done, _| {
            self.told = self.told.max((self.done + done) * PARTS / self.total).min(PARTS - 1);
            (self.watch)(self.told, PARTS)
        };
        let items = jobs.iter().zip(&mut results);
        parallel::for_each(
            &mut vec![(); threads],
            items,
            cells,
            &mut watch,
            |(), (&job, result), watch| {
                *result = work(job, &mut Ticker::new(watch))?;
                Ok(area(job))
            },
        )?;
        self.done += cells;
        Ok(results)
    }
}
