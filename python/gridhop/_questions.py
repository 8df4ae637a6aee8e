"""The questions that a grid answers."""

from __future__ import annotations

from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from . import _core
from ._arrays import floats, pair_array, position, position_array, positions, real_array
from ._bulk import aside
from ._field import Field
from ._frames import Frame, fitted
from ._jobs import FieldJob, PathJob
from ._options import Options, pack
from ._path import Outcome, Path
from ._warnings import warn_of_walls

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

    from ._types import Cell, Cells, Costs, IndexUse, Pairs, Position, Positions, Shape


class Questions:
    """The half of `Grid` that reads it. Each question takes the keywords of `Options`."""

    _core: _core.Grid
    _shape: Shape
    _frame: Frame | None = None

    def _sources(
        self, cells: Positions, costs: ArrayLike | None
    ) -> tuple[Cell | Cells, Costs | None]:
        if self._frame is not None:
            cells, costs = self._frame.fitted(cells), self._frame.fitted(costs)
        if costs is None:
            if isinstance(cells, dict) and any(isinstance(value, Real) for value in cells.values()):
                raise TypeError("pass the dict's keys as a list, and its values as starting_costs=")
            return positions(cells, self._shape), None
        values = real_array(costs, "starting_costs")
        if isinstance(cells, set | frozenset) and values.ndim > 0:
            raise TypeError("a set has no order to match starting_costs with; pass a list")
        array = position_array(cells, self._shape)
        whole = values.shape == self._shape
        picked = aside(array.size, lambda: values[tuple(array.T)]) if whole else values
        return array, floats(picked, (len(array),), "starting_costs")

    def _ends(
        self, starts: Positions, goals: Positions, costs: ArrayLike | None
    ) -> tuple[tuple[Cell | Cells, Costs | None], Cell | Cells]:
        sources = self._sources(starts, costs)
        if self._frame is not None:
            goals = self._frame.fitted(goals)
        return sources, positions(goals, self._shape)

    def _warn_of_walls(self, ends: Cell | Cells, options: Options, *, to_goals: bool) -> None:
        """On a raster, a source on nodata is a slip. A unit has walls of its own."""
        if options.get("unit") is None and _core.place(self._core) is not None:
            cells = position_array(ends, self._shape)
            places = aside(cells.size, lambda: np.ravel_multi_index(tuple(cells.T), self._shape))
            costs = self._core.costs_at(np.asarray(places, np.int64))
            warn_of_walls(cells[costs == np.inf], len(cells), to_goals)

    def path(
        self,
        starts: Positions,
        goals: Positions,
        *,
        starting_costs: ArrayLike | None = None,
        closest: bool = False,
        within: float | None = None,
        waypoints: bool = False,
        **options: Unpack[Options],
    ) -> Path | None:
        """The cheapest route from any start to any goal, or None; `outcome` tells why not.

        Args:
            starts: A position, many, or a boolean mask of the grid's shape.
            goals: Likewise.
            starting_costs: What each start has cost already. It may be negative. An array of the
                grid's shape is read at the starts.
            closest: If no goal is reached, end at the reachable cell that is nearest to one.
            within: End at any position that covers a cell this near to a goal, over open ground:
                an attack's range. Goals on walls count.
            waypoints: Give the path its `Path.waypoints`.
            **options: See `Options`.

        >>> grid = gridhop.loads("..#.")
        >>> grid.path((0, 0), (0, 3)) is None
        True
        >>> grid.path((0, 0), (0, 3), closest=True)
        <Path from (0, 0) to (0, 1): cost 1.0, 2 cells, closest>
        """
        sources, ends = self._ends(starts, goals, starting_costs)
        packed = pack(self, Questions.path, options, within, waypoints)
        found = _core.path(self._core, sources, ends, closest, packed)
        return None if isinstance(found, str) else Path(found)

    def outcome(
        self,
        starts: Positions,
        goals: Positions,
        *,
        starting_costs: ArrayLike | None = None,
        closest: bool = False,
        within: float | None = None,
        waypoints: bool = False,
        **options: Unpack[Options],
    ) -> Outcome:
        """Like `path`, but with the reason where there is none.

        >>> gridhop.loads("..#.").outcome((0, 0), (0, 2))
        Outcome(status='none', path=None, reason='goal-is-wall')
        """
        sources, ends = self._ends(starts, goals, starting_costs)
        packed = pack(self, Questions.outcome, options, within, waypoints)
        found = _core.path(self._core, sources, ends, closest, packed)
        if isinstance(found, str):
            return Outcome("none", None, found)
        path = Path(found)
        return Outcome("closest" if path.status == "closest" else "found", path, None)

    def path_cost(
        self,
        starts: Positions,
        goals: Positions,
        *,
        starting_costs: ArrayLike | None = None,
        closest: bool = False,
        within: float | None = None,
        **options: Unpack[Options],
    ) -> float | None:
        """The cost of the route that `path` would give, without the work of listing its cells.

        >>> gridhop.Grid([[1, 2, 3]]).path_cost((0, 0), (0, 2))
        5.0
        """
        sources, ends = self._ends(starts, goals, starting_costs)
        return _core.path_cost(
            self._core, sources, ends, closest, pack(self, Questions.path_cost, options, within)
        )

    def connected(
        self,
        starts: Positions,
        goals: Positions,
        *,
        starting_costs: ArrayLike | None = None,
        within: float | None = None,
        **options: Unpack[Options],
    ) -> bool:
        """Whether `path` would find a route. With ``avoid``: would a tower there block the way?

        >>> grid = gridhop.Grid(np.ones((2, 3)))
        >>> grid.connected((0, 0), (0, 2), avoid=[(0, 1), (1, 1)])
        False
        """
        sources, ends = self._ends(starts, goals, starting_costs)
        return _core.connected(
            self._core, sources, ends, pack(self, Questions.connected, options, within)
        )

    def line_of_sight(self, from_: Position, to: Position, **options: Unpack[Options]) -> bool:
        """Whether the straight line between two centres is clear: each move along it is a step.

        The first cell is spared as a start is. Costs play no part.

        >>> grid = gridhop.loads("..#.")
        >>> grid.line_of_sight((0, 0), (0, 1)), grid.line_of_sight((0, 0), (0, 3))
        (True, False)
        """
        first, last = position(from_, self._shape), position(to, self._shape)
        return _core.line_of_sight(
            self._core, first, last, pack(self, Questions.line_of_sight, options)
        )

    def field_from(
        self,
        sources: Positions,
        *,
        starting_costs: ArrayLike | None = None,
        **options: Unpack[Options],
    ) -> Field:
        """The cheapest cost of reaching every cell from the nearest source.

        >>> gridhop.Grid([[1, 2, 3]]).field_from((0, 0)).costs
        array([[0., 2., 5.]])
        """
        ends = self._sources(sources, starting_costs)
        core = _core.field(self._core, ends, False, pack(self, Questions.field_from, options))
        self._warn_of_walls(ends[0], options, to_goals=False)
        return Field(core, self._shape, self._frame)

    def field_to(
        self,
        goals: Positions,
        *,
        starting_costs: ArrayLike | None = None,
        **options: Unpack[Options],
    ) -> Field:
        """The cheapest cost of going from every cell to the nearest goal.

        A goal with a lower starting cost attracts from further away.

        >>> grid = gridhop.Grid(np.ones((1, 5)))
        >>> grid.field_to([(0, 0), (0, 4)], starting_costs=[0, -2]).costs
        array([[ 0.,  1.,  0., -1., -2.]])
        """
        ends = self._sources(goals, starting_costs)
        core = _core.field(self._core, ends, True, pack(self, Questions.field_to, options))
        self._warn_of_walls(ends[0], options, to_goals=True)
        return Field(core, self._shape, self._frame)

    def start_path(
        self,
        starts: Positions,
        goals: Positions,
        *,
        starting_costs: ArrayLike | None = None,
        closest: bool = False,
        within: float | None = None,
        waypoints: bool = False,
        **options: Unpack[Options],
    ) -> PathJob:
        """Begin `path` as a job, on the grid as it is now."""
        sources, ends = self._ends(starts, goals, starting_costs)
        packed = pack(self, Questions.start_path, options, within, waypoints)
        return PathJob(_core.PathJob(self._core, sources, ends, closest, packed))

    def start_field_from(
        self,
        sources: Positions,
        *,
        starting_costs: ArrayLike | None = None,
        **options: Unpack[Options],
    ) -> FieldJob:
        """Begin `field_from` as a job, on the grid as it is now."""
        ends = self._sources(sources, starting_costs)
        core = _core.FieldJob(
            self._core, ends, False, pack(self, Questions.start_field_from, options)
        )
        self._warn_of_walls(ends[0], options, to_goals=False)
        return FieldJob(core, self._shape, self._frame)

    def start_field_to(
        self,
        goals: Positions,
        *,
        starting_costs: ArrayLike | None = None,
        **options: Unpack[Options],
    ) -> FieldJob:
        """Begin `field_to` as a job, on the grid as it is now."""
        ends = self._sources(goals, starting_costs)
        core = _core.FieldJob(self._core, ends, True, pack(self, Questions.start_field_to, options))
        self._warn_of_walls(ends[0], options, to_goals=True)
        return FieldJob(core, self._shape, self._frame)

    def matrix(
        self,
        points: Positions,
        to_points: Positions | None = None,
        *,
        index: IndexUse = "auto",
        **options: Unpack[Options],
    ) -> Costs:
        """The cost from each point (a row) to each point (a column); infinity for no route.

        Args:
            points: Where routes start.
            to_points: Where they end, if not at the same points.
            index: Whether to use an index, and to build one for this question if the grid has none.
            **options: See `Options`.

        >>> gridhop.Grid([[1, 2, 3]]).matrix([(0, 0), (0, 2)])
        array([[0., 5.],
               [3., 0.]])
        """
        points, to_points = fitted(self._frame, points), fitted(self._frame, to_points)
        starts = position_array(points, self._shape)
        goals = starts if to_points is None else position_array(to_points, self._shape)
        return _core.matrix(self._core, starts, goals, index, pack(self, Questions.matrix, options))

    def batch(
        self,
        pairs: Pairs,
        *,
        closest: bool = False,
        index: IndexUse = "auto",
        within: float | None = None,
        waypoints: bool = False,
        **options: Unpack[Options],
    ) -> list[Path | None]:
        """A path for each ``(start, goal)``, in order, found on all cores.

        >>> gridhop.loads("..#.").batch([((0, 0), (0, 1)), ((0, 0), (0, 3))])
        [<Path from (0, 0) to (0, 1): cost 1.0, 2 cells>, None]
        """
        ends = pair_array(pairs, self._shape).reshape(-1, len(self._shape))
        found = _core.batch(
            self._core,
            ends,
            closest,
            index,
            pack(self, Questions.batch, options, within, waypoints),
        )
        return [None if isinstance(each, str) else Path(each) for each in found]

    def batch_costs(
        self,
        pairs: Pairs,
        *,
        closest: bool = False,
        index: IndexUse = "auto",
        within: float | None = None,
        **options: Unpack[Options],
    ) -> Costs:
        """The costs of a `batch` alone; infinity for no route.

        >>> gridhop.loads("..#.").batch_costs([((0, 0), (0, 1)), ((0, 0), (0, 3))])
        array([ 1., inf])
        """
        ends = pair_array(pairs, self._shape).reshape(-1, len(self._shape))
        return _core.batch_costs(
            self._core, ends, closest, index, pack(self, Questions.batch_costs, options, within)
        )
