//! Letters from a built-in font, so that a picture is the same on every machine.

use std::sync::LazyLock;

use tiny_skia::{Path, PathBuilder};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::scene::{Anchor, Lettering, Point, point};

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
    let mut tracer = Tracer {
        path: PathBuilder::new(),
        origin: point(at.x - before, at.y.round()),
        scale: pixels_per_unit(lettering.size),
    };
    for (glyph, advance) in glyphs(text) {
        FACE.outline_glyph(glyph, &mut tracer);
        tracer.origin.x += advance * tracer.scale;
    }
    tracer.path.finish()
}

struct Tracer {
    path: PathBuilder,
    origin: Point,
    scale: f32,
}

impl Tracer {
    fn place(&self, x: f32, y: f32) -> Point {
        self.origin + point(x, -y) * self.scale
    }
}

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (control, to) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(control.x, control.y, to.x, to.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, to) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
