"""Pickles open, now and for ever."""

import pathlib
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gridhop import WALL, Grid

# Written once from `version_1_contents`. It must never be written again.
VERSION_1 = pathlib.Path(__file__).with_name("version-1.pickle")


def version_1_contents():
    costs = np.arange(48).reshape(2, 4, 6) / 4
    costs[0, 1, 1] = WALL
    rules = {"moves": 8, "diagonal": 1.5, "step": "mean", "corners": "one", "wrap": "x"}
    grid = Grid(costs, cells={0: 0}, **rules)
    grid.set_closed((0, 0, 1), "east")
    grid.set_thin_wall((1, 2, 2), "south")
    grid.add_group([(0, 0, 3), (0, 3, 3), (1, 0, 0)], cost=2, name="blå")
    grid.add_link((0, 2, 0), (1, 1, 4), cost=30)
    grid.add_link((0, 3, 5), (1, 3, 5), cost=0.5, two_way=True, name="stairs")
    grid.add_link((1, 1, 1), (0, 2, 2), forced=True)
    grid.starts, grid.goals = [(0, 0, 0)], [(1, 3, 0), (1, 3, 1)]
    grid.title = "an attribute of the user's"
    path = grid.path(grid.starts, grid.goals)
    grid.build_index()
    return grid, Grid([[1, WALL], [254, 3]], moves="hex-odd-q"), path


def assert_same(grid, expected):
    assert repr(grid) == repr(expected)
    assert list(map(repr, grid.portals)) == list(map(repr, expected.portals))
    for name in ("costs", "closed_masks", "starts", "goals"):
        assert_array_equal(getattr(grid, name), getattr(expected, name))
    everywhere = np.ones(grid.shape, bool)
    assert_array_equal(grid.matrix(everywhere), expected.matrix(everywhere))


@pytest.mark.parametrize("age", ["new", "version 1"])
def test_everything_survives(age):
    expected = version_1_contents()
    grid, small, path = pickle.loads(
        pickle.dumps(expected) if age == "new" else VERSION_1.read_bytes()
    )
    assert_same(grid, expected[0])
    assert_same(small, expected[1])
    assert grid.title == expected[0].title
    assert (path.cost, path[0], path[-1]) == (expected[2].cost, (0, 0, 0), (1, 3, 0))
    assert [jump.name for jump in path.jumps] == ["stairs"]


def test_a_pickle_names_nothing_private():
    assert b"gridhop._" not in pickle.dumps(version_1_contents())


def test_small_whole_costs_take_a_byte_each():
    assert len(pickle.dumps(Grid(np.ones((100, 100))))) < 11_000
    assert pickle.loads(pickle.dumps(Grid([[255, 256, WALL]]))).costs.tolist() == [[255, 256, WALL]]


def test_a_later_version_is_refused():
    state = {**Grid([[1]]).__getstate__(), "version": 2}
    with pytest.raises(ValueError, match="upgrade gridhop"):
        Grid.__new__(Grid).__setstate__(state)
