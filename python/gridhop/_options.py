"""The options that every question takes."""

import sys
import time
from collections.abc import Callable, Collection, Iterable
from typing import TypedDict

from . import _arrays, _core
from ._types import Names, Positions, Progress, Shape


class Options(TypedDict, total=False):
    """The keywords that every question takes.

    Attributes:
        max_cost: Nothing dearer than this is returned.
        avoid: Cells that are walls for this question alone. A path's starts and a field's
            sources or goals are spared, so a unit can avoid all units.
        without: The name, or names, of portals that are off for this question alone.
        threads: How many threads may work; 0 means one for each core.
        progress: True for a bar on standard error, or a function to call with ``(done, total)``.
            An exception that it raises ends the work.

    >>> grid = gridhop.Grid(np.ones((2, 3)))
    >>> grid.path_cost((0, 0), (0, 2), avoid=[(0, 1)])
    4.0
    >>> grid.path_cost((0, 0), (0, 2), avoid=[(0, 1)], max_cost=3) is None
    True
    """

    max_cost: float | None
    avoid: Positions | None
    without: Names | None
    threads: int | None
    progress: Progress | None


def pack(options: Options, grid: _core.Grid, shape: Shape) -> _core.Options | None:
    """The options as the extension takes them."""
    if not options:
        return None
    check_keywords(options, Options.__annotations__)
    avoid = options.get("avoid")
    return _core.Options(
        grid,
        max_cost=options.get("max_cost"),
        avoid=None if avoid is None else _arrays.positions(avoid, shape),
        without=names(options.get("without")),
        threads=options.get("threads"),
        progress=reporter(options.get("progress")),
    )


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    """Refuse a keyword that is not among the `known`."""
    for keyword in given:
        if keyword not in known:
            raise TypeError(f"unknown keyword {keyword!r}; the options are {', '.join(known)}")


def names(value: Names | None) -> list[str]:
    """A list of names, from one, many or none."""
    if value is None:
        return []
    return [value] if isinstance(value, str) else list(value)


def reporter(progress: Progress | None) -> Callable[[int, int], object] | None:
    """The function to call as work is done, if any."""
    if callable(progress):
        return progress
    if progress is not None and not isinstance(progress, bool):
        raise TypeError(f"progress must be True or a function of (done, total), not {progress!r}")
    return _Bar() if progress else None


class _Bar:
    """A progress bar on standard error, which works in terminals and notebooks."""

    WIDTH = 30

    def __init__(self) -> None:
        self.began = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        share = done / total if total else 1.0
        bar = ("#" * round(share * self.WIDTH)).ljust(self.WIDTH, ".")
        line = f"\r[{bar}] {share:4.0%} {time.monotonic() - self.began:.1f} s"
        print(line, end="\n" if done >= total else "", file=sys.stderr, flush=True)
