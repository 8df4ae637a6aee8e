"""Warnings that point at the user's own line."""

import inspect
import warnings

from ._types import Cells

# As in the notes of the command line.
_MOST_NAMED = 10


def warn(message: str) -> None:
    """Warn at the nearest line that is outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "gridhop":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def warn_of_walls(walled: Cells, total: int, to_goals: bool) -> None:
    """Count and name the sources or goals of a field that lie on walls, if any do."""
    if not len(walled):
        return
    named = [str(tuple(cell)) for cell in walled[:_MOST_NAMED].tolist()]
    if len(walled) > _MOST_NAMED:
        named.append(f"and {len(walled) - _MOST_NAMED} more")
    warn(
        f"{'goals' if to_goals else 'sources'} on walls or nodata are passed over, "
        f"{len(walled)} of {total}: {', '.join(named)}"
    )
