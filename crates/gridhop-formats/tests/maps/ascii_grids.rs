//! ESRI ASCII grids, map coordinates, and the text formats that answers are saved in.

use std::fs;

use gridhop::{Corners, Moves, Pos, Step};
use gridhop_formats::{Loader, Map, internal};
use serde_json::{Value, json};

use crate::{assert_noted, assert_refused, drawn, legend, read};

const CLEAN: &str =
    "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 500\ncellsize 10\n1 -9999 2.5\n1 3 1\n";

#[test]
fn the_rules_and_the_unit_are_those_of_gis_tools() {
    let map = read(CLEAN);
    let rules = map.grid().rules();
    assert_eq!(
        (rules.moves, rules.step, rules.corners),
        (Moves::Eight, Step::Mean, Corners::Always)
    );
    assert_noted(&map, "add --lengths metres");
    assert_noted(&read(CLEAN.replace("cellsize 10", "dx 10\ndy 20")), "not square");
}

#[test]
fn every_spelling_gives_the_same_grid_in_the_same_place() {
    for text in [
        CLEAN.into(),
        format!(
            "\u{feff}\n{}",
            CLEAN.to_uppercase().replace('\n', "\t\r\n\r\n").replace(' ', " \u{a0}")
        ),
        CLEAN.replace("2.5\n1 3 ", "2,5 1\n3\n"),
        CLEAN.replace("xllcorner 100\nyllcorner 500", "yllcenter 505\nxllcenter 1.05e2"),
        CLEAN.replace("cellsize 10", "dy 10\ndx 10"),
        format!("NODATA_value 0\n{}", CLEAN.replace("-9999", "0.0")),
        format!("nodata_value nan\n{}", CLEAN.replace("-9999", "-nan")),
        format!("nodata_value -3.40282e+38\n{}", CLEAN.replace("-9999", "-3.4028234663852886e+38")),
    ] {
        let map = read(&text);
        assert_eq!(drawn(&map), ".#2.5/.3.", "{text}");
        assert_eq!(map.georeference().unwrap().transform(), [100.0, 10.0, 0.0, 520.0, 0.0, -10.0]);
    }
}

