"""Every way to hand over costs means the same."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridhop
from gridhop import WALL, Grid

COSTS = np.array([[1, 9, 1, 1], [1, 9, 1, 9], [1, 1, 1, 1]])
DTYPES = [*np.typecodes["AllInteger"], *np.typecodes["Float"], ">i2", ">i8", ">f4", ">f8", object]


def unaligned(array):
    memory = np.zeros(array.nbytes + 1, np.uint8)
    view = memory[1:].view(array.dtype).reshape(array.shape)
    view[...] = array
    return view


LAYOUTS = {
    "C": np.ascontiguousarray,
    "Fortran": np.asfortranarray,
    "strided": lambda a: a.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "reversed": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": lambda a: a if a.dtype == object else unaligned(a),
    "lists": lambda a: a.tolist(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_dtype_in_any_layout(layout):
    for dtype in DTYPES:
        grid = Grid(LAYOUTS[layout](COSTS.astype(dtype)))
        assert_array_equal(grid.costs, COSTS, err_msg=str(dtype))
        assert grid.path((0, 0), (0, 3)).cost == 7


def test_floors_come_first(rng):
    costs = rng.integers(1, 9, (2, 3, 4))
    grid = Grid(np.asfortranarray(costs))
    assert grid.shape == (2, 3, 4)
    assert grid[1, 2, 3] == costs[1, 2, 3]
    assert_array_equal(grid.costs, costs)
    assert list(Grid(np.ones((1, 1, 2))).path((0, 0, 0), (0, 0, 1))) == [(0, 0, 0), (0, 0, 1)]


def test_the_array_is_copied():
    costs = np.ones((2, 2), np.uint8)
    grid = Grid(costs)
    costs[:] = 9
    assert grid[0, 0] == 1


@pytest.mark.parametrize("dtype", ["u1", "i8", "f4", "f8", bool])
def test_masked_is_wall_whatever_lies_under_the_mask(dtype):
    costs = np.ma.masked_array(np.array([[1, 0, 1]], dtype), [[False, True, False]])
    assert Grid(costs).costs.tolist() == [[1, WALL, 1]]
    assert Grid(costs, cells={"0..": 2}).costs.tolist() == [[2, WALL, 2]]


def test_nan_and_infinity_are_walls():
    assert Grid([[1.5, np.nan, np.inf]]).costs.tolist() == [[1.5, WALL, WALL]]
    assert Grid([[Fraction(1, 2), 10**15]]).costs.tolist() == [[0.5, 1e15]]


def test_255_is_a_cost_like_any_other():
    for dtype in ("u1", "i8", "f4"):
        assert_array_equal(Grid(np.arange(1, 256, dtype=dtype)[None]).costs[0], range(1, 256))


def test_booleans_need_a_legend():
    mask = np.array([[True, False]])
    assert Grid(mask, cells={False: "wall"}).costs.tolist() == [[1, WALL]]
    assert Grid(mask, cells={True: WALL, False: 1}).costs.tolist() == [[WALL, 1]]


def test_the_legend_makes_ends_and_portals():
    legend = {7: "start", 8: "goal", "2..3": "portal", "..0": "wall"}
    grid = Grid([[7, 2, -5, 2, 8]], cells=legend, jump_cost=0.5)
    assert (grid.starts.tolist(), grid.goals.tolist()) == ([[0, 0]], [[0, 4]])
    assert grid.path(grid.starts, grid.goals).cost == 2.5
    assert [portal.name for portal in grid.portals] == ["2"]


@pytest.mark.parametrize(
    "legend",
    [
        None,
        {0: "wall"},
        {"..-1": 2.5, 0: "start"},
        {"-1..": 3},
        {"..0": 0, "200..": "wall"},
        {np.nan: 3, np.inf: 4, 255: 0.5},
    ],
)
def test_an_array_means_what_its_npy_file_means(rng, tmp_path, legend):
    def costs_or_refusal(read, source):
        try:
            return read(source, cells=legend).costs.tolist()
        except ValueError:
            return "refused"

    values = [0, -0.0, 1, 2, 254, 255, 256, -1, 0.5, 254.5, 1e15, 2e15, np.nan, np.inf, -np.inf]
    for _ in range(100):
        array = rng.choice(rng.choice(values, 2), (3, 4))
        with np.errstate(invalid="ignore"):
            array = array.astype(rng.choice(["u1", "i4", "i8", "f4", "f8"]))
        np.save(tmp_path / "a.npy", array)
        assert costs_or_refusal(Grid, array) == costs_or_refusal(gridhop.load, tmp_path / "a.npy")


def test_positions_come_in_any_container():
    grid = Grid(np.ones((4, 5)))
    mask = np.zeros((4, 5), bool)
    mask[3, 1] = True
    one = [(3, 1), [3, 1], np.array([3, 1], "u1"), (np.int16(3), np.int64(1)), (3, np.int8(1))]
    many = [[(3, 1)], ((3, 1),), {(3, 1)}, {(3, 1): "orc"}, iter([(3, 1)]), np.argwhere(mask), mask]
    for goal in one + many:
        assert grid.path((0, 0), goal)[-1] == (3, 1)
    assert grid.field_to((0, 0)).cost(np.argwhere(mask)) == 4
    assert grid.path((0, 0), []) is None
    assert grid.matrix([]).shape == (0, 0)
    assert grid.batch([]) == []


def test_masks_inside_lists_are_walls():
    floor = np.ma.masked_equal([[1, 7], [2, 3]], 7)
    assert gridhop.Grid([floor, floor.data]).costs[:, 0, 1].tolist() == [gridhop.WALL, 7]
    assert gridhop.Grid([[floor[0], [4, 5]]]).costs.tolist() == [[[1, gridhop.WALL], [4, 5]]]


def test_the_result_of_where_is_not_misread():
    mask = np.array([[0, 1, 0], [0, 0, 0], [0, 0, 1]], bool)
    with pytest.raises(ValueError, match="argwhere"):
        gridhop.Grid(np.ones((3, 3))).field_from(np.where(mask))
