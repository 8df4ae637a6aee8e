//! A value that Python's threads may read and edit at once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

/// Readers take a snapshot and hold no lock. An edit copies the value if a reader still has it, so
/// it neither waits for a search nor disturbs one.
pub(crate) struct Shared<T> {
    value: Mutex<Arc<T>>,
    /// The thread that is editing. A long edit calls back into Python, which may come back here.
    editor: Mutex<Option<ThreadId>>,
}

impl<T: Clone> Shared<T> {
    pub(crate) fn new(value: impl Into<Arc<T>>) -> Self {
        Self { value: Mutex::new(value.into()), editor: Mutex::new(None) }
    }

    pub(crate) fn snapshot(&self, py: Python<'_>) -> PyResult<Arc<T>> {
        Ok(Arc::clone(&*self.lock(py)?))
    }

    pub(crate) fn edit<R>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut T) -> PyResult<R>,
    ) -> PyResult<R> {
        let mut value = self.lock(py)?;
        *self.editor() = Some(thread::current().id());
        let result = change(Arc::make_mut(&mut value));
        *self.editor() = None;
        result
    }

    fn lock(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, Arc<T>>> {
        if let Ok(value) = self.value.try_lock() {
            return Ok(value);
        }
        if *self.editor() == Some(thread::current().id()) {
            let message = "the grid is building its index: use it after build_index has returned";
            return Err(PyRuntimeError::new_err(message));
        }
        Ok(self.value.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner))
    }

    fn editor(&self) -> MutexGuard<'_, Option<ThreadId>> {
        self.editor.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