#[test]
fn faults_are_named() {
    for (from, to, cause) in [
        ("1 3 1", "1 3", "cut short: it has 5 values of a 3×2 grid"),
        ("1 3 1", "1 3 1 1", "line 7, column 7: the grid has more values"),
        ("1 3 1", "1 x 1", r#"line 7, column 3: "x" is not a number"#),
        ("1 3 1", "1 0 1", "--cell 0=wall"),
        ("cellsize 10", "cellsize 10\nnodata_value -1", "--cell=-9999=wall"),
        ("cellsize 10", "cellsize 0", "no cellsize"),
        ("cellsize 10", "cellsize 1e308", "not a finite number"),
        ("cellsize 10", "cellsize 10\nnrows 2", "nrows is given twice"),
        ("xllcorner", "west", r#""west" is not a key"#),
        ("ncols 3", "ncols 2.5", "not a whole number"),
    ] {
        assert_refused(CLEAN.replace(from, to), cause);
    }
}

#[test]
fn map_coordinates_find_their_cell() {
    let map = Loader::new().world(true).read(CLEAN.as_bytes()).unwrap();
    for (text, cell) in
        [("100,520", (0, 0)), ("110,510", (1, 1)), ("129.9, 519", (2, 0)), ("130,500", (2, 1))]
    {
        assert_eq!(map.position(text).unwrap(), Pos::from(cell), "{text}");
    }
    let fault = |text| map.position(text).unwrap_err().to_string();
    assert!(fault("99.9,510").contains("spans x 100 to 130, y 500 to 520"));
    assert!(fault("510,110").contains("x (easting or longitude) first"));
    assert!(
        Loader::new()
            .world(true)
            .read(&b"S.E"[..])
            .unwrap_err()
            .to_string()
            .contains("no georeference")
    );
}

#[test]
fn a_field_keeps_its_place_and_every_digit() {
    let folder = tempfile::tempdir().unwrap();
    let map = read(CLEAN.replace("cellsize 10", "dx 0.1\ndy 0.25"));
    let field = map.grid().field_from([(0, 0)]).unwrap();
    for name in ["field.asc", "field.tif", "field.tiff"] {
        map.save_field(folder.path().join(name), &field).unwrap();
        let back = legend(&["0=value"]).load(folder.path().join(name)).unwrap();
        assert_eq!(crate::costs(&back), field.costs().unwrap());
        assert_eq!(back.georeference(), map.georeference());
    }
}

fn geojson(map: &Map, from: (u32, u32), to: (u32, u32)) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("route.geojson");
    map.save_path(&file, &map.grid().query().path([from], [to]).unwrap()).unwrap();
    serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap()["features"].take()
}

#[test]
fn geojson_runs_through_the_centres_of_cells() {
    let map = read(CLEAN);
    let features = geojson(&map, (0, 0), (0, 1));
    assert_eq!(features[0]["geometry"]["coordinates"], json!([[105, 515], [105, 505]]));
    assert_eq!(features[0]["properties"], json!({"status": "found", "cost": 1.0, "length": 1.0}));
    assert_eq!(
        geojson(&map, (0, 0), (0, 0))[0]["geometry"]["coordinates"],
        json!([[105, 515], [105, 515]])
    );
    assert_eq!(geojson(&map, (0, 0), (1, 0)), json!([]));
}

#[test]
fn geojson_lists_jumps_with_their_names_as_text() {
    let mut map = read(".#.");
    let name = "\"}, \\ \u{1b}[2J";
    map.grid_mut().add_portal(gridhop::Portal::link((0, 0), (2, 0)).with_name(name)).unwrap();
    let jump = &geojson(&map, (0, 0), (2, 0))[1];
    assert_eq!(jump["properties"], json!({"jump": true, "portal": name}));
    assert_eq!(jump["geometry"]["coordinates"], json!([[0, 0], [2, 0]]));
}

#[test]
fn a_prj_file_gives_the_unit_and_goes_with_the_field() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    let wkt = r#"PROJCS["Site",GEOGCS["G",UNIT["Degree",0.01745]],UNIT["Foot_US",0.3048]]"#;
    for (name, text) in [("in.asc", CLEAN), ("in.prj", wkt), ("old.prj", "stale")] {
        fs::write(file(name), text).unwrap();
    }
    fs::write(file("roads.shp"), "").and(fs::write(file("roads.prj"), "kept")).unwrap();
    let map = Loader::new().load(file("in.asc")).unwrap();
    assert_noted(&map, "feet");
    assert!(
        internal::output_warning(&map, file("roads.asc")).is_some()
            && internal::output_warning(&map, file("old.asc")).is_none()
    );
    let field = map.grid().field_from([(0, 0)]).unwrap();
    for (grid, prj, text) in [
        ("new.asc", "new.prj", wkt),
        ("old.asc", "old.prj", wkt),
        ("roads.asc", "roads.prj", "kept"),
    ] {
        map.save_field(file(grid), &field).unwrap();
        assert_eq!(fs::read_to_string(file(prj)).unwrap(), text);
    }
}

#[test]
fn nodata_is_found_however_it_is_rounded_or_spelled() {
    let grid = |nodata: &str, cells: &str| {
        format!(
            "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value {nodata}\n{cells}"
        )
    };
    for (nodata, cell) in [
        ("9999.8999999999996362", "9999.900390625"),
        ("-3.3999999999999999612e+38", "-3.3999999521443642491e+38"),
        ("-3.4e+38", "-3.4028235e+38"),
        ("-1.79769313486232E+308", "-1.7976931348623157e308"),
        ("null", "null"),
        ("-9999", "-1.#IND00"),
        ("-1.#INF", "-1.#INF"),
        ("1.#QNAN", "1.#QNAN0"),
    ] {
        assert_eq!(crate::drawn(&read(grid(nodata, &format!("1.0 {cell} 1")))), ".#.", "{nodata}");
    }
    // Integers are exact.
    assert_eq!(crate::drawn(&read(grid("99999999", "1 100000000 99999999"))), ".100000000#");
}

#[test]
fn grass_grids_have_their_own_header_and_null() {
    let head = "north: 80\nsouth: 60\neast:30\nwest: 0\nrows: 2\ncols: 3\n";
    for (rest, expected) in [
        ("1 * 3\n* 5 6", ".#3/#56"),
        ("null: 255\n1 255 3\n* 5 6", ".#3/#56"),
        ("null: NA\nNA 2 3\n4 5 NA", "#23/45#"),
        ("type: float\nmultiplier: 2\nnull: 9\n0.5 9 1\n2 3 4", ".#2/468"),
    ] {
        let map = read(format!("{head}{rest}"));
        assert_eq!(crate::drawn(&map), expected);
        assert_eq!(map.georeference().unwrap().transform(), [0.0, 10.0, 0.0, 80.0, 0.0, -10.0]);
    }
    let map = read("north: 0:30N\nsouth: 0:30S\neast: 7W\nwest: 8:30W\nrows: 1\ncols: 1\n1");
    assert_eq!(map.georeference().unwrap().transform(), [-8.5, 1.5, 0.0, 0.5, 0.0, -1.0]);
    assert_noted(&map, "in degrees");
}

