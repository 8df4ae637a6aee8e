"""The questions that a grid answers."""

from __future__ import annotations

import os
from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING, Final, TypeAlias, TypeVar

import numpy as np

from . import _core
from ._arrays import floats, pair_array, position, position_array, positions, real_array
from ._bulk import aside
from ._field import Field
from ._frames import Frame, fitted
from ._jobs import FieldJob, PathJob
from ._options import Options, pack
from ._path import Outcome, Path
from ._warnings import warn, warn_of_walls

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

    from ._core import Grid as CoreGrid
    from ._core import Options as Packed
    from ._core import Sources
    from ._types import (
        Cell,
        Cells,
        Costs,
        Ends,
        FileName,
        IndexUse,
        Pairs,
        Position,
        Positions,
        Shape,
    )

    _Priced: TypeAlias = tuple[Cell | Cells, Costs | None]

_FILE_NAMES: Final = (str, os.PathLike)
_Answer = TypeVar("_Answer")


class Questions:
    """The half of `Grid` that reads it. Each question takes the keywords of `Options`."""

    _core: _core.Grid
    _shape: Shape
    _frame: Frame | None = None

    def _priced(self, cells: Positions, costs: ArrayLike | None) -> _Priced:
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
        self,
        starts: Ends,
        goals: Ends,
        costs: ArrayLike | None,
        packed: Packed | None,
        ends_near: bool,
    ) -> tuple[_Priced, Cell | Cells]:
        """A route that `ends_near` its goal is not kept from one on a wall."""
        # A check for PathLike takes long beside a short path.
        if type(starts) is not tuple and isinstance(starts, _FILE_NAMES):
            sources, _ = self._in_file(starts, costs, packed)
        else:
            sources = self._priced(starts, costs)
        if type(goals) is not tuple and isinstance(goals, _FILE_NAMES):
            return sources, self._in_file(goals, None, packed, walls_count=ends_near)[0][0]
        if self._frame is not None:
            goals = self._frame.fitted(goals)
        return sources, positions(goals, self._shape)

    def _in_file(
        self,
        file: FileName,
        costs: ArrayLike | None,
        packed: Packed | None,
        *,
        walls_count: bool = False,
    ) -> tuple[_Priced, Sources]:
        if self._frame is not None and _core.place(self._core) is None:
            self._frame.warn_of_cells(file)
        sources = _core.Sources(self._core, file)
        walls = [] if walls_count else sources.notes_on_walls(self._core, packed)
        for note in (*sources.notes(), *(f"{os.fspath(file)}: {note}" for note in walls)):
            warn(note)
        if costs is not None:
            costs = _by_cell(fitted(self._frame, costs), sources, self._shape)
        return self._priced(sources.cells(), costs), sources

    def _ask_field(
        self,
        ask: Callable[[CoreGrid, _Priced, bool, Packed | None], _Answer],
        question: Callable[..., object],
        given: Ends,
        costs: ArrayLike | None,
        options: Options,
        *,
        to_goals: bool,
    ) -> tuple[_Answer, Sources | None]:
        """The extension's field or job, and the file that its sources came from."""
        packed = pack(self, question, options)
        if isinstance(given, _FILE_NAMES):
            ends, file = self._in_file(given, costs, packed)
            return ask(self._core, ends, to_goals, packed), file
        ends = self._priced(given, costs)
        answer = ask(self._core, ends, to_goals, packed)
        self._warn_of_walls(ends[0], options, to_goals=to_goals)
        return answer, None

    def _warn_of_walls(self, ends: Cell | Cells, options: Options, *, to_goals: bool) -> None:
        """On a raster, a source on nodata is a slip. A unit has walls of its own."""
        if options.get("unit") is None and _core.place(self._core) is not None:
            cells = position_array(ends, self._shape)
            places = aside(cells.size, lambda: np.ravel_multi_index(tuple(cells.T), self._shape))
            costs = self._core.costs_at(np.asarray(places, np.int64))
            warn_of_walls(cells[costs == np.inf], len(cells), to_goals)

    def path(
        self,
        starts: Ends,
        goals: Ends,
        *,
        starting_costs: ArrayLike | None = None,
        closest: bool = False,
        within: float | None = None,
        waypoints: bool = False,
        **options: Unpack[Options],
    ) -> Path | None:
        """The cheapest route from any start to any goal, or None; `outcome` tells why not.

        Args:
            starts: A position, many, a boolean mask of the grid's shape, or a file's name, as for
                `field_from`.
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
        packed = pack(self, Questions.path, options, within, waypoints)
        sources, ends = self._ends(
            starts, goals, starting_costs, packed, closest or within is not None
        )
        found = _core.path(self._core, sources, ends, closest, packed)
        return None if isinstance(found, str) else Path(found)

    def outcome(
        self,
        starts: Ends,
        goals: Ends,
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
        packed = pack(self, Questions.outcome, options, within, waypoints)
        sources, ends = self._ends(
            starts, goals, starting_costs, packed, closest or within is not None
        )
        found = _core.path(self._core, sources, ends, closest, packed)
        if isinstance(found, str):
            return Outcome("none", None, found)
        path = Path(found)
        return Outcome("closest" if path.status == "closest" else "found", path, None)

    def path_cost(
        self,
        starts: Ends,
        goals: Ends,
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
        packed = pack(self, Questions.path_cost, options, within)
        sources, ends = self._ends(
            starts, goals, starting_costs, packed, closest or within is not None
        )
        return _core.path_cost(self._core, sources, ends, closest, packed)

    def connected(
        self,
        starts: Ends,
        goals: Ends,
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
        packed = pack(self, Questions.connected, options, within)
        sources, ends = self._ends(starts, goals, starting_costs, packed, within is not None)
        return _core.connected(self._core, sources, ends, packed)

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
        sources: Ends,
        *,
        starting_costs: ArrayLike | None = None,
        **options: Unpack[Options],
    ) -> Field:
        """The cheapest cost of reaching every cell from the nearest source.

        Args:
            sources: A position, many, a boolean mask of the grid's shape, or the name of a file:
                points in CSV, GeoJSON, or a raster of that shape, whose sources are the cells that
                are neither 0 nor nodata. A warning names those of a file that are passed over.
            starting_costs: As for `path`. A file takes one for each row or feature.
            **options: See `Options`.

        >>> gridhop.Grid([[1, 2, 3]]).field_from((0, 0)).costs
        array([[0., 2., 5.]])
        """
        core, file = self._ask_field(
            _core.field, Questions.field_from, sources, starting_costs, options, to_goals=False
        )
        return Field(core, self._shape, self._frame, file)

    def field_to(
        self,
        goals: Ends,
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
        core, file = self._ask_field(
            _core.field, Questions.field_to, goals, starting_costs, options, to_goals=True
        )
        return Field(core, self._shape, self._frame, file)

    def start_path(
        self,
        starts: Ends,
        goals: Ends,
        *,
        starting_costs: ArrayLike | None = None,
        closest: bool = False,
        within: float | None = None,
        waypoints: bool = False,
        **options: Unpack[Options],
    ) -> PathJob:
        """Begin `path` as a job, on the grid as it is now."""
        packed = pack(self, Questions.start_path, options, within, waypoints)
        sources, ends = self._ends(
            starts, goals, starting_costs, packed, closest or within is not None
        )
        return PathJob(_core.PathJob(self._core, sources, ends, closest, packed))

    def start_field_from(
        self,
        sources: Ends,
        *,
        starting_costs: ArrayLike | None = None,
        **options: Unpack[Options],
    ) -> FieldJob:
        """Begin `field_from` as a job, on the grid as it is now."""
        core, file = self._ask_field(
            _core.FieldJob,
            Questions.start_field_from,
            sources,
            starting_costs,
            options,
            to_goals=False,
        )
        return FieldJob(core, self._shape, self._frame, file)

    def start_field_to(
        self,
        goals: Ends,
        *,
        starting_costs: ArrayLike | None = None,
        **options: Unpack[Options],
    ) -> FieldJob:
        """Begin `field_to` as a job, on the grid as it is now."""
        core, file = self._ask_field(
            _core.FieldJob, Questions.start_field_to, goals, starting_costs, options, to_goals=True
        )
        return FieldJob(core, self._shape, self._frame, file)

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


def _by_cell(costs: ArrayLike, sources: Sources, shape: Shape) -> ArrayLike:
    """Starting costs for a file's cells, where one is given for each row or feature."""
    values = real_array(costs, "starting_costs")
    if values.shape in ((), shape):
        return values
    indices, count = sources.indices()
    if (indices < 0).any():
        raise ValueError(
            "a raster's negative values have no place in a list of starting_costs; "
            f"give one number, or an array of shape {shape}"
        )
    if values.shape != (count,):
        raise ValueError(
            f"starting_costs have shape {values.shape}; give one number, one for each of the "
            f"file's {count} sources (in a raster, each value from 1 to the greatest), "
            f"or an array of shape {shape}"
        )
    return values[indices]
