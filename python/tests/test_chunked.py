"""Fields of chunked rasters against those of one machine, on two worker processes."""

import gc
import itertools
import os
import pickle
import signal
import subprocess
import sys
import time
import warnings

import dask.array
import distributed
import numpy as np
import pytest
import rioxarray
import xarray
from numpy.testing import assert_allclose, assert_array_equal

import gridhop
from gridhop import WALL
from gridhop._chunked.cluster import Cluster
from gridhop._chunked.ground import read
from gridhop.dask import cells_at, field_from, field_to

pytestmark = pytest.mark.filterwarnings("ignore:.* on walls or nodata")

SEEDS = int(os.environ.get("GRIDHOP_TEST_SEEDS", "8"))
MOVES = [4, 8, 16, 8, 16, "hex-odd-r", 16, "hex-even-q"]
PALETTES = [
    [0, 0, 0, 1, WALL],
    [1, 2, 9, WALL],
    [0.3, 1.7, 40, 0],
    [0],
    [1, 1, WALL],
    [0, 1e-17, 1],
]


def uneven(size, rng):
    cuts = np.unique(rng.integers(0, size, rng.integers(0, 4)))
    return tuple(np.diff([0, *cuts[cuts > 0], size]).tolist())


def random_question(seed):
    rng = np.random.default_rng(seed)
    moves = MOVES[seed % len(MOVES)]
    shape = tuple(
        (rng.integers(1, 13, 2) * (1 + isinstance(moves, str)) + rng.choice([0, 10])).tolist()
    )
    costs = rng.choice(PALETTES[rng.integers(len(PALETTES))], shape)
    rules = {
        "moves": moves,
        "cells": {0: 0},
        "step": rng.choice(["enter", "mean"]),
        "corners": rng.choice(["never", "one", "always"]),
        "wrap": rng.choice(["none", "none", "x", "y", "both"]),
        "diagonal": rng.choice([1, 1.5, 2**0.5]),
    }
    if not isinstance(moves, str) and rng.random() < 0.4:
        rules["cell_size"] = (1.5, 4)
    if rng.random() < 0.4:
        rules["slope"] = ["tobler", "naismith", [(-2, 0), (0, 0), (0.3, 2)]][rng.integers(3)]
        rules["elevation"] = rng.choice([0, 0, 0.5, 1, 3, 0, 0.5, 1, np.nan], shape)
    links = [
        {
            "from_": tuple(rng.integers(0, shape).tolist()),
            "to": tuple(rng.integers(0, shape).tolist()),
            "cost": rng.choice([0, 0, 2.5]),
            "name": f"link {index}",
            **[{}, {"two_way": True}, {"forced": True}][rng.integers(3)],
        }
        for index in range(rng.choice([0, 3, 12]))
    ]
    sources = rng.integers(0, shape, (rng.choice([1, 2, 5]), 2))
    options = {
        "starting_costs": rng.choice([0, 0, -1.5, 3], len(sources)),
        "max_cost": rng.choice([None, None, 11.11]),
    }
    raster = dask.array.from_array(costs, [uneven(size, rng) for size in shape])
    return costs, raster, rules, links, sources, options, rng


def assert_is_walked(path, grid, links):
    """Each move exists and costs what the path says. Gives the length of its steps."""
    on_foot = grid.copy()
    for link in links:
        if link.get("forced"):
            on_foot.add_link(link["from_"], link["from_"], forced=True)
    by_name = {link["name"]: link for link in links}
    jumps, cells, length = {jump.index: jump for jump in path.jumps}, list(path), 0
    assert len(set(cells)) == len(cells)
    fares = []
    for index in range(1, len(cells)):
        start, end = cells[index - 1 : index + 1]
        if index in jumps:
            link = by_name[jumps[index].name]
            ends = (link["from_"], link["to"])
            assert (start, end) == ends or (link.get("two_way") and (end, start) == ends)
            fares.append(link["cost"])
            continue
        stops = np.ones(grid.shape, bool)
        step = on_foot.path(start, end, stop_at=stops)
        assert len(step) == 2
        fares.append(step.cost)
        length += step.length
    return fares, length


