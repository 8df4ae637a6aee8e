//! A grid: reading and editing its cells, rules and portals.

use std::path::PathBuf;

use gridhop::{Portal, PortalKind, Pos, Rules, Side};
use gridhop_formats::{Map, Picture};
use numpy::{PyArray1, PyArrayDyn, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::ask::watched;
use crate::errors::{Number, count, file_error, word};
use crate::shape::{Cells, Shape, with_capacity};
use crate::shared::Shared;

#[pyclass(frozen, module = "gridhop._core")]
pub(crate) struct Grid {
    pub(crate) map: Shared<Map>,
    pub(crate) shape: Shape,
}

#[pyclass(frozen, eq, hash, module = "gridhop._core")]
#[derive(PartialEq, Hash)]
pub(crate) struct PortalId(gridhop::PortalId);

/// A portal's kind, cells, cost, name and handle.
type Described<'py> = (&'static str, Cells<'py>, f64, Option<String>, PortalId);

const KINDS: [(&str, PortalKind); 4] = [
    ("group", PortalKind::Group),
    ("link", PortalKind::Link),
    ("two-way", PortalKind::TwoWay),
    ("forced", PortalKind::Forced),
];

pub(crate) fn draw(
    py: Python<'_>,
    picture: Picture<'_>,
    svg: bool,
    title: Option<String>,
) -> PyResult<Vec<u8>> {
    let picture = title.into_iter().fold(picture, Picture::with_title);
    let mut file = Vec::new();
    py.detach(|| if svg { picture.write_svg(&mut file) } else { picture.write_png(&mut file) })
        .map_err(file_error)?;
    Ok(file)
}

impl Grid {
    fn edit<R>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut gridhop::Grid) -> gridhop::Result<R>,
    ) -> PyResult<R> {
        self.map.edit(py, |map| change(map.grid_mut()).map_err(|error| self.shape.error(error)))
    }

    fn cells<'py>(&self, py: Python<'py>, cells: &[Pos]) -> PyResult<Cells<'py>> {
        self.shape.array(py, cells.iter().copied().map(Some))
    }

    fn describe<'py>(
        &self,
        py: Python<'py>,
        (id, portal): (gridhop::PortalId, Portal),
    ) -> PyResult<Described<'py>> {
        let kind = KINDS.iter().find(|kind| kind.1 == portal.kind()).map_or("link", |kind| kind.0);
        let name = portal.name().map(str::to_owned);
        Ok((kind, self.cells(py, portal.cells())?, portal.cost(), name, PortalId(id)))
    }
}

