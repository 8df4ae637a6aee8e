//! A grid's index as a file.

use std::fs::File;
use std::ops::ControlFlow;
use std::path::Path;

use gridhop::Grid;
use gridhop::internal::unreadable_index;

use super::atomic;
use crate::progress::{Progress, Watched};
use crate::{Error, ErrorKind, Map, Result};

impl Map {
    /// Writes the index of the grid, or of one of its units, for [`load_index`](Self::load_index).
    /// The file appears whole or not at all. `progress` is that of
    /// [`Loader::load_with`](crate::Loader::load_with).
    ///
    /// # Errors
    /// There is no such unit, the index is not fresh, the file is one of the map's inputs or cannot
    /// be written, or [`Cancelled`](ErrorKind::Cancelled).
    pub fn save_index(
        &self,
        file: impl AsRef<Path>,
        unit: Option<&str>,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let grid = unit.map_or(Ok(&self.grid), |unit| self.grid.seen_by(unit))?;
        Progress::watch(progress, |progress| {
            atomic::write(file.as_ref(), &self.inputs, progress, |out| Ok(grid.write_index(out)?))
        })
    }

    /// Takes the index that [`save_index`](Self::save_index) wrote, as
    /// [`read_index`](Grid::read_index) does.
    ///
    /// # Errors
    /// [`Input`](ErrorKind::Input) if there is no such unit, or the file is missing, unreadable or of
    /// no use to this map; if memory runs out; or [`Cancelled`](ErrorKind::Cancelled). The map is
    /// then as it was, and answers all the same.
    pub fn load_index(
        &mut self,
        file: impl AsRef<Path>,
        unit: Option<&str>,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let file = file.as_ref();
        Progress::watch(progress, |progress| {
            let opened = File::open(file).map_err(|error| unreadable_index(&error));
            let read = opened.and_then(|opened| match unit {
                Some(unit) => self.grid.read_unit_index(unit, Watched(opened, progress)),
                None => self.grid.read_index(Watched(opened, progress)),
            });
            read.map_err(|error| Error::from(error).in_file(file))
        })
    }
}

/// Tells before a long build whether [`Map::save_index`] would refuse this name.
///
/// # Errors
/// The file is one of the map's inputs or is read-only, or its folder is missing.
pub fn check_index_file(map: &Map, file: impl AsRef<Path>) -> Result<()> {
    atomic::check(file.as_ref(), &map.inputs)
}

/// As [`Map::load_index`]. The file is a cache, so what is wrong with it is only a note.
///
/// # Errors
/// Memory runs out, or it is cancelled.
pub fn offer_index(
    map: &mut Map,
    file: &Path,
    unit: Option<&str>,
    progress: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Option<String>> {
    match map.load_index(file, unit, progress) {
        Err(error) if error.kind() == ErrorKind::Input => {
            Ok(Some(format!("{error}\n  answering without it")))
        }
        loaded => loaded.map(|()| None),
    }
}

/// What to tell someone who has saved this grid's index, where `budget` is their word for that.
pub fn note_on_empty_index(grid: &Grid, budget: &str) -> Option<String> {
    let note = || format!("the saved index holds nothing, and speeds nothing up: raise {budget}");
    (grid.index_memory() == 0).then(note)
}
