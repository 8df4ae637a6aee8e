"""Bad input raises the usual exception, and its message has the mend."""

import inspect
import re

import numpy as np
import pytest

import gridhop
from gridhop import Grid

CASES = [
    ("Grid([[1, 1, 0], [1, 1, 1]])", ValueError, "value 0 at (0, 2) has no meaning"),
    ("Grid([[1, 0]])", ValueError, 'cells={0: "wall"}'),
    ("Grid([[1, 0]])", ValueError, 'cells={0: 1, 1: "wall"}'),
    ("Grid([[[1, -2.5]]])", ValueError, "-2.5 at (0, 0, 1)"),
    ("Grid([[1, -2.5]])", ValueError, 'cells={"..0": "wall"}'),
    ("Grid([[1e16]])", ValueError, "1e15"),
    ("Grid(np.array([[1e300]], np.longdouble) * 1e8)", ValueError, "1e15"),
    ("Grid([[10**400]])", ValueError, "too large"),
    ("Grid([1, 2])", ValueError, "2-D"),
    ("Grid(np.ones((0, 3)))", ValueError, "from 1 to"),
    ("Grid([[1, 2], [1]])", ValueError, "same length"),
    ("Grid([[1j]])", TypeError, "real numbers"),
    ("Grid('level.tmx')", TypeError, "gridhop.load"),
    ("Grid([[1]], moves=6)", ValueError, "hex-odd-r"),
    ("Grid([[1]], diagonal=3)", ValueError, "1 to 2"),
    ("Grid([[1]], cells={1: 'lava'})", ValueError, "wall"),
    ("Grid([[1]], cells=[1])", TypeError, "dict"),
    ("Grid([[1]], jump_cost=-1)", ValueError, "jump cost"),
    ("Grid(np.ones((3, 3)), moves='hex-odd-r', wrap='y')", ValueError, "even"),
    ("grid.path((0, 0), (4, 1))", IndexError, "if x came first, use (1, 4)"),
    ("grid.path((0, 0), [(0, -1)])", IndexError, "(0, -1) is outside the grid of shape (2, 5)"),
    ("grid.path((0, 0), (0, 2**32))", IndexError, "outside"),
    ("grid.path((0, 0), (0, 10**30))", IndexError, "outside"),
    ("grid.path((0, 0), [(0, 10**30)])", IndexError, "outside"),
    ("grid.path((0, 0), (0, 1.0))", TypeError, "whole numbers"),
    ("grid.path((0, 0), [(0.5, 1)])", TypeError, "whole numbers"),
    ("grid.path((0, 0), (0, 0, 1))", ValueError, "(row, col)"),
    ("grid.path(0, 1)", TypeError, "(row, col)"),
    ("grid.path((0, 0), np.ones((5, 2), bool))", ValueError, "shape (2, 5)"),
    ("grid.path((0, 0), (0, 1), maxcost=3)", TypeError, "max_cost"),
    ("grid.path((0, 0), (0, 1), max_cost=np.nan)", ValueError, "not a number"),
    ("grid.path((0, 0), (0, 1), without='red')", ValueError, '"red"'),
    ("grid.path((0, 0), (0, 1), threads=-1)", ValueError, "threads"),
    ("grid.path((0, 0), (0, 1), starting_costs=[1, 2])", ValueError, "shape (1,)"),
    ("grid.field_to((1, 3), starting_costs=np.inf)", ValueError, "at (1, 3)"),
    ("grid.batch([(0, 0), (1, 1)])", ValueError, "pairs"),
    ("grid.matrix([(0, 0)], index='yes')", ValueError, "always"),
    ("grid.__setitem__((1, 3), -1)", ValueError, "at (1, 3) cannot cost -1"),
    ("grid[-1, 0]", IndexError, "outside"),
    ("grid[[0, 1]]", TypeError, "tuple(position)"),
    ("grid.__setitem__(np.array([[0, 1]]), 5)", TypeError, "whole rows"),
    ("grid[0].__setitem__(1, 5)", ValueError, "read-only"),
    ("grid.costs.__setitem__((0, 0), 5)", ValueError, "read-only"),
    ("grid.set_closed((0, 0), 'up')", ValueError, "north"),
    ("setattr(grid, 'closed_masks', 16)", ValueError, "north 1"),
    ("grid.add_link((0, 0), (1, 1), two_way=True, forced=True)", ValueError, "one way"),
    ("grid.add_group([(0, 0)], cost=-1)", ValueError, "0 to 1e15"),
    ("grid.remove_portal(Grid([[1]]).add_group([(0, 0)]))", ValueError, "not in this grid"),
    ("gridhop.load('missing.txt')", FileNotFoundError, "missing.txt"),
    ("gridhop.loads('S~E')", ValueError, 'cells={"~": "wall"}'),
    ("gridhop.loads('S..E', max_cells=2)", ValueError, "max_cells=4"),
    ("gridhop.loads('S.E', move=8)", TypeError, "moves"),
    ("grid.save('missing/map.png')", FileNotFoundError, "map.png"),
    ("grid.field_to((0, 0)).save('field.doc')", ValueError, ".npy"),
]


