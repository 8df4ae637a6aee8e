//! Version 2 of the map file: units, tags and kinds.

use std::fs;

use fastrand::Rng;
use gridhop::{Grid, Portal, Pos, Size, Unit};
use gridhop_formats::Meaning::{Cost, Wall};
use gridhop_formats::{Format, Loader, Map, load};
use serde_json::{Value, json};

use crate::kinds::seen_by;
use crate::map_file::portals;
use crate::{W, assert_fails, legend, read, resaved, rows};

pub(crate) const VERSION_2: &str = include_str!("version-2.toml");

/// The text of the map's file, and what that loads as.
fn saved(map: &Map) -> (String, Map) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("map.toml");
    map.save(&file).unwrap();
    let text = fs::read_to_string(&file).unwrap();
    let loaded = load(&file).unwrap_or_else(|error| panic!("{error}\n{text}"));
    (text, loaded)
}

/// The map's costs, its portals, and all about each unit.
fn whole(map: &Map) -> impl PartialEq + std::fmt::Debug + use<> {
    let about = |unit: &Unit| {
        let name = unit.name();
        (name.to_owned(), unit.size(), unit.without_names().to_vec(), seen_by(map, name))
    };
    (rows(map), portals(map), map.grid().units().map(about).collect::<Vec<_>>())
}

fn info(map: &Map) -> Value {
    let mut out = Vec::new();
    map.info().unwrap().write_json(&mut out).unwrap();
    serde_json::from_slice(&out).unwrap()
}

#[test]
fn version_2_always_opens() {
    for bytes in resaved(VERSION_2) {
        let mut map = Loader::new().read(&bytes[..]).unwrap();
        assert_eq!(rows(&map)[0], [1., 1., 2., 1., 1., 1.]);
        assert_eq!(rows(&map)[3..], [[1., 1., 1., 1., 1., 3.], [W; 6]]);
        let expected = [
            Portal::group([(0, 0), (4, 0)]).with_cost(1.0).with_tag("ladder").with_tag("rope"),
            Portal::link((0, 2), (3, 2)).with_cost(0.5).with_name("gate").with_tag("key"),
        ];
        assert_eq!(portals(&map), expected);
        let units: Vec<_> = map.grid().units().map(|unit| (unit.name(), unit.size())).collect();
        assert_eq!(units, [("tank", 2), ("river boat", 1), ("scout", 1)]);
        let cost = |unit| map.grid().query().unit(unit).path_cost([(0, 0)], [(4, 0)]).unwrap();
        // The tank takes two steps to the gate and three from it.
        assert_eq!((cost("scout"), cost("tank")), (Some(1.0), Some(8.0)));
        assert_eq!(seen_by(&map, "river boat")[22..], [W, 3., 0.5, 0.5, 0.5, 0.5, 0.5, W]);
        map.fill_kind((0, 0), (0, 0), "%").unwrap();
        assert_eq!((rows(&map)[0][0], seen_by(&map, "river boat")[0]), (4.0, W));
    }
}

#[test]
fn errors_name_the_place_and_the_mend() {
    let refused = |from, to, parts: &[&str]| {
        assert_eq!(VERSION_2.matches(from).count(), 1, "{from}");
        assert_fails(read(Format::Toml, VERSION_2.replace(from, to)), parts);
    };
    refused("version = 2", "version = 1", &["line 35", "units", "write version = 2"]);
    refused("version = 2", "", &["line 35", "write version = 2"]);
    refused("version = 2", "version = 1.5", &["line 2", "1 or 2"]);
    refused("version = 2", "version = 2\nmoves = 'hex-odd-r'", &["line 36", "tank", "hexagons"]);
    for size in ["size = 0", "size = 17", "size = 1.5", "size = '2'"] {
        refused("size = 2", size, &["line 36", "1 to 16"]);
    }
    refused("size = 2", "sise = 2", &["line 36", "size, without, cells"]);
    refused("[\"ladder\", \"tunnel\"]", "'ladder'", &["line 37", "a list"]);
    refused("[\"key\"]", "[1]", &["line 30", "quotes"]);
    refused("\"T\" = \"wall\"", "\"W\" = \"wall\"", &["line 40", "no kind \"W\"", "\"T\""]);
    refused("\"T\" = \"wall\"", "\"T\" = \"start\"", &["line 40", "a cost, wall or value"]);
    refused("\"T\" = \"wall\"", "\"T\" = \"value\"", &["tank", "\"T\" cannot be its own cost"]);
    refused("\"T\" = \"wall\"", "forest = 1", &["line 40", "not a legend key"]);
    refused("\"T\" = \"wall\"", "size = 2", &["line 40", "above them"]);
    refused("= 1.5", "= -1", &["line 41", "0 to 1e15"]);
    refused("[units.scout]", "[units]\nsize = 2", &["line 50", "[units.tank]"]);
    refused("[units.scout]", "[units.tank]", &["line 49", "twice"]);
    refused("[[5, 3]]", "[[6, 3]]", &["line 17", "outside"]);
    refused("cost = 3", "cost = -3", &["line 16", "0 to 1e15"]);
    refused("cost = 3", "cost = 'rock'", &["line 16", "a number without quotes, or \"wall\""]);
    let tagged = "floors = ['..']\nlinks = [{from = [0, 0], to = [1, 0], tags = []}]";
    assert_fails(read(Format::Toml, tagged), &["line 2", "tags", "write version = 2"]);
}

