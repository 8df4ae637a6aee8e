//! The threads of one build, and its progress.

use crate::Result;
use crate::error::try_filled;
use crate::parallel::{self, Watch};

/// Progress is told in this many parts, as the real total is not known at the start.
const PARTS: u64 = 1000;

/// Jobs that cover fewer cells than this in all are done before a thread has started.
const WORTH_A_THREAD: u64 = 1 << 14;

/// Lets a long job hear that it is cancelled.
pub(super) struct Pulse<'a> {
    watch: Watch<'a>,
    work: usize,
}

impl Pulse<'_> {
    /// Notes work of about this many lane operations.
    #[inline]
    pub(super) fn beat(&mut self, work: usize) -> Result<()> {
        self.work = self.work.saturating_add(work);
        if self.work < 1 << 26 {
            return Ok(());
        }
        self.work = 0;
        (self.watch)(0, 0)
    }
}

pub(super) struct Crew<'a> {
    threads: usize,
    watch: Watch<'a>,
    /// The cells that jobs have covered, and that they would in a whole build.
    done: u64,
    total: u64,
    /// The progress told so far, which does not go back when a build starts again in wider lanes.
    told: u64,
}

impl<'a> Crew<'a> {
    pub(super) fn new(threads: usize, watch: Watch<'a>) -> Self {
        Self { threads: parallel::thread_count(threads), watch, done: 0, total: 1, told: 0 }
    }

    pub(super) fn expect(&mut self, cells: u64) {
        (self.done, self.total) = (0, cells.max(1));
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        (self.watch)(PARTS, PARTS)
    }

    /// Does one job on the calling thread.
    pub(super) fn alone<R>(&mut self, job: impl FnOnce(&mut Pulse) -> Result<R>) -> Result<R> {
        let mut watch = |_, _| (self.watch)(self.told, PARTS);
        watch(0, 0)?;
        job(&mut Pulse { watch: &mut watch, work: 0 })
    }

    /// Does jobs side by side, each of which covers `area` cells, and gives their results in order.
    pub(super) fn map<J: Copy + Sync, R: Clone + Default + Send>(
        &mut self,
        jobs: &[J],
        area: impl Fn(J) -> u64 + Sync,
        work: impl Fn(J, &mut Pulse) -> Result<R> + Sync,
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
                *result = work(job, &mut Pulse { watch, work: 0 })?;
                Ok(area(job))
            },
        )?;
        self.done += cells;
        Ok(results)
    }
}
