//! What a picture is made of, in pixels. The PNG and SVG back ends draw the same scene.

use std::ops::{Add, Mul, Sub};

use tiny_skia::{Path, PathBuilder};

use super::colour::Colour;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Point {
    pub(super) x: f32,
    pub(super) y: f32,
}

pub(super) const fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

impl Point {
    pub(super) fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    /// This vector turned a quarter to the left, as seen on the screen.
    pub(super) fn turned(self) -> Point {
        point(self.y, -self.x)
    }

    pub(super) fn unit(self) -> Point {
        self * (1.0 / self.length().max(f32::MIN_POSITIVE))
    }
}

impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;
    fn sub(self, other: Point) -> Point {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Point;
    fn mul(self, factor: f32) -> Point {
        point(self.x * factor, self.y * factor)
    }
}

/// Lines, curves and closed figures that are painted alike.
#[derive(Clone, Default)]
pub(super) struct Outline(PathBuilder);

impl Outline {
    pub(super) fn line(&mut self, points: impl IntoIterator<Item = Point>) -> &mut Self {
        for (i, Point { x, y }) in points.into_iter().enumerate() {
            if i == 0 { self.0.move_to(x, y) } else { self.0.line_to(x, y) }
        }
        self
    }

    pub(super) fn curve(&mut self, from: Point, control: Point, to: Point) -> &mut Self {
        self.0.move_to(from.x, from.y);
        self.0.quad_to(control.x, control.y, to.x, to.y);
        self
    }

    pub(super) fn polygon(&mut self, corners: impl IntoIterator<Item = Point>) -> &mut Self {
        self.line(corners).0.close();
        self
    }

    pub(super) fn rectangle(&mut self, corner: Point, extent: Point) -> &mut Self {
        let far = corner + extent;
        self.polygon([corner, point(far.x, corner.y), far, point(corner.x, far.y)])
    }

    pub(super) fn circle(&mut self, centre: Point, radius: f32) -> &mut Self {
        self.0.push_circle(centre.x, centre.y, radius);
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
        let along = heading.unit() * (length / 2.0);
        let across = along.turned() * 0.9;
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

/// Rows of red, green and blue bytes, drawn pixel for pixel.
pub(super) struct Bitmap {
    pub(super) left: u32,
    pub(super) top: u32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) rgb: Vec<u8>,
}

pub(super) enum Item {
    Fill(Path, Colour),
    Stroke(Path, Pen),
    /// The position is on the baseline.
    Text(Point, String, Lettering),
    Bitmap(Bitmap),
}

/// Items in the order in which they are painted on white paper.
#[derive(Default)]
pub(super) struct Scene {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) items: Vec<Item>,
}

impl Scene {
    pub(super) fn fill(&mut self, outline: &Outline, colour: Colour) {
        self.items.extend(outline.0.clone().finish().map(|path| Item::Fill(path, colour)));
    }

    pub(super) fn stroke(&mut self, outline: &Outline, pen: Pen) {
        self.items.extend(outline.0.clone().finish().map(|path| Item::Stroke(path, pen)));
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
