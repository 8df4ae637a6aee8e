//! A grid: reading and editing its cells, rules and portals.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use gridhop::internal::portal_counts;
use gridhop::{Portal, PortalKind, Pos, Rules, Side};
use gridhop_formats::internal::{worded_info, worded_notes};
use gridhop_formats::{Map, Picture};
use numpy::{PyArray1, PyArrayDyn, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyTuple};

use crate::errors::{Number, file_error, word};
use crate::memory::{carry_on, room};
use crate::picture::{Request, draw};
use crate::shape::{Cells, Shape, copied};
use crate::shared::{Large, Shared};
use crate::watch::{MANY, Report, aside, list, vector, watched};
use crate::wording;

#[pyclass(frozen, module = "gridhop._core")]
pub(crate) struct Grid {
    pub(crate) map: Shared<Map>,
    pub(crate) shape: Shape,
}

#[pyclass(frozen, eq, hash, module = "gridhop._core")]
#[derive(PartialEq, Hash)]
pub(crate) struct PortalId(gridhop::PortalId);

/// A portal's kind, cells, cost, name, tags and handle.
type Described<'py> = (&'static str, Cells<'py>, f64, Option<String>, Vec<String>, PortalId);

const KINDS: [(&str, PortalKind); 4] = [
    ("group", PortalKind::Group),
    ("link", PortalKind::Link),
    ("two-way", PortalKind::TwoWay),
    ("forced", PortalKind::Forced),
];

/// Whether an edit of so many cells is worth a copy of the grid.
pub(crate) fn is_large(cells: usize) -> bool {
    cells >= 4 * MANY
}

/// Makes `count` changes, one for each index, unless it is told to stop.
pub(crate) fn repeat(
    count: usize,
    report: Report<'_>,
    mut change: impl FnMut(usize) -> gridhop::Result<()>,
) -> gridhop::Result<()> {
    (0..count).try_for_each(|index| {
        // Each change may copy a page of cells, where the library cannot report a lack of memory.
        carry_on().map_err(|_| gridhop::Error::OutOfMemory)?;
        if index % 1024 == 1023 && report(index as u64, count as u64).is_break() {
            return Err(gridhop::Error::Cancelled);
        }
        change(index)
    })
}

/// How many cells and cells of portals there are for work on a whole map.
pub(crate) fn extent(map: &Map) -> usize {
    map.grid().size().cells() as usize + portal_counts(map.grid()).1
}

/// Makes sure that a grid's portals can be copied, as all that lists them does.
pub(crate) fn room_for_portals(map: &Map) -> PyResult<()> {
    let (portals, cells) = portal_counts(map.grid());
    room(portals * size_of::<usize>() + cells * size_of::<Pos>())
}

impl Grid {
    pub(crate) fn rules_now(&self, py: Python<'_>) -> PyResult<Rules> {
        Ok(self.map.snapshot(py)?.grid().rules())
    }

    pub(crate) fn edit<R>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut gridhop::Grid) -> gridhop::Result<R>,
    ) -> PyResult<R> {
        self.map.edit(py, |map| change(map.grid_mut()).map_err(|error| self.shape.error(error)))
    }

    /// An edit of `count` cells. A large one is made on a copy, which takes the grid's place only
    /// when it is whole, so that Ctrl-C has nothing to undo.
    pub(crate) fn edit_many<R: Send + 'static>(
        &self,
        py: Python<'_>,
        count: usize,
        change: impl FnOnce(&mut gridhop::Grid, Report<'_>) -> gridhop::Result<R> + Send + 'static,
    ) -> PyResult<R> {
        let shape = self.shape;
        self.edit_map(py, count, move |map, report| {
            change(map.grid_mut(), report).map_err(|error| shape.error(error))
        })
    }

    /// As `edit_many`, for the map round the grid.
    pub(crate) fn edit_map<R: Send + 'static>(
        &self,
        py: Python<'_>,
        count: usize,
        change: impl FnOnce(&mut Map, Report<'_>) -> PyResult<R> + Send + 'static,
    ) -> PyResult<R> {
        if is_large(count) {
            return self.replace_map(py, None, change);
        }
        self.map.edit(py, |map| change(map, &mut |_, _| ControlFlow::Continue(())))
    }

    pub(crate) fn edit_a_copy<R: Send + 'static>(
        &self,
        py: Python<'_>,
        progress: Option<&Py<PyAny>>,
        change: impl FnOnce(&mut gridhop::Grid, Report<'_>) -> gridhop::Result<R> + Send + 'static,
    ) -> PyResult<R> {
        let shape = self.shape;
        self.replace_map(py, progress, move |map, report| {
            change(map.grid_mut(), report).map_err(|error| shape.error(error))
        })
    }

    /// Changes a copy of the map, which takes its place unless that fails.
    pub(crate) fn replace_map<R: Send + 'static>(
        &self,
        py: Python<'_>,
        progress: Option<&Py<PyAny>>,
        change: impl FnOnce(&mut Map, Report<'_>) -> PyResult<R> + Send + 'static,
    ) -> PyResult<R> {
        self.map.hold(py, |map| {
            let old = Arc::clone(map);
            let (new, result) = aside(py, MANY, progress, move |report| {
                let mut new = old.copy()?;
                let result = change(&mut new, report)?;
                Ok((new, result))
            })?;
            *map = Arc::new(new);
            Ok(result)
        })
    }

    fn describe<'py>(
        &self,
        py: Python<'py>,
        (id, portal): (gridhop::PortalId, Portal),
    ) -> PyResult<Described<'py>> {
        let kind = KINDS.iter().find(|kind| kind.1 == portal.kind()).map_or("link", |kind| kind.0);
        let name = portal.name().map(str::to_owned);
        let tags = portal.tags().map(str::to_owned).collect();
        Ok((kind, self.shape.array(py, portal.cells())?, portal.cost(), name, tags, PortalId(id)))
    }
}

