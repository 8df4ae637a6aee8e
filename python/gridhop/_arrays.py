"""From whatever users pass to the few kinds of array that the extension takes."""

import functools
import math
import numbers
import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._bulk import as_array, aside, listed, parts
from ._types import Cell, Cells, Costs, Legend, Pairs, Penalty, Position, Positions, Shape

_READ_AS_THEY_ARE = frozenset(map(np.dtype, ["u1", "i4", "i8", "f4", "f8"]))


def _as_array(value: object, what: str) -> NDArray[Any]:
    try:
        return as_array(value)
    except ValueError:
        raise ValueError(f"{what} must all have the same length") from None


def _packed(array: NDArray[Any], dtype: Any) -> NDArray[Any]:
    if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
        return array
    return aside(array.size, lambda: np.array(array, dtype, order="C"))


def _with_mask(value: Any) -> Any:
    """A masked array for one of Dask or pandas, whose gaps `np.asarray` would lose."""
    if isinstance(value, list | tuple):
        is_of_arrays = (
            value
            and not isinstance(value[0], np.ndarray | np.generic)
            and hasattr(value[0], "__array__")
        )
        return [_with_mask(item) for item in value] if is_of_arrays else value
    if hasattr(value, "__dask_graph__"):
        value = value.compute()
    if hasattr(value, "isna") and (items := np.asarray(value)).dtype.kind == "O":
        missing = np.asarray(value.isna())
        return np.ma.masked_array(np.where(missing, False, items).tolist(), missing)
    return value


def _mask(value: object) -> Any:
    """What is masked in an array, or in nested lists of arrays; None if nothing is."""
    if not isinstance(value, list | tuple):
        return np.ma.asarray(value).mask if np.ma.is_masked(value) else None
    if not value or (not isinstance(value[0], list | tuple) and np.ndim(value[0]) == 0):
        return None
    masks = [_mask(item) for item in value]
    if all(mask is None for mask in masks):
        return None
    nothing = np.zeros(np.shape(value[0]), bool)
    return np.stack([nothing if mask is None else mask for mask in masks])


def real_array(value: ArrayLike, what: str) -> NDArray[Any]:
    """An array of real numbers in C order, with infinity for what was masked."""
    value = _with_mask(value)
    return _real(value, _as_array(value, f"the rows of {what}"), what)


def cost_array(value: ArrayLike, what: str = "costs") -> tuple[NDArray[Any], int]:
    """As `real_array`, with the bytes of the floats in whose precision keys are compared."""
    columns = getattr(value, "dtypes", [])
    # A column of pandas has one dtype, and a table has one for each column.
    dtypes = list(columns) if isinstance(columns, Iterable) else [columns]
    value = _with_mask(value)
    given = _as_array(value, f"the rows of {what}")
    array = _real(value, given, what)
    widest = given.itemsize if given.dtype.kind == "f" else 8
    sizes = {it.itemsize for it in dtypes if getattr(it, "kind", None) == "f"}
    # A narrow column must not make one key of two numbers in a wider one.
    narrower = (size for size in sorted(sizes) if size < widest and _fit(array, f"f{size}"))
    return array, next(narrower, widest)


def _fit(array: NDArray[Any], dtype: str) -> bool:
    with np.errstate(over="ignore"):
        return all(np.array_equal(it.astype(dtype), it, equal_nan=True) for it in parts(array))


def _real(value: ArrayLike, array: NDArray[Any], what: str) -> NDArray[Any]:
    if type(value) is np.ndarray and array.dtype in _READ_AS_THEY_ARE:
        return _packed(array, array.dtype)
    return aside(array.size, lambda: _made_real(value, array, what))


def _made_real(value: ArrayLike, array: NDArray[Any], what: str) -> NDArray[Any]:
    if array.dtype.kind == "O" and all(isinstance(item, numbers.Real) for item in array.flat):
        try:
            array = array.astype(np.float64)
        except OverflowError:
            raise ValueError(f"{what} hold a number that is too large for a float") from None
    if array.dtype.kind in "US":
        raise TypeError(
            f"{what} must be real numbers, not text; "
            "a wall is gridhop.WALL, "
            "gridhop.loads reads a map drawn in text, and gridhop.load reads a file"
        )
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{what} must be real numbers, not {array.dtype}")
    if array.dtype.kind == "f" and array.itemsize > 8:
        # A huge cost must stay an error, and not turn into a wall.
        largest = np.finfo(np.float64).max
        array = np.where(np.isfinite(array), array.clip(-largest, largest), array)
    if type(value) is not np.ndarray and (mask := _mask(value)) is not None:
        array = np.where(mask, np.inf, array)
    if array.dtype in _READ_AS_THEY_ARE:
        return _packed(array, array.dtype)
    if array.dtype.kind == "b":
        return _packed(array, np.uint8)
    return _packed(array, np.int32 if np.can_cast(array.dtype, np.int32) else np.float64)


