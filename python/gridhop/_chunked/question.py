"""Checks what is asked of a chunked raster, without reading any of it."""

from __future__ import annotations

import math
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

import dask.array
import numpy as np
from numpy.typing import ArrayLike

from .. import _arrays, _core, _load, _measures
from .._bands import Band, band_of, is_data_array, vertical_of
from .._frames import Frame, fitted
from .._options import check_keywords
from .._types import (
    CellSize,
    Corners,
    Costs,
    Legend,
    Lengths,
    Moves,
    Positions,
    Progress,
    Slope,
    Step,
    Wrap,
)
from .ground import Site, Terms
from .layout import Axis, Layout
from .links import Links, cells_of
from .seam import Offers

# The most cells of a map, unless its limit is raised.
_MOST_CELLS = 1 << 28
_CHUNK_SIDE = 2048
_MOVEMENT = ("moves", "diagonal", "step", "corners", "wrap", "cell_size", "lengths", "slope")


class FieldOptions(TypedDict, total=False):
    """The keywords of `field_from` and `field_to`.

    Attributes:
        cells: The legend. No value can mean ``"portal"``.
        elevation: An array of the raster's shape, which may be chunked otherwise or not at all.
        links: Each is ``(from_, to)``, ``(from_, to, cost)``, or a dict of those and ``name``,
            ``two_way`` and ``forced``, as `Grid.add_link` takes them.
        starting_costs: One number, or one for each source or goal.
        max_cost: Nothing dearer is returned, and chunks beyond it are never read.
        progress: True for a bar on standard error, or a function to call with the cells of the
            chunks reached so far and of all.

    The others are as for `Grid`.
    """

    cells: Legend | None
    moves: Moves | None
    diagonal: float | None
    step: Step | None
    corners: Corners | None
    wrap: Wrap | None
    cell_size: CellSize | None
    lengths: Lengths | None
    slope: Slope | None
    elevation: Any
    links: Iterable[Sequence[Any] | Mapping[str, Any]] | None
    starting_costs: ArrayLike | None
    max_cost: float | None
    progress: Progress | None


class Question:
    """A field that is asked for."""

    def __init__(self, raster: Any, ends: Positions, to_goals: bool, options: FieldOptions) -> None:
        check_keywords(options, FieldOptions.__annotations__)
        band, self.values = _chunked(raster, "the raster")
        self.frame = None if band is None else Frame.of(band.array)
        elevation_band, self.elevation = _elevation(options, band, self.values)
        fitted(self.frame, options.get("elevation"))
        for each in (band, elevation_band):
            if each is not None:
                each.warn_if_packed()

        # Two columns of the raster have its lengths, and two rows its rules.
        height, width = self.values.shape
        tall, self.warnings = _sample((height, min(width, 2)), band, elevation_band, options)
        wide, _ = _sample((min(height, 2), width), band, elevation_band, options)
        converted_one = _core.heights(wide, np.zeros(1, np.int64))
        moves, diagonal, step, corners, wrap = wide.rules()
        cell_size, by_row = _core.lengths(tall)
        self.row_lengths = None if by_row is None else by_row.reshape(height, -1)

        rows = Axis.of(self.values.chunks[0], wrap in ("y", "both"))
        cols = Axis.of(self.values.chunks[1], wrap in ("x", "both"))
        self.layout = Layout(rows, cols, reach=2 if moves == "16" else 1)
        self.terms = Terms(
            self.layout,
            to_goals,
            _max_cost(options.get("max_cost")),
            moves,
            diagonal,
            step,
            corners,
            cell_size,
            _core.slope(wide),
            _legend(options.get("cells")),
            None if band is None else band.nodata,
            None if elevation_band is None else elevation_band.nodata,
            1.0 if converted_one is None else converted_one.item(),
        )
        links = options.get("links")
        self.links = Links(() if links is None else links, self.layout)
        self.sources = _sources(
            fitted(self.frame, ends), options.get("starting_costs"), self.layout
        )

    def site(self, chunk: int) -> Site:
        """What a worker must know of a chunk."""
        layout, links, by_row = self.layout, self.links, self.row_lengths
        if by_row is not None:
            by_row = by_row[layout.rows.around(layout.spans(chunk)[0], layout.reach) % len(by_row)]
        leaving = links.leaving(chunk, self.terms.to_goals)
        traps = links.traps_in([chunk, *layout.neighbours(chunk)])
        return Site(self.terms, chunk, by_row, links.within(chunk), leaving, traps)

    def check_fit(self, memory: int | None) -> None:
        """Refuse chunks that a worker with so many bytes surely cannot search."""
        down, across = (int(np.argmax(sizes)) for sizes in self.values.chunks)
        chunk = down * self.layout.counts[1] + across
        cells = math.prod(self.layout.shape_of(chunk))
        # The values, their grid, the labels, and the costs before and after a visit.
        needed = cells * (self.values.dtype.itemsize + 36 + 16 * (self.terms.slope is not None))
        if memory and needed > memory:
            fault = f"needs about {needed >> 20} MiB, and a worker has {memory >> 20} MiB"
        elif cells > _MOST_CELLS:
            fault = f"has over {_MOST_CELLS} cells"
        else:
            return
        side = _CHUNK_SIDE
        while memory and side > 64 and side**2 * needed / cells > memory / 4:
            side //= 2
        raise MemoryError(
            f"{self.layout.name(chunk)} {fault}; open the raster with smaller chunks, "
            f"such as chunks={side}"
        )


