//! A part of a raster that is read in place of the whole.

use gridhop::{Pos, Size};

use crate::error::bad_input;
use crate::geo::{Reach, snapped, span_of};
use crate::position::Coordinates;
use crate::value::Number;
use crate::wording::phrase;
use crate::{Error, Georeference, Loader, Map, Result, Term};

/// The points along each side of a window in degrees, whose sides curve on a projected raster.
const SAMPLES: u32 = 16;

/// Two that are opposite.
type Corners = [(f64, f64); 2];

/// A rectangle of a raster's cells, which may be all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The size of the raster.
    pub whole: Size,
    pub(crate) origin: Pos,
    pub(crate) size: Size,
}

impl Area {
    /// A whole raster of this size.
    pub fn all(size: Size) -> Self {
        Self { whole: size, origin: Pos::default(), size }
    }

    /// A cell of the whole as one of the rectangle.
    pub(crate) fn inner(self, Pos { x, y, floor }: Pos) -> Option<Pos> {
        let cell = Pos::new(x.checked_sub(self.origin.x)?, y.checked_sub(self.origin.y)?, floor);
        self.size.contains(cell).then_some(cell)
    }

    /// A cell of the rectangle as one of the whole.
    pub fn outer(self, cell: Pos) -> Pos {
        shifted(cell, self.origin)
    }

    /// A cell of the rectangle, as messages name it.
    pub(crate) fn term(self, cell: Pos) -> Term {
        Term::Cell(self.outer(cell), self.whole)
    }
}

pub(crate) fn shifted(cell: Pos, by: Pos) -> Pos {
    Pos::new(cell.x + by.x, cell.y + by.y, cell.floor)
}

/// The window that a loader is to read.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "geotiff"), allow(dead_code))]
pub(crate) enum Wanted {
    Corners(Corners),
    /// That of the map on which the raster lies.
    Like(Area),
}

#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub(crate) area: Area,
    /// That of the whole raster.
    pub(crate) place: Option<Georeference>,
}

impl Loader {
    /// Reads only the part of a `GeoTIFF` between two opposite corners, both included. They are
    /// positions as [`Map::position`] takes them, and the part is cut to the raster. Longitudes
    /// that fall by over 180°, as from 170 to -170, cross the antimeridian.
    ///
    /// The grid then holds that part alone, counts its cells from 0, and does not wrap. Typed
    /// positions, files of points, heights and sources, and the positions in outputs and messages
    /// are still those of the whole raster. [`Map::window`] tells the one from the other.
    pub fn window(self, corner: (f64, f64), opposite: (f64, f64)) -> Self {
        Self { window: Some(Wanted::Corners([corner, opposite])), ..self }
    }

    /// The cells to read of such a raster, and whether the window reaches beyond it.
    #[cfg_attr(not(feature = "geotiff"), allow(dead_code))]
    pub(crate) fn area_of(
        &self,
        whole: Size,
        place: Option<&Georeference>,
    ) -> Result<(Area, bool)> {
        let corners = match self.window {
            None => return Ok((Area::all(whole), false)),
            Some(Wanted::Like(area)) if area.whole == whole => return Ok((area, false)),
            // It is about to be refused for its size.
            Some(Wanted::Like(_)) => {
                return Ok((Area { size: (1, 1).into(), ..Area::all(whole) }, false));
            }
            Some(Wanted::Corners(corners)) => corners,
        };
        let refusal = |fault: &str, mend: &str| {
            let [(x0, y0), (x1, y1)] = corners.map(|(x, y)| (Number(x), Number(y)));
            bad_input!("the window {x0},{y0},{x1},{y1} {fault}").with_mend(mend)
        };
        let coordinates = Coordinates::chosen(self, place)?;
        let in_world = place.filter(|_| !matches!(coordinates, Coordinates::Cells));
        let with_hint = |error: Error| match place {
            Some(place)
                if !matches!(coordinates, Coordinates::LonLat(_))
                    && meets_in_degrees(corners, place) =>
            {
                error.with_further_mend(
                    phrase("if these are longitudes and latitudes, use ") + Term::option("lonlat"),
                )
            }
            Some(_) if in_world.is_none() => error.with_further_mend(
                phrase("if these are map coordinates, add ") + Term::option("world"),
            ),
            _ => error,
        };
        let Outline { points, is_split } = match in_world {
            Some(place) => outline(corners, &coordinates, place).ok_or_else(|| {
                refusal("has no place on the raster", "give each corner's longitude first")
            })?,
            None if corners.iter().all(|(x, y)| x.fract() == 0.0 && y.fract() == 0.0) => {
                Outline { points: corners.into(), is_split: false }
            }
            None => return Err(with_hint(refusal("is not in cells", "give whole numbers"))),
        };
        let spans = spans(&points, whole, in_world.is_none());
        let [(x, width, is_cut), (y, height, is_also_cut)] = spans.ok_or_else(|| {
            let extent = in_world.map_or(format!("{whole} cells"), |it| coordinates.extent_of(it));
            let fault = format!("is outside the raster, which spans {extent}");
            with_hint(refusal(&fault, "give X0,Y0,X1,Y1: two opposite corners, each with x first"))
        })?;
        let is_in_degrees = in_world.is_some_and(|it| it.system.is_geographic())
            || matches!(coordinates, Coordinates::LonLat(_));
        let falls = is_in_degrees && falls_half_a_turn(corners);
        if is_split
            || falls
                && place.is_some_and(Georeference::spans_all_longitudes)
                && (is_cut || matches!(coordinates, Coordinates::World))
        {
            let other_way = if falls {
                "; for the long way round, give the lesser longitude first"
            } else {
                ""
            };
            return Err(refusal(
                "crosses the raster's east and west edges, and a window does not wrap",
                &format!(
                    "read all longitudes, or move the edges: \
                     `gdalwarp -te WEST SOUTH EAST NORTH IN.tif OUT.tif`{other_way}"
                ),
            ));
        }
        Ok((
            Area { whole, origin: (x, y).into(), size: (width, height).into() },
            is_cut || is_also_cut,
        ))
    }
}

