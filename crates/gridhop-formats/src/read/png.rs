//! PNG images, a row at a time. The `image` crate gives them only whole, and with 8 bits for 1.

use std::io::{BufRead, Seek};
use std::ops::ControlFlow::Continue;

use png::{BitDepth, Decoder, DecodingError, Info, Limits, Reader, Transformations};

use super::image::{self, Pixels, Take};
use crate::error::bad_input;
use crate::input::Input;
use crate::memory::filled;
use crate::value::Value;
use crate::{Error, Loader, Map, Result};

/// The most bytes in a row, and in all that the decoder keeps beside the pixels.
const MAX_DECODER_BYTES: usize = 64 << 20;
/// Deflate cannot make more bytes than this of one.
const GREATEST_RATIO: u64 = 1032;

pub(super) fn read(mut input: Input, loader: &Loader) -> Result<Map> {
    let mut decoder = Decoder::new(&mut input.reader);
    let header = decoder.read_header_info().map_err(damaged)?.clone();
    let size = loader.check_size(header.width.into(), header.height.into(), 1)?;
    let bytes = size.cells() * header.bits_per_pixel() as u64 / 8;
    if bytes > input.len.saturating_mul(GREATEST_RATIO) {
        return Err(bad_input!("the file claims {size} pixels, but its data is cut short"));
    }
    let is_packed = header.bit_depth == BitDepth::One;
    let how = if is_packed { Transformations::IDENTITY } else { Transformations::EXPAND };
    // An interlaced image is unpacked whole, so its data must be there before the memory is taken.
    let check =
        header.interlaced || !is_packed && super::is_highly_compressed(size.cells(), input.len);
    let progress = input.progress;
    let mut reader = open(&mut input, how)?;
    if reader.info().frame_control.is_some_and(|it| (it.width, it.height) != header.size()) {
        return Err(bad_input!("the animation's first frame is not the whole image"));
    }
    let pixels = match reader.output_color_type() {
        _ if is_packed => Pixels::Bits([0, 1].map(|bit| tone(reader.info(), bit))),
        (colour, BitDepth::Sixteen) => {
            Pixels::Channels { count: colour.samples(), white: u16::MAX }
        }
        (colour, _) => Pixels::Channels { count: colour.samples(), white: 255 },
    };
    while check && let Some(row) = reader.next_row().map_err(damaged)? {
        progress.tick(row.data().len())?;
    }
    drop(reader);
    let mut beside = image::beside(&input, size, loader)?;
    let bits = header.bit_depth as usize;
    let is_expanded = header.color_type == png::ColorType::Indexed || bits < 8;
    // Nodata names the number that is stored: an index of the palette, or a level of few bits.
    if let Some(nodata) = beside.nodata.take_if(|_| is_expanded) {
        let mut marker = beside.mask.marker(size)?;
        for_each_row(&mut input, Transformations::IDENTITY, &mut |row| {
            let stored = |at: usize| row[at / 8] << (at % 8) >> (8 - bits);
            (0..size.width as usize).for_each(|x| marker(f64::from(stored(x * bits)) == nodata));
            Ok(Continue(()))
        })?;
    }
    image::read(input, loader, (size, pixels, beside), |input, take| for_each_row(input, how, take))
}

/// What a bit stands for, in an image of one bit a pixel.
fn tone(info: &Info, bit: u8) -> Value {
    let transparency = info.trns.as_deref().unwrap_or_default();
    let (colour, is_clear) = match (info.color_type, &info.palette) {
        (png::ColorType::Indexed, Some(palette)) => {
            let colour = palette.as_chunks().0.get(usize::from(bit)).copied();
            (colour.unwrap_or_default(), transparency.get(usize::from(bit)) == Some(&0))
        }
        _ => ([255 * bit; 3], transparency.last().is_some_and(|level| level & 1 == bit)),
    };
    if is_clear { Value::Empty } else { Value::pixel(colour.map(u16::from), 255) }
}

fn open(input: &mut Input, how: Transformations) -> Result<Reader<impl BufRead + Seek>> {
    input.reader.rewind()?;
    let mut decoder =
        Decoder::new_with_limits(&mut input.reader, Limits { bytes: MAX_DECODER_BYTES });
    decoder.set_transformations(how);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder.read_info().map_err(damaged)
}

fn for_each_row(input: &mut Input, how: Transformations, take: Take) -> Result<()> {
    let progress = input.progress;
    let mut reader = open(input, how)?;
    if reader.info().interlaced {
        // No row is whole before the last pass.
        let mut image = filled(0, reader.output_buffer_size().unwrap_or(usize::MAX))?;
        reader.next_frame(&mut image).map_err(damaged)?;
        image::for_each_row(&image, reader.info().height as usize, progress, take)?;
    }
    while !reader.info().interlaced
        && let Some(row) = reader.next_row().map_err(damaged)?
    {
        progress.tick(row.data().len())?;
        if take(row.data())?.is_break() {
            return Ok(());
        }
    }
    reader.finish().map_err(damaged)
}

fn damaged(error: DecodingError) -> Error {
    let limit = MAX_DECODER_BYTES >> 20;
    match error {
        DecodingError::IoError(error) => error.into(),
        DecodingError::LimitsExceeded => {
            bad_input!("a row, or the metadata, takes over {limit} MiB")
        }
        other => bad_input!("this is not a sound PNG file: {other}"),
    }
}
