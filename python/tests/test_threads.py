"""Long work lets other threads run, survives their edits, reports progress and can be stopped."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gridhop import WALL, Grid


@pytest.fixture
def large(rng):
    return Grid(rng.random((100, 100)) + 0.1, moves=8)


def endless(grid, **options):
    """Minutes of work, for tests that must cut it short."""
    pairs = np.random.default_rng(0).integers(0, grid.shape, (500_000, 2, 2))
    grid.batch_costs(pairs, index="never", **options)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_long_work(large, threads):
    # The timer's thread can run only if the search has let go of the GIL.
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            endless(large, threads=threads)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
    assert large.path((0, 0), (0, 1))


def test_an_exception_from_progress_stops_long_work(large):
    def refuse(done, total):
        raise LookupError(total)

    with pytest.raises(LookupError, match="500000"):
        endless(large, progress=refuse)
    with pytest.raises(LookupError):
        large.build_index(progress=refuse)
    assert large.index_state == "absent"


def test_progress_rises_to_its_total(rough, rng, capsys):
    reports = []
    points = rng.integers(0, rough.shape, (30, 2))
    rough.matrix(points, progress=lambda done, total: reports.append((done, total)))
    assert reports == sorted(reports)
    assert [done == total for done, total in reports].index(True) == len(reports) - 1
    rough.matrix(points, progress=True)
    assert "100%" in capsys.readouterr().err.split("\r")[-1]


def test_a_search_does_not_see_an_edit_made_while_it_runs(large, rng):
    pairs = rng.integers(0, large.shape, (20, 2, 2))
    expected, edits = large.batch_costs(pairs), []

    def edit(done, total):
        if done < total:
            with ThreadPoolExecutor() as other:
                edits.append(other.submit(large.__setitem__, np.s_[:, 50], WALL).result())

    assert_array_equal(large.batch_costs(pairs, threads=1, progress=edit), expected)
    assert edits
    assert np.isinf(large.batch_costs(pairs)).any()


def test_many_threads_ask_and_edit():
    grid = Grid(np.ones((3, 200)))
    grid[1, 1:-1] = WALL
    field = grid.field_to((0, 199))

    def work(turn):
        grid[0, 100] = WALL if turn % 2 else 1
        if turn % 50 == 0:
            grid.build_index()
        field.update()
        return {grid.path_cost((0, 0), (0, 199)), field.cost((0, 0))}

    with ThreadPoolExecutor(4) as pool:
        assert set.union(*pool.map(work, range(400))) == {199, 203}


def test_using_a_grid_from_its_own_index_build_is_an_error_not_a_deadlock(large):
    with pytest.raises(RuntimeError, match="building its index"):
        large.build_index(progress=lambda done, total: large[0, 0])
