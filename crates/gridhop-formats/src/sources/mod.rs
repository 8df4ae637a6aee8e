//! Starts, sources or goals, gathered from files and typed positions.

mod files;
mod notes;

use std::io::Read;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use gridhop::Pos;

use crate::input::Input;
use crate::memory::try_push;
use crate::progress::Progress;
use crate::{Error, Map, Result};

/// The cells that a question starts from or leads to, each with the *label* of its source.
///
/// A file may hold [points](crate::Points), `GeoJSON` (points, and every cell that a line or a
/// polygon touches) or a raster of the map's size (every cell that is neither 0 nor nodata). Rows,
/// features and positions are labelled in the order that they are added, from 1. The cells of a
/// raster are labelled by their values, and the count goes on from the greatest.
///
/// ```
/// use gridhop_formats::{Loader, Sources};
///
/// let map = Loader::new().read("....".as_bytes())?;
/// let mut sources = Sources::new();
/// sources.read("name,x,y\nfar,9,0\nnear,3,0".as_bytes(), &map)?;
/// sources.add_cells(&[(0, 0).into()])?;
/// assert_eq!(map.grid().field_from(sources.cells())?.costs()?, [0.0, 1.0, 1.0, 0.0]);
/// assert!(sources.notes()[0].contains("\"far\""));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sources {
    cells: Vec<Pos>,
    /// One for each cell.
    labels: Vec<i32>,
    members: Vec<Member>,
    last_label: i32,
    notes: Vec<String>,
    /// Whether any lies on the map, be it outside the window.
    lands: bool,
    /// Why the first that does not is outside.
    first_miss: Option<Error>,
    /// Why the labels cannot tell the sources apart.
    label_fault: Option<Error>,
}

/// A row, a feature, a typed position or a whole raster.
#[derive(Clone, Debug)]
struct Member {
    /// Empty for one that goes by its cell, since a map may draw millions.
    title: String,
    cells: Range<usize>,
}

impl Sources {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds those of a file, and keeps the map's outputs from replacing it. `progress` is that of
    /// [`Loader::load_with`](crate::Loader::load_with).
    ///
    /// # Errors
    /// The file cannot be read or has no sources, a raster does not lie on the map, or no source
    /// does and the cause is plain, such as longitudes and latitudes that are swapped. A latitude
    /// beyond ±90 is always an error.
    pub fn load(
        &mut self,
        path: impl AsRef<Path>,
        map: &mut Map,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        self.add_path(path.as_ref(), map, progress)?.iter().for_each(|file| map.protect(file));
        Ok(())
    }

    /// Gives the files that were read.
    pub(crate) fn add_path(
        &mut self,
        path: &Path,
        map: &Map,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<PathBuf>> {
        let mut files = Progress::watch(progress, |progress| {
            Input::open(path, progress)?.read_with(|input| self.add_file(input, map))
        })?;
        files.push(path.into());
        Ok(files)
    }

    /// Adds those of a stream or bytes.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn read(&mut self, reader: impl Read, map: &Map) -> Result<()> {
        Progress::idle(|idle| {
            Input::from_reader(reader, idle)?.read_with(|input| self.add_file(input, map)).map(drop)
        })
    }

    /// Adds a [typed position](Map::position).
    ///
    /// # Errors
    /// As [`Map::position_in_window`].
    pub(crate) fn add_position(&mut self, text: &str, map: &Map) -> Result<()> {
        let (cell, first) = (map.position_in_window(text)?, self.cells.len());
        self.cells.extend(cell);
        if cell.is_none() {
            self.notes.push(format!("{text} is outside the window, and is passed over"));
        }
        self.lands = true;
        self.close_member(text.into(), first)
    }

    /// Adds cells of the grid, such as the map's own [starts](Map::starts).
    ///
    /// # Errors
    /// Memory runs out.
    pub fn add_cells(&mut self, cells: &[Pos]) -> Result<()> {
        self.lands |= !cells.is_empty();
        cells.iter().try_for_each(|&cell| {
            try_push(&mut self.cells, cell)?;
            self.close_member(String::new(), self.cells.len() - 1)
        })
    }

    /// The cells to give to a question, in this order. Those on walls are among them.
    pub fn cells(&self) -> &[Pos] {
        &self.cells
    }

    /// Refuses sources that all lie outside the map.
    ///
    /// # Errors
    /// That of the first.
    pub fn check(&self) -> Result<()> {
        self.first_miss.clone().filter(|_| !self.lands).map_or(Ok(()), Err)
    }

    pub(crate) fn check_labels(&self) -> Result<()> {
        self.label_fault.clone().map_or(Ok(()), Err)
    }

    /// The label of each cell, and the last that was counted.
    pub(crate) fn labels(&self) -> Result<(&[i32], i32)> {
        self.check_labels().map(|()| (&self.labels[..], self.last_label))
    }

    pub(crate) fn labels_of(&self, field: &gridhop::Field, progress: Progress) -> Result<Vec<i32>> {
        self.check_labels()?;
        let mut labels =
            field.nearest_indices_with(|done, all| match progress.report(done, all) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            })?;
        for place in &mut labels {
            let label = usize::try_from(*place).map_or(Some(&0), |index| self.labels.get(index));
            *place =
                *label.ok_or_else(|| Error::input("the field has other sources than these"))?;
        }
        Ok(labels)
    }

    /// Gives the next label to the cells from `first` on.
    fn close_member(&mut self, title: String, first: usize) -> Result<()> {
        if self.last_label == i32::MAX {
            self.label_fault.get_or_insert_with(|| {
                Error::input("no label is left for the sources after the raster")
                    .with_mend("use smaller values in the raster")
            });
        }
        self.last_label = self.last_label.saturating_add(1);
        self.labels.try_reserve(self.cells.len() - first)?;
        self.labels.resize(self.cells.len(), self.last_label);
        try_push(&mut self.members, Member { title, cells: first..self.cells.len() })
    }
}
