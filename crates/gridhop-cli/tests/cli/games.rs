//! Units, and the options for games.

use serde_json::{Value, json};

use crate::{Folder, pipe};

const LEVEL: &str = r#"version = 2
floors = ["""
S.T...
..T...
......
......"""]
to = [[4, 0]]
cells = {T = 2}
links = [{from = [0, 0], to = [4, 0], name = "up", tags = ["ladder"], cost = 1}]
units.tank = {size = 2, without = ["ladder"], cells = {T = "wall"}}
units.scout = {}
"#;

fn folder() -> Folder {
    Folder::with(&[("map.toml", LEVEL), ("trip", "0,0,4,0"), ("start", "0,0"), ("goal", "4,0")])
}

fn cells(list: &Value) -> Value {
    list.as_array().unwrap().iter().map(|cell| json!([cell["x"], cell["y"]])).collect()
}

#[test]
fn every_question_takes_every_option() {
    let folder = folder();
    for (flags, cost) in [
        ("--unit scout", 1.0),
        ("--without ladder", 5.0),
        ("--unit tank", 8.0),
        ("--unit tank --size 1", 8.0),
        ("--unit tank --size 3", f64::INFINITY),
        ("--size 2 --without up", 6.0),
        ("--without up --penalty 1,0=0.25 --penalty 1,0,0=0.5", 5.75),
        ("--without up --stop-at 2,0", 7.0),
        ("--unit tank --stop-at 2,3", f64::INFINITY),
    ] {
        let run = |command: &str| folder.run(&format!("{command} {flags}"));
        assert_eq!(run("path map.toml --json").json()["cost"], json!(cost), "{flags}");
        for index in ["never", "always"] {
            for command in
                ["batch map.toml trip", "matrix map.toml --points start --to-points goal"]
            {
                let answer = run(&format!("{command} --index {index}")).answer();
                assert_eq!(answer, format!("{cost}\n"), "{command} {flags}");
            }
        }
        for (ends, x) in [("--from 0,0", 4), ("--to 4,0", 0)] {
            run(&format!("field map.toml {ends} -o field.csv")).answer();
            assert_eq!(folder.read("field.csv").split(',').nth(x), Some(&*cost.to_string()));
        }
    }
}

#[test]
fn a_path_ends_within_range_of_a_goal_on_a_wall() {
    let folder = Folder::with(&[("map", "S....#"), ("trip", "0,0,5,0")]);
    let answer = folder.run("path map --to 5,0 --within 2 --json").json();
    assert_eq!((&answer["status"], &answer["cost"]), (&json!("found"), &json!(3.0)));
    assert_eq!(folder.run("batch map trip --within 2").answer(), "3\n");
    assert!(folder.run("path map --to 5,0 --within 2").answer().starts_with("S***.E\n"));
}

#[test]
fn waypoints_reach_every_form_of_a_path() {
    let folder = Folder::with(&[("map", "S..a#a.\n######.\n######E"), ("trip", "0,0,6,2")]);
    let (plain, mut answer) =
        (folder.run("path map --json").json(), folder.run("path map --json --waypoints").json());
    assert_eq!(folder.run("batch map trip --json --waypoints").json(), answer);
    let waypoints = answer.as_object_mut().unwrap().remove("waypoints").unwrap();
    let expected = json!([[0, 0], [3, 0], [5, 0], [6, 0], [6, 2]]);
    assert_eq!((cells(&waypoints), &waypoints[2]), (expected.clone(), &plain["path"][4]));
    assert_eq!(answer, plain);

    let drawing = folder.run("path map --waypoints").answer();
    assert!(drawing.starts_with("S**@#@^\n") && drawing.contains("waypoints 0,0 3,0 5,0 6,0 6,2"));
    let saved = |name: &str| {
        folder.run(&format!("path map --waypoints -o {name}")).answer();
        folder.read(name)
    };
    let head = "x,y,floor,jump,portal,waypoint\n0,0,0,false,,true\n1,0,0,false,,false\n";
    assert!(saved("route.csv").starts_with(head));
    assert_eq!(folder.run("matrix map --points route.csv").answer().lines().count(), 8);
    let features = &serde_json::from_str::<Value>(&saved("route.geojson")).unwrap()["features"];
    assert_eq!(features[2]["geometry"]["coordinates"], expected);
    assert!(saved("route.svg").contains(">waypoints<"));
}

