"""Labelled arrays in and out, and rasters by way of rioxarray."""

import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest
import rasterio.warp
import rioxarray
import xarray
from numpy.testing import assert_allclose, assert_array_equal
from rasterio import Affine

import gridhop

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore:::rioxarray.rioxarray")

PLACES = {
    "projected": ("EPSG:32612", Affine(30, 0, 300_000, 0, -10, 4_100_000)),
    "in feet": ("EPSG:2227", Affine(100, 0, 6e6, 0, -100, 2e6)),
    "in degrees": ("EPSG:4326", Affine(1 / 120, 0, 10, 0, -1 / 120, 60)),
    "south up": ("EPSG:3857", Affine(500, 0, 1e6, 0, 500, 8e6)),
    "rotated": ("EPSG:32612", Affine(24, 18, 300_000, 18, -24, 4_100_000)),
    "unnamed": ("+proj=aea +lat_1=20 +lat_2=60 +lon_0=-96 +datum=WGS84", Affine.scale(30, -30)),
}


def written(file, values, place="projected", nodata=255):
    crs, transform = PLACES[place]
    array = xarray.DataArray(values, dims=["y", "x"]).rio.write_crs(crs).rio.write_nodata(nodata)
    array.rio.write_transform(transform).rio.to_raster(file)
    with rioxarray.open_rasterio(file) as opened:
        return opened.load()


@pytest.fixture
def values(rng):
    return rng.choice(np.array([1, 2, 5, 9, 255], np.uint8), (9, 12))


@pytest.mark.parametrize("place", PLACES)
def test_a_band_is_read_and_written_as_its_file_is(place, values, tmp_path):
    file = tmp_path / "land.tif"
    land, source = written(file, values, place), np.argwhere(values == 1)[0]
    fields = [
        grid.field_from(source)
        for grid in (
            gridhop.load(file, lengths="metres"),
            gridhop.from_xarray(land, lengths="metres"),
            gridhop.from_xarray(land.where(land != 255).chunk(4), lengths="metres"),
            gridhop.Grid(land, lengths="metres", moves=8, step="mean", corners="always"),
        )
    ]
    assert np.isinf(fields[0].costs[values == 255]).all()
    for field in fields:
        assert_allclose(field.costs, fields[0].costs, rtol=1e-12)
        field.to_xarray().rio.to_raster(tmp_path / "out.tif")
        with rioxarray.open_rasterio(tmp_path / "out.tif") as out:
            assert_array_equal(out[0], field.costs)
            assert out.rio.crs == land.rio.crs
            assert out.rio.transform().almost_equals(land.rio.transform(), 1e-9)
    assert fields[1].to_xarray().coords.identical(land[0].coords)


@pytest.mark.parametrize("place", ["projected", "rotated"])
def test_a_slice_lies_where_it_was_cut(place, values, tmp_path):
    land = written(tmp_path / "land.tif", values, place)
    whole, part = (gridhop.from_xarray(it, lengths="metres") for it in (land, land[:, 2::2, 3:]))
    assert_allclose(part.centres([(0, 0), (1, 4)]), whole.centres([(2, 3), (4, 7)]), rtol=1e-12)


def test_latitudes_need_no_coordinate_system():
    globe = xarray.DataArray(np.ones((2, 360)), {"lat": [60, 0], "lon": np.arange(360)})
    with pytest.warns(UserWarning, match='in degrees.*lengths="metres"') as caught:
        gridhop.from_xarray(globe)
    assert caught[0].filename == __file__
    grid = gridhop.from_xarray(globe, lengths="metres")
    assert grid.path((1, 0), (1, 359)).length == pytest.approx(111_319.49079)
    assert grid.start_field_to((0, 0)).result().to_xarray().dims == ("lat", "lon")


