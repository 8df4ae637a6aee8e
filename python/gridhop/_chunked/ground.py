"""Makes grids of a chunk's values, and of the strips along its borders."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _arrays, _core, _load, _measures
from .._grid import Grid
from .._types import Costs
from .layout import Layout, Numbers
from .links import Jumps

_OTHER_PARITY = {
    "hex-odd-r": "hex-even-r",
    "hex-even-r": "hex-odd-r",
    "hex-odd-q": "hex-even-q",
    "hex-even-q": "hex-odd-q",
}


@dataclass(frozen=True)
class Terms:
    """What is the same for every chunk.

    Attributes:
        height_factor: What makes heights, in the unit of the lengths, of the stored numbers.
    """

    layout: Layout
    to_goals: bool
    max_cost: float
    moves: str
    diagonal: float
    step: str
    corners: str
    cell_size: tuple[float, float] | None
    slope: str | None
    legend: dict[Any, Any] | None
    nodata: float | None
    elevation_nodata: float | None
    height_factor: float

    @property
    def steps_pass_cells(self) -> bool:
        """Whether a step depends on other cells than its two ends."""
        return self.moves == "16" or (self.moves == "8" and self.corners != "always")

    def may_allow(self, costs: Costs) -> Any:
        """Which costs are not surely over `max_cost`. The search has the last word."""
        return costs <= self.max_cost + abs(self.max_cost) * 1e-9


@dataclass(frozen=True)
class Site:
    """All that a worker must know of a chunk but its values.

    Attributes:
        row_lengths: Those of the rows within reach, if they differ by row.
        traps: The first cells of the forced links within reach.
    """

    terms: Terms
    chunk: int
    row_lengths: Costs | None
    links_within: Jumps
    links_leaving: Jumps
    traps: Numbers

    def furnish(self, grid: _core.Grid, rows: Numbers, cols: Numbers) -> None:
        """Give its rules, lengths and traps to a grid of these rows and columns."""
        terms, layout, moves = self.terms, self.terms.layout, self.terms.moves
        if (rows if moves.endswith("r") else cols)[0] % 2:
            moves = _OTHER_PARITY.get(moves, moves)
        grid.set_rules(moves=moves, diagonal=terms.diagonal, step=terms.step, corners=terms.corners)
        by_row = self.row_lengths
        if by_row is not None:
            first = layout.rows.around(layout.spans(self.chunk)[0], layout.reach)[0]
            by_row = by_row[rows - first].reshape(-1)
        _core.set_lengths(grid, terms.cell_size, by_row)
        trap_rows, trap_cols = np.divmod(self.traps, layout.cols.size)
        rows, cols = rows % layout.rows.size, cols % layout.cols.size
        is_here = np.isin(trap_rows, rows) & np.isin(trap_cols, cols)
        for row, col in zip(trap_rows[is_here], trap_cols[is_here], strict=True):
            # A strip that wraps may show one cell several times.
            for y in np.flatnonzero(rows == row):
                for x in np.flatnonzero(cols == col):
                    grid.add_portal("forced", np.array([(y, x), (y, x)], np.int64), 0, None, [])


@dataclass(frozen=True)
class Land:
    """Some cells in their order, with their own costs and heights."""

    cells: Numbers
    costs: Costs
    heights: Costs | None

    def picked(self, which: Any) -> Land:
        """Some of them."""
        heights = None if self.heights is None else self.heights[which]
        return Land(self.cells[which], self.costs[which], heights)


@dataclass(frozen=True)
class Ground:
    """A chunk that has been read."""

    site: Site
    grid: Grid
    rim: Land
    warnings: list[str]

    def __sizeof__(self) -> int:
        return self.grid.memory()


@dataclass(frozen=True)
class Refusal:
    """Bad input. As a task's value and not its exception, it is told once and never logged."""

    error: Exception


def read(site: Site, values: Any, elevation: Any) -> Ground | Refusal:
    """The ground of a chunk, from its part of the raster and of the elevation."""
    terms, layout, chunk = site.terms, site.terms.layout, site.chunk
    try:
        grid, warnings = _grid_of(site, values, elevation)
    except (TypeError, ValueError) as error:
        return Refusal(error)
    rows, cols = (np.array(span, np.int64) for span in layout.spans(chunk))
    site.furnish(grid, rows, cols)
    if (
        terms.slope
        and terms.height_factor != 1
        and (given := _core.heights(grid, None)) is not None
    ):
        _core.set_slope(grid, terms.slope, given * terms.height_factor)
    links = site.links_within
    places = np.stack([layout.places(chunk, links.starts), layout.places(chunk, links.ends)], 1)
    for ends, cost in zip(np.stack(np.divmod(places, len(cols)), 2), links.costs, strict=True):
        grid.add_portal("link", ends, cost, None, [])
    rim = layout.rim(chunk)
    at = layout.places(chunk, rim)
    heights = _core.heights(grid, at) if terms.slope else None
    return Ground(site, Grid._around(grid), Land(rim, grid.costs_at(at), heights), warnings)


def _grid_of(site: Site, values: Any, elevation: Any) -> tuple[_core.Grid, list[str]]:
    terms, layout, chunk = site.terms, site.terms.layout, site.chunk
    array, float_bytes = _arrays.cost_array(values)
    if elevation is not None:
        elevation = _measures.heights_of(elevation, terms.elevation_nodata)
    for part in (array, elevation):
        if part is not None and part.shape != layout.shape_of(chunk):
            raise ValueError(
                f"{layout.name(chunk)} has the shape {part.shape}: "
                "declare the array's chunks as its tasks make them"
            )
    rows, cols = layout.spans(chunk)
    loader = _load.loader(
        {"cells": terms.legend, "slope": terms.slope, "elevation": elevation},
        float_bytes=float_bytes,
        nodata=terms.nodata,
        origin=(rows.start, cols.start),
    )
    return loader.quiet_array(array)


def strip_grid(site: Site, rows: Numbers, cols: Numbers, land: Land) -> _core.Grid:
    """The grid of a strip, whose cells are all in `land`."""
    costs = land.costs.astype("<f8", copy=False).tobytes()
    grid = _core.unpack_cells((len(rows), len(cols)), ("<f8", costs), None)
    site.furnish(grid, rows, cols)
    if site.terms.slope is not None and land.heights is not None:
        _core.set_slope(grid, site.terms.slope, land.heights)
    return grid