def floats(value: ArrayLike, shape: Shape, what: str) -> Costs:
    """Real numbers spread over `shape`, and then flattened."""
    array = real_array(value, what)
    try:
        return _packed(np.broadcast_to(array, shape), np.float64).reshape(-1)
    except ValueError:
        raise ValueError(
            f"{what} have shape {array.shape}; give one number, or an array of shape {shape}"
        ) from None


def points(value: ArrayLike) -> Costs:
    """Each x and y in turn, of one point or many."""
    array = real_array(value, "points")
    if array.ndim not in (1, 2) or array.shape[-1] != 2:
        raise ValueError(f"expected (x, y) or a list of them, but got shape {array.shape}")
    return floats(array, array.shape, "points")


def _axes(shape: Shape) -> str:
    return "(row, col)" if len(shape) == 2 else "(floor, row, col)"


def _whole_numbers(value: object, shape: Shape) -> NDArray[Any]:
    # The usual kinds have no mask, and a look for one would take longer than a short path.
    is_plain = type(value) is np.ndarray or (
        type(value) is list and bool(value) and type(value[0]) in (tuple, int)
    )
    if not is_plain:
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise TypeError(f"a position is {_axes(shape)}, not {value!r}")
        if not isinstance(value, list | tuple) and not hasattr(value, "__array__"):
            return _whole_numbers(listed(value), shape)
        value = _with_mask(value)
    array = _as_array(value, "positions")
    if not is_plain and (mask := _mask(value)) is not None:
        if array.dtype.kind != "b":
            raise ValueError("some positions are masked or missing; leave those out")
        # True, and not masked.
        array = aside(array.size, functools.partial(np.greater, array, mask))
    if array.dtype.kind not in "biu" and array.size:
        if array.dtype.kind == "O" and all(isinstance(item, int) for item in array.flat):
            raise IndexError(f"a position lies far outside the grid, whose shape is {shape}")
        mend = "; cells_at finds those of map coordinates" if array.dtype.kind == "f" else ""
        raise TypeError(f"positions are {_axes(shape)} in whole numbers, not {array.dtype}{mend}")
    return array


def position_array(value: Positions, shape: Shape) -> Cells:
    """One row for each position, from one position, many, or a mask of the grid's shape."""
    array = _whole_numbers(value, shape)
    from_where = isinstance(value, tuple) and all(isinstance(axis, np.ndarray) for axis in value)
    if from_where and array.ndim == 2 and len(array) == len(shape) and array.dtype.kind != "b":
        raise ValueError(
            "a tuple of arrays may hold positions or, as np.where gives it, their axes; "
            "pass a list of positions, np.argwhere(mask) or the mask itself"
        )
    if array.dtype.kind == "b":
        if array.shape != shape:
            raise ValueError(f"a mask must have the grid's shape {shape}, not {array.shape}")
        array = aside(array.size, functools.partial(np.argwhere, array))
    elif array.shape != (0,) and (array.ndim not in (1, 2) or array.shape[-1] != len(shape)):
        raise ValueError(
            f"expected a position {_axes(shape)}, a list of them or a boolean mask, "
            f"but got an array of shape {array.shape}"
        )
    return _packed(array, np.int64).reshape(-1, len(shape))


def positions(value: Positions, shape: Shape) -> Cell | Cells:
    """Like `position_array`, but a plain tuple goes through as it is, which is far quicker."""
    if type(value) is tuple and value and type(value[0]) is int:
        return value
    return position_array(value, shape)


def position(value: Position, shape: Shape) -> Cell:
    """Exactly one position, which may be the only row of an array such as `Grid.starts`."""
    if type(value) is tuple and value and type(value[0]) is int:
        return value
    array = _whole_numbers(value, shape)
    if array.ndim == 2 and len(array) == 1:
        array = array[0]
    if array.ndim != 1 or array.dtype.kind == "b":
        raise ValueError(f"expected one position {_axes(shape)}, but got {value!r}")
    return tuple(array.tolist())


