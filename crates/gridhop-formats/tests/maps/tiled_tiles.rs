//! Tile layers and tilesets.

use std::fs;
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use gridhop::{Moves, Wrap};
use gridhop_formats::{Loader, TiledNames};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::{assert_noted, assert_refused, cost, drawn, legend, read};

/// Gid 1 is plain, 2 a wall, 3 costs 3, 4 cannot be entered from the left, 5 costs 0.5, 6 is -1.
const TILESET: &str = r#"<tileset firstgid="1" name="land" tilewidth="10" tileheight="10">
  <tile id="1"><properties><property name="Collides" type="bool" value="true"/></properties></tile>
  <tile id="2"><properties><property name="move_cost" value="3"/></properties></tile>
  <tile id="3"><properties><property name="ge_collide_left" value="true"/></properties></tile>
  <tile id="4"><properties><property name="cost">0.5</property></properties></tile>
  <tile id="5"><properties><property name="cost" type="int" value="-1"/></properties></tile>
</tileset>"#;

/// A map of 10-pixel tiles. `attributes` must give its size.
pub(crate) fn tmx(attributes: &str, layers: &str) -> String {
    format!(r#"<map tilewidth="10" tileheight="10" {attributes}>{TILESET}{layers}</map>"#)
}

fn small(layers: &str) -> String {
    tmx(r#"width="3" height="2""#, layers)
}

fn layer(attributes: &str, gids: &str) -> String {
    format!(r#"<layer {attributes}><data encoding="csv">{gids}</data></layer>"#)
}

fn json(layer: &str) -> String {
    format!(
        r#"{{"layers": [{{{layer}, "type": "tilelayer"}}], "width": 3, "height": 2, "tilewidth": 8,
        "tileheight": 8, "tilesets": [{{"firstgid": 1, "tiles": [
          {{"id": 1, "properties": [{{"name": "solid", "type": "bool", "value": true}}]}},
          {{"id": 2, "properties": [{{"name": "cost", "type": "int", "value": 3}}]}}]}}]}}"#
    )
}

fn encoded(gids: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut packed = Vec::new();
    match compression {
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => packed = compress_to_vec(&bytes[..], CompressionLevel::Fastest),
        _ => packed = bytes,
    }
    STANDARD.encode(packed)
}

/// The same tiles in every encoding of both syntaxes.
fn every_encoding(gids: &[u32]) -> Vec<String> {
    let list = gids.iter().map(u32::to_string).collect::<Vec<_>>();
    let children = list.iter().map(|gid| format!(r#"<tile gid="{gid}"/>"#)).collect::<Vec<_>>();
    let mut maps = vec![
        small(&layer("", &list.join(",\n"))),
        small(&format!("<layer><data>{}</data></layer>", children.concat())),
        json(&format!(r#""data": [{}]"#, list.join(", "))),
    ];
    for how in ["", "gzip", "zlib", "zstd"] {
        let data = encoded(gids, how);
        let format = format!(r#"encoding="base64" compression="{how}""#);
        maps.push(small(&format!("<layer><data {format}>\n  {data}\n</data></layer>")));
        maps.push(json(&format!(
            r#""data": "{data}", "encoding": "base64", "compression": "{how}""#
        )));
    }
    maps
}

#[test]
fn every_encoding_gives_the_same_cells_whatever_the_flip_bits() {
    for map in every_encoding(&[1, 0x8000_0002, 0x1000_0003, 0, 0xF000_0002, 0x6000_0001]) {
        assert_eq!(drawn(&read(&map)), ".#3/.#.", "{map}");
    }
}

#[test]
fn too_few_or_too_many_tiles_are_refused_in_every_encoding() {
    for map in every_encoding(&[1; 5]) {
        assert_refused(map, "holds 5 of 3×2 tiles");
    }
    for map in every_encoding(&[1; 7]) {
        assert_refused(map, "more than its 3×2 tiles");
    }
}

#[test]
fn a_map_cut_anywhere_is_refused() {
    for map in every_encoding(&[1, 2, 3, 0, 2, 1]) {
        for length in 0..map.len() {
            let loader = Loader::new().format(gridhop_formats::Format::Tiled);
            assert!(loader.read(&map.as_bytes()[..length]).is_err(), "{}", &map[..length]);
        }
    }
}

#[test]
fn line_ends_encodings_and_spacing_do_not_matter() {
    for map in every_encoding(&[1, 2, 3, 0, 2, 1]) {
        let windows = format!("\u{feff}\r\n {}\r\n\r\n", map.replace('\n', " \r\n\t"));
        let utf_16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [windows.into_bytes(), utf_16, map.replace('\n', "\r").into_bytes()] {
            assert_eq!(drawn(&read(bytes)), ".#3/.#.");
        }
    }
}

#[test]
fn the_dearest_layer_wins_and_hidden_ones_count() {
    let layers = layer("", "1,3,5,3,2,0") + &layer(r#"visible="0""#, "5,5,1,2,3,0");
    let map = read(small(&layers));
    assert_eq!(drawn(&map), "0.530.5/##.");
    assert_noted(&map, r#"walls from the property "Collides""#);
    assert_noted(&map, "--cell empty=wall");
    let map = legend(&["0.5=7", "empty=wall"]).read(small(&layers).as_bytes()).unwrap();
    assert_eq!(drawn(&map), "777/###");
}

#[test]
fn a_negative_cost_is_never_guessed_even_under_dearer_ground() {
    let map = small(&(layer("", "6,1,1,1,1,1") + &layer("", "3,0,0,0,0,0")));
    assert_refused(&map, "--cell=-1=wall");
    assert_eq!(drawn(&legend(&["-1=wall"]).read(map.as_bytes()).unwrap()), "#../...");
}

#[test]
fn layers_and_groups_make_walls_by_name_or_by_property() {
    let gids = "1,0,0,0,0,0";
    let solid = r#"<properties><property name="solid" value="1"/></properties>"#;
    for layers in [
        layer(r#"name="BLOCKING""#, gids),
        format!(r#"<group name="Walls"><group>{}</group></group>"#, layer("", gids)),
        format!("<group>{solid}{}</group>", layer("", gids)),
    ] {
        assert_eq!(drawn(&read(small(&layers))), "#../...", "{layers}");
    }
    assert_noted(&read(small(&layer("", gids))), "no walls were recognised");
}

#[test]
fn given_names_replace_the_usual_ones() {
    let map = small(
        &(layer(r#"name="Walls""#, "1,0,0,0,0,0") + &layer(r#"name="Deep water""#, "0,1,0,0,0,0")),
    );
    let with_layer = |name: &str| {
        let mut names = TiledNames::default();
        names.wall_layers.push(name.into());
        Loader::new().tiled_names(names)
    };
    assert_eq!(drawn(&with_layer("deep_water").read(map.as_bytes()).unwrap()), ".#./...");
    let error = with_layer("lava").read(map.as_bytes()).unwrap_err().to_string();
    assert!(error.contains(r#"its layers are "Walls", "Deep water""#), "{error}");

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level.toml");
    fs::write(folder.path().join("level.tmx"), map).unwrap();
    fs::write(&file, "version = 1\nsource = 'level.tmx'\n[tiled]\nwall_layers = ['Deep water']")
        .unwrap();
    assert_eq!(drawn(&Loader::new().load(&file).unwrap()), ".#./...");
    assert_eq!(drawn(&with_layer("walls").load(&file).unwrap()), "#../...");
}

#[test]
fn a_one_way_tile_can_be_left_but_not_entered_by_its_side() {
    let row = |gids| tmx(r#"width="3" height="1""#, &layer("", gids));
    let map = read(row("1,4,1"));
    assert_eq!((cost(&map, (0, 0), (2, 0)), cost(&map, (2, 0), (0, 0))), (None, Some(2.0)));
    let map = Loader::new().wrap(Wrap::X).read(row("4,1,1").as_bytes()).unwrap();
    assert_eq!((cost(&map, (2, 0), (0, 0)), cost(&map, (0, 0), (2, 0))), (Some(2.0), Some(1.0)));
}

#[test]
fn offsets_of_groups_add_up_and_move_tiles_by_whole_cells() {
    let moved = layer(r#"offsetx="11" offsety="-5""#, "2,0,0,0,0,0");
    let map = read(small(&format!(r#"<group offsetx="10" offsety="15">{moved}</group>"#)));
    assert_eq!(drawn(&map), ".../..#");
    assert_noted(&map, "nearest whole number of cells");
}

fn infinite(attributes: &str, x: i32, y: i32) -> String {
    let chunk = format!(r#"<chunk x="{x}" y="{y}" width="3" height="2">2,3,0,0,1,0</chunk>"#);
    tmx(&format!(r#"infinite="1" width="1" height="1" {attributes}"#), &layer("", &chunk))
}

#[test]
fn infinite_maps_keep_the_editors_positions_or_state_the_offset() {
    let map = read(infinite("", 1, 0));
    assert_eq!(drawn(&map), ".#3/...");
    assert!(map.notes().iter().all(|note| !note.contains("offset")));
    let map = read(infinite("", -3, -1));
    assert_eq!(drawn(&map), "#3./...");
    assert_noted(&map, "0,0 here is -3,-1 in the editor");
    let map = read(infinite("", 2_000_000_000, 2_000_000_000));
    assert_eq!(drawn(&map), "#3/..");
    assert_noted(&map, "0,0 here is 2000000000,2000000000");
    // Row -1 is odd, and must stay so.
    assert_eq!(drawn(&read(infinite(r#"orientation="hexagonal""#, 0, -1))), "../#3/..");
}

#[test]
fn hexagonal_maps_get_their_own_layout() {
    let oriented =
        |attributes: &str| read(tmx(&format!(r#"width="2" height="2" {attributes}"#), ""));
    for (axis, index, moves) in [
        ("y", "odd", Moves::HexOddR),
        ("y", "even", Moves::HexEvenR),
        ("x", "odd", Moves::HexOddQ),
        ("x", "even", Moves::HexEvenQ),
    ] {
        let map = oriented(&format!(
            r#"orientation="hexagonal" staggeraxis="{axis}" staggerindex="{index}""#
        ));
        assert_eq!(map.grid().rules().moves, moves);
    }
    assert_noted(
        &oriented(r#"orientation="staggered""#),
        "staggered isometric maps are not modelled",
    );
}

#[test]
fn old_json_keeps_properties_in_objects() {
    let map = r#"{"width": 3, "height": 1, "tilewidth": 8, "tileheight": 8,
      "layers": [{"type": "tilelayer", "data": [1, 2, 3], "properties": {"name": "x", "cost": "2"}}],
      "tilesets": [{"firstgid": 1, "tiles": {"1": {"terrain": [0, 0, 0, 0]}},
                    "tileproperties": {"1": {"collides": true}, "2": {"moveCost": "4"}}}]}"#;
    assert_eq!(drawn(&read(map)), "2#4");
}

#[test]
fn external_tilesets_are_found_by_first_gid_and_named_when_missing() {
    let folder = tempfile::tempdir().unwrap();
    let (file, tileset) = (folder.path().join("level.tmx"), folder.path().join("rocks.tsj"));
    let external = r#"<tileset firstgid="3" source="rocks.tsj"/>"#;
    fs::write(&file, small(&format!("{external}{}", layer("", "1,2,3,4,0,0")))).unwrap();
    assert_eq!(Loader::new().load(&file).unwrap_err().file(), Some(&*tileset));
    fs::write(&tileset, r#"{"tiles": [{"id": 1, "properties": [{"name": "cost", "value": 9}]}]}"#)
        .unwrap();
    assert_eq!(drawn(&Loader::new().load(&file).unwrap()), ".#./9..");
}

#[test]
fn what_cannot_be_understood_is_named() {
    let property = |name, value| {
        let property =
            format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#);
        small(&format!(r#"<objectgroup name="Shop">{property}</objectgroup>"#))
    };
    assert_refused(
        property("cost", "5 gold"),
        r#"the layer "Shop": "cost" is "5 gold", not a number"#,
    );
    assert_refused(
        json(r#""data": []"#).replace("tilelayer", "tiles"),
        r#"type is "tiles", not one of"#,
    );
    assert_refused(infinite(r#"orientation="hexagonal" staggeraxis="z""#, 0, 0), "staggeraxis is");
    assert_refused(property("solid", "partly"), "--wall-property");
    assert_refused(small(&layer("", "1,1,x,1,1,1")), r#""x" is not a tile number"#);
    assert_refused(json(r#""data": [1, 1, -1, 1, 1, 1]"#), r#""-1" is not a tile number"#);
    assert_refused(
        small(&layer("", "1,1,1,1,1,1")).replace(r#"gid="1""#, r#"gid="2""#),
        "none of the tilesets",
    );
    assert_refused(format!("<?xml version='1.0'?>{TILESET}"), r#"a "tileset", not a Tiled map"#);
}

#[test]
fn a_fault_in_the_tiles_is_placed() {
    let layer = r#"<layer name="a"><data encoding="csv">0,0,0,x</data></layer>"#;
    let map = format!(r#"<map width="2" height="2" tilewidth="8" tileheight="8">{layer}</map>"#);
    assert_refused(map, r#"column 1, row 1: "x" is not a tile number"#);
}
