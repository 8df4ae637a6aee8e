//! A scene as PNG.
//!
//! `resvg` 0.51 was tried over the SVG, and draws the same picture about as fast. But it does so in
//! one call, of seconds on a crowded map, that cannot be cancelled and aborts when memory runs out.

use std::io::Write;

use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PixmapMut, Stroke, StrokeDash, Transform,
};

use super::colour::Colour;
use super::font;
use super::scene::{Bitmap, Item, Pen, Scene};
use crate::Result;
use crate::memory::filled;
use crate::progress::Progress;

pub(super) fn write(scene: &Scene<'_>, out: impl Write) -> Result<()> {
    let Scene { width, height, ref items, progress } = *scene;
    let mut rgba = filled(u8::MAX, width as usize * height as usize * 4)?;
    let canvas = PixmapMut::from_bytes(&mut rgba, width, height);
    let canvas = &mut canvas.ok_or(gridhop::Error::OutOfMemory)?;
    for (index, item) in items.iter().enumerate() {
        let progress = progress.part(0, 2).part(index, items.len());
        progress.report(0, 1)?;
        match item {
            Item::Path(parts, colour, pen) => {
                for (done, part) in (0..).zip(parts) {
                    progress.report(done, parts.len() as u64)?;
                    paint(canvas, part, *colour, *pen);
                }
            }
            Item::Text(at, text, lettering) => {
                if let Some(path) = font::outline(*at, text, *lettering) {
                    paint(canvas, &path, lettering.colour, None);
                }
            }
            Item::Bitmap(bitmap) => copy(canvas, bitmap),
        }
    }
    encode(width, rgba.as_chunks().0, progress.part(1, 2), out)
}

/// Opaque pixels as a file.
pub(super) fn encode(
    width: u32,
    pixels: &[[u8; 4]],
    progress: Progress,
    out: impl Write,
) -> Result<()> {
    let mut encoder = png::Encoder::new(out, width, pixels.len() as u32 / width);
    encoder.set_color(png::ColorType::Rgb);
    // Pictures are flat colours, which pack best against the row above.
    encoder.set_filter(png::Filter::Up);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header().map_err(std::io::Error::from)?;
    let mut rows = writer.stream_writer_with_size(1 << 16).map_err(std::io::Error::from)?;
    for (y, row) in (0..).zip(pixels.chunks_exact(width as usize)) {
        progress.report(y, pixels.len() as u64 / u64::from(width))?;
        let rgb: Vec<_> = row.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        rows.write_all(rgb.as_flattened())?;
    }
    Ok(rows.finish().and_then(|()| writer.finish()).map_err(std::io::Error::from)?)
}

fn paint(canvas: &mut PixmapMut<'_>, path: &Path, colour: Colour, pen: Option<Pen>) {
    let (mut paint, Colour([red, green, blue, alpha])) = (Paint::default(), colour);
    paint.set_color_rgba8(red, green, blue, alpha);
    let Some(Pen { width, dashes, .. }) = pen else {
        return canvas.fill_path(path, &paint, FillRule::Winding, Transform::identity(), None);
    };
    let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
    let dash = dashes.and_then(|dashes| StrokeDash::new(dashes.to_vec(), 0.0));
    let stroke = Stroke { width, line_cap, line_join, dash, ..Stroke::default() };
    canvas.stroke_path(path, &paint, &stroke, Transform::identity(), None);
}

fn copy(canvas: &mut PixmapMut<'_>, bitmap: &Bitmap) {
    let (width, left) = (canvas.width() as usize, bitmap.left as usize);
    let rows = canvas.data_mut().as_chunks_mut().0.chunks_mut(width).skip(bitmap.top as usize);
    for (row, source) in rows.zip(bitmap.pixels.chunks(bitmap.width as usize)) {
        row.iter_mut().skip(left).zip(source).for_each(|(pixel, new)| *pixel = *new);
    }
}