def test_heights_keep_their_nodata_and_must_lie_on_the_map(values, tmp_path):
    land = written(tmp_path / "land.tif", np.ones_like(values))
    dem = written(
        tmp_path / "dem.tif", np.where(values == 255, -9999.9, values).astype("f4"), nodata=-9999.9
    )
    expected = gridhop.load(tmp_path / "dem.tif", slope="tobler")
    for grid in (
        gridhop.from_xarray(dem, slope="tobler"),
        gridhop.from_xarray(land, slope="tobler", elevation=dem),
        gridhop.load(tmp_path / "land.tif", slope="tobler", elevation=dem),
    ):
        assert_array_equal(np.isnan(grid.elevation), values == 255)
        assert_array_equal(grid.field_to(values == 9).costs, expected.field_to(values == 9).costs)
    with pytest.raises(ValueError, match=r"(?s)the heights lie at.*gdalwarp"):
        gridhop.from_xarray(land, slope="tobler", elevation=dem.assign_coords(x=dem.x + 30))


@pytest.mark.parametrize(
    ("crs", "unit", "tags", "factor"),
    [
        ("EPSG:32612", "ft", {}, 0.3048),
        ("EPSG:32612", "", {"units": "cm"}, 0.01),
        ("EPSG:32612", "", {"UNITS": "cm", "POSITIVE": "down"}, -0.01),
        ("EPSG:32612", "ft", {"positive": "down"}, -0.3048),
        ("EPSG:32612+5715", "", {}, -1),
        ("EPSG:32612+5715", "", {"positive": "up"}, 1),
        ("EPSG:2263+6358", "", {}, -1200 / 3937),
    ],
)
def test_units_of_height_and_depths_are_read_as_from_the_file(crs, unit, tags, factor, tmp_path):
    warnings.filterwarnings("ignore", ".*if you have done that already")
    file, stored = tmp_path / "dem.tif", np.array([[1.0, 20, 4], [9, 0, 7]])
    with rasterio.open(file, "w", "GTiff", 3, 2, 1, crs, PLACES["projected"][1], "float64") as out:
        out.write(stored, 1)
        out.set_band_unit(1, unit)
        out.update_tags(1, **tags)
    with rioxarray.open_rasterio(file) as opened:
        dem = opened.load()
    land = xarray.ones_like(dem).assign_attrs(units="km", positive="down")
    for grid in (
        gridhop.load(file, slope="tobler"),
        gridhop.from_xarray(dem, slope="tobler"),
        gridhop.Grid(dem, slope="tobler"),
        gridhop.from_xarray(land, slope="tobler", elevation=dem),
        gridhop.from_xarray(land, slope="tobler", elevation=file),
    ):
        assert_allclose(grid.elevation, stored * factor, rtol=1e-12)
    # Only under metres is there a unit to convert to.
    for grid in (
        gridhop.load(file, slope="tobler", cell_size=30),
        gridhop.Grid(dem[0], slope="tobler", cell_size=30),
        gridhop.Grid(np.ones((2, 3)), slope="tobler", cell_size=30, elevation=dem),
    ):
        assert_array_equal(grid.elevation, stored * np.sign(factor))


def test_heights_are_not_converted_twice_in_silence():
    attrs = {"crs": "EPSG:32612", "units": "ft", "positive": "down"}
    depths = xarray.DataArray(np.ones((2, 2)), {"y": [45, 15], "x": [15, 45]}, attrs=attrs)
    heights = (depths * -0.3048).assign_attrs(attrs)
    with pytest.warns(UserWarning, match="if you have done that already") as caught:
        gridhop.from_xarray(heights, slope="tobler")
    assert [str(it.message).split()[-1] for it in caught] == ['positive="up"', 'units="m"']
    grid = gridhop.from_xarray(heights.assign_attrs(units="m", positive="up"), slope="tobler")
    assert grid.elevation[0, 0] == -0.3048


