//! Small inputs that other pathfinders get wrong.

use serde_json::{Value, json};

use crate::{Folder, pipe};

fn path(rows: &str, flags: &str) -> Value {
    pipe(&rows.replace(" / ", "\n"), &format!("path - --json {flags}")).json()
}

fn cells(answer: &Value) -> Vec<(u64, u64)> {
    let cell = |cell: &Value| (cell["x"].as_u64().unwrap(), cell["y"].as_u64().unwrap());
    answer["path"].as_array().unwrap().iter().map(cell).collect()
}

#[test]
fn the_cheapest_route_is_found() {
    for (rows, flags, cost) in [
        ("85 / 17", "--moves 8 --from 0,0 --to 1,1", 8.0),
        ("1,1,1,1,1 / 1,1,1,1,1 / 0.1,0.1,0.1,0.1,0.1", "--from 0,0 --to 4,0", 3.5),
        ("a.S....Ea", "--jump-cost 1", 4.0),
        (".S....E.", "--wrap x", 3.0),
        (".#... / ...#.", "--from 0,0 --to 4,1", 7.0),
    ] {
        let found = path(rows, flags)["cost"].as_f64().unwrap();
        assert!((found - cost).abs() < 1e-12, "{rows}: {found}");
    }
}

#[test]
fn a_route_does_not_zig_zag() {
    let answer = path(&["......."; 5].join(" / "), "--moves 8 --diagonal 1 --from 0,2 --to 6,2");
    assert_eq!((&answer["cost"], cells(&answer)), (&json!(6.0), (0..7).map(|x| (x, 2)).collect()));
}

#[test]
fn a_start_at_the_goal_is_one_cell() {
    let answer = path("11 / 14", "--from 1,1 --to 1,1");
    assert_eq!((&answer["cost"], cells(&answer)), (&json!(0.0), vec![(1, 1)]));
}

#[test]
fn the_closest_route_ends_at_the_cheaper_neighbour() {
    let run = pipe("11111\n15111\n11#11\n11111", "path - --json --closest --from 1,0 --to 2,2");
    let answer = run.json();
    assert_eq!(
        (run.status, &answer["status"], &answer["cost"]),
        (0, &json!("closest"), &json!(2.0))
    );
    assert_eq!(cells(&answer).last(), Some(&(2, 1)));
}

#[test]
fn swapped_coordinates_get_the_size_and_the_swap() {
    pipe(".#...\n...#.", "path - --from 0,0 --to 1,4").assert_refused(&["--to 1,4", "5×2", "4,1"]);
}

#[test]
fn an_array_is_read_in_its_own_order() {
    let folder = Folder::with(&[]);
    let orders = [
        ("False", [1, 9, 1, 1, 1, 9, 1, 9, 1, 1, 1, 1]),
        ("True", [1, 1, 1, 9, 9, 1, 1, 1, 1, 1, 9, 1]),
    ];
    for (fortran, data) in orders {
        let header = format!(
            "{:118}",
            format!("{{'descr': '|u1', 'fortran_order': {fortran}, 'shape': (3, 4)}}")
        );
        folder.write("a.npy", [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &data].concat());
        assert_eq!(folder.run("path a.npy --json --from 0,0 --to 3,0").json()["cost"], 7.0);
    }
}

#[test]
fn one_question_leaves_nothing_behind_for_the_next() {
    let folder = Folder::with(&[
        ("map", "...\n.#.\n..."),
        ("edited", ".#.\n...\n..."),
        ("twice", "0,0,2,0\n0,0,2,0"),
    ]);
    assert_eq!(folder.run("batch map twice --threads 1").answer(), "2\n2\n");
    assert_eq!(folder.run("batch edited twice --threads 1").answer(), "4\n4\n");
}

#[test]
fn a_goal_that_is_walled_in_is_unreachable() {
    let rows = [".#.", "#.#", ".#."].map(|start| format!("{start:.<300}\n")).concat();
    let map = rows + &format!("{:.<300}\n", "").repeat(297);
    let folder = Folder::with(&[("map", &map), ("twice", "299,299,1,1\n299,299,1,1")]);
    let none = r#"{"status": "none", "reason": "unreachable", "cost": null, "path": []}"#;
    assert_eq!(folder.run("batch map twice --json").answer(), format!("{none}\n{none}\n"));
}

#[test]
fn no_data_is_a_wall() {
    let run = pipe("1,nan,1\n1,nan,1", "path - --json --from 0,0 --to 2,0");
    assert_eq!((run.status, &run.json()["status"]), (1, &json!("none")));
}
