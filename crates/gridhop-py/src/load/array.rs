//! Reads arrays at the speed of memory where their values are plain, and by the loader otherwise.

use gridhop::{MAX_CELLS, Size, WALL};
use gridhop_formats::Map;
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::Loader;
use crate::errors::worded_error;
use crate::shape::Shape;
use crate::watch::Reading;

/// A cost that the library refuses. The quick ways of reading an array give it to any value that
/// they cannot settle, and the refusal hands the array to the loader, which has the last word.
const UNSETTLED: f64 = f64::NAN;

fn shape_of(dims: &[usize]) -> PyResult<Shape> {
    let [floors, height, width] = match *dims {
        [height, width] => [1, height, width],
        [floors, height, width] => [floors, height, width],
        _ => {
            return Err(PyValueError::new_err(format!(
                "costs must be 2-D (rows, cols) or 3-D (floors, rows, cols), not {}-D",
                dims.len()
            )));
        }
    };
    let cells = dims.iter().product::<usize>();
    if !(1..=MAX_CELLS).contains(&(cells as u64)) {
        let message =
            format!("a grid needs from 1 to {MAX_CELLS} cells, and the costs have {cells}");
        return Err(PyValueError::new_err(message));
    }
    Ok(Shape { size: (width as u32, height as u32, floors as u32).into(), ndim: dims.len() })
}

impl Loader {
    pub(super) fn read_array(&self, array: &Bound<'_, PyUntypedArray>) -> PyResult<(Map, Shape)> {
        let shape = shape_of(array.shape())?;
        let map = (self.typed::<u8>(shape.size, array))
            .or_else(|| self.typed::<i32>(shape.size, array))
            .or_else(|| self.typed::<i64>(shape.size, array))
            .or_else(|| self.typed::<f32>(shape.size, array))
            .or_else(|| self.typed::<f64>(shape.size, array))
            .unwrap_or_else(|| Err(PyTypeError::new_err("the costs have an unexpected dtype")))?;
        Ok((map, shape))
    }

    /// `None` if the array's dtype is not `T`.
    fn typed<T: Value>(
        &self,
        size: Size,
        array: &Bound<'_, PyUntypedArray>,
    ) -> Option<PyResult<Map>> {
        let array = array.cast::<PyArrayDyn<T>>().ok()?;
        let read = || {
            let array = array.try_readonly()?;
            let values = Reading::new(array.py(), array.as_slice()?);
            let map = match self.quickly(size, &values) {
                Some(grid) => Ok(grid.into()),
                None => (self.loader.clone().max_cells(MAX_CELLS))
                    .array(size, values.values().map(|value| value.number())),
            };
            values.finish().and(map.map_err(|error| worded_error(&error, array.ndim())))
        };
        Some(read())
    }

    /// The grid, if every value is plain ground or wall, without a look at the legend for each cell.
    fn quickly<T: Value>(&self, size: Size, values: &Reading<'_, T>) -> Option<gridhop::Grid> {
        if let Some(codes) = codes_of(values) {
            let mut costs = [UNSETTLED; 256];
            // Adding 1 leaves code 255 out.
            let most = codes.iter().fold(0, |most, code| code.wrapping_add(1).max(most));
            for code in 0..most {
                costs[usize::from(code)] = self.cost_of(code.into());
            }
            costs[255] = self.cost_of(T::LAST_CODE);
            if !self.positives_are_costs && self.would_warn(&codes, T::LAST_CODE) {
                return None;
            }
            return gridhop::Grid::from_codes(size, codes, &costs).ok();
        }
        if !self.positives_are_costs {
            return None;
        }
        let mut others = Vec::new();
        let costs = values.values().map(|value| match value.number() {
            number if number > 0.0 => number,
            number => self.remembered_cost_of(number, &mut others),
        });
        gridhop::Grid::new(size, costs).ok()
    }