@pytest.mark.parametrize(("code", "exception", "words"), CASES, ids=[case[0] for case in CASES])
def test_message(code, exception, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"np": np, "gridhop": gridhop, "Grid": Grid, "grid": Grid(np.ones((2, 5)))}
    with pytest.raises(exception, match=re.escape(words)):
        eval(code, names)


@pytest.mark.filterwarnings("ignore:.*the saved index cannot be used")
def test_no_argument_raises_anything_else(rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fitting = [(0, 0), (1, 2), [(1, 1), (0, 2)], [((0, 0), (1, 1))], "east", 1, True]
    odd = [None, -1, 2**64, 10**400, np.nan, -np.inf, "", "\0", "\ud800", b"x", (), [], {}, [[]]]
    odd += [(0,), (2**63, 0), (None, 0), [(0, 0), (1,)], np.ones((2, 3)), np.ones((2, 3), bool)]
    odd += [np.array(1), np.zeros((0, 2)), np.array([[2**64 - 1, 0]], "u8"), object(), slice(None)]
    options = {*gridhop.Options.__annotations__, *gridhop.LoadOptions.__annotations__}

    def pick(values):
        return values[rng.integers(len(values))]

    grid = Grid(np.ones((2, 3)))
    calls = [Grid, gridhop.load, gridhop.loads, grid.__getitem__, grid.__setitem__]
    for owner in (grid, grid.path((0, 0), (1, 1)), grid.field_to((0, 0))):
        methods = inspect.getmembers(owner, inspect.ismethod)
        calls += [method for name, method in methods if not name.startswith(("_", "to_"))]
    answered = 0
    for call in calls:
        parameters = inspect.signature(call).parameters.values()
        required = [p for p in parameters if p.default is p.empty and p.kind != p.VAR_KEYWORD]
        optional = [p.name for p in parameters if p.default is not p.empty]
        optional += sorted(options) if any(p.kind == p.VAR_KEYWORD for p in parameters) else []
        for _ in range(300 if parameters else 1):
            arguments = [pick(pick([fitting, fitting, odd])) for _ in required]
            keywords = {pick(optional): pick(fitting + odd)} if optional else {}
            try:
                call(*arguments, **keywords)
                answered += 1
            except (ValueError, IndexError, TypeError, OSError):
                pass
    assert answered > 100


@pytest.mark.parametrize(
    ("mistake", "mend"),
    [
        (lambda grid: gridhop.Grid(grid.costs, diagonal=True), "moves=8"),
        (lambda grid: gridhop.Grid(grid.costs, wrap=True), "none, x, y, both"),
        (lambda grid: grid.field_to({(0, 0): 5}), "starting_costs"),
        (lambda grid: grid.field_to({(0, 0), (1, 1)}, starting_costs=[1, 2]), "pass a list"),
        (lambda grid: gridhop.loads(["..", ".."]), "join"),
    ],
)
def test_a_likely_mistake_does_not_pass_silently(mistake, mend):
    with pytest.raises((TypeError, ValueError), match=mend):
        mistake(gridhop.Grid(np.ones((3, 3))))
