"""Sorts of walker, which share one map."""

from dataclasses import dataclass, field

from . import _arrays, _core
from ._options import names
from ._types import IndexState, Legend, Names


@dataclass(frozen=True, slots=True)
class Unit:
    """A sort of walker, as `Grid.units` describes it.

    Attributes:
        name: What ``unit=`` knows it by.
        cells: Its own cost for those of the grid's kinds that have one; infinity for a wall.
        size: The cells along each of its sides.
        without: The names and tags of the portals that it cannot use, sorted.
        index_state: As `Grid.index_state`, for its own index.
    """

    name: str
    cells: dict[float | str, float] = field(hash=False)
    size: int
    without: tuple[str, ...]
    index_state: IndexState


class Units:
    """The part of `Grid` that holds its units. Every edit of the grid reaches them all."""

    _core: _core.Grid

    def add_unit(
        self,
        name: str,
        *,
        cells: Legend | None = None,
        size: int = 1,
        without: Names | None = None,
    ) -> None:
        """Add a unit, in place of any that has its name. A question chooses it with ``unit=``.

        That takes a pass over the map and about a byte a cell.

        Args:
            name: Any text.
            cells: Its own cost, or ``"wall"``, for kinds of cell (see `set_kind`), with keys as in
                the legend. Other kinds cost what the map says.
            size: It covers size by size cells, from 1 to 16, and its position is the top left one.
                A position costs the most of the cells that it covers.
            without: Names or tags of the portals that it cannot use, now or later.

        >>> grid = gridhop.loads(".~.", cells={"~": "wall"})
        >>> grid.add_unit("duck", cells={"~": 2})
        >>> grid.path_cost((0, 0), (0, 2)), grid.path_cost((0, 0), (0, 2), unit="duck")
        (None, 3.0)
        """
        _core.add_unit(self._core, name, _arrays.legend(cells), size, names(without))

    def remove_unit(self, name: str) -> None:
        """Remove a unit. Its fields keep their answers, but cannot be updated."""
        _core.remove_unit(self._core, name)

    @property
    def units(self) -> dict[str, Unit]:
        """The units by name, in the order in which they were added.

        >>> grid = gridhop.Grid(np.ones((4, 4)))
        >>> grid.add_unit("tank", cells={1: 3}, size=2, without="ladder")
        >>> grid.units["tank"]
        Unit(name='tank', cells={1: 3.0}, size=2, without=('ladder',), index_state='absent')
        """
        return {
            name: Unit(
                name,
                {_arrays.kind_of(*key): cost for key, cost in cells},
                size,
                tuple(without),
                index_state,
            )
            for name, cells, size, without, index_state in _core.units(self._core)
        }
