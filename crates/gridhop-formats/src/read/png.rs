//! PNG images.

use std::io::{BufRead, Seek};
use std::ops::ControlFlow;

use png::{BitDepth, Decoder, DecodingError, Limits, Reader, Transformations};

use super::image::Tones;
use crate::error::bad_input;
use crate::input::Input;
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
    if size.cells() * header.bits_per_pixel() as u64 / 8 > input.len.saturating_mul(GREATEST_RATIO)
    {
        return Err(bad_input!("the file claims {size} pixels, but its data is cut short"));
    }
    let white = if header.bit_depth == BitDepth::Sixteen { 65535.0 } else { 255.0 };
    // An interlaced image is unpacked whole, so its data must be there before the memory is taken.
    if header.interlaced || super::is_highly_compressed(size.cells(), input.len) {
        let mut reader = open(&mut input)?;
        while reader.next_row().map_err(damaged)?.is_some() {}
        reader.finish().map_err(damaged)?;
    }

    let mut tones = Tones::default();
    for_each_row(&mut input, |row, pixel| {
        tones.add(pixel.values(row));
        Ok(if tones.are_many() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    tones.read(loader, size, white, input.progress, |cells| {
        for_each_row(&mut input, |row, pixel| {
            if pixel.bytes() == 1 {
                cells.push_bytes(row, |grey| pixel.value(&[grey]))?;
            } else {
                pixel.values(row).try_for_each(|value| cells.push(value))?;
            }
            Ok(ControlFlow::Continue(()))
        })
    })
}

/// How a pixel is stored once palettes and small depths are expanded.
#[derive(Clone, Copy)]
struct Pixel {
    channels: usize,
    channel_bytes: usize,
}

impl Pixel {
    fn bytes(self) -> usize {
        self.channels * self.channel_bytes
    }

    fn values(self, row: &[u8]) -> impl Iterator<Item = Value> {
        row.chunks_exact(self.bytes()).map(move |bytes| self.value(bytes))
    }

    #[inline]
    fn value(self, bytes: &[u8]) -> Value {
        let high_byte = |channel: usize| bytes[channel * self.channel_bytes];
        let level = |channel: usize| match self.channel_bytes {
            1 => bytes[channel].into(),
            _ => u16::from_be_bytes([high_byte(channel), bytes[2 * channel + 1]]),
        };
        let is_grey = self.channels < 3 || (level(0) == level(1) && level(1) == level(2));
        match self.channels {
            2 | 4 if level(self.channels - 1) == 0 => Value::Empty,
            _ if is_grey && self.channel_bytes == 2 => Value::Number(level(0).into()),
            1 | 2 => Value::Colour([bytes[0]; 3]),
            _ => Value::Colour([0, 1, 2].map(high_byte)),
        }
    }
}

fn open(input: &mut Input) -> Result<Reader<impl BufRead + Seek>> {
    input.reader.rewind()?;
    let mut decoder =
        Decoder::new_with_limits(&mut input.reader, Limits { bytes: MAX_DECODER_BYTES });
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder.read_info().map_err(damaged)
}

fn for_each_row(
    input: &mut Input,
    mut take: impl FnMut(&[u8], Pixel) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut reader = open(input)?;
    let (colour, depth) = reader.output_color_type();
    let pixel = Pixel { channels: colour.samples(), channel_bytes: depth as usize / 8 };
    let (width, height) = reader.info().size();
    if reader
        .info()
        .frame_control
        .is_some_and(|frame| (frame.width, frame.height) != (width, height))
    {
        return Err(bad_input!("the animation's first frame is not the whole image"));
    }
    if reader.info().interlaced {
        // No row is whole before the last pass.
        let (mut image, row_bytes) = (Vec::new(), width as usize * pixel.bytes());
        image.try_reserve_exact(row_bytes.saturating_mul(height as usize))?;
        image.resize(row_bytes * height as usize, 0);
        reader.next_frame(&mut image).map_err(damaged)?;
        for row in image.chunks_exact(row_bytes) {
            if take(row, pixel)?.is_break() {
                return Ok(());
            }
        }
    } else {
        while let Some(row) = reader.next_row().map_err(damaged)? {
            if take(row.data(), pixel)?.is_break() {
                return Ok(());
            }
        }
    }
    reader.finish().map_err(damaged)
}

fn damaged(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => error.into(),
        DecodingError::LimitsExceeded => {
            bad_input!(
                "a row of pixels, or the metadata, takes over {} MiB",
                MAX_DECODER_BYTES >> 20
            )
        }
        other => bad_input!("this is not a sound PNG file: {other}"),
    }
}
