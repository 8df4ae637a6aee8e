//! How long work is counted, paused, reported and cancelled.
//!
//! A search owns its state, and has a method `advance` that works until its [`Meter`] is due. The
//! caller then tells its [`Watch`] and calls again, or turns to other work, or drops the search.

use std::ops::ControlFlow;

use crate::{Error, Result};

/// The cells of work between two reports: a few milliseconds.
pub(crate) const SLICE: u64 = 1 << 18;

/// Told the work done and the work in all; fails to stop the work.
pub(crate) type Watch<'a> = &'a mut dyn FnMut(u64, u64) -> Result<()>;

/// A user's callback as a watch. What it is told does not go back when one engine follows another.
pub(crate) fn watching(
    mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> impl FnMut(u64, u64) -> Result<()> {
    let mut told = (0, 0);
    move |done, total| {
        told = (if total == told.1 { done.max(told.0) } else { done }, total);
        if progress(told.0, total).is_break() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// Why a search has returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Done,
    /// Its meter is due. It has covered about this many of the map's cells.
    Paused(u64),
    /// Its budget is spent, or its numbers cannot hold the answer. A more general engine is needed.
    GaveUp,
}

/// Counts work in cells examined, never in time, so that results repeat.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    work: u64,
    due_at: u64,
}

impl Meter {
    /// Makes it due after this much more work.
    #[inline]
    pub(crate) fn allow(&mut self, cells: u64) -> &mut Self {
        self.due_at = self.work.saturating_add(cells);
        self
    }

    #[inline(always)]
    pub(crate) fn count(&mut self, cells: u64) {
        self.work += cells;
    }

    #[inline(always)]
    pub(crate) fn is_due(&self) -> bool {
        self.work >= self.due_at
    }

    /// The work until it is due.
    #[inline]
    pub(crate) fn left(&self) -> u64 {
        self.due_at.saturating_sub(self.work)
    }

    #[inline]
    pub(crate) fn work(&self) -> u64 {
        self.work
    }
}

/// For a pass over the map that is no search: calls a watch after each slice of work.
pub(crate) struct Ticker<'a> {
    watch: Watch<'a>,
    work: u64,
}

impl<'a> Ticker<'a> {
    pub(crate) fn new(watch: Watch<'a>) -> Self {
        Self { watch, work: 0 }
    }

    /// Counts work, in cells.
    #[inline]
    pub(crate) fn tick(&mut self, cells: usize) -> Result<()> {
        self.work = self.work.saturating_add(cells as u64);
        if self.work < SLICE {
            return Ok(());
        }
        self.work = 0;
        (self.watch)(0, 0)
    }
}