class Shuffled(Cluster):
    """Does each task at once, and tells of their ends in any order, as many workers might."""

    def claim(self, chunk):
        return True

    def ground(self, chunk):
        question = self._question
        rows, cols = (slice(it.start, it.stop) for it in question.layout.spans(chunk))
        parts = [None if it is None else it[rows, cols] for it in self.arrays]
        # As if it had been spilled to disk.
        return pickle.loads(pickle.dumps(read(question.site(chunk), *parts)))

    def submit(self, chunk, work, *arguments):
        return work(*arguments)

    def await_answer(self, chunk, answer):
        self._running[chunk] = answer

    def next_answer(self):
        chunk = self.rng.choice(list(self._running)).item()
        return chunk, self._running.pop(chunk)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_maps_equal_one_machine(client, seed):
    assert_equals_one_machine(client, seed)


@pytest.mark.parametrize("seed", range(SEEDS, 6 * SEEDS))
def test_tasks_may_end_in_any_order(client, seed, monkeypatch):
    costs, _, rules, *_, rng = random_question(seed)
    monkeypatch.setattr(Shuffled, "arrays", (costs, rules.get("elevation")), raising=False)
    monkeypatch.setattr(Shuffled, "rng", rng, raising=False)
    monkeypatch.setattr("gridhop._chunked.field.Cluster", Shuffled)
    with dask.config.set(scheduler="synchronous"):
        assert_equals_one_machine(client, seed)


def assert_equals_one_machine(client, seed):
    costs, raster, rules, links, sources, options, rng = random_question(seed)
    bare = gridhop.Grid(costs, **rules)
    grid, to_goals = bare.copy(), rng.random() < 0.5
    for link in links:
        grid.add_link(**link)
    ask, local = (field_to, grid.field_to) if to_goals else (field_from, grid.field_from)
    field = ask(client, raster, sources, links=links, **rules, **options)
    assert field.costs.chunks == field.nearest_indices.chunks == raster.chunks
    found, nearest = dask.compute(field.costs, field.nearest_indices)
    assert_allclose(found, local(sources, **options).costs, rtol=1e-9, atol=1e-12)

    assert_array_equal(nearest < 0, found == WALL)
    for index, source in enumerate(sources):
        alone = local(source, starting_costs=options["starting_costs"][index]).costs
        assert_allclose(alone[nearest == index], found[nearest == index], rtol=1e-9, atol=1e-12)
    for cell in map(tuple, rng.integers(0, grid.shape, (3, 2)).tolist()):
        path = field.path(cell)
        assert (path is None) == (found[cell] == WALL)
        if path is not None:
            index = nearest[cell]
            ends = (tuple(sources[index]), cell)
            assert (path[0], path[-1], path.cost) == (*ends[:: -1 if to_goals else 1], found[cell])
            fares, length = assert_is_walked(path, bare, links)
            start = options["starting_costs"][index]
            so_far = np.cumsum([0.0, *fares]) + (0 if to_goals else start)
            so_far[-1] += start if to_goals else 0
            assert_allclose(path.costs, so_far, rtol=1e-9, atol=1e-9)
            assert path.length == pytest.approx(length)


def test_a_route_may_cross_one_border_again_and_again(client):
    costs = np.ones((19, 10))
    costs[1::4, :-1] = costs[3::4, 1:] = WALL
    field = field_from(client, dask.array.from_array(costs, (19, 5)), (0, 0))
    assert field.path((18, 0)) == gridhop.Grid(costs).path((0, 0), (18, 0))


