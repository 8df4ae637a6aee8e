//! What the fuzz targets do with their bytes. Any input may be refused; none may panic or hang.

mod index;

use std::io::Read;
use std::sync::LazyLock;

use gridhop::{MAX_COST, Pos, Slope, WALL};
use gridhop_formats::{
    ContestReader, Format, Georeference, Loader, Map, Meaning, Points, Queries, Result, Sources,
    internal,
};

pub use index::index;

/// Small maps reach all the code of large ones, many times a second.
const MAX_CELLS: u64 = 1 << 12;

const IMAGE: &[u8] = b"P2 2 2 255 0 205 205 0";

/// Maps to place positions on: a plain one, one with floors, one in map coordinates, a projected
/// one in longitude and latitude, and the globe.
static MAPS: LazyLock<[Map; 5]> = LazyLock::new(|| {
    let raster = include_bytes!("../seeds/asc/corner.asc");
    let maps = [
        Loader::new().array((8, 8), [1.0; 64]),
        Loader::new().array((8, 8, 2), [1.0; 128]),
        Loader::new().world(true).read(&raster[..]),
        placed([5e5, 1e4, 0.0, 1e5, 0.0, -1e4], "EPSG:32631", Loader::new().lonlat(true)),
        placed([0.0, 45.0, 0.0, 80.0, 0.0, -20.0], "EPSG:4326", Loader::new().metres(true)),
    ];
    maps.map(|map| map.expect("the fixed maps are sound"))
});

fn placed(transform: [f64; 6], system: &str, loader: Loader) -> Result<Map> {
    let place = Georeference::new(transform, (8, 8), Some(system))?;
    internal::with_raster(loader, Some(place), None).array((8, 8), [1.0; 64])
}

/// Reads a map in one format: without a legend, with one that lets most values through, as
/// heights, and through a window. Then once more as whatever format it is taken for.
pub fn map(format: Format, bytes: &[u8]) {
    let plain = Loader::new().max_cells(MAX_CELLS);
    let entries = [
        ("..0", Meaning::Wall),
        ("0..", Meaning::Cost(2.0)),
        ("3", Meaning::Portal),
        ("empty", Meaning::Wall),
    ];
    let lenient =
        entries.into_iter().try_fold(plain.clone(), |loader, (key, it)| loader.cell(key, it));
    let lenient = lenient.expect("the keys are sound").format(format);
    let heights = plain.clone().format(format).slope(Slope::Tobler);
    let windowed = lenient.clone().window((1.0, 1.0), (20.0, 9.0));
    let in_degrees = lenient.clone().lonlat(true);
    let loaders = [plain.clone().format(format), lenient, heights, plain];
    let of_tiffs = [windowed, in_degrees].into_iter().filter(|_| format == Format::GeoTiff);
    for loader in loaders.into_iter().chain(of_tiffs) {
        check(loader.read(bytes), check_map);
    }
}

/// Reads the YAML file of a ROS map, which has `map.pgm` beside it.
pub fn ros(bytes: &[u8]) {
    load_among(&[("map.pgm", IMAGE), ("map.yaml", bytes)], "map.yaml");
}

/// Reads an image, with the bytes as each of the text files that may lie beside a raster.
pub fn beside(bytes: &[u8]) {
    let beside = ["map.pgm.aux.xml", "map.wld", "map.prj"].map(|name| (name, bytes));
    load_among(&[&beside[..], &[("map.pgm", IMAGE)]].concat(), "map.pgm");
}

fn load_among(files: &[(&str, &[u8])], name: &str) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).expect("it can be written");
    }
    check(Loader::new().max_cells(MAX_CELLS).load(folder.path().join(name)), check_map);
}

/// Reads a points file.
pub fn points(bytes: &[u8]) {
    for map in &*MAPS {
        check(Points::read(bytes, map), |points| check_inside(map, points.cells()));
    }
}

