import pathlib

import distributed
import numpy as np
import pytest

import gridhop

ROOT = pathlib.Path(__file__).parents[2]


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def shared():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared")
    return folder


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def rough(rng):
    """A grid with costs from 1 to 9, walls and portals of every kind."""
    grid = gridhop.Grid(rng.integers(0, 10, (40, 60)), cells={0: "wall"})
    grid.add_group(rng.integers(0, 40, (4, 2)), cost=2, name="blue")
    grid.add_link((1, 1), (38, 58), cost=5, name="chute")
    grid.add_link((20, 3), (3, 50), cost=1, two_way=True)
    grid.add_link((10, 10), (30, 30), forced=True)
    return grid


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    """Two worker processes on the loopback address."""
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client