def pair_array(value: Pairs, shape: Shape) -> Cells:
    """One ``(start, goal)`` for each row."""
    array = _whole_numbers(value, shape)
    if array.shape != (0,) and (array.shape[1:] != (2, len(shape)) or array.dtype.kind == "b"):
        raise ValueError(
            f"expected (start, goal) pairs of {_axes(shape)}, of shape (n, 2, {len(shape)}), "
            f"but got shape {array.shape}; np.stack([starts, goals], axis=1) pairs two arrays"
        )
    return _packed(array, np.int64).reshape(-1, 2, len(shape))


def penalties(value: Penalty, shape: Shape) -> tuple[Cells, Costs]:
    """The cells that have a penalty and their penalties, from a dict or an array of all."""
    if isinstance(value, Mapping):
        cells = position_array(listed(value), shape)
        if len(cells) != len(value):
            raise TypeError(f"each key of penalty must be a position {_axes(shape)}")
        return cells, floats(listed(value.values()), (len(cells),), "penalties")
    forms = f"penalty must be a dict such as {{(3, 4): 5}}, or an array of the grid's shape {shape}"
    try:
        array = real_array(value, "penalties")
    except ValueError as error:
        raise ValueError(f"{error}; {forms}") from None
    if array.shape != shape:
        raise ValueError(f"{forms}, not of shape {array.shape}")
    cells, costs = aside(array.size, lambda: (np.argwhere(array), array[array != 0]))
    return _packed(cells, np.int64), _packed(costs, np.float64)


def selection(key: Any, shape: Shape) -> tuple[NDArray[np.int64], Shape]:
    """The cells that NumPy's indexing picks, by their place among all, and their shape."""
    key = _with_mask(key) if hasattr(key, "__array__") else key
    if isinstance(key, np.ma.MaskedArray):
        key = aside(key.size, functools.partial(key.filled, False))
    if isinstance(key, list):
        key = _as_array(key, "the rows of a mask")
    if isinstance(key, np.ndarray) and key.dtype.kind != "b":
        raise TypeError(
            "that index would pick whole rows; for one position use grid[tuple(position)], "
            "and for many, grid[tuple(np.transpose(positions))]"
        )
    if isinstance(key, tuple):
        key = tuple(as_array(item) if isinstance(item, list) and item else item for item in key)
    sizes = [item.size for item in np.index_exp[key] if isinstance(item, np.ndarray)]
    # Slices alone give views, at no cost. Beside an array, each of its picks takes a whole line.
    lines = max(shape) if sizes and len(sizes) < len(shape) else 1

    def pick() -> list[Any]:
        return [np.broadcast_to(axis, shape)[key] for axis in np.indices(shape, sparse=True)]

    axes = aside(sum(shape) + math.prod(sizes) * lines, pick)
    places = aside(axes[0].size, lambda: np.ravel_multi_index(axes, shape))
    return _packed(np.reshape(places, -1), np.int64), axes[0].shape


def legend(cells: Legend | None) -> list[tuple[str, str]]:
    """Keys and meanings as they are written on the command line."""
    if cells is None:
        return []
    if not isinstance(cells, Mapping):
        raise TypeError(f'cells must be a dict such as {{0: "wall"}}, not {cells!r}')
    return [
        (legend_word(key), "wall" if meaning == np.inf else legend_word(meaning))
        for key, meaning in cells.items()
    ]


def legend_word(value: object) -> str:
    """A key or a meaning as text."""
    if isinstance(value, str):
        return value
    if isinstance(value, numbers.Integral | np.bool_):
        if abs(int(value)) > sys.float_info.max:
            raise ValueError('that number is too large for a float; a wall is "wall" or infinity')
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    raise TypeError(f'cells holds numbers and words, as in {{"2..9": "wall"}}, not {value!r}')


def kind_of(key: str, is_number: bool) -> float | str:
    """A kind, from its key in the legend."""
    if not is_number:
        return key
    return int(key) if key.lstrip("-").isdigit() else float(key)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """`array`, locked so that a change to it cannot be mistaken for an edit."""
    array.setflags(write=False)
    return array
