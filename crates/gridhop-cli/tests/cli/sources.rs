//! Sources, goals and links from files, and which source is nearest.

use serde_json::{Value, json};

use crate::ground::{WGS_84, ones};
use crate::{Folder, Run};

/// A collection of features, each from a type, its coordinates and its properties.
pub(crate) fn collection(features: &[(&str, Value, Value)]) -> String {
    let feature = |(kind, coordinates, properties): &(&str, Value, Value)| {
        let geometry =
            (!kind.is_empty()).then(|| json!({"type": kind, "coordinates": coordinates}));
        json!({"type": "Feature", "properties": properties, "geometry": geometry})
    };
    let features: Value = features.iter().map(feature).collect();
    json!({"type": "FeatureCollection", "features": features}).to_string()
}

/// The labels, with a slash between rows, and the notes.
fn nearest(folder: &Folder, args: &str) -> (String, String) {
    let run = folder.run(&format!("field {args} --nearest nearest.csv"));
    assert_eq!(run.status, 0, "{}", run.err);
    (folder.read("nearest.csv").trim_end().replace(',', "").replace('\n', "/"), run.err)
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text} lacks one of {parts:?}");
}

#[test]
fn rows_and_then_flags_are_counted_and_none_is_dropped_in_silence() {
    let sites = "name,x,y\nfar,20,0\nwest,0,0\nrock,3,0\ntwin,0,0\n";
    let folder = Folder::with(&[("map", "...#...#."), ("sites.csv", sites)]);
    for end in ["from", "to"] {
        let (labels, notes) = nearest(&folder, &format!("map --{end} 6,0 --{end}-file sites.csv"));
        assert_eq!(labels, "222055500");
        assert_has(&notes, &["1 outside the map, passed over: line 2 (\"far\")"]);
        assert_has(&notes, &["1 on a wall, passed over: line 4 (\"rock\")"]);
        assert_has(&notes, &["line 5 (\"twin\") under line 3 (\"west\")"]);
    }
    let run = folder.run("path map --from-file sites.csv --to 2,0 --to 7,0 --json");
    assert_eq!(run.json()["cost"], 2.0);
    assert_has(&run.err, &["starts: 1 on a wall", "goals: 1 on a wall, passed over: 7,0"]);
    let piped = Run::of(&mut folder.command("path map --to-file - --from 1,0 --json"), sites);
    assert_eq!(piped.json()["cost"], 1.0);
}

#[test]
fn a_field_takes_the_starts_that_the_map_draws() {
    assert_eq!(nearest(&Folder::with(&[("map", "S..SE")]), "map").0, "11222");
}

#[test]
fn a_raster_labels_its_sources_by_their_values() {
    let raster = |cells: &str| ones((6, 1), (0.0, 0.0), 1.0).replace("1 1 1 1 1 1", cells);
    let folder = Folder::with(&[
        ("map", "......"),
        ("zones.asc", &raster("7 0 -9999 3 0 0")),
        ("shares.asc", &raster("0 0.5 0 0 0 0")),
        ("blank.asc", &raster("0 0 0 0 0 0")),
        ("small.asc", &ones((2, 1), (0.0, 0.0), 1.0)),
    ]);
    assert_eq!(nearest(&folder, "map --from-file zones.asc --from 5,0 --max-cost 0").0, "700308");
    folder.run("field map --from-file shares.asc").answer();
    for (flags, parts) in [
        ("shares.asc --nearest n.npy", ["0.5 at 1,0", "whole"]),
        ("zones.asc --from-file zones.asc --nearest n.npy", ["7 at 0,0", "earlier source"]),
        ("blank.asc", ["blank.asc", "no sources"]),
        ("small.asc", ["2×1", "-r near"]),
        ("zones.asc --nearest zones.asc", ["zones.asc", "is an input"]),
        ("zones.asc --nearest n.png", [".npy", ".tif"]),
        ("zones.asc --nearest n.csv -o ./n.csv", ["-o", "one file"]),
        ("zones.asc --to 0,0", ["--to", "cannot be used"]),
    ] {
        folder.run(&format!("field map --from-file {flags}")).assert_refused(&parts);
    }
    folder.run("field map --from-file zones.asc --nearest n.npy").answer();
    let bytes = std::fs::read(folder.0.path().join("n.npy")).unwrap();
    assert_has(&String::from_utf8_lossy(&bytes[..128]), &["'<i4'", "(1, 6)"]);
    assert_eq!(bytes[128..], *[7, 7, 3, 3, 3, 3].map(i32::to_le_bytes).as_flattened());
}

