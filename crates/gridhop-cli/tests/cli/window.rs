//! A window is the whole raster with walls round it.

use serde_json::json;

use crate::Folder;
use crate::ground::{WGS_84, ones};

const UTM_50: &str = r#"PROJCS["P",GEOGCS["G",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]]],UNIT["metre",1],AUTHORITY["EPSG","32650"]]"#;
const WINDOW: &str = "--window 250,3,299,30";

/// `whole.tif` has tiles, some of them left out, and `walled.csv` its costs inside the window.
fn rasters() -> Folder {
    let folder = Folder::with(&[("ones.asc", &ones((600, 40), (1000.0, 0.0), 10.0))]);
    for output in ["whole.tif --compress", "whole.csv"] {
        folder.run(&format!("field ones.asc --from 240,35 --max-cost 58 -o {output}")).answer();
    }
    let row = |(y, row): (usize, &str)| {
        let is_inside = |x| (250..=299).contains(&x) && (3..=30).contains(&y);
        let cells = row.split(',').enumerate().map(|(x, it)| if is_inside(x) { it } else { "inf" });
        cells.collect::<Vec<_>>().join(",") + "\n"
    };
    folder.write(
        "walled.csv",
        folder.read("whole.csv").lines().enumerate().map(row).collect::<String>(),
    );
    folder
}

#[test]
fn questions_have_the_positions_and_the_answers_of_the_whole() {
    let folder = rasters();
    folder.write("points.csv", "255,5\n0,0\n280,29");
    folder.write("named.csv", "x,y,name\n0,0,\n255,5,\n280,29,b");
    folder.write("pairs.csv", "0,0,255,5\n255,5,280,29\n255,5,0,0\n260,9,260,10");
    for question in [
        "path --from 255,5 --to 280,29 --avoid 0,0 --avoid 256,6 --penalty 1,1=2 --json",
        "path --from 255,5 --to 249,5 --json",
        "path --from 249,5 --to 255,5 --json",
        "path --from-file points.csv --to 260,4 --waypoints --json",
        "matrix --points points.csv --json",
        "matrix --points named.csv",
        "batch pairs.csv",
        "batch pairs.csv --json",
    ] {
        let (command, flags) = question.split_once(' ').unwrap();
        let rules = "--moves 4 --step mean";
        let part = folder.run(&format!("{command} whole.tif {flags} {rules} {WINDOW}"));
        let whole = folder.run(&format!("{command} walled.csv {flags} {rules}"));
        let rounded = |text: &str| {
            let word = |it: &str| it.parse().map_or(it.to_owned(), |it: f64| format!("{it:.6}"));
            text.split([',', ' ', '[', ']', '\n']).map(word).collect::<Vec<_>>()
        };
        assert!(whole.status < 2, "{}", whole.err);
        assert_eq!(
            (part.status, rounded(&part.out)),
            (whole.status, rounded(&whole.out)),
            "{question}: {}",
            part.err
        );
    }
    let drawn = folder.run(&format!("path whole.tif --from 255,5 --to 256,5 -o r.csv {WINDOW}"));
    assert!(drawn.answer().contains("from 255,5 to 256,5"));
    assert!(folder.read("r.csv").contains("\n256,5,0,"));
}

#[test]
fn heights_and_sources_are_whole_rasters_and_a_field_covers_the_window() {
    let folder = rasters();
    folder
        .run("field ones.asc --from 255,5 --from 290,20 --max-cost 0 --nearest sites.tif")
        .answer();
    let ask = |window: &str, heights: &str| {
        let flags = "--slope naismith --from-file sites.tif --max-cells 24000 -o field.tif";
        folder.run(&format!("field whole.tif {window} --elevation {heights} {flags}")).answer();
        std::fs::read(folder.0.path().join("field.tif")).unwrap()
    };
    assert_eq!(ask(WINDOW, "whole.tif"), ask("--world --window 3999,91,3500,369", "walled.csv"));
    let info = folder.run("info field.tif --cell 0=0 --json").json();
    assert_eq!([&info["width"], &info["height"]], [50, 28]);
    assert_eq!(info["georeference"]["transform"], json!([3500.0, 10.0, 0.0, 370.0, 0.0, -10.0]));
    let heights = format!("{WINDOW} --slope tobler --elevation field.tif");
    folder.run(&format!("info whole.tif {heights}")).assert_refused(&["50×28", "-ts 600 40"]);
}