#[test]
fn a_prj_file_of_any_age_or_case_gives_the_unit() {
    for (name, text, note) in [
        ("in.prj", "Projection    GEOGRAPHIC\nDatum WGS84\nUnits DD\n", "in degrees"),
        ("in.prj", r#"COMPD_CS["W",GEOGCS["W"],VERT_CS["H",UNIT["metre",1]]]"#, "in degrees"),
        (
            "in.prj",
            r#"COMPD_CS["U",PROJCS["U",GEOGCS["W"]],VERT_CS["H",UNIT["metre",1]]]"#,
            "× metres",
        ),
        ("in.PRJ", "Projection UTM\nZone 11\nUnits METERS\nZunits NO\n", "metres"),
        ("in.prj", r#"GEOGCRS["W", ANGLEUNIT["degree",0.01], ID["EPSG",4326]]"#, "in degrees"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), text).unwrap();
        fs::write(folder.path().join("in.asc"), CLEAN).unwrap();
        assert_noted(&Loader::new().load(folder.path().join("in.asc")).unwrap(), note);
    }
}

#[test]
fn the_header_outweighs_an_aux_xml_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("in.asc");
    let band = "<PAMRasterBand band='1'><NoDataValue>7</NoDataValue></PAMRasterBand>";
    let xml = format!("<PAMDataset><GeoTransform>9,2,0,9,0,-2</GeoTransform>{band}</PAMDataset>");
    fs::write(folder.path().join("in.asc.aux.xml"), xml).unwrap();
    let esri = "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1";
    let grass = "north: 1\nsouth: 0\neast: 3\nwest: 0\nrows: 1\ncols: 3";
    for (header, nodata, expected) in
        [(esri, "NODATA_value 9", ".#7"), (grass, "null: 9", ".#7"), (esri, "", ".9#")]
    {
        fs::write(&file, format!("{header}\n{nodata}\n1 9 7")).unwrap();
        let map = Loader::new().load(&file).unwrap();
        assert_eq!(crate::drawn(&map), expected, "{nodata}");
        assert_eq!(map.georeference().unwrap().transform(), [0.0, 1.0, 0.0, 1.0, 0.0, -1.0]);
    }
}

#[test]
fn an_aux_file_goes_with_an_old_output_only_if_it_holds_overviews() {
    let (folder, map) = (tempfile::tempdir().unwrap(), read(CLEAN));
    let (output, aux) = (folder.path().join("paper.tif"), folder.path().join("paper.aux"));
    let field = map.grid().field_from([(0, 0)]).unwrap();
    for (content, is_kept) in [("\\relax", true), ("EHFA_HEADER_TAG\0", false)] {
        fs::write(&output, "old").and(fs::write(&aux, content)).unwrap();
        map.save_field(&output, &field).unwrap();
        assert_eq!(aux.exists(), is_kept, "{content}");
    }
}

#[test]
fn a_second_nodata_value_neither_replaces_the_first_nor_goes_unsaid() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    let list = "<Metadata><MDI key='NODATA_VALUES'>7</MDI></Metadata>";
    let band = "<PAMRasterBand band='1'><NoDataValue>9</NoDataValue></PAMRasterBand>";
    fs::write(file("in.pgm"), "P2 3 1 255 1 9 7").unwrap();
    for (xml, expected, warnings) in
        [([band, list], ".#7", 1), ([list, band], ".#7", 1), ([list, ""], ".9#", 0)]
    {
        fs::write(file("in.pgm.aux.xml"), format!("<PAMDataset>{}</PAMDataset>", xml.concat()))
            .unwrap();
        let map = crate::legend(&["1..=value"]).load(file("in.pgm")).unwrap();
        assert_eq!(crate::drawn(&map), expected);
        assert_eq!(crate::warnings_of(&map).len(), warnings, "{xml:?}");
    }
}
