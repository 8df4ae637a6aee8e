//! Positions as people type them, in flags, points files and query files.

use std::sync::Arc;

use gridhop::Pos;

use crate::decode::{is_blank, narrow};
use crate::error::{bad_input, quoted};
use crate::geo::Projection;
use crate::value::Number;
use crate::wording::phrase;
use crate::{Error, Georeference, Loader, Map, Result, Term};

/// What an x and a y stand for.
#[derive(Clone, Debug, Default)]
pub(crate) enum Coordinates {
    #[default]
    Cells,
    /// Those of the raster's own system.
    World,
    LonLat(Arc<Projection>),
}

/// Why a position is not on the map.
#[derive(Clone, Debug)]
pub(crate) struct Miss {
    pub(crate) error: Error,
    /// It looks like one that is, written the wrong way.
    pub(crate) is_slip: bool,
}

/// A cell of the whole raster, which a window may leave out.
pub(crate) type Found = std::result::Result<Pos, Miss>;

impl Coordinates {
    /// Whether the numbers are no place on Earth. Files may overshoot a pole by their rounding.
    pub(crate) fn rules_out(&self, x: f64, y: f64) -> bool {
        matches!(self, Self::LonLat(_)) && (x.abs() > 360.0 || y.abs() > 90.0 + 1e-6)
    }

    /// What the loader's options make of typed positions on such a raster.
    pub(crate) fn chosen(loader: &Loader, place: Option<&Georeference>) -> Result<Self> {
        let option = Term::option(if loader.lonlat { "lonlat" } else { "world" });
        match place {
            _ if !loader.world && !loader.lonlat => Ok(Self::Cells),
            None => Err(Error::input("the map has no georeference, so it has no map coordinates")
                .with_mend(phrase("give columns and rows, without ") + option)),
            Some(place) if loader.lonlat => Ok(Self::LonLat(place.projection()?.into())),
            Some(_) => Ok(Self::World),
        }
    }

    /// Those of a file that holds longitudes and latitudes. They are taken as they are on a raster
    /// whose system is unknown.
    pub(crate) fn of_degrees(place: &Georeference) -> Result<Self> {
        if place.has_system() {
            Ok(Self::LonLat(place.projection()?.into()))
        } else {
            Ok(Self::World)
        }
    }

    pub(crate) fn doubt(&self) -> Option<&'static str> {
        if let Self::LonLat(projection) = self { projection.doubt() } else { None }
    }

    /// In the raster's own system.
    pub(crate) fn to_world(&self, (x, y): (f64, f64)) -> Option<(f64, f64)> {
        match self {
            Self::LonLat(_) if x.abs() > 360.0 || y.abs() > 90.0 => None,
            Self::LonLat(projection) => projection.forward((x, y)),
            _ => Some((x, y)),
        }
    }

    pub(crate) fn extent_of(&self, place: &Georeference) -> String {
        match self {
            Self::LonLat(projection) => place.extent_in_degrees(projection),
            _ => place.extent(),
        }
    }

    fn find(&self, place: &Georeference, x: f64, y: f64) -> Found {
        let cell = |coordinates: &Self, x, y| {
            let point = coordinates.to_world((x, y))?;
            let Self::LonLat(projection) = coordinates else { return place.cell(point.0, point.1) };
            let (east, north) = place.unwrapped(point);
            place.cell(east, north).filter(|_| !projection.folds((x, y), point))
        };
        if let Some(cell) = cell(self, x, y) {
            return Ok(cell);
        }
        let is_world = matches!(self, Self::World);
        let is_nowhere = self.rules_out(x, y);
        let is_swapped = cell(self, y, x).is_some() || is_nowhere && !self.rules_out(y, x);
        let may_be_degrees = x.abs() <= 360.0 && y.abs() <= 90.0;
        let (mend, is_slip) = if is_swapped && is_world {
            (phrase("give x (easting or longitude) first"), true)
        } else if is_swapped {
            (phrase(format!("give the longitude first: {},{}", Number(y), Number(x))), true)
        } else if is_world && may_be_degrees && place.is_projected() {
            (phrase("if these are a longitude and a latitude, use ") + Term::option("lonlat"), true)
        } else if is_world {
            (phrase("use the raster's own coordinate system"), false)
        } else if place.cell(x, y).is_some() {
            let mend = "these are map coordinates: name their system in GeoJSON's crs, or give them as x and y with ";
            // A raster that holds its system's origin holds any small numbers.
            (phrase(mend) + Term::option("world"), !may_be_degrees)
        } else {
            (phrase("give a longitude and then a latitude, in degrees on WGS 84"), false)
        };
        let fault = match self {
            _ if is_nowhere && y.abs() > 90.0 => "has a latitude beyond ±90".into(),
            _ if is_nowhere => "has a longitude beyond ±360".into(),
            _ => format!("is outside the raster, which spans {}", self.extent_of(place)),
        };
        let error = bad_input!("{},{} {fault}", Number(x), Number(y));
        Err(Miss { error: error.with_mend(mend), is_slip })
    }
}

