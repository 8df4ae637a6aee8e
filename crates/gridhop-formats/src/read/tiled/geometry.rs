//! From pixels to cells: the map's orientation, and which cells an outline covers.

use std::ops::RangeInclusive;

use gridhop::Moves;

use super::tree::Node;
use crate::Result;
use crate::error::bad_input;

pub(super) type Point = (f64, f64);

/// A shape covers a square cell only if it reaches this far in, as a share of the cell's width,
/// so that a rectangle drawn a pixel too large does not take the neighbours.
const SQUARE_MARGIN: f64 = 1.0 / 16.0;
/// A shape covers a staggered cell only if it holds the centre, since their boxes overlap.
const STAGGERED_MARGIN: f64 = 0.499;

/// How every other row or column is shifted by half a cell.
#[derive(Clone, Copy)]
struct Stagger {
    columns: bool,
    odd: bool,
    /// The length of a hexagon's flat side, in pixels.
    side: f64,
}

/// How the map lays its cells out on the screen.
pub(super) struct Layout {
    pub(super) tile: Point,
    pub(super) is_isometric: bool,
    is_hexagonal: bool,
    stagger: Option<Stagger>,
}

/// The cells, as the editor numbers them, that the grid holds.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) left: i64,
    pub(super) top: i64,
    pub(super) width: u32,
    pub(super) height: u32,
}

impl Window {
    /// The place of an editor's cell in the grid's order.
    pub(super) fn index(self, x: i64, y: i64) -> Option<usize> {
        let x = u32::try_from(x.checked_sub(self.left)?).ok().filter(|&x| x < self.width)?;
        let y = u32::try_from(y.checked_sub(self.top)?).ok().filter(|&y| y < self.height)?;
        Some(y as usize * self.width as usize + x as usize)
    }
}

impl Layout {
    pub(super) fn read(map: &Node) -> Result<Self> {
        let length = |key| match map.real(key)? {
            Some(length) if length >= 1.0 => Ok(length),
            _ => Err(bad_input!("{key} is missing or less than 1")),
        };
        let orientation = map.choice(
            "orientation",
            &["orthogonal", "isometric", "staggered", "hexagonal", "oblique"],
        )?;
        let side = match orientation {
            "staggered" => Some(0.0),
            "hexagonal" => Some(map.real("hexsidelength")?.unwrap_or(0.0).max(0.0)),
            _ => None,
        };
        let columns = map.choice("staggeraxis", &["y", "x"])? == "x";
        let odd = map.choice("staggerindex", &["odd", "even"])? == "odd";
        Ok(Self {
            tile: (length("tilewidth")?, length("tileheight")?),
            is_isometric: orientation == "isometric",
            is_hexagonal: orientation == "hexagonal",
            stagger: side.map(|side| Stagger { columns, odd, side }),
        })
    }

    pub(super) fn is_staggered(&self) -> bool {
        self.stagger.is_some()
    }

    pub(super) fn moves(&self) -> Moves {
        match self.stagger.filter(|_| self.is_hexagonal).map(|it| (it.columns, it.odd)) {
            None => Moves::Four,
            Some((false, true)) => Moves::HexOddR,
            Some((false, false)) => Moves::HexEvenR,
            Some((true, true)) => Moves::HexOddQ,
            Some((true, false)) => Moves::HexEvenQ,
        }
    }

    /// Projects the coordinates that objects have to the screen, where offsets and turns apply.
    pub(super) fn to_screen(&self, (x, y): Point) -> Point {
        if self.is_isometric {
            ((x - y) * self.tile.0 / self.tile.1 / 2.0, f64::midpoint(x, y))
        } else {
            (x, y)
        }
    }

    /// The whole cells by which an offset on the screen moves a tile layer. Half a cell is none.
    pub(super) fn shift(&self, offset: Point) -> (i64, i64) {
        let whole = |cells: f64| i64::from(((cells.abs() - 0.5).ceil() * cells.signum()) as i32);
        let (x, y) = self.to_lanes(offset);
        if self.is_staggered() { (0, 0) } else { (whole(x), whole(y)) }
    }

    /// A point on the screen as (cells along a lane, lanes). A lane is a row, or a column where
    /// columns are staggered. Hexagons are taken for the bricks of a wall.
    fn to_lanes(&self, (x, y): Point) -> Point {
        let (width, height) = self.tile;
        let staggered = |(along, breadth): Point, across: f64, depth: f64, side: f64| {
            // Tiled builds a hexagon of two halves, each a whole number of pixels.
            let even = |length: f64| 2.0 * (length / 2.0).trunc();
            let (breadth, depth) = (even(breadth).max(1.0), (side + even(depth - side)).max(1.0));
            (along / breadth, (across - depth / 2.0) / f64::midpoint(depth, side) + 0.5)
        };
        let (along, lane) = match self.stagger {
            Some(Stagger { columns: true, side, .. }) => staggered((y, height), x, width, side),
            Some(Stagger { side, .. }) => staggered((x, width), y, height, side),
            None if self.is_isometric => (y / height + x / width, y / height - x / width),
            None => (x / width, y / height),
        };
        // Turning or projecting a point must not push it off a grid line.
        let snap =
            |cells: f64| if (cells - cells.round()).abs() < 1e-9 { cells.round() } else { cells };
        (snap(along), snap(lane))
    }

