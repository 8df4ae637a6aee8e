//! Which source serves each cell, as a raster.

use std::ops::ControlFlow;
use std::path::Path;

use gridhop::Field;

use super::band::Band;
use super::{RASTER_WRITERS, writer_for};
use crate::progress::Progress;
use crate::{Map, Result, Sources};

const WHAT: &str = "raster of nearest sources";

impl Map {
    /// Writes the [label of the source](Sources) that serves each cell of a field,
    /// as 32-bit integers: to a `.tif`, `.npy`, `.asc` or `.csv` file. `progress` is that of
    /// [`Loader::load_with`](crate::Loader::load_with).
    ///
    /// # Errors
    /// As [`save_field_with`](Self::save_field_with); a raster's value is not a whole number of
    /// 32 bits, or is another source's label; or the field has other sources.
    pub fn save_nearest(
        &self,
        file: impl AsRef<Path>,
        field: &Field,
        sources: &Sources,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let (file, writer) = (file.as_ref(), writer_for(file.as_ref(), WHAT, RASTER_WRITERS)?);
        self.check_size_of(field)?;
        self.check_raster_file(file)?;
        Progress::watch(progress, |progress| {
            let labels = sources.labels_of(field, progress.part(0, 2))?;
            let (band, progress) = (Band::Labels(field.size(), &labels), progress.part(1, 2));
            self.write_file(file, progress, |out| writer(out, self, band, progress))
        })
    }
}

/// Tells before a long search whether [`save_nearest`](Map::save_nearest) would refuse this
/// name or these sources. Gives a note if some share their cells, and so will serve none.
///
/// # Errors
/// As `save_nearest`.
pub fn check_nearest_file(
    map: &Map,
    file: impl AsRef<Path>,
    sources: &Sources,
) -> Result<Option<String>> {
    writer_for(file.as_ref(), WHAT, RASTER_WRITERS)?;
    map.check_raster_file(file.as_ref())?;
    sources.check_labels()?;
    sources.note_on_twins(map)
}
