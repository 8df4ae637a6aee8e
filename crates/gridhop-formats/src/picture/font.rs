//! Letters from a built-in font, so that a picture is the same on every machine.

use std::sync::LazyLock;

use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::scene::{Anchor, Lettering, Point};

/// Fonts of nearly the same widths, for viewers of SVG.
pub(super) const FAMILIES: &str = "DejaVu Sans, Verdana, sans-serif";

static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is valid"));

/// Each letter's glyph and its width, in the font's units.
fn glyphs(text: &str) -> impl Iterator<Item = (GlyphId, f32)> {
    text.chars().map(|letter| {
        let glyph = FACE.glyph_index(letter).unwrap_or_default();
        (glyph, f32::from(FACE.glyph_hor_advance(glyph).unwrap_or(0)))
    })
}

fn pixels_per_unit(size: f32) -> f32 {
    size / f32::from(FACE.units_per_em())
}

pub(super) fn width(text: &str, size: f32) -> f32 {
    glyphs(text).map(|(_, advance)| advance).sum::<f32>() * pixels_per_unit(size)
}

/// The shape of `text`; `None` if it is blank.
pub(super) fn outline(at: Point, text: &str, lettering: Lettering) -> Option<Path> {
    let before = match lettering.anchor {
        Anchor::Start => 0.0,
        Anchor::Middle => width(text, lettering.size) / 2.0,
        Anchor::End => width(text, lettering.size),
    };
    let (mut tracer, scale) = (Tracer(PathBuilder::new(), 0.0), pixels_per_unit(lettering.size));
    for (glyph, advance) in glyphs(text) {
        FACE.outline_glyph(glyph, &mut tracer);
        tracer.1 += advance;
    }
    let placed = Transform::from_row(scale, 0.0, 0.0, -scale, at.x - before, at.y.round());
    tracer.0.finish()?.transform(placed)
}

/// The letters so far, and where the next one begins, in the font's units.
struct Tracer(PathBuilder, f32);

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(self.1 + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(self.1 + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(self.1 + x1, y1, self.1 + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(self.1 + x1, y1, self.1 + x2, y2, self.1 + x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
