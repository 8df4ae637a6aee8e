//! A scene as PNG.

use std::io;

use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, Pixmap, Stroke, StrokeDash, Transform,
};

use super::colour::Colour;
use super::font;
use super::scene::{Bitmap, Item, Scene};

pub(super) fn write(scene: &Scene, out: impl io::Write) -> io::Result<()> {
    let mut canvas = Pixmap::new(scene.width, scene.height).ok_or(io::ErrorKind::OutOfMemory)?;
    canvas.fill(Color::WHITE);
    for item in &scene.items {
        match item {
            Item::Fill(path, colour) => fill(&mut canvas, path, *colour),
            Item::Stroke(path, pen) => {
                let stroke = Stroke {
                    width: pen.width,
                    line_cap: LineCap::Round,
                    line_join: LineJoin::Round,
                    dash: pen.dashes.and_then(|dashes| StrokeDash::new(dashes.to_vec(), 0.0)),
                    ..Stroke::default()
                };
                canvas.stroke_path(path, &paint(pen.colour), &stroke, Transform::identity(), None);
            }
            Item::Text(at, text, lettering) => {
                if let Some(path) = font::outline(*at, text, *lettering) {
                    fill(&mut canvas, &path, lettering.colour);
                }
            }
            Item::Bitmap(bitmap) => copy(&mut canvas, bitmap),
        }
    }
    let mut rgb = Vec::with_capacity(canvas.pixels().len() * 3);
    for pixel in canvas.data().chunks_exact(4) {
        rgb.extend_from_slice(&pixel[..3]);
    }
    encode(scene.width, scene.height, &rgb, out)
}

pub(super) fn encode(width: u32, height: u32, rgb: &[u8], out: impl io::Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgb);
    // Pictures are flat colours, which pack best against the row above.
    encoder.set_filter(png::Filter::Up);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    Ok(writer.finish()?)
}

fn paint(Colour([red, green, blue, alpha]): Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn fill(canvas: &mut Pixmap, path: &Path, colour: Colour) {
    canvas.fill_path(path, &paint(colour), FillRule::Winding, Transform::identity(), None);
}

fn copy(canvas: &mut Pixmap, bitmap: &Bitmap) {
    let stride = canvas.width() as usize * 4;
    let rows = canvas.data_mut().chunks_exact_mut(stride).skip(bitmap.top as usize);
    for (row, source) in rows.zip(bitmap.rgb.chunks_exact(bitmap.width as usize * 3)) {
        let pixels = row.chunks_exact_mut(4).skip(bitmap.left as usize);
        for (pixel, rgb) in pixels.zip(source.chunks_exact(3)) {
            pixel[..3].copy_from_slice(rgb);
        }
    }
}