/// Along each axis, the first of the cells round some points, their count, and whether the points
/// reach beyond the raster. `None` if they miss it.
fn spans(points: &[(f64, f64)], whole: Size, are_cells: bool) -> Option<[(u32, u32, bool); 2]> {
    let span = |along: fn(&(f64, f64)) -> f64, count: u32| {
        let ([low, high], count) =
            (span_of(points.iter().map(along).map(snapped)), f64::from(count));
        // The far edge of a raster belongs to its last cell.
        let is_cut = low < 0.0 || high > count || high == count && are_cells;
        let (low, high) = (low.floor().max(0.0), high.floor().min(count - 1.0));
        (low <= high).then(|| (low as u32, (high - low) as u32 + 1, is_cut))
    };
    Some([span(|it| it.0, whole.width)?, span(|it| it.1, whole.height)?])
}

/// As the longitudes of a box do that crosses the antimeridian.
fn falls_half_a_turn([from, to]: Corners) -> bool {
    from.0 - to.0 > 180.0 && from.0 - to.0 < 360.0
}

/// Whether the corners would be a window on the raster as longitudes and latitudes.
fn meets_in_degrees(corners: Corners, place: &Georeference) -> bool {
    let found = || outline(corners, &Coordinates::LonLat(place.projection().ok()?.into()), place);
    found().is_some_and(|it| spans(&it.points, place.size, false).is_some())
}

struct Outline {
    /// Columns and rows along a window's sides. What is far from the raster may be left out.
    points: Vec<(f64, f64)>,
    /// Whether the rest of the window lies at the opposite end of the raster.
    is_split: bool,
}

/// That of a rectangle of map coordinates or degrees.
fn outline(corners: Corners, coordinates: &Coordinates, place: &Georeference) -> Option<Outline> {
    let in_cells =
        |(x, y)| Some(place.in_cells(x, y)).filter(|(x, y)| x.is_finite() && y.is_finite());
    let Coordinates::LonLat(projection) = coordinates else {
        let points = sides(corners).map(in_cells).collect::<Option<_>>()?;
        return Some(Outline { points, is_split: false });
    };
    if !corners.iter().all(|&(x, y)| (x + y).is_finite() && !coordinates.rules_out(x, y)) {
        return None;
    }
    let ([from, to], reach) = (corners, Reach::of(place, projection));
    let [west, east] =
        span_of([from.0, to.0 + if falls_half_a_turn(corners) { 360.0 } else { 0.0 }]);
    let [south, north] = span_of([from.1, to.1]);
    let (south, north) = (south.max(reach.latitudes[0]), north.min(reach.latitudes[1]));
    let near = |turn: f64| {
        [
            ((west + turn).max(reach.longitudes[0]), south),
            ((east + turn).min(reach.longitudes[1]), north),
        ]
    };
    let mut parts: Vec<_> = reach.turns([west, east]).map(near).collect();
    // A window that ends where the projection tears has nothing on the other side.
    parts.retain(|[from, to]| south <= north && (from.0 < to.0 || west == east));
    let mut is_split = false;
    if let Some([left, right]) = reach.edges {
        // Parts a turn apart lie at opposite ends of the raster, and only one can be read.
        let overlap = |[from, to]: &Corners| to.0.min(right) - from.0.max(left);
        parts.sort_by(|a, b| overlap(b).total_cmp(&overlap(a)));
        // Files round their edges, and some repeat a column at each end.
        let slack = (right - left) / f64::from(place.size.width) / 4.0;
        is_split = matches!(&parts[..], [most, rest, ..]
            if overlap(rest).min(east - west - overlap(most)) > slack);
        parts.truncate(1);
        if is_split && east - west > 360.0 - slack {
            (parts[0], is_split) = ([(left, south), (right, north)], false);
        }
    }
    let points = parts.into_iter().flat_map(sides).map(|point| in_cells(reach.to_world(point)?));
    Some(Outline { points: points.collect::<Option<_>>()?, is_split })
}

fn sides([from, to]: Corners) -> impl Iterator<Item = (f64, f64)> {
    (0..=SAMPLES).flat_map(move |sample| {
        let share = f64::from(sample) / f64::from(SAMPLES);
        let (x, y) = (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
        [(x, from.1), (x, to.1), (from.0, y), (to.0, y)]
    })
}

/// The error for a window on what is no `GeoTIFF`.
pub(crate) fn unsupported() -> Error {
    Error::input(phrase("only a GeoTIFF can be read in part, by ") + Term::option("window"))
        .with_mend("convert the map: `gdal_translate -co TILED=YES IN OUT.tif`")
}

impl Map {
    /// For a map that was read through a [window](Loader::window): where the grid's first cell lies
    /// in the whole raster, and that raster's size.
    pub fn window(&self) -> Option<(Pos, Size)> {
        self.window.as_ref().map(|Window { area, .. }| (area.origin, area.whole))
    }

    pub(crate) fn area(&self) -> Area {
        self.window.as_ref().map_or(Area::all(self.grid.size()), |window| window.area)
    }

    /// The size and the position of the whole raster.
    pub(crate) fn whole(&self) -> (Size, Option<&Georeference>) {
        match &self.window {
            Some(window) => (window.area.whole, window.place.as_ref()),
            None => (self.grid.size(), self.georeference()),
        }
    }
}
