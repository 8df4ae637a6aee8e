//! Lack of memory as `MemoryError`, where Rust would abort the interpreter.
//!
//! What grows with the input is allocated fallibly, or after [`room`] has found space for it. Small
//! allocations are too many to guard, so a reserve stands behind them: the allocator gives it up
//! when the system refuses, and the work ends at its next report while that space lasts.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

/// The reserve is never written to, so it takes addresses and no pages.
pub(crate) const WHOLE_RESERVE: usize = 16 << 20;
const LEAST_RESERVE: usize = 1 << 20;

/// Never waited for: the allocator may be called under it, and a forked process may find it held.
static RESERVE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static HELD: AtomicUsize = AtomicUsize::new(0);

/// Gives up the reserve, unless another thread is busy with it.
pub(crate) fn give_up_reserve() {
    if let Ok(mut reserve) = RESERVE.try_lock() {
        HELD.store(0, Relaxed);
        *reserve = Vec::new();
    }
}

pub(crate) fn lacking<E>(_: E) -> PyErr {
    PyMemoryError::new_err("out of memory: use a smaller map or question, or free some memory")
}

/// Before a call. Part of the reserve will do, so that small calls work on after a large one failed.
#[inline]
pub(crate) fn begin() -> PyResult<()> {
    if HELD.load(Relaxed) == WHOLE_RESERVE { Ok(()) } else { refill(LEAST_RESERVE) }
}

/// During long work, which must end if it is living on the reserve.
#[inline]
pub(crate) fn carry_on() -> PyResult<()> {
    if HELD.load(Relaxed) > 0 { Ok(()) } else { refill(WHOLE_RESERVE) }
}

#[cold]
fn refill(least: usize) -> PyResult<()> {
    let Ok(mut reserve) = RESERVE.try_lock() else { return Ok(()) };
    *reserve = Vec::new();
    let halves = std::iter::successors(Some(WHOLE_RESERVE), |bytes| Some(bytes / 2));
    let mut sizes = halves.take_while(|&bytes| bytes >= least);
    let held = sizes.find(|&bytes| reserve.try_reserve_exact(bytes).is_ok());
    HELD.store(held.unwrap_or(0), Relaxed);
    held.map(drop).ok_or(()).map_err(lacking)
}

/// Makes sure of space for something that cannot report its own lack of it.
pub(crate) fn room(bytes: usize) -> PyResult<()> {
    if bytes < LEAST_RESERVE / 4 {
        return Ok(());
    }
    let _taken = std::hint::black_box(with_capacity::<u8>(bytes)?);
    carry_on()
}

pub(crate) fn with_capacity<T>(capacity: usize) -> PyResult<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).map_err(lacking)?;
    Ok(items)
}
