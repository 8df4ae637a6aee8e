"""The keywords for lengths, slopes and heights, as the extension takes them."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _arrays, _core
from ._bands import Band, band_of, is_data_array, vertical_of
from ._bulk import aside
from ._types import Costs, Place, Shape

_KEYWORDS = ("cell_size", "lengths", "slope", "elevation")


def packed(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are not None, with these four converted.

    A `vertical` among them is that of the map's own array, which counts only without an elevation.
    """
    keywords = {key: value for key, value in options.items() if value is not None}
    if "cell_size" in keywords:
        keywords["cell_size"] = _cell_size(keywords["cell_size"])
    if "slope" in keywords:
        keywords["slope"] = _slope(keywords["slope"])
    if (elevation := keywords.get("elevation")) is not None:
        keywords.pop("vertical", None)
        if is_data_array(elevation):
            keywords["vertical"] = vertical_of(elevation)
        if not isinstance(elevation, str | os.PathLike):
            keywords["heights"] = _heights(keywords.pop("elevation"))
    return keywords


def are_given(options: Mapping[str, Any]) -> bool:
    """Whether any of them is."""
    return any(options.get(keyword) is not None for keyword in _KEYWORDS)


def need_place(options: Mapping[str, Any]) -> bool:
    """Whether they take lengths from the coordinates of a raster that has some."""
    if (lengths := options.get("lengths")) is not None:
        return str(lengths) != "cells"
    return options.get("slope") is not None and options.get("cell_size") is None


def raster(band: Band, options: Mapping[str, Any]) -> tuple[Shape, Place | None, float | None]:
    """The keyword that has the extension read an array as this band of a raster."""
    if need_place(options):
        band.check_measurable()
    return band.array.shape, band.place, band.nodata


def heights_of(values: Any, nodata: float | None) -> Costs:
    """An array of heights, with NaN wherever it is masked, infinite or `nodata`."""
    array, float_bytes = _arrays.cost_array(values, "elevation")

    def convert() -> Costs:
        heights = array.astype(np.float64)
        missing = heights == np.inf
        if nodata is not None:
            least, most = _core.like_nodata(nodata, float_bytes)
            missing |= (least <= heights) & (heights <= most)
        heights[missing] = np.nan
        return heights

    return aside(array.size, convert)


def _heights(elevation: Any) -> tuple[Shape, Place | None, Costs]:
    place = nodata = None
    if is_data_array(elevation) and "floor" not in elevation.dims:
        band = band_of(elevation, "elevation")
        band.warn_if_packed()
        elevation, place, nodata = band.array.data, band.place, band.nodata
    heights = heights_of(elevation, nodata)
    if heights.ndim not in (2, 3) or heights.size == 0:
        raise ValueError(
            f"elevation must be a file's name or an array of the grid's shape, "
            f"not of shape {heights.shape}"
        )
    return heights.shape, place, heights.reshape(-1)


def _cell_size(size: Any) -> tuple[float, float]:
    sides = _numbers(size)
    if sides is None or sides.shape not in ((), (2,)):
        raise ValueError(f"cell_size must be (height, width), or one number for both, not {size!r}")
    height, width = np.broadcast_to(sides, 2).tolist()
    return height, width


def _slope(rule: Any) -> str:
    if isinstance(rule, str):
        return rule
    pairs = _numbers(list(rule.items()) if isinstance(rule, Mapping) else rule)
    if pairs is None or pairs.ndim != 2 or pairs.shape[1] != 2:
        raise ValueError(
            'slope must be "tobler", "naismith", or pairs of a slope and its factor, '
            f"such as [(-0.5, 3), (0, 1), (0.5, 5)], not {rule!r}"
        )
    return ",".join(f"{slope!r}:{factor!r}" for slope, factor in pairs.tolist())


def _numbers(value: Any) -> Costs | None:
    try:
        return _arrays.real_array(value, "numbers").astype(np.float64)
    except (TypeError, ValueError):
        return None