@pytest.mark.parametrize("heights_are_apart", [False, True])
def test_a_data_array_has_a_rasters_rules_and_keeps_its_coordinates(client, rng, heights_are_apart):
    values = rng.choice(np.array([-9, 200, 300, 900], "i2"), (12, 24))
    coords = {"band": [1], "lat": np.arange(80, -40, -10), "lon": np.arange(24) * 15}
    globe = xarray.DataArray([values], coords, attrs={"_FillValue": -9})
    options = {"slope": "tobler", "moves": 16}
    if heights_are_apart:
        options["elevation"] = globe.copy(data=[values[::-1]]).chunk(lat=5)
    goals = globe[0].chunk(9) == 900
    field = field_to(client, globe.chunk(lat=7, lon=11), goals, **options)
    local = gridhop.from_xarray(globe, **options).field_to(goals)
    xarray.testing.assert_allclose(field.costs, local.to_xarray(), rtol=1e-9)
    assert_array_equal(
        field.nearest_indices.values[local.costs == 0], local.nearest_indices[local.costs == 0]
    )
    cell = np.unravel_index(np.where(local.costs < WALL, local.costs, 0).argmax(), local.shape)
    path = field.path(cell)
    steps = itertools.pairwise(path)
    grid, stops = gridhop.from_xarray(globe, **options), np.ones(local.shape, bool)
    assert path.length == pytest.approx(sum(grid.path(*it, stop_at=stops).length for it in steps))


def hills(rng, crs, **attrs):
    coordinates = {"y": 2e5 - 30.0 * np.arange(12), "x": 5e5 + 30.0 * np.arange(14)}
    heights = xarray.DataArray(rng.random((12, 14)) * 9, coordinates, ("y", "x"), attrs=attrs)
    return heights.rio.write_crs(crs)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("heights_are_apart", [False, True])
@pytest.mark.parametrize(
    ("crs", "attrs", "factor"),
    [
        ("EPSG:2263+6360", {}, 1200 / 3937),
        ("EPSG:2263", {"units": "ft", "_FillValue": 1}, 0.3048),
        ("EPSG:32612", {"positive": "down"}, -1),
    ],
)
def test_heights_are_converted_as_on_one_machine(
    client, rng, heights_are_apart, crs, attrs, factor
):
    heights = hills(rng, crs, **attrs)
    land = xarray.DataArray(np.ones((12, 14)), heights.coords).rio.write_crs(crs.split("+")[0])
    raster = land if heights_are_apart else heights
    options = {"slope": "tobler", "elevation": heights if heights_are_apart else None}
    with pytest.warns(UserWarning, match="if you have done that already"):
        grid = gridhop.from_xarray(raster, **options)
    assert_allclose(grid.elevation, heights * factor)
    with pytest.warns(UserWarning, match="if you have done that already"):
        field = field_from(client, raster.chunk(5), (0, 0), **options)
    assert_allclose(field.costs.compute(), grid.field_from((0, 0)).costs, rtol=1e-9)


def test_heights_are_doubted_and_refused_as_on_one_machine(client, rng):
    def chunked(raster, **options):
        return field_from(client, raster.chunk(5), (0, 0), **options)

    land, errors = hills(rng, "EPSG:32612"), []
    for make in (gridhop.from_xarray, chunked):
        with pytest.warns(UserWarning, match="taken for metres"):
            make(hills(rng, "EPSG:2263"), slope="tobler", elevation=hills(rng, "EPSG:2263"))
        for heights in (hills(rng, "EPSG:32613"), land.assign_coords(x=land.x + 30)):
            with pytest.raises(ValueError, match=r"(?s)the heights lie at.*-ts 14 12") as caught:
                make(land, slope="tobler", elevation=heights)
            errors.append(str(caught.value))
    assert errors[:2] == errors[2:]


def test_flipped_heights_are_doubted_where_uneven_coordinates_give_no_position(client):
    land = xarray.DataArray(np.ones((4, 3)), {"y": [9, 4, 1, 0], "x": [0, 1, 2]})
    options = {"cell_size": 30, "slope": "tobler", "elevation": land.sortby("y")}
    with pytest.warns(UserWarning, match="other coordinates along 'y'"):
        gridhop.from_xarray(land, **options)
    with pytest.warns(UserWarning, match="other coordinates along 'y'"):
        field_from(client, land.chunk(2), (0, 0), **options)


def readable_only_within(rows, cols, side=8, chunks=40):
    def block(block_id):
        if block_id[0] >= rows or block_id[1] >= cols:
            raise RuntimeError("the disk is gone")
        return np.ones((side, side))

    return dask.array.map_blocks(block, chunks=((side,) * chunks,) * 2, meta=np.empty((0, 0)))


