"""Questions whose work is spread over frames."""

from typing import NoReturn

from . import _core
from ._field import Field
from ._frames import Frame
from ._path import Path
from ._types import Shape

_NO_PICKLE = "a job cannot be pickled or copied; take its result, or ask the grid again"


class PathJob:
    """A path that is found a slice at a time.

    It answers for the grid as that was when the job began, so the grid may be edited meanwhile.
    Dropping it cancels it.

    >>> grid = gridhop.Grid(np.ones((50, 50)))
    >>> job = grid.start_path((0, 0), (49, 49))
    >>> while not job.advance(1000):
    ...     grid[25, 25] = gridhop.WALL  # a frame
    >>> job.result().cost
    98.0
    """

    __slots__ = ("_core",)

    def __init__(self, core: _core.PathJob, /) -> None:
        """Not for users: `Grid.start_path` makes these."""
        self._core = core

    def advance(self, work: int) -> bool:
        """Examine about this many cells, and say whether the job has ended.

        Work is never counted in time, so a game plays the same on every machine. A slice may run
        over by a few thousand cells.
        """
        return self._core.advance(work)

    def so_far(self) -> Path | None:
        """The route to the most promising cell yet, whose status is ``"partial"``.

        A unit can set off along it at once. When the job has ended, this is its `result`.
        """
        found = self._core.so_far()
        return None if found is None else Path(found)

    def result(self) -> Path | None:
        """What `Grid.path` would give, after whatever work is left."""
        found = self._core.result()
        return None if found is None else Path(found)

    def __reduce__(self) -> NoReturn:
        raise TypeError(_NO_PICKLE)


class FieldJob:
    """A field that is made a slice at a time, as a `PathJob` finds a path.

    >>> job = gridhop.Grid(np.ones((50, 50))).start_field_to((0, 0))
    >>> while not job.advance(1000):
    ...     pass  # a frame
    >>> job.result().cost((49, 49))
    98.0
    """

    __slots__ = ("_core", "_field", "_frame", "_shape", "_sources")

    def __init__(
        self,
        core: _core.FieldJob,
        shape: Shape,
        frame: Frame | None,
        sources: _core.Sources | None,
        /,
    ) -> None:
        """Not for users: `Grid.start_field_from` and `Grid.start_field_to` make these."""
        self._core = core
        self._shape = shape
        self._frame = frame
        self._sources = sources
        self._field: Field | None = None

    def advance(self, work: int) -> bool:
        """Examine about this many cells, and say whether the job has ended."""
        return self._core.advance(work)

    def result(self) -> Field:
        """The field, after whatever work is left. `Field.update` takes up the edits meanwhile."""
        if self._field is None:
            self._field = Field(self._core.result(), self._shape, self._frame, self._sources)
        return self._field

    def __reduce__(self) -> NoReturn:
        raise TypeError(_NO_PICKLE)
