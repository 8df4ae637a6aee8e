"""Reading and changing a grid's cells, closed sides and portals."""

from numbers import Real
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _core
from ._bands import is_data_array
from ._bulk import aside
from ._frames import Frame, fitted
from ._options import names
from ._portal import Portal, described
from ._types import Cell, Cells, Costs, Names, Position, Positions, Shape, Side


class Edits:
    """The part of `Grid` that changes it. An edit that fails changes nothing."""

    _core: _core.Grid
    _shape: Shape
    _frame: Frame | None = None

    @property
    def costs(self) -> Costs:
        """A read-only copy of all costs, with infinity for walls. Edit with ``grid[...] = ``."""
        return _arrays.read_only(self._core.costs())

    def _is_position(self, key: object) -> bool:
        return (
            type(key) is tuple
            and len(key) == len(self._shape)
            and all(isinstance(item, int | np.integer) for item in key)
        )

    def _cells(self, cells: Positions) -> Cell | Cells:
        return _arrays.positions(fitted(self._frame, cells), self._shape)

    @overload
    def __getitem__(self, key: Cell) -> float: ...
    @overload
    def __getitem__(self, key: Any) -> Any: ...
    def __getitem__(self, key: Any) -> Any:
        """The cost of a cell, or a copy of the costs that NumPy's indexing picks."""
        if self._is_position(key):
            return self._core.cost(key)
        places, shape = _arrays.selection(fitted(self._frame, key), self._shape)
        costs = self._core.costs_at(places).reshape(shape)
        # With a writable row, `grid[row][col] = 5` would seem to work and change nothing.
        whole_axes = all(isinstance(item, int | np.integer) for item in np.index_exp[key])
        return _arrays.read_only(costs) if whole_axes else costs

    def __setitem__(self, key: Any, cost: ArrayLike) -> None:
        """Set the cost of a cell, or of those that NumPy's indexing picks.

        A value here is a cost and never a key of the legend: 0 is free, and infinity is a wall.
        The cell then has no kind, and costs this for every unit; `set_kind` takes keys.

        >>> grid = gridhop.Grid(np.ones((2, 3)))
        >>> grid[0, 0] = 5
        >>> grid[:, 2] = gridhop.WALL
        >>> grid.costs
        array([[ 5.,  1., inf],
               [ 1.,  1., inf]])
        """
        if not self._is_position(key):
            places, shape = _arrays.selection(fitted(self._frame, key), self._shape)
            if (
                self._frame
                and is_data_array(cost)
                and places.size
                and len(shape) == len(self._shape)
            ):
                cost = self._frame.part(places.reshape(shape), self._shape).fitted(cost)
            _core.set_costs(self._core, places, _arrays.floats(cost, shape, "costs"))
        elif isinstance(cost, int | float):
            self._core.set_cost(key, cost)
        else:
            self._core.set_cost(key, _arrays.floats(cost, (), "costs").item())

    def kind(self, position: Position) -> float | str | None:
        """The value that a cell was made from, such as a number or a character of a text map.

        It is None once ``grid[...] =`` has given the cell a cost, and on a grid that keeps no
        kinds, as it has over 255 different values.

        >>> grid = gridhop.loads(".~", cells={"~": 4})
        >>> grid[0, 0] = 2
        >>> grid.kind((0, 0)), grid.kind((0, 1)), gridhop.Grid([[7]]).kind((0, 0))
        (None, '~', 7)
        """
        found = _core.kind(self._core, _arrays.position(position, self._shape))
        return None if found is None else _arrays.kind_of(*found)

    def set_kind(self, key: Any, kind: float | str) -> None:
        """Give a `kind`, and so a cost for each unit, to the cells that ``grid[key]`` picks.

        Any value that has a meaning can be set, unless that is a start, a goal or a portal.

        >>> grid = gridhop.loads("....", cells={"~": 4})
        >>> grid.set_kind((0, 0), "#")
        >>> grid.set_kind(np.s_[:, 2:], "~")
        >>> grid.costs
        array([[inf,  1.,  4.,  4.]])
        """
        if not isinstance(kind, str | int | Real | np.bool_):
            raise TypeError(f'a kind is one number or word, such as 2 or "~", not {kind!r}')
        if self._is_position(key):
            cells = key
        else:
            cells = _arrays.selection(fitted(self._frame, key), self._shape)[0]
        _core.set_kind(self._core, cells, _arrays.legend_word(kind))

    def set_closed(self, cells: Positions, side: Side, closed: bool = True) -> None:
        """Close or open a side of cells. They cannot be left that way but can be entered: a ledge.

        >>> grid = gridhop.Grid(np.ones((2, 2)))
        >>> grid.set_closed((0, 0), "east")
        >>> grid.path_cost((0, 0), (0, 1)), grid.path_cost((0, 1), (0, 0))
        (3.0, 1.0)
        """
        self._core.set_closed(self._cells(cells), side, closed, False)

    def set_thin_wall(self, cells: Positions, side: Side, closed: bool = True) -> None:
        """Close or open a side of cells together with the side that faces it."""
        self._core.set_closed(self._cells(cells), side, closed, True)

    @property
    def closed_masks(self) -> NDArray[np.uint8]:
        """Each cell's closed sides as a sum: north 1, east 2, south 4, west 8. Assign to set all.

        >>> grid = gridhop.Grid(np.ones((1, 3)))
        >>> grid.set_thin_wall((0, 0), "east")
        >>> grid.closed_masks
        array([[2, 8, 0]], dtype=uint8)
        """
        return _arrays.read_only(self._core.closed_masks())

    @closed_masks.setter
    def closed_masks(self, masks: ArrayLike) -> None:
        values = _arrays.floats(fitted(self._frame, masks), self._shape, "closed_masks")
        if not aside(values.size, lambda: np.isin(values, range(16)).all()):
            raise ValueError("closed_masks are sums of north 1, east 2, south 4 and west 8")
        self._core.set_closed_masks(aside(values.size, lambda: values.astype(np.uint8)))

    def add_group(
        self,
        cells: Positions,
        *,
        cost: float = 0,
        name: str | None = None,
        tags: Names | None = None,
    ) -> Portal:
        """Let routes jump from any of these cells to any other, for `cost` alone.

        A question or a unit turns it off by its `name` or any of its `tags`, with ``without=``.

        >>> grid = gridhop.Grid(np.ones((10, 10)))
        >>> blue = grid.add_group([(0, 0), (9, 9)], cost=2, name="blue")
        >>> grid.path_cost((0, 1), (9, 9)), grid.path_cost((0, 1), (9, 9), without="blue")
        (3.0, 17.0)
        """
        members = _arrays.position_array(fitted(self._frame, cells), self._shape)
        return described(self._core.add_portal("group", members, cost, name, names(tags)))

    def add_link(
        self,
        from_: Position,
        to: Position,
        *,
        cost: float = 0,
        name: str | None = None,
        two_way: bool = False,
        forced: bool = False,
        tags: Names | None = None,
    ) -> Portal:
        """Let routes jump from one cell to another, for `cost` alone.

        A `two_way` link also leads back. The first cell of a `forced` link, such as a trapdoor,
        cannot be left on foot. `name` and `tags` are as for `add_group`.

        >>> tower = gridhop.Grid(np.ones((2, 5, 5)))
        >>> stairs = tower.add_link((0, 4, 4), (1, 4, 4), cost=1, two_way=True)
        >>> tower.path_cost((1, 0, 0), (0, 0, 0))
        17.0
        """
        if two_way and forced:
            raise ValueError("a forced link leads one way: leave out two_way or forced")
        kind = "two-way" if two_way else "forced" if forced else "link"
        ends = [_arrays.position(end, self._shape) for end in (from_, to)]
        cells = _arrays.position_array(ends, self._shape)
        return described(self._core.add_portal(kind, cells, cost, name, names(tags)))

    @property
    def portals(self) -> list[Portal]:
        """All groups and links, in the order in which they were added."""
        return [described(portal) for portal in self._core.portals()]

    def remove_portal(self, portal: Portal) -> None:
        """Remove a group or a link.

        >>> grid = gridhop.loads("a..a")
        >>> grid.remove_portal(grid.portals[0])
        >>> grid.portals
        []
        """
        if not isinstance(portal, Portal):
            raise TypeError(
                f"expected a Portal from add_group, add_link or portals, not {portal!r}"
            )
        self._core.remove_portal(portal._id, len(portal.cells))
