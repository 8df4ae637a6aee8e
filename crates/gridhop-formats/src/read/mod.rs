//! One reader a format.

mod asc;
mod beside;
mod csv;
mod dtype;
#[cfg(feature = "geotiff")]
mod geotiff;
mod image;
#[cfg(feature = "jpeg")]
mod jpeg;
mod layer;
mod map_file;
mod mask;
mod movingai;
mod netpbm;
mod npy;
#[cfg(feature = "png")]
mod png;
mod raster;
mod ros;
mod text;
#[cfg(feature = "tiled")]
mod tiled;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt::Display;

use crate::decode::{filled_lines, words};
use crate::error::bad_input;
use crate::input::Input;
use crate::{Error, Format, Loader, Map, Result};
pub(crate) use csv::is_table;
pub(crate) use layer::Layer;
pub(crate) use map_file::KEYS as MAP_FILE_KEYS;
pub(crate) use raster::Raster;
pub(crate) use ros::Occupancy;

pub(crate) fn read(format: Format, mut input: Input, loader: &Loader) -> Result<Map> {
    layer::check_format(format, loader)?;
    match format {
        Format::Text => text::read(&[&input.text()?], loader, input.progress, &|_, error| error),
        Format::Csv => csv::read(input, loader),
        Format::Npy => npy::read(input, loader),
        Format::MovingAi => movingai::read(&input.text()?, loader, input.progress),
        Format::Toml => map_file::read(input, loader),
        Format::Pgm => netpbm::read(input, loader),
        Format::Ros => ros::read(input, loader),
        #[cfg(feature = "jpeg")]
        Format::Jpeg => jpeg::read(input, loader),
        Format::Asc => asc::read(input, loader),
        #[cfg(feature = "png")]
        Format::Png => png::read(input, loader),
        #[cfg(feature = "geotiff")]
        Format::GeoTiff => geotiff::read(input, loader),
        #[cfg(feature = "tiled")]
        Format::Tiled => tiled::read(input, loader),
        #[allow(unreachable_patterns, reason = "a build with all features reads all formats")]
        other => Err(not_built(other)),
    }
}

fn not_built(format: Format) -> Error {
    let mend = match format {
        Format::GeoTiff => "convert it with `gdal_translate IN OUT.asc`",
        _ => "save it in another",
    };
    bad_input!("this build cannot read the {format} format")
        .with_mend(format!("{mend}, or in Rust turn on the feature {format} of gridhop-formats"))
}

/// Whether a file is so small for its cells that its data should be unpacked once just to check it.
/// That is far quicker than reading cells, so a damaged file is refused at once.
#[cfg(any(feature = "geotiff", feature = "png"))]
fn is_highly_compressed(cells: u64, file_bytes: u64) -> bool {
    cells / 4 > file_bytes
}

/// The width that most rows have, so that an error blames the odd row. Among equals, the earliest.
fn most_common(widths: impl Iterator<Item = usize>) -> usize {
    let mut counts = HashMap::new();
    for (row, width) in widths.enumerate() {
        counts.entry(width).or_insert((0_usize, Reverse(row))).0 += 1;
    }
    counts.into_iter().max_by_key(|&(_, rank)| rank).map_or(0, |(width, _)| width)
}

/// Above rows of numbers, a line such as `3 3 2` could be a row, or a puzzle's size and parameters.
fn warn_of_size_line(map: &mut Map, text: &str) {
    let Some((number, line)) = filled_lines(text).next() else { return };
    // A spreadsheet fills the line out with separators.
    let padded = line.strip_suffix([',', ';']).map(|line| line.split([',', ';']));
    let parts: Vec<_> = match padded {
        Some(fields) => fields.filter(|it| !it.is_empty()).take(5).collect(),
        None => words(line).take(5).collect(),
    };
    let ([first, second] | [first, second, _] | [first, second, _, _]) = parts[..] else { return };
    let (given, size) = ([first, second].map(|it| it.trim().parse().ok()), map.grid.size());
    let (width, below) = (size.width, size.height - 1);
    if given == [width, below].map(Some) || given == [below, width].map(Some) {
        map.warn(format!(
            "line {number} is read as a row, but could give the size of the map below it, \
             {width} by {below}; if so, delete it"
        ));
    }
}

fn malformed_xml(error: impl Display) -> Error {
    bad_input!("the XML is damaged or cut short: {:.200}", error.to_string())
}

fn uneven_row(found: usize, usual: usize) -> Error {
    bad_input!("this row has a length of {found}, where {usual} is expected")
        .with_mend("make all rows equally long")
}