#[test]
fn lines_and_polygons_take_every_cell_that_they_touch() {
    let folder = Folder::with(&[("map.asc", &ones((5, 4), (0.0, 0.0), 10.0))]);
    let square = |low: i32, high: i32| json!([[low, low], [high, low], [high, high], [low, high]]);
    for (kind, coordinates, cells) in [
        ("MultiPoint", json!([[10, 30], [50, 0], [99, 0]]), "00000/01000/00000/00001"),
        ("LineString", json!([[1, 39], [29, 21]]), "11000/01100/00000/00000"),
        ("LineString", json!([[-90, -90], [90, 90]]), "00010/00100/01000/10000"),
        ("LineString", json!([[10, 15], [10, 25]]), "00000/01000/01000/00000"),
        ("Polygon", json!([square(10, 30)]), "00000/01100/01100/00000"),
        ("Polygon", json!([square(11, 12)]), "00000/00000/01000/00000"),
        ("Polygon", json!([square(-99, 99), square(9, 31)]), "11111/10011/10011/11111"),
        ("MultiPolygon", json!([[square(1, 9)], [square(31, 39)]]), "00010/00000/00000/10000"),
    ] {
        folder.write("shape", collection(&[(kind, coordinates.clone(), json!({}))]));
        let (labels, _) = nearest(&folder, "map.asc --from-file shape --max-cost 0");
        assert_eq!(labels, cells, "{kind} {coordinates}");
    }
}

#[test]
fn longitudes_and_latitudes_find_their_cells_and_slips_name_their_mend() {
    let point = |x: f64, y: f64| ("Point", json!([x, y]), json!({"Name": "Ås"}));
    let sites = [("", json!(null), json!(null)), point(-0.5, 60.5), point(3.0, 3.0)];
    let road = ("LineString", json!([[-1.5, 60.5], [-0.5, 60.5]]), json!({}));
    let folder = Folder::with(&[
        ("map.asc", &ones((3, 1), (357.0, 60.0), 1.0)),
        ("map.prj", WGS_84),
        ("sites.geojson", &collection(&sites)),
        ("road.geojson", &collection(&[road])),
        ("sites.csv", "Latitude;Longitude\n60,5;-2,5\n60,5;359,5"),
        ("swapped.geojson", &collection(&[point(60.5, -0.5)])),
        ("swapped.csv", "lon,lat\n60.5,-0.5"),
        ("world.csv", "357.5,60.5"),
        ("far.csv", "lon,lat\n3,3"),
        ("cut.geojson", "{\"type\":\n\"Point\", "),
        ("sites.shp", "x"),
    ]);
    let (labels, notes) = nearest(&folder, "map.asc --from-file sites.geojson");
    assert_eq!(labels, "222");
    assert_has(&notes, &["no geometry, passed over: feature 1", "passed over: feature 3 (\"Ås\")"]);
    assert_eq!(nearest(&folder, "map.asc --from-file road.geojson --max-cost 0").0, "011");
    assert_eq!(nearest(&folder, "map.asc --from-file sites.csv --max-cost 0").0, "102");
    assert_eq!(nearest(&folder, "map.asc --from-file far.csv --from 0,0").0, "222");
    for (flags, parts) in [
        ("--from-file swapped.geojson --from 0,0", ["feature 1", "longitude first: -0.5,60.5"]),
        ("--from-file swapped.csv", ["line 2", "longitude first"]),
        ("--lonlat --from 60.5,-0.5", ["--from", "longitude first"]),
        ("--from-file world.csv", ["line 1", "add --world"]),
        ("--from-file far.csv", ["far.csv, line 2", "longitude 357 to 360"]),
        ("--from-file cut.geojson", ["line 2", "not valid GeoJSON"]),
        ("--from-file sites.shp", [".shp", "ogr2ogr"]),
    ] {
        folder.run(&format!("field map.asc {flags}")).assert_refused(&parts);
    }
    folder.write("pair.json", collection(&[point(-0.5, 60.5), point(-2.5, 60.5)]));
    assert_eq!(
        folder.run("matrix map.asc --points pair.json").answer(),
        ",Ås,Ås\nÅs,0,2\nÅs,2,0\n"
    );
    folder.run("matrix map.asc --points road.geojson").assert_refused(&["not one point"]);
}