#[test]
fn a_table_may_follow_those_inside_it_but_only_once() {
    let text = "version = 2\nfloors = ['..']\n[units.u.cells]\n'.' = 2\n[units.u]\nwithout = ['x']\n[units]\n";
    let map = read(Format::Toml, text).unwrap();
    assert_eq!(seen_by(&map, "u"), [2.0, 2.0]);
    assert_eq!(map.grid().units().next().unwrap().without_names(), ["x"]);
    for again in ["[units.u]", "[units]", "u = {}"] {
        assert_fails(read(Format::Toml, text.to_owned() + again), &["line 8", "twice"]);
    }
}

#[test]
fn a_source_brings_its_units_and_the_file_may_replace_them() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.toml"), VERSION_2).unwrap();
    let outer = "version = 2\nsource = 'a.toml'\nunits.tank.cells = {T = 9}";
    fs::write(folder.path().join("b.toml"), outer).unwrap();
    let map = legend(&["T=5"]).load(folder.path().join("b.toml")).unwrap();
    assert_eq!(map.grid().units().len(), 3);
    assert_eq!((seen_by(&map, "scout")[2], seen_by(&map, "tank")[2]), (5.0, 9.0));
}

#[test]
fn the_lowest_version_is_written_and_kinds_only_for_a_unit() {
    let mut map = legend(&["T=1"]).read("T.".as_bytes()).unwrap();
    let written = |map: &Map| {
        let (text, _) = saved(map);
        (text.lines().next().unwrap().to_owned(), text.contains("\nT.\n"))
    };
    assert_eq!(written(&map), ("version = 1".into(), false));
    let portal = map.grid_mut().add_portal(Portal::link((0, 0), (1, 0)).with_tag("key")).unwrap();
    assert_eq!(written(&map), ("version = 2".into(), false));
    map.grid_mut().remove_portal(portal).unwrap();
    assert_eq!(written(&map), ("version = 1".into(), false));
    map.add_unit(Unit::new("u"), []).unwrap();
    assert_eq!(written(&map), ("version = 2".into(), true));
}

#[test]
fn a_saved_map_takes_the_same_edits() {
    let numbers = |text: &str| {
        let mut map = legend(&["0=wall", "70=2"]).read(text.as_bytes()).unwrap();
        map.add_unit(Unit::new("u"), [("0", Cost(3.0)), ("12..", Wall)]).unwrap();
        map
    };
    for (mut map, values) in [
        (read(Format::Toml, VERSION_2).unwrap(), &["%", "T", "~", "7", "#", "."][..]),
        (numbers("0,1\n2,3"), &["0", "1", "70", "12.5", "nan"]),
        (numbers("0,0.1\n300,3"), &["0", "0.1", "70", "300", "5"]),
    ] {
        let (_, mut loaded) = saved(&map);
        for value in values {
            map.fill_kind((1, 1), (1, 1), value).unwrap();
            loaded.fill_kind((1, 1), (1, 1), value).unwrap();
            assert_eq!(whole(&loaded), whole(&map), "{value}");
        }
    }
}

/// A map of one of the sorts of value, and the keys of its kinds.
fn random_kinds(random: &mut Rng) -> (Map, Vec<String>) {
    let (width, height) = (random.u32(2..20), random.u32(2..20));
    let cost = |random: &mut Rng| [0.0, 0.1, 1.0, 2.0, 1e15, W][random.usize(..6)];
    if random.u8(..4) == 0 {
        let (size, kinds) = (Size::new(width, height, random.u32(1..3)), random.u8(1..));
        let codes = (0..size.cells()).map(|_| random.u8(..kinds)).collect();
        let costs: Vec<_> = (0..kinds).map(|_| cost(random)).collect();
        let grid = Grid::from_codes(size, codes, &costs).unwrap();
        return (grid.into(), (0..kinds).map(|code| code.to_string()).collect());
    }
    let (format, head, separator, values) = [
        (Format::Text, String::new(), "", ". # 0 7 a S \" \\ ` é 木 ' ~ E"),
        (Format::Csv, String::new(), ",", "1 2 0 -4 0.1 0.10000000149011612 300 1e9 nan inf"),
        (Format::Csv, String::new(), ",", "1 2 # 9 12 T"),
        (Format::Pgm, format!("P2 {width} {height} 255\n"), " ", "0 255 128 7"),
        (Format::Pgm, format!("P2 {width} {height} 1000\n"), " ", "0 1000 300"),
    ][random.usize(..5)]
    .clone();
    let values: Vec<_> = values.split(' ').filter(|_| random.bool()).chain(["1"]).collect();
    let mut loader = Loader::new().format(format).csv_labels(false, false);
    for value in &values {
        if !"1aSE#.".contains(value) || random.bool() {
            loader = loader.cell(value, Cost(cost(random))).unwrap();
        }
    }
    if format == Format::Pgm {
        loader = loader.cell("0..", Cost(5.0)).unwrap();
    }
    let mut text = head;
    for _ in 0..height {
        let row = (1..width).map(|_| values[random.usize(..values.len())]).chain(["1"]);
        text = text + &row.collect::<Vec<_>>().join(separator) + "\n";
    }
    (loader.read(text.as_bytes()).unwrap(), values.into_iter().map(String::from).collect())
}

