//! Points files.

use std::io::Read;
use std::path::Path;

use gridhop::Pos;

use crate::error::bad_input;
use crate::features::{Features, Part, is_geojson};
use crate::input::Input;
use crate::memory::try_push;
use crate::position::{Coordinates, Found};
use crate::progress::Progress;
use crate::table::Schema;
use crate::{Error, Map, Result};

const SCHEMA: Schema = Schema {
    names: &["x", "y", "floor", "name"],
    required: 2,
    most_unnamed: 3,
    keeps_empty_rows: false,
    mend: "write x,y or x,y,floor on each line, or start with a header such as name,x,y,floor or name,lon,lat",
};

const IN_DEGREES: Schema = Schema { names: &["lon", "lat", "floor", "name"], ..SCHEMA };

/// The points of a `GeoJSON` file, or of CSV: `x,y[,floor]`, or any columns under a header that
/// names those or `lon` and `lat`, and perhaps `name`.
///
/// ```
/// use gridhop_formats::{Loader, Points};
///
/// let map = Loader::new().read("...\n...".as_bytes())?;
/// let points = Points::read("name,y,x\ndock,1,2".as_bytes(), &map)?;
/// assert_eq!((points.cells(), points.name(0)), (&[(2, 1).into()][..], Some("dock")));
/// # Ok::<(), gridhop_formats::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Points {
    cells: Vec<Pos>,
    /// Under a window: each point as a cell of the whole raster, and its place in `cells`.
    pub(crate) windowed: Vec<(Pos, Option<usize>)>,
    /// Empty where the file has no such column.
    pub(crate) names: Vec<String>,
    notes: Vec<String>,
}

impl Points {
    /// Reads a file of points on this map.
    ///
    /// # Errors
    /// It cannot be read, has no points, or has a row that is no position on the map.
    pub fn load(path: impl AsRef<Path>, map: &Map) -> Result<Self> {
        Progress::idle(|idle| {
            Input::open(path.as_ref(), idle)?.read_with(|it| Self::parse(it, map))
        })
    }

    /// Reads a stream or bytes.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn read(reader: impl Read, map: &Map) -> Result<Self> {
        Progress::idle(|idle| {
            Input::from_reader(reader, idle)?.read_with(|it| Self::parse(it, map))
        })
    }

    fn parse(mut input: Input, map: &Map) -> Result<Self> {
        let mut points =
            Self { cells: Vec::new(), windowed: Vec::new(), names: Vec::new(), notes: Vec::new() };
        points.notes = if is_geojson(&mut input)? {
            points.add_features(&mut input, map)?
        } else {
            read_table(&mut input, map, false, |found, name, line| {
                points.add(found?.map_err(|miss| miss.error.at_line(line))?, name, map)
            })?
        };
        if let count @ 1.. = points.windowed.len().saturating_sub(points.cells.len()) {
            points.notes.push(format!("points outside the window have no routes: {count}"));
        }
        Ok(points)
    }

    fn add(&mut self, cell: Pos, name: Option<&str>, map: &Map) -> Result<()> {
        let inner = map.area().inner(cell);
        if map.window.is_some() {
            try_push(&mut self.windowed, (cell, inner.map(|_| self.cells.len())))?;
        }
        inner.map_or(Ok(()), |cell| try_push(&mut self.cells, cell))?;
        name.map_or(Ok(()), |name| try_push(&mut self.names, name.to_owned()))
    }

    fn add_features(&mut self, input: &mut Input, map: &Map) -> Result<Vec<String>> {
        let features = Features::read(input, map)?;
        let has_names = features.all.iter().any(|feature| feature.name.is_some());
        for feature in &features.all {
            let [Part::Point(vertex)] = feature.parts[..] else {
                let error = bad_input!("{} is not one point", feature.title());
                return Err(error.with_mend("give a feature of one point for each row or column"));
            };
            let cell =
                features.find(map, vertex).and_then(|found| found.map_err(|miss| miss.error));
            let name = has_names.then(|| feature.name.as_deref().unwrap_or(""));
            self.add(cell.map_err(|error| error.about(feature.title()))?, name, map)?;
        }
        Ok(features.notes)
    }

    /// For each point of the file, its row or column in a matrix that has `count` of those.
    pub(crate) fn places(&self, count: usize) -> impl Iterator<Item = Option<usize>> + Clone {
        let all = (0..count).filter(|_| self.windowed.is_empty()).map(Some);
        all.chain(self.windowed.iter().map(|point| point.1))
    }

    /// The points, in the file's order, less any outside the map's [window](crate::Loader::window).
    pub fn cells(&self) -> &[Pos] {
        &self.cells
    }

    /// The name of the point at this place in the file, if it has one.
    pub fn name(&self, index: usize) -> Option<&str> {
        self.names.get(index).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// What the reader assumed or left out, one line each, for people.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// Hands over each row's point, or the error that it is blank, with its name and its line. Gives
/// the notes.
pub(crate) fn read_table(
    input: &mut Input,
    map: &Map,
    keeps_empty_rows: bool,
    mut each: impl FnMut(Result<Found>, Option<&str>, usize) -> Result<()>,
) -> Result<Vec<String>> {
    let text = input.text()?;
    let prefers_degrees = matches!(map.coordinates, Coordinates::LonLat(_));
    let in_degrees =
        IN_DEGREES.is_named_in(&text) && (prefers_degrees || !SCHEMA.is_named_in(&text));
    let (schema, coordinates) = match map.whole().1 {
        _ if !in_degrees => (SCHEMA, map.coordinates.clone()),
        Some(place) => (IN_DEGREES, Coordinates::of_degrees(place)?),
        None => {
            let error = Error::input("the map has no georeference, so it has no lon and lat");
            return Err(error.with_mend("give columns and rows, under the header x,y"));
        }
    };
    let (mut count, mut has_accents) = (0_usize, false);
    let mut notes = Schema { keeps_empty_rows, ..schema }.read(&text, map, |record| {
        // R writes a blank as NA.
        let is_blank = [0, 1].iter().all(|&name| matches!(record.text(name), Some("" | "NA")));
        let found = match record.find(map, &coordinates, [0, 1, 2]) {
            Err(error) if is_blank => {
                Err(error.with_mend("fill in the position, or delete the row"))
            }
            found => Ok(found?),
        };
        count += usize::from(!is_blank);
        has_accents |= record.text(3).is_some_and(|name| !name.is_ascii());
        each(found, record.text(3), record.line())
    })?;
    if count == 0 {
        return Err(Error::input("there are no points").with_mend(SCHEMA.mend));
    }
    notes.extend(input.doubt().filter(|_| has_accents));
    notes.extend(coordinates.doubt().filter(|_| !prefers_degrees).map(String::from));
    Ok(notes)
}
