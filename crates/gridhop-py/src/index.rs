//! A grid's index: its budget, and its file.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use gridhop::Error;
use pyo3::prelude::*;

use crate::errors::file_error;
use crate::grid::Grid;
use crate::watch::{Report, watched};
use crate::wording::warn;

#[pyfunction]
pub(crate) fn index_summary(py: Python<'_>, grid: &Grid) -> PyResult<String> {
    Ok(grid.map.snapshot(py)?.grid().index_summary())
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
pub(crate) fn save_index(py: Python<'_>, grid: &Grid, file: PathBuf) -> PyResult<()> {
    let map = grid.map.snapshot(py)?;
    watched(py, None, |report| map.save_index_with(file, report).map_err(file_error))
}

/// Warns, and gives `false`, if the file cannot be used.
#[pyfunction]
pub(crate) fn load_index(py: Python<'_>, grid: &Grid, file: PathBuf) -> PyResult<bool> {
    let refusal = grid.edit_a_copy(py, None, move |grid, report| {
        let opened = File::open(&file).map_err(|error| Error::UnusableIndex {
            reason: format!("it cannot be read ({error})"),
        });
        match opened.and_then(|opened| grid.read_index(Stoppable(opened, report))) {
            Err(error @ Error::UnusableIndex { .. }) => {
                Ok(Some(format!("{}: {error}", file.display())))
            }
            other => other.map(|()| None),
        }
    })?;
    let is_loaded = refusal.is_none();
    warn(py, refusal).map(|()| is_loaded)
}

struct Stoppable<'a>(File, Report<'a>);

impl Read for Stoppable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1(0, 1).is_break() {
            Err(io::Error::other(Error::Cancelled))
        } else {
            self.0.read(buffer)
        }
    }
}
