//! The files that a GIS reads beside an output, and the coordinate system that it may lose.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::atomic;
use crate::format::extension;
use crate::input::{appended, in_either_case, is_same_file, world_files};
use crate::position::Coordinates;
use crate::progress::Progress;
use crate::{Error, Map, Result};

/// What GDAL adds to the whole name of a raster, for files that can be no other's.
const ENDINGS: [&str; 6] = [".aux.xml", ".aux", ".ovr", ".ovr.aux.xml", ".msk", ".msk.ovr"];
/// The formats that keep their coordinate system in a `.prj` file.
const WITH_PRJ: &str = "asc bil bip bsq flt grd hdr sdat shp";
/// Those that may have a world file, or overviews in an `.aux` file.
const WITH_WORLD_FILE: &str = "bmp gif img jp2 jpeg jpg pgm png ppm tif tiff";

impl Map {
    /// The files that describe an older raster or image, which `file` is about to replace.
    pub(super) fn stale_beside(&self, file: &Path) -> Vec<PathBuf> {
        let mut names = Vec::new();
        if matches!(&extension(file)[..], "asc" | "png" | "tif" | "tiff") {
            // These could be another raster's, unless there is one of this name.
            if file.is_file() {
                names.extend(["prj", "aux"].map(|ending| file.with_extension(ending)));
                names.extend(world_files(file));
                names.retain(|name| !is_anothers(name, file));
            }
            names.extend(ENDINGS.map(|ending| appended(file, ending)));
        }
        let is_gdals = |old: &PathBuf| extension(old) != "aux" || holds_overviews(old);
        existing(names).filter(is_gdals).filter(|old| !self.is_input(old)).collect()
    }

    /// Removes those, as GDAL does, and writes the `.prj`.
    pub(super) fn renew_beside(&self, file: &Path, stale: &[PathBuf]) -> Result<()> {
        for old in stale {
            if let Err(error) = std::fs::remove_file(old)
                && error.kind() != ErrorKind::NotFound
            {
                return Err(Error::from(error)
                    .about("is out of date, but cannot be removed")
                    .in_file(old));
            }
        }
        let prj = file.with_extension("prj");
        let is_due = extension(file) == "asc" && !self.is_input(&prj) && !is_anothers(&prj, file);
        let text = self.georeference().and_then(|it| it.system.text.as_ref()).filter(|_| is_due);
        let Some(text) = text else { return Ok(()) };
        // The raster has its name by now, so it is too late to cancel.
        Progress::idle(|idle| {
            atomic::write(&prj, &[], idle, |out| Ok(out.write_all(text.as_bytes())?))
        })
    }

    fn is_input(&self, file: &Path) -> bool {
        self.inputs.iter().any(|input| is_same_file(input, file))
    }
}

fn existing(names: Vec<PathBuf>) -> impl Iterator<Item = PathBuf> {
    names.into_iter().flat_map(|name| in_either_case(&name)).filter(|name| name.is_file())
}

/// LaTeX and other programs have `.aux` files too.
fn holds_overviews(aux: &Path) -> bool {
    let mut mark = [0; 4];
    File::open(aux).and_then(|mut file| file.read_exact(&mut mark)).is_ok() && mark == *b"EHFA"
}

/// Whether a file beside `file` serves one of the same name but for its extension.
fn is_anothers(beside: &Path, file: &Path) -> bool {
    let kind = extension(beside);
    let mut formats: Vec<_> = WITH_WORLD_FILE.split(' ').collect();
    if kind == "prj" {
        // An image may have a `.prj` too, but an ASCII grid has the better claim.
        formats.retain(|_| extension(file) != "asc");
        formats.extend(WITH_PRJ.split(' '));
    }
    let mut others = existing(formats.iter().map(|it| file.with_extension(it)).collect());
    others.any(|other| {
        !is_same_file(&other, file)
            && (kind == "prj" || kind == "aux" || world_files(&other).iter().any(|it| it == beside))
    })
}

/// What to tell someone who saves a path or a field of this map under this name, if a GIS will
/// not find the map's own position and coordinate system for it.
pub fn output_warning(map: &Map, file: impl AsRef<Path>) -> Option<String> {
    let (file, place) = (file.as_ref(), map.georeference());
    let has_text = place.is_some_and(|it| it.system.text.is_some());
    let telling = match &extension(file)[..] {
        "asc" if !has_text => vec![file.with_extension("prj")],
        "png" => world_files(file).into(),
        "tif" | "tiff" if place.is_none() => world_files(file).into(),
        _ => Vec::new(),
    };
    if let Some(old) = existing(telling).find(|old| !map.stale_beside(file).contains(old)) {
        let (old, file) = (old.display(), file.display());
        return Some(format!(
            "{old} is kept, since it may be another file's, but a GIS will apply it to {file}; choose another name"
        ));
    }
    let system = &place?.system;
    let loss = match &extension(file)[..] {
        "geojson" if matches!(map.coordinates, Coordinates::LonLat(_)) => return None,
        "geojson" if system.epsg.is_none() && system.wkt().is_none() => {
            let command = match place.filter(|_| system.is_known()) {
                Some(place) => place.ogr2ogr("-t_srs EPSG:4326 -s_srs"),
                None => "`ogr2ogr -a_srs EPSG:CODE OUT.geojson IN.geojson`".into(),
            };
            return Some(format!(
                "{} does not name its coordinate system: programs will take its map coordinates \
                 for degrees of WGS 84; mend that with {command}",
                file.display()
            ));
        }
        "asc"
            if system.is_known()
                && (!has_text || is_anothers(&file.with_extension("prj"), file)) =>
        {
            "it has no .prj file of its own"
        }
        "tif" | "tiff" if system.proj.is_some() => "it is known only as a PROJ string",
        "tif" | "tiff" if has_text && system.wkt().is_none() => "the input's .prj file is not WKT",
        _ => return None,
    };
    Some(format!(
        "{} does not name its coordinate system: {loss}; assign it in your GIS",
        file.display()
    ))
}