#[pymethods]
impl Grid {
    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        // Were the map itself shared, the next edit would cost this grid all that it has derived.
        Ok(Self { map: Shared::new(self.map.snapshot(py)?.copy()?), shape: self.shape })
    }

    fn dims(&self) -> Vec<usize> {
        self.shape.dims()
    }

    fn rules(&self, py: Python<'_>) -> PyResult<(&str, f64, &str, &str, &str)> {
        let Rules { moves, diagonal, step, corners, wrap, .. } = self.rules_now(py)?;
        Ok((moves.name(), diagonal, step.name(), corners.name(), wrap.name()))
    }

    #[pyo3(signature = (*, moves=None, diagonal=None, step=None, corners=None, wrap=None))]
    fn set_rules(
        &self,
        py: Python<'_>,
        moves: Option<&str>,
        diagonal: Option<Number>,
        step: Option<&str>,
        corners: Option<&str>,
        wrap: Option<&str>,
    ) -> PyResult<()> {
        let (moves, step) = (moves.map(word).transpose()?, step.map(word).transpose()?);
        let (corners, wrap) = (corners.map(word).transpose()?, wrap.map(word).transpose()?);
        // Each unit's positions are worked out again.
        let work = self.map.snapshot(py).map(|map| extent(&map) * map.grid().units().len())?;
        self.edit_many(py, work, move |grid, _| {
            let mut rules = grid.rules();
            rules.moves = moves.unwrap_or(rules.moves);
            rules.diagonal = diagonal.map_or(rules.diagonal, |length| length.0);
            rules.step = step.unwrap_or(rules.step);
            rules.corners = corners.unwrap_or(rules.corners);
            rules.wrap = wrap.unwrap_or(rules.wrap);
            grid.set_rules(rules)
        })
    }

    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let map = self.map.snapshot(py)?;
        let mut all = map.grid().costs();
        self.shape.filled(py, |_, costs| {
            costs.iter_mut().zip(&mut all).for_each(|(slot, cost)| *slot = cost);
            Ok(())
        })
    }

    fn cost(&self, position: &Bound<'_, PyTuple>) -> PyResult<f64> {
        let (map, pos) = (self.map.snapshot(position.py())?, self.shape.position(position)?);
        map.grid().cost(pos).map_err(|error| self.shape.error(error))
    }

    /// `places` count cells in the order of all cells.
    fn costs_at<'py>(
        &self,
        places: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (py, places) = (places.py(), places.as_slice()?);
        let (map, shape) = (self.map.snapshot(py)?, self.shape);
        let costs = vector(py, places.len(), |index| {
            map.grid().cost(shape.size.pos(places[index] as usize)).map_err(|e| shape.error(e))
        })?;
        Ok(PyArray1::from_vec(py, costs))
    }

    fn set_cost(&self, position: &Bound<'_, PyTuple>, cost: Number) -> PyResult<()> {
        let pos = self.shape.position(position)?;
        self.edit(position.py(), |grid| grid.set_cost(pos, cost.0))
    }

    fn set_closed(
        &self,
        cells: &Bound<'_, PyAny>,
        side: &str,
        closed: bool,
        two_way: bool,
    ) -> PyResult<()> {
        let (py, cells, side) = (cells.py(), self.shape.positions(cells)?, word::<Side>(side)?);
        let set = if two_way { gridhop::Grid::set_thin_wall } else { gridhop::Grid::set_closed };
        self.edit_many(py, cells.len(), move |grid, report| {
            repeat(cells.len(), report, |index| set(grid, cells[index], side, closed))
        })
    }

    fn closed_masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        let map = self.map.snapshot(py)?;
        let (size, mut sides) = (self.shape.size, map.grid().closed_sides().peekable());
        self.shape.filled(py, |first, masks| {
            masks.fill(0);
            while let Some(&(pos, side)) = sides.peek()
                && let Some(mask) = masks.get_mut(size.index(pos)? - first)
            {
                *mask |= side.bit();
                sides.next();
            }
            Ok(())
        })
    }

    fn set_closed_masks(&self, masks: PyReadonlyArray1<'_, u8>) -> PyResult<()> {
        let (py, masks) = (masks.py(), copied(&masks)?);
        self.edit_many(py, masks.len(), move |grid, _| grid.set_closed_masks(&masks))
    }

    fn add_portal<'py>(
        &self,
        kind: &str,
        cells: &Bound<'py, PyAny>,
        cost: Number,
        name: Option<&str>,
        tags: Vec<String>,
    ) -> PyResult<Described<'py>> {
        let (py, cells) = (cells.py(), self.shape.positions(cells)?);
        let count = cells.len();
        let kind = KINDS.iter().find(|known| known.0 == kind).map(|known| known.1);
        let portal = match (kind, &cells[..]) {
            (Some(PortalKind::Group), _) => Portal::group(cells),
            (Some(PortalKind::Link), &[from, to]) => Portal::link(from, to),
            (Some(PortalKind::TwoWay), &[from, to]) => Portal::two_way(from, to),
            (Some(PortalKind::Forced), &[from, to]) => Portal::forced(from, to),
            _ => return Err(pyo3::exceptions::PyValueError::new_err("a link joins two cells")),
        };
        let portal = name.into_iter().fold(portal.with_cost(cost.0), Portal::with_name);
        let portal = tags.iter().fold(portal, Portal::with_tag);
        // The grid keeps it, notes it for fields, and gives a copy back.
        room(2 * size_of_val(portal.cells()))?;
        let added = self.edit_many(py, count, |grid, _| {
            let id = grid.add_portal(portal)?;
            Ok((id, grid.portal(id).ok_or(gridhop::Error::UnknownPortal)?))
        })?;
        self.describe(py, added)
    }

    fn remove_portal(&self, py: Python<'_>, portal: &PortalId, cells: usize) -> PyResult<()> {
        let id = portal.0;
        room(cells * size_of::<Pos>())?;
        self.edit_many(py, cells, move |grid, _| grid.remove_portal(id).map(drop))
    }

    fn portal_count(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(portal_counts(self.map.snapshot(py)?.grid()).0)
    }

    fn portals<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let map = self.map.snapshot(py)?;
        room_for_portals(&map)?;
        list(py, map.grid().portals().map(|portal| self.describe(py, portal)))
    }

    fn ends<'py>(&self, py: Python<'py>, goals: bool) -> PyResult<Cells<'py>> {
        let map = self.map.snapshot(py)?;
        self.shape.array(py, if goals { map.goals() } else { map.starts() })
    }

    fn set_ends(&self, cells: &Bound<'_, PyAny>, goals: bool) -> PyResult<()> {
        let (py, cells) = (cells.py(), self.shape.positions(cells)?);
        let set = if goals { Map::set_goals } else { Map::set_starts };
        self.map.edit(py, |map| {
            set(map, cells);
            Ok(())
        })
    }

    fn notes(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        Ok(worded_notes(&*self.map.snapshot(py)?, |term| wording::word(term, self.shape.ndim)))
    }

    fn info(&self, py: Python<'_>) -> PyResult<String> {
        let (map, ndim) = (self.map.snapshot(py)?, self.shape.ndim);
        aside(py, extent(&map), None, move |_| {
            let info = map.info().map_err(file_error)?;
            room_for_portals(&map)?;
            Ok(worded_info(info, |term| wording::word(term, ndim)).to_string())
        })
    }

    fn area_sizes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let (map, shape) = (self.map.snapshot(py)?, self.shape);
        let sizes = aside(py, extent(&map), None, move |_| {
            map.grid().area_sizes().map_err(|error| shape.error(error))
        })?;
        Ok(PyArray1::from_vec(py, sizes))
    }

    fn memory(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.map.snapshot(py)?.grid().memory())
    }

    fn drop_index(&self, py: Python<'_>) -> PyResult<()> {
        self.edit(py, |grid| {
            grid.drop_index();
            Ok(())
        })
    }

    fn index_state(&self, py: Python<'_>) -> PyResult<&'static str> {
        Ok(self.map.snapshot(py)?.grid().index_state().name())
    }

    fn draw<'py>(&self, py: Python<'py>, request: Request) -> PyResult<Bound<'py, PyBytes>> {
        let map = self.map.snapshot(py)?;
        draw(py, move |out| out.write(Picture::from(&*map), request))
    }

    fn save(&self, py: Python<'_>, file: PathBuf, progress: Option<Py<PyAny>>) -> PyResult<()> {
        let map = self.map.snapshot(py)?;
        room_for_portals(&map)?;
        watched(py, progress.as_ref(), |report| map.save_with(file, report).map_err(file_error))
    }
}
