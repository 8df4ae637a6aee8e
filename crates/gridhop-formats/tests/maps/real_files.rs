//! Other people's maps, with answers that are known from other programs.

use std::path::{Path, PathBuf};

use gridhop_formats::{Loader, Map};

use crate::{assert_noted, cost, costs, legend};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name)
}

fn load(name: &str) -> Map {
    Loader::new().load(data(name)).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
#[ignore = "needs ../shared"]
fn games_give_their_right_answers() {
    let house = load("tiled/manaworld/maps/013-2.tmx");
    let route = house.grid().path((64, 41), (38, 25)).unwrap().unwrap();
    assert_eq!((route.cost(), route.jumps().len()), (40.0, 1));
    assert_eq!(cost(&house, (20, 41), (22, 41)), Some(4.0));
    assert_noted(&house, "another map were left out: 1");

    let ledges = load("tiled/grid-engine/one-way.json");
    assert_eq!(
        (cost(&ledges, (16, 8), (16, 12)), cost(&ledges, (16, 12), (16, 8))),
        (Some(4.0), Some(14.0))
    );

    let jungle = load("tiled/grid-engine/tile-costs.json");
    assert_eq!(cost(&jungle, (1, 3), (18, 17)), Some(31.0));
    assert_noted(&jungle, "per-direction costs");

    let chasm = legend(&["99..=wall"]).load(data("tiled/terra-arcana/chasm.tmx")).unwrap();
    assert_eq!(
        (cost(&chasm, (14, 2), (14, 16)), cost(&chasm, (14, 2), (12, 0))),
        (Some(20.0), None)
    );
}

#[test]
#[ignore = "needs ../shared"]
fn twins_in_other_syntaxes_and_encodings_agree() {
    // These maps have no walls of their own, so their tiles are told from bare cells.
    let reading = |name: &str| {
        let map = legend(&["empty=wall"]).load(data(name)).unwrap();
        (map.grid().size(), map.grid().rules().moves, costs(&map))
    };
    for folder in ["all_layer_types", "b64_zstd", "hexagonal", "infinite_map_b64"] {
        let twin = |ending| reading(&format!("tiled/pytiled/{folder}/map.{ending}"));
        assert_eq!(twin("tmx"), twin("json"), "{folder}");
    }
    let plain = reading("tiled/rs-tiled/tiled_csv.tmx");
    assert!(plain.2.contains(&1.0) && plain.2.contains(&gridhop::WALL));
    for how in ["gzip", "zlib", "zstandard"] {
        assert_eq!(reading(&format!("tiled/rs-tiled/tiled_base64_{how}.tmx")), plain, "{how}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn rasters_and_mazes_give_their_right_answers() {
    for (name, from, to, expected) in [
        ("rasters/resistance_TestArea1.asc", (1, 2), (478, 352), 4_210.130_047_445_232),
        ("rasters/cellmap10x10.asc", (0, 0), (9, 9), 438.492_424_049_175),
        ("rasters/cellmap10x10.tif", (0, 0), (9, 9), 438.492_424_049_175),
        ("rasters/cellmap7.asc", (3, 0), (4, 4), 5.621_320_343_559_643),
        ("images/tiny.png", (3, 0), (7, 9), 15.0),
        ("images/normal.png", (3, 0), (31, 40), 308.0),
        ("images/braid200.png", (97, 0), (185, 200), 596.0),
        ("images/braid2k.png", (1456, 0), (692, 2000), 4572.0),
    ] {
        let found = cost(&load(name), from, to).unwrap();
        assert!((found - expected).abs() <= 1e-9 * expected, "{name}: {found}");
    }
    let error = Loader::new().load(data("rasters/cellmap7.tif")).unwrap_err();
    assert!(error.to_string().contains("--cell=-9999=wall"), "{error}");
    let mended = legend(&["-9999=wall"]).load(data("rasters/cellmap7.tif")).unwrap();
    assert_eq!(costs(&mended), costs(&load("rasters/cellmap7.asc")));
}

fn map_files(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let is_map = |ending: &str| !matches!(ending, "md" | "scen" | "tsx" | "tx");
        if path.is_dir() {
            map_files(&path, files);
        } else if is_map(path.extension().unwrap().to_str().unwrap())
            && !path.ends_with("tileset.json")
        {
            files.push(path);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_map_loads_as_it_is_or_with_a_flag_that_its_error_offers() {
    let mut files = Vec::new();
    map_files(&data(""), &mut files);
    assert!(files.len() > 40, "{files:?}");
    for file in files {
        let Err(error) = Loader::new().load(&file) else { continue };
        let value: f64 =
            error.unknown_value().unwrap_or_else(|| panic!("{error}")).parse().unwrap();
        assert!(value <= 0.0, "{error}");
        let mends = |offer: &str| {
            let flags = offer.trim().split("  ").next().unwrap().replace(['\'', '"'], "");
            let entries: Vec<_> =
                flags.split("--cell").skip(1).map(|entry| entry[1..].trim()).collect();
            legend(&entries).load(&file).is_ok()
        };
        assert!(error.mend().unwrap().lines().any(mends), "{error}");
    }
}
