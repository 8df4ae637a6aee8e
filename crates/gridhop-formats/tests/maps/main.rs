//! Tiled maps, images and rasters, and the GIS formats that answers are saved in.
#![cfg(all(feature = "tiled", feature = "png", feature = "geotiff"))]

mod ascii_grids;
mod gdal;
mod globe;
mod images;
mod measures;
mod real_files;
mod tiled_objects;
mod tiled_tiles;

use gridhop::WALL;
use gridhop_formats::{Loader, Map};

fn read(bytes: impl AsRef<[u8]>) -> Map {
    Loader::new().read(bytes.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

/// A loader with a legend, given as on the command line.
fn warnings_of(map: &Map) -> Vec<String> {
    gridhop_formats::internal::warnings(map, ToString::to_string)
}

fn legend(entries: &[&str]) -> Loader {
    entries.iter().fold(Loader::new(), |loader, entry| {
        let (key, meaning) = entry.rsplit_once('=').unwrap();
        loader.cell(key, meaning.parse().unwrap()).unwrap()
    })
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let error = Loader::new().read(bytes.as_ref()).expect_err(cause).to_string();
    assert!(error.contains(cause), "{error:?} lacks {cause:?}");
}

#[track_caller]
fn assert_noted(map: &Map, text: &str) {
    assert!(map.notes().iter().any(|note| note.contains(text)), "{:?} lack {text:?}", map.notes());
}

fn costs(map: &Map) -> Vec<f64> {
    map.grid().costs().collect()
}

/// The cells as a text map would draw them, with a slash between rows.
fn drawn(map: &Map) -> String {
    let glyph = |&cost: &f64| match cost {
        WALL => "#".into(),
        1.0 => ".".into(),
        _ => cost.to_string(),
    };
    let costs = costs(map);
    let rows = costs.chunks(map.grid().size().width as usize);
    rows.map(|row| row.iter().map(glyph).collect::<String>()).collect::<Vec<_>>().join("/")
}

fn cost(map: &Map, from: (u32, u32), to: (u32, u32)) -> Option<f64> {
    map.grid().path_cost(from, to).unwrap()
}
