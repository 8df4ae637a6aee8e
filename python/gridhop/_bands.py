"""What a `DataArray` says of its band: nodata, unit and position. xarray is never imported."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ._types import Place, Transform
from ._warnings import warn

if TYPE_CHECKING:
    from xarray import DataArray

_X_NAMES = {"x", "lon", "long", "longitude", "easting"}
_Y_NAMES = {"y", "lat", "latitude", "northing"}

# The shares of a cell by which rounding may move a coordinate, and by which a stored transform
# may differ from the coordinates that were computed from it.
_SLACK = 0.01
_SAME = 1e-6


@dataclass(frozen=True)
class Band:
    """A `DataArray` of rows and columns."""

    array: DataArray
    nodata: float | None
    place: Place | None
    is_uneven: bool

    def check_measurable(self) -> None:
        """Refuse to take lengths from coordinates that give none."""
        if self.is_uneven:
            raise ValueError(
                f"the coordinates {self.array.dims} are not evenly spaced, so the cells have no "
                "size: resample the array, as by interp, or give cell_size=(height, width)"
            )

    def warn_if_packed(self) -> None:
        """Warn of stored numbers that stand for others."""
        if _is_packed(self.array):
            warn(
                "the array has a scale_factor or an add_offset, which is not applied; "
                "open it with mask_and_scale=True"
            )


def is_data_array(value: object) -> bool:
    """Whether it is an `xarray.DataArray`."""
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(value, xarray.DataArray)


def band_of(array: Any, what: str) -> Band:
    """The one band of a `DataArray`."""
    if not is_data_array(array):
        names = list(getattr(array, "data_vars", []))
        mend = f"choose a variable, as by [{names[0]!r}]" if names else "Grid takes other arrays"
        raise TypeError(f"{what} must be an xarray.DataArray, not {type(array).__name__}: {mend}")
    roles = [_role(array, dim) for dim in array.dims]
    is_named = roles.count("x") == roles.count("y") == 1
    kept = [d for d, role in zip(array.dims, roles, strict=True) if role] if is_named else []
    kept = kept or list(array.dims[-2:])
    for dim in array.dims:
        if dim not in kept and array.sizes[dim] != 1:
            raise ValueError(
                f"{what} has {array.sizes[dim]} bands along {dim!r}; "
                f"choose one, as by .isel({dim}=0)"
            )
    if len(kept) < 2:
        raise ValueError(f"{what} needs rows and columns, but has the dimensions {array.dims}")
    if _role(array, kept[0]) == "x" and _role(array, kept[1]) == "y":
        raise ValueError(
            f"{what} has {kept[0]!r} as its rows; use .transpose(..., {kept[1]!r}, {kept[0]!r})"
        )
    band = array.squeeze([dim for dim in array.dims if dim not in kept])
    transform, is_uneven = _transform(band)
    place = None if transform is None else (transform, _system(band))
    return Band(band, nodata_of(band), place, is_uneven)


def lie_apart(coordinates: Any, others: Any) -> bool:
    """Whether two equally long lines of coordinates differ by more than rounding."""
    line, other = np.asarray(coordinates), np.asarray(others)
    if line.size < 2 or line.shape != other.shape or {line.dtype.kind, other.dtype.kind} - {*"iuf"}:
        return False
    digits = max(np.spacing(np.abs(it).max()) for it in (line, other))
    line = line.astype(np.float64)
    return bool(np.abs(line - other).max() > _SLACK * np.abs(np.diff(line)).min() + 2 * digits)


def nodata_of(array: DataArray) -> float | None:
    """The number that stands for no data. A masked array has NaN there instead."""
    for key in ("_FillValue", "missing_value", "nodata", "nodatavals"):
        values = np.ravel(array.attrs.get(key, []))
        if values.size and values.dtype.kind in "iuf":
            return float(values[0])
    return None


def vertical_of(array: DataArray) -> tuple[str, str, str]:
    """What it declares of its heights: their unit, which way is positive, and their system."""
    # GDAL's names have no case. Of several, the one that is in lower case counts.
    declared = {str(name).lower(): value for name, value in array.attrs.items()} | array.attrs
    # The unit is that of the numbers once they are unpacked.
    units = "" if _is_packed(array) else declared.get("units", "")
    if isinstance(units, tuple | list):
        # rioxarray lists those of all the file's bands, even after one was chosen.
        number = array.coords["band"].values.flat[0] if "band" in array.coords else None
        only = units[0] if len(set(units)) == 1 else ""
        units = dict(enumerate(units, 1)).get(number, only)  # type: ignore[arg-type]
    return str(units), str(declared.get("positive", "")), _named_system(array) or ""


def _is_packed(array: DataArray) -> bool:
    return bool(array.attrs.get("scale_factor", 1) != 1 or array.attrs.get("add_offset", 0) != 0)


def grid_mapping(array: DataArray) -> str | None:
    """The name of the coordinate that holds the coordinate system."""
    named = array.encoding.get("grid_mapping"), array.attrs.get("grid_mapping")
    return next((it for it in (*named, "spatial_ref", "crs") if it and it in array.coords), None)


def _mapping_attrs(array: DataArray) -> dict[Any, Any]:
    name = grid_mapping(array)
    return {} if name is None else array.coords[name].attrs


def _role(array: DataArray, dim: Any) -> str | None:
    axis = array.coords[dim].attrs.get("axis") if dim in array.coords else None
    name = str(axis or dim).lower()
    return "x" if name in _X_NAMES else "y" if name in _Y_NAMES else None


def _named_system(array: DataArray) -> str | None:
    attrs = _mapping_attrs(array)
    given = attrs.get("crs_wkt") or attrs.get("spatial_ref") or array.attrs.get("crs")
    if given is None:
        return None
    return str(given.to_wkt() if hasattr(given, "to_wkt") else given).removeprefix("+init=")


def _system(band: DataArray) -> str | None:
    if (named := _named_system(band)) is not None:
        return named or None
    rows = band[band.dims[0]]
    is_latitude = str(rows.name).lower() in ("lat", "latitude")
    return "EPSG:4326" if is_latitude or rows.attrs.get("units") == "degrees_north" else None


def _transform(band: DataArray) -> tuple[Transform | None, bool]:
    """The transform if there is one, and whether that is not so for uneven coordinates."""
    words = str(_mapping_attrs(band).get("GeoTransform", "")).split()
    stored = [float(word) for word in words] if len(words) == 6 else None
    rows, cols = band.dims
    if stored and (stored[2] or stored[4]):
        if "xc" not in band.coords or "yc" not in band.coords:
            return tuple(stored), False
        # The coordinates of a rotated raster follow its slices, and the transform does not.
        x, y = band.coords["xc"], band.coords["yc"]
        lines = [x[0, :], x[:, 0], y[0, :], y[:, 0]]
        steps = [stored[1], stored[2], stored[4], stored[5]]
    elif all(dim in band.coords and band[dim].dtype.kind in "iuf" for dim in band.dims):
        lines = [band[cols], band[cols][:1], band[rows][:1], band[rows]]
        steps = [stored[1], 0, 0, stored[5]] if stored else [np.nan, 0, 0, np.nan]
    else:
        return (tuple(stored) if stored else None), False
    centres = [np.asarray(line, np.float64) for line in lines]
    if band.size == 0:
        return None, False
    for index, line in enumerate(centres):
        if line.size > 1:
            step = (line[-1] - line[0]) / (line.size - 1)
            drift = np.abs(line - line[0] - step * np.arange(line.size)).max()
            digits = np.spacing(np.abs(lines[index].values).max())
            if not drift <= _SLACK * abs(step) + 2 * digits:
                return None, True
            if not abs(step - steps[index]) * line.size <= _SAME * abs(step):
                steps[index] = float(step)
    xx, xy, yx, yy = steps
    if not abs(xx * yy - xy * yx) > 0:
        return None, False
    left, top = centres[0][0] - (xx + xy) / 2, centres[2][0] - (yx + yy) / 2
    if stored and np.hypot(left - stored[0], top - stored[3]) <= _SAME * np.hypot(xx, yx):
        left, top = stored[0], stored[3]
    return (float(left), xx, xy, float(top), yx, yy), False
