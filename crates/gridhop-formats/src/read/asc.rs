//! ESRI ASCII grids.

use std::path::Path;

use gridhop::Size;

use super::raster::{Raster, number};
use crate::decode::words;
use crate::error::{bad_input, quoted};
use crate::geo::{System, Unit};
use crate::input::Input;
use crate::progress::Progress;
use crate::value::Number;
use crate::{Error, Georeference, Loader, Map, Result};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
const USUAL_NODATA: f64 = -9999.0;
/// A `.prj` file is a line of text. `GeoTIFF` keys could not hold much more than this.
const MAX_PRJ_BYTES: u64 = 20_000;

pub(super) fn read(mut input: Input, loader: &Loader) -> Result<Map> {
    let text = input.text()?;
    let at = |word: &str, error: Error| {
        error.at_byte(&text, word.as_ptr() as usize - text.as_ptr() as usize)
    };
    let mut words = words(&text).peekable();
    let mut header = Header::default();
    while let Some(key) =
        words.next_if(|word| word.starts_with(char::is_alphabetic) && number(word).is_none())
    {
        header.set(key, words.next()).map_err(|error| at(key, error))?;
    }
    let size = loader.check_size(header.count("ncols")?, header.count("nrows")?, 1)?;
    let prj = input.path.as_deref().map(|path| path.with_extension("prj"));
    let system = prj.as_deref().and_then(|prj| read_prj(prj, input.progress)).unwrap_or_default();
    let georeference = Georeference::new(header.transform(size)?, size, system)?;

    let mut raster = Raster::new(
        loader,
        size,
        header.get("nodata_value").or(Some(USUAL_NODATA)),
        input.progress,
    )?;
    let mut count = 0;
    let mut push = |word| {
        count += 1;
        if count > size.cells() {
            return Err(bad_input!("the grid has more values than the header's {size}"));
        }
        raster.push(number(word).ok_or_else(|| bad_input!("{} is not a number", quoted(word)))?)
    };
    words.try_for_each(|word| push(word).map_err(|error| at(word, error)))?;
    if count < size.cells() {
        return Err(bad_input!("the file is cut short: it has {count} values of a {size} grid"));
    }
    drop(words);
    drop(text);
    let mut map = raster.finish(Some(georeference))?;
    prj.into_iter().for_each(|prj| map.protect(prj));
    Ok(map)
}

/// The value of each of [`KEYS`].
#[derive(Default)]
struct Header([Option<f64>; KEYS.len()]);

impl Header {
    fn place(key: &str) -> Option<usize> {
        let key = key.to_ascii_lowercase().replace("centre", "center");
        KEYS.iter().position(|&known| known == key || known.strip_suffix("_value") == Some(&key))
    }

    fn set(&mut self, key: &str, value: Option<&str>) -> Result<()> {
        let place = Self::place(key).ok_or_else(|| {
            bad_input!("{} is not a key of an ESRI ASCII grid", quoted(key))
                .with_mend(format!("the keys are {}", KEYS.join(", ")))
        })?;
        let value = value.ok_or_else(|| bad_input!("the file is cut short after {key}"))?;
        let value =
            number(value).ok_or_else(|| bad_input!("{key} is {}, not a number", quoted(value)))?;
        self.0[place].replace(value).map_or(Ok(()), |_| Err(bad_input!("{key} is given twice")))
    }

    fn get(&self, key: &str) -> Option<f64> {
        self.0[Self::place(key)?]
    }

    fn count(&self, key: &str) -> Result<u64> {
        match self.get(key) {
            Some(count) if count >= 0.0 && count.fract() == 0.0 => Ok(count as u64),
            Some(other) => {
                Err(bad_input!("{key} is {}, not a whole number from 1 up", Number(other)))
            }
            None => Err(bad_input!("the header has no {key}")),
        }
    }

    fn transform(&self, size: Size) -> Result<[f64; 6]> {
        let side = |key| {
            let length = self.get(key).or(self.get("cellsize")).filter(|&length| length > 0.0);
            length.ok_or_else(|| bad_input!("the header has no cellsize, or dx and dy, above 0"))
        };
        let edge = |corner, centre, side: f64| match (self.get(corner), self.get(centre)) {
            (Some(corner), None) => Ok(corner),
            (None, Some(centre)) => Ok(centre - side / 2.0),
            _ => Err(bad_input!("the header needs one of {corner} and {centre}")),
        };
        let (width, height) = (side("dx")?, side("dy")?);
        let (left, bottom) =
            (edge("xllcorner", "xllcenter", width)?, edge("yllcorner", "yllcenter", height)?);
        Ok([left, width, 0.0, bottom + f64::from(size.height) * height, 0.0, -height])
    }
}

/// The coordinate system in the file beside a grid. Routes do not need it, so any fault is `None`.
fn read_prj(path: &Path, progress: Progress) -> Option<System> {
    let mut input = Input::open_referenced(path, progress)
        .ok()
        .filter(|it| (1..=MAX_PRJ_BYTES).contains(&it.len))?;
    let wkt = input.text().ok()?.trim().replace('\n', "");
    let upper = wkt.to_ascii_uppercase();
    let last_unit = upper.rsplit("UNIT[").next()?.split(',').next()?;
    let unit = match upper.split_once('[')?.0 {
        "GEOGCS" => Some(Unit::Degrees),
        "PROJCS" if last_unit.starts_with("\"MET") => Some(Unit::Metres),
        "PROJCS" if last_unit.contains("FOOT") => Some(Unit::Feet),
        _ => None,
    };
    Some(System { unit, wkt: Some(wkt), ..System::default() })
}