def _chunked(given: Any, what: str, chunks: Any = _CHUNK_SIDE) -> tuple[Band | None, Any]:
    """The band of a `DataArray`, and the Dask array of that or of any other."""
    if isinstance(given, str | os.PathLike):
        raise TypeError(f"{what} must be an array: use rioxarray.open_rasterio(file, chunks=2048)")
    band = band_of(given, what) if is_data_array(given) or hasattr(given, "data_vars") else None
    values = given
    if band is not None:
        # The `data` of a file that was opened without chunks would read it whole.
        sizes = (
            chunks if isinstance(chunks, int) else dict(zip(band.array.dims, chunks, strict=True))
        )
        values = (band.array if band.array.chunks else band.array.chunk(sizes)).data
    if not isinstance(values, dask.array.Array):
        if not hasattr(values, "dtype"):
            values = _arrays.real_array(values, what)
        if values.ndim == 2 and values.size and values.dtype.kind in "biuf":
            values = dask.array.from_array(values, chunks, asarray=False)
    if values.dtype.kind not in "biuf":
        raise TypeError(f"{what} must hold real numbers, not {values.dtype}")
    if np.isnan(values.shape).any():
        raise ValueError(f"the chunks of {what} have unknown sizes: call compute_chunk_sizes()")
    if values.ndim != 2 or not values.size:
        raise ValueError(f"{what} must have rows and columns, not the shape {values.shape}")
    return band, values


def _elevation(options: FieldOptions, band: Band | None, values: Any) -> tuple[Band | None, Any]:
    if (given := options.get("elevation")) is None:
        return None, None
    if options.get("slope") is None:
        raise ValueError('the heights would have no effect; say what slopes cost: slope="tobler"')
    fits = getattr(given, "shape", ())[-2:] == values.shape
    own, heights = _chunked(given, "elevation", values.chunks if fits else _CHUNK_SIDE)
    mend = "align them, as by elevation.rio.reproject_match(raster) or gdalwarp"
    if heights.shape != values.shape:
        raise ValueError(f"elevation has the shape {heights.shape}, not {values.shape}; {mend}")
    if band and band.place and own and own.place:
        _core.check_heights((band.place, values.shape), own.place)
    return own, heights.rechunk(values.chunks)


def _sample(
    shape: tuple[int, int], band: Band | None, heights: Band | None, options: Mapping[str, Any]
) -> tuple[_core.Grid, list[str]]:
    """A grid of ones at the raster's top left corner, as one machine would make it."""
    ones, keywords = np.ones(shape), dict[str, Any]()
    if band is not None:
        keywords["raster"] = shape, _measures.raster(band, options)[1], None
    if options.get("elevation") is None:
        heights = band
    else:
        keywords["heights"] = shape, None if heights is None else heights.place, ones.reshape(-1)
    if heights is not None:
        keywords["vertical"] = vertical_of(heights.array)
    movement = {keyword: options.get(keyword) for keyword in _MOVEMENT}
    return _load.loader(movement, **keywords).quiet_array(ones)


def _legend(cells: Legend | None) -> dict[Any, Any] | None:
    _load.loader({"cells": cells})
    if any(meaning.strip().lower() == "portal" for _, meaning in _arrays.legend(cells)):
        raise ValueError('no value of a chunked raster can mean "portal": list jumps in links=')
    return None if cells is None else dict(cells)


def _max_cost(cost: Any) -> float:
    if cost is None:
        return math.inf
    if not isinstance(cost, numbers.Real):
        raise TypeError(f"max_cost must be a number, not {cost!r}")
    if math.isnan(cost):
        raise ValueError("max_cost cannot be NaN: give a number, or None")
    return float(cost)


def _sources(ends: Any, starting_costs: ArrayLike | None, layout: Layout) -> Offers:
    # Shapes come first, as an array like the raster must not be computed whole.
    shape = getattr(ends, "shape", ())
    if len(shape) > 1 and getattr(ends, "dtype", None) == bool:  # noqa: E721
        if shape != layout.shape:
            raise ValueError(f"a mask must have the shape {layout.shape}, not {shape}")
        values = ends.data if is_data_array(ends) else ends
        is_chunked = isinstance(values, dask.array.Array)
        found = _true_cells(values) if is_chunked else _arrays.position_array(values, shape)
        cells = np.sort(cells_of(found, layout))
    elif len(shape) > 1 and shape[1:] != (2,):
        raise ValueError(
            "expected a position (row, col), a list of them or a boolean mask such as array > 0, "
            f"but got numbers of shape {shape}"
        )
    else:
        cells = cells_of(_arrays.position_array(ends, layout.shape), layout)
    costs: Costs = np.zeros(len(cells))
    if starting_costs is not None:
        if isinstance(ends, set | frozenset) and np.ndim(starting_costs):
            raise TypeError("a set has no order to match starting_costs with; pass a list")
        if len(shape := getattr(starting_costs, "shape", ())) > 1:
            raise ValueError(
                f"starting_costs have shape {shape}; give one number, or one for each position"
            )
        costs = _arrays.floats(starting_costs, cells.shape, "starting_costs")
    if not np.isfinite(costs).all():
        index = int(np.isfinite(costs).argmin())
        raise ValueError(f"starting_costs[{index}] is {costs[index]}: use finite numbers")
    return Offers.of(cells, costs, -1 - np.arange(len(cells), dtype=np.int64), by_jump=False)


def _true_cells(mask: Any) -> Any:
    """`np.argwhere`, a chunk at a time."""
    tops, lefts = (np.cumsum([0, *sizes]) for sizes in mask.chunks)
    found = dask.compute(*map(dask.delayed(np.argwhere), mask.to_delayed().flat))
    blocks = zip(found, np.ndindex(mask.numblocks), strict=True)
    return np.concatenate([np.add(cells, (tops[i], lefts[j])) for cells, (i, j) in blocks])
