//! Where a raster lies in the world.

mod alignment;
mod custom;
mod degrees;
#[cfg_attr(not(feature = "geotiff"), allow(dead_code))]
pub(crate) mod keys;
mod lengths;
mod projection;
mod reach;
mod system;
mod vertical;

use std::fmt;

use crate::Result;
use crate::error::{bad_input, quoted};
use crate::value::Number;
use crate::window::Area;
pub(crate) use alignment::check_alignment;
use gridhop::{Pos, Size};
pub(crate) use projection::Projection;
pub(crate) use reach::{MARGIN, Reach, near, span_of};
pub(crate) use system::{System, Unit, WGS_84};
pub(crate) use vertical::Vertical;

/// Cells whose sides differ by less than this share count as square.
const SQUARE_TOLERANCE: f64 = 1e-6;

/// The map coordinates of a raster's cells, and their coordinate system.
///
/// ```
/// use gridhop_formats::Loader;
///
/// let raster = "ncols 2\nnrows 1\nxllcorner 600\nyllcorner 400\ncellsize 30\n1 5";
/// let map = Loader::new().read(raster.as_bytes())?;
/// let place = map.georeference().expect("an ASCII grid has one");
/// assert_eq!(place.centre((1, 0).into()), (645.0, 415.0));
/// assert_eq!(place.cell(631.0, 402.0), Some((1, 0).into()));
/// # Ok::<(), gridhop_formats::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Georeference {
    transform: [f64; 6],
    pub(crate) size: Size,
    pub(crate) system: System,
    /// The degrees of longitude in a unit of x, where lengths are geodesics.
    pub(crate) degrees_a_unit: Option<f64>,
}

/// Decimal coordinates of a cell's edge seldom divide to a whole number exactly.
pub(crate) fn snapped(cells: f64) -> f64 {
    if (cells - cells.round()).abs() < 1e-7 { cells.round() } else { cells }
}

/// The transform for the corners of cells, from the one for their centres.
pub(crate) fn from_centres([x, xx, xy, y, yx, yy]: [f64; 6]) -> [f64; 6] {
    [x - f64::midpoint(xx, xy), xx, xy, y - f64::midpoint(yx, yy), yx, yy]
}

impl Georeference {
    /// Places a raster of this size by its [`transform`](Self::transform). The coordinate system is
    /// WKT, a PROJ string, or a code such as `EPSG:32612`.
    ///
    /// # Errors
    /// The cells have no area, a number is not finite, or the system is written otherwise.
    pub fn new(transform: [f64; 6], size: impl Into<Size>, system: Option<&str>) -> Result<Self> {
        let named = |name| {
            System::named(name).ok_or_else(|| {
                bad_input!("{} is not a coordinate system", quoted(name))
                    .with_mend("give it as WKT, or as a code such as EPSG:32612")
            })
        };
        let (size, system) = (size.into(), system.map(named).transpose()?);
        if size.cells() == 0 {
            return Err(bad_input!("the raster has no cells: its size is {size}"));
        }
        Self::in_system(transform, size, system.unwrap_or_default())
    }

    pub(crate) fn in_system(transform: [f64; 6], size: Size, system: System) -> Result<Self> {
        let place =
            Self { transform, size, degrees_a_unit: lengths::degrees_a_unit(&system), system };
        let (x, y) = place.point(size.width.into(), size.height.into());
        if x.is_finite() && y.is_finite() && place.cell_area().is_normal() {
            Ok(place)
        } else {
            Err(bad_input!("the raster's position or cell size is zero or not a finite number"))
        }
    }

    /// The affine transform `t` in GDAL's order. The top left corner of the cell in `column` and
    /// `row` is at `x = t[0] + column * t[1] + row * t[2]`, `y = t[3] + column * t[4] + row * t[5]`.
    pub fn transform(&self) -> [f64; 6] {
        self.transform
    }

    /// The EPSG code of the coordinate system, where the file gives one.
    pub fn epsg(&self) -> Option<u32> {
        self.system.epsg.map(u32::from)
    }

