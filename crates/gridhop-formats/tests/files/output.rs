use std::fs;

use gridhop::{Grid, Portal};
use gridhop_formats::{Map, Points, internal, load, write_matrix_csv};

use crate::{W, assert_fails, legend, rows};

#[test]
fn a_field_reads_back_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let map = Map::from(Grid::new((3, 70, 2), (0..420).map(|n| 0.1 + f64::from(n % 7))).unwrap());
    let field = map.grid().field_from([(1, 0)]).unwrap();
    for name in ["field.npy", "field.CSV"] {
        map.save_field(folder.path().join(name), &field).unwrap();
        let costs = rows(&legend(&["0=0"]).load(folder.path().join(name)).unwrap()).concat();
        assert_eq!((costs[419], costs), (W, field.costs().unwrap()));
    }
    assert_fails(map.save_field(folder.path().join("field.xlsx"), &field), &["xlsx", ".npy"]);
}

#[test]
fn names_never_become_formulas() {
    let folder = tempfile::tempdir().unwrap();
    let mut map = Map::from(Grid::filled((9, 1), 1.0).unwrap());
    map.grid_mut().add_portal(Portal::link((0, 0), (8, 0)).with_name("=A(\"x\",1)\n")).unwrap();
    let file = folder.path().join("route.csv");
    map.save_path(&file, &map.grid().query().path([(0, 0)], [(8, 0)]).unwrap()).unwrap();
    let expected = "x,y,floor,jump,portal\n0,0,0,false,\n8,0,0,true,\"'=A(\"\"x\"\",1)\\n\"\n";
    assert_eq!(fs::read_to_string(&file).unwrap(), expected);
    assert_eq!(Points::load(&file, &map).unwrap().cells().len(), 2);

    let points = Points::read("name,x,y\n@a,1,0\nb;=1,3,0".as_bytes(), &map).unwrap();
    let mut csv = Vec::new();
    let matrix = map.grid().matrix(points.cells(), points.cells()).unwrap();
    write_matrix_csv(&mut csv, &matrix, &points, &points).unwrap();
    assert_eq!(String::from_utf8(csv).unwrap(), ",'@a,\"b;=1\"\n'@a,0,2\n\"b;=1\",2,0\n");
}

#[cfg(unix)]
#[test]
fn no_name_for_an_input_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    fs::write(file("costs.csv"), "1,2").unwrap();
    fs::write(file("points.csv"), "0,0").unwrap();
    fs::write(file("map.toml"), "source = 'costs.csv'").unwrap();
    std::os::unix::fs::symlink("costs.csv", file("soft.csv")).unwrap();
    fs::hard_link(file("costs.csv"), file("hard.csv")).unwrap();
    let mut map = load(file("map.toml")).unwrap();
    map.protect(file("points.csv"));
    let field = map.grid().field_from([(0, 0)]).unwrap();
    for name in ["costs.csv", "./costs.csv", "soft.csv", "hard.csv", "points.csv"] {
        assert_fails(map.save_field(file(name), &field), &["is an input"]);
    }
    assert_fails(map.save(file("map.toml")), &["is an input"]);
    assert_fails(map.save_field(file("no/out.csv"), &field), &["out.csv", "cannot be written"]);
    assert_eq!(fs::read_to_string(file("costs.csv")).unwrap(), "1,2");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 5);
}

#[test]
#[cfg(all(feature = "geotiff", feature = "pictures"))]
fn an_output_removes_what_described_the_old_one_and_spares_what_is_anothers() {
    let map = Map::from(Grid::filled((2, 1), 1.0).unwrap());
    let field = map.grid().field_from([(0, 0)]).unwrap();
    for (output, stale, kept) in [
        ("f.asc", "f.PRJ f.asc.aux.xml", "f.png"),
        ("g.tif", "g.TFW g.tifw g.wld g.prj g.tif.OVR", ""),
        ("r.png", "r.png.aux.xml r.wld r.pgw", "r.tif.aux.xml"),
        ("r.png", "r.pgw", "r.tif r.tfw r.prj"),
        ("e.asc", "", "e.bil e.prj"),
        ("h.tif", "h.tifw", "h.tiff h.tfw"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str| folder.path().join(name);
        let names = format!("{output} {stale} {kept}");
        names.split_whitespace().for_each(|name| fs::write(file(name), "old").unwrap());
        let warning = internal::output_warning(&map, file(output));
        assert_eq!(warning.is_some(), matches!(output, "e.asc" | "h.tif"), "{names}");
        map.save_field(file(output), &field).unwrap();
        assert!(stale.split_whitespace().all(|name| !file(name).exists()), "{names}");
        assert!(kept.split_whitespace().all(|name| file(name).exists()), "{names}");
    }
}

#[test]
#[cfg(feature = "geotiff")]
fn a_coordinate_system_that_came_as_text_reads_back_from_a_geotiff() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    let wkt = r#"GEOGCS["GCS_WGS_1984",UNIT["Degree",0.0174532925199433]]"#;
    fs::write(file("a.asc"), "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 1")
        .unwrap();
    fs::write(file("a.prj"), wkt).unwrap();
    for (from, to) in [("a.asc", "b.tif"), ("b.tif", "c.tif"), ("c.tif", "d.asc")] {
        let map = legend(&["0=1"]).load(file(from)).unwrap();
        assert!(map.notes().concat().contains("in degrees"), "{from}");
        map.save_field(file(to), &map.grid().field_from([(0, 0)]).unwrap()).unwrap();
    }
    assert_eq!(fs::read_to_string(file("d.prj")).unwrap(), wkt);
}

#[test]
fn floors_are_refused_for_an_ascii_grid_before_any_search() {
    let map = Map::from(Grid::filled((2, 1, 2), 1.0).unwrap());
    assert_fails(internal::check_field_file(&map, "f.asc"), &["several floors"]);
}
