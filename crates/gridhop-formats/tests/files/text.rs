use gridhop::Pos;
use gridhop_formats::{Format, Loader};

use crate::{W, assert_fails, legend, read, resaved, rows};

#[test]
fn every_saved_form_gives_the_same_map() {
    for text in [
        "S.#a\na3.E\n",
        "S . # a\na 3 . E\n",
        "S\t.\t#\ta\na\t3\t.\tE\n",
        "S  .  #  a\na  3  .  E\n",
        "S #a\na3 E\n",
    ] {
        for bytes in resaved(text) {
            let map = Loader::new().read(&bytes[..]).unwrap();
            assert_eq!(rows(&map), [[1., 1., W, 1.], [1., 3., 1., 1.]], "{bytes:?}");
            assert_eq!(
                (map.starts(), map.goals()),
                (&[Pos::new(0, 0, 0)][..], &[Pos::new(3, 1, 0)][..])
            );
            let (_, portal) = map.grid().portals().next().unwrap();
            assert_eq!((portal.name(), portal.cells().len()), (Some("a"), 2));
        }
    }
}

#[test]
fn spaces_are_floor_as_far_as_any_column_is_drawn() {
    let costs = |text| rows(&read(Format::Text, text).unwrap());
    assert_eq!(costs("   ##  \n  S    \n   E# "), [[1., W, W], [1., 1., 1.], [1., 1., W]]);
    assert_eq!(costs("S   E"), [[1.; 5]]);
    assert_eq!(costs("S #\n  #\n# E"), [[1., 1., W], [1., 1., W], [W, 1., 1.]]);
    assert_eq!(costs("S . .\n . # E"), [[1., 1., 1.], [1., W, 1.]]);
    assert!(read(Format::Text, "S #\n   \n##E").unwrap().notes()[0].contains("dropped"));
}

#[test]
fn errors_name_the_place() {
    assert_fails(read(Format::Text, "S..\n\n..\n..E"), &["line 3", "length of 2"]);
    assert_fails(read(Format::Text, "S..\n....\n..E"), &["line 2", "length of 4"]);
    assert_fails(read(Format::Text, "level one\nS..\n..E"), &["line 1", "title"]);
    assert_fails(read(Format::Text, "S . .\n. E"), &["line 2"]);
    assert_fails(
        read(Format::Text, "  S..\n  .~E"),
        &["line 2, column 4", "at 1,1", "--cell '~=wall'"],
    );
    assert_fails(read(Format::Text, "S.0"), &["--cell 0=wall", "--cell 0=1", "--cell 0=0"]);
    assert_fails(read(Format::Text, " \n"), &["empty"]);
    assert_fails(read(Format::Text, "S.\0E"), &["binary"]);
}

#[test]
fn any_character_can_be_named() {
    let map = legend(&["█=wall", "==2", " =5", ",=3"]).read("S█=\n, E".as_bytes()).unwrap();
    assert_eq!(rows(&map), [[1., W, 2.], [3., 5., 1.]]);
}

#[test]
fn formats_are_told_from_their_content() {
    for (text, format) in [
        ("85\n17", Format::Text),
        ("1 2\n3 4", Format::Text),
        ("11 1\n1111\n1 11", Format::Text),
        ("type a\nS....E", Format::Text),
        ("1,2\n3,4", Format::Csv),
        ("\t1\t2\n\t3\t4", Format::Csv),
        ("S,.\n#,E", Format::Csv),
        ("costs\n1;2,5\n3;4", Format::Csv),
        ("1.0e+00 2.0e+00\n1.0e+00 2.0e+00", Format::Csv),
        ("type octile\nheight 1\nwidth 1\nmap\n.", Format::MovingAi),
        ("# a level\nversion = 1\nfloors = ['.']", Format::Toml),
    ] {
        assert_eq!(Loader::new().read(text.as_bytes()).unwrap().format(), Some(format), "{text}");
    }
}
