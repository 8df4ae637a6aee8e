//! A grid's lengths, slopes and heights, as pickles and chunks hold them.

use gridhop::{Lengths, Slope};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::word;
use crate::grid::{Grid, extent};
use crate::shape::copied;
use crate::watch::vector;

type Floats<'py> = Bound<'py, PyArray1<f64>>;

/// The height and width of a cell, or else five lengths for each row, or neither.
type GivenLengths<'py> = (Option<(f64, f64)>, Option<Floats<'py>>);

#[pyfunction]
pub(crate) fn lengths<'py>(py: Python<'py>, grid: &Grid) -> PyResult<GivenLengths<'py>> {
    Ok(match grid.map.snapshot(py)?.grid().lengths() {
        &Lengths::CellSize { width, height } => (Some((height, width)), None),
        Lengths::ByRow(rows) => {
            let all = rows.as_flattened();
            (None, Some(PyArray1::from_vec(py, vector(py, all.len(), |index| Ok(all[index]))?)))
        }
        _ => (None, None),
    })
}

#[pyfunction]
pub(crate) fn set_lengths(
    py: Python<'_>,
    grid: &Grid,
    cell_size: Option<(f64, f64)>,
    by_row: Option<PyReadonlyArray1<'_, f64>>,
) -> PyResult<()> {
    let lengths = match (cell_size, by_row) {
        (Some((height, width)), _) => Lengths::CellSize { width, height },
        (None, Some(all)) => {
            let (rows, _) = all.as_slice()?.as_chunks();
            Lengths::ByRow(vector(py, rows.len(), |row| Ok(rows[row]))?)
        }
        (None, None) => return Ok(()),
    };
    let work = grid.map.snapshot(py).map(|map| extent(&map) * map.grid().units().len())?;
    grid.edit_many(py, work, move |grid, _| grid.set_lengths(lengths))
}

#[pyfunction]
pub(crate) fn slope(py: Python<'_>, grid: &Grid) -> PyResult<Option<String>> {
    Ok(grid.map.snapshot(py)?.grid().slope().map(|(rule, _)| rule.to_string()))
}

/// The least and the greatest height that stand for no data.
#[pyfunction]
pub(crate) fn like_nodata(nodata: f64, float_bytes: usize) -> (f64, f64) {
    gridhop_formats::internal::like_nodata(nodata, float_bytes).into_inner()
}

/// Those of all cells, or of the cells at some `places` in their order.
#[pyfunction]
pub(crate) fn heights<'py>(
    py: Python<'py>,
    grid: &Grid,
    places: Option<PyReadonlyArray1<'_, i64>>,
) -> PyResult<Option<Floats<'py>>> {
    let map = grid.map.snapshot(py)?;
    let Some((_, heights)) = map.grid().slope() else { return Ok(None) };
    let picked = match places.as_ref().map(PyReadonlyArray1::as_slice).transpose()? {
        Some(places) => vector(py, places.len(), |index| Ok(heights[places[index] as usize])),
        None => vector(py, heights.len(), |index| Ok(heights[index])),
    };
    Ok(Some(PyArray1::from_vec(py, picked?)))
}

#[pyfunction]
pub(crate) fn set_slope(
    grid: &Grid,
    rule: &str,
    heights: PyReadonlyArray1<'_, f64>,
) -> PyResult<()> {
    let (py, rule, heights) = (heights.py(), word::<Slope>(rule)?, copied(&heights)?);
    grid.edit_many(py, heights.len(), move |grid, _| grid.set_slope(rule, heights))
}
