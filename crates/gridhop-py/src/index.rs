//! A grid's index: building it, its budget, and its file. Each unit has its own.

use std::path::PathBuf;

use gridhop_formats::internal::{note_on_empty_index, offer_index};
use pyo3::prelude::*;

use crate::errors::{count, file_error};
use crate::grid::{Grid, is_large};
use crate::units::seen_by;
use crate::watch::{Report, watched};
use crate::wording::warn;

#[pyfunction]
pub(crate) fn build_index(
    grid: &Grid,
    unit: Option<String>,
    threads: &Bound<'_, PyAny>,
    progress: Option<Py<PyAny>>,
) -> PyResult<()> {
    let (py, threads) = (threads.py(), count("threads", threads)?);
    let has_none = index_memory(py, grid, unit.as_deref())? == 0;
    let build = move |grid: &mut gridhop::Grid, report: Report<'_>| match &unit {
        Some(unit) => grid.build_unit_index(unit, threads, report),
        None => grid.build_index_with(threads, report),
    };
    // An index that is there already would have to be copied, and is refreshed in place.
    if is_large(grid.shape.size.cells() as usize) && has_none {
        return grid.edit_a_copy(py, progress.as_ref(), build);
    }
    grid.map.edit(py, |map| {
        watched(py, progress.as_ref(), |report| {
            build(map.grid_mut(), report).map_err(|error| grid.shape.error(error))
        })
    })
}

#[pyfunction]
pub(crate) fn index_memory(py: Python<'_>, grid: &Grid, unit: Option<&str>) -> PyResult<usize> {
    Ok(seen_by(&*grid.map.snapshot(py)?, unit)?.index_memory())
}

#[pyfunction]
pub(crate) fn index_summary(py: Python<'_>, grid: &Grid, unit: Option<&str>) -> PyResult<String> {
    Ok(seen_by(&*grid.map.snapshot(py)?, unit)?.index_summary())
}

#[pyfunction]
pub(crate) fn index_budget(py: Python<'_>, grid: &Grid) -> PyResult<Option<usize>> {
    Ok(grid.map.snapshot(py)?.grid().index_budget())
}

#[pyfunction]
pub(crate) fn set_index_budget(py: Python<'_>, grid: &Grid, bytes: Option<f64>) -> PyResult<()> {
    grid.map.edit(py, |map| {
        map.grid_mut().set_index_budget(bytes.map(|bytes| bytes as usize));
        Ok(())
    })
}

#[pyfunction]
pub(crate) fn save_index(
    py: Python<'_>,
    grid: &Grid,
    file: PathBuf,
    unit: Option<&str>,
) -> PyResult<()> {
    let map = grid.map.snapshot(py)?;
    let note = note_on_empty_index(seen_by(&map, unit)?, "index_budget_mib");
    watched(py, None, |report| map.save_index(file, unit, report).map_err(file_error))?;
    warn(py, note)
}

/// Warns, and gives `false`, if the file cannot be used.
#[pyfunction]
pub(crate) fn load_index(
    py: Python<'_>,
    grid: &Grid,
    file: PathBuf,
    unit: Option<String>,
) -> PyResult<bool> {
    seen_by(&*grid.map.snapshot(py)?, unit.as_deref())?;
    let refusal = grid.replace_map(py, None, move |map, report| {
        offer_index(map, &file, unit.as_deref(), report).map_err(file_error)
    })?;
    let is_loaded = refusal.is_none();
    warn(py, refusal).map(|()| is_loaded)
}
