"""The cheapest cost of every cell."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn, overload

from . import _arrays, _core, _options
from ._frames import Frame, fitted
from ._path import Path, count
from ._pictures import Drawable
from ._types import Cell, Cells, Costs, FileName, Position, Positions, Progress, Shape
from ._warnings import warn

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from xarray import DataArray


class Field(Drawable):
    """The cheapest cost of every cell from the nearest source, or to the nearest goal.

    An edit to the grid does not change it until `update` is called.

    >>> field = gridhop.Grid([[1, 5, 1], [1, 1, 1]]).field_to((0, 2))
    >>> field.costs
    array([[4., 1., 0.],
           [3., 2., 1.]])
    >>> field.next((0, 0))
    (1, 0)
    """

    __slots__ = ("_core", "_costs", "_frame", "_nearest_indices", "_shape", "_sources")

    def __init__(
        self, core: _core.Field, shape: Shape, frame: Frame | None, sources: _core.Sources | None, /
    ) -> None:
        """Not for users: `Grid.field_from` and `Grid.field_to` make fields."""
        self._core = core
        self._shape = shape
        self._frame = frame
        self._sources = sources
        self._costs: Costs | None = None
        self._nearest_indices: NDArray[np.int32] | None = None

    @property
    def shape(self) -> Shape:
        """The grid's shape."""
        return self._shape

    @property
    def costs(self) -> Costs:
        """A read-only array of the grid's shape, with infinity where there is no route.

        It is made when first used. For a small ``max_cost`` on a large map, `reached` is quicker.
        """
        if self._costs is None:
            self._costs = _arrays.read_only(self._core.costs())
        return self._costs

    @property
    def nearest_indices(self) -> NDArray[np.int32]:
        """A read-only array that tells which source or goal serves each cell; -1 where none does.

        They count from 0 in the order in which they were given, which for a mask is row by row.
        For a file they count its rows or features, even those that are passed over, and for a
        raster's file they are its values less 1.

        >>> gridhop.loads("....#").field_from([(0, 3), (0, 0)]).nearest_indices.tolist()
        [[1, 1, 0, 0, -1]]
        """
        if self._nearest_indices is None:
            indices = self._core.nearest_indices(self._sources).reshape(self._shape)
            if self._sources is not None and (twins := self._sources.note_on_twins(self._core)):
                warn(twins)
            self._nearest_indices = _arrays.read_only(indices)
        return self._nearest_indices

    def to_xarray(self) -> DataArray:
        """A copy of `costs` at the coordinates of the grid's raster, which rioxarray can write."""
        frame = self._frame or Frame.at(self._core.place(), self._shape)
        return frame.around(self._core.costs(), "cost")

    def cost(self, position: Position) -> float:
        """The cost of one cell; infinity if there is no route."""
        return self._core.cost(_arrays.position(position, self._shape))

    def next(self, position: Position) -> Cell | None:
        """The next cell on the way to the nearest goal, or back to the nearest source.

        None on that goal or source itself, and where there is no route.
        """
        return self._core.follow(_arrays.position(position, self._shape), False)

    def waypoint(self, position: Position) -> Cell | None:
        """A cell up to 16 steps along the way that `next` gives, to which a straight line leads.

        The line follows the rule of `Path.waypoints`. None where `next` is None.

        >>> gridhop.Grid(np.ones((9, 9))).field_to((3, 8)).waypoint((0, 0))
        (3, 8)
        """
        return self._core.waypoint(_arrays.position(position, self._shape))

    def nearest(self, position: Position) -> Cell | None:
        """The source or goal that is cheapest for this cell; None if there is no route.

        >>> gridhop.Grid(np.ones((1, 9))).field_to([(0, 0), (0, 8)]).nearest((0, 5))
        (0, 8)
        """
        return self._core.follow(_arrays.position(position, self._shape), True)

    def next_cells(self, positions: Positions | None = None) -> Cells:
        """`next` for many cells, or for all, with -1 in place of None.

        The result has a row for each position, or the grid's shape with one more axis.

        >>> field = gridhop.Grid(np.ones((1, 3))).field_to((0, 0))
        >>> field.next_cells([(0, 2), (0, 0)]).tolist()
        [[0, 1], [-1, -1]]
        >>> field.next_cells().shape
        (1, 3, 2)
        """
        return self._follow_all(positions, to_end=False)

    def nearest_cells(self, positions: Positions | None = None) -> Cells:
        """`nearest` for many cells, or for all, in the form of `next_cells`."""
        return self._follow_all(positions, to_end=True)

    def _follow_all(self, positions: Positions | None, *, to_end: bool) -> Cells:
        if positions is not None:
            cells = _arrays.position_array(fitted(self._frame, positions), self._shape)
            return self._core.follow_all(cells, to_end)
        return self._core.follow_all(None, to_end).reshape(*self._shape, -1)

    def path(self, position: Position) -> Path | None:
        """The route from the nearest source to this cell, or from it to the nearest goal."""
        found = self._core.path(_arrays.position(position, self._shape))
        return None if found is None else Path(found)

    def reached(self) -> tuple[Cells, Costs]:
        """The cells that have a route, a row for each, and their costs.

        >>> cells, costs = gridhop.Grid(np.ones((99, 99))).field_from((0, 0), max_cost=1).reached()
        >>> sorted(zip(map(tuple, cells.tolist()), costs.tolist()))
        [((0, 0), 0.0), ((0, 1), 1.0), ((1, 0), 1.0)]
        """
        return self._core.reached()

    @overload
    def update(self, *, work: None = None) -> None: ...
    @overload
    def update(self, *, work: int) -> bool: ...
    def update(self, *, work: int | None = None) -> bool | None:
        """Answer the same question again for the grid as it is now.

        After a few edits this is far quicker than a new field. Arrays taken earlier do not change.
        If Ctrl-C cuts it short, the next use of the field finishes it.

        With `work`, it does a slice of about that many cells, and says whether the update has
        ended. Until then the field gives its earlier answers. It then answers for the grid as
        that was at the first slice, and the next call takes up any later edits.

        >>> grid = gridhop.Grid(np.ones((2, 3)))
        >>> field = grid.field_to((0, 2))
        >>> grid[0, 1] = gridhop.WALL
        >>> field.cost((0, 0))
        2.0
        >>> field.update()
        >>> field.cost((0, 0))
        4.0
        >>> grid[0, 1] = 1
        >>> while not field.update(work=20_000):
        ...     pass  # a frame
        >>> field.cost((0, 0))
        2.0
        """
        has_ended = None
        try:
            if work is None:
                self._core.update()
            else:
                has_ended = self._core.update_by(work)
        finally:
            if has_ended is not False:
                self._costs = self._nearest_indices = None
        return has_ended

    def save(self, file: FileName, *, progress: Progress | None = None) -> None:
        """Write the field as ``.png``, ``.svg``, ``.npy``, ``.csv``, ``.asc`` or ``.tif``.

        Rasters keep the georeference of the map that was loaded.
        """
        self._core.save(file, _options.reporter(progress))

    def _draw(self, *, svg: bool, title: str | None) -> bytes:
        return self._core.draw((svg, title))

    def __repr__(self) -> str:
        sources, goals = self._core.end_counts()
        ends = f"to {count(goals, 'goal')}" if goals else f"from {count(sources, 'source')}"
        return f"<Field of shape {self._shape} {ends}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Field cannot be pickled or copied; keep its costs, or ask the grid again"
        )
