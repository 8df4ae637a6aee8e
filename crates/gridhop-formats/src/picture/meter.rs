//! The progress of one picture, and its guard against running out of memory.

use std::ops::ControlFlow;

use crate::Result;

/// Work is counted in cells, and reported after this many.
const BETWEEN_REPORTS: u64 = 1 << 15;
/// Writing a scene out counts as this many cells, whatever is in it.
const WRITING: u64 = 1 << 24;
/// More than is allocated between two reports. `tiny-skia` cannot report a lack of memory.
const HEADROOM: usize = 16 << 20;

pub(super) struct Meter<'a> {
    progress: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    /// The work of composing the scene, as guessed beforehand.
    composing: u64,
    done: u64,
    unreported: u64,
    /// The steps in which the scene is written.
    steps: u64,
}

impl<'a> Meter<'a> {
    pub(super) fn new(
        progress: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>,
        composing: u64,
    ) -> Self {
        Self { progress, composing, done: 0, unreported: BETWEEN_REPORTS, steps: 1 }
    }

    /// While the scene is composed.
    pub(super) fn advance(&mut self, work: usize) -> Result<()> {
        self.done += work as u64;
        self.unreported += work as u64;
        if self.unreported < BETWEEN_REPORTS {
            return Ok(());
        }
        self.unreported = 0;
        self.report(self.done.min(self.composing))
    }

    pub(super) fn begin_writing(&mut self, steps: usize) {
        (self.done, self.steps) = (0, steps as u64);
    }

    /// While the scene is written.
    pub(super) fn step(&mut self) -> Result<()> {
        self.done += 1;
        self.report(self.composing + WRITING * self.done / self.steps)
    }

    fn report(&mut self, done: u64) -> Result<()> {
        room(0)?;
        match (self.progress)(done, self.composing + WRITING) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(gridhop::Error::Cancelled.into()),
        }
    }
}

/// Makes sure of space for `bytes` that are taken where a refusal would abort.
pub(super) fn room(bytes: usize) -> Result<()> {
    Ok(std::hint::black_box(Vec::<u8>::new()).try_reserve_exact(bytes + HEADROOM)?)
}

/// `vec![value; len]` for which there may be no memory.
pub(super) fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(len)?;
    items.resize(len, value);
    Ok(items)
}
