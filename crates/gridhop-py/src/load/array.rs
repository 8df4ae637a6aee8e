//! Reads arrays at the speed of memory where their values are plain, and by the loader otherwise.

use gridhop::{MAX_CELLS, Size};
use gridhop_formats::Map;
use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::Loader;
use super::codes::{Value, coded};
use crate::errors::error_in_words;
use crate::shape::Shape;
use crate::watch::{Reading, aside};
use crate::wording::word_from;

/// A cost that the library refuses. The quick way of reading an array gives it to any value that
/// it cannot settle, and the refusal hands the array to the loader, which has the last word.
const UNSETTLED: f64 = f64::NAN;

impl Loader {
    pub(super) fn read_array(&self, array: &Bound<'_, PyUntypedArray>) -> PyResult<(Map, Shape)> {
        let shape = Shape::of_dims(array.shape())?;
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
            let (py, ndim, array) = (array.py(), array.ndim(), array.try_readonly()?);
            let values = Reading::new(py, array.as_slice()?);
            let origin = self.origin;
            let fail = move |error| error_in_words(&error, |term| word_from(origin, term, ndim));
            if let Some((codes, numbers)) = coded(&values) {
                let loader = self.loader.clone().max_cells(MAX_CELLS);
                // Most arrays take no time to speak of, but one full of starts does.
                return aside(py, codes.len() / 32, None, move |_| {
                    gridhop_formats::internal::coded_array(&loader, size, codes, &numbers)
                        .map_err(fail)
                });
            }
            let map = match self.own_costs(size, &values) {
                Some(grid) => Ok(grid.into()),
                None => (self.loader.clone().max_cells(MAX_CELLS))
                    .array(size, values.values().map(|value| value.number())),
            };
            values.finish().and(map.map_err(fail))
        };
        Some(read())
    }

    /// The grid, if nearly all values are their own costs, without a look at the legend for each.
    fn own_costs<T: Value>(&self, size: Size, values: &Reading<'_, T>) -> Option<gridhop::Grid> {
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
