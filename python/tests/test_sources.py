"""Sources, goals and links from files, beside the command line on the same files."""

import json
import pathlib
import pickle
import subprocess
import sys

import numpy as np
import pytest
import rasterio
import rasterio.warp
import rioxarray
import xarray
from numpy.testing import assert_allclose, assert_array_equal

import gridhop
import gridhop.dask

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore:::rioxarray.rioxarray")

SYSTEM, TRANSFORM = "EPSG:32612", rasterio.Affine(30, 0, 300_000, 0, -10, 4_100_000)
WALL, OUTSIDE = (4, 6), (4, 90)


def world(cell):
    return [300_000 + 30 * (cell[1] + 0.5), 4_100_000 - 10 * (cell[0] + 0.5)]


def lonlat(cell):
    x, y = world(cell)
    (lon,), (lat,) = rasterio.warp.transform(SYSTEM, "EPSG:4326", [x], [y])
    return [lon, lat]


def raster(file, values):
    with rasterio.open(file, "w", "GTiff", 12, 9, 1, SYSTEM, TRANSFORM, "float64", -9999) as out:
        out.write(values, 1)
    return file


def table(file, header, points):
    rows = [header, *(",".join(map(str, point)) for point in points)]
    pathlib.Path(file).write_text("\n".join(rows))
    return file


def features(file, *shapes, **properties):
    """A point for each list of one cell, and a line for any other."""

    def feature(cells):
        points = [lonlat(cell) for cell in cells]
        kind, at = ("Point", points[0]) if len(points) == 1 else ("LineString", points)
        geometry = {"type": kind, "coordinates": at}
        return {"type": "Feature", "properties": properties, "geometry": geometry}

    collection = {"type": "FeatureCollection", "features": list(map(feature, shapes))}
    pathlib.Path(file).write_text(json.dumps(collection))
    return file


def command(name, *flags):
    words = [sys.executable, "-m", "gridhop", name, "land.tif", "--lengths", "metres", *flags]
    subprocess.run(words, check=True, capture_output=True)


def assert_as_the_command(field, *flags):
    command("field", *flags, "-o", "costs.npy", "--nearest", "nearest.npy")
    assert_array_equal(field.costs, np.load("costs.npy"))
    assert_array_equal(field.nearest_indices + 1, np.load("nearest.npy"))


def load(**options):
    return gridhop.load("land.tif", lengths="metres", **options)