def test_chunks_that_are_not_reached_are_not_read(client):
    field = field_from(client, readable_only_within(2, 2), (3, 3), max_cost=10, moves=16)
    assert repr(field).endswith("from 1 source: 4 of 1600 chunks read>")
    assert field.costs[3, 10:20].compute().tolist() == [7, 8, 9, 10] + [WALL] * 6
    assert field.nearest_indices[3, 12:17].compute().tolist() == [0, 0, -1, -1, -1]
    assert field.path((300, 300)) is None


def transfers(client):
    logs = client.run(lambda dask_worker: list(dask_worker.transfer_incoming_log))
    return {str(key) for log in logs.values() for transfer in log for key in transfer["keys"]}


def held(client):
    """The keys of fields on the scheduler, once those that were let go have gone."""
    gc.collect()
    for _ in range(100):
        keys = client.run_on_scheduler(lambda dask_scheduler: list(map(str, dask_scheduler.tasks)))
        if not (keys := [key for key in keys if "gridhop" in key]):
            break
        time.sleep(0.05)
    return keys


@pytest.mark.parametrize("is_persisted", [False, True])
def test_chunks_stay_on_their_workers_and_are_freed_with_the_field(client, is_persisted):
    raster = dask.array.random.default_rng(1).random((90, 90), chunks=30) + 1
    if is_persisted:
        distributed.wait(raster := client.persist(raster))
    before = transfers(client)
    field = field_from(client, raster, [(0, 0), (89, 89)], moves=8)
    assert field.path((45, 45)).cost > 45
    assert transfers(client) <= before
    assert is_persisted or all(client.has_what().values())
    costs = field.costs
    del field
    assert costs[0, :1].compute().tolist() == [0]
    del costs
    assert not held(client)


def test_ctrl_c_frees_the_workers(client):
    def interrupt(done, total):
        if done > total / 4:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt) as stopped:
        field_from(client, dask.array.ones((40, 40), chunks=10), (0, 0), progress=interrupt)
    assert not held(client), f"the traceback, which a notebook keeps, holds them: {stopped}"


@pytest.mark.parametrize("deaths", [1, 2])
def test_workers_may_die_halfway(client, rng, deaths):
    costs, told, killed = rng.random((45, 45)) + 0.1, [], []
    client.wait_for_workers(2)

    def kill(done, total):
        told.append(done / total)
        if done > total / 2 and not killed:
            holdings, pids = client.has_what(), client.run(os.getpid)
            killed.extend(sorted(holdings, key=lambda worker: -len(holdings[worker]))[:deaths])
            for worker in killed:
                os.kill(pids[worker], getattr(signal, "SIGKILL", signal.SIGTERM))

    raster, sources = dask.array.from_array(costs, 15), [(0, 0), (44, 30)]
    field = field_from(client, raster, sources, moves=8, progress=kill)
    local = gridhop.Grid(costs, moves=8).field_from(sources)
    assert len(set(killed) - set(client.nthreads())) == deaths
    assert_allclose(field.costs, local.costs, rtol=1e-9)
    assert_array_equal(field.nearest_indices, local.nearest_indices)
    assert told == sorted(told)
    assert told.index(1) == len(told) - 1
    client.wait_for_workers(2)


def test_faults_in_chunks_name_their_place(client):
    with pytest.raises(OSError, match=r"chunk \[0:8, 8:16\] could not be read.*disk is gone"):
        field_from(client, readable_only_within(40, 1), (3, 7), max_cost=2)
    costs = np.ones((20, 20))
    costs[13, 17] = 0
    with pytest.raises(ValueError, match=r'(?s)value 0 at \(13, 17\).*cells=\{0: "wall"\}'):
        field_from(client, dask.array.from_array(costs, 10), (0, 0))
    with pytest.raises(MemoryError, match=r"chunk \[0:90000, 0:90000\].*chunks=\d+"):
        field_from(client, dask.array.ones((90_000, 90_000), chunks=-1), (0, 0))


