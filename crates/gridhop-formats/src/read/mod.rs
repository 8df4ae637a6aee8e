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

use crate::error::bad_input;
use crate::input::Input;
use crate::{Error, Format, Loader, Map, Result};
pub(crate) use csv::is_table;
pub(crate) use ros::Occupancy;

pub(crate) fn read(format: Format, mut input: Input, loader: &Loader) -> Result<Map> {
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
    bad_input!("this build cannot read the {format} format")
        .with_mend(format!("turn on the feature {format} of gridhop-formats"))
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

fn malformed_xml(error: impl Display) -> Error {
    bad_input!("the XML is damaged or cut short: {:.200}", error.to_string())
}

fn uneven_row(found: usize, usual: usize) -> Error {
    bad_input!("this row has a length of {found}, where {usual} is expected")
        .with_mend("make all rows equally long")
}
