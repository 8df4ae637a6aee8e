//! A grid's index as a file, which `gridhop::Grid::read_index` reads.

use std::ops::ControlFlow;
use std::path::Path;

use super::atomic;
use crate::progress::{Progress, unwatched};
use crate::{Map, Result};

impl Map {
    /// Tells before a long build whether [`save_index`](Self::save_index) would refuse this name.
    ///
    /// # Errors
    /// The file is one of the map's inputs or is read-only, or its folder is missing.
    pub fn check_index_file(&self, file: impl AsRef<Path>) -> Result<()> {
        atomic::check(file.as_ref(), &self.inputs)
    }

    /// Writes the grid's index, for [`read_index`](gridhop::Grid::read_index). The file appears
    /// whole or not at all.
    ///
    /// # Errors
    /// The index is not fresh, the file is one of the map's inputs, or it cannot be written.
    pub fn save_index(&self, file: impl AsRef<Path>) -> Result<()> {
        self.save_index_with(file, unwatched)
    }

    /// As [`save_index`](Self::save_index), with the `progress` of
    /// [`Loader::load_with`](crate::Loader::load_with).
    ///
    /// # Errors
    /// As [`save_index`](Self::save_index), or [`Cancelled`](crate::ErrorKind::Cancelled).
    pub fn save_index_with(
        &self,
        file: impl AsRef<Path>,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        Progress::watch(progress, |progress| {
            atomic::write(file.as_ref(), &self.inputs, progress, |out| {
                Ok(self.grid.write_index(out)?)
            })
        })
    }
}