def test_what_many_chunks_warn_of_is_told_once(client):
    raster = dask.array.from_array(np.arange(1, 17).reshape(4, 4) % 4 + 1, 2)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        field_from(client, raster, (0, 0), cells={1: 3, 2: 5})
    assert [(it.filename, "leaves out" in str(it.message)) for it in caught] == [(__file__, True)]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"sources": (4, 0)}, IndexError, r"\(4, 0\) is outside the raster of shape \(4, 5\)"),
        ({"raster": "land.tif"}, TypeError, "open_rasterio"),
        ({"raster": dask.array.ones((2, 4, 5))}, ValueError, "rows and columns"),
        ({"raster": dask.array.ones((4, 5), dtype=complex)}, TypeError, "real numbers"),
        ({"client": None}, TypeError, "distributed.Client"),
        ({"sources": (0.5, 1.5)}, TypeError, "cells_at"),
        ({"sources": readable_only_within(0, 0)[:4, :5]}, ValueError, "array > 0"),
        ({"starting_costs": readable_only_within(0, 0)[:4, :5]}, ValueError, "one for each"),
        ({"avoid": (1, 1)}, TypeError, "unknown keyword 'avoid'"),
        ({"moves": 6}, ValueError, "16"),
        ({"moves": "hex-odd-q", "wrap": "x"}, ValueError, "even"),
        ({"cells": {2: "portal"}}, ValueError, "links="),
        ({"links": [((0, 0), (1, 1)), ((0, 0), (1, 9))]}, IndexError, r"links\[1\]: \(1, 9\)"),
        ({"links": [((0, 0), (1, 1), -1)]}, ValueError, "cannot cost -1"),
        ({"links": [{"start": (0, 0)}]}, TypeError, r"\(from_, to, cost\)"),
        ({"elevation": np.ones((4, 5))}, ValueError, 'slope="tobler"'),
        ({"slope": "tobler", "elevation": np.ones((5, 4))}, ValueError, "reproject_match"),
        ({"lengths": "metres"}, ValueError, "cell_size="),
        ({"starting_costs": np.nan}, ValueError, "finite"),
        ({"max_cost": np.nan}, ValueError, "NaN"),
    ],
)
def test_bad_questions_are_refused_before_any_reading(client, options, error, message):
    raster = readable_only_within(0, 0)[:4, :5]
    with pytest.raises(error, match=message):
        field_from(**{"client": client, "raster": raster, "sources": (0, 0), **options})


def test_sources_on_walls_are_named(client):
    raster = dask.array.from_array(np.where(np.eye(4), np.nan, 1), 2)
    with pytest.warns(UserWarning, match=r"goals on .* 2 of 3: \(3, 3\), \(0, 0\)$") as caught:
        field_to(client, raster, [(3, 3), (0, 1), (0, 0)], links=[((2, 2), (0, 1))])
    assert caught[0].filename == __file__


def test_a_file_that_has_no_chunks_is_not_read_whole(client, tmp_path):
    land = xarray.DataArray(np.ones((2, 2100), "u1"), {"y": [15, 5], "x": np.arange(2100) * 10})
    land.rio.write_crs(32612).rio.to_raster(tmp_path / "land.tif")
    with rioxarray.open_rasterio(tmp_path / "land.tif") as opened:
        field = field_from(client, opened, land.expand_dims("band") * land.x == 0, max_cost=3)
        assert not opened.variable._in_memory
    assert repr(field).endswith("from 2 sources: 1 of 2 chunks read>")


def test_coordinates_find_their_cells_in_a_raster_of_any_size():
    line = np.arange(100_000) * 10 + 5
    coords = {"y": 5e6 - line, "x": line}
    land = xarray.DataArray(dask.array.ones((100_000,) * 2), coords, attrs={"crs": "EPSG:32612"})
    assert cells_at(land, [(999_999, 4_000_011)]).tolist() == [[99_998, 99_999]]
    assert cells_at(land, (-110.99999, 40), lonlat=True).tolist() == [[57_224, 50_000]]


def test_a_closed_client_is_named(client):
    with distributed.Client(client.scheduler.address, set_as_default=False) as other:
        field = field_from(other, dask.array.ones((2, 2)), (0, 0))
    for read_it in (lambda: field.costs, lambda: field.nearest_indices, lambda: field.path((1, 1))):
        with pytest.raises(ValueError, match="client is closed"):
            read_it()


def test_the_example(root):
    command = [sys.executable, root / "examples" / "dask_field.py", "200"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "reaches clinic" in run.stdout, run.stderr
