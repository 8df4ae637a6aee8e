//! Answers and maps as files. The extension of a file's name chooses its format.

mod asc;
mod atomic;
mod band;
pub(crate) mod beside;
mod csv;
mod geojson;
#[cfg(feature = "geotiff")]
mod geotiff;
pub(crate) mod index;
pub(crate) mod json;
mod kinds;
mod map_file;
pub(crate) mod nearest;
mod npy;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use gridhop::{Field, Outcome};

#[cfg(feature = "pictures")]
use crate::Picture;
use crate::error::{bad_input, quoted};
use crate::format::extension;
use crate::progress::{Progress, unwatched};
use crate::{Map, Points, Result};
use atomic::Output;
use band::Band;
pub use csv::write_matrix_csv;
pub use json::{write_matrix_json, write_outcome_json};

type Writer<T> = fn(&mut Output, &Map, &T, Progress) -> Result<()>;

const PATH_WRITERS: &[(&str, Writer<Outcome>)] = &[
    #[cfg(feature = "pictures")]
    ("png", |out, map, it, progress| Picture::from(map).with_outcome(it).png(out, progress)),
    #[cfg(feature = "pictures")]
    ("svg", |out, map, it, progress| Picture::from(map).with_outcome(it).svg(out, progress)),
    ("csv", |out, map, outcome, _| csv::write_path(out, map, outcome)),
    ("json", |out, map, outcome, _| Ok(json::write_outcome_json_on(map, out, outcome)?)),
    ("geojson", |out, map, outcome, _| geojson::write_path(out, map, outcome)),
    #[cfg(feature = "geotiff")]
    ("tif", |out, map, outcome, progress| geotiff::write_path(out, map, outcome, progress)),
    #[cfg(feature = "geotiff")]
    ("tiff", |out, map, outcome, progress| geotiff::write_path(out, map, outcome, progress)),
];

const FIELD_WRITERS: &[(&str, Writer<Field>)] = &[
    #[cfg(feature = "pictures")]
    ("png", |out, map, field, progress| Picture::from(map).with_field(field).png(out, progress)),
    #[cfg(feature = "pictures")]
    ("svg", |out, map, field, progress| Picture::from(map).with_field(field).svg(out, progress)),
    ("npy", |out, _, field, progress| npy::write_band(out, Band::Costs(field), progress)),
    ("csv", |out, _, field, progress| csv::write_band(out, Band::Costs(field), progress)),
    ("asc", |out, map, field, progress| asc::write_band(out, map, Band::Costs(field), progress)),
    #[cfg(feature = "geotiff")]
    ("tif", |out, map, it, progress| geotiff::write_band(out, map, Band::Costs(it), progress)),
    #[cfg(feature = "geotiff")]
    ("tiff", |out, map, it, progress| geotiff::write_band(out, map, Band::Costs(it), progress)),
];

type RasterWriter = fn(&mut Output, &Map, Band, Progress) -> Result<()>;

const RASTER_WRITERS: &[(&str, RasterWriter)] = &[
    ("npy", |out, _, band, progress| npy::write_band(out, band, progress)),
    ("csv", |out, _, band, progress| csv::write_band(out, band, progress)),
    ("asc", |out, map, band, progress| asc::write_band(out, map, band, progress)),
    #[cfg(feature = "geotiff")]
    ("tif", |out, map, band, progress| geotiff::write_band(out, map, band, progress)),
    #[cfg(feature = "geotiff")]
    ("tiff", |out, map, band, progress| geotiff::write_band(out, map, band, progress)),
];

/// A map file may come with a second file, so it has no plain writer.
const MAP_WRITERS: &[(&str, Option<Writer<()>>)] = &[
    ("toml", None),
    #[cfg(feature = "pictures")]
    ("png", Some(|out, map, (), progress| Picture::from(map).png(out, progress))),
    #[cfg(feature = "pictures")]
    ("svg", Some(|out, map, (), progress| Picture::from(map).svg(out, progress))),
];

impl Map {
    fn check_raster_file(&self, file: &Path) -> Result<()> {
        if extension(file) == "asc" {
            asc::check(self).map_err(|error| error.in_file(file))?;
        }
        atomic::check(file, &self.inputs)
    }

    fn check_size_of(&self, field: &Field) -> Result<()> {
        let (size, own) = (field.size(), self.grid.size());
        if size == own {
            Ok(())
        } else {
            Err(bad_input!("the field is {size}, but the map is {own}"))
        }
    }

    /// Makes the `GeoTIFF` files that this map writes tiled and compressed, with Deflate. A tile
    /// that holds nothing but nodata is left out.
    pub fn set_compressed(&mut self, is_compressed: bool) {
        self.is_compressed = is_compressed;
    }

    /// Writes a path on this map in the format that the file's extension names.
    /// The file appears whole or not at all.
    ///
    /// ```
    /// let map = gridhop_formats::Loader::new().read("S.E".as_bytes())?;
    /// let outcome = map.grid().query().path([(0, 0)], [(2, 0)])?;
    /// # let folder = tempfile::tempdir()?;
    /// # let file = folder.path().join("route.csv");
    /// map.save_path(&file, &outcome)?;
    /// assert_eq!(std::fs::read_to_string(file)?.lines().count(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The extension names no format for paths, the file is one of the map's inputs, or it cannot
    /// be written.
    pub fn save_path(&self, file: impl AsRef<Path>, outcome: &Outcome) -> Result<()> {
        self.save_path_with(file, outcome, unwatched)
    }

