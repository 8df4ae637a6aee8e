//! Between a raster's cells and its map coordinates.

use gridhop::Size;
use gridhop_formats::internal::{self, Term, finder, system_name, worded};
use gridhop_formats::{Georeference, Map};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;

use crate::errors::{error_in_words, file_error};
use crate::grid::Grid;
use crate::shape::{Cells, Shape};
use crate::watch::vector;
use crate::wording::{warn, word};

/// A raster's transform in GDAL's order, and its coordinate system.
pub(crate) type Place = ([f64; 6], Option<String>);

pub(crate) fn placed((transform, system): &Place, size: Size) -> PyResult<Georeference> {
    Georeference::new(*transform, size, system.as_deref()).map_err(file_error)
}

#[pyfunction]
pub(crate) fn place(py: Python<'_>, grid: &Grid) -> PyResult<Option<Place>> {
    Ok(grid.map.snapshot(py)?.georeference().map(|it| (it.transform(), system_name(it))))
}

/// For a pickle. A system that cannot be read back from its name is left out.
#[pyfunction]
pub(crate) fn set_place(py: Python<'_>, grid: &Grid, place: Place) -> PyResult<()> {
    let size = grid.shape.size;
    let place = placed(&place, size).or_else(|_| placed(&(place.0, None), size))?;
    grid.map.edit(py, |map| map.set_georeference(place).map_err(file_error))
}

#[pyfunction]
pub(crate) fn world_and_lonlat(py: Python<'_>, grid: &Grid) -> PyResult<(bool, bool)> {
    Ok(internal::world_and_lonlat(&*grid.map.snapshot(py)?))
}

#[pyfunction]
pub(crate) fn restore_coordinates(
    py: Python<'_>,
    grid: &Grid,
    options: (bool, bool),
) -> PyResult<()> {
    grid.map.edit(py, |map| internal::restore_coordinates(map, options).map_err(file_error))
}

fn georeference(map: &Map) -> PyResult<&Georeference> {
    map.georeference().ok_or_else(|| {
        PyValueError::new_err("only a grid loaded from a GIS raster has map coordinates")
    })
}

#[pyfunction]
pub(crate) fn cells_at<'py>(
    grid: &Grid,
    points: PyReadonlyArray1<'py, f64>,
    lonlat: bool,
) -> PyResult<Cells<'py>> {
    let map = grid.map.snapshot(points.py())?;
    find_cells(georeference(&map)?, grid.shape, &points, lonlat)
}

/// As `cells_at`, for a raster that may have more cells than any grid.
#[pyfunction]
pub(crate) fn cells_in(
    raster: (Place, (u32, u32)),
    points: PyReadonlyArray1<'_, f64>,
    lonlat: bool,
) -> PyResult<Cells<'_>> {
    let (place, (height, width)) = raster;
    let size = Size::from((width, height));
    find_cells(&placed(&place, size)?, Shape::of(size), &points, lonlat)
}

/// For a raster that may have more cells than any grid, and heights of its shape.
#[pyfunction]
pub(crate) fn check_heights(raster: (Place, (u32, u32)), heights: Place) -> PyResult<()> {
    let (place, (height, width)) = raster;
    let size = Size::from((width, height));
    internal::check_heights(&placed(&place, size)?, &placed(&heights, size)?).map_err(file_error)
}

/// `points` are x and y in turn.
fn find_cells<'py>(
    place: &Georeference,
    shape: Shape,
    points: &PyReadonlyArray1<'py, f64>,
    lonlat: bool,
) -> PyResult<Cells<'py>> {
    let (py, (pairs, _)) = (points.py(), points.as_slice()?.as_chunks());
    let word = |term: &Term| match term {
        Term::Option("world", _) => "lonlat=False".into(),
        _ => word(term, 2),
    };
    let (find, doubt) = finder(place, lonlat).map_err(|error| error_in_words(&error, word))?;
    warn(py, doubt.map(String::from))?;
    let cells = vector(py, pairs.len(), |index| {
        let [x, y] = pairs[index];
        find(x, y).map_err(|error| PyIndexError::new_err(worded(&error, word)))
    })?;
    shape.array(py, &cells)
}

#[pyfunction]
pub(crate) fn centres<'py>(
    grid: &Grid,
    cells: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (py, cells) = (cells.py(), grid.shape.positions(cells)?);
    let map = grid.map.snapshot(py)?;
    let place = georeference(&map)?;
    let points = vector(py, cells.len(), |index| Ok(<[f64; 2]>::from(place.centre(cells[index]))))?;
    PyArray1::from_vec(py, points.into_flattened()).reshape([cells.len(), 2])
}
