//! Fields as `GeoTIFF` files: uncompressed 64-bit floats, with a band for each floor.

use std::io::Write;

use gridhop::{Field, Size};

use super::asc::{NODATA, stored};
use super::for_each_row;
use crate::error::bad_input;
use crate::geo::keys::GeoKeys;
use crate::geo::tag;
use crate::progress::Progress;
use crate::{Georeference, Map, Result};

/// Where the costs start: after the longer of the two kinds of header.
const DATA_START: u64 = 16;
const STRIP_BYTES: u64 = 1 << 18;
/// From here on, the directory after the data might lie beyond the reach of 32-bit offsets.
const BIG_TIFF_BYTES: u64 = 4_000_000_000;

pub(super) fn write_field(
    out: &mut impl Write,
    map: &Map,
    field: &Field,
    progress: Progress,
) -> Result<()> {
    write(out, map, field, progress, 8 * field.size().cells() >= BIG_TIFF_BYTES)
}

fn write(
    out: &mut impl Write,
    map: &Map,
    field: &Field,
    progress: Progress,
    is_big: bool,
) -> Result<()> {
    let mut directory = Directory { word: if is_big { 8 } else { 4 }, entries: Vec::new() };
    directory.describe_image(field.size())?;
    if let Some(georeference) = map.georeference() {
        directory.describe_position(georeference);
    }
    directory.add_text(tag::GDAL_NODATA, NODATA.to_string().as_bytes());

    let data_end = DATA_START + 8 * field.size().cells();
    let signature: &[u8] = if is_big { b"II+\0\x08\0\0\0" } else { b"II*\0" };
    let mut bytes = [signature, &data_end.to_le_bytes()].concat();
    bytes.resize(DATA_START as usize, 0);
    out.write_all(&bytes)?;
    for_each_row(field, progress, |row| {
        row.iter().try_for_each(|&cost| Ok(out.write_all(&stored(cost)?.to_le_bytes())?))
    })?;
    directory.write(out, data_end)
}

struct Entry {
    tag: u16,
    kind: u16,
    count: usize,
    bytes: Vec<u8>,
}

/// Entries must be added in the order of their tags.
struct Directory {
    /// The bytes in an offset.
    word: usize,
    entries: Vec<Entry>,
}

impl Directory {
    fn describe_image(&mut self, Size { width, height, floors }: Size) -> Result<()> {
        let bands = u16::try_from(floors).map_err(|_| {
            bad_input!("a GeoTIFF holds at most 65535 floors").with_mend("save it as .npy")
        })?;
        let (row_bytes, height) = (8 * u64::from(width), u64::from(height));
        let rows = (STRIP_BYTES / row_bytes).clamp(1, height);
        let strips = (0..u64::from(floors))
            .flat_map(|floor| (0..height).step_by(rows as usize).map(move |row| (floor, row)));
        let offsets =
            strips.clone().map(|(floor, row)| DATA_START + (floor * height + row) * row_bytes);
        let lengths = strips.map(|(_, row)| rows.min(height - row) * row_bytes);
        let each_band = |value| vec![value; bands.into()];
        let (uncompressed, black_is_zero, float, planar) = (1, 1, 3, if bands > 1 { 2 } else { 1 });

        self.add_longs(tag::WIDTH, 4, [width.into()]);
        self.add_longs(tag::HEIGHT, 4, [height]);
        self.add_shorts(tag::BITS_PER_SAMPLE, &each_band(64));
        self.add_shorts(tag::COMPRESSION, &[uncompressed]);
        self.add_shorts(tag::PHOTOMETRIC, &[black_is_zero]);
        self.add_longs(tag::STRIP_OFFSETS, self.word, offsets);
        self.add_shorts(tag::SAMPLES_PER_PIXEL, &[bands]);
        self.add_longs(tag::ROWS_PER_STRIP, 4, [rows]);
        self.add_longs(tag::STRIP_BYTE_COUNTS, self.word, lengths);
        self.add_shorts(tag::PLANAR_CONFIGURATION, &[planar]);
        self.add_shorts(tag::EXTRA_SAMPLES, &each_band(0)[1..]);
        self.add_shorts(tag::SAMPLE_FORMAT, &each_band(float));
        Ok(())
    }

