//! The options of a question, and putting it to the grid.

use std::sync::Arc;

use gridhop::{Pos, Query};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::errors::{Number, count};
use crate::grid::Grid;
use crate::memory::{carry_on, room};
use crate::watch::{aside, vector};

#[pyclass(frozen, module = "gridhop._core")]
pub(crate) struct Options {
    choices: Arc<Choices>,
    progress: Option<Py<PyAny>>,
}

struct Choices {
    max_cost: Option<f64>,
    avoid: Vec<Pos>,
    without: Vec<String>,
    threads: Option<usize>,
}

#[pymethods]
impl Options {
    #[new]
    fn new(
        grid: &Grid,
        max_cost: Option<Number>,
        avoid: Option<&Bound<'_, PyAny>>,
        without: &Bound<'_, PyList>,
        threads: Option<&Bound<'_, PyAny>>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let choices = Choices {
            max_cost: max_cost.map(|cost| cost.0),
            avoid: avoid.map_or(Ok(Vec::new()), |cells| grid.shape.positions(cells))?,
            without: vector(without.py(), without.len(), |index| {
                carry_on()?;
                without.get_item(index)?.extract()
            })?,
            threads: threads.map(|threads| count("threads", threads)).transpose()?,
        };
        Ok(Self { choices: Arc::new(choices), progress })
    }
}

impl Choices {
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

/// Puts a question, whose lists hold `positions` in all, to the grid as it is now.
pub(crate) fn ask<T: Send + 'static>(
    py: Python<'_>,
    grid: &Grid,
    options: Option<&Options>,
    positions: usize,
    question: impl FnOnce(Query<'_>) -> gridhop::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (map, shape) = (grid.map.snapshot(py)?, grid.shape);
    let progress = options.and_then(|options| options.progress.as_ref());
    let choices = options.map(|options| Arc::clone(&options.choices));
    let (avoided, names) = choices.as_ref().map_or((0, 0), |it| (it.avoid.len(), it.without.len()));
    aside(py, positions + avoided + names, progress, move |report| {
        // A query copies its lists as it is set up, where it cannot fail.
        room(avoided * size_of::<Pos>() + names * 4 * size_of::<String>())?;
        let query = map.grid().query().progress(report);
        let query = match &choices {
            Some(choices) => choices.apply(query),
            None => query,
        };
        question(query).map_err(|error| shape.error(error))
    })
}
