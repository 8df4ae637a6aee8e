"""NumPy's work on huge inputs, done so that Ctrl-C need not wait for it."""

import contextvars
import io
import itertools
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_T = TypeVar("_T")
_LISTS = (list, tuple)

# NumPy takes some milliseconds for this many numbers in an array, or in lists.
_MANY = 1 << 21
_MANY_LISTED = 1 << 17


def aside(size: int, work: Callable[[], _T]) -> _T:
    """Do `work` on `size` numbers: if they are many, on a thread that Ctrl-C leaves behind.

    NumPy lets go of the GIL in its loops, but never looks for signals there. `work` must change
    nothing but what it returns.
    """
    if size < _MANY:
        return work()
    answer: Future[_T] = Future()

    def run() -> None:
        try:
            answer.set_result(work())
        except BaseException as error:
            answer.set_exception(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True)
    try:
        # A thread that runs out of memory while it starts is waited for without end.
        np.empty(32 << 20, np.uint8)
        thread.start()
    except (MemoryError, RuntimeError):
        return work()
    while thread.is_alive():
        # Only some systems break off a wait for a signal.
        thread.join(0.05)
    try:
        return answer.result()
    finally:
        # An exception's traceback would hold its own future, and so the arrays, in a cycle.
        answer = Future()


def listed(items: Iterable[_T]) -> list[_T]:
    """`list`, in parts."""
    whole: list[_T] = []
    rest = iter(items)
    while part := list(itertools.islice(rest, _MANY_LISTED)):
        whole += part
    return whole


def as_array(value: object) -> NDArray[Any]:
    """`np.asarray`, which holds the GIL for lists and so gets long ones in parts."""
    size, first = 1, value
    for _ in range(4):
        if not isinstance(first, _LISTS) or not first:
            break
        size, first = size * len(first), first[0]
    if isinstance(first, np.ndarray):
        size *= first.size
    if size < _MANY_LISTED or not isinstance(value, _LISTS):
        return np.asarray(value)
    rows = _MANY_LISTED * len(value) // size
    if rows == 0:
        parts = [as_array(row)[np.newaxis] for row in value]
    else:
        parts = [np.asarray(value[at : at + rows]) for at in range(0, len(value), rows)]
    return aside(size, lambda: np.concatenate(parts))


def parts(array: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """A C-ordered array's numbers, in views that NumPy is quick with."""
    flat = array.reshape(-1)
    return (flat[at : at + _MANY] for at in range(0, flat.size, _MANY))


def to_bytes(array: NDArray[Any], convert: Callable[[NDArray[Any]], NDArray[Any]]) -> bytes:
    """The bytes of what `convert` makes of a C-ordered array, number by number."""
    packed = io.BytesIO()
    for part in parts(array):
        packed.write(convert(part).data)
    return packed.getvalue()
