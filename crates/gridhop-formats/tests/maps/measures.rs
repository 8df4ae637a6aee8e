//! Lengths, heights and slopes, from options, arrays and map files.

use std::fs;

use gridhop::{Lengths, Moves, Slope, Unit, WALL, Wrap};
use gridhop_formats::internal::{check_field_file, coded_array, with_heights, with_raster};
use gridhop_formats::{Error, Georeference, Loader, Map, Meaning};

use crate::{assert_noted, cost, costs, legend};

const METRE_CELLS: [f64; 6] = [500_000.0, 10.0, 0.0, 4_100_000.0, 0.0, -40.0];

pub(crate) fn ones(
    loader: Loader,
    size: (u32, u32),
    at: [f64; 6],
    system: &str,
) -> Result<Map, Error> {
    let place = Georeference::new(at, size, Some(system).filter(|it| !it.is_empty()))?;
    with_raster(loader, Some(place), None).array(size, vec![1.0; (size.0 * size.1) as usize])
}

fn in_metres(size: (u32, u32), at: [f64; 6], system: &str) -> Result<Map, Error> {
    ones(Loader::new().metres(true), size, at, system)
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64) {
    assert!((found.unwrap() / expected - 1.0).abs() < 1e-9, "{found:?} is not {expected}");
}

#[track_caller]
fn assert_fails(result: Result<Map, Error>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message} lacks one of {parts:?}");
}

#[test]
fn a_projected_raster_is_measured_in_metres_whatever_its_unit() {
    let compound = r#"COMPD_CS["C",PROJCS["P",GEOGCS["G",UNIT["degree",0.017]],UNIT["foot",0.3048]],VERT_CS["H",UNIT["metre",1]]]"#;
    for (system, metres) in
        [("EPSG:32612", 1.0), ("2229", 1200.0 / 3937.0), (compound, 0.3048), ("", 1.0)]
    {
        let map = in_metres((2, 2), METRE_CELLS, system).unwrap();
        assert_near(cost(&map, (0, 0), (1, 1)), 10_f64.hypot(40.0) * metres);
        assert_eq!(map.notes().concat().contains("map units"), system.is_empty());
    }
    let spelled = in_metres((2, 2), METRE_CELLS, "+proj=utm +zone=12 +units=km").unwrap();
    assert_near(cost(&spelled, (0, 0), (1, 0)), 10_000.0);
    let turned = in_metres((2, 1), [0.0, 3.0, 8.0, 0.0, 4.0, -6.0], "EPSG:32612").unwrap();
    assert_eq!(*turned.grid().lengths(), Lengths::CellSize { width: 5.0, height: 10.0 });
}

/// The lengths are those of PROJ's `geod`, or of arcs of the equator.
#[test]
fn degrees_and_web_mercator_are_measured_on_the_ellipsoid() {
    let degree = 6_378_137.0_f64.to_radians();
    let map = in_metres((2, 2), [0.0, 1.0, 0.0, 1.5, 0.0, -1.0], "EPSG:4326").unwrap();
    assert_near(cost(&map, (0, 1), (1, 1)), degree);
    assert_near(cost(&map, (0, 1), (0, 0)), 110_574.388_557_8);
    assert_near(cost(&map, (1, 0), (0, 1)), 156_899.568_291_3);
    let y = 6_378_137.0 * 60_f64.to_radians().tan().asinh();
    let web = in_metres((2, 1), [0.0, degree, 0.0, y + 5.0, 0.0, -10.0], "EPSG:3857").unwrap();
    let plain = in_metres((2, 1), [0.0, 1.0, 0.0, 60.5, 0.0, -1.0], "EPSG:4326").unwrap();
    assert_near(cost(&web, (0, 0), (1, 0)), cost(&plain, (0, 0), (1, 0)).unwrap());
}

#[test]
fn a_global_raster_wraps_in_metres_unless_told_otherwise() {
    let globe = [-180.0, 10.0, 0.0, 95.0, 0.0, -10.0];
    let wrap =
        |loader, width| ones(loader, (width, 19), globe, "4326").unwrap().grid().rules().wrap;
    assert_eq!(wrap(Loader::new().metres(true), 36), Wrap::X);
    assert_eq!(wrap(Loader::new().metres(true), 35), Wrap::None);
    assert_eq!(wrap(Loader::new().metres(true).wrap(Wrap::None), 36), Wrap::None);
    assert_eq!(wrap(Loader::new(), 36), Wrap::None);
}

