"""The coordinates that make an array of answers a `DataArray`."""

from __future__ import annotations

import os
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ._bands import grid_mapping, is_data_array, lie_apart
from ._types import FileName, Place, Shape
from ._warnings import warn

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from xarray import DataArray

# A dimension's name, and the dtype and bytes of its coordinates if those are numbers.
PackedAxis = tuple[str, tuple[str, bytes] | None]


@dataclass(frozen=True)
class Frame:
    """All of a `DataArray` but its values, and what describes those."""

    dims: tuple[Hashable, ...]
    coords: Any
    attrs: dict[str, Any]
    mapping: str | None

    @classmethod
    def of(cls, array: DataArray) -> Frame:
        """That of an array."""
        attrs = {"crs": array.attrs["crs"]} if "crs" in array.attrs else {}
        return cls(array.dims, array.coords.to_dataset().copy().coords, attrs, grid_mapping(array))

    @classmethod
    def at(cls, place: Place | None, shape: Shape) -> Frame:
        """The one that rioxarray gives a raster."""
        dims = ("floor", "y", "x")[-len(shape) :]
        if place is None:
            return cls(dims, {}, {}, None)
        transform, system = place
        left, xx, xy, top, yx, yy = transform
        attrs = {"GeoTransform": " ".join(map(repr, transform))}
        if system is not None:
            attrs["crs_wkt" if "[" in system else "spatial_ref"] = system
        coords: dict[str, Any] = {"spatial_ref": ((), 0, attrs)}
        if xy == yx == 0:
            coords["y"] = top + (np.arange(shape[-2]) + 0.5) * yy
            coords["x"] = left + (np.arange(shape[-1]) + 0.5) * xx
        return cls(dims, coords, {}, "spatial_ref")

    def packed_axes(self) -> list[PackedAxis]:
        """Its dimensions, for a pickle. xarray aligns by coordinates, so each digit counts."""
        coords = dict(self.coords)
        lines = [np.asarray(coords.get(dim)) for dim in self.dims]
        return [
            (str(dim), (line.dtype.str, line.tobytes()) if line.dtype.kind in "iuf" else None)
            for dim, line in zip(self.dims, lines, strict=True)
        ]

    def with_axes(self, axes: list[PackedAxis]) -> Frame:
        """One from `at`, with these `packed_axes` in place of its own."""
        coords = {name: value for name, value in self.coords.items() if name not in self.dims}
        coords |= {dim: np.frombuffer(line[1], line[0]) for dim, line in axes if line}
        return replace(self, dims=tuple(dim for dim, _ in axes), coords=coords)

    def fitted(self, value: Any) -> Any:
        """A mask or the like, less a band of its own. Warns if its cells lie elsewhere."""
        if not is_data_array(value) or not set(self.dims) <= set(value.dims):
            return value
        bands = [dim for dim, size in value.sizes.items() if size == 1 and dim not in self.dims]
        value, fault = value.squeeze(bands), None
        for dim in self.dims:
            if (
                dim in value.coords
                and dim in self.coords
                and lie_apart(self.coords[dim], value[dim])
            ):
                fault = f"other coordinates along {dim!r}", 'reindex_like(raster, "nearest")'
        if value.dims != self.dims and value.ndim == len(self.dims):
            fault = "its dimensions in another order", f"transpose{self.dims}"
        if fault:
            warn(
                f"an array has {fault[0]} than the raster, but is read cell by cell; "
                f"align it, as by .{fault[1]}"
            )
        return value

    def warn_of_cells(self, file: FileName) -> None:
        """Warn of a file that is read for a grid with these coordinates but no georeference."""
        # In CSV, x and y are cells on any grid, and lon and lat are refused here.
        is_table = os.fspath(file).lower().endswith(".csv")
        if not is_table and any(dim in self.coords for dim in self.dims):
            warn(
                f"{os.fspath(file)} is read by columns and rows, not by the array's coordinates; "
                "to go by those, give gridhop.from_xarray an array in which they are evenly spaced"
            )

    def part(self, places: NDArray[np.int64], shape: Shape) -> Frame:
        """That of a block of its cells, given by their places among all."""
        coords = {}
        for axis, dim in enumerate(self.dims):
            if dim in self.coords:
                line = np.moveaxis(places, axis, -1)[(0,) * (places.ndim - 1)]
                coords[dim] = np.asarray(self.coords[dim])[np.unravel_index(line, shape)[axis]]
        return replace(self, coords=coords)

    def around(self, values: Any, name: str) -> DataArray:
        """These values, at its coordinates."""
        try:
            import xarray
        except ImportError:
            raise ImportError("this needs xarray: pip install xarray") from None
        array = xarray.DataArray(values, self.coords, self.dims, name, dict(self.attrs))
        if self.mapping is not None:
            array.encoding["grid_mapping"] = self.mapping
        return array


def fitted(frame: Frame | None, value: Any) -> Any:
    """`Frame.fitted`, if there is a frame."""
    return value if frame is None else frame.fitted(value)
