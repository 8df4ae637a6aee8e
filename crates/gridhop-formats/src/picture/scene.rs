//! What a picture is made of, in pixels. The PNG and SVG back ends draw the same scene.

use std::rc::Rc;

pub(super) use emath::{Vec2 as Point, vec2 as point};
use tiny_skia::{Path, PathBuilder};

use super::colour::Colour;
use crate::Result;
use crate::progress::Progress;

/// About the most segments that are painted at once.
pub(super) const PART: usize = 1024;

/// Lines, curves and closed figures that are painted alike. They are kept in parts, since painting
/// one cannot be interrupted and takes memory that cannot be refused.
#[derive(Clone, Default)]
pub(super) struct Outline {
    full: Vec<Rc<Path>>,
    open: PathBuilder,
}

impl Outline {
    /// Where the next figure goes: in a new part, if this one has `most` segments.
    fn part(&mut self, most: usize) -> &mut PathBuilder {
        if self.open.len() >= most {
            self.full.extend(std::mem::take(&mut self.open).finish().map(Rc::new));
        }
        &mut self.open
    }

    fn parts(&self) -> Vec<Rc<Path>> {
        self.full.iter().cloned().chain(self.open.clone().finish().map(Rc::new)).collect()
    }

    pub(super) fn line(&mut self, points: impl IntoIterator<Item = Point>) -> &mut Self {
        let part = self.part(PART);
        for (i, Point { x, y }) in points.into_iter().enumerate() {
            if i == 0 { part.move_to(x, y) } else { part.line_to(x, y) }
        }
        self
    }

    pub(super) fn curve(&mut self, from: Point, control: Point, to: Point) -> &mut Self {
        // One curve may become hundreds of dashes.
        let part = self.part(PART / 32);
        part.move_to(from.x, from.y);
        part.quad_to(control.x, control.y, to.x, to.y);
        self
    }

    pub(super) fn polygon(&mut self, corners: impl IntoIterator<Item = Point>) -> &mut Self {
        self.line(corners).open.close();
        self
    }

    pub(super) fn rectangle(&mut self, corner: Point, extent: Point) -> &mut Self {
        let far = corner + extent;
        self.polygon([corner, point(far.x, corner.y), far, point(corner.x, far.y)])
    }

    pub(super) fn circle(&mut self, centre: Point, radius: f32) -> &mut Self {
        self.part(PART).push_circle(centre.x, centre.y, radius);
        self
    }

    /// A figure with a corner at each radius, evenly spaced from `turn` (0 is up, 1 a full turn).
    pub(super) fn radial(&mut self, centre: Point, radii: &[f32], turn: f32) -> &mut Self {
        self.polygon(radii.iter().enumerate().map(|(i, radius)| {
            let angle = (turn + i as f32 / radii.len() as f32) * std::f32::consts::TAU;
            centre + point(angle.sin(), -angle.cos()) * *radius
        }))
    }

    pub(super) fn arrowhead(&mut self, centre: Point, heading: Point, length: f32) -> &mut Self {
        let along = heading.normalized() * (length / 2.0);
        let across = along.rot90() * 0.9;
        self.polygon([centre + along, centre - along + across, centre - along - across])
    }
}

/// A line with round ends and joints.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) colour: Colour,
    pub(super) width: f32,
    /// The lengths of a dash and of the gap after it.
    pub(super) dashes: Option<[f32; 2]>,
}

impl Pen {
    pub(super) fn solid(colour: Colour, width: f32) -> Pen {
        Pen { colour, width, dashes: None }
    }
}

/// Which part of a text lies at its position.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Lettering {
    pub(super) size: f32,
    pub(super) colour: Colour,
    pub(super) anchor: Anchor,
}

/// Rows of opaque colours, drawn pixel for pixel.
pub(super) struct Bitmap {
    pub(super) left: u32,
    pub(super) top: u32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) pixels: Vec<[u8; 4]>,
}

pub(super) enum Item {
    /// Filled, unless it has a pen.
    Path(Vec<Rc<Path>>, Colour, Option<Pen>),
    /// The position is on the baseline.
    Text(Point, String, Lettering),
    Bitmap(Bitmap),
}

/// Items in the order in which they are painted on white paper.
pub(super) struct Scene<'a> {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) items: Vec<Item>,
    pub(super) progress: Progress<'a>,
}

impl Scene<'_> {
    /// Counts work done, and makes room for the items that may follow.
    pub(super) fn advance(&mut self, work: usize) -> Result<()> {
        self.items.try_reserve(4 * PART)?;
        // A mark or a line takes longer, and more memory, than a cell.
        self.progress.tick(4 * work)
    }

    pub(super) fn fill(&mut self, outline: &Outline, colour: Colour) {
        let parts = outline.parts();
        self.items.extend((!parts.is_empty()).then_some(Item::Path(parts, colour, None)));
    }

    pub(super) fn stroke(&mut self, outline: &Outline, pen: Pen) {
        let parts = outline.parts();
        self.items.extend((!parts.is_empty()).then_some(Item::Path(parts, pen.colour, Some(pen))));
    }

    /// Fills `outline` and leaves a rim of `rim`'s colour round it, half the pen's width wide.
    pub(super) fn fill_with_rim(&mut self, outline: &Outline, colour: Colour, rim: Pen) {
        self.stroke(outline, rim);
        self.fill(outline, colour);
    }

    /// Writes one line of text whose digits are centred on the height of `at`.
    pub(super) fn text(&mut self, at: Point, text: &str, lettering: Lettering) {
        let baseline = at + point(0.0, lettering.size * 0.36);
        self.items.push(Item::Text(baseline, text.to_owned(), lettering));
    }
}
