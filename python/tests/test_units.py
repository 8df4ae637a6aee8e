"""Kinds of cells, and the units that have their own costs for them."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridhop
from gridhop import WALL, Grid

LEGEND = {0: 1, 1: 3, 2: "wall", 3: 1, 7: 0.5}


def row(grid, unit=None):
    """What each cell of a single row costs a unit."""
    cells = [(0, col) for col in range(grid.shape[1])]
    return [cost_at(grid, cell, unit) for cell in cells]


def cost_at(grid, cell, unit):
    """The cost of a step from the row below, which is plain ground."""
    cost = grid.path_cost((1, cell[1]), cell, unit=unit)
    return WALL if cost is None else cost


def test_a_unit_walks_as_on_a_grid_made_for_it_by_hand(rng):
    kinds = rng.choice([0, 1, 2, 3], (2, 20, 30), p=[0.5, 0.25, 0.05, 0.2])
    grid = Grid(kinds, moves=8, cells=LEGEND)
    grid.add_unit("tank", cells={1: 6, "3..": 2}, size=2, without=["ladder"])
    grid.add_link((0, 2, 2), (1, 2, 2), name="ladder", two_way=True)
    grid.add_link((0, 9, 9), (1, 9, 9), name="ramp", two_way=True)
    mask = rng.random(kinds.shape) < 0.1
    for key, kind in [
        ((0, 0, 5), 2),
        (np.s_[1, 4:7, 2:25], 7),
        (np.s_[..., ::7], 1),
        (mask, 3),
        (([0, 1], [3, 15], [29, 0]), 2),
        (np.s_[:, 9:11, 9:11], 0),
        (np.s_[0, :0], 2),
    ]:
        grid.set_kind(key, kind)
        kinds[key] = kind
    assert_array_equal(grid.costs, Grid(kinds, cells=LEGEND).costs)
    by_hand = Grid(Grid(kinds, cells={**LEGEND, 1: 6, 3: 2, 7: 2}).costs, moves=8)
    by_hand.add_link((0, 9, 9), (1, 9, 9), two_way=True)
    expected = by_hand.field_to((0, 9, 9), size=2).costs
    assert np.isfinite(expected[1]).sum() > 100
    np.testing.assert_allclose(grid.field_to((0, 9, 9), unit="tank").costs, expected)


@pytest.mark.parametrize(
    ("values", "dtype"),
    [((1, 2), "u1"), ((-1, 300), "i8"), ((0.1, 99999999), "f4"), ((0.1, 2049), "f2")],
)
def test_kinds_that_cost_the_same_are_kept_apart(values, dtype):
    land, water = values
    grid = Grid(np.array([[land, water, land], [land] * 3], dtype), cells={land: 1, water: 1})
    grid.add_unit("cat", cells={water: WALL})
    grid.set_kind((0, 2), water)
    assert (row(grid), row(grid, "cat")) == ([1, 1, 1], [1, WALL, WALL])


def test_a_plain_cost_holds_for_every_unit_and_a_failed_edit_keeps_the_kinds():
    grid = gridhop.loads("~~~\n...", cells={"~": 4})
    grid.add_unit("duck", cells={"~": 2})
    grid[0, 0] = 4
    with pytest.raises(ValueError, match=r"\(0, 2\) cannot cost -1"):
        grid[0, :] = [9, 9, -1]
    assert row(grid, "duck") == [4, 2, 2]


def test_a_unit_shows_its_own_costs_as_add_unit_takes_them():
    grid = gridhop.loads(".~^", cells={"~": "wall", "^": 2})
    grid.add_unit("duck", cells={"~": 3, "^": "wall"})
    duck = grid.units["duck"]
    assert duck.cells == {"~": 3, "^": WALL}
    grid.add_unit("goose", cells=duck.cells)
    assert grid.units["goose"].cells == duck.cells
    assert grid.units["duck"] in {duck}
    land = Grid(np.array([[0.1, 2, 3, 4]], np.float32))
    land.add_unit("cart", cells={0.1: 5, "2..3": "value"})
    assert land.units["cart"].cells == {0.1: 5, 2: 2, 3: 3}


def test_units_are_listed_replaced_and_removed():
    grid = Grid(np.ones((4, 4)))
    grid.add_unit("tank", size=2)
    grid.add_unit("foot")
    other, field = grid.copy(), grid.field_to((0, 0), unit="tank")
    grid.add_unit("tank", size=3, without=["ladder", "boat"])
    assert list(grid.units) == ["tank", "foot"]
    assert grid.units["tank"] == gridhop.Unit("tank", {}, 3, ("boat", "ladder"), "absent")
    assert repr(grid).endswith("2 units>")
    field.update()
    assert (field.cost((2, 2)), other.path_cost((2, 2), (0, 0), unit="tank")) == (WALL, 4)
    grid.remove_unit("tank")
    for update in (field.update, lambda: field.update(work=100)):
        with pytest.raises(ValueError, match=r'no unit is named "tank".*"foot"'):
            update()
        assert field.cost((1, 1)) == 2


def test_a_unit_has_its_own_index(rng, tmp_path):
    grid = Grid(rng.integers(1, 4, (40, 40)))
    grid.add_unit("tank", cells={3: 9}, size=2)
    other, ends = grid.copy(), ((0, 0), (38, 38))
    expected = grid.path_cost(*ends, unit="tank")
    grid.build_index(unit="tank")
    assert (grid.index_state, grid.units["tank"].index_state) == ("absent", "fresh")
    assert grid.index_memory(unit="tank") > grid.index_memory() == 0
    assert grid.index_summary(unit="tank") != grid.index_summary()
    grid.save_index(tmp_path / "tank", unit="tank")
    with pytest.warns(UserWarning, match="cannot be used"):
        assert not other.load_index(tmp_path / "tank")
    assert other.load_index(tmp_path / "tank", unit="tank")
    assert other.units["tank"].index_state == "fresh"
    assert other.batch_costs([ends], unit="tank", index="always") == [expected]
    other.set_kind((5, 5), 3)
    other[5, 5] = 50
    assert other.units["tank"].index_state == "stale"
    grid.drop_index()
    assert grid.units["tank"].index_state == "absent"


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda it: it.add_unit("tank", size=17), ValueError, "1 to 16"),
        (lambda it: it.add_unit("tank", cells={"?": 2}), ValueError, r'no kind "\?"'),
        (lambda it: it.add_unit("tank", cells={".": -1}), ValueError, "0 to 1e15"),
        (lambda it: it.add_unit("tank", cells={".": "goal"}), ValueError, "one unit alone"),
        (lambda it: it.add_unit("tank", cells=["."]), TypeError, "must be a dict"),
        (lambda it: it.remove_unit("tnak"), ValueError, 'use one of "tank"'),
        (lambda it: it.build_index(unit="tnak"), ValueError, 'use one of "tank"'),
        (lambda it: it.load_index("none", unit="tnak"), ValueError, 'use one of "tank"'),
        (lambda it: it.set_kind(np.s_[:], "?"), ValueError, r'cells=\{"\?": 1\}'),
        (lambda it: it.set_kind((0, 0), "S"), ValueError, "means a start"),
        (lambda it: it.set_kind((0, 0), "1..3"), ValueError, "not a range"),
        (lambda it: it.set_kind((0, 0), [1, 2]), TypeError, "one number or word"),
        (lambda it: it.set_kind((0, 0), 10**400), ValueError, "too large"),
        (lambda it: it.set_kind((2, 0), "#"), IndexError, "outside the grid"),
        (lambda it: setattr(it, "moves", "hex-odd-r"), ValueError, "size 2 on hexagons"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(call, kind, message):
    grid = gridhop.loads("..3\n...")
    grid.add_unit("tank", size=2, cells={3: 5})
    before = grid.__getstate__()
    with pytest.raises(kind, match=message):
        call(grid)
    assert grid.__getstate__() == before


def test_an_answer_is_drawn_on_the_ground_that_its_unit_sees(tmp_path):
    grid = gridhop.loads("....\n....\n..~.", cells={"~": 2})
    grid.add_unit("tank", cells={"~": "wall"}, size=2)
    for ask in (lambda **it: grid.path((0, 0), (0, 2), **it), partial(grid.field_to, (0, 0))):
        assert "seen by" not in ask().to_svg()
        assert "seen by a unit of 2" in ask(size=2).to_svg()
        answer = ask(unit="tank")
        answer.save(tmp_path / "picture.svg")
        assert (tmp_path / "picture.svg").read_text(encoding="utf-8") == answer.to_svg()
        assert "tank" in answer.to_svg()
    grid.remove_unit("tank")
    assert "seen by" not in answer.to_svg()


def test_a_map_file_keeps_kinds_units_and_tags(rough, tmp_path):
    rough.add_unit("boat", cells={0: 2, "7..": "wall"}, size=2, without="toll")
    rough.add_link((2, 2), (30, 50), tags="toll")
    rough.set_kind(np.s_[:9, :9], 1)
    rough[4, 4] = 0.5
    rough.save(tmp_path / "level.toml")
    with pytest.warns(UserWarning, match="on a wall"):
        loaded = gridhop.load(tmp_path / "level.toml")
    # The file draws its cells as text, so their kinds come back as characters.
    cells = {"0": 2, "7": WALL, "8": WALL, "9": WALL}
    assert loaded.units == {"boat": gridhop.Unit("boat", cells, 2, ("toll",), "absent")}
    assert loaded.portals[-1].tags == ("toll",)
    assert "boat" in loaded.info()
    for grid in (loaded, rough):
        grid.set_kind(np.s_[:, 9:], 0)
    for unit in (None, "boat"):
        assert_array_equal(*(grid.field_from((2, 2), unit=unit).costs for grid in (loaded, rough)))


def test_a_grid_has_at_most_255_kinds():
    values = np.arange(1, 257)[np.newaxis] / 2
    full, wide = Grid(values[:, :255]), Grid(values)
    full.set_kind((0, 0), 127.5)
    with pytest.raises(ValueError, match="at most 255 kinds"):
        full.set_kind((0, 0), 128)
    for call in (lambda: wide.set_kind((0, 0), 1), lambda: wide.add_unit("cat", cells={1: 2})):
        with pytest.raises(ValueError, match="no kinds"):
            call()
    wide.add_unit("giant", size=2)
    assert (full[0, 0], wide.connected((0, 0), (0, 1), unit="giant")) == (127.5, False)


def test_a_large_edit_of_kinds_reaches_the_units():
    grid = Grid(np.zeros((800, 800), np.uint8), cells=LEGEND)
    grid.add_unit("tank", cells={1: 6})
    grid.set_kind(np.s_[:, 100:], 1)
    assert grid.path_cost((799, 97), (799, 101), unit="tank") == 14


def test_a_kind_reads_back_as_the_legend_has_it():
    text = gridhop.loads("S3~#", cells={"~": 2})
    assert [text.kind((0, col)) for col in range(4)] == ["S", "3", "~", "#"]
    for dtype in ("f2", "f4", "f8"):
        floats = Grid(np.array([[0.1, -2, np.inf, np.nan]], dtype), cells={-2: 1})
        assert [repr(floats.kind([0, col])) for col in range(4)] == ["0.1", "-2", "inf", "nan"]
        for col in range(4):
            floats.set_kind((0, 0), floats.kind((0, col)))
            assert floats[0, 0] == floats[0, col]
    assert Grid(np.arange(1, 300)[np.newaxis]).kind((0, 0)) is None
    with pytest.raises(IndexError):
        text.kind((1, 0))


def test_set_kind_takes_the_keys_that_an_edit_takes():
    grid = Grid(np.ones((3, 3)))
    grid.set_kind(tuple(np.transpose([(0, 1), (1, 2)])), 5)
    grid.set_kind([False, False, True], 2)
    grid.set_kind((-1, slice(1)), 3)
    for key in ([0, 2], np.array([0, 2]), [(0, 0), (1, 1)], []):
        for edit in (grid.set_kind, grid.__setitem__):
            with pytest.raises(TypeError, match="whole rows"):
                edit(key, 9)
    assert grid.costs.tolist() == [[1, 5, 1], [1, 1, 5], [3, 2, 2]]


def test_errors_list_all_that_may_be_given():
    grid = gridhop.loads("..", cells={"~": 2, ".": 1, "@": "start"})
    with pytest.raises(ValueError, match=r'use one of "\.", "~";'):
        grid.set_kind((0, 0), "?")
    with pytest.raises(TypeError, match="are starting_costs, within, max_cost"):
        grid.connected((0, 0), (0, 1), near=1)
    with pytest.raises(TypeError, match="are index, max_cost"):
        grid.matrix((0, 0), near=1)