#[pymethods]
impl Grid {
    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        Ok(Self { map: Shared::new(self.map.snapshot(py)?), shape: self.shape })
    }

    fn dims(&self) -> Vec<usize> {
        self.shape.dims()
    }

    fn rules(&self, py: Python<'_>) -> PyResult<(&str, f64, &str, &str, &str)> {
        let Rules { moves, diagonal, step, corners, wrap, .. } =
            self.map.snapshot(py)?.grid().rules();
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
        self.map.edit(py, |map| {
            let mut rules = map.grid().rules();
            rules.moves = moves.map_or(Ok(rules.moves), word)?;
            rules.diagonal = diagonal.map_or(rules.diagonal, |length| length.0);
            rules.step = step.map_or(Ok(rules.step), word)?;
            rules.corners = corners.map_or(Ok(rules.corners), word)?;
            rules.wrap = wrap.map_or(Ok(rules.wrap), word)?;
            map.grid_mut().set_rules(rules).map_err(|error| self.shape.error(error))
        })
    }

    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let map = self.map.snapshot(py)?;
        self.shape.filled(py, |costs| {
            costs.iter_mut().zip(map.grid().costs()).for_each(|(slot, cost)| *slot = cost);
            Ok(())
        })
    }

    fn costs_at<'py>(&self, positions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (map, cells) = (self.map.snapshot(positions.py())?, self.shape.positions(positions)?);
        let costs = cells.into_iter().map(|pos| map.grid().cost(pos));
        let costs = costs.collect::<Result<_, _>>().map_err(|error| self.shape.error(error))?;
        Ok(PyArray1::from_vec(positions.py(), costs))
    }

    fn set_cost(&self, position: &Bound<'_, PyTuple>, cost: Number) -> PyResult<()> {
        let pos = self.shape.position(position)?;
        self.edit(position.py(), |grid| grid.set_cost(pos, cost.0))
    }

    /// Sets all of the costs, or none.
    fn set_costs(
        &self,
        cells: &Bound<'_, PyAny>,
        costs: PyReadonlyArray1<'_, f64>,
    ) -> PyResult<()> {
        let (py, cells, costs) = (cells.py(), self.shape.positions(cells)?, costs.as_slice()?);
        let mut before = with_capacity(cells.len())?;
        self.edit(py, |grid| {
            let result = cells.iter().zip(costs).try_for_each(|(&pos, &cost)| {
                before.push(grid.cost(pos)?);
                grid.set_cost(pos, cost)
            });
            if result.is_err() {
                for (&pos, &cost) in cells.iter().zip(&before).rev() {
                    grid.set_cost(pos, cost)?;
                }
            }
            result
        })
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
        self.edit(py, |grid| cells.into_iter().try_for_each(|pos| set(grid, pos, side, closed)))
    }

    fn closed_masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        let map = self.map.snapshot(py)?;
        self.shape.filled(py, |masks| {
            masks.fill(0);
            for (pos, side) in map.grid().closed_sides() {
                masks[self.shape.size.index(pos)?] |= side.bit();
            }
            Ok(())
        })
    }

    fn set_closed_masks(&self, masks: PyReadonlyArray1<'_, u8>) -> PyResult<()> {
        let (py, masks) = (masks.py(), masks.as_slice()?);
        self.edit(py, |grid| grid.set_closed_masks(masks))
    }

    fn add_portal<'py>(
        &self,
        kind: &str,
        cells: &Bound<'py, PyAny>,
        cost: Number,
        name: Option<&str>,
    ) -> PyResult<Described<'py>> {
        let (py, cells) = (cells.py(), self.shape.positions(cells)?);
        let kind = KINDS.iter().find(|known| known.0 == kind).map(|known| known.1);
        let portal = match (kind, &cells[..]) {
            (Some(PortalKind::Group), _) => Portal::group(cells),
            (Some(PortalKind::Link), &[from, to]) => Portal::link(from, to),
            (Some(PortalKind::TwoWay), &[from, to]) => Portal::two_way(from, to),
            (Some(PortalKind::Forced), &[from, to]) => Portal::forced(from, to),
            _ => return Err(pyo3::exceptions::PyValueError::new_err("a link joins two cells")),
        };
        let portal = name.into_iter().fold(portal.with_cost(cost.0), Portal::with_name);
        let added = self.edit(py, |grid| {
            let id = grid.add_portal(portal)?;
            Ok((id, grid.portal(id).ok_or(gridhop::Error::UnknownPortal)?))
        })?;
        self.describe(py, added)
    }

    fn remove_portal(&self, py: Python<'_>, portal: &PortalId) -> PyResult<()> {
        self.edit(py, |grid| grid.remove_portal(portal.0).map(drop))
    }

    fn portals<'py>(&self, py: Python<'py>) -> PyResult<Vec<Described<'py>>> {
        self.map.snapshot(py)?.grid().portals().map(|portal| self.describe(py, portal)).collect()
    }

    fn ends<'py>(&self, py: Python<'py>) -> PyResult<(Cells<'py>, Cells<'py>)> {
        let map = self.map.snapshot(py)?;
        Ok((self.cells(py, map.starts())?, self.cells(py, map.goals())?))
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
        Ok(self.map.snapshot(py)?.notes().to_vec())
    }

    fn info(&self, py: Python<'_>) -> PyResult<String> {
        let map = self.map.snapshot(py)?;
        py.detach(|| map.info().map(|info| info.to_string())).map_err(file_error)
    }

    fn area_sizes(&self, py: Python<'_>) -> PyResult<Vec<u64>> {
        let map = self.map.snapshot(py)?;
        py.detach(|| map.grid().area_sizes()).map_err(|error| self.shape.error(error))
    }

    fn memory(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.map.snapshot(py)?.grid().memory())
    }

    fn build_index(&self, threads: &Bound<'_, PyAny>, progress: Option<Py<PyAny>>) -> PyResult<()> {
        let (py, threads) = (threads.py(), count("threads", threads)?);
        self.map.edit(py, |map| {
            watched(py, self.shape, progress.as_ref(), |watcher| {
                map.grid_mut().build_index_with(threads, |done, total| watcher.report(done, total))
            })
        })
    }

    fn index_memory(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.map.snapshot(py)?.grid().index_memory())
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

    fn draw(&self, py: Python<'_>, svg: bool, title: Option<String>) -> PyResult<Vec<u8>> {
        draw(py, Picture::from(&*self.map.snapshot(py)?), svg, title)
    }

    fn save(&self, py: Python<'_>, file: PathBuf) -> PyResult<()> {
        let map = self.map.snapshot(py)?;
        py.detach(|| map.save(file)).map_err(file_error)
    }
}
