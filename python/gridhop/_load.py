"""Grids from files, and from xarray."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _arrays, _core, _measures
from ._bands import band_of, vertical_of
from ._frames import Frame
from ._grid import Grid
from ._options import check_keywords, names, reporter
from ._types import (
    CellSize,
    Corners,
    Elevation,
    FileName,
    Legend,
    Lengths,
    Moves,
    Names,
    Progress,
    Slope,
    Step,
    Wrap,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack
    from xarray import DataArray

_NAME_LISTS = {
    "wall_layers",
    "wall_properties",
    "cost_properties",
    "side_properties",
    "warp_classes",
}


class LoadOptions(TypedDict, total=False):
    """The keywords of `load` and `loads`. Each overrides the format's default and the map file.

    Attributes:
        format: ``"text"``, ``"csv"``, ``"npy"``, ``"png"``, ``"pgm"``, ``"jpeg"``,
            ``"movingai"``, ``"tiled"``, ``"asc"``, ``"geotiff"``, ``"ros"`` or ``"toml"``, if name
            and content do not tell.
        max_cells: The largest map to read: 2**28 cells by default, and 2**31 at most.
        csv_labels: Which of a CSV map's first row and column are labels, if that is not clear.
        wall_layers: The layers of a Tiled map that are walls, in place of the usual names.
        wall_properties: Likewise, the properties that make a wall.
        cost_properties: The properties that hold a cost.
        side_properties: The properties that, ending in a direction, bar entry from there.
        warp_classes: The classes of the objects that are warps.
        progress: True for a bar on standard error, or a function to call with ``(done, total)``.
        links: A GeoJSON file, or several. Each line adds a two-way link between its ends, with
            its properties ``cost`` and ``name``.
        world: x and y in CSV files of sources and goals are the raster's own coordinates, not
            columns and rows.
        lonlat: They are longitudes and latitudes, as are those of a path that is saved as GeoJSON.

    The others are as for `Grid`. A key of ``cells`` may also be a character, a colour
    ``"#rrggbb"``, ``"empty"`` or a range such as ``"a..z"``.
    """

    format: str | None
    cells: Legend | None
    jump_cost: float | None
    moves: Moves | None
    diagonal: float | None
    step: Step | None
    corners: Corners | None
    wrap: Wrap | None
    max_cells: int | None
    csv_labels: Literal["none", "row", "column", "both"] | None
    wall_layers: Names | None
    wall_properties: Names | None
    cost_properties: Names | None
    side_properties: Names | None
    warp_classes: Names | None
    progress: Progress | None
    cell_size: CellSize | None
    lengths: Lengths | None
    slope: Slope | None
    elevation: Elevation | None
    links: FileName | Iterable[FileName] | None
    world: bool | None
    lonlat: bool | None


def load(file: FileName, **options: Unpack[LoadOptions]) -> Grid:
    r"""Read a map: text, CSV, ``.npy``, an image, Moving AI, Tiled, ROS, a raster or a map file.

    `Grid.notes` tells what the reader assumed; what may change routes is also a `UserWarning`.
    `LoadOptions` lists the keywords.

    >>> _ = pathlib.Path("cave.txt").write_text("S~.\n##E")
    >>> grid = gridhop.load("cave.txt", cells={"~": 3})
    >>> grid.path(grid.starts, grid.goals).cost
    5.0
    """
    return Grid._around(loader(options).load(file, reporter(options.get("progress"))))


def loads(data: str | bytes, **options: Unpack[LoadOptions]) -> Grid:
    """Like `load`, from the content of a file.

    >>> gridhop.loads('''
    ...     S.#
    ...     .3E
    ... ''').costs
    array([[ 1.,  1., inf],
           [ 1.,  3.,  1.]])
    """
    if isinstance(data, list | tuple):
        raise TypeError('loads takes one string: join the rows with "\\n".join(rows)')
    content = data.encode() if isinstance(data, str) else bytes(memoryview(data))
    return Grid._around(loader(options).read(content, reporter(options.get("progress"))))


def from_xarray(array: DataArray, **options: Unpack[LoadOptions]) -> Grid:
    """Take one band of an `xarray.DataArray` as `load` takes a raster.

    It has a raster's rules, its nodata is a wall, and its coordinates are the grid's georeference.
    `Field.to_xarray` gives costs at the same coordinates.

    >>> import xarray
    >>> land = xarray.DataArray([[1, 3], [2, 2]], coords={"y": [45, 15], "x": [15, 45]})
    >>> land.attrs["crs"] = "EPSG:32612"
    >>> grid = gridhop.from_xarray(land, lengths="metres")
    >>> float(grid.field_from(grid.cells_at((15, 45))).to_xarray().sel(x=45, y=45))
    60.0
    """
    band = band_of(array, "the array")
    band.warn_if_packed()
    raster = _measures.raster(band, options)
    values, float_bytes = _arrays.cost_array(band.array.data)
    links = options["links"] = [] if (given := options.get("links")) is None else _link_files(given)
    reader = loader(options, raster=raster, vertical=vertical_of(array), float_bytes=float_bytes)
    grid = Grid._around(reader.array(values))
    grid._frame = Frame.of(band.array)
    # The loader compares positions only where both arrays have one.
    grid._frame.fitted(options.get("elevation"))
    if band.place is None:
        for file in links:
            grid._frame.warn_of_cells(file)
    return grid


def loader(options: Mapping[str, Any], **for_array: Any) -> _core.Loader:
    """The extension's loader, with the keywords of `LoadOptions` and its own for an array."""
    check_keywords(options, LoadOptions.__annotations__)
    keywords = _measures.packed({**options, **for_array})
    keywords.pop("progress", None)
    for keyword in keywords.keys() & _NAME_LISTS:
        keywords[keyword] = names(keywords[keyword])
    if keywords.get("world") and keywords.get("lonlat"):
        raise ValueError("x and y are map coordinates or degrees: give world=True or lonlat=True")
    if "links" in keywords:
        keywords["links"] = _link_files(keywords["links"])
    return _core.Loader(_arrays.legend(keywords.pop("cells", None)), keywords)


def _link_files(links: Any) -> list[FileName]:
    files = list(links) if isinstance(links, Iterable) and not isinstance(links, str) else [links]
    if not all(isinstance(file, str | os.PathLike) for file in files):
        raise TypeError("links takes the names of GeoJSON files; grid.add_link joins two positions")
    return files
