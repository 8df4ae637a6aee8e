//! Giving many cells a cost or a kind: all of them, or none.

use gridhop::Pos;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::errors::file_error;
use crate::grid::{Grid, is_large, repeat};
use crate::memory::with_capacity;
use crate::shape::copied;
use crate::watch::Report;

/// `places` count cells in the order of all cells.
#[pyfunction]
pub(crate) fn set_costs(
    grid: &Grid,
    places: PyReadonlyArray1<'_, i64>,
    costs: PyReadonlyArray1<'_, f64>,
) -> PyResult<()> {
    let (cells, costs) = (grid.shape.at_places(&places)?, copied(&costs)?);
    overwrite(places.py(), grid, cells, move |grid, cells, report| {
        repeat(cells.len(), report, |index| grid.set_cost(cells[index], costs[index]))
    })
}

/// Its key, and whether that stands for a number.
#[pyfunction]
pub(crate) fn kind(grid: &Grid, position: &Bound<'_, PyTuple>) -> PyResult<Option<(String, bool)>> {
    let (map, pos) = (grid.map.snapshot(position.py())?, grid.shape.position(position)?);
    gridhop_formats::internal::kind_key(&map, pos).map_err(file_error)
}

/// `cells` is one position, or a flat array of places.
#[pyfunction]
pub(crate) fn set_kind(grid: &Grid, cells: &Bound<'_, PyAny>, value: &str) -> PyResult<()> {
    /// So many cells of a row are set at once, and the units follow them together.
    const RUN: usize = 64;
    let py = cells.py();
    let cells = match cells.extract::<PyReadonlyArray1<'_, i64>>() {
        Ok(places) => grid.shape.at_places(&places)?,
        Err(_) => grid.shape.positions(cells)?,
    };
    let kind = grid.map.edit(py, |map| map.kind_code(value).map_err(file_error))?;
    overwrite(py, grid, cells, move |grid, cells, report| {
        repeat(cells.len().div_ceil(RUN), report, |part| {
            let part = &cells[part * RUN..cells.len().min((part + 1) * RUN)];
            part.chunk_by(|&left, &right| right == Pos::new(left.x + 1, left.y, left.floor))
                .try_for_each(|run| grid.fill_kind(run[0], run[run.len() - 1], kind))
        })
    })
}

/// Changes the costs or kinds of `cells`, and puts them back if that fails half-way.
fn overwrite(
    py: Python<'_>,
    grid: &Grid,
    cells: Vec<Pos>,
    change: impl FnOnce(&mut gridhop::Grid, &[Pos], Report<'_>) -> gridhop::Result<()> + Send + 'static,
) -> PyResult<()> {
    // A large edit is made on a copy, which is simply dropped.
    let kept = if is_large(cells.len()) { 0 } else { cells.len() };
    let mut before = with_capacity(kept)?;
    grid.edit_many(py, cells.len(), move |grid, report| {
        for &pos in &cells[..kept] {
            before.push((grid.cost(pos)?, grid.kind(pos)?));
        }
        let Err(error) = change(grid, &cells, report) else { return Ok(()) };
        for (&pos, &(cost, kind)) in cells.iter().zip(&before) {
            match kind {
                _ if (grid.cost(pos)?, grid.kind(pos)?) == (cost, kind) => {}
                Some(kind) => grid.set_kind(pos, kind)?,
                None => grid.set_cost(pos, cost)?,
            }
        }
        Err(error)
    })
}