#[test]
fn links_join_the_ends_of_lines() {
    let line = |to: u32, properties| ("LineString", json!([[0, 0], [9, 9], [to, 0]]), properties);
    let links = [
        line(2, json!({"name": "ferry", "cost": "2.5"})),
        line(4, json!({"name": "tunnel"})),
        line(1, json!({"cost": 1})),
        line(7, json!({"cost": 1})),
    ];
    let folder = Folder::with(&[("map", "E#S#."), ("links.geojson", &collection(&links))]);
    let run = folder.run("path map --links links.geojson --json");
    assert_eq!(
        (&run.json()["cost"], &run.json()["path"][1]["portal"]),
        (&json!(2.5), &json!("ferry"))
    );
    assert_has(
        &run.err,
        &["free: 1: feature 2", "ends: 1: feature 3", "passed over: 1: feature 4"],
    );
    assert_eq!(folder.run("path map --links links.geojson --without ferry").status, 1);
    folder.run("path map --links links.geojson -o links.geojson").assert_refused(&["is an input"]);
    for (feature, part) in [
        (line(2, json!({"cost": -1})), "0 to 1e15"),
        (line(2, json!({"cost": "dear"})), "\"dear\""),
        (("Point", json!([0, 0]), json!({})), "not a line"),
    ] {
        folder.write("bad.geojson", collection(&[feature]));
        folder.run("info map --links bad.geojson").assert_refused(&["feature 1", part]);
    }
}

#[test]
fn a_label_that_no_cell_can_get_is_named() {
    let zones = ones((5, 1), (0.0, 0.0), 1.0).replace("1 1 1 1 1", "3 7 9 9 8");
    let folder = Folder::with(&[("map", ".##.."), ("zones.asc", &zones), ("first.csv", "4,0")]);
    let (labels, notes) = nearest(&folder, "map --from-file first.csv --from-file zones.asc");
    assert_eq!(labels, "30091");
    assert_has(&notes, &["1 on a wall, passed over: label 7 of zones.asc\n"]);
    assert_has(&notes, &["nearest to none: label 8 of zones.asc\n"]);
}

#[test]
fn a_row_with_no_position_is_passed_over_and_keeps_its_label() {
    let folder = Folder::with(&[("map", ".."), ("sites.csv", "name,x,y\nlost,,\nb,NA,NA\nc,1,0")]);
    let (labels, notes) = nearest(&folder, "map --from-file sites.csv");
    assert_eq!(labels, "33");
    assert_has(&notes, &["2 with no geometry, passed over: line 2 (\"lost\")"]);
    folder.run("matrix map --points sites.csv").assert_refused(&["line 2", "fill in"]);
}

#[test]
fn a_row_of_only_separators_keeps_its_label_as_in_gdal_and_pandas() {
    let folder = Folder::with(&[("map", ".."), ("sites.csv", "name,x,y\na,0,0\n\n,,\nc,1,0\n")]);
    let (labels, notes) = nearest(&folder, "map --from-file sites.csv");
    assert_eq!(labels, "13");
    assert_has(&notes, &["1 with no geometry, passed over: line 4"]);
    assert_eq!(folder.run("matrix map --points sites.csv").out.lines().count(), 3);
}
