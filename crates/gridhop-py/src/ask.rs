//! Long work without the GIL: its options, its progress, and Ctrl-C.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use gridhop::{Pos, Query};
use pyo3::prelude::*;

use crate::errors::{Number, count};
use crate::grid::Grid;
use crate::shape::Shape;

/// Taking the GIL may wait some milliseconds for other threads, so it is done no more often.
const INTERVAL: Duration = Duration::from_millis(100);

#[pyclass(frozen, module = "gridhop._core")]
pub(crate) struct Options {
    max_cost: Option<f64>,
    avoid: Vec<Pos>,
    without: Vec<String>,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
}

#[pymethods]
impl Options {
    #[new]
    fn new(
        grid: &Grid,
        max_cost: Option<Number>,
        avoid: Option<&Bound<'_, PyAny>>,
        without: Vec<String>,
        threads: Option<&Bound<'_, PyAny>>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        Ok(Self {
            max_cost: max_cost.map(|cost| cost.0),
            avoid: avoid.map_or(Ok(Vec::new()), |cells| grid.shape.positions(cells))?,
            without,
            threads: threads.map(|threads| count("threads", threads)).transpose()?,
            progress,
        })
    }
}

impl Options {
    fn apply<'a>(&self, mut query: Query<'a>) -> Query<'a> {
        if let Some(cost) = self.max_cost {
            query = query.max_cost(cost);
        }
        if let Some(threads) = self.threads {
            query = query.threads(threads);
        }
        self.without.iter().fold(query.avoid(self.avoid.iter().copied()), Query::without)
    }
}

/// Puts a question to the grid as it is now.
pub(crate) fn ask<T: Send>(
    py: Python<'_>,
    grid: &Grid,
    options: Option<&Options>,
    question: impl FnOnce(Query<'_>) -> gridhop::Result<T> + Send,
) -> PyResult<T> {
    let map = grid.map.snapshot(py)?;
    let progress = options.and_then(|options| options.progress.as_ref());
    watched(py, grid.shape, progress, |watcher| {
        let query = map.grid().query().progress(|done, total| watcher.report(done, total));
        question(match options {
            Some(options) => options.apply(query),
            None => query,
        })
    })
}

/// Does `work` without the GIL. An exception from `progress` or a signal handler ends it.
pub(crate) fn watched<T: Send>(
    py: Python<'_>,
    shape: Shape,
    progress: Option<&Py<PyAny>>,
    work: impl FnOnce(&mut Watcher<'_>) -> gridhop::Result<T> + Send,
) -> PyResult<T> {
    let mut watcher = Watcher { progress, last: None, total: 1, raised: None };
    let result = py.detach(|| work(&mut watcher));
    if let Some(exception) = watcher.raised {
        return Err(exception);
    }
    let answer = result.map_err(|error| shape.error(error))?;
    if let Some(progress) = progress {
        progress.call1(py, (watcher.total, watcher.total))?;
    }
    Ok(answer)
}

pub(crate) struct Watcher<'a> {
    progress: Option<&'a Py<PyAny>>,
    /// When Python last had a turn, or else when the work first reported.
    last: Option<Instant>,
    total: u64,
    raised: Option<PyErr>,
}

impl Watcher<'_> {
    pub(crate) fn report(&mut self, done: u64, total: u64) -> ControlFlow<()> {
        self.total = total;
        let due = self.last.map_or(self.progress.is_some(), |last| last.elapsed() >= INTERVAL);
        if due && self.raised.is_none() {
            self.raised = Python::attach(|py| self.take_turn(py, done, total).err());
        }
        if due || self.last.is_none() {
            self.last = Some(Instant::now());
        }
        if self.raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn take_turn(&self, py: Python<'_>, done: u64, total: u64) -> PyResult<()> {
        py.check_signals()?;
        // The end is reported once, when the work has returned.
        if let Some(progress) = self.progress.filter(|_| done < total) {
            progress.call1(py, (done, total))?;
        }
        Ok(())
    }
}
