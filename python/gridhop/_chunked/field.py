"""A field whose chunks lie on a cluster."""

from __future__ import annotations

import functools
import itertools
import math
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

import dask.array
import numpy as np

from .._options import reporter
from .._path import Detached, Path, count
from .._warnings import warn, warn_of_walls
from .cluster import Cluster, check_client
from .front import Front
from .links import cell_of
from .question import FieldOptions, Question
from .routes import Leg, crossings, leg_from, nearest_of, replay, sources_of_entries
from .visit import costs_of

if TYPE_CHECKING:
    from distributed import Client, Future

    from .._types import Cells, Position, Positions
    from .layout import Numbers

# The columns across and the rows down of the five steps whose lengths a row has.
_STEPS = ((1, 0), (0, 1), (1, 1), (2, 1), (1, 2))


class ChunkedField:
    """The cheapest cost of every cell of a chunked raster, as `field_from` and `field_to` give it.

    The workers hold its chunks for as long as it, or an array from it, is kept.
    """

    def __init__(self, cluster: Cluster, question: Question, states: dict[int, Future], /) -> None:
        """Not for users."""
        self._cluster, self._question, self._states = cluster, question, states
        self._layout = question.layout
        self._routes: dict[int, Future] = {}
        self._nearest_indices: Any = None
        self._lock = threading.Lock()

    @property
    def costs(self) -> Any:
        """A Dask array, or a `DataArray` for one, with infinity where there is no route.

        It is chunked as the raster is.
        """
        self._cluster.check_open()

        def task(chunk: int) -> tuple[Any, ...]:
            work = functools.partial(costs_of, self._layout.shape_of(chunk))
            return (work, self._states[chunk]) if chunk in self._states else (work,)

        return self._array("cost", task, np.float64)

    @property
    def nearest_indices(self) -> Any:
        """Like `costs`, which source or goal serves each cell: from 0, and -1 where none does.

        Its first use works out the routes of all chunks, which takes longer than the field did.
        """
        with self._lock, self._cluster.working(self._routes):
            if self._nearest_indices is None:
                self._nearest_indices = self._find_nearest()
        return self._nearest_indices

    def _find_nearest(self) -> Any:
        cluster = self._cluster
        sources = sources_of_entries(
            cluster.answers(
                self._states, lambda it: cluster.submit(it, crossings, self._routes_of(it))
            )
        )

        def task(chunk: int) -> tuple[Any, ...]:
            if chunk in sources:
                return functools.partial(nearest_of, sources[chunk]), self._routes[chunk]
            return (functools.partial(np.full, self._layout.shape_of(chunk), -1, np.int32),)

        return self._array("nearest", task, np.int32)

    def path(self, position: Position) -> Path | None:
        """The route from the nearest source to this cell, or from it to the nearest goal.

        It works out the routes of the chunks that it passes. It cannot be drawn or saved.
        """
        cell, legs = cell_of(position, self._layout), []
        with self._lock, self._cluster.working({}):
            while cell >= 0:
                if (leg := self._leg_from(cell)) is None:
                    return None
                legs.append(leg)
                cell = leg.origin
        return Path(_joined(legs, self._question))

    def _leg_from(self, cell: int) -> Leg | None:
        chunk, cluster = self._layout.owners(np.array([cell])).item(), self._cluster
        if chunk not in self._states:
            return None
        try:
            leg: Leg | None = cluster.answers(
                [chunk],
                lambda it: cluster.submit(
                    it, leg_from, cell, self._routes_of(it), self._states[it]
                ),
            )[chunk]
        except BaseException:
            self._routes.pop(chunk, None)
            raise
        return leg

    def _routes_of(self, chunk: int) -> Future:
        if chunk not in self._routes:
            ground, state = self._cluster.ground(chunk), self._states[chunk]
            self._routes[chunk] = self._cluster.submit(chunk, replay, ground, state)
        return self._routes[chunk]

    def _array(self, name: str, task: Callable[[int], tuple[Any, ...]], dtype: Any) -> Any:
        key, frame = f"gridhop_{name}-{self._cluster.token}", self._question.frame
        blocks = itertools.product(*map(range, self._layout.counts))
        graph = {(key, *block): task(chunk) for chunk, block in enumerate(blocks)}
        chunks = self._question.values.chunks
        array = dask.array.Array(graph, key, chunks, meta=np.empty((0, 0), dtype))
        return array if frame is None else frame.around(array, name)

    def __repr__(self) -> str:
        ends, chunks = len(self._question.sources.cells), math.prod(self._layout.counts)
        to_goals = self._question.terms.to_goals
        way = f"to {count(ends, 'goal')}" if to_goals else f"from {count(ends, 'source')}"
        read = f"{len(self._states)} of {count(chunks, 'chunk')} read"
        return f"<ChunkedField of shape {self._layout.shape} {way}: {read}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a ChunkedField cannot be pickled or copied; keep its costs")


