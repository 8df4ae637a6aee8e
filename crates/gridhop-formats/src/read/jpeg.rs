//! JPEG images, by the decoder that the `image` crate uses.

use std::io::{Read, Seek, SeekFrom};

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::image::{self, Pixels};
use crate::error::bad_input;
use crate::input::Input;
use crate::memory::{check_room, filled};
use crate::wording::phrase;
use crate::{Loader, Map, Result, Term};

/// A block of 64 pixels takes a bit at least.
const GREATEST_RATIO: u64 = 512;

pub(super) fn read(mut input: Input, loader: &Loader) -> Result<Map> {
    let damaged = |error| {
        bad_input!("this JPEG is damaged, cut short or of a kind that is not read: {error}")
    };
    let options = DecoderOptions::default().set_strict_mode(true);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(&mut input.reader, options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let size = loader.check_size(width as u64, height as u64, 1)?;
    if size.cells() > input.len.saturating_mul(GREATEST_RATIO) {
        return Err(bad_input!("the file claims {size} pixels, but its data is cut short"));
    }
    // The decoder takes the room for all its coefficients before it reads one, and aborts without.
    if decoder.buffers_all_coefficients() == Some(true) {
        let bytes =
            size.cells() * (3 + 2 * decoder.info().map_or(4, |it| u64::from(it.components)));
        if bytes > 3 * loader.work_limit() {
            let error =
                bad_input!("a progressive JPEG of {size} takes {} MiB to unpack", bytes >> 20);
            let mend = phrase("if that size is right, save it as PNG, or raise the limit: ");
            return Err(error.with_mend(mend + Term::set("max_cells", &bytes.div_ceil(3))));
        }
        check_room(usize::try_from(bytes).unwrap_or(usize::MAX))?;
    }
    let is_turned = decoder.exif().is_some_and(|exif| {
        exif.windows(10).any(|entry| {
            matches!(
                entry,
                [1, 18, 0, 3, 0, 0, 0, 1, 0, 2..=8] | [18, 1, 3, 0, 1, 0, 0, 0, 2..=8, 0]
            )
        })
    });
    let mut bytes = filled(0, decoder.output_buffer_size().unwrap_or(usize::MAX))?;
    decoder.decode_into(&mut bytes).map_err(damaged)?;
    drop(decoder);
    let has_mask = has_mask(&mut input).unwrap_or(false);
    let pixels = Pixels::Channels { count: bytes.len() / (width * height), white: 255 };
    let beside = image::beside(&input, size, loader)?;
    let mut map = image::read(input, loader, (size, pixels, beside), |input, take| {
        image::for_each_row(&bytes, height, input.progress, take)
    })?;
    if is_turned {
        map.warn(
            "viewers show this image turned or mirrored; positions count in the stored pixels",
        );
    }
    if has_mask {
        map.warn("the mask that GDAL has put in this JPEG is left out; `gdal_translate -b 1 IN OUT.tif` keeps it");
    }
    Ok(map)
}

/// GDAL puts a mask after the image's end mark, and then the image's length.
fn has_mask(input: &mut Input) -> std::io::Result<bool> {
    let (mut length, mut mark) = ([0; 4], [0; 3]);
    input.reader.seek(SeekFrom::End(-4))?;
    input.reader.read_exact(&mut length)?;
    input.reader.seek(SeekFrom::Start(u32::from_le_bytes(length).saturating_sub(2).into()))?;
    input.reader.read_exact(&mut mark)?;
    Ok(mark == *b"\xff\xd9x")
}
