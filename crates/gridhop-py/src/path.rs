//! A route, with the grid on which to draw it.

use std::path::PathBuf;
use std::sync::Arc;

use gridhop::Outcome;
use gridhop_formats::Picture;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::errors::file_error;
use crate::grid::Grid;
use crate::picture::{Request, draw};
use crate::shape::Cells;
use crate::watch::{list, watched};

#[pyclass(frozen, module = "gridhop._core")]
pub(crate) struct Path {
    outcome: Arc<Outcome>,
    /// The live grid, since a snapshot would make every later edit copy all cells.
    grid: Py<Grid>,
}

impl Path {
    /// `outcome` must hold a path.
    pub(crate) fn new(grid: &Bound<'_, Grid>, outcome: Outcome) -> Self {
        Self { outcome: Arc::new(outcome), grid: grid.clone().unbind() }
    }

    fn path(&self) -> &gridhop::Path {
        self.outcome.path().expect("only outcomes with a path are wrapped")
    }
}

#[pymethods]
impl Path {
    #[getter]
    fn cost(&self) -> f64 {
        self.path().cost()
    }

    #[getter]
    fn closest(&self) -> bool {
        matches!(*self.outcome, Outcome::Closest(_))
    }

    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Cells<'py>> {
        self.grid.get().shape.array(py, self.path().cells())
    }

    fn jump_count(&self) -> usize {
        self.path().jumps().len()
    }

    fn jumps<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        list(py, self.path().jumps().iter().map(|jump| Ok((jump.index(), jump.name()))))
    }

    fn draw<'py>(&self, py: Python<'py>, request: Request) -> PyResult<Bound<'py, PyBytes>> {
        let (map, outcome) = (self.grid.get().map.snapshot(py)?, Arc::clone(&self.outcome));
        draw(py, move |out| out.write(Picture::new(map.grid()).with_outcome(&outcome), request))
    }

    fn save(&self, py: Python<'_>, file: PathBuf, progress: Option<Py<PyAny>>) -> PyResult<()> {
        let map = self.grid.get().map.snapshot(py)?;
        crate::wording::warn(py, map.output_warning(&file))?;
        watched(py, progress.as_ref(), |report| {
            map.save_path_with(file, &self.outcome, report).map_err(file_error)
        })
    }
}
