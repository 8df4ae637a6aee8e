"""Each question, rule, option and edit reaches the library the right way round."""

import copy

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridhop
from gridhop import WALL, Grid


def test_all_questions_agree(rough, rng):
    points = rng.integers(0, rough.shape, (9, 2))
    matrix = rough.matrix(points)
    assert np.isfinite(matrix).sum() > 40
    assert_array_equal(rough.matrix(points[:2], points[3:], threads=1), matrix[:2, 3:])
    for i, point in enumerate(points):
        assert_array_equal(rough.field_from(point).costs[tuple(points.T)], matrix[i])
        assert_array_equal(rough.field_to(point).costs[tuple(points.T)], matrix[:, i])
    pairs = [(start, goal) for start in points for goal in points]
    assert_array_equal(rough.batch_costs(pairs), matrix.ravel())
    for (start, goal), path, cost in zip(pairs, rough.batch(pairs), matrix.ravel(), strict=True):
        assert (path.cost if path else WALL) == cost
        assert rough.path_cost(start, goal) == (cost if path else None)
        if path:
            assert_array_equal(path.cells[[0, -1]], [start, goal])


@pytest.mark.parametrize(
    ("rules", "cost"),
    [
        ({}, 6),
        ({"step": "mean"}, 5),
        ({"moves": 8, "diagonal": 1.5}, 6),
        ({"moves": 8, "diagonal": 1.5, "corners": "one"}, 5.5),
        ({"wrap": "x"}, 4),
        ({"moves": "hex-even-q"}, 5),
    ],
)
def test_rules_as_keywords_and_as_attributes(rules, cost):
    costs = [[1, WALL, 1, 1], [1, 1, 1, 3]]
    later = Grid(costs)
    for rule, value in rules.items():
        setattr(later, rule, value)
    for grid in (Grid(costs, **rules), later):
        assert grid.path_cost((0, 0), (1, 3)) == cost
        assert {rule: getattr(grid, rule) for rule in rules} == rules


def test_reasons():
    grid = gridhop.loads("...#.")
    assert grid.outcome((0, 3), (0, 0)).reason == "start-is-wall"
    assert grid.outcome((0, 0), (0, 2), avoid=(0, 2)).reason == "goal-is-wall"
    assert grid.outcome((0, 0), (0, 2), max_cost=1).reason == "over-limit"
    assert grid.outcome((0, 0), (0, 4)).reason == "unreachable"
    assert grid.outcome((0, 0), (0, 4), closest=True).status == "closest"
    assert grid.outcome((0, 0), (0, 2)).path == grid.path((0, 0), (0, 2))


def test_starting_costs_choose_the_start():
    path = Grid(np.ones((1, 9))).path([(0, 0), (0, 7)], (0, 8), starting_costs=[-3, 10])
    assert (path[0], path.cost) == ((0, 0), 5)


def test_kinds_of_link():
    grid = Grid(np.ones((1, 9)))
    for keywords, kind, costs in [
        ({}, "link", [1, 8, 1]),
        ({"two_way": True}, "two-way", [1, 1, 1]),
        ({"forced": True}, "forced", [1, 8, 8]),
    ]:
        link = grid.add_link((0, 0), (0, 8), cost=1, **keywords)
        assert (link.kind, grid.portals) == (kind, [link])
        pairs = [((0, 0), (0, 8)), ((0, 8), (0, 0)), ((0, 0), (0, 1))]
        assert grid.batch_costs(pairs).tolist() == costs
        grid.remove_portal(link)


def test_indexing_follows_numpy(rng):
    costs = rng.integers(1, 9, (4, 5)).astype(float)
    grid = Grid(costs)
    for key in [(1, 2), 2, np.s_[1:3, ::-2], np.s_[..., -1], costs > 4, ([0, 3], [1, 1]), ...]:
        grid[key] = costs[key] = rng.random(np.shape(costs[key]))
        assert_array_equal(grid[key], costs[key])
        assert_array_equal(np.asarray(grid), costs)


