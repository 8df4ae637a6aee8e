//! The heights under a map: read, checked, and put in the unit of its lengths.

use gridhop::MAX_COST;

use crate::geo::check_alignment;
use crate::input::Input;
use crate::measures::Elevation;
use crate::memory::reserved;
use crate::progress::Progress;
use crate::read::Layer;
use crate::value::Number;
use crate::wording::{Phrase, phrase};
use crate::{Error, Georeference, Loader, Map, Result};

/// The usual marks for no data, which a file may fail to declare.
const VOIDS: [f64; 3] = [-32768.0, -32767.0, -9999.0];

const NAME: &str = "the heights";
const RESAMPLING: &str = "bilinear";

/// Refuses heights that lie elsewhere, as a loader would that could hold the whole raster.
///
/// # Errors
/// The two differ in size or position.
pub fn check_heights(raster: &Georeference, heights: &Georeference) -> Result<()> {
    check_alignment((raster.size, Some(raster)), (heights.size, Some(heights)), NAME, RESAMPLING)
}

impl Loader {
    /// One height for each cell of the grid, and the position of their raster.
    pub(crate) fn heights(
        &self,
        map: &mut Map,
        in_metres: bool,
        progress: Progress,
    ) -> Result<(Vec<f64>, Option<Georeference>)> {
        let (mut layer, file) = match &self.measures.elevation {
            None => (Layer::taken_from(map), None),
            Some(Elevation::File(file)) => {
                (Layer::read(Input::open(file, progress)?, self, map)?, Some(file))
            }
            Some(Elevation::Referenced(file)) => {
                let mend = "it is the elevation of a map file, and relative to that file";
                let input =
                    Input::open_referenced(file, progress).map_err(|it| it.with_mend(mend))?;
                (Layer::read(input, self, map)?, Some(file))
            }
            Some(Elevation::Array(layer)) => {
                let mut numbers = reserved(layer.numbers.len())?;
                numbers.extend_from_slice(&layer.numbers);
                (Layer::of_array(layer.size, numbers, layer.place.clone()), None)
            }
        };
        let in_file = |error: Error| file.into_iter().fold(error, |error, it| error.in_file(it));
        if self.measures.elevation.is_some() {
            layer = layer.fitted(map, NAME, RESAMPLING).map_err(in_file)?;
        }
        let void = check(&layer.numbers, map).map_err(in_file)?;
        layer.warnings.extend(void);
        let by_system = layer.place.as_ref().map(|it| it.system.vertical()).unwrap_or_default();
        let of_array = self.measures.vertical;
        layer.vertical = of_array.or(layer.vertical).or(by_system);
        if layer.vertical.is_depth == Some(true) {
            layer.numbers.iter_mut().for_each(|depth| *depth = 0.0 - *depth);
            let note = "the heights are declared as depths, so their signs are reversed";
            tell(map, note, of_array.is_depth.map(|_| r#"positive="up""#));
        }
        // In map units, nothing says what the heights should be converted to.
        if in_metres && map.georeference().is_some_and(|place| place.system.unit.is_some()) {
            convert_to_metres(&mut layer, map, of_array.metres.is_some());
        }
        let name = file.map(|file| file.display().to_string().escape_debug().to_string());
        let lead = name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        layer.warnings.into_iter().for_each(|warning| map.warn(phrase(&lead) + warning));
        map.details.extend(name.map(|name| ("elevation", name)));
        map.inputs.extend(layer.files);
        Ok((layer.numbers, layer.place))
    }
}

/// An array's declaration outlives arithmetic on its numbers, so following it is a warning, which
/// names the `attribute` that overrides it.
fn tell(map: &mut Map, note: &str, attribute: Option<&str>) {
    match attribute {
        Some(it) => {
            map.warn(format!("{note}; if you have done that already, set the array's {it}"));
        }
        None => map.note(note),
    }
}

fn convert_to_metres(layer: &mut Layer, map: &mut Map, is_array: bool) {
    let own = layer.place.as_ref();
    match layer.vertical.metres {
        Some(1.0) => {}
        Some(metres) => {
            layer.numbers.iter_mut().for_each(|height| *height *= metres);
            let metres = Number(metres);
            let note = format!("the heights are converted from their declared unit, of {metres} m");
            tell(map, &note, is_array.then_some(r#"units="m""#));
        }
        None if own.into_iter().chain(map.georeference()).any(|it| it.unit_name() == "feet") => {
            layer.warnings.push(phrase(
                "the raster is in feet, but its heights declare no unit and are taken for metres; \
                 if they are feet, convert them: \
                 `gdal_calc.py -A IN.tif --calc 'A*0.3048' --type Float32 --outfile OUT.tif`; \
                 `gdal_edit.py -units m OUT.tif` declares metres",
            ));
        }
        None => {}
    }
}

/// Refuses heights that are surely marks for no data, and gives a warning of those that may be.
fn check(heights: &[f64], map: &Map) -> Result<Option<Phrase>> {
    let size = map.grid.size();
    let fault = |cell: usize| {
        let height = Number(heights[cell]);
        let mend = format!(
            "if that stands for none, make it NaN or the raster's nodata: \
             `gdal_translate -a_nodata {height} IN.tif OUT.tif`"
        );
        (phrase("the height at ") + map.area().term(size.pos(cell)) + format!(" is {height}"), mend)
    };
    let mut void = None;
    let all = heights.iter().take(size.cells() as usize).enumerate();
    for (cell, height) in all.filter(|(_, height)| height.abs() >= 9999.0) {
        if height.abs() > MAX_COST {
            let (fault, mend) = fault(cell);
            return Err(Error::input(fault).with_mend(mend));
        } else if VOIDS.contains(height) {
            void.get_or_insert(cell);
        }
    }
    Ok(void.map(fault).map(|(fault, mend)| fault + "; " + mend))
}
