//! The work on one chunk of a field on a cluster. Cells are places in the order of all cells.

use std::ops::ControlFlow::Continue;

use gridhop::Source;
use gridhop::internal::chunks::{self, Chunk};
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;

use crate::grid::Grid;
use crate::memory::lacking;

type Array<'py, T> = Bound<'py, PyArray1<T>>;

#[pyfunction]
pub(crate) fn lower<'py>(
    grid: &Grid,
    to_goals: bool,
    max_cost: f64,
    known: Option<PyReadonlyArray1<'_, f64>>,
    sources: (PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'_, f64>),
    mut next: Option<PyReadwriteArray1<'_, u32>>,
) -> PyResult<Array<'py, f64>> {
    let (py, shape, (cells, costs)) = (sources.0.py(), grid.shape, &sources);
    let (map, cells, costs) = (grid.map.snapshot(py)?, shape.at_places(cells)?, costs.as_slice()?);
    let known = known.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
    let next = next.as_mut().map(PyReadwriteArray1::as_slice_mut).transpose()?;
    let sources = cells.iter().zip(costs).map(|(&pos, &cost)| Source::new(pos, cost));
    let chunk = Chunk { grid: map.grid(), to_goals, max_cost };
    let lowered = py.detach(|| chunk.lower(known, sources, next, |_, _| Continue(())));
    Ok(PyArray1::from_vec(py, lowered.map_err(|error| shape.error(error))?))
}

#[pyfunction]
pub(crate) fn step_once<'py>(
    grid: &Grid,
    to_goals: bool,
    costs: PyReadonlyArray1<'py, f64>,
) -> PyResult<(Array<'py, f64>, Array<'py, u32>)> {
    let (py, map) = (costs.py(), grid.map.snapshot(costs.py())?);
    let chunk = Chunk { grid: map.grid(), to_goals, max_cost: f64::INFINITY };
    let (offers, from) = chunk.step_once(costs.as_slice()?).map_err(|it| grid.shape.error(it))?;
    Ok((PyArray1::from_vec(py, offers), PyArray1::from_vec(py, from)))
}

#[pyfunction]
pub(crate) fn route_ends(next: PyReadonlyArray1<'_, u32>) -> PyResult<Array<'_, u32>> {
    let (py, next) = (next.py(), next.as_slice()?);
    Ok(PyArray1::from_vec(py, py.detach(|| chunks::route_ends(next)).map_err(lacking)?))
}
