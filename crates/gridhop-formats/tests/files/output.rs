use std::fs;

use gridhop::{Grid, Portal};
use gridhop_formats::{Map, Points, load, write_matrix_csv};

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