#[test]
fn saving_then_loading_keeps_every_unit() {
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let (mut map, keys) = random_kinds(random);
        let size = map.grid().size();
        let cell = |random: &mut Rng| size.pos(random.usize(..size.cells() as usize));
        let names = ["tank", "", "a.b \"c\"\n", "cells", "é"];
        for _ in 0..random.usize(1..4) {
            let unit = Unit::new(names[random.usize(..5)]).with_size(random.u32(1..3));
            let unit = unit.without(names[random.usize(..5)]);
            let all = keys.iter().map(String::as_str).chain(["2..", "..1", "A..z"]);
            let own = |key| random.choice([Cost(0.0), Cost(2.5), Wall]).map(|it| (key, it));
            let mut cells: Vec<_> = all.filter_map(own).collect();
            cells.retain(|_| random.bool());
            map.add_unit(unit, cells).unwrap();
        }
        for _ in 0..random.usize(..4) {
            let (at, cost) = (cell(random), [W, 1.0, 0.3][random.usize(..3)]);
            map.grid_mut().set_cost(at, cost).unwrap();
            let link = Portal::link(cell(random), cell(random)).with_tag(names[random.usize(..5)]);
            map.grid_mut().add_portal(link).unwrap();
        }
        let (text, loaded) = saved(&map);
        assert_eq!(whole(&loaded), whole(&map), "seed {seed}\n{text}");
        assert_eq!(whole(&saved(&loaded).1), whole(&map), "seed {seed}, saved twice");
    }
}

#[test]
fn a_unit_needs_no_kinds_to_be_saved() {
    let floats = Grid::new((300, 2), (1..=600).map(f64::from)).unwrap();
    let codes = Grid::from_codes((128, 2), (0..=255).collect(), &[2.0; 256]).unwrap();
    for grid in [floats, codes] {
        let mut map = Map::from(grid);
        map.add_unit(Unit::new("u").with_size(2).without("x"), []).unwrap();
        assert_eq!(whole(&saved(&map).1), whole(&map));
    }
}

#[test]
fn info_lists_units_and_tags() {
    let map = read(Format::Toml, VERSION_2).unwrap();
    let cells = json!([{"value": ".", "cost": 1.5}, {"value": "T", "cost": null}]);
    let tank = json!({"name": "tank", "size": 2, "without": ["ladder", "tunnel"], "cells": cells});
    assert_eq!(info(&map)["units"][0], tank);
    assert_eq!(info(&map)["portals"][0]["tags"], json!(["ladder", "rope"]));
    let text = map.info().unwrap().to_string();
    let tank = r#""tank": size 2; "." costs 1.5, "T" is a wall; without "ladder", "tunnel""#;
    assert!(text.contains(tank) && text.contains("tags \"key\""), "{text}");
}

#[test]
fn a_map_is_seen_by_a_unit_at_any_size() {
    let map = read(Format::Toml, VERSION_2).unwrap();
    let top_row = |unit, size| rows(&map.seen_by(unit, size).unwrap()).remove(0);
    assert_eq!(top_row(None, None), [1., 1., 2., 1., 1., 1.]);
    assert_eq!(top_row(None, Some(2)), [1., 2., 2., 1., 1., W]);
    assert_eq!(top_row(Some("tank"), None), [1.5, W, W, 1.5, 1.5, W]);
    assert_eq!(top_row(Some("tank"), Some(1)), [1., 1.5, W, 1.5, 1.5, 1.]);
    let seen = map.seen_by(Some("tank"), None).unwrap();
    let values = info(&seen)["values"].as_array().unwrap().clone();
    assert!(values.iter().any(|row| row["value"] == "T" && row["meaning"] == "wall"));
    assert_eq!((portals(&seen).len(), seen.starts()), (1, &[Pos::new(0, 0, 0)][..]));
    assert_fails(map.seen_by(Some("jeep"), None), &["\"jeep\"", "\"tank\""]);
    assert_fails(map.seen_by(None, Some(17)), &["1 to 16"]);
}
