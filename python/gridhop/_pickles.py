"""The parts of the pickle format that grids and paths share.

A state is a dict of plain values and little-endian bytes. It holds no NumPy object, so it opens
under any version of NumPy. Its keys may only grow, and a change of meaning needs a new version.
"""

from typing import Any

import numpy as np

from ._types import Cells, Costs, Legend, Shape

VERSION = 1

_WALL_BYTE = 255


def check_version(state: dict[str, Any]) -> None:
    """Refuse what a later gridhop wrote."""
    if (version := state.get("version")) != VERSION:
        raise ValueError(
            f"this pickle has format version {version}, and this gridhop reads version {VERSION}; "
            "upgrade gridhop"
        )


def pack_cells(cells: Cells) -> bytes:
    """Four bytes for each coordinate."""
    return cells.astype("<u4").tobytes()


def unpack_cells(packed: bytes, ndim: int) -> Cells:
    """The reverse of `pack_cells`."""
    return np.frombuffer(packed, "<u4").astype(np.int64).reshape(-1, ndim)


def pack_costs(costs: Costs) -> tuple[str, bytes]:
    """A dtype and its bytes: one byte for each cell if all costs are small and whole."""
    codes = np.minimum(costs, _WALL_BYTE).astype(np.uint8)
    if np.array_equal(np.where(codes == _WALL_BYTE, np.inf, codes), costs):
        return "u1", codes.tobytes()
    return "<f8", costs.astype("<f8", copy=False).tobytes()


def unpack_costs(stored: tuple[str, bytes], shape: Shape) -> tuple[Any, Legend]:
    """The array that `pack_costs` stored, and the legend under which it means the same."""
    dtype, packed = stored
    legend: Legend = {0: 0, _WALL_BYTE: "wall"} if dtype == "u1" else {0: 0}
    return np.frombuffer(packed, dtype).reshape(shape), legend