/// Reads a file of sources, which may be `GeoJSON` or a raster, and the same as links.
pub fn sources(bytes: &[u8]) {
    for map in &*MAPS {
        let mut sources = Sources::new();
        check(sources.read(bytes, map), |()| {
            let field = map.grid().field_from(sources.cells()).expect("the sources are inside");
            check(internal::nearest_labels(&sources, &field), |labels| {
                assert_eq!(labels.iter().all(|&label| label == 0), sources.cells().is_empty());
            });
        });
        let mut linked = map.clone();
        check(linked.read_links(bytes), |()| check_map(linked));
    }
}

/// Reads a coordinate system, and measures and finds places by it.
pub fn system(bytes: &[u8]) {
    let system = String::from_utf8_lossy(bytes);
    for loader in [Loader::new().metres(true), Loader::new().lonlat(true)] {
        check(placed([0.0, 9.0, 0.0, 72.0, 0.0, -9.0], &system, loader), |map| {
            check(map.position("3,4"), |cell| check_inside(&map, &[cell]));
            check_map(map);
        });
    }
}

/// Reads a query file, which may be a scenario.
pub fn queries(bytes: &[u8]) {
    for map in &*MAPS {
        check(Queries::read(bytes, map), |queries| {
            queries.pairs().iter().for_each(|&(from, to)| check_inside(map, &[from, to]));
            assert!([0, queries.pairs().len()].contains(&queries.expected().len()));
        });
    }
}

/// Reads the lines of a scenario, under a header that keeps them from passing for CSV.
pub fn scenario(bytes: &[u8]) {
    queries(&[b"version 1\n", bytes].concat());
}

/// Reads each line as the value of `--cell` and of `--from`, and then maps through that legend.
pub fn legend(bytes: &[u8]) {
    let mut loader = Loader::new();
    for line in String::from_utf8_lossy(bytes).lines().take(20) {
        if let Some((key, meaning)) = line.rsplit_once('=') {
            check(meaning.parse().and_then(|it| loader.clone().cell(key, it)), |more| {
                loader = more
            });
        }
        MAPS.iter().for_each(|map| check(map.position(line), |cell| check_inside(map, &[cell])));
    }
    check(loader.read(&b"Sa#\n9aE"[..]), check_map);
    check(loader.array((5, 1), [1.0, 0.5, f64::NAN, -1.0, 1e300]), check_map);
}

/// Reads contest cases, which must not depend on how the stream is cut into reads.
pub fn contest(bytes: &[u8]) {
    fn answers(source: impl Read) -> Vec<Option<Option<f64>>> {
        let answer = |case: gridhop_formats::ContestCase| {
            let (start, goal) = (case.start(), case.goal());
            case.into_grid()
                .expect("a case is checked")
                .path_cost(start, goal)
                .expect("its ends are inside")
        };
        ContestReader::new(source).map(|case| case.ok().map(answer)).collect()
    }
    let (first, second) = bytes.split_at(bytes.len() / 2);
    assert_eq!(answers(bytes), answers(first.chain(second)));
}

fn check<T>(result: Result<T>, check: impl FnOnce(T)) {
    match result {
        Ok(value) => check(value),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

fn check_inside(map: &Map, cells: &[Pos]) {
    assert!(cells.iter().all(|&cell| map.grid().size().contains(cell)));
}

fn check_map(map: Map) {
    assert!(map.grid().size().cells() <= MAX_CELLS);
    let seen = map.grid().units().map(|unit| map.grid().seen_by(unit.name()));
    for grid in seen.map(|grid| grid.expect("a unit has its positions")).chain([map.grid()]) {
        assert!(grid.costs().all(|cost| cost == WALL || (0.0..=MAX_COST).contains(&cost)));
    }
    check_inside(&map, map.starts());
    check_inside(&map, map.goals());
    let info = map.info().expect("a small map has room for its areas").to_string();
    assert!(!info.contains('\u{1b}'), "a name from the file could drive the terminal");
}