    fn describe_position(&mut self, georeference: &Georeference) {
        let [x, xx, xy, y, yx, yy] = georeference.transform();
        if !georeference.is_rotated() && xx > 0.0 && yy < 0.0 {
            self.add_doubles(tag::PIXEL_SCALE, &[xx, -yy, 0.0]);
            self.add_doubles(tag::TIE_POINTS, &[0.0, 0.0, 0.0, x, y, 0.0]);
        } else {
            let matrix = [[xx, xy, 0.0, x], [yx, yy, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
            self.add_doubles(tag::TRANSFORMATION, matrix.as_flattened());
        }
        let from_prj = georeference.system.wkt.as_deref().map(GeoKeys::from_wkt);
        let keys = from_prj.as_ref().unwrap_or(&georeference.system.keys);
        self.add_shorts(tag::GEO_KEYS, &keys.shorts);
        self.add_doubles(tag::GEO_DOUBLES, &keys.doubles);
        if !keys.text.is_empty() {
            self.add_text(tag::GEO_TEXT, &keys.text);
        }
    }

    fn add(&mut self, tag: u16, kind: u16, width: usize, bytes: Vec<u8>) {
        if !bytes.is_empty() {
            self.entries.push(Entry { tag, kind, count: bytes.len() / width, bytes });
        }
    }

    fn add_text(&mut self, tag: u16, text: &[u8]) {
        self.add(tag, 2, 1, [text, &[0]].concat());
    }

    fn add_shorts(&mut self, tag: u16, values: &[u16]) {
        self.add(tag, 3, 2, values.iter().flat_map(|value| value.to_le_bytes()).collect());
    }

    fn add_longs(&mut self, tag: u16, width: usize, values: impl IntoIterator<Item = u64>) {
        let bytes =
            values.into_iter().flat_map(|value| value.to_le_bytes().into_iter().take(width));
        self.add(tag, if width == 4 { 4 } else { 16 }, width, bytes.collect());
    }

    fn add_doubles(&mut self, tag: u16, values: &[f64]) {
        self.add(tag, 12, 8, values.iter().flat_map(|value| value.to_le_bytes()).collect());
    }

    /// Writes the entries at the offset `start`, and after them the values too long for an entry.
    fn write(self, out: &mut impl Write, start: u64) -> Result<()> {
        let Self { word, entries } = self;
        let count_bytes = if word == 4 { 2 } else { 8 };
        let values_start = start + (count_bytes + entries.len() * (4 + 2 * word) + word) as u64;
        let mut values = Vec::new();
        out.write_all(&(entries.len() as u64).to_le_bytes()[..count_bytes])?;
        for Entry { tag, kind, count, mut bytes } in entries {
            out.write_all([tag.to_le_bytes(), kind.to_le_bytes()].as_flattened())?;
            out.write_all(&(count as u64).to_le_bytes()[..word])?;
            if bytes.len() > word {
                let offset = values_start + values.len() as u64;
                values.append(&mut bytes);
                values.resize(values.len().next_multiple_of(2), 0);
                bytes.extend(offset.to_le_bytes());
            }
            bytes.resize(word, 0);
            out.write_all(&bytes)?;
        }
        let no_next_image = [0; 8];
        out.write_all(&no_next_image[..word])?;
        Ok(out.write_all(&values)?)
    }
}

#[cfg(test)]
mod tests {
    use crate::progress::{Progress, unwatched};
    use crate::{Loader, Meaning};

    /// No test can afford the 4 GB at which the writer turns to `BigTIFF` by itself.
    #[test]
    fn big_tiff_reads_back() {
        let raster =
            "ncols 3 \n nrows 1 \n xllcorner 10 \n yllcorner 20 \n cellsize 2 \n 1 2 -9999";
        let map = Loader::new().read(raster.as_bytes()).unwrap();
        let mut file = Vec::new();
        let field = map.grid().field_from([(0, 0)]).unwrap();
        Progress::watch(unwatched, |it| super::write(&mut file, &map, &field, it, true)).unwrap();
        assert!(file.starts_with(b"II+"));
        let back = Loader::new().cell("0", Meaning::Value).unwrap().read(&file[..]).unwrap();
        assert_eq!(back.grid().costs().collect::<Vec<_>>(), [0.0, 1.5, gridhop::WALL]);
        assert_eq!(back.georeference(), map.georeference());
    }
}
