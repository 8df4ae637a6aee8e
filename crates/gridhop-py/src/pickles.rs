//! A grid's cells, kinds and units, as its pickle holds them.
//!
//! Where a grid has kinds, each cell is a code: that of its kind, or one that is no kind if the cell
//! has a plain cost. The plain costs follow in the order of the cells.

use gridhop::{Error, Size, WALL};
use gridhop_formats::{Map, internal};
use numpy::PyArrayDyn;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyList;

use crate::errors::file_error;
use crate::grid::{Grid, extent, repeat};
use crate::shape::Shape;
use crate::shared::Shared;
use crate::watch::{Report, aside, list};

/// The code of each cell, the cost of each kind, and the code that stands for a plain cost.
type Codes<'py> = (Bound<'py, PyArrayDyn<u8>>, Vec<f64>, u8);

fn is_kind(costs: &[f64], code: u8) -> bool {
    costs.get(usize::from(code)).is_some_and(|cost| !cost.is_nan())
}

#[pyfunction]
pub(crate) fn kind_codes<'py>(py: Python<'py>, grid: &Grid) -> PyResult<Option<Codes<'py>>> {
    let (map, shape) = (grid.map.snapshot(py)?, grid.shape);
    let costs = map.grid().kind_costs();
    let plain = (0..=u8::MAX).find(|&code| !is_kind(costs, code));
    let Some(plain) = plain.filter(|_| !costs.is_empty()) else { return Ok(None) };
    let codes = shape.filled(py, |first, codes| {
        codes.iter_mut().zip(first..).try_for_each(|(code, at)| {
            map.grid().kind(shape.size.pos(at)).map(|kind| *code = kind.unwrap_or(plain))
        })
    })?;
    Ok(Some((codes, costs.to_vec(), plain)))
}

#[pyfunction]
pub(crate) fn former_portal_words<'py>(
    py: Python<'py>,
    grid: &Grid,
) -> PyResult<Bound<'py, PyList>> {
    list(py, gridhop::internal::former_portal_words(grid.map.snapshot(py)?.grid()).map(Ok))
}

#[pyfunction]
pub(crate) fn pack_kinds(py: Python<'_>, grid: &Grid) -> PyResult<String> {
    Ok(internal::pack_kinds(&*grid.map.snapshot(py)?))
}

/// The grid then has no starts or goals.
#[pyfunction]
pub(crate) fn unpack_kinds(py: Python<'_>, grid: &Grid, packed: String) -> PyResult<()> {
    let work = extent(&*grid.map.snapshot(py)?);
    grid.edit_map(py, work, move |map, _| {
        *map = internal::unpack_kinds(map.grid().clone(), &packed).map_err(file_error)?;
        Ok(())
    })
}

/// `plain` is a dtype and its bytes, and `kinds` the codes and the cost of each kind.
#[pyfunction]
pub(crate) fn unpack_cells(
    py: Python<'_>,
    dims: Vec<usize>,
    plain: (String, PyBackedBytes),
    kinds: Option<(PyBackedBytes, Vec<f64>)>,
) -> PyResult<Grid> {
    let shape = Shape::of_dims(&dims)?;
    let grid = aside(py, shape.size.cells() as usize / 16, None, move |report| {
        let (dtype, bytes) = (&plain.0, &plain.1[..]);
        let costs = bytes.chunks_exact(if dtype == "u1" { 1 } else { 8 }).map(|cost| match *cost {
            [u8::MAX] => WALL,
            [byte] => byte.into(),
            _ => cost.try_into().map_or(f64::NAN, f64::from_le_bytes),
        });
        let grid = match &kinds {
            Some((codes, kind_costs)) => with_kinds(shape.size, (codes, kind_costs), costs, report),
            None => gridhop::Grid::new(shape.size, costs),
        };
        grid.map_err(|error| shape.error(error))
    })?;
    Ok(Grid { map: Shared::new(Map::from(grid)), shape })
}

fn with_kinds(
    size: Size,
    (codes, costs): (&[u8], &[f64]),
    mut plain: impl Iterator<Item = f64>,
    report: Report<'_>,
) -> gridhop::Result<gridhop::Grid> {
    // A cell with a plain cost begins as any kind.
    let any = (0..=u8::MAX).find(|&code| is_kind(costs, code)).ok_or(Error::NoKinds)?;
    let mut kinds = Vec::new();
    kinds.try_reserve_exact(codes.len())?;
    kinds.extend(codes.iter().map(|&code| if is_kind(costs, code) { code } else { any }));
    let has_plain = kinds != codes;
    let mut grid = gridhop::Grid::from_codes(size, kinds, costs)?;
    repeat(if has_plain { codes.len() } else { 0 }, report, |at| {
        if is_kind(costs, codes[at]) {
            return Ok(());
        }
        grid.set_cost(size.pos(at), plain.next().unwrap_or(f64::NAN))
    })?;
    Ok(grid)
}
