//! Files that could pass for another map, and what is said of them.

use gridhop::{Grid, Side};
use gridhop_formats::{Format, Loader, Map, Points, Queries, internal};

use crate::{W, assert_fails, legend, read, rows};

#[test]
fn a_size_line_is_not_a_row() {
    for text in ["3 3\nS#.\n.#.\n.#G", "\n2 3\nS#.\n.#G", "3 2\nS#.\n.#G", "2 2\nS .\n. G"] {
        assert_fails(Loader::new().read(text.as_bytes()), &["gives the size"]);
    }
    let (wide, square) = ("S.#..\n..#..\n..#.E", "S#.\n.#.\n.#E");
    for (line, maze) in [
        ("3 5 2", wide),
        ("2 3 5", wide),
        ("5 x 3", wide),
        ("3x3", square),
        ("3×3", square),
        ("3 1", square),
        ("3 3", "S# \n # \n #E"),
        ("3 3", " #S\n #.\nE#."),
        ("3 3 2", "S # .\n. # .\n. # E"),
        ("3 3", "S#.\n.#.\n.#E\n3 3\nS#.\n.#.\n.#E"),
        ("2 3", "S#.\n.#E\n0 0"),
    ] {
        assert_fails(Loader::new().read(format!("{line}\n{maze}").as_bytes()), &["gives the size"]);
    }
    for text in ["3x2\n.#.\nx..", "3 2 1\nS # 1\n1 1 E"] {
        assert_eq!(rows(&read(Format::Text, text).unwrap()).len(), 3, "{text}");
    }
    assert_eq!(rows(&read(Format::Text, "2 2\n1 1\n1 1").unwrap()).len(), 3);
    assert_eq!(rows(&read(Format::Text, "3 4\nS#.").unwrap()), [[3.0, 1.0, 4.0], [1.0, W, 1.0]]);
}

#[test]
fn a_row_that_could_be_a_size_line_is_warned_of() {
    let warnings =
        |text: &str| crate::warnings_of(&legend(&["empty=wall"]).read(text.as_bytes()).unwrap());
    for text in [
        "3 3 2\n1 1 1\n1 9 1\n1 1 1",
        "2 3 7\n10 1 1\n1 9 1",
        "2 2\n1.5 2\n3 4",
        "3,2,\n1,1,1\n1,1,1",
    ] {
        assert!(warnings(text).concat().contains("line 1 is read as a row"), "{text}");
    }
    for text in ["3 3 2\n1 1 1\n1 9 1", "2,2\n5,6\n7,8", "1 3 2\n1 1 1\n1 1 1"] {
        assert_eq!(warnings(text), [""; 0], "{text}");
    }
}

#[test]
fn coordinates_as_labels_are_not_cells() {
    let loader = legend(&["empty=wall"]).format(Format::Csv);
    for text in [
        "y,515.0,545.0\n985.0,1,2\n955.0,3,4",
        "x;515,5;545,5\n985,5;1;2\n955,5;3;4",
        ",515.0,545.0\n985.0,1,2\n955.0,3,4",
        "j,10.0,10.5\n40.5,1,2\n40.0,3,4",
        "nan,10.0,10.5\n40.5,1,2\n40.0,3,4",
        "NA,10.0,10.5\n40.5,1,2\n40.0,3,4",
        "lat,west,east\n47.5,1,2\n47.25,3,4",
        "Y (m),west,east\n30,1,2\n20,3,4",
    ] {
        assert_fails(loader.read(text.as_bytes()), &["line 1", "--csv-labels both"]);
        let map = loader.clone().csv_labels(true, true).read(text.as_bytes()).unwrap();
        assert_eq!(rows(&map), [[1.0, 2.0], [3.0, 4.0]], "{text}");
    }
    assert_eq!(rows(&read(Format::Csv, "j,1,2\n1,1,1\n2,1,j").unwrap()).len(), 3);
}

#[test]
fn classes_that_a_legend_leaves_out_are_listed() {
    let warnings = |entries: &[&str]| {
        crate::warnings_of(&legend(entries).read(&b"41,11,0\n90,43,11"[..]).unwrap())
    };
    assert!(warnings(&["0=wall", "41..43=1"])[0].ends_with(": 11, 90"));
    assert_eq!(warnings(&["0=2", "90=wall"]), [""; 0]);
    assert_eq!(warnings(&["0=wall", "41..43=1", "1..=value"]), [""; 0]);
    for (key, numbers) in [("2000", (1..900).chain([2000])), ("..600", (1..900).chain([2000]))] {
        let map = legend(&[&format!("{key}=1")]).array((900, 1), numbers.map(f64::from)).unwrap();
        let span = if key == "2000" { "from 1 to 899" } else { "from 601 to 2000" };
        assert!(crate::warnings_of(&map)[0].ends_with(span), "{:?}", map.notes());
    }
}

