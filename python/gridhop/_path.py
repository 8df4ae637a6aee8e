"""Routes, and why there may be none."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, overload

from . import _arrays, _core, _options, _pickles
from ._pictures import Drawable
from ._types import Cell, Cells, FileName, Progress


@dataclass(frozen=True, slots=True)
class Jump:
    """One use of a portal.

    Attributes:
        index: Where the cell on which it lands stands in the path.
        from_: The cell that it leaves.
        to: The cell on which it lands.
        name: The portal's name, if it has one.
    """

    index: int
    from_: Cell
    to: Cell
    name: str | None


class Path(Drawable):
    """A cheapest route. An edit to the grid does not change it.

    It is also a sequence of position tuples, with both ends.

    >>> path = gridhop.Grid(np.ones((3, 4))).path((0, 0), (0, 3))
    >>> path
    <Path from (0, 0) to (0, 3): cost 3.0, 4 cells>
    >>> path[1], len(path)
    ((0, 1), 4)
    """

    __slots__ = ("_cells", "_core")

    def __init__(self, core: _core.Path, /) -> None:
        """Not for users: `Grid.path` and its like make paths."""
        self._core: _core.Path | _Unpickled = core
        self._cells: Cells | None = None

    @property
    def cost(self) -> float:
        """The cost of the whole route, with the starting cost if there was one."""
        return self._core.cost

    @property
    def status(self) -> Literal["found", "closest"]:
        """``"closest"`` if the route ends short of its goal, which ``closest=True`` allows."""
        return "closest" if self._core.closest else "found"

    @property
    def cells(self) -> Cells:
        """A read-only array with a row for each cell of the route.

        >>> costs = np.array([[1, 2, 3]])
        >>> path = gridhop.Grid(costs).path((0, 0), (0, 2))
        >>> costs[tuple(path.cells.T)]
        array([1, 2, 3])
        """
        if self._cells is None:
            self._cells = _arrays.read_only(self._core.cells())
        return self._cells

    @property
    def jumps(self) -> list[Jump]:
        """The uses of portals, in order.

        >>> gridhop.loads("Sa#aE").path((0, 0), (0, 4)).jumps
        [Jump(index=2, from_=(0, 1), to=(0, 3), name='a')]
        """
        return [Jump(at, self[at - 1], self[at], name) for at, name in self._core.jumps()]

    def save(self, file: FileName, *, progress: Progress | None = None) -> None:
        """Write the route as ``.png``, ``.svg``, ``.csv``, ``.json`` or ``.geojson``."""
        self._with_grid().save(file, _options.reporter(progress))

    def _draw(self, *, svg: bool, title: str | None) -> bytes:
        return self._with_grid().draw((svg, title))

    def _repr_png_(self) -> bytes | None:
        return None if isinstance(self._core, _Unpickled) else self.to_png()

    def _with_grid(self) -> _core.Path:
        if isinstance(self._core, _Unpickled):
            raise ValueError("a pickled path leaves its grid behind; ask the grid for it again")
        return self._core

    def __len__(self) -> int:
        return len(self.cells)

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> list[Cell]: ...
    def __getitem__(self, index: int | slice) -> Cell | list[Cell]:
        if isinstance(index, slice):
            return list(_tuples(self.cells[index]))
        return tuple(self.cells[index].tolist())

    def __iter__(self) -> Iterator[Cell]:
        return _tuples(self.cells)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Path) and self.__getstate__() == other.__getstate__()

    def __hash__(self) -> int:
        return hash((self.cost, self.cells[:: len(self) // 1024 + 1].tobytes()))

    def __repr__(self) -> str:
        jumps = self._core.jump_count()
        facts = [f"cost {self.cost}", count(len(self), "cell")]
        facts += [count(jumps, "jump")] if jumps else []
        facts += ["closest"] if self._core.closest else []
        return f"<Path from {self[0]} to {self[-1]}: {', '.join(facts)}>"

    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": _pickles.VERSION,
            "cost": self.cost,
            "closest": self._core.closest,
            "ndim": self.cells.shape[1],
            "cells": _pickles.pack_cells(self.cells),
            "jumps": self._core.jumps(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        _pickles.check_version(state)
        cells = _pickles.unpack_cells(state["cells"], state["ndim"])
        self._core = _Unpickled(state["cost"], state["closest"], cells, state["jumps"])
        self._cells = None


@dataclass(frozen=True, slots=True)
class _Unpickled:
    """Stands in for the extension's path, which cannot exist without its grid."""

    cost: float
    closest: bool
    _cells: Cells
    _jumps: list[tuple[int, str | None]]

    def cells(self) -> Cells:
        return self._cells

    def jump_count(self) -> int:
        return len(self._jumps)

    def jumps(self) -> list[tuple[int, str | None]]:
        return self._jumps


@dataclass(frozen=True, slots=True)
class Outcome:
    """A path, or the reason why there is none.

    Attributes:
        status: ``"found"``, ``"closest"`` or ``"none"``.
        path: The route, unless the status is ``"none"``.
        reason: If the status is ``"none"``, the first that applies of ``"start-is-wall"``,
            ``"goal-is-wall"``, ``"over-limit"`` and ``"unreachable"``.
    """

    status: Literal["found", "closest", "none"]
    path: Path | None
    reason: str | None


def _tuples(cells: Cells) -> Iterator[Cell]:
    """A few thousand at a time, between which Ctrl-C is noticed."""
    for first in range(0, len(cells), 4096):
        yield from map(tuple, cells[first : first + 4096].tolist())


def count(number: int, noun: str) -> str:
    """Such as ``1 cell`` or ``2 cells``."""
    return f"{number} {noun}{'' if number == 1 else 's'}"