def grow(
    client: Client, raster: Any, ends: Positions, to_goals: bool, options: FieldOptions
) -> ChunkedField:
    """Find a field."""
    check_client(client)
    progress = reporter(options.get("progress"))
    with client.as_current():
        question = Question(raster, ends, to_goals, options)
    for warning in question.warnings:
        warn(warning)
    cluster = Cluster(client, question)
    question.check_fit(cluster.worker_memory())
    front = Front(cluster, question)
    front.spread(progress)
    # Many chunks say the same of other values.
    for warning in {it.partition(":")[0]: it for it in reversed(front.warnings)}.values():
        warn(warning)
    cells = question.sources.cells
    walled = cells[np.sort(np.concatenate([cells[:0], *front.walled]))]
    warn_of_walls(_positions(walled, question), len(cells), to_goals)
    return ChunkedField(cluster, question, front.states)


def _positions(cells: Numbers, question: Question) -> Cells:
    return np.stack(np.divmod(cells, question.layout.shape[1]), axis=1)


def _joined(legs: list[Leg], question: Question) -> Detached:
    """The path of the legs from a cell to its source."""
    cells = np.concatenate([leg.cells for leg in legs])
    costs = np.concatenate([leg.costs for leg in legs])
    by_jump = np.concatenate([leg.leave_by_jump for leg in legs])[:-1]
    cost = float(costs[0])
    if question.terms.to_goals:
        costs = np.append(cost - costs[:-1], cost)
    else:
        cells, costs, by_jump = cells[::-1], costs[::-1].copy(), by_jump[::-1]
    jumps = [
        (at + 1, question.links.names[cells.item(at), cells.item(at + 1)])
        for at in np.flatnonzero(by_jump).tolist()
    ]
    positions = _positions(cells, question)
    length = _length(positions[:-1][~by_jump], positions[1:][~by_jump], question)
    return Detached(cost, "found", positions, costs, None, jumps, length)


def _length(starts: Cells, ends: Cells, question: Question) -> float:
    """That of some steps. Where edges wrap, each is the shortest that joins its two cells."""
    terms, layout = question.terms, question.layout
    if terms.moves.startswith("hex"):
        return float(len(starts))
    table = question.row_lengths
    if table is None:
        lengths = [1, 1, terms.diagonal, math.sqrt(5), math.sqrt(5)]
        if terms.cell_size is not None:
            height, width = terms.cell_size
            lengths = [math.hypot(across * width, down * height) for across, down in _STEPS]
        table = np.broadcast_to(lengths, (layout.shape[0], len(_STEPS)))
    wraps = [layout.rows.wraps, layout.cols.wraps]
    shortest = np.full(len(starts), np.inf)
    for step, (across, down) in enumerate(_STEPS[: {"4": 2, "8": 3}.get(terms.moves)]):
        for offset in itertools.product((down, -down), (across, -across)):
            missed = starts + offset - ends
            joins = ~np.where(wraps, missed % layout.shape, missed).any(axis=1)
            upper_rows = (starts if offset[0] >= 0 else ends)[joins, 0]
            shortest[joins] = np.minimum(shortest[joins], table[upper_rows, step])
    return float(shortest.sum())
