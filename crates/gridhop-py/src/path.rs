//! A route, with the grid on which to draw it.

use std::path::PathBuf;
use std::sync::Arc;

use gridhop::{Outcome, Pos, Rules};
use gridhop_formats::Picture;
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::ask::Walker;
use crate::errors::file_error;
use crate::grid::{Grid, extent};
use crate::picture::{Request, draw, is_picture};
use crate::shape::Cells;
use crate::shared::Large;
use crate::watch::{aside, list, vector, watched};

#[pyclass(frozen, module = "gridhop._core")]
pub(crate) struct Path {
    outcome: Arc<Outcome>,
    /// The live grid, since a snapshot would keep the cells that edits replace.
    grid: Py<Grid>,
    walker: Walker,
    /// Those under which it was found.
    rules: Rules,
}

impl Path {
    /// `outcome` must hold a path.
    pub(crate) fn new(
        grid: &Bound<'_, Grid>,
        (walker, rules): (Walker, Rules),
        outcome: Outcome,
    ) -> Self {
        Self { outcome: Arc::new(outcome), grid: grid.clone().unbind(), walker, rules }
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
    fn status(&self) -> &'static str {
        match *self.outcome {
            _ if self.path().is_partial() => "partial",
            Outcome::Closest(_) => "closest",
            _ => "found",
        }
    }

    fn length(&self, py: Python<'_>) -> PyResult<f64> {
        let (Grid { map, shape }, rules) = (self.grid.get(), self.rules);
        let (map, shape, outcome) = (map.snapshot(py)?, *shape, Arc::clone(&self.outcome));
        let has_other_rules = map.grid().rules() != rules;
        let work = if has_other_rules { extent(&map) } else { self.path().cells().len() };
        aside(py, work, None, move |_| {
            let mut as_it_was = has_other_rules.then(|| map.copy()).transpose()?;
            if let Some(map) = &mut as_it_was {
                map.grid_mut().set_rules(rules).map_err(|error| shape.error(error))?;
            }
            let grid = as_it_was.as_ref().unwrap_or(&map).grid();
            Ok(outcome.path().map_or(0.0, |path| grid.length_of(path)))
        })
    }

    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Cells<'py>> {
        self.grid.get().shape.array(py, self.path().cells())
    }

    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let mut costs = self.path().costs();
        let costs = vector(py, costs.len(), |_| Ok(costs.next().unwrap_or_default()))?;
        Ok(PyArray1::from_vec(py, costs))
    }

    fn waypoints<'py>(&self, py: Python<'py>) -> PyResult<Option<Cells<'py>>> {
        let waypoints = Some(self.path().waypoints()).filter(|cells| !cells.is_empty());
        waypoints.map(|cells| self.grid.get().shape.array(py, cells)).transpose()
    }

    fn jump_count(&self) -> usize {
        self.path().jumps().len()
    }

    fn jumps<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        list(py, self.path().jumps().iter().map(|jump| Ok((jump.index(), jump.name()))))
    }

    fn draw<'py>(&self, py: Python<'py>, request: Request) -> PyResult<Bound<'py, PyBytes>> {
        let mut map = self.walker.view(py, self.grid.get().map.snapshot(py)?)?;
        map.set_starts(Vec::<Pos>::new());
        map.set_goals(Vec::<Pos>::new());
        let outcome = Arc::clone(&self.outcome);
        draw(py, move |out| out.write(Picture::from(&map).with_outcome(&outcome), request))
    }

    fn save(&self, py: Python<'_>, file: PathBuf, progress: Option<Py<PyAny>>) -> PyResult<()> {
        let mut map = self.grid.get().map.snapshot(py)?;
        if is_picture(&file) {
            map = Arc::new(self.walker.view(py, map)?);
        }
        crate::wording::warn(py, gridhop_formats::internal::output_warning(&map, &file))?;
        watched(py, progress.as_ref(), |report| {
            map.save_path_with(file, &self.outcome, report).map_err(file_error)
        })
    }
}
