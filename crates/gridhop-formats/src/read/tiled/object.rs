//! Objects: what they inherit, and the outline that each has on the screen.

use std::f64::consts::TAU;
use std::rc::Rc;

use super::geometry::{Layout, Point};
use super::tileset::{GID_MASK, Tileset, Tilesets};
use super::traits::{Traits, Vocabulary};
use super::tree::{Node, real};
use crate::error::bad_input;
use crate::{Error, Result};

/// The corners of the polygon that stands for an ellipse.
const ELLIPSE_CORNERS: u32 = 64;
/// The most corners of one polygon or polyline.
const MAX_CORNERS: usize = 1_000_000;
const UNIT_SQUARE: [Point; 4] = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];

#[derive(Clone, Default)]
enum Shape {
    #[default]
    Rectangle,
    Ellipse,
    /// A rectangle whose shorter sides are half circles.
    Capsule,
    Point,
    Polygon(Rc<[Point]>),
    Polyline(Rc<[Point]>),
    Tile(Rc<Tileset>, Traits),
}

/// An object, with all that it takes from its template.
#[derive(Clone, Default)]
pub(super) struct Object {
    pub(super) id: Option<u32>,
    pub(super) name: Option<Rc<str>>,
    own_traits: Traits,
    position: Point,
    size: Point,
    degrees: f64,
    shape: Shape,
}

impl Object {
    pub(super) fn read(
        node: &Node,
        template: &Self,
        tilesets: &Tilesets,
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        let real = |key, default| Ok::<_, Error>(node.real(key)?.unwrap_or(default));
        Ok(Self {
            id: node.whole("id")?,
            name: node.get("name").map(Rc::from).or_else(|| template.name.clone()),
            own_traits: vocabulary.traits(node)?.or(&template.own_traits),
            position: (real("x", 0.0)?, real("y", 0.0)?),
            size: (real("width", template.size.0)?, real("height", template.size.1)?),
            degrees: real("rotation", template.degrees)?,
            shape: shape(node, tilesets)?.unwrap_or_else(|| template.shape.clone()),
        })
    }

    /// A tile object has its tile's class and properties, unless it states others.
    pub(super) fn traits(&self) -> Traits {
        match &self.shape {
            Shape::Tile(_, tile) => self.own_traits.or(tile),
            _ => self.own_traits.clone(),
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        !matches!(self.shape, Shape::Point | Shape::Polyline(_))
    }

    /// The corners on the screen, for an object whose layer is moved by `offset`.
    pub(super) fn outline(&self, layout: &Layout, offset: Point) -> Vec<Point> {
        let (width, height) = self.size;
        let scaled = |(x, y): Point| layout.to_screen((x * width, y * height));
        let circle = (0..ELLIPSE_CORNERS)
            .map(|corner| (TAU * f64::from(corner) / f64::from(ELLIPSE_CORNERS)).sin_cos());
        let around_position: Vec<Point> = match &self.shape {
            Shape::Point => vec![(0.0, 0.0)],
            Shape::Rectangle => UNIT_SQUARE.map(scaled).into(),
            Shape::Ellipse => circle
                .map(|(x, y)| scaled((f64::midpoint(x, 1.0), f64::midpoint(y, 1.0))))
                .collect(),
            Shape::Capsule => {
                let radius = width.min(height) / 2.0;
                let along = |unit: f64, length: f64| {
                    radius * unit + if unit < 0.0 { radius } else { length - radius }
                };
                circle.map(|(x, y)| layout.to_screen((along(x, width), along(y, height)))).collect()
            }
            Shape::Polygon(corners) | Shape::Polyline(corners) => {
                corners.iter().map(|&corner| layout.to_screen(corner)).collect()
            }
            Shape::Tile(tileset, _) => self.tile_outline(tileset, layout).into(),
        };
        let (left, top) = layout.to_screen(self.position);
        let (sin, cos) = self.degrees.to_radians().sin_cos();
        let place = |(x, y): Point| {
            (left + offset.0 + x * cos - y * sin, top + offset.1 + x * sin + y * cos)
        };
        around_position.into_iter().map(place).collect()
    }

    fn tile_outline(&self, tileset: &Tileset, layout: &Layout) -> [Point; 4] {
        let (width, height) = if self.size == (0.0, 0.0) {
            tileset.tile_size.unwrap_or(layout.tile)
        } else {
            self.size
        };
        let anchor = tileset.anchor.unwrap_or((if layout.is_isometric { 0.5 } else { 0.0 }, 1.0));
        let (left, top) = (-anchor.0 * width, -anchor.1 * height);
        if layout.is_isometric {
            // The picture stands upright, on the diamond at its foot.
            let depth = width * layout.tile.1 / layout.tile.0;
            [(0.5, 0.0), (0.0, 0.5), (0.5, 1.0), (1.0, 0.5)]
                .map(|(x, y)| (left + x * width, top + height - y * depth))
        } else {
            UNIT_SQUARE.map(|(x, y)| (left + x * width, top + y * height))
        }
    }
}

fn shape(node: &Node, tilesets: &Tilesets) -> Result<Option<Shape>> {
    let is = |kind| node.child(kind).is_some() || node.get(kind) == Some("true");
    Ok(if let Some(gid) = node.whole::<u32>("gid")?.filter(|gid| gid & GID_MASK != 0) {
        let (tileset, traits) = tilesets.find(gid)?;
        Some(Shape::Tile(Rc::clone(tileset), traits.clone()))
    } else if is("polygon") {
        Some(Shape::Polygon(corners(node, "polygon")?))
    } else if is("polyline") {
        Some(Shape::Polyline(corners(node, "polyline")?))
    } else if is("ellipse") {
        Some(Shape::Ellipse)
    } else if is("capsule") {
        Some(Shape::Capsule)
    } else {
        is("point").then_some(Shape::Point)
    })
}

/// XML has one element that lists the corners, and JSON an object for each.
fn corners(node: &Node, tag: &str) -> Result<Rc<[Point]>> {
    let mut corners = Vec::new();
    for child in node.children(tag) {
        corners.extend(child.real("x")?.zip(child.real("y")?));
        for pair in child.get("points").unwrap_or_default().split_whitespace() {
            if corners.len() >= MAX_CORNERS {
                return Err(bad_input!("the {tag} has more than {MAX_CORNERS} corners"));
            }
            let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
            corners.push((real("a corner's x", x)?, real("a corner's y", y)?));
        }
    }
    if corners.is_empty() {
        Err(bad_input!("the {tag} has no corners"))
    } else {
        Ok(corners.into())
    }
}
