//! A route, with the grid on which to draw it.

use std::path::PathBuf;

use gridhop::Outcome;
use gridhop_formats::Picture;
use pyo3::prelude::*;

use crate::errors::file_error;
use crate::grid::{Grid, draw};
use crate::shape::Cells;

#[pyclass(frozen, module = "gridhop._core")]
pub(crate) struct Path {
    outcome: Outcome,
    /// The live grid, since a snapshot would make every later edit copy all cells.
    grid: Py<Grid>,
}

impl Path {
    /// `outcome` must hold a path.
    pub(crate) fn new(grid: &Bound<'_, Grid>, outcome: Outcome) -> Self {
        Self { outcome, grid: grid.clone().unbind() }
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
        matches!(self.outcome, Outcome::Closest(_))
    }

    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Cells<'py>> {
        self.grid.get().shape.array(py, self.path().cells().iter().copied().map(Some))
    }

    fn jumps(&self) -> Vec<(usize, Option<&str>)> {
        self.path().jumps().iter().map(|jump| (jump.index(), jump.name())).collect()
    }

    fn draw(&self, py: Python<'_>, svg: bool, title: Option<String>) -> PyResult<Vec<u8>> {
        let map = self.grid.get().map.snapshot(py)?;
        draw(py, Picture::new(map.grid()).with_outcome(&self.outcome), svg, title)
    }

    fn save(&self, py: Python<'_>, file: PathBuf) -> PyResult<()> {
        let map = self.grid.get().map.snapshot(py)?;
        py.detach(|| map.save_path(file, &self.outcome)).map_err(file_error)
    }
}
