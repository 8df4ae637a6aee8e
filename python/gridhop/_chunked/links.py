"""The links of a chunked field."""

from __future__ import annotations

import inspect
import numbers
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _arrays
from .._types import Cells, Costs, Position
from .layout import Layout, Numbers

_MAX_COST = 1e15


@dataclass(frozen=True)
class Jumps:
    """One-way links, in the order of walking."""

    starts: Numbers
    ends: Numbers
    costs: Costs

    def picked(self, which: Any) -> Jumps:
        """Some of them."""
        return Jumps(self.starts[which], self.ends[which], self.costs[which])


class Links:
    """All links, sorted out by chunk."""

    def __init__(self, given: Iterable[Any], layout: Layout) -> None:
        if isinstance(given, str | os.PathLike):
            raise TypeError("on a cluster, links is a list of (from_, to, cost), and no file")
        jumps: list[tuple[int, int, float, str | None]] = []
        traps = []
        for index, link in enumerate(given):
            try:
                start, end, cost, name, two_way, forced = _parsed(link, layout)
            except (IndexError, TypeError, ValueError) as error:
                raise type(error)(f"links[{index}]: {error}") from None
            jumps += [(start, end, cost, name), (end, start, cost, name)][: 1 + two_way]
            traps += [start] * forced
        # Of the links between two cells, a route takes the first of the cheapest.
        cheapest: dict[tuple[int, int], tuple[float, str | None]] = {}
        for start, end, cost, name in sorted(jumps, key=lambda jump: jump[2]):
            cheapest.setdefault((start, end), (cost, name))
        self.names = {pair: name for pair, (_, name) in cheapest.items()}
        starts, ends = np.array(list(cheapest), np.int64).reshape(-1, 2).T
        self._jumps = Jumps(starts, ends, np.array([it[0] for it in cheapest.values()], float))
        self._traps = np.unique(np.array(traps, np.int64))
        self._owners = [layout.owners(cells) for cells in (starts, ends, self._traps)]

    def within(self, chunk: int) -> Jumps:
        """Those that have both ends in a chunk."""
        return self._jumps.picked((self._owners[0] == chunk) & (self._owners[1] == chunk))

    def leaving(self, chunk: int, to_goals: bool) -> Jumps:
        """Those by which the search leaves a chunk, in the order in which it passes their ends."""
        jumps, (near, far, _) = self._jumps, self._owners
        if to_goals:
            jumps, near, far = Jumps(jumps.ends, jumps.starts, jumps.costs), far, near
        return jumps.picked((near == chunk) & (far != chunk))

    def traps_in(self, chunks: list[int]) -> Numbers:
        """The cells of some chunks that cannot be left on foot."""
        return self._traps[np.isin(self._owners[2], chunks)]


def cells_of(positions: Cells, layout: Layout) -> Numbers:
    """The cell at each position, which must be in the raster."""
    outside = ((positions < 0) | (positions >= layout.shape)).any(axis=1)
    if outside.any():
        raise IndexError(
            f"{tuple(positions[outside.argmax()].tolist())} is outside the raster of shape "
            f"{layout.shape}: a position is (row, col), from 0"
        )
    return positions[:, 0] * layout.shape[1] + positions[:, 1]


def cell_of(position: Position, layout: Layout) -> int:
    """Likewise, for exactly one."""
    only = [_arrays.position(position, layout.shape)]
    return int(cells_of(_arrays.position_array(only, layout.shape), layout)[0])


def _link(
    from_: Position,
    to: Position,
    cost: Any = 0,
    *,
    name: Any = None,
    two_way: bool = False,
    forced: bool = False,
) -> tuple[Position, Position, float, str | None, bool, bool]:
    if two_way and forced:
        raise ValueError("a forced link leads one way: leave out two_way or forced")
    if not isinstance(cost, numbers.Real) or not 0 <= float(cost) <= _MAX_COST:
        raise ValueError(f"a link cannot cost {cost!r}: use a number from 0 to 1e15")
    if not isinstance(name, str | None):
        raise TypeError(f"a link's name is text, not {name!r}")
    return from_, to, float(cost), name, bool(two_way), bool(forced)


_SIGNATURE = inspect.signature(_link)


def _parsed(link: Any, layout: Layout) -> tuple[int, int, float, str | None, bool, bool]:
    try:
        bound = _SIGNATURE.bind(**link) if isinstance(link, Mapping) else _SIGNATURE.bind(*link)
    except TypeError:
        raise TypeError(
            "a link is (from_, to), (from_, to, cost), or a dict of those and name, two_way and "
            f"forced, not {link!r}"
        ) from None
    from_, to, cost, name, two_way, forced = _link(*bound.args, **bound.kwargs)
    return cell_of(from_, layout), cell_of(to, layout), cost, name, two_way, forced