@pytest.fixture(autouse=True)
def land(rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values = rng.integers(1, 10, (9, 12)).astype(float)
    values[WALL] = -9999
    raster("land.tif", values)


def test_rows_that_are_passed_over_are_named_and_keep_their_indices():
    cells = {"far": OUTSIDE, "west": (1, 1), "lake": WALL, "east": (7, 10)}
    file = table("clinics.csv", "name,lon,lat", [(name, *lonlat(it)) for name, it in cells.items()])
    with pytest.warns(UserWarning, match="passed over") as caught:
        field = load().field_to(pathlib.Path(file))
    assert [str(it.message) for it in caught] == [
        'clinics.csv: 1 outside the map, passed over: line 2 ("far")',
        'clinics.csv: 1 on a wall, passed over: line 4 ("lake")',
    ]
    assert {it.filename for it in caught} == {__file__}
    assert [field.nearest_indices[it] for it in [(1, 1), (7, 10), WALL]] == [1, 3, -1]
    assert_as_the_command(field, "--to-file", file)


def test_all_cells_of_a_feature_have_its_index_and_its_starting_cost():
    file, grid = features("roads.geojson", [(0, 0), (0, 3)], [(8, 11)]), load()
    field = grid.field_from(file)
    assert np.argwhere(field.costs == 0).tolist() == [[0, 0], [0, 1], [0, 2], [0, 3], [8, 11]]
    assert_as_the_command(field, "--from-file", file)
    later = grid.start_field_from(file, starting_costs=[5, 2]).result()
    grid[3, 3] = 1
    later.update()
    assert (later.costs[0, :4].tolist(), later.costs[8, 11]) == ([5] * 4, 2)
    assert (later.nearest_indices[0, 3], later.nearest_indices[8, 11]) == (0, 1)
    assert grid.field_to(file, starting_costs=np.full(grid.shape, 4)).cost((0, 2)) == 4
    with pytest.raises(ValueError, match="each of the file's 2 sources"):
        grid.field_from(file, starting_costs=[1] * 5)


def test_a_rasters_indices_are_its_values_less_one():
    zones, grid = np.zeros((9, 12)), load()
    zones[0, :2], zones[8, 3], zones[WALL] = 7, 12, 12
    with pytest.warns(UserWarning, match=r"1 of 4 cells: \(4, 6\)"):
        field = grid.field_from(raster("zones.tif", zones))
    assert np.unique(field.nearest_indices).tolist() == [-1, 6, 11]
    assert_as_the_command(field, "--from-file", "zones.tif")
    zones[WALL] = 0
    with pytest.raises(ValueError, match="each value from 1 to the greatest"):
        grid.field_from(raster("zones.tif", zones), starting_costs=[3, 4])
    assert grid.field_from("zones.tif", starting_costs=np.arange(12)).cost((8, 3)) == 11
    zones[8, 3] = 0.5
    field = grid.field_from(raster("halves.tif", zones))
    assert field.cost((8, 3)) == 0
    with pytest.raises(ValueError, match=r"0\.5 at \(8, 3\) is not a whole number"):
        _ = field.nearest_indices
    zones[8, 3] = -2
    with pytest.raises(ValueError, match="negative values"):
        grid.field_from(raster("negative.tif", zones), starting_costs=[0] * 7)


def test_a_source_under_another_is_named_with_the_nearest_indices():
    field = load().field_from(table("twins.csv", "x,y", [(2, 1), (2, 1)]))
    with pytest.warns(UserWarning, match="line 3 under line 2"):
        assert field.nearest_indices.max() == 0


def test_paths_take_files_at_both_ends():
    grid, starts = load(), table("starts.csv", "x,y", [(1, 0), (0, 8)])
    goals = features("goals.geojson", [(2, 11)], [(8, 9)])
    cost = grid.path_cost([(0, 1), (8, 0)], [(2, 11), (8, 9)])
    assert grid.path(starts, goals).cost == grid.path_cost(starts, goals) == cost
    assert grid.outcome(starts, goals).path.cost == cost
    assert grid.start_path(starts, goals).result().cost == cost
    assert grid.connected(starts, goals)
    lake = features("lake.geojson", [WALL])
    with pytest.warns(UserWarning, match="lake.geojson: 1 on a wall"):
        assert grid.path(starts, lake) is None
    assert grid.path(starts, lake, within=10)[-1] in [(3, 6), (5, 6)]
    with pytest.warns(UserWarning, match="1 on a wall, passed over: line 3"):
        grid.field_from(starts, size=2)


@pytest.mark.parametrize(("keyword", "place"), [("world", world), ("lonlat", lonlat)])
def test_x_and_y_are_read_and_written_as_the_flags_say(keyword, place):
    file = table("start.csv", "x,y", [place((2, 3))])
    with pytest.raises(ValueError, match=rf"add load\(\.\.\., {keyword}=True\)"):
        load().field_from(file)
    goal, grid = table("goal.csv", "x,y", [place((8, 11))]), load(**{keyword: True})
    command("path", f"--{keyword}", "--from-file", file, "--to-file", goal, "-o", "its.geojson")
    expected = json.loads(pathlib.Path("its.geojson").read_text())["features"]
    assert_allclose(expected[0]["geometry"]["coordinates"][0], place((2, 3)), rtol=1e-8)
    for each in (grid, pickle.loads(pickle.dumps(grid))):
        each.path(file, goal).save("ours.geojson")
        assert json.loads(pathlib.Path("ours.geojson").read_text())["features"] == expected


def test_links():
    ferry = features("ferry.geojson", [(0, 0), (3, 3), (8, 11)], cost=7, name="ferry")
    lost = features("lost.geojson", [(0, 0), OUTSIDE], cost=1)
    with pytest.warns(UserWarning, match="an end outside the map") as caught:
        grid = load(links=[ferry, pathlib.Path(lost)])
    assert caught[0].filename == __file__
    path = grid.path((8, 11), (0, 0))
    assert (path.cost, path.jumps[0].name) == (7, "ferry")
    with rioxarray.open_rasterio("land.tif") as land:
        labelled = gridhop.from_xarray(land, lengths="metres", links=ferry)
    field = labelled.field_from(table("start.csv", "lon,lat", [lonlat((1, 0))]))
    assert_array_equal(field.costs, grid.field_from((1, 0)).costs)
    assert_as_the_command(field, "--from", "0,1", "--links", ferry)


def test_mistakes_name_their_mend():
    grid = load()
    with pytest.raises(ValueError, match=r"(?s)swapped\.csv, line 2.*the longitude first"):
        grid.field_from(table("swapped.csv", "lon,lat", [lonlat((1, 1))[::-1]]))
    with pytest.raises(ValueError, match="outside the raster"):
        grid.field_from(features("far.geojson", [OUTSIDE]))
    with pytest.raises(FileNotFoundError, match=r"none\.csv"):
        grid.path((0, 0), "none.csv")
    with pytest.raises(TypeError, match="add_link"):
        load(links=[((0, 0), (1, 1))])
    with pytest.raises(ValueError, match="world=True or lonlat=True"):
        load(world=True, lonlat=True)
    with pytest.raises(ValueError, match="without world=True"):
        gridhop.loads("..", world=True)
    with pytest.raises(ValueError, match="a part of it can be read by from_xarray"):
        load(max_cells=9)


def test_a_file_is_not_read_as_cells_in_silence_where_an_array_has_coordinates():
    line = {"type": "LineString", "coordinates": [[1.2, 3.2], [2.2, 3.2]]}
    feature = {"type": "Feature", "properties": {"cost": 1}, "geometry": line}
    pathlib.Path(file := "road.geojson").write_text(json.dumps(feature))
    even = xarray.DataArray(np.ones((5, 5)), {"lat": np.arange(4, -1, -1), "lon": np.arange(5)})
    uneven = even.assign_coords(lat=[9, 4, 2, 1, 0])
    for ask in (
        lambda: gridhop.Grid(even).field_from(file),
        lambda: gridhop.from_xarray(uneven).path((0, 0), file),
        lambda: gridhop.from_xarray(uneven, links=iter([file])),
    ):
        with pytest.warns(UserWarning, match="road.geojson is read by columns and rows"):
            ask()
    assert gridhop.from_xarray(even, lengths="metres").field_from(file).cost((1, 1)) == 0
    assert gridhop.Grid(even).field_from(table("cells.csv", "x,y", [(1, 3)])).cost((3, 1)) == 0


def test_no_output_replaces_the_sources():
    file = pathlib.Path(table("clinics.csv", "x,y", [(1, 1)]))
    with pytest.raises(ValueError, match=r"clinics\.csv"):
        load().field_from(file).save(file)
    assert file.read_text() == "x,y\n1,1"


def test_a_cluster_says_that_it_takes_no_files(client):
    with rioxarray.open_rasterio("land.tif") as land:
        with pytest.raises(TypeError, match="a list of"):
            gridhop.dask.field_from(client, land, (0, 0), links="ferry.geojson")
        with pytest.raises(TypeError, match="a position is"):
            gridhop.dask.field_from(client, land, "clinics.csv")
