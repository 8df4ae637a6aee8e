//! The files that a GIS reads beside an output, and the coordinate system that it may lose.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::atomic;
use crate::format::extension;
use crate::input::{appended, is_same_file};
use crate::progress::{Progress, unwatched};
use crate::{Error, Map, Result};

impl Map {
    /// What to tell someone who saves a path or a field of this map under this name, if that
    /// format cannot keep the map's coordinate system.
    pub fn output_warning(&self, file: impl AsRef<Path>) -> Option<String> {
        let (file, system) = (file.as_ref(), &self.georeference()?.system);
        let (has_text, is_known) = (system.text.is_some(), system.is_known());
        let loss = match &extension(file)[..] {
            "geojson" if system.epsg.is_none() && system.wkt().is_none() => {
                "programs will take its map coordinates for degrees of WGS 84"
            }
            "asc" if is_known && (!has_text || prj_of(file).is_none()) => {
                "it has no .prj file of its own"
            }
            "tif" | "tiff" if has_text && system.wkt().is_none() => {
                "the input's .prj file is not WKT"
            }
            _ => return None,
        };
        Some(format!(
            "{} does not name its coordinate system: {loss}; assign it in your GIS",
            file.display()
        ))
    }

    /// Removes what described an older raster of this name, as GDAL does, and writes the `.prj`.
    pub(super) fn renew_beside(&self, file: &Path, was_there: bool) -> Result<()> {
        let endings = [".aux.xml", ".ovr", ".OVR", ".ovr.aux.xml", ".msk", ".MSK", ".msk.ovr"];
        let mut stale: Vec<_> = endings.map(|ending| appended(file, ending)).into();
        let is_input = |file: &Path| self.inputs.iter().any(|input| is_same_file(input, file));
        match (&extension(file)[..], self.georeference().and_then(|it| it.system.text.as_ref())) {
            ("asc", Some(text)) => {
                if let Some(prj) = prj_of(file).filter(|prj| !is_input(prj)) {
                    // The raster has its name by now, so it is too late to cancel.
                    let fill = |out: &mut atomic::Output| Ok(out.write_all(text.as_bytes())?);
                    Progress::watch(unwatched, |progress| {
                        atomic::write(&prj, &[], progress, fill)
                    })?;
                }
            }
            // These names could be another raster's, unless there was one of this name.
            ("asc", None) if was_there => stale.extend(prj_of(file)),
            ("tif" | "tiff", _) if was_there => stale.push(file.with_extension("tfw")),
            _ => {}
        }
        for old in stale.iter().filter(|old| old.is_file() && !is_input(old)) {
            if let Err(error) = std::fs::remove_file(old)
                && error.kind() != ErrorKind::NotFound
            {
                return Err(Error::from(error)
                    .about("is out of date, but cannot be removed")
                    .in_file(old));
            }
        }
        Ok(())
    }
}

/// `None` where that name belongs to a shapefile.
fn prj_of(file: &Path) -> Option<PathBuf> {
    Some(file.with_extension("prj")).filter(|_| !file.with_extension("shp").exists())
}
