"""Costs equal those of other packages under matching rules, as docs/migrating.md gives them."""

import dijkstra3d
import numpy as np
import pyastar2d
import pytest
import tcod.path
from numpy.testing import assert_allclose, assert_array_equal
from skimage import graph

from gridhop import Grid

SHAPE = (61, 83)
START, GOAL = (3, 70), (55, 4)


@pytest.fixture(params=["whole", "fractional"])
def costs(request, rng):
    whole = request.param == "whole"
    return rng.integers(1, 10, SHAPE).astype(float) if whole else rng.random(SHAPE) + 0.01


def with_walls(costs, rng, wall):
    walls = rng.random(SHAPE) < 0.2
    walls[:5] = walls[-7:] = False
    return np.where(walls, wall, costs)


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("wall", [-1, np.inf])
def test_scikit_image_geometric(costs, rng, moves, wall):
    costs = with_walls(costs, rng, wall)
    costs[4, 4] = 0
    grid = Grid(costs, moves=moves, step="mean", corners="always", cells={0: 0, "..0": "wall"})
    theirs, _ = graph.MCP_Geometric(costs, fully_connected=moves == 8).find_costs([START, GOAL])
    assert_allclose(grid.field_from([START, GOAL]).costs, theirs, rtol=1e-9)
    _, cost = graph.route_through_array(costs, START, GOAL, fully_connected=moves == 8)
    assert grid.path(START, GOAL).cost == pytest.approx(cost, rel=1e-9)


def test_scikit_image_plain_also_pays_for_the_start(costs):
    grid = Grid(costs, moves=8, diagonal=1, corners="always")
    theirs, _ = graph.MCP(costs).find_costs([START])
    assert_allclose(grid.field_from(START, starting_costs=costs[START]).costs, theirs, rtol=1e-9)


@pytest.mark.parametrize("moves", [4, 8])
def test_dijkstra3d(costs, rng, moves):
    costs = with_walls(costs, rng, np.inf)
    grid = Grid(costs, moves=moves, diagonal=1, corners="always")
    theirs = dijkstra3d.distance_field(costs, START, connectivity=moves)
    assert theirs.dtype == np.float32
    assert_allclose(grid.field_from(START).costs, theirs, rtol=1e-5)
    route = dijkstra3d.dijkstra(costs, START, GOAL, connectivity=moves)
    assert grid.path_cost(START, GOAL) == pytest.approx(costs[tuple(route[1:].T)].sum(), rel=1e-5)


def test_tcod(rng):
    costs = with_walls(rng.integers(1, 10, SHAPE), rng, 0).astype(np.int32)
    grid = Grid(costs, moves=8, diagonal=3 / 2, corners="always", cells={"..0": "wall"})
    theirs = tcod.path.maxarray(SHAPE, np.int32)
    theirs[START] = 0
    tcod.path.dijkstra2d(theirs, costs, 2, 3, out=theirs)
    unreached = theirs == np.iinfo(np.int32).max
    assert_array_equal(grid.field_from(START).costs * 2, np.where(unreached, np.inf, theirs))

    finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=costs, cardinal=2, diagonal=3))
    finder.add_root(START)
    assert finder.path_to(GOAL)[[0, -1]].tolist() == [list(START), list(GOAL)]
    assert finder.distance[GOAL] == grid.path_cost(START, GOAL) * 2


@pytest.mark.parametrize("moves", [4, 8])
def test_pyastar2d(rng, moves):
    costs = with_walls(rng.integers(1, 10, SHAPE), rng, np.inf).astype(np.float32)
    grid = Grid(costs, moves=moves, diagonal=1, corners="always")
    route = pyastar2d.astar_path(costs, START, GOAL, allow_diagonal=moves == 8)
    assert grid.path_cost(START, GOAL) == costs[tuple(route[1:].T)].sum()
