//! A field, with the grid that it follows.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use gridhop::{Outcome, Pos, WALL};
use gridhop_formats::Picture;
use numpy::{PyArray1, PyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::errors::file_error;
use crate::grid::{Grid, draw};
use crate::path::Path;
use crate::shape::{Cells, Shape, with_capacity};
use crate::shared::Shared;

#[pyclass(frozen, module = "gridhop._core")]
pub(crate) struct Field {
    answer: Shared<gridhop::Field>,
    grid: Py<Grid>,
    /// For pictures. One of the two is empty.
    sources: Vec<Pos>,
    goals: Vec<Pos>,
}

impl Field {
    pub(crate) fn new(
        grid: &Bound<'_, Grid>,
        field: gridhop::Field,
        ends: Vec<Pos>,
        to_goals: bool,
    ) -> Self {
        let (sources, goals) = if to_goals { (Vec::new(), ends) } else { (ends, Vec::new()) };
        Self { answer: Shared::new(field), grid: grid.clone().unbind(), sources, goals }
    }

    fn parts(&self, py: Python<'_>) -> PyResult<(Arc<gridhop::Field>, Shape)> {
        Ok((self.answer.snapshot(py)?, self.grid.get().shape))
    }
}

/// `Field::nearest` for one of many cells. Routes merge, so each is walked only up to a cell whose
/// end is `known`.
fn nearest(
    field: &gridhop::Field,
    mut pos: Pos,
    known: &mut HashMap<Pos, Pos>,
) -> gridhop::Result<Option<Pos>> {
    if field.cost(pos)? == WALL {
        return Ok(None);
    }
    let mut walked = Vec::new();
    let end = loop {
        match (known.get(&pos), field.next(pos)?) {
            (Some(&end), _) => break end,
            (None, Some(next)) => walked.push(std::mem::replace(&mut pos, next)),
            (None, None) => break pos,
        }
    };
    known.try_reserve(walked.len())?;
    known.extend(walked.into_iter().map(|pos| (pos, end)));
    Ok(Some(end))
}

#[pymethods]
impl Field {
    fn end_counts(&self) -> (usize, usize) {
        (self.sources.len(), self.goals.len())
    }

    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let (field, shape) = self.parts(py)?;
        shape.filled(py, |costs| field.write_costs(0, costs))
    }

    fn cost(&self, position: &Bound<'_, PyTuple>) -> PyResult<f64> {
        let (field, shape) = self.parts(position.py())?;
        field.cost(shape.position(position)?).map_err(|error| shape.error(error))
    }

    fn follow<'py>(
        &self,
        position: &Bound<'py, PyTuple>,
        to_end: bool,
    ) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let (field, shape) = self.parts(position.py())?;
        let pos = shape.position(position)?;
        let cell = if to_end { field.nearest(pos) } else { field.next(pos) };
        let cell = cell.map_err(|error| shape.error(error))?;
        cell.map(|pos| shape.tuple(position.py(), pos)).transpose()
    }

    fn follow_all<'py>(&self, positions: &Bound<'py, PyAny>, to_end: bool) -> PyResult<Cells<'py>> {
        let py = positions.py();
        let (field, shape) = self.parts(py)?;
        let positions = shape.positions(positions)?;
        let mut cells = with_capacity(positions.len())?;
        let mut known = HashMap::new();
        for some in positions.chunks(1 << 16) {
            py.check_signals()?;
            let follow_one = |&pos| {
                cells.push(if to_end {
                    nearest(&field, pos, &mut known)?
                } else {
                    field.next(pos)?
                });
                Ok(())
            };
            py.detach(|| some.iter().try_for_each(follow_one)).map_err(|e| shape.error(e))?;
        }
        shape.array(py, cells.into_iter())
    }

    fn path(&self, position: &Bound<'_, PyTuple>) -> PyResult<Option<Path>> {
        let py = position.py();
        let (field, shape) = self.parts(py)?;
        let pos = shape.position(position)?;
        let path = py.detach(|| field.path(pos)).map_err(|error| shape.error(error))?;
        Ok(path.map(|path| Path::new(self.grid.bind(py), Outcome::Found(path))))
    }

    fn reached<'py>(&self, py: Python<'py>) -> PyResult<(Cells<'py>, Bound<'py, PyArray1<f64>>)> {
        let (field, shape) = self.parts(py)?;
        let count = field.reached().count();
        let mut lists: (Vec<_>, Vec<_>) = (with_capacity(count)?, with_capacity(count)?);
        py.detach(|| lists.extend(field.reached()));
        Ok((shape.array(py, lists.0.into_iter().map(Some))?, PyArray1::from_vec(py, lists.1)))
    }

    fn update(&self, py: Python<'_>) -> PyResult<()> {
        let Grid { map, shape } = self.grid.get();
        let map = map.snapshot(py)?;
        self.answer.edit(py, |field| {
            py.detach(|| field.update(map.grid())).map_err(|error| shape.error(error))
        })
    }

    fn draw(&self, py: Python<'_>, svg: bool, title: Option<String>) -> PyResult<Vec<u8>> {
        let (map, field) = (self.grid.get().map.snapshot(py)?, self.answer.snapshot(py)?);
        let picture = Picture::new(map.grid()).with_field(&field);
        draw(
            py,
            picture.with_starts(self.sources.clone()).with_goals(self.goals.clone()),
            svg,
            title,
        )
    }

    fn save(&self, py: Python<'_>, file: PathBuf) -> PyResult<()> {
        let (mut map, field) = (self.grid.get().map.snapshot(py)?, self.answer.snapshot(py)?);
        // A picture marks the map's ends, which must then be this field's.
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        if extension == "png" || extension == "svg" {
            let marked = Arc::make_mut(&mut map);
            marked.set_starts(self.sources.clone());
            marked.set_goals(self.goals.clone());
        }
        py.detach(|| map.save_field(file, &field)).map_err(file_error)
    }
}
