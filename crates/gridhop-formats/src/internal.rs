//! What gridhop's own command line and bindings share, and its users do not need.
//!
//! **Nothing here is a promise.** Any release may change or remove it.

use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};

use gridhop::{Field, Pos, Size};

pub use crate::heights::check_heights;
pub use crate::in_memory::{load_from_memory, save_to_memory};
pub use crate::info::worded_info;
pub use crate::kinds::packed::{kind_values, pack_kinds, unpack_kinds, with_kind_values};
pub use crate::kinds::{kind_key, unit_cells};
pub use crate::loader::{coded_array, with_float_bytes, with_raster};
pub use crate::map::{warnings, worded_notes};
pub use crate::position::{finder, restore_coordinates, world_and_lonlat};
use crate::progress::Progress;
pub use crate::window::Area;
pub use crate::wording::Term;
pub use crate::write::beside::output_warning;
pub use crate::write::index::{check_index_file, note_on_empty_index, offer_index};
pub use crate::write::json::{write_matrix_json_between, write_outcome_json_on};
pub use crate::write::nearest::check_nearest_file;
pub use crate::write::{check_field_file, check_path_file, list_waypoints};
use crate::{Error, Georeference, Loader, Map, Result, Sources};

/// What an error displays, with each option and cell as `word` spells it.
pub fn worded(error: &Error, word: impl Fn(&Term) -> String) -> String {
    error.worded(word)
}

/// As [`Loader::elevation`], for heights in the order of an array, with NaN for none.
pub fn with_heights(
    loader: Loader,
    size: impl Into<Size>,
    heights: Vec<f64>,
    place: Option<Georeference>,
) -> Loader {
    loader.elevation_array(size, heights, place)
}

/// For an array of heights: its attributes `units` and `positive`, and its coordinate system.
pub fn with_vertical(loader: Loader, units: &str, positive: &str, system: &str) -> Loader {
    loader.vertical(units, positive, system)
}

/// The numbers that stand for the nodata of an array, whose floats have this many bytes.
pub fn like_nodata(nodata: f64, float_bytes: usize) -> RangeInclusive<f64> {
    with_float_bytes(Loader::new(), float_bytes).like_nodata(nodata)
}

/// The coordinate system as GDAL takes it: `EPSG:` and a code, or else WKT or a PROJ string.
pub fn system_name(place: &Georeference) -> Option<String> {
    place.system.name()
}

/// The cells of the whole raster that a map holds.
pub fn area(map: &Map) -> Area {
    map.area()
}

/// As [`Map::position`], but `None` for a cell that the window leaves out.
pub fn position_in_window(map: &Map, text: &str) -> Result<Option<Pos>> {
    map.position_in_window(text)
}

/// Adds a typed position to sources, or a note if the window leaves it out.
pub fn add_position(sources: &mut Sources, text: &str, map: &Map) -> Result<()> {
    sources.add_position(text, map)
}

/// The [checked](Sources::check) sources of one file, and the files to [protect](Map::protect).
pub fn sources_in(
    file: &Path,
    map: &Map,
    progress: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<(Sources, Vec<PathBuf>)> {
    let mut sources = Sources::new();
    let files = sources.add_path(file, map, progress)?;
    sources.check().map(|()| (sources, files))
}

/// As [`Sources::notes_on_walls`], with each cell as `word` spells it.
pub fn worded_walls(
    sources: &Sources,
    map: &Map,
    word: impl Fn(&Term) -> String,
) -> Result<Vec<String>> {
    sources.worded_walls(map, &word)
}

/// The label of each of the [cells](Sources::cells), and the last that was counted.
pub fn source_labels(sources: &Sources) -> Result<(&[i32], i32)> {
    sources.labels()
}

/// Names the sources that are nearest to no cell, since earlier ones have all their cells.
pub fn note_on_twins(sources: &Sources, map: &Map) -> Result<Option<String>> {
    sources.note_on_twins(map)
}

/// What [`Map::save_nearest`] writes.
pub fn nearest_labels(sources: &Sources, field: &Field) -> Result<Vec<i32>> {
    Progress::idle(|idle| sources.labels_of(field, idle))
}