#[test]
fn a_length_of_0_between_two_cells_allows_no_route() {
    let map = read(Format::Text, ".#.").unwrap();
    let scenario = "version 1\n0 m 3 1 0 0 2 0 0.00\n0 m 3 1 0 0 0 0 0";
    let queries = Queries::read(scenario.as_bytes(), &map).unwrap();
    let allowed: Vec<_> =
        queries.expected().iter().map(|it| [W, 0.0, 2.0].map(|cost| it.allows(cost))).collect();
    assert_eq!(allowed, [[true, true, false], [false, true, false]]);
}

#[test]
fn names_in_windows_code_pages_are_read() {
    let map = read(Format::Text, "...").unwrap();
    for (encoding, name) in [
        (encoding_rs::GBK, "北京市朝阳区的仓库"),
        (encoding_rs::SHIFT_JIS, "とうきょう駅"),
        (encoding_rs::WINDOWS_1251, "Главный склад"),
        (encoding_rs::WINDOWS_1252, "Café Müller"),
    ] {
        let text = format!("name,x,y\r\n{name},2,0\r\n");
        assert_eq!(Points::read(&*encoding.encode(&text).0, &map).unwrap().name(0), Some(name));
    }
    for bytes in [&b"S\xa0.\xa0E"[..], b"\xa0\xa0S.E\r\n", b"S.E\xa0", b"S,\xa01,\xa0E\n"] {
        assert_eq!(rows(&Loader::new().read(bytes).unwrap()), [[1.0; 3]], "{bytes:?}");
    }
    assert_fails(Loader::new().read(&b"S\0.\0E\0"[..]), &["UTF-16", "save it as UTF-8"]);
}

