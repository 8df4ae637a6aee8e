//! Gives a map that has been read its lengths, heights and slopes, and says what its costs measure.

use std::path::PathBuf;
use std::sync::Arc;

use gridhop::{Lengths, Rules, Size, Slope, Wrap};

use crate::geo::{System, Vertical};
use crate::progress::Progress;
use crate::read::Layer;
use crate::value::Number;
use crate::wording::{Phrase, phrase};
use crate::{Error, Georeference, Loader, Map, Result, Term};

/// The options on lengths and slopes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Measures {
    pub(crate) lengths: Option<Lengths>,
    pub(crate) metres: Option<bool>,
    pub(crate) slope: Option<Slope>,
    pub(crate) elevation: Option<Elevation>,
    /// What is declared of the array that holds the heights.
    pub(crate) vertical: Vertical,
}

#[derive(Clone, Debug)]
pub(crate) enum Elevation {
    File(PathBuf),
    /// One that a map file names.
    Referenced(PathBuf),
    Array(Arc<Layer>),
}

impl Measures {
    pub(crate) fn over(&self, weaker: &Self) -> Self {
        let measuring = if self.lengths.is_some() || self.metres.is_some() { self } else { weaker };
        Self {
            lengths: measuring.lengths.clone(),
            metres: measuring.metres,
            slope: self.slope.as_ref().or(weaker.slope.as_ref()).cloned(),
            elevation: self.elevation.as_ref().or(weaker.elevation.as_ref()).cloned(),
            vertical: self.vertical.or(weaker.vertical),
        }
    }

    /// Refuses options that do not go together.
    pub(crate) fn check(&self) -> Result<()> {
        if self.lengths.is_some() && self.metres.is_some() {
            let (size, lengths) = (Term::option("cell_size"), Term::option("lengths"));
            let fault = phrase("both ") + size + " and " + lengths + " say how long steps are";
            return Err(Error::input(fault).with_mend("keep one"));
        } else if self.elevation.is_some() && self.slope.is_none() {
            let mend = phrase("say what slopes cost, as with ") + Term::set("slope", &"tobler");
            return Err(Error::input("the heights would have no effect").with_mend(mend));
        }
        Ok(())
    }
}

/// Lengths and slopes.
impl Loader {
    /// Measures steps on a plane of cells this wide and this high.
    pub fn cell_size(mut self, width: f64, height: f64) -> Self {
        self.measures.lengths = Some(Lengths::CellSize { width, height });
        self
    }

