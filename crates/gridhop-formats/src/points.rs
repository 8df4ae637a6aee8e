//! Points files.

use std::io::Read;
use std::path::Path;

use gridhop::Pos;

use crate::input::Input;
use crate::memory::try_push;
use crate::progress::Progress;
use crate::table::Schema;
use crate::{Error, Map, Result};

const SCHEMA: Schema = Schema {
    names: &["x", "y", "floor", "name"],
    required: 2,
    most_unnamed: 3,
    mend: "write x,y or x,y,floor on each line, or start with a header such as name,x,y,floor",
};

/// The points of a CSV file: `x,y[,floor]`, or any columns under a header that names those, and
/// perhaps `name`.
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
        let (mut cells, mut names) = (Vec::new(), Vec::new());
        let mut notes = SCHEMA.read(&input.text()?, map, |record| {
            try_push(&mut cells, record.position(map, [0, 1, 2])?)?;
            record.text(3).map_or(Ok(()), |name| try_push(&mut names, name.to_owned()))
        })?;
        if cells.is_empty() {
            return Err(Error::input("there are no points").with_mend(SCHEMA.mend));
        }
        notes.extend(input.doubt().filter(|_| names.iter().any(|name| !name.is_ascii())));
        Ok(Self { cells, names, notes })
    }

    /// The points, in the file's order.
    pub fn cells(&self) -> &[Pos] {
        &self.cells
    }

    /// The name of the point at this place in the list, if it has one.
    pub fn name(&self, index: usize) -> Option<&str> {
        self.names.get(index).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// What the reader assumed or left out, one line each, for people.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