impl Map {
    /// The cell that `x,y` or `x,y,floor` names.
    ///
    /// ```
    /// let map = gridhop_formats::Loader::new().read("...\n...".as_bytes())?;
    /// assert_eq!(map.position("2, 1")?, (2, 1).into());
    /// assert!(map.position("1,2").is_err());
    /// # Ok::<(), gridhop_formats::Error>(())
    /// ```
    ///
    /// # Errors
    /// The text is not a position, or it lies outside the map or its [window](Loader::window).
    pub fn position(&self, text: &str) -> Result<Pos> {
        self.position_in_window(text)?.ok_or_else(|| {
            let mend = phrase("widen ") + Term::option("window");
            bad_input!("{} is outside the window", quoted(text)).with_mend(mend)
        })
    }

    /// As [`position`](Self::position), but `None` for a cell that the window leaves out.
    ///
    /// # Errors
    /// The text is not a position, or it lies outside the whole raster.
    pub(crate) fn position_in_window(&self, text: &str) -> Result<Option<Pos>> {
        let narrowed: String = text.chars().map(narrow).collect();
        let inside = narrowed.trim_matches(|c| is_blank(c) || "()[]".contains(c));
        let numbers = inside.split(',').map(|part| part.trim_matches(is_blank).parse().ok());
        match numbers.collect::<Option<Vec<f64>>>() {
            Some(numbers) if matches!(numbers.len(), 2 | 3) => {
                let found = self.find(&self.coordinates, &numbers)?;
                Ok(self.area().inner(found.map_err(|miss| miss.error)?))
            }
            _ => Err(bad_input!("{} is not a position", quoted(text))
                .with_mend("write x,y or x,y,floor, as in 3,4")),
        }
    }

    /// The cell at x, y and perhaps a floor. Every position that a user gives passes through here.
    /// Numbers that could name no cell of any map are an error.
    pub(crate) fn find(&self, coordinates: &Coordinates, numbers: &[f64]) -> Result<Found> {
        let (size, place) = self.whole();
        let (mut parts, mut placed) = ([0; 3], 0);
        let in_cells = matches!(coordinates, Coordinates::Cells);
        if let Some(number) = numbers.iter().find(|number| !number.is_finite()) {
            return Err(bad_input!("{} is no part of a position", Number(*number))
                .with_mend("give finite numbers"));
        } else if let (Some(place), false, &[x, y, ..]) = (place, in_cells, numbers) {
            match coordinates.find(place, x, y) {
                Ok(cell) => (parts, placed) = ([cell.x, cell.y, 0], 2),
                Err(miss) if coordinates.rules_out(x, y) => return Err(miss.error),
                miss => return Ok(miss),
            }
        }
        let miss = |error: Error| {
            let mend = match (place, numbers) {
                (Some(place), &[x, y]) if in_cells && place.cell(x, y).is_some() => {
                    phrase("if these are map coordinates, add ") + Term::option("world")
                }
                (Some(place), &[x, y]) if in_cells && place.holds_degrees(x, y) => {
                    phrase("if these are a longitude and a latitude, add ") + Term::option("lonlat")
                }
                _ => return Miss { error, is_slip: false },
            };
            Miss { error: error.with_mend(mend), is_slip: true }
        };
        for (part, &number) in parts.iter_mut().zip(numbers).skip(placed) {
            let fail = |fault: &str| {
                miss(
                    bad_input!("{} {fault} this {size} map", Number(number))
                        .with_mend("positions are whole numbers, counted from 0 at the top left"),
                )
            };
            *part = match whole(number) {
                Some(part) => part,
                None if number.fract() == 0.0 => return Ok(Err(fail("is outside"))),
                None => return Err(fail("is no column, row or floor of").error),
            };
        }
        let pos = Pos::new(parts[0], parts[1], parts[2]);
        let outside = || miss(gridhop::Error::Outside { pos, size }.into());
        Ok(if size.contains(pos) { Ok(pos) } else { Err(outside()) })
    }
}

/// The options [`world`](Loader::world) and [`lonlat`](Loader::lonlat), as the map has them.
pub fn world_and_lonlat(map: &Map) -> (bool, bool) {
    (
        matches!(map.coordinates, Coordinates::World),
        matches!(map.coordinates, Coordinates::LonLat(_)),
    )
}

/// Gives a map the [`world_and_lonlat`] of another that had the same georeference.
///
/// # Errors
/// Longitudes and latitudes cannot be converted to this raster.
pub fn restore_coordinates(map: &mut Map, (world, lonlat): (bool, bool)) -> Result<()> {
    map.coordinates = match map.whole().1 {
        Some(place) if lonlat => Coordinates::of_degrees(place)?,
        Some(_) if world => Coordinates::World,
        _ => Coordinates::Cells,
    };
    Ok(())
}

pub(crate) fn whole(number: f64) -> Option<u32> {
    Some(number as u32).filter(|&whole| f64::from(whole) == number)
}

/// Finds the cell at an x and a y, or under `lonlat` at a longitude and a latitude.
/// It comes with a warning if the conversion is rough.
///
/// # Errors
/// Longitudes and latitudes cannot be converted to this raster.
#[allow(clippy::type_complexity, reason = "an alias cannot name a closure")]
pub fn finder(
    place: &Georeference,
    lonlat: bool,
) -> Result<(impl Fn(f64, f64) -> Result<Pos>, Option<&str>)> {
    let coordinates =
        if lonlat { Coordinates::LonLat(place.projection()?.into()) } else { Coordinates::World };
    let doubt = coordinates.doubt();
    Ok((move |x, y| coordinates.find(place, x, y).map_err(|miss| miss.error), doubt))
}