#[test]
fn a_feature_on_a_border_is_in_the_later_cell_wherever_the_window_ends() {
    let folder = Folder::with(&[("ones.asc", &ones((6, 6), (0.0, 0.0), 10.0))]);
    folder.run("field ones.asc --from 0,0 -o six.tif").answer();
    for (kind, coordinates, window, sources) in [
        ("LineString", json!([[30, 41], [30, 59]]), "0,0,2,2", 0),
        ("LineString", json!([[1, 30], [19, 30]]), "0,0,2,2", 0),
        ("LineString", json!([[30, 41], [30, 59]]), "0,0,3,3", 2),
        ("LineString", json!([[60, 41], [60, 59]]), "2,0,5,2", 2),
        ("Polygon", json!([[[30, 42.1], [30, 47.7], [30, 58.9], [30, 42.1]]]), "0,0,3,3", 2),
    ] {
        let geometries = json!([
            {"type": kind, "coordinates": coordinates},
            {"type": "Point", "coordinates": [25, 35]},
        ]);
        let features = json!({"type": "GeometryCollection", "geometries": geometries});
        folder.write("in.geojson", features.to_string());
        let flags = "--cell 0=1 --from-file in.geojson -o field.csv";
        folder.run(&format!("field six.tif --window {window} {flags}")).answer();
        let found = folder.read("field.csv").split([',', '\n']).filter(|it| *it == "0").count();
        assert_eq!(found, sources + 1, "{coordinates} in {window}");
    }
}

#[test]
fn a_window_is_checked_and_cut_to_the_raster() {
    let folder = rasters();
    folder.write("plain.toml", "source = 'whole.tif'\nwrap = 'x'");
    folder.write("placed.toml", "source = 'whole.tif'\nto = [[1, 1]]");
    let info = folder.run("info plain.toml --window 590,-5,700,9 --max-cells 100 --json").json();
    assert_eq!(info["window"], json!({"x": 590, "y": 0, "whole_width": 600, "whole_height": 40}));
    assert_eq!(info["rules"]["wrap"], "none");
    assert!(info["notes"].to_string().contains("cut to 10×10"));
    for (args, parts) in [
        ("whole.tif --window 0,0,10,9 --max-cells 100", ["the window", "--max-cells 110"]),
        ("whole.tif --max-cells 100", ["600×40", "--window"]),
        ("whole.tif --window 3500,91,3999,369", ["outside the raster", "add --world"]),
        ("whole.tif --window 0.5,0,3,3", ["0.5,0,3,3", "whole numbers"]),
        ("whole.tif --window 1,2,3", ["--window", "corners"]),
        ("whole.tif --window 230,30,250,39", ["0 at 240,35", "--cell 0=wall"]),
        ("ones.asc --window 0,0,1,1", ["GeoTIFF", "gdal_translate"]),
        ("placed.toml --window 0,0,1,1", ["line 2", "window"]),
    ] {
        folder.run(&format!("info {args}")).assert_refused(&parts);
    }
}

#[test]
fn a_window_in_degrees_may_cross_the_antimeridian_but_not_the_rasters_edge() {
    let folder = Folder::with(&[]);
    for (name, raster, system) in [
        ("globe", ones((36, 18), (-180.0, -90.0), 10.0), WGS_84),
        ("pacific", ones((36, 18), (0.0, -90.0), 10.0), WGS_84),
        ("most", ones((34, 18), (0.0, -90.0), 10.0), WGS_84),
        ("repeated", ones((37, 18), (-185.0, -90.0), 10.0), WGS_84),
        ("borneo", ones((10, 10), (45e4, 5e4), 1e4), UTM_50),
    ] {
        folder.write("in.asc", raster);
        folder.write("in.prj", system);
        folder.run(&format!("field in.asc --from 0,0 -o {name}.tif")).answer();
    }
    for (args, x, width) in [
        ("pacific.tif --window 171,1,-171,29", 17, 2),
        ("pacific.tif --window -180,1,180,29", 0, 36),
        ("pacific.tif --window -39,1,0,29", 32, 4),
        ("most.tif --window -15,1,39,29", 0, 4),
        ("repeated.tif --window 100,1,180,29", 28, 9),
        ("globe.tif --window 0,1,360,29", 0, 36),
        ("globe.tif --window -171,1,171,29", 0, 36),
        ("globe.tif --window 171,1,-180,29", 35, 1),
        ("borneo.tif --window 117.01,-80,179,80", 5, 5),
    ] {
        let info = folder.run(&format!("info {args} --lonlat --cell 0=1 --json")).json();
        assert_eq!([&info["window"]["x"], &info["width"]], [x, width], "{args}");
    }
    for (args, parts) in [
        ("globe.tif --lonlat --window 170,0,-170,30", ["does not wrap", "lesser longitude first"]),
        ("globe.tif --lonlat --window 170,0,190,30", ["does not wrap", "gdalwarp"]),
        ("pacific.tif --lonlat --window -40,-20,40,20", ["does not wrap", "gdalwarp"]),
        ("most.tif --lonlat --window -40,-20,40,20", ["does not wrap", "gdalwarp"]),
        ("globe.tif --world --window 170,0,-170,30", ["does not wrap", "gdalwarp"]),
        ("borneo.tif --lonlat --window -64,-1,-62,1", ["outside", "longitude 116.55"]),
        ("borneo.tif --window 116.9,0.9,117.1,1.1", ["not in cells", "--lonlat"]),
        ("borneo.tif --world --window 116,0,118,2", ["outside", "--lonlat"]),
    ] {
        folder.run(&format!("info {args}")).assert_refused(&parts);
    }
}
