//! Between a raster's cells and its map coordinates.

use gridhop_formats::{Georeference, Map};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;

use crate::grid::Grid;
use crate::shape::{Cells, with_capacity};

fn georeference(map: &Map) -> PyResult<&Georeference> {
    map.georeference().ok_or_else(|| {
        PyValueError::new_err("only a grid loaded from a GIS raster has map coordinates")
    })
}

/// `points` are x and y in turn.
#[pyfunction]
pub(crate) fn cells_at<'py>(
    grid: &Grid,
    points: PyReadonlyArray1<'py, f64>,
) -> PyResult<Cells<'py>> {
    let map = grid.map.snapshot(points.py())?;
    let (place, (pairs, _)) = (georeference(&map)?, points.as_slice()?.as_chunks());
    let mut cells = with_capacity(pairs.len())?;
    for &[x, y] in pairs {
        let outside =
            || PyIndexError::new_err(format!("({x}, {y}) is outside the raster: {place}"));
        cells.push(Some(place.cell(x, y).ok_or_else(outside)?));
    }
    grid.shape.array(points.py(), cells.into_iter())
}

#[pyfunction]
pub(crate) fn centres<'py>(
    grid: &Grid,
    cells: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (py, cells) = (cells.py(), grid.shape.positions(cells)?);
    let map = grid.map.snapshot(py)?;
    let (place, mut points) = (georeference(&map)?, with_capacity(cells.len() * 2)?);
    points.extend(cells.iter().flat_map(|&cell| <[f64; 2]>::from(place.centre(cell))));
    PyArray1::from_vec(py, points).reshape([cells.len(), 2])
}