def test_a_unit_of_height_is_that_of_the_band_that_holds_the_heights():
    warnings.filterwarnings("ignore", ".*if you have done that already")
    coords = {"band": [1, 2], "y": [45, 15], "x": [15, 45]}
    attrs = {"crs": "EPSG:32612", "units": ("m", "km")}
    bands = xarray.DataArray(np.ones((2, 2, 2)), coords, attrs=attrs)

    def height(array, **options):
        return gridhop.from_xarray(array, slope="tobler", **options).elevation[0, 0]

    assert (height(bands[0]), height(bands[1]), height(bands[1:])) == (1, 1000, 1000)
    assert height(bands[1], elevation=np.ones((2, 2))) == 1
    with pytest.warns(UserWarning, match="mask_and_scale"):
        assert height(bands[1].assign_attrs(scale_factor=0.001)) == 1


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize(
    ("stored", "nodata"), [(999.9, 999.9), (1e20, 1e20), (np.finfo("f4").min, -3.40282e38)]
)
def test_nodata_may_have_been_rounded(stored, nodata, dtype):
    land = xarray.DataArray(np.array([[1, stored]], "f4").astype(dtype), attrs={"nodata": nodata})
    for grid in (
        gridhop.from_xarray(land),
        gridhop.from_xarray(land, slope="tobler"),
        gridhop.Grid([[1, 1]], slope="tobler", elevation=land),
    ):
        assert grid.costs.tolist() == [[1, gridhop.WALL]]


def test_what_would_be_taken_wrongly_is_warned_of():
    land = xarray.DataArray([[1, 255]], attrs={"_FillValue": 255})
    with pytest.warns(UserWarning, match=r"nodata, 255 at \(0, 1\).*from_xarray") as caught:
        assert gridhop.Grid(land)[0, 1] == 255
    assert caught[0].filename == __file__
    assert gridhop.Grid(land, cells={255: "wall"})[0, 1] == gridhop.WALL
    assert gridhop.Grid(land[:, :1]).shape == (1, 1)
    with pytest.warns(UserWarning, match="mask_and_scale"):
        gridhop.from_xarray(land.assign_attrs(scale_factor=0.1))


def test_errors_name_the_mend():
    cube = xarray.DataArray(np.ones((2, 3, 3)), {"band": [1, 2], "y": [0, 1, 5], "x": [0, 1, 2]})
    for array, error, message in [
        (cube, ValueError, r"2 bands.*isel\(band=0\)"),
        (cube[0].T, ValueError, "transpose"),
        (cube[0, 0], ValueError, "rows and columns"),
        (cube[0], ValueError, "not evenly spaced"),
        (cube.to_dataset(name="land"), TypeError, r"\['land'\]"),
        (cube.values, TypeError, "Grid takes"),
    ]:
        with pytest.raises(error, match=message):
            gridhop.from_xarray(array, lengths="metres")


@pytest.fixture
def county():
    coords = {"band": [1], "lat": 60.3 - 0.1 * np.arange(3), "lon": 10.1 + 0.1 * np.arange(3)}
    return xarray.DataArray([[[1, 2, 3], [4, 5, np.nan], [7, 8, 9]]], coords)