    /// As [`save_path`](Self::save_path), with the `progress` of
    /// [`Loader::load_with`](crate::Loader::load_with).
    ///
    /// # Errors
    /// As [`save_path`](Self::save_path), or [`Cancelled`](crate::ErrorKind::Cancelled).
    pub fn save_path_with(
        &self,
        file: impl AsRef<Path>,
        outcome: &Outcome,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let writer = writer_for(file.as_ref(), "path", PATH_WRITERS)?;
        Progress::watch(progress, |progress| {
            self.write_by(writer, file.as_ref(), outcome, progress)
        })
    }

    /// Writes a field of this map in the format that the file's extension names.
    /// The file appears whole or not at all.
    ///
    /// # Errors
    /// As [`save_path`](Self::save_path), or the field is of another size than the map.
    pub fn save_field(&self, file: impl AsRef<Path>, field: &Field) -> Result<()> {
        self.save_field_with(file, field, unwatched)
    }

    /// As [`save_field`](Self::save_field), with the `progress` of
    /// [`Loader::load_with`](crate::Loader::load_with).
    ///
    /// # Errors
    /// As [`save_field`](Self::save_field), or [`Cancelled`](crate::ErrorKind::Cancelled).
    pub fn save_field_with(
        &self,
        file: impl AsRef<Path>,
        field: &Field,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let writer = writer_for(file.as_ref(), "field", FIELD_WRITERS)?;
        self.check_size_of(field)?;
        check_field_file(self, &file)?;
        Progress::watch(progress, |progress| self.write_by(writer, file.as_ref(), field, progress))
    }

    fn write_by<T>(
        &self,
        writer: Writer<T>,
        file: &Path,
        item: &T,
        progress: Progress,
    ) -> Result<()> {
        self.write_file(file, progress, |out| writer(out, self, item, progress))
    }

    fn write_file(
        &self,
        file: &Path,
        progress: Progress,
        fill: impl FnOnce(&mut Output) -> Result<()>,
    ) -> Result<()> {
        let stale = self.stale_beside(file);
        atomic::write(file, &self.inputs, progress, fill)?;
        self.renew_beside(file, &stale)
    }
}

fn writer_for<W: Copy>(file: &Path, what: &str, writers: &[(&str, W)]) -> Result<W> {
    let extension = extension(file);
    let found = writers.iter().find(|(name, _)| *name == extension);
    found.map(|&(_, writer)| writer).ok_or_else(|| {
        let names: Vec<_> = writers.iter().map(|(name, _)| format!(".{name}")).collect();
        bad_input!("the extension {} names no format for a {what}", quoted(&extension))
            .with_mend(format!("end the name with one of {}", names.join(", ")))
            .in_file(file)
    })
}

/// Writes the items with `separator` between them.
pub(crate) fn write_joined<W: Write, T>(
    out: &mut W,
    separator: &str,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut W, T) -> std::io::Result<()>,
) -> std::io::Result<()> {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.write_all(separator.as_bytes())?;
        }
        write(out, item)?;
    }
    Ok(())
}

fn matrix_rows(matrix: &gridhop::Matrix) -> impl Iterator<Item = &[f64]> {
    (0..matrix.rows()).map(|row| &matrix.costs()[row * matrix.columns()..][..matrix.columns()])
}

/// The costs of a matrix for each of the points, with infinity for those outside a window.
fn rows_between(
    matrix: &gridhop::Matrix,
    from: &Points,
    to: &Points,
) -> impl Iterator<Item = impl Iterator<Item = f64>> {
    let cost = |row: Option<usize>, column: Option<usize>| matrix.get(row?, column?);
    from.places(matrix.rows()).map(move |row| {
        to.places(matrix.columns()).map(move |column| cost(row, column).unwrap_or(f64::INFINITY))
    })
}

/// Tells before a long search whether [`save_path`](Map::save_path) would refuse this name.
///
/// # Errors
/// The extension names no format for paths, the file is one of the map's inputs or is
/// read-only, or its folder is missing.
pub fn check_path_file(map: &Map, file: impl AsRef<Path>) -> Result<()> {
    writer_for(file.as_ref(), "path", PATH_WRITERS)?;
    atomic::check(file.as_ref(), &map.inputs)
}

/// Likewise for [`save_field`](Map::save_field).
///
/// # Errors
/// As [`check_path_file`].
pub fn check_field_file(map: &Map, file: impl AsRef<Path>) -> Result<()> {
    writer_for(file.as_ref(), "field", FIELD_WRITERS)?;
    map.check_raster_file(file.as_ref())
}

/// Gives the JSON and the CSV of this map's paths a place for waypoints, even where there is no route.
pub fn list_waypoints(map: &mut Map, are_listed: bool) {
    map.lists_waypoints = are_listed;
}

fn has_waypoints(outcome: &Outcome) -> bool {
    outcome.path().is_some_and(|path| !path.waypoints().is_empty())
}
