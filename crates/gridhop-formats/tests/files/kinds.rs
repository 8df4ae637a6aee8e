//! Kinds by their values, and units whose costs go by them.

use gridhop::{Grid, Unit};
use gridhop_formats::Meaning::{Cost, Start, Value, Wall};
use gridhop_formats::{Format, Loader, Map, internal};

use crate::{W, assert_fails, legend, read, rows};

pub(crate) fn seen_by(map: &Map, unit: &str) -> Vec<f64> {
    map.grid().seen_by(unit).unwrap().costs().collect()
}

fn kinds(map: &Map) -> usize {
    map.grid().kind_costs().iter().filter(|cost| !cost.is_nan()).count()
}

fn counting(loader: &Loader, values: u32) -> Map {
    loader.array((values, 1), (1..=values).map(f64::from)).unwrap()
}

#[test]
fn values_of_one_cost_are_kinds_apart() {
    let mut map = legend(&["~=wall"]).read("S.1 ~#aa".as_bytes()).unwrap();
    let cells = [(".", Cost(2.0)), ("~", Cost(3.0)), ("a..z", Wall), ("S", Cost(4.0))];
    map.add_unit(Unit::new("boat"), cells).unwrap();
    assert_eq!(seen_by(&map, "boat"), [4.0, 2.0, 1.0, 1.0, 3.0, W, W, W]);
    assert_eq!(rows(&map), [[1.0, 1.0, 1.0, 1.0, W, W, 1.0, 1.0]]);
}

#[test]
fn every_format_names_its_kinds_as_its_legend_does() {
    let movingai = "type octile\nheight 1\nwidth 3\nmap\n.T@\n";
    let asc = "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nnodata_value 9\n1 2 9\n";
    for (format, text, key, expected) in [
        (Format::Csv, "1,#,inf\n1,1,1", "#", &[1.0, 5.0, W, 1.0, 1.0, 1.0][..]),
        (Format::MovingAi, movingai, "T", &[1.0, 5.0, W]),
        (Format::Pgm, "P2 2 1 255 0 255", "#000000", &[5.0, 1.0]),
        (Format::Pgm, "P2 2 1 1000 0 1000", "1000", &[W, 5.0]),
        (Format::Asc, asc, "2..", &[1.0, 5.0, W]),
        (Format::Asc, asc, "9", &[1.0, 2.0, 5.0]),
    ] {
        let mut map = read(format, text).unwrap();
        map.add_unit(Unit::new("u"), [(key, Cost(5.0))]).unwrap();
        assert_eq!(seen_by(&map, "u"), expected, "{format} {key}");
    }
}

#[test]
fn a_value_that_no_cell_has_can_be_set() {
    let mut map = legend(&["~=wall"]).read("....".as_bytes()).unwrap();
    map.add_unit(Unit::new("boat"), [("~", Cost(0.5)), ("5..", Wall)]).unwrap();
    map.fill_kind((2, 0), (1, 0), "~").unwrap();
    map.fill_kind((3, 0), (3, 0), "7").unwrap();
    assert_eq!(rows(&map), [[1.0, W, W, 7.0]]);
    assert_eq!(seen_by(&map, "boat"), [1.0, 0.5, 0.5, W]);
    assert_eq!(map.kind_code("7.0").ok(), map.grid().kind((3, 0)).unwrap());

    // A unit that takes the boat's place has none of its keys.
    map.grid_mut().add_unit(Unit::new("boat")).unwrap();
    map.fill_kind((0, 0), (0, 0), "8").unwrap();
    assert_eq!(seen_by(&map, "boat"), [8.0, W, W, 7.0]);
}

#[test]
fn what_cannot_be_a_kind_is_an_error_that_changes_nothing() {
    let mut map = read(Format::Text, "S.").unwrap();
    for (value, fault) in [
        ("S", "\"S\" means a start"),
        ("E", "\"E\" means a goal"),
        ("q", "\"q\" means a portal"),
        ("~", "use one of \"S\", \".\"; or add it to the legend, as in --cell '~=1'"),
        ("-3", "no kind \"-3\""),
        ("2..5", "not a range"),
        ("mud", "not a legend key"),
    ] {
        assert_fails(map.fill_kind((0, 0), (0, 0), value), &[fault]);
    }
    assert_fails(map.fill_kind((0, 0), (2, 0), "#"), &["2,0 is outside"]);
    assert_fails(map.add_unit(Unit::new("u"), [("~", Wall)]), &["no kind \"~\""]);
    assert_fails(map.add_unit(Unit::new("u"), [(".", Start)]), &["cannot be a start"]);
    assert_fails(map.add_unit(Unit::new("u"), [(".", Value)]), &["cannot be its own cost"]);
    assert_eq!((kinds(&map), map.grid().units().len()), (2, 0));
}

