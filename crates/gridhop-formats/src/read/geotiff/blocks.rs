//! The strips or tiles of an image, put together into rows.

use std::io::{self, Read};

use super::codec::Codec;
use super::directory::{Directory, File, Values};
use super::sample::Samples;
use crate::error::bad_input;
use crate::geo::tag;
use crate::{Error, Result};

/// The samples that may be unpacked for each cell that the limit allows. Padding of tiles and
/// further interleaved bands count.
const SAMPLES_PER_CELL: u64 = 2;
/// Blocks that are alike may share their bytes, which are then unpacked again and again.
const MAX_SHARED_BYTES: u64 = 64 << 20;

/// A strip is a tile as wide as the image.
pub(super) struct Blocks<'a> {
    file: File<'a>,
    size: (u32, u32),
    block_size: (u32, u32),
    /// The rows that a block may hold, with those below the image.
    stored_rows: u64,
    offsets: Values<'a>,
    lengths: Values<'a>,
    codec: Codec,
    pub(super) samples: Samples,
}

impl<'a> Blocks<'a> {
    /// Checks that every block lies in the file and is long enough to hold its rows.
    pub(super) fn read(
        directory: &Directory<'a>,
        size: (u32, u32),
        cell_limit: u64,
    ) -> Result<Self> {
        let codec = Codec::from_tag(directory.number(tag::COMPRESSION)?.unwrap_or(1))?;
        let (width, height, offsets, lengths) = match directory.number(tag::TILE_WIDTH)? {
            Some(width) => (width, tag::TILE_HEIGHT, tag::TILE_OFFSETS, tag::TILE_BYTE_COUNTS),
            None => {
                (size.0.into(), tag::ROWS_PER_STRIP, tag::STRIP_OFFSETS, tag::STRIP_BYTE_COUNTS)
            }
        };
        let stored_rows = directory.number(height)?.unwrap_or(size.1.into());
        let height = stored_rows.min(size.1.into()) as u32;
        let width = u32::try_from(width).ok().filter(|&width| width > 0 && height > 0);
        let blocks = Self {
            file: directory.file,
            size,
            block_size: (
                width.ok_or_else(|| bad_input!("the size of a strip or tile is out of range"))?,
                height,
            ),
            stored_rows,
            offsets: directory.values(offsets)?,
            lengths: directory.values(lengths)?,
            codec,
            samples: Samples::read(directory, !matches!(codec, Codec::None | Codec::PackBits))?,
        };
        let padded_row = u64::from(blocks.across()) * u64::from(blocks.block_size.0);
        let stored =
            padded_row.saturating_mul(u64::from(size.1) * blocks.samples.interleaved as u64);
        if stored > SAMPLES_PER_CELL * cell_limit {
            return Err(bad_input!(
                "its tiles and bands would unpack to {stored} samples, over the limit of {}",
                SAMPLES_PER_CELL * cell_limit
            )
            .with_mend(
                "keep one band (gdal_translate -b 1 IN.tif OUT.tif), or raise --max-cells",
            ));
        }
        let mut to_read = 0;
        for band in 0..blocks.down() {
            for column in 0..blocks.across() {
                to_read += blocks.stored(column, band)?.map_or(0, |bytes| bytes.len() as u64);
                if to_read > blocks.file.length() + MAX_SHARED_BYTES {
                    let limit = MAX_SHARED_BYTES >> 20;
                    return Err(bad_input!("its strips or tiles overlap by more than {limit} MiB"));
                }
            }
        }
        Ok(blocks)
    }

    fn across(&self) -> u32 {
        self.size.0.div_ceil(self.block_size.0)
    }

    fn down(&self) -> u32 {
        self.size.1.div_ceil(self.block_size.1)
    }

    fn rows_in(&self, band: u32) -> u32 {
        self.block_size.1.min(self.size.1 - band * self.block_size.1)
    }

    fn row_bytes(&self) -> u64 {
        self.samples.row_bytes(self.block_size.0)
    }

