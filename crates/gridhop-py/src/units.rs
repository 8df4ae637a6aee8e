//! A grid's units.

use gridhop::Unit;
use gridhop_formats::internal::unit_cells;
use gridhop_formats::{Map, Meaning};
use pyo3::prelude::*;

use crate::errors::{file_error, unit_size, word};
use crate::grid::{Grid, extent};

/// A unit's name, its own costs, its size, what it is barred from, and the state of its index.
type Described = (String, Vec<((String, bool), f64)>, u32, Vec<String>, &'static str);

#[pyfunction]
pub(crate) fn add_unit(
    grid: &Grid,
    name: &str,
    cells: Vec<(String, String)>,
    size: &Bound<'_, PyAny>,
    without: Vec<String>,
) -> PyResult<()> {
    let unit = without.into_iter().fold(Unit::new(name).with_size(unit_size(size)?), Unit::without);
    let meanings = cells.iter().map(|(_, meaning)| word(meaning));
    let meanings = meanings.collect::<PyResult<Vec<Meaning>>>()?;
    let work = extent(&*grid.map.snapshot(size.py())?);
    grid.edit_map(size.py(), work, move |map, _| {
        map.add_unit(unit, cells.iter().map(|(key, _)| &key[..]).zip(meanings)).map_err(file_error)
    })
}

#[pyfunction]
pub(crate) fn remove_unit(py: Python<'_>, grid: &Grid, name: &str) -> PyResult<()> {
    grid.edit(py, |grid| grid.remove_unit(name).map(drop))
}

#[pyfunction]
pub(crate) fn units(py: Python<'_>, grid: &Grid) -> PyResult<Vec<Described>> {
    let map = grid.map.snapshot(py)?;
    let describe = |unit: &Unit| {
        let index = seen_by(&map, Some(unit.name()))?.index_state().name();
        let cells = unit_cells(&map, unit);
        Ok((unit.name().to_owned(), cells, unit.size(), unit.without_names().to_vec(), index))
    };
    map.grid().units().map(describe).collect()
}

/// The grid of a unit's positions, which has its index, or else the grid itself.
pub(crate) fn seen_by<'a>(map: &'a Map, unit: Option<&str>) -> PyResult<&'a gridhop::Grid> {
    let Some(unit) = unit else { return Ok(map.grid()) };
    map.grid().seen_by(unit).map_err(|error| file_error(error.into()))
}
