"""Names for the types in signatures."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Cell: TypeAlias = tuple[int, ...]
Shape: TypeAlias = tuple[int, ...]
Cells: TypeAlias = NDArray[np.int64]
Costs: TypeAlias = NDArray[np.float64]

Position: TypeAlias = Sequence[SupportsIndex] | NDArray[np.integer[Any]]
Positions: TypeAlias = Position | Iterable[Position] | NDArray[np.bool_]
Pairs: TypeAlias = Iterable[Sequence[Position]] | NDArray[np.integer[Any]]

Moves: TypeAlias = Literal[
    4, 8, 16, "4", "8", "16", "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"
]
Step: TypeAlias = Literal["enter", "mean"]
Corners: TypeAlias = Literal["never", "one", "always"]
Wrap: TypeAlias = Literal["none", "x", "y", "both"]
Side: TypeAlias = Literal["north", "east", "south", "west"]
IndexState: TypeAlias = Literal["absent", "stale", "fresh"]
Status: TypeAlias = Literal["found", "closest", "partial"]
IndexUse: TypeAlias = Literal["auto", "always", "never"]

Names: TypeAlias = str | Iterable[str]
Legend: TypeAlias = Mapping[Any, float | str]
Penalty: TypeAlias = Mapping[Any, float] | ArrayLike
Progress: TypeAlias = bool | Callable[[int, int], object]
FileName: TypeAlias = str | os.PathLike[str]
Ends: TypeAlias = Positions | FileName

CellSize: TypeAlias = float | Sequence[float]
Lengths: TypeAlias = Literal["metres", "meters", "cells"]
Slope: TypeAlias = str | Sequence[Sequence[float]] | Mapping[float, float] | NDArray[Any]
Elevation: TypeAlias = ArrayLike | FileName
# Six numbers in GDAL's order, and with them the coordinate system as GDAL takes it.
Transform: TypeAlias = Sequence[float]
Place: TypeAlias = tuple[Transform, str | None]