    /// Says whether steps are measured [in metres](Georeference::lengths) or in cells. By default
    /// they are in metres only under a [`slope`](Self::slope) on a georeferenced raster. In metres,
    /// a raster that spans all longitudes wraps, unless [`wrap`](Self::wrap) says otherwise.
    ///
    /// ```
    /// let raster = "ncols 2\nnrows 1\nxllcorner 600\nyllcorner 400\ncellsize 30\n1 5";
    /// let map = gridhop_formats::Loader::new().metres(true).read(raster.as_bytes())?;
    /// assert_eq!(map.grid().path_cost((0, 0), (1, 0))?, Some(90.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn metres(mut self, metres: bool) -> Self {
        self.measures.metres = Some(metres);
        self
    }

    /// Multiplies each step's cost by a factor of its slope. Without an
    /// [`elevation`](Self::elevation) the map itself holds the heights, and a cell costs 1 unless
    /// the legend names its height.
    ///
    /// ```
    /// let map = gridhop_formats::Loader::new().slope("0:1,2:5".parse()?).read("0,1".as_bytes())?;
    /// assert_eq!(map.grid().path_cost((0, 0), (1, 0))?, Some(3.0));
    /// assert_eq!(map.grid().path_cost((1, 0), (0, 0))?, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn slope(mut self, rule: Slope) -> Self {
        self.measures.slope = Some(rule);
        self
    }

    /// Names the raster of heights, which are in the unit of the lengths, or under
    /// [`metres`](Self::metres) in any that the file declares. It may declare depths. Its size,
    /// and its position if both have one, must be the map's. A cell with no height is a wall.
    pub fn elevation(mut self, file: impl Into<PathBuf>) -> Self {
        self.measures.elevation = Some(Elevation::File(file.into()));
        self
    }

    /// As [`elevation`](Self::elevation), for heights in the order of an [`array`](Self::array),
    /// with NaN for none.
    pub(crate) fn elevation_array(
        mut self,
        size: impl Into<Size>,
        heights: Vec<f64>,
        place: Option<Georeference>,
    ) -> Self {
        let layer = Layer::of_array(size.into(), heights, place);
        self.measures.elevation = Some(Elevation::Array(layer.into()));
        self
    }

    /// For the array that holds the heights: its attributes `units` and `positive`, as in the CF
    /// conventions, and its coordinate system. Each may be empty.
    pub(crate) fn vertical(mut self, units: &str, positive: &str, system: &str) -> Self {
        let by_system = System::named(system).unwrap_or_default().vertical();
        self.measures.vertical = Vertical::named(units, positive).or(by_system);
        self
    }

    /// Whether the numbers of the file being read are wanted as they are.
    pub(crate) fn keeps_numbers(&self) -> bool {
        self.wants_numbers || self.measures.slope.is_some() && self.measures.elevation.is_none()
    }

    /// Applies the options to a map whose cells and position have just been read.
    pub(crate) fn measured(&self, mut map: Map, progress: Progress) -> Result<Map> {
        if self.wants_numbers {
            return Ok(map);
        } else if self.window.is_some() && map.window.is_none() {
            return Err(crate::window::unsupported());
        } else if self.window.is_some() && self.wrap.is_some_and(|wrap| wrap != Wrap::None) {
            map.warn("a window does not wrap");
        }
        let Measures { lengths, metres, slope, .. } = &self.measures;
        let implies_metres = slope.is_some()
            && lengths.is_none()
            && map.georeference.is_some()
            && !map.grid.rules().moves.is_hex();
        let in_metres = metres.unwrap_or(implies_metres);
        if in_metres {
            self.measure_in_metres(&mut map)?;
        } else if let Some(lengths) = lengths {
            map.grid.set_lengths(lengths.clone())?;
        }
        if let Some(rule) = slope {
            let (heights, place) = self.heights(&mut map, in_metres, progress)?;
            map.grid.set_slope(rule.clone(), heights)?;
            if lengths.is_none() && metres.is_none() && !in_metres {
                note_slopes_in_cells(&mut map, place.as_ref());
            }
        }
        self.note_lengths(&mut map, in_metres);
        Ok(map)
    }

    fn measure_in_metres(&self, map: &mut Map) -> Result<()> {
        let place = map.georeference.as_ref().ok_or_else(|| {
            let mend =
                phrase("give the size of its cells instead, by ") + Term::option("cell_size");
            Error::input("the map has no georeference to take metres from").with_mend(mend)
        })?;
        map.grid.set_lengths(place.lengths()?)?;
        let stretch = place.stretch();
        if self.wrap.is_none() && self.window.is_none() && place.spans_all_longitudes() {
            map.grid.set_rules(map.grid.rules().with_wrap(Wrap::X))?;
            map.note("the raster spans all longitudes, so it wraps from east to west");
        }
        if let Some(stretch) = stretch {
            map.note(format!(
                "lengths are those of the projection, which here draws a metre of ground as \
                 {stretch:.2} m at worst; for true ones, convert it: `gdalwarp -t_srs EPSG:4326 IN.tif OUT.tif`"
            ));
        }
        Ok(())
    }

    fn note_lengths(&self, map: &mut Map, in_metres: bool) {
        let Rules { moves, step, corners, .. } = map.grid.rules();
        let place = map.georeference.as_ref();
        let is_unknown = place.is_some_and(|place| place.system.unit.is_none());
        let unit = if is_unknown { "map units" } else { "metres" };
        let length = match map.grid.lengths() {
            Lengths::ByRow(_) if in_metres => "metres on WGS 84".into(),
            _ if in_metres => unit.into(),
            &Lengths::CellSize { width, height } => {
                format!("length on cells of {} by {}", Number(width), Number(height))
            }
            Lengths::Cells => "length in cells".into(),
            _ => "length".to_owned(),
        };
        let value = if self.keeps_numbers() { "" } else { "value × " };
        let slope = match &self.measures.slope {
            Some(_) if in_metres => format!(" × the factor of the slope, with heights in {unit}"),
            Some(_) => " × the factor of the slope".into(),
            None => String::new(),
        };
        let mut note = phrase(format!(
            "moves {moves}, step {step}, corners {corners}; a cost is {value}{length}{slope}"
        ));
        let is_chosen =
            in_metres || self.measures.lengths.is_some() || self.measures.metres.is_some();
        let flag = || Phrase::from(Term::set("lengths", &"metres"));
        match place.map(Georeference::distortion).filter(|_| !is_chosen) {
            Some(Some(distortion)) => {
                return map.warn(note + format!(", but {distortion}; add ") + flag());
            }
            Some(None) => {
                let own = place.map(Georeference::unit_name).filter(|&own| own == "feet");
                let own = own.map(|own| format!(" from its {own}")).unwrap_or_default();
                note = note + format!("; for value × {unit}{own}, add ") + flag();
            }
            None if place.is_none() => note = note + "; the file has no georeference",
            None => {}
        }
        if map.is_raster || place.is_some() {
            map.note(note);
        }
        if in_metres && is_unknown {
            map.warn(
                "the coordinate system is unknown, so lengths are in map units; \
                 `gdal_translate -a_srs EPSG:CODE IN.tif OUT.tif` names it",
            );
        }
    }
}

/// Heights are seldom in cells, so slopes over lengths in cells are seldom meant.
fn note_slopes_in_cells(map: &mut Map, heights: Option<&Georeference>) {
    // Hexagons have no other lengths.
    if map.grid.rules().moves.is_hex() {
        return;
    }
    let fault = "slopes take a cell to be as wide as one unit of height";
    let mend = phrase("give the size of the cells by ") + Term::option("cell_size");
    match heights {
        Some(place) => map.warn(
            phrase(format!(
                "only the heights have a georeference, with cells of {}, and lengths come from the \
                 map, so {fault}; ",
                place.cell_size()
            )) + mend
                + ", or give the map that georeference",
        ),
        None => map.note(phrase(format!("{fault}; ")) + mend),
    }
}
