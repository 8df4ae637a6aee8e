//! The keys by which a `GeoTIFF` describes its coordinate system.
//!
//! `geotiff-writer` (0.10) takes its cells through `ndarray` and its keys one at a time. A field
//! comes in rows and the keys are only copied, so `tiff-writer`, which lies under it, is used alone.

use super::{System, Unit};

// The TIFF tags of GeoTIFF and of GDAL.
pub(crate) const PIXEL_SCALE: u16 = 33550;
pub(crate) const TIE_POINTS: u16 = 33922;
pub(crate) const TRANSFORMATION: u16 = 34264;
pub(crate) const GEO_KEYS: u16 = 34735;
pub(crate) const GEO_DOUBLES: u16 = 34736;
pub(crate) const GEO_TEXT: u16 = 34737;
pub(crate) const GDAL_METADATA: u16 = 42112;
pub(crate) const GDAL_NODATA: u16 = 42113;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const LINEAR_UNIT: u16 = 3076;

const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;

const WKT_MARK: &str = "ESRI PE String = ";

/// The three tags that hold the keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GeoKeys {
    /// A header of four numbers, then four for each key: its id, the tag that holds its value
    /// (0 for none), the count of values, and the value or its offset.
    pub(crate) shorts: Vec<u16>,
    pub(crate) doubles: Vec<f64>,
    pub(crate) text: String,
}

impl GeoKeys {
    /// Keys that hold the text of a `.prj` file, in ESRI's form, which GDAL reads too.
    pub(crate) fn from_wkt(wkt: &str) -> Self {
        let text = format!("{WKT_MARK}{wkt}|");
        let keys = [
            [1, 1, 0, 3],
            [MODEL_TYPE, 0, 1, USER_DEFINED],
            [RASTER_TYPE, 0, 1, PIXEL_IS_AREA],
            [PROJECTED_CITATION, GEO_TEXT, text.len() as u16, 0],
        ];
        Self { shorts: keys.concat(), doubles: Vec::new(), text }
    }

    fn value_index(&self, id: u16) -> Option<usize> {
        let (header, keys) = self.shorts.as_chunks::<4>().0.split_first()?;
        let key = keys.iter().take(header[3].into()).position(|key| key[..2] == [id, 0])?;
        Some(4 * key + 7)
    }

    fn get(&self, id: u16) -> Option<u16> {
        self.value_index(id).map(|index| self.shorts[index])
    }

    pub(crate) fn name_a_system(&self) -> bool {
        [MODEL_TYPE, GEOGRAPHIC_SYSTEM, PROJECTED_SYSTEM].iter().any(|&id| self.get(id).is_some())
    }

    /// Makes the keys say that positions name the corners of cells. True if they named centres.
    pub(crate) fn move_to_corners(&mut self) -> bool {
        let index = self.value_index(RASTER_TYPE);
        index.is_some_and(|index| {
            std::mem::replace(&mut self.shorts[index], PIXEL_IS_AREA) == PIXEL_IS_POINT
        })
    }

    pub(crate) fn into_system(self) -> System {
        if self.get(MODEL_TYPE) == Some(USER_DEFINED)
            && let Some((_, wkt)) = self.text.split_once(WKT_MARK)
        {
            let system = System::from_text(wkt.split('|').next().unwrap_or(wkt));
            return System { keys: self, ..system };
        }
        let is_geographic = self.get(MODEL_TYPE) == Some(GEOGRAPHIC_MODEL);
        let code = self.get(if is_geographic { GEOGRAPHIC_SYSTEM } else { PROJECTED_SYSTEM });
        let unit = match self.get(LINEAR_UNIT) {
            _ if is_geographic => Some(Unit::Degrees),
            Some(9001) => Some(Unit::Metres),
            Some(9002 | 9003) => Some(Unit::Feet),
            _ => None,
        };
        System {
            epsg: code.filter(|code| (1..USER_DEFINED).contains(code)),
            unit,
            text: None,
            keys: self,
        }
    }
}
