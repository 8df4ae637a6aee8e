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
use super::meter::{Meter, filled};
use super::scene::{Bitmap, Item, Scene};
use crate::Result;

pub(super) fn write(scene: Scene<'_>, out: impl Write) -> Result<()> {
    let Scene { width, height, items, mut meter } = scene;
    meter.begin_writing(items.iter().map(Item::parts).sum::<usize>() + height as usize);
    let mut rgba = filled(u8::MAX, width as usize * height as usize * 4)?;
    let canvas = PixmapMut::from_bytes(&mut rgba, width, height);
    let canvas = &mut canvas.ok_or(gridhop::Error::OutOfMemory)?;
    for item in &items {
        for part in 0..item.parts() {
            meter.step()?;
            match item {
                Item::Fill(parts, colour) => fill(canvas, &parts[part], *colour),
                Item::Stroke(parts, pen) => {
                    let stroke = Stroke {
                        width: pen.width,
                        line_cap: LineCap::Round,
                        line_join: LineJoin::Round,
                        dash: pen.dashes.and_then(|dashes| StrokeDash::new(dashes.to_vec(), 0.0)),
                        ..Stroke::default()
                    };
                    let paint = paint(pen.colour);
                    canvas.stroke_path(&parts[part], &paint, &stroke, Transform::identity(), None);
                }
                Item::Text(at, text, lettering) => {
                    if let Some(path) = font::outline(*at, text, *lettering) {
                        fill(canvas, &path, lettering.colour);
                    }
                }
                Item::Bitmap(bitmap) => copy_row(canvas, bitmap, part),
            }
        }
    }
    encode(width, rgba.as_chunks().0, &mut meter, out)
}

/// Opaque pixels as a file, in a step of `meter` for each row.
pub(super) fn encode(
    width: u32,
    pixels: &[[u8; 4]],
    meter: &mut Meter<'_>,
    out: impl Write,
) -> Result<()> {
    let mut encoder = png::Encoder::new(out, width, pixels.len() as u32 / width);
    encoder.set_color(png::ColorType::Rgb);
    // Pictures are flat colours, which pack best against the row above.
    encoder.set_filter(png::Filter::Up);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header().map_err(std::io::Error::from)?;
    let mut rows = writer.stream_writer_with_size(1 << 16).map_err(std::io::Error::from)?;
    for row in pixels.chunks_exact(width as usize) {
        meter.step()?;
        let rgb: Vec<_> = row.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        rows.write_all(rgb.as_flattened())?;
    }
    Ok(rows.finish().and_then(|()| writer.finish()).map_err(std::io::Error::from)?)
}

fn paint(Colour([red, green, blue, alpha]): Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn fill(canvas: &mut PixmapMut<'_>, path: &Path, colour: Colour) {
    canvas.fill_path(path, &paint(colour), FillRule::Winding, Transform::identity(), None);
}

fn copy_row(canvas: &mut PixmapMut<'_>, bitmap: &Bitmap, row: usize) {
    let (width, left) = (canvas.width() as usize, bitmap.left as usize);
    let target =
        canvas.data_mut().as_chunks_mut().0.chunks_mut(width).nth(bitmap.top as usize + row);
    let source = &bitmap.pixels[row * bitmap.width as usize..][..bitmap.width as usize];
    target.into_iter().flatten().skip(left).zip(source).for_each(|(pixel, new)| *pixel = *new);
}