def test_arithmetic_in_place():
    grid = Grid([[1, 2], [3, 4]])
    grid[0, 0] += 1
    grid[:, 1] *= 2
    assert grid.costs.tolist() == [[2, 4], [3, 8]]


def test_a_failed_edit_changes_nothing():
    grid = Grid([[1, 2, 3]])
    with pytest.raises(ValueError, match=r"\(0, 2\)"):
        grid[0] = [7, 8, -1]
    assert grid.costs.tolist() == [[1, 2, 3]]


def test_closed_masks_go_both_ways(rng):
    masks = rng.integers(0, 16, (2, 3, 4))
    grid = Grid(np.ones(masks.shape))
    grid.closed_masks = masks
    grid.set_closed(np.ones(masks.shape, bool), "south", closed=False)
    assert_array_equal(grid.closed_masks, masks & ~4)


def test_answers_are_snapshots_until_updated():
    grid = gridhop.loads("...\n.#.\n...")
    path, field = grid.path((0, 0), (0, 2)), grid.field_from((0, 0))
    costs = field.costs
    grid[0, 1], grid[1, 1] = WALL, 1
    assert (path.cost, path[1], field.cost((0, 2)), field.path((0, 2))) == (2, (0, 1), 2, path)
    field.update()
    assert (costs[0, 2], field.costs[0, 2], grid.path_cost((0, 0), (0, 2))) == (2, 4, 4)


@pytest.mark.parametrize("duplicate", [Grid.copy, copy.copy, copy.deepcopy])
def test_copies_are_independent(duplicate):
    grid = Grid([[1, 1]])
    other = duplicate(grid)
    other[0, 1] = 5
    assert (grid[0, 1], other[0, 1]) == (1, 5)


def test_bulk_answers_of_a_field_match_single_ones(rough):
    field = rough.field_to([(5, 5), (30, 50)], max_cost=60)
    following, nearest = field.next_cells(), field.nearest_cells()
    for cell in np.ndindex(rough.shape):
        assert tuple(following[cell]) == (field.next(cell) or (-1, -1))
        assert tuple(nearest[cell]) == (field.nearest(cell) or (-1, -1))
    cells, costs = field.reached()
    assert 0 < len(cells) == np.isfinite(field.costs).sum() < field.costs.size
    assert_array_equal(field.costs[tuple(cells.T)], costs)


def test_the_index_changes_no_cost(rough, rng):
    pairs = rng.integers(0, rough.shape, (50, 2, 2))
    assert rough.index_state == "absent"
    rough.build_index(threads=1)
    assert rough.index_state == "fresh"
    assert_array_equal(rough.batch_costs(pairs), rough.batch_costs(pairs, index="never"))
    rough[10:30, 25] = WALL
    assert rough.index_state == "stale"
    assert_array_equal(rough.batch_costs(pairs), rough.batch_costs(pairs, index="never"))
    rough.drop_index()
    assert rough.index_state == "absent"


def test_reprs():
    grid = gridhop.loads("Sa#aE", wrap="y")
    assert repr(grid) == "<Grid of shape (1, 5): moves=4, wrap='y', 1 portal>"
    assert repr(grid.field_to((0, 4))) == "<Field of shape (1, 5) to 1 goal>"
    path = grid.path(grid.starts, grid.goals)
    assert repr(path) == "<Path from (0, 0) to (0, 4): cost 2.0, 4 cells, 1 jump>"


def test_starting_costs_may_be_a_whole_field():
    grid = gridhop.Grid(np.ones((1, 4)))
    threat = grid.field_from((0, 1)).costs
    flee = grid.field_to(np.isfinite(threat), starting_costs=-2 * threat)
    assert flee.costs.tolist() == [[-2, -2, -3, -4]]


def test_the_cost_of_a_closest_route():
    grid = gridhop.loads("..#.")
    assert grid.path_cost((0, 0), (0, 3), closest=True) == 1
    assert grid.batch_costs([((0, 0), (0, 3))], closest=True).tolist() == [1]