    /// The stored bytes of a block, or `None` where a sparse file leaves it out.
    fn stored(&self, column: u32, band: u32) -> Result<Option<&'a [u8]>> {
        let index = band as usize * self.across() as usize + column as usize;
        let (width, height) = self.size;
        let too_few =
            || bad_input!("the file claims {width}×{height} cells, but its data is cut short");
        match self.offsets.get(index).zip(self.lengths.get(index)).ok_or_else(too_few)? {
            (0, 0) => Ok(None),
            (offset, length) => {
                let needed = self.row_bytes() * u64::from(self.rows_in(band));
                let bytes = self.file.slice(offset, length)?;
                if needed > length * self.codec.greatest_ratio() {
                    Err(too_few())
                } else {
                    Ok(Some(bytes))
                }
            }
        }
    }

    /// Unpacks every block and keeps nothing.
    pub(super) fn check(&self) -> Result<()> {
        for band in 0..self.down() {
            let needed = self.row_bytes() * u64::from(self.rows_in(band));
            let check = |bytes| {
                let mut reader = self.codec.open(bytes)?;
                if io::copy(&mut reader.by_ref().take(needed), &mut io::sink())? < needed {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
                self.finish(reader, band)
            };
            for column in 0..self.across() {
                let checked = self.stored(column, band)?.map_or(Ok(()), check);
                checked.map_err(|error| describe(error, band * self.block_size.1))?;
            }
        }
        Ok(())
    }

    /// Calls `take` with every cell's number in row order. `absent` fills the blocks left out.
    pub(super) fn for_each(
        &self,
        absent: f64,
        mut take: impl FnMut(f64) -> Result<()>,
    ) -> Result<()> {
        let row_bytes = self.row_bytes() as usize;
        // A strip is unpacked a row at a time, since one may hold the whole image.
        let is_strip = self.across() == 1;
        let mut unpacked = Vec::new();
        for band in 0..self.down() {
            let stored = |column| self.stored(column, band);
            let damaged = |error| describe(error, band * self.block_size.1);
            let rows = self.rows_in(band) as usize;
            let mut strip = None;
            unpacked.clear();
            for column in 0..self.across() {
                let Some(bytes) = stored(column)? else { continue };
                let mut reader = self.codec.open(bytes).map_err(damaged)?;
                if is_strip {
                    strip = Some(reader);
                } else {
                    append(&mut reader, rows * row_bytes, &mut unpacked).map_err(damaged)?;
                    self.finish(reader, band).map_err(damaged)?;
                }
            }
            for row in 0..rows {
                let mut start = row * row_bytes;
                if let Some(reader) = &mut strip {
                    unpacked.clear();
                    append(reader, row_bytes, &mut unpacked).map_err(damaged)?;
                    start = 0;
                }
                for column in 0..self.across() {
                    let pixels =
                        self.block_size.0.min(self.size.0 - column * self.block_size.0) as usize;
                    if stored(column)?.is_some() {
                        self.samples.decode(
                            &mut unpacked[start..][..row_bytes],
                            pixels,
                            &mut take,
                        )?;
                        start += rows * row_bytes;
                    } else {
                        std::iter::repeat_n(absent, pixels).try_for_each(&mut take)?;
                    }
                }
            }
            strip.map_or(Ok(()), |reader| self.finish(reader, band)).map_err(damaged)?;
        }
        Ok(())
    }

    /// Reads on to the end of a block, which is where Deflate tests its checksum.
    fn finish(&self, reader: impl Read, band: u32) -> io::Result<()> {
        // Only these mark their end: LZW without an end code may trail off in any way.
        if !matches!(self.codec, Codec::Deflate | Codec::Zstd) {
            return Ok(());
        }
        let spare_rows = self.stored_rows.saturating_sub(self.rows_in(band).into());
        let padding = spare_rows.saturating_mul(self.row_bytes());
        // The limit on samples does not count padding below the image, so little of it is read.
        let enough = padding.min(u64::from(self.block_size.1) * self.row_bytes());
        if io::copy(&mut reader.take(enough + 1), &mut io::sink())? > padding {
            return Err(io::Error::other("a strip or tile holds more than its rows"));
        }
        Ok(())
    }
}

/// Unpacks exactly `length` bytes, taking memory only as they arrive.
fn append(reader: &mut impl Read, length: usize, to: &mut Vec<u8>) -> io::Result<()> {
    let given = reader.take(length as u64).read_to_end(to)?;
    if given == length { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

fn describe(error: io::Error, row: u32) -> Error {
    match error.kind() {
        io::ErrorKind::OutOfMemory => error.into(),
        _ => bad_input!("the data from row {row} on is damaged or cut short: {error}"),
    }
}
