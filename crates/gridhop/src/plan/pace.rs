//! Who decides when a search pauses: the watch of a plain call, or the owner of a job.
//!
//! The plan for a path is `async` only so that a job can leave it between two slices and come back.
//! There is no executor: a plain call polls it once, and a job once for each slice.

use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use crate::progress::{Meter, Status, Watch};
use crate::{Path, Result};

pub(crate) trait Pace {
    /// The most work for a search before it comes back here.
    fn turn(&self) -> u64;

    fn count(&mut self, work: u64);

    /// Tells how many of the map's cells are covered, and fails to cancel the work.
    fn report(&mut self, covered: u64) -> Result<()>;

    /// Whether the work must [`pause`]. `so_far` may be asked for the most promising route then.
    fn waits(&mut self, so_far: impl FnOnce() -> Result<Option<Path>>) -> bool;

    /// Gives a search a turn. Gives its status once it has ended.
    #[inline]
    fn give_turn(
        &mut self,
        meter: &mut Meter,
        advance: impl FnOnce(&mut Meter) -> Result<Status>,
    ) -> Result<Option<Status>> {
        let before = meter.work();
        let status = advance(meter.allow(self.turn()))?;
        self.count(meter.work() - before);
        if let Status::Paused(covered) = status {
            self.report(covered).map(|()| None)
        } else {
            Ok(Some(status))
        }
    }

    /// Advances a search until it is done or gives up, with no pause.
    #[inline]
    fn finish(
        &mut self,
        meter: &mut Meter,
        mut advance: impl FnMut(&mut Meter) -> Result<Status>,
    ) -> Result<Status> {
        loop {
            if let Some(status) = self.give_turn(meter, &mut advance)? {
                return Ok(status);
            }
        }
    }
}

/// Hands control back to whoever polls, once.
pub(super) async fn pause() {
    let mut has_paused = false;
    let once = |_: &mut Context<'_>| {
        if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }
    };
    std::future::poll_fn(once).await;
}

/// Runs work until its next pause.
#[inline]
pub(crate) fn resume<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    work.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs work whose pace never waits.
#[inline]
pub(super) fn at_once<T>(work: impl Future<Output = T>) -> T {
    match resume(pin!(work)) {
        Poll::Ready(answer) => answer,
        Poll::Pending => unreachable!("this pace never waits"),
    }
}

/// The pace of a plain call, which tells a watch between slices and carries on.
pub(super) struct Driver<'a> {
    pub(super) watch: Watch<'a>,
    /// The cells of the map, which is all that a search can cover.
    pub(super) cells: u64,
    pub(super) slice: u64,
}

impl Pace for Driver<'_> {
    #[inline]
    fn turn(&self) -> u64 {
        self.slice
    }

    #[inline]
    fn count(&mut self, _: u64) {}

    fn report(&mut self, covered: u64) -> Result<()> {
        (self.watch)(covered.min(self.cells), self.cells)
    }

    #[inline]
    fn waits(&mut self, _: impl FnOnce() -> Result<Option<Path>>) -> bool {
        false
    }
}

/// The pace of a job, which its owner and its work both hold.
#[derive(Clone, Default)]
pub(crate) struct Allowance(Arc<Mutex<Terms>>);

#[derive(Default)]
pub(crate) struct Terms {
    pub(crate) work_left: u64,
    pub(crate) wants_so_far: bool,
    pub(crate) so_far: Option<Result<Path>>,
}

impl Allowance {
    /// The slim build gives this to plain calls, to have one copy of the plan for a path and not two.
    pub(super) fn endless() -> Self {
        Self(Arc::new(Mutex::new(Terms { work_left: u64::MAX, ..Terms::default() })))
    }

    pub(crate) fn terms(&self) -> MutexGuard<'_, Terms> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Pace for Allowance {
    fn turn(&self) -> u64 {
        self.terms().work_left.max(1)
    }

    fn count(&mut self, work: u64) {
        let mut terms = self.terms();
        terms.work_left = terms.work_left.saturating_sub(work);
    }

    fn report(&mut self, _: u64) -> Result<()> {
        Ok(())
    }

    fn waits(&mut self, so_far: impl FnOnce() -> Result<Option<Path>>) -> bool {
        let mut terms = self.terms();
        if std::mem::take(&mut terms.wants_so_far) {
            terms.so_far = so_far().transpose();
        }
        terms.work_left == 0
    }
}