#[test]
fn lengths_that_cannot_be_had_name_their_mend() {
    let rotated = [0.0, 1.0, 0.1, 0.0, 0.1, -1.0];
    assert_fails(in_metres((2, 2), rotated, "EPSG:4326"), &["rotated", "gdalwarp"]);
    assert_fails(in_metres((2, 2), [0.0, 1.0, 0.5, 0.0, 0.0, -1.0], ""), &["sheared", "gdalwarp"]);
    assert_fails(in_metres((2, 2), METRE_CELLS, "EPSG:4326"), &["latitude", "-a_srs"]);
    assert_fails(in_metres((2, 2), METRE_CELLS, "UTM"), &["\"UTM\"", "WKT"]);
    let read = |loader: Loader| loader.read("1,2".as_bytes());
    assert_fails(read(Loader::new().metres(true)), &["no georeference", "--cell-size"]);
    assert_fails(read(Loader::new().metres(true).cell_size(1.0, 2.0)), &["keep one"]);
    assert_fails(read(Loader::new().moves(Moves::HexOddR).cell_size(1.0, 2.0)), &["hexagons"]);
    assert_fails(read(Loader::new().elevation("dem.tif")), &["--slope tobler"]);
}

#[test]
fn the_map_itself_holds_the_heights_unless_others_are_given() {
    let dem = "ncols 5\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 10\n-5 0 5 -9999 7";
    let map = Loader::new().slope(Slope::Naismith).read(dem.as_bytes()).unwrap();
    assert_eq!(costs(&map), [1.0, 1.0, 1.0, WALL, 1.0]);
    assert_near(cost(&map, (0, 0), (2, 0)), 20.0 * (0.72 + 3.0));
    let shore = legend(&["..-1=wall", "6..=2"]).slope(Slope::Tobler).read(dem.as_bytes()).unwrap();
    assert_eq!(costs(&shore), [WALL, 1.0, 1.0, WALL, 2.0]);
    assert_eq!(shore.grid().slope().unwrap().1[4], 7.0);
    let walker = Loader::new().slope(Slope::Naismith);
    assert_fails(walker.read("S.E".as_bytes()), &["S at 0,0", "--elevation"]);
    assert_fails(walker.array((2, 1), [0.0, -3e38]), &["height at 1,0", "-a_nodata -3e38"]);
    let numbers = std::array::from_fn(|code| code as f64);
    let coded =
        coded_array(&with_raster(walker.clone(), None, Some(9.0)), (3, 1), vec![0, 1, 9], &numbers);
    assert_eq!(costs(&coded.unwrap()), [1.0, 1.0, WALL]);
    let given = with_heights(walker, (3, 1), vec![0.0, 1.0, f64::NAN], None);
    let map = given.read("S2E".as_bytes()).unwrap();
    assert_eq!(costs(&map), [1.0, 2.0, WALL]);
    assert_near(cost(&map, (0, 0), (1, 0)), 2.0 * 6.72);
}

#[test]
fn heights_that_lie_elsewhere_are_refused_with_the_command_that_aligns_them() {
    let with = |size: (u32, u32), at, system| {
        let place = Georeference::new(at, size, Some(system)).ok();
        let heights = vec![0.0; (size.0 * size.1) as usize];
        let loader = with_heights(Loader::new().slope(Slope::Tobler), size, heights, place);
        ones(loader, (2, 2), METRE_CELLS, "EPSG:32612")
    };
    let command = "gdalwarp -t_srs EPSG:32612 -te 500000 4099920 500020 4100000 -ts 2 2";
    assert_fails(with((3, 2), METRE_CELLS, "EPSG:32612"), &["3×2", command]);
    let shifted = [500_005.0, 10.0, 0.0, 4_100_000.0, 0.0, -40.0];
    assert_fails(with((2, 2), shifted, "EPSG:32612"), &["500005", command]);
    assert_fails(with((2, 2), METRE_CELLS, "EPSG:32613"), &["EPSG:32613", command]);
    let south_up = [500_000.0, 10.0, 0.0, 4_099_920.0, 0.0, 40.0];
    assert_fails(with((2, 2), south_up, "EPSG:32612"), &["(south up), but", command]);
    assert_noted(&with((2, 2), METRE_CELLS, "EPSG:26912").unwrap(), "heights in metres");
}

