//! The libraries' errors as Python's.

use std::io;
use std::str::FromStr;

use gridhop::Error;
use gridhop_formats::ErrorKind;
use gridhop_formats::internal::{Term, worded};
use pyo3::exceptions::{PyMemoryError, PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::shape::Shape;

impl Shape {
    /// An error about a grid of this shape, with its position in `NumPy`'s order.
    pub(crate) fn error(self, error: Error) -> PyErr {
        let message = error.to_string();
        match error {
            Error::OutOfMemory | Error::IndexTooLarge { .. } => PyMemoryError::new_err(message),
            Error::BadCost { pos, .. }
            | Error::BadHeight { pos, .. }
            | Error::BadMask { pos, .. }
            | Error::BadPenalty { pos, .. }
            | Error::BadStartingCost { pos, .. } => {
                PyValueError::new_err(message.replacen(&pos.to_string(), &self.text(pos), 1))
            }
            _ => PyValueError::new_err(message),
        }
    }
}

#[allow(clippy::needless_pass_by_value, reason = "it serves `map_err`")]
pub(crate) fn file_error(error: gridhop_formats::Error) -> PyErr {
    error_in_words(&error, |term| crate::wording::word(term, 2))
}

pub(crate) fn error_in_words(
    error: &gridhop_formats::Error,
    word: impl Fn(&Term) -> String,
) -> PyErr {
    let message = worded(error, word);
    match error.kind() {
        ErrorKind::Io(kind) => io::Error::new(kind, message).into(),
        ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// The value of a rule, a side or the like, from its word.
pub(crate) fn word<T: FromStr<Err: ToString>>(word: &str) -> PyResult<T> {
    word.parse().map_err(|error: T::Err| PyValueError::new_err(error.to_string()))
}

/// A count that a keyword gives, such as `threads`.
pub(crate) fn count(name: &str, value: &Bound<'_, PyAny>) -> PyResult<usize> {
    whole(value, name, "from 0 up")
}

pub(crate) fn unit_size(value: &Bound<'_, PyAny>) -> PyResult<u32> {
    whole(value, "size", "from 1 to 16")
}

pub(crate) fn work_of(value: &Bound<'_, PyAny>) -> PyResult<u64> {
    whole(value, "work", "of cells, such as 20_000")
}

fn whole<'py, T>(value: &Bound<'py, PyAny>, name: &str, range: &str) -> PyResult<T>
where
    T: for<'a> FromPyObject<'a, 'py, Error = PyErr>,
{
    value.extract().map_err(|error: PyErr| {
        let message = format!("{name} must be a whole number {range}, not {value:?}");
        if error.is_instance_of::<PyTypeError>(value.py()) {
            PyTypeError::new_err(message)
        } else {
            PyValueError::new_err(message)
        }
    })
}

/// A float argument. Python's own conversion raises `OverflowError` for a huge integer.
#[derive(Clone, Copy)]
pub(crate) struct Number(pub(crate) f64);

impl<'py> FromPyObject<'_, 'py> for Number {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        value.extract().map(Self).map_err(|error: PyErr| {
            if error.is_instance_of::<PyOverflowError>(value.py()) {
                return PyValueError::new_err("that number is too large: costs go up to 1e15");
            }
            error
        })
    }
}
