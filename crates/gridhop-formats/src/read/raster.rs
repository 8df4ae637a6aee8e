//! What ASCII grids, `GeoTIFF` files and arrays from rasters share: their rules, nodata and masks.

use std::ops::RangeInclusive;

use gridhop::{Corners, Moves, Rules, Size, Step};

use super::beside::Beside;
use crate::cells::Cells;
use crate::progress::Progress;
use crate::value::{Value, rounded};
use crate::window::Area;
use crate::{Loader, Map, Result};

pub(crate) struct Raster<'a> {
    cells: Cells<'a>,
    nodata: f64,
    /// The numbers that stand for it.
    like_nodata: RangeInclusive<f64>,
    beside: Beside,
}

/// The nodata as a raster stores it, and the numbers that stand for it.
fn stored(nodata: f64, float_bytes: Option<usize>) -> (f64, RangeInclusive<f64>) {
    let nodata = rounded(nodata, float_bytes.unwrap_or(8));
    let slack = match float_bytes {
        // Programs round the extreme floats, a common nodata, to any number of digits.
        _ if nodata.abs() > 1e30 => 1e-3,
        // GDAL allows this much, in floats of any size.
        Some(_) => 4.0 * f64::from(f32::EPSILON),
        None => 0.0,
    };
    let [near, far] = [nodata.clamp(f64::MIN, f64::MAX) * (1.0 - slack), nodata * (1.0 + slack)];
    (nodata, near.min(far)..=near.max(far))
}

impl Loader {
    /// The numbers of an array that stand for its nodata.
    pub(crate) fn like_nodata(&self, nodata: f64) -> RangeInclusive<f64> {
        stored(nodata, self.float_bytes_with(nodata)).1
    }

    fn float_bytes_with(&self, nodata: f64) -> Option<usize> {
        // Only floats have such a nodata, and they may have been widened since it was written.
        let is_float = nodata.fract().abs() > 0.0 || nodata.abs() > 2e19;
        self.float_bytes.or(is_float.then_some(8))
    }
}

impl<'a> Raster<'a> {
    /// `float_bytes` is the size of the file's numbers, unless they are integers.
    pub(super) fn new(
        loader: &'a Loader,
        size: Size,
        float_bytes: Option<usize>,
        progress: Progress<'a>,
        beside: Beside,
    ) -> Result<Self> {
        let (nodata, like_nodata) = stored(beside.nodata.unwrap_or(f64::NAN), float_bytes);
        let cells = Cells::new(loader, size, progress)?
            .with_area(beside.window.unwrap_or(Area::all(size)))
            .with_nodata(nodata)
            .with_floats_of(float_bytes);
        Ok(Self { cells, nodata, like_nodata, beside })
    }

    /// For numbers that are in memory.
    pub(crate) fn of_array(
        loader: &'a Loader,
        size: Size,
        nodata: Option<f64>,
        progress: Progress<'a>,
    ) -> Result<Self> {
        let float_bytes = loader.float_bytes_with(nodata.unwrap_or(0.0));
        Self::new(loader, size, float_bytes, progress, Beside { nodata, ..Beside::default() })
    }

    /// Takes all the cells, each as the place of its number.
    pub(crate) fn take_codes(&mut self, codes: Vec<u8>, numbers: &[f64; 256]) -> Result<()> {
        let numbers =
            numbers.map(|it| if self.like_nodata.contains(&it) { self.nodata } else { it });
        self.cells.take_bytes(codes, |code| Value::Number(numbers[usize::from(code)]))
    }

    #[inline]
    pub(crate) fn push(&mut self, number: f64) -> Result<()> {
        self.cells.push(Value::Number(match number {
            _ if self.like_nodata.contains(&number) => self.nodata,
            _ if self.beside.mask.hides(self.cells.len()) => f64::NAN,
            _ => number,
        }))
    }

    #[cfg(feature = "geotiff")]
    pub(super) fn push_samples(&mut self, bytes: &[u8], dtype: super::dtype::Dtype) -> Result<()> {
        if !self.beside.mask.0.is_empty() || dtype.float_bytes().is_some() {
            return dtype.for_each(bytes, |number| self.push(number));
        }
        dtype.push_all(bytes, &mut self.cells)
    }

    pub(crate) fn finish(self) -> Result<Map> {
        let usual = Rules::new(Moves::Eight).with_step(Step::Mean).with_corners(Corners::Always);
        let mut map = self.cells.finish(usual)?;
        Beside { nodata: self.beside.nodata.and(Some(self.nodata)), ..self.beside }
            .add_to(&mut map)?;
        map.is_raster = true;
        Ok(map)
    }
}

/// A number as GIS programs write it: with a decimal comma in some countries, and with the words
/// of old C libraries for what is not finite.
#[inline]
pub(super) fn number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| {
        let word = Some(word).filter(|word| word.len() < 400)?.replacen(',', ".", 1);
        match word.to_ascii_lowercase().trim_start_matches(['-', '+']).trim_end_matches('0') {
            "1.#qnan" | "1.#snan" | "1.#ind" | "nan(ind)" | "null" => Some(f64::NAN),
            "1.#inf" => Some(if word.starts_with('-') { -1.0 } else { 1.0 } * f64::INFINITY),
            _ => word.parse().ok(),
        }
    })
}
