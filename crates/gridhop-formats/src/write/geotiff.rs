//! Fields as `GeoTIFF` files: uncompressed 64-bit floats, with a band for each floor.

use std::io::{Seek, Write};

use gridhop::{Field, Size};
use tiff_reader::constants::PlanarConfiguration::{Chunky, Planar};
use tiff_reader::{Tag, TagValue};
use tiff_writer::{ImageBuilder, TiffWriter, WriteOptions};

use super::asc::{NODATA, stored};
use super::for_each_row;
use crate::error::bad_input;
use crate::geo::keys::{self, GeoKeys};
use crate::memory::check_room;
use crate::progress::Progress;
use crate::{Error, Georeference, Map, Result};

const STRIP_CELLS: u32 = 1 << 15;

pub(super) fn write_field(
    out: impl Write + Seek,
    map: &Map,
    field: &Field,
    progress: Progress,
) -> Result<()> {
    let Size { width, height, floors } = field.size();
    let bands = u16::try_from(floors).map_err(|_| {
        bad_input!("a GeoTIFF holds at most 65535 floors").with_mend("save it as .npy")
    })?;
    let rows = (STRIP_CELLS / width).clamp(1, height);
    let image = ImageBuilder::new(width, height).sample_type::<f64>().strips(rows);
    let image = image.samples_per_pixel(bands).planar_configuration(if bands > 1 {
        Planar
    } else {
        Chunky
    });
    let mut tags = map.georeference().map(position).unwrap_or_default();
    tags.push((keys::GDAL_NODATA, TagValue::Ascii(NODATA.to_string())));
    let image = tags.into_iter().fold(image, |image, (tag, value)| image.tag(Tag::new(tag, value)));

    let mut writer = TiffWriter::new(out, WriteOptions::auto()).map_err(unwritten)?;
    let image = writer.add_image(image).map_err(unwritten)?;
    let (mut strip, mut strips, mut y) = (Vec::new(), 0, 0);
    // The library makes two copies of a strip.
    check_room(3 * size_of::<f64>() * (rows * width) as usize)?;
    for_each_row(field, progress, |row| {
        row.iter().try_for_each(|&cost| stored(cost).map(|cost| strip.push(cost)))?;
        y = (y + 1) % height;
        if y % rows == 0 {
            writer.write_block(&image, strips, &strip).map_err(unwritten)?;
            strips += 1;
            strip.clear();
        }
        Ok(())
    })?;
    writer.finish().map(drop).map_err(unwritten)
}

fn position(georeference: &Georeference) -> Vec<(u16, TagValue)> {
    let doubles = |tag, values: &[f64]| (tag, TagValue::Double(values.into()));
    let [x, xx, xy, y, yx, yy] = georeference.transform();
    let mut tags = if !georeference.is_rotated() && xx > 0.0 && yy < 0.0 {
        let tie = [0.0, 0.0, 0.0, x, y, 0.0];
        vec![doubles(keys::PIXEL_SCALE, &[xx, -yy, 0.0]), doubles(keys::TIE_POINTS, &tie)]
    } else {
        let matrix = [[xx, xy, 0.0, x], [yx, yy, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        vec![doubles(keys::TRANSFORMATION, matrix.as_flattened())]
    };
    let system = &georeference.system;
    let wkt = system.wkt().filter(|_| !system.keys.name_a_system());
    let own = wkt.map_or_else(|| system.keys.clone(), GeoKeys::from_wkt);
    tags.extend((!own.shorts.is_empty()).then_some((keys::GEO_KEYS, TagValue::Short(own.shorts))));
    tags.extend((!own.doubles.is_empty()).then(|| doubles(keys::GEO_DOUBLES, &own.doubles)));
    tags.extend((!own.text.is_empty()).then_some((keys::GEO_TEXT, TagValue::Ascii(own.text))));
    tags
}

fn unwritten(error: tiff_writer::Error) -> Error {
    match error {
        tiff_writer::Error::Io(error) => error.into(),
        other => bad_input!("{other}"),
    }
}
