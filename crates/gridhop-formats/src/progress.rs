//! Progress and cancelling, for whatever reads or writes for long.

use std::cell::{Cell, RefCell};
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use std::ops::ControlFlow;

use crate::{Error, Result};

/// The work in all. Bytes, rows and cells have no common unit, so work is counted in shares.
const WHOLE: u64 = 1_000_000;
/// The bytes or cells between two calls of the callback: a few milliseconds of the slowest work.
const STRIDE: usize = 1 << 17;

/// The callback of one load or save.
#[derive(Clone, Copy)]
pub(crate) struct Progress<'a> {
    state: &'a State,
    callback: &'a dyn Fn(u64, u64) -> ControlFlow<()>,
}

#[derive(Default)]
struct State {
    done: Cell<u64>,
    untold: Cell<usize>,
    cancelled: Cell<bool>,
}

/// The callback of those who want none.
pub(crate) fn unwatched(_: u64, _: u64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

impl Progress<'_> {
    /// Does `work`. Once it is cancelled, that is its error, whatever a library has made of it.
    pub(crate) fn watch<T>(
        callback: impl FnMut(u64, u64) -> ControlFlow<()>,
        work: impl FnOnce(Progress) -> Result<T>,
    ) -> Result<T> {
        let (state, callback) = (State::default(), RefCell::new(callback));
        let callback = |done, all| callback.borrow_mut()(done, all);
        let result = work(Progress { state: &state, callback: &callback });
        if state.cancelled.get() {
            return Err(gridhop::Error::Cancelled.into());
        }
        // It is too late to cancel: a file has its name by now.
        result.inspect(|_| _ = callback(WHOLE, WHOLE))
    }

    /// Says that `done` of `all` cells or rows are through. The count told never falls.
    pub(crate) fn report(self, done: u64, all: u64) -> Result<()> {
        let share = (done as f64 / all.max(1) as f64 * WHOLE as f64) as u64;
        self.state.done.set(self.state.done.get().max(share.min(WHOLE - 1)));
        self.tell()
    }

    /// For work that takes a callback of its own.
    #[cfg(feature = "pictures")]
    pub(crate) fn callback(self) -> impl FnMut(u64, u64) -> ControlFlow<()> {
        move |done, all| {
            self.report(done, all).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        }
    }

    /// Counts bytes or cells of work that has no known share of the whole, to let it be cancelled.
    #[inline]
    pub(crate) fn tick(self, work: usize) -> Result<()> {
        self.state.untold.set(self.state.untold.get().saturating_add(work));
        if self.state.untold.get() < STRIDE { Ok(()) } else { self.tell() }
    }

    fn tell(self) -> Result<()> {
        let State { done, untold, cancelled } = self.state;
        if cancelled.get() || (self.callback)(done.get(), WHOLE).is_break() {
            cancelled.set(true);
            untold.set(STRIDE);
            return Err(gridhop::Error::Cancelled.into());
        }
        untold.set(0);
        Ok(())
    }
}

/// A reader or writer whose bytes count as work, so that a library at its other end can be stopped.
pub(crate) struct Watched<'a, T>(pub(crate) T, pub(crate) Progress<'a>);

impl<T> Watched<'_, T> {
    fn tick(&self, bytes: usize) -> io::Result<()> {
        self.1.tick(bytes).map_err(|error: Error| io::Error::other(error))
    }
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(16 * STRIDE);
        match self.0.read(&mut buffer[..most]) {
            // A signal has ended the wait for a pipe, and may be the one that cancels.
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                self.tick(STRIDE).and(Err(error))
            }
            read => read.and_then(|count| self.tick(count).map(|()| count)),
        }
    }
}

impl<R: BufRead> BufRead for Watched<'_, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.tick(0)?;
        self.0.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        // A refusal lasts, so the next `fill_buf` returns it.
        _ = self.tick(count);
        self.0.consume(count);
    }
}

impl<S: Seek> Seek for Watched<'_, S> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

impl<W: Write> Write for Watched<'_, W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.tick(bytes.len())?;
        self.0.write(&bytes[..bytes.len().min(16 * STRIDE)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
