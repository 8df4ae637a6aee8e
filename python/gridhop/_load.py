"""Grids from files."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _arrays, _core
from ._grid import Grid
from ._options import check_keywords, names, reporter
from ._types import Corners, FileName, Legend, Moves, Names, Progress, Step, Wrap

if TYPE_CHECKING:
    from typing_extensions import Unpack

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


def load(file: FileName, **options: Unpack[LoadOptions]) -> Grid:
    r"""Read a map: text, CSV, ``.npy``, an image, Moving AI, Tiled, ROS, a raster or a map file.

    `Grid.notes` tells what the reader assumed; what may change routes is also a `UserWarning`.
    `LoadOptions` lists the keywords.

    >>> _ = pathlib.Path("cave.txt").write_text("S~.\n##E")
    >>> grid = gridhop.load("cave.txt", cells={"~": 3})
    >>> grid.path(grid.starts, grid.goals).cost
    5.0
    """
    return Grid._around(_loader(options).load(file, reporter(options.get("progress"))))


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
    return Grid._around(_loader(options).read(content, reporter(options.get("progress"))))


def _loader(options: LoadOptions) -> _core.Loader:
    check_keywords(options, LoadOptions.__annotations__)
    keywords: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    keywords.pop("progress", None)
    for keyword in keywords.keys() & _NAME_LISTS:
        keywords[keyword] = names(keywords[keyword])
    return _core.Loader(_arrays.legend(keywords.pop("cells", None)), keywords)
