"""Huge inputs are handled in parts or on another thread, with the same results as small ones."""

import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridhop
from gridhop import WALL, Grid

needs_timers = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs setitimer")


def is_interrupted(method, call, *arguments):
    """Raises Ctrl-C within the extension's `method`, if `call` spends long enough there."""

    def handler(_, frame):
        if method in frame.f_code.co_names and "_core" in frame.f_code.co_names:
            turns.append(frame.f_lasti)
            # Two turns at one instruction lie within the call, not before or after it.
            if turns[-2:] == [frame.f_lasti] * 2:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise KeyboardInterrupt

    turns, old = [], signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
    try:
        call(*arguments)
    except KeyboardInterrupt:
        return True
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, old)
    return False


@pytest.mark.parametrize("shape", [(500, 300), (2, 140_000), (2, 400, 400)])
def test_long_lists(shape, rng):
    costs = rng.integers(1, 10, shape).astype(float)
    costs[..., -1, -1] = 2.5
    lists = costs.astype(int).tolist()
    for floor in lists if len(shape) == 3 else [lists]:
        floor[-1][-1] = 2.5
    assert_array_equal(Grid(lists).costs, costs)
    lists[-1].pop()
    with pytest.raises(ValueError, match="same length"):
        Grid(lists)


def test_a_large_edit_is_whole_or_nothing(rng):
    costs = rng.integers(1, 10, (1500, 1500))
    grid = Grid(costs.T)
    field = grid.field_from((0, 0), max_cost=40)
    bad = costs.astype(float)
    bad[-1, -1] = -1
    with pytest.raises(ValueError, match=r"at \(1499, 1499\)"):
        grid[:, :] = bad
    assert_array_equal(grid[::-1, :], costs.T[::-1])
    grid[costs > 0] = costs.ravel()
    assert_array_equal(pickle.loads(pickle.dumps(grid)).costs, costs)
    field.update()
    assert_array_equal(field.costs, grid.field_from((0, 0), max_cost=40).costs)


def test_rows_too_long_for_one_part():
    grid = Grid(np.ones((2, 4_200_000), np.uint8))
    grid.set_closed([(0, 4_199_999), (1, 7)], "north")
    assert np.argwhere(grid.closed_masks).tolist() == [[0, 4_199_999], [1, 7]]
    near = np.isfinite(grid.field_from((1, 4_199_999), max_cost=1).costs)
    assert np.argwhere(near).tolist() == [[0, 4_199_999], [1, 4_199_998], [1, 4_199_999]]


def test_many_sources_report_progress_on_the_calling_thread():
    grid, callers = Grid(np.ones((400, 400))), set()
    sources = np.ones(grid.shape, bool)
    sources[7, 7] = False
    field = grid.field_from(sources, progress=lambda *_: callers.add(threading.get_ident()))
    assert (field.costs.sum(), field.cost((7, 7)), callers) == (1, 1, {threading.get_ident()})


@needs_timers
def test_ctrl_c_undoes_a_large_edit():
    grid = Grid(np.ones((1500, 1500)))
    assert is_interrupted("set_costs", grid.__setitem__, np.s_[:, :], WALL)
    assert (grid.costs == 1).all()


@needs_timers
def test_a_stopped_update_is_finished_by_the_next_reading(rng):
    for side in [500, 1000, 2000, 4000]:
        grid = Grid(rng.random((side, side)) + 0.01)
        field = grid.field_from((0, 0))
        assert field.costs[-1, -1] < WALL
        grid.moves = 8
        if is_interrupted("update", field.update):
            assert_array_equal(field.costs, grid.field_from((0, 0)).costs)
            return
    pytest.fail("no update could be interrupted")


@needs_timers
def test_ctrl_c_ends_the_wait_for_another_threads_edit():
    grid, began, may_end = gridhop.loads("...\n" * 50), threading.Event(), threading.Event()

    def stall(done, total):
        began.set()
        may_end.wait(60)

    with ThreadPoolExecutor() as other:
        building = other.submit(grid.build_index, progress=stall)
        began.wait()
        try:
            assert is_interrupted("cost", grid.__getitem__, (0, 0))
        finally:
            may_end.set()
        building.result()
    assert grid.index_state == "fresh"