    /// Whether the loader has something to say of these values, such as that the legend omits some.
    fn would_warn(&self, codes: &[u8], last_code: f64) -> bool {
        let mut seen = [false; 256];
        codes.iter().for_each(|&code| seen[usize::from(code)] = true);
        let numbers = (0..255).map(f64::from).chain([last_code]).zip(seen);
        let numbers: Vec<f64> =
            numbers.filter_map(|(number, seen)| seen.then_some(number)).collect();
        let map = self.loader.array((numbers.len() as u32, 1), numbers);
        map.is_ok_and(|map| !map.warnings(ToString::to_string).is_empty())
    }

    /// For the few values, such as 0, NaN and -9999, that mark cells among costs of all sorts.
    #[inline(never)]
    fn remembered_cost_of(&self, number: f64, known: &mut Vec<(u64, f64)>) -> f64 {
        if let Some(&(_, cost)) = known.iter().find(|entry| entry.0 == number.to_bits()) {
            return cost;
        }
        let cost = if known.len() < 16 { self.cost_of(number) } else { UNSETTLED };
        known.push((number.to_bits(), cost));
        cost
    }

    /// What the loader makes of a map of this one number.
    fn cost_of(&self, number: f64) -> f64 {
        if self.positives_are_costs && number > 0.0 {
            return number;
        }
        let Ok(cell) = self.loader.array((1, 1), [number]) else { return UNSETTLED };
        let plain = cell.starts().is_empty()
            && cell.goals().is_empty()
            && cell.grid().portals().next().is_none();
        cell.grid().cost((0, 0)).ok().filter(|_| plain).unwrap_or(UNSETTLED)
    }
}

/// Whether a legend's key is sure to cover no positive number.
pub(super) fn spares_positives(key: &str) -> bool {
    key.rsplit("..").next().is_some_and(|last| last.parse().is_ok_and(|last: f64| last <= 0.0))
}

/// A byte for each value, if all of them have one.
fn codes_of<T: Value>(values: &Reading<'_, T>) -> Option<Vec<u8>> {
    let mut codes = Vec::new();
    codes.try_reserve_exact(values.len()).ok()?;
    // Whole blocks are converted before any is checked, which lets the loops use vectors.
    for block in values.blocks().flat_map(|block| block.chunks(2048)) {
        if !block.iter().fold(true, |all, value| all & value.has_code()) {
            return None;
        }
        codes.extend(block.iter().map(|value| value.code()));
    }
    Some(codes)
}

/// An element of an array of costs. Whole numbers up to 254 are their own codes.
trait Value: Element + Copy {
    /// The number that code 255 stands for.
    const LAST_CODE: f64;
    fn number(self) -> f64;
    fn has_code(self) -> bool;
    fn code(self) -> u8;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        #[allow(clippy::cast_lossless, reason = "not for every type")]
        impl Value for $integer {
            const LAST_CODE: f64 = 255.0;
            fn number(self) -> f64 {
                self as f64
            }
            fn has_code(self) -> bool {
                self as u64 >> 8 == 0
            }
            fn code(self) -> u8 {
                self as u8
            }
        }
    )*};
}
integers!(u8, i32, i64);

/// Adding `$shift` leaves a small whole number in the lowest bits, sooner than a cast would.
macro_rules! floats {
    ($($float:ty: $shift:expr),*) => {$(
        impl Value for $float {
            const LAST_CODE: f64 = WALL;
            fn number(self) -> f64 {
                self.into()
            }
            #[allow(clippy::manual_range_contains, reason = "`contains` may branch")]
            fn has_code(self) -> bool {
                (self >= 0.0) & (self < 255.0) & (self + $shift - $shift == self)
                    | (self == Self::INFINITY)
            }
            fn code(self) -> u8 {
                (if self < 255.0 { self } else { 255.0 } + $shift).to_bits() as u8
            }
        }
    )*};
}
floats!(f32: 1.0 / f32::EPSILON, f64: 1.0 / f64::EPSILON);
