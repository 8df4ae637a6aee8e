//! Objects: the cells that they cover, templates and warps.

use std::fs;

use gridhop::PortalKind;
use gridhop_formats::{Loader, Map};

use crate::tiled_tiles::tmx;
use crate::{assert_noted, cost, drawn, read};

fn walls(orientation: &str, object: &str) -> String {
    let layer = format!(r#"<objectgroup name="collision">{object}</objectgroup>"#);
    drawn(&read(tmx(&format!(r#"width="4" height="3" {orientation}"#), &layer)))
}

#[test]
fn shapes_cover_the_cells_that_they_reach_into() {
    for (object, expected) in [
        (r#"x="10" y="0" width="20" height="20">"#, ".##./.##./...."),
        (r#"x="9.6" y="9.7" width="10.8" height="10.5">"#, "..../.#../...."),
        (r#"x="12" y="0" width="2" height="30">"#, ".#../.#../.#.."),
        (r#"x="10" y="0" width="0.5" height="20">"#, ".#../.#../...."),
        (r#"x="-90" y="-90" width="100" height="100">"#, "#.../..../...."),
        (r#"x="-90" y="-90" width="999" height="90.2">"#, "..../..../...."),
        (r#"x="-1e30" y="-1e30" width="1e31" height="1e31">"#, "####/####/####"),
        (r#"x="20" y="0" width="30" height="10" rotation="90">"#, ".#../.#../.#.."),
        (r#"x="10" y="20">"#, "..../..../.#.."),
        (r#"x="35" y="5"><point/>"#, "...#/..../...."),
        (r#"x="-10" y="-22" width="36" height="36"><ellipse/>"#, "###./##../...."),
        (r#"x="0" y="0"><polygon points="0,0 30,0 0,30"/>"#, "###./##../#..."),
        (r#"x="5" y="5"><polyline points="0,0 30,0 30,20"/>"#, "####/...#/...#"),
        (r#"gid="1" x="10" y="20">"#, "..../.#../...."),
        (r#"gid="1" x="10" y="30" width="20" height="20">"#, "..../.##./.##."),
    ] {
        assert_eq!(walls("", &format!("<object {object}</object>")), expected, "{object}");
    }
}

#[test]
fn isometric_objects_divide_both_coordinates_by_the_tile_height() {
    let drawn = |object: &str| {
        let layer = format!(r#"<objectgroup name="walls" {object}</objectgroup>"#);
        let map = tmx(r#"width="4" height="3" orientation="isometric""#, &layer);
        drawn(&read(map.replace(r#"tilewidth="10""#, r#"tilewidth="20""#)))
    };
    assert_eq!(drawn(r#"><object x="20" y="10" width="20" height="10"/>"#), "..../..##/....");
    // A tile stands on the bottom corner of its cell.
    assert_eq!(drawn(r#"><object gid="1" x="30" y="20"/>"#), "..../..#./....");
    // Offsets are on the screen, where straight down is along both axes.
    assert_eq!(drawn(r#"offsety="10"><object width="10" height="10"/>"#), "..../.#../....");
}

#[test]
fn an_object_on_a_hexagon_covers_that_one_alone() {
    let hexagons =
        |axis| format!(r#"orientation="hexagonal" hexsidelength="6" staggeraxis="{axis}""#);
    assert_eq!(
        walls(&hexagons("y"), r#"<object x="25" y="8" width="10" height="10"/>"#),
        "..../..#./...."
    );
    assert_eq!(
        walls(&hexagons("x"), r#"<object x="8" y="25" width="10" height="10"/>"#),
        "..../..../.#.."
    );
    assert_eq!(
        walls(&hexagons("y"), r#"<object x="12" y="13"><point/></object>"#),
        "..../#.../...."
    );
}

#[test]
fn json_shapes_and_the_tilesets_alignment_are_read() {
    let map = r#"{"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10,
      "tilesets": [{"firstgid": 1, "objectalignment": "topleft"}],
      "layers": [{"type": "group", "offsetx": 10, "layers": [{"type": "objectgroup", "name": "walls",
        "objects": [{"polygon": [{"x": 0, "y": 0}, {"x": 20, "y": 0}, {"x": 0, "y": 20}]},
                    {"gid": 1, "x": 20, "y": 20}]}]}]}"#;
    assert_eq!(drawn(&read(map)), ".##./.#../...#");
}

#[test]
fn objects_inherit_from_templates_and_tiles() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("kit")).unwrap();
    write(
        "kit/rock.tsx",
        r#"<tileset><tile id="0"><properties><property name="solid" value="true"/></properties></tile></tileset>"#,
    );
    write(
        "kit/rock.tx",
        r#"<template><tileset firstgid="7" source="rock.tsx"/><object gid="7" width="20" height="10"/></template>"#,
    );
    write(
        "kit/mud.tj",
        r#"{"type": "template", "object": {"width": 10, "height": 10, "properties": [{"name": "cost", "value": 4}]}}"#,
    );
    let objects = r#"<objectgroup>
      <object template="kit/rock.tx" x="0" y="10"/>
      <object template="kit/rock.tx" x="0" y="20"><properties><property name="solid" value="false"/></properties></object>
      <object template="kit\mud.tj" x="20" y="0" height="20"/>
    </objectgroup>"#;
    write("level.tmx", &tmx(r#"width="4" height="2""#, objects));
    assert_eq!(drawn(&Loader::new().load(folder.path().join("level.tmx")).unwrap()), "##4./..4.");
}

/// A corridor of nine cells, saved as `hall.tmx`.
fn corridor(objects: &[String]) -> Map {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("hall.tmx");
    let layer = format!("<objectgroup>{}</objectgroup>", objects.concat());
    fs::write(&file, tmx(r#"width="9" height="1""#, &layer)).unwrap();
    Loader::new().load(file).unwrap()
}

/// An object whose id is its first cell plus one.
fn warp(cell: u32, width: u32, properties: &[(&str, &str)]) -> String {
    let property = |&(name, value): &(&str, &str)| {
        let kind = if name == "target" { "object" } else { "string" };
        format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#)
    };
    let (id, x, width) = (cell + 1, cell * 10, width * 10);
    let properties: String = properties.iter().map(property).collect();
    format!(
        r#"<object id="{id}" name="door &amp; {id}" class="Teleporter" x="{x}" width="{width}" height="10">
        <properties>{properties}</properties></object>"#
    )
}

#[test]
fn a_warp_is_a_forced_link_from_every_cell_that_it_covers() {
    let map =
        corridor(&[warp(1, 2, &[("destX", "8"), ("destY", "0"), ("dest_map", "maps/hall.tmx")])]);
    assert_eq!(cost(&map, (0, 0), (3, 0)), Some(6.0));
    assert_eq!(cost(&map, (3, 0), (0, 0)), None);
    let portals: Vec<_> = map.grid().portals().map(|(_, portal)| portal).collect();
    assert_eq!(portals.len(), 2);
    assert!(
        portals.iter().all(|it| it.kind() == PortalKind::Forced && it.name() == Some("door & 2"))
    );
}

#[test]
fn warps_that_land_on_each_other_can_be_walked_off() {
    let map =
        corridor(&[warp(1, 1, &[("target", "8"), ("cost", "2")]), warp(7, 1, &[("target", "2")])]);
    assert_eq!(cost(&map, (0, 0), (8, 0)), Some(4.0));
    assert_eq!(cost(&map, (8, 0), (0, 0)), Some(2.0));
}

#[test]
fn warps_that_are_left_out_are_counted() {
    let map = corridor(&[
        warp(1, 1, &[("dest_x", "8"), ("dest_y", "0"), ("dest_map", "cellar")]),
        warp(2, 1, &[("dest_x", "9"), ("dest_y", "0")]),
        warp(3, 1, &[("target", "99")]),
        warp(4, 1, &[]),
    ]);
    assert_eq!(cost(&map, (0, 0), (8, 0)), Some(8.0));
    assert_noted(&map, "another map were left out: 1");
    assert_noted(&map, "outside the map, were left out: 3");
}

#[test]
fn hexagons_of_odd_sizes_are_halved_in_whole_pixels() {
    // Lanes are 10 pixels apart, not 10.5, and cells 14 long, not 15.
    for (shape, point, wall) in [
        (r#"tilewidth="15" tileheight="14" staggeraxis="y""#, r#"x="175" y="127""#, (12, 12)),
        (r#"tilewidth="14" tileheight="15" staggeraxis="x""#, r#"x="107" y="175""#, (10, 12)),
    ] {
        let map = read(format!(
            r#"<map orientation="hexagonal" width="13" height="13" hexsidelength="7" {shape}>
            <objectgroup name="collision"><object {point}><point/></object></objectgroup></map>"#
        ));
        assert_eq!(map.grid().cost(wall).unwrap(), gridhop::WALL, "{shape}");
    }
}

#[test]
fn oblique_maps_are_square_and_capsules_have_round_ends() {
    let square = r#"<object x="10" y="10" width="10" height="20"/>"#;
    assert_eq!(walls(r#"orientation="oblique" skewx="8""#, square), "..../.#../.#..");
    let capsule = r#"<object x="0" y="0" width="200" height="80"><capsule/></object>"#;
    assert_eq!(walls("", capsule), ".###/####/####");
}