    /// The map coordinates of a cell's centre.
    pub fn centre(&self, cell: Pos) -> (f64, f64) {
        self.point(f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5)
    }

    /// The cell that holds a point, or `None` outside the raster. A point on the line between
    /// two cells is in the later one; the raster's own edges are inside.
    pub fn cell(&self, x: f64, y: f64) -> Option<Pos> {
        let along = |cells: f64, count: u32| {
            let cells = snapped(cells);
            (0.0..=f64::from(count)).contains(&cells).then(|| (cells as u32).min(count - 1))
        };
        let (column, row) = self.in_cells(x, y);
        Some((along(column, self.size.width)?, along(row, self.size.height)?).into())
    }

    /// The column and row of a point, in fractions from the top left corner.
    pub(crate) fn in_cells(&self, x: f64, y: f64) -> (f64, f64) {
        let [left, xx, xy, top, yx, yy] = self.transform;
        let (x, y) = (x - left, y - top);
        ((x * yy - y * xy) / self.cell_area(), (y * xx - x * yx) / self.cell_area())
    }

    /// The same place, by the longitude that is nearest to the raster: 350 for -10, say.
    pub(crate) fn unwrapped(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let [left, _, right, _] = self.bounds();
        match self.degrees_a_unit.filter(|_| !(left..=right).contains(&x)) {
            Some(degrees) => {
                let turn = 360.0 / degrees;
                (x - ((x - f64::midpoint(left, right)) / turn).round() * turn, y)
            }
            None => (x, y),
        }
    }

    /// That of a part of the raster.
    pub(crate) fn cropped(&self, area: Area) -> Self {
        let (x, y) = self.point(area.origin.x.into(), area.origin.y.into());
        let mut part = Self { size: area.size, ..self.clone() };
        (part.transform[0], part.transform[3]) = (x, y);
        part
    }

    pub(crate) fn point(&self, column: f64, row: f64) -> (f64, f64) {
        let [left, xx, xy, top, yx, yy] = self.transform;
        (left + column * xx + row * xy, top + column * yx + row * yy)
    }

    pub(crate) fn is_rotated(&self) -> bool {
        self.transform[2] != 0.0 || self.transform[4] != 0.0
    }

    fn cell_area(&self) -> f64 {
        let [_, xx, xy, _, yx, yy] = self.transform;
        xx * yy - xy * yx
    }

    fn cell_sides(&self) -> (f64, f64) {
        let [_, xx, xy, _, yx, yy] = self.transform;
        (xx.hypot(yx), xy.hypot(yy))
    }

    /// The least x and y, and the greatest.
    fn bounds(&self) -> [f64; 4] {
        let (width, height) = (self.size.width.into(), self.size.height.into());
        let corners = [(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)]
            .map(|(x, y)| self.point(x, y));
        let [mut xs, mut ys] = [corners.map(|it| it.0), corners.map(|it| it.1)];
        xs.sort_by(f64::total_cmp);
        ys.sort_by(f64::total_cmp);
        [xs[0], ys[0], xs[3], ys[3]]
    }

    pub(crate) fn extent(&self) -> String {
        let [left, bottom, right, top] = self.bounds().map(brief);
        format!("x {left} to {right}, y {bottom} to {top}")
    }

    pub(crate) fn unit_name(&self) -> &'static str {
        match self.system.unit {
            Some(Unit::Degrees) => "degrees",
            Some(Unit::METRE) => "metres",
            Some(Unit::Length(0.3047..0.3049)) => "feet",
            _ => "map units",
        }
    }

    pub(crate) fn cell_size(&self) -> String {
        let (width, height) = self.cell_sides();
        format!("{} by {} {}", brief(width), brief(height), self.unit_name())
    }
}

impl fmt::Display for Georeference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}; cells of {}", self.extent(), self.cell_size())?;
        if self.is_rotated() {
            formatter.write_str(", rotated")?;
        }
        self.epsg().map_or(Ok(()), |code| write!(formatter, "; EPSG:{code}"))
    }
}

/// A number for people, without the noise in its last digits.
fn brief(number: f64) -> Number {
    Number(format!("{number:.11e}").parse().unwrap_or(number))
}