#[test]
fn a_map_file_names_its_lengths_and_heights_and_flags_override_them() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("map.toml");
    fs::write(folder.path().join("dem.csv"), "0,2,\n0,0,0").unwrap();
    let load = |loader: Loader, keys: &str| {
        fs::write(&file, format!("floors = ['''\n...\n...''']\n{keys}")).unwrap();
        loader.load(&file)
    };
    let keys = "version = 2\ncell_size = [2, 50]\nslope = [[0, 1], [2, 5]]\nelevation = 'dem.csv'";
    let map = load(Loader::new(), keys).unwrap();
    assert_eq!((cost(&map, (0, 0), (1, 0)), costs(&map)[2]), (Some(6.0), WALL));
    assert!(check_field_file(&map, folder.path().join("dem.csv")).is_err());
    assert_eq!(cost(&load(Loader::new().metres(false), keys).unwrap(), (0, 0), (1, 0)), Some(5.0));
    for (keys, parts) in [
        ("cell_size = [1, 2]", ["line 4", "version = 2"]),
        ("moves = 16", ["line 4", "version = 2"]),
        ("version = 2\ncell_size = 3", ["line 5", "[width, height]"]),
        ("version = 2\ncell_size = [0, 1]", ["line 5", "0 wide"]),
        ("version = 2\nlengths = 'feet'", ["line 5", "\"metres\""]),
        ("version = 2\ncell_size = [1, 1]\nlengths = 'meters'", ["line 6", "keep one"]),
        ("version = 2\nslope = [[1, 1], [0, 1]]", ["line 5", "0 comes after 1"]),
        ("version = 2\nrow_lengths = [[1, 1, 1, 1, 1]]", ["1 rows", "all 2"]),
        ("version = 2\nslope = 'tobler'\nelevation = 'map.toml'", ["toml format", "no raster"]),
        ("version = 2\nslope = 'tobler'\nelevation = 'gone.tif'", ["gone.tif", "relative"]),
    ] {
        assert_fails(load(Loader::new(), keys), &parts);
    }
}

#[test]
fn lengths_and_heights_survive_saving() {
    let folder = tempfile::tempdir().unwrap();
    let heights = vec![0.0, 900.5, f64::NAN, -3.0, 1e-7, 40.0];
    let table = Slope::Table(vec![(-1.0, 3.0), (1e-9, 1.0), (1.0, 7.5)]);
    for (loader, has_unit) in [
        (Loader::new().moves(Moves::Sixteen), false),
        (Loader::new().cell_size(0.1, 1e-7), false),
        (Loader::new().metres(true), false),
        (Loader::new().slope(Slope::Tobler), false),
        (with_heights(Loader::new().slope(table), (3, 2), heights, None), true),
    ] {
        let mut map = ones(loader, (3, 2), [5.0, 0.1, 0.0, 60.0, 0.0, -0.1], "4326").unwrap();
        if has_unit {
            map.add_unit(Unit::new("mule"), [("1", Meaning::Cost(2.0))]).unwrap();
        }
        map.save(folder.path().join("saved.toml")).unwrap();
        let copy = Loader::new().load(folder.path().join("saved.toml")).unwrap();
        let facts = |map: &Map| {
            let grid = if has_unit { map.grid().seen_by("mule").unwrap() } else { map.grid() };
            let field = grid.field_from([(0, 0)]).unwrap().costs().unwrap();
            format!("{:?} {:?} {:?} {field:?}", grid.rules(), grid.lengths(), grid.slope())
        };
        assert_eq!(facts(&copy), facts(&map));
    }
}

fn warnings(map: &Map) -> String {
    crate::warnings_of(map).concat()
}

