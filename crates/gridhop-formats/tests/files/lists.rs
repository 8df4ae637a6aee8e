use gridhop::{Grid, Pos};
use gridhop_formats::{Map, Points, Queries};

use crate::{assert_fails, resaved};

fn map() -> Map {
    Grid::filled((9, 7, 2), 1.0).unwrap().into()
}

#[test]
fn every_saved_form_gives_the_same_points() {
    for text in [
        "3,4\n5,6,1\n",
        "3 4 0\n5 6 1\n",
        "3;4;0;;\n;;;;\n5,0;6;1;;\n",
        "x,y,floor\n3,4,\n5.0,6.0,1\n",
        "Pick list, week 3\n\nName, Floor, Y, X, Notes\n\"a, b\",0,4,3,\"two\nlines\"\n#2,1,6,5,\n",
        ",x,y,floor\n0,3,4,0\n1,5,6,1\n",
        ",0,1,2\n0,3,4,0\n1,5,6,1\n",
        "# y x floor\n4.0e+00 3.0e+00 0.0e+00\n6.0e+00 5.0e+00 1.0e+00\n",
        "Points\n3,4,0\n# upstairs\n5,6,1\n",
        "x,y,floor\n3,4,0\nx,y,floor\n5,6,1\n",
    ] {
        for bytes in resaved(text) {
            let points =
                Points::read(&bytes[..], &map()).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(points.cells(), [Pos::new(3, 4, 0), Pos::new(5, 6, 1)], "{text}");
        }
    }
    assert_eq!(Points::read(&b"name,x,y\ncaf\xe9,1,1"[..], &map()).unwrap().name(0), Some("café"));
}

#[test]
fn points_are_never_guessed_or_dropped() {
    let refused =
        |text: &str, parts: &[&str]| assert_fails(Points::read(text.as_bytes(), &map()), parts);
    refused("row,col\n3,4", &["line 1", "x, y"]);
    refused("dock,3,4\n1,1", &["line 1"]);
    refused("3,four\n1,1", &["line 1"]);
    refused("3\n1,1", &["line 1"]);
    refused("1,1\n3,4.5", &["line 2", "4.5"]);
    refused("1,1\n3,-1", &["line 2", "outside"]);
    refused("1,1\n3,8", &["line 2", "8,3"]);
    refused("1,1,0,5", &["line 1", "4 fields"]);
    refused("name,x,y\ndock,,\n", &["line 2, column 2", "empty"]);
    refused("name,x,y\naisle,2,3,4\n", &["line 2", "4 fields"]);
    refused("1,1\n#DIV/0!,1", &["line 2", "#DIV/0!"]);
    refused("#REF!,1\n1,1", &["line 1"]);
    refused("name,x,y\n#2,?,1", &["line 2, column 2"]);
    refused(",4,1\n3,4,1", &["line 1", "empty"]);
    refused("x,y,x\n1,1,1", &["two columns"]);
    refused("x,y\n", &["no points"]);
}

#[test]
fn every_saved_form_gives_the_same_queries() {
    for text in [
        "version 1\n0\tmaps/my level.map\t9\t7\t1\t2\t3\t4\t2.82843\n",
        "version 1.0\n0 a.map 9 7 1 2 3 4 2.83\n",
        "0 a.map 1 2 3 4 2.83\n",
        "from_x,from_y,to_x,to_y\n1,2,3,4\n",
        "Trips\nid;To X;To Y;From X;From Y;to_floor\nt1;3;4;1;2;0\n",
        "1,2,3,4\n",
    ] {
        for bytes in resaved(text) {
            let queries =
                Queries::read(&bytes[..], &map()).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(queries.pairs(), [((1, 2).into(), (3, 4).into())], "{text}");
        }
    }
    let refused =
        |text: &str, parts: &[&str]| assert_fails(Queries::read(text.as_bytes(), &map()), parts);
    refused("1,2,0,3,4,1", &["line 1", "from_floor"]);
    refused("version 1\n0 a.map 7 9 1 2 3 4 2", &["line 2", "7×9"]);
    refused("version 1\n0 a.map 9 7 1 2 3 4", &["line 2", "8 fields"]);
    refused("\n", &["empty"]);
    refused("version 2\n", &["version 2"]);
}

#[test]
fn a_length_is_as_exact_as_it_is_written() {
    for (length, near, far) in [
        ("7", 7.009, 7.011),
        ("7.5", 7.491, 7.489),
        ("5.24264", 5.242_649, 5.242_66),
        ("1.2345e2", 123.459, 123.47),
        ("2000.00000000", 2_000.000_001, 2_000.000_003),
        ("inf", f64::INFINITY, 9.0),
        ("3", 3.0, f64::INFINITY),
    ] {
        let queries =
            Queries::read(format!("0 a.map 0 0 0 0 {length}").as_bytes(), &map()).unwrap();
        assert!(
            queries.expected()[0].allows(near) && !queries.expected()[0].allows(far),
            "{length}"
        );
    }
}