#[test]
fn a_map_has_at_most_255_kinds() {
    let mut map = counting(&Loader::new(), 254);
    map.kind_code("0.5").unwrap();
    assert_fails(map.kind_code("1.5"), &["at most 255 kinds"]);
    assert_eq!(kinds(&counting(&legend(&["1..=wall"]), 255)), 255);

    // Costs that first come after the last kind still arrive.
    for (late, cost) in [("3", 3.0), ("0.5", 0.5), ("wall", W)] {
        let mut map = counting(&legend(&["..255=2", &format!("256..={late}")]), 600);
        assert_eq!(rows(&map), [[[2.0; 255].to_vec(), [cost; 345].to_vec()].concat()]);
        assert_fails(map.kind_code("1"), &["no kinds"]);
        assert_fails(map.add_unit(Unit::new("u"), [("1..", Wall)]), &["no kinds"]);
        map.add_unit(Unit::new("u").with_size(2), []).unwrap();
    }
    let levels: Vec<u8> = (0..=255).chain(0..=255).collect();
    let image = [b"P5 256 2 255\n", &levels[..]].concat();
    let map = legend(&["..9=wall", "10..=value"]).read(&image[..]).unwrap();
    let row: Vec<_> = (0..256).map(|level| if level < 10 { W } else { level.into() }).collect();
    assert_eq!((rows(&map), kinds(&map)), (vec![row; 2], 0));
}

#[test]
fn a_coded_array_reads_as_the_plain_one() {
    let numbers = std::array::from_fn(|code| f64::from(code as u8 % 250));
    let loader = legend(&["0=wall", "1=2", "8=start", "9=portal"]);
    let all: Vec<u8> = (0..=255).collect();
    for codes in [&[0, 1, 2, 2][..], &[1, 8, 9, 9], &[3, 253, 0, 0], &all] {
        let size = (codes.len() as u32, 1);
        let coded = internal::coded_array(&loader, size, codes.to_vec(), &numbers).unwrap();
        let plain = loader.array(size, codes.iter().map(|&it| numbers[usize::from(it)])).unwrap();
        assert_eq!((rows(&coded), kinds(&coded)), (rows(&plain), kinds(&plain)));
        assert_eq!(coded.info().unwrap().to_string(), plain.info().unwrap().to_string());
    }
    assert_fails(
        internal::coded_array(&Loader::new(), (2, 1), vec![1, 0], &numbers),
        &["value 0 at 1,0"],
    );
    assert_fails(
        internal::coded_array(&Loader::new(), (2, 1), vec![1], &numbers),
        &["ends after 1 cells"],
    );
}

#[test]
fn the_values_of_a_bare_grid_are_its_codes() {
    let mut map = Map::from(Grid::from_codes((2, 1), vec![0, 1], &[1.0, 1.0, W]).unwrap());
    map.add_unit(Unit::new("u"), [("1..", Cost(3.0))]).unwrap();
    map.fill_kind((0, 0), (0, 0), "2").unwrap();
    assert_eq!((rows(&map), seen_by(&map, "u")), (vec![vec![W, 1.0]], vec![3.0, 3.0]));
    assert_fails(map.kind_code("3"), &["no kind \"3\""]);
}

#[test]
fn packed_kinds_unpack_whole() {
    for (loader, text, old, new) in [
        (legend(&["\"=wall", "A..C=3"]), "\" .\n...", "\"", "B"),
        (legend(&["0=wall", "7=3"]), "0,0.1,nan\n1,1,1", "0", "7"),
        (legend(&["..500=wall", "501..=3"]), "P2 3 1 1000 0 900 800", "0", "700"),
    ] {
        let mut map = loader.read(text.as_bytes()).unwrap();
        map.add_unit(Unit::new("a \"b\"").without("x"), [(old, Cost(2.0)), (new, Wall)]).unwrap();
        let (size, packed) = (map.grid().size(), internal::pack_kinds(&map));
        let kind = |at| map.grid().kind(size.pos(at)).unwrap().unwrap();
        let codes = (0..size.cells() as usize).map(kind).collect();
        let grid = Grid::from_codes(size, codes, map.grid().kind_costs()).unwrap();
        let mut copy = internal::unpack_kinds(grid, &packed).unwrap();
        assert_eq!(internal::pack_kinds(&copy), packed);
        assert!(copy.grid().units().eq(map.grid().units()));
        copy.fill_kind((1, 0), (1, 0), new).unwrap();
        copy.fill_kind((2, 0), (2, 0), old).unwrap();
        assert_eq!(rows(&copy)[0], [W, 3.0, W]);
        assert_eq!(seen_by(&copy, "a \"b\"")[..3], [2.0, W, 2.0]);
        let bare = Grid::filled(size, 1.0).unwrap();
        assert_fails(internal::unpack_kinds(bare, &packed), &["the packed kinds", "no kind"]);
    }
}