    fn lane_start(&self, lane: i64) -> f64 {
        match self.stagger {
            Some(stagger) if stagger.odd == (lane % 2 != 0) => 0.5,
            _ => 0.0,
        }
    }

    /// Turns (x, y) into (along, lane), and back.
    fn swapped<T>(&self, (a, b): (T, T)) -> (T, T) {
        if self.stagger.is_some_and(|stagger| stagger.columns) { (b, a) } else { (a, b) }
    }

    /// The cell under the middle of an outline. Between two cells, the upper or left one.
    pub(super) fn middle(&self, outline: &[Point]) -> (i64, i64) {
        let points: Vec<_> = outline.iter().map(|&point| self.to_lanes(point)).collect();
        let middle = |(low, high): Point| f64::midpoint(low, high) - ((high - low) / 2.0).min(1e-6);
        let lane = floor(middle(extent(points.iter().map(|point| point.1))));
        let along = middle(extent(points.iter().map(|point| point.0))) - self.lane_start(lane);
        self.swapped((floor(along), lane))
    }

    /// Calls `visit` with the index of each cell that an outline on the screen covers, perhaps
    /// more than once. `spend` is told of all work before it is done, and may refuse it.
    pub(super) fn cover(
        &self,
        (outline, is_closed): (&[Point], bool),
        window: Window,
        mut spend: impl FnMut(u64) -> Result<()>,
        mut visit: impl FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        let points: Vec<_> = outline.iter().map(|&point| self.to_lanes(point)).collect();
        let (alongs, lanes) = self.swapped((
            window.left..=window.left + i64::from(window.width) - 1,
            window.top..=window.top + i64::from(window.height) - 1,
        ));
        let (low, high) = extent(points.iter().map(|point| point.1));
        let margin = if self.is_staggered() { STAGGERED_MARGIN } else { SQUARE_MARGIN };
        // A sliver that stays within the margins takes the cells that it touches, and a line or
        // a point those that it lies in.
        for margin in [margin, 1e-6, 0.0].into_iter().skip(if is_closed { 0 } else { 2 }) {
            let mut has_cells = false;
            // The lanes just beyond the window tell a shape that lies outside from a sliver.
            for lane in clip(floor(low)..=floor(high), &(lanes.start() - 1..=lanes.end() + 1)) {
                spend(8 * points.len() as u64)?;
                for (from, to) in spans(&points, is_closed, lane as f64, margin) {
                    let start = self.lane_start(lane);
                    let cells = floor(from - start + margin)..=floor(to - start - margin);
                    has_cells |= !cells.is_empty();
                    let cells = clip(cells, &alongs);
                    spend(cells.size_hint().0 as u64)?;
                    let cells = cells.map(|along| self.swapped((along, lane)));
                    cells.filter_map(|(x, y)| window.index(x, y)).try_for_each(&mut visit)?;
                }
            }
            if has_cells {
                break;
            }
        }
        Ok(())
    }
}

/// The stretches of a lane, less its margins, that an outline passes through or encloses.
fn spans(points: &[Point], is_closed: bool, lane: f64, margin: f64) -> Vec<Point> {
    let (top, centre, bottom) = (lane + margin, lane + 0.5, lane + 1.0 - margin);
    let last = if is_closed { points.first() } else { points.last() };
    let mut spans = Vec::new();
    let mut crossings = Vec::new();
    for (a, b) in points.iter().zip(points.iter().skip(1).chain(last)) {
        let (low, high) = (a.1.min(b.1), a.1.max(b.1));
        if high < top || low >= bottom {
            continue;
        }
        let at = |y: f64| a.0 + (b.0 - a.0) * (y - a.1) / (b.1 - a.1);
        let ends = if low == high { [a.0, b.0] } else { [at(low.max(top)), at(high.min(bottom))] };
        spans.push(extent(ends.into_iter()));
        if is_closed && low <= centre && centre < high {
            crossings.push(at(centre));
        }
    }
    crossings.sort_by(f64::total_cmp);
    spans.extend(crossings.as_chunks().0.iter().map(|&[from, to]| (from, to)));
    spans
}

fn extent(values: impl Iterator<Item = f64>) -> Point {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)))
}

fn floor(value: f64) -> i64 {
    value.floor() as i64
}

fn clip(range: RangeInclusive<i64>, to: &RangeInclusive<i64>) -> RangeInclusive<i64> {
    *range.start().max(to.start())..=*range.end().min(to.end())
}