#[test]
fn options_and_cells_in_an_error_can_be_reworded_and_nothing_else_is() {
    let error = read(Format::Csv, "1,1\n1,-2").unwrap_err();
    let worded = internal::worded(&error, |term| format!("<{term:?}>"));
    assert!(worded.contains(r#"<Legend([("-2", Wall)])>"#) && worded.contains("at <Cell("));
    let error = read(Format::Csv, "1,1\n1,--cell").unwrap_err();
    assert!(internal::worded(&error, |_| "?".into()).contains(r#""--cell" is neither"#));
}

#[test]
fn many_closed_sides_are_kept_as_an_array_of_masks() {
    let mut grid = Grid::filled((30, 20, 2), 1.0).unwrap();
    grid.set_closed_masks(&(0..1200).map(|cell| (cell * 7 % 16) as u8).collect::<Vec<_>>())
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level.toml");
    Map::from(grid.clone()).save(&file).unwrap();
    let text = std::fs::read_to_string(&file).unwrap();
    assert!(text.contains(r#"closed_masks = "level.closed.npy""#) && !text.contains("[[closed]]"));

    let load = |text: String| {
        std::fs::write(&file, text).unwrap();
        Loader::new().load(&file)
    };
    let map = load(format!("{text}[[closed]]\nat = [0, 0]\nside = \"east\"")).unwrap();
    grid.set_closed((0, 0), Side::East, true).unwrap();
    assert!(map.grid().closed_sides().eq(grid.closed_sides()));
    let masks = folder.path().join("level.closed.npy");
    assert_fails(map.save_field(&masks, &grid.field_from([(0, 0)]).unwrap()), &["is an input"]);
    let small = "closed_masks = \"level.closed.npy\"\nfloors = [\"..\"]";
    assert_fails(load(small.into()), &["level.closed.npy", "the masks are 30×20×2"]);
    let mut bytes = std::fs::read(&masks).unwrap();
    *bytes.last_mut().unwrap() = 16;
    std::fs::write(&masks, bytes).unwrap();
    assert_fails(load(text), &["29,19,1 is 16", "north 1"]);
}

#[test]
fn a_title_is_not_taken_for_the_header_of_another_format() {
    for title in ["MATLAB output", "ENVIRONMENT samples", "P1 P2", "Rows: two\nCols: two"] {
        let map = Loader::new().read(format!("{title}\n11 12\n13 14\n15 16").as_bytes()).unwrap();
        assert_eq!(rows(&map), [[11.0, 12.0], [13.0, 14.0], [15.0, 16.0]], "{title}");
    }
}

#[test]
fn a_drawing_in_a_code_page_is_read_by_the_symbols_of_its_legend() {
    let (mut random, folder) = (fastrand::Rng::with_seed(1), tempfile::tempdir().unwrap());
    let (map_file, source) = (folder.path().join("a.toml"), folder.path().join("a.txt"));
    for _ in 0..100 {
        let mut symbols = ["·", "•", "¤", "×", "°", "Ø"];
        random.shuffle(&mut symbols);
        let ([wall, ground, ..], width) = (symbols, random.usize(3..12));
        let cost = |x| if x == 0 || random.bool() { W } else { 1.0 };
        let mut costs = (0..width).cycle().map(cost);
        let maze: Vec<Vec<_>> = (0..5).map(|_| costs.by_ref().take(width).collect()).collect();
        let drawn = |separator| {
            let symbol = |&cost: &f64| if cost == W { wall } else { ground };
            let line = |row: &Vec<_>| row.iter().map(symbol).collect::<Vec<_>>().join(separator);
            maze.iter().map(line).collect::<Vec<_>>().join("\r\n") + "\r\n"
        };
        let saved = |text: &str| encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
        let loader = legend(&[&format!("{wall}=wall"), &format!("{ground}=1")]);
        for text in ["", " ", ";"].map(drawn) {
            assert_eq!(rows(&loader.read(&saved(&text)[..]).unwrap()), maze, "{text}");
            assert_eq!(rows(&loader.read(text.as_bytes()).unwrap()), maze, "{text}");
        }
        std::fs::write(&source, saved(&drawn(""))).unwrap();
        for cells in ["source = 'a.txt'".into(), format!("floors = ['''\n{}''']", drawn(""))] {
            let text = format!("{cells}\n[cells]\n'{wall}' = 'wall'\n'{ground}' = 1");
            std::fs::write(&map_file, saved(&text)).unwrap();
            assert_eq!(rows(&Loader::new().load(&map_file).unwrap()), maze, "{text}");
        }
    }
    for (page, title, wall) in [
        (encoding_rs::GBK, "北京市朝阳区的仓库", "墙"),
        (encoding_rs::WINDOWS_1251, "Главный склад", "ж"),
    ] {
        let text = format!("{title}\n{wall},·\n·,·\n");
        let map = legend(&[&format!("{wall}=wall"), "·=1"]).read(&*page.encode(&text).0);
        assert_eq!(rows(&map.unwrap()), [[W, 1.0], [1.0, 1.0]]);
    }
}

#[test]
fn a_guess_at_the_code_page_is_named_where_it_may_be_to_blame() {
    let maze = b"\xd7\xd7\xd7\xd7\xd7\xd7\n\xd7S..E\xd7\n\xd7\xd7\xd7\xd7\xd7\xd7\n";
    assert_fails(Loader::new().read(&maze[..]), &["was guessed to be", "save it as UTF-8"]);
    let map_file = read(Format::Toml, b"floors = ['.'] # caf\xe9").unwrap();
    assert!(map_file.notes()[0].contains("was guessed to be"));
    for text in crate::resaved("S×E") {
        assert!(!Loader::new().read(&text[..]).unwrap_err().to_string().contains("guessed"));
    }
    let points = encoding_rs::GBK.encode("name,x,y\n仓库,0,0").0;
    let points = Points::read(&*points, &read(Format::Text, ".").unwrap()).unwrap();
    assert!(points.notes()[0].contains("was guessed to be"));
}

#[test]
fn a_file_that_is_no_map_is_named_and_a_map_is_read_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let load = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        Loader::new().load(folder.path().join(name))
    };
    for (name, text, what) in [
        ("a", "/* XPM */\nstatic char", "an XPM image"),
        ("a", "#define im_width 3\n", "an XBM image"),
        ("a", "NAME\t= a\nDATAFORMAT\t= FLOAT", "a SAGA header"),
        ("a", "file format : Idrisi Raster A.1", "an Idrisi header"),
        ("a", "[general]\n[data]\n", "R's raster"),
        ("a", "ENVI\nsamples = 3\n", "an ENVI header"),
        ("a", "DatasetHeader Begin\n", "ER Mapper"),
        ("a", "!\n@GRID FILE, GRID, 4\n", "a ZMap grid"),
        ("a", "BYTEORDER I\nNROWS 2\nNCOLS 3", "an ESRI header"),
        ("a", "ncols 3\nnrows 2\nbyteorder LSBFIRST", "an ESRI header"),
        ("a", "version 1\n0 a.map 2 2 0 0 1 1 1.4", "a Moving AI scenario"),
        ("a.json", "[[1, 1],\n [1, 1]]", "a JSON list of rows"),
        ("a.flt", "\0\0\0@", "the .flt format"),
        ("a.bil", "\x01\x05\x02", "a raster in the .bil format"),
        ("a.tga", "\0\0\x02", "an image in the .tga format"),
    ] {
        assert_fails(load(name, text), &[what]);
    }
    let map_file = "version = 1\n# after arena.map\nfloors = ['S#E']";
    assert_eq!(rows(&load("a", map_file).unwrap()), [[1.0, W, 1.0]]);
    assert_eq!(rows(&load("a.yaml", "S#E").unwrap()), [[1.0, W, 1.0]]);
    let esri = "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value";
    let grass = "north : 1\nsouth : 0\neast : 3\nwest : 0\nrows : 1\ncols : 3\n* 2 *";
    for text in [&format!("{esri} NA\nNA 2 NA"), &format!("{esri} *\n* 2 *"), grass] {
        assert_eq!(rows(&load("a.asc", text).unwrap()), [[W, 2.0, W]], "{text}");
    }
}

#[test]
fn a_short_list_of_cells_does_not_pass_for_a_map_in_silence() {
    let warnings = |text: &str| crate::warnings_of(&read(Format::Csv, text).unwrap()).len();
    assert_eq!(warnings("515 445 3\n545 445 9\n515 415 5\n545 415 9"), 1);
    assert_eq!(warnings("0.5 0.5 3\n1.5 0.5 9\n2.5 0.5 4"), 1);
    assert_eq!(warnings("1 1 3\n2 1 9\n1 2 5\n2 2 9"), 0);
}
