//! What ESRI ASCII grids and `GeoTIFF` files share: their rules, nodata and notes.

use gridhop::{Corners, Moves, Rules, Size, Step};

use crate::cells::Cells;
use crate::progress::Progress;
use crate::value::{Number, Value};
use crate::{Georeference, Loader, Map, Result};

pub(super) struct Raster<'a> {
    cells: Cells<'a>,
    nodata: Option<f64>,
    /// Programs round the extreme 32-bit floats, a common nodata, to any number of digits, so
    /// the header and the data often disagree.
    has_extreme_nodata: bool,
}

impl<'a> Raster<'a> {
    pub(super) fn new(
        loader: &'a Loader,
        size: Size,
        nodata: Option<f64>,
        progress: Progress<'a>,
    ) -> Result<Self> {
        let cells = Cells::new(loader, size, progress)?.with_nodata(nodata);
        Ok(Self { cells, nodata, has_extreme_nodata: nodata.is_some_and(is_extreme) })
    }

    #[inline]
    pub(super) fn push(&mut self, number: f64) -> Result<()> {
        let is_nodata =
            |nodata: &f64| self.has_extreme_nodata && is_extreme(number) && nodata * number > 0.0;
        self.cells.push(Value::Number(self.nodata.filter(is_nodata).unwrap_or(number)))
    }

    pub(super) fn finish(self, georeference: Option<Georeference>) -> Result<Map> {
        let usual = Rules::new(Moves::Eight).with_step(Step::Mean).with_corners(Corners::Always);
        let mut map = self.cells.finish(usual)?;
        let Rules { moves, step, corners, .. } = map.grid.rules();
        let unit = match &georeference {
            Some(georeference) => georeference.cost_note(),
            None => "a cost is value × length in cells; the file has no georeference".into(),
        };
        map.note(format!("moves {moves}, step {step}, corners {corners}; {unit}"));
        map.details.extend(georeference.iter().map(|place| ("position", place.to_string())));
        map.details.extend(self.nodata.map(|nodata| ("nodata", Number(nodata).to_string())));
        map.georeference = georeference;
        Ok(map)
    }
}

fn is_extreme(number: f64) -> bool {
    (number.abs() / f64::from(f32::MAX) - 1.0).abs() < 1e-5
}

/// A number as GIS programs write it, which is with a decimal comma in some countries.
pub(super) fn number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| match word.trim_start_matches('-') {
        "1.#QNAN" | "1.#IND" | "nan(ind)" => Some(f64::NAN),
        _ if word.len() < 400 => word.replacen(',', ".", 1).parse().ok(),
        _ => None,
    })
}
