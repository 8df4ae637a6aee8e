//! A value that Python's threads may read and edit at once.

use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, ThreadId};

use gridhop_formats::Map;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::memory;
use crate::watch::{INTERVAL, lock};

/// Readers take a snapshot and hold no lock. An edit copies the value if a reader still has it, so
/// it neither waits for a search nor disturbs one.
pub(crate) struct Shared<T> {
    slot: Mutex<Slot<T>>,
    returned: Condvar,
}

struct Slot<T> {
    /// The value, or the thread that has it out. A long edit calls Python, which may come back here.
    value: Result<Arc<T>, ThreadId>,
    waiting: usize,
}

/// The value while one thread has it out.
struct Loan<'a, T> {
    from: &'a Shared<T>,
    value: Option<Arc<T>>,
}

/// A value whose `clone` would abort for want of memory.
pub(crate) trait Large: Clone {
    /// About how many bytes a copy takes.
    fn bytes(&self) -> usize;

    fn copy(&self) -> PyResult<Self> {
        memory::room(self.bytes())?;
        Ok(self.clone())
    }
}

/// A copy shares the cells, the portals and the index.
impl Large for Map {
    fn bytes(&self) -> usize {
        /// For the costs and the names of a portal, which the grid and each unit list.
        const PORTAL: usize = 128;
        let portals =
            gridhop::internal::portal_counts(self.grid()).0 * (1 + self.grid().units().len());
        size_of_val(self.starts()) + size_of_val(self.goals()) + portals * PORTAL
    }
}

impl<T: Send + Sync> Shared<T> {
    pub(crate) fn new(value: impl Into<Arc<T>>) -> Self {
        let slot = Slot { value: Ok(value.into()), waiting: 0 };
        Self { slot: Mutex::new(slot), returned: Condvar::new() }
    }

    pub(crate) fn snapshot(&self, py: Python<'_>) -> PyResult<Arc<T>> {
        self.when_free(py, |slot| slot.value.as_ref().ok().cloned())
    }

    /// Changes the value in place.
    pub(crate) fn edit<R>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut T) -> PyResult<R>,
    ) -> PyResult<R>
    where
        T: Large,
    {
        self.hold(py, |value| {
            if Arc::get_mut(value).is_none() {
                *value = Arc::new(value.copy()?);
            }
            change(Arc::make_mut(value))
        })
    }

    /// As `edit`, for a value that cannot be copied and of which no snapshot is ever taken.
    pub(crate) fn use_alone<R>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut T) -> PyResult<R>,
    ) -> PyResult<R> {
        self.hold(py, |value| change(Arc::get_mut(value).expect("it has no snapshot")))
    }

    /// Keeps all other threads from the value while `change` looks at it, and perhaps replaces it.
    pub(crate) fn hold<R>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut Arc<T>) -> PyResult<R>,
    ) -> PyResult<R> {
        let borrower = thread::current().id();
        let value = self.when_free(py, |slot| {
            slot.value.is_ok().then(|| std::mem::replace(&mut slot.value, Err(borrower)).ok())?
        })?;
        let mut loan = Loan { from: self, value: None };
        change(loan.value.insert(value))
    }

    /// Waits until `take` gets the value, or for Ctrl-C: another thread's edit may take minutes.
    #[inline]
    fn when_free(
        &self,
        py: Python<'_>,
        take: impl Fn(&mut Slot<T>) -> Option<Arc<T>> + Sync,
    ) -> PyResult<Arc<T>> {
        memory::begin()?;
        let mut slot = lock(&self.slot);
        if let Some(value) = take(&mut slot) {
            return Ok(value);
        }
        if slot.value.as_ref().err() == Some(&thread::current().id()) {
            return Err(PyRuntimeError::new_err(
                "this is in the middle of an edit or of building its index: \
                 use it after that call has returned",
            ));
        }
        drop(slot);
        loop {
            let taken = py.detach(|| {
                let mut slot = lock(&self.slot);
                slot.waiting += 1;
                let waited = self.returned.wait_timeout_while(slot, INTERVAL, |s| s.value.is_err());
                let (mut slot, _) = waited.unwrap_or_else(std::sync::PoisonError::into_inner);
                slot.waiting -= 1;
                take(&mut slot)
            });
            match taken {
                Some(value) => return Ok(value),
                None => py.check_signals()?,
            }
        }
    }
}

impl<T> Drop for Loan<'_, T> {
    fn drop(&mut self) {
        let mut slot = lock(&self.from.slot);
        if let Some(value) = self.value.take() {
            slot.value = Ok(value);
        }
        // Waking nobody would still cost a system call.
        if slot.waiting > 0 {
            self.from.returned.notify_all();
        }
    }
}