#[test]
fn slopes_over_lengths_in_cells_get_a_note_unless_those_were_asked_for() {
    let walker = || Loader::new().slope(Slope::Naismith);
    let map = walker().array((2, 1), [0.0, 1.0]).unwrap();
    assert_near(cost(&map, (0, 0), (1, 0)), 6.72);
    assert_noted(&map, "--cell-size");
    assert_eq!(warnings(&map), "");
    let place = Georeference::new(METRE_CELLS, (2, 1), Some("EPSG:32612")).ok();
    let placed = with_heights(walker(), (2, 1), vec![0.0, 1.0], place);
    let warning = warnings(&placed.array((2, 1), [1.0; 2]).unwrap());
    assert!(["only the heights", "10 by 40", "--cell-size"].iter().all(|it| warning.contains(it)));
    for loader in [placed.clone().metres(false), placed.cell_size(10.0, 40.0)] {
        assert!(!loader.array((2, 1), [1.0; 2]).unwrap().notes().concat().contains("--cell-size"));
    }
}

#[test]
fn heights_are_converted_from_the_unit_that_their_file_declares() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    fs::write(file("dem.asc"), "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 10\n5 100")
        .unwrap();
    let feet = r#"PROJCS["P",GEOGCS["G",UNIT["degree",0.017]],UNIT["foot",0.3048]]"#;
    let with = |unit: &str| format!(r#"{feet},VERTCS["H",VDATUM["H"],UNIT[{unit}]]"#);
    for (system, band, height, is_doubted) in [
        (with(r#""foot",0.3048"#), "", 30.48, false),
        (with(r#""Meter",1.0"#), "", 100.0, false),
        ("Projection UTM\nZunits FEET\nUnits METERS".into(), "", 30.48, false),
        (with(r#""foot",0.3048],PARAMETER["Direction",-1.0"#), "", -30.48, false),
        (with(r#""Meter",1.0],AXIS["Depth",DOWN"#), "ft", -30.48, false),
        (feet.into(), "ft", 30.48, false),
        (feet.into(), "m", 100.0, false),
        (feet.into(), "", 100.0, true),
    ] {
        fs::write(file("dem.prj"), &system).unwrap();
        let band =
            format!(r#"<PAMRasterBand band="1"><UnitType>{band}</UnitType></PAMRasterBand>"#);
        fs::write(file("dem.asc.aux.xml"), format!("<PAMDataset>{band}</PAMDataset>")).unwrap();
        let walker = Loader::new().slope(Slope::Tobler);
        for loader in [walker.clone(), walker.clone().elevation(file("dem.asc"))] {
            let map = loader.load(file("dem.asc")).unwrap();
            assert_near(Some(map.grid().slope().unwrap().1[1]), height);
            assert_eq!(warnings(&map).contains("gdal_calc.py"), is_doubted, "{system} {band}");
        }
        let own = walker.cell_size(10.0, 10.0).load(file("dem.asc")).unwrap();
        assert_eq!(own.grid().slope().unwrap().1[1], 100_f64.copysign(height));
    }
}

#[test]
fn voids_that_are_not_declared_get_a_warning() {
    for void in [-32768.0, -9999.0] {
        let walker = Loader::new().slope(Slope::Tobler);
        let warning = warnings(&walker.array((2, 1), [0.0, void]).unwrap());
        assert!(warning.contains("at 1,0") && warning.contains(&format!("-a_nodata {void}")));
        assert_eq!(
            warnings(&with_raster(walker, None, Some(void)).array((2, 1), [0.0, void]).unwrap()),
            ""
        );
    }
}

#[test]
fn a_projection_that_stretches_lengths_gets_a_note() {
    let at_60_north = [1e6, 500.0, 0.0, 8_362_699.0, 0.0, -500.0];
    assert_noted(&in_metres((2, 2), at_60_north, "EPSG:3395").unwrap(), "as 1.99 m");
    for (at, system) in [(at_60_north, "EPSG:3857"), (METRE_CELLS, "EPSG:32612")] {
        assert!(!in_metres((2, 2), at, system).unwrap().notes().concat().contains("projection"));
    }
}
