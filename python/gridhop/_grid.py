"""The grid."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _arrays, _core, _measures, _options, _pickles
from ._bands import band_of, is_data_array, nodata_of, vertical_of
from ._bulk import aside
from ._edits import Edits
from ._frames import Frame, fitted
from ._index import Index
from ._path import count
from ._pictures import Drawable
from ._questions import Questions
from ._rules import Rules
from ._units import Units
from ._warnings import warn

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from ._types import (
        Cells,
        CellSize,
        Corners,
        Costs,
        Elevation,
        FileName,
        Legend,
        Lengths,
        Moves,
        Positions,
        Progress,
        Shape,
        Slope,
        Step,
        Wrap,
    )

_RULES = ("moves", "diagonal", "step", "corners", "wrap")
_OWN_ATTRIBUTES = ("_core", "_frame", "_shape")


class Grid(Rules, Edits, Units, Questions, Index, Drawable):
    """Cells with costs, the rules of movement between them, portals and units.

    It can be edited at any time, even while other threads search it.

    Args:
        costs: Any real 2-D or 3-D array, or nested lists; it is copied. A positive number is its
            own cost. NaN, infinity and masked cells are walls. `cells` must say what 0 and
            negative numbers mean.
        moves: 4, 8, 16 (with the knight's steps), or a layout of hexagons such as ``"hex-odd-r"``.
        diagonal: The length of a diagonal step, from 1 to 2.
        step: A step costs its length times the cost of the cell entered (``"enter"``), or times
            the ``"mean"`` of both cells.
        corners: A diagonal step may pass no wall (``"never"``), ``"one"``, or two (``"always"``).
        wrap: Which opposite edges join: ``"none"``, ``"x"``, ``"y"`` or ``"both"``.
        cells: What values mean. A key is a number or a range such as ``"2..9"`` or ``"..0"``. A
            meaning is a cost, ``"wall"``, ``"start"``, ``"goal"``, ``"portal"`` or ``"value"``.
        jump_cost: The cost of a jump between cells that mean ``"portal"``.
        cell_size: ``(height, width)``, or one number for both. A step is then as long as the
            distance between its two centres.
        lengths: ``"metres"`` takes the lengths of steps from a raster's georeference instead.
        slope: Multiplies each step's cost by a factor of its rise over its length: ``"tobler"``,
            ``"naismith"``, or pairs of a slope and its factor, outside which steps are barred. On a
            georeferenced raster it implies metres.
        elevation: The heights, in the unit of the lengths: an array of the same shape, or a
            raster's file. A cell with none is a wall. Without it, `costs` holds the heights and
            every cell costs 1.

    >>> grid = gridhop.Grid([[1, 1, 0], [1, 4, 1]], moves=8, cells={0: "wall"})
    >>> grid
    <Grid of shape (2, 3): moves=8>
    >>> grid[1, 1], grid[0, 2]
    (4.0, inf)
    >>> hill = gridhop.Grid([[0, 3]], cell_size=30, slope=[(-1, 1), (0, 1), (1, 11)])
    >>> hill.path_cost((0, 0), (0, 1)), hill.path_cost((0, 1), (0, 0))
    (60.0, 30.0)
    """

    def __init__(
        self,
        costs: ArrayLike,
        *,
        moves: Moves = 4,
        diagonal: float = math.sqrt(2),
        step: Step = "enter",
        corners: Corners = "never",
        wrap: Wrap = "none",
        cells: Legend | None = None,
        jump_cost: float = 0,
        cell_size: CellSize | None = None,
        lengths: Lengths | None = None,
        slope: Slope | None = None,
        elevation: Elevation | None = None,
    ) -> None:
        rules = dict(zip(_RULES, (moves, diagonal, step, corners, wrap), strict=True))
        measures = {"cell_size": cell_size, "lengths": lengths, "slope": slope}
        labelled: Any = costs if is_data_array(costs) else None
        keywords: dict[str, Any] = {**measures, "elevation": elevation}
        if labelled is not None and slope is not None:
            keywords["vertical"] = vertical_of(labelled)
        keywords = {**rules, **_measures.packed(keywords)} if _measures.are_given(keywords) else {}
        if labelled is not None and _measures.need_place(measures):
            band = band_of(labelled, "costs")
            band.warn_if_packed()
            keywords["raster"] = _measures.raster(band, measures)
            costs = labelled = band.array
        array, keywords["float_bytes"] = _arrays.cost_array(costs)
        keywords["jump_cost"] = jump_cost
        self._core = _core.Loader(_arrays.legend(cells), keywords).array(array)
        self._shape = array.shape
        self._set_rules(**rules)
        if labelled is not None:
            self._frame = Frame.of(labelled)
            # The loader compares positions only where both arrays have one.
            self._frame.fitted(elevation)
            self._warn_of_nodata(
                array, nodata_of(labelled), slope is not None and elevation is None
            )

    def _warn_of_nodata(self, array: NDArray[Any], nodata: float | None, are_heights: bool) -> None:
        if nodata is None or not math.isfinite(nodata):
            return
        with np.errstate(over="ignore"):
            first = aside(array.size, lambda: (array == nodata).argmax())
            cell = tuple(map(int, np.unravel_index(first, array.shape)))
            is_there = array[cell] == nodata
        if is_there and (self[cell] < math.inf if are_heights else self[cell] == array[cell]):
            warn(
                f"the array's nodata, {nodata:g} at {cell}, is taken for a "
                f"{'height' if are_heights else 'cost'}; gridhop.from_xarray makes it a wall, "
                f'as does cells={{{nodata!r}: "wall"}}'
            )

    @classmethod
    def _around(cls, core: _core.Grid) -> Self:
        grid = cls.__new__(cls)
        grid._core, grid._shape = core, tuple(core.dims())
        return grid

    @property
    def shape(self) -> Shape:
        """``(rows, cols)`` or ``(floors, rows, cols)``."""
        return self._shape

    @property
    def starts(self) -> Cells:
        """The starts that the map or the legend marks, a row for each. `save` keeps them."""
        return _arrays.read_only(self._core.ends(False))

    @starts.setter
    def starts(self, cells: Positions) -> None:
        self._core.set_ends(self._cells(cells), False)

    @property
    def goals(self) -> Cells:
        """The goals that the map or the legend marks, a row for each. `save` keeps them."""
        return _arrays.read_only(self._core.ends(True))

    @goals.setter
    def goals(self, cells: Positions) -> None:
        self._core.set_ends(self._cells(cells), True)

    @property
    def elevation(self) -> Costs | None:
        """A read-only copy of the heights, with NaN for none; None if the grid has no ``slope``."""
        heights = _core.heights(self._core, None)
        return None if heights is None else _arrays.read_only(heights.reshape(self._shape))

    @property
    def notes(self) -> list[str]:
        """What the map's reader assumed or left out. What may change routes is a warning too."""
        return self._core.notes()

    def info(self) -> str:
        """What ``gridhop info`` prints: how the file was read. Its positions are ``x,y``."""
        return self._core.info()

    def cells_at(self, points: ArrayLike, *, lonlat: bool = False) -> Cells:
        r"""The positions of a raster's cells, from map coordinates: one ``(x, y)``, or many.

        With `lonlat` they are longitudes and latitudes on WGS 84, whatever the raster's system.

        >>> header = "ncols 2\nnrows 1\nxllcorner 600\nyllcorner 400\ncellsize 30\n"
        >>> raster = gridhop.loads(header + "1 5")
        >>> raster.cells_at((631, 402)), raster.centres((0, 1))
        (array([[0, 1]]), array([[645., 415.]]))
        """
        return _core.cells_at(self._core, _arrays.points(points), lonlat)

    def centres(self, cells: Positions) -> NDArray[np.float64]:
        """The map coordinates of the centres of a raster's cells, an ``(x, y)`` row for each."""
        return _core.centres(
            self._core, _arrays.position_array(fitted(self._frame, cells), self._shape)
        )

    def area_sizes(self) -> NDArray[np.int64]:
        """The number of cells in each connected area, largest first.

        >>> gridhop.loads("..#...").area_sizes()
        array([3, 2])
        """
        return self._core.area_sizes().view(np.int64)

    def memory(self) -> int:
        """About how many bytes the grid holds."""
        return self._core.memory()

    def save(self, file: FileName, *, progress: Progress | None = None) -> None:
        """Write a ``.toml`` map file, which `load` reads back, or a ``.png`` or ``.svg`` picture.

        >>> gridhop.Grid([[1, 2]], moves=8).save("saved.toml")
        >>> gridhop.load("saved.toml")
        <Grid of shape (1, 2): moves=8>
        """
        self._core.save(file, _options.reporter(progress))

    def copy(self) -> Self:
        """A grid that is edited apart from this one. The two share memory until then."""
        other = self._around(self._core.copy())
        other.__dict__ = {**self.__dict__, **other.__dict__}
        return other

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self.copy()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Costs:
        if copy is False:
            raise ValueError("a grid's costs cannot be had without a copy")
        costs = self._core.costs()
        return aside(costs.size, lambda: np.asarray(costs, dtype))

    def _draw(self, *, svg: bool, title: str | None) -> bytes:
        return self._core.draw((svg, title))

    def __repr__(self) -> str:
        defaults = Grid.__init__.__kwdefaults__ or {}
        rules = {rule: getattr(self, rule) for rule in _RULES}
        facts = [f"{k}={v!r}" for k, v in rules.items() if k == "moves" or v != defaults[k]]
        cell_size, by_row = _core.lengths(self._core)
        if cell_size is not None:
            facts.append(f"cell_size={cell_size}")
        if by_row is not None:
            facts.append("lengths='metres'")
        if slope := _core.slope(self._core):
            facts.append(f"slope={slope!r}")
        if portals := self._core.portal_count():
            facts.append(count(portals, "portal"))
        if units := len(self.units):
            facts.append(count(units, "unit"))
        if self.index_state != "absent":
            facts.append(f"{self.index_state} index")
        return f"<Grid of shape {self._shape}: {', '.join(facts)}>"

    def __getstate__(self) -> dict[str, Any]:
        # A copy, so that another thread's edit cannot fall between two of these readings.
        grid = self.copy()
        return {
            "version": _pickles.VERSION,
            "shape": grid.shape,
            **_pickles.pack_ground(grid._core),
            "legends": _core.pack_kinds(grid._core),
            "rules": {rule: getattr(grid, rule) for rule in _RULES},
            **_pickles.pack_measures(grid._core),
            "place": _core.place(grid._core),
            "coordinates": _core.world_and_lonlat(grid._core),
            "axes": None if grid._frame is None else grid._frame.packed_axes(),
            "closed_masks": _pickles.pack_masks(grid.closed_masks),
            "portals": [
                (p.kind, _pickles.pack_cells(p.cells), p.cost, p.name, *p.tags)
                for p in grid.portals
            ],
            "former_portal_words": _core.former_portal_words(grid._core),
            "starts": _pickles.pack_cells(grid.starts),
            "goals": _pickles.pack_cells(grid.goals),
            "index": grid.index_state == "fresh",
            "unit_indexes": [it.name for it in grid.units.values() if it.index_state == "fresh"],
            "index_budget_mib": grid.index_budget_mib,
            "attributes": {k: v for k, v in vars(self).items() if k not in _OWN_ATTRIBUTES},
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        _pickles.check_version(state)
        shape, ndim = state["shape"], len(state["shape"])
        self._core, self._shape = _pickles.unpack_ground(state), shape
        self._set_rules(**state["rules"])
        _pickles.unpack_measures(self._core, state)
        if state["closed_masks"] is not None:
            self._core.set_closed_masks(np.frombuffer(state["closed_masks"], np.uint8))
        if words := state.get("former_portal_words"):
            # `without` takes them as long as some portal has had them.
            self.remove_portal(self.add_link((0,) * ndim, (0,) * ndim, tags=words))
        for kind, cells, cost, name, *tags in state["portals"]:
            self._core.add_portal(kind, _pickles.unpack_cells(cells, ndim), cost, name, tags)
        if "legends" in state:
            _core.unpack_kinds(self._core, state["legends"])
        if place := state.get("place"):
            _core.set_place(self._core, place)
            _core.restore_coordinates(self._core, state.get("coordinates", (False, False)))
        if axes := state.get("axes"):
            self._frame = Frame.at(place, shape).with_axes(axes)
        self.starts = _pickles.unpack_cells(state["starts"], ndim)
        self.goals = _pickles.unpack_cells(state["goals"], ndim)
        vars(self).update(state["attributes"])
        self.index_budget_mib = state.get("index_budget_mib")
        if state["index"]:
            self.build_index()
        for unit in state.get("unit_indexes", []):
            self.build_index(unit=unit)
