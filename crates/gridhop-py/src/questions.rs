//! The questions that a grid answers.

use gridhop::{IndexUse, Outcome, Pos, Source};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::ask::{Options, ask};
use crate::errors::word;
use crate::field::Field;
use crate::grid::Grid;
use crate::path::Path;
use crate::shape::Shape;

/// Positions, and perhaps a starting cost for each.
type Sources<'py> = (Bound<'py, PyAny>, Option<PyReadonlyArray1<'py, f64>>);

fn sources(shape: Shape, (cells, costs): &Sources<'_>) -> PyResult<(Vec<Pos>, Vec<f64>)> {
    Ok((shape.positions(cells)?, costs.as_ref().map_or(Ok(Vec::new()), |costs| costs.to_vec())?))
}

fn each_source((cells, costs): &(Vec<Pos>, Vec<f64>)) -> impl Iterator<Item = Source> {
    let costs = costs.iter().copied().chain(std::iter::repeat(0.0));
    cells.iter().zip(costs).map(|(&pos, cost)| Source::new(pos, cost))
}

/// Rows that are a start and a goal in turn.
fn pairs(shape: Shape, ends: &Bound<'_, PyAny>) -> PyResult<Vec<(Pos, Pos)>> {
    Ok(shape.positions(ends)?.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect())
}

/// A path, or the word for why there is none.
fn path_or_reason(grid: &Bound<'_, Grid>, outcome: Outcome) -> PyResult<Py<PyAny>> {
    match outcome {
        Outcome::None(reason) => reason.name().into_py_any(grid.py()),
        found => Path::new(grid, found).into_py_any(grid.py()),
    }
}

#[pyfunction]
pub(crate) fn path(
    grid: &Bound<'_, Grid>,
    starts: Sources<'_>,
    goals: &Bound<'_, PyAny>,
    closest: bool,
    options: Option<&Options>,
) -> PyResult<Py<PyAny>> {
    let shape = grid.get().shape;
    let (starts, goals) = (sources(shape, &starts)?, shape.positions(goals)?);
    let outcome = ask(grid.py(), grid.get(), options, |query| {
        query.closest(closest).path(each_source(&starts), goals)
    })?;
    path_or_reason(grid, outcome)
}

#[pyfunction]
pub(crate) fn path_cost(
    grid: &Grid,
    starts: Sources<'_>,
    goals: &Bound<'_, PyAny>,
    closest: bool,
    options: Option<&Options>,
) -> PyResult<Option<f64>> {
    let py = goals.py();
    let (starts, goals) = (sources(grid.shape, &starts)?, grid.shape.positions(goals)?);
    ask(py, grid, options, |query| query.closest(closest).path_cost(each_source(&starts), goals))
}

#[pyfunction]
pub(crate) fn field(
    grid: &Bound<'_, Grid>,
    ends: Sources<'_>,
    to_goals: bool,
    options: Option<&Options>,
) -> PyResult<Field> {
    let ends = sources(grid.get().shape, &ends)?;
    let field = ask(grid.py(), grid.get(), options, |query| {
        let ends = each_source(&ends);
        if to_goals { query.field_to(ends) } else { query.field_from(ends) }
    })?;
    Ok(Field::new(grid, field, ends.0, to_goals))
}

#[pyfunction]
pub(crate) fn matrix<'py>(
    grid: &Grid,
    starts: &Bound<'py, PyAny>,
    goals: &Bound<'py, PyAny>,
    index: &str,
    options: Option<&Options>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (py, index) = (starts.py(), word::<IndexUse>(index)?);
    let (starts, goals) = (grid.shape.positions(starts)?, grid.shape.positions(goals)?);
    let matrix = ask(py, grid, options, |query| query.index(index).matrix(&starts, &goals))?;
    PyArray1::from_vec(py, matrix.into_costs()).reshape([starts.len(), goals.len()])
}

#[pyfunction]
pub(crate) fn batch(
    grid: &Bound<'_, Grid>,
    ends: &Bound<'_, PyAny>,
    closest: bool,
    index: &str,
    options: Option<&Options>,
) -> PyResult<Vec<Py<PyAny>>> {
    let (pairs, index) = (pairs(grid.get().shape, ends)?, word::<IndexUse>(index)?);
    let outcomes = ask(grid.py(), grid.get(), options, |query| {
        query.closest(closest).index(index).batch(&pairs)
    })?;
    outcomes.into_iter().map(|outcome| path_or_reason(grid, outcome)).collect()
}

#[pyfunction]
pub(crate) fn batch_costs<'py>(
    grid: &Grid,
    ends: &Bound<'py, PyAny>,
    closest: bool,
    index: &str,
    options: Option<&Options>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (pairs, index) = (pairs(grid.shape, ends)?, word::<IndexUse>(index)?);
    let costs = ask(ends.py(), grid, options, |query| {
        query.closest(closest).index(index).batch_costs(&pairs)
    })?;
    Ok(PyArray1::from_vec(ends.py(), costs))
}
