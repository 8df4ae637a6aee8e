//! `GeoTIFF` rasters.
//!
//! The `tiff` crate is not used: it refuses palette and sparse files, inverts some grey ones, and
//! needs a C library for ZSTD. Costs need only the first band's raw numbers, a row at a time.

mod blocks;
mod codec;
mod directory;
mod sample;

use gridhop::Size;

use super::raster::Raster;
use crate::error::{bad_input, quoted};
use crate::geo::keys::GeoKeys;
use crate::geo::tag;
use crate::input::Input;
use crate::{Georeference, Loader, Map, Result};
use blocks::Blocks;
use directory::Directory;

/// Keys count and address their values in 16 bits, so no more than this can be in use.
const MAX_KEY_VALUES: usize = 1 << 18;

/// Bits of the subfile type.
const OVERVIEW: u64 = 1;
const MASK: u64 = 4;

pub(super) fn read(mut input: Input, loader: &Loader) -> Result<Map> {
    let bytes = input.bytes()?;
    let progress = input.progress;
    drop(input);
    let images = Directory::all(&bytes)?;
    let image = images.first().ok_or_else(|| bad_input!("the file holds no image"))?;
    let length = |tag| image.number(tag).map(Option::unwrap_or_default);
    let size = loader.check_size(length(tag::WIDTH)?, length(tag::HEIGHT)?, 1)?;
    if let Some(2 | 5 | 6 | 8) = image.number(tag::PHOTOMETRIC)? {
        return Err(bad_input!("this TIFF holds colours, not one number a cell").with_mend(
            "pick a band (gdal_translate -b 1 IN.tif OUT.tif), or save a PNG and name its colours",
        ));
    }
    let blocks = Blocks::read(image, (size.width, size.height), loader.work_limit())?;
    if super::is_highly_compressed(size.cells(), bytes.len() as u64) {
        blocks.check()?;
    }
    let nodata = nodata(image)?.map(|nodata| blocks.samples.rounded(nodata));
    let (georeference, notes) = (georeference(image, size)?, left_out(&images)?);
    let mut raster = Raster::new(loader, size, nodata, progress)?;
    blocks.for_each(nodata.unwrap_or(0.0), |number| raster.push(number))?;
    drop(images);
    drop(bytes);
    let mut map = raster.finish(georeference)?;
    notes.iter().for_each(|note| map.warn(note));
    Ok(map)
}

fn nodata(image: &Directory<'_>) -> Result<Option<f64>> {
    let text = image.values(tag::GDAL_NODATA)?.text();
    let text = String::from_utf8_lossy(&text[..text.len().min(1024)]);
    match text.trim_matches([' ', '\0']) {
        "" => Ok(None),
        text => super::raster::number(text)
            .map(Some)
            .ok_or_else(|| bad_input!("the nodata value {} is not a number", quoted(text))),
    }
}

/// `None` for a plain TIFF, and for one placed by control points alone.
fn georeference(image: &Directory<'_>, size: Size) -> Result<Option<Georeference>> {
    let reals =
        |tag| image.values(tag).map(|it| it.reals().take(MAX_KEY_VALUES).collect::<Vec<_>>());
    let (scale, ties) = (reals(tag::PIXEL_SCALE)?, reals(tag::TIE_POINTS)?);
    let mut transform = match (&scale[..], &ties[..], &reals(tag::TRANSFORMATION)?[..]) {
        (&[width, height, ..], &[column, row, _, x, y, ..], _) if width != 0.0 && height != 0.0 => {
            // As in GDAL, a negative height is taken for a writer's slip, not for south-up.
            [x - column * width, width, 0.0, y + row * height.abs(), 0.0, -height.abs()]
        }
        (_, _, &[xx, xy, _, x, yx, yy, _, y, ..]) => [x, xx, xy, y, yx, yy],
        _ => return Ok(None),
    };
    let shorts = image.values(tag::GEO_KEYS)?.integers().take(MAX_KEY_VALUES);
    let mut keys = GeoKeys {
        shorts: shorts.map(|short| short as u16).collect(),
        doubles: reals(tag::GEO_DOUBLES)?,
        text: image.values(tag::GEO_TEXT)?.text().iter().copied().take(MAX_KEY_VALUES).collect(),
    };
    if keys.move_to_corners() {
        transform[0] -= f64::midpoint(transform[1], transform[2]);
        transform[3] -= f64::midpoint(transform[4], transform[5]);
    }
    Georeference::new(transform, size, keys.into_system()).map(Some)
}

/// Notes on what else the file holds that a GIS would show.
fn left_out(images: &[Directory<'_>]) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    if let Some(bands @ 2..) = images[0].number(tag::SAMPLES_PER_PIXEL)? {
        notes.push(format!("only the first of {bands} bands is read"));
    }
    let kinds = images[1..].iter().map(|image| Ok(image.number(tag::SUBFILE_TYPE)?.unwrap_or(0)));
    let kinds = kinds.collect::<Result<Vec<_>>>()?;
    if kinds.iter().any(|kind| kind & MASK != 0) {
        notes.push("the file's mask is not read: only nodata and NaN are walls".into());
    }
    if kinds.iter().any(|kind| kind & (MASK | OVERVIEW) == 0) {
        notes.push("only the first of the file's images is read".into());
    }
    let metadata = images[0].values(tag::GDAL_METADATA)?.text();
    let lacks = |text: &str| memchr::memmem::find(metadata, text.as_bytes()).is_none();
    let differs = |role, usual| {
        !lacks(&format!("role=\"{role}\">")) && lacks(&format!("role=\"{role}\">{usual}<"))
    };
    if differs("scale", 1) || differs("offset", 0) {
        notes.push(
            "the band's scale and offset are not applied; `gdal_translate -unscale` does that"
                .into(),
        );
    }
    Ok(notes)
}
