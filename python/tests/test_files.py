"""Files, pictures and the command."""

import json
import pathlib
import subprocess
import sys
import sysconfig
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridhop


def test_a_saved_grid_loads_the_same(rough, rng, tmp_path):
    rough.moves, rough.corners, rough.starts = 8, "one", (2, 3)
    rough.set_thin_wall((4, 4), "east")
    rough[7, 7], rough[8, 8] = 0, 0.1
    rough.save(tmp_path / "level.toml")
    loaded = gridhop.load(tmp_path / "level.toml")
    assert repr(loaded) == repr(rough)
    assert loaded.starts.tolist() == [[2, 3]]
    assert_array_equal(loaded.costs, rough.costs)
    assert_array_equal(loaded.closed_masks, rough.closed_masks)
    points = rng.integers(0, rough.shape, (9, 2))
    assert_array_equal(loaded.matrix(points), rough.matrix(points))


def test_answers_are_saved_by_extension(tmp_path):
    grid = gridhop.loads("S.#\n..E")
    grid.field_from((0, 0)).save(tmp_path / "field.npy")
    assert_array_equal(np.load(tmp_path / "field.npy"), [[0, 1, np.inf], [1, 2, 3]])
    grid.path((0, 0), (1, 2)).save(tmp_path / "route.json")
    last = json.loads((tmp_path / "route.json").read_text())["path"][-1]
    assert last == {"x": 2, "y": 1, "floor": 0}


def test_everything_shows_as_a_picture(tmp_path):
    grid = gridhop.loads("S.#\n..E")
    for shown, title in [
        (grid, "Terrain"),
        (grid.path((0, 1), (1, 2)), "Cost 2, in 2 steps"),
        (grid.field_to((1, 0)), "Cost to the goal"),
    ]:
        assert shown._repr_png_().startswith(b"\x89PNG")
        assert title in ElementTree.fromstring(shown.to_svg()).itertext()
        assert "<b> & </b>" in ElementTree.fromstring(shown.to_svg(title="<b> & </b>")).itertext()
        shown.save(tmp_path / "picture.svg")
        assert (tmp_path / "picture.svg").read_text(encoding="utf-8") == shown.to_svg()


def test_load_takes_the_readers_options():
    assert gridhop.loads("1,2\n3,4", csv_labels="row").costs.tolist() == [[3, 4]]
    assert gridhop.loads("1,2\n3,4", csv_labels="column").costs.tolist() == [[2], [4]]
    assert gridhop.loads(b"12", format="text", step="mean").path_cost((0, 0), (0, 1)) == 1.5
    level = """<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="tiles" tilewidth="8" tileheight="8"/>
        <layer name="Lava" width="2" height="1"><data encoding="csv">0,1</data></layer></map>"""
    assert "wall_layers=" in " ".join(gridhop.loads(level).notes)
    assert gridhop.loads(level, wall_layers="lava").costs.tolist() == [[1, np.inf]]
    assert "2×1" in gridhop.loads(level).info()  # noqa: RUF001


def test_a_raster_keeps_its_place(tmp_path):
    raster = gridhop.loads("ncols 2\nnrows 2\nxllcorner 600\nyllcorner 400\ncellsize 30\n1 5 2 2")
    raster.field_from(raster.cells_at((601, 459))).save(tmp_path / "field.tif")
    saved = gridhop.load(tmp_path / "field.tif", cells={0: 0})
    assert saved.centres([(0, 0), (1, 1)]).tolist() == [[615, 445], [645, 415]]
    assert saved.costs[:, 0].tolist() == [0, 1.5]
    with pytest.raises(IndexError, match="600 to 660"):
        raster.cells_at((459, 601))


def test_real_maps(shared):
    level = gridhop.load(shared / "tiled/manaworld/maps/013-2.tmx")
    assert level.path((41, 64), (25, 38)).cost == 40
    assert level.notes
    chasm = gridhop.load(shared / "tiled/terra-arcana/chasm.tmx", cells={"99..": "wall"})
    assert chasm.path_cost((2, 14), (16, 14)) == 20
    raster = gridhop.load(shared / "rasters/resistance_TestArea1.asc")
    assert raster.path_cost((2, 1), (352, 478)) == pytest.approx(4210.130047445232, rel=1e-9)


@pytest.mark.parametrize(
    "command",
    [[sys.executable, "-m", "gridhop"], [pathlib.Path(sysconfig.get_path("scripts"), "gridhop")]],
    ids=["module", "script"],
)
def test_the_command(command):
    def run(text):
        arguments = [*command, "path", "-", "--json"]
        return subprocess.run(arguments, input=text, capture_output=True, text=True, check=False)

    assert json.loads(run("S.3E").stdout)["cost"] == 5
    assert [run(text).returncode for text in ("S.E", "S#E", "S?E")] == [0, 1, 2]


def test_loading_and_saving_tell_their_progress(tmp_path):
    grid = gridhop.Grid(np.ones((3, 3)))
    told = []

    def tell(done, total):
        told.append(done == total)

    grid.save(tmp_path / "a.toml", progress=tell)
    grid.path((0, 0), (2, 2)).save(tmp_path / "a.csv", progress=tell)
    grid.field_from([(0, 0)]).save(tmp_path / "a.npy", progress=tell)
    gridhop.load(tmp_path / "a.toml", progress=tell)
    gridhop.loads("S.E", progress=tell)
    assert sum(told) == 5


def test_errors_in_files_give_cells_in_numpys_order(tmp_path):
    costs = np.ones((2, 2, 3))
    costs[0, 1, 2] = 0
    np.save(tmp_path / "a.npy", costs)
    with pytest.raises(ValueError, match=r"at \(0, 1, 2\)"):
        gridhop.load(tmp_path / "a.npy")
    with pytest.raises(ValueError, match=r"12 at \(0, 2\)"):
        gridhop.loads("P2 3 1 9 1 1 12")