@pytest.mark.parametrize(
    "use",
    [
        lambda grid, mask: grid.field_from(mask),
        lambda grid, mask: grid.field_from((0, 0), starting_costs=mask),
        lambda grid, mask: grid.path((0, 0), mask),
        lambda grid, mask: grid.path((0, 0), (1, 1), avoid=mask),
        lambda grid, mask: grid.path((0, 0), (1, 1), penalty=mask * 2),
        lambda grid, mask: grid.matrix(mask),
        lambda grid, mask: grid[mask],
        lambda grid, mask: grid.set_kind(mask, 1),
        lambda grid, mask: grid.__setitem__(np.s_[:, :], mask + 1),
        lambda grid, mask: grid.set_closed(mask, "east"),
        lambda grid, mask: grid.set_thin_wall(mask, "east"),
        lambda grid, mask: grid.add_group(~mask),
        lambda grid, mask: grid.centres(mask),
        lambda grid, mask: grid.field_to((0, 0)).next_cells(mask),
        lambda grid, mask: setattr(grid, "closed_masks", mask * 2),
        lambda grid, mask: setattr(grid, "starts", mask),
        lambda grid, mask: setattr(grid, "goals", mask),
    ],
)
def test_a_mask_may_have_a_band_and_must_lie_on_the_raster(county, use):
    grid, mask = gridhop.from_xarray(county, lengths="metres"), county == 2
    use(grid, mask)
    use(grid, mask.assign_coords(lat=mask.lat.astype("f4")))
    for other, fault in [(mask.sortby("lat"), "along 'lat'"), (mask.T, "another order")]:
        with pytest.warns(UserWarning, match=fault) as caught:
            use(grid, other)
        assert caught[0].filename == __file__


def test_costs_must_lie_on_the_cells_that_they_are_given_to(county):
    grid, flipped = gridhop.from_xarray(county, lengths="metres"), county.fillna(6).sortby("lat")
    grid[::-1, 1:] = flipped[..., 1:]
    assert grid.costs.tolist() == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
    with pytest.warns(UserWarning, match="along 'lat'"):
        grid[:2] = flipped[:, 1:]
    with pytest.warns(UserWarning, match="along 'lat'"):
        gridhop.Grid(county[0], cell_size=30, slope="tobler", elevation=flipped)


def test_sources_on_nodata_are_named(county):
    grid = gridhop.from_xarray(county, lengths="metres")
    with pytest.warns(UserWarning, match=r"goals on walls.* 1 of 2: \(1, 2\)$"):
        grid.field_to([(0, 0), (1, 2)])
    with pytest.warns(UserWarning, match="sources on walls"):
        grid.start_field_from((1, 2))
    grid.field_from([])
    gridhop.Grid(county.values[0]).field_from((1, 2))


def test_a_pickled_grid_gives_arrays_that_align(county):
    grid = gridhop.from_xarray(county, lengths="metres")
    for _ in range(2):
        grid = pickle.loads(pickle.dumps(grid))
        costs = grid.field_from((0, 0)).to_xarray()
        assert (costs + county[0]).shape == (3, 3)
        assert costs.rio.crs == "EPSG:4326"


def test_longitudes_and_latitudes_find_their_cells(values, tmp_path):
    grid = gridhop.from_xarray(written(tmp_path / "land.tif", values), lengths="metres")
    (lon,), (lat,) = rasterio.warp.transform("EPSG:32612", "EPSG:4326", *grid.centres((4, 7)).T)
    assert grid.cells_at((lon, lat), lonlat=True).tolist() == [[4, 7]]
    with pytest.raises(IndexError, match="longitude first"):
        grid.cells_at((lat, lon), lonlat=True)
    with pytest.raises(IndexError, match="lonlat=True"):
        grid.cells_at((lon, lat))


def test_a_plain_grid_gives_a_plain_array():
    costs = gridhop.Grid(np.ones((2, 1, 2))).field_from((0, 0, 0)).to_xarray()
    assert (costs.dims, costs[0].values.tolist()) == (("floor", "y", "x"), [[0, 1]])


def test_xarray_is_optional():
    program = (
        "import sys; sys.modules['xarray'] = None; import gridhop;"
        "gridhop.Grid([[1]], slope='tobler', elevation=[[0]]).field_to((0, 0)).to_xarray()"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=False
    )
    assert run.stderr.endswith("pip install xarray\n")


def test_ten_sources_are_named_as_on_the_command_line():
    land = xarray.DataArray(np.full((2, 6), np.nan), {"y": [1, 0], "x": np.arange(6)})
    with pytest.warns(UserWarning, match=r"12 of 12: \(0, 0\), .*\(1, 3\), and 2 more$"):
        gridhop.from_xarray(land).field_from(land.isnull())
