//! A scene as SVG.

use std::fmt::{self, Display, Formatter, Write as _};
use std::io::Write;
use std::rc::Rc;

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use tiny_skia::{Path, PathSegment};

use super::colour::Colour;
use super::meter::Meter;
use super::scene::{Anchor, Bitmap, Item, Lettering, Scene};
use super::{font, png};
use crate::Result;

pub(super) fn write(scene: Scene<'_>, mut out: impl Write) -> Result<()> {
    let Scene { width, height, items, mut meter } = scene;
    meter.begin_writing(items.iter().map(Item::parts).sum());
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{}" stroke-linecap="round" stroke-linejoin="round">"#,
        font::FAMILIES
    )?;
    writeln!(out, r##"<rect width="{width}" height="{height}" fill="#ffffff"/>"##)?;
    for item in &items {
        write_item(item, &mut meter, &mut out)?;
    }
    Ok(writeln!(out, "</svg>")?)
}

fn write_item(item: &Item, meter: &mut Meter<'_>, out: &mut impl Write) -> Result<()> {
    match item {
        Item::Fill(parts, colour) => {
            write!(out, "<path {}", Painted("fill", *colour))?;
            end_path(parts, meter, out)
        }
        Item::Stroke(parts, pen) => {
            let (colour, width) = (Painted("stroke", pen.colour), short(pen.width));
            write!(out, r#"<path fill="none" {colour} stroke-width="{width}""#)?;
            if let Some([dash, gap]) = pen.dashes {
                write!(out, r#" stroke-dasharray="{} {}""#, short(dash), short(gap))?;
            }
            end_path(parts, meter, out)
        }
        Item::Text(at, text, Lettering { size, colour, anchor }) => {
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            let (x, y, size) = (short(at.x), short(at.y), short(*size));
            let (colour, text) = (Painted("fill", *colour), Escaped(text));
            writeln!(
                out,
                r#"<text x="{x}" y="{y}" font-size="{size}" text-anchor="{anchor}" {colour}>{text}</text>"#
            )?;
            meter.step()
        }
        Item::Bitmap(Bitmap { left, top, width, height, pixels }) => {
            write!(
                out,
                r#"<image x="{left}" y="{top}" width="{width}" height="{height}" style="image-rendering:pixelated" xlink:href="data:image/png;base64,"#
            )?;
            let mut base64 = EncoderWriter::new(out, &STANDARD);
            png::encode(*width, pixels, meter, &mut base64)?;
            Ok(writeln!(base64.finish()?, r#""/>"#)?)
        }
    }
}

fn end_path(parts: &[Rc<Path>], meter: &mut Meter<'_>, out: &mut impl Write) -> Result<()> {
    write!(out, r#" d=""#)?;
    for part in parts {
        write!(out, "{}", Data(part))?;
        meter.step()?;
    }
    Ok(writeln!(out, r#""/>"#)?)
}

fn short(pixels: f32) -> f32 {
    (pixels * 100.0).round() / 100.0
}

/// The attributes that give `fill` or `stroke` a colour.
struct Painted(&'static str, Colour);

impl Display for Painted {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Painted(name, Colour([red, green, blue, alpha])) = *self;
        write!(f, r##"{name}="#{red:02x}{green:02x}{blue:02x}""##)?;
        if alpha < u8::MAX {
            write!(f, r#" {name}-opacity="{}""#, short(f32::from(alpha) / 255.0))?;
        }
        Ok(())
    }
}

struct Data<'a>(&'a Path);

impl Display for Data<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for segment in self.0.segments() {
            let (command, points): (char, &[tiny_skia::Point]) = match segment {
                PathSegment::MoveTo(to) => ('M', &[to]),
                PathSegment::LineTo(to) => ('L', &[to]),
                PathSegment::QuadTo(control, to) => ('Q', &[control, to]),
                PathSegment::CubicTo(first, second, to) => ('C', &[first, second, to]),
                PathSegment::Close => ('Z', &[]),
            };
            f.write_char(command)?;
            for (i, point) in points.iter().enumerate() {
                let space = if i == 0 { "" } else { " " };
                write!(f, "{space}{} {}", short(point.x), short(point.y))?;
            }
        }
        Ok(())
    }
}

/// Text that cannot be taken for markup, and holds no character that XML forbids.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => f.write_char('\u{fffd}'),
            _ => f.write_char(letter),
        })
    }
}