#[test]
fn waypoints_keep_their_key_and_their_column_where_there_is_no_route() {
    let folder = Folder::with(&[("map", "S#E"), ("trip", "0,0,2,0")]);
    let plain = r#"{"status": "none", "reason": "unreachable", "cost": null, "path": []"#;
    assert_eq!(folder.run("path map --json").out, format!("{plain}}}\n"));
    let expected = format!("{plain}, \"waypoints\": []}}\n");
    for args in
        ["path map --json", "path map --json --size 1 -o route.json", "batch map trip --json"]
    {
        assert_eq!(folder.run(&format!("{args} --waypoints")).out, expected);
    }
    assert_eq!(folder.read("route.json"), expected);
    folder.run("path map --waypoints -o route.csv");
    assert_eq!(folder.read("route.csv"), "x,y,floor,jump,portal,waypoint\n");
}

#[test]
fn drawings_and_info_show_the_ground_as_the_unit_sees_it() {
    let folder = folder();
    let drawing = folder.run("path map.toml --unit tank").answer();
    assert!(drawing.starts_with("S##") && drawing.contains("\n######\n"), "{drawing}");
    folder.run("field map.toml --unit tank --to 4,0 -o field.svg").answer();
    assert!(folder.read("field.svg").contains("seen by"));
    let area = |flags| {
        folder.run(&format!("info map.toml --json {flags}")).json()["areas"]["largest"].clone()
    };
    assert_eq!(["", "--size 2", "--unit tank"].map(area), [24, 15, 11].map(|cells| json!([cells])));
}

#[test]
fn an_end_with_no_room_for_the_unit_gets_a_note() {
    let folder = folder();
    for args in ["path map.toml --unit tank --to 5,0", "field map.toml --size 2 --from 5,0"] {
        assert!(folder.run(args).err.contains("the 2×2 cells"), "{args}");
    }
    assert_eq!(folder.run("path map.toml --unit tank --size 1 --to 2,0").err, "");
}

#[test]
fn a_saved_index_serves_the_unit_that_it_was_built_for() {
    let folder = folder();
    folder.run("index map.toml --unit tank -o tank.index").answer();
    let ask = |flags| {
        let question = "batch map.toml trip --index always --index-file tank.index --stats";
        folder.run(&format!("{question} {flags}"))
    };
    for flags in ["--unit tank", "--unit tank --size 2"] {
        let run = ask(flags);
        assert!(run.err.starts_with("stats") && run.err.contains("\nindex: "), "{}", run.err);
        assert!(!run.err.contains("built"), "{}", run.err);
        assert_eq!(run.answer(), "8\n");
    }
    for (flags, note, cost) in [
        ("", "another map", "1\n"),
        ("--unit scout", "another map", "1\n"),
        ("--unit tank --size 3", "give that size to a unit", "inf\n"),
    ] {
        let run = ask(flags);
        assert!(run.err.starts_with("note: tank.index") && run.err.contains(note), "{}", run.err);
        assert_eq!(run.answer(), cost);
    }
    folder.run("index map.toml --unit tank -o map.toml").assert_refused(&["is an input"]);
}

#[test]
fn bad_options_name_their_mend() {
    let folder = folder();
    for (args, parts) in [
        ("path map.toml --unit jeep", &["\"jeep\"", "\"tank\", \"scout\""][..]),
        ("path map.toml --unit jeep --index-file none", &["\"jeep\""]),
        ("index map.toml --unit jeep -o saved", &["\"jeep\""]),
        ("info map.toml --unit jeep", &["\"jeep\""]),
        ("path map.toml --moves hex-odd-r", &["line 10", "tank", "hexagons"]),
        ("path map.toml --size 0", &["1 to 16"]),
        ("info map.toml --size 17", &["1 to 16"]),
        ("path map.toml --size -1", &["--size", "1 to 16"]),
        ("path map.toml --penalty 1,1", &["--penalty 1,1", "X,Y=COST"]),
        ("path map.toml --penalty 9,9=1", &["--penalty 9,9=1", "outside"]),
        ("path map.toml --penalty 1,1=-2", &["1,1", "0 or more"]),
        ("path map.toml --penalty 1,1=nan", &["1,1", "0 or more"]),
        ("path map.toml --stop-at 9,9", &["--stop-at 9,9", "outside"]),
        ("path map.toml --within -1", &["0 or more"]),
        ("path map.toml --without rope", &["\"ladder\""]),
        ("batch map.toml trip --waypoints", &["--json"]),
        ("field map.toml --to 0,0 --within 1", &["--within"]),
    ] {
        folder.run(args).assert_refused(parts);
    }
    pipe("SE", "path - --unit tank").assert_refused(&["no units", "[units.\"tank\"]"]);
    pipe("SE", "path - --size 2 --moves hex-odd-q").assert_refused(&["hexagons"]);
}
